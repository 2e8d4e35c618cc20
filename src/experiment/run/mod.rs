//! Running: long jumps on the engine, with the hooks in between.

mod records;
mod seeding;
mod summary;

use std::time::{Duration, Instant};

use num_traits::ToPrimitive;

use super::Experiment;
use crate::base::{Cancel, Count, EngineKind, Result};
use crate::script::Hook;
use records::Records;
pub(crate) use records::{Record, Series};

/// Why a run came to an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ended {
    /// It reached the generation that was asked for.
    Reached,
    /// A script called `grid:stop()`. Advancing again goes on from there.
    Stopped,
    /// The [`Cancel`] was raised.
    Cancelled,
}

/// How far a run has come, beyond its cells and generation.
#[derive(Default)]
pub(super) struct Progress {
    /// The place in the plugins' order from which this generation's hooks have yet to run.
    pub next_hook: Option<usize>,
    pub stop_requested: bool,
    pub stepping: Duration,
    pub records: Records,
    pub notices: Vec<String>,
}

impl Experiment {
    /// Runs this many more generations, with the hooks, unless a script stops it sooner.
    pub fn advance(&mut self, generations: impl Into<Count>) -> Result<Ended> {
        self.advance_to(&(self.universe.generation() + &generations.into()), &Cancel::new())
    }

    /// Runs up to generation `target`, with the hooks, unless a script or `cancel` stops it sooner.
    pub fn advance_to(&mut self, target: &Count, cancel: &Cancel) -> Result<Ended> {
        let started = Instant::now();
        let ended = self.run_to(target, cancel);
        self.progress.stepping += started.elapsed();
        ended
    }

    /// Calls each plugin's `on_finish`.
    pub fn finish(&mut self, cancel: &Cancel) -> Result<()> {
        for position in 0..self.plugins.order.len() {
            self.call(self.plugins.order[position], Hook::OnFinish, cancel)?;
        }
        Ok(())
    }

    /// Runs this many more generations by the rule alone.
    pub(crate) fn advance_without_hooks(
        &mut self,
        generations: u64,
        cancel: &Cancel,
    ) -> Result<()> {
        self.step_to(&(self.universe.generation() + &generations.into()), cancel)
    }

    /// Whether any plugin has an `on_generation`.
    pub(crate) fn has_hooks(&self) -> bool {
        self.plugins.with(Hook::OnGeneration).next().is_some()
    }

    /// Whether Lua is called for every cell.
    pub(crate) fn is_interpreted(&self) -> bool {
        !self.universe.rule().is_compiled() || self.universe.settings().engine == EngineKind::Script
    }

    fn run_to(&mut self, target: &Count, cancel: &Cancel) -> Result<Ended> {
        loop {
            if !self.run_due_hooks(cancel)? {
                return Ok(Ended::Cancelled);
            }
            if std::mem::take(&mut self.progress.stop_requested) {
                return Ok(Ended::Stopped);
            }
            if self.universe.generation() >= target {
                return Ok(Ended::Reached);
            }
            if cancel.is_cancelled() {
                return Ok(Ended::Cancelled);
            }
            let due = self.next_due_generation();
            self.step_to(due.as_ref().map_or(target, |due| due.min(target)), cancel)?;
            if due.as_ref() == Some(self.universe.generation()) {
                self.progress.next_hook = Some(0);
            }
        }
    }

    fn step_to(&mut self, target: &Count, cancel: &Cancel) -> Result<()> {
        let Some(index) = self.plugins.rule.filter(|_| self.is_interpreted()) else {
            return self.universe.advance_to(target, cancel);
        };
        // A deadline must not cut a generation short, or a slow rule would never finish one.
        let interrupt = cancel.without_deadline();
        while self.universe.generation() < target
            && self.plugins.scripts[index].plugin.step(&mut self.universe, &interrupt)?
            && !cancel.is_cancelled()
        {}
        Ok(())
    }

    fn next_due_generation(&self) -> Option<Count> {
        let hooked = self.plugins.with(Hook::OnGeneration);
        let wait =
            hooked.map(|plugin| plugin.every() - self.since_multiple(plugin.every())).min()?;
        Some(self.universe.generation() + &wait.into())
    }

    fn since_multiple(&self, every: u64) -> u64 {
        (&self.universe.generation().0 % every).to_u64().unwrap_or(0)
    }

    /// Calls the `on_generation` hooks that this generation still owes. If one is interrupted, it
    /// returns false, and that hook is the first to run next time.
    pub(super) fn run_due_hooks(&mut self, cancel: &Cancel) -> Result<bool> {
        for position in
            self.progress.next_hook.take().unwrap_or(usize::MAX)..self.plugins.order.len()
        {
            let index = self.plugins.order[position];
            let is_due = self.since_multiple(self.plugins.scripts[index].plugin.every()) == 0;
            if is_due && !self.call(index, Hook::OnGeneration, cancel)? {
                self.progress.next_hook = Some(position);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Calls a hook, if the script has it, and says whether it ran to its end.
    fn call(&mut self, index: usize, hook: Hook, cancel: &Cancel) -> Result<bool> {
        let plugin = &mut self.plugins.scripts[index].plugin;
        if !plugin.has(hook) {
            return Ok(true);
        }
        let dims = (self.spec.area.width, self.spec.area.height);
        let outcome = plugin.call(hook, &mut self.universe, dims, &cancel.without_deadline());
        plugin.pattern_files().iter().for_each(|path| self.spec.config.finder().note(path));
        let outcome = outcome?;
        for (name, value) in outcome.records {
            self.progress.records.add(self.universe.generation(), name, value);
        }
        self.progress.stop_requested |= outcome.stop;
        Ok(!outcome.interrupted)
    }
}
