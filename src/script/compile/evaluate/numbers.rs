//! Lua's arithmetic and comparisons, on numbers of known kinds.

use super::guard::Guard;
use super::value::{Atom, Value};
use super::{Evaluator, Step};
use crate::rule::ir::math::Function;
use crate::rule::ir::{Binary, Id, Span, Unary};
use crate::script::compile::bytecode::{Comparison, Operator};
use crate::script::compile::refusal::Reason;

/// The first float that is too large for an integer.
const TOO_LARGE: f64 = -(i64::MIN as f64);

impl Evaluator<'_> {
    /// `value`, for the cells whose value is a number. The others meet an error.
    pub(super) fn numeric(&mut self, value: &Value) -> Step<Value> {
        if !value.may_be(|atom| atom.number().is_none()) {
            return Ok(value.clone());
        }
        self.each_member(value, |this, atom| this.check_number(atom).map(|_| atom.clone().into()))
    }

    fn check_number(&mut self, atom: &Atom) -> Step<Id> {
        match atom.number() {
            Some(id) => Ok(id),
            None if atom.type_name() == "string" => self.refuse(Reason::TextAsNumber),
            None => self.fail(),
        }
    }

    pub(super) fn float(&mut self, atom: &Atom) -> Step<Id> {
        let id = self.check_number(atom)?;
        Ok(if let Atom::Int(_) = atom { self.builder.unary(Unary::ToFloat, id) } else { id })
    }

    pub(super) fn as_float(&mut self, value: &Value) -> Step<Id> {
        self.each_member(value, Self::float)
    }

    /// An integer, or a float with an integer's value.
    pub(super) fn whole(&mut self, atom: &Atom) -> Step<Id> {
        let Atom::Float(id) = *atom else { return self.check_number(atom) };
        let (is_whole, whole) = self.float_as_int(id);
        self.require(is_whole).map(|()| whole)
    }

    pub(super) fn as_whole(&mut self, value: &Value) -> Step<Id> {
        self.each_member(value, Self::whole)
    }

    /// Whether an integer has the float's value, and that integer.
    pub(super) fn float_as_int(&mut self, id: Id) -> (Guard, Id) {
        let rounded = self.builder.unary(Unary::Floor, id);
        let (is_whole, fits) = (self.test(Binary::FloatEqual, id, rounded), self.fits_an_int(id));
        (self.guards.and(is_whole, fits), self.builder.unary(Unary::ToInt, rounded))
    }

    pub(super) fn fits_an_int(&mut self, id: Id) -> Guard {
        let [least, too_large] = [-TOO_LARGE, TOO_LARGE].map(|end| self.builder.float(end));
        let (low, high) = (
            self.test(Binary::FloatAtMost, least, id),
            self.test(Binary::FloatLess, id, too_large),
        );
        self.guards.and(low, high)
    }

    pub(super) fn on_numbers(&mut self, operator: Operator, a: &Atom, b: &Atom) -> Step<Atom> {
        let (on_ints, on_floats) = match operator {
            Operator::Add | Operator::SubZero => (Some(Binary::Add), Binary::FloatAdd),
            Operator::Sub => (Some(Binary::Sub), Binary::FloatSub),
            Operator::Mul => (Some(Binary::Mul), Binary::FloatMul),
            Operator::Div => (None, Binary::FloatDiv),
            Operator::Pow => (None, Binary::Call(Function::Pow)),
            Operator::FloorDiv => (Some(Binary::Div), Binary::FloatDiv),
            Operator::Mod => (Some(Binary::Mod), Binary::Call(Function::Remainder)),
            _ => {
                let (a, b) = (self.whole(a)?, self.whole(b)?);
                return self.on_bits(operator, a, b).map(Atom::Int);
            }
        };
        if let (Some(op), &Atom::Int(a), &Atom::Int(mut b)) = (on_ints, a, b) {
            if matches!(op, Binary::Div | Binary::Mod) {
                let is_zero = self.test_by(Binary::Equal, b, 0);
                let divides = self.guards.not(is_zero);
                self.require(divides)?;
                b = self.known(b);
            }
            return Ok(Atom::Int(self.builder.binary(op, a, b)));
        }
        let (a, b) = (self.float(a)?, self.float(b)?);
        Ok(Atom::Float(match operator {
            Operator::Mod => self.builder.float_modulo(a, b),
            Operator::FloorDiv => {
                let quotient = self.builder.binary(on_floats, a, b);
                self.builder.unary(Unary::Floor, quotient)
            }
            _ => self.builder.binary(on_floats, a, b),
        }))
    }

    fn on_bits(&mut self, operator: Operator, a: Id, b: Id) -> Step<Id> {
        let (forwards, backwards) = match operator {
            Operator::And => return Ok(self.builder.binary(Binary::And, a, b)),
            Operator::Or => return Ok(self.builder.binary(Binary::Or, a, b)),
            Operator::Xor => return Ok(self.builder.binary(Binary::Xor, a, b)),
            Operator::Shl => (Binary::Shl, Binary::Shr),
            _ => (Binary::Shr, Binary::Shl),
        };
        let (zero, is_short) = (self.builder.int(0), self.is_in(b, Span::new(-63, 63)));
        let is_backwards = self.test_by(Binary::Less, b, 0);
        self.fork(is_short, |this, is_short| match is_short {
            false => Ok(zero),
            true => this.fork(is_backwards, |this, is_backwards| {
                let (op, places) = if is_backwards {
                    (backwards, this.builder.binary(Binary::Sub, zero, b))
                } else {
                    (forwards, b)
                };
                let places = this.builder.assume(places, Span::new(0, 63));
                Ok(this.builder.binary(op, a, places))
            }),
        })
    }

    pub(super) fn compare_numbers(
        &mut self,
        comparison: Comparison,
        a: &Atom,
        b: &Atom,
    ) -> Step<Guard> {
        let (whole, float) = match (a, b) {
            (&Atom::Int(a), &Atom::Int(b)) => return Ok(self.compare_ints(comparison, a, b)),
            (&Atom::Int(whole), &Atom::Float(float)) | (&Atom::Float(float), &Atom::Int(whole)) => {
                (whole, float)
            }
            _ => return self.compare_as_floats(comparison, a, b),
        };
        let is_exact = self.is_in(whole, Span::EXACT);
        if self.decided(is_exact) == Some(true) {
            return self.compare_as_floats(comparison, a, b);
        }
        // Rounding the integer keeps the order, unless it makes the two equal.
        let (rounded, too_large) =
            (self.builder.unary(Unary::ToFloat, whole), self.builder.float(TOO_LARGE));
        let (seem_equal, fits) = (
            self.test(Binary::FloatEqual, rounded, float),
            self.test(Binary::FloatLess, float, too_large),
        );
        let (other, is_first) =
            (self.builder.unary(Unary::ToInt, float), matches!(a, Atom::Int(_)));
        let exactly = if is_first {
            self.compare_ints(comparison, whole, other)
        } else {
            self.compare_ints(comparison, other, whole)
        };
        let exactly = self.guards.choose(
            fits,
            exactly,
            Guard::of(is_first && comparison != Comparison::Equal),
        );
        let (roughly, is_in_doubt) = (
            self.compare_as_floats(comparison, a, b)?,
            self.guards.choose(is_exact, Guard::NEVER, seem_equal),
        );
        // As one test with a choice inside, it is simple again once the grid bounds the integer.
        let [is_in_doubt, exactly, roughly] =
            [is_in_doubt, exactly, roughly].map(|guard| self.node(guard));
        let test = self.builder.select(is_in_doubt, exactly, roughly);
        Ok(self.guards.of_test(&self.builder, test))
    }

    fn compare_ints(&mut self, comparison: Comparison, a: Id, b: Id) -> Guard {
        match comparison {
            Comparison::Equal => self.test(Binary::Equal, a, b),
            Comparison::Less => self.test(Binary::Less, a, b),
            Comparison::AtMost => {
                let is_above = self.test(Binary::Less, b, a);
                self.guards.not(is_above)
            }
        }
    }

    fn compare_as_floats(&mut self, comparison: Comparison, a: &Atom, b: &Atom) -> Step<Guard> {
        let op = match comparison {
            Comparison::Equal => Binary::FloatEqual,
            Comparison::Less => Binary::FloatLess,
            Comparison::AtMost => Binary::FloatAtMost,
        };
        let (a, b) = (self.float(a)?, self.float(b)?);
        Ok(self.test(op, a, b))
    }
}
