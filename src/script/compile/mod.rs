//! From a rule function to a rule that a kernel runs, and keeping it in step with the script.
//!
//! There are two routes. [`explore`] tries every path, and so finds out that a function is B3/S23.
//! [`evaluate`] makes a formula, which has no trouble with arithmetic.

mod bytecode;
mod evaluate;
mod explore;
mod inputs;
mod reads;
mod refusal;
mod version;

use std::sync::Arc;

use evaluate::{Evaluation, evaluate};
use explore::{Effort, explore};
use inputs::{Binding, Inputs};
use mlua::Value;
use reads::Reads;
use refusal::Reason;
use version::Version;

use super::interpret::{Role, RuleFunction};
use crate::base::{Cancel, Error, Lattice, Result};
use crate::rule::ir::Formula;
use crate::rule::{Diagram, Pass, Rule, Transition};

/// Exploring pays only if the rule then stays as it is for about this many calls of a hook.
const CALM: u32 = 128;

/// Who may have changed what the function reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    User,
    Hook,
}

pub(super) struct Compiler {
    function: Arc<RuleFunction>,
    inputs: Inputs,
    present: Option<Compilation>,
    /// The calls of hooks since the last change.
    calm: u32,
    /// How often hooks have changed a function that is not compiled.
    changes_ignored: u32,
    /// Whether the last try at exploring it gave a rule that a bit kernel may run.
    is_worth_exploring: bool,
}

struct Compilation {
    rule: Rule,
    formula: Option<Formula>,
    /// As it was explored, before it was simplified.
    diagram: Option<Diagram>,
    why_not: Option<String>,
    reads: Reads,
    bindings: Vec<Binding>,
}

impl Compiler {
    pub fn new(function: Arc<RuleFunction>) -> Compiler {
        let (inputs, is_worth_exploring) = (Inputs::default(), function.role == Role::Rule);
        Compiler {
            function,
            inputs,
            present: None,
            calm: CALM,
            changes_ignored: 0,
            is_worth_exploring,
        }
    }

    pub fn function(&self) -> &RuleFunction {
        &self.function
    }

    /// As it was last compiled.
    pub fn rule(&self) -> Option<&Rule> {
        Some(&self.present.as_ref()?.rule)
    }

    /// The same for a function in any other role.
    pub fn pass(&self) -> Option<Pass> {
        let present = self.present.as_ref()?;
        Some(Pass {
            update: self.function.scope.update,
            function: present.rule.function().cloned(),
            formula: present.formula.clone(),
        })
    }

    /// Why the rule is interpreted, in one line.
    pub fn why_not(&self) -> Option<&str> {
        self.present.as_ref()?.why_not.as_deref()
    }

    /// Brings the rule up to date with all that the function reads, and says whether it is new.
    pub fn refresh(&mut self, cause: Cause, cancel: &Cancel) -> Result<bool> {
        let before = self.rule().cloned();
        self.follow(cause, cancel)?;
        Ok(before.zip(self.rule()).is_none_or(|(before, now)| !before.has_the_function_of(now)))
    }

    fn follow(&mut self, cause: Cause, cancel: &Cancel) -> Result<()> {
        let function = Arc::clone(&self.function);
        let _turn = function.sandbox.take_turn();
        let Some(present) = &mut self.present else { return self.compile(true, cancel) };
        let changes = function.sandbox.own(present.reads.changes(&function.sandbox))?;
        if changes.is_empty() && !present.reads.is_partial() {
            self.calm = self.calm.saturating_add(u32::from(cause == Cause::Hook));
            let has_calmed = self.calm == CALM && cause == Cause::Hook && present.diagram.is_none();
            return if has_calmed && self.is_worth_exploring {
                self.compile(true, cancel)
            } else {
                Ok(())
            };
        }
        function.note_change();
        let was_calm = std::mem::take(&mut self.calm) >= CALM;
        let may_explore = cause == Cause::User || was_calm;
        if present.why_not.is_some() && cause == Cause::Hook {
            // A try that fails may take longer than a generation, so they get ever rarer.
            self.changes_ignored = self.changes_ignored.wrapping_add(1);
            if !self.changes_ignored.is_power_of_two() {
                return Ok(());
            }
        }
        if !(may_explore && self.is_worth_exploring)
            && let Some(formula) = present.retuned(&changes)
        {
            let transition = Transition::Formula(formula.clone());
            present.rule = Rule::new(function.scope.states, transition)
                .with_function(Version::of(&function, self.is_worth_exploring), None);
            (present.formula, present.diagram) = (Some(formula), None);
            present.reads.accept(changes);
            return Ok(());
        }
        for (number, now) in &changes {
            let (read, before) = present.reads.get(*number);
            self.inputs.note_change(read, before, now);
        }
        self.compile(may_explore, cancel)
    }

    fn compile(&mut self, may_explore: bool, cancel: &Cancel) -> Result<()> {
        let (function, sandbox) = (&self.function, &self.function.sandbox);
        let (is_rule, mut evaluation) =
            (function.role == Role::Rule, evaluate(function, &self.inputs, cancel));
        // A diagram is the same for every cell, and triangles are not.
        let has_a_diagram = is_rule && function.scope.lattice != Lattice::Triangular;
        let may_explore = may_explore && has_a_diagram;
        if evaluation.formula.is_err() && !self.inputs.is_empty() {
            // A loop may be too long only for values that an input never has.
            evaluation = evaluate(function, &Inputs::default(), cancel);
        }
        let Evaluation { formula, mut reads, bindings } = evaluation;
        let diagram = match &formula {
            Err(refusal) if refusal.reason == Reason::Cancelled => return Err(Error::interrupted()),
            _ if !has_a_diagram => None,
            Ok(_) if !may_explore => None,
            Ok(_) => explore(function, Effort::Quick, cancel)?,
            Err(_) => {
                let reachable = sandbox.own(Reads::reachable(sandbox, &function.rule))?;
                let diagram = explore(function, Effort::Thorough, cancel)?;
                // Exploring stops at any write, and this makes sure of it.
                let diagram = diagram
                    .filter(|_| reachable.changes(sandbox).is_ok_and(|changes| changes.is_empty()));
                reads = if diagram.is_some() { reachable } else { reads };
                diagram
            }
        };
        if may_explore {
            self.is_worth_exploring = diagram.as_ref().is_some_and(|diagram| !diagram.is_random());
        }
        let why_not = formula.as_ref().err().filter(|_| diagram.is_none()).map(ToString::to_string);
        let (formula, states) = (formula.ok(), function.scope.states);
        let rule = match (self.present.take(), &diagram, &formula) {
            // The engine that runs it keeps what it has learnt.
            (Some(before), _, None) if before.formula.is_none() && before.diagram == diagram => {
                before.rule
            }
            (_, Some(diagram), _) => Rule::from_diagram(states, diagram.clone())
                .with_function(Version::of(function, self.is_worth_exploring), formula.clone()),
            (_, None, _) => {
                let transition = formula.clone().map_or_else(
                    || Transition::Scripted(function.scope.neighborhood.clone()),
                    Transition::Formula,
                );
                Rule::new(states, transition)
                    .with_function(Version::of(function, self.is_worth_exploring), None)
            }
        };
        self.present = Some(Compilation { rule, formula, diagram, why_not, reads, bindings });
        Ok(())
    }
}

/// What a function that is called from Rust reads, so that it is called again only after a change.
pub(super) struct Watch(Reads);

impl Watch {
    pub fn new(function: &RuleFunction, cancel: &Cancel) -> Result<Watch> {
        let (Evaluation { formula, reads, .. }, sandbox) =
            (evaluate(function, &Inputs::default(), cancel), &function.sandbox);
        if formula.is_ok() {
            Ok(reads)
        } else {
            sandbox.own(Reads::reachable(sandbox, &function.rule))
        }
        .map(Watch)
    }

    pub fn has_changed(&self, function: &RuleFunction) -> Result<bool> {
        Ok(self.0.is_partial()
            || !function.sandbox.own(self.0.changes(&function.sandbox))?.is_empty())
    }
}

impl Compilation {
    /// The formula with other inputs, if those are all that has changed.
    fn retuned(&self, changes: &[(usize, Value)]) -> Option<Formula> {
        let formula = self.formula.as_ref()?;
        let mut inputs = formula.inputs().to_vec();
        for (read, now) in changes {
            let binding = &self.bindings
                [self.bindings.binary_search_by_key(read, |binding| binding.read).ok()?];
            inputs[binding.first..][..3].copy_from_slice(&binding.seen.encoded(now)?);
        }
        Some(formula.with_inputs(inputs))
    }
}
