//! A mistake in a model names its file, line and cause, and costs no board.

use crate::support::Folder;
use crate::support::arrays::{arrays, board};

const HEAD: &str = "return {\n  fields = { heat = 1, age = { 0, type = 'int' } },\n";

#[test]
fn a_mistake_in_the_table_is_placed() {
    let folder = Folder::new();
    for (line, cause) in [
        ("kernels = { blur = { { 1, 2, 1 }, { 1, 2 }, { 1, 2, 1 } } }", "row 2"),
        ("kernels = { blur = { { 1, 2 } } }", "no middle"),
        ("kernels = { blur = { { 1, -2, 1 }, normalize = true } }", "sum to 0"),
        ("kernels = { blur = { { 1, 0 / 0, 1 } } }", "finite"),
        ("kernels = { blur = { range = 2, wieght = print } }", "did you mean `weight`"),
        ("kernels = { blur = { range = 2, weight = function(x) return 1 // x end } }", "(0, -2)"),
        ("show = 'haet'", "did you mean `heat`"),
        ("colormap = 'magam'", "did you mean `magma`"),
        ("edge = { haet = 1 }", "did you mean `heat`"),
        ("edge = 'miror'", "mirror"),
    ] {
        folder.write("a.lua", format!("{HEAD}{line},\nrule = function() return {{}} end }}"));
        folder.refuses("run a.lua", &["a.lua:3", cause]);
    }
    folder.write("a.lua", "return {\nfields = { x = 0 }, rule = function() return {} end }");
    folder.refuses("run a.lua", &["a.lua:2", "`cell.x`"]);
}

#[test]
fn a_mistake_in_the_rule_is_placed_compiled_or_not() {
    let folder = Folder::new();
    for (result, cause) in [
        ("{ heat = cell.haet }", "did you mean `heat`"),
        ("{ haet = cell.heat }", "did you mean `heat`"),
        ("{ heat = cell:at(1, 0, 'haet') }", "did you mean `heat`"),
        ("{ heat = cell:convolve('blurr', 'heat') }", "did you mean `blur`"),
        ("{ heat = cell:at(2, 0, 'heat') }", "outside the neighbourhood"),
        ("{ heat = cell:count() }", "no `states`"),
        ("{ age = cell.heat / 2 }", "whole number"),
        ("{ heat = math.sqrt(-cell.heat) }", "NaN"),
        ("cell.heat", "in a table"),
    ] {
        let rule = format!("rule = function(cell) return {result} end");
        folder.write("a.lua", format!("{HEAD}{rule},\nkernels = {{ blur = {{ {{ 1 }} }} }} }}"));
        for engine in ["auto", "script"] {
            folder.refuses(&format!("run a.lua --engine {engine}"), &["a.lua:3", cause]);
        }
    }
}

#[test]
fn the_board_from_before_a_failing_generation_is_kept() {
    let folder = Folder::new();
    let older = "function(cell) return { age = cell.age + 1 } end";
    let hotter = "function(cell) return { heat = cell.x == 5 and cell.y == 3 and 1 / (8 - cell.age) or cell.heat + 1 } end";
    folder.write("a.lua", format!("{HEAD}rule = {{ {older}, {hotter} }} }}"));
    for options in ["--dims 300x300", "--dims 8x8 --engine script"] {
        let words = ["`heat`", "infinite", "(5, 3)", "generation 7"];
        folder.refuses(&format!("run a.lua {options} --gens 20 --out kept.npz"), &words);
        assert!(
            arrays(&folder, "kept.npz") == board(&folder, &format!("a.lua {options} --gens 7"))
        );
    }
}

#[test]
fn what_has_no_meaning_for_fields_says_what_to_use() {
    let folder = Folder::new();
    folder.refuses("run heat --out a.rle", &[".npz"]);
    folder.refuses("run heat --engine hashlife", &["fields"]);
    folder.refuses("run gray-scott --topology unbounded", &["fields", "torus"]);
    folder.refuses("identify glider --rule rules/heat.lua", &["fields"]);
    folder.refuses("census --rule rules/gray-scott.lua", &["fields"]);
    folder.refuses("run heat --dims 100000x100000 --max-memory 1G", &["--max-memory"]);
}
