//! `list`, `init`, `completions` and the help.

use std::process::Stdio;

use serde_json::Value;

use crate::support::{Folder, project};

#[test]
fn everything_that_is_listed_runs_by_its_name_in_an_empty_folder() {
    let folder = Folder::new();
    let (lists, text) = (folder.json("list"), folder.ok("list").stdout);
    for (list, option) in [
        ("configs", ""),
        ("patterns", ""),
        ("rules", "--rule="),
        ("seeds", "--script="),
        ("hooks", "--set=plugins="),
        ("names", "--rule="),
    ] {
        let entries = lists[list].as_array().unwrap();
        assert!(!entries.is_empty(), "{list}");
        for entry in entries {
            let name = entry["name"].as_str().unwrap();
            assert!(text.contains(name) && entry["about"] != "", "{entry}");
            folder.ok(&format!("run --gens 1 {option}{}", shlex::try_quote(name).unwrap()));
        }
    }
}

#[test]
fn init_writes_a_folder_to_edit_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.write("lab/configs/conway.toml", "# mine");
    assert!(folder.ok("init lab").stderr.contains("kept 1"));
    assert_eq!(folder.read("lab/configs/conway.toml"), "# mine");
    let original = std::fs::read_to_string(project("rules/highlife.lua")).unwrap();
    assert_eq!(folder.read("lab/rules/highlife.lua"), original);
    let schema: Value = serde_json::from_str(&folder.read("lab/rulelab.schema.json")).unwrap();
    assert_eq!(schema["properties"]["FPS"]["default"], 10.0);
    assert!(folder.ok("init lab").stdout.contains("Wrote 0 files"));
    folder.refuses("init lab/configs/conway.toml", &["cannot create"]);
}

#[test]
fn every_command_has_an_example_and_completes() {
    let folder = Folder::new();
    let help = folder.ok("--help").stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter_map(|line| line[2..].split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert_eq!(commands.len(), 11, "{help}");
    let scripts =
        ["bash", "zsh", "fish"].map(|shell| folder.ok(&format!("completions {shell}")).stdout);
    for command in commands {
        let help = folder.ok(&format!("{command} --help")).stdout;
        assert!(
            help.split_once("Example").unwrap().1.contains(&format!("rulelab {command}")),
            "{help}"
        );
        assert!(
            scripts.iter().all(|script| script.contains(command) && script.contains("hashlife"))
        );
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    for arguments in ["list", "completions bash", "--help", "run --json", "rule Life"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Folder::new()
            .command(arguments)
            .current_dir(project(""))
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]), "{arguments}");
    }
}
