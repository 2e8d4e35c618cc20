//! What a Lua value may be, over all cells at once.

use std::rc::Rc;
use std::sync::Arc;

use super::guard::Guard;
use crate::rule::ir::Id;
use crate::script::compile::bytecode::Prototype;

/// A value of one type.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Atom {
    /// Past the end of a list of values, for the cells whose list is shorter.
    Absent,
    Nil,
    Bool(bool),
    Int(Id),
    Float(Id),
    Text(Arc<[u8]>),
    /// A string whose bytes are not known, such as the message of an error.
    UnknownText,
    /// A table that the rule has made, by its number.
    Table(u32),
    Closure(Rc<Closure>),
    /// What was there before the rule was called, by its place among the outer objects.
    OuterTable(usize),
    OuterFunction(usize),
    BuiltIn(Arc<str>),
    Cell,
    /// One of some strings, or of some outer tables, by an index from 0.
    Pick(Id, Rc<[Atom]>),
    /// What an iterator gives to the cells that sit out one trip of a generic `for`.
    Skip,
}

/// Exactly one guard holds for each cell that has the value. There is at most one `Int` and one
/// `Float`.
#[derive(Clone, PartialEq)]
pub(super) enum Value {
    One(Atom),
    Many(Rc<[(Guard, Atom)]>),
}

pub(super) const NIL: Value = Value::One(Atom::Nil);
pub(super) const ABSENT: Value = Value::One(Atom::Absent);

pub(super) struct Closure {
    pub number: u32,
    pub prototype: Arc<Prototype>,
    pub upvalues: Vec<Upvalue>,
    /// Whether it stands in for a function of Lua's library.
    pub is_model: bool,
}

#[derive(Clone)]
pub(super) enum Upvalue {
    /// A variable of the rule's own, by its number.
    Variable(u32),
    /// One of an outer function, by that function's place among the outer objects.
    Outer(usize),
    /// One of the sandbox's, to which writes mean nothing here.
    Fixed(Atom),
}

impl PartialEq for Closure {
    fn eq(&self, other: &Closure) -> bool {
        self.number == other.number
    }
}

impl Eq for Closure {}

impl std::hash::Hash for Closure {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.number.hash(state);
    }
}

impl Atom {
    pub fn text(text: &str) -> Atom {
        Atom::Text(text.as_bytes().into())
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Atom::Nil | Atom::Absent)
    }

    pub fn is_true(&self) -> bool {
        !self.is_nil() && *self != Atom::Bool(false)
    }

    pub fn number(&self) -> Option<Id> {
        if let Atom::Int(id) | Atom::Float(id) = *self { Some(id) } else { None }
    }

    /// The same kind of number, with another value.
    pub fn with_number(&self, id: Id) -> Atom {
        if let Atom::Int(_) = self { Atom::Int(id) } else { Atom::Float(id) }
    }

    /// Whether the two are one member of a [`Value`].
    pub fn goes_with(&self, other: &Atom) -> bool {
        matches!((self, other), (Atom::Int(_), Atom::Int(_)) | (Atom::Float(_), Atom::Float(_)))
            || self == other
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Atom::Absent | Atom::Nil | Atom::Skip => "nil",
            Atom::Bool(_) => "boolean",
            Atom::Int(_) | Atom::Float(_) => "number",
            Atom::Text(_) | Atom::UnknownText => "string",
            Atom::Table(_) | Atom::OuterTable(_) | Atom::Cell => "table",
            Atom::Closure(_) | Atom::OuterFunction(_) | Atom::BuiltIn(_) => "function",
            Atom::Pick(_, choices) => choices[0].type_name(),
        }
    }
}

impl From<Atom> for Value {
    fn from(atom: Atom) -> Value {
        Value::One(atom)
    }
}

impl Value {
    pub fn of(mut members: Vec<(Guard, Atom)>) -> Value {
        members.retain(|(guard, _)| *guard != Guard::NEVER);
        match members.len() {
            0 | 1 => members.pop().map_or(NIL, |(_, atom)| atom.into()),
            _ => Value::Many(members.into()),
        }
    }

    pub fn members(&self) -> impl Iterator<Item = (Guard, &Atom)> {
        let (one, many) = match self {
            Value::One(atom) => (Some((Guard::ALWAYS, atom)), &[][..]),
            Value::Many(members) => (None, &members[..]),
        };
        one.into_iter().chain(many.iter().map(|(guard, atom)| (*guard, atom)))
    }

    pub fn may_be(&self, test: impl Fn(&Atom) -> bool) -> bool {
        self.members().any(|(_, atom)| test(atom))
    }
}

/// The value at a place in a list, which is absent past its end.
pub(super) fn nth(values: &[Value], place: usize) -> Value {
    values.get(place).cloned().unwrap_or(ABSENT)
}
