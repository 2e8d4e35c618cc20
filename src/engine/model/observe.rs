//! Looking at a board with a function that changes nothing: a colour, or what is to be added up.

use bytemuck::{cast_slice, cast_slice_mut};

use super::ModelGrid;
use super::stage::{self, Stage};
use super::tour::{Route, Visitor};
use crate::base::{Cancel, EngineKind, Result, Simd};
use crate::kernel::rows::Row;
use crate::rule::Pass;
use crate::rule::ir::Formula;
use crate::simd::Backend;
use crate::simd::lanes::CHUNK;

const OTHERS_KEPT: usize = 8;

/// What to look with, and at which rows.
pub(crate) struct Observation<'a> {
    pub pass: &'a Pass,
    /// How many numbers it gives for a cell.
    pub results: usize,
    pub seed: u64,
    pub rows: &'a [i64],
    pub cancel: &'a Cancel,
}

impl ModelGrid {
    /// How a cell that is visited gets its convolutions.
    pub(super) fn convolving(&self) -> Option<(Simd, Backend)> {
        (self.settings.engine != EngineKind::Reference)
            .then_some((self.settings.simd, self.backend))
    }

    /// `None` if it goes cell by cell. A hook makes its functions anew, but often with one formula.
    pub(super) fn other_stage(
        &self,
        pass: &Pass,
        written: impl FnOnce(&Formula) -> Vec<usize>,
    ) -> Result<Option<Stage>> {
        let Some(formula) = pass.formula.as_ref().filter(|_| self.runs_kernels()) else {
            return Ok(None);
        };
        let (board, mut others, written) =
            (self.board.borrow(), self.others.borrow_mut(), written(formula));
        others.retain(|stage| stage.suits(&board));
        let is_alike = |stage: &Stage| {
            stage.written == written
                && (stage.formula.has_the_graph_of(formula) || stage.formula == *formula)
        };
        let Some(place) = others.iter().position(is_alike) else {
            return Stage::new(formula, written, &board, self.settings, &mut self.room.clone())
                .map(Some);
        };
        let mut stage = others.remove(place);
        stage.retune(formula);
        Ok(Some(stage))
    }

    pub(super) fn keep_other(&self, stage: Option<Stage>) {
        let mut others = self.others.borrow_mut();
        // Their buffers are large, so only one with a transform is kept.
        if stage.as_ref().is_some_and(Stage::has_transforms) {
            others.retain(|other| !other.has_transforms());
        }
        others.splice(..0, stage);
        others.truncate(OTHERS_KEPT);
    }

    /// Calls `take` with each row's y, and with each of its results for every cell.
    pub fn observe(
        &self,
        observation: &Observation<'_>,
        generation: u64,
        take: &mut dyn FnMut(i64, &[&[f64]]),
    ) -> Result<()> {
        let &Observation { pass, results, seed, rows, cancel } = observation;
        self.board.borrow_mut().fill_margins();
        let (mut stage, board) =
            (self.other_stage(pass, |_| (1..=results).collect())?, self.board.borrow());
        let (visitor, width) =
            (Visitor::new(&board, seed, generation, self.convolving()), board.width);
        let mut lines = vec![vec![0u64; width.next_multiple_of(CHUNK)]; results];
        let mut hand_over = |y, lines: &[Vec<u64>]| {
            take(y, &Vec::from_iter(lines.iter().map(|line| cast_slice(&line[..width]))))
        };
        let put = |lines: &mut [Vec<u64>], x: usize, outputs: &[u64]| {
            lines.iter_mut().zip(&outputs[1..]).for_each(|(line, &bits)| line[x] = bits)
        };
        let Some(compiled) = &mut stage else {
            return visitor.visit(
                pass,
                self.settings.engine == EngineKind::Reference,
                Route::along(rows, &board),
                cancel,
                &mut |x, y, outputs| {
                    put(&mut lines, x as usize, outputs);
                    if x as usize + 1 == width {
                        hand_over(y, &lines);
                    }
                },
            );
        };
        let mut scratch = stage::Scratch::default();
        compiled.prepare(&board, generation, self.settings.threads)?;
        scratch.start(compiled);
        for &y in rows {
            let mut targets = Vec::from_iter(lines.iter_mut().map(|line| cast_slice_mut(line)));
            let row = Row { x: 0, y, cells: width, generation, seed, cancel };
            compiled.run(row, y, |layer, y| board.line(layer, y), &mut targets, &mut scratch)?;
            for &x in &scratch.rows.faults {
                put(&mut lines, x, &pass.outputs(visitor.at(x as i64, y), cancel)?);
            }
            hand_over(y, &lines);
        }
        self.keep_other(stage);
        Ok(())
    }
}
