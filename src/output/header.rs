//! What a pattern file calls its rule, so that opening it never runs another.

use std::path::Path;
use std::sync::Arc;

use crate::base::random::derive;
use crate::base::{Cancel, Result};
use crate::config::Config;
use crate::experiment::Experiment;
use crate::experiment::load::{Loader, rule_file, stem};
use crate::files::Location;
use crate::pattern::{Format, Pattern};

impl Experiment {
    /// The board for a file that may be put anywhere.
    pub(crate) fn to_pattern(&self) -> Result<Pattern> {
        let name = self.usual_name();
        let nowhere = Location::Bundled(Default::default());
        let is_plugin = self.rule_script.is_some();
        let is_clear = self.finds_own_file(&name, &nowhere) || self.needs_no_file();
        let is_unknown = || !is_plugin && self.meaning(&name, &nowhere).is_none();
        self.pattern_named(if is_clear || is_unknown() { name } else { self.unique_name() })
    }

    /// The board for the file `path`, and a notice if that will not open without help.
    pub(crate) fn pattern_for(
        &self,
        path: &Path,
        format: Format,
    ) -> Result<(Pattern, Option<String>)> {
        let (name, user) = (self.usual_name(), Location::Disk(path.to_owned()));
        let holds_rules = format == Format::Rle;
        if self.needs_no_file()
            || (holds_rules && self.rule_source.is_none())
            || self.finds_own_file(&name, &user)
        {
            return Ok((self.pattern_named(name)?, None));
        }
        let name = match self.meaning(&name, &user) {
            Some(true) => return Ok((self.pattern_named(name)?, None)),
            // Golly, or a rule path, finds a `.rule` file by this name.
            None if self.rule_script.is_none() => name,
            _ => self.unique_name(),
        };
        let block = holds_rules.then(|| self.rule_block(&name)).flatten();
        let notice = block.is_none().then(|| {
            format!(
                "{} cannot hold this rule, so opening it needs `--rule` and any parameters; \
                 a .toml file keeps them",
                path.display()
            )
        });
        Ok((self.pattern_named(name)?.with_embedded_rule(block), notice))
    }

    /// A file's own name finds the rule again, where the name that it gives itself may not.
    pub(crate) fn usual_name(&self) -> String {
        let (rule, by_file) = (self.universe.rule(), self.rule_source.as_ref().map(stem));
        rule.canonical().or(by_file).unwrap_or_else(|| rule.label())
    }

    /// The board as a file holds it: in Golly's coordinates, with its rule, grid and generation.
    pub(crate) fn pattern_named(&self, name: String) -> Result<Pattern> {
        let (rule, grid) = (self.universe.rule(), self.universe.grid());
        let mut pattern = self.universe.to_pattern();
        if let (left, top) = grid.golly_origin()
            && (left, top) != (0, 0)
        {
            pattern = pattern.translated(left, top)?;
        }
        if let Some(description) = &self.description {
            pattern = pattern.with_description_of(description);
        }
        if self.rule_source.is_some() {
            pattern = pattern.with_embedded_rule(None);
        }
        Ok(pattern
            .with_rule(name + &grid.suffix(), rule.states())
            .with_generation(self.universe.generation().clone()))
    }

    fn needs_no_file(&self) -> bool {
        let embedded = self.description.as_ref().and_then(Pattern::embedded_rule);
        self.universe.rule().canonical().is_some()
            || (self.rule_source.is_none() && embedded.is_none())
    }

    /// Whether `name`, in the file `user`, leads to the rule's file, and no parameter was changed.
    fn finds_own_file(&self, name: &str, user: &Location) -> bool {
        let found = rule_file(&Config::default(), name, user).ok().flatten();
        let mut params = self.rule_script.iter().flat_map(|&at| self.scripts[at].plugin.params());
        found.zip(self.rule_source.as_ref()).is_some_and(|(found, own)| found.bytes == own.bytes)
            && params.all(|param| param.value == param.default)
    }

    /// Whether the rule that `name` means in the file `user` is this one; `None` if it means none.
    fn meaning(&self, name: &str, user: &Location) -> Option<bool> {
        let (config, cancel) = (Config::default(), Cancel::new());
        let mut loader = Loader::new(&config, self.seed, Arc::new(|_| ()), &cancel);
        let found = loader.rule(name, user, true).ok()?;
        Some(matches!(found.rule.difference(self.universe.rule()), Ok(None)))
    }

    /// A name that is no rule string and no other rule's, such as `cyclic-custom-03fa91c2`.
    fn unique_name(&self) -> String {
        let params = self.rule_script.iter().flat_map(|&at| self.scripts[at].plugin.params());
        let values: String = params.map(|param| format!("{},", param.value)).collect();
        let source = self.rule_source.iter().flat_map(|source| source.bytes.iter().copied());
        let words: Vec<u64> = source.chain(values.bytes()).map(u64::from).collect();
        let plain = self.usual_name().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        format!("{plain}-custom-{:08x}", derive(0, &words) as u32)
    }

    /// The rule as an `@RULE` block of that name, if it can be one.
    fn rule_block(&self, name: &str) -> Option<String> {
        let text = self.rule_source.as_ref().map(|source| source.text().to_string());
        let original = text.filter(|text| text.split_whitespace().take(2).eq(["@RULE", name]));
        original.or_else(|| self.universe.rule().to_rule_file(name).ok())
    }
}
