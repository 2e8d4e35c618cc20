//! What a run's rule makes of soups, or what its pattern is; and how unusual that is in the sweep.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::record::Record;
use crate::analysis::{Budget, Census, Identity, Portrait, Searcher, Soups, identify_on};
use crate::base::{Cancel, Error, Rect, Result};
use crate::experiment::Experiment;

/// A rule is dropped once this many soups have exploded, if that is over a quarter of them.
const EXPLOSIONS: u64 = 3;
/// Less than a census of its own allows, because most rules of a range are of no interest.
const BUDGET: Budget = Budget { generations: 12_000, population: None };
const LARGEST_PATTERN: u64 = 10_000;
const FEWEST_GENERATIONS: u64 = 2000;

/// `--census` and `--symmetry`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hunt {
    pub soups: u64,
    pub symmetry: Option<String>,
}

impl Hunt {
    pub(super) fn searcher(
        &self,
        experiment: &Experiment,
        cancel: &Cancel,
    ) -> Result<(Searcher, Soups)> {
        let mut soups =
            Soups::of(experiment.seed(), self.symmetry.as_deref().map(str::parse).transpose()?);
        if let Some(given) = experiment.config().options().density {
            let Soups::Random { density, .. } = &mut soups else {
                return Err(Error::new("Catagolue's soups have a density of their own"));
            };
            *density = given;
        }
        Ok((
            Searcher::new(
                experiment.universe().rule(),
                BUDGET,
                experiment.universe().settings(),
                cancel,
            )?,
            soups,
        ))
    }

    pub(super) fn run(
        &self,
        experiment: &Experiment,
        record: &mut Record,
        cancel: &Cancel,
    ) -> Result<()> {
        let ((searcher, soups), mut census) =
            (self.searcher(experiment, cancel)?, Census::default());
        let exploded = |census: &Census| census.objects.count("zz") + census.unsettled.count;
        let explodes =
            |census: &Census| exploded(census) >= EXPLOSIONS && 4 * exploded(census) > census.soups;
        while census.soups < self.soups && !explodes(&census) && !cancel.is_cancelled() {
            let next = census.soups..(census.soups + 1 + census.soups / 4).min(self.soups);
            census =
                census.merged(searcher.census(next, |number| Ok(soups.cells(number)), || ())?);
        }
        let (mut ships, mut speeds, mut periods) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (code, found) in census.objects.ranked() {
            if code.starts_with("xq") {
                let Portrait { speed, period, .. } =
                    Portrait::new(experiment.universe().rule(), code, || {
                        Ok(soups.cells(found.soup))
                    })?;
                ships.push(json!({"apgcode": code, "speed": speed, "period": period, "count": found.count, "soup": soups.name(found.soup)}));
                speeds.extend(speed.filter(|speed| !speeds.contains(speed)));
            }
            periods.extend(
                code.strip_prefix("xp")
                    .and_then(|rest| rest.split('_').next()?.parse::<u64>().ok()),
            );
        }
        let list = |items: Vec<String>| Some(items.join(", ")).filter(|list| !list.is_empty());
        record.found = object(json!({
            "census": if explodes(&census) { "explodes" } else { "finished" },
            "soups": census.soups,
            "objects": census.objects.ranked().count(),
            "spaceships": ships.len(),
            "speeds": list(speeds),
            "periods": list(periods.iter().map(|period| format!("p{period}")).collect()),
            "linear_growth": census.objects.count("yl"),
        }));
        record.spaceships = ships;
        Ok(())
    }
}

/// `None` unless the run starts from a pattern alone, which its rule can say something about.
pub(super) fn identity(
    experiment: &Experiment,
    generations: u64,
    cancel: &Cancel,
) -> Option<Identity> {
    let universe = experiment.universe();
    if !experiment.spec().is_a_lone_pattern
        || experiment.has_hooks()
        || universe.population() > LARGEST_PATTERN.into()
    {
        return None;
    }
    let (rule, budget) = (
        universe.rule().starting_at(universe.generation().wrapping_u64()),
        Budget { generations: generations.max(FEWEST_GENERATIONS), population: None },
    );
    identify_on(
        universe.grid(),
        universe.settings(),
        &rule,
        &universe.read(Rect::EVERYTHING),
        &budget,
        cancel,
    )
    .ok()
}

pub(super) fn describe(identity: &Identity) -> Map<String, Value> {
    let all = identity.to_json();
    object(
        json!({"kind": all["kind"], "speed": all["speed"], "pattern_period": all["period"], "lifespan": all["lifespan"], "apgcode": all["apgcode"]}),
    )
}

fn object(value: Value) -> Map<String, Value> {
    if let Value::Object(entries) = value { entries } else { Map::new() }
}

/// In how many runs each speed and period has turned up.
#[derive(Default)]
pub(super) struct Rarity {
    runs: u64,
    counts: HashMap<String, u64>,
}

/// Each with its weight: a new speed is a greater find than a new period.
fn traits(record: &Record) -> impl Iterator<Item = (&str, f64)> {
    let listed = |name, weight| {
        record
            .found
            .get(name)
            .and_then(Value::as_str)
            .into_iter()
            .flat_map(|list| list.split(", "))
            .map(move |item| (item, weight))
    };
    let grows = record.found.get("linear_growth").and_then(Value::as_u64) > Some(0);
    listed("speeds", 4.0).chain(listed("periods", 1.0)).chain(grows.then_some(("growth", 2.0)))
}

impl Rarity {
    pub fn count(&mut self, record: &Record) {
        self.runs += u64::from(record.found.contains_key("census"));
        traits(record).for_each(|(name, _)| *self.counts.entry(name.to_owned()).or_default() += 1);
    }

    /// The bits of surprise in what a census found; `None` without one.
    pub fn score(&self, record: &Record) -> Option<f64> {
        let surprise = |(name, weight): (&str, f64)| {
            weight * ((self.runs + 1) as f64 / *self.counts.get(name).unwrap_or(&1) as f64).log2()
        };
        record.found.contains_key("census").then(|| {
            (traits(record).map(surprise).fold(0.0, |sum, bits| sum + bits) * 100.0).round() / 100.0
        })
    }
}
