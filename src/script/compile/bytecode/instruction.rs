//! Lua's instructions, with their many spellings of one operation folded into one.

use std::sync::Arc;

#[derive(Clone, Debug)]
pub(in crate::script::compile) enum Constant {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Arc<[u8]>),
}

#[derive(Clone, Debug)]
pub(in crate::script::compile) enum Operand {
    Register(usize),
    Upvalue(usize),
    Constant(Constant),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script::compile) enum Operator {
    Add,
    Sub,
    Mul,
    Mod,
    Pow,
    Div,
    FloorDiv,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    /// `x - 0`, which Lua computes as `x + 0`. They differ if `x` is minus zero.
    SubZero,
}

impl Operator {
    /// In the order of Lua's own numbers for them.
    pub(super) const EVENTS: [(Operator, &str); 12] = [
        (Operator::Add, "__add"),
        (Operator::Sub, "__sub"),
        (Operator::Mul, "__mul"),
        (Operator::Mod, "__mod"),
        (Operator::Pow, "__pow"),
        (Operator::Div, "__div"),
        (Operator::FloorDiv, "__idiv"),
        (Operator::And, "__band"),
        (Operator::Or, "__bor"),
        (Operator::Xor, "__bxor"),
        (Operator::Shl, "__shl"),
        (Operator::Shr, "__shr"),
    ];

    pub fn event(self) -> &'static str {
        Self::EVENTS.iter().find(|(own, _)| *own == self).map_or("__sub", |(_, event)| event)
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::script::compile) enum Prefix {
    Minus,
    Complement,
    Not,
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script::compile) enum Comparison {
    Equal,
    Less,
    AtMost,
}

/// A plain number that comes first is the register for the result. A count that is `None` stands
/// for as many values as there are.
#[derive(Clone, Debug)]
pub(in crate::script::compile) enum Instruction {
    Nothing,
    Move(usize, Operand),
    FalseAndSkip(usize),
    Nils {
        first: usize,
        count: usize,
    },
    SetUpvalue(usize, Operand),
    Get(usize, Operand, Operand),
    Set(Operand, Operand, Operand),
    NewTable(usize),
    /// The values after the table go to its keys after `before`.
    SetList {
        table: usize,
        count: Option<usize>,
        before: usize,
    },
    /// Also copies the object to the register after the method's.
    Method(usize, Operand, Operand),
    Binary(usize, Operator, Operand, Operand),
    Unary(usize, Prefix, Operand),
    Concat {
        first: usize,
        count: usize,
    },
    /// The variables from this register on go out of scope.
    Close(usize),
    ToBeClosed(usize),
    Jump(usize),
    /// These two skip the next instruction unless their outcome is `expected`.
    Compare {
        comparison: Comparison,
        operands: [Operand; 2],
        expected: bool,
    },
    Test {
        value: usize,
        expected: bool,
        copy_to: Option<usize>,
    },
    Call {
        function: usize,
        arguments: Option<usize>,
        results: Option<usize>,
    },
    Return {
        first: usize,
        count: Option<usize>,
    },
    /// The registers from `first` on hold the counter, the limit, the step and the variable.
    ForStart {
        first: usize,
        exit: usize,
    },
    ForStep {
        first: usize,
        body: usize,
    },
    /// The top of a generic `for`, which ends in the jump at `end`. The registers from `first` on
    /// hold the iterator, its state, the control, the closing value and the variables.
    Iterate {
        first: usize,
        variables: usize,
        end: usize,
    },
    Closure(usize, usize),
    Varargs {
        first: usize,
        count: Option<usize>,
    },
}
