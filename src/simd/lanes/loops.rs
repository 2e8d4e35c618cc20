//! One step on a block of cells, as a plain loop that the Rust compiler vectorises.

use std::array::from_fn;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use num_traits::PrimInt;

use super::{CHUNK, Compare, Float, Logic, Pair, Step, Width};
use crate::base::random::RowDraws;

/// Lanes in memory. A single chunk stands for as many as are needed.
pub(super) type Lanes<'a> = &'a [[u8; CHUNK]];

/// `N` lanes make 16 bytes: a longer run is not unrolled, and then goes through memory.
#[inline(always)]
fn each<T: Pod, const N: usize, const K: usize>(
    output: &mut [u64],
    inputs: [Lanes<'_>; K],
    lane: impl Fn([T; K]) -> T,
) {
    const { assert!(4 * N * size_of::<T>() == CHUNK) };
    let output = cast_slice_mut::<u64, [[T; N]; 4]>(output);
    assert!(inputs.iter().all(|input| input.len() == 1 || input.len() >= output.len()));
    let steps = inputs.map(|input| if input.len() == 1 { 0 } else { 4 * N });
    let mut chunks = inputs.map(|input| input.as_ptr().cast::<T>());
    for output in output {
        let mut quarters = [[T::zeroed(); N]; 4];
        macro_rules! compute {
            ($($quarter:literal)*) => {$(
                for (index, result) in quarters[$quarter].iter_mut().enumerate() {
                    // SAFETY: each points at a whole chunk of its input, and any bytes are a `T`.
                    // The safe ways to read it copy the chunk first, which halves the speed.
                    *result = lane(from_fn(|operand| unsafe { chunks[operand].add($quarter * N + index).read_unaligned() }));
                }
            )*};
        }
        compute!(0 1 2 3);
        *output = quarters;
        chunks = from_fn(|operand| chunks[operand].wrapping_add(steps[operand]));
    }
}

#[inline(always)]
fn convert<From: Pod, To: Pod>(output: &mut [u64], input: Lanes<'_>, lane: impl Fn(From) -> To) {
    let output = cast_slice_mut::<u64, To>(output);
    let count = output.len().min(input.len() * CHUNK / size_of::<From>());
    for (index, output) in output[..count].iter_mut().enumerate() {
        // SAFETY: the input has `count` lanes, and any bytes are one.
        *output = lane(unsafe { input.as_ptr().cast::<From>().add(index).read_unaligned() });
    }
}

/// The same loop for lanes of any width, with `U` and `S` as their unsigned and signed types.
macro_rules! by_width {
    ($width:expr, $output:expr, $inputs:expr, $lane:expr) => {
        by_width!($width, $output, $inputs, $lane, 1 u8 i8, 2 u16 i16, 4 u32 i32, 8 u64 i64)
    };
    ($width:expr, $output:expr, $inputs:expr, $lane:expr, $($bytes:literal $u:ident $s:ident),+) => {
        match $width {
            $($bytes => {
                type U = $u;
                #[allow(dead_code)]
                type S = $s;
                each::<U, { 16 / $bytes }, _>($output, $inputs, $lane)
            })+
            _ => unreachable!("no such lanes for this step"),
        }
    };
}

#[inline(always)]
fn bits<const K: usize>(
    output: &mut [u64],
    inputs: [Lanes<'_>; K],
    lane: impl Fn([u64; K]) -> u64,
) {
    each::<u64, 2, K>(output, inputs, lane);
}

#[inline(always)]
fn floats<const K: usize>(
    output: &mut [u64],
    inputs: [Lanes<'_>; K],
    lane: impl Fn([f64; K]) -> f64,
) {
    each::<f64, 2, K>(output, inputs, lane);
}

/// Computes `step` from its operands. `from` is the width of the first.
#[inline(always)]
pub(super) fn compute(
    (step, width): &(Step, Width),
    ([a, b, c], from): ([Lanes<'_>; 3], Width),
    out: &mut [u64],
) {
    match *step {
        Step::Pair(op, ..) => pair(op, *width, [a, b], out),
        Step::ShiftLeft(_, places) => {
            by_width!(width, out, [a], |[a]| a.wrapping_shl(places.into()))
        }
        Step::ShiftRight(_, places) => {
            by_width!(width, out, [a], |[a]| a.wrapping_shr(places.into()))
        }
        Step::Float(Float::Sqrt, _) => floats(out, [a], |[a]| a.sqrt()),
        Step::Float(Float::Floor, _) => floats(out, [a], |[a]| a.floor()),
        Step::Float(Float::Ceil, _) => floats(out, [a], |[a]| a.ceil()),
        Step::Compare(op, ..) => compare(op, *width, [a, b], out),
        Step::Logic(Logic::And, ..) => bits(out, [a, b], |[a, b]| a & b),
        Step::Logic(Logic::Or, ..) => bits(out, [a, b], |[a, b]| a | b),
        Step::Logic(Logic::Xor, ..) => bits(out, [a, b], |[a, b]| a ^ b),
        Step::Logic(Logic::NotAnd, ..) => bits(out, [a, b], |[a, b]| !a & b),
        Step::Select(..) => bits(out, [a, b, c], |[mask, yes, no]| mask & yes | !mask & no),
        Step::AddIf(..) => {
            by_width!(width, out, [a, b, c], |[mask, a, b]| a.wrapping_add(b & mask))
        }
        Step::Widen { signed, .. } => widen((from, *width, signed), a, out),
        Step::WidenMask(_) => widen((from, *width, true), a, out),
        // Saturating is one instruction, and keeps a mask what it is.
        Step::NarrowMask(_) if *width == 1 => {
            convert(out, a, |lane: i16| lane.clamp(-128, 127) as i8)
        }
        Step::NarrowMask(_) if *width == 2 => {
            convert(out, a, |lane: i32| lane.clamp(-32768, 32767) as i16)
        }
        Step::Narrow { .. } | Step::NarrowMask(_) => match width {
            1 => convert(out, a, |lane: u16| lane as u8),
            2 => convert(out, a, |lane: u32| lane as u16),
            _ => convert(out, a, |lane: u64| lane as u32),
        },
        Step::Draw { rough: true, .. } => {
            each::<u32, 4, 3>(out, [a, b, c], |[x, low, high]| RowDraws::rough_hash(x, low, high))
        }
        Step::Draw { .. } => {
            each::<u32, 4, 3>(out, [a, b, c], |[x, low, high]| RowDraws::hash(x, low, high))
        }
        _ => unreachable!("{step:?} computes nothing"),
    }
}

#[inline(always)]
fn pair(op: Pair, width: Width, ab: [Lanes<'_>; 2], out: &mut [u64]) {
    macro_rules! up_to_four {
        ($lane:expr) => { by_width!(width, out, ab, $lane, 1 u8 i8, 2 u16 i16, 4 u32 i32) };
    }
    macro_rules! shift {
        ($method:ident) => {
            by_width!(width, out, ab, |[a, b]| a.$method(b.min(64) as _), 4 u32 i32, 8 u64 i64)
        };
    }
    match op {
        Pair::Add => by_width!(width, out, ab, |[a, b]| a.wrapping_add(b)),
        Pair::Sub => by_width!(width, out, ab, |[a, b]| a.wrapping_sub(b)),
        Pair::Mul => by_width!(width, out, ab, |[a, b]| a.wrapping_mul(b)),
        Pair::MulHigh => {
            each::<u16, 8, 2>(out, ab, |[a, b]| ((u32::from(a) * u32::from(b)) >> 16) as u16)
        }
        Pair::MulHalves => bits(out, ab, |[a, b]| u64::from(a as u32) * u64::from(b as u32)),
        Pair::And => bits(out, ab, |[a, b]| a & b),
        Pair::Or => bits(out, ab, |[a, b]| a | b),
        Pair::Xor => bits(out, ab, |[a, b]| a ^ b),
        Pair::Min { signed: false } => up_to_four!(|[a, b]| a.min(b)),
        Pair::Max { signed: false } => up_to_four!(|[a, b]| a.max(b)),
        Pair::Min { signed: true } => up_to_four!(|[a, b]| (a as S).min(b as S) as U),
        Pair::Max { signed: true } => up_to_four!(|[a, b]| (a as S).max(b as S) as U),
        Pair::Shl => shift!(unbounded_shl),
        Pair::Shr => shift!(unbounded_shr),
        Pair::FloatAdd => floats(out, ab, |[a, b]| a + b),
        Pair::FloatSub => floats(out, ab, |[a, b]| a - b),
        Pair::FloatMul => floats(out, ab, |[a, b]| a * b),
        Pair::FloatDiv => floats(out, ab, |[a, b]| a / b),
    }
}

#[inline(always)]
fn compare(op: Compare, width: Width, ab: [Lanes<'_>; 2], out: &mut [u64]) {
    let mask = |holds: bool| f64::from_bits(u64::from(holds).wrapping_neg());
    match op {
        Compare::Equal => by_width!(width, out, ab, |[a, b]| U::from(a == b).wrapping_neg()),
        Compare::Less { signed: false } => {
            by_width!(width, out, ab, |[a, b]| U::from(a < b).wrapping_neg())
        }
        Compare::Less { signed: true } => {
            by_width!(width, out, ab, |[a, b]| U::from((a as S) < b as S).wrapping_neg())
        }
        Compare::FloatEqual => floats(out, ab, |[a, b]| mask(a == b)),
        Compare::FloatLess => floats(out, ab, |[a, b]| mask(a < b)),
        Compare::FloatAtMost => floats(out, ab, |[a, b]| mask(a <= b)),
    }
}

#[inline(always)]
fn widen(how: (Width, Width, bool), a: Lanes<'_>, out: &mut [u64]) {
    match how {
        (1, 2, false) => convert::<u8, u16>(out, a, From::from),
        (1, 4, false) => convert::<u8, u32>(out, a, From::from),
        (1, _, false) => convert::<u8, u64>(out, a, From::from),
        (2, 4, false) => convert::<u16, u32>(out, a, From::from),
        (2, _, false) => convert::<u16, u64>(out, a, From::from),
        (_, _, false) => convert::<u32, u64>(out, a, From::from),
        (1, 2, true) => convert::<i8, i16>(out, a, From::from),
        (1, 4, true) => convert::<i8, i32>(out, a, From::from),
        (1, _, true) => convert::<i8, i64>(out, a, From::from),
        (2, 4, true) => convert::<i16, i32>(out, a, From::from),
        (2, _, true) => convert::<i16, i64>(out, a, From::from),
        (_, _, true) => convert::<i32, i64>(out, a, From::from),
    }
}

#[inline(always)]
pub(super) fn lookup(width: Width, index: Lanes<'_>, table: &[u8], out: &mut [u64]) {
    match width {
        1 if table.len() <= 24 => match_each::<u8, 16>(index, table, out),
        2 if table.len() <= 24 => match_each::<u16, 8>(index, cast_slice(table), out),
        4 if table.len() <= 20 => match_each::<u32, 4>(index, cast_slice(table), out),
        1 => fetch::<u8>(index, table, out),
        2 => fetch::<u16>(index, cast_slice(table), out),
        4 => fetch::<u32>(index, cast_slice(table), out),
        _ => fetch::<u64>(index, cast_slice(table), out),
    }
}

#[inline(always)]
fn fetch<T: Pod + Into<u64>>(index: Lanes<'_>, table: &[T], out: &mut [u64]) {
    assert!(!table.is_empty());
    convert(out, index, |index: T| table[(index.into() as usize).min(table.len() - 1)]);
}

/// Comparing whole vectors with each of a few indices beats fetching entries one by one.
#[inline(always)]
fn match_each<T: PrimInt + Pod + From<u8>, const N: usize>(
    index: Lanes<'_>,
    table: &[T],
    out: &mut [u64],
) {
    out.fill(0);
    for (&entry, at) in table.iter().zip(0u8..).filter(|(entry, _)| !entry.is_zero()) {
        let indices = index.as_flattened().as_chunks::<16>().0;
        for (output, indices) in cast_slice_mut::<u64, [T; N]>(out).iter_mut().zip(indices) {
            let (indices, before): ([T; N], _) = (bytemuck::cast(*indices), *output);
            *output = from_fn(|lane| {
                before[lane] | if indices[lane] == at.into() { entry } else { T::zero() }
            });
        }
    }
}
