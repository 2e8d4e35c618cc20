//! Any two-state rule on the 3x3 block, as 512 bits.

pub(crate) mod hensel;
mod neighbors;

use super::{Neighborhood, Offset};
pub(super) use neighbors::BlockNeighbors;

/// Whether a cell lives, for each 3x3 block. In an index NW is 256, N 128, and so on in row
/// order, so the centre is 16 and SE is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    pub const CENTER: usize = 16;
    pub const EMPTY: Table = Table([0; 8]);

    pub fn from_fn(mut lives: impl FnMut(usize) -> bool) -> Table {
        let mut words = [0; 8];
        for index in 0..512 {
            words[index / 64] |= u64::from(lives(index)) << (index % 64);
        }
        Table(words)
    }

    /// Bit n of `birth` and of `survival` stands for n live neighbours.
    pub fn life_like(birth: u16, survival: u16) -> Table {
        BlockNeighbors::Moore.totalistic([birth, survival])
    }

    pub fn conway() -> Table {
        Table::life_like(1 << 3, 1 << 2 | 1 << 3)
    }

    /// The arguments of [`Table::life_like`] that give this table, if any do.
    pub fn as_life_like(&self) -> Option<(u16, u16)> {
        BlockNeighbors::Moore.counts(self).map(Into::into)
    }

    /// The union of the `parts` whose bits are set in `chosen`.
    fn union(parts: &[Table], chosen: u128) -> Table {
        let chosen = parts.iter().enumerate().filter(|(bit, _)| chosen >> bit & 1 == 1);
        chosen.fold(Table::EMPTY, |all, (_, part)| all.or(part))
    }

    /// The choice of `parts`, which do not overlap, whose union is this table, if there is one.
    fn as_union(&self, parts: &[Table]) -> Option<u128> {
        let meets = |part: &Table| (0..8).any(|at| self.0[at] & part.0[at] != 0);
        let chosen =
            parts.iter().enumerate().map(|(bit, part)| u128::from(meets(part)) << bit).sum();
        (*self == Table::union(parts, chosen)).then_some(chosen)
    }

    /// What it gives for all of `blocks`, unless they differ.
    pub fn on(&self, blocks: &Table) -> Option<bool> {
        let has = |flip: u64| (0..8).any(|at| (self.0[at] ^ flip) & blocks.0[at] != 0);
        (has(0) != has(u64::MAX)).then(|| has(0))
    }

    pub fn or(&self, other: &Table) -> Table {
        Table(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }

    pub fn get(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    /// The neighbours that make a difference.
    pub fn neighborhood(&self) -> Neighborhood {
        Neighborhood::from_fn(1, |dx, dy| {
            let bit = Table::bit(Offset::new(dx, dy));
            (0..512).any(|index| self.get(index) != self.get(index ^ bit))
        })
    }

    /// The bit of an index that stands for the cell at `offset`.
    pub fn bit(offset: Offset) -> usize {
        256 >> (3 * (offset.dy + 1) + offset.dx + 1)
    }

    pub fn index(is_alive: impl Fn(Offset) -> bool) -> usize {
        Offset::BLOCK.into_iter().filter(|&offset| is_alive(offset)).map(Self::bit).sum()
    }

    /// The block that has at each offset what the block `index` has at `motion(offset)`.
    pub(super) fn moved(index: usize, motion: impl Fn(Offset) -> Offset) -> usize {
        Table::index(|offset| index & Table::bit(motion(offset)) != 0)
    }
}
