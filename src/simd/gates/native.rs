//! A circuit's program as x86-64 machine code.

use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};

use super::{Address, Logic, Operand, Operation, Program, Target};
use crate::simd::executable::Executable;
use crate::simd::{Backend, Vector};

/// The three input lines, the output line, the bytes to do, and scratch space.
type LineFunction =
    unsafe extern "sysv64" fn(*const u8, *const u8, *const u8, *mut u8, usize, *mut u8);

const LINES: [Register; 3] = [Register::RDI, Register::RSI, Register::RDX];
const OUTPUT: Register = Register::RCX;
const END: Register = Register::R8;
const SCRATCH: Register = Register::R9;
const POSITION: Register = Register::RAX;
/// Where this position's carried values go, and where those of the two before it are.
const CARRIED: [Register; 3] = [Register::R10, Register::R11, Register::RBX];

/// A body this short is written out three times, so that carried values need not change places.
const MOST_UNROLLED: usize = 256;

pub(crate) struct NativeCode {
    code: Executable,
    vector_bytes: usize,
    planes: usize,
    scratch_vectors: usize,
}

impl NativeCode {
    /// What to compile for, if code can be generated for this backend.
    pub fn target(backend: Backend) -> Option<Target> {
        match backend {
            Backend::Avx512(_) => Some(Target::AVX512),
            Backend::Avx2(_) => Some(Target::AVX2),
            _ => None,
        }
    }

    /// `None` if the system does not allow generated code.
    pub fn new(program: &Program, backend: Backend) -> Option<NativeCode> {
        assert!(Self::target(backend) == Some(program.target) && program.stays_in_bounds());
        let vector_bytes = 8 * backend.lanes();
        let code = Executable::new(&assemble(program, vector_bytes))?;
        Some(NativeCode {
            code,
            vector_bytes,
            planes: program.planes,
            scratch_vectors: program.scratch_vectors(),
        })
    }

    /// Computes every position of `output` but the first and the last.
    #[inline(always)]
    pub fn run<V: Vector>(&self, lines: [&[V]; 3], output: &mut [V], scratch: &mut [V]) {
        let length = output.len();
        assert!(
            size_of::<V>() == self.vector_bytes
                && length >= 3 * self.planes
                && scratch.len() >= self.scratch_vectors
        );
        assert!(lines[0].len() == length && lines[1].len() == length && lines[2].len() == length);
        // The loop ends once no further whole position fits, whatever the length.
        let end = (length - 3 * self.planes + 1) * self.vector_bytes;
        // SAFETY: the mapping holds a function of this type, in instructions that `backend` proved
        // the CPU to have. `stays_in_bounds` showed that from each position it touches only that
        // position and the next two of a line, and the scratch vectors; the lengths were checked above.
        unsafe {
            let function = std::mem::transmute::<*const u8, LineFunction>(self.code.as_ptr());
            let [above, middle, below] =
                [lines[0].as_ptr().cast(), lines[1].as_ptr().cast(), lines[2].as_ptr().cast()];
            function(
                above,
                middle,
                below,
                output.as_mut_ptr().cast(),
                end,
                scratch.as_mut_ptr().cast(),
            );
        }
    }
}

/// An instruction that cannot be encoded is a bug in the program's compiler. It is no `Error`,
/// because `auto` takes an engine that it cannot build for one that does not fit, and carries on.
fn assemble(program: &Program, vector_bytes: usize) -> Vec<u8> {
    Assembler { program, vector_bytes, encoder: Encoder::new(64), length: 0, round: 0 }
        .assemble()
        .unwrap_or_else(|error| panic!("a circuit cannot be encoded: {error}"))
}

struct Assembler<'a> {
    program: &'a Program,
    vector_bytes: usize,
    encoder: Encoder,
    length: usize,
    /// Which copy of an unrolled body is being written.
    round: usize,
}

impl Assembler<'_> {
    fn assemble(mut self) -> Result<Vec<u8>, IcedError> {
        let program = self.program;
        // The way out comes first, so that every branch knows its target.
        self.emit(Instruction::with_branch(Code::Jmp_rel8_64, 4)?)?;
        let exit = self.length as u64;
        self.emit(Instruction::with1(Code::Pop_r64, Register::RBX)?)?;
        self.emit(Instruction::with(Code::Retnq))?;
        assert_eq!(self.length, 4);
        self.emit(Instruction::with1(Code::Push_r64, Register::RBX)?)?;
        self.emit(Instruction::with2(Code::Xor_r64_rm64, POSITION, POSITION)?)?;
        for (age, register) in CARRIED.into_iter().enumerate() {
            let start = self.at(SCRATCH, Register::None, program.spills + age * program.carried);
            self.emit(Instruction::with2(Code::Lea_r64_m, register, start)?)?;
        }
        program.prologue.iter().try_for_each(|&operation| self.operation(operation))?;

        let top = self.length as u64;
        let rounds = if self.is_unrolled() { 3 } else { 1 };
        for round in 0..rounds {
            self.round = round;
            program.body.iter().try_for_each(|&operation| self.operation(operation))?;
            if rounds == 1 {
                self.emit(Instruction::with2(Code::Xchg_rm64_r64, CARRIED[0], CARRIED[1])?)?;
                self.emit(Instruction::with2(Code::Xchg_rm64_r64, CARRIED[0], CARRIED[2])?)?;
            }
            let step = (program.planes * self.vector_bytes) as i32;
            self.emit(Instruction::with2(Code::Add_rm64_imm32, POSITION, step)?)?;
            self.emit(Instruction::with2(Code::Cmp_r64_rm64, POSITION, END)?)?;
            let (branch, target) = if round + 1 < rounds {
                (Code::Jae_rel32_64, exit)
            } else {
                (Code::Jb_rel32_64, top)
            };
            self.emit(Instruction::with_branch(branch, target)?)?;
        }

        self.emit(Instruction::with1(Code::Pop_r64, Register::RBX)?)?;
        self.emit(Instruction::with(Code::Retnq))?;
        Ok(self.encoder.take_buffer())
    }

    fn is_unrolled(&self) -> bool {
        self.program.body.len() <= MOST_UNROLLED
    }

    /// Which of its three places holds a carried value of this age.
    fn place(&self, age: u8) -> usize {
        (usize::from(age) + 3 - self.round) % 3
    }

    /// Carried values stay in the registers that the program leaves free.
    fn register_for(&self, address: Address) -> Option<u16> {
        let Address::Carried { slot, age } = address else { return None };
        let first = self.program.registers + 3 * usize::from(slot);
        (self.is_unrolled() && first + 3 <= self.program.target.registers)
            .then(|| (first + self.place(age)) as u16)
    }

    fn operation(&mut self, mut operation: Operation) -> Result<(), IcedError> {
        match &mut operation {
            &mut Operation::Store { to, from } => {
                if let Some(to) = self.register_for(to) {
                    operation = Operation::Move { to, from: Operand::Register(from) };
                }
            }
            Operation::Move { from: operand, .. }
            | Operation::Binary { b: operand, .. }
            | Operation::Ternary { c: operand, .. } => {
                if let Operand::Memory(address) = *operand
                    && let Some(register) = self.register_for(address)
                {
                    *operand = Operand::Register(register);
                }
            }
            Operation::Ones { .. } => {}
        }
        let wide = self.program.target.ternary;
        let register =
            |number: u16| if wide { Register::ZMM0 } else { Register::YMM0 } + u32::from(number);
        let (load, store) = match wide {
            true => (Code::EVEX_Vmovdqu64_zmm_k1z_zmmm512, Code::EVEX_Vmovdqu64_zmmm512_k1z_zmm),
            false => (Code::VEX_Vmovdqu_ymm_ymmm256, Code::VEX_Vmovdqu_ymmm256_ymm),
        };
        let ternary = Code::EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8;
        let instruction = match operation {
            Operation::Move { to, from: Operand::Register(from) } => {
                Instruction::with2(load, register(to), register(from))
            }
            Operation::Move { to, from: Operand::Memory(from) } => {
                Instruction::with2(load, register(to), self.memory(from))
            }
            Operation::Store { to, from } => {
                Instruction::with2(store, self.memory(to), register(from))
            }
            Operation::Binary { logic, to, a, b: Operand::Register(b) } => {
                Instruction::with3(binary(logic, wide), register(to), register(a), register(b))
            }
            Operation::Binary { logic, to, a, b: Operand::Memory(b) } => {
                Instruction::with3(binary(logic, wide), register(to), register(a), self.memory(b))
            }
            Operation::Ternary { table, a, b, c: Operand::Register(c) } => {
                Instruction::with4(ternary, register(a), register(b), register(c), u32::from(table))
            }
            Operation::Ternary { table, a, b, c: Operand::Memory(c) } => Instruction::with4(
                ternary,
                register(a),
                register(b),
                self.memory(c),
                u32::from(table),
            ),
            Operation::Ones { to } if wide => {
                Instruction::with4(ternary, register(to), register(to), register(to), 0xffu32)
            }
            Operation::Ones { to } => Instruction::with3(
                Code::VEX_Vpcmpeqd_ymm_ymm_ymmm256,
                register(to),
                register(to),
                register(to),
            ),
        };
        self.emit(instruction?)
    }

    fn memory(&self, address: Address) -> MemoryOperand {
        let planes = self.program.planes;
        match address {
            Address::Input { line, position, plane } => self.at(
                LINES[usize::from(line)],
                POSITION,
                usize::from(position) * planes + usize::from(plane),
            ),
            Address::Output { plane } => self.at(OUTPUT, POSITION, planes + usize::from(plane)),
            Address::Carried { slot, age } => {
                self.at(CARRIED[self.place(age)], Register::None, slot.into())
            }
            Address::Spill(slot) => self.at(SCRATCH, Register::None, slot.into()),
        }
    }

    fn at(&self, base: Register, index: Register, vectors: usize) -> MemoryOperand {
        // A displacement size of 1 lets the encoder pick the shortest that fits.
        MemoryOperand::new(
            base,
            index,
            1,
            (vectors * self.vector_bytes) as i64,
            1,
            false,
            Register::None,
        )
    }

    fn emit(&mut self, instruction: Instruction) -> Result<(), IcedError> {
        self.length += self.encoder.encode(&instruction, self.length as u64)?;
        Ok(())
    }
}

fn binary(logic: Logic, wide: bool) -> Code {
    match (logic, wide) {
        (Logic::And, false) => Code::VEX_Vpand_ymm_ymm_ymmm256,
        (Logic::Or, false) => Code::VEX_Vpor_ymm_ymm_ymmm256,
        (Logic::Xor, false) => Code::VEX_Vpxor_ymm_ymm_ymmm256,
        (Logic::NotAnd, false) => Code::VEX_Vpandn_ymm_ymm_ymmm256,
        (Logic::And, true) => Code::EVEX_Vpandq_zmm_k1z_zmm_zmmm512b64,
        (Logic::Or, true) => Code::EVEX_Vporq_zmm_k1z_zmm_zmmm512b64,
        (Logic::Xor, true) => Code::EVEX_Vpxorq_zmm_k1z_zmm_zmmm512b64,
        (Logic::NotAnd, true) => Code::EVEX_Vpandnq_zmm_k1z_zmm_zmmm512b64,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "a circuit cannot be encoded")]
    fn a_register_that_the_cpu_lacks_is_not_passed_over() {
        let program = Program {
            target: Target::AVX2,
            planes: 1,
            prologue: Vec::new(),
            body: vec![Operation::Ones { to: 16 }],
            registers: 17,
            spills: 0,
            carried: 0,
        };
        assemble(&program, 32);
    }
}
