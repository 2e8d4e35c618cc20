//! Taking up a saved experiment where it stopped.

use crate::base::{Cancel, Result};
use crate::experiment::Experiment;
use crate::pattern::read_field;
use crate::script::{ExactValue, Hook};

impl Experiment {
    /// Runs the `seed` of those `scripts` whose other functions may need the variables that it
    /// sets up. The saved board will replace its cells.
    pub(super) fn set_up_again(&mut self, scripts: &[usize], cancel: &Cancel) -> Result<()> {
        for &index in scripts {
            let plugin = &self.plugins.scripts[index].plugin;
            let goes_on = plugin.has_rule_function()
                || plugin.has(Hook::OnGeneration)
                || plugin.has(Hook::OnFinish);
            match self.spec.config.get(|keys| &keys.saved_format) {
                _ if !goes_on => {}
                // That format has the parameters from before `seed`, not the present ones.
                None | Some(1) => self.run_seed(index, cancel)?,
                Some(_) => self.run_seed_and_keep_params(index, cancel)?,
            }
        }
        self.progress.records = Default::default();
        Ok(())
    }

    fn run_seed_and_keep_params(&mut self, index: usize, cancel: &Cancel) -> Result<()> {
        let (config, script) = (&self.spec.config, &mut self.plugins.scripts[index]);
        let present = script.plugin.exact_params()?;
        script.set_saved_params(config.get(|keys| &keys.seed_params), config)?;
        let before = script.plugin.exact_params()?;
        self.run_seed(index, cancel)?;

        let plugin = &mut self.plugins.scripts[index].plugin;
        let after = plugin.exact_params()?;
        for name in present.keys().chain(after.keys()) {
            // What could not be saved, such as a table, `seed` has just made again.
            let is_remade = matches!(after.get(name), Some(ExactValue::Unsavable(_)))
                && before.get(name) == present.get(name);
            if after.get(name) != present.get(name) && !is_remade {
                plugin.set_exact_param(name, present.get(name))?;
            }
        }
        if before == present && after == present {
            Ok(())
        } else {
            self.follow_params(index, cancel)
        }
    }

    /// Those that the rule no longer has are left out, with a notice.
    pub(super) fn load_saved_fields(&mut self) -> Result<()> {
        let Some(text) = self.spec.config.get(|keys| &keys.saved_fields) else { return Ok(()) };
        for line in text.value.lines().filter(|line| !line.trim().is_empty()) {
            let name = line.split_whitespace().next().unwrap_or_default();
            if self.universe.rule().fields().iter().all(|field| field.name != name) {
                self.progress.notices.push(format!(
                    "ignoring the saved field `{}`, which the rule does not have",
                    name.escape_debug()
                ));
                continue;
            }
            let values = read_field(line, self.universe.frame().rect())
                .map_err(|error| text.origin.blame(error))?;
            self.universe.write_shown_fields(&values);
        }
        Ok(())
    }

    /// A saved board has been through its generation's hooks, unless the file says otherwise.
    pub(super) fn resume_hooks(&mut self) {
        let config = self.spec.config.clone();
        self.progress.stop_requested = config.get(|keys| &keys.stopping) == Some(&true);
        if let Some(done) = config.get(|keys| &keys.hooks_done) {
            self.owe_hooks(|script| done.iter().any(|name| script.is_named(name, &config)));
        }
    }
}
