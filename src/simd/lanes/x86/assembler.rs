//! Encodes instructions, and notes how far into each area of memory they reach.

use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, OpKind, Register};
use rustc_hash::FxHashMap;

use super::block::{Address, Area};
use super::codes;
use super::registers::SPARE_MASK;
use crate::simd::lanes::{CHUNK, Width};

/// The function's arguments, in their order.
pub(super) const LINES: Register = Register::RDI;
pub(super) const CELLS: Register = Register::RSI;
pub(super) const WORKSPACE: Register = Register::RDX;
pub(super) const CONSTANTS: Register = Register::RCX;
pub(super) const SPILLS: Register = Register::R8;
/// They point at the present vector of the lines that were used last. All but two must be kept
/// for the caller.
pub(super) const POINTERS: [Register; 8] = [
    Register::R9,
    Register::R11,
    Register::RBX,
    Register::RBP,
    Register::R12,
    Register::R13,
    Register::R14,
    Register::R15,
];
/// The first cell of the present vector.
pub(super) const POSITION: Register = Register::RAX;
pub(super) const TRIPS: Register = Register::R10;

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Register(Register),
    Memory(Address),
}

pub(super) struct Assembler {
    pub is_avx512: bool,
    /// Whether the present stage runs a chunk past each end of the row.
    pub overhangs: bool,
    /// The first byte that is touched and the one past the last. For an area that moves, they are
    /// counted from the start and from the end of the row.
    pub reach: FxHashMap<Area, (i64, i64)>,
    pub bytes: Vec<u8>,
    /// The line that each of [`POINTERS`] is on. To be cleared wherever a jump lands.
    pub pointed_at: [Option<usize>; POINTERS.len()],
    encoder: Encoder,
}

impl Assembler {
    pub fn new(is_avx512: bool) -> Assembler {
        Assembler {
            is_avx512,
            overhangs: false,
            reach: FxHashMap::default(),
            bytes: Vec::new(),
            pointed_at: Default::default(),
            encoder: Encoder::new(64),
        }
    }

    pub fn vector_bytes(&self) -> usize {
        if self.is_avx512 { 64 } else { 32 }
    }

    pub fn first_vector(&self) -> Register {
        if self.is_avx512 { Register::ZMM0 } else { Register::YMM0 }
    }

    pub fn emit(&mut self, instruction: Result<Instruction, IcedError>) -> Result<(), IcedError> {
        let at = self.bytes.len() as u64;
        self.encoder.set_buffer(std::mem::take(&mut self.bytes));
        let encoded = self.encoder.encode(&instruction?, at);
        self.bytes = self.encoder.take_buffer();
        encoded.map(drop)
    }

    /// Emits a jump, and returns what [`land`](Self::land) needs to aim it.
    pub fn jump_ahead(&mut self, code: Code) -> Result<usize, IcedError> {
        self.emit(Instruction::with_branch(code, 0))?;
        Ok(self.bytes.len())
    }

    pub fn land(&mut self, jump: usize) {
        let distance = (self.bytes.len() - jump) as u32;
        self.bytes[jump - 4..jump].copy_from_slice(&distance.to_le_bytes());
    }

    /// The operand for `bytes` bytes at `address`.
    pub fn memory(
        &mut self,
        Address { area, offset }: Address,
        bytes: usize,
    ) -> Result<MemoryOperand, IcedError> {
        let (base, index, lane) = match area {
            Area::Line(line, width) => (self.point_at(line, width)?, Register::None, width),
            Area::Row(width) => (WORKSPACE, POSITION, width),
            Area::Workspace => (WORKSPACE, Register::None, 0),
            Area::Constants => (CONSTANTS, Register::None, 0),
            Area::Spills => (SPILLS, Register::None, 0),
        };
        let overhang = i64::from(lane) * CHUNK as i64 * i64::from(self.overhangs);
        let last_start = i64::from(lane) * self.vector_bytes() as i64;
        let (first, end) = (offset - overhang, offset + bytes as i64 + overhang - last_start);
        let reach = self.reach.entry(area).or_insert((first, end));
        *reach = (reach.0.min(first), reach.1.max(end));
        // A displacement size of 1 lets the encoder pick the shortest that fits.
        let scale = if index == Register::None { 1 } else { lane.into() };
        Ok(MemoryOperand::new(base, index, scale, offset, 1, false, Register::None))
    }

    /// Intel's CPUs take an extra step for each operand that has an index, so a line gets none.
    fn point_at(&mut self, line: usize, width: Width) -> Result<Register, IcedError> {
        let (place, register) = (line % POINTERS.len(), POINTERS[line % POINTERS.len()]);
        if self.pointed_at[place].replace(line) != Some(line) {
            let start = MemoryOperand::with_base_displ(LINES, 8 * line as i64);
            self.emit(Instruction::with2(Code::Mov_r64_rm64, register, start))?;
            let present = MemoryOperand::with_base_index_scale(register, POSITION, width.into());
            self.emit(Instruction::with2(Code::Lea_r64_m, register, present))?;
        }
        Ok(register)
    }

    pub fn load(&mut self, register: Register, address: Address) -> Result<(), IcedError> {
        let code = if is_mask(register) {
            Code::VEX_Kmovq_kr_km64
        } else {
            codes::LOAD[usize::from(self.is_avx512)]
        };
        self.vector(code, &[Operand::Register(register), Operand::Memory(address)], None, None)
    }

    pub fn store(&mut self, address: Address, register: Register) -> Result<(), IcedError> {
        let code = if is_mask(register) {
            Code::VEX_Kmovq_m64_kr
        } else {
            codes::STORE[usize::from(self.is_avx512)]
        };
        self.vector(code, &[Operand::Memory(address), Operand::Register(register)], None, None)
    }

    /// An instruction that touches at most a vector of memory.
    pub fn vector(
        &mut self,
        code: Code,
        operands: &[Operand],
        immediate: Option<u8>,
        mask: Option<Register>,
    ) -> Result<(), IcedError> {
        let mut instruction = Instruction::with(Code::Nopd);
        instruction.set_code(code);
        for (&operand, place) in operands.iter().zip(0..) {
            match operand {
                Operand::Register(register) => {
                    instruction.try_set_op_kind(place, OpKind::Register)?;
                    instruction.try_set_op_register(place, register)?;
                }
                Operand::Memory(address) => {
                    let memory = self.memory(address, self.vector_bytes())?;
                    instruction.try_set_op_kind(place, OpKind::Memory)?;
                    instruction.set_memory_base(memory.base);
                    instruction.set_memory_index(memory.index);
                    instruction.set_memory_index_scale(memory.scale);
                    instruction.set_memory_displacement64(memory.displacement as u64);
                    instruction.set_memory_displ_size(memory.displ_size);
                }
            }
        }
        if let Some(immediate) = immediate {
            instruction.try_set_op_kind(operands.len() as u32, OpKind::Immediate8)?;
            instruction.set_immediate8(immediate);
        }
        instruction.set_op_mask(mask.unwrap_or(Register::None));
        self.emit(Ok(instruction))
    }

    /// The indices must lie within `table`, whose length is given in bytes.
    pub fn gather(
        &mut self,
        code: Code,
        [to, indices, spare]: [Register; 3],
        (table, width, bytes): (Address, Width, usize),
    ) -> Result<(), IcedError> {
        let memory =
            MemoryOperand { index: indices, scale: width.into(), ..self.memory(table, bytes)? };
        // Clearing the target keeps it from waiting for its old value.
        let xor = codes::XOR[usize::from(self.is_avx512)];
        self.emit(Instruction::with3(xor, to, to, to))?;
        if !self.is_avx512 {
            self.emit(Instruction::with3(codes::avx2_equal(4), spare, spare, spare))?;
            return self.emit(Instruction::with3(code, to, memory, spare));
        }
        self.emit(Instruction::with3(
            Code::VEX_Kxnorw_kr_kr_kr,
            SPARE_MASK,
            Register::K0,
            Register::K0,
        ))?;
        let mut gather = Instruction::with2(code, to, memory)?;
        gather.set_op_mask(SPARE_MASK);
        self.emit(Ok(gather))
    }
}

fn is_mask(register: Register) -> bool {
    (Register::K0..=Register::K7).contains(&register)
}
