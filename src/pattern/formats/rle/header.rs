//! The `x = 3, y = 3, rule = B3/S23` and `#CXRLE` lines.

use super::is_code;
use crate::base::{Result, nearest};
use crate::pattern::description::Description;
use crate::pattern::formats::lines::{Piece, is_blank};

/// How many commas and spaces a value may have before the next field.
const FIELD_SEARCH: usize = 10_000;

pub(in crate::pattern::formats) struct Header<'a> {
    /// Where it starts and ends in the file. A paste may have put text or cells on the same line.
    pub start: usize,
    pub end: usize,
    size: [Piece<'a>; 2],
    pub rule: Option<Piece<'a>>,
    /// The names of the fields that other programs add.
    others: Vec<Piece<'a>>,
    remark: Option<Piece<'a>>,
}

/// What follows `name =`, and any comma before that.
fn field<'a>(text: Piece<'a>, name: &str) -> Option<Piece<'a>> {
    text.after(",").or_else(|| text.after(";")).unwrap_or(text).after(name)?.after("=")
}

/// The name and what follows the `=`, if a field of any name comes next.
fn any_field(text: Piece) -> Option<(Piece, Piece)> {
    let (name, rest) =
        text.take_while(|c| c == ',' || c == ';').1.take_while(|c| c.is_alphabetic() || c == '_');
    rest.after("=").filter(|_| !name.is_empty()).map(|value| (name, value))
}

/// A value, and what follows it: another field, or cells.
fn split_value(text: Piece) -> (Piece, Piece) {
    let ends = text.text.match_indices([',', ';', ' ', '\t']).map(|(at, _)| at);
    let is_end = |&at: &usize| {
        any_field(
            Piece { start: text.start + at + 1, text: &text.text[at + 1..], ..text }
                .take_while(is_blank)
                .1,
        )
        .is_some()
    };
    let (value, rest) =
        text.split_at({ ends }.take(FIELD_SEARCH).find(is_end).unwrap_or(text.text.len()));
    // Cells on the same line begin with the second word, if there is a `$` or `!` among them.
    let (first_word, more) = value.take_while(|c| !is_blank(c));
    if holds_cells(more) {
        (first_word, text.split_at(first_word.text.len()).1)
    } else {
        (value, rest)
    }
}

fn holds_cells(text: Piece) -> bool {
    text.text.contains('$')
        || text
            .text
            .split_once('!')
            .is_some_and(|(cells, _)| is_code(cells) || !cells.contains(is_blank))
}

impl<'a> Header<'a> {
    pub fn find(line: Piece<'a>) -> Option<Header<'a>> {
        if line.text.starts_with(['#', '!']) || !line.text.contains('=') {
            return None;
        }
        line.text.match_indices(['x', 'X']).find_map(|(at, _)| {
            let (before, rest) = (Piece { text: &line.text[..at], ..line }, &line.text[at..]);
            let header = Header::parse(Piece { start: line.start + at, text: rest, ..line })?;
            // A sentence such as "put it at x = 3, y = 4 and run" is not a header.
            (before.is_empty()
                || header.rule.is_some()
                || header.end == line.end()
                    && header.remark.is_none()
                    && before.text.ends_with([']', '`', '>']))
            .then_some(header)
        })
    }

    fn parse(text: Piece<'a>) -> Option<Header<'a>> {
        let number = |text: Piece<'a>| text.take_while(|c| c.is_ascii_digit() || c == '-');
        let (width, rest) = number(field(text, "x")?);
        let (height, mut rest) = number(field(rest, "y")?);
        let (mut rule, mut others) = (None, Vec::new());
        while let Some((name, text)) = any_field(rest) {
            let (value, after) = split_value(text);
            match name.text.eq_ignore_ascii_case("rule") {
                true => {
                    rule = Some(value.split_at(value.text.trim_end_matches([',', ';']).len()).0)
                }
                false => others.push(name),
            }
            rest = after;
        }
        let rest = rest.after(",").unwrap_or(rest);
        let remark = Some(rest).filter(|&rest| !holds_cells(rest) && !is_code(rest.text));
        let end = remark.map_or(rest.start, Piece::end);
        Some(Header { start: text.start, end, size: [width, height], rule, others, remark })
    }

    /// It is an error if one of them may be the rule, misspelt.
    pub fn report_extras(&self, about: &mut Description) -> Result<()> {
        let may_be_the_rule = |name: &&Piece| {
            self.rule.is_none()
                && (name.text.eq_ignore_ascii_case("r") || !nearest(name.text, ["rule"]).is_empty())
        };
        if let Some(name) = self.others.iter().find(may_be_the_rule) {
            let error = name.error(format!("unknown field `{}` in the header", name.text));
            return Err(error.help("a header is `x = 3, y = 3, rule = B3/S23`"));
        } else if let Some(remark) = self.remark.filter(|remark| {
            self.rule.is_none()
                && (remark.after("rule").is_some()
                    || remark.words().take(1).any(|word| {
                        word.text.contains('/') && word.text.contains(char::is_numeric)
                    }))
        }) {
            return Err(remark
                .error("this may be a rule")
                .help("a header is `x = 3, y = 3, rule = B3/S23`"));
        }
        let ignored = Vec::from_iter(
            self.others.iter().chain(&self.remark).map(|extra| format!("`{}`", extra.text)),
        );
        about.notices.extend(
            (!ignored.is_empty())
                .then(|| format!("ignored {} in the header", ignored.join(" and "))),
        );
        Ok(())
    }

    /// The stated width and height. A negative one says nothing.
    pub fn size(&self) -> Result<(u64, u64)> {
        let [width, height] = self.size.map(|side| {
            let length = side.text.parse().ok().filter(|&length: &i64| length <= 1 << 62);
            length
                .map(|length| length.max(0) as u64)
                .ok_or_else(|| side.error("expected a size, from 0 to 2^62"))
        });
        Ok((width?, height?))
    }
}

/// Reads the `Pos=x,y Gen=n` of a `#CXRLE` line, and gives the position.
pub(super) fn read_extension(
    mut fields: Piece,
    about: &mut Description,
) -> Result<Option<(i64, i64)>> {
    let mut position = None;
    while !fields.is_empty() {
        let (name, rest) = fields.take_while(char::is_alphabetic);
        let value = rest.after("=").ok_or_else(|| fields.error("expected `Pos=x,y` or `Gen=n`"))?;
        let (value, rest) = match name.text.to_ascii_lowercase().as_str() {
            "pos" | "gen" => value.take_while(|c| !c.is_alphabetic()),
            _ => value.take_while(|c| !is_blank(c)),
        };
        if name.text.eq_ignore_ascii_case("pos") {
            position = Some(value.point()?);
        } else if name.text.eq_ignore_ascii_case("gen") {
            about.generation = value.generation()?;
        }
        fields = rest;
    }
    Ok(position)
}
