//! The kernel for formulas: a row at a time, on lanes no wider than each value needs.
//!
//! [`passes`] rewrites the graph for one grid, [`lower`] makes it a program of lanes, and
//! [`supply`] works out what is the same along a row. `simd` runs the program.

mod lower;
mod passes;
mod supply;

use super::bytes::Task;
use crate::base::random::RowDraws;
use crate::base::{Error, Grid, Result, Topology};
use crate::rule::ir::{Formula, Source, Span};
use crate::rule::{Offset, Place, Rule, Surroundings};
use crate::simd::Backend;
use crate::simd::lanes::{Buffers, CHUNK, Row, Runner};
use passes::{Facts, Lookups};
use supply::{Moment, Supplies, Supply};

/// The most cells of a row that are stepped at once, which keeps the workspace in the cache.
const LONGEST_STRIP: usize = 4096;
/// A rule that reads the generation is compiled for these in turn, because small numbers are faster.
const GENERATIONS: [Span; 4] =
    [Span::new(0, (1 << 14) - 1), Span::new(0, (1 << 30) - 1), Span::new(0, 1 << 50), Span::ALL];
/// With more work for a cell than this, a cancellation does not wait for the generation's end.
const SLOW_COST: u32 = 1000;

/// The rows that a kernel will be given.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    pub grid: Grid,
    pub width: usize,
    pub stride: usize,
}

pub(crate) struct RowKernel {
    rule: Rule,
    formula: Formula,
    rows: Rows,
    backend: Backend,
    code: Code,
    /// How often the code and the inputs have changed.
    versions: [u64; 2],
}

struct Code {
    runner: Runner,
    supply: Supply,
    generations: Span,
    cost: u32,
}

#[derive(Default)]
pub(super) struct Scratch {
    supplies: Supplies,
    buffers: Buffers,
}

impl Code {
    fn new(formula: &Formula, rows: Rows, backend: Backend, generation: u64) -> Code {
        let suits =
            |span: &Span| span.contains(generation as i64) && formula.reads(Source::Generation);
        let generations = GENERATIONS.into_iter().find(suits).unwrap_or(Span::ALL);
        let lookups =
            if Runner::has_shuffles(backend) { Lookups::ByShuffles } else { Lookups::OneByOne };
        let graph =
            passes::prepared(formula.graph(), Facts { grid: rows.grid, generations, lookups });
        let (program, workspace) = lower::lower(
            &graph,
            rows.stride,
            rows.width.next_multiple_of(CHUNK).min(LONGEST_STRIP),
        );
        let cost = program.cost();
        Code {
            runner: Runner::new(program, backend),
            supply: Supply::new(graph, workspace),
            generations,
            cost,
        }
    }
}

/// About how many instructions a formula takes for as many cells as a vector has bytes.
pub(super) fn cost(formula: &Formula) -> u32 {
    let grid = Grid::new(Topology::Torus, 1024, 1024).unwrap_or(Grid::UNBOUNDED);
    let facts = Facts { grid, generations: GENERATIONS[0], lookups: Lookups::ByShuffles };
    lower::lower(&passes::prepared(formula.graph(), facts), 2048, 1024).0.cost()
}

impl RowKernel {
    pub fn new(rule: &Rule, formula: &Formula, rows: Rows, backend: Backend) -> RowKernel {
        let code = Code::new(formula, rows, backend, 0);
        RowKernel {
            rule: rule.clone(),
            formula: formula.clone(),
            rows,
            backend,
            code,
            versions: [0; 2],
        }
    }

    pub fn is_native(&self) -> bool {
        self.code.runner.is_native()
    }

    pub fn cost(&self) -> u32 {
        self.code.cost
    }

    /// Takes over `rule` if it differs only in its inputs, and says whether it did.
    pub fn retune(&mut self, rule: &Rule) -> bool {
        let Some(formula) =
            rule.formula().filter(|formula| formula.has_the_graph_of(&self.formula))
        else {
            return false;
        };
        (self.rule, self.formula) = (rule.clone(), formula.clone());
        self.versions[1] += 1;
        true
    }

    /// To be called before each generation.
    pub fn expect(&mut self, generation: u64) {
        if !self.code.generations.contains(generation as i64) {
            self.code = Code::new(&self.formula, self.rows, self.backend, generation);
            self.versions[0] += 1;
        }
    }

    /// It reads up to two chunks beyond the margins, and clears the rest of each row's last chunk.
    #[inline(always)]
    pub(super) fn step(&self, task: Task<'_>, seed: u64, scratch: &mut Scratch) -> Result<()> {
        let Task { source, target, target_stride, origin: (left, top), generation, cancel } = task;
        let (Code { runner, supply, cost, .. }, Scratch { supplies, buffers }) =
            (&self.code, scratch);
        assert_eq!(source.stride, self.rows.stride);
        let moment = Moment { inputs: self.formula.inputs(), generation, y: top, seed };
        supply.start(supplies, self.versions, moment);
        for (row, y) in (0..source.height).zip(top..) {
            if *cost > SLOW_COST && cancel.is_raised() {
                return Err(Error::interrupted());
            }
            supply.start_row(supplies, Moment { y, ..moment }, &source, row);
            for first in (0..source.width).step_by(supply.strip) {
                let cells = supply.strip.min(source.width - first);
                supply.start_strip(supplies, first, left + first as i64, cells);
                let target =
                    &mut target[row * target_stride + first..][..cells.next_multiple_of(CHUNK)];
                let states = (source.cells, source.index(first, row));
                runner.run(
                    Row {
                        cells: target.len(),
                        source: states,
                        target,
                        workspace: &mut supplies.workspace,
                    },
                    buffers,
                );
                let (target, beyond) = target.split_at_mut(cells);
                if !beyond.is_empty() {
                    beyond.fill(0);
                }
                let faults = supply.faults.map_or(&[][..], |at| {
                    &bytemuck::cast_slice::<_, u8>(&supplies.workspace)[at..][..cells]
                });
                if faults.iter().fold(0, |any, fault| any | fault) == 0 {
                    continue;
                }
                for column in (0..cells).filter(|&column| faults[column] != 0) {
                    let x = left + (first + column) as i64;
                    let state_at = |offset: Offset| source.row(row, offset)[first + column];
                    let draw = |number| RowDraws::new(seed, generation, y, number).at(x);
                    let place = Place::on(self.rows.grid, x, y, generation);
                    target[column] = self.rule.next_state_of(
                        &Surroundings { state_at: &state_at, draw: &draw, place },
                        cancel,
                    )?;
                }
            }
        }
        Ok(())
    }
}
