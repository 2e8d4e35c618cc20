//! The suffixes `History`, `Super` and `Investigator`.

use super::{Cursor, Notation, Parsed, Spelling, birth_survival, map, names, read, wolfram};
use crate::base::Result;
use crate::rule::{BlockNeighbors, Marking, Marks, Rule, Table};

pub(super) const NOTATION: Notation =
    Notation { claims: |text| split(text).is_some(), parse, resembles: is_of_a_name, spell };

/// On triangles, what a cell touches is written out.
const MOST_TRIANGLES: usize = 2600;

fn split(text: Cursor) -> Option<(Cursor, Marks)> {
    Marks::ALL.into_iter().find_map(|marks| Some((text.before_suffix(marks.name())?, marks)))
}

/// Whether a well-known name stands before the suffix.
pub(super) fn is_of_a_name(text: Cursor) -> bool {
    split(text).is_some_and(|(base, _)| names::find(base.rest()).is_some())
}

fn parse(text: Cursor) -> Result<Parsed> {
    let (base, marks) = split(text).unwrap_or((text, Marks::History));
    let unfit =
        |need: &str| base.error(base.rest().len(), format!("{} needs {need}", marks.name()));
    let two_states = || unfit("a rule of birth and survival with two states");
    let Parsed { rule, neighbors, counting } = match names::find(base.rest()) {
        Some((_, text)) => read(Cursor::new(text))?,
        None if split(base).is_some() => return Err(two_states()),
        None if (map::NOTATION.claims)(base) => map::parse(base, true)?,
        None => read(base)?,
    };
    if rule.states() != 2 || !rule.is_of_birth_and_survival() {
        return Err(two_states());
    }
    let written = counting.unwrap_or_else(|| rule.clone());
    let reach = neighbors.map_or_else(|| written.neighborhood(), BlockNeighbors::neighborhood);
    let is_a_table = rule.as_table().is_some() && BlockNeighbors::equal_to(&reach).is_some();
    let marking = Marking { marks, base: if is_a_table { rule } else { written }, reach };
    if marking.is_wide() && marks != Marks::History {
        return Err(unfit("a rule of range 1, on squares or hexagons"));
    } else if marking.base.is_triangular() && marking.reach.size() > MOST_TRIANGLES {
        return Err(unfit(&format!("at most {MOST_TRIANGLES} neighbours on triangles")));
    }
    Ok(marking.to_rule().into())
}

fn spell(rule: &Rule) -> Option<Spelling> {
    let marking = rule.marking()?;
    let (text, for_golly) = match marking.table() {
        Some((table, BlockNeighbors::Moore)) if table == Table::conway() => ("Life".into(), None),
        Some((table, neighbors)) => {
            let as_map = map::without_states(&table, neighbors, true);
            let wolframs = || wolfram::spell(&table).filter(|_| neighbors == BlockNeighbors::Moore);
            // A tripod would not touch all six neighbours.
            match birth_survival::spell(2, &table, neighbors)
                .filter(|own| !own.text.ends_with('T'))
                .or_else(wolframs)
            {
                Some(own) if own.for_golly.is_none() && !own.text.starts_with('W') => {
                    (own.text, None)
                }
                Some(own) => (own.text, Some(as_map)),
                None => (as_map, None),
            }
        }
        None => (marking.base.canonical()?, None),
    };
    let suffix = marking.marks.name();
    Some(Spelling {
        for_golly: for_golly.map(|text| text + suffix),
        ..Spelling::new(text + suffix, suffix)
    })
}
