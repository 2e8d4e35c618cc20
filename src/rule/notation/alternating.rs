//! Two rules that take turns, such as `B3/S23|B36/S23`.

use super::{Cursor, Notation, Parsed, Spelling, names, read};
use crate::base::Result;
use crate::rule::Rule;

pub(super) const NOTATION: Notation = Notation { claims, parse, resembles: claims, spell };

fn claims(text: Cursor) -> bool {
    text.rest().contains('|')
}

fn parse(text: Cursor) -> Result<Parsed> {
    let [first, second] = text.split_at('|');
    let blame = |side: Cursor, message: &str| side.error(side.rest().len(), message);
    if claims(second) {
        return Err(blame(second, "only two rules can take turns"));
    }
    let [even, odd] = [first, second].map(|side| {
        let rule = read(names::find(side.rest()).map_or(side, |(_, text)| Cursor::new(text)))?.rule;
        match () {
            () if rule.model().is_some() => {
                Err(blame(side, "rules on blocks or in one dimension cannot take turns"))
            }
            () if rule.phases().len() > 1 => Err(blame(side, "only two rules can take turns")),
            () if !rule.leaves_empty_space_empty() => {
                Err(blame(side, "a rule with B0 cannot take turns"))
            }
            () => Ok(rule),
        }
    });
    let (even, odd) = (even?, odd?);
    if even.states() != odd.states() {
        return Err(blame(
            second,
            &format!("this rule has {} states, and the first has {}", odd.states(), even.states()),
        ));
    } else if even.is_triangular() != odd.is_triangular() {
        return Err(blame(second, "either both rules are triangular, or neither"));
    }
    Ok(if even.canonical() == odd.canonical() { even } else { Rule::alternating([even, odd]) }
        .into())
}

fn spell(rule: &Rule) -> Option<Spelling> {
    let [even, odd] = rule.phases() else { return None };
    Some(Spelling::new(format!("{}|{}", even.canonical()?, odd.canonical()?), "alternating"))
}
