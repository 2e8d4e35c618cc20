//! The one error type: a cause, where it is in the user's text, and what would be right.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

/// How much of a very long line is kept on each side of the offending text, in bytes.
const EXCERPT_MARGIN: usize = 100;

/// A result whose error is rulelab's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The errors that a caller may want to handle differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Bad input, a failing script or a failed file operation.
    Other,
    /// The memory limit was reached. The universe is whole, at the generation that it reports.
    MemoryLimit,
    /// A [`Cancel`](crate::Cancel) was raised during work that has no partial result.
    Interrupted,
}

/// Anything that went wrong. `Display` gives the whole report, with the line of source.
///
/// ```
/// let error = "many".parse::<rulelab::Count>().unwrap_err();
/// assert!(error.message().contains("`many` is not a whole number"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<String>,
    line: Option<usize>,
    excerpt: Option<Excerpt>,
    help: Vec<String>,
    /// Whether it points at text that is in no file, and must stay there.
    is_pinned: bool,
}

#[derive(Clone, PartialEq, Eq)]
struct Excerpt {
    text: String,
    /// The offending bytes within `text`.
    marked: Range<usize>,
    /// The same bytes within the source that `text` was cut from.
    span: Range<usize>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Error(Box::new(Details {
            kind: ErrorKind::Other,
            message: message.into(),
            file: None,
            line: None,
            excerpt: None,
            help: Vec::new(),
            is_pinned: false,
        }))
    }

    /// A failed file operation, such as `Error::io("read", path, cause)`.
    pub(crate) fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Error::new(format!("cannot {action} `{}`: {cause}", path.display()))
    }

    pub(crate) fn interrupted() -> Self {
        Error::new("the script was interrupted").with_kind(ErrorKind::Interrupted)
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Points at the bytes `span` of `source`.
    pub(crate) fn at(mut self, source: &str, span: Range<usize>) -> Self {
        let start = source.floor_char_boundary(span.start);
        let line_start = source[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = source[start..].find(['\r', '\n']).map_or(source.len(), |at| start + at);
        let end =
            source.ceil_char_boundary(span.end.clamp(start, line_end).min(start + EXCERPT_MARGIN));
        let from = source.floor_char_boundary(line_start.max(start.saturating_sub(EXCERPT_MARGIN)));
        let to = source.ceil_char_boundary(line_end.min(end + EXCERPT_MARGIN));
        self.0.line = Some(1 + source[..line_start].matches('\n').count());
        self.0.excerpt = Some(Excerpt {
            text: source[from..to].to_owned(),
            marked: start - from..end - from,
            span: start..end,
        });
        self
    }

    /// Points at the whole of a line of `source`, counted from 1.
    pub(crate) fn at_line(mut self, source: &str, line: usize) -> Self {
        let mut lines = source.split_inclusive('\n');
        let start: usize = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
        match lines.next() {
            Some(text) => {
                let indent = text.len() - text.trim_start_matches([' ', '\t']).len();
                self.at(source, start + indent..start + text.len())
            }
            None => {
                self.0.line = Some(line);
                self
            }
        }
    }

    /// Moves an error in a piece of text, such as a rule string, to where that piece (`span`)
    /// stands in `source`. An error that already names a file stays where it is.
    pub(crate) fn within(self, source: &str, span: Range<usize>) -> Self {
        if self.0.file.is_some() || self.0.is_pinned {
            return self;
        }
        let span = match &self.0.excerpt {
            Some(inner) => span.start + inner.span.start..span.start + inner.span.end,
            None => span,
        };
        self.at(source, span)
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        if !self.0.is_pinned {
            self.0.file.get_or_insert_with(|| file.as_ref().display().to_string());
        }
        self
    }

    /// Keeps it where it points, such as at an option, whichever file was being read.
    pub(crate) fn pinned(mut self) -> Self {
        self.0.is_pinned = true;
        self
    }

    /// Adds a line that says what would be right.
    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(help.into());
        self
    }

    /// What sort of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause alone, without position or advice.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The whole report, with terminal colours or without.
    pub(crate) fn render(&self, colored: bool) -> String {
        let Details { message, file, line, excerpt, help, .. } = &*self.0;
        let mut report = annotate_snippets::Group::with_title(Level::ERROR.primary_title(message));
        if let Some(excerpt) = excerpt {
            report = report.element(
                Snippet::source(&excerpt.text)
                    .line_start(line.unwrap_or(1))
                    .path(file.as_deref())
                    .annotation(AnnotationKind::Primary.span(excerpt.marked.clone())),
            );
        } else if let Some(file) = file {
            let origin = Origin::path(file);
            report = report.element(line.map_or(origin.clone(), |line| origin.line(line)));
        }
        let report = report.elements(help.iter().map(|help| Level::HELP.message(help)));
        let renderer = if colored { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[report])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// The candidates that `typed` may be a slip for, nearest first, at most three.
pub(crate) fn nearest<S: AsRef<str>>(
    typed: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Vec<S> {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let allowed = typed.len().div_ceil(3);
    let mut near: Vec<_> = candidates
        .into_iter()
        .filter(|name| name.as_ref().chars().count().abs_diff(typed.chars().count()) <= allowed)
        .map(|name| (strsim::osa_distance(&typed, &name.as_ref().to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed)
        .collect();
    near.sort_by_key(|(distance, _)| *distance);
    let least = near.first().map_or(0, |(distance, _)| *distance);
    near.into_iter()
        .take_while(|(distance, _)| *distance <= least + 1)
        .take(3)
        .map(|(_, name)| name)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_in_a_piece_of_text_moves_to_its_place_in_the_file() {
        let source = "FPS = 10\nrule = \"B9/S23\"\n";
        let error =
            Error::new("9 neighbours").at("B9/S23", 1..2).within(source, 17..23).in_file("a.toml");
        let report = error.to_string();
        assert!(report.contains("a.toml:2:10"), "{report}");
        assert!(report.contains("rule = \"B9/S23\""), "{report}");
    }

    #[test]
    fn any_span_can_be_shown() {
        let source = format!("é\r\n\n{}", "ü".repeat(500));
        for start in (0..8).chain([600, 1003, 1004, 5000]) {
            for length in [0, 1, 3, 2000] {
                let report = Error::new("cause").at(&source, start..start + length).to_string();
                assert!(report.contains("cause") && report.len() < 1000, "{report}");
            }
        }
    }

    #[test]
    fn suggests_only_near_names() {
        assert_eq!(nearest("FSP", ["DIMS", "FPS"]), ["FPS"]);
        assert!(nearest("zebra", ["DIMS", "FPS"]).is_empty());
    }
}
