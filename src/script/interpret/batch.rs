//! Runs a rule function for every cell, in row order.

use std::cell::Cell;
use std::ops::Range;

use mlua::{Function, Lua, MultiValue, Value};

use super::query::{Asked, Query, probability};
use super::{RuleFunction, draw_to_unit};
use crate::base::random::RowDraws;
use crate::base::{Cancel, Error, Lattice, Padded, Result};
use crate::rule::{Generation, Offset, Place};
use crate::script::sandbox::{Failure, Halt, raise};

pub(super) const BATCH_CELLS: usize = 4096;
/// A rule may ask for every neighbour, and each gets an array as long as the batch.
const BATCH_ANSWERS: usize = 1 << 20;
/// Sets the interpreter's `math.random` apart from that of the hooks.
pub(super) const RANDOM_OCCASION: u64 = u64::MAX;

/// Cells that follow each other in row order.
struct Batch<'a> {
    rule: &'a RuleFunction,
    functions: &'a (Function, Function),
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
        self.board.cells_from((x, y), (offset.dx, offset.dy), length)
    }

    /// For each cell, the total weight of its neighbours, by a sliding window over each span.
    fn totals(&self, is_upturned: bool, weight: impl Fn(u8) -> u32) -> Vec<u32> {
        let mut totals = vec![0; self.cells.len()];
        let mut done = 0;
        for (y, columns) in self.rows() {
            for span in self.rule.scope.neighborhood.spans() {
                let rest = (span.last - span.first) as usize;
                let first = Offset::new(span.first, span.dy).upturned(is_upturned);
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

    /// For each cell, what `answers` gives it if all cells are the way up that it is.
    fn either_way_up<T: Copy>(&self, answers: impl Fn(bool) -> Vec<T>) -> Vec<T> {
        let (lattice, mut own) = (self.rule.scope.lattice, answers(false));
        if lattice == Lattice::Triangular {
            let cells =
                self.rows().flat_map(|(y, columns)| columns.map(move |x| (x as i64, y as i64)));
            for ((own, upturned), (x, y)) in own.iter_mut().zip(answers(true)).zip(cells) {
                *own = if lattice.is_upturned(x, y) { upturned } else { *own };
            }
        }
        own
    }

    /// Each cell's answer: a string of bytes if they fit, because Lua unpacks that fastest.
    fn column(&self, lua: &Lua, asked: &Asked) -> mlua::Result<Value> {
        let answers: Vec<u32> = match self.rule.scope.query(asked).map_err(raise)? {
            Query::State(offset) => {
                let states = self.either_way_up(|is_upturned| {
                    let row = |(y, x): (_, Range<_>)| {
                        self.states(x.start, y, offset.upturned(is_upturned), x.len())
                    };
                    Vec::from_iter(self.rows().map(row)).concat()
                });
                return lua.create_string(states).map(Value::String);
            }
            Query::Count(counted) => {
                self.either_way_up(|way| self.totals(way, |state| u32::from(state == counted)))
            }
            Query::Sum => self.either_way_up(|way| self.totals(way, u32::from)),
            Query::X => self.rows().flat_map(|(_, columns)| columns.map(|x| x as u32)).collect(),
            Query::Y => self.rows().flat_map(|(y, x)| x.map(move |_| y as u32)).collect(),
            // The cell has the rest without asking for a column.
            _ => Vec::new(),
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

    fn run(&self, target: &mut [u8]) -> Result<Result<(), Failure>> {
        let sandbox = &self.rule.sandbox;
        let result = sandbox.own(sandbox.lua.scope(|scope| {
            let column = scope.create_function(|lua, asked| self.column(lua, &asked))?;
            let draw = scope.create_function(|_, arguments| self.draw(arguments))?;
            let arguments = (
                self.cells.len(),
                self.generation as i64,
                self.board.width,
                self.board.height,
                column,
                draw,
            );
            Ok(sandbox.call(&self.functions.0, arguments))
        }))?;
        Ok(result.and_then(|result| match result {
            Value::String(states) => {
                let mut states = &states.as_bytes()[..];
                for (y, columns) in self.rows() {
                    let row = states.split_off(..columns.len()).unwrap_or_default();
                    target[y * self.board.stride..][columns].copy_from_slice(row);
                }
                Ok(())
            }
            other => {
                let returned = other.as_table().and_then(|wrapper| wrapper.raw_get(1).ok());
                self.rule.outputs(MultiValue::from_iter(returned), |_, _| 0).map(drop)
            }
        }))
    }

    fn report(&self, failure: Failure) -> Error {
        let at: usize = self.functions.1.call(()).unwrap_or(1);
        let (x, y) = self.position(at.min(self.cells.len()));
        let place =
            Place { x: x as i64, y: y as i64, generation: self.generation, ..Place::default() };
        self.rule.report(failure, place, |offset| self.states(x, y, offset, 1)[0])
    }
}

impl RuleFunction {
    /// A generation that does not finish changes no parameter.
    pub(in crate::script) fn step(&self, generation: Generation, cancel: &Cancel) -> Result<()> {
        let _turn = self.sandbox.take_turn();
        let params = self.sandbox.copy_params()?;
        self.run_batches(generation, cancel)
            .or_else(|error| self.sandbox.put_back_params(&params).and(Err(error)))
    }

    fn run_batches(
        &self,
        Generation { source, target, number, seed }: Generation,
        cancel: &Cancel,
    ) -> Result<()> {
        let functions = self.batch.as_ref().expect("only a rule is stepped by itself");
        let size = (BATCH_ANSWERS / self.scope.neighborhood.size()).clamp(1, BATCH_CELLS);
        let (meter, all) = (self.sandbox.meter(), source.width * source.height);
        self.sandbox.reseed(&[RANDOM_OCCASION, number]);
        // A deadline must not cut a generation short, or a slow rule would never finish one.
        meter.start(&cancel.without_deadline());
        for first in (0..all).step_by(size) {
            let (cells, drawn) = (first..all.min(first + size), Cell::default());
            let batch = Batch {
                rule: self,
                functions,
                board: &source,
                cells,
                seed,
                generation: number,
                drawn,
            };
            meter.renew();
            batch.run(target)?.map_err(|failure| match meter.halted() {
                Some(Halt::Cancelled) => Error::interrupted(),
                _ => batch.report(failure),
            })?;
        }
        Ok(())
    }
}
