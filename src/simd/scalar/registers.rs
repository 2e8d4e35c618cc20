//! Which values are in registers. One goes to its slot only when it has to make room.

use iced_x86::Register;

use super::{Program, Slot};

const POOL: [Register; 10] = {
    use Register::*;
    [RDX, RSI, RDI, R8, R9, R10, R11, R13, R14, R15]
};

pub(super) struct Registers {
    held: [Option<Slot>; POOL.len()],
    /// For each slot, the steps that read it.
    uses: Vec<Vec<usize>>,
}

impl Registers {
    pub fn new(program: &Program) -> Registers {
        let mut uses = vec![Vec::new(); program.slots];
        for (at, (_, step)) in program.steps.iter().enumerate() {
            step.operands().into_iter().for_each(|slot| uses[slot].push(at));
        }
        Registers { held: Default::default(), uses }
    }

    pub fn of(&self, slot: Slot) -> Option<Register> {
        self.held.iter().position(|&held| held == Some(slot)).map(|place| POOL[place])
    }

    fn next_use(&self, slot: Slot, from: usize) -> Option<usize> {
        self.uses[slot].get(self.uses[slot].partition_point(|&at| at < from)).copied()
    }

    /// A register for what step `at` computes, and the value that must first leave it, if any. It is
    /// none of that step's operands.
    pub fn take(&mut self, slot: Slot, at: usize) -> (Register, Option<Slot>) {
        let needed_at = |place: usize| self.held[place].and_then(|held| self.next_use(held, at));
        let place = (0..POOL.len())
            .max_by_key(|&place| needed_at(place).unwrap_or(usize::MAX))
            .unwrap_or(0);
        let is_needed = needed_at(place).is_some();
        (POOL[place], self.held[place].replace(slot).filter(|_| is_needed))
    }

    /// The register of `operand`, if no step after `at` needs that, so that it can be overwritten.
    pub fn spent(&self, operand: Slot, at: usize) -> Option<Register> {
        self.of(operand).filter(|_| self.next_use(operand, at + 1).is_none())
    }

    pub fn rename(&mut self, old: Slot, new: Slot) {
        self.held.iter_mut().flatten().filter(|held| **held == old).for_each(|held| *held = new);
    }

    /// Empties them all, and returns those whose values are needed from step `at` on.
    pub fn clear(&mut self, at: usize) -> Vec<(Register, Slot)> {
        let held = POOL.into_iter().zip(std::mem::take(&mut self.held));
        held.filter_map(|(register, slot)| {
            Some((register, slot.filter(|&slot| self.next_use(slot, at).is_some())?))
        })
        .collect()
    }
}
