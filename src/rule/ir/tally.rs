//! Sums of counts. A neighbour is in only one state, so `8 - cell:count(0) - cell:count(1)` is
//! never negative, which the range of each count alone does not show.

use std::collections::BTreeMap;

use super::{Binary, Builder, Id, Op, Source, Span};
use crate::rule::Offset;

const LARGEST_SUM: u32 = 24;
/// Larger numbers might wrap.
const SMALL: Span = Span::new(-1 << 30, 1 << 30);

#[derive(Default)]
struct Tally {
    constant: i64,
    /// The counts, and the sum of the neighbours.
    weights: BTreeMap<Id, i64>,
    nodes: u32,
}

impl Builder {
    /// A count or the sum over these neighbours, written out.
    pub fn total_of(&mut self, total: Source, neighbors: impl IntoIterator<Item = Offset>) -> Id {
        neighbors.into_iter().fold(self.int(0), |sum, offset| {
            let mut term = self.read(Source::State(offset), Span::ALL);
            if let Source::Count(counted) = total {
                let is_counted = self.by_int(Binary::Equal, term, counted.into());
                term = self.one_if(is_counted);
            }
            self.binary(Binary::Add, sum, term)
        })
    }

    /// `sum` with its range, and without the counts that cancel, if it is a sum of counts.
    pub(super) fn tallied(&mut self, sum: Id) -> Option<Id> {
        let mut tally = Tally::default();
        self.add_to(&mut tally, sum, 1)?;
        let span = self.span_of(&tally);
        if tally.weights.values().all(|&weight| weight != 0) {
            return Some(self.assume(sum, span));
        }
        let constant = self.int(tally.constant);
        Some(tally.weights.into_iter().fold(constant, |sum, (count, weight)| {
            let term = self.by_int(Binary::Mul, count, weight.abs());
            self.binary(if weight < 0 { Binary::Sub } else { Binary::Add }, sum, term)
        }))
    }

    fn add_to(&self, tally: &mut Tally, id: Id, weight: i64) -> Option<()> {
        tally.nodes += 1;
        (tally.nodes <= LARGEST_SUM && SMALL.contains(weight)).then_some(())?;
        let small = |id| self.whole(id).filter(|&number| SMALL.contains(number));
        match self[id].op {
            Op::Const(..) => {
                tally.constant = tally
                    .constant
                    .checked_add(small(id)? * weight)
                    .filter(|&all| SMALL.contains(all))?
            }
            Op::Read(Source::Count(_) | Source::Sum) => {
                *tally.weights.entry(id).or_default() += weight
            }
            Op::Assume(a, _) => self.add_to(tally, a, weight)?,
            Op::Binary(Binary::Mul, a, b) => self.add_to(tally, a, weight * small(b)?)?,
            Op::Binary(op @ (Binary::Add | Binary::Sub), a, b) => {
                self.add_to(tally, a, weight)?;
                self.add_to(tally, b, if op == Binary::Add { weight } else { -weight })?;
            }
            _ => return None,
        }
        Some(())
    }

    /// It is least and greatest when all neighbours are in one state.
    fn span_of(&self, tally: &Tally) -> Span {
        let with_all_in = |state: u16| {
            let share = |(&id, weight): (&Id, &i64)| match self[id].op {
                Op::Read(Source::Count(counted)) => {
                    i128::from(*weight) * i128::from(u16::from(counted) == state)
                }
                _ => i128::from(*weight) * i128::from(state),
            };
            i128::from(tally.constant)
                + tally.weights.iter().map(share).sum::<i128>() * self.neighborhood.size() as i128
        };
        Span::around((0..self.states).map(with_all_in)).unwrap_or(Span::ALL)
    }
}
