//! What a file says besides its cells.

use std::ops::Range;

use crate::base::{Count, Error, Rect};

#[derive(Clone, Debug, Default)]
pub(super) struct Description {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    pub rule: Option<Quote>,
    pub embedded_rule: Option<Quote>,
    /// Whether the rule is known to have more than two states, whichever the cells use.
    pub many_states: bool,
    /// Whether the states are the layers of an apgcode, whose meaning depends on the rule.
    pub has_layers: bool,
    /// The box that the cells were drawn in, if they have no position of their own.
    pub frame: Option<Rect>,
    pub generation: Count,
    pub notices: Vec<String>,
}

/// A piece of a file that someone else parses, and that remembers where it stood.
#[derive(Clone, Debug)]
pub(crate) struct Quote {
    pub text: String,
    origin: Option<Origin>,
}

#[derive(Clone, Debug)]
struct Origin {
    /// The whole lines that the piece is part of, and how many come before them.
    lines: String,
    lines_before: usize,
    span: Range<usize>,
}

impl Quote {
    /// Text that comes from no file.
    pub(super) fn new(text: String) -> Quote {
        Quote { text, origin: None }
    }

    /// The bytes `span` of `source`.
    pub(super) fn of(source: &str, span: Range<usize>) -> Quote {
        let start = source[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let end = source[span.end..].find('\n').map_or(source.len(), |at| span.end + at);
        let origin = Origin {
            lines: source[start..end].to_owned(),
            lines_before: source[..start].matches('\n').count(),
            span: span.start - start..span.end - start,
        };
        Quote { text: source[span].to_owned(), origin: Some(origin) }
    }

    pub(super) fn is_from_file(&self) -> bool {
        self.origin.is_some()
    }

    /// Moves an error in the text to its place in the file.
    pub fn locate(&self, error: Error) -> Error {
        let Some(Origin { lines, lines_before, span }) = &self.origin else { return error };
        let source = "\n".repeat(*lines_before) + lines;
        error.within(&source, lines_before + span.start..lines_before + span.end)
    }
}
