//! The steps for arithmetic.

use std::sync::Arc;

use super::emitter::Emitter;
use super::forms::{Form, How};
use crate::rule::ir::math::ROUNDER;
use crate::rule::ir::{Id, Op, Span, Unary};
use crate::simd::lanes::{Compare, Float, Pair, Step, Value};

/// The integers that adding [`ROUNDER`] moves between the two kinds of number.
const ROUNDED: Span = Span::new(1 - (1 << 51), (1 << 51) - 1);
const SIGN: u64 = 1 << 63;
const HALF: f64 = (1u64 << 32) as f64;

impl Emitter<'_, '_> {
    pub(super) fn number(&mut self, id: Id, form: &Form) -> Value {
        let (graph, width) = (self.shared.graph, form.width);
        let operands: Vec<Value> =
            form.operands.iter().map(|&one| self.lanes(one, width)).collect();
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        match (form.how, &graph[id].op) {
            (How::Same, _) => a,
            (How::Pair(op), _) => self.pair(op, a, b),
            (How::Compare(op), _) => self.push(Step::Compare(op, a, b), width),
            (How::Bound { is_least }, _) => {
                let is_less = self.push(Step::Compare(Compare::Less { signed: true }, a, b), 8);
                self.push(
                    if is_least {
                        Step::Select(is_less, a, b)
                    } else {
                        Step::Select(is_less, b, a)
                    },
                    8,
                )
            }
            (How::Multiple(factor), _) => {
                self.multiple(a, factor as u64 & (u64::MAX >> (64 - 8 * width)))
            }
            (How::ShiftRight(places), _) => self.shifted_right(a, places),
            (How::HighProduct(places), _) => {
                let raised = self.multiple(a, 1 << 16u8.saturating_sub(places));
                let high = self.pair(Pair::MulHigh, raised, b);
                self.shifted_right(high, places.saturating_sub(16))
            }
            (How::AddIf(test), _) => {
                let mask = self.mask(test, width);
                if !mask.is_negated {
                    return self.push(Step::AddIf(mask.value, a, b), width);
                }
                let sum = self.pair(Pair::Add, a, b);
                self.push(Step::Select(mask.value, a, sum), width)
            }
            (_, &Op::Binary(op, ..)) => self.call(Arc::new(move |a, b| op.apply(a, b)), a, b),
            (_, &Op::Unary(Unary::ToFloat, whole)) => self.as_float(a, graph.span(whole)),
            (_, Op::Unary(Unary::ToInt, _)) => self.as_int(a, graph.span(id)),
            (_, Op::Unary(Unary::Negate, _)) => self.by_constant(Pair::Xor, a, SIGN),
            (_, Op::Unary(Unary::Abs, _)) => self.by_constant(Pair::And, a, !SIGN),
            (_, Op::Unary(Unary::Sqrt, _)) => self.push(Step::Float(Float::Sqrt, a), 8),
            (_, Op::Unary(Unary::Floor, _)) => self.push(Step::Float(Float::Floor, a), 8),
            (_, Op::Unary(Unary::Ceil, _)) => self.push(Step::Float(Float::Ceil, a), 8),
            (_, op) => unreachable!("{op:?} is no arithmetic"),
        }
    }

    fn shifted_right(&mut self, a: Value, places: u8) -> Value {
        match self.width(a) {
            _ if places == 0 => a,
            width if places >= 8 * width => self.constant(0, width),
            width => self.push(Step::ShiftRight(a, places), width),
        }
    }

    fn multiple(&mut self, a: Value, factor: u64) -> Value {
        let width = self.width(a);
        match factor {
            0 => self.constant(0, width),
            1 => a,
            2 => self.pair(Pair::Add, a, a),
            _ if factor.is_power_of_two() => {
                self.push(Step::ShiftLeft(a, factor.ilog2() as u8), width)
            }
            // Lanes of 1 and 8 take several instructions to multiply.
            _ if factor.count_ones() == 2 && matches!(width, 1 | 8) => {
                let high = 1 << factor.ilog2();
                let (high, low) = (self.multiple(a, high), self.multiple(a, factor - high));
                self.pair(Pair::Add, high, low)
            }
            _ => self.by_constant(Pair::Mul, a, factor),
        }
    }

    fn as_float(&mut self, a: Value, span: Span) -> Value {
        if span.is_within(ROUNDED) {
            let rounded = self.by_constant(Pair::Add, a, ROUNDER.to_bits());
            return self.by_constant(Pair::FloatSub, rounded, ROUNDER.to_bits());
        }
        // Both halves are exact, so only their sum is rounded.
        let raised = self.by_constant(Pair::Xor, a, SIGN);
        let high = self.shifted_right(raised, 32);
        let high = self.by_constant(Pair::Sub, high, 1 << 31);
        let low = self.by_constant(Pair::And, a, u32::MAX.into());
        let [high, low] = [high, low].map(|half| self.as_float(half, ROUNDED));
        let high = self.by_constant(Pair::FloatMul, high, HALF.to_bits());
        self.pair(Pair::FloatAdd, high, low)
    }

    fn as_int(&mut self, a: Value, span: Span) -> Value {
        if span.is_within(ROUNDED) {
            let rounded = self.by_constant(Pair::FloatAdd, a, ROUNDER.to_bits());
            return self.by_constant(Pair::Sub, rounded, ROUNDER.to_bits());
        }
        let high = self.by_constant(Pair::FloatMul, a, HALF.recip().to_bits());
        let high = self.push(Step::Float(Float::Floor, high), 8);
        let taken = self.by_constant(Pair::FloatMul, high, HALF.to_bits());
        let low = self.pair(Pair::FloatSub, a, taken);
        let [high, low] = [high, low].map(|half| self.as_int(half, ROUNDED));
        let high = self.push(Step::ShiftLeft(high, 32), 8);
        self.pair(Pair::Add, high, low)
    }
}
