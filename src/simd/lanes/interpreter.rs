//! Runs a program one step at a time on blocks of cells that stay in the cache.

use bytemuck::{cast_slice, cast_slice_mut};

use super::loops::{self, Lanes};
use super::{CHUNK, Plane, Program, Row, Stage, Step, Value};
use crate::simd::Words;

/// The cells that share the cost of decoding a step.
const BLOCK: usize = 1024;
/// A loop goes round until the last cell of its block has left.
const BLOCK_WITH_LOOPS: usize = 128;

/// Room for the values between steps, one set for each thread.
#[derive(Default)]
pub(crate) struct Buffers {
    values: Vec<Option<Words>>,
    #[cfg(target_arch = "x86_64")]
    spills: Words,
}

impl Buffers {
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn spills(&mut self, bytes: usize) -> &mut [u64] {
        self.spills.at_least_words(bytes / 8)
    }
}

pub(crate) struct Interpreter {
    program: Program,
    plans: Vec<Plan>,
}

struct Plan {
    block: usize,
    /// For each step.
    places: Vec<Place>,
    buffers: usize,
}

#[derive(Clone)]
struct Place {
    buffer: usize,
    /// Repeated to make three.
    operands: [Value; 3],
    /// For a `Repeat`, its `Begin`.
    begin: usize,
    constant: [[u8; CHUNK]; 1],
}

impl Plan {
    fn new(stage: &Stage) -> Plan {
        let (mut last_use, mut open) = (Vec::from_iter(0..stage.steps.len()), Vec::new());
        let mut places = Vec::new();
        for (at, (step, _)) in stage.steps.iter().enumerate() {
            let (operands, mut begin) = (step.operands(), 0);
            operands.iter().for_each(|&operand| last_use[operand as usize] = at);
            match step {
                Step::Begin => open.push(at),
                Step::Repeat { .. } => {
                    begin = open.pop().expect("loops nest");
                    // What a loop reads from before it, it reads again on every trip.
                    last_use[..begin]
                        .iter_mut()
                        .filter(|last| **last > begin)
                        .for_each(|last| *last = at);
                }
                _ => {}
            }
            let bits = if let Step::Constant(bits) = *step { bits } else { 0 };
            let operands = [0, 1, 2]
                .map(|place| operands.get(place).or(operands.first()).copied().unwrap_or(0));
            places.push(Place {
                buffer: 0,
                operands,
                begin,
                constant: [bytemuck::cast([bits; 8])],
            });
        }
        let (mut free, mut buffers) = (Vec::new(), 0);
        let mut ending = vec![Vec::new(); places.len()];
        for (at, (step, _)) in stage.steps.iter().enumerate() {
            if !step.is_given() {
                places[at].buffer = free.pop().unwrap_or(buffers);
                buffers = buffers.max(places[at].buffer + 1);
                ending[last_use[at]].push(places[at].buffer);
            }
            free.append(&mut ending[at]);
        }
        let has_loops = stage.steps.iter().any(|(step, _)| *step == Step::Begin);
        let block = if has_loops || buffers > 64 { BLOCK_WITH_LOOPS } else { BLOCK };
        Plan { block, places, buffers }
    }
}

impl Interpreter {
    pub(super) fn new(program: Program) -> Interpreter {
        Interpreter { plans: program.stages.iter().map(Plan::new).collect(), program }
    }

    /// One copy, with the instructions that every CPU has: one for each set doubles the build time.
    #[inline(never)]
    pub(super) fn run(&self, mut row: Row<'_>, buffers: &mut Buffers) {
        for (stage, plan) in self.program.stages.iter().zip(&self.plans) {
            if buffers.values.len() < plan.buffers {
                buffers.values.resize_with(plan.buffers, || Some(Words::default()));
            }
            let overhang = if stage.overhangs { CHUNK as isize } else { 0 };
            let end = row.cells as isize + overhang;
            for first in (-overhang..end).step_by(plan.block) {
                let cells = plan.block.min((end - first) as usize);
                self.run_block(&Block { stage, plan, first, cells }, &mut row, &mut buffers.values);
            }
        }
    }

    #[inline(always)]
    fn run_block(&self, block: &Block<'_>, row: &mut Row<'_>, values: &mut [Option<Words>]) {
        let (mut at, mut trips) = (0, self.program.most_trips);
        while let Some(step @ (kind, width)) = block.stage.steps.get(at) {
            let place = &block.plan.places[at];
            at += 1;
            if kind.is_given() || *kind == Step::Begin {
                continue;
            }
            if let Step::Repeat { again, moves } = kind {
                let mask = block.lanes(*again, row, values).as_flattened();
                if trips > 0 && mask.iter().fold(0, |any, lane| any | lane) != 0 {
                    let buffer = |value: Value| block.plan.places[value as usize].buffer;
                    moves
                        .iter()
                        .for_each(|&(variable, next)| values.swap(buffer(variable), buffer(next)));
                    (at, trips) = (place.begin, trips - 1);
                }
                continue;
            }
            let mut buffer = values[place.buffer].take().expect("a step does not read itself");
            let output = buffer.at_least_words(block.cells * usize::from(*width) / 8);
            let [a, b, c] = place.operands;
            let inputs = [
                block.lanes(a, row, values),
                block.lanes(b, row, values),
                block.lanes(c, row, values),
            ];
            match *kind {
                Step::Store(plane, _) => {
                    copy(inputs[0], cast_slice_mut(output));
                    let start = block.first * isize::from(*width);
                    let to = match plane {
                        Plane::Workspace(place) => {
                            &mut cast_slice_mut(row.workspace)[place.wrapping_add_signed(start)..]
                        }
                        _ => &mut row.target[start as usize..],
                    };
                    to[..8 * output.len()].copy_from_slice(cast_slice(output));
                }
                Step::Call(function, ..) => {
                    call(&*self.program.functions[function as usize], inputs, output)
                }
                _ => {
                    let table = if let Step::Lookup { table, .. } = *kind { table / 8 } else { 0 };
                    loops::compute(
                        step,
                        (inputs, block.stage.steps[a as usize].1),
                        &row.workspace[table..],
                        output,
                    );
                }
            }
            values[place.buffer] = Some(buffer);
        }
    }
}

struct Block<'a> {
    stage: &'a Stage,
    plan: &'a Plan,
    first: isize,
    cells: usize,
}

impl<'a> Block<'a> {
    #[inline(always)]
    fn lanes(&self, value: Value, row: &'a Row<'_>, values: &'a [Option<Words>]) -> Lanes<'a> {
        let ((step, width), place) =
            (&self.stage.steps[value as usize], &self.plan.places[value as usize]);
        let (workspace, start) =
            (cast_slice::<u64, u8>(row.workspace), self.first * isize::from(*width));
        let bytes = match *step {
            Step::Constant(_) => return &place.constant,
            Step::Uniform(at) => return workspace[at..][..CHUNK].as_chunks().0,
            Step::Load(Plane::Workspace(at)) => &workspace[at.wrapping_add_signed(start)..],
            Step::Load(Plane::Source(at)) => {
                &row.source.0[row.source.1.wrapping_add_signed(at + start)..]
            }
            _ => cast_slice(values[place.buffer].as_ref().expect("a step does not read itself")),
        };
        bytes[..self.cells * usize::from(*width)].as_chunks().0
    }
}

#[inline(always)]
fn copy(from: Lanes<'_>, to: &mut [[u8; CHUNK]]) {
    to.iter_mut().enumerate().for_each(|(at, to)| *to = from[at.min(from.len() - 1)]);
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
