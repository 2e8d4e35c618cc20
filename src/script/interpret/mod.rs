//! A rule written as a Lua function, and calling it: for a whole grid, for one cell, or as a probe.

mod batch;
mod query;
mod single;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use mlua::{Function, Value};

use super::sandbox::{Failure, Sandbox, as_state, describe};
use crate::base::{Error, Result};
use crate::rule::{Offset, Place};
pub(super) use query::{Asked, FIELDS, METHODS, Query, Scope};
pub(crate) use single::Explanation;

/// Neighbourhoods are drawn in errors up to this range.
const RANGE_DRAWN: u32 = 7;

pub(super) struct RuleFunction {
    pub sandbox: Arc<Sandbox>,
    pub scope: Scope,
    pub rule: Function,
    run_probe: Function,
    run_batch: Function,
    current_cell: Function,
    /// How often what it reads was found to have changed.
    changes: AtomicU64,
}

impl RuleFunction {
    pub fn new(sandbox: &Arc<Sandbox>, rule: &Function, scope: Scope) -> Result<RuleFunction> {
        if let Some(span) = sandbox.outline.uncalled_method.clone() {
            let call = sandbox.source.get(span.clone()).unwrap_or_default().replace('.', ":");
            let error = Error::new(format!("this method is not called: write `{call}(...)`"));
            return Err(error.at(&sandbox.source, span).in_file(&sandbox.file));
        }
        let neighbors = FIELDS.into_iter().zip(Offset::BLOCK);
        let fields = neighbors.filter(|&(_, offset)| scope.neighborhood.contains(offset));
        let fields = fields.map(|(name, _)| name).chain(["x", "y"]);
        let mentioned: Vec<_> =
            fields.filter(|&name| sandbox.outline.fields.contains(name)).collect();
        let spans = scope.neighborhood.spans().iter().map(|span| [span.dy, span.first, span.last]);
        let (run_probe, run_batch, current_cell) = sandbox.install(
            include_str!("cell.lua"),
            (rule, scope.states, mentioned, sandbox.outline.counts_plainly, Vec::from_iter(spans)),
        )?;
        let (sandbox, rule, changes) = (Arc::clone(sandbox), rule.clone(), AtomicU64::new(0));
        Ok(RuleFunction { sandbox, scope, rule, run_probe, run_batch, current_cell, changes })
    }

    pub fn changes(&self) -> u64 {
        self.changes.load(Ordering::Relaxed)
    }

    pub fn note_change(&self) {
        self.changes.fetch_add(1, Ordering::Relaxed);
    }

    /// Calls the rule with a cell whose every question goes to `ask`.
    pub fn probe(&self, ask: &Function) -> Result<u8, Failure> {
        let result = self.sandbox.call(&self.run_probe, ask)?;
        as_state(&result, self.scope.states).ok_or_else(|| self.not_a_state(&result))
    }

    fn not_a_state(&self, returned: &Value) -> Failure {
        let error = Error::new(format!(
            "the rule returned {}, which is not a state from 0 to {}",
            describe(returned),
            self.scope.states - 1
        ));
        let advice = match returned {
            Value::Nil => "every way through the function must `return` a state",
            Value::Number(number) if number.fract() != 0.0 => "`//` and `math.floor` round down",
            Value::Integer(..256) if returned.as_integer() > Some(0) => {
                "the plugin's `states` says how many states there are"
            }
            _ => "return a whole number, or true or false for 1 or 0",
        };
        Failure::new(error.help(advice), self.sandbox.last_return_line())
    }

    /// The error for a call that failed, with the cell that it was for.
    fn report(&self, failure: Failure, place: Place, state_at: impl Fn(Offset) -> u8) -> Error {
        let range = self.scope.neighborhood.range().min(RANGE_DRAWN) as i32;
        let width = (self.scope.states - 1).to_string().len();
        let show = |offset| match self.scope.sees(offset) {
            true => format!("{:width$}", state_at(offset)),
            false => format!("{:>width$}", "."),
        };
        let row =
            |dy| Vec::from_iter((-range..=range).map(|dx| show(Offset::new(dx, dy)))).join(" ");
        let rows = Vec::from_iter((-range..=range).map(row)).join("\n");
        let Place { x, y, generation, .. } = place;
        self.sandbox.report(failure).help(format!(
            "this happens at ({x}, {y}) in generation {generation}, in the neighbourhood\n{rows}"
        ))
    }
}

fn draw_to_unit(draw: u32) -> f64 {
    f64::from(draw) / (1u64 << 32) as f64
}
