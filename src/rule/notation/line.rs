//! Wolfram's rules in one dimension: `Rule 30`, and totalistic codes such as `Code 777 k3 r1`.

use num_bigint::BigUint;

use super::{Cursor, Notation, Parsed, Spelling};
use crate::base::Result;
use crate::rule::{Model, Rule};

pub(super) const NOTATION: Notation = Notation { claims, parse, resembles: claims, spell };

const MOST_RANGE: usize = 100;
const MOST_DIGITS: usize = 10_000;

fn claims(mut text: Cursor) -> bool {
    (text.eat("Rule") || text.eat("Code")) && text.peek_digit().is_some()
}

fn parse(mut cursor: Cursor) -> Result<Parsed> {
    if !cursor.eat("Rule") {
        return totalistic(cursor);
    }
    let number =
        cursor.number(0..=255, |n| format!("rule {n}: the elementary rules end at 255"))?;
    cursor.finish()?;
    Ok(Rule::from_model(Model::elementary(number as u8)).into())
}

fn totalistic(mut cursor: Cursor) -> Result<Parsed> {
    cursor.expect("Code")?;
    let (start, length) = (cursor, cursor.rest().bytes().take_while(u8::is_ascii_digit).count());
    let code =
        (length <= MOST_DIGITS).then(|| cursor.rest()[..length].parse::<BigUint>().ok()).flatten();
    let code = code
        .ok_or_else(|| cursor.error(length, format!("a code has at most {MOST_DIGITS} digits")))?;
    cursor.skip(length);
    let mut has = |letter| {
        cursor.eat(",");
        let found = cursor.eat(letter);
        cursor.eat("=");
        let value = match letter {
            _ if !found => return Ok(None),
            "k" => cursor.states(2).map(usize::from),
            _ => cursor
                .number(1..=MOST_RANGE, |n| format!("range {n}: a code has 1 to {MOST_RANGE}")),
        };
        value.map(Some)
    };
    let (colors, range) = (has("k")?.unwrap_or(3), has("r")?.unwrap_or(1));
    cursor.finish()?;
    let (mut next, totals) = (code.to_radix_le(colors as u32), (2 * range + 1) * (colors - 1) + 1);
    if next.len() > totals {
        let message = format!(
            "with {colors} colours and range {range}, the codes end below {colors}^{totals}"
        );
        return Err(start.error(length, message).help("give both, as in `Code 20 k2 r2`"));
    }
    next.resize(totals, 0);
    let model = Model::totalistic(colors as u16, range as u32, &next);
    Ok(Rule::from_model(Model { code: Some(format!("Code {code} k{colors} r{range}")), ..model })
        .into())
}

fn spell(rule: &Rule) -> Option<Spelling> {
    let model = rule.model()?;
    Some(match model.elementary_number() {
        Some(number) => Spelling::new(format!("Rule {number}"), "elementary, in one dimension"),
        None => Spelling::new(model.code.clone()?, "totalistic, in one dimension"),
    })
}
