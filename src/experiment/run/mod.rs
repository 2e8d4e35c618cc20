//! Running: long jumps on the engine, with the hooks in between.

mod curves;
mod hooks;
mod records;
mod resume;
mod seeding;
mod summary;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::Experiment;
use crate::base::{Cancel, Count, EngineKind, Result};
use crate::script::Hook;
pub use curves::Curves;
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
    /// The scripts whose `on_generation` has yet to run at this generation, in order.
    pub owed_hooks: VecDeque<usize>,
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
    ///
    /// A hook that fails or is interrupted changes no cell or parameter, and runs again next time.
    pub fn advance_to(&mut self, target: &Count, cancel: &Cancel) -> Result<Ended> {
        let started = Instant::now();
        let ended = self.run_to(target, cancel);
        self.progress.stepping += started.elapsed();
        ended
    }

    /// Runs this many more generations by the rule alone.
    pub(crate) fn advance_without_hooks(
        &mut self,
        generations: u64,
        cancel: &Cancel,
    ) -> Result<()> {
        let target = self.universe.generation() + &generations.into();
        self.universe.advance_to(&target, cancel)
    }

    /// Whether any plugin has an `on_generation`.
    pub(crate) fn has_hooks(&self) -> bool {
        self.plugins.with(Hook::OnGeneration).next().is_some()
    }

    /// The fewest generations between two calls of one `on_generation`.
    pub(crate) fn hook_interval(&self) -> Option<u64> {
        self.plugins.with(Hook::OnGeneration).map(|plugin| plugin.every()).min()
    }

    /// Whether Lua is called for every cell.
    pub(crate) fn is_interpreted(&self) -> bool {
        !self.universe.rule().is_compiled() || self.universe.settings().engine == EngineKind::Script
    }

    fn run_to(&mut self, target: &Count, cancel: &Cancel) -> Result<Ended> {
        loop {
            if !self.run_owed_hooks(cancel)? {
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
            let stepped = self
                .universe
                .advance_to(due.as_ref().map_or(target, |due| due.min(target)), cancel);
            if due.as_ref() == Some(self.universe.generation()) {
                self.owe_hooks(|_| false);
            }
            stepped?;
        }
    }
}
