//! `rulelab bench`: one soup run natively, as compiled Lua and as interpreted Lua.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::ValueHint;
use serde_json::{Value, json};

use super::{Options, console};
use crate::base::{Cancel, EngineKind, Error, Result, Settings};
use crate::cells::{Cells, FieldValues};
use crate::config::Config;
use crate::engine::Universe;
use crate::experiment::Experiment;
use crate::rule::Rule;
use crate::script::{Host, Plugin, PluginRule, transcribe};

const DEFAULT_FILE: &str = "rules/conway.lua";
const DEFAULT_DIMS: &str = "512x512";
/// Without `--gens`, the run is as long as the slowest path gets in this time, up to the limit.
const FIRST_RUN: Duration = Duration::from_millis(2500);
const MOST_GENERATIONS: u64 = 1000;
/// The kernels take turns at that run for this long.
const KERNEL_TURNS: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub(super) struct Args {
    /// A plugin, a config or a pattern [default: rules/conway.lua]
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

/// One way of running the rule.
struct Row {
    path: &'static str,
    kernel: String,
    compile_time: Option<Duration>,
    /// For each trial.
    times: Vec<Duration>,
}

/// The trials so far, all from one board and for the same number of generations.
struct Bench {
    start: Universe,
    /// Settled by the first trial, unless it was given.
    generations: Option<u64>,
    first_result: Option<(Cells, Option<FieldValues>)>,
    identical: bool,
    rows: Vec<Row>,
    cancel: Cancel,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let mut experiment = load(&args)?;
    experiment.take_notices().iter().for_each(console::notice);
    let universe = experiment.universe();
    let settings = match universe.settings() {
        given if given.engine == EngineKind::Script => {
            Settings { engine: EngineKind::Auto, ..given }
        }
        given => given,
    };
    let mut bench = Bench {
        start: universe.rebuilt(universe.rule().clone(), universe.frame(), settings)?,
        generations: experiment.config().options().gens.as_ref().map(|gens| gens.saturating_u64()),
        first_result: None,
        identical: true,
        rows: Vec::new(),
        cancel: console::interrupt(),
    };
    if bench.generations == Some(0) {
        return Err(Error::new("there is nothing to time in 0 generations"));
    }
    let transcribed = transcribe(bench.start.rule());
    let host = Host { print: console::printer(), ..Host::default() };
    let plugin = match (experiment.rule_plugin(), transcribed) {
        (Some((plugin, _)), _) if plugin.has_rule_function() => {
            Some(plugin.restarted(settings.seed, &bench.cancel)?)
        }
        (_, Some(source)) => Some(Plugin::load(&source, "transcribed.lua", host, &bench.cancel)?),
        (_, None) => {
            console::notice("this rule has no Lua form, so only the native path is timed");
            None
        }
    };
    bench.measure(plugin)?;
    if bench.cancel.is_cancelled() {
        return Ok(console::exit_status());
    }
    console::print(if args.json { bench.to_json().to_string() } else { bench.to_text() })?;
    if !bench.identical {
        return Err(Error::new("the paths gave different grids"));
    }
    Ok(ExitCode::SUCCESS)
}

/// The experiment on one thread and a finite grid of some size, unless the user chose otherwise.
fn load(args: &Args) -> Result<Experiment> {
    let mut config = match (&args.file, &args.options.rule) {
        (None, Some(_)) => args.options.config_without_file()?,
        (file, _) => {
            args.options.config(Some(file.as_deref().unwrap_or(Path::new(DEFAULT_FILE))))?
        }
    };
    if config.get(|keys| &keys.threads).is_none() {
        config.set_option("threads", "1")?;
    }
    let load = |config: &Config| Experiment::load(config, console::printer(), &Cancel::new());
    if config.get(|keys| &keys.dims).is_none() && config.pattern_file().is_none() {
        config.set_option("dims", DEFAULT_DIMS)?;
    }
    let experiment = load(&config)?;
    if experiment.universe().grid().dims().is_some() {
        return Ok(experiment);
    }
    let view = experiment.first_view();
    console::notice("the interpreter needs a finite grid, so this runs on a torus");
    config.set_option("dims", &format!("{}x{}", view.width, view.height))?;
    config.set_option("topology", "torus")?;
    load(&config)
}

impl Bench {
    fn measure(&mut self, plugin: Option<Plugin>) -> Result<()> {
        let mut kernels = Vec::new();
        if let Some(mut plugin) = plugin {
            let started = Instant::now();
            let compiled = plugin.rule(&self.cancel)?;
            let compile_time = started.elapsed();
            if let Some(PluginRule::Function(rule)) = compiled {
                self.interpret(&plugin)?;
                if let Some(spelling) = rule.canonical() {
                    kernels.push(("native", Rule::parse(&spelling)?, None));
                }
                if rule.is_compiled() {
                    kernels.push(("lua-compiled", rule, Some(compile_time)));
                }
            }
        } else {
            kernels.push(("native", self.start.rule().clone(), None));
        }
        let started = Instant::now();
        for turn in 0.. {
            let is_done = started.elapsed() > KERNEL_TURNS || turn == 10_000;
            if self.cancel.is_cancelled() || (turn >= 2 && is_done) {
                break;
            }
            for (path, rule, compile_time) in &kernels {
                let generations = *self.generations.get_or_insert(MOST_GENERATIONS);
                let mut universe = self.universe(rule, self.start.settings().engine)?;
                let target = universe.generation() + &generations.into();
                let started = Instant::now();
                universe.advance_to(&target, &self.cancel)?;
                self.record(path, started.elapsed(), &universe, universe.kernel(), *compile_time);
            }
        }
        self.rows.sort_by_key(|row| (row.path != "native", row.path));
        Ok(())
    }

    /// Twice, each time in a fresh Lua state, so that a rule with no other path is checked too.
    fn interpret(&mut self, plugin: &Plugin) -> Result<()> {
        for _ in 0..2 {
            let mut plugin = plugin.restarted(self.start.settings().seed, &self.cancel)?;
            let Some(PluginRule::Function(rule)) = plugin.rule(&self.cancel)? else { break };
            let mut universe = self.universe(&rule, EngineKind::Script)?;
            let (started, mut done) = (Instant::now(), 0);
            let goes_on = |done| match self.generations {
                Some(generations) => done < generations,
                None => done < MOST_GENERATIONS && started.elapsed() < FIRST_RUN,
            };
            while !self.cancel.is_cancelled() && goes_on(done) {
                universe.advance_to(&(universe.generation() + &1.into()), &self.cancel)?;
                done += 1;
            }
            self.generations = Some(done);
            let kernel = "Lua, cell by cell".into();
            self.record("lua-interpreted", started.elapsed(), &universe, kernel, None);
        }
        Ok(())
    }

    fn universe(&self, rule: &Rule, engine: EngineKind) -> Result<Universe> {
        let settings = Settings { engine, ..self.start.settings() };
        self.start.rebuilt(rule.clone(), self.start.frame(), settings)
    }

    fn record(
        &mut self,
        path: &'static str,
        time: Duration,
        universe: &Universe,
        kernel: String,
        compile_time: Option<Duration>,
    ) {
        let cells =
            (universe.read(universe.grid().rect()), universe.read_fields(universe.grid().rect()));
        self.identical &= *self.first_result.get_or_insert_with(|| cells.clone()) == cells;
        match self.rows.iter_mut().find(|row| row.path == path) {
            Some(row) => row.times.push(time),
            None => self.rows.push(Row { path, kernel, compile_time, times: vec![time] }),
        }
    }

    /// Cell updates a second, in the median trial.
    fn speed(&self, row: &Row) -> f64 {
        let mut times = row.times.clone();
        times.sort();
        let updates = self.start.grid().rect().area() as f64 * self.generations.unwrap_or(0) as f64;
        updates / times[(times.len() - 1) / 2].as_secs_f64().max(1e-9)
    }

    fn to_json(&self) -> Value {
        let row = |row: &Row| {
            json!({
                "path": row.path,
                "cells_per_second": self.speed(row),
                "ratio": self.speed(row) / self.speed(&self.rows[0]),
                "compile_seconds": row.compile_time.map(|time| time.as_secs_f64()),
                "kernel": row.kernel,
            })
        };
        json!({
            "rule": self.start.rule().label(),
            "dims": self.start.grid().dims(),
            "seed": self.start.settings().seed,
            "generations": self.generations,
            "rows": self.rows.iter().map(row).collect::<Value>(),
            "identical": self.identical,
        })
    }

    fn to_text(&self) -> String {
        let (grid, settings) = (self.start.grid(), self.start.settings());
        let mut lines = vec![
            format!(
                "{} on a {}x{} {}, {} generations, seed {}, threads {}\n",
                self.start.rule().label(),
                grid.rect().width,
                grid.rect().height,
                grid.topology().name(),
                self.generations.unwrap_or(0),
                settings.seed,
                settings.threads,
            ),
            format!(
                "{:15}  {:>14}  {:>8}  {:>9}  kernel",
                "path", "cell updates/s", "ratio", "compile"
            ),
        ];
        for row in &self.rows {
            let (speed, best) = (self.speed(row), self.speed(&self.rows[0]));
            let ratio = match best / speed {
                slower if slower >= 10.0 => format!("1/{slower:.0}"),
                _ => format!("{:.2}", speed / best),
            };
            let compile =
                row.compile_time.map(|time| format!("{:.2} ms", 1e3 * time.as_secs_f64()));
            let (speed, compile) = (with_prefix(speed), compile.unwrap_or_default());
            lines.push(format!(
                "{:15}  {speed:>14}  {ratio:>8}  {compile:>9}  {}",
                row.path, row.kernel
            ));
        }
        let verdict = if self.identical { "identical" } else { "DIFFERENT" };
        lines.push(format!("\nThe final grids of all trials are {verdict}."));
        lines.join("\n")
    }
}

fn with_prefix(number: f64) -> String {
    let scales = [(1e9, " G"), (1e6, " M"), (1e3, " k")];
    let (scale, prefix) =
        scales.into_iter().find(|&(scale, _)| number >= scale).unwrap_or((1.0, ""));
    format!("{:.1}{prefix}", number / scale)
}
