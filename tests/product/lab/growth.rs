//! Patterns that never settle, and the symmetry of those that do.

use serde_json::json;

use super::identify::{assert_has, identify};
use crate::support::Folder;

#[test]
fn guns_puffers_and_replicators_are_proved() {
    assert_has(
        &Folder::new().json("identify gosper-gun"),
        json!({"kind": "gun", "period": 30, "displacement": [0, 0]}),
    );
    let simkin = "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!";
    assert_has(
        &identify(simkin, ""),
        json!({"kind": "gun", "period": 120, "emits": {"xq4_153": 1}}),
    );
    assert_has(
        &identify("6bo$4bob2o$4bobo$4bo$2bo$obo!", ""),
        json!({"kind": "puffer", "period": 288, "speed": "c/12 diagonal", "apgcode": "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"}),
    );
    assert_has(
        &identify("2b3o$bo2bo$o3bo$o2bo$3o!", "--rule HighLife"),
        json!({"kind": "replicator", "period": 12, "copies": 2}),
    );
}

#[test]
fn a_gun_whose_stream_is_eaten_is_no_gun() {
    let folder = Folder::new();
    let kinds = (0..8).map(|shift| {
        let seed = format!(
            "grid:place('gosper-gun', 0, 0) grid:place('2o$obo$2bo$2b2o!', {}, 30)",
            40 + shift
        );
        folder.write("a.lua", format!("return {{ seed = function(grid) {seed} end }}"));
        let found = folder.json("identify a.lua --topology unbounded --gens 6000");
        let population = |gens| {
            folder.json(&format!("run a.lua --topology unbounded --gens {gens}"))["population"]
                .as_u64()
        };
        let grows = population(30_000) > population(15_000);
        assert_eq!(found["kind"] == "gun", grows, "{shift}: {found}");
        grows
    });
    let kinds = Vec::from_iter(kinds);
    assert!(kinds.contains(&true) && kinds.contains(&false), "{kinds:?}");
}

#[test]
fn mod_volatility_and_symmetry() {
    let folder = Folder::new();
    assert_has(&folder.json("identify pulsar"), json!({"mod": 3, "symmetry": "D8_1"}));
    assert_has(&folder.json("identify blinker"), json!({"mod": 1, "volatility": 0.8}));
    assert_has(&folder.json("identify glider"), json!({"mod": 2, "symmetry": "C1"}));
    assert_has(&folder.json("identify block"), json!({"symmetry": "D8_4"}));
}

#[test]
fn a_sweep_says_what_a_lone_pattern_is_in_each_rule() {
    let folder = Folder::new();
    folder.ok("sweep glider --rules B3/S23..B34/S23 --out out");
    let table = folder.read("out/runs.csv");
    let rows = Vec::from_iter(table.lines());
    assert!(
        rows[1].contains("spaceship,c/4 diagonal") && rows[2].contains("stabilizes"),
        "{table}"
    );
}

#[test]
fn a_sweep_finds_the_rules_with_spaceships_and_drops_those_that_explode() {
    let folder = Folder::new();
    folder.ok("sweep --rules Life --rules B3/S --rules B34/S234 --census 40 --out out");
    let runs = super::records(&folder, "out/runs.jsonl");
    assert!(runs[0].to_string().contains("c/4 diagonal") && !runs[1].to_string().contains("c/4"));
    let table = folder.read("out/runs.csv");
    let column = table.lines().next().unwrap().split(',').position(|name| name == "soups").unwrap();
    let soups = Vec::from_iter(
        table
            .lines()
            .skip(1)
            .map(|row| row.split(',').nth(column).unwrap().parse::<f64>().unwrap()),
    );
    assert!(soups[0] == 40.0 && soups[2] < 10.0, "{table}");
}
