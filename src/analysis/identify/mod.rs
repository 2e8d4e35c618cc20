//! Finds out what a pattern is.

mod identity;
mod lifespan;
mod rule_range;
mod shape;

use crate::analysis::ash::course::Course;
use crate::analysis::ash::{Ash, settle};
use crate::analysis::budget::{Budget, GaveUp, Halt};
use crate::analysis::growth::replicator::{Replicator, replicator};
use crate::analysis::metrics::figures::difference;
use crate::analysis::objects::apgcode::{Apgcode, Symmetries};
use crate::analysis::objects::catalog::Catalog;
use crate::analysis::probe::{Motion, Probe, lcm};
use crate::analysis::tally::Tally;
use crate::base::{Cancel, Grid, Lattice, Rect, Result, Settings, Topology};
use crate::cells::Cells;
use crate::rule::Rule;
pub(crate) use identity::Identity;
use identity::Kind;
use lifespan::{history, widen};
use rule_range::RuleRange;

/// Periods up to this one are looked for before the pattern is searched for separate objects.
const SHORT_PERIOD: u64 = 1024;
/// A pattern may take this many generations to become a replicator.
const REPLICATOR_WAIT: u64 = 16;

/// What `cells` do on the unbounded plane. Raising `cancel` makes the answer `unknown`.
pub(crate) fn identify(
    rule: &Rule,
    cells: &Cells,
    budget: &Budget,
    cancel: &Cancel,
) -> Result<Identity> {
    let probe = Probe::new(rule, Grid::UNBOUNDED, Settings::default(), cancel)?;
    answer(probe, cells, budget, on_the_plane)
}

/// What `cells` do on `grid`.
pub(crate) fn identify_on(
    grid: Grid,
    settings: Settings,
    rule: &Rule,
    cells: &Cells,
    budget: &Budget,
    cancel: &Cancel,
) -> Result<Identity> {
    let probe = Probe::new(rule, grid, settings, cancel)?;
    if grid == Grid::UNBOUNDED {
        return answer(probe, cells, budget, on_the_plane);
    }
    // An object that never feels the edges is the same object as on the plane.
    if rule.leaves_empty_space_empty() {
        let brief = Budget { generations: budget.generations.min(SHORT_PERIOD), ..*budget };
        let free = identify(rule, cells, &brief, cancel)?;
        if is_clear_of_edges(&free, grid, rule.range().into()) {
            return Ok(free);
        }
    }
    answer(probe, cells, budget, between_edges)
}

fn is_clear_of_edges(free: &Identity, grid: Grid, range: u64) -> bool {
    let (Some(motion), Some(swept), None) = (free.motion, free.swept, free.lifespan) else {
        return false;
    };
    let (needed, board) = (swept.grown(range), grid.rect());
    if grid.topology() == Topology::Torus && !grid.is_skewed() {
        needed.width <= board.width && needed.height <= board.height
    } else {
        !motion.moves() && board.encloses(needed)
    }
}

type Method = fn(&mut Probe, &Cells, &Budget, &mut Identity) -> Result<(), Halt>;

fn answer(mut probe: Probe, cells: &Cells, budget: &Budget, method: Method) -> Result<Identity> {
    let symmetry = shape::symmetry(cells).filter(|_| probe.rule().lattice() == Lattice::Square);
    let unknown = Identity { symmetry, ..Identity::unknown(probe.rule(), probe.grid(), cells) };
    let mut identity = unknown.clone();
    match method(&mut probe, cells, budget, &mut identity) {
        Ok(()) => Ok(identity),
        Err(Halt::GaveUp(why)) => Ok(Identity { reason: Some(why.reason(budget)), ..unknown }),
        Err(Halt::Failed(error)) => Err(error),
    }
}

fn on_the_plane(
    probe: &mut Probe,
    cells: &Cells,
    budget: &Budget,
    identity: &mut Identity,
) -> Result<(), Halt> {
    let crowd = budget.population_limit(probe.rule(), cells.population());
    if let Some(motion) = probe.motion(cells, budget.generations.min(SHORT_PERIOD), crowd)? {
        return describe_cycle(probe, cells, motion, identity);
    }
    if let Some(found) = replicator(probe, cells, budget.generations)? {
        describe_replicator(found, identity);
        return Ok(());
    }
    let mut catalog = Catalog::new(probe.twin()?);
    let mut course = Course::new(probe.twin()?, None);
    course.start(cells)?;
    let ash = match settle(&mut course, &mut catalog, budget) {
        Err(Halt::GaveUp(why)) if why != GaveUp::Cancelled => {
            for wait in (1..=REPLICATOR_WAIT).map(|pulses| pulses * course.probe.pulse()) {
                let later = probe.after(cells, wait)?;
                if let Some(found) = replicator(probe, &later, budget.generations)? {
                    describe_replicator(found, identity);
                    return Ok(());
                }
            }
            // Settling has to see a cycle several times, but one return to the start is a proof.
            let motion = if why == GaveUp::Generations {
                probe.motion(cells, budget.generations, crowd)?
            } else {
                None
            };
            return describe_cycle(probe, cells, motion.ok_or(why)?, identity);
        }
        other => other?,
    };
    if !ash.emitters.is_empty() {
        return describe_growth(probe, &mut catalog, &ash, identity);
    }
    let history = history(probe, cells, &ash)?;
    let motions: Vec<_> = ash.objects.iter().map(|object| object.orbit.motion).collect();
    let period = motions.iter().try_fold(1, |period, motion| lcm(period, motion.period));
    let keep_pace = motions.windows(2).all(|pair| pair[0].relative_to(&pair[1]) == [0; 2]);
    let together = motions.first().zip(period).filter(|_| keep_pace).and_then(|(first, period)| {
        let cycles = i64::try_from(period / first.period).ok()?;
        let [dx, dy] = first.displacement.map(|step| cycles.checked_mul(step));
        Some(Motion { period, displacement: [dx?, dy?] })
    });
    let repeats = history.lifespan == 0 && keep_pace && !motions.is_empty();
    if repeats
        && let Some(Motion { period, .. }) =
            together.filter(|motion| motion.period <= budget.generations)
        && let Some(motion) = probe.motion(cells, period, u64::MAX)?
    {
        return describe_cycle(probe, cells, motion, identity);
    }

    let mut tally = Tally::default();
    tally.add(&ash.objects, &mut catalog, 0)?;
    identity.objects = counted(&tally);
    identity.period = period.filter(|_| !motions.is_empty());
    identity.motion = together;
    identity.rules = history.rules;
    if repeats {
        // The cycle is too long to go through, but follows from those of its objects.
        identity.kind = if motions[0].moves() { Kind::Spaceship } else { Kind::Oscillator };
        return Ok(());
    }
    identity.kind = if motions.is_empty() { Kind::Dies } else { Kind::Stabilizes };
    identity.lifespan = Some(history.lifespan);
    identity.population_range = Some(history.population);
    identity.final_population = Some(history.final_population);
    Ok(())
}

/// Finds the cycle of the whole board, by Brent's method.
fn between_edges(
    probe: &mut Probe,
    cells: &Cells,
    budget: &Budget,
    identity: &mut Identity,
) -> Result<(), Halt> {
    probe.load(cells)?;
    let limit = budget.population_limit(probe.rule(), cells.population());
    let (mut mark, mut marked_at) = (cells.clone(), 0);
    let mut population_range = [cells.population(); 2];
    let period = loop {
        if probe.generation() >= budget.generations {
            return Err(GaveUp::Generations.into());
        }
        probe.advance(1)?;
        let (generation, population, now) = (probe.generation(), probe.population(), probe.cells());
        widen(&mut population_range, population);
        if population > limit && probe.grid().dims().is_none() {
            return Err(GaveUp::Population { limit, generation }.into());
        }
        if generation % probe.pulse() != 0 {
            continue;
        } else if now == *cells {
            break generation;
        }
        if now == mark {
            break generation - marked_at;
        }
        if generation.is_power_of_two() {
            (mark, marked_at) = (now, generation);
        }
    };

    let mut ahead = probe.twin()?;
    ahead.load(cells)?;
    ahead.advance(period)?;
    probe.load(cells)?;
    while probe.cells() != ahead.cells() {
        probe.advance(1)?;
        ahead.advance(1)?;
    }
    let (lifespan, population) = (probe.generation(), probe.population());
    let (motion, dies) =
        (Motion { period, displacement: [0; 2] }, population == 0 && period == probe.pulse());
    if lifespan == 0 && !dies {
        return describe_cycle(probe, cells, motion, identity);
    }
    identity.kind = if dies { Kind::Dies } else { Kind::Stabilizes };
    identity.motion = Some(motion).filter(|_| !dies);
    identity.period = Some(period).filter(|_| !dies);
    identity.lifespan = Some(lifespan);
    identity.population_range = Some(population_range);
    identity.final_population = Some(population);
    Ok(())
}

fn describe_cycle(
    probe: &mut Probe,
    cells: &Cells,
    motion: Motion,
    identity: &mut Identity,
) -> Result<(), Halt> {
    // Names and rule ranges belong to objects on the plane.
    let is_free = probe.grid() == Grid::UNBOUNDED;
    let symmetries = Symmetries::of(probe.rule());
    let mut code = is_free.then(|| Apgcode::new(&symmetries));
    let mut rules = RuleRange::new(probe.rule()).filter(|_| is_free);
    let (mut population, mut largest, mut changes) = ([u64::MAX, 0], [0; 2], 0);
    let mut phase = cells.clone();
    let (mut swept, mut changing, mut covered) = (cells.bbox(), Cells::default(), cells.clone());
    probe.load(cells)?;
    for generation in 0..motion.period {
        widen(&mut population, phase.population());
        let bbox = phase.bbox().unwrap_or_default();
        largest = [largest[0].max(bbox.width), largest[1].max(bbox.height)];
        if let Some(code) = code.as_mut().filter(|_| generation % probe.pulse() == 0) {
            code.consider(&phase);
        }
        if let Some(rules) = rules.as_mut().filter(|rules| !rules.is_pinned()) {
            rules.observe(&phase, generation);
        }
        probe.advance(1)?;
        let next = probe.cells();
        let changed = difference(&phase, &next);
        changes += changed.population();
        if !motion.moves() {
            changing.overlay(&changed);
            covered.overlay(&next);
        }
        if identity.modulus.is_none()
            && is_free
            && motion.period.is_multiple_of(generation + 1)
            && symmetries.relate(cells, &next)
        {
            identity.modulus = Some(generation + 1);
        }
        swept = swept.into_iter().chain(next.bbox()).reduce(Rect::union);
        phase = next;
    }
    identity.kind = match motion {
        _ if motion.moves() => Kind::Spaceship,
        Motion { period: 1, .. } => Kind::StillLife,
        _ => Kind::Oscillator,
    };
    let standing = swept.filter(|_| !motion.moves()).map(|rect| [rect.width, rect.height]);
    identity.extent = Some(standing.unwrap_or(largest));
    identity.swept = swept;
    identity.motion = Some(motion);
    identity.period = Some(motion.period);
    identity.population_range = Some(population);
    identity.heat = Some(changes as f64 / motion.period as f64);
    identity.volatility = (!motion.moves())
        .then(|| changing.population() as f64 / covered.population().max(1) as f64);
    identity.apgcode = code.map(|code| code.finish(motion, cells.population()));
    identity.rules = rules.and_then(|rules| rules.finish());
    Ok(())
}

fn describe_replicator(found: Replicator, identity: &mut Identity) {
    (identity.kind, identity.copies) = (Kind::Replicator, Some(found.copies));
    (identity.period, identity.motion) = (Some(found.motion.period), Some(found.motion));
}

/// By the first of its emitters, and by what all of them emit.
fn describe_growth(
    probe: &mut Probe,
    catalog: &mut Catalog,
    ash: &Ash,
    identity: &mut Identity,
) -> Result<(), Halt> {
    let (first, mut emitted) = (&ash.emitters[0], Tally::default());
    for emitter in
        ash.emitters.iter().filter(|emitter| emitter.motion.period == first.motion.period)
    {
        emitted.add(&emitter.emitted, catalog, 0)?;
    }
    identity.kind = if first.motion.moves() { Kind::Puffer } else { Kind::Gun };
    (identity.period, identity.motion) = (Some(first.motion.period), Some(first.motion));
    identity.emitters = Some(ash.emitters.len() as u64);
    identity.emits = counted(&emitted);
    identity.apgcode = Some(first.apgcode(probe)?);
    Ok(())
}

fn counted(tally: &Tally) -> Vec<(String, u64)> {
    tally.ranked().map(|(code, found)| (code.to_owned(), found.count)).collect()
}
