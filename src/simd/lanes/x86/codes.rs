//! The instruction for each operation, with AVX2 and with AVX-512.

use iced_x86::Code;
use iced_x86::Code::*;

use crate::simd::lanes::{Compare, Float, Logic, Pair, Width};

/// AVX2's, then AVX-512's.
pub(super) type Codes = [Code; 2];

pub(super) const LOAD: Codes = [VEX_Vmovdqu_ymm_ymmm256, EVEX_Vmovdqu64_zmm_k1z_zmmm512];
pub(super) const STORE: Codes = [VEX_Vmovdqu_ymmm256_ymm, EVEX_Vmovdqu64_zmmm512_k1z_zmm];
pub(super) const XOR: Codes = [VEX_Vpxor_ymm_ymm_ymmm256, EVEX_Vpxorq_zmm_k1z_zmm_zmmm512b64];
pub(super) const SHUFFLE_BYTES: Codes =
    [VEX_Vpshufb_ymm_ymm_ymmm256, EVEX_Vpshufb_zmm_k1z_zmm_zmmm512];
pub(super) const SIXTEEN_BYTES_EVERYWHERE: Codes =
    [VEX_Vbroadcasti128_ymm_m128, EVEX_Vbroadcasti32x4_zmm_k1z_m128];
pub(super) const SHUFFLE_FOURS: Codes =
    [VEX_Vshufps_ymm_ymm_ymmm256_imm8, EVEX_Vshufps_zmm_k1z_zmm_zmmm512b32_imm8];

fn by_width<T: Copy>(width: Width, choices: &[T]) -> T {
    choices[width.ilog2() as usize]
}

/// `None` for a multiplication that either set lacks.
pub(super) fn pair(op: Pair, width: Width) -> Option<Codes> {
    let of = |choices: &[Codes]| by_width(width, choices);
    Some(match (op, width) {
        (Pair::Add, _) => of(&[
            [VEX_Vpaddb_ymm_ymm_ymmm256, EVEX_Vpaddb_zmm_k1z_zmm_zmmm512],
            [VEX_Vpaddw_ymm_ymm_ymmm256, EVEX_Vpaddw_zmm_k1z_zmm_zmmm512],
            [VEX_Vpaddd_ymm_ymm_ymmm256, EVEX_Vpaddd_zmm_k1z_zmm_zmmm512b32],
            [VEX_Vpaddq_ymm_ymm_ymmm256, EVEX_Vpaddq_zmm_k1z_zmm_zmmm512b64],
        ]),
        (Pair::Sub, _) => of(&[
            [VEX_Vpsubb_ymm_ymm_ymmm256, EVEX_Vpsubb_zmm_k1z_zmm_zmmm512],
            [VEX_Vpsubw_ymm_ymm_ymmm256, EVEX_Vpsubw_zmm_k1z_zmm_zmmm512],
            [VEX_Vpsubd_ymm_ymm_ymmm256, EVEX_Vpsubd_zmm_k1z_zmm_zmmm512b32],
            [VEX_Vpsubq_ymm_ymm_ymmm256, EVEX_Vpsubq_zmm_k1z_zmm_zmmm512b64],
        ]),
        (Pair::Mul, 2) => [VEX_Vpmullw_ymm_ymm_ymmm256, EVEX_Vpmullw_zmm_k1z_zmm_zmmm512],
        (Pair::Mul, 4) => [VEX_Vpmulld_ymm_ymm_ymmm256, EVEX_Vpmulld_zmm_k1z_zmm_zmmm512b32],
        (Pair::Mul, _) => return None,
        (Pair::MulHigh, _) => [VEX_Vpmulhuw_ymm_ymm_ymmm256, EVEX_Vpmulhuw_zmm_k1z_zmm_zmmm512],
        (Pair::MulHalves, _) => {
            [VEX_Vpmuludq_ymm_ymm_ymmm256, EVEX_Vpmuludq_zmm_k1z_zmm_zmmm512b64]
        }
        (Pair::And, _) => [VEX_Vpand_ymm_ymm_ymmm256, EVEX_Vpandq_zmm_k1z_zmm_zmmm512b64],
        (Pair::Or, _) => [VEX_Vpor_ymm_ymm_ymmm256, EVEX_Vporq_zmm_k1z_zmm_zmmm512b64],
        (Pair::Xor, _) => XOR,
        (Pair::Min { signed: false }, _) => of(&[
            [VEX_Vpminub_ymm_ymm_ymmm256, EVEX_Vpminub_zmm_k1z_zmm_zmmm512],
            [VEX_Vpminuw_ymm_ymm_ymmm256, EVEX_Vpminuw_zmm_k1z_zmm_zmmm512],
            [VEX_Vpminud_ymm_ymm_ymmm256, EVEX_Vpminud_zmm_k1z_zmm_zmmm512b32],
        ]),
        (Pair::Min { signed: true }, _) => of(&[
            [VEX_Vpminsb_ymm_ymm_ymmm256, EVEX_Vpminsb_zmm_k1z_zmm_zmmm512],
            [VEX_Vpminsw_ymm_ymm_ymmm256, EVEX_Vpminsw_zmm_k1z_zmm_zmmm512],
            [VEX_Vpminsd_ymm_ymm_ymmm256, EVEX_Vpminsd_zmm_k1z_zmm_zmmm512b32],
        ]),
        (Pair::Max { signed: false }, _) => of(&[
            [VEX_Vpmaxub_ymm_ymm_ymmm256, EVEX_Vpmaxub_zmm_k1z_zmm_zmmm512],
            [VEX_Vpmaxuw_ymm_ymm_ymmm256, EVEX_Vpmaxuw_zmm_k1z_zmm_zmmm512],
            [VEX_Vpmaxud_ymm_ymm_ymmm256, EVEX_Vpmaxud_zmm_k1z_zmm_zmmm512b32],
        ]),
        (Pair::Max { signed: true }, _) => of(&[
            [VEX_Vpmaxsb_ymm_ymm_ymmm256, EVEX_Vpmaxsb_zmm_k1z_zmm_zmmm512],
            [VEX_Vpmaxsw_ymm_ymm_ymmm256, EVEX_Vpmaxsw_zmm_k1z_zmm_zmmm512],
            [VEX_Vpmaxsd_ymm_ymm_ymmm256, EVEX_Vpmaxsd_zmm_k1z_zmm_zmmm512b32],
        ]),
        (Pair::Shl, 4) => [VEX_Vpsllvd_ymm_ymm_ymmm256, EVEX_Vpsllvd_zmm_k1z_zmm_zmmm512b32],
        (Pair::Shl, _) => [VEX_Vpsllvq_ymm_ymm_ymmm256, EVEX_Vpsllvq_zmm_k1z_zmm_zmmm512b64],
        (Pair::Shr, 4) => [VEX_Vpsrlvd_ymm_ymm_ymmm256, EVEX_Vpsrlvd_zmm_k1z_zmm_zmmm512b32],
        (Pair::Shr, _) => [VEX_Vpsrlvq_ymm_ymm_ymmm256, EVEX_Vpsrlvq_zmm_k1z_zmm_zmmm512b64],
        (Pair::FloatAdd, _) => [VEX_Vaddpd_ymm_ymm_ymmm256, EVEX_Vaddpd_zmm_k1z_zmm_zmmm512b64_er],
        (Pair::FloatSub, _) => [VEX_Vsubpd_ymm_ymm_ymmm256, EVEX_Vsubpd_zmm_k1z_zmm_zmmm512b64_er],
        (Pair::FloatMul, _) => [VEX_Vmulpd_ymm_ymm_ymmm256, EVEX_Vmulpd_zmm_k1z_zmm_zmmm512b64_er],
        (Pair::FloatDiv, _) => [VEX_Vdivpd_ymm_ymm_ymmm256, EVEX_Vdivpd_zmm_k1z_zmm_zmmm512b64_er],
    })
}

/// Lanes of 1 are shifted as lanes of 2.
pub(super) fn shift(is_left: bool, width: Width) -> Codes {
    match (is_left, width) {
        (true, 1 | 2) => [VEX_Vpsllw_ymm_ymm_imm8, EVEX_Vpsllw_zmm_k1z_zmmm512_imm8],
        (true, 4) => [VEX_Vpslld_ymm_ymm_imm8, EVEX_Vpslld_zmm_k1z_zmmm512b32_imm8],
        (true, _) => [VEX_Vpsllq_ymm_ymm_imm8, EVEX_Vpsllq_zmm_k1z_zmmm512b64_imm8],
        (false, 1 | 2) => [VEX_Vpsrlw_ymm_ymm_imm8, EVEX_Vpsrlw_zmm_k1z_zmmm512_imm8],
        (false, 4) => [VEX_Vpsrld_ymm_ymm_imm8, EVEX_Vpsrld_zmm_k1z_zmmm512b32_imm8],
        (false, _) => [VEX_Vpsrlq_ymm_ymm_imm8, EVEX_Vpsrlq_zmm_k1z_zmmm512b64_imm8],
    }
}

pub(super) fn float(op: Float) -> (Codes, Option<u8>) {
    let round = [VEX_Vroundpd_ymm_ymmm256_imm8, EVEX_Vrndscalepd_zmm_k1z_zmmm512b64_imm8_sae];
    match op {
        Float::Sqrt => ([VEX_Vsqrtpd_ymm_ymmm256, EVEX_Vsqrtpd_zmm_k1z_zmmm512b64_er], None),
        Float::Floor => (round, Some(9)),
        Float::Ceil => (round, Some(10)),
    }
}

/// AVX-512's comparison into a mask register, and its predicate.
pub(super) fn compare_to_mask(op: Compare, width: Width) -> (Code, u8) {
    let signed = [
        EVEX_Vpcmpb_kr_k1_zmm_zmmm512_imm8,
        EVEX_Vpcmpw_kr_k1_zmm_zmmm512_imm8,
        EVEX_Vpcmpd_kr_k1_zmm_zmmm512b32_imm8,
        EVEX_Vpcmpq_kr_k1_zmm_zmmm512b64_imm8,
    ];
    let unsigned = [
        EVEX_Vpcmpub_kr_k1_zmm_zmmm512_imm8,
        EVEX_Vpcmpuw_kr_k1_zmm_zmmm512_imm8,
        EVEX_Vpcmpud_kr_k1_zmm_zmmm512b32_imm8,
    ];
    match op {
        Compare::Equal => (by_width(width, &signed), 0),
        Compare::Less { signed: true } => (by_width(width, &signed), 1),
        Compare::Less { signed: false } => (by_width(width, &unsigned), 1),
        _ => (EVEX_Vcmppd_kr_k1_zmm_zmmm512b64_imm8_sae, float_predicate(op)),
    }
}

pub(super) fn float_predicate(op: Compare) -> u8 {
    match op {
        Compare::FloatLess => 0x11,
        Compare::FloatAtMost => 0x12,
        _ => 0,
    }
}

pub(super) fn avx2_equal(width: Width) -> Code {
    by_width(
        width,
        &[
            VEX_Vpcmpeqb_ymm_ymm_ymmm256,
            VEX_Vpcmpeqw_ymm_ymm_ymmm256,
            VEX_Vpcmpeqd_ymm_ymm_ymmm256,
            VEX_Vpcmpeqq_ymm_ymm_ymmm256,
        ],
    )
}

pub(super) fn avx2_greater(width: Width) -> Code {
    by_width(
        width,
        &[
            VEX_Vpcmpgtb_ymm_ymm_ymmm256,
            VEX_Vpcmpgtw_ymm_ymm_ymmm256,
            VEX_Vpcmpgtd_ymm_ymm_ymmm256,
            VEX_Vpcmpgtq_ymm_ymm_ymmm256,
        ],
    )
}

/// On masks: vectors with AVX2, and mask registers with AVX-512.
pub(super) fn logic(op: Logic) -> Codes {
    match op {
        Logic::And => [VEX_Vpand_ymm_ymm_ymmm256, VEX_Kandq_kr_kr_kr],
        Logic::Or => [VEX_Vpor_ymm_ymm_ymmm256, VEX_Korq_kr_kr_kr],
        Logic::Xor => [VEX_Vpxor_ymm_ymm_ymmm256, VEX_Kxorq_kr_kr_kr],
        Logic::NotAnd => [VEX_Vpandn_ymm_ymm_ymmm256, VEX_Kandnq_kr_kr_kr],
    }
}

pub(super) fn masked_blend(width: Width) -> Code {
    by_width(
        width,
        &[
            EVEX_Vpblendmb_zmm_k1z_zmm_zmmm512,
            EVEX_Vpblendmw_zmm_k1z_zmm_zmmm512,
            EVEX_Vpblendmd_zmm_k1z_zmm_zmmm512b32,
            EVEX_Vpblendmq_zmm_k1z_zmm_zmmm512b64,
        ],
    )
}

/// Joins two masks into one for lanes of `width`.
pub(super) fn join_masks(width: Width) -> Code {
    by_width(width, &[VEX_Kunpckdq_kr_kr_kr, VEX_Kunpckwd_kr_kr_kr, VEX_Kunpckbw_kr_kr_kr])
}

pub(super) fn widen(from: Width, to: Width, signed: bool) -> Codes {
    match (from, to, signed) {
        (1, 2, false) => [VEX_Vpmovzxbw_ymm_xmmm128, EVEX_Vpmovzxbw_zmm_k1z_ymmm256],
        (1, 4, false) => [VEX_Vpmovzxbd_ymm_xmmm64, EVEX_Vpmovzxbd_zmm_k1z_xmmm128],
        (1, _, false) => [VEX_Vpmovzxbq_ymm_xmmm32, EVEX_Vpmovzxbq_zmm_k1z_xmmm64],
        (2, 4, false) => [VEX_Vpmovzxwd_ymm_xmmm128, EVEX_Vpmovzxwd_zmm_k1z_ymmm256],
        (2, _, false) => [VEX_Vpmovzxwq_ymm_xmmm64, EVEX_Vpmovzxwq_zmm_k1z_xmmm128],
        (_, _, false) => [VEX_Vpmovzxdq_ymm_xmmm128, EVEX_Vpmovzxdq_zmm_k1z_ymmm256],
        (1, 2, true) => [VEX_Vpmovsxbw_ymm_xmmm128, EVEX_Vpmovsxbw_zmm_k1z_ymmm256],
        (1, 4, true) => [VEX_Vpmovsxbd_ymm_xmmm64, EVEX_Vpmovsxbd_zmm_k1z_xmmm128],
        (1, _, true) => [VEX_Vpmovsxbq_ymm_xmmm32, EVEX_Vpmovsxbq_zmm_k1z_xmmm64],
        (2, 4, true) => [VEX_Vpmovsxwd_ymm_xmmm128, EVEX_Vpmovsxwd_zmm_k1z_ymmm256],
        (2, _, true) => [VEX_Vpmovsxwq_ymm_xmmm64, EVEX_Vpmovsxwq_zmm_k1z_xmmm128],
        (_, _, true) => [VEX_Vpmovsxdq_ymm_xmmm128, EVEX_Vpmovsxdq_zmm_k1z_ymmm256],
    }
}

/// To lanes of 1 or 2, from unsigned values that fit.
pub(super) fn pack(width: Width) -> Codes {
    match width {
        1 => [VEX_Vpackuswb_ymm_ymm_ymmm256, EVEX_Vpackuswb_zmm_k1z_zmm_zmmm512],
        _ => [VEX_Vpackusdw_ymm_ymm_ymmm256, EVEX_Vpackusdw_zmm_k1z_zmm_zmmm512b32],
    }
}

/// Takes the indices, then the entries. AVX2 has it only for lanes of 4.
pub(super) fn permute(width: Width) -> Codes {
    let wide = match width {
        2 => EVEX_Vpermw_zmm_k1z_zmm_zmmm512,
        4 => EVEX_Vpermd_zmm_k1z_zmm_zmmm512b32,
        _ => EVEX_Vpermq_zmm_k1z_zmm_zmmm512b64,
    };
    [VEX_Vpermd_ymm_ymm_ymmm256, wide]
}

pub(super) fn gather(width: Width) -> Codes {
    match width {
        4 => [VEX_Vpgatherdd_ymm_vm32y_ymm, EVEX_Vpgatherdd_zmm_k1_vm32z],
        _ => [VEX_Vpgatherqq_ymm_vm64y_ymm, EVEX_Vpgatherqq_zmm_k1_vm64z],
    }
}
