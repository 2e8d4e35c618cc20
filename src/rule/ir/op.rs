//! The operations of a formula, and what each gives for single values.

use std::sync::Arc;

use super::math::Function;
use super::{Range, Span};
use crate::rule::Offset;

/// A place that no update reads.
pub(crate) const NOWHERE: i64 = 0;

/// A node's place in its graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Id(pub(super) u32);

impl Id {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Bool,
    Int,
    Float,
}

/// A number that a cell is given. Layer 0 is the states, and the fields follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    State(Offset),
    Field(u8, Offset),
    Convolution { kernel: u8, layer: u8 },
    Count(u8),
    Sum,
    X,
    Y,
    Generation,
    Width,
    Height,
}

impl Source {
    pub fn at(layer: usize, offset: Offset) -> Source {
        if layer == 0 { Source::State(offset) } else { Source::Field(layer as u8, offset) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    Not,
    ToFloat,
    /// Of a float that is whole and fits.
    ToInt,
    /// The same 64 bits as the other kind of number.
    ToBits,
    FromBits,
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
}

/// Integers wrap. No operation fails: where Lua's would, the compiler adds a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Sub,
    Mul,
    /// Rounds down, and gives 0 for a divisor of 0.
    Div,
    Mod,
    /// On integers or on booleans.
    And,
    Or,
    Xor,
    /// By 0 to 63 places. Both shift zeros in.
    Shl,
    Shr,
    Min,
    Max,
    Equal,
    Less,
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
    FloatEqual,
    FloatLess,
    FloatAtMost,
    /// A function of one argument takes it twice.
    Call(Function),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Const(Kind, u64),
    /// A number that can be changed without compiling again.
    Input(u32),
    Read(Source),
    /// The cell's random draw of this number: 32 bits.
    Draw(Id),
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
    Select(Id, Id, Id),
    /// The entries are the same for every cell. An index past the end gives any of them.
    Lookup(Id, Arc<[Id]>),
    /// The same integer, in a branch that only cells with these values take. For other cells it
    /// may be anything, and so may all that follows from it.
    Assume(Id, Span),
    /// A value as it is for the cell this far to the east.
    Shifted(Id, i32),
    /// For an update in place: the place of the cell at this dx and dy, for writing or else for
    /// reading. A write beyond a plane's edge goes [`NOWHERE`].
    Locate {
        offset: [Id; 2],
        writes: bool,
    },
    /// What a layer held at a place before this update.
    Fetch(u8, Kind, Id),
    /// The start of the [`Loop`](super::Loop) of this number.
    Begin(u32),
    /// A variable of that loop, by its place among them.
    Carried(u32, u32),
    /// The end of that loop. It is true for a cell that had not left when the trips ran out.
    Repeat(u32),
}

/// How often a value can change, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Varies {
    Never,
    WithInputs,
    ByGeneration,
    ByRow,
    ByCell,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub op: Op,
    pub range: Range,
    pub varies: Varies,
}

impl Op {
    /// A loop's own nodes have none: see [`Loop`](super::Loop).
    pub fn operands(&self) -> impl Iterator<Item = Id> + '_ {
        let (direct, entries): ([Option<Id>; 3], &[Id]) = match *self {
            Op::Draw(a)
            | Op::Unary(_, a)
            | Op::Assume(a, _)
            | Op::Shifted(a, _)
            | Op::Fetch(_, _, a) => ([Some(a), None, None], &[]),
            Op::Binary(_, a, b) | Op::Locate { offset: [a, b], .. } => {
                ([Some(a), Some(b), None], &[])
            }
            Op::Select(a, b, c) => ([Some(a), Some(b), Some(c)], &[]),
            Op::Lookup(index, ref entries) => ([Some(index), None, None], entries),
            _ => ([None; 3], &[]),
        };
        direct.into_iter().flatten().chain(entries.iter().copied())
    }

    pub fn mapped(&self, map: impl Fn(Id) -> Id) -> Op {
        match *self {
            Op::Draw(a) => Op::Draw(map(a)),
            Op::Unary(op, a) => Op::Unary(op, map(a)),
            Op::Binary(op, a, b) => Op::Binary(op, map(a), map(b)),
            Op::Select(a, b, c) => Op::Select(map(a), map(b), map(c)),
            Op::Lookup(index, ref entries) => {
                Op::Lookup(map(index), entries.iter().map(|&entry| map(entry)).collect())
            }
            Op::Assume(a, span) => Op::Assume(map(a), span),
            Op::Shifted(a, dx) => Op::Shifted(map(a), dx),
            Op::Locate { offset, writes } => Op::Locate { offset: offset.map(map), writes },
            Op::Fetch(layer, kind, place) => Op::Fetch(layer, kind, map(place)),
            ref other => other.clone(),
        }
    }
}

impl Unary {
    /// Every value is held as its 64 bits; a boolean is 0 or 1.
    #[inline]
    pub fn apply(self, bits: u64) -> u64 {
        let float = f64::from_bits(bits);
        match self {
            Unary::Not => bits ^ 1,
            Unary::ToFloat => (bits as i64 as f64).to_bits(),
            Unary::ToInt => float as i64 as u64,
            Unary::ToBits | Unary::FromBits => bits,
            Unary::Negate => (-float).to_bits(),
            Unary::Abs => float.abs().to_bits(),
            Unary::Sqrt => float.sqrt().to_bits(),
            Unary::Floor => float.floor().to_bits(),
            Unary::Ceil => float.ceil().to_bits(),
        }
    }
}

impl Binary {
    #[inline(always)]
    pub fn apply(self, a: u64, b: u64) -> u64 {
        let (i, j, x, y) = (a as i64, b as i64, f64::from_bits(a), f64::from_bits(b));
        match self {
            Binary::Add => a.wrapping_add(b),
            Binary::Sub => a.wrapping_sub(b),
            Binary::Mul => a.wrapping_mul(b),
            Binary::Div => floor_div(i, j) as u64,
            Binary::Mod if j == 0 => 0,
            Binary::Mod => a.wrapping_sub(floor_div(i, j).wrapping_mul(j) as u64),
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::Shl => a << (b & 63),
            Binary::Shr => a >> (b & 63),
            Binary::Min => i.min(j) as u64,
            Binary::Max => i.max(j) as u64,
            Binary::Equal => (a == b).into(),
            Binary::Less => (i < j).into(),
            Binary::FloatAdd => (x + y).to_bits(),
            Binary::FloatSub => (x - y).to_bits(),
            Binary::FloatMul => (x * y).to_bits(),
            Binary::FloatDiv => (x / y).to_bits(),
            Binary::FloatEqual => (x == y).into(),
            Binary::FloatLess => (x < y).into(),
            Binary::FloatAtMost => (x <= y).into(),
            Binary::Call(function) => function.apply(x, y).to_bits(),
        }
    }

    pub fn commutes(self) -> bool {
        use Binary::*;
        matches!(
            self,
            Add | Mul | And | Or | Xor | Min | Max | Equal | FloatAdd | FloatMul | FloatEqual
        )
    }
}

pub(super) fn floor_div(a: i64, b: i64) -> i64 {
    if b == 0 {
        return 0;
    }
    a.wrapping_div(b) - i64::from(a.wrapping_rem(b) != 0 && (a < 0) != (b < 0))
}
