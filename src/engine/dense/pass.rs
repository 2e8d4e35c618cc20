//! One pass down the lines of a grid, which advances it by several generations.
//!
//! As soon as three lines of one generation exist, the middle one is taken to the next. Only three
//! lines of each generation in between are kept, so they stay in the cache however large the grid
//! is, and memory is read and written once a pass.

use super::edges::{Edges, LineEnds};
use super::layout::Layout;
use crate::kernel::bits::BitKernel;
use crate::simd::{Job, Vector, Words};

/// Few enough to be still in the first-level cache when their ends are filled in.
const BLOCK_VECTORS: usize = 192;

pub(super) struct Refresh<'a> {
    pub layout: &'a Layout,
    pub edges: &'a Edges,
    pub words: &'a mut [u64],
    pub edited: bool,
}

impl Job for Refresh<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.edges.refresh::<V>(self.layout, self.words, self.edited);
    }
}

pub(super) struct Pass<'a> {
    pub layout: &'a Layout,
    /// They take turns, from the first generation of the pass.
    pub kernels: [&'a BitKernel; 2],
    pub ends: &'a LineEnds,
    /// The whole grid, ghost lines included.
    pub source: &'a [u64],
    /// Whole lines, from line `first` on.
    pub target: &'a mut [u64],
    pub first: usize,
    pub generations: usize,
    pub scratch: &'a mut Words,
}

impl Job for Pass<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Pass { layout, kernels, ends, first, generations, .. } = self;
        let length = layout.line_vectors();
        let source: &[V] = bytemuck::cast_slice(
            &self.source[layout.line_start(first as isize - generations as isize)..],
        );
        let target: &mut [V] = bytemuck::cast_slice_mut(self.target);
        let between = 3 * length * (generations - 1);
        let (rings, scratch) = self
            .scratch
            .at_least::<V>(between + kernels[0].scratch_vectors().max(kernels[1].scratch_vectors()))
            .split_at_mut(between);

        if generations == 1 {
            // Lines that follow each other are stepped as one. What that puts in the ghost
            // positions is overwritten, and costs less than starting anew for each short line.
            let lines = (BLOCK_VECTORS / length).max(1);
            for (block, output) in target.chunks_mut(lines * length).enumerate() {
                let source = &source[block * lines * length..];
                let input = |line: usize| &source[line * length..][..output.len()];
                kernels[0].step_line([input(0), input(1), input(2)], output, scratch);
                ends.finish(output, (first + block * lines) as isize);
            }
            return;
        }

        // Each generation has two lines fewer than the one before, and starts two rounds later.
        let mut slots = [0, length, 2 * length];
        for round in 0..target.len() / length + 2 * (generations - 1) {
            let (above, rest) = source[round * length..].split_at(length);
            let (middle, rest) = rest.split_at(length);
            let mut lines = [above, middle, &rest[..length]];
            let mut rings = &mut *rings;
            let mut number = (first + round + 1) as isize - generations as isize;
            for done in 0..generations.min(round / 2 + 1) {
                let is_last = rings.is_empty();
                let (ring, rest) = rings.split_at_mut(if is_last { 0 } else { 3 * length });
                let output = if is_last {
                    &mut target[(number as usize - first) * length..]
                } else {
                    &mut ring[slots[2]..]
                };
                let output = &mut output[..length];
                kernels[done % 2].step_line(lines, output, scratch);
                ends.finish(output, number);
                if is_last {
                    break;
                }
                lines = [
                    &ring[slots[0]..][..length],
                    &ring[slots[1]..][..length],
                    &ring[slots[2]..][..length],
                ];
                (rings, number) = (rest, number - 1);
            }
            slots = [slots[1], slots[2], slots[0]];
        }
    }
}
