//! `--engine auto`: moving a run to whichever engine is faster at it.
//!
//! Each grid has a steady engine, whose cost per tile hardly depends on the pattern, and a
//! specialist, which is far faster on some patterns and far slower on others: dense and sparse on a
//! finite grid, sparse and HashLife on the plane. A run is timed in turns. The specialist gets one
//! when that would cost little beside the work ahead, and keeps the run until it has fallen too far
//! behind what the steady engine would do. Timing decides only the engine, never a cell.

use std::time::{Duration, Instant};

use crate::base::random::Random;
use crate::base::{Cancel, Count, EngineKind, ErrorKind, Rect, Result};
use crate::cells::TILE;
use crate::engine::Engine;
use crate::engine::factory::Factory;
use crate::engine::sparse::HALO;
use crate::pattern::Pattern;

// All times are in seconds.
const SHORTEST_TURN: f64 = 0.002;
/// Time enough for HashLife to show what it can do, and too short to be felt as a stall.
const GENEROUS_TURN: f64 = 0.25;
/// Roughly what moving a tile to another engine takes.
const MOVE_PER_TILE: f64 = 3e-6;
/// Roughly what building the kernel of a table of many states takes.
const BUILD_FOR_A_TABLE: f64 = 0.01;
/// What a generation of a tile is assumed to take until that has been measured: under a rule that
/// reads a bit of each neighbour, and under a table of many states.
const STEP_PER_TILE: [f64; 2] = [1e-7, 1e-5];
/// A pattern with fewer cells in its average tile is a design, and no soup.
const THIN: u64 = 512;
/// With no more cells than this many thin tiles, it is not worth a kernel even if it is a soup.
const FEW_TILES: usize = 32;
/// The share of a run that may go to turns that do not pay.
const STAKE: f64 = 1.0 / 16.0;
/// The same for a design, on which HashLife is seldom half as fast as tiles and often 20 times.
const STAKE_ON_A_DESIGN: f64 = 1.0 / 3.0;
/// Smaller finite grids gain too little from skipping to repay reading the clock.
const FEWEST_TILES: u128 = 32;
/// How many places of a finite grid are watched to see if it has settled, and how many tiles at each.
const WATCHED: (usize, u64) = (6, 8);
/// Tiles cost several times what the dense engine does, so at most this share may be active.
const SETTLED: f64 = 0.15;

pub(in crate::engine) struct Chooser {
    steady: EngineKind,
    specialist: EngineKind,
    step_per_tile: f64,
    turn: Turn,
    /// Stepping time in all.
    total: f64,
    /// How far the specialist has fallen behind since it last was ahead.
    loss: f64,
    /// Whether the pattern was thin when the run began. A soup only becomes so.
    is_a_design: bool,
}

#[derive(Default)]
struct Turn {
    length: f64,
    used: f64,
    generations: f64,
    /// Whether the engine is still finding out what it can skip.
    is_warm_up: bool,
}

impl Chooser {
    /// `None` if there is nothing to choose from.
    pub fn new(factory: &Factory, steady: EngineKind) -> Option<Chooser> {
        let specialist = match steady {
            EngineKind::Dense if factory.grid.rect().area() >= FEWEST_TILES * 64 * 64 => {
                EngineKind::Sparse
            }
            EngineKind::Sparse => EngineKind::HashLife,
            _ => return None,
        };
        let turn = Turn { length: SHORTEST_TURN, ..Turn::default() };
        (factory.settings.engine == EngineKind::Auto && factory.allows(specialist).is_ok())
            .then_some(Chooser {
                steady,
                specialist,
                step_per_tile: STEP_PER_TILE[usize::from(is_a_large_table(factory))],
                turn,
                total: 0.0,
                loss: 0.0,
                is_a_design: false,
            })
    }

    /// Whether `pattern` should start on HashLife: a tree is one already, and a thin design under
    /// a large table would fill many slow tiles with little.
    pub fn starts_on_hashlife(&self, factory: &Factory, pattern: &Pattern) -> bool {
        let is_thin = || {
            pattern.flatten(0).is_ok_and(|cells| {
                cells.population() < THIN * cells.tiles().count().max(FEW_TILES) as u64
            })
        };
        self.specialist == EngineKind::HashLife
            && (pattern.is_tree() || is_a_large_table(factory) && is_thin())
    }

    /// To be called when a pattern was loaded straight into the specialist.
    pub fn start_on_specialist(&mut self) {
        self.turn = Turn { is_warm_up: true, ..Turn::default() };
    }

    pub fn advance(
        &mut self,
        factory: &Factory,
        engine: &mut Box<dyn Engine>,
        generation: &mut Count,
        target: &Count,
        cancel: &Cancel,
    ) -> Result<()> {
        if self.total == 0.0 && self.specialist == EngineKind::HashLife && *generation < *target {
            self.is_a_design = engine.population() < THIN.saturating_mul(engine.tiles()).into();
        }
        while *generation < *target && !cancel.is_cancelled() {
            if self.turn.used >= self.turn.length {
                self.start_turn(factory, engine, generation, target, cancel)?;
            }
            let (before, start) = (generation.clone(), Instant::now());
            let end = start + Duration::from_secs_f64(self.turn.length - self.turn.used);
            let outcome = engine.advance(generation, target, &cancel.until(end));
            let elapsed = start.elapsed().as_secs_f64();
            self.turn.generations += generation.saturating_sub(&before).to_f64();
            self.turn.used += elapsed;
            self.total += elapsed;
            if let Err(error) = outcome {
                let may_fit_elsewhere =
                    error.kind() == ErrorKind::MemoryLimit && engine.kind() == self.specialist;
                if !may_fit_elsewhere || move_to(self.steady, factory, engine).is_err() {
                    return Err(error);
                }
                self.turn = Turn { length: self.total, ..Turn::default() };
            }
        }
        Ok(())
    }

    /// Judges the turn that ended, perhaps moves the run, and sets the next turn's length.
    fn start_turn(
        &mut self,
        factory: &Factory,
        engine: &mut Box<dyn Engine>,
        generation: &mut Count,
        target: &Count,
        cancel: &Cancel,
    ) -> Result<()> {
        let Turn { used, generations, is_warm_up, .. } = std::mem::take(&mut self.turn);
        let is_finite = self.steady == EngineKind::Dense;
        let tiles = if is_finite {
            factory.grid.rect().area() as f64 / 4096.0
        } else {
            engine.tiles().max(1) as f64
        };
        let is_steady = engine.kind() == self.steady;
        if is_steady && generations > 0.0 {
            self.step_per_tile = used / generations / tiles;
        }
        let (steady_step, moving) = (self.step_per_tile * tiles, MOVE_PER_TILE * tiles);
        if !is_steady && !is_warm_up {
            self.loss = (self.loss + used - generations * steady_step).max(0.0);
        }
        // A run that comes in small pieces is assumed to go on for as long again.
        let asked = steady_step * target.saturating_sub(generation).to_f64();
        let ahead = asked.max(self.total);
        let stake =
            (STAKE * ahead).max(if self.is_a_design { STAKE_ON_A_DESIGN * asked } else { 0.0 });
        let leaving = moving + if is_a_large_table(factory) { BUILD_FOR_A_TABLE } else { 0.0 };
        let (patience, trial) = if is_finite {
            (0.0, 3.0 * HALO as f64 * steady_step)
        } else {
            let patience = stake.min(GENEROUS_TURN.max(self.total / 4.0)).max(2.0 * leaving);
            (patience, patience - if is_steady { 0.0 } else { self.loss })
        };

        let mut length = trial;
        if is_steady {
            let is_promising = match is_finite {
                true => {
                    ahead > 3.0 * (moving + trial)
                        && is_settled(factory, &mut **engine, generation, target, cancel)?
                }
                // The first moments of a large pattern say little about its pace.
                false => self.total > 4.0 * moving && stake > 2.0 * moving + SHORTEST_TURN,
            };
            if is_promising && move_to(self.specialist, factory, engine).is_ok() {
                (self.loss, self.turn.is_warm_up) = (0.0, is_finite);
            } else {
                length = (self.total / 2.0).max(SHORTEST_TURN);
            }
        } else if self.loss > patience
            && ahead > 4.0 * leaving
            && move_to(self.steady, factory, engine).is_ok()
        {
            // If the steady engine would take ages, the specialist is the only hope, and is soon tried again.
            let is_hopeless = !is_finite && STAKE * STAKE * ahead > self.total;
            let wasted = self.loss + 2.0 * moving + if is_finite { trial } else { 0.0 };
            length = wasted * if is_hopeless { 3.0 } else { 1.0 / STAKE };
        }
        self.turn.length = length.clamp(SHORTEST_TURN, 3600.0);
        Ok(())
    }
}

fn is_a_large_table(factory: &Factory) -> bool {
    factory.running.states() > 4 && factory.running.as_table().is_none()
}

/// Advances a few generations, to see how many of some tiles at random are back where they were.
fn is_settled(
    factory: &Factory,
    engine: &mut dyn Engine,
    generation: &mut Count,
    target: &Count,
    cancel: &Cancel,
) -> Result<bool> {
    let (grid, mut random, side) =
        (factory.grid.rect(), Random::new(generation.wrapping_u64()), TILE as u64);
    let mut start = |length: u64, size: u64| {
        (random.below(length.saturating_sub(size) / side + 1) * side) as i64
    };
    let width = WATCHED.1 * side;
    let places = [(); WATCHED.0].map(|()| {
        Rect::new(start(grid.width, width), start(grid.height, side), width, side).intersect(grid)
    });
    let before = places.map(|place| engine.read(place));
    let later = (&*generation + &Count::from(HALO as u64)).min(target.clone());
    engine.advance(generation, &later, cancel)?;

    let mut changes = Vec::new();
    for (place, before) in places.iter().zip(before) {
        let after = engine.read(*place);
        changes.extend(
            (place.x..place.right())
                .step_by(TILE)
                .map(|x| before.tile(x, place.y) != after.tile(x, place.y)),
        );
    }
    Ok(*generation == later
        && changes.iter().filter(|&&changed| changed).count() as f64
            <= SETTLED * changes.len() as f64)
}

/// If it fails, for want of memory or of coordinates, `engine` stays as it is.
fn move_to(kind: EngineKind, factory: &Factory, engine: &mut Box<dyn Engine>) -> Result<()> {
    // For a moment there are three copies of the cells, at up to a kilobyte a tile each.
    let limit = factory.settings.memory_limit();
    crate::base::memory::check(u128::from(engine.tiles()) * 3072, limit, || {
        "moving to another engine".into()
    })?;
    let pattern = engine.export();
    *engine = if kind == EngineKind::HashLife {
        factory.hashlife(&pattern)?
    } else {
        let (mut moved, cells) = (factory.build(kind)?, pattern.flatten(limit)?);
        moved.check_room(&cells)?;
        moved.overlay(&cells);
        moved
    };
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Grid, Settings, Topology};
    use crate::cells::Cells;
    use crate::rule::Rule;

    /// The engine after each turn of a long run, given as its seconds and generations in place of
    /// the clock's.
    fn choices(rule: &str, grid: Grid, cells: Cells, turns: &[(f64, f64)]) -> Vec<EngineKind> {
        let factory = Factory::new(Rule::parse(rule).unwrap(), grid, Settings::default()).unwrap();
        let mut engine = factory.first_engine().unwrap();
        engine.overlay(&cells);
        let mut chooser = Chooser::new(&factory, engine.kind()).unwrap();
        let (mut generation, target, cancel) = (Count::default(), 1_000_000.into(), Cancel::new());
        let choose = |&(used, generations)| {
            (chooser.turn.used, chooser.turn.generations) = (used, generations);
            chooser.total += used;
            chooser.start_turn(&factory, &mut engine, &mut generation, &target, &cancel).unwrap();
            engine.kind()
        };
        turns.iter().map(choose).collect()
    }

    #[test]
    fn the_specialist_keeps_a_run_until_it_has_fallen_far_behind() {
        use EngineKind::{Dense, HashLife, Sparse};
        let blinker = || (5..8).map(|x| (x, 5, 1)).collect();
        let (usual, fast, slow) = ((0.01, 100.0), (0.01, 1e4), (0.01, 1.0));
        let plane = choices("Life", Grid::UNBOUNDED, blinker(), &[usual, fast, slow, (1.0, 1.0)]);
        assert_eq!(plane, [HashLife, HashLife, HashLife, Sparse]);

        // The first turn on tiles is not held against them.
        let torus = Grid::new(Topology::Torus, 512, 512).unwrap();
        let settled = choices("Life", torus, blinker(), &[usual, slow, fast, slow]);
        assert_eq!(settled, [Sparse, Sparse, Sparse, Dense]);
        let scattered = (0..256).map(|at| (at % 16 * 32, at / 16 * 32, 1)).collect();
        assert_eq!(choices("Gnarl", torus, scattered, &[usual]), [Dense]);
    }
}
