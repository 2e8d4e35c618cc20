//! Any compiled rule as a diagram, so that one algorithm serves every family.

use std::borrow::Cow;

use crate::rule::{
    Diagram, DiagramBuilder, Neighborhood, Offset, Question, Rule, Step, Table, Threshold,
    Transition, decay,
};

impl Rule {
    /// `None` if it is not compiled, or has too many cases.
    pub(crate) fn to_diagram(&self) -> Option<Cow<'_, Diagram>> {
        let end = |state, lives| Step::Become(decay(self.states, state, lives));
        let mut builder = DiagramBuilder::default();
        let (neighborhood, [dead, alive]) = match self.transition() {
            Transition::Scripted(_) | Transition::Model(_) => return None,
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
