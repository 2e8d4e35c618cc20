//! Gives a block's values real registers. When there are too few, the value that is needed last
//! goes to memory.

use iced_x86::{IcedError, Register};

use super::assembler::{Assembler, Operand};
use super::block::{Address, Area, Block, Instruction, Item, Virtual};
use super::codes;

/// `K0` cannot mask, and `K7` is for gathers.
const MASKS: usize = 6;
pub(super) const SPARE_MASK: Register = Register::K7;

/// Registers that are left free for what an instruction loads.
const SPARE_VECTORS: usize = 3;

/// For each value, the items that read it, the first one last.
fn uses_of(block: &Block<'_>) -> Vec<Vec<usize>> {
    let mut uses = vec![Vec::new(); block.homes.len()];
    for (at, item) in block.items.iter().enumerate().rev() {
        item.reads().for_each(|read| uses[read.number as usize].push(at));
    }
    uses
}

/// Loads the values that a loop around `block` reads most often and never changes, as far as it
/// has registers to spare. They take the first ones.
pub(super) fn load_residents(
    block: &Block<'_>,
    assembler: &mut Assembler,
) -> Result<Vec<Virtual>, IcedError> {
    let (uses, mut fixed, mut changes) =
        (uses_of(block), Vec::new(), vec![0; block.items.len() + 1]);
    let mut seen = vec![false; uses.len()];
    for (at, item) in block.items.iter().enumerate() {
        let needs_memory = matches!(item, Item::Compute(_, one) if codes::SIXTEEN_BYTES_EVERYWHERE.contains(&one.code));
        let result = if let Item::Compute(result, _) = *item { Some(result) } else { None };
        for value in item.reads().chain(result).filter(|value| !value.is_mask && !needs_memory) {
            let number = value.number as usize;
            match block.homes[number] {
                _ if std::mem::replace(&mut seen[number], true) => {}
                Some(home @ Address { area: Area::Constants | Area::Workspace, .. }) => {
                    fixed.push((value, home))
                }
                _ => {
                    changes[at] += 1;
                    changes[uses[number].first().map_or(at, |&last| last)] -= 1;
                }
            }
        }
    }
    let live = changes.iter().scan(0, |live: &mut isize, change| {
        *live += change;
        Some(*live as usize)
    });
    fixed.sort_by_key(|(value, _)| std::cmp::Reverse(uses[value.number as usize].len()));
    fixed.truncate(block.vectors().saturating_sub(live.max().unwrap_or(0) + SPARE_VECTORS));
    for (&(_, home), index) in fixed.iter().zip(0u32..) {
        assembler.load(assembler.first_vector() + index, home)?;
    }
    Ok(fixed.into_iter().map(|(value, _)| value).collect())
}

/// Encodes `block`, with spills from `first_spill` on.
pub(super) fn encode(
    block: Block<'_>,
    residents: &[Virtual],
    first_spill: usize,
    assembler: &mut Assembler,
) -> Result<(), IcedError> {
    let (mut uses, mut vectors) = (uses_of(&block), vec![None; block.vectors()]);
    for (holder, &value) in vectors.iter_mut().zip(residents) {
        *holder = Some(value);
        uses[value.number as usize].insert(0, usize::MAX);
    }
    let mut allocator = Allocator {
        assembler,
        uses,
        homes: block.homes,
        holders: [vectors, vec![None; MASKS]],
        residents: residents.len(),
        pinned: Vec::new(),
        free_spills: Vec::new(),
        spill_end: first_spill,
        first_spill,
    };
    for (at, item) in block.items.into_iter().enumerate() {
        match item {
            Item::Compute(result, instruction) => allocator.compute(at, result, instruction)?,
            Item::Store(address, value) => {
                let register = allocator.load(value)?;
                allocator.assembler.store(address, register)?;
                allocator.release(at, [value]);
            }
        }
        allocator.pinned.clear();
    }
    Ok(())
}

struct Allocator<'a> {
    assembler: &'a mut Assembler,
    /// For each value, the items that have yet to read it, the next one last.
    uses: Vec<Vec<usize>>,
    homes: Vec<Option<Address>>,
    /// What each vector register and each mask register holds.
    holders: [Vec<Option<Virtual>>; 2],
    /// How many vector registers are never given up.
    residents: usize,
    /// The registers that the present item needs.
    pinned: Vec<Register>,
    free_spills: Vec<Address>,
    spill_end: usize,
    first_spill: usize,
}

impl Allocator<'_> {
    fn register(&self, is_mask: bool, index: usize) -> Register {
        (if is_mask { Register::K1 } else { self.assembler.first_vector() }) + index as u32
    }

    fn held(&self, value: Virtual) -> Option<usize> {
        self.holders[usize::from(value.is_mask)].iter().position(|&holder| holder == Some(value))
    }

    /// A register of that kind that nothing is in.
    fn vacate(&mut self, is_mask: bool) -> Result<usize, IcedError> {
        let holders = &self.holders[usize::from(is_mask)];
        // What is in memory already is cheap to drop.
        let wait = |value: Virtual| {
            let number = value.number as usize;
            self.uses[number]
                .last()
                .map_or(usize::MAX, |next| next + if self.homes[number].is_some() { 40 } else { 0 })
        };
        let choices = (if is_mask { 0 } else { self.residents }..holders.len())
            .filter(|&index| !self.pinned.contains(&self.register(is_mask, index)));
        let index = choices.max_by_key(|&index| holders[index].map_or(usize::MAX, wait));
        let index = index.expect("no instruction needs every register");
        let register = self.register(is_mask, index);
        if let Some(value) = self.holders[usize::from(is_mask)][index].take()
            && self.homes[value.number as usize].is_none()
        {
            let address = self.free_spills.pop().unwrap_or_else(|| {
                self.spill_end += 64;
                Address { area: Area::Spills, offset: self.spill_end as i64 - 64 }
            });
            self.homes[value.number as usize] = Some(address);
            self.assembler.store(address, register)?;
        }
        self.pinned.push(register);
        Ok(index)
    }

    fn load(&mut self, value: Virtual) -> Result<Register, IcedError> {
        if let Some(index) = self.held(value) {
            self.pinned.push(self.register(value.is_mask, index));
            return Ok(self.register(value.is_mask, index));
        }
        let index = self.vacate(value.is_mask)?;
        self.holders[usize::from(value.is_mask)][index] = Some(value);
        let (register, home) = (self.register(value.is_mask, index), self.home(value));
        self.assembler.load(register, home)?;
        Ok(register)
    }

    fn home(&self, value: Virtual) -> Address {
        self.homes[value.number as usize].expect("a value is in a register or in memory")
    }

    /// Frees the registers and spills of those values that item `at` is the last to read.
    fn release(&mut self, at: usize, values: impl IntoIterator<Item = Virtual>) {
        for value in values {
            let uses = &mut self.uses[value.number as usize];
            while uses.pop_if(|next| *next == at).is_some() {}
            if !uses.is_empty() {
                continue;
            }
            if let Some(index) = self.held(value) {
                self.holders[usize::from(value.is_mask)][index] = None;
                let register = self.register(value.is_mask, index);
                self.pinned.retain(|&pinned| pinned != register);
            }
            let is_spill = |home: &Address| {
                home.area == Area::Spills && home.offset >= self.first_spill as i64
            };
            self.free_spills.extend(self.homes[value.number as usize].take().filter(is_spill));
        }
    }

    /// Whether an instruction had better read it from memory than load it for good.
    fn stays_in_memory(&self, value: Virtual) -> bool {
        let is_aligned = |home: Address| !matches!(home.area, Area::Line(..) | Area::Row(_));
        self.held(value).is_none()
            && (self.uses[value.number as usize].len() == 1 || is_aligned(self.home(value)))
    }

    fn compute(
        &mut self,
        at: usize,
        result: Virtual,
        mut instruction: Instruction,
    ) -> Result<(), IcedError> {
        if instruction.commutes
            && self.held(instruction.sources[0]).is_none()
            && self.held(instruction.sources[1]).is_some()
        {
            instruction.sources.swap(0, 1);
        }
        for value in instruction.reads() {
            self.pinned.extend(self.held(value).map(|index| self.register(value.is_mask, index)));
        }
        let mut operands = Vec::new();
        for (place, &source) in instruction.sources.iter().enumerate() {
            let may_stay = instruction.in_memory == Some(place);
            // A piece of a vector may end where its memory does, so it is never loaded whole.
            let is_piece = instruction.narrow_source.is_some() && self.held(source).is_none();
            operands.push(
                match (
                    may_stay && (is_piece || self.stays_in_memory(source)),
                    instruction.narrow_source,
                ) {
                    (true, _) => Operand::Memory(self.home(source)),
                    (false, None) => Operand::Register(self.load(source)?),
                    (false, Some(bytes)) => {
                        let number =
                            self.load(source)? as u32 - self.assembler.first_vector() as u32;
                        Operand::Register(
                            if bytes == 16 { Register::XMM0 } else { Register::YMM0 } + number,
                        )
                    }
                },
            );
        }
        let mask = instruction.mask.map(|mask| self.load(mask)).transpose()?;
        let index = match (instruction.rest, instruction.gathers, operands[0]) {
            (Some(rest), ..) => self.overwritable(at, rest)?,
            (_, Some(table), Operand::Register(indices)) => {
                let [index, spare] = [self.vacate(false)?, self.vacate(false)?];
                let registers = [self.register(false, index), indices, self.register(false, spare)];
                self.assembler.gather(instruction.code, registers, table)?;
                self.release(at, instruction.reads());
                self.holders[0][index] = Some(result);
                return Ok(());
            }
            _ => {
                // A spill that this frees is still to be read, so it must not be used again yet.
                let free_spills = self.free_spills.len();
                self.release(at, instruction.reads());
                let freed = self.free_spills.split_off(free_spills);
                let index = self.vacate(result.is_mask)?;
                self.free_spills.extend(freed);
                index
            }
        };
        operands.insert(0, Operand::Register(self.register(result.is_mask, index)));
        self.assembler.vector(instruction.code, &operands, instruction.immediate, mask)?;
        self.release(at, instruction.reads());
        self.holders[usize::from(result.is_mask)][index] = Some(result);
        Ok(())
    }

    /// A register with `value` in it, which no later item reads.
    fn overwritable(&mut self, at: usize, value: Virtual) -> Result<usize, IcedError> {
        let from = self.load(value)?;
        match self.held(value) {
            Some(index) if self.uses[value.number as usize][0] == at => Ok(index),
            _ => {
                let index = self.vacate(false)?;
                let operands =
                    [Operand::Register(self.register(false, index)), Operand::Register(from)];
                self.assembler.vector(codes::LOAD[1], &operands, None, None)?;
                Ok(index)
            }
        }
    }
}
