//! Converting between a grid's layout and plain rows, in which bit `x` is cell `x`.

use super::layout::{Layout, Place};
use crate::base::set_bits;
use crate::cells::Tile;
use crate::engine::access::strip::Strip;
use crate::kernel::circuit::Orientation;

/// Reads and writes rows of the grid, whichever way it is stored.
pub(super) struct Rows<'a> {
    layout: &'a Layout,
    /// One plane after another, each with a spare word at its end.
    plain: Vec<u64>,
    pub stride: usize,
    /// Where each column starts, if the grid is laid on its side.
    columns: Vec<usize>,
}

impl<'a> Rows<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let stride = layout.oriented(layout.width, layout.height).0.div_ceil(64) + 1;
        let sideways = if layout.orientation == Orientation::Columns { layout.height } else { 0 };
        let columns = (0..sideways).map(|x| layout.row_start(x)).collect();
        Rows { layout, plain: vec![0; stride * layout.planes], stride, columns }
    }

    /// The cells from column `64 * index` on, in the row last read. Past the grid they are anything.
    #[inline]
    pub fn strip(&self, index: usize) -> Strip {
        Strip::from_planes(
            (0..self.layout.planes).map(|plane| self.plain[plane * self.stride + index]),
        )
    }

    /// The same cells, as those that are not in state 0.
    #[inline(always)]
    pub fn occupied(&self, index: usize) -> u64 {
        (0..self.layout.planes).fold(0, |all, plane| all | self.plain[plane * self.stride + index])
    }

    /// Takes row `y` of a tile as the cells from column `64 * index` on.
    #[inline]
    pub fn set_strip(&mut self, index: usize, tile: &Tile, y: usize) {
        for (plane, rows) in tile.planes.iter().enumerate() {
            self.plain[plane * self.stride + index] = rows[y];
        }
    }

    /// Returns the planes one after another, `stride` words each.
    #[inline(always)]
    pub fn read(&mut self, words: &[u64], y: usize) -> &[u64] {
        let layout = self.layout;
        self.plain.fill(0);
        for (plane, plain) in self.plain.chunks_exact_mut(self.stride).enumerate() {
            if layout.orientation == Orientation::Columns {
                let column = layout.column(y as isize);
                let cell = |start: usize| {
                    words[start + column.word + plane * layout.lanes] >> column.bit & 1
                };
                for (word, starts) in plain.iter_mut().zip(self.columns.chunks(64)) {
                    *word = starts.iter().rfold(0, |word, &start| word << 1 | cell(start));
                }
                continue;
            }
            let step = layout.planes * layout.lanes;
            let row = &words[layout.row_start(y) + step + plane * layout.lanes..];
            if layout.positions == 1 {
                plain[0] = row[0];
                continue;
            }
            for first in (0..layout.positions).step_by(64) {
                let mut square = [0; 64];
                square
                    .iter_mut()
                    .zip(first..layout.positions)
                    .for_each(|(word, position)| *word = row[position * step]);
                transpose(&mut square);
                for (bit, run) in square.into_iter().enumerate() {
                    let x = bit * layout.positions + first;
                    let run = u128::from(run) << (x % 64);
                    plain[x / 64] |= run as u64;
                    plain[x / 64 + 1] |= (run >> 64) as u64;
                }
            }
        }
        &self.plain
    }

    /// Copies the cells of the strips set since the last call that are not in state 0 over row `y`.
    pub fn overlay(&mut self, words: &mut [u64], y: usize) {
        let layout = self.layout;
        if layout.orientation == Orientation::Columns {
            let column = layout.column(y as isize);
            for (index, starts) in self.columns.chunks(64).enumerate() {
                let strip = self.strip(index);
                for bit in set_bits(strip.occupied()) {
                    let state = if layout.planes == 1 { 1 } else { strip.state(bit) };
                    layout.set(words, Place { word: starts[bit] + column.word, ..column }, state);
                }
            }
        } else {
            let step = layout.planes * layout.lanes;
            let row = &mut words[layout.row_start(y) + step..];
            for first in (0..layout.positions).step_by(64) {
                let row = &mut row[first * step..];
                let count = 64.min(layout.positions - first);
                // With one plane, a cell that is set has nothing else to lose.
                for plane in (0..layout.planes).filter(|_| layout.planes > 1) {
                    for (position, cells) in
                        self.interleaved(plane, first)[..count].iter().enumerate()
                    {
                        (0..layout.planes).for_each(|other| {
                            row[position * step + other * layout.lanes] &= !cells
                        });
                    }
                }
                for plane in 0..layout.planes {
                    for (position, cells) in
                        self.interleaved(plane, first)[..count].iter().enumerate()
                    {
                        row[position * step + plane * layout.lanes] |= cells;
                    }
                }
            }
        }
        self.plain.fill(0);
    }

    /// The words of one plane for the 64 positions from `first` on.
    fn interleaved(&self, plane: usize, first: usize) -> [u64; 64] {
        let plain = &self.plain[plane * self.stride..];
        if self.layout.positions == 1 {
            return [plain[0]; 64];
        }
        let mut square = std::array::from_fn(|bit| {
            let x = bit * self.layout.positions + first;
            ((u128::from(plain[x / 64 + 1]) << 64 | u128::from(plain[x / 64])) >> (x % 64)) as u64
        });
        transpose(&mut square);
        square
    }
}

/// Exchanges bit `i` of word `j` with bit `j` of word `i`, by swapping ever smaller quarters.
#[inline(always)]
fn transpose(square: &mut [u64; 64]) {
    #[inline(always)]
    fn swap_quarters<const SIDE: usize>(square: &mut [u64; 64]) {
        let low = u64::MAX / ((1 << SIDE) + 1);
        for block in square.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = block.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> SIDE ^ *lower) & low;
                *upper ^= differing << SIDE;
                *lower ^= differing;
            }
        }
    }
    swap_quarters::<32>(square);
    swap_quarters::<16>(square);
    swap_quarters::<8>(square);
    swap_quarters::<4>(square);
    swap_quarters::<2>(square);
    swap_quarters::<1>(square);
}
