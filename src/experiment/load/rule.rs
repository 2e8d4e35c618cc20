//! From a RULE to a rule: a string, a name, a `.rule` file or a plugin.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use super::Loader;
use crate::base::{Cancel, Error, Grid, Result};
use crate::config::{Config, Precedence};
use crate::experiment::plugins::{Printer, Script};
use crate::files::{FileKind, GOLLYS_RULES, Location, Source, bundled, has_extension};
use crate::rule::{Rule, is_only_an_alias, well_known};
use crate::script::{Plugin, PluginRule};

/// A RULE, with what it came from.
pub(in crate::experiment) struct LoadedRule {
    pub rule: Rule,
    /// The grid that its suffix names.
    pub grid: Option<Grid>,
    /// The RULE without its suffix.
    pub text: String,
    pub source: Option<Source>,
    /// Its plugin, among the loader's scripts.
    pub script: Option<usize>,
}

/// What a RULE stands for.
pub(crate) struct ResolvedRule {
    pub rule: Rule,
    /// The grid that its suffix names.
    pub grid: Option<Grid>,
    pub plugin: Option<Plugin>,
    pub notices: Vec<String>,
}

/// Reads a RULE from the command line. `config` gives the rule path, parameters and script budget.
pub(crate) fn resolve_rule(
    text: &str,
    config: &Config,
    print: Printer,
    cancel: &Cancel,
) -> Result<ResolvedRule> {
    let mut loader = Loader::new(config, config.seed().unwrap_or(0), print, cancel);
    let LoadedRule { rule, grid, .. } =
        loader.rule(text, &Location::Unnamed, Precedence::CommandLine)?;
    let plugin = loader.scripts.pop().map(|script| script.plugin);
    match &plugin {
        Some(plugin) if !plugin.has_rule() => {
            Err(Error::new("this plugin has no `rule`").in_file(plugin.file()))
        }
        _ => Ok(ResolvedRule { rule, grid, plugin, notices: loader.notices }),
    }
}

/// The rule that `name` means in the file `user`, with no config or option. Scripts print nothing.
pub(crate) fn rule_named(name: &str, user: &Location, seed: u64) -> Result<Rule> {
    let (config, cancel) = (Config::default(), Cancel::new());
    let mut loader = Loader::new(&config, seed, Arc::new(|_| ()), &cancel);
    Ok(loader.rule(name, user, Precedence::CommandLine)?.rule)
}

impl Loader<'_> {
    /// The RULE that the file `user` spells as `text`.
    pub fn rule(
        &mut self,
        text: &str,
        user: &Location,
        precedence: Precedence,
    ) -> Result<LoadedRule> {
        let (text, grid) = Grid::split_suffix(text)?;
        // Reading a string builds its rule, which can take a while.
        let parsed = OnceCell::new();
        let is_a_string = || parsed.get_or_init(|| Rule::parse(text).ok()).is_some();
        let loaded = match file_unless(is_a_string, self.config, text, user)? {
            Some(source) => self.rule_in(source, precedence)?,
            None => match parsed.into_inner().flatten() {
                Some(rule) => LoadedRule::plain(rule, text),
                None => LoadedRule::plain(parse_rule(self.config, text, user)?, text),
            },
        };
        Ok(LoadedRule { grid: grid.or(loaded.grid), ..loaded })
    }

    /// The rule in a `.lua` or `.rule` file.
    pub fn rule_in(&mut self, source: Source, precedence: Precedence) -> Result<LoadedRule> {
        if source.is("lua") {
            let script = self.script(source, 0, precedence)?;
            return self.rule_of(script);
        }
        let loaded = LoadedRule::plain(read_rule_file(&source)?, "");
        self.note_slips(&loaded.rule, source.path().display());
        Ok(LoadedRule { source: Some(source), ..loaded })
    }

    /// `file` says where the rule's lines are counted.
    pub fn note_slips(&mut self, rule: &Rule, file: impl std::fmt::Display) {
        self.notices.extend(rule.slips().iter().map(|slip| format!("{file}, {slip}")));
    }

    pub fn rule_of(&mut self, index: usize) -> Result<LoadedRule> {
        let script = &mut self.scripts[index];
        script.plugin.check_can_be_rule()?;
        if !script.plugin.has_rule() {
            self.notices
                .push(format!("{} has no `rule`, so the rule is B3/S23", script.plugin.file()));
        }
        let (rule, grid) = script.rule(self.config, self.cancel)?;
        let (file, source) =
            (format!("the rule file of {}", script.plugin.file()), script.source.clone());
        self.note_slips(&rule, file);
        Ok(LoadedRule {
            rule,
            grid,
            text: String::new(),
            source: Some(source),
            script: Some(index),
        })
    }
}

impl LoadedRule {
    pub fn plain(rule: Rule, text: &str) -> LoadedRule {
        LoadedRule { rule, grid: None, text: text.to_owned(), source: None, script: None }
    }
}

impl Script {
    /// Its rule under the present parameters, and the grid that a rule string's suffix names.
    pub fn rule(&mut self, config: &Config, cancel: &Cancel) -> Result<(Rule, Option<Grid>)> {
        let (rule, grid) = match self.plugin.rule(cancel)? {
            None => (Rule::conway(), None),
            Some(PluginRule::Function(rule)) => (rule, None),
            Some(PluginRule::Text(text)) => {
                self.rule_named(&text, config).map_err(|error| self.plugin.blame_rule(error))?
            }
        };
        let name = self.plugin.name().map_or_else(|| self.source.stem(), str::to_owned);
        Ok((rule.with_name(name), grid))
    }

    /// A plugin cannot borrow another plugin's function, so `highlife.lua` may say "HighLife".
    fn rule_named(&self, text: &str, config: &Config) -> Result<(Rule, Option<Grid>)> {
        let ((text, grid), user) = (Grid::split_suffix(text)?, &self.source.location);
        let rule = match rule_file(config, text, user)? {
            Some(source) if source.is("lua") => Rule::parse(text).map_err(|_| {
                Error::new(format!("`{text}` is a plugin, and a plugin's `rule` cannot be another"))
            })?,
            Some(source) => read_rule_file(&source)?,
            None => parse_rule(config, text, user)?,
        };
        Ok((rule, grid))
    }
}

fn is_file_name(text: &str) -> bool {
    GOLLYS_RULES
        .iter()
        .chain(&["lua"])
        .any(|extension| has_extension(Path::new(text.trim()), extension))
}

/// The file that a rule's name stands for. A rule string reads no files.
pub(crate) fn rule_file(config: &Config, text: &str, user: &Location) -> Result<Option<Source>> {
    file_unless(|| Rule::parse(text).is_ok(), config, text, user)
}

fn file_unless(
    is_a_string: impl Fn() -> bool,
    config: &Config,
    text: &str,
    user: &Location,
) -> Result<Option<Source>> {
    if is_file_name(text) {
        let found = config.finder().find(text.trim(), FileKind::Rule, user);
        return found
            .or_else(|error| config.finder().try_golly(Path::new(text.trim()))?.ok_or(error))
            .map(Some);
    }
    let may_be_path = text.contains('/') && !text.starts_with('/') && !is_a_string();
    if !may_be_path && !Rule::may_name_a_file(text) {
        return Ok(None);
    }
    // A well-known name means the same in every folder, unless the user has a version of their own.
    let is_users_own = |source: &Source| !bundled::all().iter().any(|file| file.is_copy_of(source));
    let find = |name: &str| config.finder().try_find(Path::new(name), FileKind::Rule, user);
    let mut found = find(text.trim())?;
    let is_unknown = !is_a_string();
    let gives_way = is_unknown || is_only_an_alias(text);
    if found.is_none() && text.trim().contains(' ') && gives_way {
        found = find(&text.trim().replace(' ', "-"))?;
    }
    if found.is_none() && is_unknown {
        return config.finder().try_golly(Path::new(text.trim()));
    }
    Ok(found.filter(|source| gives_way || is_users_own(source)))
}

/// A rule string or a well-known name, now that no file has that name.
fn parse_rule(config: &Config, text: &str, user: &Location) -> Result<Rule> {
    Rule::parse(text).or_else(|error| {
        if !Rule::may_name_a_file(text) {
            return Err(error);
        }
        let (finder, name) = (config.finder(), Path::new(text.trim()));
        let mut files = finder.names_like(name, FileKind::Rule, user);
        files.retain(|file| !well_known().any(|(known, _)| known.eq_ignore_ascii_case(file)));
        Rule::parse_among(text, &files)
            .map_err(|error| finder.with_folders_searched(error, name, FileKind::Rule, user))
    })
}

fn read_rule_file(source: &Source) -> Result<Rule> {
    let rule = match source.is("rule") {
        true => Rule::from_rule_file(&source.text()),
        false => Rule::from_bare_section(&source.text(), source.is("tree"))
            .map(|rule| rule.with_name(source.stem())),
    };
    rule.map_err(|error| error.in_file(source.path()))
}
