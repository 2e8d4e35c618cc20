//! Rules that update one cell after another.

use crate::support::Folder;
use crate::support::arrays::board;

fn after(folder: &Folder, plugin: &str, options: &str) -> Vec<f64> {
    folder.write("a.lua", format!("return {{ states = 9, {plugin} }}"));
    board(folder, &format!("a.lua --density 0 --gens 1 --seed 1 {options}"))["state"].clone()
}

#[test]
fn reads_see_earlier_writes_and_the_result_is_written_last() {
    let folder = Folder::new();
    let counting = "update = 'rows', rule = function(c) return c.w + 1 end";
    assert_eq!(after(&folder, counting, "--dims 4x1"), [1.0, 2.0, 3.0, 4.0]);
    let writing = "update = 'rows', rule = function(c) c:set(0, 0, 5) c:set(1, 0, c.state + 1) if c.x == 0 then return 1 end end";
    assert_eq!(after(&folder, writing, "--dims 3x1 --topology torus"), [6.0, 5.0, 5.0]);
    assert_eq!(after(&folder, writing, "--dims 3x1 --topology plane"), [1.0, 5.0, 5.0]);
}

#[test]
fn random_order_makes_as_many_updates_as_there_are_cells() {
    let visits = after(
        &Folder::new(),
        "update = 'random', rule = function(c) return math.min(8, c.state + 1) end",
        "--dims 100x90",
    );
    let missed = visits.iter().filter(|&&count| count == 0.0).count() as f64;
    assert!(
        visits.iter().sum::<f64>() == 9000.0 && (missed / 9000.0 - (-1f64).exp()).abs() < 0.015
    );
}

#[test]
fn metropolis_gives_onsagers_magnetisation() {
    let folder = Folder::new();
    let states =
        &board(&folder, "metropolis --dims 400x400 --density 1 --seed 1 --gens 150")["state"];
    let magnetisation = 2.0 * states.iter().sum::<f64>() / states.len() as f64 - 1.0;
    assert!((magnetisation - 0.911).abs() < 0.008, "{magnetisation}");
}

#[test]
fn agents_are_conserved() {
    let folder = Folder::new();
    let states = |model, gens| {
        board(&folder, &format!("{model} --dims 50x40 --seed 1 --gens {gens}"))["state"].clone()
    };
    let count = |states: &[f64], state| states.iter().filter(|&&own| own == state).count();
    for (model, kept, changed) in
        [("schelling", &[0.0, 1.0, 2.0][..], None), ("aggregation", &[0.0], Some(2.0))]
    {
        let [before, after] = [0, 100].map(|gens| states(model, gens));
        assert!(
            before != after
                && kept.iter().all(|&state| count(&before, state) == count(&after, state))
        );
        assert!(changed.is_none_or(|state| count(&after, state) > 20));
    }
    let alike = |gens| {
        folder.json(&format!("run schelling --seed 1 --gens {gens}"))["series"]["alike"]
            .as_f64()
            .unwrap()
    };
    assert!(alike(0) < 0.52 && alike(200) > 0.85);
}

#[test]
fn the_ants_highway_gains_12_cells_in_104_steps() {
    let folder = Folder::new();
    let population = |gens| {
        folder.json(&format!("run langtons-ant --gens {gens}"))["population"].as_u64().unwrap()
    };
    assert_eq!(population(10_400 + 104), population(10_400) + 12);
}

#[test]
fn every_scheme_continues_from_a_saved_experiment_and_benches() {
    let folder = Folder::new();
    for model in ["wator", "langtons-ant", "sand", "critters", "traffic", "rule-110"] {
        let start = format!("{model} --dims 30x10 --seed 1");
        let straight = board(&folder, &format!("{start} --gens 16"));
        for gens in [0, 3, 13] {
            folder.ok(&format!("run {start} --gens {gens} --out saved.toml"));
            assert!(
                board(&folder, &format!("saved.toml --gens {}", 16 - gens)) == straight,
                "{model} {gens}"
            );
        }
    }
    assert_eq!(folder.json("bench wator --dims 16x16 --gens 2")["identical"], true);
}

#[test]
fn a_synchronous_rule_cannot_write() {
    let folder = Folder::new();
    for (fields, call) in [("nil", "set(1, 0, 1)"), ("{ u = 0 }", "swap(1, 0)")] {
        folder.write("a.lua", format!("return {{ states = 2, fields = {fields},\nrule = function(c) c:{call} return 0 end }}"));
        for engine in ["auto", "script"] {
            folder.refuses(
                &format!("run a.lua --engine {engine}"),
                &["a.lua:2", "update = \"rows\""],
            );
        }
    }
}
