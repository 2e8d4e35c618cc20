//! AVX2 and AVX-512 vectors.

use std::arch::x86_64::*;

use super::{Job, MAX_LANES, Vector};

/// Defines a proof that the CPU has `$feature`s, and the vector type that the proof unlocks.
macro_rules! instruction_set {
    ($proof:ident, $vector:ident($register:ty), [$($feature:tt),+]) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $proof(());

        impl $proof {
            pub(super) fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some($proof(()))
            }

            #[inline]
            pub(super) fn run<J: Job>(self, job: J) -> J::Output {
                $(#[target_feature(enable = $feature)])+
                fn with_features<J: Job>(job: J) -> J::Output {
                    job.run::<$vector>()
                }
                // SAFETY: only `detect` makes a `self`, after seeing these features.
                unsafe { with_features(job) }
            }
        }

        #[derive(Clone, Copy)]
        #[repr(transparent)]
        struct $vector($register);

        // SAFETY: a transparent wrapper of a register type, which has no padding or invalid values.
        unsafe impl bytemuck::Zeroable for $vector {}
        // SAFETY: as above.
        unsafe impl bytemuck::Pod for $vector {}
    };
}

/// Defines methods that are one intrinsic each.
macro_rules! intrinsics {
    ($(fn $name:ident$(<const $table:ident: i32>)?($($arguments:tt)*) = $intrinsic:expr;)+) => {$(
        #[inline(always)]
        fn $name$(<const $table: i32>)?($($arguments)*) -> Self {
            // SAFETY: this type is named only by `with_features`, so the CPU has the instruction.
            Self(unsafe { $intrinsic })
        }
    )+};
}

/// For a shuffle that fills a word with byte 7.
const SEVENTH: i64 = 0x0707_0707_0707_0707;

instruction_set!(HasAvx2, Avx2(__m256i), ["avx2", "bmi1", "bmi2", "popcnt"]);
instruction_set!(
    HasAvx512,
    Avx512(__m512i),
    ["avx512f", "avx512bw", "avx512dq", "avx512vl", "bmi1", "bmi2", "popcnt"]
);

impl Vector for Avx2 {
    const LANES: usize = 4;

    intrinsics! {
        fn splat(word: u64) = _mm256_set1_epi64x(word as i64);
        fn and(self, other: Self) = _mm256_and_si256(self.0, other.0);
        fn or(self, other: Self) = _mm256_or_si256(self.0, other.0);
        fn xor(self, other: Self) = _mm256_xor_si256(self.0, other.0);
        fn and_not(self, other: Self) = _mm256_andnot_si256(other.0, self.0);
        fn shl(self, bits: u32) = _mm256_sllv_epi64(self.0, _mm256_set1_epi64x(bits.into()));
        fn shr(self, bits: u32) = _mm256_srlv_epi64(self.0, _mm256_set1_epi64x(bits.into()));
        fn where_nonzero(self, test: Self) = _mm256_andnot_si256(_mm256_cmpeq_epi64(test.0, _mm256_setzero_si256()), self.0);
    }

    #[inline(always)]
    fn accumulate_bytes(self, before: &mut Self) -> Self {
        // SAFETY: as for the intrinsics.
        unsafe {
            let sums = _mm256_add_epi8(self.0, _mm256_slli_epi64::<8>(self.0));
            let sums = _mm256_add_epi8(sums, _mm256_slli_epi64::<16>(sums));
            let sums = _mm256_add_epi8(sums, _mm256_slli_epi64::<32>(sums));
            let lower = _mm256_set_epi64x(SEVENTH, -1, SEVENTH, -1);
            let sums = _mm256_add_epi8(sums, _mm256_shuffle_epi8(sums, lower));
            let halves = _mm256_shuffle_epi8(sums, _mm256_set1_epi8(15));
            let earlier =
                _mm256_add_epi8(before.0, _mm256_permute2x128_si256::<0x08>(halves, halves));
            let both = _mm256_add_epi8(halves, _mm256_permute2x128_si256::<0x01>(halves, halves));
            before.0 = _mm256_add_epi8(before.0, both);
            Self(_mm256_add_epi8(sums, earlier))
        }
    }

    #[inline(always)]
    fn transposed(square: &[Self]) -> [Self; MAX_LANES] {
        let mut result = [square[0]; MAX_LANES];
        let (a, b, c, d) = (square[0].0, square[1].0, square[2].0, square[3].0);
        // SAFETY: as for the intrinsics.
        unsafe {
            let even = (_mm256_unpacklo_epi64(a, b), _mm256_unpacklo_epi64(c, d));
            let odd = (_mm256_unpackhi_epi64(a, b), _mm256_unpackhi_epi64(c, d));
            for (lane, (first, second)) in [even, odd].into_iter().enumerate() {
                result[lane].0 = _mm256_permute2x128_si256::<0x20>(first, second);
                result[lane + 2].0 = _mm256_permute2x128_si256::<0x31>(first, second);
            }
        }
        result
    }
}

impl Vector for Avx512 {
    const LANES: usize = 8;
    const HAS_TERNARY: bool = true;

    intrinsics! {
        fn splat(word: u64) = _mm512_set1_epi64(word as i64);
        fn and(self, other: Self) = _mm512_and_si512(self.0, other.0);
        fn or(self, other: Self) = _mm512_or_si512(self.0, other.0);
        fn xor(self, other: Self) = _mm512_xor_si512(self.0, other.0);
        fn and_not(self, other: Self) = _mm512_andnot_si512(other.0, self.0);
        fn shl(self, bits: u32) = _mm512_sllv_epi64(self.0, _mm512_set1_epi64(bits.into()));
        fn shr(self, bits: u32) = _mm512_srlv_epi64(self.0, _mm512_set1_epi64(bits.into()));
        fn where_nonzero(self, test: Self) = _mm512_maskz_mov_epi64(_mm512_test_epi64_mask(test.0, test.0), self.0);
        fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) = _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0);
    }

    #[inline(always)]
    fn accumulate_bytes(self, before: &mut Self) -> Self {
        // SAFETY: as for the intrinsics.
        unsafe {
            let sums = _mm512_add_epi8(self.0, _mm512_slli_epi64::<8>(self.0));
            let sums = _mm512_add_epi8(sums, _mm512_slli_epi64::<16>(sums));
            let sums = _mm512_add_epi8(sums, _mm512_slli_epi64::<32>(sums));
            let lower = _mm512_set4_epi64(SEVENTH, -1, SEVENTH, -1);
            let sums = _mm512_add_epi8(sums, _mm512_shuffle_epi8(sums, lower));
            let (quarters, zero) =
                (_mm512_shuffle_epi8(sums, _mm512_set1_epi8(15)), _mm512_setzero_si512());
            let pairs = _mm512_add_epi8(quarters, _mm512_alignr_epi64::<6>(quarters, zero));
            let through = _mm512_add_epi8(pairs, _mm512_alignr_epi64::<4>(pairs, zero));
            let earlier = _mm512_add_epi8(before.0, _mm512_sub_epi8(through, quarters));
            before.0 = _mm512_add_epi8(before.0, _mm512_shuffle_i64x2::<0xff>(through, through));
            Self(_mm512_add_epi8(sums, earlier))
        }
    }

    #[inline(always)]
    fn transposed(square: &[Self]) -> [Self; MAX_LANES] {
        let mut now = [square[0]; 8];
        // SAFETY: as for the intrinsics.
        unsafe {
            for pair in 0..4 {
                let (a, b) = (square[2 * pair].0, square[2 * pair + 1].0);
                now[pair].0 = _mm512_unpacklo_epi64(a, b);
                now[pair + 4].0 = _mm512_unpackhi_epi64(a, b);
            }
            for _ in 0..2 {
                let before = now;
                for pair in 0..4 {
                    let (a, b) = (before[2 * pair].0, before[2 * pair + 1].0);
                    now[pair].0 = _mm512_shuffle_i64x2::<0x88>(a, b);
                    now[pair + 4].0 = _mm512_shuffle_i64x2::<0xdd>(a, b);
                }
            }
        }
        now
    }
}
