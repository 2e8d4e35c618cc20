//! The patterns that `grid:place` can reach.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Error, Result};
use crate::cells::Cells;
use crate::files::{FileKind, Finder, Location, Source};
use crate::pattern::{Pattern, Raster, is_pattern_text};

use crate::rule::Rule;

const EXTENSIONS: [&str; 11] =
    ["rle", "cells", "mc", "lif", "life", "mcl", "l", "gz", "npy", "npz", "png"];
/// Patterns are read once, until those that are kept take more than this many bytes.
const KEPT_BYTES: usize = 16 << 20;
const MOST_NAMES: usize = 10_000;

pub(super) enum Placeable {
    Cells(Cells),
    /// With the name of its file.
    Raster(Raster, PathBuf),
}

pub(in crate::script) struct PatternCache {
    folder: Option<PathBuf>,
    finder: Finder,
    names_tried: usize,
    kept: FxHashMap<String, Arc<Placeable>>,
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

    /// What a name or a pattern's own text stands for.
    pub(super) fn get(
        &mut self,
        name: &str,
        rule: &Rule,
        max_bytes: u64,
    ) -> Result<Arc<Placeable>> {
        if let Some(kept) = self.kept.get(name) {
            return Ok(Arc::clone(kept));
        }
        let flat = |pattern: Pattern| {
            pattern
                .under_generations(rule.generations_states().unwrap_or(2))
                .flatten(max_bytes)
                .map(|cells| Placeable::Cells(cells.into_owned()))
        };
        let found = Arc::new(if is_pattern_text(name) {
            flat(name.parse().map_err(|error: Error| {
                Error::new(format!("in the pattern's text: {}", error.message()))
            })?)?
        } else {
            let source = self.find(name)?;
            let blame = |error: Error| error.in_file(source.path());
            match Raster::read(&source.bytes).map_err(blame)? {
                Some(raster) => Placeable::Raster(raster, source.path().to_owned()),
                None => flat(Pattern::from_bytes(&source.bytes).map_err(blame)?)?,
            }
        });
        if self.kept_bytes > KEPT_BYTES {
            (self.kept, self.kept_bytes) = Default::default();
        }
        self.kept_bytes += name.len()
            + 64
            + match &*found {
                Placeable::Cells(cells) => cells.bytes(),
                Placeable::Raster(..) => KEPT_BYTES / 8,
            };
        self.kept.insert(name.to_owned(), Arc::clone(&found));
        Ok(found)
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
