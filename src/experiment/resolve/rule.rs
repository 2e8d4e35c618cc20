//! Which rule wins.

use crate::base::{Grid, Result};
use crate::config::{Given, Precedence};
use crate::experiment::load::{LoadedRule, Loader, PatternFile};
use crate::rule::Rule;

/// The rule that `--rule` or a `.rule` FILE gives. Nothing beats it.
pub(super) fn asked_for(
    loader: &mut Loader,
    pattern: Option<&PatternFile>,
) -> Result<Option<LoadedRule>> {
    let config = loader.config;
    match (&config.options().rule, config.file().filter(|file| file.is_gollys_rule())) {
        (Some(name), _) => named(loader, name, pattern).map(Some),
        (None, Some(file)) => loader.rule_in(file.clone(), Precedence::CommandLine).map(Some),
        (None, None) => Ok(None),
    }
}

/// The strongest of the other rules, and who gave it.
pub(super) fn otherwise(
    loader: &mut Loader,
    scripts: &[usize],
    pattern: Option<&PatternFile>,
) -> Result<(LoadedRule, Precedence)> {
    if let Some(rule) = brought(loader, scripts, pattern, Precedence::CommandLine)? {
        return Ok((rule, Precedence::CommandLine));
    }
    let rule = match &loader.config.written().rule {
        Some(name) => named(loader, name, pattern)?,
        None => brought(loader, scripts, pattern, Precedence::Config)?
            .unwrap_or_else(|| LoadedRule::plain(Rule::conway(), "B3/S23")),
    };
    Ok((rule, Precedence::Config))
}

fn named(
    loader: &mut Loader,
    name: &Given<String>,
    pattern: Option<&PatternFile>,
) -> Result<LoadedRule> {
    let blame = |error| name.origin.blame(error);
    let (text, grid) = Grid::split_suffix(&name.value).map_err(blame)?;
    if let Some(file) = pattern
        && let Some(embedded) = file.embedded_rule(text, loader)?
    {
        return Ok(LoadedRule { grid, ..LoadedRule::plain(embedded, text) });
    }
    loader.rule(&name.value, name.origin.location(), name.origin.precedence()).map_err(blame)
}

/// The rule of a script or pattern that was named with this precedence.
fn brought(
    loader: &mut Loader,
    scripts: &[usize],
    pattern: Option<&PatternFile>,
    precedence: Precedence,
) -> Result<Option<LoadedRule>> {
    let brings_rule = |&index: &usize| {
        loader.scripts[index].precedence == precedence && loader.scripts[index].plugin.has_rule()
    };
    match (scripts.iter().copied().find(brings_rule), pattern) {
        (Some(index), _) => loader.rule_of(index).map(Some),
        (None, Some(file)) if file.precedence == precedence => file.rule(loader),
        _ => Ok(None),
    }
}
