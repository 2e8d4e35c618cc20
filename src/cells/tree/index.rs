//! An open-addressing table from hashes to ids. The keys themselves stay with the caller.

use super::{EMPTY, Id};
use crate::simd::ask_for_huge_pages;

const FIRST_SIZE: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Index {
    /// The hash in the upper half and the id in the lower; 0 if vacant. The hash's top bits choose
    /// the slot, so that growing reads and writes in order and never looks at a key.
    slots: Vec<u64>,
    shift: u32,
    room: usize,
}

impl Index {
    pub fn with_capacity(entries: usize) -> Index {
        Index::with_size((2 * entries + 2).next_power_of_two().max(FIRST_SIZE))
    }

    fn with_size(size: usize) -> Index {
        let mut slots = Vec::with_capacity(size);
        ask_for_huge_pages(&slots);
        // A fresh page that is read before it is written would fault twice.
        slots.resize(size, 0);
        Index { slots, shift: 32 - size.ilog2(), room: size / 2 }
    }

    /// The id under `hash` that `matches`, or else the slot where it belongs.
    #[inline(always)]
    pub fn find(&self, hash: u32, matches: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let mut at = (hash >> self.shift) as usize;
        loop {
            let slot = self.slots[at];
            if slot as Id == EMPTY {
                return Err(at);
            }
            if (slot >> 32) as u32 == hash && matches(slot as Id) {
                return Ok(slot as Id);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    /// Fills the slot that [`find`](Self::find) has just returned.
    #[inline(always)]
    pub fn fill(&mut self, at: usize, hash: u32, id: Id) {
        self.slots[at] = u64::from(hash) << 32 | u64::from(id);
        self.room -= 1;
        if self.room == 0 {
            self.grow();
        }
    }

    /// Adds an id that is known to be absent.
    pub fn insert(&mut self, hash: u32, id: Id) {
        if let Err(at) = self.find(hash, |_| false) {
            self.fill(at, hash, id);
        }
    }

    /// The first slot that a search for `hash` reads.
    #[inline(always)]
    pub fn home(&self, hash: u32) -> &u64 {
        &self.slots[(hash >> self.shift) as usize]
    }

    /// The most memory that it takes while `more` entries are added.
    pub fn peak_bytes(&self, more: usize) -> usize {
        size_of_val(&self.slots[..]) * if more < self.room { 1 } else { 3 }
    }

    #[cold]
    fn grow(&mut self) {
        let old = std::mem::replace(self, Index::with_size(2 * self.slots.len()));
        for slot in old.slots.into_iter().filter(|&slot| slot != 0) {
            self.insert((slot >> 32) as u32, slot as Id);
        }
    }
}
