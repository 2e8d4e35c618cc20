//! One trip down the rows that runs several stages, each a few rows behind the one before.
//!
//! What lies between two stages is kept in a ring of a few rows, so a grid that is too large for
//! the cache is read and written once for many generations. Threads take bands of rows, and compute
//! the overlap twice.

use std::ops::Range;

use smallvec::SmallVec;

use super::board::{Board, Joins};
use super::plane::Plane;
use super::stage::{self, Stage};
use crate::base::{Cancel, Error, Result};
use crate::engine::threads;
use crate::kernel::rows::Row;

/// A stage, as one of a sweep's.
struct Step {
    stage: usize,
    /// How many generations after the first it reads, and how many rows behind the first it is.
    generation: u64,
    lag: i64,
    /// For each layer, the ring that has it, unless the board does.
    sources: Vec<Option<usize>>,
    /// One for each layer that it writes.
    rings: Range<usize>,
}

struct Ring {
    layer: usize,
    /// 0 if no later step reads it.
    rows: usize,
    /// Its place among the sweep's results, if no later step writes its layer.
    result: Option<usize>,
}

pub(super) struct Sweep {
    steps: Vec<Step>,
    rings: Vec<Ring>,
    /// The layers that it writes.
    pub written: Vec<usize>,
}

/// One thread's.
#[derive(Default)]
pub(super) struct Scratch {
    rings: Vec<Plane>,
    steps: Vec<stage::Scratch>,
}

/// What a sweep runs on.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub board: &'a Board,
    /// Each with the seed of its draws.
    pub stages: &'a [(&'a Stage, u64)],
    pub generation: u64,
    pub cancel: &'a Cancel,
}

/// Gives the outputs of a cell that its kernel cannot compute.
pub(super) type Mender<'a> = &'a dyn Fn(i64, i64) -> Result<Vec<u64>>;

impl Sweep {
    /// Runs all of `stages` in turn, this many times.
    pub fn new(stages: &[&Stage], generations: u64, layers: usize) -> Sweep {
        let (mut steps, mut rings) = (Vec::<Step>::new(), Vec::<Ring>::new());
        let (mut latest, mut lags) = (vec![None::<usize>; layers], Vec::new());
        for (generation, (number, stage)) in (0..generations)
            .flat_map(|generation| stages.iter().enumerate().map(move |one| (generation, one)))
        {
            let lag = steps.last().map_or(0, |before| before.lag + stage.reach);
            for ring in stage.read.iter().filter_map(|&layer| latest[layer]) {
                let behind: i64 = lag + stage.reach - lags[ring];
                rings[ring].rows = rings[ring].rows.max(behind as usize + 1);
            }
            steps.push(Step {
                stage: number,
                generation,
                lag,
                sources: latest.clone(),
                rings: rings.len()..rings.len() + stage.written.len(),
            });
            for &layer in &stage.written {
                latest[layer] = Some(rings.len());
                rings.push(Ring { layer, rows: 0, result: None });
                lags.push(lag);
            }
        }
        latest
            .iter()
            .flatten()
            .enumerate()
            .for_each(|(result, &ring)| rings[ring].result = Some(result));
        Sweep {
            steps,
            rings,
            written: (0..layers).filter(|&layer| latest[layer].is_some()).collect(),
        }
    }

    /// The rows beyond each end of a band that its first step computes.
    pub fn overlap(&self) -> i64 {
        self.steps.last().map_or(0, |last| last.lag)
    }

    pub fn ring_bytes(&self, board: &Board) -> usize {
        self.rings.iter().map(|ring| ring.rows * board.shape(ring.layer).stride).sum()
    }

    /// Fills a plane for each layer that it writes. Without a mender, any fault is an error; with
    /// one, it stays on this thread.
    pub fn run(
        &self,
        task: Task<'_>,
        results: &mut [Plane],
        threads: usize,
        mender: Option<Mender<'_>>,
        scratch: &mut Vec<Scratch>,
    ) -> Result<()> {
        let (height, first) = (task.board.height, task.board.rows_above());
        let rows_each = height.div_ceil(if mender.is_some() { 1 } else { threads });
        let mut bands: SmallVec<[_; 8]> = (0..height)
            .step_by(rows_each)
            .map(|top| (top as i64..height.min(top + rows_each) as i64, SmallVec::<[_; 8]>::new()))
            .collect();
        for plane in results {
            let length = rows_each * plane.shape.stride;
            bands
                .iter_mut()
                .zip(plane.rows_mut(first, height).chunks_mut(length))
                .for_each(|((_, own), rows)| own.push(rows));
        }
        if let (Some(_), [(rows, results)]) = (mender, &mut bands[..]) {
            return self.run_band(task, rows.clone(), results, mender, &mut Scratch::default());
        }
        threads::for_each(bands.into_iter(), scratch, |(rows, mut results), scratch| {
            self.run_band(task, rows, &mut results, None, scratch)
        })
    }

    fn run_band(
        &self,
        task: Task<'_>,
        band: Range<i64>,
        results: &mut [&mut [u8]],
        mender: Option<Mender<'_>>,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let Task { board, stages, cancel, .. } = task;
        for ring in &self.rings[scratch.rings.len()..] {
            scratch.rings.push(Plane::new(board.shape(ring.layer), ring.rows.max(1))?);
        }
        scratch.steps.resize_with(self.steps.len(), Default::default);
        self.steps
            .iter()
            .zip(&mut scratch.steps)
            .for_each(|(step, own)| own.start(stages[step.stage].0));
        let (overlap, place) = (self.overlap(), |ring: usize, y: i64| {
            y.rem_euclid(self.rings[ring].rows.max(1) as i64) as usize
        });
        for front in band.start - overlap..band.end + overlap {
            for (step, own) in self.steps.iter().zip(&mut scratch.steps) {
                let (y, (stage, seed)) = (front - step.lag, stages[step.stage]);
                if y < band.start - (overlap - step.lag)
                    || (board.joins != Joins::Wrapped && y as usize >= board.height)
                {
                    continue;
                }
                let (earlier, later) = scratch.rings.split_at_mut(step.rings.start);
                let line = |layer: usize, y: i64| match (step.sources[layer], board.row_at(y)) {
                    (Some(ring), Some(y)) => earlier[ring].line(place(ring, y)),
                    _ => board.line(layer, y),
                };
                // A last result that nothing reads goes straight to its plane.
                let result_of = |ring: usize| self.rings[ring].result.filter(|_| band.contains(&y));
                let row_in = |stride: usize| {
                    (y - band.start) as usize * stride..(y - band.start + 1) as usize * stride
                };
                let mut free: SmallVec<[_; 12]> = results.iter_mut().map(Some).collect();
                let mut targets: SmallVec<[&mut [u8]; 12]> = SmallVec::new();
                for (ring, plane) in step.rings.clone().zip(later.iter_mut()) {
                    let shape = plane.shape;
                    let direct = result_of(ring)
                        .filter(|_| self.rings[ring].rows == 0)
                        .and_then(|result| free[result].take());
                    let row = direct.map_or_else(
                        || plane.rows_mut(place(ring, y), 1),
                        |rows| &mut rows[row_in(shape.stride)],
                    );
                    targets.push(&mut row[shape.start..]);
                }
                let row = Row {
                    x: 0,
                    y: board.wrapped(y),
                    cells: board.width,
                    generation: task.generation.wrapping_add(step.generation),
                    seed,
                    cancel,
                };
                stage.run(row, y, line, &mut targets, own)?;
                for &x in &own.rows.faults {
                    let outputs = mender.ok_or_else(|| Error::new("a cell needs its function"))?(
                        x as i64, y,
                    )?;
                    for (target, &layer) in targets.iter_mut().zip(&stage.written) {
                        let shape = super::plane::RowShape { start: 0, ..board.shape(layer) };
                        shape.set(target, x as isize, outputs[layer]);
                    }
                }
                drop((targets, free));
                for (ring, plane) in
                    step.rings.clone().zip(later).filter(|(ring, _)| self.rings[*ring].rows > 0)
                {
                    let row = plane.rows_mut(place(ring, y), 1);
                    board.fill_sides(self.rings[ring].layer, row);
                    result_of(ring)
                        .into_iter()
                        .for_each(|result| results[result][row_in(row.len())].copy_from_slice(row));
                }
            }
        }
        Ok(())
    }
}
