//! Changing a running experiment: reloads, restarts, parameters and rewinding.

use std::sync::Arc;

use super::Experiment;
use super::load::{Loader, Printer, Tuned};
use crate::base::{Cancel, Count, Error, ErrorKind, Result};
use crate::config::Config;
use crate::pattern::Pattern;
use crate::script::{Param, ParamValue};

impl Experiment {
    /// The experiment that `config` describes, with this one's board and generation if they can
    /// stay; otherwise it is at its start, and comes with the reason.
    pub(crate) fn reloaded(
        &self,
        config: &Config,
        cancel: &Cancel,
    ) -> Result<(Experiment, Option<String>)> {
        let seed =
            config.seed().filter(|_| config.seed() != self.config.seed()).unwrap_or(self.seed);
        let mut next = self.successor(config, seed, Arc::clone(&self.print), cancel)?;
        if let Some(change) = self.change_of_start(&next, cancel) {
            return Ok((next, Some(change.to_owned())));
        }
        let (rule, grid, settings) =
            (next.universe.rule().clone(), next.universe.grid(), next.universe.settings());
        match self.universe.rebuilt(rule, grid, settings) {
            Ok(universe) => {
                next.universe = universe;
                next.records = Default::default();
                (next.next_hook, next.stop_requested, next.stepping) = (None, false, self.stepping);
                Ok((next, None))
            }
            Err(error) if error.kind() == ErrorKind::MemoryLimit => Err(error),
            Err(error) => {
                Ok((next, Some(format!("the board cannot stay, as {}", error.message()))))
            }
        }
    }

    /// The same experiment at its start, from the files as they were read.
    pub(crate) fn restarted(&self, seed: u64, cancel: &Cancel) -> Result<Experiment> {
        let mut next = self.successor(&self.config, seed, Arc::clone(&self.print), cancel)?;
        next.notices.clear();
        Ok(next)
    }

    fn successor(
        &self,
        config: &Config,
        seed: u64,
        print: Printer,
        cancel: &Cancel,
    ) -> Result<Experiment> {
        Experiment::build(Loader {
            tuned: self.tuned.clone(),
            ..Loader::new(config, seed, print, cancel)
        })
    }

    fn change_of_start(&self, next: &Experiment, cancel: &Cancel) -> Option<&'static str> {
        // A slider may have changed what the seeding script would draw, and that restarts nothing.
        let is_as_tuned = || {
            !self.tuned.is_empty()
                && self
                    .successor(&self.config, self.seed, Arc::new(|_| ()), cancel)
                    .is_ok_and(|tuned| tuned.fingerprint == next.fingerprint)
        };
        if next.area != self.area {
            Some("DIMS changed")
        } else if next.seed != self.seed {
            Some("the seed changed")
        } else if next.fingerprint != self.fingerprint && !is_as_tuned() {
            Some("the seeding changed")
        } else {
            None
        }
    }

    /// Goes back, or forward, to a board whose hooks have run.
    pub(crate) fn restore(&mut self, board: &Pattern, generation: Count) -> Result<()> {
        self.universe.load(board)?;
        self.universe.set_generation(generation);
        (self.next_hook, self.stop_requested) = (None, false);
        Ok(())
    }

    /// The parameters of all the plugins. Those with one name share one value.
    pub(crate) fn params(&self) -> Vec<Param> {
        let mut params: Vec<Param> = Vec::new();
        for param in self.order.iter().flat_map(|&index| self.scripts[index].plugin.params()) {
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
        match self.tuned.iter_mut().find(|tuned| tuned.name == name) {
            Some(tuned) => tuned.value = value,
            None => self.tuned.push(Tuned { name: name.to_owned(), value, configured: before }),
        }
        Ok(())
    }

    fn apply_param(&mut self, name: &str, value: &ParamValue, cancel: &Cancel) -> Result<()> {
        let grid = self.universe.grid();
        for (index, script) in self.scripts.iter_mut().enumerate() {
            if !script.plugin.params().iter().any(|param| param.name == name) {
                continue;
            }
            script.plugin.set_param(name, value.clone())?;
            if self.rule_script == Some(index) {
                let (rule, _) = script.rule(&self.config, cancel)?;
                script.plugin.check_grid(grid)?;
                self.universe = self.universe.rebuilt(rule, grid, self.universe.settings())?;
            }
        }
        Ok(())
    }
}
