//! A census that is kept in a folder.

use crate::support::Folder;

#[test]
fn runs_and_shards_add_up_to_one_census() {
    let folder = Folder::new();
    let objects = |command: &str| {
        let census = folder.json(command);
        (census["soups"].clone(), census["objects"].clone(), census["soup_ids"].clone())
    };
    let whole = objects("census --root r --symmetry D2_+1 --soups 40");
    folder.ok("census --root r --symmetry D2_+1 --soups 15 --out grown");
    assert_eq!(objects("census --root r --symmetry D2_+1 --soups 25 --out grown"), whole);
    for part in 1..=3 {
        folder.ok(&format!(
            "census --root r --symmetry D2_+1 --soups 40 --shard {part}/3 --out part{part}"
        ));
    }
    assert_eq!(objects("report part1 part2 part3 part1 --out merged"), whole);
    assert!(folder.read("merged/index.html").contains("xs4_33"));
}

#[test]
fn another_haul_is_refused_and_left_as_it_was() {
    let folder = Folder::new();
    folder.ok("census --soups 5 --seed 1 --out haul");
    let files = || {
        let entries = folder.path("haul").read_dir().unwrap().map(|entry| entry.unwrap().path());
        std::collections::BTreeSet::from_iter(entries.map(|path| std::fs::read(path).unwrap()))
    };
    let before = files();
    folder.refuses("census --soups 5 --rule HighLife --out haul", &["different haul", "B36/S23"]);
    folder.refuses("census --soups 5 --symmetry D8_1 --out haul", &["different haul"]);
    folder.refuses("census --soups 5 --gens 99 --out haul", &["different haul", "--gens"]);
    assert!(files() == before);
    folder.ok("census --soups 5 --root a --out rooted");
    folder.refuses("census --soups 5 --root a1 --out rooted", &["the root `a`"]);
}

#[test]
fn a_haul_goes_on_after_a_kill() {
    let folder = Folder::new();
    folder.ok("census --soups 5 --seed 1 --out haul");
    let saved = || {
        let part: serde_json::Value =
            serde_json::from_str(&folder.read("haul/haul-1-1-of-1.json")).unwrap();
        part["census"]["soups"].clone()
    };
    let mut command = folder.command("census --soups 1000000000 --threads 1 --out haul");
    let mut search = command.stderr(std::process::Stdio::null()).spawn().unwrap();
    while saved() == 5 {
        assert!(search.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    search.kill().unwrap();
    search.wait().unwrap();
    let resumed = folder.json("census --soups 5 --out haul");
    assert!(resumed["soups"].as_u64().unwrap() > 10);
    let at_once = folder.json(&format!("census --seed 1 --soups {}", resumed["soups"]));
    assert_eq!(resumed["objects"], at_once["objects"]);
}
