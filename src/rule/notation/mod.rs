//! Rule strings: which notation a string is in, and the one spelling of each rule.

mod alternating;
mod birth_survival;
mod cursor;
pub(super) mod letters;
mod line;
pub(super) mod map;
mod margolus;
mod marked;
mod names;
mod ranged;
mod shapes;
mod triangles;
mod unknown;
mod von_neumann;
mod wireworld;
pub(super) mod wolfram;

use std::str::FromStr;

use super::{BlockNeighbors, Marks, Rule, Table, Transition, Weighted};
use crate::base::{Error, Lattice, Result};
use cursor::Cursor;
pub(crate) use names::{is_only_an_alias, well_known};

/// Every notation, simplest first. A rule is spelled in the first that expresses it, and a string
/// is read by the last that claims it.
const NOTATIONS: &[Notation] = &[
    birth_survival::NOTATION,
    wolfram::NOTATION,
    map::NOTATION,
    ranged::NOTATION,
    wireworld::NOTATION,
    von_neumann::NOTATION,
    marked::NOTATION,
    margolus::NOTATION,
    line::NOTATION,
    alternating::NOTATION,
];

/// One way of writing rules.
struct Notation {
    /// Whether a string has this notation's mark, such as a prefix.
    claims: fn(Cursor) -> bool,
    parse: fn(Cursor) -> Result<Parsed>,
    /// Whether a string that fails to parse is a slip in this notation, and not a misspelt name.
    resembles: fn(Cursor) -> bool,
    /// `None` if the notation cannot express the rule.
    spell: fn(&Rule) -> Option<Spelling>,
}

struct Parsed {
    rule: Rule,
    /// The neighbours that a string for the 3x3 block names. The rule may not look at them all.
    neighbors: Option<BlockNeighbors>,
    /// What any other string that counts says, before it is simplified.
    counting: Option<Rule>,
}

impl Parsed {
    fn from_table(states: u16, table: Table, neighbors: BlockNeighbors) -> Parsed {
        let rule = Rule::from_table(states, table).with_lattice(neighbors.lattice());
        Parsed { neighbors: Some(neighbors), ..rule.into() }
    }

    fn from_weighted(weighted: Weighted, lattice: Lattice) -> Parsed {
        let states = weighted.state_weights.len() as u16;
        let counting =
            Rule::new(states, Transition::Weighted(weighted.clone())).with_lattice(lattice);
        Parsed { counting: Some(counting), ..Rule::from_weighted(weighted, lattice).into() }
    }
}

impl From<Rule> for Parsed {
    fn from(rule: Rule) -> Parsed {
        Parsed { rule, neighbors: None, counting: None }
    }
}

#[derive(Debug)]
pub(super) struct Spelling {
    text: String,
    /// `None` for a rule that is one of a kind.
    family: Option<&'static str>,
    /// The same rule in a notation that Golly reads, if it does not read this one.
    for_golly: Option<String>,
}

impl Spelling {
    fn new(text: impl Into<String>, family: &'static str) -> Spelling {
        Spelling { text: text.into(), family: Some(family), for_golly: None }
    }

    fn of_its_own_kind(name: &str) -> Spelling {
        Spelling { text: name.into(), family: None, for_golly: None }
    }

    fn in_files(&self) -> &str {
        self.for_golly.as_ref().unwrap_or(&self.text)
    }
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
        let rule = read(Cursor::new(known.map_or(text, |entry| entry.1))).map(|parsed| parsed.rule);
        match (rule, known) {
            (Ok(rule), Some((name, _))) => Ok(rule.with_name(name)),
            (Ok(rule), None) => Ok(rule),
            (Err(error), _) => Err(unknown::diagnose(text, others).unwrap_or(error)),
        }
    }

    /// Whether to look for `text` among files before parsing it. A user's file may have any name,
    /// a well-known one too, that is not itself a rule in some notation.
    pub(crate) fn may_name_a_file(text: &str) -> bool {
        let is_name = names::find(text).is_some() || marked::is_of_a_name(Cursor::new(text));
        // Files that emulate these families are named after the rule.
        let is_emulated = |Parsed { rule, .. }| {
            let is_respelled = rule.spelling().is_some_and(|spelling| spelling.for_golly.is_some());
            is_respelled || rule.marking().is_some_and(|marking| marking.marks != Marks::History)
        };
        !text.trim().is_empty()
            && !text.contains(['/', '\\', ',', ':'])
            && (is_name || read(Cursor::new(text)).map_or(true, is_emulated))
    }

    /// The rule's one spelling, in the simplest notation that expresses it and as Golly writes
    /// that notation. `None` if no notation does.
    pub fn canonical(&self) -> Option<String> {
        self.spelling().map(|spelling| spelling.text.clone())
    }

    /// The same, unless Golly reads the rule only in another notation.
    pub(crate) fn spelling_in_files(&self) -> Option<String> {
        self.spelling().map(|spelling| spelling.in_files().to_owned())
    }

    /// The simplest family that expresses it, such as "Life-like".
    pub(crate) fn family(&self) -> String {
        match (self.spelling().and_then(|spelling| spelling.family), self.transition()) {
            (Some(family), _) if self.states > 2 && self.is_of_birth_and_survival() => {
                format!("Generations ({family}, with dying states)")
            }
            (Some(family), _) => family.into(),
            (None, Transition::Diagram(diagram)) => {
                format!("general (a decision diagram of {} questions)", diagram.nodes().len())
            }
            (None, Transition::Formula(formula)) => {
                format!("general (a formula of {} operations)", formula.size())
            }
            (None, Transition::Listed(_)) => "general (a table, matched line by line)".into(),
            (None, Transition::Model(model)) => format!("a model with {}", model.trait_name()),
            (None, _) => "general (a Lua function)".into(),
        }
    }

    fn spelling(&self) -> Option<&Spelling> {
        // A rule that a hook keeps changing is explored only when it is asked for its name.
        if self.function().is_some_and(|function| function.has_few_paths())
            && let Some(explored) = self.explored()
        {
            return explored.spelling();
        }
        let simplest = || NOTATIONS.iter().find_map(|notation| (notation.spell)(self));
        self.proven.spelling.get_or_init(simplest).as_ref()
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rule> {
        Rule::parse(text)
    }
}

fn read(cursor: Cursor) -> Result<Parsed> {
    let notation = NOTATIONS.iter().rfind(|notation| (notation.claims)(cursor));
    (notation.expect("the first notation claims every string").parse)(cursor)
}
