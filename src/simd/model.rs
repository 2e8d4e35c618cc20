//! A stand-in for AVX-512 in tests: eight lanes and ternary logic, on any CPU.

use std::array::from_fn;

use super::{Job, Vector};

#[inline(never)]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<[u64; 8]>()
}

impl Vector for [u64; 8] {
    const LANES: usize = 8;
    const HAS_TERNARY: bool = true;

    fn splat(word: u64) -> Self {
        [word; 8]
    }

    fn and(self, other: Self) -> Self {
        from_fn(|lane| self[lane] & other[lane])
    }

    fn or(self, other: Self) -> Self {
        from_fn(|lane| self[lane] | other[lane])
    }

    fn xor(self, other: Self) -> Self {
        from_fn(|lane| self[lane] ^ other[lane])
    }

    fn and_not(self, other: Self) -> Self {
        from_fn(|lane| self[lane] & !other[lane])
    }

    fn shl(self, bits: u32) -> Self {
        self.map(|word| word << bits)
    }

    fn shr(self, bits: u32) -> Self {
        self.map(|word| word >> bits)
    }
}
