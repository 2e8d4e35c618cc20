//! Small changes to a rule: birth and survival toggles, and random mutation.

use super::notation::wolfram;
use super::table::hensel;
use super::{BlockNeighbors, Marking, Rule, Table, Weighted, threshold};
use crate::base::random::Random;

/// Whether the neighbourhoods with one count make a cell live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Toggle {
    Off,
    On,
    /// Some do and some do not.
    Mixed,
}

/// A toggle for each number of live neighbours, from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Toggles {
    pub birth: Vec<Toggle>,
    pub survival: Vec<Toggle>,
}

/// One way to arrange some live neighbours, up to turns and reflections.
pub(crate) struct Letter {
    pub name: char,
    class: usize,
    /// One such arrangement, as an index of a [`Table`].
    pub block: usize,
    pub lives: bool,
}

/// The indices of a table that one toggle stands for.
fn is_under(neighbors: BlockNeighbors, survival: bool, count: usize, index: usize) -> bool {
    (index & Table::CENTER != 0) == survival && neighbors.count(index) == count
}

impl Rule {
    /// `None` unless it is a rule of birth and survival.
    pub(crate) fn toggles(&self) -> Option<Toggles> {
        let toggle = |lives| if lives { Toggle::On } else { Toggle::Off };
        let [birth, survival] = if let Some(sums) = self.editable_sums() {
            [&sums.birth, &sums.survival]
                .map(|lives| lives.iter().map(|&one| toggle(one)).collect())
        } else {
            let (table, neighbors) = self.editable_table()?;
            [false, true].map(|survival| {
                let of_count = |count| {
                    let blocks =
                        (0..512).filter(|&index| is_under(neighbors, survival, count, index));
                    let toggles = blocks.map(|index| toggle(table.get(index)));
                    toggles.reduce(|a, b| if a == b { a } else { Toggle::Mixed })
                };
                (0..=8).map_while(of_count).collect()
            })
        };
        Some(Toggles { birth, survival })
    }

    /// With one toggle switched: off if it was on, otherwise on.
    pub(crate) fn toggled(&self, survival: bool, count: usize) -> Option<Rule> {
        let toggles = self.toggles()?;
        let lives =
            *(if survival { toggles.survival } else { toggles.birth }).get(count)? != Toggle::On;
        if let Some(mut edited) = self.editable_sums() {
            (if survival { &mut edited.survival } else { &mut edited.birth })[count] = lives;
            return Some(Rule::from_weighted(edited, self.lattice));
        }
        let (table, neighbors) = self.editable_table()?;
        let edited = |index| {
            if is_under(neighbors, survival, count, index) { lives } else { table.get(index) }
        };
        Some(self.with_table(Table::from_fn(edited), neighbors))
    }

    /// A rule one step away within its own family, and never by gaining or losing B0. `None`
    /// unless it is a rule of birth and survival. `by_letter` lets a rule that only counts become isotropic.
    pub(crate) fn mutated(&self, seed: u64, by_letter: bool) -> Option<Rule> {
        let mut random = Random::new(seed);
        let mut below = |bound: usize| random.below(bound as u64) as usize;
        if let Some(sums) = self.editable_sums() {
            let ends = movable_ends(&sums);
            let &(survival, count) = ends.get(below(ends.len()))?;
            return self.toggled(survival, count);
        }
        let (table, neighbors) = self.editable_table()?;
        let edited =
            if neighbors.counts(&table).is_some() && !(by_letter && table.classes().is_some()) {
                let choice = 1 + below(2 * neighbors.size() + 1);
                return self.toggled(choice > neighbors.size(), choice % (neighbors.size() + 1));
            } else if let Some(classes) = table.classes() {
                Table::from_classes(classes ^ 2 << below(hensel::CLASSES - 1))
            } else if let Some(number) = wolfram::number(&table) {
                wolfram::table(number ^ 2 << below(7))
            } else {
                let flipped = neighbors.indices().nth(1 + below((2 << neighbors.size()) - 1))?;
                Table::from_fn(|index| table.get(index) != (neighbors.trim(index) == flipped))
            };
        Some(self.with_table(edited, neighbors))
    }

    /// Hensel's neighbourhoods with this many live cells; none unless the rule is isotropic.
    pub(crate) fn letters(&self, survival: bool, count: usize) -> Vec<Letter> {
        let classes = self.editable_table().and_then(|(table, _)| table.classes());
        let letter = |(name, class): (char, usize)| {
            let block = (0..512).rfind(|&block| hensel::class_of(block) == class)?;
            Some(Letter { name, class, block, lives: classes? >> class & 1 == 1 })
        };
        hensel::letters(survival, count).filter_map(letter).collect()
    }

    pub(crate) fn with_letter_toggled(&self, letter: &Letter) -> Option<Rule> {
        let (table, neighbors) = self.editable_table()?;
        Some(self.with_table(Table::from_classes(table.classes()? ^ 1 << letter.class), neighbors))
    }

    fn editable_sums(&self) -> Option<Weighted> {
        self.as_table().is_none().then(|| self.to_weighted())?
    }

    /// Its table, or that of the rule which it marks.
    fn editable_table(&self) -> Option<(Table, BlockNeighbors)> {
        self.as_table()
            .map(|table| (*table, BlockNeighbors::of(table)))
            .or_else(|| self.marking()?.table())
    }

    fn with_table(&self, table: Table, neighbors: BlockNeighbors) -> Rule {
        let rule = match self.marking() {
            Some(marking) => Marking::of_table(marking.marks, table, neighbors).to_rule(),
            None => Rule::from_table(self.states, table),
        };
        rule.with_lattice(self.lattice)
    }
}

/// The toggles that move the end of an interval by one.
fn movable_ends(Weighted { birth, survival, .. }: &Weighted) -> Vec<(bool, usize)> {
    let mut ends = Vec::new();
    for (is_survival, lives) in [(false, birth), (true, survival)] {
        let allowed = usize::from(!is_survival)..lives.len();
        for (low, high) in threshold::runs(lives) {
            let counts = [low.wrapping_sub(1), low, high, high + 1].into_iter();
            ends.extend(
                counts.filter(|count| allowed.contains(count)).map(|count| (is_survival, count)),
            );
        }
    }
    ends
}
