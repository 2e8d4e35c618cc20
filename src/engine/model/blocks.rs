//! A pass on 2x2 blocks. Each corner of a row of blocks is sorted into a line of its own, so that
//! the kernel for formulas takes the blocks as it would cells.

use bytemuck::{cast_slice, cast_slice_mut};
use smallvec::SmallVec;

use super::board::{Board, Joins};
use super::plane::{Plane, RowShape};
use super::sweep::Mender;
use crate::base::{Cancel, Error, Result};
use crate::engine::threads;
use crate::kernel::rows::{self, Input, Row, RowKernel, lane_of};
use crate::rule::Offset;
use crate::rule::ir::{Formula, Op, Source};
use crate::simd::lanes::CHUNK;
use crate::simd::{Backend, Job, Vector, Words};

/// Where the blocks of one generation lie.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    /// The x of the first in a row, and the y of the first row.
    pub first: i64,
    pub columns: usize,
    pub rows: usize,
}

impl Cut {
    pub fn of(board: &Board, generation: u64) -> Cut {
        // On a torus the last block wraps round. On a plane the first starts beyond the edge.
        let (is_odd, wraps) = ((generation & 1) as usize, board.joins == Joins::Wrapped);
        let count = |side: usize| if wraps { side / 2 } else { (side + is_odd).div_ceil(2) };
        Cut {
            first: if wraps { is_odd as i64 } else { -(is_odd as i64) },
            columns: count(board.width),
            rows: count(board.height),
        }
    }

    pub fn tops(self) -> Vec<i64> {
        (self.first..).step_by(2).take(self.rows).collect()
    }
}

pub(super) struct BlockStage {
    pub kernel: RowKernel,
    layers: Vec<usize>,
    backend: Backend,
    scratch: Vec<Scratch>,
}

#[derive(Default)]
struct Scratch {
    rows: rows::Scratch,
    /// Four lines for each layer.
    before: Vec<Words>,
    after: Vec<Words>,
}

impl BlockStage {
    /// `layers` are all that the board has.
    pub fn new(
        formula: &Formula,
        layers: Vec<usize>,
        board: &Board,
        backend: Backend,
    ) -> BlockStage {
        let (graph, line_of) =
            (formula.graph(), |corner: Offset| Offset::new(0, corner.dx + 2 * corner.dy));
        let by_lines = graph.rebuilt(|builder, id, _| {
            let source = match graph[id].op {
                Op::Read(Source::State(corner)) => Source::State(line_of(corner)),
                Op::Read(Source::Field(layer, corner)) => Source::Field(layer, line_of(corner)),
                _ => return None,
            };
            Some(builder.read_as(source, graph[id].range))
        });
        let by_lines = Formula::new(&by_lines, formula.inputs().to_vec());
        let kernel =
            RowKernel::for_blocks(&by_lines, board.grid, board.width / 2 + 1, &layers, backend);
        BlockStage { kernel, layers, backend, scratch: Vec::new() }
    }

    /// Fills a plane for each layer. Without a mender, any fault is an error.
    pub fn run(
        &mut self,
        board: &Board,
        (seed, generation): (u64, u64),
        planes: &mut [Plane],
        (threads, mender): (usize, Option<Mender<'_>>),
        cancel: &Cancel,
    ) -> Result<()> {
        self.kernel.expect(generation);
        let (BlockStage { kernel, layers, backend, scratch }, cut) =
            (self, Cut::of(board, generation));
        // For each row of blocks: its two rows of each layer, unless they are beyond the edge.
        let (each, mut targets) = (2 * layers.len(), Vec::new());
        targets.resize_with(cut.rows * each, || None);
        for (number, plane) in planes.iter_mut().enumerate() {
            let stride = plane.shape.stride;
            for (y, row) in (0..).zip(plane.rows_mut(0, board.height).chunks_exact_mut(stride)) {
                let down = (y - cut.first).rem_euclid(2 * cut.rows as i64) as usize;
                targets[down / 2 * each + 2 * number + down % 2] = Some(row);
            }
        }
        let start =
            Row { x: cut.first, y: cut.first, cells: cut.columns, generation, seed, cancel };
        let (kernel, layers, backend) = (&*kernel, &layers[..], *backend);
        if mender.is_some() {
            return backend.run(Band {
                kernel,
                layers,
                board,
                start,
                targets: &mut targets,
                mender,
                scratch: &mut Scratch::default(),
            });
        }
        let rows_each = cut.rows.div_ceil(threads);
        threads::for_each(
            targets.chunks_mut(rows_each * each).enumerate(),
            scratch,
            |(band, targets), scratch| {
                let start = Row { y: start.y + (2 * band * rows_each) as i64, ..start };
                backend.run(Band { kernel, layers, board, start, targets, mender: None, scratch })
            },
        )
    }
}

struct Band<'a, 'b> {
    kernel: &'a RowKernel,
    layers: &'a [usize],
    board: &'a Board,
    start: Row<'a>,
    targets: &'a mut [Option<&'b mut [u8]>],
    mender: Option<Mender<'a>>,
    scratch: &'a mut Scratch,
}

impl Job for Band<'_, '_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Result<()> {
        let Band {
            kernel,
            layers,
            board,
            start,
            targets,
            mender,
            scratch: Scratch { rows, before, after },
        } = self;
        for lines in [&mut *before, &mut *after] {
            lines.resize_with(4 * layers.len(), Words::default);
            for (number, line) in lines.iter_mut().enumerate() {
                line.at_least_words(
                    usize::from(lane_of(layers[number / 4])) * (start.cells + 4 * CHUNK) / 8 + 1,
                );
            }
        }
        for (targets, y) in targets.chunks_exact_mut(2 * layers.len()).zip((start.y..).step_by(2)) {
            for (number, [west, east]) in before.as_chunks_mut().0.iter_mut().enumerate() {
                let (shape, layer) = (board.shape(layers[number / 2]), layers[number / 2]);
                let pairs = &board.line(layer, y + (number % 2) as i64).0
                    [shape.bytes_of(start.x, 2 * start.cells)];
                split(shape.lane, pairs, &mut west[CHUNK / 8..], &mut east[CHUNK / 8..]);
            }
            let line = |_, input| match input {
                Input::Row { layer, dy } => {
                    (cast_slice(&before[4 * (layer - layers[0]) + dy as usize]), CHUNK)
                }
                Input::Total(_) => unreachable!("a block has no totals"),
            };
            let mut lines: SmallVec<[&mut [u8]; 12]> =
                after.iter_mut().map(|line| cast_slice_mut(line)).collect();
            kernel.run(Row { y, ..start }, line, &mut lines, rows)?;
            for &block in &rows.faults {
                let outputs = mender.ok_or_else(|| Error::new("a block needs its function"))?(
                    start.x + 2 * block as i64,
                    y,
                )?;
                for (number, line) in lines.iter_mut().enumerate() {
                    RowShape { start: 0, ..board.shape(layers[number / 4]) }.set(
                        line,
                        block as isize,
                        outputs[4 * layers[0] + number],
                    );
                }
            }
            drop(lines);
            for (number, (target, [west, east])) in
                targets.iter_mut().zip(after.as_chunks().0).enumerate()
            {
                let (Some(row), shape) = (target, board.shape(layers[number / 2])) else {
                    continue;
                };
                join(shape.lane, west, east, &mut row[shape.bytes_of(start.x, 2 * start.cells)]);
                if start.x == 1 {
                    shape.set(row, 0, shape.get(row, board.width as isize));
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn split(lane: usize, pairs: &[u8], west: &mut [u64], east: &mut [u64]) {
    if lane == 1 {
        let halves = cast_slice_mut::<_, u8>(west).iter_mut().zip(cast_slice_mut::<_, u8>(east));
        for ((west, east), &pair) in halves.zip(pairs.as_chunks().0) {
            let both = u16::from_le_bytes(pair);
            (*west, *east) = (both as u8, (both >> 8) as u8);
        }
    } else {
        for ((west, east), pair) in west.iter_mut().zip(east).zip(cast_slice::<_, [u64; 2]>(pairs))
        {
            [*west, *east] = *pair;
        }
    }
}

#[inline(always)]
fn join(lane: usize, west: &[u64], east: &[u64], pairs: &mut [u8]) {
    if lane == 1 {
        let halves = cast_slice::<_, u8>(west).iter().zip(cast_slice::<_, u8>(east));
        for ((&west, &east), pair) in halves.zip(pairs.as_chunks_mut().0) {
            *pair = (u16::from(west) | u16::from(east) << 8).to_le_bytes();
        }
    } else {
        for ((&west, &east), pair) in
            west.iter().zip(east).zip(cast_slice_mut::<_, [u64; 2]>(pairs))
        {
            *pair = [west, east];
        }
    }
}
