//! Reading and writing files.

mod dblife;
mod detect;
mod gzip;
mod life;
mod lines;
mod macrocell;
mod mcell;
mod plaintext;
mod rle;
mod rows;
mod runs;
#[cfg(test)]
mod tests;
mod zip;

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::description::Description;
use super::{Body, Pattern, apgcode, soup};
use crate::base::{Error, Rect, Result};
use crate::cells::Cells;
use crate::files::{decode_text, has_extension};
use detect::Kind;
pub(super) use gzip::limit as unpacked_limit;

/// The most memory that the cells of a file may take, when read or written one by one.
const MAX_CELL_BYTES: u64 = 4 << 30;

/// A format that a [`Pattern`] can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding (`.rle`), which every program reads.
    Rle,
    /// A picture in `.` and `O` (`.cells`), for two states only.
    Plaintext,
    /// Golly's quadtree (`.mc`), for patterns of any size.
    Macrocell,
}

impl Format {
    /// The format that a file's name asks for, and whether it is to be gzipped.
    pub(crate) fn of_path(path: &Path) -> Option<(Format, bool)> {
        let gzipped = has_extension(path, "gz");
        let name = if gzipped { Path::new(path.file_stem()?) } else { path };
        [("rle", Format::Rle), ("cells", Format::Plaintext), ("mc", Format::Macrocell)]
            .into_iter()
            .find(|(extension, _)| has_extension(name, extension))
            .map(|(_, format)| (format, gzipped))
    }
}

pub(super) fn read(bytes: &[u8], stem: &str) -> Result<Pattern> {
    if bytes.starts_with(zip::MAGIC) { zip::read(bytes, stem) } else { read_one(bytes) }
}

fn read_one(bytes: &[u8]) -> Result<Pattern> {
    let bytes = gzip::unpack(bytes, gzip::limit(bytes.len()))?;
    detect::refuse_other_files(&bytes)?;
    let text = decode_text(&bytes);
    match detect::kind(&text)? {
        Kind::Rle => rle::read(&text),
        Kind::Plaintext => plaintext::read(&text),
        Kind::DbLife => dblife::read(&text),
        Kind::Life105 => life::read_blocks(&text),
        Kind::Life106 => life::read_coordinates(&text),
        Kind::Macrocell => macrocell::read(&text),
        Kind::MCell => mcell::read(&text),
        Kind::Soup(line) => Ok(unplaced(soup::read(line.text)?, (0, 0), Description::default())),
        Kind::Apgcode(line) => {
            let cells =
                apgcode::decode(line.text).map_err(|cause| cause.within(&text, line.span()));
            let about = Description {
                has_layers: line.text.matches('_').count() > 1,
                ..Description::default()
            };
            Ok(unplaced(cells?, (0, 0), about))
        }
    }
}

fn placed(cells: Cells, about: Description) -> Pattern {
    Pattern { body: Body::Cells(cells), about, fields: None }
}

/// Cells drawn from (0, 0), in a box of at least the `stated` width and height.
fn unplaced(cells: Cells, stated: (u64, u64), about: Description) -> Pattern {
    let frame = Rect::new(0, 0, stated.0, stated.1).union(cells.bbox().unwrap_or_default());
    placed(cells, Description { frame: Some(frame), ..about })
}

pub(super) fn write(pattern: &Pattern, format: Format, out: &mut dyn Write) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let about = &pattern.about;
    let cells = || pattern.flatten(MAX_CELL_BYTES);
    let written = match format {
        Format::Rle => rle::write(&*cells()?, about, &mut out),
        Format::Plaintext => {
            let cells = cells()?;
            plaintext::check_writable(&cells)?;
            plaintext::write(&cells, about, &mut out)
        }
        Format::Macrocell => macrocell::write(&macrocell::tree_of(pattern)?, about, &mut out),
    };
    written.and_then(|()| out.flush()).map_err(write_failed)
}

pub(super) fn write_failed(cause: io::Error) -> Error {
    Error::new(format!("cannot write the pattern: {cause}"))
}

/// Writes the name, author and comments, each line after its own one of the `marks`.
fn write_description(
    about: &Description,
    marks: [&str; 3],
    out: &mut impl Write,
) -> io::Result<()> {
    let parts = [about.name.as_slice(), about.author.as_slice(), &about.comments];
    for (mark, texts) in marks.into_iter().zip(parts) {
        for text in texts {
            writeln!(out, "{}", format!("{mark}{}", on_one_line(text)).trim_end())?;
        }
    }
    Ok(())
}

/// The rule, which a program may have given any text.
fn rule_text(about: &Description) -> Option<Cow<'_, str>> {
    about.rule.as_ref().map(|rule| on_one_line(&rule.text))
}

fn on_one_line(text: &str) -> Cow<'_, str> {
    if text.contains(['\r', '\n']) { text.replace(['\r', '\n'], " ").into() } else { text.into() }
}
