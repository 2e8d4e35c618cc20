//! Whenever and however a run stops, what it saved continues to the cells of one that never did.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

use crate::support::Folder;

const PLUGINS: [&str; 3] = ["a", "b", "c"];
/// Plugin `b` ends the run here, and `c` still has its turn.
const LAST_GENERATION: u32 = 6;

/// The body of each hook. Skipping or repeating any step changes the cells.
const STEPS: [&str; 9] = [
    "params.n = params.n + 1",
    "flip(math.random(0, 29), params.n % 30)",
    "grid:record('n', params.n)",
    "grid:fill(params.n % 20, 3, 9, 2, 1 - grid:get(params.n % 20, 3))",
    "params.born = 5 - params.born + 0.0",
    "grid:place('glider', math.random(0, 25), math.type(params.born) == 'float' and 20 or 9)",
    "for y = 0, 29 do for x = 0, 29 do flip(x, y) end end",
    "if grid.generation == 2 then local n = grid.population grid:clear() grid:randomize(n % 7 / 20 + 0.2) end",
    "params.n = params.n + grid.population % 5",
];

/// Where a run is stopped: in which plugin and hook, and after how many steps.
#[derive(Clone, Copy, Debug)]
struct Moment {
    plugin: &'static str,
    hook: &'static str,
    generation: u32,
    steps: usize,
}

/// Writes the plugins, with the code `trap` at its moment.
fn write_plugins(folder: &Folder, trap: Option<(Moment, &str)>) {
    for name in PLUGINS {
        let hook = |hook: &str| {
            let mut steps = STEPS.map(str::to_owned).to_vec();
            if let Some((at, trap)) = trap.filter(|(at, _)| (at.plugin, at.hook) == (name, hook)) {
                steps.insert(
                    at.steps,
                    format!("if grid.generation == {} then {trap} end", at.generation),
                );
            }
            format!(
                "{hook} = function(grid, params)
                    local function flip(x, y) grid:set(x, y, 1 - grid:get(x, y)) end
                    if '{name}' == 'b' and grid.generation == {LAST_GENERATION} then grid:stop() end
                    {}
                end",
                steps.join("\n")
            )
        };
        let rule = "rule = function(cell, params)
            return cell:count() == (cell.state == 1 and 2 or params.born) end,";
        let source = format!(
            "return {{ params = {{ n = 0, born = 3 }}, {} {}, {} }}",
            if name == "a" { rule } else { "" },
            hook("on_generation"),
            hook("on_finish")
        );
        folder.write(&format!("{name}.lua"), source);
    }
}

/// Sends `signal` once the run prints "now", and returns its summary.
fn interrupt(folder: &Folder, arguments: &str, signal: &str) -> Value {
    let mut command = folder.command(&format!("{arguments} --json"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap() == "now"), "{arguments}");
    folder.program("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

fn cells(folder: &Folder, name: &str) -> String {
    folder.read(name).lines().filter(|line| !line.starts_with("#C ")).collect()
}

#[test]
fn a_run_that_is_stopped_inside_any_hook_continues_exactly() {
    let (folder, mut random) = (Folder::new(), TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let mut below = |bound: usize| random.next_u32() as usize % bound;
    for grid in [
        "--engine dense",
        "--engine script",
        "--topology unbounded --engine sparse",
        "--topology unbounded --engine hashlife",
    ] {
        let start = format!("run --rule a.lua --set plugins=b,c --dims 30x30 --seed 3 {grid}");
        write_plugins(&folder, None);
        folder.ok(&format!("{start} --out straight.rle"));
        for way in ["INT", "TERM", "error"].repeat(4) {
            let hook = ["on_generation", "on_generation", "on_finish"][below(3)];
            let generation =
                [0, 2, 3, LAST_GENERATION][if hook == "on_finish" { 3 } else { below(4) }];
            let at = Moment {
                plugin: PLUGINS[below(3)],
                hook,
                generation,
                steps: below(STEPS.len() + 1),
            };
            let run = format!("{start} --out saved.toml");
            if way == "error" {
                write_plugins(&folder, Some((at, "error('slip')")));
                folder.refuses(&run, &["slip"]);
            } else {
                write_plugins(&folder, Some((at, "print('now') while true do end")));
                assert_eq!(interrupt(&folder, &run, way)["ended"], "interrupted", "{at:?}");
            }
            write_plugins(&folder, None);
            // A run that a script has stopped would go on.
            let gens = if hook == "on_finish" { 0 } else { 100 };
            folder.ok(&format!("run saved.toml --gens {gens} --out continued.rle"));
            let [continued, straight] =
                ["continued.rle", "straight.rle"].map(|name| cells(&folder, name));
            assert_eq!(continued, straight, "{grid}: {way} at {at:?}");
        }
    }
}

#[test]
fn a_run_that_is_stopped_between_hooks_is_saved_without_its_on_finish() {
    let folder = Folder::new();
    folder.write(
        "p.lua",
        "return { every = 7, on_finish = function(grid) grid:fill(0, 0, 9, 9) end,
            on_generation = function(grid) if grid.generation == 7 then print('now') end end }",
    );
    let summary = interrupt(&folder, "run p.lua --seed 1 --gens 1e15 --out saved.toml", "INT");
    let end = summary["generation"].as_u64().unwrap() + 5;
    folder.ok("run saved.toml --gens 5 --out continued.rle");
    folder.ok(&format!("run p.lua --seed 1 --gens {end} --out straight.rle"));
    assert_eq!(folder.read("continued.rle"), folder.read("straight.rle"));
}

#[test]
fn an_interrupted_hook_records_nothing() {
    let folder = Folder::new();
    folder.write(
        "p.lua",
        "return { on_generation = function(grid) grid:record('g', grid.generation)
            if grid.generation == 2 then print('now') while true do end end end }",
    );
    let summary = interrupt(&folder, "run glider --set plugins=p --out rows.csv", "INT");
    assert_eq!(summary["series"]["g"], 1.0);
    assert_eq!(folder.read("rows.csv"), "generation,population,g\n0,5,0\n1,5,1\n2,5,\n");
}

#[test]
fn a_generation_that_fails_half_way_changes_no_parameter() {
    let folder = Folder::new();
    let rule = |trap| {
        format!(
            "return {{ params = {{ n = 0 }}, rule = function(cell, params)
                params.n = params.n + 1 {trap} return (params.n + cell:count()) % 7 < 3 end }}"
        )
    };
    folder.write("p.lua", rule("assert(params.n < 150)"));
    folder.refuses("run p.lua --dims 8x8 --seed 1 --out saved.toml", &["as far as generation 2"]);
    folder.write("p.lua", rule(""));
    folder.ok("run saved.toml --gens 3 --out continued.rle");
    folder.ok("run p.lua --dims 8x8 --seed 1 --gens 5 --out straight.rle");
    assert_eq!(folder.read("continued.rle"), folder.read("straight.rle"));
}

#[test]
fn a_hook_that_runs_into_the_memory_limit_is_rolled_back() {
    let folder = Folder::new();
    folder.write(
        "p.lua",
        "return { every = 4, on_generation = function(grid) if grid.generation == 4 then
            grid:fill(0, 0, 9, 9, 0) for n = 1, 9000 do grid:set(n * 100, 0) end end end }",
    );
    let run = "run glider --engine sparse --set plugins=p --gens 9 --max-memory 1M --out cut.rle";
    folder.refuses(run, &["memory", "generation 4"]);
    folder.ok("run glider --gens 4 --out whole.rle");
    assert_eq!(folder.read("cut.rle"), folder.read("whole.rle"));
}
