//! Calling a plugin's hooks.

use std::path::PathBuf;

use super::{Plugin, RULE_HELP};
use crate::base::{Cancel, Result};
use crate::engine::Universe;
use crate::script::Hook;
use crate::script::hooks::Outcome;

impl Plugin {
    /// Whether its latest hook failed after it had begun to change cells.
    pub fn failed_while_editing(&self) -> bool {
        self.grid.failed_while_editing
    }

    /// Calls a hook, if the plugin has it. `dims` stands in for the size of an infinite side.
    ///
    /// If the hook changes something that the plugin's compiled rule reads, `universe` gets the
    /// rule as it now is.
    pub fn call(
        &mut self,
        hook: Hook,
        universe: &mut Universe,
        dims: (u64, u64),
        cancel: &Cancel,
    ) -> Result<Outcome> {
        let Some(function) = &self.manifest.hooks[hook as usize] else {
            return Ok(Outcome::default());
        };
        let outcome = self.grid.call(&self.sandbox, (hook, function), universe, dims, cancel);
        let changes = self.sandbox.take_changes();
        self.has_changed_variables |= changes.any;
        let outcome = outcome.map_err(|error| match self.is_bare_function {
            true if error.message().contains("field of `grid`") => error.help(RULE_HELP),
            _ => error,
        })?;
        if outcome.returned_a_value {
            self.check_can_be_rule()?;
        }
        self.follow_changes(changes, universe, cancel)?;
        Ok(outcome)
    }

    /// The files that `grid:place` has read or looked for.
    pub fn pattern_files(&self) -> Vec<PathBuf> {
        self.grid.patterns.files()
    }
}
