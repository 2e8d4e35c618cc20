//! Changing a running experiment: reloads, restarts and rewinding.

use std::sync::Arc;

use super::Experiment;
use super::load::Loader;
use super::plugins::Printer;
use super::run::Progress;
use crate::base::{Cancel, Count, ErrorKind, Result};
use crate::config::Config;
use crate::pattern::Pattern;

impl Experiment {
    /// The experiment that `config` describes, with this one's board and generation if they can
    /// stay; otherwise it is at its start, and comes with the reason.
    pub(crate) fn reloaded(
        &self,
        config: &Config,
        cancel: &Cancel,
    ) -> Result<(Experiment, Option<String>)> {
        let seed = config
            .seed()
            .filter(|_| config.seed() != self.spec.config.seed())
            .unwrap_or(self.spec.seed);
        let mut next = self.successor(config, seed, Arc::clone(&self.plugins.print), cancel)?;
        if let Some(change) = self.change_of_start(&next, cancel) {
            return Ok((next, Some(change.to_owned())));
        }
        let (rule, grid, settings) =
            (next.universe.rule().clone(), next.universe.frame(), next.universe.settings());
        match self.universe.rebuilt(rule, grid, settings) {
            Ok(mut universe) => {
                // A new field starts as the new files seed it.
                if let Some(mut seeded) = next.universe.read_fields(next.universe.grid().rect()) {
                    let kept = self.universe.rule().fields();
                    seeded.retain(|field| kept.iter().all(|old| old.name != field.name));
                    universe.write_fields(&seeded);
                }
                next.universe = universe;
                let notices = next.take_notices();
                next.progress =
                    Progress { stepping: self.progress.stepping, notices, ..Progress::default() };
                if let Some(done) = self.hooks_done() {
                    next.progress.stop_requested = self.is_stopping();
                    next.owe_hooks(|new| {
                        done.iter().any(|old| old.source.is_same_file(&new.source))
                    });
                }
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
        let mut next =
            self.successor(&self.spec.config, seed, Arc::clone(&self.plugins.print), cancel)?;
        next.progress.notices.clear();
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
            tuned: self.plugins.tuned.clone(),
            ..Loader::new(config, seed, print, cancel)
        })?
        .started(cancel)
    }

    fn change_of_start(&self, next: &Experiment, cancel: &Cancel) -> Option<&'static str> {
        // A slider may have changed what the seeding script would draw, and that restarts nothing.
        let is_as_tuned = || {
            !self.plugins.tuned.is_empty()
                && self
                    .successor(&self.spec.config, self.spec.seed, Arc::new(|_| ()), cancel)
                    .is_ok_and(|tuned| tuned.spec.fingerprint.agrees_with(&next.spec.fingerprint))
        };
        if next.spec.dims != self.spec.dims {
            Some("DIMS changed")
        } else if next.universe.rule().is_a_line() != self.universe.rule().is_a_line() {
            Some("the dimensions changed")
        } else if next.spec.seed != self.spec.seed {
            Some("the seed changed")
        } else if !next.spec.fingerprint.agrees_with(&self.spec.fingerprint) && !is_as_tuned() {
            Some("the seeding changed")
        } else {
            None
        }
    }

    /// Goes back, or forward, to a board whose hooks have run.
    pub(crate) fn restore(&mut self, board: &Pattern, generation: Count) -> Result<()> {
        self.universe.load(board)?;
        self.universe.set_generation(generation);
        (self.progress.owed_hooks, self.progress.stop_requested) = Default::default();
        Ok(())
    }
}
