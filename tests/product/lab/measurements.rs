//! Sweeps as measurements: averages over time, and over seeds.

use super::records;
use crate::support::Folder;

pub fn column(folder: &Folder, file: &str, name: &str) -> Vec<f64> {
    let table = folder.read(file);
    let mut rows = table.lines().map(|row| Vec::from_iter(row.split(',')));
    let place = rows
        .next()
        .unwrap()
        .iter()
        .position(|own| *own == name)
        .unwrap_or_else(|| panic!("{table}"));
    rows.map(|row| row[place].parse().unwrap()).collect()
}

#[test]
fn the_ising_model_gives_onsagers_curve() {
    let folder = Folder::new();
    folder.ok("sweep ising --density 1 --dims 64x64 --vary params.temperature=1.5,1.8,2,3 --gens 1500 --burn-in 500 --seeds 3 --out out");
    let temperatures = column(&folder, "out/summary.csv", "params.temperature");
    for (temperature, mean) in
        temperatures.into_iter().zip(column(&folder, "out/summary.csv", "magnetization_mean"))
    {
        let exact = (1.0 - (2.0 / temperature).sinh().powi(-4)).max(0.0).powf(0.125);
        assert!(
            (mean - exact).abs() < if exact > 0.0 { 0.01 } else { 0.05 },
            "{mean} at {temperature}"
        );
    }
}

#[test]
fn means_and_standard_errors_follow_from_the_curves() {
    let folder = Folder::new();
    folder.write("a.lua", "return { on_generation = function(grid) grid:record('m', grid.generation + grid.population) end }");
    folder.ok("sweep a.lua --dims 16x16 --gens 20 --burn-in 10 --every 5 --seeds 4 --out out");
    let (generations, values) =
        (column(&folder, "out/series.csv", "generation"), column(&folder, "out/series.csv", "m"));
    let late = Vec::from_iter(
        generations.iter().zip(values).filter(|(at, _)| **at > 10.0).map(|(_, value)| value),
    );
    let means = Vec::from_iter(late.chunks(2).map(|run| (run[0] + run[1]) / 2.0));
    assert_eq!(means.len(), 4);
    let mean = means.iter().sum::<f64>() / 4.0;
    let error = (means.iter().map(|own| (own - mean).powi(2)).sum::<f64>() / 3.0 / 4.0).sqrt();
    assert!((column(&folder, "out/summary.csv", "m_mean")[0] - mean).abs() < 1e-9);
    assert!(
        error > 0.0 && (column(&folder, "out/summary.csv", "m_stderr")[0] - error).abs() < 1e-9
    );
}

#[test]
fn raising_the_seeds_runs_only_the_new_ones() {
    let folder = Folder::new();
    let sweep = |seeds, out| {
        folder
            .json(&format!("sweep --vary density=0.2,0.5 --dims 16x16 --seeds {seeds} --out {out}"))
    };
    sweep(2, "raised");
    // A run that is made again would lose this mark.
    let mark = |text: String| text.replace("\"generation\":100", "\"generation\":777");
    folder.write("raised/runs.jsonl", mark(folder.read("raised/runs.jsonl")));
    sweep(5, "raised");
    sweep(5, "direct");
    assert_eq!(folder.read("raised/runs.jsonl").matches("\"generation\":777").count(), 4);
    assert!(mark(folder.read("raised/runs.jsonl")) == mark(folder.read("direct/runs.jsonl")));
}

#[test]
fn logarithmic_values_independent_seeds_and_no_thumbnails() {
    let folder = Folder::new();
    folder.ok("sweep --vary density=0.001:0.1:3:log --dims 8x8 --seeds 2 --independent-seeds --no-thumbnails --out out");
    assert_eq!(column(&folder, "out/summary.csv", "seeding.density"), [0.001, 0.01, 0.1]);
    let runs = records(&folder, "out/runs.jsonl");
    assert_eq!(
        std::collections::HashSet::<_>::from_iter(runs.iter().map(|run| run["seed"].to_string()))
            .len(),
        6
    );
    assert!(runs.iter().all(|run| run["thumbnail"].as_str().is_none_or(str::is_empty)));
}

#[test]
fn a_raise_of_the_seeds_can_be_taken_back_until_it_is_finished() {
    let folder = Folder::new();
    let sweep =
        |seeds: &str| format!("sweep --vary density=0.2,0.5 --dims 8x8 --seeds {seeds} --out out");
    folder.ok(&sweep("2"));
    let first = folder.read("out/runs.jsonl");
    folder.ok(&sweep("9 --shard 1/9"));
    folder.refuses(&sweep("1"), &["other seeds"]);
    folder.ok(&sweep("2"));
    assert!(folder.read("out/runs.jsonl") == first);
}

#[test]
fn a_run_that_is_stopped_counts_as_staying_where_it_ended() {
    let folder = Folder::new();
    folder.write(
        "a.lua",
        "return { params = { last = 0 }, on_generation = function(grid, params)
           grid:record('m', grid.generation)
           if grid.generation == params.last then grid:stop() end
         end }",
    );
    folder.ok("sweep a.lua --dims 8x8 --gens 8 --burn-in 4 --vary params.last=2,6,99 --out out");
    assert_eq!(column(&folder, "out/summary.csv", "m_mean"), [2.0, 5.75, 6.5]);
}

#[test]
fn a_file_that_is_required_late_is_an_input_too() {
    let folder = Folder::new();
    folder
        .write("a.lua", "return { on_finish = function(grid) grid:record('x', require 'k') end }");
    folder.write("k.lua", "return 6").ok("sweep a.lua --dims 8x8 --out out");
    folder.ok("sweep a.lua --dims 8x8 --seeds 2 --out out");
    folder.write("k.lua", "return 7");
    folder.refuses("sweep a.lua --dims 8x8 --seeds 3 --out out", &["different sweep", "k.lua"]);
    folder.ok("sweep a.lua --dims 8x8 --seeds 2 --out other");
    folder.refuses("report out other --out both", &["other files"]);
}

#[test]
fn the_first_releases_sweep_of_the_ising_model_is_the_same_sweep() {
    let folder = Folder::new();
    folder.ok("sweep --rule ising.lua --dims 8x8 --gens 20 --out out");
    assert!(folder.read("out/sweep.json").contains("a47720d6f227c0cd"));
}

#[test]
fn a_sweeps_census_takes_the_density() {
    let folder = Folder::new();
    folder.ok("sweep --census 5 --vary density=0,0.5 --dims 8x8 --out out");
    let runs = records(&folder, "out/runs.jsonl");
    assert_eq!(Vec::from_iter(runs.iter().map(|run| run["found"]["objects"] == 0)), [true, false]);
}
