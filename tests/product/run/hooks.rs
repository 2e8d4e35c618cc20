//! When hooks run, and what they record.

use serde_json::json;

use crate::support::Folder;

fn talker(name: &str, every: u32) -> String {
    format!(
        "local function say(what) return function(grid) print('{name}' .. what .. grid.generation) end end
         return {{ every = {every}, seed = say('s'), on_generation = say('g'), on_finish = say('f') }}"
    )
}

#[test]
fn hooks_run_in_order_at_the_multiples_of_their_own_every() {
    let folder = Folder::new();
    folder.write("a.lua", talker("a", 2)).write("b.lua", talker("b", 3));
    let said = folder.ok("run --gens 6 --set plugins=b,a").stderr.replace('\n', " ");
    assert_eq!(said, "bs0 as0 bg0 ag0 ag2 bg3 ag4 bg6 ag6 bf6 af6 ");

    folder.write("late.rle", "#CXRLE Gen=7\nx = 1, y = 1\no!");
    assert_eq!(
        folder.ok("run late.rle --gens 4 --set plugins=b").stderr.replace('\n', " "),
        "bs7 bg9 bf11 "
    );
}

#[test]
fn a_plugin_in_several_roles_runs_once() {
    let folder = Folder::new();
    folder.write("a.lua", talker("a", 1).replace("every", "rule = 'Life', every"));
    let said = folder.ok("run a.lua --gens 0 --rule a.lua --script a.lua --set plugins=a").stderr;
    assert_eq!(said, "as0\nag0\naf0\n");
}

#[test]
fn the_same_text_in_two_folders_is_two_plugins() {
    let folder = Folder::new();
    let plugin = "grid:place('own.rle', 0, 0)";
    folder.write("a/p.lua", plugin).write("a/own.rle", "o$o!");
    folder.write("b/p.lua", plugin).write("b/own.rle", "3o!");
    assert_eq!(folder.json("run --density 0 --gens 0 --set plugins=a/p,b/p")["population"], 4);
    folder.write("a/p.lua", talker("a", 1));
    assert_eq!(folder.ok("run --gens 0 --set plugins=a/p,b/../a/p").stderr, "as0\nag0\naf0\n");
}

#[test]
fn a_rare_hook_leaves_room_for_long_jumps_and_can_stop_the_run() {
    let folder = Folder::new();
    folder.write(
        "stop.lua",
        "return { every = 1e9, on_generation = function(grid)
        if grid.generation == 3e9 then grid:stop() end end }",
    );
    let summary =
        folder.json("run glider --gens 1e30 --set plugins=stop --out rows.csv --every 1e9");
    assert_eq!(
        json!([summary["generation"], summary["ended"]]),
        json!([3_000_000_000u64, "stopped"])
    );
    assert_eq!(folder.read("rows.csv").lines().count(), 5);
}

#[test]
fn the_table_has_a_column_for_each_series_and_no_formulas() {
    let folder = Folder::new();
    folder.write(
        "r.lua",
        "return { every = 2,
        on_generation = function(grid)
            grid:record('half', -grid.generation / 4)
            if grid.generation == 2 then grid:record('=1+1, \"x\"', 7) end
        end,
        on_finish = function(grid) grid:record('last', 1) end }",
    );
    folder.ok("run glider --gens 4 --set plugins=r --out t.csv");
    let header = "generation,population,half,\"'=1+1, \"\"x\"\"\",last";
    assert_eq!(
        folder.read("t.csv"),
        format!("{header}\n0,5,0,,\n1,5,,,\n2,5,-0.5,7,\n3,5,,,\n4,5,-1,,1\n")
    );
}

#[test]
fn parameters_are_overridden_by_their_exact_names() {
    let folder = Folder::new();
    folder.write("p.lua", "return { rule = 'Life', params = { size = 1, wide = false },
        seed = function(grid, params) grid:fill(0, 0, params.size, params.wide and 2 or 1, 1) end }");
    folder.write("c.toml", "rule = 'p.lua'\ngens = 0\n[params]\nsize = 3");
    assert_eq!(folder.json("run c.toml")["population"], 3);
    assert_eq!(
        folder.json("run c.toml --set params.size=4 --set params.wide=true")["population"],
        8
    );
    assert!(folder.ok("run c.toml --rule Life").stderr.contains("ignoring"));
    folder.refuses("run c.toml --set params.Size=4", &["`Size`", "did you mean `size`?"]);
    folder.refuses("run c.toml --set params.size=0,5", &["takes a number", "decimal point"]);
    folder.write("c.toml", "rule = 'p.lua'\n[params]\nsiez = 3");
    folder.refuses("run c.toml --density 0", &["c.toml:3", "did you mean `size`?"]);
}

#[test]
fn a_failing_hook_does_not_cost_the_run() {
    let folder = Folder::new();
    folder.write("old.csv", "old");
    folder.write(
        "g.lua",
        "return { on_generation = function(grid) assert(grid.generation < 5) end }",
    );
    folder.refuses("run g.lua --out old.csv", &["g.lua:1"]);
    assert_eq!(folder.read("old.csv").lines().count(), 7);
    folder.write("f.lua", "return { on_finish = function() error('late') end }");
    folder.refuses("run f.lua --out old.csv", &["f.lua:1", "late"]);
    assert_eq!(folder.read("old.csv").lines().count(), 102);
}
