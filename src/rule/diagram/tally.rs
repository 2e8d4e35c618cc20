//! Rewrites a rule in normal form to ask for counts or a sum, if it depends on nothing else.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::cellwise::Cellwise;
use crate::rule::{Offset, Question, Step};

/// A rule in normal form, with the centre first, that does not care which neighbour is which.
pub(in crate::rule) struct Tally<'a> {
    form: &'a mut Cellwise,
    neighbors: &'a [Offset],
    /// The rule for each state of the centre.
    roots: Vec<Step>,
}

/// The counts that one state of the centre needs.
struct Counting {
    counted: Vec<u8>,
    /// Stands for all the states that are not counted.
    other: u8,
    built: FxHashMap<(Step, usize, usize), Step>,
}

impl<'a> Tally<'a> {
    /// `None` if exchanging two of `neighbors` can change the result.
    pub fn new(form: &'a mut Cellwise, root: Step, neighbors: &'a [Offset]) -> Option<Self> {
        let roots =
            form.all_states().map(|state| form.follow(root, Offset::CENTER, state)).collect();
        let tally = Tally { form, neighbors, roots };
        tally.allows(|a, b| (b, a)).then_some(tally)
    }

    /// Whether the result stays when any two neighbours in a row `trade` states.
    fn allows(&self, trade: impl Fn(u8, u8) -> (u8, u8)) -> bool {
        let form = &*self.form;
        let levels = form.levels(&self.roots, self.neighbors);
        self.neighbors.windows(2).zip(levels).all(|(pair, steps)| {
            steps.into_iter().filter(|&step| form.node(step).is_some()).all(|step| {
                let after = |(a, b)| form.follow(form.follow(step, pair[0], a), pair[1], b);
                form.all_states()
                    .all(|a| form.all_states().all(|b| after((a, b)) == after(trade(a, b))))
            })
        })
    }

    /// Where `step` ends if the neighbours from number `first` on are in the states given.
    fn end(&self, step: Step, first: usize, mut state_of: impl FnMut(usize) -> u8) -> Step {
        let rest = self.neighbors.iter().enumerate().skip(first);
        rest.fold(step, |step, (number, &cell)| self.form.follow(step, cell, state_of(number)))
    }

    /// The result for a cell in state `center`, by its number of neighbours in state 1, if the
    /// others are in state 0.
    pub fn by_live_neighbors(&self, center: u8) -> impl Iterator<Item = Step> {
        let root = self.roots[usize::from(center)];
        (0..=self.neighbors.len())
            .map(move |live| self.end(root, 0, |number| u8::from(number < live)))
    }

    /// The same rule by the sum of the neighbours' states, if that decides it.
    pub fn by_sum(&mut self) -> Option<Step> {
        let highest = (self.form.states - 1) as u8;
        if !self.allows(|a, b| if a < highest && b > 0 { (a + 1, b - 1) } else { (a, b) }) {
            return None;
        }
        let highest = usize::from(highest);
        Some(self.by_center(|tally, root| {
            let share =
                |sum: usize, number| sum.saturating_sub(number * highest).min(highest) as u8;
            let next: Vec<Step> = (0..=tally.neighbors.len() * highest)
                .map(|sum| tally.end(root, 0, |number| share(sum, number)))
                .collect();
            tally.form.builder.ask(Question::Sum, &next)
        }))
    }

    /// The same rule by counts, in the order of the states.
    pub fn by_counts(&mut self) -> Step {
        self.by_center(|tally, root| {
            let Some(&first) = tally.neighbors.first() else { return root };
            let form = &*tally.form;
            let effects: Vec<Step> =
                form.all_states().map(|state| form.follow(root, first, state)).collect();
            let effect = |state: u8| effects[usize::from(state)];
            // The largest set of states that act alike is what the counts leave over.
            let alike =
                |&state: &u8| Reverse(effects.iter().filter(|&&one| one == effect(state)).count());
            let other = form.all_states().min_by_key(alike).unwrap_or(0);
            let counted =
                form.all_states().filter(|&state| effect(state) != effect(other)).collect();
            tally.count(root, 0, 0, &mut Counting { counted, other, built: FxHashMap::default() })
        })
    }

    fn by_center(&mut self, mut rewrite: impl FnMut(&mut Self, Step) -> Step) -> Step {
        let next: Vec<Step> =
            self.roots.clone().into_iter().map(|root| rewrite(self, root)).collect();
        self.form.builder.ask(Question::State(Offset::CENTER), &next)
    }

    /// Asks for the counts after the first `asked`, which have placed `placed` neighbours.
    fn count(&mut self, step: Step, placed: usize, asked: usize, counting: &mut Counting) -> Step {
        let Some(&state) = counting.counted.get(asked).filter(|_| self.form.node(step).is_some())
        else {
            return self.end(step, placed, |_| counting.other);
        };
        if let Some(&built) = counting.built.get(&(step, placed, asked)) {
            return built;
        }
        let mut next = vec![self.count(step, placed, asked + 1, counting)];
        let mut after = step;
        for number in placed..self.neighbors.len() {
            after = self.form.follow(after, self.neighbors[number], state);
            next.push(self.count(after, number + 1, asked + 1, counting));
        }
        let built = self.form.builder.ask(Question::Count(state), &next);
        counting.built.insert((step, placed, asked), built);
        built
    }
}
