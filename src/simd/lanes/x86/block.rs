//! Straight-line instructions on as many registers as they like.

use iced_x86::Code;
use rustc_hash::FxHashMap;

use super::codes::Codes;
use crate::simd::lanes::{Width, spread};

/// A register that is written once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Virtual {
    pub number: u32,
    /// Whether it is one of AVX-512's mask registers.
    pub is_mask: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Area {
    /// These two move along the row, by a lane for each cell: a source or target by its number
    /// among all of them, and the rows of the workspace.
    Line(usize, Width),
    Row(Width),
    Workspace,
    Constants,
    Spills,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub area: Area,
    pub offset: i64,
}

impl Address {
    pub fn plus(self, bytes: usize) -> Address {
        Address { offset: self.offset + bytes as i64, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Instruction {
    pub code: Code,
    pub sources: Vec<Virtual>,
    /// Which source may be in memory.
    pub in_memory: Option<usize>,
    pub commutes: bool,
    /// The bytes of the register that its only source is read as, if not the whole.
    pub narrow_source: Option<usize>,
    pub immediate: Option<u8>,
    /// With AVX-512: the lanes that it writes, and what the others are.
    pub mask: Option<Virtual>,
    pub rest: Option<Virtual>,
    pub gives_mask: bool,
    /// The table, its lanes and its bytes, if it gathers by its only source.
    pub gathers: Option<(Address, Width, usize)>,
}

impl Instruction {
    /// Its last source may be in memory.
    pub fn new(code: Code, sources: &[Virtual]) -> Instruction {
        Instruction {
            code,
            sources: sources.to_vec(),
            in_memory: Some(sources.len() - 1),
            commutes: false,
            narrow_source: None,
            immediate: None,
            mask: None,
            rest: None,
            gives_mask: false,
            gathers: None,
        }
    }

    pub fn with(self, immediate: u8) -> Instruction {
        Instruction { immediate: Some(immediate), ..self }
    }

    pub fn on_registers(self) -> Instruction {
        Instruction { in_memory: None, ..self }
    }

    pub fn reads(&self) -> impl Iterator<Item = Virtual> {
        self.sources.iter().copied().chain(self.mask).chain(self.rest)
    }
}

pub(super) enum Item {
    Compute(Virtual, Instruction),
    Store(Address, Virtual),
}

impl Item {
    pub fn reads(&self) -> impl Iterator<Item = Virtual> {
        let (instruction, stored) = match self {
            Item::Compute(_, instruction) => (Some(instruction), None),
            Item::Store(_, value) => (None, Some(*value)),
        };
        instruction.into_iter().flat_map(Instruction::reads).chain(stored)
    }
}

pub(super) struct Block<'a> {
    pub is_avx512: bool,
    pub items: Vec<Item>,
    /// For each register, where it can be read without computing it.
    pub homes: Vec<Option<Address>>,
    constants: &'a mut Vec<[u64; 8]>,
    loaded: FxHashMap<(Address, bool), Virtual>,
    computed: FxHashMap<Instruction, Virtual>,
}

impl<'a> Block<'a> {
    pub fn new(is_avx512: bool, constants: &'a mut Vec<[u64; 8]>) -> Self {
        let (items, homes, loaded, computed) = Default::default();
        Block { is_avx512, items, homes, constants, loaded, computed }
    }

    pub fn vector_bytes(&self) -> usize {
        if self.is_avx512 { 64 } else { 32 }
    }

    /// How many vector registers there are.
    pub fn vectors(&self) -> usize {
        if self.is_avx512 { 32 } else { 16 }
    }

    pub fn pick(&self, codes: Codes) -> Code {
        codes[usize::from(self.is_avx512)]
    }

    /// What is in memory. Each address must hold the same for the whole block.
    pub fn at(&mut self, address: Address, is_mask: bool) -> Virtual {
        *self.loaded.entry((address, is_mask)).or_insert_with(|| {
            self.homes.push(Some(address));
            Virtual { number: self.homes.len() as u32 - 1, is_mask }
        })
    }

    pub fn place_constant(&mut self, words: [u64; 8]) -> Address {
        let known = self.constants.iter().position(|other| *other == words);
        let index = known.unwrap_or(self.constants.len());
        self.constants.extend(known.is_none().then_some(words));
        Address { area: Area::Constants, offset: 64 * index as i64 }
    }

    /// `lane` in every lane.
    pub fn constant(&mut self, lane: u64, width: Width) -> Virtual {
        let address = self.place_constant([spread(lane, width); 8]);
        self.at(address, false)
    }

    /// The 8 bytes that a register repeats, if it is a constant that does.
    pub fn known(&self, register: Virtual) -> Option<u64> {
        let home =
            self.homes[register.number as usize].filter(|home| home.area == Area::Constants)?;
        let words = self.constants[home.offset as usize / 64];
        (words == [words[0]; 8]).then_some(words[0])
    }

    pub fn push(&mut self, instruction: Instruction) -> Virtual {
        *self.computed.entry(instruction).or_insert_with_key(|instruction| {
            let result =
                Virtual { number: self.homes.len() as u32, is_mask: instruction.gives_mask };
            self.homes.push(None);
            self.items.push(Item::Compute(result, instruction.clone()));
            result
        })
    }
}
