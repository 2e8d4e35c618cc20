//! When a pattern became what it stays.

use super::rule_range::RuleRange;
use crate::analysis::ash::Ash;
use crate::analysis::budget::Halt;
use crate::analysis::objects::points;
use crate::analysis::probe::Probe;
use crate::cells::Cells;

/// The story of a pattern that comes to rest.
pub(super) struct History {
    pub lifespan: u64,
    /// The least and the greatest population.
    pub population: [u64; 2],
    /// The population at generation `lifespan`.
    pub final_population: u64,
    pub rules: Option<[String; 2]>,
}

/// Runs `cells` again, to find the generation from which they are just the objects of `ash`, each
/// on the course that it keeps.
pub(super) fn history(probe: &mut Probe, cells: &Cells, ash: &Ash) -> Result<History, Halt> {
    let periods = ash.objects.iter().map(|object| object.orbit.motion.period);
    let end = ash.generation + periods.max().unwrap_or(probe.pulse());
    let mut rules = RuleRange::new(probe.rule());
    let mut history =
        History { lifespan: 0, population: [u64::MAX, 0], final_population: 0, rules: None };
    probe.load(cells)?;
    for generation in 0..end {
        let population = probe.population();
        widen(&mut history.population, population);
        if let Some(rules) = rules.as_mut().filter(|rules| !rules.is_pinned()) {
            rules.observe(&probe.cells(), generation);
        }
        let time = generation as i64 - ash.generation as i64;
        let expected = || ash.objects.iter().map(|object| object.at(time));
        let is_on_course = expected().map(|cells| cells.len() as u64).sum::<u64>() == population
            && {
                let mut expected: Vec<_> = expected().flatten().collect();
                expected.sort_unstable();
                expected == points::from_cells(&probe.cells())
            };
        if !is_on_course {
            history.lifespan = generation + 1;
        } else if history.lifespan == generation {
            history.final_population = population;
        }
        probe.advance(1)?;
    }
    history.rules = rules.and_then(|rules| rules.finish());
    Ok(history)
}

/// Widens a least and a greatest value to take in `value`.
pub(super) fn widen(range: &mut [u64; 2], value: u64) {
    *range = [range[0].min(value), range[1].max(value)];
}
