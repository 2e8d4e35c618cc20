//! The `grid` that hooks are given.

mod access;
mod patterns;
mod undo;

use std::cell::RefCell;

use mlua::{Function, Table};

use super::Hook;
use super::sandbox::{Halt, Sandbox, raise};
use crate::base::{Cancel, Result};
use crate::engine::Universe;
use access::GridAccess;
pub(super) use patterns::PatternCache;
pub(super) use undo::Undo;

pub(super) const FIELDS: [&str; 4] = ["width", "height", "generation", "population"];
pub(super) const METHODS: [&str; 9] =
    ["count", "get", "set", "fill", "clear", "randomize", "place", "record", "stop"];

/// What a hook did.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Outcome {
    /// The last value that each series was given.
    pub records: Vec<(String, f64)>,
    pub stop: bool,
    /// Whether it was cancelled part of the way through, and so did nothing.
    pub interrupted: bool,
    pub returned_a_value: bool,
}

impl Outcome {
    pub(super) fn interrupted() -> Outcome {
        Outcome { interrupted: true, ..Outcome::default() }
    }
}

pub(super) struct GridApi {
    pub grid: Table,
    pub patterns: PatternCache,
    /// Whether the latest hook asked `grid` for something that it does not have.
    pub lacked_a_field: bool,
    run_hook: Function,
    close: Function,
    /// The names of the series recorded so far.
    series: Vec<String>,
}

impl GridApi {
    pub fn new(sandbox: &Sandbox) -> Result<GridApi> {
        let (grid, run_hook, close) = sandbox.install(include_str!("grid.lua"), METHODS)?;
        let patterns = PatternCache::new(sandbox.host().folder.clone());
        Ok(GridApi { grid, patterns, lacked_a_field: false, run_hook, close, series: Vec::new() })
    }

    pub fn call(
        &mut self,
        sandbox: &Sandbox,
        (hook, function): (Hook, &Function),
        universe: &mut Universe,
        undo: &mut Undo,
        dims: (u64, u64),
        cancel: &Cancel,
    ) -> Result<Outcome> {
        let _turn = sandbox.take_turn();
        sandbox.reseed(&[hook as u64, universe.generation().wrapping_u64()]);
        sandbox.meter().start(cancel);
        let access =
            GridAccess::new(sandbox, universe, undo, dims, &mut self.patterns, &mut self.series);
        let access = RefCell::new(access);
        let result = sandbox.own(sandbox.lua.scope(|scope| {
            let member = scope.create_function(|_, (name, arguments)| {
                let value = access.borrow_mut().member(&name, arguments).map_err(raise)?;
                // One bulk operation can take as long as a million steps.
                sandbox.meter().check().map(|()| value)
            })?;
            let get = scope
                .create_function(|_, (x, y)| access.borrow_mut().get(&x, &y).map_err(raise))?;
            let set = scope.create_function(|_, (x, y, state)| {
                access.borrow_mut().set(&x, &y, &state).map_err(raise)
            })?;
            let result = sandbox.call(&self.run_hook, (function, member, get, set));
            self.close.call::<()>(()).map(|()| result)
        }))?;
        let GridAccess { outcome, lacked_a_field, .. } = access.into_inner();
        self.lacked_a_field = lacked_a_field;
        match (result, sandbox.meter().halted()) {
            (Ok(value), _) => Ok(Outcome { returned_a_value: !value.is_nil(), ..outcome }),
            (Err(_), Some(Halt::Cancelled)) => Ok(Outcome::interrupted()),
            (Err(failure), _) => Err(sandbox.report(failure)),
        }
    }
}
