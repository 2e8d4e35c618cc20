//! Floats that are integers in disguise, such as `cell:random() * 4` or `sum / 9` under a floor.
//! Integers fit more to a vector, and every change here is exact.

use super::math::Function;
use super::{Binary, Builder, Id, Op, Span, Unary, Varies};

/// A float that is exactly `whole` times 2 to the power of minus `places`.
#[derive(Clone, Copy)]
pub(super) struct Fixed {
    whole: Id,
    places: i64,
}

/// A float as an odd integer and its places, if both are small.
fn as_fraction(value: f64) -> Option<(i64, i64)> {
    let scaled = |places: i64| value * (1u64 << places) as f64;
    let places = (0..=40).find(|&places| scaled(places).fract() == 0.0)?;
    (scaled(places).abs() < 1e12).then(|| (scaled(places) as i64, places))
}

fn is_power_of_two(value: f64) -> bool {
    value.to_bits() << 12 == 0 && (1e-99..1e99).contains(&value)
}

impl Builder {
    fn number(&self, id: Id) -> Option<f64> {
        self.constant(id).map(f64::from_bits)
    }

    /// The sign of a zero is lost, so this is only for what cannot tell.
    fn as_fixed(&mut self, id: Id) -> Option<Fixed> {
        let fixed = match self[id].op {
            Op::Const(_, bits) => {
                let (whole, places) = as_fraction(f64::from_bits(bits))?;
                Fixed { whole: self.int(whole), places }
            }
            Op::Unary(Unary::ToFloat, whole) => Fixed { whole, places: 0 },
            _ => *self.fixed.get(&id)?,
        };
        (self.span(fixed.whole).is_within(Span::EXACT) && fixed.places <= 52).then_some(fixed)
    }

    /// To be called for each new float, so that a long sum needs no recursion.
    pub(super) fn note_if_fixed(&mut self, id: Id) -> Option<()> {
        let op = self[id].op.clone();
        let (Op::Binary(Binary::FloatAdd | Binary::FloatSub | Binary::FloatMul, a, b)
        | Op::Select(_, a, b)) = op
        else {
            return None;
        };
        let (a, b) = (self.as_fixed(a)?, self.as_fixed(b)?);
        let fixed = if let Op::Binary(Binary::FloatMul, ..) = op {
            Fixed { whole: self.binary(Binary::Mul, a.whole, b.whole), places: a.places + b.places }
        } else {
            let [x, y] = self.aligned(a, b)?;
            let whole = match op {
                Op::Select(test, ..) => self.select(test, x, y),
                Op::Binary(Binary::FloatAdd, ..) => self.binary(Binary::Add, x, y),
                _ => self.binary(Binary::Sub, x, y),
            };
            Fixed { whole, places: a.places.max(b.places) }
        };
        self.fixed.insert(id, fixed).map(drop)
    }

    fn aligned(&mut self, a: Fixed, b: Fixed) -> Option<[Id; 2]> {
        let places = a.places.max(b.places);
        let both =
            [a, b].map(|one| self.by_int(Binary::Mul, one.whole, 1 << (places - one.places)));
        both.iter().all(|&whole| self.span(whole).is_within(Span::EXACT)).then_some(both)
    }

    /// Lua's `%` on floats, whose result has the sign of the divisor.
    pub fn float_modulo(&mut self, a: Id, b: Id) -> Id {
        let (x, zero) = (self[a].range.interval(), self.float(0.0));
        let is_exact = |divisor: f64| {
            divisor == 1.0 || (x.low >= 0.0 && divisor > 1.0 && is_power_of_two(divisor))
        };
        if let Some(divisor) = self.number(b).filter(|&divisor| is_exact(divisor)) {
            let quotient = self.binary(Binary::FloatDiv, a, b);
            let whole = self.unary(Unary::Floor, quotient);
            let taken = self.binary(Binary::FloatMul, whole, b);
            let rest = self.binary(Binary::FloatSub, a, taken);
            // A remainder of zero has the sign of `a`.
            let (is_zero, signed_zero) = (
                self.binary(Binary::FloatEqual, rest, zero),
                self.binary(Binary::FloatMul, a, zero),
            );
            let rest = self.select(is_zero, signed_zero, rest);
            return self.clamped(rest, 0.0, divisor);
        }
        let rest = self.binary(Binary::Call(Function::Remainder), a, b);
        let [rest_is_above, b_is_above] =
            [rest, b].map(|one| self.binary(Binary::FloatLess, zero, one));
        let [rest_is_below, b_is_below] =
            [rest, b].map(|one| self.binary(Binary::FloatLess, one, zero));
        let is_short = self.binary(Binary::And, rest_is_below, b_is_above);
        let (is_wrong, mended) = (
            self.select(rest_is_above, b_is_below, is_short),
            self.binary(Binary::FloatAdd, rest, b),
        );
        self.select(is_wrong, mended, rest)
    }

    /// A float that is known to lie between these ends or to be NaN, in a form whose range shows it.
    fn clamped(&mut self, a: Id, low: f64, high: f64) -> Id {
        let (low, high) = (self.float(low), self.float(high));
        let is_below = self.binary(Binary::FloatLess, a, low);
        let a = self.select(is_below, low, a);
        let is_above = self.binary(Binary::FloatLess, high, a);
        self.select(is_above, high, a)
    }

    pub(super) fn simple_rounding(&mut self, op: Unary, a: Id) -> Option<Id> {
        let Op::Unary(inner, value) = self[a].op else { return None };
        match (op, inner) {
            (Unary::Floor | Unary::Ceil, Unary::ToFloat | Unary::Floor | Unary::Ceil) => Some(a),
            (Unary::ToInt, Unary::ToFloat) => {
                self.span(value).is_within(Span::EXACT).then_some(value)
            }
            (Unary::ToInt, Unary::Floor | Unary::Ceil) => {
                let (mut above, below) = self.as_quotient(value)?;
                if inner == Unary::Ceil {
                    let nearly = self.by_int(Binary::Add, below, -1);
                    above = self.binary(Binary::Add, above, nearly);
                }
                Some(self.binary(Binary::Div, above, below))
            }
            _ => None,
        }
    }

    /// Two integers, the second above 0, whose quotient lies between the same whole numbers.
    fn as_quotient(&mut self, id: Id) -> Option<(Id, Id)> {
        if let Some(Fixed { whole, places }) = self.as_fixed(id) {
            return Some((whole, self.int(1 << places)));
        }
        match self[id].op {
            // Rounding cannot carry a quotient of exact integers as far as a whole number.
            Op::Binary(Binary::FloatDiv, a, b) => {
                let (a, b) = (self.as_fixed(a)?, self.as_fixed(b)?);
                let [above, below] = self.aligned(a, b)?;
                (self.span(below).low > 0).then_some((above, below))
            }
            // Nor can it with a half added, while the integers are this small.
            Op::Binary(Binary::FloatAdd, a, half) if self.number(half) == Some(0.5) => {
                matches!(self[a].op, Op::Binary(Binary::FloatDiv, ..)).then_some(())?;
                let (above, below) = self.as_quotient(a)?;
                self.span(above)
                    .hull(self.span(below))
                    .is_within(Span::new(-1 << 40, 1 << 40))
                    .then_some(())?;
                let twice = self.by_int(Binary::Mul, above, 2);
                Some((self.binary(Binary::Add, twice, below), self.by_int(Binary::Mul, below, 2)))
            }
            _ => None,
        }
    }

    pub(super) fn simple_float(&mut self, op: Binary, a: Id, b: Id) -> Option<Id> {
        let (x, y) = (self[a].range.interval(), self[b].range.interval());
        let are_numbers = !x.may_be_nan && !y.may_be_nan;
        match (op, self.number(b)) {
            (Binary::FloatMul | Binary::FloatDiv | Binary::Call(Function::Pow), Some(1.0)) => {
                Some(a)
            }
            (Binary::FloatDiv, Some(value)) if is_power_of_two(value) => {
                Some(self.by_float(Binary::FloatMul, a, 1.0 / value))
            }
            (Binary::Call(Function::Pow), Some(2.0)) => Some(self.binary(Binary::FloatMul, a, a)),
            (Binary::FloatLess, _) if x.low >= y.high => Some(self.bool(false)),
            (Binary::FloatAtMost | Binary::FloatEqual, _) if x.low > y.high => {
                Some(self.bool(false))
            }
            (Binary::FloatEqual, _) if x.high < y.low => Some(self.bool(false)),
            (Binary::FloatLess, _) if are_numbers && x.high < y.low => Some(self.bool(true)),
            (Binary::FloatAtMost, _) if are_numbers && x.high <= y.low => Some(self.bool(true)),
            (Binary::FloatEqual, _) if are_numbers && a == b => Some(self.bool(true)),
            (Binary::FloatLess | Binary::FloatAtMost | Binary::FloatEqual, _) => {
                self.whole_comparison(op, a, b)
            }
            _ => None,
        }
    }

    fn whole_comparison(&mut self, op: Binary, a: Id, b: Id) -> Option<Id> {
        // A constant or a parameter is turned into a bound once. So is a probability, because it
        // is nearly always one of a few values and ends up in a table.
        let suits = |this: &Self, fixed: &Fixed, other: Id| {
            this[other].varies < Varies::ByCell || matches!(this[fixed.whole].op, Op::Draw(_))
        };
        match (self.as_fixed(a), self.as_fixed(b)) {
            (Some(fixed), _)
                if op != Binary::FloatEqual
                    && self[a].varies == Varies::ByCell
                    && suits(self, &fixed, b) =>
            {
                self.is_under(fixed, b, op == Binary::FloatAtMost, false)
            }
            (_, Some(fixed))
                if op != Binary::FloatEqual
                    && self[b].varies == Varies::ByCell
                    && suits(self, &fixed, a) =>
            {
                let under = self.is_under(fixed, a, op == Binary::FloatLess, true)?;
                Some(self.not(under))
            }
            (Some(a), Some(b)) => {
                let [a, b] = self.aligned(a, b)?;
                Some(match op {
                    Binary::FloatEqual => self.binary(Binary::Equal, a, b),
                    Binary::FloatLess => self.binary(Binary::Less, a, b),
                    _ => {
                        let above = self.binary(Binary::Less, b, a);
                        self.not(above)
                    }
                })
            }
            _ => None,
        }
    }

    /// Whether `fixed` is below `bound`, or equal if that `counts`. For NaN it is `if_nan`.
    fn is_under(&mut self, fixed: Fixed, bound: Id, counts: bool, if_nan: bool) -> Option<Id> {
        let span = self.span(fixed.whole);
        span.is_within(Span::new(-1 << 50, 1 << 50)).then_some(())?;
        let mut bound = self.by_float(Binary::FloatMul, bound, (1u64 << fixed.places) as f64);
        let ends =
            [span.low, span.high + 1].map(|end| self.float((end - i64::from(counts)) as f64));
        // The first clamp is the one that NaN ends at.
        for is_top in [if_nan, !if_nan] {
            let end = ends[usize::from(is_top)];
            let (less, more) = if is_top { (bound, end) } else { (end, bound) };
            let is_inside = self.binary(Binary::FloatLess, less, more);
            bound = self.select(is_inside, bound, end);
        }
        let rounded = self.unary(if counts { Unary::Floor } else { Unary::Ceil }, bound);
        let rounded = self.unary(Unary::ToInt, rounded);
        let first_not = self.by_int(Binary::Add, rounded, counts.into());
        let first_not = self.assume(first_not, Span::new(span.low, span.high + 1));
        Some(self.binary(Binary::Less, fixed.whole, first_not))
    }
}
