//! Larger than Life and HROT: a neighbour count compared with a few intervals.

use super::Task;
use super::window_sum::{Lane, Term, WindowSum};
use crate::rule::{
    Diagram, DiagramBuilder, Neighborhood, Offset, Question, Step, Threshold, decay,
};

/// With more, looking the count up is faster than comparing it.
const MAX_INTERVALS: usize = 12;

/// The counts from `start` on, `length` of them.
#[derive(Clone, Copy, Default)]
struct Interval {
    start: usize,
    length: usize,
}

pub(super) struct Intervals {
    neighborhood: Neighborhood,
    states: u16,
    /// One for birth and one for survival, checked in one pass.
    pairs: Vec<[Interval; 2]>,
}

impl Intervals {
    /// `None` if there are too many.
    pub fn new(threshold: &Threshold, states: u16) -> Option<Intervals> {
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
        (count <= MAX_INTERVALS).then(|| Intervals {
            neighborhood: threshold.neighborhood.clone(),
            states,
            pairs: pairs.collect(),
        })
    }

    /// Whether a row of the neighbourhood can be counted in 8 bits, and so all of it in 16.
    pub fn is_narrow(&self) -> bool {
        self.neighborhood.range() < 128
    }

    #[inline(always)]
    pub fn step<Row: Lane, Sum: Lane + From<Row>>(
        &self,
        task: Task<'_>,
        window: &mut WindowSum<Row, Sum>,
    ) {
        let last_state = (self.states - 1) as u8;
        let decayed = |state: u8| if state == 0 || state == last_state { 0 } else { state + 1 };
        for y in 0..task.source.height {
            let counts = window.row(&task.source, &self.neighborhood, Term::OneIf(1), y);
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
        let narrow = |value: usize| T::try_from(value).unwrap_or_default();
        Test {
            starts: [narrow(birth.start), narrow(survival.start + 1)],
            lengths: [narrow(birth.length), narrow(survival.length)],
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

/// The same rule as two questions, for the table kernel.
pub(super) fn as_diagram(threshold: &Threshold, states: u16) -> Diagram {
    let mut builder = DiagramBuilder::default();
    let mut by_state = |state: u8| {
        let lives = match state {
            0 => &threshold.birth[..],
            1 => &threshold.survival[..],
            _ => &[false],
        };
        let next: Vec<_> =
            lives.iter().map(|&lives| Step::Become(decay(states, state, lives))).collect();
        builder.ask(Question::Count(1), &next)
    };
    let next: Vec<_> = (0..states).map(|state| by_state(state as u8)).collect();
    let root = builder.ask(Question::State(Offset::CENTER), &next);
    builder.finish(threshold.neighborhood.clone(), root)
}
