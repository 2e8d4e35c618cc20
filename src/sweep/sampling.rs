//! Curves over a run, and their means after a burn-in.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::{Count, Error, Result};
use crate::experiment::{Curves, Experiment};

const MOST_SAMPLES: u64 = 100_000;

/// `--burn-in` and `--every`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Sampling {
    pub burn_in: u64,
    /// By default, as often as a hook runs, or else every generation.
    pub every: Option<u64>,
}

pub(super) struct Sampler {
    burn_in: u64,
    every: u64,
    /// The generation at which the run ends, unless a script stops it.
    end: u64,
    /// The generation of the latest sample.
    latest: Option<Count>,
    curves: Curves,
}

impl Sampler {
    /// For a run of this many more `generations`.
    pub fn new(
        Sampling { burn_in, every }: Sampling,
        experiment: &Experiment,
        generations: u64,
    ) -> Result<Sampler> {
        let every = every.or_else(|| experiment.hook_interval()).unwrap_or(1);
        let end = experiment.universe().generation().saturating_u64().saturating_add(generations);
        if every == 0 {
            return Err(Error::new("`--every` is at least 1"));
        } else if generations / every > MOST_SAMPLES {
            let error = Error::new(format!(
                "that would be {} samples in a run, and the limit is {MOST_SAMPLES}",
                generations / every
            ));
            return Err(
                error.help(format!("take fewer, such as with `--every {}`", generations / 1000))
            );
        } else if end / every * every <= burn_in {
            let error = Error::new(format!(
                "no sample would come after the burn-in: a run ends at generation {end}"
            ));
            return Err(error.help("raise `--gens`, or lower `--burn-in` or `--every`"));
        }
        Ok(Sampler { burn_in, every, end, latest: None, curves: Curves::default() })
    }

    /// Takes a sample if one is due. It has the series that were recorded since the one before.
    pub fn look(&mut self, experiment: &Experiment) {
        let (universe, now) = (experiment.universe(), experiment.universe().generation());
        let generation = now.saturating_u64();
        if !generation.is_multiple_of(self.every) {
            return;
        }
        self.curves.add(generation, "population", universe.population().to_f64());
        let is_fresh = |then: &Count| self.latest.as_ref().is_none_or(|latest| then > latest);
        for series in experiment.series().iter().filter(|series| is_fresh(&series.generation)) {
            self.curves.add(generation, &series.name, series.last);
        }
        for (name, value) in of_fields(experiment) {
            self.curves.add(generation, &name, value);
        }
        self.latest = Some(now.clone());
    }

    /// The means and the curves, as a record holds them. `cells` is the size of a finite grid.
    ///
    /// A run that a script has stopped counts as staying at its `last` values. Leaving it out would
    /// bias the means towards the runs that survive.
    pub fn finish(
        self,
        last: impl Fn(&str) -> Option<f64>,
        cells: Option<f64>,
    ) -> [Map<String, Value>; 2] {
        let generations = self.curves.generations();
        let reached = self.latest.as_ref().map_or(0, Count::saturating_u64).max(self.burn_in);
        let missed = (self.end / self.every).saturating_sub(reached / self.every) as f64;
        let mean = |name: &str, values: &[f64]| {
            let late = values
                .iter()
                .zip(generations)
                .filter(|&(value, &then)| then > self.burn_in && !value.is_nan());
            let held = last(name)
                .filter(|_| missed > 0.0)
                .map_or((0.0, 0.0), |last| (last * missed, missed));
            let (sum, count) =
                late.fold(held, |(sum, count), (value, _)| (sum + value, count + 1.0));
            sum / count
        };
        let mut means: Map<_, _> = self
            .curves
            .series()
            .map(|(name, values)| (name.to_owned(), Value::from(mean(name, values))))
            .collect();
        if let Some((population, cells)) =
            means.get("population").and_then(Value::as_f64).zip(cells)
        {
            means.entry("density").or_insert((population / cells).into());
        }
        let curves = self.curves.series().map(|(name, values)| (name.to_owned(), values.into()));
        [means, [("generation".to_owned(), generations.into())].into_iter().chain(curves).collect()]
    }
}

/// Such as `u.mean`.
pub(super) fn of_fields(experiment: &Experiment) -> impl Iterator<Item = (String, f64)> {
    experiment.field_measures().flat_map(|(name, measures)| {
        ["mean", "min", "max"].map(|measure| format!("{name}.{measure}")).into_iter().zip(measures)
    })
}
