//! Calls, and the order in which a function's instructions are taken.
//!
//! The cells at the earliest instruction always go first, so that branches meet wherever they can.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::value::{Atom, Closure, NIL, Value, nth};
use super::world::{Join, World};
use super::{Evaluator, Step, Stop};
use crate::script::compile::refusal::Reason;

pub(in crate::script::compile) const MOST_DEPTH: usize = 400;
/// Where cells are once they have returned. Their registers then hold the results.
pub(super) const RETURNED: usize = usize::MAX;

/// One call of a function.
pub(super) struct Frame<'a> {
    pub closure: &'a Closure,
    pub varargs: Vec<Value>,
}

#[derive(Clone, Default)]
pub(super) struct Locals {
    pub registers: Vec<Value>,
    /// The registers that closures have captured, and the variables that now hold their values.
    pub captured: BTreeMap<usize, u32>,
}

/// Some cells, at one instruction.
#[derive(Clone)]
pub(super) struct State {
    pub world: World,
    pub locals: Locals,
}

/// By instruction.
pub(super) type Arrivals = Vec<(usize, State)>;

impl Evaluator<'_> {
    pub(super) fn call(&mut self, function: &Value, arguments: Vec<Value>) -> Step<Vec<Value>> {
        self.deeper(|this| {
            this.each_case(function, |this, function| match function {
                Atom::Closure(closure) => this.call_closure(closure, &arguments),
                Atom::OuterFunction(function) => {
                    let closure = this.closure_of(*function)?;
                    this.call_closure(&closure, &arguments)
                }
                Atom::BuiltIn(name) => this.call_built_in(name, &arguments),
                other => {
                    let handler = this.handler(other, "__call")?;
                    this.call(&handler, [&[other.clone().into()], &arguments[..]].concat())
                }
            })
        })
    }

    /// The first result of a call.
    pub(super) fn call_for_one(&mut self, function: &Value, arguments: Vec<Value>) -> Step<Value> {
        let results = self.call(function, arguments)?;
        Ok(self.or_nil(nth(&results, 0)))
    }

    pub(super) fn deeper<T>(&mut self, action: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        if self.depth == MOST_DEPTH {
            return self.refuse(Reason::TooDeep);
        }
        self.depth += 1;
        let (line, result) = (self.line, action(self));
        (self.depth, self.line) = (self.depth - 1, line);
        result
    }

    pub(super) fn call_closure(
        &mut self,
        closure: &Rc<Closure>,
        arguments: &[Value],
    ) -> Step<Vec<Value>> {
        let prototype = &closure.prototype;
        let (named, rest) = arguments.split_at(prototype.parameters.min(arguments.len()));
        let mut registers = Vec::from_iter(named.iter().map(|value| self.or_nil(value.clone())));
        registers.resize(prototype.registers, NIL);
        let start =
            State { world: self.world.clone(), locals: Locals { registers, ..Locals::default() } };
        let frame = Frame { closure, varargs: rest.to_vec() };
        let returned = self.run(&frame, 0..prototype.code.len(), vec![start], false)?;
        let state = self.joined(returned.into_iter().map(|(_, state)| state).collect()).pop();
        let State { world, locals } = state.ok_or(Stop::NoCells)?;
        self.world = world;
        Ok(locals.registers)
    }

    /// Runs from the start of `region` until all cells have left it. If it `is_loop`, coming back
    /// to the start counts as leaving.
    pub(super) fn run(
        &mut self,
        frame: &Frame<'_>,
        region: Range<usize>,
        start: Vec<State>,
        is_loop: bool,
    ) -> Step<Arrivals> {
        let (mut waiting, mut left) = (BTreeMap::from([(region.start, start)]), Arrivals::new());
        let is_own_start = |at: usize| is_loop && at == region.start;
        while let Some((at, states)) = waiting.pop_first() {
            let (states, mut arrivals) = (self.joined(states), Arrivals::new());
            match frame.closure.prototype.loop_ends[at].filter(|_| !is_own_start(at)) {
                Some(end) => {
                    arrivals = self.deeper(|this| this.run_loop(frame, at..end, states))?
                }
                None => {
                    let others = waiting.keys().next().map_or(region.end, |&next| next);
                    let until = if states.len() > 1 { at } else { others };
                    for state in states {
                        self.run_alone(frame, at..until, state, &mut arrivals)?;
                    }
                }
            }
            for (to, state) in arrivals {
                match region.contains(&to) && !is_own_start(to) {
                    true => waiting.entry(to).or_default().push(state),
                    false => left.push((to, state)),
                }
            }
        }
        Ok(left)
    }

    /// Runs at least one instruction, and goes on while the cells stay together within `clear`.
    fn run_alone(
        &mut self,
        frame: &Frame<'_>,
        clear: Range<usize>,
        state: State,
        arrivals: &mut Arrivals,
    ) -> Step<()> {
        let (State { world, mut locals }, mut at) = (state, clear.start);
        self.world = world;
        loop {
            self.spend(1)?;
            let parted = arrivals.len();
            let to = match self.execute(frame, at, &mut locals, arrivals) {
                Err(Stop::NoCells) => return Ok(()),
                to => to?,
            };
            let is_alone = arrivals.len() == parted && to > at && to < clear.end;
            if !is_alone || frame.closure.prototype.loop_ends[to].is_some() {
                arrivals.push((to, State { world: self.world.clone(), locals }));
                return Ok(());
            }
            at = to;
        }
    }

    /// The latest arrivals parted last, so they are joined first. Those whose closures have
    /// captured different variables stay apart until these go out of scope.
    pub(super) fn joined(&mut self, states: Vec<State>) -> Vec<State> {
        let mut joined: Vec<State> = Vec::new();
        for state in states.into_iter().rev() {
            let Some(later) =
                joined.iter_mut().find(|later| later.locals.captured == state.locals.captured)
            else {
                joined.push(state);
                continue;
            };
            self.steps += 4 + state.locals.registers.len() / 8;
            self.world = later.world.clone();
            let choice = self.join_world(&state.world);
            later.locals.registers =
                Join::join(self, &choice, &state.locals.registers, &later.locals.registers);
            later.world = self.world.clone();
        }
        joined
    }
}
