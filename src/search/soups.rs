//! From a config to a search that is ready to run.

use std::ops::Range;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use crate::analysis::{Budget, Census, Searcher, Soups};
use crate::base::{Cancel, Error, Grid, Rect, Result, Topology, memory};
use crate::cells::Cells;
use crate::config::Config;
use crate::experiment::{Experiment, Printer, fresh_seed};
use crate::pattern::Symmetry;
use crate::sweep::{Shard, digest, option_words, shell_line};

/// So that the window which shows a soup has room for what becomes of it.
const VIEW: [(&str, &str); 2] = [("set", "picture.margin=112"), ("set", "CELLSIZE=3")];

/// The `command` that opens a soup, less the options that only a window needs.
pub(super) fn without_view(command: &str) -> String {
    let view = VIEW.map(|(name, value)| format!(" --{name} '{value}'")).concat();
    command.replacen(&view, "", 1)
}

/// A census as the user asked for it.
pub(crate) struct Request {
    pub config: Config,
    /// The FILE and the options that choose the rule, as the words of a command.
    pub words: Vec<String>,
    pub symmetry: Option<Symmetry>,
    pub root: Option<String>,
    pub max_population: Option<u64>,
}

pub(crate) struct Search {
    /// For its rule and colours.
    pub(super) experiment: Experiment,
    pub(super) soups: Soups,
    /// The start of the command that opens a soup, up to its name.
    pub(super) command: String,
    /// Two hauls can be added if these are the same.
    pub(super) definition: Map<String, Value>,
    /// What makes the soups, if a script does.
    scripted: Option<Config>,
    searcher: Searcher,
    cancel: Cancel,
}

impl Search {
    pub fn new(request: Request, print: Printer, cancel: &Cancel) -> Result<Search> {
        let Request { mut config, mut words, symmetry, root, max_population } = request;
        let given = config.options().clone();
        let is_bounded =
            given.topology.as_ref().is_some_and(|given| given.value != Topology::Unbounded)
                || given.rule.as_ref().is_some_and(|rule| {
                    matches!(Grid::split_suffix(&rule.value), Ok((_, Some(_))))
                });
        if is_bounded || given.pattern.is_some() {
            return Err(Error::new("a census runs random soups on the unbounded plane")
                .help("`--dims`, `--density`, `--symmetry` and `--script` shape the soups; for other grids and patterns, use `rulelab sweep`"));
        }
        let (seed, dims) = (
            given.seed.unwrap_or_else(fresh_seed),
            given.dims.as_ref().map_or(Soups::USUAL_DIMS, |dims| dims.value),
        );
        let mut options = Vec::from(VIEW.map(|(name, value)| (name, value.to_owned())));
        let soups = match (root, symmetry) {
            (None, None) => {
                Soups::Random { seed, dims, density: given.density.unwrap_or(Soups::USUAL_DENSITY) }
            }
            _ if given.dims.is_some() || given.has_seeding() => {
                return Err(Error::new("Catagolue's soups have a size and a density of their own")
                    .help("leave out `--dims`, `--density` and `--script`"));
            }
            (Some(_), _) if given.seed.is_some() => {
                return Err(Error::new("`--root` takes the place of `--seed`"));
            }
            (Some(root), _)
                if root.contains(|c: char| {
                    c.is_whitespace() || c.is_control() || "!$".contains(c)
                }) =>
            {
                return Err(Error::new("a root has no spaces, `!` or `$`")
                    .help("write one such as k_abc123"));
            }
            (Some(root), _) => Soups::Hashed { root, symmetry: symmetry.unwrap_or_default() },
            (None, _) => Soups::of(seed, symmetry),
        };
        let own = options.len();
        if let Soups::Random { density, .. } = soups {
            memory::check(
                u128::from(dims.0) * u128::from(dims.1),
                config.settings(0).memory_limit(),
                || format!("a soup of {}x{}", dims.0, dims.1),
            )?;
            options.extend([
                ("topology", "unbounded".to_owned()),
                ("dims", format!("{}x{}", dims.0, dims.1)),
            ]);
            options.extend(
                (given.script.is_none() || given.density.is_some())
                    .then(|| ("density", density.to_string())),
            );
            options.extend(given.script.iter().map(|script| ("script", script.value.clone())));
        }
        let is_scripted = given.script.is_some();
        options[own..]
            .iter()
            .filter(|_| is_scripted)
            .try_for_each(|(name, value)| config.set_option(name, value))?;
        let experiment = Experiment::load(&config, print, cancel)?;
        let rule = experiment.universe().rule();
        let budget = Budget::CENSUS.within(config.generation_limit(), max_population);
        let mut files = Vec::from_iter(
            config
                .finder()
                .found()
                .iter()
                .chain(config.file())
                .map(|file| digest([&file.bytes[..]])),
        );
        files.sort_unstable();
        files.dedup();
        let contents = digest(files.into_iter().chain(
            experiment.params().iter().map(|param| format!("{}={}", param.name, param.value)),
        ));
        let definition = [
            (
                "rule",
                json!(rule.canonical().unwrap_or_else(|| format!("{} {contents}", rule.label()))),
            ),
            (
                "symmetry",
                match &soups {
                    Soups::Hashed { symmetry, .. } => json!(symmetry.to_string()),
                    Soups::Random { dims, density, .. } => {
                        json!(format!("{}x{} at {density}", dims.0, dims.1))
                    }
                },
            ),
            ("script", json!(is_scripted.then_some(contents))),
            ("limits", json!([budget.generations, budget.population])),
        ];
        words.extend(options.iter().flat_map(|(name, value)| option_words(name, value)));
        let last = if matches!(soups, Soups::Random { .. }) {
            "--seed"
        } else {
            "--topology unbounded --pattern"
        };
        Ok(Search {
            searcher: Searcher::new(rule, budget, config.settings(0), cancel)?,
            command: format!("rulelab {} {last}", shell_line(&words)),
            definition: definition
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
            scripted: is_scripted.then_some(config),
            cancel: cancel.clone(),
            experiment,
            soups,
        })
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        self.experiment.take_notices()
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    pub(super) fn soup(&self, number: u64) -> Result<Cells> {
        soup(&self.soups, self.scripted.as_ref(), number)
    }

    /// Runs the soups that are these of the shard's own.
    pub fn census(
        &self,
        shard: Shard,
        nths: Range<u64>,
        progress: impl Fn() + Sync,
    ) -> Result<Census> {
        let (soups, scripted) = (&self.soups, self.scripted.as_ref());
        let census =
            self.searcher.census(nths, |nth| soup(soups, scripted, shard.job(nth)), progress)?;
        Ok(census.renumbered(|nth| shard.job(nth)))
    }
}

fn soup(soups: &Soups, scripted: Option<&Config>, number: u64) -> Result<Cells> {
    let (Soups::Random { seed, .. }, Some(mut config)) = (soups, scripted.cloned()) else {
        return Ok(soups.cells(number));
    };
    config.set_seed(Soups::seed_of(*seed, number));
    Ok(Experiment::load(&config, Arc::new(|_| ()), &Cancel::new())?
        .universe()
        .read(Rect::EVERYTHING))
}
