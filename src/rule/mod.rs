//! Rules as plain data, and the notations that spell them.

mod appearance;
mod diagram;
mod edit;
mod explain;
mod golly;
mod neighborhood;
mod notation;
mod table;
#[cfg(test)]
mod tests;
mod threshold;

use std::sync::{Arc, OnceLock};

use crate::base::{Error, Lattice};
use appearance::Appearance;
pub(crate) use diagram::{Diagram, DiagramBuilder, Difference, Node, Question, Step};
pub(crate) use edit::Toggle;
pub(crate) use neighborhood::{Neighborhood, Offset};
pub(crate) use notation::well_known;
use table::BlockNeighbors;
pub(crate) use table::{Table, hensel};
pub(crate) use threshold::Threshold;

/// A cellular automaton's rule, however it was written. Cloning is cheap.
///
/// ```
/// let rule: rulelab::Rule = "Star Wars".parse()?;
/// assert_eq!((rule.states(), rule.range()), (4, 1));
/// assert_eq!(rule.canonical().as_deref(), Some("345/2/4"));
/// # Ok::<(), rulelab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rule {
    states: u16,
    transition: Arc<Transition>,
    lattice: Lattice,
    appearance: Appearance,
    /// The table that it was read from, whose lines explain it.
    cases: Option<Arc<golly::Cases>>,
    proven: Arc<Proven>,
}

/// What takes a proof to find out, kept from its first use.
#[derive(Debug, Default)]
struct Proven {
    spelling: OnceLock<Option<notation::Spelling>>,
    history_base: OnceLock<Option<(Table, BlockNeighbors)>>,
}

/// How a cell's next state is found, in the simplest form that expresses the rule.
#[derive(Clone, Debug)]
pub(crate) enum Transition {
    /// Life and its relatives on the 3x3 block. With more than 2 states it is a Generations rule.
    Table(Table),
    /// Larger than Life and HROT. With more than 2 states, cells decay as in Generations.
    Threshold(Threshold),
    /// Anything else that is compiled.
    Diagram(Diagram),
    /// A function that only its interpreter can evaluate.
    Scripted(Neighborhood),
}

impl Rule {
    /// A rule that runs exactly as `transition` says, with no search for a simpler form.
    pub(crate) fn new(states: u16, transition: Transition) -> Rule {
        Rule {
            states,
            transition: Arc::new(transition),
            lattice: Lattice::Square,
            appearance: Appearance::default(),
            cases: None,
            proven: Arc::default(),
        }
    }

    /// The rule that `diagram` computes, in its simplest form.
    pub(crate) fn from_diagram(states: u16, diagram: Diagram) -> Rule {
        diagram::simplify::simplest(states, &diagram).with_lattice(diagram.neighborhood().lattice())
    }

    /// A rule on the 3x3 block; with more than 2 states, a Generations rule.
    pub(crate) fn from_table(states: u16, table: Table) -> Rule {
        Rule::new(states, Transition::Table(table))
    }

    /// Conway's Life, B3/S23.
    pub fn conway() -> Rule {
        Rule::from_table(2, Table::conway())
    }

    /// The number of states, from 2 to 256.
    pub fn states(&self) -> u16 {
        self.states
    }

    /// How far away a cell's farthest neighbour is, along either axis.
    pub fn range(&self) -> u32 {
        match self.transition() {
            Transition::Table(_) => 1,
            Transition::Threshold(threshold) => threshold.neighborhood.range(),
            Transition::Diagram(diagram) => diagram.neighborhood().range(),
            Transition::Scripted(neighborhood) => neighborhood.range(),
        }
    }

    /// The shape of its cells, which decides its symmetries and how it is drawn.
    pub(crate) fn lattice(&self) -> Lattice {
        self.lattice
    }

    pub(crate) fn with_lattice(self, lattice: Lattice) -> Rule {
        Rule { lattice, ..self }
    }

    pub(crate) fn transition(&self) -> &Transition {
        &self.transition
    }

    pub(crate) fn as_table(&self) -> Option<&Table> {
        match self.transition() {
            Transition::Table(table) => Some(table),
            _ => None,
        }
    }

    pub(crate) fn is_compiled(&self) -> bool {
        !matches!(self.transition(), Transition::Scripted(_))
    }

    /// Whether it is compiled and never asks for a random draw.
    pub(crate) fn is_deterministic(&self) -> bool {
        match self.transition() {
            Transition::Diagram(diagram) => !diagram.is_random(),
            _ => self.is_compiled(),
        }
    }

    /// Whether some neighbourhood may make it fail.
    pub(crate) fn can_fault(&self) -> bool {
        matches!(self.transition(), Transition::Diagram(diagram) if !diagram.faults().is_empty())
    }

    /// Whether it is compiled, and a cell with nothing around it is sure to stay in state 0.
    pub(crate) fn leaves_empty_space_empty(&self) -> bool {
        match self.transition() {
            Transition::Table(table) => !table.get(0),
            Transition::Threshold(threshold) => !threshold.birth[0],
            Transition::Diagram(diagram) => diagram.leaves_empty_space_empty(),
            Transition::Scripted(_) => false,
        }
    }

    /// What the rule means: the next state of a cell, given the state at each offset from it and
    /// its random draws by number. Every fast path is tested against this.
    pub(crate) fn next_state(
        &self,
        state_at: impl Fn(Offset) -> u8,
        draw: impl Fn(u32) -> u32,
    ) -> Result<u8, Error> {
        let state = state_at(Offset::CENTER);
        let lives = match self.transition() {
            Transition::Table(table) => table.get(Table::index(|offset| state_at(offset) == 1)),
            Transition::Threshold(Threshold { neighborhood, birth, survival }) => {
                let count = neighborhood.offsets().filter(|&offset| state_at(offset) == 1).count();
                if state == 1 { survival[count] } else { birth[count] }
            }
            Transition::Diagram(diagram) => {
                return diagram.evaluate(state_at, draw).map_err(Error::clone);
            }
            Transition::Scripted(_) => {
                return Err(Error::new("this rule runs only in the Lua interpreter"));
            }
        };
        Ok(decay(self.states, state, lives))
    }
}

/// The next state in a Generations rule, where `lives` says whether the cell is born or survives.
/// With 2 states it is `lives` itself.
pub(crate) fn decay(states: u16, state: u8, lives: bool) -> u8 {
    match (state, lives) {
        (0 | 1, true) => 1,
        (0, false) => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    }
}
