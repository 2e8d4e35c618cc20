//! Runs one job, and measures it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::record::{FORMAT, Record, Status, value_of};
use super::space::Job;
use super::thumbnail::thumbnail;
use crate::analysis::{Specimen, measure, observe};
use crate::base::{Cancel, Count, EngineKind, Error, Result, Settings};
use crate::config::Config;
use crate::engine::Universe;
use crate::experiment::{Ended, Experiment};
use crate::rule::Update;

/// The most generations in one run, which keeps a fingerprint of each.
const MOST_GENERATIONS: u64 = 10_000_000;

impl Job<'_> {
    /// The experiment at its start. What its scripts print is dropped.
    pub fn load(&self, base: &Config, cancel: &Cancel) -> Result<(Experiment, u64)> {
        let mut config = base.clone();
        config.set_seed(self.seed);
        if let Some(rule) = &self.rule {
            config.set_option("rule", rule)?;
        }
        for (key, value) in &self.values {
            config.set(key, value)?;
        }
        let generations = config.gens().saturating_u64();
        if generations > MOST_GENERATIONS {
            return Err(Error::new(format!(
                "a run in a sweep has at most {MOST_GENERATIONS} generations, not {}",
                config.gens()
            )));
        }
        Ok((Experiment::load(&config, Arc::new(|_| {}), cancel)?, generations))
    }

    /// The record is of no use if `cancel` was raised.
    pub fn run(&self, base: &Config, cancel: &Cancel) -> Record {
        let vary = self.values.iter().map(|&(key, value)| (key.to_owned(), value_of(value)));
        let mut record = Record {
            format: FORMAT,
            job: self.number,
            rule: self.rule.clone(),
            seed: self.seed,
            vary: vary.collect(),
            ..Record::default()
        };
        // Not even a fault in rulelab itself may cost the other jobs.
        let outcome = catch_unwind(AssertUnwindSafe(|| self.fill_in(&mut record, base, cancel)));
        record.error = match outcome {
            Ok(outcome) => outcome.err().as_ref().map(one_line),
            Err(_) => Some("rulelab crashed in this run".into()),
        };
        record
    }

    fn fill_in(&self, record: &mut Record, base: &Config, cancel: &Cancel) -> Result<()> {
        let (mut experiment, generations) = self.load(base, cancel)?;
        record.rule.get_or_insert_with(|| experiment.rule_label());
        keep_to_one_engine(experiment.universe_mut())?;
        let start = experiment.universe().generation().saturating_u64();
        let mut run = Run { experiment, cancel, has_stopped: false };
        let cycle = observe(&mut run, generations)?;
        run.experiment.finish(cancel)?;

        let (experiment, area) = (&run.experiment, run.experiment.area());
        let universe = experiment.universe();
        let series =
            experiment.series().iter().map(|series| (series.name.clone(), series.last.into()));
        let of_field = |(name, measures): (&str, [f64; 3])| {
            let names = ["mean", "min", "max"].map(|measure| format!("{name}.{measure}"));
            names.into_iter().zip(measures.map(Into::into))
        };
        let series = series.chain(experiment.field_measures().flat_map(of_field)).collect();
        let (generation, population) =
            (universe.generation().to_u64(), universe.population().to_u64());
        let picture = thumbnail(experiment)?;
        let measures = measure(&mut run, area, cycle, self.seed)?;
        *record = Record {
            status: Status::Ok,
            class: Some(measures.class),
            generation,
            population,
            density: rounded(measures.density),
            activity: rounded(measures.activity),
            entropy: rounded(measures.entropy),
            busy: rounded(measures.busy),
            spread: rounded(measures.spread),
            period: cycle.map(|cycle| cycle.period),
            settled_at: cycle.map(|cycle| start.saturating_add(cycle.onset)),
            series,
            thumbnail: Some(picture),
            ..std::mem::take(record)
        };
        Ok(())
    }
}

/// Fingerprints can be compared only within one engine.
fn keep_to_one_engine(universe: &mut Universe) -> Result<()> {
    if universe.settings().engine == EngineKind::Auto && universe.rule().is_compiled() {
        let engine =
            if universe.grid().dims().is_some() { EngineKind::Dense } else { EngineKind::Sparse };
        let settings = Settings { engine, ..universe.settings() };
        *universe = universe.rebuilt(universe.rule().clone(), universe.frame(), settings)?;
    }
    Ok(())
}

/// To six decimals, which also hides how machines differ in the last digits of a logarithm.
fn rounded(value: f64) -> Option<f64> {
    Some((value * 1e6).round() / 1e6)
}

fn one_line(error: &Error) -> String {
    match (error.file(), error.line()) {
        (Some(file), Some(line)) => format!("{file}:{line}: {}", error.message()),
        (Some(file), None) => format!("{file}: {}", error.message()),
        _ => error.message().to_owned(),
    }
}

struct Run<'a> {
    experiment: Experiment,
    cancel: &'a Cancel,
    has_stopped: bool,
}

impl Specimen for Run<'_> {
    fn universe(&mut self) -> &mut Universe {
        self.experiment.universe_mut()
    }

    fn step(&mut self) -> Result<bool> {
        if self.has_stopped {
            return Ok(false);
        }
        if !self.experiment.has_hooks() {
            return self.evolve(1).map(|()| !self.cancel.is_cancelled());
        }
        let next = self.experiment.universe().generation() + &Count::from(1);
        let ended = self.experiment.advance_to(&next, self.cancel)?;
        self.has_stopped = ended != Ended::Reached;
        Ok(*self.experiment.universe().generation() == next)
    }

    fn evolve(&mut self, generations: u64) -> Result<()> {
        self.experiment.advance_without_hooks(generations, self.cancel)
    }

    fn is_closed(&self) -> bool {
        let universe = self.experiment.universe();
        // On the plane, what the cells of a B0 rule mean depends on the generation.
        let is_literal =
            universe.grid().dims().is_some() || universe.rule().leaves_empty_space_empty();
        // The cut of blocks moves with it too.
        let has_blocks = universe.rule().model().is_some_and(|model| model.uses(Update::Blocks));
        universe.rule().is_deterministic()
            && is_literal
            && !has_blocks
            && !self.experiment.has_hooks()
    }
}
