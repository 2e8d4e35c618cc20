//! Runs a program one step at a time on blocks of cells that stay in the cache.

use std::slice;

use super::loops::{self, Lanes};
use super::{CHUNK, Plane, Program, Stage, Step, Value};
use crate::simd::{Backend, Words};

/// The most cells that share the cost of decoding a step, and the bytes that their values may take.
const LONGEST_BLOCK: usize = 1024;
const VALUE_BYTES: usize = 24 << 10;
/// A loop goes round until the last cell of its block has left.
const SHORTEST_BLOCK: usize = 128;

pub(crate) struct Interpreter {
    program: Program,
    plans: Vec<Plan>,
    backend: Backend,
}

struct Plan {
    block: usize,
    bytes: usize,
    /// Where each step's lanes are.
    homes: Vec<Home>,
    /// The steps that do something.
    actions: Vec<Action>,
    constants: Vec<[u64; 8]>,
}

#[derive(Clone, Copy)]
enum Area {
    Values,
    Constants,
    Workspace,
    Line(usize),
}

#[derive(Clone, Copy)]
struct Home {
    area: Area,
    offset: isize,
    /// The bytes from one cell to the next: in the area, and in the block. Either may be 0.
    advance: isize,
    lane: usize,
}

struct Action {
    step: usize,
    /// Repeated to make three.
    operands: [Home; 3],
    result: Home,
    /// For a `Repeat`, the first action of its loop.
    begin: usize,
}

/// For each step, the last that reads it.
fn last_uses(stage: &Stage) -> Vec<usize> {
    let (mut last_use, mut open) = (Vec::from_iter(0..stage.steps.len()), Vec::new());
    for (at, (step, _)) in stage.steps.iter().enumerate() {
        step.operands().iter().for_each(|&operand| last_use[operand as usize] = at);
        match step {
            Step::Begin => open.push(at),
            Step::Repeat { .. } => {
                // What a loop reads from before it, it reads again on every trip.
                let begin = open.pop().expect("loops nest");
                last_use[..begin]
                    .iter_mut()
                    .filter(|last| **last > begin)
                    .for_each(|last| *last = at);
            }
            _ => {}
        }
    }
    last_use
}

impl Plan {
    fn new(stage: &Stage, sources: usize) -> Plan {
        let (last_use, mut ending) = (last_uses(stage), vec![Vec::new(); stage.steps.len()]);
        // By the bytes in a lane: the places that are free, in bytes for each cell.
        let (mut free, mut taken): ([Vec<isize>; 9], _) = Default::default();
        let (mut homes, mut constants) = (Vec::new(), Vec::new());
        for (at, &(ref step, width)) in stage.steps.iter().enumerate() {
            let lane = usize::from(width);
            let moving = |area, offset| Home { area, offset, advance: lane as isize, lane };
            let single = |area, offset| Home { area, offset, advance: 0, lane: 0 };
            homes.push(match *step {
                Step::Load(plane) | Step::Store(plane, _) => match plane {
                    Plane::Source(line, dx) => {
                        moving(Area::Line(line), dx as isize * lane as isize)
                    }
                    Plane::Target(line) => moving(Area::Line(sources + line), 0),
                    Plane::Workspace(at) => moving(Area::Workspace, at as isize),
                },
                Step::Uniform(at) => single(Area::Workspace, at as isize),
                Step::Constant(bits) => {
                    constants.push([bits; 8]);
                    single(Area::Constants, (CHUNK * (constants.len() - 1)) as isize)
                }
                _ => {
                    let offset = free[lane].pop().unwrap_or_else(|| {
                        taken += lane;
                        (taken - lane) as isize
                    });
                    ending[last_use[at]].push((lane, offset));
                    Home { area: Area::Values, offset, advance: 0, lane }
                }
            });
            ending[at].drain(..).for_each(|(lane, offset)| free[lane].push(offset));
        }
        let has_loops = stage.steps.iter().any(|(step, _)| *step == Step::Begin);
        let fitting = if has_loops { 1 } else { VALUE_BYTES / usize::max(taken, 1) + 1 };
        let block = (1 << fitting.ilog2()).clamp(SHORTEST_BLOCK, LONGEST_BLOCK);
        homes
            .iter_mut()
            .filter(|home| matches!(home.area, Area::Values))
            .for_each(|home| home.offset *= block as isize);
        Plan { block, bytes: taken * block, actions: actions(stage, &homes), homes, constants }
    }
}

fn actions(stage: &Stage, homes: &[Home]) -> Vec<Action> {
    let (mut actions, mut open) = (Vec::new(), Vec::new());
    for (at, (step, _)) in stage.steps.iter().enumerate().filter(|(_, (step, _))| !step.is_given())
    {
        let operands = step.operands();
        let Some(first) = operands.first() else {
            open.push(actions.len());
            continue;
        };
        let begin =
            if let Step::Repeat { .. } = step { open.pop().expect("loops nest") } else { 0 };
        let operands = [0, 1, 2].map(|place| homes[*operands.get(place).unwrap_or(first) as usize]);
        actions.push(Action { step: at, operands, result: homes[at], begin });
    }
    actions
}

/// Some cells of a row, and where each area starts.
struct Block<'a> {
    first: isize,
    cells: usize,
    values: *mut u8,
    constants: *const u8,
    workspace: *mut u8,
    lines: &'a [usize],
}

impl Block<'_> {
    #[inline(always)]
    fn start(&self, home: &Home) -> *mut u8 {
        let area = match home.area {
            Area::Values => self.values,
            Area::Constants => self.constants.cast_mut(),
            Area::Workspace => self.workspace,
            Area::Line(line) => std::ptr::with_exposed_provenance_mut(self.lines[line]),
        };
        area.wrapping_offset(home.offset + home.advance * self.first)
    }

    /// # Safety
    /// `home` must be one of the running plan's, and not be written while the result is in use.
    #[inline(always)]
    unsafe fn lanes(&self, home: &Home) -> Lanes<'_> {
        unsafe {
            slice::from_raw_parts(self.start(home).cast(), (self.cells / CHUNK * home.lane).max(1))
        }
    }

    /// # Safety
    /// Both must be different homes of the running plan, and `to` one that it writes.
    #[inline(always)]
    unsafe fn copy(&self, from: &Home, to: &Home) {
        let (start, chunks) = (self.start(to).cast::<[u8; CHUNK]>(), self.cells / CHUNK * to.lane);
        let (from, to) = unsafe { (self.lanes(from), slice::from_raw_parts_mut(start, chunks)) };
        if let [single] = from { to.fill(*single) } else { to.copy_from_slice(from) }
    }
}

impl Interpreter {
    pub(super) fn new(program: Program, backend: Backend) -> Interpreter {
        let plans =
            program.stages.iter().map(|stage| Plan::new(stage, program.sources.len())).collect();
        Interpreter { plans, program, backend }
    }

    /// # Safety
    /// The lines and the workspace must have room for the program's reach.
    #[inline(never)]
    pub(super) unsafe fn run(
        &self,
        cells: usize,
        lines: &[usize],
        workspace: &mut [u64],
        values: &mut Words,
    ) {
        // Each further copy costs seconds of building, so AVX-512 shares that for AVX2.
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2")]
        unsafe fn with_avx2(this: &Interpreter, stage: usize, block: &Block<'_>) {
            unsafe { this.run_block(stage, block) }
        }
        for (number, (stage, plan)) in self.program.stages.iter().zip(&self.plans).enumerate() {
            let (values, workspace) = (
                values.at_least_words(plan.bytes / 8).as_mut_ptr().cast(),
                workspace.as_mut_ptr().cast(),
            );
            let overhang = if stage.overhangs { CHUNK as isize } else { 0 };
            let end = cells as isize + overhang;
            for first in (-overhang..end).step_by(plan.block) {
                let (cells, constants) =
                    (plan.block.min((end - first) as usize), plan.constants.as_ptr().cast());
                let block = Block { first, cells, values, constants, workspace, lines };
                // SAFETY: the backend is the proof that the CPU has its instructions.
                match self.backend {
                    #[cfg(target_arch = "x86_64")]
                    Backend::Avx2(_) | Backend::Avx512(_) => unsafe {
                        with_avx2(self, number, &block)
                    },
                    _ => unsafe { self.run_block(number, &block) },
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn run_block(&self, stage: usize, block: &Block<'_>) {
        let (steps, plan) = (&self.program.stages[stage].steps, &self.plans[stage]);
        let home = |value: Value| &plan.homes[value as usize];
        let (mut at, mut trips) = (0, self.program.most_trips);
        while let Some(Action { step, operands: [a, b, c], result, begin }) = plan.actions.get(at) {
            at += 1;
            // SAFETY: all of these homes are within the reach or the values. A step's result never
            // shares one with an operand, and no stage loads the row that it stores.
            unsafe {
                let step = &steps[*step];
                if let Step::Store(..) | Step::Variable(_) = step.0 {
                    block.copy(a, result);
                    continue;
                } else if let Step::Repeat { again, moves } = &step.0 {
                    if trips > 0
                        && block
                            .lanes(home(*again))
                            .as_flattened()
                            .iter()
                            .fold(0, |any, lane| any | lane)
                            != 0
                    {
                        moves
                            .iter()
                            .for_each(|&(variable, next)| block.copy(home(next), home(variable)));
                        (at, trips) = (*begin, trips - 1);
                    }
                    continue;
                }
                let inputs = [block.lanes(a), block.lanes(b), block.lanes(c)];
                let output = slice::from_raw_parts_mut(
                    block.start(result).cast(),
                    block.cells * result.lane / 8,
                );
                match step.0 {
                    Step::Call(function, ..) => {
                        call(&*self.program.functions[function as usize], inputs, output)
                    }
                    Step::Lookup { table, entries, .. } => {
                        let table = slice::from_raw_parts(
                            block.workspace.add(table),
                            entries as usize * result.lane,
                        );
                        loops::lookup(step.1, inputs[0], table, output);
                    }
                    Step::Widen { value, .. } | Step::WidenMask(value) => {
                        loops::compute(step, (inputs, steps[value as usize].1), output)
                    }
                    _ => loops::compute(step, (inputs, step.1), output),
                }
            }
        }
    }
}

fn call(function: &dyn Fn(u64, u64) -> u64, [a, b, _]: [Lanes<'_>; 3], output: &mut [u64]) {
    let lane = |lanes: Lanes<'_>, at: usize| {
        u64::from_ne_bytes(lanes[(at / 8).min(lanes.len() - 1)].as_chunks().0[at % 8])
    };
    output
        .iter_mut()
        .enumerate()
        .for_each(|(at, output)| *output = function(lane(a, at), lane(b, at)));
}
