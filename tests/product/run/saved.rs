//! A saved experiment continues exactly.

use super::GLIDER;
use crate::support::Folder;

const RANDOM_RULE: &str = "return { states = 3, params = { odds = 0.5 }, colors = { 'navy' },
    rule = function(cell, params)
        return cell:chance(params.odds) and (cell.state + cell:count(1)) % 3 or cell.state
    end,
    seed = function(grid) grid:randomize(0.3) end }";

/// Calling it twice for one generation would undo it.
const RANDOM_HOOK: &str = "return { every = 5, on_generation = function(grid)
    local x, y = math.random(0, 9), math.random(0, 9)
    grid:set(x, y, grid:get(x, y) == 0 and 1 or 0) end }";

const EMBEDDED: &str = "x = 2, y = 1, rule = Creep\nAB!\n@RULE Creep\n@TABLE\nn_states:3
neighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,2\n0,2,0,0,0,1\n";

#[test]
fn saving_and_continuing_changes_no_cell() {
    let folder = Folder::new();
    folder
        .write("my rules/rule.lua", RANDOM_RULE)
        .write("hook.lua", RANDOM_HOOK)
        .write("saves/.keep", "");
    folder
        .write("quoted.rle", format!("#C it's '''odd''' \\ \x1b\n{GLIDER}"))
        .write("embedded.rle", EMBEDDED);
    for experiment in [
        "",
        "--rule B36/S23:T30+3,20",
        "--rule B3/S23:K30,20*",
        "--rule B3/S23:T0,20",
        "--rule B03/S23 --topology unbounded --dims 9x9",
        "r-pentomino --engine hashlife",
        "quoted.rle",
        "embedded.rle",
        "'my rules/rule.lua' --dims 20x20 --set params.odds=0.1 --set plugins=hook",
        "hook.lua --dims 10x10 --set colors.states=navy",
    ] {
        let run =
            |more: &str| folder.ok(&format!("run {experiment} --seed 18446744073709551615 {more}"));
        run("--gens 15 --out saves/half.toml");
        run("--gens 31 --out straight.rle --out straight.png");
        let continued =
            folder.ok("run saves/half.toml --gens 16 --out continued.rle --out continued.png");
        let notices = continued.stderr.lines().filter(|line| !line.contains("cannot hold this"));
        assert_eq!(notices.count(), 0, "{experiment}: {}", continued.stderr);
        let cells = |name| {
            folder.read(name).lines().filter(|line| !line.starts_with("#C ")).collect::<String>()
        };
        assert_eq!(cells("continued.rle"), cells("straight.rle"), "{experiment}");
        let picture = |name| std::fs::read(folder.path(name)).unwrap();
        assert!(picture("continued.png") == picture("straight.png"), "{experiment}");
    }
}

#[test]
fn it_can_move_together_with_its_plugins_and_be_seeded_anew() {
    let folder = Folder::new();
    folder.write("old/rule.lua", RANDOM_RULE);
    folder.ok("run old/rule.lua --gens 3 --out old/saved.toml");
    std::fs::rename(folder.path("old"), folder.path("new")).unwrap();
    assert_eq!(folder.json("run new/saved.toml --gens 2")["generation"], 5);
    assert_eq!(folder.json("run new/saved.toml --gens 2 --density 0.5")["generation"], 2);
}

#[test]
fn variables_that_are_not_saved_get_a_notice_and_start_afresh() {
    let folder = Folder::new();
    folder.write("count.lua", "local calls
        return { seed = function() calls = 0 end, on_generation = function() calls = calls + 1 end }");
    assert!(folder.ok("run count.lua --out saved.toml").stderr.contains("not saved"));
    folder.ok("run saved.toml");
}

/// What the plugins print from generation 4 on, in a run that is saved there and in one that is not.
#[track_caller]
fn assert_prints_the_same_after_saving(folder: &Folder, experiment: &str) {
    let printed = |arguments: &str| {
        let said = folder.ok(&format!("run {arguments}")).stderr;
        said.lines()
            .filter(|line| !line.starts_with("note:"))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let straight = printed(&format!("{experiment} --seed 1 --gens 9"));
    let mut in_parts = printed(&format!("{experiment} --seed 1 --gens 3 --out saved.toml"));
    in_parts.extend(printed("saved.toml --gens 3 --out saved.toml"));
    in_parts.extend(printed("saved.toml --gens 3"));
    assert!(straight.len() >= 10);
    assert_eq!(in_parts, straight, "{}", folder.read("saved.toml"));
}

#[test]
fn a_parameter_is_saved_as_a_hook_left_it() {
    let folder = Folder::new();
    for (declared, value) in [
        ("1", "2"),
        ("1", "2.0"),
        ("0.5", "2"),
        ("0.5", "0.1 + 0.2"),
        ("1", "math.maxinteger"),
        ("1", "-0.0"),
        ("0.5", "-1 / 0"),
        ("0.5", "0 / 0"),
        ("1", "'2'"),
        ("'a'", "\"'''\\r\\n[saved]\\0é \""),
        ("true", "false"),
        ("true", "nil"),
    ] {
        folder.write(
            "p.lua",
            format!(
                "return {{ params = {{ p = {declared} }}, on_generation = function(grid, params)
                    print(string.format('%q %q', rawget(params, 'p'), rawget(params, 'new')))
                    if grid.generation == 2 then params.p, params.new = {value}, {value} end
                end }}"
            ),
        );
        assert_prints_the_same_after_saving(&folder, "p.lua");
    }
}

#[test]
fn each_plugin_keeps_its_own_parameters_turn_and_random_numbers() {
    let folder = Folder::new();
    for (name, default, more) in [("a", "1", "rule = 'Life',"), ("b", "0.5", ""), ("c", "'7'", "")]
    {
        folder.write(
            &format!("{name}.lua"),
            format!(
                "return {{ {more} params = {{ p = {default} }}, on_generation = function(grid, params)
                    print('{name}', params.p, math.random(1000))
                    if grid.generation == 5 then params.p = params.p + 1 end
                end }}"
            ),
        );
    }
    for experiment in ["--rule a.lua --set plugins=a,c,b", "b.lua --script c.lua --set plugins=a"] {
        assert_prints_the_same_after_saving(&folder, experiment);
    }
}

#[test]
fn seed_sets_up_again_with_the_parameters_that_it_had() {
    let folder = Folder::new();
    folder.write(
        "p.lua",
        "local first
        return { params = { p = 1 },
            seed = function(grid, params)
                first, params.list, params.p = params.p, { 5 }, params.p * 2
            end,
            on_generation = function(grid, params)
                params.p = params.p + first
                print(params.p, params.list[1])
            end }",
    );
    assert_prints_the_same_after_saving(&folder, "p.lua --set params.p=3");
    assert!(folder.read("saved.toml").contains("[params]\np = 27.0\n"));

    // The first format holds the value from before `seed`.
    folder.write(
        "old.toml",
        "seeding.script = 'p.lua'\nparams.p = 3\n[saved]\nformat = 1\nboard = 'o!'",
    );
    assert_eq!(folder.ok("run old.toml --gens 1").stderr, "9\t5\n");
}

#[test]
fn an_option_beats_a_saved_parameter() {
    let folder = Folder::new();
    folder.write(
        "p.lua",
        "return { params = { p = 1 },
        on_generation = function(grid, params) print(params.p) params.p = 2.0 end }",
    );
    folder.ok("run p.lua --out saved.toml");
    assert_eq!(folder.ok("run saved.toml --gens 1 --set params.p=7").stderr, "7\n");
}

#[test]
fn a_parameter_that_cannot_be_saved_is_named_and_the_file_still_opens() {
    let folder = Folder::new();
    for (change, cause) in [
        ("params.p = {}", "`p` of p.lua cannot be saved, as it holds a table"),
        ("params.p = ('x'):rep(2 << 20)", "very long text"),
        ("params.p = '\\xff'", "not UTF-8"),
        ("for n = 1, 1e5 do params['q' .. n] = n end", "too many"),
    ] {
        let hook = format!(
            "function(g, params) if g.generation == 0 then {change} else print(params.p) end end"
        );
        folder.write("p.lua", format!("return {{ params = {{ p = 1 }}, on_generation = {hook} }}"));
        let said = folder.ok("run p.lua --set params.p=4 --gens 0 --out saved.toml").stderr;
        assert!(said.contains(cause), "{said}");
        assert_eq!(folder.ok("run saved.toml --gens 1").stderr, "4\n");
    }
}
