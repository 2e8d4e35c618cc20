//! The smallest squares of a tree.

use crate::base::set_bits;
use crate::cells::Tile;

/// How the leaves of one forest hold their cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LeafKind {
    /// 16x16 cells in two states: cell (x, y) is bit x of word y.
    Bits,
    /// 4x4 cells in any state: cell (x, y) is word 4y + x.
    States,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Leaf(pub [u16; 16]);

impl LeafKind {
    pub fn new(many_states: bool) -> LeafKind {
        if many_states { LeafKind::States } else { LeafKind::Bits }
    }

    /// A leaf is `2^level` cells wide.
    pub fn level(self) -> u32 {
        match self {
            LeafKind::Bits => 4,
            LeafKind::States => 2,
        }
    }

    pub fn get(self, leaf: &Leaf, x: usize, y: usize) -> u8 {
        match self {
            LeafKind::Bits => (leaf.0[y] >> x & 1) as u8,
            LeafKind::States => leaf.0[4 * y + x] as u8,
        }
    }

    /// The number of cells in `state`, or in any state but 0.
    pub(super) fn count(self, leaf: &Leaf, state: Option<u8>) -> u32 {
        let counts = |cell: u16| state.map_or(cell != 0, |state| cell == u16::from(state));
        match self {
            LeafKind::Bits if counts(1) => leaf.0.iter().map(|row| row.count_ones()).sum(),
            LeafKind::Bits => 0,
            LeafKind::States => leaf.0.iter().filter(|&&cell| counts(cell)).count() as u32,
        }
    }

    pub(super) fn highest_state(self, leaf: &Leaf) -> u8 {
        let highest = leaf.0.into_iter().fold(0, u16::max);
        if self == LeafKind::Bits { u8::from(highest != 0) } else { highest as u8 }
    }

    /// The x, y and state of every cell that is not in state 0.
    pub fn cells(self, leaf: &Leaf) -> impl Iterator<Item = (usize, usize, u8)> {
        leaf.0.into_iter().enumerate().flat_map(move |(at, word)| {
            let (bits, x, y, state) = match self {
                LeafKind::Bits => (word, 0, at, 1),
                LeafKind::States => (u16::from(word != 0), at % 4, at / 4, word as u8),
            };
            set_bits(bits.into()).map(move |bit| (x + bit, y, state))
        })
    }

    /// The leaf-sized square at (`x`, `y`) of the square that four leaves make.
    pub fn window(self, quarters: [&Leaf; 4], x: usize, y: usize) -> Leaf {
        Leaf(std::array::from_fn(|at| match self {
            LeafKind::Bits => {
                let (west, row) = ((y + at) / 16 * 2, (y + at) % 16);
                let word = |quarter: usize| u32::from(quarters[quarter].0[row]);
                ((word(west) | word(west + 1) << 16) >> x) as u16
            }
            LeafKind::States => {
                let (x, y) = (x + at % 4, y + at / 4);
                quarters[y / 4 * 2 + x / 4].0[y % 4 * 4 + x % 4]
            }
        }))
    }

    /// The leaf-sized square of `tile` at (`x`, `y`).
    pub(super) fn cut(self, tile: &Tile, x: usize, y: usize) -> Leaf {
        Leaf(match self {
            LeafKind::Bits => std::array::from_fn(|row| (tile.occupied(y + row) >> x) as u16),
            LeafKind::States => std::array::from_fn(|at| tile.get(x + at % 4, y + at / 4).into()),
        })
    }

    /// Draws `leaf` on an empty square of `tile` at (`left`, `top`).
    pub(super) fn draw(self, leaf: &Leaf, tile: &mut Tile, left: usize, top: usize) {
        if self == LeafKind::Bits {
            let rows = tile.plane_mut(0)[top..].iter_mut().zip(leaf.0);
            return rows.for_each(|(row, bits)| *row |= u64::from(bits) << left);
        }
        for (x, y, state) in self.cells(leaf) {
            for plane in set_bits(state.into()) {
                tile.plane_mut(plane)[top + y] |= 1 << (left + x);
            }
        }
    }
}
