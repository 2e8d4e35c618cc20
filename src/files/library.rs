//! The files that can be opened without being looked for: the user's own, the built-in ones, Golly's.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Location, Source, bundled, golly, has_extension};

const MOST_FILES: usize = 20_000;
const MOST_DEPTH: usize = 4;
/// How much of a file is read for what it says of itself.
const HEAD_BYTES: u64 = 4096;
const PATTERNS: &[&str] =
    &["rle", "cells", "mc", "lif", "life", "mcl", "gz", "zip", "npy", "npz", "png"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shelf {
    Configs,
    Rules,
    Seeds,
    Hooks,
    Patterns,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub shelf: Shelf,
    /// Its path below the shelf's folder.
    pub name: String,
    pub summary: String,
    pub location: Location,
}

impl Shelf {
    pub const ALL: [Shelf; 5] =
        [Shelf::Patterns, Shelf::Configs, Shelf::Rules, Shelf::Seeds, Shelf::Hooks];

    /// Its folder, how deep that is searched, and the extensions of its files.
    fn place(self) -> (&'static str, usize, &'static [&'static str]) {
        match self {
            Shelf::Configs => ("configs", MOST_DEPTH, &["toml"]),
            Shelf::Rules => ("rules", 1, &["lua", "rule", "table", "tree"]),
            Shelf::Seeds => ("rules/seeds", 1, &["lua"]),
            Shelf::Hooks => ("rules/hooks", 1, &["lua"]),
            Shelf::Patterns => ("patterns", MOST_DEPTH, PATTERNS),
        }
    }

    /// The user's own under the current folder, and the built-in ones that those do not hide.
    pub fn entries(self) -> Vec<Entry> {
        let mut entries = self.on_disk(Path::new(self.place().0));
        let built_in =
            bundled::inside(self.place().0).into_iter().filter(|file| !file.path().exists());
        entries.extend(built_in.filter_map(|file| self.entry(Path::new(self.place().0), &file)));
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries
    }

    pub fn gollys_entries(self) -> Vec<Entry> {
        let folders = match self {
            Shelf::Patterns => golly::pattern_folders().collect(),
            Shelf::Rules => golly::rule_folders().to_vec(),
            _ => Vec::new(),
        };
        folders.iter().flat_map(|folder| self.on_disk(folder)).collect()
    }

    fn on_disk(self, folder: &Path) -> Vec<Entry> {
        let (_, depth, extensions) = self.place();
        let walk = walkdir::WalkDir::new(folder)
            .max_depth(depth)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        let visible = walk.filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        });
        let files = visible
            .take(MOST_FILES)
            .flatten()
            .filter(|entry| entry.file_type().is_file())
            .map(walkdir::DirEntry::into_path);
        let head = |path: PathBuf| {
            let mut bytes = Vec::new();
            File::open(&path)
                .and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut bytes))
                .ok()?;
            Some(Source::new(Location::Disk(path), bytes))
        };
        let known =
            files.filter(|path| extensions.iter().any(|extension| has_extension(path, extension)));
        known.filter_map(head).filter_map(|file| self.entry(folder, &file)).collect()
    }

    /// The stub for editors is not something to run.
    fn entry(self, folder: &Path, file: &Source) -> Option<Entry> {
        let name = file
            .path()
            .strip_prefix(folder)
            .ok()
            .filter(|_| !file.bytes.starts_with(b"---@meta"))?;
        let is_text = ["rle", "lua", "toml", "rule"].iter().any(|extension| file.is(extension));
        let summary = if is_text {
            bundled::summary(file).replace(char::is_control, " ")
        } else {
            String::new()
        };
        Some(Entry {
            shelf: self,
            name: name.to_string_lossy().replace(char::is_control, " "),
            summary,
            location: file.location.clone(),
        })
    }
}
