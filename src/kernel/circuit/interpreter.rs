//! Running a program without generating code: one operation at a time, on a strip of positions.

use crate::simd::Vector;
use crate::simd::gates::{Address, Logic, Operand, Operation, Program, STRIP};

impl Program {
    /// Computes every position of `output` but the first and the last. The program's target must be
    /// [`Target::INTERPRETER`](super::Target::INTERPRETER).
    #[inline(always)]
    pub fn interpret<V: Vector>(&self, lines: [&[V]; 3], output: &mut [V], scratch: &mut [V]) {
        let (registers, _) = scratch.as_chunks_mut::<STRIP>();
        let planes = self.planes;
        let positions = output.len() / planes - 2;
        for start in (0..positions).step_by(STRIP) {
            let count = STRIP.min(positions - start);
            for &operation in &self.body {
                match operation {
                    Operation::Move {
                        to,
                        from: Operand::Memory(Address::Input { line, position, plane }),
                    } => {
                        let line = &lines[usize::from(line)]
                            [(start + usize::from(position)) * planes + usize::from(plane)..];
                        for (index, value) in
                            registers[usize::from(to)][..count].iter_mut().enumerate()
                        {
                            *value = line[index * planes];
                        }
                    }
                    Operation::Store { to: Address::Output { plane }, from } => {
                        for (index, value) in
                            registers[usize::from(from)][..count].iter().enumerate()
                        {
                            output[(start + 1 + index) * planes + usize::from(plane)] = *value;
                        }
                    }
                    Operation::Ones { to } => {
                        registers[usize::from(to)] = [V::splat(u64::MAX); STRIP]
                    }
                    Operation::Binary { logic, to, a, b: Operand::Register(b) } => {
                        registers[usize::from(to)] =
                            apply(logic, &registers[usize::from(a)], &registers[usize::from(b)]);
                    }
                    _ => unreachable!("only programs for generated code have {operation:?}"),
                }
            }
        }
    }
}

#[inline(always)]
fn apply<V: Vector>(logic: Logic, a: &[V; STRIP], b: &[V; STRIP]) -> [V; STRIP] {
    let mut result = *a;
    // The choice is made outside the loop, once for the strip.
    macro_rules! each {
        (|$a:ident, $b:ident| $value:expr) => {
            for index in 0..STRIP {
                let ($a, $b) = (a[index], b[index]);
                result[index] = $value;
            }
        };
    }
    match logic {
        Logic::And => each!(|a, b| a.and(b)),
        Logic::Or => each!(|a, b| a.or(b)),
        Logic::Xor => each!(|a, b| a.xor(b)),
        Logic::NotAnd => each!(|a, b| b.and_not(a)),
    }
    result
}
