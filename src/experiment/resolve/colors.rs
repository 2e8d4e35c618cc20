//! Which colours win.

use crate::base::Result;
use crate::config::{Given, Keys, Precedence};
use crate::experiment::load::Loader;
use crate::render::{Palette, parse_color};
use crate::rule::Rule;

/// Lays the colours over each other from weakest to strongest, as each list may be short.
pub(super) fn palette(
    loader: &Loader,
    rule: &Rule,
    rule_beats_config: bool,
    scripts: &[usize],
) -> Result<Palette> {
    let config = loader.config;
    let parse = |color: &Given<String>| {
        parse_color(&color.value).map_err(|error| color.origin.blame(error))
    };
    let listed = |keys: &Keys| keys.colors.iter().flatten().map(parse).collect::<Result<Vec<_>>>();
    let brought = |precedence| {
        let scripts = scripts.iter().rev().map(|&index| &loader.scripts[index]);
        scripts
            .filter(move |script| script.precedence == precedence)
            .map(|script| script.plugin.colors().to_vec())
    };
    let mut layers = vec![rule.colors()];
    layers.extend(brought(Precedence::Config));
    layers.push(listed(config.written())?);
    layers.extend(rule_beats_config.then(|| rule.own_colors().to_vec()));
    layers.extend(brought(Precedence::CommandLine));
    layers.push(listed(config.options())?);

    let mut palette = Palette::new(rule.states());
    for (state, color) in layers.into_iter().flat_map(|layer| (0..=u8::MAX).zip(layer)) {
        palette.set(state, color);
    }
    if let Some(background) = config.get(|keys| &keys.background) {
        palette.background = parse(background)?;
    }
    Ok(palette)
}
