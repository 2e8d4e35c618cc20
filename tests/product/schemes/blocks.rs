//! Rules on 2x2 blocks.

use rulelab::Rule;
use serde_json::json;

use crate::support::Folder;
use crate::support::arrays::board;

const BILLIARDS: &str = "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15";
const CRITTERS: &str = "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0";

fn counts(states: &[f64]) -> [usize; 4] {
    [0.0, 1.0, 2.0, 3.0].map(|state| states.iter().filter(|&&own| own == state).count())
}

#[test]
fn both_spellings_and_a_function_are_one_rule() {
    let mcell = "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15";
    assert_eq!(Rule::parse(mcell).unwrap().canonical().as_deref(), Some(BILLIARDS));
    assert_eq!(Folder::new().json("rule critters")["rule"], CRITTERS);
    Folder::new().ok(&format!("diff critters {CRITTERS}"));
}

#[test]
fn a_ball_flies_along_its_diagonal() {
    let folder = Folder::new();
    folder.write("ball.lua", "grid:set(2, 2)");
    for (topology, gens, at) in [("torus", 3, 5), ("torus", 207, 209 % 16), ("unbounded", 207, 209)]
    {
        let grid = format!("--dims 16x16 --topology {topology} --gens {gens}");
        let run = folder.json(&format!("run --rule {BILLIARDS} --script ball.lua {grid}"));
        assert_eq!(run["bbox"], json!([at, at, 1, 1]));
    }
}

#[test]
fn bit_planes_threads_and_the_unbounded_plane_give_the_same_cells() {
    let folder = Folder::new();
    folder.write("soup.lua", "grid:randomize(0.4, 60, 60, 21, 19)");
    for rule in [BILLIARDS, CRITTERS, "M0,1,7,9,4,15,2,2,11,3,0,14,8,6,13,5"] {
        folder.ok(&format!("run --rule {rule} --dims 134x18 --seed 1 --gens 1 --out odd.toml"));
        for start in [
            "odd.toml".into(),
            format!("--rule {rule} --dims 2x2 --density 0.5 --seed 1"),
            format!("--rule {rule} --dims 30x132 --seed 1"),
        ] {
            let expected = board(&folder, &format!("{start} --gens 133 --engine reference"));
            assert!(board(&folder, &format!("{start} --gens 133")) == expected, "{start}");
        }
        let cells = |topology| {
            let run = folder.json(&format!("run --rule {rule} --script soup.lua --seed 1 --dims 140x140 --gens 40 --topology {topology}"));
            (run["population"].clone(), run["bbox"].clone())
        };
        assert_eq!(cells("unbounded"), cells("torus"));
    }
    let sand = |threads| {
        board(&folder, &format!("sand --dims 801x700 --seed 1 --gens 5 --threads {threads}"))
    };
    assert!(sand(1) == sand(3));
}

#[test]
fn grains_and_particles_are_conserved() {
    let folder = Folder::new();
    for model in ["sand --dims 61x40", "sand --dims 60x41", "lattice-gas --dims 60x40"] {
        let [before, after] = [0, 301].map(|gens| {
            board(&folder, &format!("{model} --seed 1 --gens {gens}"))["state"].clone()
        });
        assert!(before != after && counts(&before) == counts(&after), "{model}");
    }
}

#[test]
fn rule_says_what_is_reversible_and_what_is_conserved() {
    let folder = Folder::new();
    let burning =
        "function(b) return b.nw == 1 and b:chance(0.1) and 0 or b.nw, b.sw, b.ne, b.se end";
    folder.write(
        "burning.lua",
        format!("return {{ update = 'blocks', states = 3, rule = {burning} }}"),
    );
    for (rule, reversible, conserved) in [
        (BILLIARDS, true, json!([true, true])),
        ("critters", true, json!([false, false])),
        ("lattice-gas", true, json!([true, true, true])),
        ("sand", false, json!([true, true, true, true])),
        ("burning.lua", false, json!([false, false, true])),
        ("M0,0,0,3,4,5,6,7,8,9,10,11,12,13,14,15", false, json!([false, false])),
    ] {
        let facts = folder.json(&format!("rule {rule}"));
        assert_eq!(
            (&facts["reversible"], &facts["conserved"]),
            (&json!(reversible), &conserved),
            "{rule}"
        );
    }
    assert!(folder.ok("rule burning.lua").stdout.contains("state 2; not states 0, 1"));
}

#[test]
fn a_mistake_says_what_to_change() {
    let folder = Folder::new();
    folder.refuses("run critters --dims 21x20", &["even sides", "--dims 22x20"]);
    folder.refuses("run critters --topology klein", &["--topology torus"]);
    folder.refuses("rule M0,1,2", &["16 numbers"]);
    folder.refuses("rule M1,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", &["first number"]);
    for (results, words) in [
        ("b.nw, b.ne, b.sw", "returned 3"),
        ("b.nw, b.ne, b.sw, b.se, 0", "returned 5"),
        ("b.nw, b.ne, b.sw, 2", "not a state"),
        ("b.state, 0, 0, 0", "field of `block`"),
        ("b:at(2, 0), 0, 0, 0", "0 or 1"),
    ] {
        folder.write(
            "a.lua",
            format!("return {{ update = 'blocks',\nrule = function(b) return {results} end }}"),
        );
        folder.refuses("run a.lua", &["a.lua:2", words]);
    }
    folder
        .write("a.lua", "return { update = 'block', rule = print }")
        .refuses("run a.lua", &["a.lua:1", "`blocks`"]);
}
