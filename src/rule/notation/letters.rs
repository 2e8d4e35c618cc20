//! The letters after a count, which tell its arrangements apart: Hensel's, and those of hexagons.

use std::sync::LazyLock;

use crate::base::Lattice;
use crate::rule::table::hensel;
use crate::rule::{BlockNeighbors, Offset, Table};

/// The arrangements of some neighbours, up to rotation and reflection.
pub(in crate::rule) struct Alphabet {
    /// For each count: each letter, with the blocks that it stands for when the centre is dead and
    /// when it is alive. The only arrangement of a count has a space.
    pub counts: Vec<Vec<(char, [Table; 2])>>,
}

/// Clockwise from the north.
const HEX_RING: [(i32, i32); 6] = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];

static MOORE: LazyLock<Alphabet> = LazyLock::new(|| {
    let letters = |count| {
        let classes = hensel::letters(false, count).zip(hensel::letters(true, count));
        classes
            .map(|((letter, dead), (_, alive))| {
                (letter, [dead, alive].map(|class| Table::from_classes(1 << class)))
            })
            .collect()
    };
    Alphabet { counts: (0..=8).map(letters).collect() }
});

static HEX: LazyLock<Alphabet> = LazyLock::new(|| {
    // One arrangement for each letter, as bits round the ring.
    let members = |count: usize| match count {
        2 => vec![('o', 0b11), ('m', 0b101), ('p', 0b1001)],
        3 => vec![('o', 0b111), ('m', 0b1011), ('p', 0b10101)],
        4 => vec![('o', 0b111100), ('m', 0b111010), ('p', 0b110110)],
        _ => vec![(' ', (1 << count) - 1)],
    };
    let blocks = |member: usize| {
        let live = || {
            (0..6)
                .filter(move |place| member >> place & 1 == 1)
                .map(|place| Offset::new(HEX_RING[place].0, HEX_RING[place].1))
        };
        let image = |motion: usize| {
            live().map(|cell| Table::bit(cell.moved(Lattice::Hex, motion >= 6, motion % 6))).sum()
        };
        let images: Vec<usize> = (0..12).map(image).collect();
        [0, Table::CENTER].map(|center| {
            Table::from_fn(|index| images.contains(&(BlockNeighbors::Hex.trim(index) ^ center)))
        })
    };
    let letters = |count| {
        members(count).into_iter().map(|(letter, member)| (letter, blocks(member))).collect()
    };
    Alphabet { counts: (0..=6).map(letters).collect() }
});

impl Alphabet {
    pub fn of(neighbors: BlockNeighbors) -> Option<&'static Alphabet> {
        match neighbors {
            BlockNeighbors::Moore => Some(&MOORE),
            BlockNeighbors::Hex => Some(&HEX),
            BlockNeighbors::VonNeumann => None,
        }
    }

    /// Birth and survival, if the table treats all the blocks of each letter alike.
    pub fn spell(&self, table: &Table) -> Option<[String; 2]> {
        let term = |is_alive: usize, count: usize| {
            let (mut present, mut absent) = (String::new(), String::new());
            for (letter, blocks) in &self.counts[count] {
                (if table.on(&blocks[is_alive])? { &mut present } else { &mut absent })
                    .push(*letter);
            }
            Some(match (present.len(), absent.len()) {
                (0, _) => String::new(),
                (_, 0) => count.to_string(),
                (listed, negated) if listed <= negated + 1 => format!("{count}{present}"),
                _ => format!("{count}-{absent}"),
            })
        };
        let [birth, survival] = [0, 1].map(|is_alive| {
            (0..self.counts.len()).map(|count| term(is_alive, count)).collect::<Option<String>>()
        });
        Some([birth?, survival?])
    }

    /// The letter of the block `index`, unless the table treats its whole count alike.
    pub fn telling_letter(&self, table: &Table, count: usize, index: usize) -> Option<char> {
        let blocks = || {
            self.counts[count]
                .iter()
                .map(|(letter, blocks)| (*letter, &blocks[usize::from(index & Table::CENTER != 0)]))
        };
        let differs = blocks().any(|(_, blocks)| table.on(blocks) != Some(table.get(index)));
        blocks().find(|(_, blocks)| differs && blocks.get(index)).map(|(letter, _)| letter)
    }
}
