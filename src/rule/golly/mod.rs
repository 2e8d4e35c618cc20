//! Golly's `.rule` files: their sections, and the colours.

mod cases;
mod export;
mod listed;
mod table;
mod tree;

use std::fmt::Display;
use std::sync::Arc;

use super::appearance::{Rgb, blend};
use super::{Rule, Transition};
use crate::base::{Error, Result};
pub(super) use cases::Cases;
pub(crate) use listed::Listed;

/// A line that has something on it, without its comment.
#[derive(Clone, Copy)]
struct Line<'a> {
    source: &'a str,
    text: &'a str,
    /// Counted from 1.
    number: usize,
}

/// An `@` line, and the lines up to the next.
struct Section<'a> {
    heading: Line<'a>,
    lines: Vec<Line<'a>>,
}

impl<'a> Line<'a> {
    fn words(&self, separators: &'static str) -> impl Iterator<Item = &'a str> + use<'a> {
        let words = self.text.split(move |c: char| c.is_whitespace() || separators.contains(c));
        words.filter(|word| !word.is_empty())
    }

    fn is_indented(&self) -> bool {
        self.source[..self.text.as_ptr().addr() - self.source.as_ptr().addr()]
            .ends_with([' ', '\t'])
    }

    fn error(&self, message: impl Into<String>) -> Error {
        self.error_at(self.text, message)
    }

    /// An error about `word`, which is a part of this line.
    fn error_at(&self, word: &str, message: impl Into<String>) -> Error {
        let start = word.as_ptr().addr() - self.source.as_ptr().addr();
        Error::new(message).at(self.source, start..start + word.len())
    }

    /// Reads `word` as `what`, a number from `least` to `most`.
    fn number(&self, word: &str, what: &str, least: usize, most: usize) -> Result<usize> {
        word.parse()
            .ok()
            .filter(|number| (least..=most).contains(number))
            .ok_or_else(|| self.error_at(word, format!("expected {what} from {least} to {most}")))
    }

    fn state(&self, word: &str, states: u16) -> Result<u8> {
        self.number(word, "a state", 0, usize::from(states) - 1).map(|state| state as u8)
    }

    /// Notes a mistake that Golly passes over.
    fn slip(&self, slips: &mut Vec<String>, what: impl Display) {
        slips.push(format!("line {}: {what}", self.number));
    }

    /// The value, if the line reads `key:value` or `key=value`.
    fn setting(&self, key: &str) -> Option<&'a str> {
        let (name, value) = self.text.split_once([':', '='])?;
        name.trim().eq_ignore_ascii_case(key).then(|| value.trim())
    }
}

impl Section<'_> {
    fn is(&self, name: &str) -> bool {
        self.heading.words("").next().is_some_and(|word| word.eq_ignore_ascii_case(name))
    }

    /// Whether it begins with a setting, and so is no mere mention in the description.
    fn has_settings(&self) -> bool {
        let keys = || table::SETTINGS.iter().chain(&["num_neighbors", "num_nodes"]);
        self.lines.first().is_some_and(|line| keys().any(|key| line.setting(key).is_some()))
    }
}

fn lines(source: &str) -> impl Iterator<Item = Line<'_>> {
    let numbered = (1..).zip(source.trim_start_matches('\u{feff}').split('\n'));
    let parts =
        numbered.flat_map(|(number, whole)| whole.split('\r').map(move |part| (number, part)));
    let lines = parts.map(move |(number, part)| Line {
        source,
        text: part.split('#').next().unwrap_or(part).trim(),
        number,
    });
    lines.filter(|line| !line.text.is_empty())
}

fn sections(source: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    for line in lines(source) {
        if line.text.starts_with('@') {
            sections.push(Section { heading: line, lines: Vec::new() });
        } else if let Some(section) = sections.last_mut() {
            section.lines.push(line);
        }
    }
    sections
}

/// The first section of transitions that is not indented, or else has its settings.
fn transitions<'a>(
    sections: &'a [Section<'a>],
    slips: &mut Vec<String>,
) -> Option<&'a Section<'a>> {
    let all = || sections.iter().filter(|one| one.is("@TABLE") || one.is("@TREE"));
    let chosen = all()
        .find(|one| !one.heading.is_indented())
        .or_else(|| all().find(|one| one.has_settings()))
        .or_else(|| all().next())?;
    for skipped in all().take_while(|one| one.heading.number < chosen.heading.number) {
        skipped.heading.slip(slips, "took this indented heading for a part of the description");
    }
    Some(chosen)
}

fn read_transitions(section: &Section, is_a_tree: bool, slips: &mut Vec<String>) -> Result<Rule> {
    if is_a_tree {
        return tree::read(section).map(|(states, diagram)| Rule::from_diagram(states, diagram));
    }
    let cases = Arc::new(table::read(section, slips)?);
    let compiled =
        |budget| cases.diagram(budget).map(|diagram| Rule::from_diagram(cases.states(), diagram));
    let listed = || {
        let listed = Listed::new(&cases)?;
        let lattice = listed.neighborhood().lattice();
        Some(Rule::new(cases.states(), Transition::Listed(listed)).with_lattice(lattice))
    };
    let rule =
        compiled(cases::QUICK_BUDGET).or_else(listed).or_else(|| compiled(cases::FULL_BUDGET));
    Ok(Rule {
        cases: Some(Arc::clone(&cases)),
        ..rule.ok_or_else(|| section.heading.error(cases::TOO_LARGE))?
    })
}

impl Rule {
    /// Reads the text of one of Golly's `.rule` files.
    ///
    /// ```
    /// let text = "@RULE Drift\n@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:none\n\
    ///             0,1,0,1\n1,0,0,0\n";
    /// assert_eq!(rulelab::Rule::from_rule_file(text)?.states(), 2);
    /// # Ok::<(), rulelab::Error>(())
    /// ```
    pub fn from_rule_file(text: &str) -> Result<Rule> {
        let (sections, mut slips) = (sections(text), Vec::new());
        let Some(Section { heading, .. }) = sections.first().filter(|first| first.is("@RULE"))
        else {
            let line = sections.first().map_or(1, |first| first.heading.number);
            return Err(
                Error::new("a rule file starts with `@RULE` and its name").at_line(text, line)
            );
        };
        let name = heading.words("").nth(1).ok_or_else(|| heading.error("`@RULE` needs a name"))?;
        let rule = match transitions(&sections, &mut slips) {
            Some(section) => read_transitions(section, section.is("@TREE"), &mut slips)?,
            // Such a file only gives colours to a rule that is built in.
            None => Rule::parse(name).map_err(|_| {
                heading.error("this file has neither a `@TABLE` nor a `@TREE` section")
            })?,
        };
        let mut colors = rule.colors();
        for line in
            sections.iter().filter(|one| one.is("@COLORS")).take(1).flat_map(|one| &one.lines)
        {
            if let Err(error) = recolor(&mut colors, line) {
                line.slip(&mut slips, format_args!("ignored this colour: {}", error.message()));
            }
        }
        Ok(rule.with_name(name).with_colors(&colors).with_slips(slips))
    }

    /// Reads an older `.table` or `.tree` file, which is such a section and nothing else.
    pub(crate) fn from_bare_section(text: &str, is_a_tree: bool) -> Result<Rule> {
        let (lines, mut slips) = (Vec::from_iter(lines(text)), Vec::new());
        let heading = *lines.first().ok_or_else(|| Error::new("the file is empty"))?;
        Ok(read_transitions(&Section { heading, lines }, is_a_tree, &mut slips)?.with_slips(slips))
    }
}

fn recolor(colors: &mut [Rgb], line: &Line) -> Result<()> {
    let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    let numbers = line.words(",").take_while(is_number).take(6);
    let numbers =
        numbers.map(|word| line.number(word, "a number", 0, 255).map(|value| value as u8));
    match numbers.collect::<Result<Vec<u8>>>()?[..] {
        [] => {}
        [r, g, b, to_r, to_g, to_b] => {
            let steps = colors.len() as u16 - 2;
            for (step, color) in (0..).zip(&mut colors[1..]) {
                *color = blend([r, g, b], [to_r, to_g, to_b], step, steps);
            }
        }
        [state, r, g, b, ..] => {
            // Related rules share colours, so a file may list states that its rule lacks.
            if let Some(color) = colors.get_mut(usize::from(state)) {
                *color = [r, g, b];
            }
        }
        _ => return Err(line.error("expected a state and its red, green and blue, or two colours")),
    }
    Ok(())
}
