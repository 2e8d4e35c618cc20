//! Ordinary mistakes get a message, and cost no results.

use crate::support::Folder;

#[test]
fn a_slip_in_a_rule_is_an_error_compiled_or_not() {
    let folder = Folder::new();
    for (slip, message) in [
        ("c:count() == p.brith", "did you mean `birth`"),
        ("c.count == 3", "`c:count(...)`"),
        ("c:count(TREE) > 0", "is nil"),
        ("c:count(1, 2) > 0", "one state"),
        ("c:sum(1) > 0", "no argument"),
    ] {
        for first in ["", "local _ = c.x"] {
            let rule = format!("function(c, p) {first} return {slip} end");
            folder.write("a.lua", format!("return {{ params = {{ birth = 3 }}, rule = {rule} }}"));
            folder.refuses("run a.lua", &["a.lua:1", message]);
        }
    }
    folder.write("a.lua", "return { rule = function(c) return c:chance(2 + c:count()) end }");
    assert_eq!(folder.json("run a.lua --dims 8x8")["population"], 64);
}

#[test]
fn a_slip_in_a_plugin_is_an_error() {
    let folder = Folder::new();
    for (source, message) in [
        ("return function(cell) return cell:count() == 3 end", "not a rule"),
        ("return function(cell) return cell.state end", "a rule is `return {"),
        ("grid:fill(0, 0, 5, 5, WALL)", "is nil"),
        ("grid:set(0, 0, WALL)", "is nil"),
        ("print(grid:count(WALL))", "is nil"),
        ("grid:record('population', 5)", "always recorded"),
        ("return { colors = { [0] = 'black', 'red' } }", "leave out keys"),
    ] {
        folder.write("a.lua", source).refuses("run a.lua", &["a.lua:1", message]);
    }
    folder.write("a.lua", "return function(cell) end").refuses("run --rule a.lua", &["not a rule"]);
}

#[test]
fn a_rule_in_the_place_of_hooks_or_seeding_gets_a_notice() {
    let folder = Folder::new();
    folder.write("mine.lua", "return { rule = 'B2/S' }");
    for key in ["plugins = ['mine.lua']", "seeding.script = 'mine.lua'"] {
        folder.write("c.toml", format!("rule = 'Life'\n{key}"));
        assert!(folder.ok("run c.toml").stderr.contains("mine.lua does nothing here"));
    }
}

#[test]
fn states_without_a_rule_are_named_as_the_cause() {
    let folder = Folder::new();
    let cause = "a.lua has `states = 3` but no `rule`";
    for hook in ["seed", "on_generation"] {
        folder.write(
            "a.lua",
            format!("return {{ states = 3, {hook} = function(g) g:set(0, 0, 2) end }}"),
        );
        for role in ["a.lua", "--rule a.lua", "--script a.lua", "--set plugins=a"] {
            folder.refuses(&format!("run {role}"), &[cause, "B3/S23"]);
        }
        assert_eq!(folder.ok("run a.lua --rule /2/3").stderr, "");
    }
}

#[test]
fn a_file_that_is_not_beside_its_config_says_where_it_was_looked_for() {
    let folder = Folder::new();
    folder.write("stripes.lua", "grid:set(0, 0)");
    for key in ["seeding.script = 'stripes.lua'", "plugins = ['stripes']", "rule = 'stripes'"] {
        folder.write("lab/c.toml", key);
        let words = ["searched `lab`, ", "`stripes.lua` is in the current folder"];
        folder.refuses("run lab/c.toml", &words);
    }
}

#[test]
fn a_slip_in_an_option_or_a_header_is_named() {
    let folder = Folder::new();
    folder.refuses("run forest-fire --set params.growth=abc", &["--set params.growth=abc"]);
    folder.refuses("run forest-fire --set growth=0.1", &["`params.growth`"]);
    folder.write("a.rle", "x = 3, y = 1, rle = B36/S23\n3o!");
    folder.refuses("run a.rle", &["unknown field `rle`"]);
}

#[test]
fn an_error_part_of_the_way_keeps_the_results_so_far() {
    let folder = Folder::new();
    let hook = |edit| {
        format!(
            "return {{ on_generation = function(g) if g.generation == 3 then {edit} error('no') end end }}"
        )
    };
    let run = "run --seed 1 --set plugins=a.lua --out a.rle --out a.csv";
    folder.ok("run --seed 1 --gens 3 --out whole.rle");
    folder.write("a.lua", hook("")).refuses(run, &["as far as generation 3"]);
    assert_eq!(folder.read("a.rle"), folder.read("whole.rle"));
    assert_eq!(folder.read("a.csv").lines().count(), 5);

    folder.write("a.lua", hook("g:clear()")).refuses(run, &["as far as generation 3"]);
    assert_eq!(folder.read("a.rle"), folder.read("whole.rle"));
    assert_eq!(folder.read("a.csv").lines().count(), 5);

    folder.write("b.lua", "return { states = 5, rule = function(c) return c.state + 1 end }");
    folder.ok("run b.lua --seed 1 --gens 3 --out whole.rle");
    for engine in ["auto", "script"] {
        folder.refuses(
            &format!("run b.lua --seed 1 --engine {engine} --out b.rle"),
            &["as far as generation 3"],
        );
        assert_eq!(folder.read("b.rle"), folder.read("whole.rle"));
    }
}
