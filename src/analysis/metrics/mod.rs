//! Measures how a whole board behaves, and puts it in a class.

mod cycle;
pub(super) mod figures;

use serde::{Deserialize, Serialize};

use crate::base::random::{Random, derive};
use crate::base::{Count, Rect, Result};
use crate::cells::{Cells, FieldValues};
use crate::engine::Universe;
use cycle::{Cycle, Trail};
use figures::{busy_blocks, difference, entropy};

/// A multiple of the common short periods: a cell that differs after so long is really busy.
const SHORT_PERIODS: u64 = 12;

/// A multiple of nearly every period that turns up in ash.
const LONG_PERIODS: u64 = 840;

/// How many one-cell changes are tried, and for how many generations each is followed at most.
const TRIALS: u64 = 6;
const TRIAL_GENERATIONS: u64 = 16;

/// A board on which at least this share of blocks is busy has no quiet part.
const EVERYWHERE: f64 = 0.8;

/// The share of its colour scale by which a field must change to count as changed.
const FIELD_TOLERANCE: f64 = 1e-6;

/// A run that can be measured.
pub(crate) trait Specimen {
    fn universe(&mut self) -> &mut Universe;

    /// Runs one generation of the experiment, and says whether it did: a script may end it.
    fn step(&mut self) -> Result<bool>;

    /// Runs generations by the rule alone.
    fn evolve(&mut self, generations: u64) -> Result<()>;

    /// Whether each board follows from the one before it and from nothing else.
    fn is_closed(&self) -> bool;

    /// Whether it has to go through every generation, even of a cycle that is known.
    fn is_watched(&self) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Class {
    Dies,
    Freezes,
    Periodic,
    Chaotic,
    Complex,
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Class::Dies => "dies",
            Class::Freezes => "freezes",
            Class::Periodic => "periodic",
            Class::Chaotic => "chaotic",
            Class::Complex => "complex",
        }
    }
}

/// Shares run from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Measures {
    /// The share of cells that are not in state 0.
    pub density: f64,
    /// The share of cells that change in the next generation.
    pub activity: f64,
    pub entropy: f64,
    /// The share of blocks that do something other than repeat with a short period.
    pub busy: f64,
    /// How far the effect of changing one cell gets, in cells a generation.
    pub spread: f64,
    pub class: Class,
}

/// Runs `generations` more, or until the specimen ends itself, and returns the cycle it ends in.
pub(crate) fn observe(specimen: &mut impl Specimen, generations: u64) -> Result<Option<Cycle>> {
    let is_closed = specimen.is_closed();
    let mut trail = Trail::new(specimen.universe().fingerprint());
    for done in 1..=generations {
        if !specimen.step()? {
            break;
        }
        trail.push(specimen.universe().fingerprint());
        if let Some(cycle) = (is_closed && !specimen.is_watched() && trail.has_looped())
            .then(|| trail.cycle(true))
            .flatten()
        {
            // Whole turns of the cycle change nothing but the generation.
            let left = generations - done;
            let universe = specimen.universe();
            let shown =
                if universe.rule().is_a_line() { universe.frame().rect().height } else { 0 };
            let run = left.min(left % cycle.period + shown.next_multiple_of(cycle.period));
            specimen.evolve(run)?;
            let skipped = Count::from(left - run);
            let generation = specimen.universe().generation() + &skipped;
            specimen.universe().set_generation(generation);
            return Ok(Some(cycle));
        }
    }
    Ok(trail.cycle(is_closed))
}

/// Measures the cells inside `area`. The specimen is run on and altered in doing so.
pub(crate) fn measure(
    specimen: &mut impl Specimen,
    area: Rect,
    cycle: Option<Cycle>,
    seed: u64,
) -> Result<Measures> {
    let universe = specimen.universe();
    let (states, range) = (universe.rule().states(), universe.rule().range());
    let start = Snapshot::of(universe);
    let share = |cells: &Cells| cells.cropped(area).population() as f64 / area.area() as f64;
    let mut changes_after = |generations| -> Result<Cells> {
        Ok(start.difference(&start.run(specimen, None, generations)?))
    };
    let activity = share(&changes_after(1)?);
    let restless = changes_after(SHORT_PERIODS)?;
    let busy = busy_blocks(&restless, area, range);
    let class = match cycle {
        Some(Cycle { period: 1, .. }) if start.cells.is_empty() => Class::Dies,
        Some(Cycle { period: 1, .. }) => Class::Freezes,
        Some(_) => Class::Periodic,
        None if busy >= EVERYWHERE => Class::Chaotic,
        None => {
            // The cycle may have begun too late to be seen, or be made of many short ones.
            if start.run(specimen, None, 1)?.is_like(&start) {
                if start.cells.is_empty() { Class::Dies } else { Class::Freezes }
            } else if restless.is_empty()
                || start.run(specimen, None, LONG_PERIODS)?.is_like(&start)
            {
                Class::Periodic
            } else {
                Class::Complex
            }
        }
    };
    Ok(Measures {
        density: share(&start.cells),
        activity,
        entropy: entropy(&start.cells, area, states),
        busy,
        spread: spread(specimen, &start, area, seed)?,
        class,
    })
}

/// The mean speed at which the boards with and without a change to one cell come apart.
fn spread(specimen: &mut impl Specimen, start: &Snapshot, area: Rect, seed: u64) -> Result<f64> {
    let universe = specimen.universe();
    let (grid, range) = (universe.grid(), u64::from(universe.rule().range()));
    // The difference must not reach an edge, where distances lose their meaning.
    let room = grid
        .width()
        .into_iter()
        .chain(grid.height().filter(|_| !universe.rule().is_a_line()))
        .min()
        .map(|side| side / 4);
    let generations =
        room.map_or(TRIAL_GENERATIONS, |room| (room / range).clamp(1, TRIAL_GENERATIONS));
    let unchanged = start.run(specimen, None, generations)?;
    let mut random = Random::new(derive(seed, &[TRIALS]));
    let mut near_middle =
        |first: i64, side: u64| first + (side / 4 + random.below(side / 2)) as i64;
    let mut reach = 0;
    for _ in 0..TRIALS {
        let (x, y) = (near_middle(area.x, area.width), near_middle(area.y, area.height));
        let changed = start.run(specimen, Some((x, y)), generations)?;
        if let Some(bbox) = unchanged.difference(&changed).bbox() {
            let farthest =
                (x - bbox.x).max(bbox.right() - 1 - x).max(y - bbox.y).max(bbox.bottom() - 1 - y);
            reach += (farthest as u64).min(generations * range);
        }
    }
    Ok(reach as f64 / (TRIALS * generations) as f64)
}

struct Snapshot {
    cells: Cells,
    fields: Option<FieldValues>,
    at: Count,
}

impl Snapshot {
    fn of(universe: &Universe) -> Snapshot {
        Snapshot {
            cells: universe.read(Rect::EVERYTHING),
            fields: universe.read_fields(universe.grid().rect()),
            at: universe.generation().clone(),
        }
    }

    /// The cells that differ in their state, or by enough in a field.
    fn difference(&self, other: &Snapshot) -> Cells {
        let mut cells = difference(&self.cells, &other.cells);
        for (own, theirs) in self.fields.iter().zip(&other.fields) {
            for ((field, a), b) in own.fields.iter().zip(&own.values).zip(&theirs.values) {
                let (least, width) = (
                    FIELD_TOLERANCE * (field.scale[1] - field.scale[0]).abs(),
                    own.rect.width as usize,
                );
                let differing = (0..a.len())
                    .filter(|&at| (field.number(a[at]) - field.number(b[at])).abs() > least);
                differing.for_each(|at| cells.set((at % width) as i64, (at / width) as i64, 1));
            }
        }
        cells
    }

    fn is_like(&self, other: &Snapshot) -> bool {
        self.cells == other.cells && (self.fields.is_none() || self.difference(other).is_empty())
    }

    /// The board some generations on, if the cell at `flipped` is changed first.
    fn run(
        &self,
        specimen: &mut impl Specimen,
        flipped: Option<(i64, i64)>,
        generations: u64,
    ) -> Result<Snapshot> {
        let universe = specimen.universe();
        universe.clear();
        universe.set_generation(self.at.clone());
        universe.overlay(&self.cells)?;
        self.fields.iter().for_each(|fields| universe.write_fields(fields));
        if let Some((x, y)) = flipped {
            universe.set(x, y, u8::from(self.cells.get(x, y) == 0))?;
        }
        specimen.evolve(generations)?;
        Ok(Snapshot::of(specimen.universe()))
    }
}
