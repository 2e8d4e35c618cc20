//! What a rule can ask its `cell`.

use std::fmt;

use mlua::Value;

use crate::base::random::Probability;
use crate::base::{Error, Result};
use crate::rule::{Neighborhood, Offset};
use crate::script::sandbox::{as_number, as_whole, key_name, state_argument, unknown, wrong};

/// The fields of `cell`. The first nine are the 3x3 block, in row order.
pub(in crate::script) const FIELDS: [&str; 14] = [
    "nw",
    "n",
    "ne",
    "w",
    "state",
    "e",
    "sw",
    "s",
    "se",
    "x",
    "y",
    "generation",
    "width",
    "height",
];
pub(in crate::script) const METHODS: [&str; 6] =
    ["count", "sum", "at", "chance", "random", "neighbors"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::script) enum Query {
    State(Offset),
    Count(u8),
    Sum,
    Chance(Probability),
    Random,
    X,
    Y,
    Generation,
    Width,
    Height,
}

/// A member's name and two arguments, as Lua passes them.
pub(in crate::script) type Asked = (Value, Value, Value);

/// The cells that a rule is about.
#[derive(Clone, Debug)]
pub(in crate::script) struct Scope {
    pub states: u16,
    pub neighborhood: Neighborhood,
}

impl Scope {
    pub fn field(&self, name: &str) -> Option<Query> {
        Some(match FIELDS.iter().position(|field| *field == name)? {
            near @ ..9 => Query::State(Offset::BLOCK[near]),
            far => [Query::X, Query::Y, Query::Generation, Query::Width, Query::Height][far - 9],
        })
    }

    pub fn query(&self, (member, first, second): &Asked) -> Result<Query> {
        let name = member.as_string().and_then(|name| name.to_str().ok());
        match name.as_deref().unwrap_or_default() {
            "count" => state_argument(first, self.states).map(Query::Count),
            "sum" => Ok(Query::Sum),
            "chance" => probability(first).map(Query::Chance),
            "random" => Ok(Query::Random),
            "at" => self.neighbor(Offset::new(distance(first)?, distance(second)?)),
            name => match self.field(name) {
                Some(Query::State(offset)) => self.neighbor(offset),
                Some(query) => Ok(query),
                None => Err(unknown(
                    "field of `cell`",
                    &key_name(member),
                    &[&FIELDS[..], &METHODS].concat(),
                )),
            },
        }
    }

    pub fn sees(&self, offset: Offset) -> bool {
        offset == Offset::CENTER || self.neighborhood.contains(offset)
    }

    fn neighbor(&self, offset: Offset) -> Result<Query> {
        if self.sees(offset) {
            return Ok(Query::State(offset));
        }
        Err(Error::new(format!("`{}` is outside the neighbourhood", Query::State(offset)))
            .help("the plugin's `neighborhood` and `range` say which cells a rule can see"))
    }
}

pub(super) fn probability(value: &Value) -> Result<Probability> {
    let refusal = || wrong("the probability in `cell:chance`", "a number from 0 to 1", value);
    as_number(value).map(Probability::new).ok_or_else(refusal)
}

fn distance(value: &Value) -> Result<i32> {
    let whole = as_whole(value).ok_or_else(|| wrong("an offset in `cell:at`", "whole", value))?;
    Ok(whole.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Query::State(offset) => match Offset::BLOCK.iter().position(|&near| near == offset) {
                Some(index) => write!(f, "cell.{}", FIELDS[index]),
                None => write!(f, "cell:at({}, {})", offset.dx, offset.dy),
            },
            Query::Count(state) => write!(f, "cell:count({state})"),
            Query::Sum => f.write_str("cell:sum()"),
            Query::Chance(probability) => {
                write!(f, "cell:chance({})", (probability.to_f64() * 1e9).round() / 1e9)
            }
            Query::Random => f.write_str("cell:random()"),
            Query::X => f.write_str("cell.x"),
            Query::Y => f.write_str("cell.y"),
            Query::Generation => f.write_str("cell.generation"),
            Query::Width => f.write_str("cell.width"),
            Query::Height => f.write_str("cell.height"),
        }
    }
}
