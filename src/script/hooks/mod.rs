//! The `grid` that hooks are given.

mod access;
mod clusters;
mod functions;
mod patterns;
mod place;
mod records;
mod undo;

use std::cell::RefCell;
use std::sync::Arc;

use mlua::{Function, Table, Value};

use super::Hook;
use super::interpret::{CellApi, Scope};
use super::sandbox::{Halt, Sandbox, key_name, raise};
use crate::base::{Cancel, Error, ErrorKind, Result};
use crate::engine::Universe;
use crate::rule::Model;
use access::GridAccess;
pub(super) use patterns::PatternCache;
pub(super) use undo::Undo;

pub(super) const FIELDS: [&str; 4] = ["width", "height", "generation", "population"];
pub(super) const METHODS: [&str; 15] = [
    "count",
    "get",
    "set",
    "fill",
    "clear",
    "randomize",
    "place",
    "record",
    "stop",
    "map",
    "sum",
    "mean",
    "min",
    "max",
    "clusters",
];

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
    /// Of all 256 states, for reading pictures.
    pub colors: Vec<[u8; 3]>,
    /// Whether the latest hook asked `grid` for something that it does not have.
    pub lacked_a_field: bool,
    run_hook: Function,
    close: Function,
    /// The names of the series recorded so far.
    series: Vec<String>,
    /// The `cell` of the functions that `grid` was last given.
    cell: Option<CellApi>,
}

impl GridApi {
    pub fn new(sandbox: &Sandbox) -> Result<GridApi> {
        let (grid, run_hook, close) = sandbox.install(include_str!("grid.lua"), METHODS)?;
        let patterns = PatternCache::new(sandbox.host().folder.clone());
        Ok(GridApi {
            grid,
            patterns,
            colors: (0..=u8::MAX).map(|state| [state.saturating_mul(255); 3]).collect(),
            lacked_a_field: false,
            run_hook,
            close,
            series: Vec::new(),
            cell: None,
        })
    }

    pub fn call(
        &mut self,
        sandbox: &Arc<Sandbox>,
        (hook, function): (Hook, &Function),
        universe: &mut Universe,
        undo: &mut Undo,
        dims: (u64, u64),
        cancel: &Cancel,
    ) -> Result<Outcome> {
        let _turn = sandbox.take_turn();
        sandbox.reseed(&[hook as u64, universe.generation().wrapping_u64()]);
        sandbox.meter().start(cancel);
        let (run_hook, close) = (self.run_hook.clone(), self.close.clone());
        let access = GridAccess::new(sandbox, universe, undo, dims, self);
        let (fixed, access) = (access.fixed_fields(), RefCell::new(access));
        let borrowed = || {
            let error = || {
                Error::new("a function that `grid` applies to every cell cannot use `grid` itself")
                    .help("ask `cell`, or read what it needs beforehand")
            };
            access.try_borrow_mut().map_err(|_| raise(error()))
        };
        let failed = |error: Error| {
            if error.kind() == ErrorKind::Interrupted {
                sandbox.meter().halt(Halt::Cancelled)
            } else {
                raise(error)
            }
        };
        let result = sandbox.own(sandbox.lua.scope(|scope| {
            let member = scope.create_function(|_, (name, arguments): (Value, _)| {
                let name = key_name(&name);
                if let Some((_, value)) = fixed.iter().find(|(own, _)| *own == name) {
                    return Ok(value.clone());
                }
                let value = borrowed()?.member(&name, arguments).map_err(failed)?;
                // One bulk operation can take as long as a million steps.
                sandbox.meter().check().map(|()| value)
            })?;
            let get = scope.create_function(|_, (x, y, field)| {
                borrowed()?.get(&x, &y, &field).map_err(raise)
            })?;
            let set = scope.create_function(|_, (x, y, state)| {
                borrowed()?.set(&x, &y, &state).map_err(raise)
            })?;
            let result = sandbox.call(&run_hook, (function, member, get, set));
            close.call::<()>(()).map(|()| result)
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

/// What a function of the universe's cells can see.
fn scope_of(universe: &Universe) -> Scope {
    let (rule, lattice) = (universe.rule(), universe.rule().lattice());
    rule.model()
        .map_or_else(|| Scope::of(&Model::around(rule), lattice), |model| Scope::of(model, lattice))
}
