//! A loaded plugin.

mod functions;
mod hooks;
mod params;

use std::sync::Arc;

use mlua::{Table, Value};

use crate::base::{Cancel, Error, Grid, Result, Topology};
use crate::engine::Universe;
use crate::rule::Rule;
use crate::script::compile::Cause;
use crate::script::hooks::GridApi;
use crate::script::interpret::Explanation;
use crate::script::manifest::{Manifest, RuleField};
use crate::script::sandbox::{Sandbox, describe};
use crate::script::{Hook, Host};
use functions::Functions;
use params::{publish, refuse_unknown_params};

const RULE_HELP: &str = "a rule is `return { rule = function(cell) ... end }`";

/// A plugin's `rule`.
#[derive(Clone, Debug)]
pub(crate) enum PluginRule {
    /// A rule string or name, still to be resolved.
    Text(String),
    /// A function: compiled if it can be, and otherwise interpreted.
    Function(Rule),
}

pub(crate) struct Plugin {
    manifest: Manifest,
    functions: Option<Functions>,
    grid: GridApi,
    /// Whether the file returns just a function, which stands for its `seed`.
    is_bare_function: bool,
    sandbox: Arc<Sandbox>,
}

impl Plugin {
    /// Runs `source` and checks what it returns. `file` is its name in messages.
    pub fn load(source: &str, file: &str, host: Host, cancel: &Cancel) -> Result<Plugin> {
        let sandbox = Arc::new(Sandbox::new(source, file, host)?);
        let grid = GridApi::new(&sandbox)?;
        let (table, is_bare_function) = run_top_level(&sandbox, &grid, cancel)?;
        let manifest = Manifest::read(&sandbox, &table)?;
        sandbox.own(refuse_unknown_params(&sandbox, &manifest.params))?;
        sandbox.forget_changes();
        let functions = match &manifest.rule {
            RuleField::Functions(passes) => Some(Functions::new(&sandbox, &manifest, passes)?),
            _ => None,
        };
        for param in &manifest.params {
            publish(&sandbox, param)?;
        }
        Ok(Plugin { manifest, functions, grid, is_bare_function, sandbox })
    }

    /// The same source with the same parameters, in a fresh Lua state.
    pub fn restarted(&self, seed: u64, cancel: &Cancel) -> Result<Plugin> {
        let host = Host { seed, ..self.sandbox.host().clone() };
        let mut plugin = Plugin::load(&self.sandbox.source, self.file(), host, cancel)?;
        for param in self.params().iter().filter(|param| param.value != param.default) {
            plugin.set_param(&param.name, param.value.clone())?;
        }
        Ok(plugin)
    }

    #[cfg(test)]
    pub fn steps_taken(&self) -> f64 {
        self.sandbox.take_steps()
    }

    pub fn file(&self) -> &str {
        &self.sandbox.file
    }

    pub fn name(&self) -> Option<&str> {
        self.manifest.name.as_deref()
    }

    /// State 0 first; there may be fewer than states.
    pub fn colors(&self) -> &[[u8; 3]] {
        &self.manifest.colors
    }

    /// The grid that it prefers.
    pub fn grid(&self) -> (Option<Topology>, Option<(u64, u64)>) {
        (self.manifest.topology, self.manifest.dims)
    }

    /// The generations between calls of `on_generation`.
    pub fn every(&self) -> u64 {
        self.manifest.every
    }

    pub fn has(&self, hook: Hook) -> bool {
        self.manifest.hooks[hook as usize].is_some()
    }

    pub fn has_rule(&self) -> bool {
        !matches!(self.manifest.rule, RuleField::Absent)
    }

    /// Fails if it was named as the rule, but is a function with no table around it.
    pub fn check_can_be_rule(&self) -> Result<()> {
        if !self.is_bare_function {
            return Ok(());
        }
        let error =
            Error::new("a file that returns just a function is a seeding script, not a rule");
        Err(self.sandbox.blame(error.help(RULE_HELP), "rule"))
    }

    pub fn has_rule_function(&self) -> bool {
        self.functions.is_some()
    }

    /// Whether it has changed variables of its own that later calls can read.
    pub fn keeps_variables(&self) -> bool {
        let runs_again =
            self.has_rule_function() || self.has(Hook::OnGeneration) || self.has(Hook::OnFinish);
        runs_again && self.sandbox.has_changed_variables()
    }

    /// Its rule under the present parameters. From now on, hooks keep a universe's rule in step.
    pub fn rule(&mut self, cancel: &Cancel) -> Result<Option<PluginRule>> {
        if let RuleField::Text(text) = &self.manifest.rule {
            return Ok(Some(PluginRule::Text(text.clone())));
        }
        self.functions
            .iter_mut()
            .try_for_each(|functions| functions.refresh(&self.manifest, Cause::User, cancel))?;
        Ok(self.compiled_rule().map(PluginRule::Function))
    }

    fn compiled_rule(&self) -> Option<Rule> {
        let rule = self.functions.as_ref()?.rule()?.clone();
        let rule = rule.with_colors(self.colors());
        Some(self.name().into_iter().fold(rule, Rule::with_name))
    }

    /// Gives `universe` the rule as it now is, if a hook has changed something that it reads.
    fn follow_changes(&mut self, universe: &mut Universe, cancel: &Cancel) -> Result<()> {
        let Some(functions) =
            self.functions.as_mut().filter(|functions| functions.rule().is_some())
        else {
            return Ok(());
        };
        functions.refresh(&self.manifest, Cause::Hook, cancel)?;
        match functions.rule().filter(|rule| !rule.has_the_function_of(universe.rule())).cloned() {
            Some(rule) => self
                .check_grid(universe.grid())
                .and_then(|()| universe.set_rule(rule.looking_like(universe.rule()))),
            None => Ok(()),
        }
    }

    /// Moves an error in a [`PluginRule::Text`] to its place in the plugin.
    pub fn blame_rule(&self, error: Error) -> Error {
        let Sandbox { source, outline, file, .. } = &*self.sandbox;
        if let (RuleField::Text(text), Some(key)) = (&self.manifest.rule, outline.key("rule"))
            && let Some(offset) = source[key.end..].lines().next().and_then(|rest| rest.find(text))
        {
            let start = key.end + offset;
            return error.within(source, start..start + text.len()).in_file(file);
        }
        self.sandbox.blame(error, "rule")
    }

    /// Why [`rule`](Self::rule) gave an interpreted rule, in one line.
    pub fn why_not_compiled(&self) -> Option<&str> {
        self.functions.as_ref()?.why_not()
    }

    /// Fails if its rule is interpreted and `grid` is infinite.
    pub fn check_grid(&self, grid: Grid) -> Result<()> {
        match self.why_not_compiled() {
            Some(why) if grid.dims().is_none() => {
                let message = format!("an interpreted rule needs a finite grid, and {why}");
                let error = Error::new(message).help("choose one with `--topology torus`");
                Err(self.sandbox.blame(error, "rule"))
            }
            _ => Ok(()),
        }
    }

    pub fn explain(&self, universe: &Universe, x: i64, y: i64) -> Result<Explanation> {
        let refusal = || self.sandbox.blame(Error::new("its rule is not a function"), "rule");
        let mut passes = self.functions.iter().flat_map(Functions::passes);
        let first = passes.next().ok_or_else(refusal)?;
        let mut explanation =
            universe.with_site(x, y, |cell, corner| first.explain(cell, corner))?;
        if first.scope.update.is_in_place() {
            explanation.next = None;
            explanation.note.get_or_insert(
                "If its turn came now, and before any of its writes, it would ask:".into(),
            );
        }
        if passes.next().is_some() {
            explanation.note.get_or_insert("The first of its passes asked:".into());
        }
        Ok(explanation)
    }
}

/// The plugin's table, and whether it returned just a function. That stands for its `seed`, and so
/// does a whole file that returns nothing and uses a global `grid`.
fn run_top_level(sandbox: &Sandbox, api: &GridApi, cancel: &Cancel) -> Result<(Table, bool)> {
    let seeding = |function| sandbox.own(sandbox.lua.create_table_from([("seed", function)]));
    let outline = &sandbox.outline;
    if outline.return_line.is_none() && outline.globals.contains("grid") {
        sandbox.own(sandbox.globals.raw_set("grid", &api.grid))?;
        return Ok((seeding(sandbox.script.clone())?, false));
    }
    sandbox.meter().start(cancel);
    match sandbox.call(&sandbox.script, ()).map_err(|failure| sandbox.report(failure))? {
        Value::Table(table) => Ok((table, false)),
        Value::Function(function) => Ok((seeding(function)?, true)),
        other => {
            let message = format!("a plugin must return a table, not {}", describe(&other));
            let error = Error::new(message)
                .help(RULE_HELP)
                .help("a seeding script is `return { seed = function(grid) ... end }`");
            let last_line = sandbox.source.trim_end().lines().count().max(1);
            Err(error
                .at_line(&sandbox.source, outline.return_line.unwrap_or(last_line))
                .in_file(&sandbox.file))
        }
    }
}
