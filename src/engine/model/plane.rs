//! Rows of one layer, each with the room at its ends that a kernel needs.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::base::Result;
use crate::kernel::rows::lane_of;
use crate::simd::Words;
use crate::simd::lanes::{CHUNK, Line};

/// In bytes.
#[derive(Clone, Copy)]
pub(super) struct RowShape {
    pub lane: usize,
    /// Where its first cell is.
    pub start: usize,
    pub stride: usize,
}

impl RowShape {
    pub fn new(layer: usize, width: usize, margin: usize) -> RowShape {
        let lane = usize::from(lane_of(layer));
        // Kernels read chunks beyond a row of states, and convolutions half of one.
        let (before, after) = if lane == 1 { (CHUNK, 2 * CHUNK) } else { (1, CHUNK / 2) };
        let start = (lane * (margin + before)).next_multiple_of(CHUNK);
        let stride = (start + lane * (width.next_multiple_of(CHUNK) + margin + after))
            .next_multiple_of(CHUNK);
        RowShape { lane, start, stride }
    }

    /// Where in a row so many cells are, from `x` on.
    #[inline(always)]
    pub fn bytes_of(self, x: i64, cells: usize) -> std::ops::Range<usize> {
        let first = self.start.wrapping_add_signed(x as isize * self.lane as isize);
        first..first + cells * self.lane
    }

    #[inline(always)]
    pub fn get(self, row: &[u8], x: isize) -> u64 {
        let at = self.start.wrapping_add_signed(x * self.lane as isize);
        if self.lane == 1 { row[at].into() } else { bytemuck::pod_read_unaligned(&row[at..][..8]) }
    }

    #[inline(always)]
    pub fn set(self, row: &mut [u8], x: isize, bits: u64) {
        let at = self.start.wrapping_add_signed(x * self.lane as isize);
        if self.lane == 1 {
            row[at] = bits as u8
        } else {
            row[at..][..8].copy_from_slice(&bits.to_ne_bytes())
        }
    }
}

pub(super) struct Plane {
    pub shape: RowShape,
    words: Words,
}

impl Plane {
    pub fn new(shape: RowShape, rows: usize) -> Result<Plane> {
        Ok(Plane { shape, words: Words::new(rows * shape.stride / 8)? })
    }

    pub fn fill(&mut self, bits: u64) {
        self.words.fill(crate::simd::lanes::spread(bits, self.shape.lane as u8));
    }

    /// With its ends.
    #[inline(always)]
    pub fn row(&self, index: usize) -> &[u8] {
        cast_slice(&self.words[index * self.shape.stride / 8..][..self.shape.stride / 8])
    }

    #[inline(always)]
    pub fn rows_mut(&mut self, first: usize, count: usize) -> &mut [u8] {
        cast_slice_mut(
            &mut self.words[first * self.shape.stride / 8..][..count * self.shape.stride / 8],
        )
    }

    #[inline(always)]
    pub fn line(&self, index: usize) -> Line<'_> {
        (self.row(index), self.shape.start)
    }
}
