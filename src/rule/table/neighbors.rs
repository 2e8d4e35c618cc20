//! The three neighbourhoods that the B/S and MAP notations know.

use std::sync::LazyLock;

use crate::base::Lattice;
use crate::rule::{Neighborhood, Offset, Table};

/// Which cells of the 3x3 block are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::rule) enum BlockNeighbors {
    Moore,
    VonNeumann,
    Hex,
}

impl BlockNeighbors {
    pub const ALL: [BlockNeighbors; 3] = [Self::Moore, Self::VonNeumann, Self::Hex];

    /// The bits of a [`Table`]'s index that are neighbours.
    pub fn mask(self) -> usize {
        match self {
            Self::Moore => 0b111_101_111,
            Self::VonNeumann => 0b010_101_010,
            Self::Hex => 0b110_101_011,
        }
    }

    pub fn size(self) -> usize {
        self.count(self.mask())
    }

    /// The number of live neighbours in an index.
    pub fn count(self, index: usize) -> usize {
        (index & self.mask()).count_ones() as usize
    }

    pub fn suffix(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::VonNeumann => "V",
            Self::Hex => "H",
        }
    }

    pub fn lattice(self) -> Lattice {
        if self == Self::Hex { Lattice::Hex } else { Lattice::Square }
    }

    pub fn neighborhood(self) -> Neighborhood {
        Neighborhood::from_fn(1, |dx, dy| self.mask() & Table::bit(Offset::new(dx, dy)) != 0)
    }

    pub fn equal_to(neighborhood: &Neighborhood) -> Option<BlockNeighbors> {
        Self::ALL.into_iter().find(|neighbors| neighbors.neighborhood() == *neighborhood)
    }

    /// The indices in which only the centre and its neighbours are alive, in rising order.
    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..512).filter(move |&index| self.trim(index) == index)
    }

    /// An index without the cells that are not neighbours.
    pub fn trim(self, index: usize) -> usize {
        index & (self.mask() | Table::CENTER)
    }

    /// Whether `table` looks at no cell but the centre and these neighbours.
    pub fn covers(self, table: &Table) -> bool {
        (0..512).all(|index| table.get(index) == table.get(self.trim(index)))
    }

    /// The blocks with each count: nine for birth, then nine for survival.
    fn by_count(self) -> &'static [Table; 18] {
        static BLOCKS: LazyLock<[[Table; 18]; 3]> = LazyLock::new(|| {
            BlockNeighbors::ALL.map(|neighbors| {
                let part =
                    |index| neighbors.count(index) + 9 * usize::from(index & Table::CENTER != 0);
                std::array::from_fn(|number| Table::from_fn(|index| part(index) == number))
            })
        });
        &BLOCKS[self as usize]
    }

    /// The rule with these sets of counts for birth and for survival, as bits.
    pub fn totalistic(self, [birth, survival]: [u16; 2]) -> Table {
        Table::union(self.by_count(), u128::from(birth & 511) | u128::from(survival) << 9)
    }

    /// The argument of [`BlockNeighbors::totalistic`] that gives `table`, if there is one.
    pub fn counts(self, table: &Table) -> Option<[u16; 2]> {
        table.as_union(self.by_count()).map(|counts| [counts as u16 & 511, (counts >> 9) as u16])
    }

    /// The neighbours with which `table` has its simplest spelling.
    pub fn of(table: &Table) -> BlockNeighbors {
        let totalistic = Self::ALL.into_iter().find(|neighbors| neighbors.counts(table).is_some());
        let isotropic = || table.classes().map(|_| Self::Moore);
        let smallest = || [Self::VonNeumann, Self::Hex].into_iter().find(|one| one.covers(table));
        totalistic.or_else(isotropic).or_else(smallest).unwrap_or(Self::Moore)
    }
}
