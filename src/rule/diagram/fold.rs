//! The diagram of a function that takes in one cell after another.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::rule::{Diagram, DiagramBuilder, Neighborhood, Offset, Question, Step};

/// The most answers, before equal nodes are merged.
const MOST_ANSWERS: usize = 4_000_000;

impl Diagram {
    /// It asks for `cells`, at least one, in turn. `see` keeps of each answer what matters, and `end` gives the
    /// next state. `None` if too much is kept.
    pub(in crate::rule) fn folding<Kept: Clone + Eq + Hash>(
        states: u16,
        cells: &[Offset],
        start: Kept,
        see: impl Fn(&Kept, Offset, u8) -> Kept,
        end: impl Fn(&Kept) -> u8,
    ) -> Option<Diagram> {
        let (mut level, mut answers) = (vec![start], 0);
        // For each cell, and each way there and state: the number of the way on.
        let mut links: Vec<Vec<u32>> = Vec::new();
        for &cell in cells {
            answers += level.len() * usize::from(states);
            (answers <= MOST_ANSWERS).then_some(())?;
            let mut link = Vec::with_capacity(level.len() * usize::from(states));
            let (before, mut numbers) = (std::mem::take(&mut level), FxHashMap::default());
            for kept in &before {
                let after = (0..states).map(|state| see(kept, cell, state as u8));
                // After the last cell, the way on is simply the next state.
                if links.len() + 1 == cells.len() {
                    link.extend(after.map(|kept| u32::from(end(&kept))));
                    continue;
                }
                link.extend(after.map(|kept| {
                    *numbers.entry(kept).or_insert_with_key(|kept: &Kept| {
                        level.push(kept.clone());
                        level.len() as u32 - 1
                    })
                }));
            }
            links.push(link);
        }
        let mut builder = DiagramBuilder::default();
        let ends = (0..=u8::MAX).map(Step::Become).collect();
        let root = builder.link(states, cells, &links, ends);
        Some(builder.finish(Neighborhood::from_offsets(cells.iter().copied()), root))
    }
}

impl DiagramBuilder {
    /// The root of the nodes that `links` describe, whose last ways on lead to `ends`.
    pub(super) fn link(
        &mut self,
        states: u16,
        cells: &[Offset],
        links: &[Vec<u32>],
        ends: Vec<Step>,
    ) -> Step {
        links.iter().zip(cells).rfold(ends, |steps, (link, &cell)| {
            let next = Vec::from_iter(link.iter().map(|&number| steps[number as usize]));
            next.chunks(states.into()).map(|next| self.ask(Question::State(cell), next)).collect()
        })[0]
    }
}
