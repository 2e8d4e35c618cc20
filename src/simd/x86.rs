//! AVX2 and AVX-512 vectors.

use std::arch::x86_64::*;

use super::{Job, Vector};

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
        fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) = _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0);
    }
}
