//! The patterns that `grid:place` can reach.

use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::{Error, Result};
use crate::cells::Cells;
use crate::files::{FileKind, Finder, Location, Source};
use crate::pattern::Pattern;

const EXTENSIONS: [&str; 8] = ["rle", "cells", "mc", "lif", "life", "mcl", "l", "gz"];
/// Patterns are read once, until those that are kept take more than this many bytes.
const KEPT_BYTES: usize = 16 << 20;
const LONGEST_NAME: usize = 255;
const MOST_NAMES: usize = 10_000;

pub(in crate::script) struct PatternCache {
    folder: Option<PathBuf>,
    finder: Finder,
    names_tried: usize,
    kept: FxHashMap<String, Rc<Cells>>,
    kept_bytes: usize,
}

impl PatternCache {
    pub fn new(folder: Option<PathBuf>) -> Self {
        let (finder, kept) = Default::default();
        PatternCache { folder, finder, names_tried: 0, kept, kept_bytes: 0 }
    }

    /// Every file that was read or looked for.
    pub fn files(&self) -> Vec<PathBuf> {
        self.finder.tried()
    }

    /// The cells that a name or a pattern's own text stands for.
    pub fn get(&mut self, name: &str, max_bytes: u64) -> Result<Rc<Cells>> {
        if let Some(cells) = self.kept.get(name) {
            return Ok(Rc::clone(cells));
        }
        let pattern = if is_pattern_text(name) {
            name.parse::<Pattern>().map_err(|error| {
                Error::new(format!("in the pattern's text: {}", error.message()))
            })?
        } else {
            let source = self.find(name)?;
            Pattern::from_bytes(&source.bytes).map_err(|error| error.in_file(source.path()))?
        };
        let cells = Rc::new(pattern.flatten(max_bytes)?.into_owned());
        if self.kept_bytes > KEPT_BYTES {
            (self.kept, self.kept_bytes) = Default::default();
        }
        self.kept_bytes += name.len() + cells.bytes() + 64;
        self.kept.insert(name.to_owned(), Rc::clone(&cells));
        Ok(cells)
    }

    fn find(&mut self, name: &str) -> Result<Source> {
        let refusal = || {
            Error::new(format!("a plugin cannot read `{}`", name.escape_debug()))
                .help("it can place bundled patterns, and pattern files in its own folder or below")
        };
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !Path::new(name).components().all(stays_inside) {
            return Err(refusal());
        }
        self.names_tried += 1;
        if self.names_tried > MOST_NAMES {
            return Err(Error::new(format!("a plugin can look for at most {MOST_NAMES} patterns")));
        }
        let user = match &self.folder {
            Some(folder) => Location::Disk(folder.join("plugin.lua")),
            None => Location::Bundled("patterns/plugin.lua".into()),
        };
        let source = self.finder.find(name, FileKind::Pattern, &user)?;
        match &source.location {
            Location::Disk(path) if !self.may_read(path, &source) => Err(refusal()),
            _ => Ok(source),
        }
    }

    /// Whether it is a pattern that, links followed, lies beside the script or in `./patterns`.
    fn may_read(&self, path: &Path, source: &Source) -> bool {
        let folders = self.folder.iter().map(|folder| folder.join(".")).chain(["patterns".into()]);
        let mut folders = folders.filter_map(|folder| folder.canonicalize().ok());
        EXTENSIONS.iter().any(|extension| source.is(extension))
            && path.canonicalize().is_ok_and(|real| folders.any(|folder| real.starts_with(folder)))
    }
}

fn is_pattern_text(name: &str) -> bool {
    let is_rle_row = name.contains('o') && name.chars().all(|c| matches!(c, 'b' | 'o' | '0'..='9'));
    name.contains(['!', '$', '\n']) || is_rle_row || name.len() > LONGEST_NAME
}
