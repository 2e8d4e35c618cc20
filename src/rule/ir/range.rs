//! The values that a node can have. Narrow ranges are what lets a kernel use narrow lanes.

use super::math::Function;
use super::op::floor_div;
use super::{Binary, Kind, Unary};

/// The integers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub low: i64,
    pub high: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
    pub may_be_nan: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Range {
    Bool,
    Int(Span),
    Float(Interval),
}

impl Span {
    pub const ALL: Span = Span::new(i64::MIN, i64::MAX);
    /// The integers that a float holds exactly.
    pub const EXACT: Span = Span::new(-(1 << 53), 1 << 53);

    pub const fn new(low: i64, high: i64) -> Span {
        Span { low, high }
    }

    /// `None` if a value would wrap.
    pub fn around(values: impl IntoIterator<Item = i128>) -> Option<Span> {
        let ends = |(low, high): (i128, i128), value| (low.min(value), high.max(value));
        let (low, high) = values.into_iter().fold((i128::MAX, i128::MIN), ends);
        Some(Span::new(low.try_into().ok()?, high.try_into().ok()?))
    }

    /// The span of `combine`, which rises or falls with each argument; `None` if it may wrap.
    pub fn corners(self, other: Span, combine: impl Fn(i128, i128) -> i128) -> Option<Span> {
        let pairs = [self.low, self.high].map(|a| [(a, other.low), (a, other.high)]);
        Span::around(pairs.as_flattened().iter().map(|&(a, b)| combine(a.into(), b.into())))
    }

    pub fn count(self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }

    pub fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn is_within(self, other: Span) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn hull(self, other: Span) -> Span {
        Span::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn meet(self, other: Span) -> Option<Span> {
        let both = Span::new(self.low.max(other.low), self.high.min(other.high));
        (both.low <= both.high).then_some(both)
    }

    /// The least span around it in which every pattern of the low bits occurs.
    pub fn by_bits(self) -> Span {
        let ones = |value: i64| i64::MAX >> (value.max(0).leading_zeros() - 1);
        match self.low {
            0.. => Span::new(0, ones(self.high)),
            low => Span::new(!ones(self.high.max(!low)), ones(self.high.max(!low))),
        }
    }

    fn of(op: Binary, a: Span, b: Span) -> Option<Span> {
        let shift = b.is_within(Span::new(0, 63)).then_some(b);
        match op {
            Binary::Add => a.corners(b, |a, b| a + b),
            Binary::Sub => a.corners(b, |a, b| a - b),
            Binary::Mul => a.corners(b, |a, b| a * b),
            Binary::Min => a.corners(b, i128::min),
            Binary::Max => a.corners(b, i128::max),
            Binary::Div if b.low == 0 => a.corners(Span::new(0, 1), |a, b| a * b),
            Binary::Div if b.contains(0) || b.contains(-1) => {
                a.corners(Span::new(-1, 1), |a, b| a * b)
            }
            Binary::Div => a.corners(b, |a, b| floor_div(a as i64, b as i64).into()),
            Binary::Mod => {
                let most = if a.low >= 0 { a.high } else { i64::MAX };
                Some(Span::new((b.low.min(-1)) + 1, (b.high.max(1) - 1).min(most)))
            }
            Binary::And if a.low >= 0 || b.low >= 0 => {
                let most = |span: Span| if span.low >= 0 { span.high } else { i64::MAX };
                Some(Span::new(0, most(a).min(most(b))))
            }
            Binary::And | Binary::Or | Binary::Xor => Some(a.hull(b).by_bits()),
            Binary::Shl => a.corners(shift?, |a, b| a << b),
            Binary::Shr if a.low >= 0 => a.corners(shift?, |a, b| a >> b),
            Binary::Shr => Span::around([0, (u64::MAX >> shift?.low).into()]),
            _ => None,
        }
    }
}

impl Interval {
    pub const ALL: Interval =
        Interval { low: f64::NEG_INFINITY, high: f64::INFINITY, may_be_nan: true };

    pub const FINITE: Interval = Interval { low: f64::MIN, high: f64::MAX, may_be_nan: false };

    pub fn new(low: f64, high: f64) -> Interval {
        match low.is_nan() || high.is_nan() {
            true => Interval::ALL,
            false => Interval { low, high, may_be_nan: false },
        }
    }

    pub fn hull(self, other: Interval) -> Interval {
        let may_be_nan = self.may_be_nan || other.may_be_nan;
        Interval { low: self.low.min(other.low), high: self.high.max(other.high), may_be_nan }
    }

    pub fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    fn has_zero(self) -> bool {
        self.low <= 0.0 && self.high >= 0.0
    }

    fn abs(self) -> Interval {
        let low = self.low.max(-self.high).max(0.0);
        Interval { low, high: self.high.max(-self.low), ..self }
    }

    /// Rounding never turns the order of two results round, so the corners are the ends.
    fn of(op: Binary, a: Interval, b: Interval) -> Interval {
        let is_undefined = match op {
            Binary::FloatMul => {
                (a.has_zero() && !b.is_finite()) || (b.has_zero() && !a.is_finite())
            }
            Binary::FloatDiv if b.has_zero() => true,
            _ => !a.is_finite() && !b.is_finite(),
        };
        if is_undefined {
            return Interval::ALL;
        }
        let at = |a: f64, b: f64| f64::from_bits(op.apply(a.to_bits(), b.to_bits()));
        let corners = [at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high)];
        let all = corners.map(|corner| Interval::new(corner, corner));
        all.into_iter().fold(all[0], Interval::hull)
    }

    fn of_call(function: Function, x: Interval, y: Interval) -> Interval {
        let at = |x, y| function.apply(x, y);
        let is_unit = x.low >= -1.0 && x.high <= 1.0;
        match function {
            // The margin allows for its rounding.
            Function::Exp => Interval::new(0.0, at(x.high, 0.0) * 1.001 + f64::MIN_POSITIVE),
            Function::Log | Function::Log2 | Function::Log10 if x.low >= 0.0 => {
                Interval::new(at(x.low, 0.0), at(x.high, 0.0))
            }
            Function::Sin | Function::Cos if x.is_finite() => Interval::new(-1.0, 1.0),
            Function::Asin | Function::Acos if is_unit => Interval::new(-4.0, 4.0),
            Function::Atan2 => Interval::new(-4.0, 4.0),
            Function::Pow if x.low >= 0.0 && x.is_finite() && y.is_finite() => {
                // A zero may be negative, and so then may a power of it be.
                let zero = (x.low == 0.0 && y.low < 0.0).then_some(f64::NEG_INFINITY);
                let ends = [x.low.abs(), x.high.abs()].map(|x| [at(x, y.low), at(x, y.high)]);
                let ends = ends.into_iter().flatten().chain(zero);
                ends.map(|end| Interval::new(end, end))
                    .reduce(Interval::hull)
                    .unwrap_or(Interval::ALL)
            }
            Function::Remainder if x.is_finite() && !y.has_zero() => {
                Interval::new(x.low.min(0.0).max(-y.abs().high), x.high.max(0.0).min(y.abs().high))
            }
            _ => Interval::ALL,
        }
    }
}

impl Range {
    pub fn of_constant(kind: Kind, bits: u64) -> Range {
        match kind {
            Kind::Bool => Range::Bool,
            Kind::Int => Range::Int(Span::new(bits as i64, bits as i64)),
            Kind::Float => Range::Float(Interval::new(f64::from_bits(bits), f64::from_bits(bits))),
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Range::Bool => Kind::Bool,
            Range::Int(_) => Kind::Int,
            Range::Float(_) => Kind::Float,
        }
    }

    pub fn span(self) -> Span {
        match self {
            Range::Bool => Span::new(0, 1),
            Range::Int(span) => span,
            Range::Float(_) => Span::ALL,
        }
    }

    pub fn interval(self) -> Interval {
        if let Range::Float(interval) = self { interval } else { Interval::ALL }
    }

    pub fn hull(self, other: Range) -> Range {
        match self {
            Range::Bool => Range::Bool,
            Range::Int(span) => Range::Int(span.hull(other.span())),
            Range::Float(interval) => Range::Float(interval.hull(other.interval())),
        }
    }

    pub(super) fn of_unary(op: Unary, a: Range) -> Range {
        let (Span { low, high }, x) = (a.span(), a.interval());
        Range::Float(match op {
            Unary::Not => return Range::Bool,
            Unary::ToBits => return Range::Int(Span::ALL),
            Unary::ToInt => return Range::Int(Span::new(x.low as i64, x.high as i64)),
            Unary::FromBits => Interval::ALL,
            Unary::ToFloat => Interval::new(low as f64, high as f64),
            Unary::Negate => Interval { low: -x.high, high: -x.low, ..x },
            Unary::Abs => x.abs(),
            Unary::Floor => Interval { low: x.low.floor(), high: x.high.floor(), ..x },
            Unary::Ceil => Interval { low: x.low.ceil(), high: x.high.ceil(), ..x },
            Unary::Sqrt => Interval {
                low: x.low.max(0.0).sqrt(),
                high: x.high.max(0.0).sqrt(),
                may_be_nan: x.may_be_nan || x.low < 0.0,
            },
        })
    }

    /// `is_square` says that `a` and `b` are the same value.
    pub(super) fn of_binary(op: Binary, a: Range, b: Range, is_square: bool) -> Range {
        use Binary::*;
        let (x, y) = (a.interval(), b.interval());
        let interval = match op {
            Equal | Less | FloatEqual | FloatLess | FloatAtMost => return Range::Bool,
            _ if a == Range::Bool => return Range::Bool,
            FloatMul if is_square => {
                let x = x.abs();
                Interval::new(x.low * x.low, x.high * x.high)
            }
            FloatAdd | FloatSub | FloatMul | FloatDiv => Interval::of(op, x, y),
            // A power of NaN can be 1.
            Call(Function::Pow) if x.may_be_nan || y.may_be_nan => Interval::ALL,
            Call(function) => Interval::of_call(function, x, y),
            _ => {
                let span = Span::of(op, a.span(), b.span());
                let low =
                    |span: Span| if is_square && op == Mul { span.low.max(0) } else { span.low };
                return Range::Int(span.map_or(Span::ALL, |span| Span::new(low(span), span.high)));
            }
        };
        let may_be_nan = interval.may_be_nan || x.may_be_nan || y.may_be_nan;
        Range::Float(Interval { may_be_nan, ..interval })
    }
}
