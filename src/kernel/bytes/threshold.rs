//! Larger than Life and HROT: a neighbour count compared with a few intervals.

use super::Task;
use super::window_sum::{Lane, Term, WindowSum};
use crate::base::Lattice;
use crate::rule::{Neighborhood, Offset, Threshold};
use crate::simd::Vector;

/// With more, looking the count up is faster than comparing it.
const MAX_INTERVALS: usize = 12;

/// Up to this many, adding all the neighbours costs less than keeping sums.
const FEW_NEIGHBORS: usize = 20;

/// Whether a formula that adds up the neighbours beats running sums, whose cost goes by the edges.
pub(super) fn is_better_written_out(threshold: &Threshold) -> bool {
    threshold.neighborhood.size() <= FEW_NEIGHBORS || threshold.neighborhood.is_scattered()
}

/// The bits in which counts are worked out.
pub(super) enum Width {
    /// 8 for everything.
    Small,
    /// 8 along the edges, and 16 for the whole.
    Narrow,
    Wide,
}

#[derive(Default)]
pub(super) struct Scratch<Row, Sum> {
    /// The second is for upturned triangles.
    windows: [WindowSum<Row, Sum>; 2],
    counts: Vec<Sum>,
}

/// The counts from `start` on, `length` of them.
#[derive(Clone, Copy, Default)]
struct Interval {
    start: usize,
    length: usize,
}

pub(super) struct Intervals {
    neighborhood: Neighborhood,
    /// On triangles, what every other cell sees.
    upturned: Option<Neighborhood>,
    states: u16,
    /// One for birth and one for survival, checked in one pass.
    pairs: Vec<[Interval; 2]>,
}

impl Intervals {
    /// `None` if there are too many, and the stages of a diagram can do instead.
    pub fn new(threshold: &Threshold, states: u16, lattice: Lattice) -> Option<Intervals> {
        let lists = [&threshold.birth, &threshold.survival].map(|counts| {
            let mut end = 0;
            let runs = counts.chunk_by(|a, b| a == b).filter_map(|run| {
                end += run.len();
                run[0].then_some(Interval { start: end - run.len(), length: run.len() })
            });
            runs.collect::<Vec<_>>()
        });
        let count = lists[0].len().max(lists[1].len()).max(1);
        let pairs = (0..count)
            .map(|index| lists.each_ref().map(|list| list.get(index).copied().unwrap_or_default()));
        let upturned =
            (lattice == Lattice::Triangular).then(|| threshold.neighborhood.upside_down());
        (count <= MAX_INTERVALS || upturned.is_some()).then(|| Intervals {
            upturned,
            neighborhood: threshold.neighborhood.clone(),
            states,
            pairs: pairs.collect(),
        })
    }

    pub fn width(&self) -> Width {
        let range = self.neighborhood.range();
        match self.neighborhood.size() {
            ..254 => Width::Small,
            ..65534 if range < 64 || !self.neighborhood.is_a_square() => Width::Narrow,
            _ => Width::Wide,
        }
    }

    #[inline(always)]
    pub fn step<V: Vector, Row: Lane, Sum: Lane + From<Row>>(
        &self,
        task: Task<'_>,
        Scratch { windows: [window, other], counts: both }: &mut Scratch<Row, Sum>,
    ) {
        let last_state = (self.states - 1) as u8;
        let decayed = |state: u8| if state == 0 || state == last_state { 0 } else { state + 1 };
        let term = if self.states == 2 { Term::Bit } else { Term::OneIf(1) };
        for y in 0..task.source.height {
            let mut counts = window.row::<V>(&task.source, &self.neighborhood, term, y);
            if let Some(upturned) = &self.upturned {
                let (others, first) = (
                    other.row::<V>(&task.source, upturned, term, y),
                    (task.origin.0 + task.origin.1) as usize ^ y,
                );
                both.clear();
                both.extend(
                    counts
                        .iter()
                        .zip(others)
                        .enumerate()
                        .map(|(x, (&own, &other))| if (first ^ x) & 1 == 0 { own } else { other }),
                );
                counts = both;
            }
            let states = task.source.row(y, Offset::CENTER);
            let target = &mut task.target[y * task.target_stride..][..states.len()];
            for (index, &pair) in self.pairs.iter().enumerate() {
                let test = Test::new(pair);
                let cells = target.iter_mut().zip(states).zip(counts);
                match (index, self.states) {
                    (0, 2) => cells.for_each(|((next, &state), &count)| {
                        *next = test.lives_of_two(state, count).into()
                    }),
                    (0, _) => cells.for_each(|((next, &state), &count)| {
                        *next = if test.lives(state, count) { 1 } else { decayed(state) }
                    }),
                    _ => cells.for_each(|((next, &state), &count)| {
                        *next = if test.lives(state, count) { 1 } else { *next }
                    }),
                }
            }
        }
    }
}

/// A pair of intervals, for counts that include the cell itself.
struct Test<T> {
    starts: [T; 2],
    lengths: [T; 2],
}

impl<T: Lane> Test<T> {
    #[inline(always)]
    fn new([birth, survival]: [Interval; 2]) -> Self {
        Test {
            starts: [T::of(birth.start), T::of(survival.start + 1)],
            lengths: [T::of(birth.length), T::of(survival.length)],
        }
    }

    #[inline(always)]
    fn lives_of_two(&self, state: u8, count: T) -> bool {
        // By masks, because the compiler makes a branch here into a blend twice as wide as needed.
        let is_alive = T::default().wrapping_sub(&state.into());
        let choose = |[birth, survival]: [T; 2]| birth ^ ((birth ^ survival) & is_alive);
        count.wrapping_sub(&choose(self.starts)) < choose(self.lengths)
    }

    #[inline(always)]
    fn lives(&self, state: u8, count: T) -> bool {
        (state < 2) & self.lives_of_two(state, count)
    }
}
