//! What a rule can ask its `cell`.

use std::fmt;
use std::sync::Arc;

use mlua::Value;

use crate::base::random::Probability;
use crate::base::{Error, Field, Lattice, Result};
use crate::rule::{Model, Neighborhood, Offset, Update};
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
pub(in crate::script) const METHODS: [&str; 9] =
    ["count", "sum", "at", "chance", "random", "neighbors", "convolve", "set", "swap"];
/// What `block` has. The first four are its corners, and the last three its methods.
pub(in crate::script) const OF_A_BLOCK: [&str; 12] =
    ["nw", "ne", "sw", "se", "x", "y", "generation", "width", "height", "at", "chance", "random"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::script) enum Query {
    State(Offset),
    Count(u8),
    Sum,
    /// These three have a layer, and the last before that a kernel.
    Field(usize, Offset),
    FieldSum(usize),
    Convolution(usize, usize),
    Chance(Probability),
    Random,
    X,
    Y,
    Generation,
    Width,
    Height,
}

/// A member's name and its arguments, as Lua passes them.
pub(in crate::script) type Asked = (Value, Value, Value, Value);

/// The cells that a rule is about.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::script) struct Scope {
    /// 1 if there are only fields.
    pub states: u16,
    pub neighborhood: Neighborhood,
    pub lattice: Lattice,
    pub fields: Arc<[Field]>,
    /// Their names, and whether their weights are integers.
    pub kernels: Vec<(String, bool)>,
    pub is_a_line: bool,
    pub update: Update,
}

impl Scope {
    pub fn of(model: &Model, lattice: Lattice) -> Scope {
        let kernels =
            model.kernels.iter().map(|kernel| (kernel.name.clone(), kernel.is_whole)).collect();
        Scope {
            states: model.states,
            neighborhood: model.neighborhood.clone(),
            lattice,
            fields: Arc::clone(&model.fields),
            kernels,
            is_a_line: model.is_a_line,
            update: Update::Synchronous,
        }
    }

    pub fn has(&self, member: &str) -> bool {
        self.update != Update::Blocks || OF_A_BLOCK.contains(&member)
    }

    pub fn field(&self, name: &str) -> Option<Query> {
        let corner = OF_A_BLOCK[..4]
            .iter()
            .position(|corner| *corner == name)
            .filter(|_| self.update == Update::Blocks);
        Some(match FIELDS.iter().position(|field| *field == name) {
            _ if !self.has(name) => return None,
            _ if let Some(corner) = corner => Query::State(Offset::CORNERS[corner]),
            Some(near @ ..9) => Query::State(Offset::BLOCK[near]),
            Some(far) => {
                [Query::X, Query::Y, Query::Generation, Query::Width, Query::Height][far - 9]
            }
            None => Query::Field(self.layer_named(name.as_bytes())?, Offset::CENTER),
        })
    }

    pub fn layer_named(&self, name: &[u8]) -> Option<usize> {
        let field = self.fields.iter().position(|field| field.name.as_bytes() == name);
        field.map(|field| field + 1).or((name == b"state" && self.states > 1).then_some(0))
    }

    /// The layer that a name stands for. Nil is the states.
    pub fn layer(&self, name: &Value) -> Result<usize> {
        let known = || {
            Vec::from_iter(
                (self.states > 1)
                    .then_some("state")
                    .into_iter()
                    .chain(self.fields.iter().map(|field| &*field.name)),
            )
        };
        match name {
            Value::Nil => self.check_states().map(|()| 0),
            Value::String(name) if let Some(layer) = self.layer_named(&name.as_bytes()) => {
                Ok(layer)
            }
            Value::String(name) if name == "state" => self.check_states().map(|()| 0),
            _ => Err(unknown("field", &key_name(name), &known())),
        }
    }

    fn check_states(&self) -> Result<()> {
        let Some(Field { name, .. }) = self.fields.first().filter(|_| self.states == 1) else {
            return Ok(());
        };
        Err(Error::new("this uses the states, and the plugin has no `states`").help(format!("name a field, as in `cell.{name}`, `cell:at(1, 0, \"{name}\")` or `cell:sum(\"{name}\")`")))
    }

    pub fn is_whole(&self, layer: usize) -> bool {
        layer == 0 || self.fields[layer - 1].is_whole
    }

    pub fn query(&self, (member, first, second, third): &Asked) -> Result<Query> {
        let name = member.as_string().and_then(|name| name.to_str().ok());
        match name.as_deref().unwrap_or_default() {
            name if !self.has(name) => {
                let error = unknown("field of `block`", &key_name(member), &OF_A_BLOCK);
                Err(self.layer_named(name.as_bytes()).into_iter().fold(error, |error, _| {
                    error.help(format!("write `block:at(0, 0, \"{name}\")`"))
                }))
            }
            name @ ("set" | "swap") => Err(Error::new(format!(
                "`cell:{name}` is only for a rule that updates one cell at a time"
            ))
            .help("add `update = \"rows\"` or `update = \"random\"` to the plugin")),
            "count" => self
                .check_states()
                .and_then(|()| state_argument(first, self.states))
                .map(Query::Count),
            "sum" if self.fields.is_empty() && !first.is_nil() && !first.is_string() => {
                Err(Error::new("`cell:sum` takes no argument, or the name of a field")
                    .help("`cell:count(s)` counts the neighbours in one state"))
            }
            "sum" => self
                .layer(first)
                .map(|layer| if layer == 0 { Query::Sum } else { Query::FieldSum(layer) }),
            "chance" => probability(first).map(Query::Chance),
            "random" => Ok(Query::Random),
            "at" => {
                let (offset, name) =
                    self.offset(first, second, third, second.is_number() || second.is_integer())?;
                self.neighbor(if self.fields.is_empty() { 0 } else { self.layer(name)? }, offset)
            }
            "convolve" => {
                let names = Vec::from_iter(self.kernels.iter().map(|(name, _)| name.as_str()));
                let kernel = names
                    .iter()
                    .position(|name| first.as_string().is_some_and(|given| given == name));
                Ok(Query::Convolution(
                    kernel.ok_or_else(|| unknown("kernel", &key_name(first), &names))?,
                    self.layer(second)?,
                ))
            }
            name => match self.field(name) {
                Some(Query::State(offset)) => {
                    self.check_states().and_then(|()| self.neighbor(0, offset))
                }
                Some(query) => Ok(query),
                None => {
                    let own = self.fields.iter().map(|field| &*field.name);
                    Err(unknown(
                        "field of `cell`",
                        &key_name(member),
                        &Vec::from_iter(own.chain(FIELDS).chain(METHODS)),
                    ))
                }
            },
        }
    }

    /// An offset and what follows it. Along a line, dy may be left out.
    pub fn offset<'a>(
        &self,
        dx: &Value,
        second: &'a Value,
        third: &'a Value,
        has_dy: bool,
    ) -> Result<(Offset, &'a Value)> {
        Ok(match has_dy || !self.is_a_line {
            true => (Offset::new(distance(dx)?, distance(second)?), third),
            false => (Offset::new(distance(dx)?, 0), second),
        })
    }

    /// As a script would write it.
    pub fn spell(&self, query: Query) -> String {
        let name =
            |layer: usize| layer.checked_sub(1).map_or("state", |field| &self.fields[field].name);
        let spelling = match query {
            Query::State(Offset { dx, dy }) if self.update == Update::Blocks => {
                format!("cell.{}", OF_A_BLOCK[(dx + 2 * dy) as usize])
            }
            Query::Field(layer, Offset::CENTER) if self.update != Update::Blocks => {
                format!("cell.{}", name(layer))
            }
            Query::Field(layer, Offset { dx, dy }) => {
                format!("cell:at({dx}, {dy}, \"{}\")", name(layer))
            }
            Query::FieldSum(layer) => format!("cell:sum(\"{}\")", name(layer)),
            Query::Convolution(kernel, layer) => {
                format!("cell:convolve(\"{}\", \"{}\")", self.kernels[kernel].0, name(layer))
            }
            _ => query.to_string(),
        };
        if self.update == Update::Blocks { spelling.replacen("cell", "block", 1) } else { spelling }
    }

    pub fn sees(&self, offset: Offset) -> bool {
        match self.update {
            Update::Synchronous => offset == Offset::CENTER || self.neighborhood.contains(offset),
            Update::Blocks => Offset::CORNERS.contains(&offset),
            Update::Rows | Update::Random => true,
        }
    }

    fn neighbor(&self, layer: usize, offset: Offset) -> Result<Query> {
        let query = if layer == 0 { Query::State(offset) } else { Query::Field(layer, offset) };
        if self.sees(offset) {
            return Ok(query);
        } else if self.update == Update::Blocks {
            return Err(Error::new(format!("({}, {}) is outside the block", offset.dx, offset.dy))
                .help("dx and dy are 0 or 1"));
        }
        Err(Error::new(format!("`{}` is outside the neighbourhood", self.spell(query)))
            .help("the plugin's `neighborhood` and `range` say which cells a rule can see"))
    }
}

pub(super) fn probability(value: &Value) -> Result<Probability> {
    let refusal = || wrong("the probability in `cell:chance`", "a number from 0 to 1", value);
    as_number(value).map(Probability::new).ok_or_else(refusal)
}

fn distance(value: &Value) -> Result<i32> {
    let whole = as_whole(value).ok_or_else(|| wrong("an offset", "whole", value))?;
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
            Query::Field(..) | Query::FieldSum(_) | Query::Convolution(..) => {
                f.write_str("a field")
            }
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
