//! The circuit of a rule.

use std::collections::BTreeSet;

use super::graph::{Circuit, Signal};
use super::synthesis::{self, Effort};
use crate::kernel::planes_for;
use crate::rule::{Diagram, Offset, Question, Rule, Step, Table, Transition, decay};

/// Past this many nodes, tables of bytes are faster than a circuit.
const MAX_NODES: usize = 4000;

/// What the three lines that a circuit reads are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Orientation {
    /// North, middle and south.
    Rows,
    /// West, middle and east.
    Columns,
}

impl Orientation {
    /// The line that holds the cell at `offset`, and how far along it that cell is.
    fn locate(self, offset: Offset) -> (u8, i8) {
        let (across, along) =
            if self == Self::Rows { (offset.dy, offset.dx) } else { (offset.dx, offset.dy) };
        ((across + 1) as u8, along as i8)
    }
}

/// `None` if the rule is too wide, too large, random or able to fail.
pub(crate) fn from_rule(rule: &Rule, orientation: Orientation, effort: Effort) -> Option<Circuit> {
    let builder = Builder { circuit: Circuit::new(), states: rule.states(), orientation };
    match rule.transition() {
        Transition::Table(table) => Some(builder.table(table, effort)),
        Transition::Diagram(diagram)
            if rule.range() == 1 && rule.is_deterministic() && !rule.can_fault() =>
        {
            builder.diagram(diagram)
        }
        _ => None,
    }
}

struct Builder {
    circuit: Circuit,
    states: u16,
    orientation: Orientation,
}

impl Builder {
    fn state_bits(&mut self, offset: Offset) -> Vec<Signal> {
        let (line, shift) = self.orientation.locate(offset);
        (0..planes_for(self.states))
            .map(|plane| self.circuit.input(line, shift, plane as u8))
            .collect()
    }

    fn state_is(&mut self, offset: Offset, wanted: impl Fn(u8) -> bool) -> Signal {
        let bits = self.state_bits(offset);
        let wanted: Vec<bool> = (0..self.states).map(|state| wanted(state as u8)).collect();
        self.circuit.lookup(&bits, &wanted)
    }

    /// Those that make up whole columns across the lines first, which is what `sum` shares.
    fn in_summing_order(&self, offsets: impl Iterator<Item = Offset>) -> Vec<Offset> {
        let mut offsets: Vec<Offset> = offsets.collect();
        let shifts: Vec<i8> =
            offsets.iter().map(|&offset| self.orientation.locate(offset).1).collect();
        offsets.sort_by_key(|&offset| {
            let (line, shift) = self.orientation.locate(offset);
            (shifts.iter().filter(|&&other| other == shift).count() < 3, shift, line % 2, line)
        });
        offsets
    }

    fn table(mut self, table: &Table, effort: Effort) -> Circuit {
        let matters = |offset| {
            (0..512).any(|index| table.get(index) != table.get(index ^ Table::bit(offset)))
        };
        let offsets =
            self.in_summing_order(Offset::BLOCK.into_iter().filter(|&offset| matters(offset)));
        let cells: Vec<_> = offsets
            .into_iter()
            .map(|offset| (self.state_is(offset, |state| state == 1), Table::bit(offset)))
            .collect();
        let lives = synthesis::synthesize(&mut self.circuit, &cells, table, effort);

        let states = self.states;
        let can_live = self.state_is(Offset::CENTER, |state| state < 2);
        let lives = self.circuit.and(lives, can_live);
        for plane in 0..planes_for(states) {
            let decayed = self
                .state_is(Offset::CENTER, |state| decay(states, state, false) >> plane & 1 == 1);
            // A cell that lives is in state 1, where it would otherwise be in state 0 or 2.
            let output = match plane {
                0 => self.circuit.or(decayed, lives),
                1 => self.circuit.and(decayed, !lives),
                _ => decayed,
            };
            self.circuit.outputs.push(output);
        }
        self.circuit
    }

    /// Works down from the root, finding for each node the cells that get there.
    fn diagram(mut self, diagram: &Diagram) -> Option<Circuit> {
        let neighbors = self.in_summing_order(diagram.neighborhood().offsets());
        let mut reached = vec![Signal::FALSE; diagram.nodes().len()];
        self.circuit.outputs = vec![Signal::FALSE; planes_for(self.states)];
        self.arrive(&mut reached, diagram.root(), Signal::TRUE);
        for (index, node) in diagram.nodes().iter().enumerate().rev() {
            let (bits, answers) = self.answer(node.question, &neighbors)?;
            let steps: Vec<Step> = (0..answers).map(|answer| node.follow(answer)).collect();
            for &step in BTreeSet::from_iter(&steps) {
                let chosen = self
                    .circuit
                    .lookup(&bits, &steps.iter().map(|&other| other == step).collect::<Vec<_>>());
                let cells = self.circuit.and(reached[index], chosen);
                self.arrive(&mut reached, step, cells);
            }
            if self.circuit.nodes.len() > MAX_NODES {
                return None;
            }
        }
        Some(self.circuit)
    }

    fn arrive(&mut self, reached: &mut [Signal], step: Step, cells: Signal) {
        match step {
            Step::Ask(node) => {
                reached[node as usize] = self.circuit.or(reached[node as usize], cells)
            }
            Step::Become(state) => {
                for plane in crate::base::set_bits(state.into()) {
                    self.circuit.outputs[plane] =
                        self.circuit.or(self.circuit.outputs[plane], cells);
                }
            }
            Step::Fail(_) => {}
        }
    }

    /// The bits of the answer to `question`, and how many answers there are.
    fn answer(&mut self, question: Question, neighbors: &[Offset]) -> Option<(Vec<Signal>, usize)> {
        let states = usize::from(self.states);
        match question {
            Question::State(offset) => Some((self.state_bits(offset), states)),
            Question::Count(counted) => {
                let terms = neighbors
                    .iter()
                    .map(|&offset| self.state_is(offset, |state| state == counted))
                    .collect();
                Some((self.circuit.sum(vec![terms]), neighbors.len() + 1))
            }
            Question::Sum => {
                let cells: Vec<_> =
                    neighbors.iter().map(|&offset| self.state_bits(offset)).collect();
                let terms = (0..planes_for(self.states))
                    .map(|plane| cells.iter().map(|bits| bits[plane]).collect());
                Some((self.circuit.sum(terms.collect()), neighbors.len() * (states - 1) + 1))
            }
            Question::Chance { .. } => None,
        }
    }
}
