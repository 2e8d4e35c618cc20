//! Runs a pattern until it is proved to have settled.
//!
//! A steady population only suggests when to look. The proof is that the cells fall into objects
//! that each repeat when left alone, and of which no two will ever share a neighbour.

mod contact;
pub(super) mod course;
mod escapees;

use crate::analysis::budget::{Budget, GaveUp, Halt};
use crate::analysis::growth::{self, Emitter};
use crate::analysis::objects::catalog::{Catalog, Object};
use crate::analysis::objects::points::{self, Point};
use contact::companions;
use course::{Course, STRIDE};

const FIRST_GROWTH_LOOK: u64 = 1200;

/// What a pattern has become at `generation`, and stays for ever.
pub(super) struct Ash {
    pub generation: u64,
    /// The generation from which its population has been periodic, to within a stride.
    pub quiet_since: u64,
    /// All but what the emitters are made of, or have emitted in their steady state.
    pub objects: Vec<Object>,
    pub emitters: Vec<Emitter>,
}

pub(super) enum Verdict {
    Settled(Vec<Object>),
    /// Everything repeats, but a spaceship may yet hit something.
    OnCollisionCourse,
    /// Some cluster does not repeat.
    Restless,
}

/// Runs `course` on from generation 0.
pub(super) fn settle(
    course: &mut Course,
    catalog: &mut Catalog,
    budget: &Budget,
) -> Result<Ash, Halt> {
    let contact = 2 * u64::from(course.probe.rule().range());
    let limit = budget.population_limit(course.probe.rule(), course.population());
    let (mut failures, mut next_look, mut next_growth_look) = (0, 0, FIRST_GROWTH_LOOK);
    loop {
        let (generation, population) = (course.generation(), course.population());
        if population == 0 {
            return Ok(Ash {
                generation,
                quiet_since: generation,
                objects: Vec::new(),
                emitters: Vec::new(),
            });
        }
        let is_last = generation >= budget.generations;
        if generation >= next_growth_look || is_last || population > limit {
            next_growth_look = generation + generation / 2;
            if let Some(ash) = growth::prove(course, catalog)? {
                return Ok(ash);
            }
        }
        if population > limit {
            return Err(GaveUp::Population { limit, generation }.into());
        }
        if generation >= next_look || is_last {
            next_look = generation + generation / 64;
            // Oscillators of many periods never give a steady population, so the last look is made anyway.
            let last_resort = is_last.then_some(generation / STRIDE / 16);
            if let Some(period) = apparent_period(course.populations()).or(last_resort) {
                // After each failure, allow for longer periods and for objects in scattered pieces.
                let longest = ((period * STRIDE) << failures.min(20)).min(generation);
                let cells = course.points();
                let mut verdict = Verdict::Restless;
                for widening in 0..=(failures + 2 * u32::from(is_last)).min(12) {
                    verdict = examine(&cells, contact, contact << widening, longest, catalog)?;
                    if !matches!(verdict, Verdict::Restless) {
                        break;
                    }
                }
                match verdict {
                    Verdict::Settled(objects) => {
                        let (series, period) = (course.populations(), period.max(1) as usize);
                        let unsteady = (period..series.len())
                            .rev()
                            .find(|&at| series[at] != series[at - period]);
                        let quiet_since =
                            unsteady.map_or(0, |at| (at + 1 - period) as u64 * STRIDE);
                        return Ok(Ash { generation, quiet_since, objects, emitters: Vec::new() });
                    }
                    Verdict::OnCollisionCourse => next_look += 4 * STRIDE + generation / 16,
                    Verdict::Restless => {
                        failures += 1;
                        next_look += longest;
                    }
                }
            }
        }
        if is_last {
            return Err(GaveUp::Generations.into());
        }
        course.advance(catalog)?;
    }
}

/// The shortest period with which the end of the series has repeated a few times.
pub(super) fn apparent_period(series: &[u64]) -> Option<u64> {
    let repeats = |period: usize| {
        let latest = series.len() - (period + 2)..series.len();
        latest.rev().all(|at| series[at] == series[at - period])
    };
    let (last, earlier) = series.split_last()?;
    let mut periods = (1..series.len() / 2).zip(earlier.iter().rev());
    periods.find(|&(period, then)| then == last && repeats(period)).map(|(period, _)| period as u64)
}

/// Cells at most `contact` apart may share a neighbour; those at most `reach` apart are taken to
/// belong to one object.
pub(super) fn examine(
    cells: &[Point],
    contact: u64,
    reach: u64,
    longest: u64,
    catalog: &mut Catalog,
) -> Result<Verdict, Halt> {
    let mut shapes = points::clusters(cells, reach);
    let mut objects = Vec::with_capacity(shapes.len());
    loop {
        for shape in shapes.drain(..) {
            let Some(object) = catalog.object(shape, longest)? else {
                return Ok(Verdict::Restless);
            };
            objects.push(object);
        }
        let Some(mut companions) = companions(&mut objects, contact as i64) else {
            return Ok(Verdict::OnCollisionCourse);
        };
        if (0..objects.len()).all(|index| companions.find(index) == index) {
            return Ok(Verdict::Settled(objects));
        }
        // Companions may disturb each other, so they have to repeat as a whole.
        for mut group in companions.group(std::mem::take(&mut objects)) {
            if group.len() == 1 {
                objects.append(&mut group);
            } else {
                let mut shape: Vec<_> = group.iter().flat_map(|object| object.at(0)).collect();
                shape.sort_unstable();
                shapes.push(shape);
            }
        }
    }
}
