//! What a pattern file calls its rule, so that opening it never runs another.

use std::path::Path;

use crate::base::Result;
use crate::base::random::derive;
use crate::config::Config;
use crate::experiment::{Experiment, Script, rule_file, rule_named};
use crate::files::{Location, Source, golly};
use crate::pattern::{Format, Pattern};
use crate::script::ExactValue;

impl Experiment {
    /// The board for a file that may be put anywhere.
    pub(crate) fn to_pattern(&self) -> Result<Pattern> {
        let name = usual_name(self);
        let nowhere = Location::Bundled(Default::default());
        let is_plugin = self.plugins().rule().is_some();
        let is_clear = finds_own_file(self, &name, &nowhere) || needs_no_file(self);
        let is_unknown = || {
            let means_no_other = || {
                meaning(self, &name, &nowhere)
                    .is_none_or(|is_own| is_own && is_gollys(&name, &nowhere))
            };
            !is_plugin && fits_a_header(&name) && means_no_other()
        };
        pattern_named(self, if is_clear || is_unknown() { name } else { unique_name(self) })
    }
}

/// The board for the file `path`, and a notice if that will not open without help.
pub(super) fn pattern_for(
    experiment: &Experiment,
    path: &Path,
    format: Format,
) -> Result<(Pattern, Option<String>)> {
    let (name, user) = (usual_name(experiment), Location::Disk(path.to_owned()));
    let holds_rules = format == Format::Rle;
    if needs_no_file(experiment)
        || (holds_rules && experiment.spec().rule_source.is_none())
        || finds_own_file(experiment, &name, &user)
    {
        return Ok((pattern_named(experiment, name)?, None));
    }
    let name = match meaning(experiment, &name, &user) {
        _ if !fits_a_header(&name) => unique_name(experiment),
        Some(true) if holds_rules && is_gollys(&name, &user) => name,
        Some(true) => return Ok((pattern_named(experiment, name)?, None)),
        // Golly, or a rule path, finds a `.rule` file by this name.
        None if experiment.plugins().rule().is_none() => name,
        _ => unique_name(experiment),
    };
    let block = holds_rules.then(|| rule_block(experiment, &name)).flatten();
    let notice = block.is_none().then(|| {
        format!(
            "{} cannot hold this rule, so opening it needs `--rule` and any parameters; \
             a .toml file keeps them",
            path.display()
        )
    });
    Ok((pattern_named(experiment, name)?.with_embedded_rule(block), notice))
}

/// A file's own name finds the rule again, where the name that it gives itself may not.
pub(super) fn usual_name(experiment: &Experiment) -> String {
    let (rule, by_file) =
        (experiment.universe().rule(), experiment.spec().rule_source.as_ref().map(Source::stem));
    rule.spelling_in_files().or(by_file).unwrap_or_else(|| rule.label())
}

/// The board as a file holds it: in Golly's coordinates, with its rule, grid and generation.
pub(super) fn pattern_named(experiment: &Experiment, name: String) -> Result<Pattern> {
    let (rule, grid) = (experiment.universe().rule(), experiment.universe().frame());
    let mut pattern = experiment.universe().to_pattern();
    if let (left, top) = grid.golly_origin()
        && (left, top) != (0, 0)
    {
        pattern = pattern.translated(left, top)?;
    }
    if let Some(description) = &experiment.spec().description {
        pattern = pattern.with_description_of(description);
    }
    if experiment.spec().rule_source.is_some() {
        pattern = pattern.with_embedded_rule(None);
    }
    Ok(pattern
        .with_rule(name + &grid.suffix(), rule.states())
        .with_generation(experiment.universe().generation().clone()))
}

fn needs_no_file(experiment: &Experiment) -> bool {
    let embedded = experiment.spec().description.as_ref().and_then(Pattern::embedded_rule);
    experiment.universe().rule().canonical().is_some()
        || (experiment.spec().rule_source.is_none() && embedded.is_none())
}

/// Whether `name`, in the file `user`, leads to the rule's file, and no parameter was changed.
fn finds_own_file(experiment: &Experiment, name: &str, user: &Location) -> bool {
    let found = rule_file(&Config::default(), name, user).ok().flatten();
    // The next machine may have no Golly.
    let found = found.filter(|found| fits_a_header(name) && !golly::owns(found.path()));
    found
        .zip(experiment.spec().rule_source.as_ref())
        .is_some_and(|(found, own)| found.bytes == own.bytes)
        && experiment.plugins().rule().is_none_or(has_default_params)
}

fn is_gollys(name: &str, user: &Location) -> bool {
    rule_file(&Config::default(), name, user)
        .ok()
        .flatten()
        .is_some_and(|found| golly::owns(found.path()))
}

/// Whether a reader gets the same name back, and takes no part of it for cells, a grid or a remark.
fn fits_a_header(name: &str) -> bool {
    let mut words = name.split(' ');
    !name.contains(['$', '!', ':', ',', ';', '=', '#', '(', '['])
        && !words.any(|word| {
            word.is_empty() || word.contains(char::is_whitespace) || word.starts_with('-')
        })
}

/// Neither the user nor a hook has changed any.
fn has_default_params(script: &Script) -> bool {
    let params = script.plugin.params().iter();
    let defaults = params.map(|param| (param.name.clone(), param.exact(&param.default)));
    script.plugin.exact_params() == Ok(defaults.collect())
}

/// Whether the rule that `name` means in the file `user` is this one; `None` if it means none.
fn meaning(experiment: &Experiment, name: &str, user: &Location) -> Option<bool> {
    let found = rule_named(name, user, experiment.seed()).ok()?;
    Some(matches!(found.difference(experiment.universe().rule()), Ok(None)))
}

/// A name that is no rule string and no other rule's, such as `cyclic-custom-03fa91c2`.
fn unique_name(experiment: &Experiment) -> String {
    let values = experiment.plugins().rule().map(present_params).unwrap_or_default();
    let source =
        experiment.spec().rule_source.iter().flat_map(|source| source.bytes.iter().copied());
    let words: Vec<u64> = source.chain(values.bytes()).map(u64::from).collect();
    let plain = usual_name(experiment).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    format!("{plain}-custom-{:08x}", derive(0, &words) as u32)
}

fn present_params(script: &Script) -> String {
    let exact = script.plugin.exact_params().unwrap_or_default();
    let values = script.plugin.params().iter().filter_map(|param| exact.get(&param.name));
    values.filter_map(ExactValue::to_param_value).map(|value| format!("{value},")).collect()
}

/// The rule as an `@RULE` block of that name, if it can be one.
fn rule_block(experiment: &Experiment, name: &str) -> Option<String> {
    let text = experiment.spec().rule_source.as_ref().map(|source| source.text().to_string());
    let original = text.filter(|text| text.split_whitespace().take(2).eq(["@RULE", name]));
    original.or_else(|| experiment.universe().rule().to_rule_file(name).ok())
}
