//! Straight-line code over vector registers, run once for each position along a line.
//!
//! A line holds its positions one after another, and each position one vector for each plane.

/// How many positions the interpreter runs an operation on at once.
pub(crate) const STRIP: usize = 8;

/// The machine that a program is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub registers: usize,
    pub ternary: bool,
    /// Whether operands may be in memory, and values carried from one position to the next.
    pub native: bool,
}

impl Target {
    /// More registers than any circuit has values, so that nothing is spilled.
    pub const INTERPRETER: Target =
        Target { registers: u16::MAX as usize, ternary: false, native: false };
    #[cfg(any(target_arch = "x86_64", test))]
    pub const AVX2: Target = Target { registers: 16, ternary: false, native: true };
    #[cfg(any(target_arch = "x86_64", test))]
    pub const AVX512: Target = Target { registers: 32, ternary: true, native: true };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Address {
    /// `position` is 0 for the position before the one being computed, 1 for that one, 2 for the next.
    Input {
        line: u8,
        position: u8,
        plane: u8,
    },
    Output {
        plane: u8,
    },
    /// What the position `age` before this one stored at age 0.
    Carried {
        slot: u16,
        age: u8,
    },
    Spill(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Register(u16),
    Memory(Address),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Logic {
    And,
    Or,
    Xor,
    /// `!a & b`.
    NotAnd,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operation {
    Move {
        to: u16,
        from: Operand,
    },
    Store {
        to: Address,
        from: u16,
    },
    Ones {
        to: u16,
    },
    Binary {
        logic: Logic,
        to: u16,
        a: u16,
        b: Operand,
    },
    /// Replaces `a` with bit `4a + 2b + c` of `table`.
    Ternary {
        table: u8,
        a: u16,
        b: u16,
        c: Operand,
    },
}

#[derive(Debug)]
pub(crate) struct Program {
    pub target: Target,
    pub planes: usize,
    /// Runs once, before the first position.
    pub prologue: Vec<Operation>,
    pub body: Vec<Operation>,
    pub registers: usize,
    pub spills: usize,
    pub carried: usize,
}

impl Program {
    /// How many vectors of scratch space it needs.
    pub fn scratch_vectors(&self) -> usize {
        if self.target.native { self.spills + 3 * self.carried } else { self.registers * STRIP }
    }

    /// Whether every address is within the program's stated sizes, and no input is written to.
    #[cfg(any(target_arch = "x86_64", test))]
    pub fn stays_in_bounds(&self) -> bool {
        let in_bounds = |address| match address {
            Address::Input { line, position, plane } => {
                line < 3 && position < 3 && usize::from(plane) < self.planes
            }
            Address::Output { plane } => usize::from(plane) < self.planes,
            Address::Carried { slot, age } => usize::from(slot) < self.carried && age < 3,
            Address::Spill(slot) => usize::from(slot) < self.spills,
        };
        self.planes > 0
            && self.prologue.iter().chain(&self.body).all(|&operation| match operation {
                Operation::Store { to, .. } => {
                    in_bounds(to) && !matches!(to, Address::Input { .. })
                }
                Operation::Move { from: Operand::Memory(address), .. }
                | Operation::Binary { b: Operand::Memory(address), .. }
                | Operation::Ternary { c: Operand::Memory(address), .. } => in_bounds(address),
                _ => true,
            })
    }
}
