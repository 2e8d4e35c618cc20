//! What hooks can do with fields, and what lies beyond an edge.

use crate::support::Folder;
use crate::support::arrays::board;

const STILL: &str =
    "states = 3, fields = { u = 0.5, k = { 2, type = 'int' } }, rule = function() return {} end";

/// What `code` prints as the seed of a 4x3 board, compiled or not.
fn printed(plugin: &str, code: &str, options: &str) -> String {
    let folder = Folder::new();
    folder.write("a.lua", format!("return {{ {plugin}, seed = function(grid) {code} end }}"));
    let print = |engine| {
        let said = folder.ok(&format!("run a.lua --dims 4x3 --gens 0 --engine {engine} {options}"));
        said.stderr.lines().next().unwrap().replace('\t', " ")
    };
    assert_eq!(print("auto"), print("script"));
    print("auto")
}

#[test]
fn cells_are_set_filled_and_mapped() {
    let code = "grid:fill(0, 0, 2, 2, { u = 3, state = 2 }) grid:set(1, 1, { k = 7 })
        grid:map(function(cell) return { k = cell.k + cell:at(-1, 0, 'k') } end)
        print(grid:get(1, 1), grid:get(1, 1, 'u'), grid:get(2, 1, 'u'), grid:get(2, 1, 'k'))";
    assert_eq!(printed(STILL, code, ""), "2 3.0 0.5 9");
}

#[test]
fn sums_take_the_state_a_field_or_a_function() {
    let code = "grid:set(1, 1, { state = 2, u = -4, k = 14 })
        print(grid:sum(), grid:sum('u'), grid:mean('k'), grid:min('u'), grid:max('k'),
          grid:sum(function(cell) return cell.x * cell.k end), grid:max(function(cell) return cell:sum('u') end))";
    assert_eq!(printed(STILL, code, ""), "2 1.5 3.0 -4.0 14 48 4.0");
}

#[test]
fn clusters_follow_the_neighbourhood_and_the_topology() {
    let code =
        "grid:set(0, 0) grid:set(3, 0) grid:set(1, 1) print(table.concat(grid:clusters(1), ' '))";
    let sides = format!("{STILL}, neighborhood = 'von_neumann'");
    assert_eq!(printed(STILL, code, "--topology torus"), "3");
    assert_eq!(printed(STILL, code, "--topology plane"), "2 1");
    assert_eq!(printed(&sides, code, "--topology torus"), "2 1");
    assert_eq!(printed(&sides, code, "--topology plane"), "1 1 1");
}

#[test]
fn a_rule_string_can_be_mapped_and_measured_too() {
    let code =
        "grid:map(function(cell) return cell.x > cell.y end) print(grid.population, grid:mean())";
    let folder = Folder::new();
    folder.write("a.lua", code);
    assert!(folder.ok("run --script a.lua --dims 4x3 --gens 0").stderr.starts_with("6\t0.5\n"));
}

#[test]
fn beyond_a_plane_lies_its_edge() {
    let folder = Folder::new();
    for (edge, beyond) in [("nil", 9.0), ("{ u = -1 }", -1.0), ("'mirror'", 1.0)] {
        let rule = "function(cell) return { u = cell:at(-2, 0, 'u') } end";
        let seed = "function(grid) grid:map(function(cell) return { u = cell.x } end) end";
        let plugin =
            format!("fields = {{ u = 9 }}, range = 2, edge = {edge}, rule = {rule}, seed = {seed}");
        folder.write(
            "a.lua",
            format!("return {{ topology = 'plane', dims = {{ 4, 1 }}, {plugin} }}"),
        );
        let second = if edge == "'mirror'" { 0.0 } else { beyond };
        assert_eq!(board(&folder, "a.lua --gens 1")["u"], [beyond, second, 0.0, 1.0]);
    }
}

#[test]
fn a_kernel_follows_the_parameters_that_it_reads() {
    let folder = Folder::new();
    folder.write(
        "a.lua",
        "return {
          fields = { u = 1 }, params = { gain = 1.0 },
          kernels = { k = { range = 1, weight = function(dx, dy, params) return params.gain / 9 end } },
          rule = function(cell) return { u = cell:convolve('k', 'u') } end,
          on_generation = function(grid, params) params.gain = grid.generation + 2.0 end,
        }",
    );
    assert!(
        board(&folder, "a.lua --dims 5x5 --gens 3")["u"].iter().all(|u| (u - 24.0).abs() < 1e-9)
    );
}

#[test]
fn each_pass_has_draws_of_its_own() {
    let folder = Folder::new();
    let draw = |field| format!("function(cell) return {{ {field} = cell:random() }} end");
    folder.write(
        "a.lua",
        format!(
            "return {{ fields = {{ u = 0, v = 0 }}, rule = {{ {}, {} }} }}",
            draw("u"),
            draw("v")
        ),
    );
    let after = board(&folder, "a.lua --dims 9x9 --seed 1 --gens 1");
    assert!(after["u"].iter().zip(&after["v"]).all(|(u, v)| u != v));
}
