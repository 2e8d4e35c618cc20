//! Parameters that change while an experiment runs.

use crate::base::{Cancel, Error, Result};
use crate::experiment::Experiment;
use crate::script::{ExactParams, Param, ParamValue};

/// A parameter that was changed in flight. It lasts until the files give it another value.
#[derive(Clone)]
pub(in crate::experiment) struct Tuned {
    pub name: String,
    pub value: ParamValue,
    pub configured: ParamValue,
}

/// Every plugin's parameters at one moment, as they were given and as its hooks left them.
#[derive(Default)]
pub(crate) struct ParamState {
    given: Vec<Vec<Param>>,
    /// `None` for a plugin that had no memory left to list them.
    exact: Vec<Option<ExactParams>>,
    tuned: Vec<Tuned>,
}

impl ParamState {
    /// Whether the two differ only by what hooks did.
    pub fn is_given_as(&self, other: &ParamState) -> bool {
        self.given == other.given
    }
}

impl Experiment {
    pub(crate) fn param_state(&self) -> ParamState {
        let plugins = || self.plugins.scripts.iter().map(|script| &script.plugin);
        ParamState {
            given: plugins().map(|plugin| plugin.params().to_vec()).collect(),
            exact: plugins().map(|plugin| plugin.exact_params().ok()).collect(),
            tuned: self.plugins.tuned.clone(),
        }
    }

    /// Goes back to a state of an experiment from the same files. It cannot be cancelled, which
    /// would leave some plugins in each state.
    pub(crate) fn restore_params(&mut self, state: &ParamState) -> Result<()> {
        for (index, (given, exact)) in state.given.iter().zip(&state.exact).enumerate() {
            if let (Some(script), Some(exact)) = (self.plugins.scripts.get_mut(index), exact)
                && script.plugin.restore_params(given, exact)?
            {
                self.follow_params(index, &Cancel::new())?;
            }
        }
        self.plugins.tuned.clone_from(&state.tuned);
        Ok(())
    }

    /// The parameters of all the plugins. Those with one name share one value.
    pub(crate) fn params(&self) -> Vec<Param> {
        let mut params: Vec<Param> = Vec::new();
        for param in self.plugins.iter().flat_map(|script| script.plugin.params()) {
            if !params.iter().any(|earlier| earlier.name == param.name) {
                params.push(param.clone());
            }
        }
        params
    }

    /// Changes a parameter and keeps the board. If that fails, nothing changes.
    pub(crate) fn set_param(
        &mut self,
        name: &str,
        value: ParamValue,
        cancel: &Cancel,
    ) -> Result<()> {
        let param = self.params().into_iter().find(|param| param.name == name);
        let before = param.ok_or_else(|| Error::new(format!("unknown parameter `{name}`")))?.value;
        if let Err(error) = self.apply_param(name, &value, cancel) {
            self.apply_param(name, &before, &Cancel::new())?;
            return Err(error);
        }
        match self.plugins.tuned.iter_mut().find(|tuned| tuned.name == name) {
            Some(tuned) => tuned.value = value,
            None => {
                self.plugins.tuned.push(Tuned { name: name.to_owned(), value, configured: before })
            }
        }
        Ok(())
    }

    fn apply_param(&mut self, name: &str, value: &ParamValue, cancel: &Cancel) -> Result<()> {
        for index in 0..self.plugins.scripts.len() {
            let plugin = &mut self.plugins.scripts[index].plugin;
            if plugin.params().iter().any(|param| param.name == name) {
                plugin.set_param(name, value.clone())?;
                self.follow_params(index, cancel)?;
            }
        }
        Ok(())
    }

    /// If that script is the rule, gives the universe what it is under its present parameters.
    pub(in crate::experiment) fn follow_params(
        &mut self,
        index: usize,
        cancel: &Cancel,
    ) -> Result<()> {
        if self.plugins.rule == Some(index) {
            let (script, grid) = (&mut self.plugins.scripts[index], self.universe.grid());
            let (rule, _) = script.rule(&self.spec.config, cancel)?;
            script.plugin.check_grid(grid)?;
            self.universe.set_rule(rule)?;
        }
        Ok(())
    }
}
