//! Lines and words that know where they stand in the file, so that errors can point at them.

use std::ops::Range;

use crate::base::{COORDINATE_LIMIT, Count, Error, Result};
use crate::pattern::Quote;
use crate::pattern::description::Description;

/// White space, and the invisible characters that web pages and editors leave in pasted text.
#[inline(always)]
pub(super) fn is_blank(c: char) -> bool {
    if c.is_ascii_graphic() {
        return false;
    }
    c.is_whitespace()
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' | '\u{1a}')
}

/// A part of the file, without blanks at its ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'a> {
    pub source: &'a str,
    pub start: usize,
    pub text: &'a str,
}

/// The lines from byte `start` on, without indentation or the `>` that quotes an e-mail.
pub(super) fn lines(source: &str, mut start: usize) -> impl Iterator<Item = Piece<'_>> + Clone {
    source[start..].split_inclusive('\n').map(move |line| {
        let unquoted = line.trim_start_matches(|c| c == '>' || c != '\n' && is_blank(c));
        start += line.len();
        Piece::new(source, start - unquoted.len()..start)
    })
}

impl<'a> Piece<'a> {
    #[inline]
    pub fn new(source: &'a str, span: Range<usize>) -> Piece<'a> {
        let untrimmed = source[span.clone()].trim_end_matches(is_blank);
        let text = untrimmed.trim_start_matches(is_blank);
        Piece { source, start: span.start + untrimmed.len() - text.len(), text }
    }

    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    /// The parts before and from byte `at`.
    pub fn split_at(self, at: usize) -> (Piece<'a>, Piece<'a>) {
        let middle = self.start + at;
        (Piece::new(self.source, self.start..middle), Piece::new(self.source, middle..self.end()))
    }

    /// The leading characters that are `wanted`, and the rest.
    pub fn take_while(self, wanted: impl Fn(char) -> bool) -> (Piece<'a>, Piece<'a>) {
        self.split_at(self.text.find(|c| !wanted(c)).unwrap_or(self.text.len()))
    }

    /// What follows `prefix`, in any letter case.
    pub fn after(self, prefix: &str) -> Option<Piece<'a>> {
        let found = self.text.get(..prefix.len())?.eq_ignore_ascii_case(prefix);
        found.then(|| self.split_at(prefix.len()).1)
    }

    /// What follows `word`, unless that goes on with more letters.
    pub fn after_word(self, word: &str) -> Option<Piece<'a>> {
        let goes_on = self.text.as_bytes().get(word.len()).is_some_and(u8::is_ascii_alphabetic);
        self.after(word).filter(|_| !goes_on)
    }

    /// The parts between blanks and commas.
    pub fn words(self) -> impl Iterator<Item = Piece<'a>> {
        let words = self.text.split(|c| c == ',' || is_blank(c)).filter(|word| !word.is_empty());
        words.map(move |text| {
            let offset = text.as_ptr().addr() - self.text.as_ptr().addr();
            Piece { start: self.start + offset, text, ..self }
        })
    }

    /// Its words, if there are just `N`.
    pub fn exactly<const N: usize>(self) -> Option<[Piece<'a>; N]> {
        let (mut words, mut found) = (self.words(), [self; N]);
        for word in &mut found {
            *word = words.next()?;
        }
        words.next().is_none().then_some(found)
    }

    /// Whether it is a whole number of any size, with or without a sign.
    pub fn is_integer(self) -> bool {
        let digits = self.text.strip_prefix(is_sign).unwrap_or(self.text);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub fn is_point(self) -> bool {
        self.exactly().is_some_and(|[x, y]| x.is_integer() && y.is_integer())
    }

    /// Two coordinates.
    pub fn point(self) -> Result<(i64, i64)> {
        match self.exactly() {
            Some([x, y]) if self.is_point() => Ok((x.coordinate()?, y.coordinate()?)),
            _ => Err(self.error("expected two whole numbers, x and y")),
        }
    }

    fn coordinate(self) -> Result<i64> {
        let sign = if self.text.starts_with(|c| c != '+' && is_sign(c)) { -1 } else { 1 };
        let value =
            self.text.trim_start_matches(is_sign).parse().ok().map(|value: i64| sign * value);
        value.filter(|value| (-COORDINATE_LIMIT..COORDINATE_LIMIT).contains(value)).ok_or_else(
            || {
                self.error(format!(
                    "this is more than 2^{} from the origin",
                    COORDINATE_LIMIT.ilog2()
                ))
            },
        )
    }

    /// A generation, whose digits may be grouped by commas.
    pub fn generation(self) -> Result<Count> {
        let digits = self.text.replace(',', "");
        digits.parse().map_err(|_| self.error("expected a generation, from 0 to below 2^4096"))
    }

    /// The text for another parser, unless there is none.
    pub fn quote(self) -> Option<Quote> {
        (!self.is_empty()).then(|| Quote::of(self.source, self.span()))
    }

    /// The text after a comment mark of `length` bytes and one space. Further indentation is kept.
    pub fn comment(self, length: usize) -> String {
        let text = &self.text[length..];
        text.strip_prefix(is_blank).unwrap_or(text).to_owned()
    }

    pub fn line_number(self) -> usize {
        1 + self.source[..self.start].matches('\n').count()
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        Error::new(message).at(self.source, self.span())
    }

    /// An error about the character at byte `at`.
    pub fn unexpected(self, at: usize, expected: &str) -> Error {
        let found = self.text[at..].chars().next().unwrap_or(' ');
        let shown =
            if found.is_control() { found.escape_default().to_string() } else { found.into() };
        Error::new(format!("unexpected `{shown}` among the cells"))
            .at(self.source, self.start + at..self.start + at + found.len_utf8())
            .help(expected)
    }
}

/// Word processors turn a hyphen into a minus sign or a dash.
fn is_sign(c: char) -> bool {
    matches!(c, '+' | '-' | '\u{2212}' | '\u{2013}')
}

/// Takes in a `#` line of the kinds that most formats share: a name, an author or a comment.
pub(super) fn describe(about: &mut Description, line: Piece) {
    let marked = |mark| line.after_word(mark).filter(|rest| !rest.is_empty());
    if let Some(name) = marked("#N").filter(|_| about.name.is_none()) {
        about.name = Some(name.text.into());
    } else if let Some(author) = marked("#O").filter(|_| about.author.is_none()) {
        about.author = Some(author.text.into());
    } else {
        let has_letter =
            ["#C", "#D", "#N", "#O"].iter().any(|mark| line.after_word(mark).is_some());
        about.comments.push(line.comment(1 + usize::from(has_letter)));
    }
}

/// Tells the user of lines that were skipped because they are no part of the pattern.
#[derive(Default)]
pub(super) struct Prose<'a> {
    first: Option<Piece<'a>>,
    lines: usize,
}

impl<'a> Prose<'a> {
    pub fn skip(&mut self, line: Piece<'a>) {
        if !line.is_empty() {
            self.first.get_or_insert(line);
            self.lines += 1;
        }
    }

    pub fn report(self, about: &mut Description) {
        if let Some(first) = self.first {
            let more = match self.lines {
                1 => String::new(),
                lines => format!(" and {} more", lines - 1),
            };
            let line = first.line_number();
            about
                .notices
                .push(format!("skipped text that is not part of the pattern: line {line}{more}"));
        }
    }
}

/// Hands `take` the `#` lines, and the unbroken series of lines that `is_data` knows. Text around
/// that series is prose. Text inside it, or that is nearly data, goes to `take` to be refused.
pub(super) fn read_lines<'a>(
    source: &'a str,
    is_data: impl Fn(Piece) -> bool,
    mut take: impl FnMut(Piece<'a>) -> Result<()>,
) -> Result<Prose<'a>> {
    let (mut prose, mut started, mut interruption) = (Prose::default(), false, None);
    for line in lines(source, 0).filter(|line| !line.is_empty()) {
        if line.text.starts_with('#') {
            take(line)?;
        } else if is_data(line) || is_nearly_data(line) {
            interruption.take().map_or(Ok(()), &mut take)?;
            started = true;
            take(line)?;
        } else {
            interruption = interruption.or(started.then_some(line));
            prose.skip(line);
        }
    }
    Ok(prose)
}

/// Whether at least half of it is digits and the characters of pictures.
pub(super) fn is_nearly_data(line: Piece) -> bool {
    let vote = |c| if matches!(c, '0'..='9' | '.' | '*' | '$' | 'O') { 1 } else { -1 };
    line.text.chars().filter(|&c| !is_blank(c)).map(vote).sum::<i64>() >= 0
}
