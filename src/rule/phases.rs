//! Rules that are not the same for every cell and generation: those that alternate, those on
//! triangles, and those that hide a background which comes alive.

use super::{Rule, Table, Threshold, Transition};
use crate::base::{Grid, Lattice};

impl Rule {
    /// The first makes generation 1 from 0. Neither may alternate itself.
    pub(super) fn alternating(phases: [Rule; 2]) -> Rule {
        let first = phases[0].clone();
        Rule::new(first.states, Transition::Alternating(phases)).looking_like(&first)
    }

    /// The rules that take turns, by generation; mostly just itself.
    pub(crate) fn phases(&self) -> &[Rule] {
        match self.transition() {
            Transition::Alternating(phases) => phases,
            _ => std::slice::from_ref(self),
        }
    }

    /// The one that reads this generation.
    pub(crate) fn phase(&self, generation: u64) -> &Rule {
        &self.phases()[generation as usize % self.phases().len()]
    }

    /// The rule that does from generation 0 what this one does from `generation`.
    pub(crate) fn starting_at(&self, generation: u64) -> Rule {
        match self.phases() {
            [even, odd] if generation % 2 == 1 => Rule::alternating([odd.clone(), even.clone()]),
            _ => self.clone(),
        }
    }

    pub(crate) fn is_triangular(&self) -> bool {
        self.lattice == Lattice::Triangular
    }

    /// Itself, or on triangles what those do that point down, if that is known.
    pub(super) fn upright(&self) -> Option<Rule> {
        match self.transition() {
            _ if !self.is_triangular() => Some(self.clone()),
            Transition::Weighted(weighted) => {
                Some(Rule::from_weighted(weighted.clone(), Lattice::Square))
            }
            Transition::Formula(formula) if !formula.knows_its_place() => {
                self.function()?.explored().cloned()
            }
            _ => None,
        }
    }

    /// Whether it has a background that Golly hides, and on `grid` is shown by default.
    pub(crate) fn shows_its_background_on(&self, grid: Grid) -> bool {
        grid.dims().is_some()
            && self.is_compiled()
            && !self.leaves_empty_space_empty()
            && self.hiding_its_background().is_some()
    }

    /// With B0 the background comes alive. This is the rule for the cells that differ from it: if
    /// it blinks, two rules take turns. `None` if there is no such background.
    pub(crate) fn hiding_its_background(&self) -> Option<Rule> {
        if let Some(marking) = self.marking() {
            let base = marking.base.hiding_its_background()?;
            let marked = |base: &Rule| marking.over(base.clone()).to_rule();
            return Some(match base.phases() {
                [even, odd] => Rule::alternating([marked(even), marked(odd)]),
                _ => marked(&base),
            });
        }
        (self.states == 2 && !self.leaves_empty_space_empty()).then_some(())?;
        let inverted = |before: bool, after: bool| {
            let transition = match self.transition() {
                Transition::Table(table) => Transition::Table(Table::from_fn(|index| {
                    table.get(if before { 511 - index } else { index }) ^ after
                })),
                Transition::Threshold(Threshold { neighborhood, birth, survival }) => {
                    let [birth, survival] =
                        [(birth, survival), (survival, birth)].map(|(own, other)| {
                            let lives = if before {
                                other.iter().rev().copied().collect()
                            } else {
                                own.clone()
                            };
                            lives.into_iter().map(|lives: bool| lives ^ after).collect()
                        });
                    Transition::Threshold(Threshold {
                        neighborhood: neighborhood.clone(),
                        birth,
                        survival,
                    })
                }
                Transition::Weighted(weighted) if weighted.state_weights[0] == 0 => {
                    Transition::Weighted(weighted.inverted(before, after))
                }
                _ => return None,
            };
            Some(Rule::new(2, transition).with_lattice(self.lattice))
        };
        let staying = inverted(true, true)?;
        if staying.leaves_empty_space_empty() {
            return Some(staying);
        }
        Some(Rule::alternating([inverted(false, true)?, inverted(true, false)?]))
    }
}
