//! `rulelab bench`.

use crate::support::Folder;

#[test]
fn compares_every_path_that_a_rule_has() {
    let all = ["native", "lua-compiled", "lua-interpreted"];
    let cases: [(&str, &[&str]); 6] = [
        ("", &all),
        ("--rule 345/2/4 --topology unbounded", &all),
        ("rules/forest-fire.lua", &all[1..]),
        ("rules/ising.lua", &all[1..]),
        ("noise.lua", &all[2..]),
        ("--rule WireWorld.rule", &all[..1]),
    ];
    let folder = Folder::new();
    folder.write("noise.lua", "return { rule = function() return math.random() < 0.5 end }");
    for (arguments, paths) in cases {
        let result = folder.json(&format!("bench {arguments} --dims 24x24 --gens 3"));
        let rows = result["rows"].as_array().unwrap();
        assert_eq!(rows.iter().map(|row| row["path"].as_str().unwrap()).collect::<Vec<_>>(), paths);
        assert!(rows.iter().all(|row| row["cells_per_second"].as_f64().unwrap() > 0.0));
        assert_eq!(result["identical"], true, "{arguments}");
    }
}

#[test]
fn prints_a_table() {
    let table = Folder::new().ok("bench rules/highlife.lua --dims 24x24 --gens 3").stdout;
    for word in ["B36/S23", "cell updates/s", "lua-compiled", " ms", "identical"] {
        assert!(table.contains(word), "{table}");
    }
}
