//! The classes of 3x3 blocks that rotations and reflections turn into each other, and Alan
//! Hensel's letters for them.

use std::sync::LazyLock;

use crate::rule::{Offset, Table};

/// The number of classes: 51 births, then 51 survivals. A set of them is a `u128`.
pub(crate) const CLASSES: usize = 2 * SHAPES;

/// The number of ways to arrange eight neighbours, up to symmetry.
const SHAPES: usize = 51;

const NW: usize = 256;
const N: usize = 128;
const NE: usize = 64;
const W: usize = 32;
const E: usize = 8;
const SW: usize = 4;
const S: usize = 2;
const SE: usize = 1;
const RING: usize = 511 - Table::CENTER;

/// One member of each class with up to four neighbours, in alphabetical order. The classes with
/// more neighbours are their complements, under the same letters.
#[rustfmt::skip]
const MEMBERS: [&[(char, usize)]; 5] = [
    // The only class of its count needs no letter.
    &[(' ', 0)],
    &[('c', NW), ('e', N)],
    &[('a', NW | N), ('c', NW | NE), ('e', N | W), ('i', W | E), ('k', NW | E), ('n', NE | SW)],
    &[
        ('a', NW | N | W), ('c', NW | NE | SW), ('e', N | W | E), ('i', NW | N | NE),
        ('j', N | NE | W), ('k', N | E | SW), ('n', NW | NE | W), ('q', N | NE | SW),
        ('r', NW | W | E), ('y', NW | E | SW),
    ],
    &[
        ('a', NW | N | NE | W), ('c', NW | NE | SW | SE), ('e', N | W | E | S),
        ('i', NW | NE | W | E), ('j', N | W | E | SW), ('k', NW | N | E | SW),
        ('n', NW | N | NE | SW), ('q', N | NE | E | SW), ('r', NW | N | W | E),
        ('t', NW | W | E | SW), ('w', N | NE | W | SW), ('y', NW | NE | E | SW),
        ('z', NE | W | E | SW),
    ],
];

fn members(count: usize) -> &'static [(char, usize)] {
    MEMBERS[count.min(8 - count)]
}

/// The classes of birth or survival with `count` neighbours, each with its letter.
pub(in crate::rule) fn letters(
    survival: bool,
    count: usize,
) -> impl Iterator<Item = (char, usize)> {
    let before: usize = (0..count).map(|fewer| members(fewer).len()).sum();
    members(count).iter().map(|member| member.0).zip(before + usize::from(survival) * SHAPES..)
}

/// The class of an index of a [`Table`].
pub(crate) fn class_of(index: usize) -> usize {
    static SHAPE_OF: LazyLock<[u8; 512]> = LazyLock::new(|| {
        let mut shapes = [0; 512];
        for count in 0..=8 {
            for (&(_, member), (_, shape)) in members(count).iter().zip(letters(false, count)) {
                let mut block = if count > 4 { RING - member } else { member };
                for _ in 0..4 {
                    block = Table::moved(block, |Offset { dx, dy }| Offset::new(-dy, dx));
                    shapes[block] = shape as u8;
                    shapes[Table::moved(block, |Offset { dx, dy }| Offset::new(-dx, dy))] =
                        shape as u8;
                }
            }
        }
        shapes
    });
    usize::from(SHAPE_OF[index & RING]) + if index & Table::CENTER == 0 { 0 } else { SHAPES }
}

/// The blocks of each class. Sweeps convert hundreds of thousands of rules.
static BLOCKS: LazyLock<[Table; CLASSES]> =
    LazyLock::new(|| std::array::from_fn(|class| Table::from_fn(|index| class_of(index) == class)));

impl Table {
    /// The isotropic rule in which a cell lives in the classes whose bits are set.
    pub fn from_classes(classes: u128) -> Table {
        Table::union(&*BLOCKS, classes)
    }

    /// The argument of [`Table::from_classes`] that gives this table, if it is isotropic.
    pub fn classes(&self) -> Option<u128> {
        self.as_union(&*BLOCKS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_has_a_class_of_its_own_count() {
        for index in 0..512usize {
            let mut own = letters(index & Table::CENTER != 0, (index & RING).count_ones() as usize);
            assert!(own.any(|(_, class)| class == class_of(index)), "{index}");
        }
        assert_eq!(Table::from_fn(|_| true).classes(), Some((1 << CLASSES) - 1));
    }
}
