//! Sums over a wide neighbourhood, for one row after another.

use num_traits::{PrimInt, WrappingAdd, WrappingSub};

use super::Padded;
use crate::rule::{Neighborhood, Offset};

/// An unsigned integer in which partial sums may wrap around.
pub(in crate::kernel) trait Lane:
    PrimInt + Default + From<u8> + TryFrom<usize> + WrappingAdd + WrappingSub
{
}

impl Lane for u8 {}
impl Lane for u16 {}
impl Lane for u32 {}

/// What each cell adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::kernel) enum Term {
    OneIf(u8),
    State,
}

impl Term {
    #[inline(always)]
    pub fn of<T: Lane>(self, state: u8) -> T {
        match self {
            Term::OneIf(counted) => u8::from(state == counted).into(),
            Term::State => state.into(),
        }
    }
}

/// `Row` must hold the sum along one row of the neighbourhood, and `Sum` that of all of it.
#[derive(Default)]
pub(in crate::kernel) struct WindowSum<Row, Sum> {
    /// For each row in reach: sums along it for a square, prefix sums for other shapes.
    ring: Vec<Row>,
    runs: [Vec<Row>; 2],
    sums: Vec<Sum>,
}

impl<Row: Lane, Sum: Lane + From<Row>> WindowSum<Row, Sum> {
    /// The sum over each cell of row `y` and its neighbours. Rows must be asked for in order, from 0.
    #[inline(always)]
    pub fn row(
        &mut self,
        source: &Padded<'_>,
        neighborhood: &Neighborhood,
        term: Term,
        y: usize,
    ) -> &[Sum] {
        let range = neighborhood.range() as usize;
        self.sums.resize(source.width, Sum::default());
        if neighborhood.is_a_square() {
            self.slide_square(source, range, term, y);
        } else {
            self.add_spans(source, neighborhood, term, y);
        }
        &self.sums
    }

    /// Adds the row that comes into reach, and takes away the one that leaves.
    #[inline(always)]
    fn slide_square(&mut self, source: &Padded<'_>, range: usize, term: Term, y: usize) {
        let (reach, side, width) = (range as i32, 2 * range + 1, source.width);
        if y == 0 {
            self.ring.clear();
            self.ring.resize((side + 1) * width, Row::default());
            self.sums.fill(Sum::default());
        }
        for dy in if y == 0 { -reach } else { reach }..=reach {
            let slot = |later: usize| (y + (reach + dy) as usize + later) % (side + 1) * width;
            let cells = source.run(y, Offset::new(-reach, dy), width + 2 * range);
            add_along(cells, term, side, &mut self.runs, &mut self.ring[slot(0)..][..width]);
            for ((sum, &entering), &leaving) in
                self.sums.iter_mut().zip(&self.ring[slot(0)..]).zip(&self.ring[slot(1)..])
            {
                *sum = sum.wrapping_add(&entering.into()).wrapping_sub(&leaving.into());
            }
        }
    }

    #[inline(always)]
    fn add_spans(
        &mut self,
        source: &Padded<'_>,
        neighborhood: &Neighborhood,
        term: Term,
        y: usize,
    ) {
        let reach = neighborhood.range() as i32;
        let (side, length) = (2 * reach as usize + 1, source.width + 2 * reach as usize + 1);
        let start_of = |dy: i32| (y + (reach + dy) as usize) % side * length;
        self.ring.resize(side * length, Row::default());
        for dy in if y == 0 { -reach } else { reach }..=reach {
            let prefixes = &mut self.ring[start_of(dy)..][..length];
            let mut sum = Row::default();
            prefixes[0] = sum;
            for (prefix, &state) in
                prefixes[1..].iter_mut().zip(source.run(y, Offset::new(-reach, dy), length - 1))
            {
                sum = sum.wrapping_add(&term.of(state));
                *prefix = sum;
            }
        }
        for (sum, &state) in self.sums.iter_mut().zip(source.row(y, Offset::CENTER)) {
            *sum = term.of(state);
        }
        for span in neighborhood.spans() {
            let before = |dx: i32| &self.ring[start_of(span.dy) + (reach + dx) as usize..];
            for ((sum, end), start) in
                self.sums.iter_mut().zip(before(span.last + 1)).zip(before(span.first))
            {
                *sum = sum.wrapping_add(&end.wrapping_sub(start).into());
            }
        }
    }
}

/// Sets each of `sums` to `side` cells in a row, put together from runs of 1, 4, 16 and so on. That
/// is a few vector passes at any range, and faster than one sliding sum, whose additions each wait
/// for the one before.
#[inline(always)]
fn add_along<T: Lane>(
    cells: &[u8],
    term: Term,
    side: usize,
    [runs, longer]: &mut [Vec<T>; 2],
    sums: &mut [T],
) {
    // Working a little past the end keeps the loops from finishing cell by cell.
    let whole = |length: usize| length.next_multiple_of(128);
    let room = whole(cells.len()) + whole(side);
    runs.resize(room, T::default());
    longer.resize(room, T::default());
    for (run, &state) in runs.iter_mut().zip(cells) {
        *run = term.of(state);
    }
    let (mut length, mut done) = (1, 0);
    loop {
        let count = side / length % 4;
        match (count, length) {
            (1, 1) => add_runs::<T, 1, false>(sums, runs, 1),
            (3, 1) => add_runs::<T, 3, false>(sums, runs, 1),
            (1, _) => add_runs::<T, 1, true>(sums, &runs[done..], length),
            (2, _) => add_runs::<T, 2, true>(sums, &runs[done..], length),
            (3, _) => add_runs::<T, 3, true>(sums, &runs[done..], length),
            _ => {}
        }
        done += count * length;
        if done == side {
            return;
        }
        add_runs::<T, 4, false>(&mut longer[..whole(cells.len())], runs, length);
        std::mem::swap(runs, longer);
        length *= 4;
    }
}

/// Sets each sum to `COUNT` runs that lie `length` apart, or with `KEEP` adds them to it.
#[inline(always)]
fn add_runs<T: Lane, const COUNT: usize, const KEEP: bool>(
    sums: &mut [T],
    runs: &[T],
    length: usize,
) {
    let width = sums.len();
    let mut parts = [runs; COUNT];
    for (index, part) in parts.iter_mut().enumerate() {
        *part = &runs[index * length..][..width];
    }
    for x in 0..width {
        let start = if KEEP { sums[x] } else { T::default() };
        sums[x] = parts.iter().fold(start, |sum, part| sum.wrapping_add(&part[x]));
    }
}
