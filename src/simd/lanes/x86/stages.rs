//! The code around the blocks: the sweeps along the row, loops and calls.

use iced_x86::{Code, IcedError, Instruction, Register};

use super::assembler::{
    Assembler, CELLS, CONSTANTS, LINES, Operand, POINTERS, POSITION, SPILLS, TRIPS, WORKSPACE,
};
use super::block::{Address, Block};
use super::for_each_lane;
use super::registers::{self, SPARE_MASK};
use super::schedule::{self, Layout};
use crate::simd::lanes::{CHUNK, Program, Scalar, Stage, Step, Value};

/// What a call may overwrite. With the six that the function keeps, the number is odd, which
/// aligns the stack for it.
const SAVED: [Register; 7] = [LINES, WORKSPACE, CELLS, CONSTANTS, SPILLS, POSITION, TRIPS];

pub(super) struct Generator<'a> {
    pub assembler: Assembler,
    pub constants: Vec<[u64; 8]>,
    /// The code holds their addresses.
    pub functions: &'a [Scalar],
}

impl Generator<'_> {
    pub fn program(&mut self, program: &Program) -> Result<(), IcedError> {
        POINTERS[2..]
            .iter()
            .try_for_each(|&kept| self.assembler.emit(Instruction::with1(Code::Push_r64, kept)))?;
        program.stages.iter().try_for_each(|stage| self.stage(stage, program))?;
        POINTERS[2..]
            .iter()
            .rev()
            .try_for_each(|&kept| self.assembler.emit(Instruction::with1(Code::Pop_r64, kept)))?;
        self.assembler.emit(Ok(Instruction::with(Code::VEX_Vzeroupper)))?;
        self.assembler.emit(Ok(Instruction::with(Code::Retnq)))
    }

    fn add(&mut self, register: Register, amount: i32) -> Result<(), IcedError> {
        self.assembler.emit(Instruction::with2(Code::Add_rm64_imm32, register, amount))
    }

    fn stage(&mut self, stage: &Stage, program: &Program) -> Result<(), IcedError> {
        let (vector_bytes, overhang) =
            (self.assembler.vector_bytes(), CHUNK as i32 * i32::from(stage.overhangs));
        let layout = Layout::new(stage, vector_bytes, program.sources.len());
        self.assembler.overhangs = stage.overhangs;
        self.assembler.emit(Instruction::with2(Code::Mov_rm64_imm32, POSITION, -overhang))?;
        self.add(CELLS, overhang)?;

        let (mut top, mut open_loops) = (self.assembler.bytes.len(), Vec::new());
        if layout.runs.len() > 1 {
            self.assembler.emit(Instruction::with2(
                Code::Mov_rm64_imm32,
                TRIPS,
                program.most_trips as i32,
            ))?;
        }
        for run in &layout.runs {
            let mut block = Block::new(self.assembler.is_avx512, &mut self.constants);
            schedule::fill(&mut block, stage, &layout, run.clone());
            self.assembler.pointed_at.fill(None);
            let mut residents = Vec::new();
            if layout.runs.len() == 1 {
                residents = registers::load_residents(&block, &mut self.assembler)?;
                top = self.assembler.bytes.len();
            }
            registers::encode(block, &residents, layout.spill_bytes, &mut self.assembler)?;
            match stage.steps.get(run.end) {
                Some((Step::Begin, _)) => open_loops.push(self.assembler.bytes.len()),
                Some((Step::Repeat { again, moves }, _)) => {
                    self.repeat(
                        stage,
                        &layout,
                        *again,
                        moves,
                        open_loops.pop().expect("loops nest"),
                    )?;
                }
                Some(&(Step::Call(function, a, b), _)) => {
                    self.call(
                        function as usize,
                        [a, b, run.end as Value].map(|value| layout.slot(value)),
                    )?;
                }
                _ => {}
            }
        }
        self.add(POSITION, vector_bytes as i32)?;
        self.assembler.emit(Instruction::with2(Code::Cmp_r64_rm64, POSITION, CELLS))?;
        self.assembler.emit(Instruction::with_branch(Code::Jl_rel32_64, top as u64))?;
        self.add(CELLS, -overhang)
    }

    fn repeat(
        &mut self,
        stage: &Stage,
        layout: &Layout,
        again: Value,
        moves: &[(Value, Value)],
        begin: usize,
    ) -> Result<(), IcedError> {
        let assembler = &mut self.assembler;
        let (vector, vector_bytes) = (assembler.first_vector(), assembler.vector_bytes());
        assert_eq!(stage.steps[again as usize].1, 1, "the mask is one register");
        let (mask, test) = match assembler.is_avx512 {
            true => (SPARE_MASK, Code::VEX_Kortestq_kr_kr),
            false => (vector, Code::VEX_Vptest_ymm_ymmm256),
        };
        assembler.load(mask, layout.slot(again))?;
        assembler.vector(test, &[Operand::Register(mask); 2], None, None)?;
        let all_have_left = assembler.jump_ahead(Code::Je_rel32_64)?;
        assembler.emit(Instruction::with1(Code::Dec_rm64, TRIPS))?;
        let no_trips_left = assembler.jump_ahead(Code::Js_rel32_64)?;
        for &(variable, next) in moves {
            for part in 0..usize::from(stage.steps[variable as usize].1) {
                assembler.load(vector, layout.slot(next).plus(part * vector_bytes))?;
                assembler.store(layout.slot(variable).plus(part * vector_bytes), vector)?;
            }
        }
        assembler.emit(Instruction::with_branch(Code::Jmp_rel32_64, begin as u64))?;
        assembler.land(all_have_left);
        assembler.land(no_trips_left);
        Ok(())
    }

    fn call(&mut self, function: usize, operands: [Address; 3]) -> Result<(), IcedError> {
        let (assembler, function) =
            (&mut self.assembler, std::ptr::from_ref(&self.functions[function]));
        let lanes = assembler.vector_bytes();
        SAVED.iter().try_for_each(|&register| {
            assembler.emit(Instruction::with1(Code::Push_r64, register))
        })?;
        for (register, address) in
            [Register::RDI, Register::RSI, Register::RDX].into_iter().zip(operands)
        {
            let memory = assembler.memory(address, 8 * lanes)?;
            assembler.emit(Instruction::with2(Code::Lea_r64_m, register, memory))?;
        }
        let helper = for_each_lane as *const ();
        for (register, value) in [
            (Register::RCX, lanes),
            (Register::R8, function.expose_provenance()),
            (Register::RAX, helper.expose_provenance()),
        ] {
            assembler.emit(Instruction::with2(Code::Mov_r64_imm64, register, value as u64))?;
        }
        assembler.emit(Ok(Instruction::with(Code::VEX_Vzeroupper)))?;
        assembler.emit(Instruction::with1(Code::Call_rm64, Register::RAX))?;
        SAVED
            .iter()
            .rev()
            .try_for_each(|&register| assembler.emit(Instruction::with1(Code::Pop_r64, register)))
    }
}
