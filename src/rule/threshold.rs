//! Rules that count the live cells of a wide neighbourhood.

use super::{Neighborhood, Offset, Rule, Table, Transition};

/// Birth and survival by the number of neighbours in state 1, the cell itself not counted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Threshold {
    pub neighborhood: Neighborhood,
    /// Indexed by that number, from 0 to the neighbourhood's size.
    pub birth: Vec<bool>,
    pub survival: Vec<bool>,
}

impl Threshold {
    /// The same rule, if the table only counts the cells that it depends on.
    pub(super) fn of_table(table: &Table) -> Option<Threshold> {
        let neighborhood = table.neighborhood();
        let first = |live: usize| neighborhood.offsets().take(live).map(Table::bit).sum::<usize>();
        let [birth, survival] = [0, Table::CENTER].map(|center| {
            (0..=neighborhood.size()).map(|live| table.get(center | first(live))).collect()
        });
        let threshold = Threshold { neighborhood, birth, survival };
        (threshold.table() == *table).then_some(threshold)
    }

    /// What it does on the 3x3 block, with no live cell beyond.
    fn table(&self) -> Table {
        let near = Offset::BLOCK.into_iter().filter(|&offset| self.neighborhood.contains(offset));
        let mask: usize = near.map(Table::bit).sum();
        Table::from_fn(|index| {
            let lives = if index & Table::CENTER == 0 { &self.birth } else { &self.survival };
            lives[(index & mask).count_ones() as usize]
        })
    }
}

impl Rule {
    /// The rule that `threshold` describes, in its simplest form.
    pub(super) fn from_threshold(states: u16, threshold: Threshold) -> Rule {
        let Threshold { neighborhood, birth, survival } = &threshold;
        let is_constant = |lives: &[bool]| lives.iter().all(|&one| one == lives[0]);
        if neighborhood.range() > 1 && !(is_constant(birth) && is_constant(survival)) {
            return Rule::new(states, Transition::Threshold(threshold));
        }
        Rule::from_table(states, threshold.table())
    }
}

/// The runs of counts that are set.
pub(super) fn runs(flags: &[bool]) -> Vec<(usize, usize)> {
    let mut runs = Vec::new();
    let mut start = 0;
    for run in flags.chunk_by(|a, b| a == b) {
        if run[0] {
            runs.push((start, start + run.len() - 1));
        }
        start += run.len();
    }
    runs
}
