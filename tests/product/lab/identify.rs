use serde_json::{Value, json};

use crate::support::{Folder, finish, project};

pub fn identify(rle: &str, options: &str) -> Value {
    Folder::new().write("a.rle", rle).json(&format!("identify a.rle {options}"))
}

#[track_caller]
pub fn assert_has(found: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(found[field].to_string(), value.to_string(), "{field} of {found}");
    }
}

#[test]
fn knows_the_classics() {
    let folder = Folder::new();
    for (pattern, expected) in [
        (
            "xs4_33",
            json!({"kind": "still_life", "period": 1, "displacement": [0, 0], "name": "block"}),
        ),
        (
            "pentadecathlon",
            json!({"kind": "oscillator", "period": 15, "apgcode": "xp15_4r4z4r4", "population_range": [12, 40], "heat": 22.4}),
        ),
        ("lwss", json!({"kind": "spaceship", "apgcode": "xq4_6frc", "speed": "c/2 orthogonal"})),
        ("copperhead", json!({"kind": "spaceship", "period": 10, "speed": "c/10 orthogonal"})),
        ("queen-bee-shuttle", json!({"kind": "oscillator", "period": 30})),
        (
            "r-pentomino",
            json!({"kind": "stabilizes", "lifespan": 1103, "final_population": 116, "apgcode": null}),
        ),
        ("acorn", json!({"kind": "stabilizes", "lifespan": 5206, "final_population": 633})),
    ] {
        assert_has(&folder.json(&format!("identify {pattern}")), expected);
    }
    assert_has(
        &identify("bo$2bo$3o!", ""),
        json!({
            "apgcode": "xq4_153", "displacement": [1, 1], "speed": "c/4 diagonal", "extent": [3, 3],
            "min_rule": "B3aijn/S2ae3jnr", "max_rule": "B2ikn34-r5-n678/S0234-k5678",
        }),
    );
    assert_has(&identify("6bo$2o$bo3b3o!", ""), json!({"kind": "dies", "lifespan": 130}));
    assert_has(&identify("2o$o!", ""), json!({"kind": "stabilizes", "lifespan": 1, "period": 1}));
    let text = folder.ok("identify glider").stdout;
    assert!(text.contains("c/4 diagonal") && text.contains("xq4_153"), "{text}");
}

#[test]
fn a_spaceship_on_its_way_to_a_collision_is_not_settled() {
    let far_block = |x: u32| format!("bo$2bo$3o498${x}b2o${x}b2o!");
    let hit = identify(&far_block(500), "");
    assert!(hit["lifespan"].as_u64().unwrap() > 1900, "{hit}");
    assert_has(&identify(&far_block(500), "--gens 1000"), json!({"kind": "unknown"}));
    assert_has(
        &identify(&far_block(520), "--gens 1000"),
        json!({"kind": "stabilizes", "lifespan": 0, "objects": {"xq4_153": 1, "xs4_33": 1}}),
    );
}

#[test]
fn ash_is_separated_as_catagolue_separates_it() {
    // The lone cell dies, so that the rest is reported as what is left.
    for (rle, objects) in [
        ("2ob2o$2ob2o", json!({"xs4_33": 2})),
        ("2o$o2bo$2b2o", json!({"xs6_39c": 1})),
        ("o2bo$4o2$4o$o2bo", json!({"xs12_raar": 1})),
        ("2o$2o2$4o$o2bo", json!({"xs10_32qr": 1})),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o", json!({"xp2_7": 4})),
        ("2o$o$3bo$2b2o", json!({"xp2_318c": 1})),
        // A pseudo still life that cannot be split in two, but can in more parts.
        (
            "6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o",
            json!({"xs6_bd": 2, "xs8_32qk": 2, "xs4_33": 1}),
        ),
    ] {
        let found = &identify(&format!("o9${rle}!"), "")["objects"];
        assert_eq!(*found, objects, "{rle}");
    }
}

#[test]
fn an_oscillator_that_comes_apart_in_some_phases_is_one_object_in_all() {
    let folder = Folder::new();
    for (name, period) in [("pentadecathlon", 15), ("queen-bee-shuttle", 30), ("pulsar", 3)] {
        let code = folder.json(&format!("identify {name}"))["apgcode"].clone();
        for phase in (0..period).step_by(2) {
            folder.ok(&format!("run {name} --gens {phase} --out phase.rle"));
            let rle = folder.read("phase.rle");
            let cells: String = rle.lines().filter(|line| !line.starts_with(['#', 'x'])).collect();
            let found = identify(&format!("o40${cells}"), "");
            assert_has(&found, json!({"lifespan": 1, "objects": {code.as_str().unwrap(): 1}}));
        }
    }
}

#[test]
fn separate_oscillators_have_their_common_period_however_long() {
    let folder = Folder::new();
    let codes = ["xp15_4r4z4r4", "xp14_j9d0d9j", "xp8_gk2gb3z11"];
    let parts = codes.map(|code| code.split_once('_').unwrap().1).join("zzzzz");
    let long = folder.json(&format!("identify xp840_{parts} --gens 600"));
    assert_has(&long, json!({"kind": "oscillator", "period": 840, "apgcode": null}));
    assert!(codes.iter().all(|code| long["objects"][code] == 1), "{long}");
    assert_has(
        &folder.json(&format!("identify xp840_{parts}")),
        json!({"period": 840, "objects": null}),
    );
}

#[test]
fn the_pattern_does_the_same_in_its_least_and_greatest_rule() {
    let folder = Folder::new();
    folder.write("flash.rle", "x = 0, y = 0, rule = B026/S1\no!").write("sparks.rle", "4o!");
    for pattern in ["lwss", "pulsar", "flash.rle", "sparks.rle"] {
        let found = folder.json(&format!("identify {pattern}"));
        for end in ["min_rule", "max_rule"] {
            let rule = found[end].as_str().unwrap_or_else(|| panic!("{found}"));
            let again = folder.json(&format!("identify {pattern} --rule {rule}"));
            for field in ["kind", "period", "heat", "apgcode", "lifespan", "min_rule", "max_rule"] {
                assert_eq!(again[field], found[field], "{field} of {pattern} in {rule}");
            }
        }
    }
}

#[test]
fn works_for_other_families_and_for_lua() {
    let ship = identify("x = 2, y = 2, rule = /2/3\n2A$2B!", "");
    assert_has(&ship, json!({"period": 1, "displacement": [0, -1], "min_rule": null}));
    let code = ship["apgcode"].as_str().unwrap();
    assert_eq!(Folder::new().json(&format!("identify {code} --rule /2/3"))["apgcode"], code);

    let folder = Folder::new();
    let life = "local n = cell:count() return n == 3 or n == 2 and cell.state == 1";
    folder.write("life.lua", format!("return {{ rule = function(cell) {life} end }}"));
    assert_eq!(folder.json("identify glider --rule life.lua"), folder.json("identify glider"));

    // Mirrored, this would be another object, so its code has to keep the way that it faces.
    folder.write("drift.lua", "return { rule = function(cell) return cell.w end }");
    let drifting = folder.write("a.rle", "bo$2o!").json("identify a.rle --rule drift.lua");
    assert_has(&drifting, json!({"displacement": [1, 0], "apgcode": "xq1_13"}));
}

#[test]
fn a_bounded_grid_counts_where_the_pattern_feels_it() {
    let glider =
        |grid: &str| identify(&format!("x = 3, y = 3, rule = B3/S23:{grid}\nbo$2bo$3o!"), "");
    assert_has(&glider("T20,20"), json!({"kind": "spaceship", "apgcode": "xq4_153"}));
    assert_has(
        &glider("P20,20"),
        json!({"kind": "stabilizes", "period": 1, "final_population": 4}),
    );
    let stripes = identify("x = 4, y = 4, rule = B3/S23:T4,4\n4o2$4o!", "");
    assert_has(&stripes, json!({"kind": "still_life", "apgcode": null}));
}

#[test]
fn says_unknown_rather_than_guess() {
    let folder = Folder::new();
    for arguments in ["gosper-gun --gens 20", "r-pentomino --gens 1000", "r-pentomino --rule B1/S1"]
    {
        let found = folder.json(&format!("identify {arguments}"));
        assert_has(&found, json!({"kind": "unknown", "period": null, "lifespan": null}));
        assert!(found["reason"].is_string());
    }
}

#[test]
fn refuses_rules_under_which_a_repeat_proves_nothing() {
    let folder = Folder::new();
    folder.write(
        "fade.lua",
        "return { rule = function(cell) return cell.state == 1 and cell:chance(0.9) end }",
    );
    folder.write(
        "timed.lua",
        "return { rule = function(cell) return cell.generation < 9 and cell.state or 0 end }",
    );
    folder.refuses("identify glider --rule fade.lua", &["random rule"]);
    folder.refuses("census --rule fade.lua", &["random rule"]);
    folder.refuses("identify glider --rule timed.lua --dims 20x20", &["the generation"]);
    folder.write("noisy.lua", "return { rule = function(cell) return math.random() < 0.5 end }");
    folder.refuses("identify glider --rule noisy.lua --dims 20x20", &["interpreted rule"]);
}

#[test]
#[ignore = "needs python-lifelib"]
fn lifelib_agrees_on_every_object_of_a_census() {
    let folder = Folder::new();
    let census = folder.json("census --soups 20000 --seed 3");
    let codes: Vec<_> = census["objects"].as_object().unwrap().keys().cloned().collect();
    assert!(codes.len() > 50, "{census}");
    let mut python = folder.program("python3");
    python.arg(project("tests/product/lab/apgcodes.py"));
    let outcome = finish(python, codes.join("\n"));
    let theirs: Vec<_> =
        outcome.stdout.lines().filter_map(|line| line.strip_prefix("= ")).collect();
    assert_eq!(theirs, codes, "{}", outcome.stderr);
}
