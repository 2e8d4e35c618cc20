//! A stand-in for AVX-512 in tests: eight lanes and ternary logic, on any CPU.

use std::array::from_fn;

use super::{Job, Vector};

#[inline(never)]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<[u64; 8]>()
}

// Inlined and unrolled, these make kernels ten times the size of the real ones, and slow to compile.
impl Vector for [u64; 8] {
    const LANES: usize = 8;
    const HAS_TERNARY: bool = true;

    fn splat(word: u64) -> Self {
        [word; 8]
    }

    #[inline(never)]
    fn and(self, other: Self) -> Self {
        from_fn(|lane| self[lane] & other[lane])
    }

    #[inline(never)]
    fn or(self, other: Self) -> Self {
        from_fn(|lane| self[lane] | other[lane])
    }

    #[inline(never)]
    fn xor(self, other: Self) -> Self {
        from_fn(|lane| self[lane] ^ other[lane])
    }

    #[inline(never)]
    fn and_not(self, other: Self) -> Self {
        from_fn(|lane| self[lane] & !other[lane])
    }

    #[inline(never)]
    fn shl(self, bits: u32) -> Self {
        self.map(|word| word << bits)
    }

    #[inline(never)]
    fn shr(self, bits: u32) -> Self {
        self.map(|word| word >> bits)
    }

    #[inline(never)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let pick = |mask: u64, set: u64, clear: u64| mask & set | !mask & clear;
        let row = |row: i32| if TABLE >> row & 1 == 1 { u64::MAX } else { 0 };
        from_fn(|lane| {
            let by_c = |first| pick(c[lane], row(first + 1), row(first));
            let by_b = |first| pick(b[lane], by_c(first + 2), by_c(first));
            pick(a[lane], by_b(4), by_b(0))
        })
    }
}
