//! Mistakes and runaway scripts end in a message with the file and line.

use super::load;
use crate::support::Folder;

/// Runs `source`, whose fault is on line 2.
#[track_caller]
fn assert_fails(source: &str, settings: &str, words: &str) {
    let result = load(source, settings).and_then(|mut experiment| experiment.advance(2));
    let Err(error) = result else { panic!("no error from {source}") };
    assert!(error.to_string().contains(words), "{source}\n{error}");
    assert!(error.file().is_some_and(|file| file.ends_with("test.lua")), "{source}\n{error}");
    assert_eq!(error.line(), Some(2), "{source}\n{error}");
}

fn hook(body: &str) -> String {
    format!("return {{ on_generation = function(grid)\n{body}\nend }}")
}

#[test]
fn mistakes_in_the_table() {
    for (field, words) in [
        ("rule = = 1", "unexpected symbol"),
        ("rule = function(c) return c.state != 1 end", "`~=`"),
        ("name = “Life”", "curly"),
        ("neighbourhood = 'hex'", "did you mean `neighborhood`?"),
        ("neighborhood = 'more'", "did you mean `moore`?"),
        ("neighborhood = { {0, 0} }", "the cell itself"),
        ("neighborhood = { {1, 0}, {1, 0} }", "twice"),
        ("neighborhood = { {1, 501} }", "range of 500"),
        ("neighborhood = { 1, 0 }", "two whole numbers"),
        ("states = 257", "from 2 to 256, not 257"),
        ("range = 1.5", "from 1 to 500"),
        ("every = 0", "at least 1"),
        ("colors = { 'black', 'grene' }", "state 1"),
        ("params = { rate = { 1, mx = 2 } }", "did you mean `max`?"),
        ("params = { rate = { 3, max = 2 } }", "above its `max`"),
        ("states = 3, rule = 'B3/S23'", "`states` disagrees"),
        ("neighborhood = 'hex', rule = 'B2/S34'", "`neighborhood` disagrees"),
        ("seed = 42", "a function"),
        ("rule = 'B9/S23'", "9 neighbours"),
    ] {
        assert_fails(&format!("return {{\n{field},\n}}"), "", words);
    }
}

#[test]
fn mistakes_in_a_rule_on_either_path() {
    for (body, words) in [
        ("if cell.state == 1 then return 1 end", "returned nil"),
        ("return cell.state + 1", "returned 2"),
        ("return cell:count() / 16", "returned 0."),
        ("return '1'", "returned \"1\""),
        ("return helper() + 5", "returned 6"),
        ("return cell.stat", "did you mean `state`?"),
        ("return cell:at(2, 0)", "`cell:at(2, 0)` is outside"),
        ("return cell.count(1)", "colon"),
        ("return cell:count(2)", "from 0 to 1, not 2"),
        ("return cell:chance(params.missing)", "unknown parameter `missing`"),
        ("return cell:chance(missing)", "not nil"),
        ("cell.state = 1", "read-only"),
        ("return grid.width", "global 'grid'"),
        ("error({})", "a table"),
    ] {
        let source = format!(
            "local function helper() return 1 end return {{ rule = function(cell, params)\n\
             {body} end }}"
        );
        assert_fails(&source, "", words);
        assert_fails(&source, "engine=script", words);
    }
}

#[test]
fn mistakes_in_a_hook() {
    for (body, words) in [
        ("return grid.widht", "did you mean `width`?"),
        ("grid.width = 3", "read-only"),
        ("grid.set(1, 1)", "colon"),
        ("grid:set(1)", "`y` must be a number"),
        ("grid:set(0 / 0, 1)", "`x` must be a number"),
        ("grid:set(1, 1, 2)", "from 0 to 1"),
        ("grid:fill(0, 0, -1, 1)", "at least 0"),
        ("grid:randomize(20)", "from 0 to 1"),
        ("grid:place('glidr', 0, 0)", "did you mean `glider`?"),
        ("grid:place('glider', 0, 0, { rotate = 45 })", "multiple of 90"),
        ("grid:record('x', 'y')", "a number"),
        ("for i = 1, 1e9 do grid:record('x' .. i, i) end", "at most 256 series"),
        ("local t t.x = 1", "nil value (local 't')"),
        ("local a = {} a.b.c = 1", "nil value (field 'b')"),
    ] {
        assert_fails(&hook(body), "", words);
    }
}

#[test]
fn the_machine_is_out_of_reach() {
    let names = "os io load loadfile dofile package debug collectgarbage string.dump";
    for name in names.split(' ') {
        assert_fails(&hook(&format!("{name}()")), "", "plugins cannot reach files");
    }
    assert_fails(&hook("getmetatable('').__index.dump()"), "", "plugins cannot reach files");
    assert_fails(&hook("setmetatable({}, { __gc = print })"), "", "not available");
    let folder = Folder::new();
    folder.write("code.lua", b"\x1bLuaT\0\x19\x93\r\n\x1a\n");
    folder.refuses("run code.lua", &["code.lua", "binary chunk"]);
}

#[test]
fn only_patterns_beside_the_script_can_be_read() {
    let folder = Folder::new();
    folder.write("outside.rle", "3o!").write("lab/notes.txt", "3o!");
    let mut names = vec!["../outside.rle".into(), "notes.txt".into(), folder.path("outside.rle")];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../outside.rle", folder.path("lab/link.rle")).unwrap();
        names.push("link.rle".into());
    }
    for name in names {
        folder.write("lab/s.lua", format!("grid:place({name:?}, 0, 0)"));
        folder.refuses("run --script lab/s.lua", &["s.lua:1", "a plugin cannot read"]);
    }
}

#[test]
fn endless_work_is_stopped() {
    for body in [
        "while true do end",
        "repeat until false",
        "::again:: goto again",
        "for _ in math.abs, 1 do end",
        "local function spin() return spin() end spin()",
        "while true do pcall(function() while true do end end) end",
        "local function spin() while true do xpcall(spin, spin) end end spin()",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "coroutine.wrap(function() while true do end end)()",
        "string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')",
        "string.gsub(('a'):rep(60), ('a?'):rep(60) .. ('a'):rep(60), '')",
        "string.find(('a'):rep(1e7), ('a'):rep(1e5) .. 'b', 1, true)",
        "local s = ('x'):rep(3e7) while true do local _ = s .. s end",
        "while true do grid:randomize(0.5) end",
        "while true do grid:set(1, 1) end",
    ] {
        assert_fails(&hook(body), "script_seconds=0.1", "time budget of 0.1 s");
    }
    assert_fails("\nwhile true do end", "script_seconds=0.1", "time budget");
    let rule = "return { rule = function(cell)\nwhile cell.state == 1 do end return 0 end }";
    assert_fails(rule, "script_seconds=0.3", "time budget");
}

#[test]
fn loops_inside_library_functions_are_bounded() {
    let endless = "setmetatable({}, { __len = function() return 1 << 50 end })";
    for body in [
        "table.move({}, 1, 1e15, 2)".to_owned(),
        "table.concat({}, '', 1, 1e15)".to_owned(),
        format!("table.insert({endless}, 1, 0)"),
        format!("table.remove({endless}, 1)"),
        format!("table.sort({endless})"),
    ] {
        assert_fails(&hook(&body), "", "is limited to");
    }
    assert_fails(&hook("error('[' .. string.rep('', 1e15) .. ']')"), "", "[]");
}

#[test]
fn runaway_memory_and_recursion_are_stopped() {
    let settings = "script_memory=16M topology=unbounded";
    for body in [
        "local t = {} while true do t[#t + 1] = {} end",
        "local s = 'x' while true do s = s .. s end",
        "local _ = ('x'):rep(1e12)",
        "for i = 1, 1e9 do grid:set(1000 * i, 0) end",
        "grid:fill(0, 0, 1e9, 1e9)",
    ] {
        assert_fails(&hook(body), settings, "memory budget");
    }
    assert_fails(&hook("local function f() return f() + 1 end f()"), "", "stack overflow");
    let through_c = "local function f() return (('a'):gsub('a', f)) end f()";
    assert_fails(&hook(through_c), "", "stack overflow");
}

#[test]
fn seeding_a_large_grid_cell_by_cell_is_within_the_budget() {
    let source = "for y = 0, grid.height - 1 do for x = 0, grid.width - 1 do
                    grid:set(x, y, (x + y) % 2)
                  end end";
    let folder = Folder::new();
    let result = folder.write("large.lua", source).json("run large.lua --dims 4096x4096 --gens 0");
    assert_eq!(result["population"], 4096 * 2048);
}

#[test]
fn printing_is_bounded_and_cannot_steer_the_terminal() {
    let folder = Folder::new();
    folder.write("loud.lua", hook("for _ = 1, 300 do print(('\\27[2J'):rep(25000)) end"));
    let stderr = folder.ok("run loud.lua --gens 0 --script-seconds 100").stderr;
    assert!(stderr.contains("too much output") && !stderr.contains('\x1b'));
    assert!(stderr.lines().count() < 200);
}
