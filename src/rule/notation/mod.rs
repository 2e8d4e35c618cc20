//! Rule strings: which notation a string is in, and the one spelling of each rule.

mod birth_survival;
mod cursor;
pub(super) mod history;
pub(super) mod map;
mod names;
pub(super) mod ranged;
pub(super) mod wolfram;

use std::str::FromStr;

use super::{BlockNeighbors, Rule, Table, Transition};
use crate::base::{Error, Result, nearest};
use cursor::Cursor;
pub(crate) use names::well_known;

const HISTORY: &str = "History";

/// A rule on the 3x3 block, with the neighbors that its spelling names.
#[derive(Clone, Copy)]
struct Spelled {
    states: u16,
    table: Table,
    neighbors: BlockNeighbors,
}

impl Rule {
    /// Reads a rule string in any notation, or a well-known name such as `HighLife`.
    ///
    /// ```
    /// use rulelab::Rule;
    /// assert_eq!(Rule::parse("23/36")?.canonical(), Rule::parse("highlife")?.canonical());
    /// let error = Rule::parse("B39/S23").unwrap_err();
    /// assert_eq!(error.message(), "9 neighbours: this neighbourhood has 8");
    /// # Ok::<(), rulelab::Error>(())
    /// ```
    pub fn parse(text: &str) -> Result<Rule> {
        Rule::parse_among(text, &[])
    }

    /// Like [`Rule::parse`]; the error for an unknown name may also suggest one of `others`.
    pub(crate) fn parse_among(text: &str, others: &[String]) -> Result<Rule> {
        let known = names::find(text);
        let rule = match known {
            Some((_, names::WIREWORLD)) => Ok(names::wireworld()),
            Some((_, spelling)) => read(spelling),
            None => read(text),
        };
        match (rule, known) {
            (Ok(rule), Some((name, _))) => Ok(rule.with_name(name)),
            (Ok(rule), None) => Ok(rule),
            (Err(error), _) => Err(diagnose(text, others).unwrap_or(error)),
        }
    }

    /// Whether to look for `text` among files before parsing it. A user's file may have any name,
    /// a well-known one too, that is not itself a rule in some notation.
    pub(crate) fn may_name_a_file(text: &str) -> bool {
        let is_name =
            names::find(text).is_some() || history_base(text).and_then(names::find).is_some();
        !text.trim().is_empty()
            && !text.contains(['/', '\\', ',', ':'])
            && (is_name || read(text).is_err())
    }

    /// The rule's one spelling, in the simplest notation that expresses it and as Golly writes
    /// that notation. `None` if no notation does.
    pub fn canonical(&self) -> Option<String> {
        self.proven.canonical.get_or_init(|| self.spell()).clone()
    }

    fn spell(&self) -> Option<String> {
        let states = self.states;
        match self.transition() {
            Transition::Table(table) => Some(
                Spelled { states, table: *table, neighbors: BlockNeighbors::of(table) }.spell(),
            ),
            Transition::Threshold(threshold) => Some(ranged::spell(states, threshold)),
            Transition::Scripted(_) => None,
            Transition::Diagram(_) => match history::base(self) {
                Some((table, _)) if table == Table::conway() => Some(format!("Life{HISTORY}")),
                Some((table, neighbors)) => {
                    Some(Spelled { states: 2, table, neighbors }.spell() + HISTORY)
                }
                None => (states == 4 && self.range() == 1 && self.is_same_as(&names::wireworld()))
                    .then(|| names::WIREWORLD.into()),
            },
        }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rule> {
        Rule::parse(text)
    }
}

impl Spelled {
    fn spell(&self) -> String {
        let wolfram = || wolfram::number(&self.table).filter(|_| self.states == 2);
        birth_survival::spell(self)
            .or_else(|| wolfram().map(|number| format!("W{number}")))
            .unwrap_or_else(|| map::spell(self))
    }
}

/// What stands before `History`, if the text ends so.
fn history_base(text: &str) -> Option<&str> {
    let text = text.trim_end();
    let (base, suffix) = text.split_at_checked(text.len().checked_sub(HISTORY.len())?)?;
    suffix.eq_ignore_ascii_case(HISTORY).then_some(base)
}

/// Reads any notation, History included.
fn read(text: &str) -> Result<Rule> {
    let Some(base) = history_base(text) else {
        return read_plain(Cursor::new(text, text.len())).map(|(rule, _)| rule);
    };
    let (rule, neighbors) = match names::find(base) {
        Some((name, _)) => (Rule::parse(name)?, None),
        None => read_plain(Cursor::new(text, base.len()))?,
    };
    let table = rule.as_table().filter(|_| rule.states() == 2).ok_or_else(|| {
        Error::new("History needs a rule with two states and range 1").at(text, 0..base.len())
    })?;
    let neighbors = neighbors.unwrap_or_else(|| BlockNeighbors::of(table));
    Ok(history::of(table, neighbors).with_hexagonal(rule.is_hexagonal()))
}

fn read_plain(mut cursor: Cursor) -> Result<(Rule, Option<BlockNeighbors>)> {
    let Spelled { states, table, neighbors } = if cursor.eat("map") {
        map::parse(cursor)?
    } else if cursor.eat("w") {
        wolfram::parse(cursor)?
    } else if is_ranged(cursor) {
        return Ok((ranged::parse(cursor)?, None));
    } else {
        birth_survival::parse(cursor)?
    };
    Ok((
        Rule::from_table(states, table).with_hexagonal(neighbors == BlockNeighbors::Hex),
        Some(neighbors),
    ))
}

fn is_ranged(mut cursor: Cursor) -> bool {
    let has_states = cursor.eat("g");
    let after_number = cursor.rest().trim_start_matches(|c: char| c.is_ascii_digit()).trim_start();
    match cursor.peek() {
        Some('r') => true,
        _ if has_states => after_number.starts_with(['r', 'R']),
        _ => after_number.starts_with(',') && !after_number.contains('/'),
    }
}

/// The error for text that failed to parse, unless it is a slip within one of the notations.
fn diagnose(text: &str, others: &[String]) -> Option<Error> {
    let cursor = Cursor::new(text, text.len());
    let typed = cursor.rest();
    let lower = typed.to_ascii_lowercase();
    let has_digit_at = |at: usize| lower.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    if let Some(colon) = text.find(':') {
        return Some(Error::new("a grid suffix cannot stand here").at(text, colon..text.len()));
    }
    let unsupported = match lower.as_str() {
        "" => return Some(Error::new("the rule is empty").help("Conway's Life is B3/S23")),
        "jvn29" | "nobili32" | "hutton32" => {
            "von Neumann's automaton or its variants (JvN29, Nobili32, Hutton32)"
        }
        _ if lower.ends_with("super") => "Super rules",
        _ if lower.ends_with("investigator") => "Investigator rules",
        _ if lower.starts_with('m') && has_digit_at(1) && lower.contains(',') => "Margolus rules",
        _ if lower.contains('|') => "alternating rules",
        _ => "",
    };
    if !unsupported.is_empty() {
        return Some(cursor.unsupported(unsupported));
    }

    let is_notation = lower.contains(['/', ','])
        || (lower.starts_with(['b', 's', 'g', 'r', 'w']) && has_digit_at(1))
        || (typed.starts_with("MAP") || lower.starts_with("map") && lower.len() > 20)
        || lower.bytes().all(|byte| byte.is_ascii_digit())
        || history_base(typed).and_then(names::find).is_some();
    if is_notation {
        return None;
    }
    let known = names::well_known().map(|entry| entry.0);
    let others = others.iter().map(String::as_str).filter(|name| names::find(name).is_none());
    let near = nearest(typed, known.map(|name| name as &str).chain(others));
    let shown: String = typed.chars().take(80).flat_map(char::escape_debug).collect();
    let hint = if near.is_empty() {
        String::new()
    } else {
        format!("; did you mean `{}`?", near.join("` or `"))
    };
    let error = cursor.error(typed.len(), format!("unknown rule `{shown}`{hint}"));
    Some(error.help("give a rule string such as B3/S23, a name from `rulelab list`, or a file"))
}
