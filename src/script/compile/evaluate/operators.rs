//! Lua's operators on any values, with their metamethods.

use super::guard::Guard;
use super::value::{Atom, NIL, Value, nth};
use super::{Evaluator, Step};
use crate::rule::ir::{Binary, Span, Unary};
use crate::script::compile::bytecode::{Comparison, Operator, Prefix};
use crate::script::compile::refusal::Reason;

/// A string that may be more than this many different ones is not spelled out.
const MOST_TEXTS: u64 = 1024;

impl Evaluator<'_> {
    pub(super) fn arithmetic(&mut self, operator: Operator, a: &Value, b: &Value) -> Step<Value> {
        let gives_a_float = match operator {
            Operator::Div | Operator::Pow => true,
            Operator::And | Operator::Or | Operator::Xor | Operator::Shl | Operator::Shr => false,
            _ => is_float(a) || is_float(b),
        };
        let (a, b) = (self.float_if(gives_a_float, a)?, self.float_if(gives_a_float, b)?);
        self.each_pair(&a, &b, |this, a, b| match a.number().and(b.number()) {
            Some(_) => this.on_numbers(operator, a, b).map(Value::from),
            None => this.by_metamethod(operator.event(), a, b),
        })
    }

    /// A number that is an integer for some cells and a float for others need not be taken apart
    /// where it is about to become a float anyway.
    fn float_if(&mut self, is_wanted: bool, value: &Value) -> Step<Value> {
        match is_wanted
            && matches!(value, Value::Many(_))
            && !value.may_be(|atom| atom.number().is_none())
        {
            true => self.as_float(value).map(|id| Atom::Float(id).into()),
            false => Ok(value.clone()),
        }
    }

    pub(super) fn prefixed(&mut self, prefix: Prefix, value: &Value) -> Step<Value> {
        if let Prefix::Not = prefix {
            let is_false = self.whose(value, |atom| !atom.is_true());
            return Ok(self.boolean(is_false));
        }
        self.each_member(value, |this, atom| match (prefix, atom) {
            (Prefix::Minus, &Atom::Int(id)) => {
                let zero = this.builder.int(0);
                Ok(Atom::Int(this.builder.binary(Binary::Sub, zero, id)).into())
            }
            (Prefix::Minus, &Atom::Float(id)) => {
                Ok(Atom::Float(this.builder.unary(Unary::Negate, id)).into())
            }
            (Prefix::Complement, Atom::Int(_) | Atom::Float(_)) => {
                let (ones, id) = (this.builder.int(-1), this.whole(atom)?);
                Ok(Atom::Int(this.builder.binary(Binary::Sub, ones, id)).into())
            }
            (Prefix::Length, _) if atom.type_name() == "string" || this.is_plain_table(atom)? => {
                this.raw_length(atom)
            }
            _ => this.each_case(&atom.clone().into(), |this, atom| match prefix {
                Prefix::Minus => this.by_metamethod("__unm", atom, atom),
                Prefix::Complement => this.by_metamethod("__bnot", atom, atom),
                _ => {
                    let handler = this.metamethod(atom, "__len")?;
                    this.unless_nil(&handler, |this, handler| match handler {
                        Some(handler) => this.call_for_one(handler, vec![atom.clone().into(); 2]),
                        None => this.raw_length(atom),
                    })
                }
            }),
        })
    }

    pub(super) fn concatenated(&mut self, a: &Value, b: &Value) -> Step<Value> {
        let is_text = |atom: &Atom| matches!(atom.type_name(), "string" | "number");
        self.each_member(a, |this, a| {
            this.each_member(b, |this, b| match is_text(a) && is_text(b) {
                true if this.can_spell(&[a, b]) => {
                    let template = Atom::text("%s%s");
                    Ok(nth(&this.in_lua("string.format", &[&template, a, b])?, 0))
                }
                true => Ok(Atom::UnknownText.into()),
                false => this.each_pair(&a.clone().into(), &b.clone().into(), |this, a, b| {
                    this.by_metamethod("__concat", a, b)
                }),
            })
        })
    }

    /// Whether a string that is made from `atoms` is one of a few, which can all be made now.
    pub(super) fn can_spell(&self, atoms: &[&Atom]) -> bool {
        !atoms.contains(&&Atom::UnknownText)
            && self.cases_of(atoms).is_some_and(|cases| cases <= MOST_TEXTS)
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Step<Guard> {
        if comparison == Comparison::Equal
            && let Value::One(other @ (Atom::Nil | Atom::Bool(_))) = b
        {
            return Ok(self.whose(a, |atom| atom == other));
        }
        let is_exact = |this: &Self, value: &Value| {
            !value.may_be(|atom| matches!(atom, Atom::Int(id) if !this.builder.span(*id).is_within(Span::EXACT)))
        };
        let is_mixed = |value: &Value| {
            value.may_be(|atom| matches!(atom, Atom::Float(_))) && is_exact(self, value)
        };
        let (first, second) = (is_mixed(a), is_mixed(b));
        let (a, b) = (self.float_if(first, a)?, self.float_if(second, b)?);
        self.each_pair(&a, &b, |this, a, b| {
            let outcome = match (comparison, a, b) {
                (Comparison::Equal, ..)
                    if a == b || a.type_name() != "table" || b.type_name() != "table" =>
                {
                    return this.raw_equal(a, b);
                }
                (Comparison::Equal, ..) => {
                    let handler = this.either_metamethod("__eq", a, b)?;
                    this.unless_nil(&handler, |this, handler| match handler {
                        Some(handler) => {
                            this.call_for_one(handler, vec![a.clone().into(), b.clone().into()])
                        }
                        None => Ok(NIL),
                    })?
                }
                _ if a.number().and(b.number()).is_some() => {
                    return this.compare_numbers(comparison, a, b);
                }
                (_, Atom::Text(a), Atom::Text(b)) => {
                    return Ok(Guard::of(if comparison == Comparison::Less {
                        a < b
                    } else {
                        a <= b
                    }));
                }
                _ if a.type_name() == "string" && b.type_name() == "string" => {
                    return this.refuse(Reason::BuildsText);
                }
                (Comparison::Less, ..) => this.by_metamethod("__lt", a, b)?,
                (Comparison::AtMost, ..) => this.by_metamethod("__le", a, b)?,
            };
            Ok(this.whose(&outcome, Atom::is_true))
        })
    }

    pub(super) fn raw_equal(&mut self, a: &Atom, b: &Atom) -> Step<Guard> {
        match (a.type_name(), b.type_name()) {
            ("number", "number") => self.compare_numbers(Comparison::Equal, a, b),
            ("string", "string") if [a, b].contains(&&Atom::UnknownText) => {
                self.refuse(Reason::BuildsText)
            }
            _ => Ok(Guard::of(a == b)),
        }
    }

    pub(super) fn unless_nil<T: super::world::Join>(
        &mut self,
        value: &Value,
        mut action: impl FnMut(&mut Self, Option<&Value>) -> Step<T>,
    ) -> Step<T> {
        let is_nil = self.whose(value, Atom::is_nil);
        self.fork(is_nil, |this, is_nil| {
            let value = (!is_nil).then(|| this.trimmed(value));
            action(this, value.as_ref())
        })
    }

    pub(super) fn metamethod(&mut self, atom: &Atom, event: &str) -> Step<Value> {
        let (metatable, event) = (self.metatable(atom)?, Atom::text(event).into());
        self.each_member(&metatable, |this, metatable| {
            if metatable.is_nil() { Ok(NIL) } else { this.raw_index(metatable, &event) }
        })
    }

    /// The metamethod, for the cells that have it. The others meet an error.
    pub(super) fn handler(&mut self, atom: &Atom, event: &str) -> Step<Value> {
        let handler = self.metamethod(atom, event)?;
        self.unless_nil(&handler, |this, handler| handler.cloned().map_or_else(|| this.fail(), Ok))
    }

    fn either_metamethod(&mut self, event: &str, a: &Atom, b: &Atom) -> Step<Value> {
        let first = self.metamethod(a, event)?;
        self.unless_nil(&first, |this, first| {
            first.cloned().map_or_else(|| this.metamethod(b, event), Ok)
        })
    }

    fn by_metamethod(&mut self, event: &str, a: &Atom, b: &Atom) -> Step<Value> {
        let is_arithmetic = !matches!(event, "__concat" | "__lt" | "__le");
        if is_arithmetic && (a.type_name() == "string" || b.type_name() == "string") {
            return self.refuse(Reason::TextAsNumber);
        }
        let handler = self.either_metamethod(event, a, b)?;
        self.unless_nil(&handler, |this, handler| match handler {
            Some(handler) => this.call_for_one(handler, vec![a.clone().into(), b.clone().into()]),
            // Lua may be built to try `not (b < a)`.
            None if event == "__le" && this.either_metamethod("__lt", a, b)? != NIL => {
                this.refuse(Reason::Unknown("uses `<=` where there is only `__lt`".into()))
            }
            None => this.fail(),
        })
    }

    pub(super) fn index(&mut self, object: &Value, key: &Value) -> Step<Value> {
        self.each_member(object, |this, object| match object {
            Atom::Cell => this.each_case(key, Self::cell_member),
            _ if this.is_plain_table(object)? => this.raw_index(object, key),
            Atom::Pick(..) if object.type_name() == "table" => this
                .each_case(&object.clone().into(), |this, table| {
                    this.index(&table.clone().into(), key)
                }),
            _ => {
                let own =
                    if object.type_name() == "table" { this.raw_index(object, key)? } else { NIL };
                this.unless_nil(&own, |this, own| {
                    own.cloned().map_or_else(|| this.inherited(object, key), Ok)
                })
            }
        })
    }

    fn inherited(&mut self, object: &Atom, key: &Value) -> Step<Value> {
        if self.is_params(object) {
            return self.fail();
        }
        let handler = self.metamethod(object, "__index")?;
        self.each_case(&handler, |this, handler| {
            match (handler.type_name(), Value::from(handler.clone())) {
                ("nil", _) if object.type_name() == "table" => Ok(NIL),
                ("nil", _) => this.fail(),
                ("function", handler) => {
                    this.call_for_one(&handler, vec![object.clone().into(), key.clone()])
                }
                (_, handler) => this.deeper(|this| this.index(&handler, key)),
            }
        })
    }

    pub(super) fn assign(&mut self, object: &Value, key: &Value, value: &Value) -> Step<()> {
        self.each_case(object, |this, object| {
            let table = object.clone().into();
            if !matches!(object, Atom::Table(_)) || this.is_plain_table(object)? {
                return this.raw_assign(&table, key, value);
            }
            let own = this.raw_index(object, key)?;
            let handler = this.unless_nil(&own, |this, own| {
                if own.is_some() { Ok(NIL) } else { this.metamethod(object, "__newindex") }
            })?;
            this.each_case(&handler, |this, handler| {
                match (handler.type_name(), Value::from(handler.clone())) {
                    ("nil", _) => this.raw_assign(&table, key, value),
                    ("function", handler) => this
                        .call(&handler, vec![table.clone(), key.clone(), value.clone()])
                        .map(drop),
                    (_, handler) => this.deeper(|this| this.assign(&handler, key, value)),
                }
            })
        })
    }
}

fn is_float(value: &Value) -> bool {
    matches!(value, Value::One(Atom::Float(_)))
}
