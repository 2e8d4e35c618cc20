//! Steps on lanes of 1, 2, 4 or 8 bytes. A mask is a lane whose bits are all alike.

use std::sync::Arc;

/// Rows are stepped in whole chunks of this many cells. It is also the bytes in the widest vector.
pub(crate) const CHUNK: usize = 64;

/// The bytes in a lane.
pub(crate) type Width = u8;

/// A step's result, by the step's place in its stage.
pub(crate) type Value = u32;

/// What no vector instruction does, for one lane of 8 bytes.
pub(crate) type Scalar = Arc<dyn Fn(u64, u64) -> u64 + Send + Sync>;

/// 8 bytes with the low bytes of `lane` in every lane.
#[inline(always)]
pub(crate) fn spread(lane: u64, width: Width) -> u64 {
    match width {
        1 => u64::from(lane as u8) * 0x0101_0101_0101_0101,
        2 => u64::from(lane as u16) * 0x0001_0001_0001_0001,
        4 => u64::from(lane as u32) * 0x0000_0001_0000_0001,
        _ => lane,
    }
}

/// A row of lanes in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Plane {
    /// The source of this number, from so many cells east of the first on.
    Source(usize, i32),
    Target(usize),
    /// By the byte at which the first cell's lane starts.
    Workspace(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pair {
    Add,
    Sub,
    Mul,
    /// The high half of the unsigned product, in lanes of 2.
    MulHigh,
    /// The unsigned product of the low halves, in lanes of 8.
    MulHalves,
    And,
    Or,
    Xor,
    /// In lanes of up to 4.
    Min {
        signed: bool,
    },
    Max {
        signed: bool,
    },
    /// In lanes of 4 or 8. A shift by the whole lane or more gives 0.
    Shl,
    Shr,
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Compare {
    Equal,
    /// Lanes of 8 are always signed.
    Less {
        signed: bool,
    },
    FloatEqual,
    FloatLess,
    FloatAtMost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Logic {
    And,
    Or,
    Xor,
    /// `!a & b`.
    NotAnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Float {
    Sqrt,
    Floor,
    Ceil,
}

/// Operands have the width of the step, unless it changes the width.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Load(Plane),
    Store(Plane, Value),
    /// These 8 bytes, over and over.
    Constant(u64),
    /// The [`CHUNK`] bytes at this place in the workspace, which hold one lane over and over.
    Uniform(usize),
    Pair(Pair, Value, Value),
    /// By fewer places than the lane has.
    ShiftLeft(Value, u8),
    ShiftRight(Value, u8),
    Float(Float, Value),
    Compare(Compare, Value, Value),
    Logic(Logic, Value, Value),
    Select(Value, Value, Value),
    /// The first value, plus the second where the mask holds.
    AddIf(Value, Value, Value),
    /// From any narrower lanes.
    Widen {
        value: Value,
        signed: bool,
    },
    /// The low half of each lane. `fits` promises that the high half is 0 where it matters.
    Narrow {
        value: Value,
        fits: bool,
    },
    WidenMask(Value),
    NarrowMask(Value),
    /// From a table in the workspace, which is padded to whole chunks. An index past its end gives
    /// any value. Lanes of 1 allow 128 entries, and lanes of 2 allow 32.
    Lookup {
        index: Value,
        table: usize,
        entries: u32,
    },
    /// A random draw in lanes of 4, from x and the low and high half of the row's key. If it is
    /// `rough`, it lacks its last step, which folds the high half into the low.
    Draw {
        operands: [Value; 3],
        rough: bool,
    },
    /// The program's function of this number.
    Call(u32, Value, Value),
    /// A variable of the loop that begins next, with its first value.
    Variable(Value),
    Begin,
    /// While any lane of the mask holds, and there are trips left, gives each variable its next
    /// value and goes back to the `Begin` of this loop.
    Repeat {
        again: Value,
        moves: Vec<(Value, Value)>,
    },
}

impl Step {
    pub fn operands(&self) -> Vec<Value> {
        match *self {
            Step::Load(_) | Step::Constant(_) | Step::Uniform(_) | Step::Begin => Vec::new(),
            Step::Store(_, value)
            | Step::ShiftLeft(value, _)
            | Step::ShiftRight(value, _)
            | Step::Float(_, value)
            | Step::Widen { value, .. }
            | Step::Narrow { value, .. }
            | Step::WidenMask(value)
            | Step::NarrowMask(value)
            | Step::Lookup { index: value, .. }
            | Step::Variable(value) => vec![value],
            Step::Pair(_, a, b)
            | Step::Compare(_, a, b)
            | Step::Logic(_, a, b)
            | Step::Call(_, a, b) => vec![a, b],
            Step::Select(a, b, c)
            | Step::AddIf(a, b, c)
            | Step::Draw { operands: [a, b, c], .. } => vec![a, b, c],
            Step::Repeat { again, ref moves } => {
                moves.iter().flat_map(|&(variable, next)| [variable, next]).chain([again]).collect()
            }
        }
    }

    /// Whether its lanes are in memory already, so that it computes nothing.
    pub fn is_given(&self) -> bool {
        matches!(self, Step::Load(_) | Step::Constant(_) | Step::Uniform(_))
    }
}

/// One sweep along the row.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stage {
    pub steps: Vec<(Step, Width)>,
    /// Whether it covers a chunk more at each end.
    pub overhangs: bool,
}

#[derive(Clone)]
pub(crate) struct Program {
    /// The lanes of each row that it reads, and of each that it writes.
    pub sources: Vec<Width>,
    pub targets: Vec<Width>,
    pub stages: Vec<Stage>,
    pub functions: Vec<Scalar>,
    /// How often the loops of a stage may go round for one vector.
    pub most_trips: u32,
}

impl Program {
    /// About how many instructions it takes for as many cells as a vector has bytes.
    pub fn cost(&self) -> u32 {
        let each = |step: &Step| match *step {
            Step::Constant(_) | Step::Uniform(_) => 0,
            Step::Call(..) => 400,
            Step::Draw { .. } => 14,
            Step::Lookup { entries, .. } => 1 + entries.min(128) / 6,
            Step::Pair(Pair::FloatDiv, ..) | Step::Float(Float::Sqrt, _) => 20,
            Step::Repeat { .. } => 5000,
            _ => 1,
        };
        let steps = self.stages.iter().flat_map(|stage| &stage.steps);
        steps.map(|(step, width)| each(step) * u32::from(*width)).sum()
    }
}
