//! One pass down the lines of a grid, which advances it by several generations.
//!
//! A band of a few lines is taken through all the generations, and then the next band. Each
//! generation in between keeps only its last two lines, so memory is read and written once a pass.
//! A new line goes where one has just become useless, which is still in the first-level cache.
//! Meanwhile the next band's memory is fetched bit by bit, or the first and last generation would wait.

use std::mem::take;

use smallvec::SmallVec;

use super::edges::{Edges, LineEnds};
use super::layout::{Layout, MAX_DEPTH};
use crate::kernel::bits::BitKernel;
use crate::simd::{Job, Vector, Words, prefetch_for_later};

/// Few enough to be still in the first-level cache when their ends are filled in.
const BLOCK_VECTORS: usize = 192;
/// What a band and the three lines that work on it may take of that cache.
const BAND_BYTES: usize = 30 << 10;
/// Lines too long for that still gain from sharing the two that are kept.
const FEWEST_IN_BAND: usize = 4;
const MOST_IN_BAND: usize = 8;
/// Up to this size, two generations stay in the second-level cache, and fetching ahead only costs.
const NEAR_BYTES: usize = 768 << 10;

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
        let in_band = (BAND_BYTES / size_of::<V>() / length)
            .saturating_sub(3)
            .clamp(FEWEST_IN_BAND, MOST_IN_BAND);
        let between = if generations == 1 { 0 } else { (2 * generations - 1 + in_band) * length };
        let (pool, scratch) = self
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
        let (lag, share) = (2 * (generations - 1), length.div_ceil(generations));
        let rounds = target.len() / length + lag;
        let ahead = Ahead { length, in_band, lag, share, is_far: size_of_val(target) > NEAR_BYTES };
        let (mut spare, pool) = pool.split_at_mut(length);
        let mut pool: SmallVec<[&mut [V]; 2 * MAX_DEPTH + MOST_IN_BAND]> =
            pool.chunks_exact_mut(length).collect();
        let (band, kept) = pool.split_at_mut(in_band);
        for start in (0..rounds).step_by(in_band) {
            // The first generation reads the grid itself.
            for (round, output) in (start..rounds).zip(&mut *band) {
                ahead.fetch(source, target, round, 0);
                let (above, rest) = source[round * length..].split_at(length);
                let (middle, rest) = rest.split_at(length);
                let output = &mut output[..length];
                kernels[0].step_line([above, middle, &rest[..length]], output, scratch);
                ends.finish(output, (first + round + 1) as isize - generations as isize);
            }
            for (done, pair) in (1..).zip(kept.as_chunks_mut().0) {
                let [mut above, mut middle] = take(pair);
                let (kernel, is_last) = (kernels[done % 2], done + 1 == generations);
                for (round, slot) in (start..rounds).zip(&mut *band) {
                    ahead.fetch(source, target, round, done);
                    let below = take(slot);
                    if let Some(line) = round.checked_sub(2 * done) {
                        let output =
                            if is_last { &mut target[line * length..] } else { &mut *spare };
                        let lines = [&above[..length], &middle[..length], &below[..length]];
                        kernel.step_line(lines, &mut output[..length], scratch);
                        let number = (first + line + done + 1) as isize - generations as isize;
                        ends.finish(&mut output[..length], number);
                    }
                    (*slot, spare, above, middle) = (spare, above, middle, below);
                }
                *pair = [above, middle];
            }
        }
    }
}

/// Which memory the next band needs.
struct Ahead {
    length: usize,
    in_band: usize,
    /// The rounds by which the last generation is behind the first.
    lag: usize,
    /// The vectors of a line that each generation fetches.
    share: usize,
    is_far: bool,
}

impl Ahead {
    #[inline(always)]
    fn fetch<V: Vector>(&self, source: &[V], target: &[V], round: usize, done: usize) {
        let Ahead { length, in_band, lag, share, is_far } = *self;
        if is_far {
            let later = (round + in_band) * length + done * share;
            prefetch_for_later(source, later + 2 * length, share);
            prefetch_for_later(target, later.saturating_sub(lag * length), share);
        }
    }
}
