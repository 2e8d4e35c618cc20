//! Golly's bundles: a zip archive of a pattern and its rule. Scripts in it are never run.

use std::io::{Cursor, Read};
use std::path::Path;

use ::zip::ZipArchive;

use super::{gzip, read_one};
use crate::base::{Error, Grid, Result};
use crate::files::{GOLLYS_RULES, decode_text, has_extension};
use crate::pattern::Pattern;

pub(super) const MAGIC: &[u8] = b"PK\x03\x04";
const PATTERNS: [&str; 8] = ["rle", "mc", "cells", "lif", "life", "l", "mcl", "gz"];
const NAMES_SHOWN: usize = 5;

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the zip archive is cut short or damaged: {cause}"))
}

fn is_named(path: &str, name: &str) -> bool {
    Path::new(path).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
}

/// Lower for a file that is likelier to be a pattern; `None` if it is none.
fn rank(name: &str) -> Option<u8> {
    let path = Path::new(name);
    match path.extension() {
        Some(_) if PATTERNS.iter().any(|extension| has_extension(path, extension)) => Some(0),
        _ if ["readme", "license", "copying"].iter().any(|prose| is_named(name, prose)) => None,
        None => Some(1),
        Some(_) => has_extension(path, "txt").then_some(2),
    }
}

/// Of several patterns it takes the one called `stem`, or else the first.
pub(super) fn read(bytes: &[u8], stem: &str) -> Result<Pattern> {
    let (mut archive, limit) =
        (ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?, gzip::limit(bytes.len()));
    let is_hidden = |name: &str| {
        name.split('/').any(|part| {
            part.is_empty() || part.starts_with("._") || part == "__MACOSX" || part == ".DS_Store"
        })
    };
    let names = Vec::from_iter(
        archive.file_names().flatten().map(String::from).filter(|name| !is_hidden(name)),
    );
    let mut unpack = |name: &str| {
        let (member, mut contents) = (archive.by_name(name).map_err(damaged)?, Vec::new());
        let size = member.size();
        if size > limit {
            return Err(Error::new(format!(
                "`{name}` unpacks to more than {} MiB, the limit for this archive's size",
                limit >> 20
            )));
        }
        // Reading on to the end checks the sum.
        member.take(size + 1).read_to_end(&mut contents).map_err(damaged)?;
        if contents.len() as u64 == size {
            Ok(contents)
        } else {
            Err(damaged("a file's size is wrong"))
        }
    };
    let best = names.iter().filter_map(|name| rank(name)).min();
    let patterns = Vec::from_iter(
        names.iter().map(String::as_str).filter(|name| best.is_some() && rank(name) == best),
    );
    let chosen =
        *patterns.iter().find(|name| is_named(name, stem)).or(patterns.first()).ok_or_else(
            || {
                Error::new("this zip archive holds no pattern")
                    .help("rulelab does not run Golly's scripts")
            },
        )?;
    let mut pattern = read_one(&unpack(chosen)?)
        .map_err(|error| error.help(format!("this is in the archive's `{chosen}`")))?;
    if patterns.len() > 1 {
        let others = Vec::from_iter(
            patterns.iter().copied().filter(|&name| name != chosen).take(NAMES_SHOWN),
        )
        .join(", ");
        pattern.about.notices.push(format!("opened `{chosen}`, one of {} patterns; unpack the archive for others, such as {others}", patterns.len()));
    }
    let rule = pattern
        .rule()
        .map(|text| Grid::split_suffix(text).map_or(text, |(rule, _)| rule))
        .unwrap_or_default()
        .to_owned();
    let file = |kind: &'static str| {
        Some((
            kind,
            names
                .iter()
                .find(|name| is_named(name, &rule) && has_extension(Path::new(name), kind))?,
        ))
    };
    let Some((kind, name)) = GOLLYS_RULES.into_iter().find_map(file) else { return Ok(pattern) };
    let heading = if kind == "rule" {
        String::new()
    } else {
        format!("@RULE {rule}\n@{}\n", kind.to_uppercase())
    };
    Ok(pattern.with_embedded_rule(Some(heading + &decode_text(&unpack(name)?))))
}
