//! The rules, configs and patterns that are built into the binary.

use std::path::Path;

use include_dir::{Dir, DirEntry, include_dir};

use super::{Location, Source};

static FOLDERS: [(&str, Dir); 3] = [
    ("configs", include_dir!("$CARGO_MANIFEST_DIR/configs")),
    ("patterns", include_dir!("$CARGO_MANIFEST_DIR/patterns")),
    ("rules", include_dir!("$CARGO_MANIFEST_DIR/rules")),
];

/// Every bundled file, in the order of their paths. No contents are copied.
pub(crate) fn all() -> Vec<Source> {
    let mut found = Vec::new();
    for (name, folder) in &FOLDERS {
        collect(Path::new(name), folder, &mut found);
    }
    found.sort_by(|a, b| a.path().cmp(b.path()));
    found
}

/// The files directly inside a folder such as `rules/seeds`.
pub(crate) fn inside(folder: impl AsRef<Path>) -> Vec<Source> {
    all().into_iter().filter(|file| file.path().parent() == Some(folder.as_ref())).collect()
}

/// The file at a path such as `configs/conway.toml`.
pub(crate) fn get(path: impl AsRef<Path>) -> Option<Source> {
    all().into_iter().find(|file| file.path() == path.as_ref())
}

/// What a bundled file says of itself: the first sentence of the comments at its top.
pub(crate) fn summary(file: &Source) -> String {
    let text = file.text();
    let markers = if file.is("rle") { &["#C"][..] } else { &["--", "#"] };
    // What follows the `@RULE` line is prose, with no marker.
    let is_prose = |line: &&str| file.is("rule") && !line.is_empty() && !line.starts_with('@');
    let comment = |line| {
        let marked = markers.iter().find_map(|marker| str::strip_prefix(line, marker));
        marked.or(Some(line).filter(is_prose)).map(str::trim)
    };
    let lines = text.lines().filter(|line| !line.starts_with("#CXRLE"));
    let lines = lines.skip_while(|line| comment(line).is_none()).map_while(comment);
    let paragraph = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    paragraph.split(". ").next().unwrap_or_default().trim_end_matches('.').to_owned()
}

fn collect(top: &Path, folder: &'static Dir, found: &mut Vec<Source>) {
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
    for entry in folder.entries().iter().filter(|entry| !is_hidden(entry.path())) {
        match entry {
            DirEntry::Dir(inner) => collect(top, inner, found),
            DirEntry::File(file) => {
                found.push(Source::new(Location::Bundled(top.join(file.path())), file.contents()))
            }
        }
    }
}
