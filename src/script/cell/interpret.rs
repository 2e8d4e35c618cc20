//! Runs a rule function for every cell, in row order.

use std::cell::Cell;
use std::ops::Range;

use mlua::{Lua, Value};

use super::query::{Asked, Query, probability};
use super::{RuleFunction, draw_to_unit};
use crate::base::random::RowDraws;
use crate::base::{Cancel, Grid, Result};
use crate::engine::Universe;
use crate::kernel::bytes::Padded;
use crate::rule::Offset;
use crate::script::sandbox::{Failure, Halt, Sandbox, raise};

const BATCH_CELLS: usize = 4096;
/// A rule may ask for every neighbour, and each gets an array as long as the batch.
const BATCH_ANSWERS: usize = 1 << 20;
/// Neighbourhoods are drawn in errors up to this range.
const RANGE_DRAWN: u32 = 7;
/// Sets the interpreter's `math.random` apart from that of the hooks.
const RANDOM_OCCASION: u64 = u64::MAX;

/// Cells that follow each other in row order.
struct Batch<'a> {
    rule: &'a RuleFunction,
    board: &'a Padded<'a>,
    cells: Range<usize>,
    seed: u64,
    generation: u64,
    /// The cell that drew last, counted from 1, and how often it has.
    drawn: Cell<(usize, u32)>,
}

impl Batch<'_> {
    /// The x and y of the cell that Lua calls `at`.
    fn position(&self, at: usize) -> (usize, usize) {
        let index = self.cells.start + at - 1;
        (index % self.board.width, index / self.board.width)
    }

    /// The batch row by row, as y and columns.
    fn rows(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let (Range { start, end }, width) = (self.cells.clone(), self.board.width);
        (start / width..end.div_ceil(width))
            .map(move |y| (y, start.saturating_sub(y * width)..(end - y * width).min(width)))
    }

    /// The states at `offset` from `length` cells, starting with (`x`, `y`).
    fn states(&self, x: usize, y: usize, offset: Offset, length: usize) -> &[u8] {
        let Padded { cells, margin, stride, .. } = *self.board;
        let shifted = |place: usize, by: i32| (place + margin).wrapping_add_signed(by as isize);
        &cells[shifted(y, offset.dy) * stride + shifted(x, offset.dx)..][..length]
    }

    /// For each cell, the total weight of its neighbours, by a sliding window over each span.
    fn totals(&self, weight: impl Fn(u8) -> u32) -> Vec<u32> {
        let mut totals = vec![0; self.cells.len()];
        let mut done = 0;
        for (y, columns) in self.rows() {
            for span in self.rule.lattice.neighborhood.spans() {
                let rest = (span.last - span.first) as usize;
                let first = Offset::new(span.first, span.dy);
                let states = self.states(columns.start, y, first, columns.len() + rest);
                let mut window: u32 = states[..rest].iter().map(|&state| weight(state)).sum();
                let edges = states.iter().zip(&states[rest..]);
                for (total, (&leaving, &entering)) in totals[done..].iter_mut().zip(edges) {
                    window += weight(entering);
                    *total += window;
                    window -= weight(leaving);
                }
            }
            done += columns.len();
        }
        totals
    }

    /// Each cell's answer: a string of bytes if they fit, because Lua unpacks that fastest.
    fn column(&self, lua: &Lua, asked: &Asked) -> mlua::Result<Value> {
        let answers: Vec<u32> = match self.rule.lattice.query(asked).map_err(raise)? {
            Query::State(offset) => {
                let rows = self.rows().map(|(y, x)| self.states(x.start, y, offset, x.len()));
                return lua.create_string(rows.collect::<Vec<_>>().concat()).map(Value::String);
            }
            Query::Count(counted) => self.totals(|state| u32::from(state == counted)),
            Query::Sum => self.totals(u32::from),
            Query::X => self.rows().flat_map(|(_, columns)| columns.map(|x| x as u32)).collect(),
            Query::Y => self.rows().flat_map(|(y, x)| x.map(move |_| y as u32)).collect(),
            // The cell has these without asking for a column.
            Query::Generation | Query::Chance(_) | Query::Random => Vec::new(),
        };
        if answers.iter().fold(0, |bits, answer| bits | answer) > 255 {
            return lua.create_sequence_from(answers).map(Value::Table);
        }
        let bytes: Vec<u8> = answers.iter().map(|&answer| answer as u8).collect();
        lua.create_string(bytes).map(Value::String)
    }

    fn draw(&self, (at, is_chance, argument): (usize, bool, Value)) -> mlua::Result<Value> {
        let chance = is_chance.then(|| probability(&argument)).transpose().map_err(raise)?;
        let (last, draws) = self.drawn.get();
        let number = if last == at { draws } else { 0 };
        self.drawn.set((at, number.wrapping_add(1)));
        let (x, y) = self.position(at);
        let draw = RowDraws::new(self.seed, self.generation, y as i64, number).at(x as i64);
        Ok(chance.map_or(Value::Number(draw_to_unit(draw)), |p| Value::Boolean(p.accepts(draw))))
    }

    fn run(&self, sandbox: &Sandbox, next: &mut [u8]) -> Result<Result<(), Failure>> {
        let result = sandbox.own(sandbox.lua.scope(|scope| {
            let column = scope.create_function(|lua, asked| self.column(lua, &asked))?;
            let draw = scope.create_function(|_, arguments| self.draw(arguments))?;
            let arguments = (self.cells.len(), self.generation as i64, column, draw);
            Ok(sandbox.call(&self.rule.run_batch, arguments))
        }))?;
        Ok(result.and_then(|result| match result {
            Value::String(states) => {
                next.copy_from_slice(&states.as_bytes());
                Ok(())
            }
            other => {
                let returned = other.as_table().and_then(|wrapper| wrapper.raw_get(1).ok());
                Err(self.rule.not_a_state(sandbox, &returned.unwrap_or(Value::Nil)))
            }
        }))
    }

    fn describe_cell(&self, at: usize) -> String {
        let (lattice, (x, y)) = (&self.rule.lattice, self.position(at));
        let range = lattice.neighborhood.range().min(RANGE_DRAWN) as i32;
        let width = (lattice.states - 1).to_string().len();
        let show = |offset| match lattice.sees(offset) {
            true => format!("{:width$}", self.states(x, y, offset, 1)[0]),
            false => format!("{:>width$}", "."),
        };
        let row =
            |dy| Vec::from_iter((-range..=range).map(|dx| show(Offset::new(dx, dy)))).join(" ");
        let rows = Vec::from_iter((-range..=range).map(row)).join("\n");
        let generation = self.generation;
        format!(
            "this happens at ({x}, {y}) in generation {generation}, in the neighbourhood\n{rows}"
        )
    }
}

impl RuleFunction {
    /// Runs one generation, unless it is cancelled.
    pub(in crate::script) fn step(
        &self,
        sandbox: &Sandbox,
        universe: &mut Universe,
        cancel: &Cancel,
    ) -> Result<bool> {
        let (seed, generation) = (universe.settings().seed, universe.generation().wrapping_u64());
        let neighborhood = &self.lattice.neighborhood;
        let size = (BATCH_ANSWERS / neighborhood.size()).clamp(1, BATCH_CELLS);
        let meter = sandbox.meter();
        sandbox.reseed(&[RANDOM_OCCASION, generation]);
        meter.start(cancel);
        let (grid, before) = (universe.grid(), universe.generation().clone());
        universe.step_with(|board, next| {
            // A function may look farther than the rule that it was compiled to.
            let margin = neighborhood.range() as usize;
            let wider = (board.margin < margin).then(|| with_margin(&board, grid, margin));
            let stride = board.width + 2 * margin;
            let board = match &wider {
                Some(cells) => Padded { cells, margin, stride, ..board },
                None => board,
            };
            for (index, next) in next.chunks_mut(size).enumerate() {
                let cells = index * size..index * size + next.len();
                let drawn = Cell::default();
                let batch = Batch { rule: self, board: &board, cells, seed, generation, drawn };
                meter.renew();
                if let Err(failure) = batch.run(sandbox, next)? {
                    if matches!(meter.halted(), Some(Halt::Cancelled)) {
                        return Ok(false);
                    }
                    let at: usize = self.current_cell.call(()).unwrap_or(1);
                    return Err(sandbox
                        .report(failure)
                        .help(batch.describe_cell(at.min(next.len()))));
                }
            }
            Ok(true)
        })?;
        Ok(*universe.generation() != before)
    }
}

fn with_margin(board: &Padded<'_>, grid: Grid, margin: usize) -> Vec<u8> {
    let state_at = |(x, y): (i64, i64)| {
        board.cells[(y as usize + board.margin) * board.stride + x as usize + board.margin]
    };
    let seen = grid.rect().grown(margin as u64);
    let row = |y| (seen.x..seen.right()).map(move |x| grid.resolve(x, y).map_or(0, state_at));
    (seen.y..seen.bottom()).flat_map(row).collect()
}
