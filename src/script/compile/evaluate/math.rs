//! The functions of `math` that are operations of a formula. The others have models.

use super::value::{Atom, NIL, Value, nth};
use super::{Evaluator, Step};
use crate::rule::ir::math::{Function, LOGARITHMS, LUA_FUNCTIONS};
use crate::rule::ir::{Binary, Id, Span, Unary};

impl Evaluator<'_> {
    /// `None` if `name` is no such function.
    pub(super) fn math(&mut self, name: &str, arguments: &[Value]) -> Option<Step<Value>> {
        let (first, second) = (nth(arguments, 0), nth(arguments, 1));
        let float = |id: Step<Id>| id.map(|id| Atom::Float(id).into());
        Some(match name {
            "floor" => self.rounded(Unary::Floor, &first),
            "ceil" => self.rounded(Unary::Ceil, &first),
            "abs" => self.each_member(&first, Self::magnitude),
            "sqrt" => float(self.as_float(&first).map(|x| self.builder.unary(Unary::Sqrt, x))),
            "remainder" => float(self.of_two(Function::Remainder, &first, &second)),
            "type" => self.each_member(&first, |this, atom| match atom {
                Atom::Absent => this.fail(),
                Atom::Int(_) => Ok(Atom::text("integer").into()),
                Atom::Float(_) => Ok(Atom::text("float").into()),
                _ => Ok(NIL),
            }),
            "tointeger" => self.each_member(&first, |this, atom| match *atom {
                Atom::Float(id) => {
                    let (is_whole, whole) = this.float_as_int(id);
                    Ok(this.either(is_whole, &Atom::Int(whole).into(), &NIL))
                }
                Atom::Absent | Atom::Int(_) => this.whole(atom).map(|id| Atom::Int(id).into()),
                _ if atom.type_name() == "string" => this.whole(atom).map(|_| NIL),
                _ => Ok(NIL),
            }),
            _ => {
                let (_, function) = LUA_FUNCTIONS.into_iter().find(|(own, _)| *own == name)?;
                float(self.elementary(function, &first, &second))
            }
        })
    }

    fn rounded(&mut self, op: Unary, value: &Value) -> Step<Value> {
        self.each_member(value, |this, atom| {
            if let Atom::Int(_) = atom {
                return Ok(atom.clone().into());
            }
            let x = this.float(atom)?;
            let (rounded, fits) = (this.builder.unary(op, x), this.fits_an_int(x));
            let whole = this.builder.unary(Unary::ToInt, rounded);
            Ok(this.either(fits, &Atom::Int(whole).into(), &Atom::Float(rounded).into()))
        })
    }

    fn magnitude(&mut self, atom: &Atom) -> Step<Value> {
        let Atom::Int(id) = *atom else {
            return self.float(atom).map(|x| Atom::Float(self.builder.unary(Unary::Abs, x)).into());
        };
        let zero = self.builder.int(0);
        let opposite = self.builder.binary(Binary::Sub, zero, id);
        let larger = self.builder.binary(Binary::Max, id, opposite);
        // The least integer is its own opposite.
        let least = if self.builder.span(id).low == i64::MIN { i64::MIN } else { 0 };
        Ok(Atom::Int(self.builder.assume(larger, Span::new(least, i64::MAX))).into())
    }

    fn of_two(&mut self, function: Function, x: &Value, y: &Value) -> Step<Id> {
        let (x, y) = (self.as_float(x)?, self.as_float(y)?);
        Ok(self.builder.binary(Binary::Call(function), x, y))
    }

    fn elementary(&mut self, function: Function, x: &Value, second: &Value) -> Step<Id> {
        let one = self.int(1);
        self.unless_nil(second, |this, second| match (function, second) {
            (Function::Atan2, _) => this.of_two(function, x, second.unwrap_or(&one)),
            (Function::Log, Some(base)) => this.logarithm(x, base, &LOGARITHMS),
            _ => this.of_two(function, x, x),
        })
    }

    fn logarithm(&mut self, x: &Value, base: &Value, special: &[(f64, Function)]) -> Step<Id> {
        let [(own, function), rest @ ..] = special else {
            let (above, below) =
                (self.of_two(Function::Log, x, x)?, self.of_two(Function::Log, base, base)?);
            return Ok(self.builder.binary(Binary::FloatDiv, above, below));
        };
        let (given, own) = (self.as_float(base)?, self.builder.float(*own));
        let is_own = self.test(Binary::FloatEqual, given, own);
        self.fork(is_own, |this, is_own| {
            if is_own { this.of_two(*function, x, x) } else { this.logarithm(x, base, rest) }
        })
    }
}
