//! Patterns that turn into copies of themselves.

use crate::analysis::budget::Halt;
use crate::analysis::objects::points::{self, Point};
use crate::analysis::probe::{Motion, Probe};
use crate::cells::Cells;

const LONGEST_PERIOD: u64 = 512;
const MOST_CELLS: u64 = 2000;
const MOST_COPIES: u64 = 64;
/// How often the time and the distances must be seen to double.
const DOUBLINGS: u32 = 4;

pub(in crate::analysis) struct Replicator {
    /// That of the copy which goes furthest.
    pub motion: Motion,
    pub copies: u64,
}

/// Whether `cells` become nothing but copies of themselves, and after twice as long the same copies
/// twice as far away, and so on.
pub(in crate::analysis) fn replicator(
    probe: &mut Probe,
    cells: &Cells,
    generations: u64,
) -> Result<Option<Replicator>, Halt> {
    let (size, pulse) = (cells.population(), probe.pulse());
    if !(1..=MOST_CELLS).contains(&size) {
        return Ok(None);
    }
    let (shape, mut ahead) = (points::from_cells(cells), probe.twin()?);
    probe.load(cells)?;
    'periods: for period in (pulse..=generations.min(LONGEST_PERIOD)).step_by(pulse as usize) {
        probe.advance(pulse)?;
        let population = probe.population();
        if population == 0 || population > 4 * MOST_COPIES * size.max(16) {
            break;
        } else if !population.is_multiple_of(size)
            || !(2..=MOST_COPIES).contains(&(population / size))
        {
            continue;
        }
        let Some(offsets) = copies(&shape, probe.cells()) else { continue };
        ahead.load(cells)?;
        for times in (1..=DOUBLINGS).map(|doublings| 1 << doublings) {
            ahead.advance(period * times - ahead.generation())?;
            let further = offsets.iter().map(|offset| offset.map(|step| step * times as i64));
            if ahead.population() != population
                || copies(&shape, ahead.cells()).is_none_or(|found| !further.eq(found))
            {
                continue 'periods;
            }
        }
        let displacement =
            offsets.iter().copied().max_by_key(|[dx, dy]| dx * dx + dy * dy).unwrap_or_default();
        return Ok(Some(Replicator {
            motion: Motion { period, displacement },
            copies: offsets.len() as u64,
        }));
    }
    Ok(None)
}

/// Where the copies of `shape` are, if that is all that `cells` are.
fn copies(shape: &[Point], mut cells: Cells) -> Option<Vec<[i64; 2]>> {
    let mut offsets = Vec::new();
    for first in points::from_cells(&cells) {
        if cells.get(first.x, first.y) != 0 {
            let offset = *offsets.push_mut([first.x - shape[0].x, first.y - shape[0].y]);
            for Point { x, y, state } in shape.iter().map(|point| point.moved(offset)) {
                (cells.get(x, y) == state).then(|| cells.set(x, y, 0))?;
            }
        }
    }
    Some(offsets)
}
