//! From TOML text to keys, with the likely cause of each syntax error.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::lookup::{tables, unknown_key};
use super::origin::Document;
use super::value::{BACKSLASH_HELP, COMMA_HELP, Raw};
use super::{Given, Keys, Origin, Precedence};
use crate::base::{Error, Result};
use crate::files::Source;

/// The most keys in one config, parameters included.
const MAX_KEYS: usize = 10_000;
const MAX_BYTES: usize = 1 << 20;

/// A key, with its table; where it stands; and its value.
type Entry = (String, Origin, Given<Raw>);

pub(super) fn parse(source: &Source) -> Result<Keys> {
    let text = source.text().into_owned();
    let length_of =
        |start| text.split_once(start).and_then(|(_, rest)| rest.find("'''")).unwrap_or(0);
    if text.len().saturating_sub(length_of("\nboard = '''") + length_of("\nfields = '''"))
        > MAX_BYTES
    {
        let message =
            format!("a config is at most {} MiB, apart from a saved board", MAX_BYTES >> 20);
        return Err(Error::new(message).in_file(source.path()));
    }
    let text = without_marks_of_pasting(text);
    let document = Arc::new(Document {
        location: source.location.clone(),
        text,
        precedence: Precedence::Config,
    });
    let root = DeTable::parse(&document.text)
        .map_err(|error| syntax_error(&document.text, &error).in_file(source.path()))?;
    let mut entries = Vec::new();
    collect(&document, "", root.get_ref(), &mut entries)?;
    entries.sort_by_key(|(_, at, _)| at.start());
    if let Some((_, at, _)) = entries.get(MAX_KEYS) {
        return Err(at.error(format!("a config has at most {MAX_KEYS} keys")));
    }
    let (mut keys, mut seen) = (Keys::default(), HashSet::new());
    for (name, at, raw) in &entries {
        if !seen.insert(keys.assign(name, at, raw)?) {
            let error = at.error(format!("`{name}` is given twice"));
            return Err(error.help("keys are matched in any letter case"));
        }
    }
    Ok(keys)
}

/// Copying from a web page brings along odd spaces and Markdown's fences. Where those make the
/// text invalid, they go. Lines keep their numbers.
fn without_marks_of_pasting(text: String) -> String {
    const ODD_SPACES: [char; 6] =
        ['\u{a0}', '\u{202f}', '\u{200b}', '\u{2009}', '\u{3000}', '\u{feff}'];
    if !(text.contains(ODD_SPACES) || text.contains("```")) || DeTable::parse(&text).is_ok() {
        return text;
    }
    let lines = text
        .split_inclusive('\n')
        .map(|line| if line.trim_start().starts_with("```") { "\n" } else { line });
    lines.collect::<String>().replace(ODD_SPACES, " ")
}

fn collect(
    document: &Arc<Document>,
    prefix: &str,
    table: &DeTable,
    entries: &mut Vec<Entry>,
) -> Result<()> {
    for (key, value) in table {
        let (name, at) = (format!("{prefix}{}", key.get_ref()), Origin::new(document, key.span()));
        match value.get_ref() {
            DeValue::Table(inner)
                if tables().iter().any(|table| table.eq_ignore_ascii_case(&name)) =>
            {
                collect(document, &format!("{name}."), inner, entries)?;
            }
            DeValue::Table(_) => return Err(at.blame(unknown_table(&name))),
            _ => entries.push((name, at, raw(document, value)?)),
        }
    }
    Ok(())
}

fn unknown_table(name: &str) -> Error {
    let known = super::keys::KEYS.iter().any(|key| key.name.eq_ignore_ascii_case(name));
    if known || name.to_ascii_lowercase().starts_with("params.") {
        Error::new(format!("`{name}` takes a value, not a table"))
    } else {
        unknown_key(name)
    }
}

fn raw(document: &Arc<Document>, value: &Spanned<DeValue>) -> Result<Given<Raw>> {
    let written = &document.text[value.span()];
    let origin = Origin::new(document, value.span());
    let raw = match value.get_ref() {
        DeValue::String(text) => {
            let (quotes, start) =
                (written.len().saturating_sub(text.len()) / 2, value.span().start);
            // Errors inside the text, as in a rule string, are placed from its first character.
            let offset = written.match_indices(&**text).map(|(at, _)| at).find(|&at| at >= quotes);
            let span = offset.map_or(value.span(), |at| start + at..start + at + text.len());
            return Ok(Origin::new(document, span).with(Raw::Quoted(text.to_string())));
        }
        DeValue::Integer(integer) => {
            let number = i128::from_str_radix(integer.as_str(), integer.radix());
            Raw::Bare(number.map_or_else(|_| integer.to_string(), |number| number.to_string()))
        }
        DeValue::Float(float) => Raw::Bare(float.as_str().to_owned()),
        DeValue::Boolean(_) | DeValue::Datetime(_) => Raw::Bare(written.to_owned()),
        DeValue::Array(items) => {
            Raw::List(items.iter().map(|item| raw(document, item)).collect::<Result<_>>()?)
        }
        DeValue::Table(_) => return Err(origin.error("expected a value, not a table")),
    };
    Ok(origin.with(raw))
}

fn syntax_error(text: &str, error: &toml::de::Error) -> Error {
    let reported = Error::new(error.message().trim_end());
    let Some(span) = error.span() else { return reported };
    let start = text.floor_char_boundary(span.start);
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line = text[line_start..].lines().next().unwrap_or("");
    match likely_cause(line) {
        Some((cause, within)) => cause.at(text, line_start + within.start..line_start + within.end),
        None => reported.at(text, span),
    }
}

/// What word processors, other languages and other locales make people write in a faulty line.
fn likely_cause(line: &str) -> Option<(Error, Range<usize>)> {
    let code = line.split(" #").next().unwrap_or(line).trim_end();
    let find = |characters: &[char]| {
        code.match_indices(characters).next().map(|(at, found)| at..at + found.len())
    };
    let value = code.split_once('=').map_or("", |(_, value)| value.trim_start());
    let value_span = code.len() - value.len()..code.len();
    let is_number = |text: &str| text.trim().parse::<f64>().is_ok();
    let (cause, help, span) = if let Some(span) = find(&['“', '”', '„', '‘', '’', '«', '»'])
    {
        ("curly quotes are not quotes in TOML", "write straight quotes: \"like this\"".into(), span)
    } else if let Some(span) = find(&['\\']) {
        ("a backslash in a path", BACKSLASH_HELP.into(), span)
    } else if value.contains(',') && value.split(',').all(is_number) {
        (
            "a decimal comma, or a list without brackets",
            format!("{COMMA_HELP}; a list is [80, 60]"),
            value_span,
        )
    } else if code.trim_start().starts_with(['/', ';']) || code.trim_start().starts_with("--") {
        ("this is not a comment in TOML", "a comment starts with `#`".into(), 0..code.len())
    } else if let Some(span) = find(&[':']).filter(|_| value.is_empty()) {
        ("a colon after a key", "write `key = value`".into(), span)
    } else if !value.is_empty()
        && !value.contains(['"', '\'', '[', '{', ' '])
        && !is_number(value)
        && value.parse::<toml::Value>().is_err()
    {
        (
            "text must stand in quotes",
            format!("write \"{}\"", super::value::abridged(value)),
            value_span,
        )
    } else {
        return None;
    };
    Some((Error::new(cause).help(help), span))
}
