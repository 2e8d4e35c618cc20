//! Margolus rules: `M0,8,4,...` lists what each of the 16 blocks becomes, as does MCell's `MS,D0;8;4;...`.

use super::{Cursor, Notation, Parsed, Spelling};
use crate::base::Result;
use crate::rule::{BlockTable, Rule};

pub(super) const NOTATION: Notation = Notation { claims, parse, resembles: claims, spell };

fn claims(mut text: Cursor) -> bool {
    (text.has_number_after("m") && text.rest().contains([',', ';']))
        || (text.eat("MS") && text.eat(","))
}

fn parse(mut cursor: Cursor) -> Result<Parsed> {
    cursor.expect("M")?;
    if cursor.eat("S") {
        cursor.expect(",").and_then(|()| cursor.expect("D"))?;
    }
    let (start, mut next) = (cursor, [0; 16]);
    for (block, entry) in next.iter_mut().enumerate() {
        if block > 0 && !cursor.eat(",") && !cursor.eat(";") {
            return Err(cursor
                .expected("`,`")
                .help(format!("a Margolus rule has 16 numbers, and this has {block}")));
        }
        *entry = cursor.number(0..=15, |n| format!("block {n}: the blocks are 0 to 15"))?;
    }
    cursor.finish()?;
    let table = BlockTable::of_two_states(next);
    if !table.has_a_background() {
        let error = start.error(1, "the first number must be 0, or else 15 with a last of 0");
        return Err(error.help("a plugin with `update = \"blocks\"` can hold any table"));
    }
    Ok(table.to_rule().into())
}

fn spell(rule: &Rule) -> Option<Spelling> {
    let next = Vec::from_iter(rule.model()?.margolus_table()?.next.iter().map(usize::to_string));
    Some(Spelling::new(format!("M{}", next.join(",")), "Margolus"))
}
