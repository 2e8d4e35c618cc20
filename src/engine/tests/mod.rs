//! Every fast path is held to the reference stepper, on whole grids.

mod access;
mod families;
pub(crate) mod rules;
mod stepping;

use super::Universe;
use super::factory::Factory;
use crate::base::random::Random;
use crate::base::{EngineKind, Grid, Rect, Settings};
use crate::cells::Cells;
use crate::rule::Rule;
use crate::simd::Backend;

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len() as u64) as usize]
}

/// Cells in any of `states` states, a third of `rect` not in state 0.
fn scatter(random: &mut Random, rect: Rect, states: u16) -> Cells {
    let positions =
        (rect.y..rect.bottom()).flat_map(|y| (rect.x..rect.right()).map(move |x| (x, y)));
    let mut state = || match random.below(6) {
        0 => 1,
        1 => 1 + random.below(u64::from(states) - 1) as u8,
        _ => 0,
    };
    positions.map(|(x, y)| (x, y, state())).filter(|cell| cell.2 != 0).collect()
}

fn universe(
    rule: &Rule,
    grid: Grid,
    engine: EngineKind,
    backend: Backend,
    threads: usize,
) -> Universe {
    let mut factory = Factory::new(
        rule.clone(),
        grid,
        Settings { engine, threads, seed: 9, ..Settings::default() },
    )
    .unwrap();
    factory.backend = backend;
    Universe::with_factory(factory).unwrap()
}

fn reference(rule: &Rule, grid: Grid) -> Universe {
    universe(rule, grid, EngineKind::Reference, Backend::Portable, 1)
}

/// Every engine that can run the rule on the grid, on every backend, each with its name.
fn fast_paths(rule: &Rule, grid: Grid, threads: usize) -> Vec<(String, Universe)> {
    let factory = Factory::new(rule.clone(), grid, Settings::default()).unwrap();
    let engines = [EngineKind::Dense, EngineKind::Sparse]
        .into_iter()
        .filter(|&engine| factory.allows(engine).is_ok());
    let paths =
        engines.flat_map(|engine| Backend::available().map(move |backend| (engine, backend)));
    let named = |(engine, backend)| {
        let universe = universe(rule, grid, engine, backend, threads);
        (
            format!("{} on {grid:?}, {engine:?}, {backend:?}, {}", rule.label(), universe.kernel()),
            universe,
        )
    };
    paths.map(named).collect()
}

#[track_caller]
fn assert_same_cells(actual: &Universe, expected: &Universe, name: &str) {
    let (cells, wanted) = (actual.read(Rect::EVERYTHING), expected.read(Rect::EVERYTHING));
    let differs = |&(x, y, _): &(i64, i64, u8)| cells.get(x, y) != wanted.get(x, y);
    assert!(
        cells == wanted,
        "{name}: generation {} differs at {:?}",
        expected.generation(),
        cells.iter().chain(wanted.iter()).find(differs)
    );
    assert_eq!(actual.generation(), expected.generation(), "{name}");
    assert_eq!(actual.population(), expected.population(), "{name}");
    assert_eq!(actual.bbox(), expected.bbox(), "{name}");
}
