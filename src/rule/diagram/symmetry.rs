//! Which rotations and reflections of the board leave a rule unchanged.

use std::collections::BTreeSet;

use super::cellwise::Cellwise;
use super::compare::{PROOF_BUDGET, are_equal};
use super::tally::Tally;
use crate::base::Lattice;
use crate::rule::{
    BlockNeighbors, Diagram, DiagramBuilder, Neighborhood, Offset, Question, Rule, Table,
    Threshold, Transition, Weighted,
};

impl Rule {
    /// `outer-totalistic`, `isotropic`, `none`, `reflect`, or `rotateN` with or without `reflect`
    /// after it, on the rule's lattice. `None` if it cannot be decided.
    pub(crate) fn symmetry(&self) -> Option<String> {
        let parts = self.plain_parts()?;
        let lattice =
            self.as_table().map_or(self.lattice, |table| BlockNeighbors::of(table).lattice());
        let full = lattice.turns();
        let keeps = |turns: usize, reflects: bool| all_keep(&parts, lattice, reflects, turns);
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
            _ if all(parts.iter().map(Rule::is_totalistic))? => "outer-totalistic".into(),
            _ => "isotropic".into(),
        })
    }

    /// The motions of [`Lattice::moved`] that are proved to leave the rule unchanged.
    pub(crate) fn symmetries(&self) -> Vec<(bool, usize)> {
        let parts = self.plain_parts();
        let is_kept = |&(reflects, turns): &(bool, usize)| {
            (reflects, turns) == (false, 0)
                || parts.as_ref().and_then(|parts| all_keep(parts, self.lattice, reflects, turns))
                    == Some(true)
        };
        let turns = |reflects| (0..self.lattice.turns()).map(move |turns| (reflects, turns));
        turns(false).chain(turns(true)).filter(is_kept).collect()
    }

    /// Rules that are the same for every cell and generation, and have its symmetries in common.
    fn plain_parts(&self) -> Option<Vec<Rule>> {
        let parts = self.phases().iter().map(|rule| match rule.transition() {
            Transition::Formula(_)
                if let Some(marking) = rule.marking().filter(|marking| marking.is_wide()) =>
            {
                let touches = Vec::from_iter((0..=marking.reach.size()).map(|count| count > 0));
                let touching = Threshold {
                    neighborhood: marking.reach.clone(),
                    birth: touches.clone(),
                    survival: touches,
                };
                Some(vec![marking.base.upright()?, Rule::from_threshold(2, touching)])
            }
            _ => Some(vec![rule.upright()?]),
        });
        Some(parts.collect::<Option<Vec<_>>>()?.concat())
    }

    fn is_totalistic(&self) -> Option<bool> {
        if let Transition::Weighted(weighted) = self.transition() {
            let neighbors = weighted.weights.iter().filter(|one| one.0 != Offset::CENTER);
            return Some(BTreeSet::from_iter(neighbors.map(|one| one.1)).len() <= 1);
        }
        is_totalistic(self.states, &*self.to_diagram()?)
    }

    /// `None` if it cannot be decided.
    fn is_invariant(&self, motion: impl Fn(Offset) -> Offset) -> Option<bool> {
        if let Transition::Weighted(Weighted { weights, .. }) = self.transition() {
            return Some(
                weights
                    .iter()
                    .all(|&(cell, weight)| weights.binary_search(&(motion(cell), weight)).is_ok()),
            );
        }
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

fn all(verdicts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    { verdicts }.find(|verdict| *verdict != Some(true)).unwrap_or(Some(true))
}

fn all_keep(parts: &[Rule], lattice: Lattice, reflects: bool, turns: usize) -> Option<bool> {
    // To an upturned triangle, the board turns the other way.
    let back = (lattice == Lattice::Triangular).then(|| lattice.turns() - turns);
    let ways = [turns].into_iter().chain(back);
    all(ways.flat_map(|turns| {
        parts.iter().map(move |part| part.is_invariant(|cell| cell.moved(lattice, reflects, turns)))
    }))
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
pub(super) fn moved(diagram: &Diagram, motion: impl Fn(Offset) -> Offset) -> Diagram {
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
