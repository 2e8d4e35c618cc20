//! Reading text as people save it, writing files whole, and finding files by name.

pub(crate) mod bundled;
mod csv;
mod finder;
pub(crate) mod golly;
pub(crate) mod library;
pub(crate) mod objects;
mod source;
mod text;
mod write;

pub(crate) use csv::csv_text;
pub(crate) use finder::{FileKind, Finder};
pub(crate) use source::{
    GOLLYS_RULES, Location, MAX_FILE_BYTES, Source, has_extension, read_bytes, read_text,
};
pub(crate) use text::decode_text;
pub(crate) use write::{LaterFile, WholeFile, check_writable, read_back, spool, write_whole};
