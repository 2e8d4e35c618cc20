//! `rulelab rule` and `rulelab diff`, and rules and grids as a run meets them.

use serde_json::json;

use crate::support::Folder;

const DRIFT: &str = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0,2,0,2\n2,0,0,0\n";
const BY_POSITION: &str = "return { rule = function(cell) return cell.x % 2 end }";
const INTERPRETED: &str = "local n = 0 return { rule = function() n = n + 1 return n % 2 end }";

#[test]
fn rule_says_what_a_rule_is() {
    let folder = Folder::new();
    assert!(
        folder
            .ok("rule rules/highlife.lua")
            .stdout
            .starts_with("this is B36/S23, known as HighLife\n")
    );
    folder
        .write("Drift.rule", DRIFT)
        .write("stripes.lua", BY_POSITION)
        .write("counter.lua", INTERPRETED);
    for (rule, expected) in [
        ("23/3:t8", json!(["B3/S23:T8,8", 2, 1, "outer-totalistic", true, true])),
        ("g4b2-as12", json!(["12/2-a/4", 4, 1, "isotropic", true, true])),
        ("bosco", json!(["R5,C0,M1,S34..58,B34..45,NM", 2, 5, "outer-totalistic", true, true])),
        ("Drift", json!([null, 3, 1, "reflect", true, true])),
        ("stripes.lua", json!([null, 2, 1, null, false, true])),
        ("counter.lua", json!([null, 2, 1, null, false, false])),
    ] {
        let found = folder.json(&format!("rule {rule}"));
        let fields = ["rule", "states", "range", "symmetry", "deterministic", "compiled"];
        assert_eq!(json!(fields.map(|field| &found[field])), expected, "{rule}");
        assert_eq!(found["why_not_compiled"].is_null(), found["compiled"] == true);
    }
}

#[test]
fn diff_proves_rules_equal_across_notations() {
    let folder = Folder::new();
    for pair in
        ["B36/S23 rules/highlife.lua", "WireWorld.rule rules/wireworld.lua", "Life 1,3,3,3,4"]
    {
        assert_eq!(folder.ok(&format!("diff {pair}")).stdout, "equal\n");
    }
}

#[test]
fn diff_shows_where_rules_differ() {
    let folder = Folder::new();
    let outcome = folder.run("diff Life HighLife");
    let expected = "different: take the cell in brackets\n\n   .  .  1\n   1 [.] 1\n   1  1  1\n\n\
                    under Life it becomes 0\nunder HighLife it becomes 1\n";
    assert_eq!((outcome.status, &*outcome.stdout), (Some(1), expected));
    for (pair, words) in [("Life /2/3", "has 3"), ("R20,C2,S,B2 R20,C2,S,B3", "Pos=-20,-20")] {
        let outcome = folder.run(&format!("diff {pair}"));
        assert!(outcome.status == Some(1) && outcome.stdout.contains(words), "{outcome:?}");
    }
    folder.write("counter.lua", INTERPRETED).refuses("diff Life counter.lua", &["cannot decide"]);
}

#[test]
fn export_writes_a_rule_file_or_says_why_not() {
    let folder = Folder::new();
    folder.ok("rule rules/highlife.lua --out High.rule");
    assert_eq!(folder.json("rule High")["rule"], "B36/S23");
    folder.write(
        "coin.lua",
        "return { rule = function(cell) return cell.state == 1 and cell:chance(0.5) end }",
    );
    folder.write("stripes.lua", BY_POSITION).write("counter.lua", INTERPRETED);
    for (rule, reason) in [
        ("Bosco", "range 5"),
        ("B0/S8", "empty space"),
        ("coin.lua", "random"),
        ("stripes.lua", "its position"),
        ("counter.lua", "not compiled"),
    ] {
        folder.refuses(&format!("rule {rule} --out X.rule"), &[reason]);
    }
    folder.refuses("rule Life --out X.txt", &[".rule"]);
    assert!(!folder.path("X.rule").exists());
}

#[test]
fn bad_rules_are_refused_with_the_cause() {
    let folder = Folder::new();
    folder.write("more/Drift.rule", DRIFT).write("Bad.rule", DRIFT.replace("2,0,0,0", "2,0,7,0"));
    folder.refuses("rule B39/S23", &["9 neighbours: this neighbourhood has 8", "^"]);
    folder.refuses("rule Drfit --rule-path more", &["did you mean `Drift`", "more"]);
    folder.refuses("rule Bad.rule", &["Bad.rule:7", "a state from 0 to 2"]);
    folder.refuses("run --rule W31", &["`Rule 31`"]);
    folder.refuses("run --rule Bosco:S30", &["no meaning on a sphere"]);
    folder.refuses("run --rule Life:P30+1,20", &["only a torus or a Klein bottle"]);
}

#[test]
fn b0_is_literal_on_a_bounded_grid() {
    let folder = Folder::new();
    folder.write("row.rle", "x = 3, y = 1, rule = B03/S23:T8,8\n3o!");
    let populations = [0, 1, 2, 3, 4]
        .map(|gens| folder.json(&format!("run row.rle --gens {gens}"))["population"].clone());
    assert_eq!(populations, [3, 52, 5, 52, 5]);
}
