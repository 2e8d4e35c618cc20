//! What the answers so far say about a neighbourhood, and so which further answers are possible.

use crate::rule::Offset;
use crate::script::interpret::{Query, Scope};

/// Up to this many unknown neighbours, the sums that they can make are worked out one by one.
const EXACT_SUM_CELLS: usize = 48;

pub(super) struct Knowledge {
    size: usize,
    /// By state: the neighbours that were asked for one by one, and found in it.
    seen: Vec<usize>,
    counts: Vec<Option<usize>>,
    sum: Option<usize>,
}

impl Knowledge {
    pub fn new(scope: &Scope) -> Self {
        let states = usize::from(scope.states);
        let size = scope.neighborhood.size();
        Knowledge { size, seen: vec![0; states], counts: vec![None; states], sum: None }
    }

    /// Adds the answer to a query that had none.
    pub fn learn(&mut self, query: Query, answer: usize) {
        match query {
            Query::State(offset) if offset != Offset::CENTER => self.seen[answer] += 1,
            Query::Count(state) => self.counts[usize::from(state)] = Some(answer),
            Query::Sum => self.sum = Some(answer),
            _ => {}
        }
    }

    /// Undoes [`learn`](Self::learn).
    pub fn forget(&mut self, query: Query, answer: usize) {
        match query {
            Query::State(offset) if offset != Offset::CENTER => self.seen[answer] -= 1,
            Query::Count(state) => self.counts[usize::from(state)] = None,
            Query::Sum => self.sum = None,
            _ => {}
        }
    }

    /// The answers that a new query about cells can have, in rising order. None that a real
    /// neighbourhood gives is missing; only the sums of large neighbourhoods may have extra ones.
    pub fn possible_answers(&mut self, query: Query) -> Vec<usize> {
        let highest_state = self.seen.len() - 1;
        let highest = match query {
            Query::State(_) => highest_state,
            Query::Count(_) => self.size,
            _ => return self.sums().map_or_else(Vec::new, |sums| sums.all()),
        };
        let mut is_possible = |&answer: &usize| {
            self.learn(query, answer);
            let possible = match self.sum {
                Some(sum) => self.sums().is_some_and(|sums| sums.contains(sum)),
                None => self.unknown_cells().is_some(),
            };
            self.forget(query, answer);
            possible
        };
        (0..=highest).filter(&mut is_possible).collect()
    }

    /// How many neighbours are known to be in each state.
    fn known(&self) -> impl Iterator<Item = usize> {
        self.counts.iter().zip(&self.seen).map(|(count, seen)| count.unwrap_or(*seen))
    }

    /// How many neighbours are left for the states that were not counted; `None` if the answers
    /// contradict each other.
    fn unknown_cells(&self) -> Option<usize> {
        let unknown = self.size.checked_sub(self.known().sum())?;
        let fits = self.known().zip(&self.seen).all(|(known, &seen)| seen <= known);
        (fits && (unknown == 0 || self.counts.contains(&None))).then_some(unknown)
    }

    fn sums(&self) -> Option<Sums> {
        let unknown = self.unknown_cells()?;
        let known: usize = self.known().enumerate().map(|(state, count)| state * count).sum();
        let free: Vec<usize> =
            (0..self.counts.len()).filter(|&state| self.counts[state].is_none()).collect();
        let (lowest, highest) = (free.first().map_or(0, |&s| s), free.last().map_or(0, |&s| s));
        let mut sums =
            Sums { low: known + unknown * lowest, high: known + unknown * highest, reached: None };
        let has_gaps = !free.is_empty() && free.len() <= highest - lowest;
        if has_gaps && unknown <= EXACT_SUM_CELLS && (sums.high - sums.low) * free.len() <= 4096 {
            let mut reached = vec![true];
            for _ in 0..unknown {
                let mut next = vec![false; reached.len() + highest - lowest];
                for sum in (0..reached.len()).filter(|&sum| reached[sum]) {
                    free.iter().for_each(|state| next[sum + state - lowest] = true);
                }
                reached = next;
            }
            sums.reached = Some(reached);
        }
        Some(sums)
    }
}

struct Sums {
    low: usize,
    high: usize,
    /// From `low` on; all of them if absent.
    reached: Option<Vec<bool>>,
}

impl Sums {
    fn contains(&self, sum: usize) -> bool {
        (self.low..=self.high).contains(&sum)
            && self.reached.as_ref().is_none_or(|reached| reached[sum - self.low])
    }

    fn all(&self) -> Vec<usize> {
        (self.low..=self.high).filter(|&sum| self.contains(sum)).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::base::random::Random;
    use crate::rule::Neighborhood;

    #[test]
    fn the_possible_answers_are_those_that_real_neighbourhoods_give() {
        let (fields, kernels) = Default::default();
        let scope = Scope {
            states: 4,
            neighborhood: Neighborhood::von_neumann(1),
            lattice: Default::default(),
            fields,
            kernels,
            is_a_line: false,
            update: Default::default(),
        };
        let offsets: Vec<Offset> = scope.neighborhood.offsets().collect();
        let answer = |query, cells: usize| {
            let mut states = (0..4).map(|index| cells >> (2 * index) & 3);
            match query {
                Query::State(at) => states.nth(offsets.iter().position(|&o| o == at).unwrap()),
                Query::Count(state) => Some(states.filter(|&s| s == usize::from(state)).count()),
                _ => Some(states.sum()),
            }
            .unwrap()
        };
        let mut random = Random::new(3);
        for _ in 0..500 {
            let mut queries: Vec<Query> = offsets.iter().copied().map(Query::State).collect();
            queries.extend((0..4).map(Query::Count).chain([Query::Sum]));
            let (mut knowledge, mut real) = (Knowledge::new(&scope), Vec::from_iter(0..256));
            while !queries.is_empty() {
                let query = queries.swap_remove(random.below(queries.len() as u64) as usize);
                let given: BTreeSet<_> = real.iter().map(|&cells| answer(query, cells)).collect();
                assert_eq!(knowledge.possible_answers(query), Vec::from_iter(given));
                let chosen = answer(query, real[random.below(real.len() as u64) as usize]);
                knowledge.learn(query, chosen);
                real.retain(|&cells| answer(query, cells) == chosen);
            }
        }
    }
}
