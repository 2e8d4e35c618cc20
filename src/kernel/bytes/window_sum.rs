//! Sums over a wide neighbourhood, for one row after another.
//!
//! As the neighbourhood moves down a row, only the cells along its lower edge come in, and those
//! along its upper edge go out. So each row's sums are the last row's, plus that difference.

use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingSub};

use super::Padded;
use crate::rule::{Neighborhood, Offset};

/// How many sums are kept in registers while their terms are added.
const BLOCK: usize = 128;

/// An unsigned integer in which partial sums may wrap around.
pub(super) trait Lane:
    PrimInt + Default + From<u8> + TryFrom<usize> + AsPrimitive<usize> + WrappingAdd + WrappingSub
{
    #[inline(always)]
    fn of(value: usize) -> Self {
        Self::try_from(value).unwrap_or_default()
    }
}

impl Lane for u8 {}
impl Lane for u16 {}
impl Lane for u32 {}

/// What each cell adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Term {
    OneIf(u8),
    State,
    /// Either of those, where there are only two states.
    Bit,
}

impl Term {
    #[inline(always)]
    pub fn of<T: Lane>(self, state: u8) -> T {
        match self {
            Term::OneIf(counted) => u8::from(state == counted).into(),
            Term::State | Term::Bit => state.into(),
        }
    }

    #[inline(always)]
    fn most(self) -> usize {
        if self == Term::State { 255 } else { 1 }
    }
}

/// `Sum` must hold the sum over the whole neighbourhood. `Row`, in which most of the work is done,
/// must be the same type or hold twice the sum along one side of it.
#[derive(Default)]
pub(super) struct WindowSum<Row, Sum> {
    /// The shape that `edges` is for, and the stride.
    shape: Option<(Neighborhood, usize)>,
    /// For each column, or each run in one: how far from a cell is what comes in, and what goes out.
    edges: Vec<[isize; 2]>,
    /// For a square: the difference in each column, then its sums over 4 columns, over 16 and so on.
    runs: Vec<Row>,
    /// Where in those the runs start that make up a side.
    pieces: Vec<usize>,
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
        if y == 0 {
            self.sums.clear();
            self.sums.resize(source.width.next_multiple_of(BLOCK), Sum::default());
        }
        let reach = neighborhood.range() as i32;
        if neighborhood.is_a_square() {
            for dy in if y == 0 { -reach } else { reach }..=reach {
                let row =
                    |dy| source.run(y, Offset::new(-reach, dy), source.width + 2 * reach as usize);
                self.slide_square(
                    row(dy),
                    (y > 0).then(|| row(-reach - 1)),
                    2 * reach as usize + 1,
                    term,
                );
            }
        } else if y == 0 {
            self.start(source, neighborhood, term);
        } else {
            self.slide(source, term, y);
        }
        &self.sums[..source.width]
    }

    #[inline(always)]
    fn start(&mut self, source: &Padded<'_>, neighborhood: &Neighborhood, term: Term) {
        if !self
            .shape
            .as_ref()
            .is_some_and(|(known, stride)| known == neighborhood && *stride == source.stride)
        {
            self.edges = edges(neighborhood, source.stride);
            self.shape = Some((neighborhood.clone(), source.stride));
        }
        for offset in neighborhood.offsets().chain([Offset::CENTER]) {
            for (sum, &state) in self.sums.iter_mut().zip(source.row(0, offset)) {
                *sum = sum.wrapping_add(&term.of(state));
            }
        }
    }

    #[inline(always)]
    fn slide(&mut self, source: &Padded<'_>, term: Term, y: usize) {
        let at_once = Row::max_value().as_() / (2 * term.most());
        for (block, sums) in self.sums.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let first = source.index(block * BLOCK, y);
            for edges in self.edges.chunks(at_once) {
                // Starting from the most that can go out keeps the difference unsigned.
                let bias = Row::of(edges.len() * term.most());
                let mut change = [bias; BLOCK];
                for edge in edges {
                    let mut spare = [None; 2];
                    let [first_spare, second_spare] = &mut spare;
                    let entering =
                        block_at(source.cells, first.wrapping_add_signed(edge[0]), first_spare);
                    let leaving =
                        block_at(source.cells, first.wrapping_add_signed(edge[1]), second_spare);
                    for x in 0..BLOCK {
                        change[x] = change[x]
                            .wrapping_add(&term.of(entering[x]))
                            .wrapping_sub(&term.of(leaving[x]));
                    }
                }
                apply(sums, &change, bias);
            }
        }
    }

    /// The side is put together from runs of 1, 4, 16 and so on. That is a few vector passes at any
    /// range, and faster than one sliding sum, whose additions each wait for the one before.
    #[inline(always)]
    fn slide_square(&mut self, entering: &[u8], leaving: Option<&[u8]>, side: usize, term: Term) {
        let levels = (side / 3).max(1).ilog(4) as usize + 1;
        let used = (self.sums.len() + side).next_multiple_of(BLOCK);
        let room = used + side;
        self.runs.resize(levels * room, Row::default());
        let most = Row::of(term.most());
        match leaving {
            Some(leaving) => {
                for ((run, &new), &old) in self.runs.iter_mut().zip(entering).zip(leaving) {
                    *run = most.wrapping_add(&term.of(new)).wrapping_sub(&term.of(old));
                }
            }
            None => {
                for (run, &new) in self.runs.iter_mut().zip(entering) {
                    *run = most.wrapping_add(&term.of(new));
                }
            }
        }
        for level in 1..levels {
            let (shorter, longer) = self.runs[(level - 1) * room..].split_at_mut(room);
            let length = 1 << (2 * level - 2);
            for (block, runs) in longer[..used].as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
                *runs = total(&shorter[block * BLOCK..], &[0, length, 2 * length, 3 * length]);
            }
        }
        self.pieces.clear();
        let mut done = 0;
        for level in (0..levels).rev() {
            while done + (1 << (2 * level)) <= side {
                self.pieces.push(level * room + done);
                done += 1 << (2 * level);
            }
        }
        let bias = Row::of(side * term.most());
        for (block, sums) in self.sums.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            apply(sums, &total(&self.runs[block * BLOCK..], &self.pieces), bias);
        }
    }
}

fn edges(neighborhood: &Neighborhood, stride: usize) -> Vec<[isize; 2]> {
    let contains = |offset| offset == Offset::CENTER || neighborhood.contains(offset);
    let distance = |Offset { dx, dy }| dy as isize * stride as isize + dx as isize;
    let ends = |way: i32| {
        let cells = neighborhood.offsets().chain([Offset::CENTER]);
        cells.filter(move |cell| !contains(Offset::new(cell.dx, cell.dy + way))).map(distance)
    };
    ends(1).zip(ends(-1)).map(|(lowest, highest)| [lowest, highest - stride as isize]).collect()
}

/// A whole block of cells. Past the end of a row they are any, and past that of the grid 0.
#[inline(always)]
fn block_at<'a>(
    cells: &'a [u8],
    start: usize,
    spare: &'a mut Option<[u8; BLOCK]>,
) -> &'a [u8; BLOCK] {
    #[cold]
    fn filled_up(cells: &[u8]) -> [u8; BLOCK] {
        std::array::from_fn(|x| cells.get(x).copied().unwrap_or(0))
    }
    cells[start..].first_chunk().unwrap_or_else(|| spare.insert(filled_up(&cells[start..])))
}

/// The sum of the blocks that start at `starts`.
#[inline(always)]
fn total<T: Lane>(values: &[T], starts: &[usize]) -> [T; BLOCK] {
    let mut sums = [T::default(); BLOCK];
    for &start in starts {
        let values = &values[start..][..BLOCK];
        for x in 0..BLOCK {
            sums[x] = sums[x].wrapping_add(&values[x]);
        }
    }
    sums
}

#[inline(always)]
fn apply<Row: Lane, Sum: Lane + From<Row>>(
    sums: &mut [Sum; BLOCK],
    change: &[Row; BLOCK],
    bias: Row,
) {
    for x in 0..BLOCK {
        sums[x] = sums[x].wrapping_add(&change[x].into()).wrapping_sub(&bias.into());
    }
}
