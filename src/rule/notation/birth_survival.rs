//! `B3/S23` and its relatives: Hensel's letters, the `V` and `H` suffixes, and Generations.

use super::{Cursor, Notation, Parsed, Spelling};
use crate::base::Result;
use crate::rule::table::hensel;
use crate::rule::{BlockNeighbors, Table};

pub(super) const NOTATION: Notation = Notation {
    // It has no mark of its own: `23/3` is a rule.
    claims: |_| true,
    parse,
    resembles: |text| {
        text.rest().contains('/')
            || text.has_number_after("bsg")
            || text.rest().bytes().all(|byte| byte.is_ascii_digit())
    },
    spell: |rule| {
        let table = rule.as_table()?;
        spell(rule.states(), table, BlockNeighbors::of(table))
    },
};

const LETTERS: &str = "aceijknqrtwyz";

/// A count with the letters after it, such as `2-a`.
struct Term<'a> {
    start: Cursor<'a>,
    count: usize,
    negated: bool,
    letters: Vec<Cursor<'a>>,
}

/// The terms between two separators, and whether a `B` or an `S` leads them.
struct Part<'a> {
    is_survival: Option<bool>,
    terms: Vec<Term<'a>>,
}

fn parse(mut cursor: Cursor) -> Result<Parsed> {
    let mut states = if cursor.eat("g") { Some(cursor.states(2)?) } else { None };
    if states.is_some() {
        separator(&mut cursor);
    }
    let first = part(&mut cursor, None)?;
    let has_second = separator(&mut cursor) || matches!(cursor.peek(), Some('b' | 's'));
    if !has_second && first.is_survival.is_none() {
        return Err(cursor.expected("`/` between survival and birth"));
    }
    let second = part(&mut cursor, first.is_survival)?;
    let mut neighbors = suffix(&mut cursor);
    if states.is_none() && (separator(&mut cursor) || cursor.peek() == Some('g')) {
        let _ = cursor.eat("c") || cursor.eat("g");
        states = Some(cursor.states(2)?);
        neighbors = neighbors.or_else(|| suffix(&mut cursor));
    }
    refuse_other_lattices(cursor)?;
    cursor.finish()?;

    // Bare digits are survival first.
    let survival_is_first = first.is_survival.or(second.is_survival.map(|is| !is)).unwrap_or(true);
    let (birth, survival) = if survival_is_first { (second, first) } else { (first, second) };
    let neighbors = neighbors.unwrap_or(BlockNeighbors::Moore);
    let table = match neighbors {
        BlockNeighbors::Moore => {
            Table::from_classes(classes(&birth, false)? | classes(&survival, true)?)
        }
        _ => neighbors.totalistic([counts(&birth, neighbors)?, counts(&survival, neighbors)?]),
    };
    Ok(Parsed::from_table(states.unwrap_or(2), table, neighbors))
}

fn separator(cursor: &mut Cursor) -> bool {
    cursor.eat("/") || cursor.eat("_")
}

fn suffix(cursor: &mut Cursor) -> Option<BlockNeighbors> {
    [BlockNeighbors::VonNeumann, BlockNeighbors::Hex]
        .into_iter()
        .find(|neighbors| cursor.eat(neighbors.suffix()))
}

fn refuse_other_lattices(cursor: Cursor) -> Result<()> {
    match cursor.rest().to_ascii_lowercase().as_bytes() {
        [b'l'] | [b'l', b'e' | b'v' | b'i' | b'o' | b'y' | b'b' | b'r'] => {
            Err(cursor.unsupported("triangular rules"))
        }
        [b'o' | b'm' | b'p', .., b'h'] => Err(cursor.unsupported("isotropic hexagonal rules")),
        _ => Ok(()),
    }
}

/// `earlier` is how the part before this one was marked.
fn part<'a>(cursor: &mut Cursor<'a>, earlier: Option<bool>) -> Result<Part<'a>> {
    let start = *cursor;
    let is_survival = if cursor.eat("s") { Some(true) } else { cursor.eat("b").then_some(false) };
    if is_survival.is_some() && is_survival == earlier {
        return Err(start.error(1, format!("`{}` is given twice", &start.rest()[..1])));
    }
    let mut terms = Vec::new();
    while let Some(count) = cursor.peek_digit() {
        let start = *cursor;
        cursor.skip(1);
        let negated = cursor.eat("-");
        let mut letters = Vec::new();
        while cursor.peek().is_some_and(|next| LETTERS.contains(next)) {
            letters.push(*cursor);
            cursor.skip(1);
        }
        terms.push(Term { start, count, negated, letters });
    }
    Ok(Part { is_survival, terms })
}

impl Term<'_> {
    fn check_count(&self, neighbors: BlockNeighbors) -> Result<()> {
        if self.count > neighbors.size() {
            return Err(self
                .start
                .error(1, Cursor::too_many(&self.count.to_string(), neighbors.size())));
        }
        Ok(())
    }
}

fn counts(part: &Part, neighbors: BlockNeighbors) -> Result<u16> {
    part.terms.iter().try_fold(0, |counts, term| {
        term.check_count(neighbors)?;
        match term.letters.first() {
            Some(letter) => {
                Err(letter.error(1, "letters need the Moore neighbourhood, not V or H"))
            }
            None => Ok(counts | 1 << term.count),
        }
    })
}

fn classes(part: &Part, survival: bool) -> Result<u128> {
    let mut classes = 0;
    for term in &part.terms {
        term.check_count(BlockNeighbors::Moore)?;
        let known = || hensel::letters(survival, term.count);
        let mut listed = 0;
        for letter in &term.letters {
            let Some((_, class)) = known().find(|entry| Some(entry.0) == letter.peek()) else {
                let own: String = known().map(|entry| entry.0).collect();
                let own = if own.len() > 1 {
                    format!("its letters are {own}")
                } else {
                    "it has none".into()
                };
                let (count, typed) = (term.count, &letter.rest()[..1]);
                return Err(letter.error(1, format!("{count} has no letter `{typed}`: {own}")));
            };
            listed |= 1 << class;
        }
        let all: u128 = known().map(|(_, class)| 1 << class).sum();
        classes |= if term.negated || listed == 0 { all & !listed } else { listed };
    }
    Ok(classes)
}

/// The spelling, if the rule is totalistic in its neighbours or isotropic.
pub(super) fn spell(states: u16, table: &Table, neighbors: BlockNeighbors) -> Option<Spelling> {
    let digits = |counts: u16| -> String {
        ('0'..='8')
            .zip(0..)
            .filter(|(_, count)| counts >> count & 1 == 1)
            .map(|pair| pair.0)
            .collect()
    };
    let counts = neighbors.counts(table);
    let [birth, survival] = match counts {
        Some(counts) => counts.map(digits),
        None if neighbors == BlockNeighbors::Moore => {
            table.classes().map(|set| [false, true].map(|is| spell_classes(set, is)))?
        }
        None => return None,
    };
    let suffix = neighbors.suffix();
    let text = match states {
        2 => format!("B{birth}/S{survival}{suffix}"),
        _ => format!("{survival}/{birth}/{states}{suffix}"),
    };
    let family = match neighbors {
        _ if counts.is_none() => "isotropic non-totalistic",
        BlockNeighbors::Moore => "Life-like",
        BlockNeighbors::VonNeumann => "Life-like on the von Neumann neighbourhood",
        BlockNeighbors::Hex => "Life-like on the hexagonal neighbourhood",
    };
    Some(Spelling { text, family: Some(family) })
}

fn spell_classes(classes: u128, survival: bool) -> String {
    let term = |count| {
        let [absent, present] = [0, 1].map(|bit| {
            let chosen =
                hensel::letters(survival, count).filter(|entry| classes >> entry.1 & 1 == bit);
            chosen.map(|entry| entry.0).collect::<String>()
        });
        match (present.len(), absent.len()) {
            (0, _) => String::new(),
            (_, 0) => count.to_string(),
            (listed, negated) if listed <= negated + 1 => format!("{count}{present}"),
            _ => format!("{count}-{absent}"),
        }
    };
    (0..=8).map(term).collect()
}
