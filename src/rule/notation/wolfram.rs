//! Wolfram's elementary rules, drawn down the plane: each row is born from the one above it.

use super::{Cursor, Notation, Parsed, Spelling};
use crate::base::Result;
use crate::rule::{BlockNeighbors, Table};

pub(super) const NOTATION: Notation = Notation {
    claims: |mut text| text.eat("W"),
    parse,
    resembles: |text| text.has_number_after("w"),
    spell: |rule| rule.as_table().filter(|_| rule.states() == 2).and_then(spell),
};

/// Where the row above stands in a table's index.
pub(in crate::rule) const ABOVE: usize = 6;

pub(in crate::rule) fn table(number: usize) -> Table {
    Table::from_fn(|index| index & Table::CENTER != 0 || number >> (index >> ABOVE) & 1 == 1)
}

/// The argument of [`table`] that gives this one, if there is one.
pub(in crate::rule) fn number(of: &Table) -> Option<usize> {
    let number = (1..8).map(|above| usize::from(of.get(above << ABOVE)) << above).sum();
    (*of == table(number)).then_some(number)
}

fn parse(mut cursor: Cursor) -> Result<Parsed> {
    cursor.expect("W")?;
    let start = cursor;
    let number = cursor.number(0..=255, |n| format!("rule {n}: Wolfram's numbers end at 255"))?;
    cursor.finish()?;
    if number % 2 == 1 {
        let error =
            start.error(start.rest().len(), "an odd `W` number would fill the whole plane at once");
        return Err(error.help(format!("`Rule {number}` runs it in one dimension")));
    }
    Ok(Parsed::from_table(2, table(number), BlockNeighbors::Moore))
}

pub(super) fn spell(table: &Table) -> Option<Spelling> {
    Some(Spelling::new(format!("W{}", number(table)?), "Wolfram's elementary"))
}
