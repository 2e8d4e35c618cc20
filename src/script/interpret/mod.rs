//! A function of a cell, and calling it: for a whole grid, for one cell, or as a probe.

mod batch;
mod query;
mod results;
mod single;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use mlua::{Function, MultiValue, Table};

use super::sandbox::{Failure, Sandbox};
use crate::base::{Error, Result};
use crate::rule::{Offset, Place, Update};
#[cfg(test)]
pub(super) use query::OF_A_BLOCK;
pub(super) use query::{Asked, FIELDS, METHODS, Query, Scope};
pub(super) use results::assignments;
pub(crate) use single::Explanation;

/// Neighbourhoods are drawn in errors up to this range.
const RANGE_DRAWN: u32 = 7;

/// What a function is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A rule that has only states.
    Rule,
    /// A model's pass of this number.
    Pass(usize),
    Color,
    /// These two are given to `grid`, in the middle of a hook.
    Map,
    Measure,
    /// It is given an offset, and no cell.
    Weight,
}

/// The `cell` of one scope, which any number of functions can share.
#[derive(Clone)]
pub(super) struct CellApi {
    pub scope: Scope,
    run: Function,
    /// What batch.lua takes over from probe.lua.
    helpers: (Function, Function),
}

impl CellApi {
    pub fn new(sandbox: &Sandbox, scope: Scope) -> Result<CellApi> {
        let spans = Vec::from_iter(
            scope.neighborhood.spans().iter().map(|span| [span.dy, span.first, span.last]),
        );
        let (run, neighbors_for, state_in) =
            sandbox.install(include_str!("probe.lua"), (spans, METHODS))?;
        Ok(CellApi { scope, run, helpers: (neighbors_for, state_in) })
    }
}

pub(super) struct RuleFunction {
    pub sandbox: Arc<Sandbox>,
    pub scope: Scope,
    pub role: Role,
    pub rule: Function,
    /// In a hook: `grid`, and a plain table of what the compiler may read of it.
    pub grid: Option<(Table, Table)>,
    run: Function,
    /// For the role of a rule: what runs a batch, and what says how far that came.
    batch: Option<(Function, Function)>,
    /// How often what it reads was found to have changed.
    changes: AtomicU64,
}

impl RuleFunction {
    pub fn new(
        sandbox: &Arc<Sandbox>,
        api: &CellApi,
        rule: &Function,
        role: Role,
    ) -> Result<RuleFunction> {
        let CellApi { scope, run, helpers: (neighbors_for, state_in) } = api.clone();
        let batch = (role == Role::Rule).then(|| {
            let neighbors = FIELDS.into_iter().zip(Offset::BLOCK);
            let fields = neighbors.filter(|&(_, offset)| scope.neighborhood.contains(offset));
            let fields = fields.map(|(name, _)| name).chain(["x", "y"]);
            let mentioned: Vec<_> =
                fields.filter(|&name| sandbox.outline.may_mention_field(name)).collect();
            sandbox.install(
                include_str!("batch.lua"),
                (
                    rule,
                    scope.states,
                    mentioned,
                    sandbox.outline.counts_plainly,
                    neighbors_for,
                    state_in,
                ),
            )
        });
        Ok(RuleFunction {
            batch: batch.transpose()?,
            sandbox: Arc::clone(sandbox),
            scope,
            role,
            rule: rule.clone(),
            grid: None,
            run,
            changes: AtomicU64::new(0),
        })
    }

    pub fn changes(&self) -> u64 {
        self.changes.load(Ordering::Relaxed)
    }

    pub fn note_change(&self) {
        self.changes.fetch_add(1, Ordering::Relaxed);
    }

    /// Calls it with a cell whose every question goes to `ask`.
    fn call(&self, ask: &Function) -> Result<MultiValue, Failure> {
        self.sandbox.call_for_all(&self.run, (&self.rule, ask, self.role == Role::Rule))
    }

    /// The same for the role of a rule, whose result is a state.
    pub fn probe(&self, ask: &Function) -> Result<u8, Failure> {
        Ok(self.outputs(self.call(ask)?, |_, _| 0)?[0] as u8)
    }

    /// The error for a call that failed, with the cell that it was for.
    fn report(&self, failure: Failure, place: Place, state_at: impl Fn(Offset) -> u8) -> Error {
        let (error, Place { x, y, generation, .. }) = (self.sandbox.report(failure), place);
        let when = format!("this happens at ({x}, {y}) in generation {generation}");
        if self.scope.states == 1 {
            return error.help(when);
        }
        if self.scope.update == Update::Blocks {
            let [nw, ne, sw, se] = Offset::CORNERS.map(state_at);
            return error.help(format!("{when}, in the block\n{nw} {ne}\n{sw} {se}"));
        }
        let range = self.scope.neighborhood.range().min(RANGE_DRAWN) as i32;
        let width = (self.scope.states - 1).to_string().len();
        let show = |offset| match self.scope.sees(offset) {
            true => format!("{:width$}", state_at(offset)),
            false => format!("{:>width$}", "."),
        };
        let row =
            |dy| Vec::from_iter((-range..=range).map(|dx| show(Offset::new(dx, dy)))).join(" ");
        let rows = Vec::from_iter(
            (-range..=range).filter(|&dy| dy == 0 || !self.scope.is_a_line).map(row),
        )
        .join("\n");
        error.help(format!("{when}, in the neighbourhood\n{rows}"))
    }
}

fn draw_to_unit(draw: u32) -> f64 {
    f64::from(draw) / (1u64 << 32) as f64
}
