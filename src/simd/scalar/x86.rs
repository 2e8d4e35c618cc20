//! A scalar program as x86-64 machine code. It has no branch but for loops, skips and stops.

use std::ops::Range;

use iced_x86::Code::{self, *};
use iced_x86::Register::{
    self, CL, EAX, R12, R13, R14, R15, RAX, RBP, RBX, RCX, RDI, RDX, RSI, XMM0, XMM1,
};
use iced_x86::{Encoder, IcedError, Instruction, MemoryOperand};

use super::registers::Registers;
use super::{Program, Sheet, Slot, Step};
use crate::simd::Backend;
use crate::simd::executable::Executable;
use crate::simd::lanes::{Compare, Float, Pair, Scalar};

const SLOTS: Register = RBX;
const COLUMN: Register = R12;
const STATES: Register = RBP;
/// An odd number, which leaves the stack aligned for a call.
const SAVED: [Register; 7] = [RBX, RBP, R12, R13, R14, R15, RCX];

/// What follows the program's own slots. The address of each layer comes last.
const END: usize = 0;
const PLACES: usize = 1;
const TRIPS: usize = 2;
const LAYERS: usize = 3;

type Emitted = Result<(), IcedError>;

pub(crate) struct Native {
    code: Executable,
    /// The code points at its functions.
    program: Program,
}

impl Native {
    /// `None` for portable code, or if the system does not allow generated code.
    pub fn new(program: Program, backend: Backend) -> Option<Native> {
        matches!(backend, Backend::Avx2(_) | Backend::Avx512(_)).then_some(())?;
        let mut generator = Generator {
            program: &program,
            registers: Registers::new(&program),
            encoder: Encoder::new(64),
            bytes: Vec::new(),
        };
        generator.function().unwrap_or_else(|error| panic!("a formula cannot be encoded: {error}"));
        Some(Native { code: Executable::new(&generator.bytes)?, program })
    }

    /// Returns the column at which it stopped, or else their end.
    pub fn run(&self, slots: &mut Vec<u64>, sheet: &mut Sheet, columns: Range<u64>) -> u64 {
        let places = sheet.states.len();
        assert!(slots.len() >= self.program.slots && places > 0 && !columns.is_empty());
        assert!(
            sheet.fields.len() + 1 == self.program.layers
                && sheet.fields.iter().all(|field| field.len() == places)
        );
        slots.truncate(self.program.slots);
        slots.extend([
            columns.end,
            places as u64,
            0,
            sheet.states.as_mut_ptr().expose_provenance() as u64,
        ]);
        slots.extend(
            sheet.fields.iter_mut().map(|field| field.as_mut_ptr().expose_provenance() as u64),
        );
        // SAFETY: the mapping holds a function of this type, for a CPU with AVX2. `Generator::slot`
        // keeps its steps to the program's own slots, and it clamps every index and place.
        unsafe {
            let function: unsafe extern "sysv64" fn(*mut u64, u64) -> u64 =
                std::mem::transmute(self.code.as_ptr());
            function(slots.as_mut_ptr(), columns.start)
        }
    }
}

extern "sysv64" fn call(function: &Scalar, a: u64, b: u64) -> u64 {
    function(a, b)
}

struct Generator<'a> {
    program: &'a Program,
    registers: Registers,
    encoder: Encoder,
    bytes: Vec<u8>,
}

impl Generator<'_> {
    fn emit(&mut self, instruction: Result<Instruction, IcedError>) -> Emitted {
        self.encoder.encode(&instruction?, self.bytes.len() as u64)?;
        self.bytes.extend(self.encoder.take_buffer());
        Ok(())
    }

    fn slot(&self, slot: Slot) -> MemoryOperand {
        assert!(slot < self.program.slots);
        MemoryOperand::with_base_displ(SLOTS, 8 * slot as i64)
    }

    fn extra(&self, number: usize) -> MemoryOperand {
        assert!(number < LAYERS + self.program.layers);
        MemoryOperand::with_base_displ(SLOTS, 8 * (self.program.slots + number) as i64)
    }

    /// An instruction whose second operand is a value, wherever that is.
    fn apply(&mut self, code: Code, to: Register, value: Slot) -> Emitted {
        match self.registers.of(value) {
            Some(register) if (code, register) == (Mov_r64_rm64, to) => Ok(()),
            Some(register) => self.emit(Instruction::with2(code, to, register)),
            None => self.emit(Instruction::with2(code, to, self.slot(value))),
        }
    }

    fn in_a_register(&mut self, value: Slot) -> Result<Register, IcedError> {
        self.registers
            .of(value)
            .map_or_else(|| self.apply(Mov_r64_rm64, RCX, value).map(|()| RCX), Ok)
    }

    fn save_all(&mut self, at: usize) -> Emitted {
        let needed = self.registers.clear(at);
        needed.into_iter().try_for_each(|(register, slot)| {
            self.emit(Instruction::with2(Mov_rm64_r64, self.slot(slot), register))
        })
    }

    fn result(&mut self, slot: Slot, at: usize) -> Result<Register, IcedError> {
        let (register, evicted) = self.registers.take(slot, at);
        evicted.map_or(Ok(()), |evicted| {
            self.emit(Instruction::with2(Mov_rm64_r64, self.slot(evicted), register))
        })?;
        Ok(register)
    }

    fn jump_ahead(&mut self, code: Code) -> Result<usize, IcedError> {
        self.emit(Instruction::with_branch(code, 0)).map(|()| self.bytes.len())
    }

    fn land(&mut self, jump: usize) {
        let distance = (self.bytes.len() - jump) as u32;
        self.bytes[jump - 4..jump].copy_from_slice(&distance.to_le_bytes());
    }

    fn function(&mut self) -> Emitted {
        SAVED
            .into_iter()
            .try_for_each(|register| self.emit(Instruction::with1(Push_r64, register)))?;
        self.emit(Instruction::with2(Mov_r64_rm64, SLOTS, RDI))?;
        self.emit(Instruction::with2(Mov_r64_rm64, COLUMN, RSI))?;
        self.emit(Instruction::with2(Mov_r64_rm64, STATES, self.extra(LAYERS)))?;
        let (start, mut loops, mut skips, mut stops) =
            (self.bytes.len(), Vec::new(), Vec::new(), Vec::new());
        self.emit(Instruction::with2(
            Mov_rm64_imm32,
            self.extra(TRIPS),
            self.program.most_trips as i32,
        ))?;
        for (at, &(slot, ref step)) in self.program.steps.iter().enumerate() {
            match *step {
                Step::Begin(ref moves) => {
                    self.save_all(at).and_then(|()| self.assign(moves))?;
                    loops.push(self.bytes.len());
                }
                Step::Repeat { again, ref moves } => {
                    self.save_all(at)?;
                    self.repeat(again, moves, loops.pop().expect("loops nest"))?;
                    let to = self.result(slot, at)?;
                    self.apply(Mov_r64_rm64, to, again)?;
                }
                Step::SkipIf { state, states } => {
                    self.apply(Mov_r64_rm64, RAX, states)?;
                    let state = self.in_a_register(state)?;
                    self.emit(Instruction::with2(Bt_rm64_r64, RAX, state))?;
                    skips.push(self.jump_ahead(Jb_rel32_64)?);
                }
                Step::StopIf(value) => {
                    let value = self.in_a_register(value)?;
                    self.emit(Instruction::with2(Test_rm64_r64, value, value))?;
                    stops.push(self.jump_ahead(Jne_rel32_64)?);
                }
                Step::Store { layer, place, value } => {
                    let cell = self.cell(layer, place)?;
                    self.apply(Mov_r64_rm64, RCX, value)?;
                    self.emit(if layer == 0 {
                        Instruction::with2(Mov_rm8_r8, cell, CL)
                    } else {
                        Instruction::with2(Mov_rm64_r64, cell, RCX)
                    })?;
                }
                Step::Call(ref function, a, b) => {
                    self.save_all(at)?;
                    self.emit(Instruction::with2(
                        Mov_r64_imm64,
                        RDI,
                        std::ptr::from_ref(function).expose_provenance() as u64,
                    ))?;
                    self.apply(Mov_r64_rm64, RSI, a)
                        .and_then(|()| self.apply(Mov_r64_rm64, RDX, b))?;
                    self.emit(Instruction::with2(
                        Mov_r64_imm64,
                        RAX,
                        (call as *const ()).expose_provenance() as u64,
                    ))?;
                    self.emit(Instruction::with1(Call_rm64, RAX))?;
                    let to = self.result(slot, at)?;
                    self.emit(Instruction::with2(Mov_r64_rm64, to, RAX))?;
                }
                Step::Pair(_, first, _) | Step::ShiftBy(_, first, _)
                    if let Some(to) = self.registers.spent(first, at) =>
                {
                    self.compute(step, to)?;
                    self.registers.rename(first, slot);
                }
                _ => self.result(slot, at).and_then(|to| self.compute(step, to))?,
            }
        }
        skips.into_iter().for_each(|jump| self.land(jump));
        self.emit(Instruction::with1(Inc_rm64, COLUMN))?;
        self.emit(Instruction::with2(Cmp_r64_rm64, COLUMN, self.extra(END)))?;
        self.emit(Instruction::with_branch(Jb_rel32_64, start as u64))?;
        stops.into_iter().for_each(|jump| self.land(jump));
        self.emit(Instruction::with2(Mov_r64_rm64, RAX, COLUMN))?;
        SAVED
            .into_iter()
            .rev()
            .try_for_each(|register| self.emit(Instruction::with1(Pop_r64, register)))?;
        self.emit(Ok(Instruction::with(Retnq)))
    }

    /// All at once, by way of the stack.
    fn assign(&mut self, moves: &[(Slot, Slot)]) -> Emitted {
        moves
            .iter()
            .try_for_each(|&(_, from)| self.emit(Instruction::with1(Push_rm64, self.slot(from))))?;
        moves
            .iter()
            .rev()
            .try_for_each(|&(to, _)| self.emit(Instruction::with1(Pop_rm64, self.slot(to))))
    }

    fn repeat(&mut self, again: Slot, moves: &[(Slot, Slot)], begin: usize) -> Emitted {
        self.emit(Instruction::with2(Cmp_rm64_imm8, self.slot(again), 0))?;
        let is_done = self.jump_ahead(Je_rel32_64)?;
        self.emit(Instruction::with1(Dec_rm64, self.extra(TRIPS)))?;
        let has_run_out = self.jump_ahead(Js_rel32_64)?;
        self.assign(moves)?;
        self.emit(Instruction::with_branch(Jmp_rel32_64, begin as u64))?;
        [is_done, has_run_out].into_iter().for_each(|jump| self.land(jump));
        Ok(())
    }

    /// Where a layer has its value for a place. It changes RCX.
    fn cell(&mut self, layer: usize, place: Slot) -> Result<MemoryOperand, IcedError> {
        let place = self.in_a_register(place)?;
        self.emit(Instruction::with2(Xor_r32_rm32, EAX, EAX))?;
        self.emit(Instruction::with2(Cmp_r64_rm64, place, self.extra(PLACES)))?;
        self.emit(Instruction::with2(Cmovb_r64_rm64, RAX, place))?;
        if layer == 0 {
            return Ok(MemoryOperand::with_base_index(RAX, STATES));
        }
        self.emit(Instruction::with2(Mov_r64_rm64, RCX, self.extra(LAYERS + layer)))?;
        self.emit(Instruction::with2(
            Lea_r64_m,
            RAX,
            MemoryOperand::with_base_index_scale(RCX, RAX, 8),
        ))?;
        Ok(MemoryOperand::with_base(RAX))
    }

    fn compute(&mut self, step: &Step, to: Register) -> Emitted {
        match *step {
            Step::Column => self.emit(Instruction::with2(Mov_r64_rm64, to, COLUMN)),
            Step::Pair(op, a, b) => self.pair(op, to, a, b),
            Step::ShiftBy(op, a, places) => {
                self.apply(Mov_r64_rm64, to, a)?;
                self.emit(Instruction::with2(
                    if op == Pair::Shl { Shl_rm64_imm8 } else { Shr_rm64_imm8 },
                    to,
                    u32::from(places),
                ))
            }
            Step::Float(op, a) => {
                self.apply(Movq_xmm_rm64, XMM0, a)?;
                self.emit(match op {
                    Float::Sqrt => Instruction::with2(Sqrtsd_xmm_xmmm64, XMM0, XMM0),
                    Float::Floor => Instruction::with3(Roundsd_xmm_xmmm64_imm8, XMM0, XMM0, 9),
                    Float::Ceil => Instruction::with3(Roundsd_xmm_xmmm64_imm8, XMM0, XMM0, 10),
                })?;
                self.emit(Instruction::with2(Movq_rm64_xmm, to, XMM0))
            }
            Step::ToFloat(a) => {
                self.emit(Instruction::with2(Xorps_xmm_xmmm128, XMM0, XMM0))?;
                self.apply(Cvtsi2sd_xmm_rm64, XMM0, a)?;
                self.emit(Instruction::with2(Movq_rm64_xmm, to, XMM0))
            }
            Step::ToInt(a) => {
                self.apply(Movq_xmm_rm64, XMM0, a)?;
                self.emit(Instruction::with2(Cvttsd2si_r64_xmmm64, to, XMM0))
            }
            Step::Choose(op, [a, b, yes, no]) => {
                let choose = self.compare(op, a, b)?;
                self.apply(Mov_r64_rm64, to, no).and_then(|()| self.apply(choose, to, yes))
            }
            Step::Lookup { index, table, entries } => {
                assert!(entries > 0 && table + entries as usize <= self.program.slots);
                let index = self.in_a_register(index)?;
                self.emit(Instruction::with2(Xor_r32_rm32, EAX, EAX))?;
                self.emit(Instruction::with2(Cmp_rm64_imm32, index, entries as i32))?;
                self.emit(Instruction::with2(Cmovb_r64_rm64, RAX, index))?;
                self.emit(Instruction::with2(
                    Mov_r64_rm64,
                    to,
                    MemoryOperand { index: RAX, scale: 8, ..self.slot(table) },
                ))
            }
            Step::Load { layer, place } => {
                let cell = self.cell(layer, place)?;
                self.emit(Instruction::with2(
                    if layer == 0 { Movzx_r64_rm8 } else { Mov_r64_rm64 },
                    to,
                    cell,
                ))
            }
            _ => unreachable!("this step has no register of its own"),
        }
    }

    fn pair(&mut self, op: Pair, to: Register, a: Slot, b: Slot) -> Emitted {
        let code = match op {
            Pair::Add => Add_r64_rm64,
            Pair::Sub => Sub_r64_rm64,
            Pair::Mul => Imul_r64_rm64,
            Pair::And => And_r64_rm64,
            Pair::Or => Or_r64_rm64,
            Pair::Xor => Xor_r64_rm64,
            Pair::Shl => Shl_rm64_CL,
            Pair::Shr => Shr_rm64_CL,
            Pair::FloatAdd => Addsd_xmm_xmmm64,
            Pair::FloatSub => Subsd_xmm_xmmm64,
            Pair::FloatMul => Mulsd_xmm_xmmm64,
            Pair::FloatDiv => Divsd_xmm_xmmm64,
            _ => unreachable!("{op:?} is only for lanes"),
        };
        if let Pair::FloatAdd | Pair::FloatSub | Pair::FloatMul | Pair::FloatDiv = op {
            self.apply(Movq_xmm_rm64, XMM0, a).and_then(|()| self.apply(Movq_xmm_rm64, XMM1, b))?;
            self.emit(Instruction::with2(code, XMM0, XMM1))?;
            return self.emit(Instruction::with2(Movq_rm64_xmm, to, XMM0));
        }
        self.apply(Mov_r64_rm64, to, a)?;
        match op {
            Pair::Shl | Pair::Shr => self
                .apply(Mov_r64_rm64, RCX, b)
                .and_then(|()| self.emit(Instruction::with2(code, to, CL))),
            _ => self.apply(code, to, b),
        }
    }

    /// Sets the flags, and returns the move that is made if the comparison holds.
    fn compare(&mut self, op: Compare, a: Slot, b: Slot) -> Result<Code, IcedError> {
        let predicate = match op {
            Compare::FloatEqual => 0,
            Compare::FloatLess => 1,
            Compare::FloatAtMost => 2,
            Compare::Equal | Compare::Less { .. } => {
                let a = self.in_a_register(a)?;
                self.apply(Cmp_r64_rm64, a, b)?;
                return Ok(if op == Compare::Equal { Cmove_r64_rm64 } else { Cmovl_r64_rm64 });
            }
        };
        self.apply(Movq_xmm_rm64, XMM0, a).and_then(|()| self.apply(Movq_xmm_rm64, XMM1, b))?;
        self.emit(Instruction::with3(Cmpsd_xmm_xmmm64_imm8, XMM0, XMM1, predicate))?;
        self.emit(Instruction::with2(Movq_rm64_xmm, RAX, XMM0))?;
        self.emit(Instruction::with2(Test_rm64_r64, RAX, RAX)).map(|()| Cmovne_r64_rm64)
    }
}
