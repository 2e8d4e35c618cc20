//! Numbers the jobs of a sweep, so that any one is found without listing the others.

use super::{Rules, Vary};
use crate::base::random::derive;
use crate::base::{Error, Result};

/// The most runs in one sweep, over all its shards.
const MOST_JOBS: u128 = 100_000_000;

/// Every rule, with every combination of values, with every seed.
pub(super) struct Space {
    pub rules: Option<Rules>,
    pub varied: Vec<Vary>,
    pub first_seed: u64,
    pub seeds: u64,
    pub has_independent_seeds: bool,
    /// The number of combinations of a rule and values.
    points: u128,
    /// How many of them are run, if not all.
    pub sample: Option<u64>,
}

/// What sets one run apart from the others.
pub(super) struct Job<'a> {
    pub number: u64,
    pub rule: Option<String>,
    pub values: Vec<(&'a str, &'a str)>,
    pub seed: u64,
}

impl Space {
    pub fn new(
        rules: Option<Rules>,
        varied: Vec<Vary>,
        first_seed: u64,
        seeds: u64,
        sample: Option<u64>,
    ) -> Result<Space> {
        let sizes = varied.iter().map(|vary| vary.values.len() as u128);
        let points = sizes.chain(rules.as_ref().map(Rules::len)).try_fold(1, u128::checked_mul);
        let points = points.ok_or_else(|| {
            Error::new("this space holds over 2^128 combinations, too many even for `--sample`")
        })?;
        let sample = sample.filter(|&sample| u128::from(sample) < points);
        let jobs = sample.map_or(points, u128::from).saturating_mul(seeds.into());
        if jobs == 0 {
            let cause = match (points, seeds) {
                (0, _) => "the list has no rules",
                (_, 0) => "`--seeds` is 0",
                _ => "`--sample` is 0",
            };
            return Err(Error::new(format!("this sweep is empty, with 0 runs: {cause}")));
        }
        if jobs > MOST_JOBS {
            let size = if jobs == u128::MAX { "over 2^128".into() } else { jobs.to_string() };
            return Err(Error::new(format!(
                "this sweep has {size} runs, and the limit is {MOST_JOBS}"
            ))
            .help("run a random part of it, such as `--sample 10000`"));
        }
        Ok(Space { rules, varied, first_seed, seeds, has_independent_seeds: false, points, sample })
    }

    pub fn len(&self) -> u64 {
        self.sample.unwrap_or(self.points as u64) * self.seeds
    }

    /// Seeds change fastest, then the last varied key, and rules slowest.
    pub fn job(&self, number: u64) -> Job<'_> {
        let mut point = u128::from(number / self.seeds);
        if self.sample.is_some() {
            point = shuffled(point, self.points, self.first_seed);
        }
        // Below 2^52, so that every reader of JSON gets it right.
        let own_seed = derive(self.first_seed, &[point as u64, (point >> 64) as u64]) >> 12;
        let first_seed = if self.has_independent_seeds { own_seed } else { self.first_seed };
        let mut values = Vec::with_capacity(self.varied.len());
        for Vary { key, values: choices, .. } in self.varied.iter().rev() {
            values.insert(0, (&**key, &*choices[(point % choices.len() as u128) as usize]));
            point /= choices.len() as u128;
        }
        let rule = self.rules.as_ref().map(|rules| rules.get(point));
        Job { number, rule, values, seed: first_seed.wrapping_add(number % self.seeds) }
    }
}

/// A random permutation of the numbers below `size`: a Feistel network on the next power of four,
/// applied until the result is in range. Saved sweeps depend on it.
fn shuffled(mut number: u128, size: u128, seed: u64) -> u128 {
    let half = (size - 1).max(1).ilog2() / 2 + 1;
    let mask = u64::MAX >> (64 - half);
    loop {
        let (mut left, mut right) = ((number >> half) as u64, number as u64 & mask);
        for round in 0..8 {
            (left, right) = (right, left ^ derive(seed, &[round, right]) & mask);
        }
        number = u128::from(left) << half | u128::from(right);
        if number < size {
            return number;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_never_repeats_itself() {
        for size in [1, 2, 3, 16, 17, 1000] {
            let mut all: Vec<_> = (0..size).map(|number| shuffled(number, size, 5)).collect();
            assert!(size < 16 || !all.is_sorted());
            all.sort_unstable();
            assert!(all.into_iter().eq(0..size));
        }
    }

    #[test]
    fn a_sample_of_a_vast_space_sets_each_bit_half_of_the_time() {
        let sample: Vec<_> = (0..2000).map(|number| shuffled(number, 1 << 102, 1)).collect();
        for bit in 0..102 {
            let set = sample.iter().filter(|&number| number >> bit & 1 == 1).count();
            assert!((900..1100).contains(&set), "bit {bit}: {set}");
        }
    }
}
