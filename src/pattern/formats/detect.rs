//! Telling formats apart by their content.

use super::lines::{Piece, lines};
use super::{dblife, plaintext, rle};
use crate::base::{Error, Result};
use crate::pattern::{is_apgcode, soup};

const KNOWN: &str =
    "rulelab reads RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell, dblife and apgcodes";

pub(super) enum Kind<'a> {
    Rle,
    Plaintext,
    DbLife,
    Life105,
    Life106,
    Macrocell,
    MCell,
    Apgcode(Piece<'a>),
    Soup(Piece<'a>),
}

pub(super) fn refuse_other_files(bytes: &[u8]) -> Result<()> {
    let what = match bytes {
        [b'P', b'K', 3, 4, ..] => "a zip archive within another file; unpack it first",
        [0x1f, 0x8b, ..] => "gzip within gzip within gzip",
        [0x89, b'P', b'N', b'G', ..] => "an image, which only an experiment can read",
        [0x93, b'N', b'U', b'M', ..] => "an array, which only an experiment can read",
        [b'G', b'I', b'F', b'8', ..] | [0xff, 0xd8, 0xff, ..] => "an image; save it as PNG",
        [b'%', b'P', b'D', b'F', ..] => "a PDF document",
        [b'{', b'\\', b'r', b't', b'f', ..] => "rich text; save it as plain text",
        _ => return Ok(()),
    };
    Err(Error::new(format!("this is not a pattern but {what}")).help(KNOWN))
}

pub(super) fn kind(text: &str) -> Result<Kind<'_>> {
    let filled = lines(text, 0).filter(|line| !line.is_empty());
    let first = filled
        .clone()
        .next()
        .ok_or_else(|| Error::new("there is no pattern: the text is empty"))?;
    if first.text.starts_with(soup::PREFIX) && filled.clone().nth(1).is_none() {
        return Ok(Kind::Soup(first));
    }
    let tags = ["<!doctype", "<html", "<head", "<body", "<?xml", "<meta"];
    let is_page = |line: &Piece| tags.iter().any(|tag| line.after(tag).is_some());
    if let Some(line) = filled.clone().take(5).find(is_page) {
        return Err(line
            .error("this is a web page (HTML), not a pattern")
            .help("save the page's raw file, or paste the pattern's text into a file"));
    }
    if let Some(kind) = filled.clone().find_map(announced) {
        return Ok(kind);
    } else if dblife::is_in(text) {
        return Ok(Kind::DbLife);
    }

    let data = filled.clone().filter(|line| !line.text.starts_with(['#', '!']));
    let has_blocks = filled.clone().any(|line| line.after_word("#P").is_some());
    let picture = if has_blocks { Kind::Life105 } else { Kind::Plaintext };
    if data.clone().any(|line| rle::start_of_cells(line).is_some()) {
        Ok(Kind::Rle)
    } else if let Some(line) = data.clone().next().filter(|line| is_apgcode(line.text)) {
        match data.clone().nth(1) {
            Some(more) => Err(more.error("expected nothing after the apgcode")),
            None => Ok(Kind::Apgcode(line)),
        }
    } else if data.clone().any(Piece::is_point) {
        Ok(Kind::Life106)
    } else if data.clone().any(plaintext::is_row) {
        Ok(picture)
    } else if data.clone().any(|line| rle::is_last_line(line) || rle::is_single_row(line)) {
        Ok(Kind::Rle)
    } else if data.clone().next().is_none()
        && (first.text.starts_with('!') || filled.clone().any(plaintext::is_row))
    {
        Ok(Kind::Plaintext)
    } else if first.after_word("@RULE").is_some() {
        Err(first.error("this is a rule file, not a pattern").help("give it as the rule"))
    } else {
        Err(data
            .clone()
            .next()
            .unwrap_or(first)
            .error("there is no pattern in this text")
            .help(KNOWN))
    }
}

/// The format whose header this line is.
fn announced(line: Piece) -> Option<Kind> {
    if line.after("[M2]").is_some() {
        Some(Kind::Macrocell)
    } else if line.after_word("#MCell").is_some() {
        Some(Kind::MCell)
    } else if let Some(version) = line.after("#Life").and_then(|rest| rest.after("1.0")) {
        Some(if version.text == "6" { Kind::Life106 } else { Kind::Life105 })
    } else {
        rle::Header::find(line).map(|_| Kind::Rle)
    }
}
