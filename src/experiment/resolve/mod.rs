//! Which rule, seeding and colours win.
//!
//! From strongest to weakest: an option; what a file named on the command line brings; a key in
//! the config; what a file named in the config brings; the defaults.

mod colors;
mod grid;
mod rule;

use super::load::{LoadedRule, Loader, PatternFile};
use crate::base::Result;
use crate::config::{Keys, Precedence};
use crate::render::Palette;
use crate::script::Hook;
pub(super) use grid::Shape;

const DEFAULT_DENSITY: f64 = 0.2;

/// Everything that is settled before the first cell is set.
pub(super) struct Resolved {
    pub rule: LoadedRule,
    pub shape: Shape,
    pub seeding: Seeding,
    pub palette: Palette,
    /// The scripts whose hooks run, in order.
    pub order: Vec<usize>,
    /// The script that a saved experiment lists under `[seeding]`.
    pub seeding_script: Option<usize>,
}

/// What the starting board is made of.
pub(super) struct Seeding {
    pub density: Option<f64>,
    pub pattern: Option<PatternFile>,
    /// The scripts whose `seed` runs.
    pub scripts: Vec<usize>,
}

pub(super) fn resolve(loader: &mut Loader) -> Result<Resolved> {
    let config = loader.config;
    let (options, written) = (config.options(), config.written());

    let mut pattern = match (&options.pattern, config.pattern_file()) {
        (Some(name), _) => Some(PatternFile::named(config, name)?),
        (None, Some(file)) => Some(PatternFile::read(file.clone(), Precedence::CommandLine)?),
        (None, None) => None,
    };
    let asked_for = rule::asked_for(loader, pattern.as_ref())?;
    let file = config.file().filter(|file| file.is("lua")).cloned();
    let file_script =
        file.map(|source| loader.script(source, 0, Precedence::CommandLine)).transpose()?;

    // So far, every script was named on the command line.
    let brings_seeding = loader.scripts.iter().any(|script| script.plugin.has(Hook::Seed));
    let none = Keys::default();
    let seeding_keys = if config.replaces_seeding() || brings_seeding { &none } else { written };
    let saved = config.get(|keys| &keys.saved_board).filter(|_| !options.has_seeding());
    if pattern.is_none() {
        pattern = match (saved, &seeding_keys.pattern) {
            (Some(board), _) => Some(PatternFile::saved(board)?),
            (None, name) => {
                name.as_ref().map(|name| PatternFile::named(config, name)).transpose()?
            }
        };
    }
    let script = options.script.as_ref().or(seeding_keys.script.as_ref());
    let script = script.map(|name| loader.named_script(name, 0)).transpose()?;

    let brought: Vec<usize> = file_script.into_iter().chain(script).collect();
    let (rule, precedence) = match asked_for {
        Some(rule) => (rule, Precedence::CommandLine),
        None => rule::otherwise(loader, &brought, pattern.as_ref())?,
    };
    let rule_beats_config = precedence == Precedence::CommandLine;

    let mut order: Vec<usize> = rule.script.into_iter().chain(brought).collect();
    let mut seeding = Seeding {
        density: options.density.or(seeding_keys.density),
        pattern,
        scripts: script.into_iter().collect(),
    };
    let has_seed = |loader: &Loader, index: &usize| loader.scripts[*index].plugin.has(Hook::Seed);
    if seeding.density.is_none() && seeding.pattern.is_none() && script.is_none() {
        seeding.scripts.extend(
            [file_script, rule.script].into_iter().flatten().find(|index| has_seed(loader, index)),
        );
        // Fields start at their first values.
        let wants_soup =
            seeding.scripts.is_empty() && rule.rule.has_states() && !rule.rule.is_a_line();
        seeding.density = wants_soup.then_some(DEFAULT_DENSITY);
    }
    if let Some(index) = script.filter(|index| !has_seed(loader, index) && saved.is_none()) {
        let file = loader.scripts[index].plugin.file();
        loader.notices.push(format!("{file} has no `seed` function, so it draws no cells"));
    }
    let palette =
        colors::palette(loader, &rule.rule, rule_beats_config && rule.source.is_some(), &order)?;

    seeding.pattern.iter_mut().try_for_each(|file| file.read_under(&rule.rule, &palette))?;
    let streams = written.streams.as_ref().filter(|_| options.plugins.is_none());
    for (at, name) in config.get(|keys| &keys.plugins).into_iter().flatten().enumerate() {
        let saved_stream = streams.and_then(|streams| streams.get(at).copied());
        let index = loader.named_script(name, saved_stream.unwrap_or(at as u64 + 1))?;
        order.push(index);
        seeding.scripts.push(index);
    }
    note_idle_rules(loader, rule.script);
    note_stray_saved_params(loader);
    seeding.scripts.retain(|index| has_seed(loader, index));
    for list in [&mut order, &mut seeding.scripts] {
        *list = (0..list.len())
            .filter(|&at| !list[..at].contains(&list[at]))
            .map(|at| list[at])
            .collect();
    }

    loader.check_params(&options.params)?;
    // The config's parameters may be meant for a plugin that an option has displaced.
    let displaces = (rule_beats_config && written.rule.is_some())
        || (written.script.is_some()
            && (options.script.is_some() || seeding_keys.script.is_none()))
        || (written.plugins.is_some() && options.plugins.is_some());
    match loader.check_params(&written.params) {
        Err(error) if displaces => {
            loader.notices.push(format!("ignoring the config's {}", error.message()))
        }
        checked => checked?,
    }
    let scripts = Vec::from_iter(order.iter().map(|&index| &loader.scripts[index]));
    let shape = grid::choose(
        config,
        &rule,
        precedence,
        seeding.pattern.as_ref(),
        &scripts,
        &mut loader.notices,
    )?;
    if config.is_blank {
        seeding = Seeding { density: None, pattern: None, scripts: Vec::new() };
    }
    if let Some(file) = &seeding.pattern {
        loader.notices.extend(file.notices(&rule, shape.grid, config));
    }
    if rule.rule.is_triangular() && !shape.grid.joins_triangles() {
        loader.notices.push(
            "the triangles do not meet across this grid's edges; on a torus they need even sides"
                .into(),
        );
    }
    let seeding_script =
        file_script.into_iter().chain(script).find(|&index| Some(index) != rule.script);
    Ok(Resolved { rule, shape, seeding, palette, order, seeding_script })
}

/// Points out each plugin that has only a rule, if that is not the rule.
fn note_idle_rules(loader: &mut Loader, rule_script: Option<usize>) {
    for (index, script) in loader.scripts.iter().enumerate() {
        let plugin = &script.plugin;
        let has_hooks =
            [Hook::Seed, Hook::OnGeneration, Hook::OnFinish].map(|hook| plugin.has(hook));
        if plugin.has_rule() && rule_script != Some(index) && !has_hooks.contains(&true) {
            loader.notices.push(format!(
                "{0} does nothing here: it has no hooks, and its rule runs only with `--rule {0}` \
                 or as the config's `rule`",
                plugin.file()
            ));
        }
    }
}

fn note_stray_saved_params(loader: &mut Loader) {
    let config = loader.config;
    for param in config.get(|keys| &keys.saved_params).into_iter().flatten() {
        if !loader.scripts.iter().any(|script| script.is_named(&param.plugin, config)) {
            loader.notices.push(format!(
                "ignoring the saved parameter `{}` of {}, which is no plugin of this experiment",
                param.name, param.plugin.value
            ));
        }
    }
}
