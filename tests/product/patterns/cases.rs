//! Small files with known results, through the command line.

use serde_json::Value;

use crate::golly::bgolly;
use crate::support::{Folder, finish};

#[test]
fn each_case_gives_its_cells_or_its_error() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("cases.json")).unwrap();
    for case in cases {
        let (folder, text) = (Folder::new(), |key: &str| case[key].as_str().unwrap());
        folder.write(text("file"), text("text"));
        for (name, contents) in case["beside"].as_object().into_iter().flatten() {
            folder.write(name, contents.as_str().unwrap());
        }
        let command = format!("run {} --gens {} --out out.rle", text("file"), case["gens"]);
        if let Some(word) = case["error_names"].as_str() {
            folder.refuses(&command, &[word]);
            continue;
        }
        if let Some(word) = case["notice"].as_str() {
            assert!(folder.ok(&command).stderr.contains(word), "{}", text("name"));
        }
        let summary = folder.json(&command);
        let cells = bgolly::cells(&folder.read("out.rle"));
        assert_eq!(cells, bgolly::cells(text("cells")), "{}", text("name"));
        for key in ["bbox", "generation"].into_iter().filter(|&key| case.get(key).is_some()) {
            assert_eq!(summary[key], case[key], "{}", text("name"));
        }
    }
}

#[test]
fn a_run_continues_from_any_format_on_standard_input() {
    let folder = Folder::new();
    let whole = folder.json("run acorn --gens 150");
    for name in ["a.rle", "a.cells", "a.mc", "a.rle.gz", "a.cells.gz", "a.mc.gz"] {
        folder.ok(&format!("run acorn --gens 100 --out {name}"));
        let file = std::fs::read(folder.path(name)).unwrap();
        let outcome = finish(folder.command("run - --gens 50 --json"), file);
        let continued: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
        for key in ["generation", "population", "bbox", "rule"] {
            assert_eq!(continued[key], whole[key], "{name}");
        }
    }
}

#[test]
fn a_glider_is_followed_and_saved_beyond_all_coordinates() {
    let folder = Folder::new();
    folder.ok("run glider --gens 2^70 --out far.mc");
    let summary = folder.json("run far.mc --gens 2^70");
    assert_eq!(summary["generation"].to_string(), (1u128 << 71).to_string());
    assert_eq!(summary["bbox"].to_string(), format!("[{0},{0},3,3]", 1u128 << 69));
    folder.refuses("run far.mc --gens 0 --out far.rle", &["2^61", ".mc"]);
}

#[test]
fn reaching_the_memory_limit_saves_the_generation_reached() {
    let (folder, soup) =
        (Folder::new(), "run --rule B2/S --topology unbounded --dims 400x400 --seed 1");
    let limited = "--engine hashlife --max-memory 1M --gens 1e6 --out stopped.rle";
    folder.refuses(&format!("{soup} {limited}"), &["memory limit"]);
    let stopped = folder.json("run stopped.rle --gens 0");
    assert_ne!(stopped["generation"], 0);
    folder.ok(&format!("{soup} --gens {} --out whole.rle", stopped["generation"]));
    assert_eq!(
        bgolly::cells(&folder.read("stopped.rle")),
        bgolly::cells(&folder.read("whole.rle"))
    );
}

#[test]
fn a_rule_after_the_cells_is_used() {
    let folder = Folder::new();
    let table = "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
    folder.write("p.rle", format!("x = 1, y = 1, rule = Ripen\nA!\n@RULE Ripen\n@TABLE\n{table}"));
    folder.ok("run p.rle --gens 1 --out out.rle");
    assert_eq!(bgolly::cells(&folder.read("out.rle")), [(0, 0, 2)].into());
}
