//! A function as Lua 5.4 compiled it. Reading that, and not the text, leaves scopes, precedence
//! and the adjusting of results to Lua itself.

mod decode;
mod instruction;

use std::ops::Range;
use std::sync::Arc;

pub(super) use instruction::{Comparison, Constant, Instruction, Operand, Operator, Prefix};
use mlua::Function;

/// The signature, the sizes of the types, two sample numbers and the number of upvalues.
const HEADER_BYTES: usize = 32;

pub(super) struct Prototype {
    pub first_line: usize,
    pub parameters: usize,
    pub registers: usize,
    pub code: Vec<Instruction>,
    pub lines: Vec<usize>,
    /// For each instruction that starts a loop, the one after the loop.
    pub loop_ends: Vec<Option<usize>>,
    pub captures: Vec<Capture>,
    pub children: Vec<Arc<Prototype>>,
    /// The instructions over which each local variable lives.
    scopes: Vec<Range<usize>>,
}

/// A variable of the function around this one: one of its registers, or of its own captures.
pub(super) struct Capture {
    pub name: Arc<str>,
    pub is_register: bool,
    pub index: usize,
}

impl Prototype {
    /// `function` must be written in Lua.
    pub fn of(function: &Function) -> Arc<Prototype> {
        Reader(&function.dump(false)[HEADER_BYTES..]).prototype()
    }

    /// How many registers hold variables at an instruction. Between statements, no other is in use.
    pub fn variables_at(&self, at: usize) -> usize {
        self.scopes.iter().filter(|scope| scope.contains(&at)).count()
    }
}

/// Reads what the Lua that is linked in has just written, so nothing is checked.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let (first, rest) = self.0.split_first_chunk().expect("a dump is whole");
        self.0 = rest;
        *first
    }

    fn number(&mut self) -> usize {
        let mut number = 0;
        loop {
            let [byte] = self.bytes();
            number = number << 7 | usize::from(byte & 0x7f);
            if byte & 0x80 != 0 {
                return number;
            }
        }
    }

    fn text(&mut self) -> Arc<[u8]> {
        let length = self.number().saturating_sub(1);
        let (text, rest) = self.0.split_at(length);
        self.0 = rest;
        text.into()
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.number()).map(|_| item(self)).collect()
    }

    fn constant(&mut self) -> Constant {
        match self.bytes() {
            [0] => Constant::Nil,
            [tag @ (1 | 17)] => Constant::Bool(tag == 17),
            [3] => Constant::Int(i64::from_ne_bytes(self.bytes())),
            [19] => Constant::Float(f64::from_ne_bytes(self.bytes())),
            _ => Constant::Text(self.text()),
        }
    }

    fn prototype(&mut self) -> Arc<Prototype> {
        let (_source, first_line, _last_line) = (self.text(), self.number(), self.number());
        let [parameters, _is_variadic, registers] = self.bytes().map(usize::from);
        let words = self.list(|reader| u32::from_ne_bytes(reader.bytes()));
        let constants = self.list(Self::constant);
        let places: Vec<[u8; 3]> = self.list(Self::bytes);
        let children = self.list(Self::prototype);
        let lines = self.lines(first_line);
        let scopes = self.list(|reader| {
            reader.text();
            reader.number()..reader.number()
        });
        let capture = |(name, [is_register, index, _]): (Arc<[u8]>, [u8; 3])| Capture {
            name: String::from_utf8_lossy(&name).into(),
            is_register: is_register == 1,
            index: index.into(),
        };
        let captures = self.list(Self::text).into_iter().zip(places).map(capture).collect();
        let code = decode::decoded(&words, &constants);
        let mut loop_ends = vec![None; code.len()];
        for (at, instruction) in code.iter().enumerate() {
            if let Instruction::Jump(to) | Instruction::ForStep { body: to, .. } = *instruction
                && to <= at
            {
                loop_ends[to] = Some(at + 1);
            }
        }
        Arc::new(Prototype {
            first_line,
            parameters,
            registers,
            code,
            lines,
            loop_ends,
            captures,
            children,
            scopes,
        })
    }

    /// Each instruction has the step from the line before, or a mark that it has a line of its own.
    fn lines(&mut self, mut line: usize) -> Vec<usize> {
        let steps = self.list(|reader| i8::from_ne_bytes(reader.bytes()));
        let mut whole = self.list(|reader| (reader.number(), reader.number()).1).into_iter();
        let next = |step| {
            line = match step {
                i8::MIN => whole.next().unwrap_or(line),
                step => line.wrapping_add_signed(step.into()),
            };
            line
        };
        steps.into_iter().map(next).collect()
    }
}
