//! Aligned storage for vectors.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

use super::{MAX_LANES, Vector};
use crate::base::{Error, ErrorKind, Result};

pub(super) const HUGE_PAGE: usize = 2 << 20;

/// Words that start as 0, aligned for any vector.
pub(crate) struct Words {
    storage: Storage,
    start: usize,
    length: usize,
}

enum Storage {
    Heap(Vec<u64>),
    Mapped(MmapMut),
}

impl Words {
    /// Its pages take memory only once they are used.
    pub fn on_heap(length: usize) -> Words {
        let words = vec![0; length + MAX_LANES];
        let start = words.as_ptr().addr().wrapping_neg() / 8 % MAX_LANES;
        Words { storage: Storage::Heap(words), start, length }
    }

    /// An error if the system refuses the memory.
    pub fn new(length: usize) -> Result<Words> {
        if 8 * length < HUGE_PAGE {
            return Ok(Words::on_heap(length));
        }
        let memory = MmapMut::map_anon(8 * length + HUGE_PAGE).map_err(|cause| {
            let size = indicatif::HumanBytes(8 * length as u64);
            Error::new(format!("the system refused {size} of memory: {cause}"))
                .with_kind(ErrorKind::MemoryLimit)
        })?;
        // Only a hint: without huge pages the same code runs, with more page faults.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        let start = memory.as_ptr().addr().wrapping_neg() % HUGE_PAGE / 8;
        Ok(Words { storage: Storage::Mapped(memory), start, length })
    }

    /// As scratch space: `count` vectors of no particular content.
    #[inline(always)]
    pub fn at_least<V: Vector>(&mut self, count: usize) -> &mut [V] {
        bytemuck::cast_slice_mut(self.at_least_words(count * V::LANES))
    }

    #[inline(always)]
    pub fn at_least_words(&mut self, count: usize) -> &mut [u64] {
        if self.length < count {
            *self = Words::on_heap(count);
        }
        &mut self[..count]
    }
}

impl Default for Words {
    fn default() -> Words {
        Words::on_heap(0)
    }
}

impl Deref for Words {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        let words = match &self.storage {
            Storage::Heap(words) => words,
            Storage::Mapped(memory) => bytemuck::cast_slice(memory),
        };
        &words[self.start..][..self.length]
    }
}

impl DerefMut for Words {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        let words = match &mut self.storage {
            Storage::Heap(words) => words,
            Storage::Mapped(memory) => bytemuck::cast_slice_mut(memory),
        };
        &mut words[self.start..][..self.length]
    }
}
