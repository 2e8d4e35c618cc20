//! MAP rules: a whole table in Base64.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use super::{Cursor, Notation, Parsed, Spelling, birth_survival};
use crate::base::{Lattice, Result};
use crate::rule::{BlockNeighbors, Table};

pub(super) const NOTATION: Notation = Notation {
    claims: |mut text| text.eat("MAP"),
    parse: |text| parse(text, false),
    // A name may start with `map` too.
    resembles: |mut text| {
        text.rest().starts_with("MAP") || text.rest().len() > 20 && text.eat("MAP")
    },
    spell: |rule| {
        rule.as_table().map(|table| spell(rule.states(), table, BlockNeighbors::of(table)))
    },
};

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// The number of characters that hold a bit for every block.
fn length(neighbors: BlockNeighbors) -> usize {
    (2usize << neighbors.size()).div_ceil(6)
}

/// Which bit of the string decides the block `index`.
pub(in crate::rule) fn bit(
    neighbors: BlockNeighbors,
    has_more_states: bool,
    index: usize,
) -> usize {
    let cells = (0..9).rev().filter(|cell| neighbors.trim(1 << cell) != 0);
    let bit = cells.fold(0, |bit, cell| 2 * bit + (index >> cell & 1));
    // Golly's two-state algorithms, unlike its others, take the bottom of a hexagon first.
    if neighbors == BlockNeighbors::Hex && !has_more_states {
        (bit & 3) << 5 | bit & 28 | bit >> 5
    } else {
        bit
    }
}

/// `is_marked` says that a suffix such as `History` follows.
pub(super) fn parse(mut cursor: Cursor, is_marked: bool) -> Result<Parsed> {
    cursor.expect("MAP")?;
    let text = cursor.rest();
    let run = text.bytes().take_while(|&b| b.is_ascii_alphanumeric() || b"+/".contains(&b)).count();
    // A slash is also a Base64 digit, so only its position tells that the states follow it.
    let fits = |neighbors: &BlockNeighbors| match text[..run].get(length(*neighbors)..) {
        Some(after) => after.is_empty() || (after.starts_with('/') && after.len() <= 5),
        None => false,
    };
    let Some(neighbors) = BlockNeighbors::ALL.into_iter().find(fits) else {
        if !text[run..].trim_start_matches('=').is_empty() && !text[run..].starts_with('=') {
            cursor.at += run;
            return Err(cursor.expected("a Base64 digit"));
        }
        return Err(cursor.error(
            run,
            format!(
                "MAP takes 86 characters (Moore), 22 (hexagonal) or 6 (von Neumann), not {run}"
            ),
        ));
    };
    let bytes = BASE64.decode(&text[..length(neighbors)]).map_err(|_| cursor.expected("Base64"))?;
    cursor.skip(length(neighbors));
    cursor.eat("==");
    let is_generations = cursor.eat("/");
    let states = if is_generations { cursor.states(2)? } else { 2 };
    cursor.finish()?;

    let table = Table::from_fn(|index| {
        let bit = bit(neighbors, is_generations || is_marked, index);
        bytes[bit / 8] & 128 >> (bit % 8) != 0
    });
    let parsed = Parsed::from_table(states, table, neighbors);
    // Files hold the hexagonal rules that Golly has no other notation for as Moore maps.
    let is_hexagonal = birth_survival::spell_on_hexagons(&table).is_some()
        && BlockNeighbors::of(&table).counts(&table).is_none();
    Ok(if is_hexagonal {
        Parsed { rule: parsed.rule.with_lattice(Lattice::Hex), ..parsed }
    } else {
        parsed
    })
}

pub(super) fn spell(states: u16, table: &Table, neighbors: BlockNeighbors) -> Spelling {
    let count = if states > 2 { format!("/{states}") } else { String::new() };
    Spelling::new(without_states(table, neighbors, states > 2) + &count, "MAP")
}

pub(super) fn without_states(
    table: &Table,
    neighbors: BlockNeighbors,
    has_more_states: bool,
) -> String {
    let mut bytes = vec![0; (2 << neighbors.size()) / 8];
    for index in neighbors.indices() {
        let bit = bit(neighbors, has_more_states, index);
        bytes[bit / 8] |= u8::from(table.get(index)) << (7 - bit % 8);
    }
    format!("MAP{}", BASE64.encode(bytes))
}
