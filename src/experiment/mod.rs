//! From a config to a running universe, with its hooks and outputs.

pub(crate) mod load;
mod reload;
mod resolve;
mod run;
#[cfg(test)]
mod tests;

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::base::{Cancel, EngineKind, Error, Lattice, Rect, Result};
use crate::config::Config;
use crate::engine::Universe;
use crate::files::Source;
use crate::pattern::Pattern;
use crate::render::Palette;
use crate::script::Plugin;
use load::{Loader, Script, Tuned};
pub(crate) use load::{Printer, ResolvedRule, resolve_rule};
use resolve::Resolved;
pub(crate) use resolve::shape::describe as describe_grid;
pub use run::Ended;
use run::records::Records;
pub(crate) use run::records::{Record, Series};

/// A seeded [`Universe`] with its plugins: what `rulelab run` runs and the window shows.
///
/// It holds Lua states, so it stays on the thread that made it. Send the [`Config`] instead.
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
    pub(crate) config: Config,
    pub(crate) seed: u64,
    pub(crate) universe: Universe,
    pub(crate) area: Rect,
    pub(crate) first_view: Rect,
    pub(crate) palette: Palette,
    /// What a reload compares, to tell whether the starting board would be different.
    pub(crate) fingerprint: u64,
    /// The name and comments of the pattern that it started from.
    pub(crate) description: Option<Pattern>,

    /// The RULE as it was written, unless it has a file.
    pub(crate) rule_text: String,
    pub(crate) rule_source: Option<Source>,

    pub(crate) scripts: Vec<Script>,
    /// Indices into `scripts`: the order of their hooks, the rule's, and the seeding script.
    pub(crate) order: Vec<usize>,
    pub(crate) rule_script: Option<usize>,
    pub(crate) seeding_script: Option<usize>,
    pub(crate) tuned: Vec<Tuned>,
    pub(crate) print: Printer,

    /// The place in `order` from which this generation's hooks have yet to run.
    pub(crate) next_hook: Option<usize>,
    pub(crate) stop_requested: bool,
    pub(crate) stepping: Duration,
    pub(crate) records: Records,
    pub(crate) notices: Vec<String>,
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
        Experiment::build(Loader::new(
            config,
            config.seed().unwrap_or_else(fresh_seed),
            print,
            cancel,
        ))
    }

    fn build(mut loader: Loader) -> Result<Experiment> {
        let Resolved { chosen, shape, seeding, palette, order, seeding_script } =
            resolve::plan(&mut loader)?;
        let Loader { config, seed, print, cancel, tuned, scripts, mut notices } = loader;
        let settings = config.settings(seed);
        let plugin = chosen.script.map(|index| &scripts[index].plugin);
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
        let mut experiment = Experiment {
            config: config.clone(),
            seed,
            universe: Universe::new(chosen.rule, shape.grid, settings)?,
            area: shape.area,
            first_view: shape.area,
            palette,
            fingerprint: 0,
            description: None,
            rule_text: chosen.text,
            rule_source: chosen.source,
            scripts,
            order,
            rule_script: chosen.script,
            seeding_script,
            tuned,
            print,
            next_hook: None,
            stop_requested: false,
            stepping: Duration::ZERO,
            records: Records::default(),
            notices,
        };
        experiment.seed_board(seeding, cancel)?;
        if experiment.run_due_hooks(cancel)? { Ok(experiment) } else { Err(interrupted()) }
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
        self.seed
    }

    /// The latest value that a script gave `grid:record` under this name.
    pub fn recorded(&self, name: &str) -> Option<f64> {
        self.series().iter().find(|series| series.name == name).map(|series| series.last)
    }

    /// What the user should know, such as a header that was overridden. Each is returned once.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    pub(crate) fn config(&self) -> &Config {
        &self.config
    }

    pub(crate) fn rule_label(&self) -> String {
        self.universe.rule().label()
    }

    /// The plugin or `.rule` file that gives the rule.
    pub(crate) fn rule_path(&self) -> Option<&Path> {
        self.rule_source.as_ref().map(Source::path)
    }

    /// Whether a hook failed after it had begun to change cells.
    pub(crate) fn is_half_edited(&self) -> bool {
        self.scripts.iter().any(|script| script.plugin.failed_while_editing())
    }

    /// The cells that are seeded: the whole grid, and DIMS along an infinite side.
    pub(crate) fn area(&self) -> Rect {
        self.area
    }

    /// The area, moved and grown to show a starting pattern on an infinite grid.
    pub(crate) fn first_view(&self) -> Rect {
        self.first_view
    }

    pub(crate) fn palette(&self) -> &Palette {
        &self.palette
    }

    pub(crate) fn lattice(&self) -> Lattice {
        self.universe.rule().lattice()
    }

    /// The plugin that is the rule.
    pub(crate) fn rule_plugin(&mut self) -> Option<(&mut Plugin, &Universe)> {
        Some((&mut self.scripts[self.rule_script?].plugin, &self.universe))
    }

    pub(crate) fn why_not_compiled(&self) -> Option<&str> {
        self.scripts[self.rule_script?].plugin.why_not_compiled()
    }

    /// Whether a script has variables of its own, which are neither saved nor rewound.
    pub(crate) fn keeps_variables(&self) -> bool {
        self.scripts.iter().any(|script| script.plugin.keeps_variables())
    }

    pub(crate) fn series(&self) -> &[Series] {
        &self.records.series
    }

    /// The records since the last call, or the newest of them if there are very many.
    pub(crate) fn take_records(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.records.backlog).into()
    }
}
