//! What to say about a rule string that no notation reads.

use super::{Cursor, NOTATIONS, names};
use crate::base::{Error, nearest};

/// The error for text that failed to parse, unless it is a slip within one of the notations.
pub(super) fn diagnose(text: &str, others: &[String]) -> Option<Error> {
    let cursor = Cursor::new(text);
    let typed = cursor.rest();
    if let Some(colon) = text.find(':') {
        return Some(Error::new("a grid suffix cannot stand here").at(text, colon..text.len()));
    }
    if typed.is_empty() {
        return Some(Error::new("the rule is empty").help("Conway's Life is B3/S23"));
    }
    if NOTATIONS.iter().any(|notation| (notation.resembles)(cursor)) {
        return None;
    }
    let known = names::well_known().chain(names::aliases()).map(|entry| entry.0);
    let others = others.iter().map(String::as_str).filter(|name| names::find(name).is_none());
    let near = nearest(typed, known.map(|name| name as &str).chain(others));
    let shown: String = typed.chars().take(80).flat_map(char::escape_debug).collect();
    let hint = if near.is_empty() {
        String::new()
    } else {
        format!("; did you mean `{}`?", near.join("` or `"))
    };
    let error = cursor.error(typed.len(), format!("unknown rule `{shown}`{hint}"));
    Some(error.help("give a rule string such as B3/S23, a name from `rulelab list`, or a file"))
}
