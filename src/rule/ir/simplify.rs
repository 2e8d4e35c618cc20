//! Identities of integers, booleans and choices.

use super::{Binary, Builder, Id, Kind, Op, Span, Unary};

impl Builder {
    /// A simpler node with the same value, if one is known.
    pub(super) fn simplified(&mut self, op: &Op) -> Option<Id> {
        match *op {
            Op::Unary(Unary::Not, a) => self.negated(a),
            Op::Unary(op, a) => self
                .over_choice(a, |this, a| this.unary(op, a))
                .or_else(|| self.simple_rounding(op, a)),
            Op::Binary(op, a, b) => self.simple_binary(op, a, b),
            Op::Select(test, yes, no) => self.simple_choice(test, yes, no),
            Op::Assume(a, span) if self.span(a).is_within(span) => Some(a),
            Op::Assume(a, span) if self.plain(a) != a => {
                let both = self.span(a).meet(span).unwrap_or(span);
                Some(self.assume(self.plain(a), both))
            }
            _ => None,
        }
    }

    fn negated(&self, test: Id) -> Option<Id> {
        if let Op::Unary(Unary::Not, inner) = self[test].op { Some(inner) } else { None }
    }

    /// An operation on a choice of two constants is a choice of two constants.
    fn over_choice(&mut self, a: Id, apply: impl Fn(&mut Self, Id) -> Id) -> Option<Id> {
        let Op::Select(test, yes, no) = self[a].op else { return None };
        self.constant(yes).and(self.constant(no))?;
        let (yes, no) = (apply(self, yes), apply(self, no));
        Some(self.select(test, yes, no))
    }

    fn simple_binary(&mut self, op: Binary, a: Id, b: Id) -> Option<Id> {
        let chosen = match (self.constant(a), self.constant(b)) {
            (_, Some(_)) => self.over_choice(a, |this, a| this.binary(op, a, b)),
            (Some(_), _) => self.over_choice(b, |this, b| this.binary(op, a, b)),
            _ => None,
        };
        chosen.or_else(|| match (self.kind(a), op) {
            (Kind::Bool, _) => self.simple_logic(op, a, b),
            (Kind::Float, _) => self.simple_float(op, a, b),
            (_, Binary::Equal) => self.simple_equal(a, b),
            (_, Binary::Less) => self.simple_less(a, b),
            _ => self
                .whole(b)
                .and_then(|b| self.with_constant(op, a, b))
                .or_else(|| self.by_ranges(op, a, b)),
        })
    }

    fn simple_logic(&mut self, op: Binary, a: Id, b: Id) -> Option<Id> {
        let are_opposite = self.negated(a) == Some(b) || self.negated(b) == Some(a);
        match (op, self.constant(b)) {
            (Binary::And, Some(1)) | (Binary::Or | Binary::Xor, Some(0)) => Some(a),
            (Binary::And | Binary::Or, Some(_)) => Some(b),
            (Binary::Xor, Some(_)) => Some(self.not(a)),
            (Binary::And | Binary::Or, _) if a == b => Some(a),
            _ if are_opposite => Some(self.bool(op != Binary::And)),
            _ => None,
        }
    }

    fn with_constant(&mut self, op: Binary, a: Id, b: i64) -> Option<Id> {
        use Binary::*;
        let (span, is_power) = (self.span(a), b > 0 && (b as u64).is_power_of_two());
        let inner = self.by_constant(op, a);
        Some(match (op, b, inner) {
            (Add | Sub | Or | Xor | Shl | Shr, 0, _) | (Mul | Div, 1, _) | (And, -1, _) => a,
            (Sub, ..) => self.by_int(Add, a, b.wrapping_neg()),
            (Add | Mul | And | Or | Xor | Min | Max, _, Some((a, first))) => {
                self.by_int(op, a, op.apply(first as u64, b as u64) as i64)
            }
            (Shr, 0..64, Some((a, first @ 0..64))) if first + b < 64 => {
                self.by_int(Shr, a, first + b)
            }
            (Shl, 0..64, _) => self.by_int(Mul, a, 1 << b),
            (Div, ..) if is_power && span.low >= 0 => self.by_int(Shr, a, b.ilog2().into()),
            (Mod, ..) if is_power => self.by_int(And, a, b - 1),
            (And, 0.., _) if span.low >= 0 && span.by_bits().high & !b == 0 => a,
            (Shr, 0..64, _) if span.low >= 0 => {
                // A shift undoes a multiplication by a power of two.
                let (a, factor) = self.by_constant(Mul, a)?;
                let places = i64::from(factor.trailing_zeros()).min(b);
                (places > 0 && factor > 0 && self.span(a).low >= 0).then_some(())?;
                let less = self.by_int(Mul, a, factor >> places);
                self.by_int(Shr, less, b - places)
            }
            _ => return None,
        })
    }

    fn by_ranges(&mut self, op: Binary, a: Id, b: Id) -> Option<Id> {
        let (x, y) = (self.span(a), self.span(b));
        match op {
            Binary::Sub | Binary::Xor if a == b => Some(self.int(0)),
            Binary::And | Binary::Or | Binary::Min | Binary::Max if a == b => Some(a),
            Binary::Mod if x.low >= 0 && x.high < y.low => Some(a),
            Binary::Min if x.high <= y.low => Some(a),
            Binary::Min if y.high <= x.low => Some(b),
            Binary::Max if x.high <= y.low => Some(b),
            Binary::Max if y.high <= x.low => Some(a),
            _ => None,
        }
    }

    /// Equal tests must become the same node, however they were written: the compiler tells by
    /// that which branches exclude each other.
    fn simple_equal(&mut self, a: Id, b: Id) -> Option<Id> {
        let ((base, offset), (other, other_offset)) = (self.base(a), self.base(b));
        if self.span(a).meet(self.span(b)).is_none() || base == other {
            return Some(self.bool(base == other && offset == other_offset));
        }
        let span = self.span(base);
        match self.whole(b) {
            Some(value) if base != a => {
                Some(self.by_int(Binary::Equal, base, value.wrapping_sub(offset)))
            }
            Some(value) if span.count() == 2 && value == span.high => {
                let is_low = self.by_int(Binary::Equal, a, span.low);
                Some(self.not(is_low))
            }
            _ => self.without_assumptions(Binary::Equal, a, b),
        }
    }

    fn simple_less(&mut self, a: Id, b: Id) -> Option<Id> {
        let (x, y) = (self.span(a), self.span(b));
        let ((base, offset), (other, other_offset)) = (self.base(a), self.base(b));
        if x.high < y.low || x.low >= y.high {
            return Some(self.bool(x.high < y.low));
        } else if base == other {
            return Some(self.bool(offset < other_offset));
        }
        let opposite = match (self.whole(a), self.whole(b)) {
            (Some(low), _) => self.by_int(Binary::Less, b, low + 1),
            (_, Some(high)) if base != a => {
                return Some(self.by_int(Binary::Less, base, high.checked_sub(offset)?));
            }
            (_, Some(high)) if high == x.low + 1 => {
                return Some(self.by_int(Binary::Equal, a, x.low));
            }
            (_, Some(high)) if high == x.high => self.by_int(Binary::Equal, a, high),
            // The bound of a draw needs a 33rd bit only to say "always".
            _ if x == Span::new(0, u32::MAX.into()) && y.low >= 0 && y.high == 1 << 32 => {
                let bound = self.by_int(Binary::Min, b, x.high);
                let (below, always) =
                    (self.binary(Binary::Less, a, bound), self.by_int(Binary::Equal, b, y.high));
                return Some(self.binary(Binary::Or, below, always));
            }
            _ => return self.without_assumptions(Binary::Less, a, b),
        };
        Some(self.not(opposite))
    }

    fn without_assumptions(&mut self, op: Binary, a: Id, b: Id) -> Option<Id> {
        let plain = (self.plain(a), self.plain(b));
        (plain != (a, b)).then(|| self.binary(op, plain.0, plain.1))
    }

    fn simple_choice(&mut self, test: Id, yes: Id, no: Id) -> Option<Id> {
        if yes == no {
            return Some(yes);
        } else if let Some(opposite) = self.negated(test) {
            return Some(self.select(opposite, no, yes));
        }
        match (self[yes].op.clone(), self[no].op.clone()) {
            (Op::Select(inner, yes, _), _) if inner == test => {
                return Some(self.select(test, yes, no));
            }
            (_, Op::Select(inner, _, no)) if inner == test => {
                return Some(self.select(test, yes, no));
            }
            _ => {}
        }
        match self.kind(yes) {
            Kind::Bool => self.choice_as_logic(test, yes, no),
            Kind::Int => {
                self.choice_as_bound(test, yes, no).or_else(|| self.choice_as_sum(test, yes, no))
            }
            Kind::Float => None,
        }
    }

    fn choice_as_logic(&mut self, test: Id, yes: Id, no: Id) -> Option<Id> {
        let (op, is_negated, other) = match (self.constant(yes), self.constant(no)) {
            (Some(1), _) => (Binary::Or, false, no),
            (Some(_), _) => (Binary::And, true, no),
            (_, Some(1)) => (Binary::Or, true, yes),
            (_, Some(_)) => (Binary::And, false, yes),
            _ if self.negated(yes) == Some(no) || self.negated(no) == Some(yes) => {
                (Binary::Xor, false, no)
            }
            _ => return None,
        };
        let test = if is_negated { self.not(test) } else { test };
        Some(self.binary(op, test, other))
    }

    /// `if a < b then a else b`, and its like.
    fn choice_as_bound(&mut self, test: Id, yes: Id, no: Id) -> Option<Id> {
        let Op::Binary(Binary::Less, a, b) = self[test].op else { return None };
        // Both arms are read for every cell, so they must rest on no assumption.
        let (yes, no) = (self.plain(yes), self.plain(no));
        let is_bound = |value: Id, limit: Id| {
            let (offset, bound) = (self.base(value).1, self.whole(b));
            let edge =
                bound.and_then(|bound| self.whole(limit)?.checked_sub(bound.checked_add(offset)?));
            (value == a && limit == b)
                || (self.base(value).0 == a
                    && matches!(edge, Some(-1 | 0))
                    && self.is_assured(value))
        };
        match () {
            () if is_bound(yes, no) => Some(self.binary(Binary::Min, yes, no)),
            () if is_bound(no, yes) => Some(self.binary(Binary::Max, yes, no)),
            () => None,
        }
    }

    /// Whether it is right in both arms of a choice, because it rests on no assumption of its own.
    fn is_assured(&self, value: Id) -> bool {
        let is_plain = |id| self.plain(id) == id;
        is_plain(value)
            && self.by_constant(Binary::Add, value).is_none_or(|(inner, _)| is_plain(inner))
    }

    /// `if test then n = n + 1 end` adds to `n` either way, so that the terms can be regrouped.
    fn choice_as_sum(&mut self, test: Id, yes: Id, no: Id) -> Option<Id> {
        let mut added = |sum: Id, to: Id| match self[sum].op {
            Op::Binary(Binary::Add, a, b) if a == to => Some(b),
            Op::Binary(Binary::Add, a, b) if b == to && self.constant(to).is_none() => Some(a),
            // Adding a constant has merged with the one that `to` ends in.
            Op::Binary(Binary::Add, a, b) => {
                let (_, first) =
                    self.by_constant(Binary::Add, to).filter(|&(base, _)| base == a)?;
                let step = self.whole(b)?.wrapping_sub(first);
                Some(self.int(step))
            }
            _ => None,
        };
        let (base, more) = match added(yes, no) {
            Some(more) => (no, [Some(more), None]),
            None => (yes, [None, Some(added(no, yes)?)]),
        };
        let [yes, no] = more.map(|more| more.unwrap_or_else(|| self.int(0)));
        let term = self.select(test, yes, no);
        Some(self.binary(Binary::Add, base, term))
    }
}
