//! The cells that have come the same way: parting them at a test, and joining them again.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::facts::Facts;
use super::guard::Guard;
use super::tables::Table;
use super::value::{Atom, NIL, Value, nth};
use super::{Evaluator, Step, Stop};
use crate::rule::ir::{Binary, Id, Span};

/// All that a call can change, for some of the cells.
#[derive(Clone)]
pub(super) struct World {
    /// Which cells.
    pub guard: Guard,
    pub facts: Facts,
    /// How many draws they have made.
    pub draws: Id,
    pub tables: Rc<BTreeMap<u32, Rc<Table>>>,
    /// The variables that closures have captured.
    pub variables: Rc<BTreeMap<u32, Value>>,
}

/// What tells two groups of cells apart, and what is known about each.
pub(super) struct Choice {
    first: Guard,
    facts: [Facts; 2],
}

impl Choice {
    pub fn by(first: Guard) -> Choice {
        Choice { first, facts: Default::default() }
    }
}

/// What two branches can each give, and have made into one.
pub(super) trait Join: Sized {
    fn join(evaluator: &mut Evaluator<'_>, choice: &Choice, first: &Self, second: &Self) -> Self;
}

impl Join for () {
    fn join(_: &mut Evaluator<'_>, _: &Choice, (): &(), (): &()) {}
}

impl Join for Guard {
    fn join(
        evaluator: &mut Evaluator<'_>,
        choice: &Choice,
        first: &Guard,
        second: &Guard,
    ) -> Guard {
        evaluator.guards.choose(choice.first, *first, *second)
    }
}

impl Join for Id {
    fn join(evaluator: &mut Evaluator<'_>, choice: &Choice, &first: &Id, &second: &Id) -> Id {
        if first == second {
            return first;
        }
        let (test, builder) = (evaluator.node(choice.first), &mut evaluator.builder);
        let span = choice.facts[0].span(builder, first).hull(choice.facts[1].span(builder, second));
        let chosen = builder.select(test, first, second);
        if builder.span(chosen).is_within(span) { chosen } else { builder.assume(chosen, span) }
    }
}

impl Join for Value {
    fn join(
        evaluator: &mut Evaluator<'_>,
        choice: &Choice,
        first: &Value,
        second: &Value,
    ) -> Value {
        if first == second {
            return first.clone();
        }
        let mut members = Vec::from_iter(
            first.members().map(|(guard, atom)| ([guard, Guard::NEVER], atom.clone())),
        );
        for (guard, atom) in second.members() {
            evaluator.steps += members.len() / 8;
            let Some((guards, own)) = members.iter_mut().find(|(_, own)| own.goes_with(atom))
            else {
                members.push(([Guard::NEVER, guard], atom.clone()));
                continue;
            };
            guards[1] = guard;
            if let Some((a, b)) = own.number().zip(atom.number()) {
                *own = own.with_number(Id::join(evaluator, choice, &a, &b));
            }
        }
        let joined = |([first, second], atom): ([Guard; 2], Atom)| {
            let guard = Guard::join(evaluator, choice, &first, &second);
            (evaluator.guards.for_storing(&mut evaluator.builder, guard), atom)
        };
        Value::of(members.into_iter().map(joined).collect())
    }
}

impl Join for Vec<Value> {
    fn join(evaluator: &mut Evaluator<'_>, choice: &Choice, first: &Self, second: &Self) -> Self {
        let join = |place| Value::join(evaluator, choice, &nth(first, place), &nth(second, place));
        (0..first.len().max(second.len())).map(join).collect()
    }
}

/// They must be equally long.
impl Join for Vec<Id> {
    fn join(evaluator: &mut Evaluator<'_>, choice: &Choice, first: &Self, second: &Self) -> Self {
        first
            .iter()
            .zip(second)
            .map(|(first, second)| Id::join(evaluator, choice, first, second))
            .collect()
    }
}

impl Join for Rc<Table> {
    fn join(evaluator: &mut Evaluator<'_>, choice: &Choice, first: &Self, second: &Self) -> Self {
        if Rc::ptr_eq(first, second) {
            return Rc::clone(first);
        }
        evaluator.steps += (first.list.len() + first.entries.len()) / 4;
        let mut joined =
            Table::clone(if first.list.len() < second.list.len() { second } else { first });
        for (item, (a, b)) in joined.list.iter_mut().zip(first.list.iter().zip(&second.list)) {
            *item = Value::join(evaluator, choice, a, b);
        }
        let only_second = second.entries.keys().filter(|key| !first.entries.contains_key(key));
        for key in first.entries.keys().chain(only_second) {
            let [a, b] =
                [first, second].map(|table| table.entries.get(key).cloned().unwrap_or(NIL));
            joined.entries.insert(key.clone(), Value::join(evaluator, choice, &a, &b));
        }
        joined.length = Id::join(evaluator, choice, &first.length, &second.length);
        joined.metatable = Value::join(evaluator, choice, &first.metatable, &second.metatable);
        Rc::new(joined)
    }
}

/// Tables or variables. What only one branch has made, only its cells can reach.
impl<T: Join + Clone> Join for Rc<BTreeMap<u32, T>> {
    fn join(evaluator: &mut Evaluator<'_>, choice: &Choice, first: &Self, second: &Self) -> Self {
        if Rc::ptr_eq(first, second) {
            return Rc::clone(first);
        }
        evaluator.steps += first.len() / 4;
        let mut joined = BTreeMap::clone(first);
        for (&number, theirs) in second.iter() {
            let own = first.get(&number).map(|own| T::join(evaluator, choice, own, theirs));
            joined.insert(number, own.unwrap_or_else(|| theirs.clone()));
        }
        Rc::new(joined)
    }
}

impl Evaluator<'_> {
    pub(super) fn node(&mut self, guard: Guard) -> Id {
        self.guards.node(&mut self.builder, guard)
    }

    pub(super) fn test(&mut self, op: Binary, a: Id, b: Id) -> Guard {
        let test = self.builder.binary(op, a, b);
        self.guards.of_test(&self.builder, test)
    }

    pub(super) fn test_by(&mut self, op: Binary, a: Id, b: i64) -> Guard {
        let b = self.builder.int(b);
        self.test(op, a, b)
    }

    pub(super) fn is_in(&mut self, a: Id, span: Span) -> Guard {
        if span.count() == 1 {
            return self.test_by(Binary::Equal, a, span.low);
        }
        let high = self.builder.int(span.high);
        let (below, above) =
            (self.test_by(Binary::Less, a, span.low), self.test(Binary::Less, high, a));
        let outside = self.guards.or(below, above);
        self.guards.not(outside)
    }

    /// The integer, with what the present cells' branches say about it.
    pub(super) fn known(&mut self, id: Id) -> Id {
        self.world.facts.applied(&mut self.builder, id)
    }

    /// The outcome of `test`, if it is the same for all the present cells.
    pub(super) fn decided(&mut self, test: Guard) -> Option<bool> {
        let both = self.guards.and(self.world.guard, test);
        (both == Guard::NEVER || both == self.world.guard).then_some(both != Guard::NEVER)
    }

    /// Leaves the cells for which `test` has this outcome.
    pub(super) fn narrow(&mut self, test: Guard, holds: bool) -> Step<()> {
        let test = if holds { test } else { self.guards.not(test) };
        self.world.guard = self.guards.and(self.world.guard, test);
        self.steps += self.world.facts.len() / 4;
        let mut outcomes = self.guards.implied(test).into_iter();
        let learnt = outcomes
            .try_for_each(|(test, holds)| self.world.facts.learn(&self.builder, test, holds));
        learnt.filter(|()| self.world.guard != Guard::NEVER).ok_or(Stop::NoCells)
    }

    /// Adds the cells of `first` to the present ones.
    pub(super) fn join_world(&mut self, first: &World) -> Choice {
        let second = self.world.clone();
        let guard = self.guards.or(first.guard, second.guard);
        let facts = [first.facts.clone(), second.facts.clone()];
        let choice = Choice { first: self.guards.given(first.guard, guard), facts };
        self.world = World {
            guard,
            facts: first.facts.shared_with(&self.builder, &second.facts),
            draws: Id::join(self, &choice, &first.draws, &second.draws),
            tables: Join::join(self, &choice, &first.tables, &second.tables),
            variables: Join::join(self, &choice, &first.variables, &second.variables),
        };
        choice
    }

    /// Does `action` for the cells for which `test` holds, and for the others.
    pub(super) fn fork<T: Join>(
        &mut self,
        test: Guard,
        mut action: impl FnMut(&mut Self, bool) -> Step<T>,
    ) -> Step<T> {
        if let Some(holds) = self.decided(test) {
            return action(self, holds);
        }
        self.spend(4)?;
        let before = self.world.clone();
        let first = match self.narrow(test, true).and_then(|()| action(self, true)) {
            Err(Stop::NoCells) => None,
            first => Some(first?),
        };
        let after_first = std::mem::replace(&mut self.world, before);
        match (first, self.narrow(test, false).and_then(|()| action(self, false))) {
            (Some(first), Ok(second)) => {
                let choice = self.join_world(&after_first);
                Ok(T::join(self, &choice, &first, &second))
            }
            (Some(first), Err(Stop::NoCells)) => {
                self.world = after_first;
                Ok(first)
            }
            (_, second) => second,
        }
    }

    /// Goes on with the cells for which `test` holds. The others meet an error.
    pub(super) fn require(&mut self, test: Guard) -> Step<()> {
        self.fork(test, |this, holds| if holds { Ok(()) } else { this.fail() })
    }

    /// Does `action` for each member of `value`.
    pub(super) fn each_member<T: Join>(
        &mut self,
        value: &Value,
        mut action: impl FnMut(&mut Self, &Atom) -> Step<T>,
    ) -> Step<T> {
        match value {
            Value::One(atom) => self.with_member(atom, &mut action),
            Value::Many(members) => self.each_of(members, &mut action),
        }
    }

    /// The same, with a pick taken apart as well.
    pub(super) fn each_case<T: Join>(
        &mut self,
        value: &Value,
        mut action: impl FnMut(&mut Self, &Atom) -> Step<T>,
    ) -> Step<T> {
        self.each_member(value, |this, atom| match atom {
            Atom::Pick(index, choices) => {
                let singly = this.one_by_one(*index, choices);
                this.each_member(&singly, &mut action)
            }
            _ => action(this, atom),
        })
    }

    /// Does `action` for each pair of cases.
    pub(super) fn each_pair<T: Join>(
        &mut self,
        a: &Value,
        b: &Value,
        mut action: impl FnMut(&mut Self, &Atom, &Atom) -> Step<T>,
    ) -> Step<T> {
        self.each_case(a, |this, a| this.each_case(b, |this, b| action(this, a, b)))
    }

    fn each_of<T: Join>(
        &mut self,
        members: &[(Guard, Atom)],
        action: &mut dyn FnMut(&mut Self, &Atom) -> Step<T>,
    ) -> Step<T> {
        let [(guard, atom), rest @ ..] = members else { return Err(Stop::NoCells) };
        let guard = if rest.is_empty() { Guard::ALWAYS } else { *guard };
        self.fork(guard, |this, holds| {
            if holds { this.with_member(atom, action) } else { this.each_of(rest, action) }
        })
    }

    fn with_member<T>(
        &mut self,
        atom: &Atom,
        action: &mut (impl FnMut(&mut Self, &Atom) -> Step<T> + ?Sized),
    ) -> Step<T> {
        let Atom::Int(id) = *atom else { return action(self, atom) };
        let known = Atom::Int(self.known(id));
        action(self, &known)
    }

    /// The cells whose value passes `test`.
    pub(super) fn whose(&mut self, value: &Value, test: impl Fn(&Atom) -> bool) -> Guard {
        // Whichever side has fewer members gives the simpler condition.
        let is_most =
            2 * value.members().filter(|(_, atom)| test(atom)).count() > value.members().count();
        let fewer = value.members().filter(|(_, atom)| test(atom) != is_most);
        let any = fewer.fold(Guard::NEVER, |any, (guard, _)| self.guards.or(any, guard));
        if is_most { self.guards.not(any) } else { any }
    }

    /// `value` without the members that none of the present cells has.
    pub(super) fn trimmed(&mut self, value: &Value) -> Value {
        let Value::Many(members) = value else { return value.clone() };
        Value::of(
            members
                .iter()
                .filter(|(guard, _)| self.decided(*guard) != Some(false))
                .cloned()
                .collect(),
        )
    }

    pub(super) fn either(&mut self, test: Guard, yes: &Value, no: &Value) -> Value {
        match test {
            Guard::ALWAYS => yes.clone(),
            Guard::NEVER => no.clone(),
            _ => Value::join(self, &Choice::by(test), yes, no),
        }
    }

    pub(super) fn boolean(&mut self, holds: Guard) -> Value {
        Value::of(vec![(holds, Atom::Bool(true)), (self.guards.not(holds), Atom::Bool(false))])
    }

    /// A value from a list, as a variable takes it.
    pub(super) fn or_nil(&mut self, value: Value) -> Value {
        if !value.may_be(|atom| *atom == Atom::Absent) {
            return value;
        }
        let nil = (self.whose(&value, Atom::is_nil), Atom::Nil);
        let others = value.members().filter(|(_, atom)| !atom.is_nil());
        Value::of(others.map(|(guard, atom)| (guard, atom.clone())).chain([nil]).collect())
    }
}
