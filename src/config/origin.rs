//! Where a value was written, so that a later error can point there.

use std::ops::Range;
use std::sync::Arc;

use crate::base::Error;
use crate::files::Location;

/// Who named a file or gave a value. What the command line brings beats the config's keys, and
/// what the config brings yields to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precedence {
    Config,
    CommandLine,
}

/// A config file, or one option as it was typed.
#[derive(Debug)]
pub(super) struct Document {
    pub location: Location,
    pub text: String,
    pub precedence: Precedence,
}

/// A stretch of a config file or of an option.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    document: Arc<Document>,
    span: Range<usize>,
}

/// A value, and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Given<T> {
    pub value: T,
    pub origin: Origin,
}

impl Origin {
    pub(super) fn new(document: &Arc<Document>, span: Range<usize>) -> Origin {
        Origin { document: Arc::clone(document), span }
    }

    /// The `value` of an option that was typed as `prefix` and then `value`.
    pub(super) fn option(prefix: &str, value: &str) -> Origin {
        let text = [prefix, value].concat();
        let span = prefix.len()..text.len();
        let document =
            Document { location: Location::Unnamed, text, precedence: Precedence::CommandLine };
        Origin { document: Arc::new(document), span }
    }

    pub fn precedence(&self) -> Precedence {
        self.document.precedence
    }

    pub(super) fn is_option(&self) -> bool {
        self.precedence() == Precedence::CommandLine
    }

    /// The file that names in the value are relative to.
    pub fn location(&self) -> &Location {
        &self.document.location
    }

    /// Makes `error` point here, unless it already names a file of its own.
    pub fn blame(&self, error: Error) -> Error {
        let error = error.within(&self.document.text, self.span.clone());
        if self.is_option() { error.pinned() } else { error.in_file(self.location().path()) }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.blame(Error::new(message))
    }

    pub(super) fn with<T>(&self, value: T) -> Given<T> {
        Given { value, origin: self.clone() }
    }

    pub(super) fn start(&self) -> usize {
        self.span.start
    }
}
