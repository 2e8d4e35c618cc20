//! Saved files, configs and plugins give the same cells, and commands the same JSON.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use rulelab::{Count, Pattern, Rect};
use serde_json::Value;

use super::{RELEASES, files_under, recorded};

/// The fields that depend on the machine or the clock, or are worded for people. Their type stays.
const FREE_FIELDS: [&str; 10] = [
    "about",
    "cells",
    "cells_per_second",
    "compile_seconds",
    "engine",
    "family",
    "kernel",
    "outcomes",
    "ratio",
    "step_seconds",
];

/// Whether `new` says all that `old` did. It may have more fields, and lists of objects may grow.
fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().all(|(name, old)| {
            new.get(name).is_some_and(|new| match FREE_FIELDS.contains(&name.as_str()) {
                true => std::mem::discriminant(old) == std::mem::discriminant(new),
                false => keeps(old, new),
            })
        }),
        (Value::Array(old), Value::Array(new)) if old.iter().any(Value::is_object) => {
            old.iter().all(|old| new.iter().any(|new| keeps(old, new)))
        }
        _ => old == new,
    }
}

/// A picture's size and colours, however it is compressed.
fn pixels(path: &Path) -> (u32, Vec<u8>) {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut bytes).unwrap().width, bytes)
}

/// A file's rule, generation and cells, however its text is laid out.
fn contents(pattern: &Pattern) -> (Option<&str>, &Count, Rect, Vec<u8>) {
    let any_state = "/2/256".parse().unwrap();
    let mut universe =
        rulelab::Universe::new(any_state, rulelab::Grid::UNBOUNDED, Default::default()).unwrap();
    universe.load(pattern).unwrap();
    let bbox = pattern.bbox().unwrap();
    let places = (bbox.y..)
        .take(bbox.height as usize)
        .flat_map(|y| (bbox.x..).take(bbox.width as usize).map(move |x| (x, y)));
    let cells = places.map(|(x, y)| universe.get(x, y)).collect();
    (pattern.rule(), pattern.generation(), bbox, cells)
}

#[test]
fn each_sample_gives_the_cells_that_it_gave_in_the_first_release() {
    let folder = recorded("0.1.0");
    for (arguments, expected) in [
        ("--seed 42 --gens 0", "soup-42.rle"),
        ("config.toml", "config-30.rle"),
        ("plugin.lua --seed 42 --dims 40x20 --gens 40", "plugin-40.rle"),
        ("saved-20.toml --gens 20", "plugin-40.rle"),
        ("config-10.rle --gens 20", "config-30.rle"),
        ("config-10.mc --gens 20", "config-30.rle"),
    ] {
        folder.ok(&format!("run {arguments} --out result.rle"));
        let [result, expected] =
            ["result.rle", expected].map(|name| Pattern::open(folder.path(name)).unwrap());
        assert!(contents(&result) == contents(&expected), "{arguments}");
    }
}

#[test]
fn what_a_release_saved_goes_on_as_it_did_there() {
    for folder in RELEASES.map(recorded) {
        let transcript = folder.read("transcript.txt");
        for pair in transcript.lines().collect::<Vec<_>>().chunks(2) {
            let (arguments, old) = (pair[0], serde_json::from_str::<Value>(pair[1]).unwrap());
            let outcome = folder.run(&format!("{arguments} --json"));
            assert_eq!(
                outcome.status,
                Some((old["equal"] == false).into()),
                "{arguments}: {outcome:?}"
            );
            let new = serde_json::from_str(&outcome.stdout).unwrap();
            assert!(keeps(&old, &new), "{arguments}\nwas {old}\n is {new}");
        }
        for expected in files_under(&folder.path("expected")) {
            let result = folder.path("results").join(expected.file_name().unwrap());
            let paths = [&expected, &result];
            let is_same = match expected.extension().unwrap().to_str().unwrap() {
                "png" => pixels(&expected) == pixels(&result),
                "csv" => std::fs::read(&expected).unwrap() == std::fs::read(&result).unwrap(),
                _ => {
                    let [old, new] = paths.map(|path| Pattern::open(path).unwrap());
                    contents(&old) == contents(&new)
                }
            };
            assert!(is_same, "{}", result.display());
        }
    }
}
