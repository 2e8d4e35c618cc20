//! Kernels on a byte a cell, for rules that are wide, random or too large for a circuit.
//!
//! Those of this folder work a row at a time in short, plain loops, which the compiler vectorises.

mod formula;
mod listed;
mod lookup;
mod stages;
mod staging;
mod threshold;
mod window_sum;

use std::sync::Arc;

use crate::base::{Cancel, Error, Grid, Padded, Result};
use crate::kernel::rows::MOST_NEIGHBORS_ADDED;
use crate::rule::ir::Formula;
use crate::rule::{
    CellFunction, Generation, Listed, Offset, Rule, Threshold, Transition, Weighted,
};
use crate::simd::lanes::CHUNK;
use crate::simd::{Backend, Job, Vector};
use formula::ByFormula;
pub(super) use lookup::Lookup;
use staging::Stages;
use threshold::{Intervals, Width};

/// A stage of tables costs about as much as this many of a formula's instructions.
const STAGE_COST: u32 = 150;

impl<'a> Padded<'a> {
    /// `length` cells eastwards from the one at `offset` from the start of row `y`.
    #[inline(always)]
    fn run(&self, y: usize, offset: Offset, length: usize) -> &'a [u8] {
        self.cells_from((0, y), (offset.dx, offset.dy), length)
    }

    /// For each cell of row `y`, its neighbour at `offset`.
    #[inline(always)]
    fn row(&self, y: usize, offset: Offset) -> &'a [u8] {
        self.run(y, offset, self.width)
    }
}

/// How a kernel wants a rectangle of cells and its margin laid out.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub margin: usize,
    pub stride: usize,
    /// The bytes before the top-left cell, and after the start of the row below the last.
    pub before: usize,
    pub after: usize,
}

impl Layout {
    /// With `is_roomy`, each row starts a chunk and can be worked on in whole chunks.
    fn new(width: usize, margin: usize, is_roomy: bool) -> Layout {
        let (unit, slack) = if is_roomy { (CHUNK, 2 * CHUNK) } else { (1, 0) };
        let stride =
            ((width + margin).max(width.next_multiple_of(unit)) + margin).next_multiple_of(unit);
        let before = (margin * stride + margin + slack).next_multiple_of(unit);
        Layout { margin, stride, before, after: margin * stride + slack }
    }

    pub fn bytes(&self, height: usize) -> u128 {
        (self.before + self.after) as u128 + height as u128 * self.stride as u128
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
    /// A slow kernel gives up with [`Error::interrupted`] once its flag is raised.
    pub cancel: &'a Cancel,
}

/// Rows of intermediate values, one set for each thread.
#[derive(Default)]
pub(crate) struct Scratch([PhaseScratch; 2]);

#[derive(Default)]
struct PhaseScratch {
    stages: stages::Scratch,
    indices: Vec<u16>,
    small: threshold::Scratch<u8, u8>,
    narrow: threshold::Scratch<u8, u16>,
    wide: threshold::Scratch<u16, u32>,
    rows: formula::Scratch,
}

enum Code {
    Intervals(Intervals),
    Lookup(Lookup),
    Stages(Stages),
    Rows(Box<ByFormula>),
    Listed(Listed),
    Interpreter(Arc<dyn CellFunction>),
}

impl Code {
    fn new(rule: &Rule, grid: Grid, width: usize, backend: Backend) -> Option<Code> {
        let by_formula =
            |formula: &Formula| Box::new(ByFormula::new(rule, formula, grid, width, backend));
        let (states, lattice) = (rule.states(), rule.lattice());
        let by_sums = |threshold: &Threshold| {
            let written_out =
                || Code::Rows(by_formula(&Weighted::counting(states, threshold).formula(lattice)));
            let is_short = threshold.neighborhood.size() <= MOST_NEIGHBORS_ADDED
                && !threshold.neighborhood.is_a_square();
            match threshold::is_better_written_out(threshold) {
                true => Some(written_out()),
                false => Intervals::new(threshold, states, lattice)
                    .map(Code::Intervals)
                    .or_else(|| is_short.then(written_out)),
            }
        };
        let by_stages = || Some(Stages::new(&*rule.to_diagram()?));
        match rule.transition() {
            Transition::Threshold(threshold) => {
                by_sums(threshold).or_else(|| by_stages().map(Code::Stages))
            }
            Transition::Weighted(weighted) => match weighted.as_threshold() {
                Some(threshold) => by_sums(&threshold),
                None => Some(Code::Rows(by_formula(&weighted.formula(lattice)))),
            },
            Transition::Listed(listed) => Some(Code::Listed(listed.clone())),
            Transition::Formula(formula) => Some(Code::Rows(by_formula(formula))),
            _ if rule.formula().is_none() && Lookup::fits(rule) => {
                Lookup::new(rule).map(Code::Lookup)
            }
            _ => {
                let stages = by_stages()?;
                let rows = rule
                    .formula()
                    .map(by_formula)
                    .filter(|rows| rows.kernel.cost() < STAGE_COST * stages.stages.len() as u32);
                Some(rows.map_or(Code::Stages(stages), Code::Rows))
            }
        }
    }
}

pub(crate) struct ByteKernel {
    /// They take turns, by generation.
    phases: Vec<Code>,
    pub layout: Layout,
    backend: Backend,
    seed: u64,
}

impl ByteKernel {
    /// For rectangles of `grid` that are up to `width` wide.
    pub fn new(
        rule: &Rule,
        grid: Grid,
        width: usize,
        backend: Backend,
        seed: u64,
    ) -> Result<ByteKernel> {
        let phases: Option<Vec<Code>> =
            rule.phases().iter().map(|rule| Code::new(rule, grid, width, backend)).collect();
        let phases = phases.ok_or_else(|| Error::new("no kernel runs this rule"))?;
        let is_roomy = phases.iter().any(|code| matches!(code, Code::Rows(_)));
        Ok(ByteKernel {
            layout: Layout::new(width, rule.range() as usize, is_roomy),
            phases,
            backend,
            seed,
        })
    }

    /// Calls the rule's function for every cell of a whole grid.
    pub fn interpreter(rule: &Rule, width: usize, seed: u64) -> Result<ByteKernel> {
        let refusal = || Error::new("the script engine runs only rules written as a Lua function");
        let function = rule.function().ok_or_else(refusal)?;
        let layout = Layout::new(width, function.neighborhood().range() as usize, false);
        Ok(ByteKernel {
            phases: vec![Code::Interpreter(Arc::clone(function))],
            layout,
            backend: Backend::Portable,
            seed,
        })
    }

    pub fn is_interpreter(&self) -> bool {
        matches!(self.phases[0], Code::Interpreter(_))
    }

    pub fn describe(&self) -> String {
        let name = match &self.phases[0] {
            Code::Intervals(_) => "running sums",
            Code::Lookup(_) | Code::Stages(_) => "byte tables",
            Code::Rows(rows) => rows.kernel.describe(),
            Code::Listed(_) => return "the table's lines, 64 at a time".into(),
            Code::Interpreter(_) => return "Lua, cell by cell".into(),
        };
        format!("{name}, {}", self.backend.simd().name())
    }

    /// Takes over `rule` if that needs nothing to be built, and says whether it did.
    pub fn retune(&mut self, rule: &Rule) -> bool {
        match (&mut self.phases[..], rule.function()) {
            ([Code::Rows(kernel)], _) => kernel.retune(rule),
            ([Code::Interpreter(own)], Some(function))
                if own.neighborhood() == function.neighborhood() =>
            {
                *own = Arc::clone(function);
                true
            }
            _ => false,
        }
    }

    /// To be called before each generation.
    pub fn expect(&mut self, generation: u64) {
        if let [Code::Rows(rows)] = &mut self.phases[..] {
            rows.kernel.expect(generation);
        }
    }

    pub fn step(&self, task: Task<'_>, scratch: &mut Scratch) -> Result<()> {
        let phase = task.generation as usize % self.phases.len();
        let (code, scratch) = (&self.phases[phase], &mut scratch.0[phase]);
        let Code::Interpreter(function) = code else {
            return self.backend.run(Step { code, seed: self.seed, task, scratch });
        };
        let Task { source, target, generation: number, cancel, .. } = task;
        function.step(Generation { source, target, number, seed: self.seed }, cancel)
    }
}

struct Step<'a> {
    code: &'a Code,
    seed: u64,
    task: Task<'a>,
    scratch: &'a mut PhaseScratch,
}

impl Job for Step<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Result<()> {
        let Step { code, seed, task, scratch } = self;
        match code {
            Code::Stages(stages) => return stages.step::<V>(task, seed, &mut scratch.stages),
            Code::Rows(rows) => return rows.step::<V>(task, seed, &mut scratch.rows),
            Code::Intervals(rule) => match rule.width() {
                Width::Small => rule.step::<V, _, _>(task, &mut scratch.small),
                Width::Narrow => rule.step::<V, _, _>(task, &mut scratch.narrow),
                Width::Wide => rule.step::<V, _, _>(task, &mut scratch.wide),
            },
            Code::Lookup(table) => table.step(task, &mut scratch.indices),
            Code::Listed(listed) => return listed::step(listed, task),
            Code::Interpreter(_) => unreachable!("the interpreter needs no vectors"),
        }
        Ok(())
    }
}
