//! Sums over a wide neighbourhood, for one row after another.
//!
//! As the neighbourhood moves down a row, only the cells along its lower edge come in, and those
//! along its upper edge go out. So each row's sums are the last row's, plus that difference.

use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingSub};

use super::Padded;
use crate::rule::{Neighborhood, Offset};
use crate::simd::Vector;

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

    /// Replaces each value with the sum of all up to it. Bytes must be below 32.
    #[inline(always)]
    fn accumulate<V: Vector>(blocks: &mut [[Self; BLOCK]]) {
        let mut sum = Self::default();
        for value in blocks.as_flattened_mut() {
            sum = sum.wrapping_add(value);
            *value = sum;
        }
    }
}

impl Lane for u8 {
    #[inline(always)]
    fn accumulate<V: Vector>(blocks: &mut [[u8; BLOCK]]) {
        let mut before = V::splat(0);
        for bytes in blocks.as_flattened_mut().chunks_exact_mut(size_of::<V>()) {
            let sums = bytemuck::pod_read_unaligned::<V>(bytes).accumulate_bytes(&mut before);
            bytes.copy_from_slice(bytemuck::bytes_of(&sums));
        }
    }
}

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
    /// For a square: a block of zeros, then the difference in all the columns up to each.
    totals: Vec<[Row; BLOCK]>,
    sums: Vec<Sum>,
}

impl<Row: Lane, Sum: Lane + From<Row>> WindowSum<Row, Sum> {
    /// The sum over each cell of row `y` and its neighbours. Rows must be asked for in order, from 0.
    #[inline(always)]
    pub fn row<V: Vector>(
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
                let start = |dy: i32| {
                    let distance = dy as isize * source.stride as isize - reach as isize;
                    source.index(0, y).wrapping_add_signed(distance)
                };
                let rows = (start(dy), (y > 0).then(|| start(-reach - 1)));
                // The same code twice, so that the commonest term costs nothing.
                match term {
                    Term::Bit => {
                        self.slide_square::<V>(source.cells, rows, reach as usize, Term::Bit)
                    }
                    _ => self.slide_square::<V>(source.cells, rows, reach as usize, term),
                }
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

    /// The rows that start at `entering` and `leaving` come in and go out. The change along a side
    /// is the difference of two running totals, which costs the same at any range.
    #[inline(always)]
    fn slide_square<V: Vector>(
        &mut self,
        cells: &[u8],
        (entering, leaving): (usize, Option<usize>),
        reach: usize,
        term: Term,
    ) {
        let blocks = (self.sums.len() + 2 * reach).div_ceil(BLOCK);
        self.totals.resize(1 + blocks, [Row::default(); BLOCK]);
        let most = Row::of(term.most());
        for (block, change) in self.totals[1..].iter_mut().enumerate() {
            let [first_spare, second_spare] = &mut [None; 2];
            let start = |row: usize| cells.len().min(row + block * BLOCK);
            let new = block_at(cells, start(entering), first_spare);
            let mut all = [most; BLOCK];
            for x in 0..BLOCK {
                all[x] = all[x].wrapping_add(&term.of(new[x]));
            }
            if let Some(leaving) = leaving {
                let old = block_at(cells, start(leaving), second_spare);
                for x in 0..BLOCK {
                    all[x] = all[x].wrapping_sub(&term.of(old[x]));
                }
            }
            *change = all;
        }
        Row::accumulate::<V>(&mut self.totals[1..]);
        let (totals, bias) = (self.totals.as_flattened(), Row::of((2 * reach + 1) * term.most()));
        let before = totals[BLOCK - 1..].as_chunks::<BLOCK>().0;
        let through = totals[BLOCK + 2 * reach..].as_chunks::<BLOCK>().0;
        for ((sums, before), through) in
            self.sums.as_chunks_mut().0.iter_mut().zip(before).zip(through)
        {
            let mut change = *through;
            for x in 0..BLOCK {
                change[x] = change[x].wrapping_sub(&before[x]);
            }
            apply(sums, &change, bias);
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
