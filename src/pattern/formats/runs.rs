//! The run-length code that RLE and MCell share: counts, letters for states, `$` and `!`.

use super::lines::{Piece, is_blank};
use super::rows::Pen;
use crate::base::{Error, Result};

/// How many states the letters `A` to `X` stand for. A prefix adds a multiple of it.
pub(super) const LETTERS: u8 = 24;
const MAX_COUNT: u64 = 1 << 62;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    /// `b` and `o`, and prefixes from `p` to `y`.
    Rle,
    /// Two-state RLE in which `B` and `O` mean `b` and `o`.
    Capitals,
    /// Prefixes from `a` to `j`.
    MCell,
}

pub(super) struct Decoder {
    pub pen: Pen,
    dialect: Dialect,
    /// A count or prefix that still waits for its letter, perhaps on the next line.
    count: Option<u64>,
    prefix: Option<u8>,
    /// Whether it has met an `o` or `O`, and a mark that only many-state RLE has.
    pub saw_o: bool,
    pub saw_many_states: bool,
}

impl Decoder {
    pub fn new(pen: Pen, dialect: Dialect) -> Decoder {
        Decoder { pen, dialect, count: None, prefix: None, saw_o: false, saw_many_states: false }
    }

    /// Reads a line, or its part up to a `!`, and then gives the rest.
    pub fn feed<'a>(&mut self, line: Piece<'a>) -> Result<Option<Piece<'a>>> {
        let (bytes, mut at) = (line.text.as_bytes(), 0);
        loop {
            if self.dialect != Dialect::MCell && self.count.is_none() && self.prefix.is_none() {
                at = self.feed_common(line, at)?;
            }
            if at == bytes.len() {
                return Ok(None);
            }
            if bytes[at] == b'!' {
                self.finish(line.split_at(at + 1).0)?;
                return Ok(Some(line.split_at(at + 1).1));
            }
            let Some(c) = line.text[at..].chars().next() else { return Ok(None) };
            if !is_blank(c) && !self.take(c).map_err(|cause| located(cause, line, at))? {
                return Err(line.unexpected(at, self.expected()));
            }
            at += c.len_utf8();
        }
    }

    /// The fast path: `b` and `o` with short counts. Gives the position of anything else.
    fn feed_common(&mut self, line: Piece, start: usize) -> Result<usize> {
        let (mut done, mut count) = (start, 0);
        for (at, &byte) in line.text.as_bytes().iter().enumerate().skip(start) {
            match byte {
                b'0'..=b'9' if count < 1 << 32 && (count, byte) != (0, b'0') => {
                    count = 10 * count + u64::from(byte - b'0');
                    continue;
                }
                b'b' => self.pen.skip(count.max(1)),
                b'o' => {
                    self.saw_o = true;
                    self.pen.draw(count.max(1), 1).map_err(|cause| located(cause, line, at))?;
                }
                _ => break,
            }
            (done, count) = (at + 1, 0);
        }
        Ok(done)
    }

    /// Says whether the character has a meaning here.
    fn take(&mut self, c: char) -> Result<bool> {
        let is_rle = self.dialect != Dialect::MCell;
        if let Some(prefix) = self.prefix.take() {
            if let 'A'..='X' = c {
                let group = prefix - if is_rle { b'p' } else { b'a' } + 1;
                let state = (LETTERS * group).checked_add(c as u8 - b'A' + 1);
                self.saw_many_states = true;
                self.run(state.ok_or_else(|| Error::new("there is no state above 255"))?)?;
                return Ok(true);
            }
            self.lone_prefix(prefix)?;
        }
        self.saw_o |= matches!(c, 'o' | 'O');
        self.saw_many_states |= matches!(c, '.' | 'A' | 'C'..='N' | 'P'..='X');
        match (c, self.dialect) {
            ('0'..='9', _) => {
                let count = self
                    .count
                    .unwrap_or(0)
                    .saturating_mul(10)
                    .saturating_add(c as u64 - '0' as u64);
                if count > MAX_COUNT {
                    return Err(Error::new("this count is too large: the limit is 2^62"));
                }
                self.count = Some(count);
            }
            ('$', _) => {
                let rows = self.length()?;
                self.pen.down(rows);
            }
            ('.', _) | ('b', Dialect::Rle) | ('b' | 'B', Dialect::Capitals) => self.run(0)?,
            ('o' | 'z', Dialect::Rle) | ('o' | 'O' | 'z', Dialect::Capitals) => self.run(1)?,
            ('A'..='X', _) => self.run(c as u8 - b'A' + 1)?,
            ('p'..='y', Dialect::Rle | Dialect::Capitals) | ('a'..='j', Dialect::MCell) => {
                self.prefix = Some(c as u8);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Old files mark live cells of special interest with `x` and `y`, and with `z`.
    fn lone_prefix(&mut self, prefix: u8) -> Result<()> {
        match prefix {
            b'x' | b'y' => self.run(1),
            _ => {
                Err(Error::new(format!("`{}` needs a letter from A to X after it", prefix as char))
                    .help(self.expected()))
            }
        }
    }

    fn length(&mut self) -> Result<u64> {
        match self.count.take() {
            Some(0) => Err(Error::new("a count cannot be 0")),
            count => Ok(count.unwrap_or(1)),
        }
    }

    fn run(&mut self, state: u8) -> Result<()> {
        let length = self.length()?;
        if state == 0 {
            self.pen.skip(length);
            return Ok(());
        }
        self.pen.draw(length, state)
    }

    /// Ends the cells with the `last` line.
    pub fn finish(&mut self, last: Piece) -> Result<()> {
        let at = last.text.len().saturating_sub(1);
        let prefix = self.prefix.take();
        prefix
            .map_or(Ok(()), |prefix| self.lone_prefix(prefix))
            .map_err(|cause| located(cause, last, at))?;
        match self.count {
            Some(_) => Err(located(
                Error::new("the cells end in a count: the file is cut short"),
                last,
                at,
            )),
            None => Ok(()),
        }
    }

    fn expected(&self) -> &'static str {
        match self.dialect {
            Dialect::MCell => {
                "MCell has counts, `.`, `A` to `X` with a prefix from `a` to `j`, and `$`"
            }
            _ => {
                "RLE has counts, `b` and `o` (or `.` and `A` to `yO`), `$` between rows and `!` at the end"
            }
        }
    }
}

/// Points at byte `at` of the line, and the count before it.
#[cold]
fn located(error: Error, line: Piece, at: usize) -> Error {
    let digits =
        line.text.as_bytes()[..at].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    error.at(line.source, line.start + at - digits..line.start + at + 1)
}
