//! Ctrl-C, a kill, a full disk and the memory limit.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::support::{Folder, RULELAB, finish};

/// Starts a run that would never end, and waits until it is under way.
fn endless_run(folder: &Folder, arguments: &str) -> Child {
    folder.write(
        "hello.lua",
        "return { every = 7, on_generation = function(grid)
        if grid.generation == 7 then print('running') end end }",
    );
    let mut command = folder.command(&format!("run --gens 1e15 --set plugins=hello {arguments}"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "running\n");
    child
}

#[test]
fn ctrl_c_writes_the_outputs_for_the_generation_reached() {
    let folder = Folder::new();
    let child = endless_run(&folder, "--seed 1 --json --out cut.rle --out cut.csv");
    folder.program("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(summary["ended"], "interrupted");
    folder.ok(&format!(
        "run --seed 1 --gens {} --out whole.rle --out whole.csv",
        summary["generation"]
    ));
    assert_eq!(folder.read("cut.rle"), folder.read("whole.rle"));
    assert!(folder.read("cut.csv") == folder.read("whole.csv"));
}

#[test]
fn a_request_to_terminate_is_like_ctrl_c() {
    let folder = Folder::new();
    let child = endless_run(&folder, "--out cut.rle");
    folder.program("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    assert!(folder.read("cut.rle").contains("Gen="));
}

#[test]
fn a_kill_leaves_the_old_files_and_no_others() {
    let folder = Folder::new();
    folder.write("a.csv", "old").write("a.gif", "old");
    let mut child = endless_run(&folder, "--out a.csv --out a.gif --out a.rle");
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!([folder.read("a.csv"), folder.read("a.gif")], ["old", "old"]);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 3);
}

#[test]
fn a_write_that_fails_half_way_keeps_the_old_file_and_costs_no_other() {
    let folder = Folder::new();
    folder.write("big.rle", "old");
    // A limit on file size fails a write as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" run --dims 600x600 --gens 1 --out big.rle --out small.csv";
    let mut command = folder.program("sh");
    command.args(["-c", script, RULELAB]);
    let outcome = finish(command, "");
    assert!(outcome.status == Some(2) && outcome.stderr.contains("big.rle"), "{outcome:?}");
    assert_eq!(folder.read("big.rle"), "old");
    assert_eq!(folder.read("small.csv").lines().count(), 3);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn the_memory_limit_writes_the_outputs_for_the_generation_reached() {
    let folder = Folder::new();
    let exploding = "run --rule B2/S --topology unbounded --seed 1 --engine sparse";
    let outcome =
        folder.run(&format!("{exploding} --gens 1e9 --max-memory 1M --json --out cut.rle"));
    assert!(outcome.status == Some(2) && outcome.stderr.contains("memory"), "{outcome:?}");
    let summary: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(summary["ended"], "memory_limit");
    folder.ok(&format!("{exploding} --gens {} --out whole.rle", summary["generation"]));
    assert!(folder.read("cut.rle") == folder.read("whole.rle"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_default_memory_limit_is_half_of_the_address_space() {
    let folder = Folder::new();
    let mut command = folder.program("sh");
    let script = "ulimit -v 1048576; exec \"$0\" run --dims 1000000x1000000 --threads 1";
    command.args(["-c", script, RULELAB]);
    let outcome = finish(command, "");
    assert!(outcome.stderr.contains("the memory limit is 512.00 MiB"), "{outcome:?}");
}
