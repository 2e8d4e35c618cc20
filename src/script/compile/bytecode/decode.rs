//! From the 32-bit words of Lua 5.4 to instructions. The numbers are those of its `lopcodes.h`.

use super::{Comparison, Constant, Instruction, Operand, Operator, Prefix};

const ADD_IMMEDIATE: u32 = 21;
/// The number of `__add` among Lua's events.
const FIRST_EVENT: usize = 6;

#[derive(Clone, Copy)]
struct Word(u32);

impl Word {
    fn opcode(self) -> u32 {
        self.0 & 0x7f
    }

    fn field(self, first: u32, bits: u32) -> usize {
        (self.0 >> first) as usize & ((1 << bits) - 1)
    }

    /// A, B and C.
    fn arguments(self) -> [usize; 3] {
        [7, 16, 24].map(|first| self.field(first, 8))
    }
}

pub(super) fn decoded(words: &[u32], constants: &[Constant]) -> Vec<Instruction> {
    (0..words.len()).map(|at| instruction(words, at, constants)).collect()
}

fn instruction(words: &[u32], at: usize, constants: &[Constant]) -> Instruction {
    use Instruction::*;
    use Operand::{Register, Upvalue};
    let word = Word(words[at]);
    let ([a, b, c], flag, wide) = (word.arguments(), word.field(15, 1) == 1, word.field(15, 17));
    let (before, after) = (|| Word(words[at - 1]), || Word(words[at + 1]));
    let (literal, listed) =
        (Operand::Constant, |index: usize| Operand::Constant(constants[index].clone()));
    let int = |number: i64| literal(Constant::Int(number));
    let last = || if flag { listed(c) } else { Register(c) };
    let count = |field: usize| field.checked_sub(1);
    let compare = |comparison, operands| Compare { comparison, operands, expected: flag };
    // C says whether it was written as a float.
    let compared =
        || if c == 0 { int(b as i64 - 127) } else { literal(Constant::Float(b as f64 - 127.0)) };
    // Each operator is followed by a word for its metamethod, which has the operands as written.
    let binary = |operator: Option<Operator>, other, is_flipped| {
        let (x, y) = if is_flipped { (other, Register(a)) } else { (Register(a), other) };
        Binary(
            before().arguments()[0],
            operator.unwrap_or(Operator::EVENTS[c - FIRST_EVENT].0),
            x,
            y,
        )
    };
    match word.opcode() {
        0 => Move(a, Register(b)),
        1 => Move(a, int(wide as i64 - 0xffff)),
        2 => Move(a, literal(Constant::Float(wide as f64 - 65535.0))),
        3 => Move(a, listed(wide)),
        4 => Move(a, listed(after().field(7, 25))),
        opcode @ (5 | 7) => Move(a, literal(Constant::Bool(opcode == 7))),
        6 => FalseAndSkip(a),
        8 => Nils { first: a, count: b + 1 },
        9 => Move(a, Upvalue(b)),
        10 => SetUpvalue(b, Register(a)),
        11 => Get(a, Upvalue(b), listed(c)),
        12 => Get(a, Register(b), Register(c)),
        13 => Get(a, Register(b), int(c as i64)),
        14 => Get(a, Register(b), listed(c)),
        15 => Set(Upvalue(a), listed(b), last()),
        16 => Set(Register(a), Register(b), last()),
        17 => Set(Register(a), int(b as i64), last()),
        18 => Set(Register(a), listed(b), last()),
        19 => NewTable(a),
        20 => Method(a, Register(b), last()),
        46 => binary(None, Register(b), false),
        47 => {
            let is_sub_zero = before().opcode() == ADD_IMMEDIATE && b == 127 && c != FIRST_EVENT;
            binary(is_sub_zero.then_some(Operator::SubZero), int(b as i64 - 127), flag)
        }
        48 => binary(None, listed(b), flag),
        49 => Unary(a, Prefix::Minus, Register(b)),
        50 => Unary(a, Prefix::Complement, Register(b)),
        51 => Unary(a, Prefix::Not, Register(b)),
        52 => Unary(a, Prefix::Length, Register(b)),
        53 => Concat { first: a, count: b },
        54 => Close(a),
        55 => ToBeClosed(a),
        56 => Jump(at + 1 + word.field(7, 25) - 0xff_ffff),
        57 => compare(Comparison::Equal, [Register(a), Register(b)]),
        58 => compare(Comparison::Less, [Register(a), Register(b)]),
        59 => compare(Comparison::AtMost, [Register(a), Register(b)]),
        60 => compare(Comparison::Equal, [Register(a), listed(b)]),
        61 => compare(Comparison::Equal, [Register(a), compared()]),
        62 => compare(Comparison::Less, [Register(a), compared()]),
        63 => compare(Comparison::AtMost, [Register(a), compared()]),
        64 => compare(Comparison::Less, [compared(), Register(a)]),
        65 => compare(Comparison::AtMost, [compared(), Register(a)]),
        66 => Test { value: a, expected: flag, copy_to: None },
        67 => Test { value: b, expected: flag, copy_to: Some(a) },
        68 => Call { function: a, arguments: count(b), results: count(c) },
        // A tail call is followed by a return of its results.
        69 => Call { function: a, arguments: count(b), results: None },
        70 => Return { first: a, count: count(b) },
        opcode @ (71 | 72) => Return { first: a, count: Some(opcode as usize - 71) },
        73 => ForStep { first: a, body: at + 1 - wide },
        74 => ForStart { first: a, exit: at + wide + 2 },
        // Lua calls the iterator at the bottom of the loop. Here that moves to the top.
        75 => Iterate {
            first: a,
            variables: Word(words[at + 1 + wide]).arguments()[2],
            end: at + 1 + wide,
        },
        76 => Jump(at + 1 - after().field(15, 17)),
        78 => {
            let more = if flag { after().field(7, 25) << 8 } else { 0 };
            SetList { table: a, count: (b > 0).then_some(b), before: c + more }
        }
        79 => Closure(a, wide),
        80 => Varargs { first: a, count: count(c) },
        _ => Nothing,
    }
}
