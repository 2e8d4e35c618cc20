//! Putting a circuit's instructions in order, for one position along the line.

use rustc_hash::FxHashMap;

use super::graph::{Circuit, Node, Signal, Tap};
use super::mapping::{self, Cut, INPUT_TABLES};
use crate::simd::gates::{Address, Target};

/// A value is named by the index of the task that makes it.
#[derive(Clone, Debug)]
pub(super) enum Task {
    Load(Address),
    Ones,
    /// Bit `a + 2b + 4c` of `table`.
    Compute {
        table: u8,
        inputs: Vec<usize>,
    },
    Store(Address, usize),
}

pub(super) struct Schedule {
    /// Provides what the first position would have had carried over.
    pub prologue: Vec<Task>,
    pub body: Vec<Task>,
    /// How many values each position leaves for the next two.
    pub carried: usize,
}

pub(super) fn schedule(circuit: &Circuit, target: Target) -> Schedule {
    let cuts = mapping::map(circuit, if target.ternary { 3 } else { 2 });
    let carries = if target.native { find_carries(circuit, &cuts) } else { FxHashMap::default() };
    let start = |carries| Scheduler {
        circuit,
        cuts: &cuts,
        carries,
        done: FxHashMap::default(),
        tasks: Vec::new(),
    };

    let mut body = start(Some(&carries));
    for (plane, &output) in circuit.outputs.iter().enumerate() {
        let value = body.signal(output);
        body.tasks.push(Task::Store(Address::Output { plane: plane as u8 }, value));
    }
    let mut prologue = start(None);
    for (&node, carry) in &carries {
        // Later positions need this one's value even if it has no use for it itself.
        body.value(Tap { node, shift: carry.newest });
        for shift in carry.oldest..carry.newest {
            let value = prologue.value(Tap { node, shift });
            prologue.tasks.push(Task::Store(carry.address(shift), value));
        }
    }
    Schedule { prologue: prologue.tasks, body: body.tasks, carried: carries.len() }
}

/// A gate that is needed at several shifts. Only the newest is computed; the others are what
/// earlier positions computed.
struct Carry {
    slot: u16,
    oldest: i8,
    newest: i8,
}

impl Carry {
    fn address(&self, shift: i8) -> Address {
        Address::Carried { slot: self.slot, age: (self.newest - shift) as u8 }
    }
}

fn find_carries(circuit: &Circuit, cuts: &[Cut]) -> FxHashMap<u32, Carry> {
    let mut needed: Vec<Option<(i8, i8)>> = vec![None; cuts.len()];
    let need = |needed: &mut [Option<(i8, i8)>], Tap { node, shift }| {
        let (oldest, newest) = needed[node as usize].unwrap_or((shift, shift));
        needed[node as usize] = Some((oldest.min(shift), newest.max(shift)));
    };
    circuit.outputs.iter().for_each(|output| need(&mut needed, output.tap));
    let mut carries = FxHashMap::default();
    for (node, cut) in cuts.iter().enumerate().rev().filter(|(_, cut)| !cut.inputs.is_empty()) {
        let Some((oldest, newest)) = needed[node] else { continue };
        cut.inputs.iter().for_each(|input| need(&mut needed, input.shifted(newest)));
        if oldest < newest {
            carries.insert(node as u32, Carry { slot: carries.len() as u16, oldest, newest });
        }
    }
    carries
}

struct Scheduler<'a> {
    circuit: &'a Circuit,
    cuts: &'a [Cut],
    carries: Option<&'a FxHashMap<u32, Carry>>,
    done: FxHashMap<Tap, usize>,
    tasks: Vec<Task>,
}

impl Scheduler<'_> {
    fn add(&mut self, task: Task) -> usize {
        self.tasks.push(task);
        self.tasks.len() - 1
    }

    fn xor(&mut self, a: usize, b: usize) -> usize {
        self.add(Task::Compute { table: INPUT_TABLES[0] ^ INPUT_TABLES[1], inputs: vec![a, b] })
    }

    fn signal(&mut self, signal: Signal) -> usize {
        let value = self.value(signal.tap);
        if !signal.negated {
            return value;
        }
        let ones = self.add(Task::Ones);
        self.xor(value, ones)
    }

    /// Depth first, which keeps few values alive at a time.
    fn value(&mut self, tap: Tap) -> usize {
        if let Some(&value) = self.done.get(&tap) {
            return value;
        }
        let carry = self.carries.and_then(|carries| carries.get(&tap.node));
        let value = match (self.circuit.nodes[tap.node as usize], carry) {
            (Node::False, _) => {
                let ones = self.add(Task::Ones);
                self.xor(ones, ones)
            }
            (Node::Input { line, plane }, _) => self.add(Task::Load(Address::Input {
                line,
                position: (tap.shift + 1) as u8,
                plane,
            })),
            (Node::Gate { .. }, Some(carry)) if tap.shift < carry.newest => {
                self.add(Task::Load(carry.address(tap.shift)))
            }
            (Node::Gate { .. }, _) => {
                let cut = &self.cuts[tap.node as usize];
                let inputs =
                    cut.inputs.iter().map(|input| self.value(input.shifted(tap.shift))).collect();
                let value = self.add(Task::Compute { table: cut.table, inputs });
                self.tasks.extend(carry.map(|carry| Task::Store(carry.address(tap.shift), value)));
                value
            }
        };
        self.done.insert(tap, value);
        value
    }
}
