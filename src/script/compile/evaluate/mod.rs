//! Runs a rule function once for all cells together, which leaves a formula.
//!
//! What is the same for every cell is computed, and folds away. Where cells part, both ways are
//! taken, and their values are joined in a choice. Whatever is not understood is refused, and all
//! that is read from outside the function is noted.

mod cell;
mod choices;
mod execute;
mod facts;
mod flow;
mod guard;
mod library;
mod math;
mod numbers;
mod operators;
mod outer;
mod results;
mod rolling;
mod tables;
mod value;
mod world;
mod writes;

use std::sync::Arc;

pub(super) use flow::MOST_DEPTH;
use guard::{Guard, Guards};
use outer::Outer;
pub(super) use tables::MOST_KEYS;
use value::{Atom, Value};
use world::World;

use super::inputs::{Binding, Inputs};
use super::reads::Reads;
use super::refusal::{Reason, Refusal};
use crate::base::Cancel;
use crate::rule::ir::{Binary, Builder, Cuts, Formula, Id};
use crate::script::interpret::RuleFunction;

/// Lua's instructions, with other work counted as about as many.
const MOST_STEPS: usize = 3_000_000;
pub(super) const MOST_OPERATIONS: usize = 40_000;
/// A compile that takes fewer steps is never cancelled.
const STEPS_OF_GRACE: usize = 100_000;
/// Conditions and calls nest deeply, and each level takes a few frames.
const STACK_BYTES: usize = 256 << 20;

/// Why some cells go no further.
enum Stop {
    /// They have all met an error, or there were none.
    NoCells,
    Refused(Refusal),
}

type Step<T> = Result<T, Stop>;

struct Evaluator<'a> {
    function: &'a RuleFunction,
    cancel: &'a Cancel,
    builder: Builder,
    cuts: Cuts,
    guards: Guards,
    outer: Outer<'a>,
    world: World,
    /// Those of an update in place, in order.
    writes: Vec<writes::Write>,
    /// Whether a cell is left to the interpreter.
    fault: Id,
    /// Inside `pcall`: the cells that have met an error, and the error.
    caught: Option<Vec<(World, Value)>>,
    steps: usize,
    /// The calls and loops that are open.
    depth: usize,
    /// The tables, variables and closures made so far.
    made: u32,
    line: usize,
    /// What the script calls the table that it is about to change.
    written: Arc<[u8]>,
}

/// What evaluating a function gives. It holds for as long as `reads` do.
pub(super) struct Evaluation {
    pub formula: Result<Formula, Refusal>,
    pub reads: Reads,
    pub bindings: Vec<Binding>,
}

/// The places among `inputs` become inputs of the formula, and all others constants.
pub(super) fn evaluate(function: &RuleFunction, inputs: &Inputs, cancel: &Cancel) -> Evaluation {
    stacker::grow(STACK_BYTES, || Evaluator::new(function, inputs, cancel).finish())
}

impl<'a> Evaluator<'a> {
    fn new(function: &'a RuleFunction, inputs: &'a Inputs, cancel: &'a Cancel) -> Self {
        let mut builder = Builder::new(function.scope.states, function.scope.neighborhood.clone());
        let (facts, tables, variables) = Default::default();
        Evaluator {
            world: World { guard: Guard::ALWAYS, facts, draws: builder.int(0), tables, variables },
            fault: builder.bool(false),
            function,
            cancel,
            builder,
            cuts: Cuts::default(),
            guards: Guards::default(),
            outer: Outer::new(inputs),
            writes: Vec::new(),
            caught: None,
            steps: 0,
            depth: 0,
            made: 0,
            line: 0,
            written: Arc::default(),
        }
    }

    fn finish(mut self) -> Evaluation {
        let result = match self.outputs() {
            Err(Stop::NoCells) => Ok(self.any_outputs()),
            result => result,
        };
        let result = self.spend(0).and(result);
        let Outer { reads, bindings, values, .. } = self.outer;
        let formula = match result {
            Err(Stop::Refused(refusal)) => Err(refusal),
            Ok(result) => Ok(Formula::new(&self.builder.finish(result, self.fault), values)
                .on(self.function.scope.lattice)),
            Err(Stop::NoCells) => unreachable!("a rule that always fails has a formula too"),
        };
        Evaluation { formula, reads, bindings }
    }

    fn spend(&mut self, steps: usize) -> Step<()> {
        self.steps += steps;
        if self.steps > MOST_STEPS || self.guards.is_exhausted() {
            self.refuse(Reason::TooLong)
        } else if self.builder.operations() > MOST_OPERATIONS {
            self.refuse(Reason::TooLarge)
        } else if self.steps > STEPS_OF_GRACE && self.cancel.is_raised() {
            self.refuse(Reason::Cancelled)
        } else {
            Ok(())
        }
    }

    fn refuse<T>(&self, reason: Reason) -> Step<T> {
        Err(Stop::Refused(Refusal {
            reason,
            place: (self.line > 0).then(|| self.function.sandbox.describe_line(self.line)),
        }))
    }

    /// The present cells meet one of Lua's own errors.
    fn fail<T>(&mut self) -> Step<T> {
        self.raise(Atom::UnknownText.into())
    }

    fn raise<T>(&mut self, error: Value) -> Step<T> {
        match &mut self.caught {
            Some(caught) => caught.push((self.world.clone(), error)),
            None => self.leave_to_interpreter(self.world.guard),
        }
        Err(Stop::NoCells)
    }

    fn leave_to_interpreter(&mut self, cells: Guard) {
        let cells = self.node(cells);
        self.fault = self.builder.binary(Binary::Or, self.fault, cells);
    }

    fn fresh_number(&mut self) -> u32 {
        self.made += 1;
        self.made
    }

    fn int(&mut self, value: i64) -> Value {
        Atom::Int(self.builder.int(value)).into()
    }
}
