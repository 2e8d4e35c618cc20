//! Every pattern in Debian's Golly, against bgolly; and each program reading what the other writes.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rulelab::{Pattern, Rect};

use super::cells;
use crate::golly::bgolly::{self, GOLLY};
use crate::support::{Folder, finish};

/// Above this population, patterns are compared as trees and not as lists of cells.
const HUGE: u64 = 1_000_000;

fn pattern_files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_pattern = |path: &PathBuf| {
        ["rle", "lif", "mc", "mcl", "gz"].iter().any(|known| path.extension().unwrap() == *known)
    };
    paths
        .flat_map(|path| if path.is_dir() { pattern_files(&path) } else { vec![path] })
        .filter(is_pattern)
        .collect()
}

/// Has bgolly write `input` to `output` at the absolute `generation`, and gives what it printed.
fn golly(folder: &Folder, input: &Path, algorithm: &str, generation: &str, output: &str) -> String {
    let mut command = folder.program("bgolly");
    command.args(["-a", algorithm, "-s", &format!("{GOLLY}/Rules/"), "-m", generation]);
    command.args(["-o", output]).arg(input);
    let outcome = finish(command, "");
    assert!(folder.path(output).exists(), "{outcome:?}");
    outcome.stdout
}

/// Runs 32 generations in both programs.
fn compare(path: &Path) {
    let (folder, pattern) = (Folder::new(), Pattern::open(path).unwrap());
    let rule = pattern.rule().unwrap_or("B3/S23");
    let command = format!("run '{}' --gens 32", path.display());
    let is_huge = pattern.population() > HUGE.into();
    let output = if is_huge { "out.mc" } else { "out.rle" };
    let summary = folder.json(&format!("{command} --out {output}"));
    let ours = Pattern::open(folder.path(output)).unwrap();

    let is_tree = path.to_string_lossy().contains(".mc.") || path.extension().unwrap() == "mc";
    let algorithm = match bgolly::algorithm_for(if rule == "Life" { "B3/S23" } else { rule }) {
        "QuickLife" if is_tree || is_huge => "HashLife",
        algorithm => algorithm,
    };
    let generation = summary["generation"].to_string();
    if is_huge {
        golly(&folder, path, algorithm, &generation, "golly.mc");
        let theirs = Pattern::open(folder.path("golly.mc")).unwrap();
        assert_eq!((ours.population(), ours.bbox()), (theirs.population(), theirs.bbox()));
    } else {
        golly(&folder, path, algorithm, &generation, "golly.rle");
        assert!(cells(&ours) == bgolly::cells(&folder.read("golly.rle")), "the cells differ");
    }
}

#[test]
#[ignore = "needs bgolly and Golly's patterns"]
fn every_pattern_of_gollys_collection_runs_as_in_golly() {
    let files = pattern_files(&Path::new(GOLLY).join("Patterns"));
    let outcomes: Vec<_> =
        files.par_iter().map(|path| std::panic::catch_unwind(|| compare(path)).ok()).collect();
    let failed: Vec<_> =
        files.iter().zip(&outcomes).filter(|(_, outcome)| outcome.is_none()).collect();
    assert!(failed.is_empty(), "{failed:#?}");
    assert_eq!(files.len(), 341);
}

#[test]
#[ignore = "needs bgolly"]
fn golly_and_rulelab_read_each_others_files() {
    let two_states = ["a.rle", "a.rle.gz", "a.mc", "a.mc.gz", "a.cells"];
    for (rule, algorithm, cells_text, names) in [
        ("B3/S23", "HashLife", "b2o$2o$bo70$300b3o!", &two_states[..]),
        ("345/2/250", "Generations", "2A$2A.pBwX!", &two_states[..4]),
        // Many states in the rule, but only one on the board.
        ("12345678/3/4", "Generations", "2A$2A!", &two_states[..4]),
    ] {
        for name in names {
            let folder = Folder::new();
            let header = format!("#CXRLE Pos=-77,1000 Gen=5\n#C kept\nx = 0, y = 0, rule = {rule}");
            folder.write("start.rle", format!("{header}\n{cells_text}\n"));
            folder.ok(&format!("run start.rle --gens 10 --out {name}"));
            folder.ok("run start.rle --gens 30 --out end.rle");
            let end = Pattern::open(folder.path("end.rle")).unwrap();

            // Golly ignores the comments of a plaintext file, which hold its position and generation.
            let is_plain = name.ends_with(".cells");
            golly(
                &folder,
                &folder.path(name),
                algorithm,
                if is_plain { "20" } else { "35" },
                "golly.mc",
            );
            let theirs = Pattern::open(folder.path("golly.mc")).unwrap();
            assert_eq!(cells(&theirs), cells(&end), "{rule} {name}");
            let place = |pattern: &Pattern| -> (Option<Rect>, u64) {
                (pattern.bbox(), pattern.generation().to_u64().unwrap())
            };
            assert!(is_plain || place(&theirs) == place(&end), "{rule} {name}");
        }
    }
}
