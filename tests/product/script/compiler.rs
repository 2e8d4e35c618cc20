//! What the compiler makes of a function, and what it leaves to the interpreter.

use rulelab::{EngineKind, Rule};

use super::{load, rows, rows_after};
use crate::support::Folder;

fn plugin(top: &str, fields: &str, body: &str) -> String {
    format!("{top}\nreturn {{ {fields} rule = function(cell, params)\n{body}\nend }}")
}

const LIFE: &str = "return n == 3 or n == 2 and cell.state == 1";

#[test]
fn conway_is_recognised_however_it_is_written() {
    for (top, counting) in [
        ("", "local n = cell:count()"),
        ("", "local n = cell:sum()"),
        ("", "local n = 8 - cell:count(0)"),
        ("", "local n = cell.n + cell.ne + cell.e + cell.se + cell.s + cell.sw + cell.w + cell.nw"),
        (
            "",
            "local n = -cell.state for y = -1, 1 do for x = -1, 1 do n = n + cell:at(x, y) end end",
        ),
        ("", "local n = 0 local function add(k) n = n + k end add(cell:count())"),
        ("", "local t = {} t.n = cell:count() table.insert(t, 1) table.sort(t) local n = t.n"),
        ("local function fill(t, k) t[1] = k return t end", "local n = fill({}, cell:count())[1]"),
        ("", "local n = 0 for _ in ('x'):rep(cell:count()):gmatch('x') do n = n + 1 end"),
        ("", "local n = cell:count() if n == 0 and cell.n == 1 then error('impossible') end"),
        ("", "local n = cell:count() if cell:sum() ~= n then return cell.x end"),
        ("", "local n = 0 for dx, dy in cell:neighbors() do n = n + cell:at(dx, dy) end"),
    ] {
        let source = plugin(top, "", &format!("{counting} {LIFE}"));
        let experiment = load(&source, "").unwrap();
        assert_eq!(
            experiment.universe().rule().canonical(),
            Rule::conway().canonical(),
            "{source}"
        );
    }
}

#[test]
fn what_cannot_be_compiled_is_interpreted_with_the_reason() {
    let late = "local m = {} local t = setmetatable({}, m) m.__newindex = seen t.k = 1";
    let key = "local _ = ({})['k' .. cell.x]";
    let many_keys = "local t = {} t[cell.x] = 1";
    let recursion = "local function down(n) return n > 0 and down(n - 1) end";
    for (top, statement, reason) in [
        ("", "math.random()", "`math.random` (line 3); use `cell:random()`"),
        ("local flip", "flip = not flip", "variable `flip` (line 3)"),
        ("local n = 0 local function bump() n = n + 1 end", "bump()", "`n` (line 1)"),
        ("local n = 0 local function bump() n = n + 1 end", "pcall(bump)", "variable `n`"),
        ("", "total = 1", "global variable `total` (line 3); is a `local` missing?"),
        ("local seen = { {} }", "local alias = seen[1] alias.k = 1", "table `alias`"),
        ("local seen = {}", "table.insert(seen, 1)", "table.insert"),
        ("local seen = {}", "rawset(seen, 1, 1)", "changes the table"),
        ("local seen = {}", "setmetatable({}, { __newindex = seen }).k = 1", "changes the table"),
        ("local seen = {}", late, "changes the table"),
        ("", "params.k = 1", "table `params`"),
        ("local letters = ('ab'):gmatch('.')", "letters()", "an iterator"),
        ("", "coroutine.wrap(function() end)()", "coroutine"),
        ("", key, "builds a string"),
        ("", many_keys, "more than 1024 keys"),
        (recursion, "down(cell.x)", "write the recursion as a `while` loop"),
    ] {
        let source = plugin(top, "range = 2,", &format!("{statement} return cell:count() == 5"));
        let mut experiment = load(&source, "DIMS=12x12").unwrap();
        let notices = experiment.take_notices().concat();
        assert!(notices.contains("interpreted") && notices.contains(reason), "{source}\n{notices}");
        experiment.advance(2).unwrap();
        let pure = plugin("", "range = 2,", "return cell:count() == 5");
        assert_eq!(rows(&experiment), rows_after(&pure, "DIMS=12x12", 2), "{source}");
    }
}

/// Holds the compiled rule to the interpreter, on a soup.
#[track_caller]
fn assert_compiles(source: &str, settings: &str, generations: u64) {
    let mut experiment = load(source, settings).unwrap();
    experiment.advance(generations).unwrap();
    let notices = experiment.take_notices().concat();
    assert_ne!(experiment.universe().engine(), EngineKind::Script, "{source}\n{notices}");
    let expected = rows_after(source, &format!("{settings} engine=script"), generations);
    assert_eq!(rows(&experiment), expected, "{source}");
    assert!(expected.concat().contains(|digit| digit != '0'), "{source}");
}

#[test]
fn a_list_of_any_length_is_sorted() {
    for length in 1..=24 {
        let body = format!(
            "local list = {{}}
             for dx, dy in cell:neighbors() do
               if #list < {length} then list[#list + 1] = (cell:at(dx, dy) + dx * cell.x + dy) % 31 end
             end
             table.sort(list)
             local digest = 0
             for _, item in ipairs(list) do digest = (digest * 3 + item) % 31 end
             return digest"
        );
        assert_compiles(&plugin("", "states = 31, range = 2,", &body), "DIMS=20x9", 2);
    }
}

#[test]
fn a_rule_that_was_too_large_is_tried_again_when_a_parameter_changes() {
    let hook = "range = 2, params = { rounds = 3000 },
        on_generation = function(grid, params) if grid.generation == 1 then params.rounds = 2 end end,";
    let body = "local seen = {}
        for i = 1, params.rounds do
          for dx, dy in cell:neighbors() do seen[#seen + 1] = cell:at(dx, dy) * i + cell.x end
        end
        return seen[#seen] % 2";
    let mut experiment = load(&plugin("", hook, body), "DIMS=5x5").unwrap();
    assert!(experiment.take_notices().concat().contains("shorten its loops"));
    assert_eq!(experiment.universe().engine(), EngineKind::Script);
    experiment.advance(2).unwrap();
    assert_eq!(experiment.universe().engine(), EngineKind::Dense);
}

#[test]
fn the_clock_has_no_say_in_what_compiles() {
    let body = "local s = 0 for i = 1, 3000 do s = s + i % 3 end
        local c = cell return (c.n + c.ne + c.e + c.se + c.s + c.sw + c.w + c.nw + c.state + s) % 3 == 1";
    let settings = "topology=unbounded script_seconds=0.3";
    load(&plugin("", "states = 3,", body), settings).unwrap().advance(3).unwrap();
}

#[test]
fn a_formula_gives_the_same_cells_on_any_engine_and_number_of_threads() {
    let body = "local sum = cell:sum() if sum == 0 then return 0 end
        return (sum * 7 + cell.x // 3 - cell.y + math.floor(cell:random() * 3)) % 30";
    let seed = "states = 30, seed = function(grid) grid:randomize(0.3, 100, 100, 400, 400) end,";
    let run = |settings: &str| {
        let mut experiment =
            load(&plugin("", seed, body), &format!("DIMS=600x600 {settings}")).unwrap();
        experiment.advance(3).unwrap();
        let universe = experiment.universe();
        Vec::from_iter((0..600 * 600).map(|at| universe.get(at % 600, at / 600)))
    };
    let expected = run("engine=script");
    for settings in ["threads=1", "threads=3", "engine=sparse", "topology=unbounded threads=2"] {
        assert!(run(settings) == expected, "{settings}");
    }
}

#[test]
fn the_universe_of_an_interpreted_rule_advances_by_itself() {
    let counter = plugin("local n = -1", "states = 36,", "n = n + 1 return n");
    let mut experiment = load(&counter, "DIMS=3x2").unwrap();
    experiment.universe_mut().advance(2).unwrap();
    assert_eq!(rows(&experiment), ["678", "9ab"]);
}

#[test]
fn the_tools_work_on_a_formula_or_say_why_not() {
    let folder = Folder::new();
    let write = |name, body| folder.write(name, plugin("", "states = 200,", body));
    write("a.lua", "return (cell.n + cell.s * cell.e + cell.w) // 300");
    write("same.lua", "local c = cell return (c.n + c.s * c.e + c.w) // 300");
    write("other.lua", "return (cell.n + cell.s * cell.e + cell.w) // 301");
    write("placed.lua", "return cell.state * cell.x % 200");
    write("wide.lua", "return cell.state * cell.width % 200");
    assert!(folder.ok("rule a.lua").stdout.contains("natively: formula"));
    assert_eq!(folder.json("rule placed.lua")["deterministic"], false);
    assert_eq!(folder.json("diff a.lua same.lua")["equal"], true);
    assert_eq!(folder.run("diff a.lua other.lua").status, Some(1));
    assert!(folder.run("diff a.lua placed.lua").stdout.contains("in generation"));
    assert_eq!(folder.json("identify glider --rule a.lua")["kind"], "dies");
    folder.refuses("identify glider --rule placed.lua", &["reads its position"]);
    folder.refuses("rule a.lua --out A.rule", &["too many cases"]);
    folder.refuses("run wide.lua --topology unbounded", &["`cell.width`", "infinite"]);
}

#[test]
fn the_interpreter_goes_in_row_order_and_knows_where_it_is() {
    let counter = plugin("local n = -1", "states = 36,", "n = n + 1 return n");
    assert_eq!(rows_after(&counter, "DIMS=3x2", 2), ["678", "9ab"]);
    let place = plugin("", "states = 36,", "return cell.x + 10 * cell['y'] + cell.generation");
    assert_eq!(rows_after(&place, "DIMS=3x2", 3), ["234", "cde"]);
    let far = plugin("", "", "return cell.x == 299 and cell.y == 20");
    assert_eq!(rows_after(&far, "DIMS=300x21", 1).concat().find('1'), Some(6299));
    let unbounded = load(&counter, "topology=unbounded").err().unwrap();
    assert!(unbounded.message().contains("finite grid, and the rule changes"), "{unbounded}");
}

#[test]
fn each_direction_names_the_right_neighbour() {
    let seed = "seed = function(grid) grid:set(1, 1) end,";
    // The cell that has the live one to its north-west is south-east of it, and so on.
    for (index, name) in ["se", "s", "sw", "e", "state", "w", "ne", "n", "nw"].iter().enumerate() {
        for engine in ["auto", "script"] {
            let source = plugin("", seed, &format!("return cell.{name}"));
            let board = rows_after(&source, &format!("DIMS=3x3 engine={engine}"), 1).concat();
            assert_eq!(board, format!("{:09b}", 256 >> index), "{name}");
        }
    }
}

#[test]
fn the_extremes_of_states_and_range_agree_with_the_interpreter() {
    let noise = "seed = function(grid) grid:randomize(0.6) end,";
    for (fields, body) in [
        ("states = 256,", "return (cell.state * 7 + cell:sum() % 5 * 50 + 1) % 256 == 1"),
        ("states = 256, neighborhood = { {3, 1} },", "return (cell:at(3, 1) * 255 + 2) % 256 > 1"),
        ("range = 12,", "return cell:count() % 2"),
        ("range = 3,", "return cell:count() >= 0 and cell:at(3, 3) >= 0 and cell.n"),
        ("range = 15, states = 9,", "return (cell:sum() + cell:count(1) + cell.x) % 9"),
    ] {
        let source = plugin("", &format!("{fields} {noise}"), body);
        assert_compiles(&source, "DIMS=40x30", 3);
    }
}

#[test]
fn a_hook_that_changes_what_the_rule_reads_changes_the_rule() {
    for (top, change, read) in [
        ("local born = 3", "born = 2", "born"),
        ("local t = { born = 3 }", "t.born = 2", "t.born"),
        ("born = 3", "born = 2", "born"),
        ("local born = 3 local function get() return born end", "born = 2", "get()"),
        ("", "params.born = 2", "params.born"),
        ("math.born = 3", "math.born = 2", "math.born"),
        ("table = { born = 3 }", "table.born = 2", "table.born"),
        ("local born = 3 function math.born() return born end", "born = 2", "math.born()"),
        ("local born = 3 function string.born() return born end", "born = 2", "(''):born()"),
        (
            "local m = { __index = { 3 } } local t = setmetatable({}, m)",
            "m.__index = { 2 }",
            "t[1]",
        ),
        ("local t = { 0, 0, 0 }", "t[3] = nil", "#t"),
        ("local moved", "moved = true", "(moved and cell.x // 99 + 2 or 3)"),
    ] {
        let hook = format!(
            "params = {{ born = 3 }},
             on_generation = function(grid, params) if grid.generation == 2 then {change} end end,\n"
        );
        let source = plugin(top, &hook, &format!("return cell:count() == {read}"));
        let expected = plugin("", "", "return cell:count() == (cell.generation < 2 and 3 or 2)");
        assert_eq!(rows_after(&source, "", 4), rows_after(&expected, "", 4), "{source}");
    }
}

#[test]
fn a_hook_that_changes_a_table_inside_params_changes_the_rule() {
    let hook = "params = { w = 0 }, on_generation = function(grid, params)
          if grid.generation == 0 then params.w = { born = 3 } end
          if grid.generation == 5 then params.w.born = 4 end
        end,";
    let body = "local n = cell:count()
        return n == (params.w == 0 and 3 or params.w.born) or (cell.state == 1 and n == 2)";
    assert_compiles(&plugin("", hook, body), "", 8);
}

#[test]
fn a_fault_is_reported_only_when_a_cell_meets_it() {
    let folder = Folder::new();
    let body = "if cell:count() == 8 then\nreturn 7\nend return cell.state";
    folder.write("fault.lua", plugin("", "", body));
    folder.ok("run fault.lua --pattern glider --dims 20x20");
    let words = ["fault.lua:4", "returned 7", "neighbourhood"];
    folder.refuses("run fault.lua --density 1", &[&words[..], &["cell:count(1) is 8"]].concat());
    folder.refuses("run fault.lua --density 1 --engine script", &[&words[..], &["1 1 1"]].concat());
}
