//! Calling a plugin's hooks.

use std::path::PathBuf;

use super::{Plugin, RULE_HELP};
use crate::base::{Cancel, Result};
use crate::engine::Universe;
use crate::script::Hook;
use crate::script::hooks::{Outcome, Undo};

impl Plugin {
    /// The `states` that its table gives.
    pub fn states(&self) -> u16 {
        self.manifest.states
    }

    /// Calls a hook, if the plugin has it. `dims` stands in for the size of an infinite side.
    ///
    /// If the hook changes something that the plugin's compiled rule reads, `universe` gets the
    /// rule as it now is. If it fails or is interrupted, the cells and the parameters are as they
    /// were, except after `seed`: an experiment that fails there never starts.
    pub fn call(
        &mut self,
        hook: Hook,
        universe: &mut Universe,
        dims: (u64, u64),
        cancel: &Cancel,
    ) -> Result<Outcome> {
        let mut undo = if hook == Hook::Seed { Undo::default() } else { Undo::new(universe) };
        let params = self.sandbox.copy_params()?;
        let outcome = self.run_hook(hook, universe, &mut undo, dims, cancel);
        if !outcome.as_ref().is_ok_and(|outcome| !outcome.interrupted) {
            undo.roll_back(universe)?;
            self.sandbox.put_back_params(&params)?;
        }
        outcome
    }

    fn run_hook(
        &mut self,
        hook: Hook,
        universe: &mut Universe,
        undo: &mut Undo,
        dims: (u64, u64),
        cancel: &Cancel,
    ) -> Result<Outcome> {
        let Some(function) = &self.manifest.hooks[hook as usize] else {
            return Ok(Outcome::default());
        };
        let outcome = self.grid.call(&self.sandbox, (hook, function), universe, undo, dims, cancel);
        let outcome = outcome.map_err(|error| match self.is_bare_function {
            true if self.grid.lacked_a_field => error.help(RULE_HELP),
            _ => error,
        })?;
        if outcome.interrupted {
            return Ok(outcome);
        }
        if outcome.returned_a_value {
            self.check_can_be_rule()?;
        }
        match self.follow_changes(universe, cancel) {
            Err(_) if cancel.is_cancelled() => Ok(Outcome::interrupted()),
            followed => followed.map(|()| outcome),
        }
    }

    /// The colours of all 256 states, by which `grid:place` reads a picture.
    pub fn set_palette(&mut self, colors: &[[u8; 3]]) {
        self.grid.colors = colors.to_vec();
    }

    /// The files that `grid:place` has read or looked for.
    pub fn pattern_files(&self) -> Vec<PathBuf> {
        self.grid.patterns.files()
    }
}
