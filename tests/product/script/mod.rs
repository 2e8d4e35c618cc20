//! Lua plugins: the compiler, the hooks, bad scripts, the bundled library and `rulelab bench`.

mod bad_scripts;
mod bench;
mod compiler;
mod hooks;
mod library;
mod programs;
mod random_rules;

use rulelab::{Config, Experiment};

use crate::support::Folder;

/// The experiment of a bundled file or a path, with seed 1 and `KEY=VALUE` settings between spaces.
fn open(file: impl AsRef<std::path::Path>, settings: &str) -> rulelab::Result<Experiment> {
    let mut config = Config::open(file)?;
    config.set("seed", "1")?;
    // A busy machine must not end a script.
    config.set("script_seconds", "600")?;
    for setting in settings.split_whitespace() {
        let (key, value) = setting.split_once('=').unwrap();
        config.set(key, value)?;
    }
    Experiment::new(&config)
}

/// The same for a plugin's text, which is saved as `test.lua`.
fn load(source: &str, settings: &str) -> rulelab::Result<Experiment> {
    open(Folder::new().write("test.lua", source).path("test.lua"), settings)
}

/// A finite board, a digit or letter for each cell; from state 36 on, other characters.
fn rows(experiment: &Experiment) -> Vec<String> {
    let universe = experiment.universe();
    let (width, height) = (universe.grid().width().unwrap(), universe.grid().height().unwrap());
    let symbol =
        |state: u32| char::from_digit(state, 36).or(char::from_u32(0x100 + state)).unwrap();
    let digit = |x, y| symbol(universe.get(x as i64, y as i64).into());
    (0..height).map(|y| (0..width).map(|x| digit(x, y)).collect()).collect()
}

/// The board of a plugin's text after some generations.
#[track_caller]
fn rows_after(source: &str, settings: &str, generations: u64) -> Vec<String> {
    let run = load(source, settings).and_then(|mut experiment| {
        experiment.advance(generations)?;
        Ok(rows(&experiment))
    });
    run.unwrap_or_else(|error| panic!("{source}\n{settings}\n{error}"))
}
