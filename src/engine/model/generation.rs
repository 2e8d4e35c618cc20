//! Running a model's passes: many generations in one sweep if all goes well, else one by one.

use std::cell::Cell;
use std::sync::Arc;

use super::ModelGrid;
use super::board::{Joins, is_large};
use super::plane::Plane;
use super::schemes::Scheme;
use super::stage::Stage;
use super::sweep::{self, Sweep, Task};
use super::tour::{Route, Visitor};
use crate::base::random::derive;
use crate::base::{Cancel, EngineKind, ErrorKind, Result};
use crate::engine::threads;
use crate::rule::{Pass, Update};

/// What a sweep's rings may take of a core's cache. A smaller grid needs none.
const CACHE_BYTES: usize = 400 << 10;
const MOST_GENERATIONS: u64 = 16;
/// The bytes of a generation that repay handing them to another thread.
const WORTH_A_THREAD: u64 = 1 << 18;

type Prepared = (Sweep, Vec<sweep::Scratch>);

#[derive(Default)]
pub(super) struct Passes {
    /// For each, one of these two, unless it goes cell by cell.
    compiled: Vec<Option<(Stage, Prepared)>>,
    pub schemes: Vec<Option<Scheme>>,
    /// Sweeps of all of them, for 1, 2, 4 and more generations, if they can share one.
    joint: Vec<Prepared>,
}

impl Passes {
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.compiled.iter().flatten().map(|(stage, _)| stage)
    }
}

/// The layers that have been replaced, with the planes that they had.
pub(super) type Replaced = Vec<(usize, Plane)>;

impl ModelGrid {
    fn seed_of(&self, pass: usize) -> u64 {
        if pass == 0 { self.settings.seed } else { derive(self.settings.seed, &[pass as u64]) }
    }

    pub(super) fn threads(&self) -> usize {
        threads::share(self.settings.threads, self.bytes() as u64, WORTH_A_THREAD)
    }

    fn bytes(&self) -> usize {
        let board = self.board.borrow();
        board.width * board.height * (1 + 8 * board.model.fields.len())
    }

    /// Brings the stages up to date with the model and the board.
    pub(super) fn compile(&mut self) -> Result<()> {
        let (runs_kernels, threads, bytes, mut room) =
            (self.runs_kernels(), self.threads(), self.bytes(), self.room);
        let (model, mut schemes) = (
            Arc::clone(&self.board.get_mut().model),
            std::mem::take(&mut self.passes.schemes).into_iter(),
        );
        self.passes.schemes = model
            .passes
            .iter()
            .map(|pass| self.scheme_for(pass, schemes.next().flatten()))
            .collect();
        let (board, Passes { compiled, joint, .. }) = (self.board.get_mut(), &mut self.passes);
        let mut has_changed = false;
        compiled.resize_with(model.passes.len(), || None);
        for (pass, own) in model.passes.iter().zip(&mut *compiled) {
            match (
                pass.formula
                    .as_ref()
                    .filter(|_| runs_kernels && pass.update == Update::Synchronous),
                &mut *own,
            ) {
                (Some(formula), Some((stage, _)))
                    if formula.has_the_graph_of(&stage.formula) && stage.suits(board) =>
                {
                    stage.retune(formula)
                }
                (None, None) => {}
                (formula, _) => {
                    (*own, has_changed) = (None, true);
                    joint.clear();
                    let Some(formula) = formula else { continue };
                    let written =
                        (0..model.layers()).filter(|&layer| formula.changes(layer)).collect();
                    let stage = Stage::new(formula, written, board, self.settings, &mut room)?;
                    let sweep = Sweep::new(&[&stage], 1, model.layers());
                    *own = Some((stage, (sweep, Vec::new())));
                }
            }
        }
        let stages: Option<Vec<&Stage>> = compiled
            .iter()
            .map(|own| own.as_ref().map(|(stage, _)| stage).filter(|stage| !stage.has_transforms()))
            .collect();
        if let Some(stages) = stages
            .filter(|stages| has_changed && !stages.is_empty() && board.joins != Joins::Skewed)
        {
            for generations in (0..=MOST_GENERATIONS.ilog2()).map(|doubling| 1 << doubling) {
                let sweep = Sweep::new(&stages, generations, model.layers());
                let (is_thin, is_cached) = (
                    8 * sweep.overlap() as usize <= board.height / threads,
                    sweep.ring_bytes(board) <= CACHE_BYTES,
                );
                if !is_thin || (generations > 1 && (!is_cached || bytes <= CACHE_BYTES)) {
                    break;
                }
                joint.push((sweep, Vec::new()));
            }
        }
        Ok(())
    }

    fn follow_large_ints(&mut self) -> Result<()> {
        let board = self.board.get_mut();
        if !board.has_large_ints || self.passes.stages().all(|stage| stage.suits(board)) {
            Ok(())
        } else {
            self.compile()
        }
    }

    /// Runs at least one generation and at most `most`, and returns how many. After an error the
    /// board is as it was.
    pub(super) fn step(&mut self, generation: u64, most: u64, cancel: &Cancel) -> Result<u64> {
        self.follow_large_ints()?;
        if let Some(last) = self.passes.joint.len().checked_sub(1) {
            let doublings = last.min(most.ilog2() as usize);
            match self.run_together(doublings, generation, cancel) {
                Err(error) if error.kind() != ErrorKind::Interrupted => {}
                done => return done.map(|()| 1 << doublings),
            }
        }
        let (model, mut replaced) = (Arc::clone(&self.board.get_mut().model), Replaced::new());
        let outcome = model.passes.iter().enumerate().try_for_each(|(number, pass)| {
            if pass.update != Update::Synchronous {
                let (mut scheme, moment) =
                    (self.passes.schemes[number].take(), (self.seed_of(number), generation));
                let outcome = self.run_scheme(pass, scheme.as_mut(), moment, cancel, &mut replaced);
                self.passes.schemes[number] = scheme;
                return outcome;
            }
            self.follow_large_ints()?;
            let mut compiled = self.passes.compiled[number].take();
            let kernel = compiled.as_mut().map(|(stage, prepared)| (stage, prepared));
            let outcome = self.run_alone(
                pass,
                kernel,
                (self.seed_of(number), generation),
                cancel,
                &mut replaced,
            );
            self.passes.compiled[number] = compiled;
            outcome
        });
        self.settle(replaced, outcome).map(|()| 1)
    }

    /// Applies a function that is none of the model's passes.
    pub fn map(&mut self, pass: &Pass, seed: u64, generation: u64, cancel: &Cancel) -> Result<()> {
        let (layers, mut replaced) = (self.board.get_mut().model.layers(), Replaced::new());
        let written = |formula: &crate::rule::ir::Formula| {
            (0..layers).filter(|&layer| formula.changes(layer)).collect()
        };
        let mut stage = self.other_stage(pass, written)?;
        let mut prepared =
            stage.as_ref().map(|stage| (Sweep::new(&[stage], 1, layers), Vec::new()));
        let outcome = self.run_alone(
            pass,
            stage.as_mut().zip(prepared.as_mut()),
            (seed, generation),
            cancel,
            &mut replaced,
        );
        self.keep_other(stage);
        self.settle(replaced, outcome)
    }

    /// Keeps the new planes, or after an error goes back to the old ones.
    fn settle(&mut self, replaced: Replaced, outcome: Result<()>) -> Result<()> {
        let board = self.board.get_mut();
        for (layer, old) in replaced {
            let unused = if outcome.is_ok() { old } else { board.replace(layer, old) };
            board.give_back(layer, unused);
        }
        outcome
    }

    /// Has `fill` fill a new plane for each of `layers`, and puts those on the board if it succeeds.
    pub(super) fn rewrite(
        &mut self,
        layers: &[usize],
        replaced: &mut Replaced,
        fill: impl FnOnce(&super::Board, &mut [Plane]) -> Result<()>,
    ) -> Result<()> {
        let board = self.board.get_mut();
        let mut planes =
            layers.iter().map(|&layer| board.spare(layer)).collect::<Result<Vec<_>>>()?;
        board.fill_margins();
        let outcome = fill(board, &mut planes);
        for (&layer, plane) in layers.iter().zip(planes) {
            let unused = if outcome.is_ok() { board.replace(layer, plane) } else { plane };
            match outcome.is_ok() && replaced.iter().all(|&(own, _)| own != layer) {
                true => replaced.push((layer, unused)),
                false => board.give_back(layer, unused),
            }
        }
        outcome
    }

    fn run_together(&mut self, doublings: usize, generation: u64, cancel: &Cancel) -> Result<()> {
        let (mut passes, threads, mut replaced) =
            (std::mem::take(&mut self.passes), self.threads(), Replaced::new());
        let seeds = Vec::from_iter((0..passes.compiled.len()).map(|pass| self.seed_of(pass)));
        let (sweep, scratch) = &mut passes.joint[doublings];
        let outcome = self.rewrite(&sweep.written, &mut replaced, |board, planes| {
            let last = generation.wrapping_add((1 << doublings) - 1);
            passes
                .compiled
                .iter_mut()
                .flatten()
                .try_for_each(|(stage, _)| stage.prepare(board, last, threads))?;
            let stages =
                Vec::from_iter(passes.compiled.iter().flatten().map(|(stage, _)| stage).zip(seeds));
            sweep.run(
                Task { board, stages: &stages, generation, cancel },
                planes,
                threads,
                None,
                scratch,
            )
        });
        self.passes = passes;
        self.settle(replaced, outcome)
    }

    fn run_alone(
        &mut self,
        pass: &Pass,
        kernel: Option<(&mut Stage, &mut Prepared)>,
        (seed, generation): (u64, u64),
        cancel: &Cancel,
        replaced: &mut Replaced,
    ) -> Result<()> {
        let (model, threads, settings) =
            (Arc::clone(&self.board.get_mut().model), self.threads(), self.settings);
        let (simd, has_grown) = (self.convolving(), Cell::new(false));
        let note = |outputs: &[u64]| {
            has_grown.update(|before| {
                before
                    || (1..outputs.len())
                        .any(|layer| is_large(&model, layer, &outputs[layer..=layer]))
            })
        };
        let outcome = match kernel {
            Some((stage, (sweep, scratch))) => {
                self.rewrite(&sweep.written, replaced, |board, planes| {
                    stage.prepare(board, generation, settings.threads)?;
                    let (task, visitor) = (
                        Task { board, stages: &[(stage, seed)], generation, cancel },
                        Visitor::new(board, seed, generation, simd),
                    );
                    // Only this thread may call Lua, so a fault takes a second try.
                    sweep.run(task, planes, threads, None, scratch).or_else(|_| {
                        let mend = |x, y| {
                            pass.outputs(visitor.at(x, y), cancel).inspect(|outputs| note(outputs))
                        };
                        sweep.run(task, planes, 1, Some(&mend), scratch)
                    })
                })
            }
            None => {
                let layers = self.board.get_mut().layers();
                self.rewrite(&layers, replaced, |board, planes| {
                    let (rows, by_formula) = (
                        Vec::from_iter(0..board.height as i64),
                        settings.engine == EngineKind::Reference,
                    );
                    Visitor::new(board, seed, generation, simd).visit(
                        pass,
                        by_formula,
                        Route::along(&rows, board),
                        cancel,
                        &mut |x, y, outputs| {
                            note(outputs);
                            for (plane, &layer) in planes.iter_mut().zip(&layers) {
                                let shape = plane.shape;
                                shape.set(
                                    plane.rows_mut(board.rows_above() + y as usize, 1),
                                    x as isize,
                                    outputs[layer],
                                );
                            }
                        },
                    )
                })
            }
        };
        self.board.get_mut().has_large_ints |= has_grown.get();
        outcome
    }
}
