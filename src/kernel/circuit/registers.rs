//! Register allocation. When none is free, the value whose next use is farthest gives way.

use super::mapping::{INPUT_TABLES, compose};
use super::schedule::Task;
use crate::simd::gates::{Address, Logic, Operand, Operation, Target};

pub(super) struct Allocation {
    pub operations: Vec<Operation>,
    pub registers: usize,
    pub spills: usize,
}

pub(super) fn allocate(tasks: &[Task], target: Target) -> Allocation {
    let mut values = vec![Value::default(); tasks.len()];
    for (index, task) in tasks.iter().enumerate().rev() {
        match task {
            Task::Compute { inputs, .. } => {
                inputs.iter().for_each(|&input| values[input].uses.push(index))
            }
            Task::Store(_, input) => values[*input].uses.push(index),
            Task::Load(address) => values[index].home = Some(*address),
            Task::Ones => {}
        }
    }
    let mut allocator =
        Allocator { target, values, held: Vec::new(), spilled: Vec::new(), operations: Vec::new() };
    for (index, task) in tasks.iter().enumerate() {
        allocator.perform(index, task);
    }
    Allocation {
        operations: allocator.operations,
        registers: allocator.held.len(),
        spills: allocator.spilled.len(),
    }
}

#[derive(Clone, Default)]
struct Value {
    /// The tasks that are yet to read it, the next one last.
    uses: Vec<usize>,
    register: Option<u16>,
    /// Where in memory it can be read from.
    home: Option<Address>,
}

struct Allocator {
    target: Target,
    values: Vec<Value>,
    /// The value that each register, and each spill slot, got last.
    held: Vec<usize>,
    spilled: Vec<usize>,
    operations: Vec<Operation>,
}

impl Allocator {
    fn perform(&mut self, index: usize, task: &Task) {
        match task {
            Task::Load(_) => {}
            Task::Ones => {
                let to = self.claim(index, &[]);
                self.operations.push(Operation::Ones { to });
            }
            &Task::Store(to, value) => {
                let from = self.in_register(value, &[]);
                self.operations.push(Operation::Store { to, from });
                self.values[value].home.get_or_insert(to);
                self.consume(&[value]);
            }
            Task::Compute { table, inputs } => match (&inputs[..], binary_logic(*table)) {
                (&[a, b], Some((logic, false))) => self.binary(index, logic, a, b),
                (&[a, b], Some((logic, true))) => self.binary(index, logic, b, a),
                _ => self.ternary(index, *table, inputs),
            },
        }
    }

    fn binary(&mut self, result: usize, logic: Logic, a: usize, b: usize) {
        // Only the second operand can be read straight from memory.
        let swap = !matches!(logic, Logic::NotAnd)
            && self.values[a].register.is_none()
            && self.values[b].register.is_some();
        let inputs = if swap { [b, a] } else { [a, b] };
        let (a, b) = (self.in_register(inputs[0], &inputs), self.operand(inputs[1], &inputs));
        self.consume(&inputs);
        let to = self.claim(result, &inputs);
        self.operations.push(Operation::Binary { logic, to, a, b });
    }

    fn ternary(&mut self, result: usize, table: u8, inputs: &[usize]) {
        // The first operand is overwritten, so it is best one at its last use; the third may be in memory.
        let mut order: Vec<usize> = (0..inputs.len()).collect();
        order.sort_by_key(|&input| {
            let value = &self.values[inputs[input]];
            (value.register.is_none(), value.uses.len() > 1)
        });
        let last = order.len() - 1;
        let [first, second, third] = [0, last.min(1), last].map(|place| inputs[order[place]]);
        let mut tables = [0; 3];
        order
            .iter()
            .enumerate()
            .for_each(|(place, &input)| tables[input] = INPUT_TABLES[2 - place]);

        let (b, c) = (self.in_register(second, inputs), self.operand(third, inputs));
        let a = match (self.values[first].register, self.values[first].uses.len()) {
            (Some(register), 1) => self.assign(register, result),
            _ => {
                let from = self.location(first);
                let to = self.claim(result, inputs);
                self.operations.push(Operation::Move { to, from });
                to
            }
        };
        self.consume(inputs);
        self.operations.push(Operation::Ternary { table: compose(table, &tables), a, b, c });
    }

    fn consume(&mut self, inputs: &[usize]) {
        for &input in inputs {
            self.values[input].uses.pop();
        }
    }

    fn location(&self, value: usize) -> Operand {
        let Value { register, home, .. } = self.values[value];
        register
            .map(Operand::Register)
            .or(home.map(Operand::Memory))
            .expect("a value is computed before it is read")
    }

    fn operand(&mut self, value: usize, keep: &[usize]) -> Operand {
        let is_needed_again = self.values[value].uses.len() > 1;
        if self.target.native && !(is_needed_again && self.free_register().is_some()) {
            return self.location(value);
        }
        Operand::Register(self.in_register(value, keep))
    }

    fn in_register(&mut self, value: usize, keep: &[usize]) -> u16 {
        match self.location(value) {
            Operand::Register(register) => register,
            from => {
                let to = self.claim(value, keep);
                self.operations.push(Operation::Move { to, from });
                to
            }
        }
    }

    fn free_register(&self) -> Option<usize> {
        let unused = Some(self.held.len()).filter(|&next| next < self.target.registers);
        self.held.iter().position(|&value| self.values[value].uses.is_empty()).or(unused)
    }

    /// A register for `value`, taken from none of the values in `keep` that are still needed.
    fn claim(&mut self, value: usize, keep: &[usize]) -> u16 {
        let register = self.free_register().unwrap_or_else(|| self.evict(keep));
        if register == self.held.len() {
            self.held.push(value);
        }
        self.assign(register as u16, value)
    }

    fn assign(&mut self, register: u16, value: usize) -> u16 {
        let previous = std::mem::replace(&mut self.held[usize::from(register)], value);
        self.values[previous].register = None;
        self.values[value].register = Some(register);
        register
    }

    fn evict(&mut self, keep: &[usize]) -> usize {
        let candidates =
            self.held.iter().copied().enumerate().filter(|(_, value)| !keep.contains(value));
        let (register, value) = candidates
            .max_by_key(|&(_, value)| self.values[value].uses.last())
            .expect("there are more registers than one instruction reads");
        if self.values[value].home.is_none() {
            // A slot that `keep` is in may still be read by the instruction being made.
            let is_free =
                |other: &usize| self.values[*other].uses.is_empty() && !keep.contains(other);
            let slot = self.spilled.iter().position(is_free).unwrap_or(self.spilled.len());
            self.spilled.resize(self.spilled.len().max(slot + 1), value);
            self.spilled[slot] = value;
            let to = Address::Spill(slot as u16);
            self.values[value].home = Some(to);
            self.operations.push(Operation::Store { to, from: register as u16 });
        }
        register
    }
}

/// The instruction for a two-input truth table, and whether it takes the inputs swapped.
fn binary_logic(table: u8) -> Option<(Logic, bool)> {
    match table & 0xf {
        0b1000 => Some((Logic::And, false)),
        0b1110 => Some((Logic::Or, false)),
        0b0110 => Some((Logic::Xor, false)),
        0b0100 => Some((Logic::NotAnd, false)),
        0b0010 => Some((Logic::NotAnd, true)),
        _ => None,
    }
}
