//! The files that a sweep reads, by which it is known again.

use std::collections::BTreeMap;
use std::path::Path;

use super::Rules;
use super::manifest::digest;
use super::space::Space;
use crate::config::Config;
use crate::files::{FileKind, Location, Source, bundled};
use crate::rule::Rule;

/// Bundled files that were reworded but give the same cells, with the digest that folders know.
const REWORDED: [(&str, &str); 1] = [("rules/ising.lua", "4b27658b18b39354")];

fn digest_of(file: &Source) -> String {
    let is_it = |path: &str| bundled::get(path).is_some_and(|own| own.bytes == file.bytes);
    match REWORDED.iter().find(|(path, _)| is_it(path)) {
        Some((_, known)) => (*known).to_owned(),
        None => digest([&file.bytes[..]]),
    }
}

/// The digest of each file that scripts have required so far. Only running them shows which.
pub(super) fn required(config: &Config) -> BTreeMap<String, String> {
    let entry = |file: &Source| (file.path().display().to_string(), digest_of(file));
    config.finder().required().iter().map(entry).collect()
}

/// The first of those files that is there and has other contents now.
pub(super) fn changed(required: &BTreeMap<String, String>) -> Option<&str> {
    let differs = |path: &str, known: &str| {
        Source::read(Path::new(path)).is_ok_and(|now| digest_of(&now) != known)
    };
    required.iter().find(|(path, known)| differs(path, known)).map(|(path, _)| &**path)
}

/// Of the contents alone, so that shards on other machines may keep the files elsewhere.
pub(super) fn digest_of_files(config: &Config, space: &Space) -> String {
    let listed = match &space.rules {
        Some(Rules::List(list)) => &list[..],
        _ => &[],
    };
    let listed =
        listed.iter().filter(|text| Rule::may_name_a_file(text)).map(|name| (name, FileKind::Rule));
    let varied = space.varied.iter().flat_map(|vary| {
        let kind = match &*vary.key.to_ascii_lowercase() {
            "rule" => Some(FileKind::Rule),
            "seeding.pattern" => Some(FileKind::Pattern),
            "seeding.script" | "plugins" => Some(FileKind::Script),
            _ => None,
        };
        vary.values.iter().filter_map(move |name| Some((name, kind?)))
    });
    for (name, kind) in listed.chain(varied) {
        // The finder keeps what it reads. A file that cannot be read fails its own jobs.
        drop(config.finder().try_find(Path::new(name), kind, &Location::Unnamed));
    }
    let files = config.file().cloned().into_iter().chain(config.finder().found());
    let mut digests: Vec<_> = files.map(|file| digest_of(&file)).collect();
    digests.sort_unstable();
    digests.dedup();
    digest(digests)
}
