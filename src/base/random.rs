//! Seeded randomness. What these functions return is fixed for good: saved seeds depend on it.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// A seed for one purpose, such as one row of one soup, independent of those with other `parts`.
pub(crate) fn derive(seed: u64, parts: &[u64]) -> u64 {
    parts.iter().fold(scramble(seed), |state, &part| scramble(state ^ part))
}

/// SplitMix64 adds this, and then thrice folds in its own bits from a place on, and multiplies.
pub(crate) const SCRAMBLE_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
pub(crate) const SCRAMBLE_ROUNDS: [(u8, u64); 3] =
    [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];

#[inline(always)]
fn scramble(value: u64) -> u64 {
    let round =
        |value: u64, (places, factor): (u8, u64)| (value ^ (value >> places)).wrapping_mul(factor);
    let [first, second, third] = SCRAMBLE_ROUNDS;
    round(round(round(value.wrapping_add(SCRAMBLE_STEP), first), second), third)
}

/// A probability in steps of 2^-32, so that every engine compares the same integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Probability(u64);

impl Probability {
    pub const NEVER: Self = Probability(0);
    pub const ALWAYS: Self = Probability(1 << 32);

    pub fn new(p: f64) -> Self {
        Probability((p.clamp(0.0, 1.0) * Self::ALWAYS.0 as f64).round() as u64)
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::ALWAYS.0 as f64
    }

    /// Whether a uniform draw counts as a success.
    #[inline(always)]
    pub fn accepts(self, draw: u32) -> bool {
        // In 32 bits, so that a loop over it vectorises.
        (draw < self.0 as u32) | (self == Self::ALWAYS)
    }
}

/// A stream of random numbers.
#[derive(Clone, Debug)]
pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Random(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..bound`.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// A number in [0, 1).
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// 64 independent bits, each set with probability `density`.
    ///
    /// It compares 64 uniform numbers with `density` at once, from the top digit down. Each word
    /// drawn decides half of the bits that are left, so about seven words decide them all.
    pub fn bits(&mut self, density: Probability) -> u64 {
        if density == Probability::ALWAYS {
            return u64::MAX;
        }
        let (mut digits, mut undecided, mut set) = (density.0 as u32, u64::MAX, 0);
        while digits != 0 && undecided != 0 {
            let decided = undecided & self.next_u64();
            set |= decided & u64::from(digits >> 31).wrapping_neg();
            undecided ^= decided;
            digits <<= 1;
        }
        set
    }
}

/// What all the draws of one row and generation start from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowSeed(pub u64);

impl RowSeed {
    #[inline(always)]
    pub fn new(seed: u64, generation: u64, y: i64) -> Self {
        RowSeed(scramble(scramble(scramble(seed) ^ generation) ^ y as u64))
    }

    /// In random order, the updates are counted off along the rows, and draw as the cells there
    /// would. This is the cell that the one in `column` falls on.
    pub fn chosen_cell(self, column: u64, (width, height): (u64, u64)) -> (i64, i64) {
        let bits = scramble(self.0.wrapping_add(SCRAMBLE_STEP.wrapping_mul(column + 1)));
        let along = |half: u64, side: u64| ((half * side) >> 32) as i64;
        (along(bits & u64::from(u32::MAX), width), along(bits >> 32, height))
    }

    /// `number` counts the cell's earlier draws in the generation being read.
    #[inline(always)]
    pub fn draws(self, number: u32) -> RowDraws {
        RowDraws(scramble(self.0 ^ u64::from(number)))
    }
}

/// The draws of `chance` along one row. Each is a hash of seed, generation, position and draw
/// number, so no engine, visiting order or thread count can change it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowDraws(u64);

impl RowDraws {
    /// The hash multiplies by each factor, and then folds in its own bits from that place on.
    pub const ROUNDS: [(u32, u8); 3] = [(0x9e37_79b1, 16), (0x85eb_ca6b, 13), (0xc2b2_ae35, 16)];

    pub fn new(seed: u64, generation: u64, y: i64, number: u32) -> Self {
        RowSeed::new(seed, generation, y).draws(number)
    }

    pub fn key(self) -> u64 {
        self.0
    }

    /// The draw of column `x`. It works in 32 bits, to vectorise, and so repeats every 2^32 columns.
    #[inline(always)]
    pub fn at(self, x: i64) -> u32 {
        Self::hash(x as u32, self.0 as u32, (self.0 >> 32) as u32)
    }

    /// The same from the halves of the key.
    #[inline(always)]
    pub fn hash(x: u32, low: u32, high: u32) -> u32 {
        let rough = Self::rough_hash(x, low, high);
        rough ^ (rough >> Self::ROUNDS[2].1)
    }

    /// Without the last folding.
    #[inline(always)]
    pub fn rough_hash(x: u32, low: u32, high: u32) -> u32 {
        let round = |hash: u32, (factor, places): (u32, u8)| {
            let hash = hash.wrapping_mul(factor);
            hash ^ (hash >> places)
        };
        let [first, second, (last, _)] = Self::ROUNDS;
        round(round(x ^ low, first).wrapping_add(high), second).wrapping_mul(last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_binomial(successes: usize, trials: usize, p: f64) {
        let deviation = (trials as f64 * p * (1.0 - p)).sqrt();
        let off = (successes as f64 - trials as f64 * p).abs();
        assert!(off <= 4.5 * deviation, "{successes} of {trials} at {p}");
    }

    #[test]
    fn bits_have_the_density_asked_for() {
        for density in [0.0, 0.001, 0.2, 0.5, 0.93, 1.0] {
            let mut random = Random::new(1);
            let set =
                (0..20_000).map(|_| random.bits(Probability::new(density)).count_ones() as usize);
            assert_binomial(set.sum(), 64 * 20_000, density);
        }
    }

    #[test]
    fn draws_are_independent_of_their_neighbours() {
        let hit = |generation, x, y, draw| {
            Probability::new(0.3).accepts(RowDraws::new(7, generation, y, draw).at(x))
        };
        for (generation, dx, dy, draw) in
            [(1, 0, 0, 0), (0, 1, 0, 0), (0, 2, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)]
        {
            let cells = (-250..250).flat_map(|y| (-250..250).map(move |x| (x, y)));
            let both =
                cells.filter(|&(x, y)| hit(0, x, y, 0) && hit(generation, x + dx, y + dy, draw));
            assert_binomial(both.count(), 250_000, 0.09);
        }
    }
}
