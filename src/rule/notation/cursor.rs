//! A position in a rule string, and errors that point at it.

use std::ops::RangeInclusive;

use crate::base::{Error, Result};

/// Letters are matched in any case, and spaces between the parts are skipped.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// What errors show.
    source: &'a str,
    pub at: usize,
    end: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut cursor = Cursor { source, at: 0, end: source.trim_end().len() };
        cursor.skip(0);
        cursor
    }

    /// What stands before `word`, if the text ends with it.
    pub fn before_suffix(self, word: &str) -> Option<Self> {
        let rest = self.rest();
        let (before, suffix) = rest.split_at_checked(rest.len().checked_sub(word.len())?)?;
        let end = self.at + before.trim_end().len();
        suffix.eq_ignore_ascii_case(word).then_some(Cursor { end, ..self })
    }

    /// What stands before the first `mark`, and what after.
    pub fn split_at(self, mark: char) -> [Self; 2] {
        let (before, rest) = self.rest().split_once(mark).unwrap_or((self.rest(), ""));
        let mut after = self;
        after.skip(self.rest().len() - rest.len());
        [Cursor { end: self.at + before.trim_end().len(), ..self }, after]
    }

    /// Whether one of `letters` comes next, with a digit straight after it.
    pub fn has_number_after(&self, letters: &str) -> bool {
        self.peek().is_some_and(|next| letters.contains(next))
            && self.rest().as_bytes().get(1).is_some_and(u8::is_ascii_digit)
    }

    pub fn rest(&self) -> &'a str {
        &self.source[self.at..self.end]
    }

    pub fn skip(&mut self, bytes: usize) {
        self.at = self.end - self.rest()[bytes..].trim_start().len();
    }

    /// The next character, in lower case.
    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next().map(|next| next.to_ascii_lowercase())
    }

    pub fn peek_digit(&self) -> Option<usize> {
        self.peek()?.to_digit(10).map(|digit| digit as usize)
    }

    /// Moves past `word` if it comes next.
    pub fn eat(&mut self, word: &str) -> bool {
        let found =
            self.rest().get(..word.len()).is_some_and(|next| next.eq_ignore_ascii_case(word));
        if found {
            self.skip(word.len());
        }
        found
    }

    pub fn expect(&mut self, word: &str) -> Result<()> {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// Reads a number; `complaint` says what is wrong with one that is not `allowed`.
    pub fn number(
        &mut self,
        allowed: RangeInclusive<usize>,
        complaint: impl FnOnce(&str) -> String,
    ) -> Result<usize> {
        let length = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        if length == 0 {
            return Err(self.expected("a number"));
        }
        let digits = &self.rest()[..length];
        let number = digits.parse().ok().filter(|number| allowed.contains(number));
        let number = number.ok_or_else(|| self.error(length, complaint(digits)))?;
        self.skip(length);
        Ok(number)
    }

    /// Reads a number of states, of which the notation allows as few as `least`.
    pub fn states(&mut self, least: usize) -> Result<u16> {
        let states = self.number(least..=256, |n| format!("{n} states: a rule has 2 to 256"))?;
        Ok(states.max(2) as u16)
    }

    /// The complaint about a count above the `size` of the neighbourhood.
    pub fn too_many(count: &str, size: usize) -> String {
        format!("{count} neighbours: this neighbourhood has {size}")
    }

    pub fn finish(&self) -> Result<()> {
        match self.rest().chars().next() {
            Some(stray) => Err(self.error(1, format!("unexpected `{}`", stray.escape_debug()))),
            None => Ok(()),
        }
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = self.rest().chars().next();
        let found = found.map_or("the end".into(), |next| format!("`{}`", next.escape_debug()));
        self.error(1, format!("expected {what}, found {found}"))
    }

    /// An error about the next `length` bytes.
    pub fn error(&self, length: usize, message: impl Into<String>) -> Error {
        Error::new(message).at(self.source, self.at..self.at + length)
    }
}
