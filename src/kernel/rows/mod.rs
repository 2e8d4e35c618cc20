//! The kernel for formulas: a row at a time, on lanes no wider than each value needs.
//!
//! [`passes`] rewrites the graph for one grid, [`lower`] makes it a program of lanes, and
//! [`supply`] works out what is the same along a row. `simd` runs the program.

mod lower;
mod passes;
mod supply;

use std::sync::atomic::{AtomicU64, Ordering};

use crate::base::{Cancel, Error, Grid, Result, Topology};
use crate::rule::ir::{Formula, Graph, Source, Span};
use crate::simd::Backend;
use crate::simd::lanes::{Buffers, CHUNK, Line, Runner, Width};
pub(crate) use passes::MOST_NEIGHBORS_ADDED;
use passes::{Facts, Lookups};
use supply::{Moment, Supplies, Supply};

/// The most cells of a row that are stepped at once, which keeps the workspace in the cache.
const LONGEST_STRIP: usize = 4096;
/// A rule that reads the generation is compiled for these in turn, because small numbers are faster.
const GENERATIONS: [Span; 4] =
    [Span::new(0, (1 << 14) - 1), Span::new(0, (1 << 30) - 1), Span::new(0, 1 << 50), Span::ALL];
/// With more work for a cell than this, a cancellation does not wait for the generation's end.
const SLOW_COST: u32 = 1000;

/// A row that a kernel is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Row {
        layer: usize,
        dy: i32,
    },
    /// A convolution, or a count or sum over a large neighbourhood, which has lanes of 4.
    Total(Source),
}

impl Input {
    fn width(self) -> Width {
        match self {
            Input::Row { layer, .. } => lane_of(layer),
            Input::Total(Source::Convolution { .. }) => 8,
            Input::Total(_) => 4,
        }
    }
}

/// The bytes of a cell's value in a layer, or in the output of that number.
pub(crate) fn lane_of(layer: usize) -> Width {
    if layer == 0 { 1 } else { 8 }
}

/// The cells that a kernel is to compute in one call.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    /// Where the first of them is on the grid.
    pub x: i64,
    pub y: i64,
    pub cells: usize,
    pub generation: u64,
    pub seed: u64,
    pub cancel: &'a Cancel,
}

pub(crate) struct RowKernel {
    formula: Formula,
    shape: Shape,
    code: Code,
    /// They tell a thread's scratch space when the code or the inputs are new to it.
    versions: [u64; 2],
}

struct Shape {
    grid: Grid,
    width: usize,
    /// Each output that it writes, with the bytes of its lanes.
    written: Vec<(usize, Width)>,
    /// How far apart its cells are: 1, or 2 for blocks.
    pitch: usize,
    backend: Backend,
}

struct Code {
    runner: Runner,
    inputs: Vec<Input>,
    supply: Supply,
    generations: Span,
    cost: u32,
}

#[derive(Default)]
pub(crate) struct Scratch {
    supplies: Supplies,
    buffers: Buffers,
    /// The cells of the last row that only the rule's function can compute, by their places in it.
    pub faults: Vec<usize>,
}

fn new_version() -> u64 {
    static VERSIONS: AtomicU64 = AtomicU64::new(0);
    VERSIONS.fetch_add(1, Ordering::Relaxed)
}

impl Code {
    fn new(formula: &Formula, shape: &Shape, generation: u64) -> Code {
        let suits =
            |span: &Span| span.contains(generation as i64) && formula.reads(Source::Generation);
        let generations = GENERATIONS.into_iter().find(suits).unwrap_or(Span::ALL);
        let lookups = if Runner::has_shuffles(shape.backend) {
            Lookups::ByShuffles
        } else {
            Lookups::OneByOne
        };
        // A block may start beyond a plane's edge.
        let area = shape.grid.rect().grown(shape.pitch as u64 - 1);
        let graph = passes::prepared(
            formula.graph(),
            Facts { grid: shape.grid, area, generations, lookups },
        );
        let strip = shape.width.next_multiple_of(CHUNK).min(LONGEST_STRIP);
        let (program, inputs, workspace) = lower::lower(&graph, &shape.written, strip);
        let cost = program.cost();
        Code {
            runner: Runner::new(program, shape.backend),
            inputs,
            supply: Supply::new(graph, workspace, shape.pitch),
            generations,
            cost,
        }
    }
}

/// About how many instructions a formula takes for as many cells as a vector has bytes.
pub(super) fn cost(formula: &Formula) -> u32 {
    let grid = Grid::new(Topology::Torus, 1024, 1024).unwrap_or(Grid::UNBOUNDED);
    let facts = Facts {
        grid,
        area: grid.rect(),
        generations: GENERATIONS[0],
        lookups: Lookups::ByShuffles,
    };
    lower::lower(&passes::prepared(formula.graph(), facts), &[(0, 1)], 1024).0.cost()
}

/// With the tables and the cheaper arithmetic that a kernel for single cells gains from too.
pub(super) fn prepared_for_one_cell(graph: &Graph, grid: Grid) -> Graph {
    passes::prepared_for_one_cell(
        graph,
        Facts { grid, area: grid.rect(), generations: Span::ALL, lookups: Lookups::ByShuffles },
    )
}

impl RowKernel {
    /// For rows of `grid` that are up to `width` long. It writes the outputs of these numbers.
    pub fn new(
        formula: &Formula,
        grid: Grid,
        width: usize,
        written: Vec<usize>,
        backend: Backend,
    ) -> RowKernel {
        let written = written.into_iter().map(|output| (output, lane_of(output))).collect();
        RowKernel::with_shape(formula, Shape { grid, width, written, pitch: 1, backend })
    }

    /// For rows of up to `width` blocks. It writes the four corners of each of `layers`.
    pub fn for_blocks(
        formula: &Formula,
        grid: Grid,
        width: usize,
        layers: &[usize],
        backend: Backend,
    ) -> RowKernel {
        let corners =
            |&layer: &usize| (0..4).map(move |corner| (4 * layer + corner, lane_of(layer)));
        RowKernel::with_shape(
            formula,
            Shape {
                grid,
                width,
                written: layers.iter().flat_map(corners).collect(),
                pitch: 2,
                backend,
            },
        )
    }

    fn with_shape(formula: &Formula, shape: Shape) -> RowKernel {
        RowKernel {
            code: Code::new(formula, &shape, 0),
            formula: formula.clone(),
            shape,
            versions: [new_version(); 2],
        }
    }

    pub fn describe(&self) -> &'static str {
        if self.code.runner.is_native() {
            "formula as machine code"
        } else {
            "formula on the vector interpreter"
        }
    }

    pub fn cost(&self) -> u32 {
        self.code.cost
    }

    pub fn inputs(&self) -> &[Input] {
        &self.code.inputs
    }

    /// Gives the formula's own inputs these values.
    pub fn retune(&mut self, values: &[u64]) {
        if values != self.formula.inputs() {
            (self.formula, self.versions[1]) =
                (self.formula.with_inputs(values.to_vec()), new_version());
        }
    }

    /// To be called with the last generation that it is to read.
    pub fn expect(&mut self, generation: u64) {
        if !self.code.generations.contains(generation as i64) {
            (self.code, self.versions[0]) =
                (Code::new(&self.formula, &self.shape, generation), new_version());
        }
    }

    /// `source` gives the line for each input, by its number. A line of states needs two chunks
    /// beyond its margins. A target needs whole chunks, and the rest of its last is cleared.
    #[inline(always)]
    pub fn run<'a>(
        &self,
        row: Row<'_>,
        source: impl Fn(usize, Input) -> Line<'a>,
        targets: &mut [&mut [u8]],
        Scratch { supplies, buffers, faults }: &mut Scratch,
    ) -> Result<()> {
        let Code { runner, inputs, supply, cost, .. } = &self.code;
        if *cost > SLOW_COST && row.cancel.is_raised() {
            return Err(Error::interrupted());
        }
        let moment = Moment {
            inputs: self.formula.inputs(),
            generation: row.generation,
            y: row.y,
            seed: row.seed,
        };
        supply.start(supplies, self.versions, moment);
        supply.start_row(supplies, moment);
        faults.clear();
        let lanes = self.shape.written.iter().map(|&(_, lane)| usize::from(lane));
        for first in (0..row.cells).step_by(supply.strip) {
            let cells = supply.strip.min(row.cells - first);
            supply.start_strip(supplies, row.x + (first * self.shape.pitch) as i64, cells);
            let sources = inputs.iter().enumerate().map(|(number, &input)| {
                let (bytes, start) = source(number, input);
                (bytes, start + first * usize::from(input.width()))
            });
            let strips = targets
                .iter_mut()
                .zip(lanes.clone())
                .map(|(target, lane)| &mut target[first * lane..]);
            runner.run(
                cells.next_multiple_of(CHUNK),
                sources,
                strips,
                &mut supplies.workspace,
                buffers,
            );
            if let Some(at) = supply.faults {
                let flags = &bytemuck::cast_slice::<_, u8>(&supplies.workspace)[at..][..cells];
                if flags.iter().fold(0, |any, flag| any | flag) != 0 {
                    faults.extend((0..cells).filter(|&at| flags[at] != 0).map(|at| first + at));
                }
            }
        }
        if !row.cells.is_multiple_of(CHUNK) {
            for (target, lane) in targets.iter_mut().zip(lanes) {
                target[row.cells * lane..row.cells.next_multiple_of(CHUNK) * lane].fill(0);
            }
        }
        Ok(())
    }
}
