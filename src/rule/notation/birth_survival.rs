//! `B3/S23` and its relatives: letters, the suffixes for other neighbours, and Generations.

use super::letters::Alphabet;
use super::{Cursor, Notation, Parsed, Spelling, map, ranged, triangles};
use crate::base::{Lattice, Result};
use crate::rule::{BlockNeighbors, Neighborhood, Rule, Table, Threshold, Transition, Weighted};

pub(super) const NOTATION: Notation = Notation {
    // It has no mark of its own: `23/3` is a rule.
    claims: |_| true,
    parse,
    resembles: |text| {
        text.rest().contains('/')
            || text.has_number_after("bsg")
            || text.rest().bytes().all(|byte| byte.is_ascii_digit())
    },
    spell: |rule| match rule.transition() {
        Transition::Table(table) => spell(rule.states(), table, BlockNeighbors::of(table)),
        _ => spell_on_triangles(rule),
    },
};

const LETTERS: &str = "aceijkmnopqrtwyz";
/// On triangles, three letters stand for 10 to 12.
const COUNTS: &str = "0123456789XYZ";

/// What a suffix stands for.
enum Neighbors {
    Block(BlockNeighbors),
    Other(Neighborhood, Lattice),
}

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
    let has_triangles = cursor.rest().contains(['l', 'L']);
    let first = part(&mut cursor, None, has_triangles)?;
    let has_second = separator(&mut cursor) || matches!(cursor.peek(), Some('b' | 's'));
    if !has_second && first.is_survival.is_none() {
        return Err(cursor.expected("`/` between survival and birth"));
    }
    let second = part(&mut cursor, first.is_survival, has_triangles)?;
    let mut neighbors = suffix(&mut cursor);
    if states.is_none() && (separator(&mut cursor) || cursor.peek() == Some('g')) {
        let _ = cursor.eat("c") || cursor.eat("g");
        states = Some(cursor.states(2)?);
        neighbors = neighbors.or_else(|| suffix(&mut cursor));
    }
    cursor.finish()?;

    // Bare digits are survival first.
    let survival_is_first = first.is_survival.or(second.is_survival.map(|is| !is)).unwrap_or(true);
    let (birth, survival) = if survival_is_first { (second, first) } else { (first, second) };
    let (states, parts) = (states.unwrap_or(2), [birth, survival]);
    let (neighborhood, lattice) = match neighbors.unwrap_or(Neighbors::Block(BlockNeighbors::Moore))
    {
        Neighbors::Block(neighbors) => {
            return Ok(Parsed::from_table(states, table(&parts, neighbors)?, neighbors));
        }
        Neighbors::Other(neighborhood, lattice) => (neighborhood, lattice),
    };
    let [birth, survival] = parts.map(|part| {
        counts(&part, neighborhood.size())
            .map(|counts| (0..=neighborhood.size()).map(|count| counts >> count & 1 == 1).collect())
    });
    let threshold = Threshold { neighborhood, birth: birth?, survival: survival? };
    Ok(Parsed::from_weighted(Weighted::counting(states, &threshold), lattice))
}

fn separator(cursor: &mut Cursor) -> bool {
    cursor.eat("/") || cursor.eat("_")
}

fn suffix(cursor: &mut Cursor) -> Option<Neighbors> {
    if cursor.eat("HT") {
        return Some(Neighbors::Other(Neighborhood::tripod(1), Lattice::Hex));
    } else if cursor.peek() == Some('l') {
        return triangles::sets()
            .find(|set| cursor.eat(set.0))
            .map(|set| Neighbors::Other(set.1, Lattice::Triangular));
    }
    [BlockNeighbors::VonNeumann, BlockNeighbors::Hex]
        .into_iter()
        .find(|neighbors| cursor.eat(neighbors.suffix()))
        .map(Neighbors::Block)
}

/// `earlier` is how the part before this one was marked.
fn part<'a>(
    cursor: &mut Cursor<'a>,
    earlier: Option<bool>,
    has_triangles: bool,
) -> Result<Part<'a>> {
    let start = *cursor;
    let is_survival = if cursor.eat("s") { Some(true) } else { cursor.eat("b").then_some(false) };
    if is_survival.is_some() && is_survival == earlier {
        return Err(start.error(1, format!("`{}` is given twice", &start.rest()[..1])));
    }
    let mut terms = Vec::new();
    let known = &COUNTS[..if has_triangles { 13 } else { 10 }];
    while let Some(count) = cursor.peek().and_then(|next| known.find(next.to_ascii_uppercase())) {
        let start = *cursor;
        cursor.skip(1);
        let negated = cursor.eat("-");
        let mut letters = Vec::new();
        while cursor.peek().is_some_and(|next| {
            LETTERS.contains(next) && !known.contains(next.to_ascii_uppercase())
        }) {
            letters.push(*cursor);
            cursor.skip(1);
        }
        terms.push(Term { start, count, negated, letters });
    }
    Ok(Part { is_survival, terms })
}

impl Term<'_> {
    fn check_count(&self, size: usize) -> Result<()> {
        if self.count > size {
            return Err(self.start.error(1, Cursor::too_many(&self.count.to_string(), size)));
        }
        Ok(())
    }
}

fn counts(part: &Part, size: usize) -> Result<u16> {
    part.terms.iter().try_fold(0, |counts, term| {
        term.check_count(size)?;
        match term.letters.first() {
            Some(letter) => {
                Err(letter.error(1, "letters need the Moore or the hexagonal neighbourhood"))
            }
            None => Ok(counts | 1 << term.count),
        }
    })
}

fn table(parts: &[Part; 2], neighbors: BlockNeighbors) -> Result<Table> {
    let Some(alphabet) = Alphabet::of(neighbors) else {
        let [birth, survival] = parts.each_ref().map(|part| counts(part, neighbors.size()));
        return Ok(neighbors.totalistic([birth?, survival?]));
    };
    let mut table = Table::EMPTY;
    for (is_alive, part) in parts.iter().enumerate() {
        // For each count, the letters that are put in, and those that are taken out for good.
        let mut chosen = vec![[0u16; 2]; alphabet.counts.len()];
        for term in &part.terms {
            term.check_count(neighbors.size())?;
            let listed = listed(
                term,
                &String::from_iter(alphabet.counts[term.count].iter().map(|entry| entry.0)),
            )?;
            let [put_in, taken_out] = &mut chosen[term.count];
            *put_in |= if term.negated || listed == 0 { u16::MAX } else { listed };
            *taken_out |= if term.negated { listed } else { 0 };
        }
        for (letters, [put_in, taken_out]) in alphabet.counts.iter().zip(chosen) {
            let kept =
                letters.iter().enumerate().filter(|(at, _)| (put_in & !taken_out) >> at & 1 == 1);
            table = kept.fold(table, |table, (_, (_, blocks))| table.or(&blocks[is_alive]));
        }
    }
    Ok(table)
}

/// A term's letters, as a bit for each place in `known`.
fn listed(term: &Term, known: &str) -> Result<u16> {
    term.letters.iter().try_fold(0, |listed, letter| {
        let place = letter.peek().and_then(|typed| known.find(typed)).ok_or_else(|| {
            let own = if known.len() > 1 {
                format!("its letters are {known}")
            } else {
                "it has none".into()
            };
            letter
                .error(1, format!("{} has no letter `{}`: {own}", term.count, &letter.rest()[..1]))
        })?;
        Ok(listed | 1 << place)
    })
}

fn digits(lives: impl IntoIterator<Item = bool>) -> String {
    COUNTS.chars().zip(lives).filter(|pair| pair.1).map(|pair| pair.0).collect()
}

fn joined(states: u16, [birth, survival]: [String; 2], suffix: &str) -> String {
    match states {
        2 => format!("B{birth}/S{survival}{suffix}"),
        _ => format!("{survival}/{birth}/{states}{suffix}"),
    }
}

/// The spelling, if the rule is totalistic in its neighbours or isotropic.
pub(super) fn spell(states: u16, table: &Table, neighbors: BlockNeighbors) -> Option<Spelling> {
    if let Some(counts) = neighbors.counts(table) {
        let family = match neighbors {
            BlockNeighbors::Moore => "Life-like",
            BlockNeighbors::VonNeumann => "Life-like on the von Neumann neighbourhood",
            BlockNeighbors::Hex => "Life-like on the hexagonal neighbourhood",
        };
        let parts = counts.map(|counts| digits((0..=8).map(|count| counts >> count & 1 == 1)));
        return Some(Spelling::new(joined(states, parts, neighbors.suffix()), family));
    } else if neighbors != BlockNeighbors::Hex {
        return Some(Spelling::new(
            joined(states, Alphabet::of(neighbors)?.spell(table)?, ""),
            "isotropic non-totalistic",
        ));
    }
    let (parts, suffix, family) = spell_on_hexagons(table)?;
    let for_golly = Some(map::spell(states, table, BlockNeighbors::Moore).text);
    Some(Spelling { for_golly, ..Spelling::new(joined(states, parts, suffix), family) })
}

/// Birth and survival, the suffix and the family.
pub(super) fn spell_on_hexagons(
    table: &Table,
) -> Option<([String; 2], &'static str, &'static str)> {
    if let Some(parts) = Alphabet::of(BlockNeighbors::Hex)?.spell(table) {
        return Some((parts, "H", "isotropic hexagonal"));
    }
    let tripod =
        Threshold::of_table(table).filter(|found| found.neighborhood == Neighborhood::tripod(1))?;
    Some(([tripod.birth, tripod.survival].map(digits), "HT", "Life-like on the hexagonal tripod"))
}

fn spell_on_triangles(rule: &Rule) -> Option<Spelling> {
    let Transition::Weighted(weighted) = rule.transition() else { return None };
    let counting =
        (rule.is_triangular() && weighted.range() <= 2).then(|| weighted.as_threshold())??;
    let (suffix, _) = triangles::sets().find(|set| set.1 == counting.neighborhood)?;
    let text = joined(rule.states(), [counting.birth, counting.survival].map(digits), suffix);
    Some(Spelling {
        for_golly: ranged::spell(rule).map(|other| other.text),
        ..Spelling::new(text, "triangular")
    })
}
