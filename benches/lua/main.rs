//! Native rules against compiled and interpreted Lua, on one thread.
//!
//! `cargo bench --features probes --bench lua` runs the criterion benchmarks and then prints the ratios;
//! `cargo bench --features probes --bench lua -- ratios` prints only those. Any other word filters the benchmarks.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput};
use rulelab::{Config, Experiment};

const SIDE: u64 = 512;
const TURNS: usize = 15;

/// Runs some generations from the same soup each time, and says how long they took.
struct Subject {
    name: String,
    generations: u64,
    run: Box<dyn Fn() -> Duration>,
}

fn rules() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("rules")
}

fn config(rule: &str, engine: &str, side: u64) -> Config {
    let rule = if rule.ends_with(".lua") { rules().join(rule) } else { rule.into() };
    let mut config = Config::parse("seed = 1\nthreads = 1").unwrap();
    config.set("DIMS", &format!("{side}x{side}")).unwrap();
    config.set("rule", rule.to_str().unwrap()).unwrap();
    config.set("seeding.density", "0.4").unwrap();
    config.set("engine", engine).unwrap();
    config
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let started = Instant::now();
    std::hint::black_box(work());
    started.elapsed()
}

fn subject(rule: &str, engine: &str, generations: u64) -> Subject {
    let config = config(rule, engine, SIDE);
    let run = Box::new(move || {
        let mut experiment = Experiment::new(&config).unwrap();
        timed(|| experiment.advance(generations).unwrap())
    });
    let path = match engine {
        "script" => "interpreted",
        _ if rule.ends_with(".lua") => "compiled",
        _ => "native",
    };
    Subject { name: format!("{rule} {path}"), generations, run }
}

/// The hand-written loop, in the same Lua with no sandbox and no budget.
fn plain_lua(generations: u64) -> Subject {
    let padded = |generations: u64| -> Vec<u8> {
        let mut experiment = Experiment::new(&config("B3/S23", "auto", SIDE)).unwrap();
        experiment.advance(generations).unwrap();
        let (universe, side) = (experiment.universe(), SIDE as i64);
        (-1..=side).flat_map(|y| (-1..=side).map(move |x| universe.get(x, y))).collect()
    };
    let (start, expected) = (padded(0), padded(generations));
    let run = Box::new(move || {
        let lua = mlua::Lua::new();
        let chunk = lua.load(include_str!("plain_life.lua"));
        let step: mlua::Function = chunk.call((SIDE, start.clone())).unwrap();
        let time = timed(|| step.call::<()>(generations).unwrap());
        let cells: Vec<u8> = step.call(0).unwrap();
        let inner = |cells: &[u8]| -> Vec<u8> {
            let rows = cells.chunks(SIDE as usize + 2).skip(1).take(SIDE as usize);
            rows.flat_map(|row| &row[1..=SIDE as usize]).copied().collect()
        };
        assert!(inner(&cells) == inner(&expected), "the plain loop is not Life");
        time
    });
    Subject { name: "plain Lua loop".into(), generations, run }
}

/// Each pair of subjects, with the least ratio of their speeds that is aimed for.
fn comparisons() -> [(Subject, Subject, f64); 4] {
    [
        (subject("conway.lua", "auto", 2000), subject("B3/S23", "auto", 2000), 0.95),
        (subject("highlife.lua", "auto", 2000), subject("B36/S23", "auto", 2000), 0.95),
        (subject("forest-fire.lua", "auto", 40), subject("forest-fire.lua", "script", 10), 50.0),
        (subject("conway.lua", "script", 10), plain_lua(10), 0.33),
    ]
}

/// Each bundled rule, with the config that loads and compiles it for a tiny grid.
fn bundled_rules() -> Vec<(String, Config)> {
    let names = std::fs::read_dir(rules()).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<String> = names.map(|name| name.into_string().unwrap()).collect();
    names.retain(|name| name.ends_with(".lua"));
    names.sort();
    names.into_iter().map(|name| (name.clone(), config(&name, "auto", 16))).collect()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn print_ratios() {
    let speed = |subject: &Subject| {
        (SIDE * SIDE * subject.generations) as f64 / (subject.run)().as_secs_f64()
    };
    println!(
        "\n| {SIDE}x{SIDE}, one thread | million cell updates/s | ratio | target |\n|---|---|---|---|"
    );
    for (first, second, target) in comparisons() {
        let (own, other): (Vec<_>, Vec<_>) =
            (0..TURNS).map(|_| (speed(&first), speed(&second))).unzip();
        let ratio = median(own.iter().zip(&other).map(|(own, other)| own / other).collect());
        let (names, own, other) =
            ([first.name, second.name], median(own) / 1e6, median(other) / 1e6);
        println!(
            "| {} | {own:.1} against {other:.1} | {ratio:.2} | {target} |",
            names.join(" against ")
        );
    }
    println!("\n| loading and compiling | ms | target |\n|---|---|---|");
    for (name, config) in bundled_rules() {
        let load = |_| timed(|| Experiment::new(&config).unwrap()).as_secs_f64();
        println!("| {name} | {:.1} | under 50 |", 1e3 * median((0..TURNS).map(load).collect()));
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let mut steps = criterion.benchmark_group("step");
    steps.sampling_mode(criterion::SamplingMode::Flat);
    for subject in comparisons().into_iter().flat_map(|(first, second, _)| [first, second]) {
        steps.throughput(Throughput::Elements(SIDE * SIDE * subject.generations));
        steps.bench_function(&subject.name, |bencher| {
            bencher.iter_custom(|runs| (0..runs).map(|_| (subject.run)()).sum());
        });
    }
    steps.finish();
    for (name, config) in bundled_rules() {
        criterion.bench_function(&format!("compile/{name}"), |bencher| {
            bencher.iter(|| Experiment::new(&config).unwrap());
        });
    }
    criterion.final_summary();

    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let is_wanted = |argument: &String| argument == "--bench" || argument == "ratios";
    if !arguments.is_empty() && arguments.iter().all(is_wanted) {
        print_ratios();
    }
}
