//! Rules in one dimension.

use rulelab::Rule;

use crate::support::Folder;
use crate::support::arrays::board;

fn rows(folder: &Folder, arguments: &str, width: usize) -> Vec<String> {
    let states = &board(folder, arguments)["state"];
    states.chunks(width).map(|row| row.iter().map(f64::to_string).collect()).collect()
}

#[test]
fn rule_30_has_its_centre_column() {
    let history = rows(&Folder::new(), "--rule 'Rule 30' --dims 31x10 --gens 9", 31);
    assert_eq!(history.iter().map(|row| &row[15..16]).collect::<String>(), "1101110011");
}

#[test]
fn the_history_fills_from_the_top_and_then_scrolls() {
    let folder = Folder::new();
    let history = |gens| rows(&folder, &format!("--rule 'rule 90' --dims 9x3 --gens {gens}"), 9);
    assert_eq!(history(1), ["000010000", "000101000", "000000000"]);
    assert_eq!(history(3), ["000101000", "001000100", "010101010"]);
    assert_eq!(folder.json("run --rule Rule90 --dims 9x3 --gens 3")["population"], 4);
    assert_eq!(rows(&folder, "--rule 'Rule 1' --dims 5x2 --gens 1", 5), ["00100", "10001"]);
}

#[test]
fn a_totalistic_code_has_a_digit_for_each_total() {
    let folder = Folder::new();
    assert_eq!(
        rows(&folder, "--rule 'Code 777' --dims 7x3 --gens 2", 7),
        ["0001000", "0011100", "0121210"]
    );
    let canonical = Rule::parse("code 20, k=2, r=2").unwrap().canonical();
    assert_eq!(canonical.as_deref(), Some("Code 20 k2 r2"));
    folder.refuses("rule 'Code 16 k2'", &["2^4"]);
    folder.refuses("rule 'Rule 256'", &["end at 255"]);
    folder.refuses("rule W31", &["`Rule 31`"]);
}

#[test]
fn a_function_is_known_by_its_number() {
    let folder = Folder::new();
    folder.write(
        "a.lua",
        "return { dimensions = 1, rule = function(c) return c:at(-1) ~ (c.state | c.e) end }",
    );
    assert_eq!(folder.json("rule a.lua")["rule"], "Rule 30");
    folder.write("a.lua", "return { dimensions = 1, rule = function(c) return c.n end }");
    folder.refuses("run a.lua", &["a.lua:1", "outside the neighbourhood"]);
}

#[test]
fn bit_planes_give_the_same_history() {
    let folder = Folder::new();
    for (number, grid) in [
        (30, "70x5"),
        (110, "1x1"),
        (45, "1000x3 --topology plane"),
        (151, "3x9"),
        (73, "64x2 --topology plane"),
    ] {
        let run = format!("--rule 'Rule {number}' --dims {grid} --density 0.5 --seed 1 --gens 150");
        assert!(
            board(&folder, &run) == board(&folder, &format!("{run} --engine reference")),
            "{run}"
        );
    }
}

#[test]
fn a_pattern_of_one_row_seeds_it_and_a_saved_history_goes_on() {
    let folder = Folder::new();
    folder.write("row.rle", "x = 3, y = 1, rule = Rule 90\nobo!").write("two.rle", "o$o!");
    assert_eq!(rows(&folder, "row.rle --dims 7x2 --gens 1", 7), ["0010100", "0100010"]);
    folder.refuses("run two.rle --rule 'Rule 90'", &["two.rle", "one row"]);
    for rule in ["'Rule 30'", "'Code 777'"] {
        let straight = board(&folder, &format!("--rule {rule} --dims 40x8 --gens 12"));
        for gens in [0, 3, 10] {
            folder.ok(&format!("run --rule {rule} --dims 40x8 --gens {gens} --out history.rle"));
            assert!(
                board(&folder, &format!("history.rle --gens {}", 12 - gens)) == straight,
                "{rule} {gens}"
            );
        }
    }
}

#[test]
fn cars_are_conserved() {
    let history = rows(&Folder::new(), "traffic --dims 200x60 --seed 1 --gens 59", 200);
    let cars = |row: &String| row.chars().filter(|&cell| cell != '0').count();
    assert!(history.iter().all(|row| cars(row) == cars(&history[0])) && history[59].contains('6'));
}

#[test]
fn a_sweep_takes_the_elementary_rules_as_a_range() {
    let folder = Folder::new();
    folder.ok("sweep --rules 'Rule 0..Rule 255' --dims 41x20 --gens 60 --out all");
    let records: Vec<serde_json::Value> = folder
        .read("all/runs.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(records.len() == 256 && records.iter().all(|record| record["status"] == "ok"));
    assert_eq!(
        [0, 4, 1].map(|number| records[number]["class"].as_str().unwrap()),
        ["dies", "freezes", "periodic"]
    );
    assert!(records[30]["entropy"].as_f64() > Some(0.5) && records[30]["rule"] == "Rule 30");
}
