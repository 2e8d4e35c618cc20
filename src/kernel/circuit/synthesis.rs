//! A small circuit for any function of the nine cells.
//!
//! Every signal built so far goes into a pool with its truth table, starting with the cells and the
//! adder that counts them. A function is taken from the pool if one signal or one gate gives it on
//! the neighbourhoods that matter. Otherwise those are split by the most telling signal, and each
//! half is solved with the other free. Several randomised attempts are made, and the smallest wins.

use std::array::from_fn;
use std::ops::{BitAnd, BitXor, Not};

use rustc_hash::FxHashMap;

use super::graph::{Circuit, Node, Signal, Tap};
use crate::base::random::{Random, SCRAMBLE_STEP};
use crate::rule::Table;

/// How long to look for a smaller circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// One attempt.
    Quick,
    /// Attempts until they have built this many gates, at some tens of microseconds each.
    Gates(usize),
}

/// A set of the 512 neighbourhoods.
#[derive(Clone, Copy)]
struct Truth([u64; 8]);

impl Truth {
    const NONE: Truth = Truth([0; 8]);

    fn from_fn(contains: impl Fn(usize) -> bool) -> Truth {
        Truth(from_fn(|word| (0..64).map(|bit| u64::from(contains(64 * word + bit)) << bit).sum()))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    fn size(self) -> f32 {
        self.0.iter().map(|word| word.count_ones()).sum::<u32>() as f32
    }

    #[inline(always)]
    fn negated_if(self, negate: bool) -> Truth {
        self ^ Truth([u64::from(negate).wrapping_neg(); 8])
    }

    /// Equal sets have equal digests.
    #[inline(always)]
    fn digest(self) -> u64 {
        self.0.iter().fold(0, |digest: u64, &word| {
            (digest.rotate_left(23) ^ word).wrapping_mul(SCRAMBLE_STEP)
        })
    }

    #[inline(always)]
    fn combined(mut self, other: Truth, combine: impl Fn(u64, u64) -> u64) -> Truth {
        for word in 0..8 {
            self.0[word] = combine(self.0[word], other.0[word]);
        }
        self
    }
}

impl BitAnd for Truth {
    type Output = Truth;
    #[inline(always)]
    fn bitand(self, other: Truth) -> Truth {
        self.combined(other, u64::bitand)
    }
}

impl BitXor for Truth {
    type Output = Truth;
    #[inline(always)]
    fn bitxor(self, other: Truth) -> Truth {
        self.combined(other, u64::bitxor)
    }
}

impl Not for Truth {
    type Output = Truth;
    #[inline(always)]
    fn not(self) -> Truth {
        self.negated_if(true)
    }
}

/// A signal, and the neighbourhoods in which it is true.
#[derive(Clone, Copy)]
struct Known(Signal, Truth);

impl Known {
    const FALSE: Known = Known(Signal::FALSE, Truth::NONE);

    #[inline(always)]
    fn negated_if(self, negate: bool) -> Known {
        Known(self.0.negated_if(negate), self.1.negated_if(negate))
    }
}

impl Not for Known {
    type Output = Known;
    fn not(self) -> Known {
        self.negated_if(true)
    }
}

/// Adds `table` to `circuit`. `cells` are those that it depends on, each with its bit of an index.
pub(super) fn synthesize(
    circuit: &mut Circuit,
    cells: &[(Signal, usize)],
    table: &Table,
    effort: Effort,
) -> Signal {
    let pool = cells
        .iter()
        .map(|&(signal, bit)| Known(signal, Truth::from_fn(|index| index & bit != 0)))
        .collect();
    let mut start = Search {
        circuit: circuit.clone(),
        pool,
        random: Random::new(0),
        noise: 0.0,
        selects: false,
    };
    for bit in start.circuit.sum(vec![cells.iter().map(|cell| cell.0).collect()]) {
        start.learn(bit.tap);
    }
    let wanted = Truth::from_fn(|index| table.get(index));
    let mut budget = if let Effort::Gates(gates) = effort { gates } else { 0 };
    let (mut fewest, mut output) = (usize::MAX, Signal::FALSE);
    for attempt in 0.. {
        let noise = [0.0, 0.0, 0.5, 0.5, 2.0, 2.0, 6.0, 6.0][attempt % 8]
            + if attempt < 8 { 0.0 } else { 0.2 };
        let mut search = Search {
            random: Random::new(attempt as u64),
            noise,
            selects: attempt % 2 == 1,
            ..start.clone()
        };
        let Known(signal, _) = search.solve(wanted, !Truth::NONE);
        search.circuit.outputs.push(signal);
        let gates = search.circuit.gates();
        search.circuit.outputs.pop();
        budget = budget.saturating_sub(search.pool.len() - start.pool.len() + 4);
        if gates < fewest {
            (fewest, output, *circuit) = (gates, signal, search.circuit);
        }
        if budget == 0 {
            break;
        }
    }
    output
}

#[derive(Clone)]
struct Search {
    circuit: Circuit,
    pool: Vec<Known>,
    random: Random,
    /// How far the choice of a split may stray from the most telling.
    noise: f32,
    /// Whether the halves of a split are solved apart, or the second as a correction of the first.
    selects: bool,
}

impl Search {
    /// Pools a gate that was built elsewhere from pooled signals, and those that feed it.
    fn learn(&mut self, tap: Tap) -> Truth {
        if let Some(known) = self.pool.iter().find(|known| known.0.tap == tap) {
            return known.1.negated_if(known.0.negated);
        }
        let Node::Gate { table, inputs } = self.circuit.nodes[tap.node as usize] else {
            return Truth::NONE;
        };
        let [a, b] = inputs.map(|input| self.learn(input.shifted(tap.shift)));
        let rows = (1..4).filter(|row| table >> row & 1 == 1);
        let truth = rows.fold(Truth::NONE, |all, row| {
            all ^ (a.negated_if(row & 1 == 0) & b.negated_if(row & 2 == 0))
        });
        self.pool.push(Known(Signal { tap, negated: false }, truth));
        truth
    }

    fn and(&mut self, a: Known, b: Known) -> Known {
        let known = Known(self.circuit.and(a.0, b.0), a.1 & b.1);
        self.pool.push(known);
        known
    }

    fn xor(&mut self, a: Known, b: Known) -> Known {
        let known = Known(self.circuit.xor(a.0, b.0), a.1 ^ b.1);
        self.pool.push(known);
        known
    }

    /// A signal that agrees with `wanted` on the neighbourhoods in `care`.
    fn solve(&mut self, wanted: Truth, care: Truth) -> Known {
        if let Some(known) = self.existing(wanted, care).or_else(|| self.one_gate(wanted, care)) {
            return known;
        }
        let split = self.choose_split(wanted, care);
        for (side, negate) in [(split, false), (!split, false), (split, true), (!split, true)] {
            if (wanted.negated_if(negate) & care & !side.1).is_empty() {
                let rest = self.solve(wanted.negated_if(negate), care & side.1);
                return self.and(side, rest).negated_if(negate);
            }
        }
        let first = self.solve(wanted, care & !split.1);
        let first = if self.selects { self.and(!split, first) } else { first };
        let correction = self.solve(wanted ^ first.1, care & split.1);
        let correction = self.and(split, correction);
        self.xor(first, correction)
    }

    fn existing(&self, wanted: Truth, care: Truth) -> Option<Known> {
        for known in [&Known::FALSE].into_iter().chain(&self.pool) {
            let wrong = (known.1 ^ wanted) & care;
            if wrong.is_empty() || (wrong ^ care).is_empty() {
                return Some(known.negated_if(!wrong.is_empty()));
            }
        }
        None
    }

    fn one_gate(&mut self, wanted: Truth, care: Truth) -> Option<Known> {
        for negate in [false, true] {
            let (on, off) = (wanted.negated_if(negate) & care, wanted.negated_if(!negate) & care);
            let mut covers = Vec::new();
            for known in &self.pool {
                if (on & !known.1).is_empty() && !(off & !known.1).is_empty() {
                    covers.push(*known);
                }
                if (on & known.1).is_empty() && !(off & known.1).is_empty() {
                    covers.push(!*known);
                }
            }
            for (index, &a) in covers.iter().enumerate() {
                if let Some(&b) = covers[..index].iter().find(|b| (a.1 & b.1 & off).is_empty()) {
                    return Some(self.and(a, b).negated_if(negate));
                }
            }
        }
        let by_digest: FxHashMap<u64, usize> =
            self.pool.iter().map(|known| (known.1 & care).digest()).zip(0..).collect();
        for index in 0..2 * self.pool.len() {
            let a = self.pool[index / 2].negated_if(index % 2 == 1);
            let rest = (a.1 ^ wanted) & care;
            if let Some(&b) = by_digest.get(&rest.digest())
                && ((self.pool[b].1 & care) ^ rest).is_empty()
            {
                return Some(self.xor(a, self.pool[b]));
            }
        }
        None
    }

    /// The signal that best separates wanted from unwanted, by Gini gain, give or take the noise.
    fn choose_split(&mut self, wanted: Truth, care: Truth) -> Known {
        let (on, off) = (wanted & care, !wanted & care);
        let (all_on, all_off) = (on.size(), off.size());
        let mut best = (-1.0, Known::FALSE);
        for &known in &self.pool {
            let (some_on, some_off) = ((on & known.1).size(), (off & known.1).size());
            let balance = (some_on + some_off) * (all_on + all_off - some_on - some_off);
            if balance > 0.0 {
                let gain = ((some_on * all_off - some_off * all_on).powi(2) + 1.0) / balance;
                let score = gain * (self.noise * self.random.unit() as f32).exp2();
                if score > best.0 {
                    best = (score, known);
                }
            }
        }
        best.1.negated_if(self.random.below(2) == 1)
    }
}
