//! Runs one job, and measures it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::record::{FORMAT, Record, Status, value_of};
use super::sampling::{Sampler, of_fields};
use super::space::Job;
use super::thumbnail::thumbnail;
use super::{Sweep, finds};
use crate::analysis::{Class, Specimen, measure, observe};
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
    pub fn run(&self, sweep: &Sweep, cancel: &Cancel) -> Record {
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
        let outcome = catch_unwind(AssertUnwindSafe(|| self.fill_in(&mut record, sweep, cancel)));
        record.error = match outcome {
            Ok(outcome) => outcome.err().as_ref().map(one_line),
            Err(_) => Some("rulelab crashed in this run".into()),
        };
        record
    }

    fn fill_in(&self, record: &mut Record, sweep: &Sweep, cancel: &Cancel) -> Result<()> {
        let (mut experiment, generations) = self.load(&sweep.config, cancel)?;
        record.rule.get_or_insert_with(|| experiment.rule_label());
        let identity =
            finds::identity(&experiment, generations, cancel).filter(|_| sweep.hunt.is_none());
        record.found.extend(identity.iter().flat_map(finds::describe));
        sweep.hunt.iter().try_for_each(|hunt| hunt.run(&experiment, record, cancel))?;
        keep_to_one_engine(experiment.universe_mut())?;
        let start = experiment.universe().generation().saturating_u64();
        let mut sampler = sweep
            .sampling
            .map(|sampling| Sampler::new(sampling, &experiment, generations))
            .transpose()?;
        sampler.iter_mut().for_each(|sampler| sampler.look(&experiment));
        let mut run = Run { experiment, cancel, has_stopped: false, sampler };
        let cycle = observe(&mut run, generations)?;
        run.experiment.finish(cancel)?;

        let (experiment, area) = (&run.experiment, run.experiment.area());
        let universe = experiment.universe();
        let series = experiment.series().iter().map(|series| (series.name.clone(), series.last));
        let series: serde_json::Map<_, _> =
            series.chain(of_fields(experiment)).map(|(name, value)| (name, value.into())).collect();
        let cells = universe.grid().dims().map(|_| area.area() as f64);
        let last = |name: &str| match name {
            "population" => Some(universe.population().to_f64()),
            _ => series.get(name)?.as_f64(),
        };
        let [means, curves] =
            run.sampler.take().map(|sampler| sampler.finish(last, cells)).unwrap_or_default();
        let (generation, population) =
            (universe.generation().to_u64(), universe.population().to_u64());
        let thumbnail = sweep.has_thumbnails.then(|| thumbnail(experiment)).transpose()?;
        let measures = measure(&mut run, area, cycle, self.seed)?;
        *record = Record {
            status: Status::Ok,
            class: Some(
                if measures.class != Class::Freezes && identity.is_some_and(|found| found.repeats())
                {
                    Class::Periodic
                } else {
                    measures.class
                },
            ),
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
            means,
            curves,
            thumbnail,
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
    sampler: Option<Sampler>,
}

impl Specimen for Run<'_> {
    fn universe(&mut self) -> &mut Universe {
        self.experiment.universe_mut()
    }

    fn step(&mut self) -> Result<bool> {
        if self.has_stopped {
            return Ok(false);
        }
        let next = self.experiment.universe().generation() + &Count::from(1);
        if self.experiment.has_hooks() {
            self.has_stopped = self.experiment.advance_to(&next, self.cancel)? != Ended::Reached;
        } else {
            self.evolve(1)?;
        }
        let has_stepped =
            *self.experiment.universe().generation() == next && !self.cancel.is_cancelled();
        self.sampler
            .iter_mut()
            .filter(|_| has_stepped)
            .for_each(|sampler| sampler.look(&self.experiment));
        Ok(has_stepped)
    }

    fn is_watched(&self) -> bool {
        self.sampler.is_some()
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
