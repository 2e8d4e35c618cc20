//! Division without an instruction for it: by a reciprocal where the ranges allow, else in floats.

use crate::rule::ir::math::ROUNDER;
use crate::rule::ir::{Binary, Builder, Id, Op, Span, Unary, Varies};

/// Up to this many divisors have their reciprocals in a table.
const MOST_DIVISORS: u64 = 32;

/// `a // b`, rounded down; `None` if it takes a scalar division.
pub(super) fn quotient(builder: &mut Builder, a: Id, b: Id) -> Option<Id> {
    let (above, below) = (builder.span(a), builder.span(b));
    if let Some(divisor @ 1..) = builder.whole(b).filter(|_| above.low < 0) {
        if (divisor as u64).is_power_of_two() && above.count() > 1 << 62 {
            // Flipping the sign bit adds 2^63, which any power of two divides.
            let raised = builder.by_int(Binary::Xor, a, i64::MIN);
            let shifted = builder.by_int(Binary::Shr, raised, divisor.ilog2().into());
            return Some(builder.by_int(
                Binary::Sub,
                shifted,
                ((1u64 << 63) / divisor as u64) as i64,
            ));
        }
        let times = above.low.div_euclid(divisor);
        let lowest = times
            .checked_mul(divisor)
            .filter(|lowest| above.high.checked_sub(*lowest).is_some())?;
        let raised = builder.by_int(Binary::Sub, a, lowest);
        let quotient = builder.binary(Binary::Div, raised, b);
        let quotient = match builder[quotient].op {
            Op::Binary(Binary::Div, ..) => self::quotient(builder, raised, b)?,
            _ => quotient,
        };
        return Some(builder.by_int(Binary::Add, quotient, times));
    }
    let by_reciprocal = (above.low >= 0 && below.low >= 0).then(|| by_reciprocal(builder, a, b));
    by_reciprocal.flatten().or_else(|| {
        above.hull(below).is_within(Span::EXACT).then_some(())?;
        let [a, b] = [a, b].map(|whole| builder.unary(Unary::ToFloat, whole));
        let exact = builder.binary(Binary::FloatDiv, a, b);
        let rounded = builder.unary(Unary::Floor, exact);
        if !above.is_within(Span::new(-1 << 50, 1 << 50)) {
            return Some(builder.verbatim(Op::Unary(Unary::ToInt, rounded)));
        }
        let low_bits = builder.by_float(Binary::FloatAdd, rounded, ROUNDER);
        let low_bits = builder.unary(Unary::ToBits, low_bits);
        Some(builder.by_int(Binary::Sub, low_bits, ROUNDER.to_bits() as i64))
    })
}

/// `a * ceil(2^s / b) >> s` is exact if `a` times what the rounding added is less than `2^s`.
fn by_reciprocal(builder: &mut Builder, a: Id, b: Id) -> Option<Id> {
    let (most, below) = (builder.span(a).high as u128, builder.span(b));
    let is_listed = below.count() <= MOST_DIVISORS;
    (is_listed || builder[b].varies < Varies::ByCell).then_some(())?;
    let divisors = || (below.low..=below.high).map(|divisor| divisor.max(1) as u128);
    let excess = |scale: u128| match is_listed {
        true => {
            divisors().map(|divisor| scale.next_multiple_of(divisor) - scale).max().unwrap_or(0)
        }
        false => below.high as u128,
    };
    // A shift by 16 is the high half of a product, which is one instruction.
    let fits_halves =
        |places: u32| most < 1 << 16 && (1 << places) / (below.low.max(1) as u128) < 1 << 16;
    let mut choices = [16].into_iter().filter(|&places| fits_halves(places)).chain(1..63);
    let places = choices.find(|&places| most * excess(1 << places) < 1 << places)?;
    let scale = 1u128 << places;
    (most * scale.div_ceil(below.low.max(1) as u128) < 1 << 63).then_some(())?;
    let reciprocal = if is_listed {
        let entries =
            divisors().map(|divisor| builder.int(scale.div_ceil(divisor) as i64)).collect();
        let index = builder.by_int(Binary::Sub, b, below.low);
        builder.add(Op::Lookup(index, entries))
    } else {
        let (nearly, b) = (builder.int(scale as i64 - 1), builder.by_int(Binary::Max, b, 1));
        let rounded_down = builder.binary(Binary::Div, nearly, b);
        builder.by_int(Binary::Add, rounded_down, 1)
    };
    let product = builder.binary(Binary::Mul, a, reciprocal);
    Some(builder.by_int(Binary::Shr, product, places.into()))
}

pub(super) fn remainder(builder: &mut Builder, a: Id, b: Id) -> Option<Id> {
    let (above, below) = (builder.span(a), builder.span(b));
    // `(state + 1) % states` wraps at most once.
    if below.low > 0 && above.low >= -below.low && above.high / 2 < below.low {
        let zero = builder.int(0);
        let (is_negative, is_less) =
            (builder.binary(Binary::Less, a, zero), builder.binary(Binary::Less, a, b));
        let (raise, lower) =
            (builder.select(is_negative, b, zero), builder.select(is_less, zero, b));
        let raised = builder.binary(Binary::Add, a, raise);
        return Some(builder.binary(Binary::Sub, raised, lower));
    }
    let quotient = quotient(builder, a, b)?;
    let taken = builder.binary(Binary::Mul, quotient, b);
    Some(builder.binary(Binary::Sub, a, taken))
}
