//! Rules as plain data, and the notations that spell them.

mod appearance;
mod blocks;
mod diagram;
mod edit;
mod explain;
mod function;
mod golly;
pub(crate) mod ir;
mod line;
mod machines;
mod marked;
mod model;
mod neighborhood;
mod notation;
mod phases;
mod sample;
mod table;
#[cfg(test)]
mod tests;
mod threshold;
mod weighted;

use std::sync::{Arc, OnceLock};

use crate::base::{Cancel, Error, Lattice};
use appearance::Appearance;
pub(crate) use blocks::BlockTable;
pub(crate) use diagram::{Diagram, DiagramBuilder, Difference, Node, Question, Step};
pub(crate) use edit::Letter;
pub(crate) use edit::Toggle;
pub(crate) use function::{CellFunction, Generation, OwnView, Place, Site, Surroundings, Tour};
pub(crate) use golly::Listed;
use ir::Formula;
use marked::{Marking, Marks};
pub(crate) use model::{Edge, Kernel, Model, Pass, Update};
pub(crate) use neighborhood::{Neighborhood, Offset};
pub(crate) use notation::{is_only_an_alias, well_known};
use table::BlockNeighbors;
pub(crate) use table::{Table, hensel};
pub(crate) use threshold::Threshold;
pub(crate) use weighted::Weighted;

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
    /// The Lua function that it was written as, and its formula if the transition is another form.
    function: Option<Arc<dyn CellFunction>>,
    formula: Option<Formula>,
    proven: Arc<Proven>,
}

/// What takes a proof to find out, kept from its first use.
#[derive(Debug, Default)]
struct Proven {
    spelling: OnceLock<Option<notation::Spelling>>,
    /// What a Lua function on triangles is, if it only counts.
    on_triangles: OnceLock<Option<Rule>>,
    marking: OnceLock<Option<Marking>>,
}

/// How a cell's next state is found, in the simplest form that expresses the rule.
#[derive(Clone, Debug)]
pub(crate) enum Transition {
    /// Life and its relatives on the 3x3 block. With more than 2 states it is a Generations rule.
    Table(Table),
    /// Larger than Life and HROT. With more than 2 states, cells decay as in Generations.
    Threshold(Threshold),
    /// The same with weights, or on triangles.
    Weighted(Weighted),
    /// Two rules that take turns, by generation.
    Alternating([Rule; 2]),
    /// A table whose diagram takes too long to build.
    Listed(Listed),
    /// Any other rule with few enough cases to list.
    Diagram(Diagram),
    /// Arithmetic on the neighbours, the position and random draws.
    Formula(Formula),
    /// A function that only its interpreter can evaluate.
    Scripted(Neighborhood),
    Model(Arc<Model>),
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
            function: None,
            formula: None,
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
            Transition::Weighted(weighted) => weighted.range(),
            Transition::Alternating([even, odd]) => even.range().max(odd.range()),
            Transition::Listed(_) => 1,
            Transition::Diagram(diagram) => diagram.neighborhood().range(),
            Transition::Formula(formula) => formula.neighborhood().range(),
            Transition::Scripted(neighborhood) => neighborhood.range(),
            Transition::Model(model) => model.range(),
        }
    }

    /// As its author gave it, or else as its family has it. An upturned triangle sees it upside down.
    pub(crate) fn neighborhood(&self) -> Neighborhood {
        match (self.function(), self.transition()) {
            (Some(function), _) => function.neighborhood().clone(),
            (_, Transition::Table(table)) => BlockNeighbors::of(table).neighborhood(),
            (
                _,
                Transition::Threshold(Threshold { neighborhood, .. })
                | Transition::Scripted(neighborhood),
            ) => neighborhood.clone(),
            (_, Transition::Weighted(weighted)) => weighted.neighborhood(),
            (_, Transition::Alternating(phases)) => {
                let [even, odd] = phases.each_ref().map(Rule::neighborhood);
                Neighborhood::from_offsets(even.offsets().chain(odd.offsets()))
            }
            (_, Transition::Listed(listed)) => listed.neighborhood(),
            (_, Transition::Diagram(diagram)) => diagram.neighborhood().clone(),
            (_, Transition::Formula(formula)) => {
                self.marking().map_or(formula.neighborhood(), |marking| &marking.reach).clone()
            }
            (_, Transition::Model(model)) => model.neighborhood.clone(),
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

    /// Whether cells are born and survive by its notation, and any further states are dying ones.
    pub(crate) fn is_of_birth_and_survival(&self) -> bool {
        matches!(
            self.transition(),
            Transition::Table(_) | Transition::Threshold(_) | Transition::Weighted(_)
        )
    }

    /// The number of its states, if it is a Generations rule.
    pub(crate) fn generations_states(&self) -> Option<u16> {
        (self.states > 2 && self.is_of_birth_and_survival()).then_some(self.states)
    }

    pub(crate) fn is_compiled(&self) -> bool {
        match self.transition() {
            Transition::Model(model) => model.formulas().count() == model.passes.len(),
            other => !matches!(other, Transition::Scripted(_)),
        }
    }

    /// Whether it is compiled, and the same neighbourhood always gives the same state.
    pub(crate) fn is_deterministic(&self) -> bool {
        self.is_compiled() && !self.is_random() && !self.knows_its_place()
    }

    /// Whether it is known to make random draws.
    pub(crate) fn is_random(&self) -> bool {
        match self.transition() {
            Transition::Diagram(diagram) => diagram.is_random(),
            Transition::Formula(formula) => formula.is_random(),
            Transition::Model(model) => {
                model.uses(Update::Random) || model.formulas().any(Formula::is_random)
            }
            _ => false,
        }
    }

    /// Whether it is known to read its position, the generation or the grid's size.
    pub(crate) fn knows_its_place(&self) -> bool {
        match self.transition() {
            Transition::Formula(formula) => formula.knows_its_place(),
            Transition::Model(model) => model.formulas().any(Formula::knows_its_place),
            _ => false,
        }
    }

    /// Whether some neighbourhood may make it fail.
    pub(crate) fn can_fault(&self) -> bool {
        match self.transition() {
            Transition::Diagram(diagram) => !diagram.faults().is_empty(),
            Transition::Formula(formula) => formula.graph().can_fault(),
            _ => false,
        }
    }

    /// Whether it is compiled, and a cell with nothing around it is sure to stay in state 0.
    pub(crate) fn leaves_empty_space_empty(&self) -> bool {
        match self.transition() {
            Transition::Table(table) => !table.get(0),
            Transition::Threshold(threshold) => !threshold.birth[0],
            Transition::Weighted(_) | Transition::Listed(_) => {
                self.next_state(|_| 0, |_| 0) == Ok(0)
            }
            Transition::Alternating(phases) => phases.iter().all(Rule::leaves_empty_space_empty),
            Transition::Diagram(diagram) => diagram.leaves_empty_space_empty(),
            Transition::Formula(formula) => formula.leaves_empty_space_empty(),
            Transition::Scripted(_) | Transition::Model(_) => false,
        }
    }

    /// The next state of the cell (0, 0) in generation 0, given the state at each offset from it and
    /// its random draws by number.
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
            Transition::Weighted(weighted) => weighted.lives(state, weighted.sum(state_at)),
            Transition::Listed(listed) => return Ok(listed.next_state(state_at)),
            Transition::Diagram(diagram) => {
                return diagram.evaluate(state_at, draw).map_err(Error::clone);
            }
            Transition::Formula(_)
            | Transition::Scripted(_)
            | Transition::Model(_)
            | Transition::Alternating(_) => {
                let cell =
                    Surroundings { state_at: &state_at, draw: &draw, place: Place::default() };
                return self.next_state_of(&cell, &Cancel::new());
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
