//! Patterns, and the file formats that hold them.

mod apgcode;
mod description;
mod field_text;
mod formats;
mod raster;
mod soup;

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use num_bigint::BigInt;

use crate::base::{Count, Error, Rect, Result};
use crate::cells::{Cells, FieldValues, LeafKind, Summaries, Tree, out_of_reach};
use crate::files::{MAX_FILE_BYTES, read_bytes};
pub(crate) use apgcode::{generations_layers, is_apgcode, wechsler};
use description::Description;
pub(crate) use description::Quote;
pub(crate) use field_text::{read_field, write_fields};
pub use formats::Format;
pub(crate) use raster::{Array, Board, Raster, Reading, read_archive, read_array};
pub(crate) use soup::{PREFIX as SOUP_PREFIX, Symmetry};

/// Cells, and what a file says about them.
///
/// RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell and apgcodes are told apart by content.
/// Cells keep the coordinates that the file gives them, and the rule stays text.
///
/// ```
/// use rulelab::{Format, Pattern};
/// let glider: Pattern = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!".parse()?;
/// assert_eq!(glider.population(), 5);
/// assert_eq!(glider.rule(), Some("B3/S23"));
///
/// let mut file = Vec::new();
/// glider.translated(10, -5)?.with_name("Glider").write_gzipped(Format::Macrocell, &mut file)?;
/// let again = Pattern::from_bytes(&file)?;
/// assert_eq!(again.name(), Some("Glider"));
/// assert_eq!(again.bbox(), Some(rulelab::Rect::new(10, -5, 3, 3)));
/// # Ok::<(), rulelab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Pattern {
    body: Body,
    about: Description,
    /// What a universe holds beside its states. No pattern file does, and they never move.
    fields: Option<Arc<FieldValues>>,
}

#[derive(Clone, Debug)]
enum Body {
    Cells(Cells),
    Tree(Arc<Tree>),
}

impl Default for Body {
    fn default() -> Self {
        Body::Cells(Cells::default())
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Pattern> {
        Pattern::from_bytes(text.as_bytes())
    }
}

impl Pattern {
    /// Reads the contents of a file in any format and text encoding, gzipped or not.
    pub fn from_bytes(bytes: &[u8]) -> Result<Pattern> {
        formats::read(bytes, "")
    }

    /// The same, where an archive's `stem` says which of its patterns is meant.
    pub(crate) fn from_file_named(bytes: &[u8], stem: &str) -> Result<Pattern> {
        formats::read(bytes, stem)
    }

    /// Reads a file in any format.
    pub fn open(path: impl AsRef<Path>) -> Result<Pattern> {
        let bytes = read_bytes(path.as_ref(), MAX_FILE_BYTES)?;
        Pattern::from_bytes(&bytes).map_err(|error| error.in_file(path))
    }

    pub(crate) fn from_cells(cells: Cells) -> Pattern {
        Pattern { body: Body::Cells(cells), ..Pattern::default() }
    }

    pub(crate) fn from_tree(tree: Tree) -> Pattern {
        Pattern { body: Body::Tree(Arc::new(tree)), ..Pattern::default() }
    }

    /// Writes the cells, with the name, comments, rule, position and generation.
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<()> {
        formats::write(self, format, &mut out)
    }

    /// Like [`write`](Self::write), compressed with gzip.
    pub fn write_gzipped(&self, format: Format, out: impl Write) -> Result<()> {
        let mut encoder = GzEncoder::new(out, Compression::default());
        self.write(format, &mut encoder)?;
        encoder.try_finish().map_err(formats::write_failed)
    }

    pub(crate) fn to_rle(&self) -> Result<String> {
        let mut text = Vec::new();
        self.write(Format::Rle, &mut text)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// The pattern's name.
    pub fn name(&self) -> Option<&str> {
        self.about.name.as_deref()
    }

    /// The lines of comment, without the marks that the format puts before them.
    pub fn comments(&self) -> &[String] {
        &self.about.comments
    }

    /// The rule as the file spells it, with any grid suffix.
    pub fn rule(&self) -> Option<&str> {
        self.about.rule.as_ref().map(|rule| rule.text.as_str())
    }

    /// The generation that the cells belong to; 0 unless the file says otherwise.
    pub fn generation(&self) -> &Count {
        &self.about.generation
    }

    /// What the reader had to skip or assume. Show these to the user.
    pub fn notices(&self) -> &[String] {
        &self.about.notices
    }

    pub(crate) fn rule_source(&self) -> Option<&Quote> {
        self.about.rule.as_ref()
    }

    /// Keeps only the first word of the rule, if words follow it and `is_remark` says so. That is told
    /// the whole text, and whether a bracket or the like sets the rest off.
    pub(crate) fn drop_remark_after_rule(&mut self, is_remark: impl FnOnce(&str, bool) -> bool) {
        let Some(Quote { text, .. }) = &mut self.about.rule else { return };
        let Some((first, rest)) = text.split_once(char::is_whitespace) else { return };
        let rest = rest.trim_start();
        let is_set_off =
            ["(", "[", "#", ";", "--", "- ", "//", "\""].iter().any(|mark| rest.starts_with(mark));
        let is_words =
            rest.chars().take(2).all(|c| c.is_alphabetic() || c == ' ') && rest.len() > 1;
        if (is_set_off || is_words) && is_remark(text, is_set_off) {
            self.about.notices.push(format!("took `{rest}` after the rule for a remark"));
            text.truncate(first.trim_end_matches([',', ';']).len());
        }
    }

    /// The `@RULE` block that follows the cells.
    pub(crate) fn embedded_rule(&self) -> Option<&Quote> {
        self.about.embedded_rule.as_ref()
    }

    /// For a file that gives no position, the box at (0, 0) that is centred on a bounded grid.
    pub(crate) fn frame(&self) -> Option<Rect> {
        self.about.frame
    }

    /// As a Generations rule of this many states reads it.
    pub(crate) fn under_generations(mut self, states: u16) -> Pattern {
        if let (true, Body::Cells(cells)) =
            (std::mem::take(&mut self.about.has_layers), &mut self.body)
        {
            apgcode::from_generations_layers(cells, states);
        }
        self
    }

    /// With this name.
    pub fn with_name(mut self, name: impl Into<String>) -> Pattern {
        self.about.name = Some(name.into());
        self
    }

    /// With this rule. Its number of states decides which kind of macrocell file Golly needs.
    pub fn with_rule(mut self, text: impl Into<String>, states: u16) -> Pattern {
        self.about.rule = Some(Quote::new(text.into()));
        self.about.many_states = states > 2;
        self
    }

    /// With this `@RULE` block, or with none.
    pub(crate) fn with_embedded_rule(mut self, block: Option<String>) -> Pattern {
        self.about.embedded_rule = block.map(Quote::new);
        self
    }

    pub(crate) fn with_fields(self, fields: Option<FieldValues>) -> Pattern {
        Pattern { fields: fields.map(Arc::new), ..self }
    }

    pub(crate) fn fields(&self) -> Option<&FieldValues> {
        self.fields.as_deref()
    }

    /// With this generation.
    pub fn with_generation(mut self, generation: Count) -> Pattern {
        self.about.generation = generation;
        self
    }

    /// With the name, author, comments and embedded rule of `other`.
    pub(crate) fn with_description_of(mut self, other: &Pattern) -> Pattern {
        let Description { name, author, comments, embedded_rule, .. } = other.about.clone();
        self.about = Description { name, author, comments, embedded_rule, ..self.about };
        self
    }

    /// To be written with no position.
    pub(crate) fn without_position(mut self) -> Pattern {
        self.about.frame = Some(self.bbox().unwrap_or_default());
        self
    }

    /// Moved `dx` cells to the right and `dy` down.
    pub fn translated(&self, dx: i64, dy: i64) -> Result<Pattern> {
        let body = match &self.body {
            Body::Tree(tree) if (dx, dy) == (0, 0) => Body::Tree(Arc::clone(tree)),
            Body::Tree(tree) => Body::Tree(Arc::new(tree.translated(dx, dy)?)),
            Body::Cells(cells) => {
                if let Some(Rect { x, y, width, height }) = cells.bbox() {
                    let moved =
                        Rect::new(x.saturating_add(dx), y.saturating_add(dy), width, height);
                    if !Rect::EVERYTHING.encloses(moved) {
                        return Err(out_of_reach());
                    }
                }
                Body::Cells(cells.translated(dx, dy))
            }
        };
        Ok(Pattern {
            body,
            about: Description { frame: None, ..self.about.clone() },
            fields: self.fields.clone(),
        })
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> Count {
        match &self.body {
            Body::Cells(cells) => cells.population().into(),
            Body::Tree(tree) => tree.population(&mut Summaries::default()),
        }
    }

    /// The smallest rectangle around the cells that are not in state 0. Cells more than 2^61 from
    /// the origin, which only a macrocell file or HashLife can hold, are left out.
    pub fn bbox(&self) -> Option<Rect> {
        match &self.body {
            Body::Cells(cells) => cells.bbox(),
            Body::Tree(tree) => tree.bbox(),
        }
    }

    /// The x, y, width and height of the box around all the cells, however far out they are.
    pub(crate) fn exact_bbox(&self) -> Option<[BigInt; 4]> {
        match &self.body {
            Body::Cells(cells) => cells
                .bbox()
                .map(|rect| [rect.x.into(), rect.y.into(), rect.width.into(), rect.height.into()]),
            Body::Tree(tree) => tree.exact_bbox(),
        }
    }

    pub(crate) fn highest_state(&self) -> u8 {
        match &self.body {
            Body::Cells(cells) => cells.highest_state(),
            Body::Tree(tree) => tree.summary(&mut Summaries::default()).highest_state,
        }
    }

    /// Roughly the memory held, in bytes.
    pub(crate) fn bytes(&self) -> usize {
        match &self.body {
            Body::Cells(cells) => cells.bytes() + self.fields().map_or(0, FieldValues::bytes),
            Body::Tree(tree) => tree.forest.peak_bytes(0),
        }
    }

    /// Whether the cells are held as a tree, which may be too large to flatten.
    pub(crate) fn is_tree(&self) -> bool {
        matches!(self.body, Body::Tree(_))
    }

    /// The cells one by one; an error if a tree would need more than `max_bytes` for that.
    pub(crate) fn flatten(&self, max_bytes: u64) -> Result<Cow<'_, Cells>> {
        match &self.body {
            Body::Cells(cells) => Ok(Cow::Borrowed(cells)),
            Body::Tree(tree) => tree.flatten(max_bytes).map(Cow::Owned),
        }
    }

    /// The cells as a tree of their own, with leaves of a `kind` that can hold their states.
    pub(crate) fn to_tree(&self, kind: LeafKind) -> Tree {
        match &self.body {
            Body::Cells(cells) => {
                let mut tree = Tree::new(kind);
                tree.overlay(cells);
                tree
            }
            Body::Tree(tree) => tree.copied(kind),
        }
    }
}

/// Whether it is the text of a pattern, rather than the name of one.
pub(crate) fn is_pattern_text(name: &str) -> bool {
    const LONGEST_NAME: usize = 255;
    let is_rle_row = name.contains('o') && name.chars().all(|c| matches!(c, 'b' | 'o' | '0'..='9'));
    name.contains(['!', '$', '\n']) || is_rle_row || name.len() > LONGEST_NAME
}
