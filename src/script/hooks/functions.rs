//! `grid:map`, and the sums of a field or of a function.

use std::sync::Arc;

use mlua::{Function, Value};

use super::access::GridAccess;
use crate::base::{Cancel, Result};
use crate::rule::Pass;
use crate::script::compile::{Cause, Compiler};
use crate::script::interpret::{CellApi, Role, RuleFunction};
use crate::script::sandbox::wrong;

impl GridAccess<'_> {
    /// Compiles `function` as it now is, and gives it to `work` with a seed for its draws.
    fn with_pass<T>(
        &mut self,
        function: &Function,
        role: Role,
        work: impl FnOnce(&mut Self, &Pass, u64, &Cancel) -> Result<T>,
    ) -> Result<T> {
        let (sandbox, scope) = (self.sandbox, self.scope().clone());
        let known = self.api.cell.take().filter(|api| api.scope == scope);
        let api = self.api.cell.insert(known.map_or_else(|| CellApi::new(sandbox, scope), Ok)?);
        let mut function = RuleFunction::new(sandbox, api, function, role)?;
        // For its other fields the compiler meets a function that it cannot follow.
        let plain = sandbox.own(sandbox.lua.create_table_from(self.fixed_fields()))?;
        sandbox.own(
            sandbox
                .lua
                .create_table_from([("__index", &self.api.close)])
                .and_then(|meta| plain.set_metatable(Some(meta))),
        )?;
        function.grid = Some((self.api.grid.clone(), plain));
        let (mut compiler, cancel, seed) =
            (Compiler::new(Arc::new(function)), sandbox.meter().cancel(), sandbox.draw());
        sandbox.nested(|| {
            compiler.refresh(Cause::User, &cancel)?;
            work(self, &compiler.pass().expect("it has been compiled"), seed, &cancel)
        })
    }

    pub(super) fn map(&mut self, function: &Value) -> Result<()> {
        let refusal = || {
            wrong(
                "the argument of `grid:map`",
                "a function, as in `function(cell, params) ... end`",
                function,
            )
        };
        let function = function.as_function().ok_or_else(refusal)?;
        self.undo.keep_board(self.universe);
        self.with_pass(function, Role::Map, |this, pass, seed, cancel| {
            this.universe.map(pass, this.area, seed, cancel)
        })?;
        self.earn(self.area.area() as u64);
        Ok(())
    }

    /// `which` is the method's name.
    pub(super) fn total(&mut self, which: &str, of: &Value) -> Result<Value> {
        let totals = match of {
            Value::Function(function) => {
                self.with_pass(function, Role::Measure, |this, pass, seed, cancel| {
                    this.universe.totals_of(pass, this.area, seed, cancel)
                })?
            }
            name => {
                let layer = self.scope().layer(name)?;
                self.universe.totals(layer, self.area)
            }
        };
        let Some(place) = ["sum", "min", "max"].iter().position(|&name| name == which) else {
            return Ok(Value::Number(totals.mean()));
        };
        let whole = totals.ints.and_then(|ints| i64::try_from(ints[place]).ok());
        Ok(whole.map_or(Value::Number(totals.floats[place]), Value::Integer))
    }
}
