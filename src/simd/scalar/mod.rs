//! Programs that update one cell after another, in place.

// Only the x86-64 encoder reads a program.
#![cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]

#[cfg(not(target_arch = "x86_64"))]
mod no_native;
#[cfg(target_arch = "x86_64")]
mod registers;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(not(target_arch = "x86_64"))]
pub(crate) use no_native::Native;
#[cfg(target_arch = "x86_64")]
pub(crate) use x86::Native;

use super::lanes::{Compare, Float, Pair, Scalar};

/// Where a value of 64 bits is kept. Those that no step computes are given.
pub(crate) type Slot = usize;

#[derive(Clone)]
pub(crate) enum Step {
    Column,
    /// Arithmetic or logic. A shift takes its places modulo 64.
    Pair(Pair, Slot, Slot),
    ShiftBy(Pair, Slot, u8),
    Float(Float, Slot),
    ToFloat(Slot),
    ToInt(Slot),
    /// Compares the first two, and gives the third if that holds, and otherwise the fourth.
    Choose(Compare, [Slot; 4]),
    Call(Scalar, Slot, Slot),
    /// An index past the end means the first entry, and likewise a place.
    Lookup {
        index: Slot,
        table: Slot,
        entries: u32,
    },
    Load {
        layer: usize,
        place: Slot,
    },
    Store {
        layer: usize,
        place: Slot,
        value: Slot,
    },
    /// Starts a loop by giving its variables these values.
    Begin(Vec<(Slot, Slot)>),
    /// Goes back with these values while `again` is not 0 and there are trips left. It gives `again`.
    Repeat {
        again: Slot,
        moves: Vec<(Slot, Slot)>,
    },
    /// Goes on to the next column if `states` has the bit of this number.
    SkipIf {
        state: Slot,
        states: Slot,
    },
    /// Ends the run at this column unless the value is 0.
    StopIf(Slot),
}

impl Step {
    pub fn operands(&self) -> Vec<Slot> {
        match *self {
            Step::Column => Vec::new(),
            Step::ShiftBy(_, a, _)
            | Step::Float(_, a)
            | Step::ToFloat(a)
            | Step::ToInt(a)
            | Step::StopIf(a) => vec![a],
            Step::Lookup { index: a, .. } | Step::Load { place: a, .. } => vec![a],
            Step::Pair(_, a, b) | Step::Call(_, a, b) => vec![a, b],
            Step::Store { place: a, value: b, .. } | Step::SkipIf { state: a, states: b } => {
                vec![a, b]
            }
            Step::Choose(_, all) => all.into(),
            Step::Begin(ref moves) => moves.iter().map(|&(_, from)| from).collect(),
            Step::Repeat { again, ref moves } => {
                moves.iter().map(|&(_, from)| from).chain([again]).collect()
            }
        }
    }

    /// Whether it does more than give a value.
    pub fn acts(&self) -> bool {
        matches!(
            self,
            Step::Store { .. }
                | Step::Begin(_)
                | Step::Repeat { .. }
                | Step::SkipIf { .. }
                | Step::StopIf(_)
        )
    }
}

pub(crate) struct Program {
    pub slots: usize,
    pub layers: usize,
    /// Each with the slot of its value. They run for each column.
    pub steps: Vec<(Slot, Step)>,
    pub most_trips: u32,
}

/// Every layer of a grid, by place. All are equally long.
#[derive(Default)]
pub(crate) struct Sheet {
    pub states: Vec<u8>,
    pub fields: Vec<Vec<u64>>,
}

impl Sheet {
    pub fn get(&self, layer: usize, place: u64) -> u64 {
        let place = if place < self.states.len() as u64 { place as usize } else { 0 };
        if layer == 0 { self.states[place].into() } else { self.fields[layer - 1][place] }
    }

    pub fn set(&mut self, layer: usize, place: u64, bits: u64) {
        match layer {
            0 => self.states[place as usize] = bits as u8,
            _ => self.fields[layer - 1][place as usize] = bits,
        }
    }
}
