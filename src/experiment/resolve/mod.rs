//! Which rule, seeding and colours win.
//!
//! From strongest to weakest: an option; what a file named on the command line brings; a key in
//! the config; what a file named in the config brings; the defaults.

pub(crate) mod shape;

use crate::base::{Grid, Result};
use crate::config::{Config, Given, Keys};
use crate::experiment::load::{Chosen, Loader};
use crate::experiment::resolve::shape::{self, Shape};
use crate::experiment::run::seeding::{PatternFile, Seeding};
use crate::files::FileKind;
use crate::render::{Palette, parse_color};
use crate::rule::Rule;
use crate::script::Hook;

const DEFAULT_DENSITY: f64 = 0.2;

/// Everything that is settled before the first cell is set.
pub(crate) struct Resolved {
    pub chosen: Chosen,
    pub shape: Shape,
    pub seeding: Seeding,
    pub palette: Palette,
    /// The scripts whose hooks run, in order.
    pub order: Vec<usize>,
    /// The script that a saved experiment lists under `[seeding]`.
    pub seeding_script: Option<usize>,
}

pub(crate) fn plan(loader: &mut Loader) -> Result<Resolved> {
    let config = loader.config;
    let (options, written) = (config.options(), config.written());
    let file = |extension| config.file().filter(|file| file.is(extension)).cloned();

    let mut pattern = pattern_by_option(config)?;
    let mut chosen = match (&options.rule, file("rule")) {
        (Some(rule), _) => Some(named_rule(loader, rule, pattern.as_ref())?),
        (None, Some(source)) => Some(loader.rule_in(source, true)?),
        (None, None) => None,
    };
    let file_script = file("lua").map(|source| loader.script(source, 0, true)).transpose()?;

    // So far, every script was named on the command line.
    let brings_seeding = loader.scripts.iter().any(|script| script.plugin.has(Hook::Seed));
    let none = Keys::default();
    let seeding_keys = if config.replaces_seeding() || brings_seeding { &none } else { written };
    let saved = config.get(|keys| &keys.saved_board).filter(|_| !options.has_seeding());
    if pattern.is_none() {
        pattern = match (saved, &seeding_keys.pattern) {
            (Some(board), _) => Some(PatternFile::saved(board)?),
            (None, name) => name.as_ref().map(|name| named_pattern(config, name)).transpose()?,
        };
    }
    let script = options.script.as_ref().or(seeding_keys.script.as_ref());
    let script = script.map(|name| loader.named_script(name, 0)).transpose()?;

    let brought = |loader: &mut Loader, by_option| {
        brought_rule(loader, [file_script, script], pattern.as_ref(), by_option)
    };
    if chosen.is_none() {
        chosen = brought(loader, true)?;
    }
    let by_option = chosen.is_some();
    let chosen = match (chosen, &written.rule) {
        (Some(chosen), _) => chosen,
        (None, Some(rule)) => named_rule(loader, rule, pattern.as_ref())?,
        (None, None) => {
            brought(loader, false)?.unwrap_or_else(|| Chosen::plain(Rule::conway(), "B3/S23"))
        }
    };

    let mut order: Vec<usize> =
        [chosen.script, file_script, script].into_iter().flatten().collect();
    let mut seeding = Seeding {
        density: options.density.or(seeding_keys.density),
        pattern,
        scripts: script.into_iter().collect(),
    };
    let has_seed = |loader: &Loader, index: &usize| loader.scripts[*index].plugin.has(Hook::Seed);
    if seeding.density.is_none() && seeding.pattern.is_none() && script.is_none() {
        seeding.scripts.extend(
            [file_script, chosen.script]
                .into_iter()
                .flatten()
                .find(|index| has_seed(loader, index)),
        );
        seeding.density = seeding.scripts.is_empty().then_some(DEFAULT_DENSITY);
    }
    if let Some(index) = script.filter(|index| !has_seed(loader, index) && saved.is_none()) {
        let file = loader.scripts[index].plugin.file();
        loader.notices.push(format!("{file} has no `seed` function, so it draws no cells"));
    }
    let palette = palette(loader, &chosen.rule, by_option && chosen.source.is_some(), &order)?;

    for (stream, name) in (1..).zip(config.get(|keys| &keys.plugins).into_iter().flatten()) {
        let index = loader.named_script(name, stream)?;
        order.push(index);
        seeding.scripts.push(index);
    }
    for (index, script) in loader.scripts.iter().enumerate() {
        let plugin = &script.plugin;
        let has_hooks =
            [Hook::Seed, Hook::OnGeneration, Hook::OnFinish].map(|hook| plugin.has(hook));
        if plugin.has_rule() && chosen.script != Some(index) && !has_hooks.contains(&true) {
            loader.notices.push(format!(
                "{0} does nothing here: it has no hooks, and its rule runs only with `--rule {0}` \
                 or as the config's `rule`",
                plugin.file()
            ));
        }
    }
    seeding.scripts.retain(|index| has_seed(loader, index));
    for list in [&mut order, &mut seeding.scripts] {
        *list = (0..list.len())
            .filter(|&at| !list[..at].contains(&list[at]))
            .map(|at| list[at])
            .collect();
    }

    loader.check_params(&options.params)?;
    // The config's parameters may be meant for a plugin that an option has displaced.
    let displaces = (by_option && written.rule.is_some())
        || (written.script.is_some()
            && (options.script.is_some() || seeding_keys.script.is_none()))
        || (written.plugins.is_some() && options.plugins.is_some());
    match loader.check_params(&written.params) {
        Err(error) if displaces => {
            loader.notices.push(format!("ignoring the config's {}", error.message()))
        }
        checked => checked?,
    }
    let shape = shape::choose(
        config,
        chosen.grid,
        by_option,
        seeding.pattern.as_ref(),
        &mut loader.notices,
    )?;
    if let Some(file) = &seeding.pattern {
        loader.notices.extend(file.notices(&chosen, shape.grid));
    }
    let seeding_script = script.or(file_script).filter(|&index| Some(index) != chosen.script);
    Ok(Resolved { chosen, shape, seeding, palette, order, seeding_script })
}

fn pattern_by_option(config: &Config) -> Result<Option<PatternFile>> {
    match (&config.options().pattern, config.pattern_file()) {
        (Some(name), _) => named_pattern(config, name).map(Some),
        (None, file) => file.map(|file| PatternFile::read(file.clone(), true)).transpose(),
    }
}

fn named_pattern(config: &Config, name: &Given<String>) -> Result<PatternFile> {
    let found = config.finder().find(&name.value, FileKind::Pattern, name.origin.location());
    PatternFile::read(found.map_err(|error| name.origin.blame(error))?, name.origin.is_option())
}

fn named_rule(
    loader: &mut Loader,
    name: &Given<String>,
    pattern: Option<&PatternFile>,
) -> Result<Chosen> {
    let blame = |error| name.origin.blame(error);
    let (text, grid) = Grid::split_suffix(&name.value).map_err(blame)?;
    if let Some(file) = pattern
        && let Some(embedded) = file.embedded_rule(text)?
    {
        return Ok(Chosen { grid, ..Chosen::plain(embedded, text) });
    }
    loader.rule(&name.value, name.origin.location(), name.origin.is_option()).map_err(blame)
}

/// The rule of a script or pattern that was named on the command line, or else in the config.
fn brought_rule(
    loader: &mut Loader,
    scripts: [Option<usize>; 2],
    pattern: Option<&PatternFile>,
    by_option: bool,
) -> Result<Option<Chosen>> {
    let brings_rule = |&index: &usize| {
        loader.scripts[index].by_option == by_option && loader.scripts[index].plugin.has_rule()
    };
    match (scripts.into_iter().flatten().find(brings_rule), pattern) {
        (Some(index), _) => loader.rule_of(index).map(Some),
        (None, Some(file)) if file.by_option == by_option => file.rule(loader),
        _ => Ok(None),
    }
}

/// Lays the colours over each other from weakest to strongest, as each list may be short.
fn palette(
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
    let brought = |by_option| {
        let scripts = scripts.iter().rev().map(|&index| &loader.scripts[index]);
        scripts
            .filter(move |script| script.by_option == by_option)
            .map(|script| script.plugin.colors().to_vec())
    };
    let mut layers = vec![rule.colors()];
    layers.extend(brought(false));
    layers.push(listed(config.written())?);
    layers.extend(rule_beats_config.then(|| rule.own_colors().to_vec()));
    layers.extend(brought(true));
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
