//! Conditions on a cell, as binary decision diagrams over the tests that a rule makes. Equal
//! conditions are the same number, so two branches that meet again leave no trace of their test.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rule::ir::{Builder, Id, Op, Unary};

const MOST_STEPS: usize = 2_000_000;
/// A condition that is stored in a value counts as one test once it has more forks than this.
const LARGEST_STORED: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Guard(u32);

impl Guard {
    pub const NEVER: Guard = Guard(0);
    pub const ALWAYS: Guard = Guard(1);

    pub fn of(holds: bool) -> Guard {
        Guard(holds.into())
    }
}

/// The newest test is on top, so that one more costs one fork.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Fork {
    test: Id,
    yes: Guard,
    no: Guard,
}

#[derive(Default)]
pub(super) struct Guards {
    forks: Vec<Fork>,
    known: FxHashMap<Fork, Guard>,
    chosen: FxHashMap<[Guard; 3], Guard>,
    simplest: FxHashMap<[Guard; 2], Guard>,
    nodes: FxHashMap<Guard, Id>,
}

impl Guards {
    /// Once this holds, every result is wrong.
    pub fn is_exhausted(&self) -> bool {
        self.chosen.len() + self.simplest.len() > MOST_STEPS
    }

    fn top(&self, guard: Guard) -> Option<Fork> {
        Some(self.forks[guard.0.checked_sub(2)? as usize])
    }

    fn fork(&mut self, fork: Fork) -> Guard {
        if fork.yes == fork.no {
            return fork.yes;
        }
        *self.known.entry(fork).or_insert_with(|| {
            self.forks.push(fork);
            Guard(self.forks.len() as u32 + 1)
        })
    }

    /// The newest test in any of `guards`, and each of them where it holds and where it does not.
    fn split<const N: usize>(&self, guards: [Guard; N]) -> Option<(Id, [Guard; N], [Guard; N])> {
        let test = guards.iter().filter_map(|&guard| Some(self.top(guard)?.test)).max()?;
        let own = |guard| self.top(guard).filter(|fork| fork.test == test);
        let yes = guards.map(|guard| own(guard).map_or(guard, |fork| fork.yes));
        Some((test, yes, guards.map(|guard| own(guard).map_or(guard, |fork| fork.no))))
    }

    pub fn of_test(&mut self, builder: &Builder, test: Id) -> Guard {
        match builder[test].op {
            Op::Const(_, bits) => Guard::of(bits == 1),
            Op::Unary(Unary::Not, test) => {
                self.fork(Fork { test, yes: Guard::NEVER, no: Guard::ALWAYS })
            }
            _ => self.fork(Fork { test, yes: Guard::ALWAYS, no: Guard::NEVER }),
        }
    }

    pub fn choose(&mut self, condition: Guard, yes: Guard, no: Guard) -> Guard {
        let key = [condition, yes, no];
        match key {
            [Guard::ALWAYS, ..] => return yes,
            [Guard::NEVER, ..] => return no,
            [_, Guard::ALWAYS, Guard::NEVER] => return condition,
            _ if yes == no || self.is_exhausted() => return no,
            _ if let Some(&known) = self.chosen.get(&key) => return known,
            _ => {}
        }
        let Some((test, yes, no)) = self.split(key) else { return no };
        let [yes, no] = [yes, no].map(|[condition, yes, no]| self.choose(condition, yes, no));
        let result = self.fork(Fork { test, yes, no });
        self.chosen.insert(key, result);
        result
    }

    pub fn not(&mut self, a: Guard) -> Guard {
        self.choose(a, Guard::NEVER, Guard::ALWAYS)
    }

    pub fn and(&mut self, a: Guard, b: Guard) -> Guard {
        self.choose(a, b, Guard::NEVER)
    }

    pub fn or(&mut self, a: Guard, b: Guard) -> Guard {
        self.choose(a, Guard::ALWAYS, b)
    }

    /// A small condition that is the same as `guard` wherever `given` holds.
    pub fn given(&mut self, guard: Guard, given: Guard) -> Guard {
        let key = [guard, given];
        let Some(own) = self.top(guard).filter(|_| given != Guard::ALWAYS && !self.is_exhausted())
        else {
            return guard;
        };
        if guard == given {
            return Guard::ALWAYS;
        } else if let Some(&known) = self.simplest.get(&key) {
            return known;
        }
        let result = match self.split(key) {
            Some(
                (_, [_, Guard::NEVER], [guard, given]) | (_, [guard, given], [_, Guard::NEVER]),
            ) => self.given(guard, given),
            Some((test, yes, no)) if test == own.test => {
                let [yes, no] = [yes, no].map(|[guard, given]| self.given(guard, given));
                self.fork(Fork { test, yes, no })
            }
            Some((_, [_, yes], [_, no])) => {
                let either = self.or(yes, no);
                self.given(guard, either)
            }
            None => guard,
        };
        self.simplest.insert(key, result);
        result
    }

    /// The first few tests whose outcome follows from `guard`.
    pub fn implied(&self, mut guard: Guard) -> Vec<(Id, bool)> {
        let mut outcomes = Vec::new();
        while let Some(Fork { test, yes, no }) = self.top(guard)
            && (yes == Guard::NEVER || no == Guard::NEVER)
            && outcomes.len() < LARGEST_STORED
        {
            outcomes.push((test, no == Guard::NEVER));
            guard = if no == Guard::NEVER { yes } else { no };
        }
        outcomes
    }

    pub fn node(&mut self, builder: &mut Builder, guard: Guard) -> Id {
        let Some(Fork { test, yes, no }) = self.top(guard) else {
            return builder.bool(guard == Guard::ALWAYS);
        };
        if let Some(&known) = self.nodes.get(&guard) {
            return known;
        }
        let [yes, no] = [yes, no].map(|arm| self.node(builder, arm));
        let node = builder.select(test, yes, no);
        self.nodes.insert(guard, node);
        node
    }

    /// The same condition, in a form that cannot grow without end as values are joined.
    pub fn for_storing(&mut self, builder: &mut Builder, guard: Guard) -> Guard {
        let (mut seen, mut found) = (FxHashSet::default(), vec![guard]);
        while let Some(next) = found.pop().filter(|_| seen.len() <= LARGEST_STORED) {
            if let Some(fork) = self.top(next).filter(|_| seen.insert(next)) {
                found.extend([fork.yes, fork.no]);
            }
        }
        if seen.len() <= LARGEST_STORED {
            return guard;
        }
        // A condition and its opposite must become the same test.
        let lowest = std::iter::successors(Some(guard), |&guard| Some(self.top(guard)?.no)).last();
        let is_flipped = lowest == Some(Guard::ALWAYS);
        let upright = if is_flipped { self.not(guard) } else { guard };
        let test = self.node(builder, upright);
        let single = self.of_test(builder, test);
        if is_flipped { self.not(single) } else { single }
    }
}
