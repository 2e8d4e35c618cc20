//! Splitting, resuming and merging.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use super::records;
use crate::support::{Folder, RULELAB, finish, project};

const SWEEP: &str = "sweep --rules B3/S2..B367/S2348 --dims 24x24";

#[test]
fn every_split_gives_the_same_lines_and_gallery() {
    let folder = Folder::new();
    folder.ok(&format!("{SWEEP} --threads 1 --out whole"));
    folder.ok(&format!("{SWEEP} --threads 4 --simd portable --out threads"));
    for index in 1..=3 {
        folder.ok(&format!("{SWEEP} --shard {index}/3 --out part{index}"));
        folder.ok(&format!("{SWEEP} --shard {index}/3 --out shared"));
    }
    folder.ok("report part3 part1 part2 part1 --out merged");
    for file in [
        "threads/runs.jsonl",
        "merged/runs.jsonl",
        "merged/index.html",
        "shared/index.html",
        "shared/runs.csv",
    ] {
        let name = file.split_once('/').unwrap().1;
        assert!(folder.read(file) == folder.read(&format!("whole/{name}")), "{file}");
    }
    folder.ok("report shared --out shared");
    assert!(!folder.path("shared/runs.jsonl").exists());
}

#[test]
fn a_report_names_the_shards_that_are_lacking() {
    let folder = Folder::new();
    folder.ok(&format!("{SWEEP} --shard 1/4 --out a"));
    folder.ok(&format!("{SWEEP} --shard 3/4 --out b"));
    let lines = folder.read("b/shard-3-of-4.jsonl");
    folder.write("b/shard-3-of-4.jsonl", &lines[..lines.len() - 9]);
    folder.refuses(
        "report a b --out all",
        &["2/4, 4/4 are missing", "3/4 is unfinished, with 7 of 8"],
    );
    assert_eq!(records(&folder, "all/runs.jsonl").len(), 15);
    assert!(folder.read("all/index.html").contains("are missing"));

    folder.write("b/shard-3-of-4.jsonl", lines.replacen("\n", "\nnonsense\n", 1));
    folder.refuses("report a b --out all", &["shard-3-of-4.jsonl:2"]);
    folder.refuses("report a nowhere --out all", &["nowhere"]);
}

#[test]
fn a_sweep_goes_on_from_wherever_it_was_cut_off() {
    let folder = Folder::new();
    folder.ok(&format!("{SWEEP} --out out"));
    let lines = folder.read("out/runs.jsonl");
    let first = lines.find('\n').unwrap();
    for length in [0, 5, first, first + 1, lines.len() / 2, lines.len() - 1, lines.len()] {
        folder.write("out/runs.jsonl", &lines[..length]).ok(&format!("{SWEEP} --out out"));
        assert!(folder.read("out/runs.jsonl") == lines, "cut at {length}");
    }
    // What is done is not run again.
    let marked = lines[..=first].replace("\"seed\":1,", "\"seed\":777,");
    folder.write("out/runs.jsonl", marked).ok(&format!("{SWEEP} --out out"));
    assert_eq!(records(&folder, "out/runs.jsonl")[0]["seed"], 777);
}

#[test]
fn a_killed_sweep_loses_and_repeats_nothing() {
    let folder = Folder::new();
    let sweep = format!("{SWEEP} --seeds 40 --threads 3 --out");
    let mut child =
        folder.command(&format!("{sweep} killed")).stdout(Stdio::null()).spawn().unwrap();
    let has_begun =
        || fs::metadata(folder.path("killed/runs.jsonl")).is_ok_and(|file| file.len() > 5000);
    while !has_begun() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    folder.ok(&format!("{sweep} killed"));
    folder.ok(&format!("{sweep} whole"));
    assert!(folder.read("killed/runs.jsonl") == folder.read("whole/runs.jsonl"));
}

#[test]
fn a_folder_that_holds_something_else_is_refused() {
    let folder = Folder::new();
    let rule = |births| format!("return {{ rule = 'B{births}/S23' }}");
    let sweep = "sweep --rules Life --rules mine.lua --dims 8x8 --out out";
    folder.write("mine.lua", rule(36)).ok(sweep);
    let lines = folder.read("out/runs.jsonl");
    for change in
        ["--gens 7", "--seed 2", "--independent-seeds", "--rules Seeds", "--vary density=0.1,0.2"]
    {
        folder.refuses(&format!("{sweep} {change}"), &["different sweep"]);
    }
    folder.refuses(&format!("{sweep} --shard 1/2"), &["another split"]);
    folder.write("mine.lua", rule(38)).refuses(sweep, &["different sweep", "files"]);
    folder.ok("sweep --out other");
    folder.refuses("report out other --out merged", &["different sweep"]);
    folder.refuses("report other --out out", &["different sweep"]);
    assert_eq!(folder.read("out/runs.jsonl"), lines);

    folder.write("site/index.html", "mine").refuses("sweep --out site", &["index.html"]);
    assert_eq!(folder.read("site/index.html"), "mine");
}

#[test]
fn a_folder_saved_in_format_1_is_still_reported_and_resumed() {
    let folder = Folder::new();
    for file in ["sweep.json", "runs.jsonl"] {
        folder.write(
            &format!("old/{file}"),
            fs::read(project("tests/product/lab/sample").join(file)).unwrap(),
        );
    }
    assert_eq!(folder.json("report old --out new")["found"], 4);
    let measured = || {
        let mut runs = records(&folder, "old/runs.jsonl");
        // The same picture may be compressed in another way.
        runs.iter_mut().for_each(|run| drop(run["thumbnail"].take()));
        runs
    };
    let (saved, lines) = (measured(), folder.read("old/runs.jsonl"));
    folder
        .write("old/runs.jsonl", &lines[..=lines.find('\n').unwrap()])
        .write("small.toml", "DIMS = [16, 16]");
    folder.ok("sweep small.toml --rules B3/S2..B367/S2348 --vary density=0.2,0.4 --sample 4 --seed 42 --out old");
    assert_eq!(measured(), saved);

    folder
        .write("old/sweep.json", "{\"format\": 2}")
        .refuses("report old --out newer", &["newer release"]);
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_manuals_recipe_for_gnu_parallel_works() {
    let manual = fs::read_to_string(project("docs/analysis.md")).unwrap();
    let recipe = manual.split("```").find(|block| block.contains("\nparallel ")).unwrap();
    let folder = Folder::new();
    let mut shell = folder.program("sh");
    let programs = std::path::Path::new(RULELAB).parent().unwrap().display();
    shell.arg("-e").env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()));
    let outcome = finish(shell, recipe.split_once('\n').unwrap().1);
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    let jobs =
        records(&folder, "merged/runs.jsonl").into_iter().map(|run| run["job"].as_u64().unwrap());
    assert!(jobs.eq(0..128));
}
