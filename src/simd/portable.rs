//! 128-bit vectors: NEON on ARM, SSE2 on x86, plain words elsewhere.

use wide::u64x2;

use super::{Job, Vector};

/// Not inlined, so that a caller's stack frame does not hold every backend's locals.
#[inline(never)]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<u64x2>()
}

impl Vector for u64x2 {
    const LANES: usize = 2;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        u64x2::splat(word)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        self >> bits
    }
}
