//! Any compiled rule as a diagram, so that one algorithm serves every family.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::rule::{
    Diagram, DiagramBuilder, Neighborhood, Offset, Question, Rule, Step, Table, Threshold,
    Transition, Weighted, decay,
};

impl Rule {
    /// `None` if it is not compiled, has too many cases, or is not the same for every cell and
    /// generation.
    pub(crate) fn to_diagram(&self) -> Option<Cow<'_, Diagram>> {
        let end = |state, lives| Step::Become(decay(self.states, state, lives));
        let mut builder = DiagramBuilder::default();
        let (neighborhood, [dead, alive]) = match self.transition() {
            _ if self.is_triangular() => return None,
            Transition::Scripted(_) | Transition::Model(_) | Transition::Alternating(_) => {
                return None;
            }
            Transition::Listed(listed) => return listed.diagram().map(Cow::Borrowed),
            Transition::Weighted(weighted) => {
                return weighted_diagram(self.states, weighted).map(Cow::Owned);
            }
            Transition::Formula(_) => return self.explored()?.to_diagram(),
            Transition::Diagram(diagram) => return Some(Cow::Borrowed(diagram)),
            Transition::Threshold(Threshold { neighborhood, birth, survival }) => {
                let by_count = [(0, birth), (1, survival)].map(|(state, lives)| {
                    let next: Vec<Step> = lives.iter().map(|&lives| end(state, lives)).collect();
                    builder.ask(Question::Count(1), &next)
                });
                (neighborhood.clone(), by_count)
            }
            Transition::Table(table) => {
                // The last cell of the block is the lowest bit of an index.
                let state = |index| u8::from(index & Table::CENTER != 0);
                let mut steps: Vec<Step> =
                    (0..512).map(|index| end(state(index), table.get(index))).collect();
                for cell in Offset::BLOCK.into_iter().rev().filter(|&cell| cell != Offset::CENTER) {
                    let bit = Table::bit(cell);
                    for index in
                        (0..512).filter(|index| index & !Table::CENTER & (2 * bit - 1) == 0)
                    {
                        let next = [steps[index], steps[index | bit], steps[index]];
                        steps[index] = builder.ask(Question::State(cell), &next);
                    }
                }
                (Neighborhood::moore(1), [steps[0], steps[Table::CENTER]])
            }
        };
        let dying = (2..self.states).map(|state| end(state as u8, false));
        let next: Vec<Step> = [dead, alive].into_iter().chain(dying).collect();
        let root = builder.ask(Question::State(Offset::CENTER), &next);
        Some(Cow::Owned(builder.finish(neighborhood, root)))
    }
}

fn weighted_diagram(states: u16, weighted: &Weighted) -> Option<Diagram> {
    let weights = FxHashMap::from_iter(weighted.weights.iter().copied());
    let cells =
        Vec::from_iter([Offset::CENTER].into_iter().chain(weighted.neighborhood().offsets()));
    let see = |&(own, sum): &(u8, i64), cell, state| {
        let own = if cell == Offset::CENTER { state } else { own };
        let term = weights.get(&cell).unwrap_or(&0) * weighted.state_weights[usize::from(state)];
        (own, if own < 2 { sum + term } else { 0 })
    };
    Diagram::folding(states, &cells, (0, 0), see, |&(own, sum)| {
        decay(states, own, weighted.lives(own, sum))
    })
}
