//! Finding the part of a pattern that emits.

use super::paths::Path;
use super::{LONGEST_PERIOD, Prover};
use crate::analysis::budget::Halt;
use crate::analysis::objects::catalog::Object;
use crate::analysis::objects::points::{self, Point};
use crate::analysis::probe::Motion;
use crate::cells::Cells;

/// Restless cells this near the largest group of them have to come back with it.
const COMPANY: u64 = 8;
const MOST_TRIES: usize = 8;
const MOST_NARROWINGS: usize = 12;

/// A gun or a puffer, with the regular part of what it has emitted.
pub(in crate::analysis) struct Emitter {
    pub cells: Vec<Point>,
    pub motion: Motion,
    /// What lies beside it after one period.
    pub emitted: Vec<Object>,
    /// All that it covers within a period, seen by one who moves with it.
    hull: [[i64; 2]; 2],
}

impl Emitter {
    /// How far it moves in `time`, a multiple of its period.
    pub(super) fn way(&self, time: u64) -> [i64; 2] {
        self.motion.displacement.map(|step| step * (time / self.motion.period) as i64)
    }

    /// The cells of all that it has emitted by then.
    pub(super) fn output(&self, time: u64) -> impl Iterator<Item = Point> {
        (0..time).step_by(self.motion.period as usize).flat_map(move |start| {
            let cells = self
                .emitted
                .iter()
                .flat_map(move |object| object.at((time - start - self.motion.period) as i64));
            cells.map(move |point| point.moved(self.way(start)))
        })
    }

    /// Itself from then on, and all that it emits from then on.
    pub(super) fn future(&self, time: u64) -> Vec<Path> {
        let stream = |object| {
            let own = Path::of(object, 0);
            Path { hull: own.hull, motions: vec![self.motion, own.motions[0]] }
                .later(time - self.motion.period)
        };
        self.emitted
            .iter()
            .map(stream)
            .chain([Path { hull: self.hull, motions: vec![self.motion] }.later(time)])
            .collect()
    }
}

fn is_in(cells: &Cells, points: &[Point], [dx, dy]: [i64; 2]) -> bool {
    points.iter().all(|point| cells.get(point.x + dx, point.y + dy) == point.state)
}

fn joined<'a>(clusters: impl IntoIterator<Item = &'a Vec<Point>>) -> Vec<Point> {
    let mut all = Vec::from_iter(clusters.into_iter().flatten().copied());
    all.sort_unstable();
    all
}

impl Prover<'_> {
    /// The emitter that the first of the `restless` clusters belongs to. Its period has much in
    /// common with the population's `rhythm`.
    pub(super) fn find_emitter(
        &mut self,
        clusters: &[Vec<Point>],
        restless: &[&Vec<Point>],
        rhythm: u64,
    ) -> Result<Option<Emitter>, Halt> {
        // A gun may be nothing but oscillators for a moment. The next look will find it.
        let Some(largest) = restless.first() else { return Ok(None) };
        let near = points::bbox(largest).grown(COMPANY);
        let core = joined(
            restless
                .iter()
                .copied()
                .filter(|cluster| !points::bbox(cluster).intersect(near).is_empty()),
        );
        let mut whole = self.probe.twin()?;
        whole.load(&points::to_cells(&joined(clusters)))?;
        let (pulse, lattice, mut tries) = (whole.pulse(), whole.rule().lattice(), 0);
        let periods = (1..=LONGEST_PERIOD.min(8 * rhythm))
            .filter(|period| (8 * rhythm).is_multiple_of(*period) || period.is_multiple_of(rhythm));
        for period in periods.filter(|period| period.is_multiple_of(pulse)) {
            whole.advance(period - whole.generation())?;
            let (later, reach) = (whole.cells(), period * self.contact / 2);
            let moves = later.iter().map(|(x, y, _)| [x - core[0].x, y - core[0].y]);
            let is_possible = |&[dx, dy]: &[i64; 2]| {
                dx.unsigned_abs().max(dy.unsigned_abs()) <= reach && !lattice.is_upturned(dx, dy)
            };
            for displacement in moves.filter(is_possible).filter(|&way| is_in(&later, &core, way)) {
                if let Some(emitter) =
                    self.emitter(clusters, &core, &later, Motion { period, displacement })?
                {
                    return Ok(Some(emitter));
                }
                tries += 1;
                if tries == MOST_TRIES * (1 + 64 / core.len()) {
                    return Ok(None);
                }
            }
        }
        Ok(None)
    }

    /// Starts from every cluster that has come back with that motion, and drops those that do not
    /// come back without the others.
    fn emitter(
        &mut self,
        clusters: &[Vec<Point>],
        core: &[Point],
        later: &Cells,
        motion: Motion,
    ) -> Result<Option<Emitter>, Halt> {
        let mut members = Vec::from_iter(
            clusters.iter().filter(|cluster| is_in(later, cluster, motion.displacement)),
        );
        for _ in 0..MOST_NARROWINGS {
            let cells = joined(members.iter().copied());
            if core.iter().any(|point| cells.binary_search(point).is_err()) {
                break;
            }
            let (alone, before) =
                (self.probe.after(&points::to_cells(&cells), motion.period)?, members.len());
            members.retain(|cluster| is_in(&alone, cluster, motion.displacement));
            if members.len() < before {
                continue;
            }
            let mut output = points::from_cells(&alone);
            output.retain(|point| {
                cells.binary_search(&point.moved(motion.displacement.map(|step| -step))).is_err()
            });
            let Some(emitted) = self.settled(&output, 512)? else { break };
            if emitted.is_empty()
                || emitted.iter().any(|object| object.orbit.motion.relative_to(&motion) == [0; 2])
            {
                break;
            }
            return Ok(Some(Emitter { hull: self.hull(&cells, motion)?, cells, motion, emitted }));
        }
        Ok(None)
    }

    fn hull(&mut self, cells: &[Point], motion: Motion) -> Result<[[i64; 2]; 2], Halt> {
        let mut hull = [[i64::MAX, i64::MIN]; 2];
        self.probe.load(&points::to_cells(cells))?;
        for time in 0..=motion.period as i64 {
            let bbox = self.probe.bbox().unwrap_or_default();
            for (axis, (first, last)) in
                [(bbox.x, bbox.right() - 1), (bbox.y, bbox.bottom() - 1)].into_iter().enumerate()
            {
                let (drift, period) = (motion.displacement[axis] * time, motion.period as i64);
                hull[axis] = [
                    hull[axis][0].min(first + (-drift).div_euclid(period)),
                    hull[axis][1].max(last - drift.div_euclid(period)),
                ];
            }
            self.probe.advance(1)?;
        }
        Ok(hull)
    }
}
