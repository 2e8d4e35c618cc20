//! Which hooks are owed, and calling them. A hook runs to its end or leaves no trace.

use num_traits::ToPrimitive;

use crate::base::{Cancel, Count, Result};
use crate::experiment::{Experiment, Script};
use crate::script::Hook;

impl Experiment {
    /// Calls each plugin's `on_finish`. A saved experiment that is to go on as if it had never
    /// stopped must be written before this.
    pub fn finish(&mut self, cancel: &Cancel) -> Result<()> {
        self.run_on_finish(cancel).map(drop)
    }

    /// The same, and says whether none was interrupted.
    pub(crate) fn run_on_finish(&mut self, cancel: &Cancel) -> Result<bool> {
        let mut finished = true;
        for index in self.plugins.order.clone() {
            finished &= self.call(index, Hook::OnFinish, cancel)?;
        }
        Ok(finished)
    }

    /// If some of this generation's hooks have yet to run: the plugins that have had their turn.
    pub(crate) fn hooks_done(&self) -> Option<Vec<&Script>> {
        let owed = &self.progress.owed_hooks;
        let done = self.plugins.order.iter().filter(|index| !owed.contains(index));
        (!owed.is_empty()).then(|| done.map(|&index| &self.plugins.scripts[index]).collect())
    }

    /// Whether a hook has called `grid:stop()`, and the run has yet to stop.
    pub(crate) fn is_stopping(&self) -> bool {
        self.progress.stop_requested
    }

    /// Makes this generation owe its hooks, but for those of the scripts that are done.
    pub(in crate::experiment) fn owe_hooks(&mut self, is_done: impl Fn(&Script) -> bool) {
        let is_owed = |&index: &usize| {
            let script = &self.plugins.scripts[index];
            script.plugin.has(Hook::OnGeneration) && !is_done(script)
        };
        self.progress.owed_hooks = self.plugins.order.iter().copied().filter(is_owed).collect();
    }

    /// Calls the `on_generation` hooks that this generation still owes, and says whether all
    /// finished. One that fails or is interrupted is the first to run next time.
    pub(in crate::experiment) fn run_owed_hooks(&mut self, cancel: &Cancel) -> Result<bool> {
        while let Some(&index) = self.progress.owed_hooks.front() {
            let is_due = self.since_multiple(self.plugins.scripts[index].plugin.every()) == 0;
            if is_due && !self.call(index, Hook::OnGeneration, cancel)? {
                return Ok(false);
            }
            self.progress.owed_hooks.pop_front();
        }
        Ok(true)
    }

    pub(super) fn next_due_generation(&self) -> Option<Count> {
        let hooked = self.plugins.with(Hook::OnGeneration);
        let wait =
            hooked.map(|plugin| plugin.every() - self.since_multiple(plugin.every())).min()?;
        Some(self.universe.generation() + &wait.into())
    }

    fn since_multiple(&self, every: u64) -> u64 {
        (&self.universe.generation().0 % every).to_u64().unwrap_or(0)
    }

    /// Calls a hook, if the script has it, and says whether it ran to its end.
    pub(super) fn call(&mut self, index: usize, hook: Hook, cancel: &Cancel) -> Result<bool> {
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
