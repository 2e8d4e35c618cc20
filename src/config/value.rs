//! Values as people write them, and what they mean.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Given, Origin};
use crate::base::{Count, Error, MAX_SIDE, Result, nearest};

/// A value that is not yet known to suit its key. Numbers stay text, so that `10`, `10.0` and
/// `"10"` are read alike, from a file or an option.
#[derive(Clone, Debug)]
pub(super) enum Raw {
    Quoted(String),
    Bare(String),
    List(Vec<Given<Raw>>),
}

impl Given<Raw> {
    pub(super) fn expected(&self, what: impl Display) -> Error {
        let found = match &self.value {
            Raw::List(items) => format!("a list of {}", items.len()),
            Raw::Quoted(text) | Raw::Bare(text) if text.is_empty() => "nothing".to_owned(),
            Raw::Quoted(text) | Raw::Bare(text) => format!("`{}`", abridged(text)),
        };
        self.origin.error(format!("expected {what}, not {found}"))
    }

    fn scalar(&self, what: impl Display) -> Result<&str> {
        match &self.value {
            Raw::Quoted(text) | Raw::Bare(text) if !text.trim().is_empty() => Ok(text.trim()),
            _ => Err(self.expected(what)),
        }
    }

    fn not_a_number(&self, what: impl Display) -> Error {
        let error = self.expected(what);
        match self.scalar("") {
            Ok(text) if text.contains(',') => error.help(COMMA_HELP),
            _ => error,
        }
    }

    /// A name, rule or path.
    pub(super) fn text(&self, what: &str) -> Result<Given<String>> {
        let text = self.scalar(what)?;
        if text.contains(char::is_control) {
            let error = self
                .origin
                .error("the text holds a control character, such as a tab or a line break");
            return Err(error.help(BACKSLASH_HELP));
        }
        Ok(self.origin.with(text.to_owned()))
    }

    /// Text of many lines, as it stands.
    pub(super) fn lines(&self) -> Result<Given<String>> {
        match &self.value {
            Raw::Quoted(text) => Ok(self.origin.with(text.clone())),
            _ => Err(self.expected("text in quotes")),
        }
    }

    /// A list, or one item alone. In an option, commas are enough to make a list.
    pub(super) fn texts(&self, what: &str) -> Result<Vec<Given<String>>> {
        match &self.value {
            Raw::List(items) => items.iter().map(|item| item.text(what)).collect(),
            Raw::Bare(text) if self.origin.is_option() => {
                let items = text.trim().trim_start_matches('[').trim_end_matches(']').split(',');
                let items = items.map(|item| item.trim().trim_matches(['"', '\'']));
                Ok(items
                    .filter(|item| !item.is_empty())
                    .map(|item| self.origin.with(item.to_owned()))
                    .collect())
            }
            _ => Ok(vec![self.text(what)?]),
        }
    }

    pub(super) fn list<T>(&self, of: &str, read: fn(&Self) -> Result<T>) -> Result<Vec<T>> {
        match &self.value {
            Raw::List(items) => items.iter().map(read).collect(),
            _ => Err(self.expected(format!("a list of {of}"))),
        }
    }

    pub(super) fn count(&self, least: u64) -> Result<Count> {
        let what = format!("a whole number from {least} up, such as 100, 1e12 or 2^40");
        match self.scalar(&what)?.parse::<Count>() {
            Ok(count) if count.saturating_u64() >= least => Ok(count),
            _ => Err(self.not_a_number(what)),
        }
    }

    pub(super) fn whole(&self, range: RangeInclusive<u64>) -> Result<u64> {
        let number = self.scalar("").ok().and_then(whole).filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.not_a_number(format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub(super) fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let number = self.scalar("").ok().and_then(|text| text.parse().ok());
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            self.not_a_number(format!("a number from {} to {}", range.start(), range.end()))
        })
    }

    pub(super) fn flag(&self) -> Result<bool> {
        self.choice(&[false, true], |flag| if flag { "true" } else { "false" })
    }

    /// `0.2` or `20%`.
    pub(super) fn fraction(&self) -> Result<f64> {
        let percent =
            self.scalar("").ok().and_then(|text| text.strip_suffix('%')?.trim().parse().ok());
        match percent {
            Some(percent @ 0.0..=100.0) => Ok(percent / 100.0),
            _ => self.number(0.0..=1.0),
        }
    }

    /// `[80, 60]`, `80x60`, or `80` for a square.
    pub(super) fn dims(&self) -> Result<Given<(u64, u64)>> {
        const WHAT: &str = "columns and rows, such as [80, 60] or 80x60";
        let sides = match &self.value {
            Raw::List(items) if items.len() == 2 => {
                (items[0].whole(1..=MAX_SIDE)?, items[1].whole(1..=MAX_SIDE)?)
            }
            _ => {
                let text = self.scalar(WHAT)?.trim_matches(['[', ']']);
                let (width, height) =
                    text.split_once(['x', 'X', '×', '*', ',']).unwrap_or((text, text));
                // `1,000` may be a thousand.
                let is_clear = !height.starts_with('0') || !text.contains(',');
                whole(width)
                    .zip(whole(height))
                    .filter(|_| is_clear)
                    .ok_or_else(|| self.expected(WHAT))?
            }
        };
        if ![sides.0, sides.1].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(self.expected(format!("sides from 1 to {MAX_SIDE}")));
        }
        Ok(self.origin.with(sides))
    }

    /// `512M`, `1.5 GB` or `2GiB`, all in powers of 1024; a bare number counts bytes.
    pub(super) fn bytes(&self) -> Result<u64> {
        const WHAT: &str = "an amount of memory from 1M up, such as 512M or 4G";
        let text = self.scalar(WHAT)?;
        // The number is read as any other in a config is: the crate would refuse `.5G`.
        let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
        let unit = parse_size::Config::new().with_binary().parse_size(format!("1{unit}"));
        match number
            .trim()
            .parse::<f64>()
            .ok()
            .zip(unit.ok())
            .map(|(number, unit)| number * unit as f64)
        {
            Some(bytes @ 1e6..=1e18) => Ok(bytes as u64),
            _ => Err(self.not_a_number(WHAT)),
        }
    }

    pub(super) fn choice<T: Copy>(&self, choices: &[T], name: fn(T) -> &'static str) -> Result<T> {
        let names: Vec<&str> = choices.iter().copied().map(name).collect();
        let what = format!("one of {}", names.join(", "));
        let text = self.scalar(&what)?;
        let chosen =
            choices.iter().copied().find(|&choice| name(choice).eq_ignore_ascii_case(text));
        chosen.ok_or_else(|| match nearest(text, &names).first() {
            Some(near) => self.expected(&what).help(format!("did you mean `{near}`?")),
            None => self.expected(&what),
        })
    }

    /// Only the plugin knows whether a parameter is a number, a flag or text.
    pub(super) fn param(&self) -> Result<Given<String>> {
        match &self.value {
            Raw::Quoted(text) | Raw::Bare(text) => Ok(self.origin.with(text.clone())),
            Raw::List(_) => Err(self.expected("a number, true, false or text")),
        }
    }

    /// The value of an option. Quotes around it are optional.
    pub(super) fn from_option(text: &str, origin: Origin) -> Self {
        let unquoted =
            ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
        let value = unquoted
            .map_or_else(|| Raw::Bare(text.to_owned()), |text| Raw::Quoted(text.to_owned()));
        Given { value, origin }
    }
}

pub(crate) const COMMA_HELP: &str =
    "a number has no comma: write a decimal point (0.25), and no thousands separator (1000)";
pub(super) const BACKSLASH_HELP: &str =
    "a backslash between double quotes starts an escape: write the path with `/`";

fn whole(text: &str) -> Option<u64> {
    text.parse::<Count>().ok()?.to_u64()
}

/// No more of `text` than fits in a message.
pub(super) fn abridged(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.to_owned(),
    }
}
