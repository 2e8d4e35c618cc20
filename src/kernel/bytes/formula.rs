//! A formula on a rectangle of states.

use super::Task;
use super::window_sum::{Term, WindowSum};
use crate::base::random::RowDraws;
use crate::base::{Grid, Result};
use crate::kernel::rows::{self, Input, Row, RowKernel};
use crate::rule::ir::{Formula, Source};
use crate::rule::{Offset, Place, Rule, Surroundings};
use crate::simd::lanes::CHUNK;
use crate::simd::{Backend, Vector};

pub(super) struct ByFormula {
    rule: Rule,
    formula: Formula,
    grid: Grid,
    pub kernel: RowKernel,
}

#[derive(Default)]
pub(super) struct Scratch {
    rows: rows::Scratch,
    /// For each input that is a count or sum: the running sums, and those of one row.
    windows: Vec<(WindowSum<u32, u32>, Vec<u32>)>,
}

impl ByFormula {
    /// `formula` must be that of `rule`.
    pub fn new(
        rule: &Rule,
        formula: &Formula,
        grid: Grid,
        width: usize,
        backend: Backend,
    ) -> ByFormula {
        let kernel = RowKernel::new(formula, grid, width, vec![0], backend);
        ByFormula { rule: rule.clone(), formula: formula.clone(), grid, kernel }
    }

    /// Takes over `rule` if it differs only in its inputs, and says whether it did.
    pub fn retune(&mut self, rule: &Rule) -> bool {
        let Some(formula) =
            rule.formula().filter(|formula| formula.has_the_graph_of(&self.formula))
        else {
            return false;
        };
        self.kernel.retune(formula.inputs());
        self.rule = rule.clone();
        true
    }

    #[inline(always)]
    pub fn step<V: Vector>(
        &self,
        task: Task<'_>,
        seed: u64,
        Scratch { rows, windows }: &mut Scratch,
    ) -> Result<()> {
        let Task { source, target, target_stride, origin: (left, top), generation, cancel } = task;
        let inputs = self.kernel.inputs();
        let has_totals = inputs.iter().any(|input| matches!(input, Input::Total(_)));
        windows.resize_with(if has_totals { inputs.len() } else { 0 }, Default::default);
        for (row, y) in (0..source.height).zip(top..) {
            for (input, (running, sums)) in inputs.iter().zip(&mut *windows) {
                let term = match *input {
                    Input::Total(Source::Count(state)) => Term::OneIf(state),
                    Input::Total(_) => Term::State,
                    Input::Row { .. } => continue,
                };
                let with_center = running.row::<V>(&source, self.formula.neighborhood(), term, row);
                sums.resize(source.width + 2 * CHUNK, 0);
                for ((sum, all), &state) in
                    sums.iter_mut().zip(with_center).zip(source.row(row, Offset::CENTER))
                {
                    *sum = all - term.of::<u32>(state);
                }
            }
            let line = |number: usize, input| match input {
                Input::Row { dy, .. } => (
                    source.cells,
                    source.index(0, row).wrapping_add_signed(dy as isize * source.stride as isize),
                ),
                Input::Total(_) => (bytemuck::cast_slice(&windows[number].1), 0),
            };
            let target = &mut target[row * target_stride..];
            self.kernel.run(
                Row { x: left, y, cells: source.width, generation, seed, cancel },
                line,
                &mut [target],
                rows,
            )?;
            for &column in &rows.faults {
                let x = left + column as i64;
                let state_at = |offset: Offset| source.row(row, offset)[column];
                let draw = |number| RowDraws::new(seed, generation, y, number).at(x);
                let place = Place::on(self.grid, x, y, generation);
                target[column] = self.rule.next_state_of(
                    &Surroundings { state_at: &state_at, draw: &draw, place },
                    cancel,
                )?;
            }
        }
        Ok(())
    }
}
