//! The plugins of a running experiment, each loaded once whatever its roles.

mod params;
mod saved;

use std::sync::Arc;

use crate::config::Precedence;
use crate::files::Source;
use crate::rule::Rule;
use crate::script::{ExactParams, Hook, Plugin};
pub(crate) use params::ParamState;
pub(super) use params::Tuned;
pub(crate) use saved::param_to_toml;

/// Takes the lines that scripts print.
pub(crate) type Printer = Arc<dyn Fn(&str) + Send + Sync>;

/// A plugin, and the file that it came from.
pub(crate) struct Script {
    pub plugin: Plugin,
    pub source: Source,
    /// Who named it, which is how strong its rule and colours are.
    pub precedence: Precedence,
    /// Which random numbers it draws.
    pub stream: u64,
    /// Its parameters as they were when its `seed` was called.
    pub seed_params: Option<ExactParams>,
}

pub(crate) struct Plugins {
    pub(super) scripts: Vec<Script>,
    /// Indices into `scripts`: the order of their hooks, the rule's, and the seeding script.
    pub(super) order: Vec<usize>,
    pub(super) rule: Option<usize>,
    pub(super) seeding: Option<usize>,
    pub(super) tuned: Vec<Tuned>,
    pub print: Printer,
}

impl Plugins {
    /// The one that is the rule.
    pub fn rule(&self) -> Option<&Script> {
        Some(&self.scripts[self.rule?])
    }

    /// The one that a saved experiment lists under `[seeding]`.
    pub fn seeding(&self) -> Option<&Script> {
        Some(&self.scripts[self.seeding?])
    }

    /// The others, in the order of their hooks.
    pub fn further(&self) -> impl Iterator<Item = &Script> {
        let is_further = |index: &&usize| ![self.rule, self.seeding].contains(&Some(**index));
        self.order.iter().filter(is_further).map(|&index| &self.scripts[index])
    }

    /// All of them, in the order of their hooks.
    pub fn iter(&self) -> impl Iterator<Item = &Script> {
        self.order.iter().map(|&index| &self.scripts[index])
    }

    /// If a plugin declares more states than `rule` has, and no rule of its own: what to tell the user.
    pub(super) fn missing_states(&self, rule: &Rule) -> Option<String> {
        let mut plugins = self.iter().map(|script| &script.plugin);
        let plugin =
            plugins.find(|plugin| !plugin.has_rule() && plugin.states() > rule.states())?;
        Some(format!(
            "{} has `states = {}` but no `rule`, so the rule is {}, which has {} states; \
             give it a `rule`, or choose one with `--rule`",
            plugin.file(),
            plugin.states(),
            rule.label(),
            rule.states()
        ))
    }

    /// Those that have `hook`.
    pub fn with(&self, hook: Hook) -> impl Iterator<Item = &Plugin> {
        self.iter().map(|script| &script.plugin).filter(move |plugin| plugin.has(hook))
    }
}
