//! Kernels on a byte a cell, for rules that are wide, random or too large for a circuit.
//!
//! They work a row at a time in short, plain loops, which the compiler vectorises.

mod stages;
mod staging;
mod threshold;
mod window_sum;

use crate::base::Result;
use crate::rule::{Offset, Rule, Transition};
use crate::simd::{Backend, Job, Vector};
use staging::Stages;
use threshold::Intervals;
use window_sum::WindowSum;

/// A rectangle of one generation, with `margin` more cells on every side.
#[derive(Clone, Copy)]
pub(crate) struct Padded<'a> {
    /// Cell (x, y) is at `(y + margin) * stride + x + margin`.
    pub cells: &'a [u8],
    pub width: usize,
    pub height: usize,
    pub margin: usize,
    pub stride: usize,
}

impl<'a> Padded<'a> {
    /// `length` cells eastwards from the one at `offset` from the start of row `y`.
    #[inline(always)]
    fn run(&self, y: usize, offset: Offset, length: usize) -> &'a [u8] {
        let inside = |at: usize, by: i32| (at + self.margin).wrapping_add_signed(by as isize);
        &self.cells[inside(y, offset.dy) * self.stride + inside(0, offset.dx)..][..length]
    }

    /// For each cell of row `y`, its neighbour at `offset`.
    #[inline(always)]
    fn row(&self, y: usize, offset: Offset) -> &'a [u8] {
        self.run(y, offset, self.width)
    }
}

/// One rectangle to step.
pub(crate) struct Task<'a> {
    pub source: Padded<'a>,
    /// Cell (x, y) goes to `y * target_stride + x`.
    pub target: &'a mut [u8],
    pub target_stride: usize,
    /// Where the top-left cell is on the grid, and the generation being read.
    pub origin: (i64, i64),
    pub generation: u64,
}

/// Rows of intermediate values, one set for each thread.
#[derive(Default)]
pub(crate) struct Scratch {
    stages: stages::Scratch,
    narrow: WindowSum<u8, u16>,
    wide: WindowSum<u16, u32>,
}

enum Code {
    Intervals(Intervals),
    Stages(Stages),
}

pub(crate) struct ByteKernel {
    code: Code,
    backend: Backend,
    seed: u64,
}

impl ByteKernel {
    /// `None` for the rules that never come here: `Table` rules, and interpreted ones.
    pub fn new(rule: &Rule, backend: Backend, seed: u64) -> Option<ByteKernel> {
        let code = match rule.transition() {
            Transition::Threshold(threshold) => match Intervals::new(threshold, rule.states()) {
                Some(intervals) => Code::Intervals(intervals),
                None => Code::Stages(Stages::new(&threshold::as_diagram(threshold, rule.states()))),
            },
            Transition::Diagram(diagram) => Code::Stages(Stages::new(diagram)),
            Transition::Table(_) | Transition::Scripted(_) => return None,
        };
        Some(ByteKernel { code, backend, seed })
    }

    pub fn describe(&self) -> String {
        let name = if let Code::Intervals(_) = self.code { "running sums" } else { "byte tables" };
        format!("{name}, {}", self.backend.simd().name())
    }

    pub fn step(&self, task: Task<'_>, scratch: &mut Scratch) -> Result<()> {
        self.backend.run(Step { kernel: self, task, scratch })
    }
}

struct Step<'a> {
    kernel: &'a ByteKernel,
    task: Task<'a>,
    scratch: &'a mut Scratch,
}

impl Job for Step<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Result<()> {
        match &self.kernel.code {
            Code::Stages(stages) => {
                return stages.step(self.task, self.kernel.seed, &mut self.scratch.stages);
            }
            Code::Intervals(rule) if rule.is_narrow() => {
                rule.step(self.task, &mut self.scratch.narrow)
            }
            Code::Intervals(rule) => rule.step(self.task, &mut self.scratch.wide),
        }
        Ok(())
    }
}
