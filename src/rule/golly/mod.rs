//! Golly's `.rule` files: their sections, and the colours.

mod cases;
mod export;
mod table;
mod tree;

use std::sync::Arc;

use super::Rule;
use super::appearance::{Rgb, blend};
use crate::base::{Error, Result};
pub(super) use cases::Cases;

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
}

fn sections(source: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    for (number, whole) in (1..).zip(source.trim_start_matches('\u{feff}').split('\n')) {
        for part in whole.split('\r') {
            let text = part.split('#').next().unwrap_or(part).trim();
            let line = Line { source, text, number };
            if text.starts_with('@') {
                sections.push(Section { heading: line, lines: Vec::new() });
            } else if let Some(section) = sections.last_mut().filter(|_| !text.is_empty()) {
                section.lines.push(line);
            }
        }
    }
    sections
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
        let sections = sections(text);
        let Some(Section { heading, .. }) = sections.first().filter(|first| first.is("@RULE"))
        else {
            let line = sections.first().map_or(1, |first| first.heading.number);
            return Err(
                Error::new("a rule file starts with `@RULE` and its name").at_line(text, line)
            );
        };
        let name = heading.words("").nth(1).ok_or_else(|| heading.error("`@RULE` needs a name"))?;
        let rule = match sections.iter().find(|one| one.is("@TABLE") || one.is("@TREE")) {
            Some(section) if section.is("@TREE") => {
                let (states, diagram) = tree::read(section)?;
                Rule::from_diagram(states, diagram)
            }
            Some(section) => {
                let cases = table::read(section)?;
                let diagram =
                    cases.diagram().ok_or_else(|| section.heading.error(cases::TOO_LARGE))?;
                let rule = Rule::from_diagram(cases.states(), diagram);
                Rule { cases: Some(Arc::new(cases)), ..rule }
            }
            // Such a file only gives colours to a rule that is built in.
            None => Rule::parse(name).map_err(|_| {
                heading.error("this file has neither a `@TABLE` nor a `@TREE` section")
            })?,
        };
        let mut colors = rule.colors();
        for line in
            sections.iter().filter(|one| one.is("@COLORS")).take(1).flat_map(|one| &one.lines)
        {
            recolor(&mut colors, line)?;
        }
        Ok(rule.with_name(name).with_colors(&colors))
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
