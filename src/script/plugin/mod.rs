//! A loaded plugin.

mod hooks;
mod params;

use mlua::{Table, Value};

use crate::base::{self, Cancel, Error, Grid, Result};
use crate::engine::Universe;
use crate::rule::{Diagram, Rule, Transition};
use crate::script::cell::{Compiled, Explanation, Lattice, RuleFunction};
use crate::script::hooks::GridApi;
use crate::script::manifest::{Manifest, RuleField};
use crate::script::sandbox::{Changes, Sandbox, describe};
use crate::script::{Hook, Host};
use params::{publish, refuse_unknown_params};

const RULE_HELP: &str = "a rule is `return { rule = function(cell) ... end }`";

/// A plugin's `rule`.
#[derive(Clone, Debug)]
pub(crate) enum PluginRule {
    /// A rule string or name, still to be resolved.
    Text(String),
    /// A function: compiled if it can be, and otherwise [`Transition::Scripted`].
    Function(Rule),
}

/// What the rule function was last found to be.
struct Compilation {
    compiled: Compiled,
    rule: Rule,
    is_stale: bool,
}

pub(crate) struct Plugin {
    manifest: Manifest,
    function: Option<RuleFunction>,
    compilation: Option<Compilation>,
    grid: GridApi,
    has_changed_variables: bool,
    /// Whether the file returns just a function, which stands for its `seed`.
    is_bare_function: bool,
    sandbox: Sandbox,
}

impl Plugin {
    /// Runs `source` and checks what it returns. `file` is its name in messages.
    pub fn load(source: &str, file: &str, host: Host, cancel: &Cancel) -> Result<Plugin> {
        let sandbox = Sandbox::new(source, file, host)?;
        let grid = GridApi::new(&sandbox)?;
        let (table, is_bare_function) = run_top_level(&sandbox, &grid, cancel)?;
        let manifest = Manifest::read(&sandbox, &table)?;
        sandbox.own(refuse_unknown_params(&sandbox, &manifest.params))?;
        sandbox.take_changes();
        let function = match &manifest.rule {
            RuleField::Function(function) => {
                let neighborhood = manifest.neighborhood.clone();
                let lattice = Lattice { states: manifest.states, neighborhood };
                Some(RuleFunction::new(&sandbox, function, lattice)?)
            }
            _ => None,
        };
        for param in &manifest.params {
            publish(&sandbox, param)?;
        }
        let (compilation, has_changed_variables) = (None, false);
        Ok(Plugin {
            manifest,
            function,
            compilation,
            grid,
            has_changed_variables,
            is_bare_function,
            sandbox,
        })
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
        self.function.is_some()
    }

    pub fn lattice(&self) -> base::Lattice {
        if self.manifest.is_hexagonal { base::Lattice::Hex } else { base::Lattice::Square }
    }

    /// Whether it has changed variables of its own that later calls can read.
    pub fn keeps_variables(&self) -> bool {
        let runs_again =
            self.has_rule_function() || self.has(Hook::OnGeneration) || self.has(Hook::OnFinish);
        self.has_changed_variables && runs_again
    }

    /// Its rule under the present parameters. From now on, hooks keep a universe's rule in step.
    pub fn rule(&mut self, cancel: &Cancel) -> Result<Option<PluginRule>> {
        if let RuleField::Text(text) = &self.manifest.rule {
            return Ok(Some(PluginRule::Text(text.clone())));
        }
        if self.compilation.as_ref().is_none_or(|compilation| compilation.is_stale) {
            self.compile(cancel)?;
        }
        Ok(self.compilation.as_ref().map(|found| PluginRule::Function(found.rule.clone())))
    }

    fn forget_compilation(&mut self) {
        if let Some(compilation) = &mut self.compilation {
            // Finding that out again would take too long for a slider.
            compilation.is_stale = !matches!(compilation.compiled, Compiled::TooLarge(_));
        }
    }

    /// Gives `universe` the rule as it now is, if a hook has changed something that it reads.
    fn follow_changes(
        &mut self,
        changes: Changes,
        universe: &mut Universe,
        _: &Cancel,
    ) -> Result<()> {
        let sees_them = |rule: &RuleFunction| changes.shared || !rule.is_self_contained;
        if changes.any
            && self.function.as_ref().is_some_and(sees_them)
            && self.compilation.as_ref().is_some_and(|compilation| compilation.rule.is_compiled())
            && let Some(rule) = self.compile(&Cancel::new())?
        {
            self.check_grid(universe.grid())?;
            *universe = universe.rebuilt(rule, universe.grid(), universe.settings())?;
        }
        Ok(())
    }

    /// Compiles the rule function, and returns the rule if it is not what it was.
    fn compile(&mut self, cancel: &Cancel) -> Result<Option<Rule>> {
        let Some(function) = &self.function else { return Ok(None) };
        let compiled = function.compile(&self.sandbox, cancel)?;
        if let (Some(before), Compiled::Diagram(diagram)) = (&mut self.compilation, &compiled)
            && matches!(&before.compiled, Compiled::Diagram(old) if is_same(old, diagram))
        {
            before.is_stale = false;
            return Ok(None);
        }
        let Lattice { states, neighborhood } = function.lattice.clone();
        let rule = match &compiled {
            Compiled::Diagram(diagram) => Rule::from_diagram(states, diagram.clone()),
            _ => Rule::new(states, Transition::Scripted(neighborhood)),
        };
        let mut rule = rule.with_colors(self.colors()).with_lattice(self.lattice());
        if let Some(name) = self.name() {
            rule = rule.with_name(name);
        }
        self.compilation = Some(Compilation { compiled, rule: rule.clone(), is_stale: false });
        Ok(Some(rule))
    }

    /// Moves an error in a [`PluginRule::Text`] to its place in the plugin.
    pub fn blame_rule(&self, error: Error) -> Error {
        let Sandbox { source, outline, file, .. } = &self.sandbox;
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
        match &self.compilation.as_ref()?.compiled {
            Compiled::Diagram(_) => None,
            Compiled::Not(why) | Compiled::TooLarge(why) => Some(why),
        }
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

    /// Runs one generation in the interpreter. If it is cancelled, the board stays as it was and
    /// the result is `false`.
    pub fn step(&mut self, universe: &mut Universe, cancel: &Cancel) -> Result<bool> {
        self.check_grid(universe.grid())?;
        let finished = self.rule_function()?.step(&self.sandbox, universe, cancel);
        self.has_changed_variables |= self.sandbox.take_changes().any;
        finished
    }

    pub fn explain(&mut self, universe: &Universe, x: i64, y: i64) -> Result<Explanation> {
        self.rule_function()?.explain(&self.sandbox, universe, (x, y))
    }

    fn rule_function(&self) -> Result<&RuleFunction> {
        let refusal = || self.sandbox.blame(Error::new("its rule is not a function"), "rule");
        self.function.as_ref().ok_or_else(refusal)
    }
}

fn is_same(a: &Diagram, b: &Diagram) -> bool {
    a.root() == b.root() && a.nodes() == b.nodes() && a.faults() == b.faults()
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
