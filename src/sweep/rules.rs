//! The rules of a sweep: a list, or all that lie between two rules.

use std::path::Path;

use crate::base::{Error, Grid, Result};
use crate::files::read_text;
use crate::rule::{Neighborhood, Rule, Table, hensel};

pub(crate) enum Rules {
    /// RULE texts, which are looked up only when their jobs run.
    List(Vec<String>),
    Range(RuleRange),
}

pub(crate) struct RuleRange {
    states: u16,
    least: Table,
    /// For each 3x3 block, the bit of a rule's number that makes it live, if it is free.
    free: Vec<Option<u32>>,
    bits: u32,
    /// The grid suffix that every rule gets.
    suffix: String,
}

impl Rules {
    /// Reads the values of `--rules`: one `MIN..MAX`, or any number of single rules.
    pub fn from_options(texts: &[String], isotropic: bool) -> Result<Rules> {
        let ranges = texts.iter().filter_map(|text| Some((text, ends(text)?)));
        match ranges.collect::<Vec<_>>()[..] {
            [] if isotropic => Err(Error::new("`--isotropic` needs a range: `--rules MIN..MAX`")),
            [] => Ok(Rules::List(texts.iter().map(|text| text.trim().to_owned()).collect())),
            [(text, dots)] if texts.len() == 1 => elementary(text, dots)
                .unwrap_or_else(|| RuleRange::new(text, dots, isotropic).map(Rules::Range)),
            _ => Err(Error::new("a range of rules cannot be joined with other rules")
                .help("run a sweep for each, or list the rules in a file for `--rules-file`")),
        }
    }

    /// One rule a line. Blank lines are skipped, and so is what follows a `#` that starts a word.
    pub fn from_file(path: &Path) -> Result<Rules> {
        let text = read_text(path)?;
        let lines = text.split(['\n', '\r']).map(|line| {
            let starts_word =
                |&at: &usize| line[..at].chars().last().is_none_or(char::is_whitespace);
            let comment = line.match_indices('#').map(|(at, _)| at).find(starts_word);
            line[..comment.unwrap_or(line.len())].trim()
        });
        Ok(Rules::List(lines.filter(|line| !line.is_empty()).map(unquoted).collect()))
    }

    pub(super) fn len(&self) -> u128 {
        match self {
            Rules::List(texts) => texts.len() as u128,
            Rules::Range(range) => 1 << range.bits,
        }
    }

    /// The text of the rule of this number, which is below `len`.
    pub(super) fn get(&self, number: u128) -> String {
        match self {
            Rules::List(texts) => texts[number as usize].clone(),
            Rules::Range(range) => range.get(number),
        }
    }
}

/// The rules of a range such as `Rule 0..Rule 255` or `Rule 0..255`, if that is what it is.
fn elementary(text: &str, dots: usize) -> Option<Result<Rules>> {
    let number =
        |end: &str| Rule::parse(end).ok()?.canonical()?.strip_prefix("Rule ")?.parse::<u8>().ok();
    let (first, last) = (number(&text[..dots])?, &text[dots + 2..]);
    let last = number(last).or_else(|| last.trim().parse().ok()).filter(|&last| last >= first);
    let refusal = || {
        Error::new(format!("this range must end at a rule from {first} to 255"))
            .at(text, dots + 2..text.len())
    };
    Some(
        last.map(|last| {
            Rules::List((first..=last).map(|number| format!("Rule {number}")).collect())
        })
        .ok_or_else(refusal),
    )
}

/// A spreadsheet puts quotes around a rule that has commas.
fn unquoted(line: &str) -> String {
    line.strip_prefix('"').and_then(|line| line.strip_suffix('"')).unwrap_or(line).to_owned()
}

/// Where the dots of a range stand. Paths and Larger than Life rules have `..` in them too.
fn ends(text: &str) -> Option<usize> {
    let is_rule = |text| Grid::split_suffix(text).is_ok_and(|(rule, _)| Rule::parse(rule).is_ok());
    let mut dots = text.match_indices("..").map(|(at, _)| at);
    if is_rule(text) || text.contains("../") && !dots.clone().any(|at| is_rule(&text[..at])) {
        return None;
    }
    dots.clone().find(|&at| is_rule(&text[..at])).or(dots.next())
}

impl RuleRange {
    fn new(text: &str, dots: usize, isotropic: bool) -> Result<RuleRange> {
        let end = |span: std::ops::Range<usize>| {
            let parsed = Grid::split_suffix(&text[span.clone()])
                .and_then(|(rule, grid)| Ok((Rule::parse(rule)?, grid)));
            let (rule, grid) = parsed.map_err(|error| error.within(text, span.clone()))?;
            let table = rule.as_table().copied().ok_or_else(|| {
                Error::new("a range runs between Life-like, isotropic or Generations rules")
                    .at(text, span)
                    .help("list other rules in a file, for `--rules-file`")
            })?;
            Ok::<_, Error>((rule.states(), table, grid))
        };
        let ((states, least, first_grid), (last_states, most, last_grid)) =
            (end(0..dots)?, end(dots + 2..text.len())?);
        let refuse = |cause: &str| Error::new(cause).at(text, 0..text.len());
        if states != last_states || first_grid.zip(last_grid).is_some_and(|(a, b)| a != b) {
            return Err(refuse("the ends of a range must have the same states and grid"));
        }
        if (0..512).any(|block| least.get(block) && !most.get(block)) {
            return Err(refuse(
                "this range holds 0 rules: MAX lacks a birth or survival that MIN has",
            )
            .help("write MIN..MAX, such as B3/S23..B36/S238"));
        }

        // The coarsest steps in which both ends can be written.
        let counting = |neighborhood: Neighborhood| -> Vec<usize> {
            let mask: usize = neighborhood.offsets().map(Table::bit).sum();
            let survives = |block| usize::from(block & Table::CENTER != 0);
            (0..512)
                .map(|block| 9 * survives(block) + (block & mask).count_ones() as usize)
                .collect()
        };
        let by_count = [Neighborhood::moore(1), Neighborhood::hex(1), Neighborhood::von_neumann(1)];
        let steppings = by_count.map(counting).into_iter().filter(|_| !isotropic);
        let mut steppings = steppings.chain([(0..512).map(hensel::class_of).collect()]);
        let expresses = |steps: &[usize], table: &Table| {
            let mut lives = [None; hensel::CLASSES];
            (0..512).all(|block| {
                *lives[steps[block]].get_or_insert(table.get(block)) == table.get(block)
            })
        };
        let steps = steppings.find(|steps| expresses(steps, &least) && expresses(steps, &most));
        let steps = steps.ok_or_else(|| {
            refuse(
                "the ends of a range must be isotropic, or count neighbours in one neighbourhood",
            )
        })?;

        let is_free = |block: &usize| least.get(*block) != most.get(*block);
        let mut free_steps: Vec<_> = (0..512).filter(is_free).map(|block| steps[block]).collect();
        free_steps.sort_unstable();
        free_steps.dedup();
        let bit = |step| free_steps.binary_search(step).ok().map(|bit| bit as u32);
        Ok(RuleRange {
            states,
            least,
            free: steps.iter().map(bit).collect(),
            bits: free_steps.len() as u32,
            suffix: last_grid.or(first_grid).map(|grid| grid.suffix()).unwrap_or_default(),
        })
    }

    fn get(&self, number: u128) -> String {
        let table = Table::from_fn(|block| {
            self.free[block].map_or(self.least.get(block), |bit| number >> bit & 1 == 1)
        });
        Rule::from_table(self.states, table).label() + &self.suffix
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rules(text: &str, isotropic: bool) -> Rules {
        Rules::from_options(&[text.to_owned()], isotropic).unwrap()
    }

    #[test]
    fn a_range_steps_as_coarsely_as_its_ends_allow() {
        for (text, isotropic, size) in [
            ("B3/S2..B367/S2348", false, 32),
            ("Life..HighLife", false, 2),
            ("B3/S23..B36/S23", true, 64),
            ("B3/S23..B36c/S238", false, 4),
            ("B3/S23..B36/S234c", false, 128),
            ("B/S..B012345678/S012345678", false, 1 << 18),
            ("B/S..B012345678/S012345678", true, 1 << 102),
            ("B2/SH..B24/S34H", false, 8),
            ("B1/SV..B13/S01V", false, 8),
            ("/2/3..345/2/3", false, 8),
            ("R5,C0,M1,S34..58,B34..45,NM", false, 1),
            ("../rules/mine.lua", false, 1),
        ] {
            assert_eq!(rules(text, isotropic).len(), size, "{text}");
        }
    }

    #[test]
    fn a_range_holds_each_rule_once() {
        let range = rules("B3/S23..B36/S238:T20,30", false);
        let all: Vec<_> = (0..4).map(|number| range.get(number)).collect();
        assert_eq!(all, ["B3/S23:T20,30", "B36/S23:T20,30", "B3/S238:T20,30", "B36/S238:T20,30"]);
    }
}
