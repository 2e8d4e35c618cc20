//! From a config to a running universe, with its hooks.

mod data;
mod load;
mod plugins;
mod reload;
mod resolve;
mod run;
mod spec;
#[cfg(test)]
mod tests;
mod wording;

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use crate::base::{Cancel, EngineKind, Error, Lattice, Rect, Result, Viewport};
use crate::config::Config;
use crate::engine::Universe;
use crate::files::Source;
use crate::render::{Layer, Palette};
use crate::script::Plugin;
pub use data::Parameter;
use load::Loader;
pub(crate) use load::{ResolvedRule, resolve_rule, rule_file, rule_named};
use plugins::Plugins;
pub(crate) use plugins::{ParamState, Printer, Script, param_to_toml};
use resolve::{Resolved, resolve};
pub use run::Curves;
pub use run::Ended;
use run::Progress;
pub(crate) use run::{Record, Series};
use spec::Spec;
pub(crate) use wording::describe as describe_grid;

/// A seeded [`Universe`] with its plugins: what `rulelab run` runs and the window shows.
///
/// ```
/// use rulelab::{Config, Ended, Experiment};
/// let mut config = Config::open("glider")?;
/// config.set("DIMS", "16x16")?;
/// let mut experiment = Experiment::new(&config)?;
/// let start = experiment.universe().bbox();
/// assert_eq!(experiment.advance(64)?, Ended::Reached);
/// assert_eq!(experiment.universe().bbox(), start); // once around the torus
/// # Ok::<(), rulelab::Error>(())
/// ```
pub struct Experiment {
    spec: Spec,
    universe: Universe,
    plugins: Plugins,
    progress: Progress,
}

/// A seed that is short enough to read off the screen and type.
pub(crate) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

fn interrupted() -> Error {
    Error::new("interrupted before the experiment was ready")
}

impl Experiment {
    /// Loads the files that `config` names, seeds the board and runs the first generation's hooks.
    /// What scripts print goes to standard error.
    pub fn new(config: &Config) -> Result<Experiment> {
        let print = |line: &str| drop(writeln!(std::io::stderr(), "{line}"));
        Experiment::load(config, Arc::new(print), &Cancel::new())
    }

    pub(crate) fn load(config: &Config, print: Printer, cancel: &Cancel) -> Result<Experiment> {
        Experiment::seeded(config, print, cancel)?.started(cancel)
    }

    /// The same, with the first generation's hooks left to the first advance, so that the run can
    /// be saved if they do not finish.
    pub(crate) fn seeded(config: &Config, print: Printer, cancel: &Cancel) -> Result<Experiment> {
        let seed = config.seed().unwrap_or_else(fresh_seed);
        Experiment::build(Loader::new(config, seed, print, cancel))
    }

    fn started(mut self, cancel: &Cancel) -> Result<Experiment> {
        let finished = self.run_owed_hooks(cancel).map_err(|error| self.explained(error))?;
        if finished { Ok(self) } else { Err(interrupted()) }
    }

    /// An experiment that fails to start shows no notices, so the one that may be the cause goes here.
    fn explained(&self, error: Error) -> Error {
        self.plugins.missing_states(self.universe.rule()).into_iter().fold(error, Error::help)
    }

    fn build(mut loader: Loader) -> Result<Experiment> {
        let Resolved { rule, shape, seeding, palette, order, seeding_script } =
            resolve(&mut loader)?;
        let Loader { config, seed, print, cancel, tuned, mut scripts, mut notices } = loader;
        scripts.iter_mut().for_each(|script| script.plugin.set_palette(palette.first(256)));
        let settings = config.settings(seed);
        let plugin = rule.script.map(|index| &scripts[index].plugin);
        if settings.engine == EngineKind::Script && !plugin.is_some_and(Plugin::has_rule_function) {
            let error = Error::new("the script engine runs only a rule that is a Lua function");
            return Err(error.help("try `--rule rules/conway.lua`, or leave the engine at `auto`"));
        }
        if let Some(plugin) = plugin {
            plugin.check_grid(shape.grid)?;
            let reason = plugin.why_not_compiled();
            notices.extend(
                reason.map(|reason| {
                    format!("{} is interpreted cell by cell: {reason}", plugin.file())
                }),
            );
        }
        let area =
            if rule.rule.is_a_line() { Rect { height: 1, ..shape.area } } else { shape.area };
        let mut experiment = Experiment {
            universe: Universe::new(rule.rule, shape.grid, settings)?,
            spec: Spec {
                config: config.clone(),
                seed,
                rule_text: rule.text,
                rule_source: rule.source,
                area,
                dims: shape.area,
                first_view: shape.area,
                palette,
                description: None,
                is_a_lone_pattern: false,
                fingerprint: Default::default(),
            },
            plugins: Plugins {
                scripts,
                order,
                rule: rule.script,
                seeding: seeding_script,
                tuned,
                print,
            },
            progress: Progress { notices, ..Progress::default() },
        };
        experiment.seed_board(seeding, cancel).map_err(|error| experiment.explained(error))?;
        let missing_states = experiment.plugins.missing_states(experiment.universe.rule());
        experiment.progress.notices.extend(missing_states);
        Ok(experiment)
    }

    /// The cells, the rule and the generation.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// The same, for editing. Advancing it directly skips the hooks.
    pub fn universe_mut(&mut self) -> &mut Universe {
        &mut self.universe
    }

    /// The config's seed, or the one that was drawn for want of it.
    pub fn seed(&self) -> u64 {
        self.spec.seed
    }

    /// The latest value that a script gave `grid:record` under this name.
    pub fn recorded(&self, name: &str) -> Option<f64> {
        self.series().iter().find(|series| series.name == name).map(|series| series.last)
    }

    /// What the user should know, such as a header that was overridden. Each is returned once.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.progress.notices)
    }

    pub(crate) fn spec(&self) -> &Spec {
        &self.spec
    }

    pub(crate) fn plugins(&self) -> &Plugins {
        &self.plugins
    }

    pub(crate) fn config(&self) -> &Config {
        &self.spec.config
    }

    pub(crate) fn rule_label(&self) -> String {
        self.universe.rule().label()
    }

    /// The plugin or `.rule` file that gives the rule.
    pub(crate) fn rule_path(&self) -> Option<&Path> {
        self.spec.rule_source.as_ref().map(Source::path)
    }

    /// The cells that are seeded: the whole grid, and DIMS along an infinite side.
    pub(crate) fn area(&self) -> Rect {
        self.spec.area
    }

    /// The area, or for a line the history that is shown.
    pub(crate) fn dims(&self) -> Rect {
        self.spec.dims
    }

    /// The area, moved and grown to show a starting pattern on an infinite grid.
    pub(crate) fn first_view(&self) -> Rect {
        self.spec.first_view
    }

    pub(crate) fn palette(&self) -> &Palette {
        &self.spec.palette
    }

    /// What is in `view`: the layer that is `chosen`, or else what the rule shows.
    pub(crate) fn layer(&self, view: Viewport, chosen: Option<usize>) -> Result<Layer> {
        self.universe.shown(|shown| {
            Ok(match shown.colors(view, chosen)? {
                Some(colors) => Layer::colored(view, colors),
                None => Layer::sampled(view, |view, samples| shown.sample(view, samples)),
            })
        })
    }

    pub(crate) fn lattice(&self) -> Lattice {
        self.universe.rule().lattice()
    }

    /// The plugin that is the rule.
    pub(crate) fn rule_plugin(&mut self) -> Option<(&mut Plugin, &Universe)> {
        Some((&mut self.plugins.scripts[self.plugins.rule?].plugin, &self.universe))
    }

    pub(crate) fn why_not_compiled(&self) -> Option<&str> {
        self.plugins.rule()?.plugin.why_not_compiled()
    }

    /// Whether a script has variables of its own, which are neither saved nor rewound.
    pub(crate) fn keeps_variables(&self) -> bool {
        self.plugins.iter().any(|script| script.plugin.keeps_variables())
    }

    pub(crate) fn series(&self) -> &[Series] {
        &self.progress.records.series
    }

    /// The records since the last call, or the newest of them if there are very many.
    pub(crate) fn take_records(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.progress.records.backlog).into()
    }
}
