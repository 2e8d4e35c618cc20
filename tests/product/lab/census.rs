use serde_json::Value;

use crate::support::Folder;

#[test]
fn life_agrees_with_catagolue() {
    let census = Folder::new().json("census --soups 4000 --seed 1");
    let objects = census["objects"].as_object().unwrap();
    let total: f64 = objects.values().filter_map(Value::as_f64).sum();
    // The count varies by about 25 from soup to soup, so this is some three standard errors.
    assert!((total / 4000.0 - 21.85).abs() < 1.2, "{total}");
    assert!(census["unsettled"].as_u64().unwrap() <= 2);
    let leaders = [("xs4_33", 0.309), ("xp2_7", 0.287), ("xs6_696", 0.164), ("xq4_153", 0.088)];
    for ((code, count), (leader, share)) in objects.iter().zip(leaders) {
        assert_eq!(code, leader);
        assert!(
            (count.as_f64().unwrap() / total - share).abs() < 0.01,
            "{code}: {count} of {total}"
        );
    }
    assert_eq!(census["names"]["xs6_696"], "beehive");
}

#[test]
fn threads_and_engines_change_nothing() {
    let census =
        |options: &str| Folder::new().json(&format!("census --soups 60 --seed 9 {options}"));
    assert_eq!(census("--threads 1"), census("--threads 3 --simd portable"));
    assert_eq!(census(""), census("--engine sparse"));
    assert_ne!(census("")["objects"], census("--seed 10")["objects"]);
}

#[test]
fn the_soup_that_is_named_leaves_the_object() {
    let folder = Folder::new();
    let census = folder.json("census --soups 200 --seed 5 --rule HighLife --gens 3000");
    let command = census["soup_command"].as_str().unwrap().replacen("rulelab", "identify", 1);
    for (code, seed) in census["soup_seeds"].as_object().unwrap().iter().rev().take(5) {
        let found = folder.json(&format!("{command} {seed}"));
        assert!(found["objects"][code].is_number(), "{code} in {found}");
    }
    assert!(folder.ok("census --soups 20").stdout.contains("block"));
}

#[test]
fn soups_that_explode_get_catagolues_name() {
    let census = Folder::new().json("census --soups 10 --seed 1 --rule B34/S234");
    assert_eq!((&census["soups"], &census["unsettled"]), (&10.into(), &0.into()));
    let codes = census["objects"].as_object().unwrap();
    assert!(codes.keys().all(|code| code.starts_with("zz_")), "{census}");
}

/// These are apgsearch's counts for the same root.
#[test]
fn a_root_gives_apgsearchs_soups() {
    let census = Folder::new().json("census --root k_test --soups 193");
    for (code, count) in [
        ("xs4_33", 1237),
        ("xp2_7", 1064),
        ("xs6_696", 625),
        ("xq4_153", 348),
        ("xs5_253", 152),
        ("xp2_7e", 7),
    ] {
        assert_eq!(census["objects"][code], count, "{code}");
    }
    assert_eq!(census["soup_ids"]["xp2_7e"], "soup:C1/k_test13");
    assert!(Folder::new().json("identify soup:C1/k_test13")["objects"]["xp2_7e"].is_number());
}

#[test]
fn a_soup_has_the_symmetry_that_it_is_named_for() {
    let folder = Folder::new();
    for name in
        "C1 C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4"
            .split(' ')
    {
        assert_eq!(
            folder.json(&format!("identify soup:{name}/k_abc --rule B/S012345678"))["symmetry"],
            name
        );
    }
    folder.refuses("census --symmetry D9", &["not a symmetry", "D8_4"]);
    folder.refuses("run soup:C1", &["soup:SYMMETRY/ID"]);
}

#[test]
fn a_script_can_make_the_soups() {
    let folder = Folder::new();
    folder.write("pair.lua", "return { seed = function(grid) grid:place('block', 0, 0) grid:place('blinker', 8, 8) end }");
    let objects = &folder.json("census --script pair.lua --soups 3")["objects"];
    assert_eq!((&objects["xs4_33"], &objects["xp2_7"]), (&3.into(), &3.into()));
}

#[test]
fn refuses_what_is_no_census() {
    let folder = Folder::new();
    folder.refuses("census --soups 0", &["at least one soup"]);
    folder.refuses("census --topology torus", &["unbounded plane"]);
    folder.refuses("census --pattern glider", &["random soups"]);
}
