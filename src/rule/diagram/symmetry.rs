//! Which rotations and reflections of the board leave a rule unchanged.

use super::cellwise::Cellwise;
use super::compare::{PROOF_BUDGET, are_equal};
use super::tally::Tally;
use crate::rule::{
    BlockNeighbors, Diagram, DiagramBuilder, Neighborhood, Offset, Question, Rule, Table,
    Transition,
};

impl Rule {
    /// `outer-totalistic`, `isotropic`, `none`, `reflect`, or `rotateN` with or without `reflect`
    /// after it, on the rule's lattice. `None` if it cannot be decided.
    pub(crate) fn symmetry(&self) -> Option<String> {
        let diagram = self.to_diagram()?;
        let lattice =
            self.as_table().map_or(self.lattice, |table| BlockNeighbors::of(table).lattice());
        let full = lattice.turns();
        let turn = |offset: Offset, _| offset.turned(lattice);
        let keeps = |turns: usize, reflects: bool| {
            let reflect =
                |cell: Offset| if reflects { Offset::new(cell.dy, cell.dx) } else { cell };
            self.is_invariant(|cell| (0..turns).fold(reflect(cell), turn))
        };
        let first_kept = |turns: std::ops::Range<usize>, reflects| {
            turns
                .map(|turns| Some(keeps(turns, reflects)?.then_some(turns)))
                .find(|kept| *kept != Some(None))
                .unwrap_or(Some(None))
        };
        let rotations = full / first_kept(1..full / 2 + 1, false)?.unwrap_or(full);
        let reflects = first_kept(0..full / rotations, true)?.is_some();
        Some(match (rotations, reflects) {
            (1, false) => "none".into(),
            (1, true) => "reflect".into(),
            (_, false) => format!("rotate{rotations}"),
            (_, true) if rotations < full => format!("rotate{rotations}reflect"),
            _ if is_totalistic(self.states, &diagram)? => "outer-totalistic".into(),
            _ => "isotropic".into(),
        })
    }

    /// Whether a rotation or reflection of the board leaves the rule unchanged. `None` if that
    /// cannot be decided.
    pub(crate) fn is_invariant(&self, motion: impl Fn(Offset) -> Offset) -> Option<bool> {
        if let Some(table) = self.as_table()
            && Offset::BLOCK.into_iter().all(|cell| motion(cell).reach() <= 1)
        {
            return Some(
                (0..512).all(|index| table.get(index) == table.get(Table::moved(index, &motion))),
            );
        }
        let diagram = self.to_diagram()?;
        let neighborhood = diagram.neighborhood();
        let keeps_shape = neighborhood.offsets().all(|cell| neighborhood.contains(motion(cell)));
        match self.transition() {
            Transition::Threshold(_) => Some(keeps_shape),
            _ if keeps_shape && asks_only_counts(&diagram) => Some(true),
            _ => are_equal(self.states, &diagram, &moved(&diagram, motion)),
        }
    }
}

fn asks_only_counts(diagram: &Diagram) -> bool {
    !diagram.nodes().iter().any(|node| node.question.asks_for_a_neighbor())
}

fn is_totalistic(states: u16, diagram: &Diagram) -> Option<bool> {
    if asks_only_counts(diagram) {
        return Some(true);
    }
    let mut form = Cellwise::covering(states, &[diagram], PROOF_BUDGET);
    let root = form.add(diagram)?;
    let support = form.support(root);
    Some(Tally::new(&mut form, root, &support).is_some())
}

/// The diagram that looks at `motion(cell)` wherever this one looks at `cell`.
fn moved(diagram: &Diagram, motion: impl Fn(Offset) -> Offset) -> Diagram {
    let mut builder = DiagramBuilder::default();
    for fault in diagram.faults() {
        builder.fail(fault.clone());
    }
    // Distinct nodes stay distinct, so each keeps its index.
    for node in diagram.nodes() {
        let question = match node.question {
            Question::State(cell) => Question::State(motion(cell)),
            other => other,
        };
        builder.ask(question, &node.next);
    }
    let neighborhood = Neighborhood::from_offsets(diagram.neighborhood().offsets().map(&motion));
    builder.finish(neighborhood, diagram.root())
}
