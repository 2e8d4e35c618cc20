//! Range-1 rules as Boolean circuits over bit planes, and circuits as programs for vector registers.
//!
//! A circuit reads three parallel lines of cells and computes the middle one's next generation.
//! [`from_rule`] builds it, [`mapping`] groups its gates into instructions, [`schedule`] orders
//! them, and [`registers`] turns that into a [`Program`], which is interpreted or made machine code.

mod from_rule;
mod graph;
mod interpreter;
mod mapping;
mod registers;
mod schedule;
mod synthesis;
#[cfg(test)]
mod tests;

pub(crate) use from_rule::{Orientation, from_rule};
pub(crate) use graph::Circuit;
pub(crate) use synthesis::Effort;

use crate::simd::gates::{Program, Target};

pub(crate) fn program(circuit: &Circuit, target: Target) -> Program {
    let schedule = schedule::schedule(circuit, target);
    let [prologue, body] =
        [schedule.prologue, schedule.body].map(|tasks| registers::allocate(&tasks, target));
    Program {
        target,
        planes: circuit.outputs.len(),
        registers: prologue.registers.max(body.registers),
        spills: prologue.spills.max(body.spills),
        carried: schedule.carried,
        prologue: prologue.operations,
        body: body.operations,
    }
}
