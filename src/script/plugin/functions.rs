//! The functions of a plugin's rule, kept compiled as the script changes what they read.

use std::sync::Arc;

use mlua::Function;

use crate::base::{Cancel, Error, Result};
use crate::rule::{Edge, Kernel, Model, Offset, Rule, Update};
use crate::script::compile::{Cause, Compiler, Watch};
use crate::script::interpret::{CellApi, Role, RuleFunction, Scope};
use crate::script::manifest::{KernelSpec, Manifest, Weights, usual_edge};
use crate::script::sandbox::{Halt, Sandbox};

/// Sets the `math.random` of weights apart from that of the hooks and the rule.
const WEIGHTS_OCCASION: u64 = u64::MAX - 1;

/// The function that gives a kernel its weights, and what that reads.
type Weighing = (RuleFunction, Watch);

pub(super) struct Functions {
    sandbox: Arc<Sandbox>,
    functions: Vec<(Function, Update)>,
    api: CellApi,
    passes: Vec<Compiler>,
    color: Option<Compiler>,
    kernels: Vec<(Arc<Kernel>, Option<Weighing>)>,
    rule: Option<Rule>,
}

impl Functions {
    pub fn new(
        sandbox: &Arc<Sandbox>,
        manifest: &Manifest,
        functions: &[(Function, Update)],
    ) -> Result<Functions> {
        if let Some(span) = sandbox.outline.uncalled_method.clone() {
            let call = sandbox.source.get(span.clone()).unwrap_or_default().replace('.', ":");
            let error = Error::new(format!("this method is not called: write `{call}(...)`"));
            return Err(error.at(&sandbox.source, span).in_file(&sandbox.file));
        }
        let (passes, color, kernels, rule) = Default::default();
        let scope = Scope {
            lattice: manifest.lattice,
            states: manifest.states,
            neighborhood: manifest.neighborhood.clone(),
            fields: Arc::clone(&manifest.fields),
            kernels: Vec::new(),
            is_a_line: manifest.is_a_line,
            update: Update::Synchronous,
        };
        Ok(Functions {
            sandbox: Arc::clone(sandbox),
            functions: functions.to_vec(),
            api: CellApi::new(sandbox, scope)?,
            passes,
            color,
            kernels,
            rule,
        })
    }

    /// As it was last compiled.
    pub fn rule(&self) -> Option<&Rule> {
        self.rule.as_ref()
    }

    pub fn passes(&self) -> impl Iterator<Item = &RuleFunction> {
        self.passes.iter().map(Compiler::function)
    }

    /// Why the rule is interpreted, in one line.
    pub fn why_not(&self) -> Option<&str> {
        self.passes.iter().find_map(Compiler::why_not)
    }

    pub fn refresh(&mut self, manifest: &Manifest, cause: Cause, cancel: &Cancel) -> Result<()> {
        let mut is_new = self.refresh_kernels(&manifest.kernels, cancel)?;
        let kernels = Vec::from_iter(
            self.kernels.iter().map(|(kernel, _)| (kernel.name.clone(), kernel.is_whole)),
        );
        if kernels != self.api.scope.kernels {
            self.api = CellApi::new(&self.sandbox, Scope { kernels, ..self.api.scope.clone() })?;
            self.passes.clear();
        }
        if self.passes.is_empty() {
            let compiler = |function, role, update| {
                let mut function = RuleFunction::new(&self.sandbox, &self.api, function, role)?;
                function.scope.update = update;
                Ok(Compiler::new(Arc::new(function)))
            };
            let role = |number| if manifest.is_a_model() { Role::Pass(number) } else { Role::Rule };
            self.color = manifest
                .color
                .as_ref()
                .map(|function| compiler(function, Role::Color, Update::Synchronous))
                .transpose()?;
            self.passes = self
                .functions
                .iter()
                .zip(0..)
                .map(|((function, update), number)| compiler(function, role(number), *update))
                .collect::<Result<_>>()?;
        }
        let mut compilers = self.passes.iter_mut().chain(&mut self.color);
        let refreshed = compilers.try_for_each(|compiler| {
            compiler.refresh(cause, cancel).map(|is_own_new| is_new |= is_own_new)
        });
        // Some may be new although another has failed.
        if is_new && self.passes.iter().chain(&self.color).all(|compiler| compiler.rule().is_some())
        {
            let rule = if manifest.is_a_model() {
                Some(self.model(manifest))
            } else {
                self.passes[0].rule().cloned()
            };
            self.rule = rule.map(|rule| rule.with_lattice(manifest.lattice));
        }
        refreshed
    }

    fn model(&self, manifest: &Manifest) -> Rule {
        Rule::from_model(Model {
            states: manifest.states,
            neighborhood: manifest.neighborhood.clone(),
            fields: Arc::clone(&manifest.fields),
            kernels: self.kernels.iter().map(|(kernel, _)| Arc::clone(kernel)).collect(),
            edge: manifest
                .edge
                .clone()
                .unwrap_or_else(|| Edge::Values(usual_edge(&manifest.fields))),
            passes: self.passes.iter().filter_map(Compiler::pass).collect(),
            shown: manifest.shown,
            colormap: Arc::clone(&manifest.colormap),
            color: self.color.as_ref().and_then(Compiler::pass),
            is_a_line: manifest.is_a_line,
            code: None,
        })
    }

    /// Says whether any is new. If one fails, none changes.
    fn refresh_kernels(&mut self, specs: &[KernelSpec], cancel: &Cancel) -> Result<bool> {
        let (_turn, mut remade) = (self.sandbox.take_turn(), Vec::new());
        for (place, spec) in specs.iter().enumerate() {
            let is_stale = match self.kernels.get(place) {
                Some((_, Some((function, watch)))) => watch.has_changed(function)?,
                known => known.is_none(),
            };
            remade.extend(
                is_stale
                    .then(|| self.kernel(spec, cancel).map(|made| (place, made)))
                    .transpose()?,
            );
        }
        let mut is_new = false;
        for (place, (kernel, watched)) in remade {
            let same = self
                .kernels
                .get(place)
                .map(|(own, _)| Arc::clone(own))
                .filter(|own| **own == kernel);
            is_new |= same.is_none();
            self.kernels.splice(
                place..self.kernels.len().min(place + 1),
                [(same.unwrap_or_else(|| Arc::new(kernel)), watched)],
            );
        }
        Ok(is_new)
    }

    fn kernel(&self, spec: &KernelSpec, cancel: &Cancel) -> Result<(Kernel, Option<Weighing>)> {
        let (sandbox, range) = (&self.sandbox, spec.range as i32);
        let made =
            |weights: &[_]| spec.kernel(weights).map_err(|error| sandbox.blame(error, &spec.name));
        let weight = match &spec.weights {
            Weights::Listed(weights) => return Ok((made(weights)?, None)),
            Weights::Computed(function) => function,
        };
        sandbox.reseed(&[WEIGHTS_OCCASION]);
        sandbox.meter().start(&cancel.without_deadline());
        let mut weights = Vec::new();
        for dy in (-range..=range).filter(|&dy| dy == 0 || !self.api.scope.is_a_line) {
            for dx in -range..=range {
                let value =
                    sandbox.call(weight, (dx, dy, &sandbox.params)).map_err(
                        |failure| match sandbox.meter().halted() {
                            Some(Halt::Cancelled) => Error::interrupted(),
                            _ => sandbox
                                .report(failure)
                                .help(format!("this happens for the weight at ({dx}, {dy})")),
                        },
                    )?;
                // A million tables or strings would be held until the kernel is made.
                let is_plain = value.is_number() || value.is_integer() || value.is_boolean();
                weights.push((Offset::new(dx, dy), value));
                is_plain.then_some(()).map_or_else(|| made(&weights).map(drop), Ok)?;
            }
            sandbox.meter().renew();
        }
        let function = RuleFunction::new(sandbox, &self.api, weight, Role::Weight)?;
        let watch = Watch::new(&function, cancel)?;
        Ok((made(&weights)?, Some((function, watch))))
    }
}
