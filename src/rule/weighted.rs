//! Rules that add up weights: one for each place, times one for the state that is there.

use super::ir::{Binary, Builder, Formula, Id, Source, Span};
use super::threshold::runs;
use super::{Neighborhood, Offset, Rule, Table, Threshold, Transition, decay};
use crate::base::Lattice;

/// With more intervals, a sum is looked up, if the table is no longer than this.
const MOST_COMPARED: usize = 3;
const LONGEST_TABLE: usize = 4096;

/// Birth and survival by a weighted sum. On triangles it is the rule of a cell that points down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Weighted {
    /// Those that are not 0, in row order. The cell itself may have one.
    pub weights: Vec<(Offset, i64)>,
    /// By state.
    pub state_weights: Vec<i64>,
    /// Indexed by the sum. Any other sum gives no life.
    pub birth: Vec<bool>,
    pub survival: Vec<bool>,
}

/// The state weights with which only state 1 counts.
pub(super) fn live_cells(states: u16) -> Vec<i64> {
    (0..states).map(|state| i64::from(state == 1)).collect()
}

impl Weighted {
    pub fn counting(states: u16, threshold: &Threshold) -> Weighted {
        Weighted {
            weights: threshold.neighborhood.offsets().map(|offset| (offset, 1)).collect(),
            state_weights: live_cells(states),
            birth: threshold.birth.clone(),
            survival: threshold.survival.clone(),
        }
    }

    fn states(&self) -> u16 {
        self.state_weights.len() as u16
    }

    pub fn has_state_weights(&self) -> bool {
        self.state_weights != live_cells(self.states())
    }

    pub fn neighborhood(&self) -> Neighborhood {
        Neighborhood::from_offsets(self.weights.iter().map(|&(offset, _)| offset))
    }

    pub fn range(&self) -> u32 {
        self.weights.iter().map(|(offset, _)| offset.reach()).fold(1, u32::max)
    }

    /// Whether every neighbour has a weight of 1, and the cell itself none.
    fn is_flat(&self) -> bool {
        self.weights.iter().all(|&(offset, weight)| weight == 1 && offset != Offset::CENTER)
    }

    pub fn only_counts(&self) -> bool {
        self.is_flat() && !self.has_state_weights()
    }

    pub fn as_threshold(&self) -> Option<Threshold> {
        self.only_counts().then(|| {
            let sums = 0..=self.weights.len() as i64;
            let [birth, survival] =
                [0, 1].map(|state| sums.clone().map(|sum| self.lives(state, sum)).collect());
            Threshold { neighborhood: self.neighborhood(), birth, survival }
        })
    }

    pub fn sum(&self, state_at: impl Fn(Offset) -> u8) -> i64 {
        let term = |&(offset, weight): &(Offset, i64)| {
            weight * self.state_weights[usize::from(state_at(offset))]
        };
        self.weights.iter().map(term).sum()
    }

    /// Whether a cell in state 0 is born with this sum, or one in state 1 survives.
    pub fn lives(&self, state: u8, sum: i64) -> bool {
        let lives = if state == 1 { &self.survival } else { &self.birth };
        usize::try_from(sum).is_ok_and(|index| lives.get(index) == Some(&true))
    }

    /// For two states: the rule that reads every cell inverted if `before`, and inverts its result
    /// if `after`. As in Golly, live cells all round are taken to sum to the positive weights alone.
    pub(super) fn inverted(&self, before: bool, after: bool) -> Weighted {
        let most = self.state_weights[1] * self.weights.iter().map(|one| one.1.max(0)).sum::<i64>();
        let [birth, survival] = [false, true].map(|is_alive| {
            let lives = |sum| {
                self.lives(u8::from(is_alive ^ before), if before { most - sum } else { sum })
            };
            (0..=most).map(|sum| lives(sum) ^ after).collect()
        });
        Weighted { birth, survival, ..self.clone() }
    }

    /// The sum, where a cell in each state has these weights.
    pub(super) fn build_sum(&self, builder: &mut Builder, state_weights: &[i64]) -> Id {
        let (zero, states) = (builder.int(0), (0..=u8::MAX).zip(state_weights));
        let counted = Vec::from_iter(states.filter(|one| *one.1 != 0));
        if self.is_flat() && counted.len() <= 3 && !self.neighborhood().is_scattered() {
            return counted.into_iter().fold(zero, |sum, (state, &weight)| {
                let count = builder.read(Source::Count(state), Span::ALL);
                let term = builder.by_int(Binary::Mul, count, weight);
                builder.binary(Binary::Add, sum, term)
            });
        }
        self.weights.iter().fold(zero, |sum, &(offset, weight)| {
            let state = builder.read(Source::State(offset), Span::ALL);
            let value = match counted[..] {
                [(1, 1)] if state_weights.len() == 2 => state,
                [(1, 1)] => {
                    let is_alive = builder.by_int(Binary::Equal, state, 1);
                    builder.one_if(is_alive)
                }
                _ => builder.look_up(state, state_weights.iter().copied()),
            };
            let term = builder.by_int(Binary::Mul, value, weight);
            builder.binary(Binary::Add, sum, term)
        })
    }

    /// Whether a cell with this sum survives if it `is_alive`, or else is born.
    pub(super) fn build_lives(&self, builder: &mut Builder, sum: Id, is_alive: Id) -> Id {
        let [is_born, survives] = [&self.birth, &self.survival].map(|lives| {
            let intervals = runs(lives);
            if intervals.len() > MOST_COMPARED && lives.len() <= LONGEST_TABLE {
                // The table has an entry more at each end, for all other sums.
                let index = builder.by_int(Binary::Add, sum, 1);
                let index = builder.by_int(Binary::Max, index, 0);
                let index = builder.by_int(Binary::Min, index, lives.len() as i64 + 1);
                let entries = [&[false], &lives[..], &[false]].concat();
                let found = builder.look_up(index, entries.into_iter().map(i64::from));
                return builder.by_int(Binary::Equal, found, 1);
            }
            intervals.into_iter().fold(builder.bool(false), |any, (low, high)| {
                let [is_below, is_within] =
                    [low, high + 1].map(|end| builder.by_int(Binary::Less, sum, end as i64));
                let is_inside = builder.binary(Binary::Xor, is_below, is_within);
                builder.binary(Binary::Or, any, is_inside)
            })
        });
        builder.select(is_alive, survives, is_born)
    }

    pub fn formula(&self, lattice: Lattice) -> Formula {
        let states = self.states();
        let formula = Formula::built(states, self.neighborhood(), |builder| {
            let state = builder.read(Source::State(Offset::CENTER), Span::ALL);
            let (sum, is_alive) = (
                self.build_sum(builder, &self.state_weights),
                builder.by_int(Binary::Equal, state, 1),
            );
            let (lives, may_live) =
                (self.build_lives(builder, sum, is_alive), builder.by_int(Binary::Less, state, 2));
            let (lives, one) = (builder.binary(Binary::And, lives, may_live), builder.int(1));
            let decayed = builder
                .look_up(state, (0..states).map(|state| decay(states, state as u8, false).into()));
            vec![builder.select(lives, one, decayed)]
        });
        formula.on(lattice)
    }
}

impl Rule {
    /// The rule that `weighted` describes, in its simplest form.
    pub(super) fn from_weighted(weighted: Weighted, lattice: Lattice) -> Rule {
        let (states, is_even) = (weighted.states(), lattice != Lattice::Triangular);
        // Dying cells count as empty to a table.
        let fits_a_table = weighted.range() == 1
            && weighted.state_weights[2..].iter().all(|&own| own == weighted.state_weights[0]);
        let rule = match weighted.as_threshold() {
            Some(threshold) if is_even => Rule::from_threshold(states, threshold),
            _ if is_even && fits_a_table => Rule::from_table(
                states,
                Table::from_fn(|index| {
                    let state_at = |offset| u8::from(index & Table::bit(offset) != 0);
                    weighted.lives(state_at(Offset::CENTER), weighted.sum(state_at))
                }),
            ),
            _ => Rule::new(states, Transition::Weighted(weighted)),
        };
        rule.with_lattice(lattice)
    }

    /// The same rule as a weighted sum, if it is one that counts.
    pub(crate) fn to_weighted(&self) -> Option<Weighted> {
        match self.transition() {
            Transition::Weighted(weighted) => Some(weighted.clone()),
            Transition::Threshold(threshold) => Some(Weighted::counting(self.states, threshold)),
            Transition::Table(table) => {
                Some(Weighted::counting(self.states, &Threshold::of_table(table)?))
            }
            _ => None,
        }
    }
}
