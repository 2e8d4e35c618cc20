//! A graph of two-input gates, in which negation and looking along the line are free.

use std::ops::Not;

use rustc_hash::FxHashMap;

/// A node's value, `shift` positions along the line from the cell being computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Tap {
    pub node: u32,
    pub shift: i8,
}

impl Tap {
    pub fn shifted(self, by: i8) -> Tap {
        Tap { shift: self.shift + by, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Signal {
    pub tap: Tap,
    pub negated: bool,
}

impl Signal {
    pub const FALSE: Signal = Signal { tap: Tap { node: 0, shift: 0 }, negated: false };
    pub const TRUE: Signal = Signal { negated: true, ..Signal::FALSE };

    pub fn negated_if(self, negate: bool) -> Signal {
        Signal { negated: self.negated ^ negate, ..self }
    }
}

impl Not for Signal {
    type Output = Signal;
    fn not(self) -> Signal {
        self.negated_if(true)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    False,
    Input {
        line: u8,
        plane: u8,
    },
    /// Bit `a + 2b` of `table`. Bit 0 is clear, so that it is one instruction on any CPU. The larger
    /// shift is 0, so that the same gate at neighbouring positions is the same node.
    Gate {
        table: u8,
        inputs: [Tap; 2],
    },
}

/// Nodes refer only to earlier nodes.
#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    pub(super) nodes: Vec<Node>,
    known: FxHashMap<Node, u32>,
    /// One for each plane of the next state.
    pub(super) outputs: Vec<Signal>,
}

impl Circuit {
    pub(super) fn new() -> Circuit {
        Circuit { nodes: vec![Node::False], known: FxHashMap::default(), outputs: Vec::new() }
    }

    fn intern(&mut self, node: Node, shift: i8) -> Signal {
        let node = *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() as u32 - 1
        });
        Signal { tap: Tap { node, shift }, negated: false }
    }

    pub(super) fn input(&mut self, line: u8, shift: i8, plane: u8) -> Signal {
        self.intern(Node::Input { line, plane }, shift)
    }

    fn gate(&mut self, logic: fn(bool, bool) -> bool, a: Signal, b: Signal) -> Signal {
        let swapped = a.tap > b.tap;
        let (first, second) = if swapped { (b.tap, a.tap) } else { (a.tap, b.tap) };
        let value = |first: bool, second: bool| {
            let (x, y) = if swapped { (second, first) } else { (first, second) };
            logic(x ^ a.negated, y ^ b.negated)
        };
        let at_rest = value(false, false);
        if first == second || first == Signal::FALSE.tap {
            let varies = value(first == second, true) != at_rest;
            return Signal {
                tap: if varies { second } else { Signal::FALSE.tap },
                negated: at_rest,
            };
        }
        let table =
            (1..4).map(|row| u8::from(value(row & 1 != 0, row & 2 != 0) != at_rest) << row).sum();
        let shift = first.shift.max(second.shift);
        let inputs = [first.shifted(-shift), second.shifted(-shift)];
        self.intern(Node::Gate { table, inputs }, shift).negated_if(at_rest)
    }

    pub(super) fn and(&mut self, a: Signal, b: Signal) -> Signal {
        self.gate(|a, b| a & b, a, b)
    }

    pub(super) fn or(&mut self, a: Signal, b: Signal) -> Signal {
        self.gate(|a, b| a | b, a, b)
    }

    pub(super) fn xor(&mut self, a: Signal, b: Signal) -> Signal {
        self.gate(|a, b| a ^ b, a, b)
    }

    pub(super) fn select(&mut self, condition: Signal, yes: Signal, no: Signal) -> Signal {
        if yes == no {
            yes
        } else if yes == !no {
            self.xor(condition, no)
        } else if yes == Signal::TRUE || no == Signal::TRUE {
            !self.select(condition, !yes, !no)
        } else {
            let (yes, no) = (self.and(condition, yes), self.and(!condition, no));
            self.or(yes, no)
        }
    }

    /// The bits of a sum, lowest first, where `terms[n]` are the bits of weight 2^n.
    ///
    /// Terms are added three at a time in the order given. Given column by column, each column's
    /// sum is one pair of nodes, which is computed once and used at three positions.
    pub(super) fn sum(&mut self, mut terms: Vec<Vec<Signal>>) -> Vec<Signal> {
        let mut bits = Vec::new();
        while bits.len() < terms.len() {
            let mut queue =
                std::collections::VecDeque::from(std::mem::take(&mut terms[bits.len()]));
            while queue.len() > 1 {
                let [a, b, c] = [(); 3].map(|()| queue.pop_front().unwrap_or(Signal::FALSE));
                let odd = self.xor(a, b);
                let (both, odd_and_c) = (self.and(a, b), self.and(odd, c));
                queue.push_back(self.xor(odd, c));
                terms.resize(terms.len().max(bits.len() + 2), Vec::new());
                terms[bits.len() + 1].push(self.or(both, odd_and_c));
            }
            bits.push(queue.pop_front().unwrap_or(Signal::FALSE));
        }
        bits
    }

    /// `wanted[n]` where `bits`, lowest first, spell n. Numbers past the end cannot occur.
    pub(super) fn lookup(&mut self, bits: &[Signal], wanted: &[bool]) -> Signal {
        match bits.split_last() {
            Some((&top, rest)) if wanted.contains(&!wanted[0]) => {
                let (low, high) = wanted.split_at(wanted.len().min(1 << rest.len()));
                if low.starts_with(high) {
                    return self.lookup(rest, low);
                }
                let (no, yes) = (self.lookup(rest, low), self.lookup(rest, high));
                self.select(top, yes, no)
            }
            _ => Signal::FALSE.negated_if(wanted[0]),
        }
    }

    /// For each node, how many outputs and needed gates read it.
    pub(super) fn readers(&self) -> Vec<u32> {
        let mut readers = vec![0; self.nodes.len()];
        self.outputs.iter().for_each(|output| readers[output.tap.node as usize] += 1);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Node::Gate { inputs, .. } = node
                && readers[index] > 0
            {
                inputs.iter().for_each(|input| readers[input.node as usize] += 1);
            }
        }
        readers
    }

    /// The number of gates that the outputs need.
    pub fn gates(&self) -> usize {
        let needed = self.nodes.iter().zip(self.readers()).filter(|(_, readers)| *readers > 0);
        needed.filter(|(node, _)| matches!(node, Node::Gate { .. })).count()
    }
}
