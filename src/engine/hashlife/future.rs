//! The recursion: the central half of a node, some generations on.
//!
//! At full speed a node of level `n` goes `2^(n - 2)` generations, and the result is its memo. A
//! node too large for the step goes only as far as the step, and that result is a partial.

use rustc_hash::FxHashMap;

use super::base::Base;
use super::stride::Work;
use crate::base::Cancel;
use crate::cells::{EMPTY, Forest, Id, UNKNOWN};
use crate::simd::prefetch;

/// How many nodes are computed between two looks at the clock and the memory.
const POLL_INTERVAL: u64 = 256;
/// No node's computation adds more squares than this, apart from those of the nodes below it.
const SQUARES_PER_NODE: usize = 16;

/// By node and exponent, so that steps of different lengths can take turns.
pub(super) type Partials = FxHashMap<(Id, u32), Id>;

#[derive(Clone, Copy, Debug)]
pub(super) enum Interruption {
    Cancelled,
    TooLong,
    OutOfMemory,
}

/// One attempt at a step. What it has computed stays in the memos if it is interrupted.
pub(super) struct Future<'a> {
    pub forest: &'a mut Forest,
    pub base: &'a mut Base,
    pub partials: &'a mut Partials,
    pub work: &'a mut Work,
    /// The step is 2 to this power generations.
    pub exponent: u32,
    pub memory_limit: u64,
    pub cancel: &'a Cancel,
}

type Outcome = Result<Id, Interruption>;

/// The 2x2 blocks of a 3x3 grid.
#[inline(always)]
fn blocks([a, b, c, d, e, f, g, h, i]: [Id; 9]) -> [[Id; 4]; 4] {
    [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]
}

impl Future<'_> {
    /// The central half of `root` after the step.
    pub fn of(mut self, root: Id, level: u32) -> Outcome {
        self.check_memory()?;
        self.partial(root, level)
    }

    /// The blocks of grandchildren between a node's children: north, west, centre, east and south.
    #[inline(always)]
    fn overlaps(&self, children: [Id; 4]) -> [[Id; 4]; 5] {
        let of = |quarter: usize| self.forest.children(children[quarter]);
        let (nw, ne, sw, se) = (of(0), of(1), of(2), of(3));
        [
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ]
    }

    /// Joins several blocks, with their cache misses overlapping.
    #[inline(always)]
    fn join_all<const N: usize>(&mut self, blocks: [[Id; 4]; N]) -> [Id; N] {
        let mut hashes = [0; N];
        for at in 0..N {
            hashes[at] = Forest::hash(blocks[at]);
            prefetch(self.forest.home(hashes[at]));
        }
        let mut nodes = [EMPTY; N];
        for at in 0..N {
            nodes[at] = self.forest.join_hashed(blocks[at], hashes[at]);
        }
        nodes
    }

    /// Replaces each node with its memo.
    #[inline(always)]
    fn advance_all(&mut self, nodes: &mut [Id], level: u32) -> Result<(), Interruption> {
        for node in nodes {
            *node = match self.forest.memo(*node) {
                UNKNOWN if level == self.base.level() => self.full_base(*node),
                UNKNOWN => self.full(*node, level)?,
                memo => memo,
            };
        }
        Ok(())
    }

    #[inline(never)]
    fn full_base(&mut self, node: Id) -> Id {
        let result = self.base.advance(self.forest, node, 1 << (self.base.level() - 2));
        self.forest.set_memo(node, result);
        result
    }

    #[inline(never)]
    fn full(&mut self, node: Id, level: u32) -> Outcome {
        self.work.full += 1;
        if self.work.full.is_multiple_of(POLL_INTERVAL) {
            self.poll()?;
        }
        let mut nine = self.nine(node);
        self.advance_all(&mut nine, level - 1)?;
        let mut four = self.four(&nine);
        self.advance_all(&mut four, level - 1)?;
        let result = self.forest.join(four);
        self.forest.set_memo(node, result);
        Ok(result)
    }

    /// The nine overlapping squares of half a node's size.
    #[inline(never)]
    fn nine(&mut self, node: Id) -> [Id; 9] {
        let children @ [nw, ne, sw, se] = self.forest.children(node);
        let [north, west, center, east, south] = self.join_all(self.overlaps(children));
        [nw, north, ne, west, center, east, sw, south, se]
    }

    #[inline(never)]
    fn four(&mut self, nine: &[Id; 9]) -> [Id; 4] {
        self.join_all(blocks(*nine))
    }

    fn partial(&mut self, mut node: Id, level: u32) -> Outcome {
        if node == EMPTY || level - 2 == self.exponent {
            self.advance_all(std::slice::from_mut(&mut node), level)?;
            return Ok(node);
        }
        if let Some(&result) = self.partials.get(&(node, self.exponent)) {
            return Ok(result);
        }
        self.work.partial += 1;
        if self.work.partial.is_multiple_of(POLL_INTERVAL) {
            self.poll()?;
        }
        let result = if level == self.base.level() {
            self.base.advance(self.forest, node, 1 << self.exponent)
        } else {
            let mut four = self.four_in_place(node, level);
            for quarter in &mut four {
                *quarter = self.partial(*quarter, level - 1)?;
            }
            self.forest.join(four)
        };
        self.partials.insert((node, self.exponent), result);
        Ok(result)
    }

    /// The four squares of half a node's size whose centres make up its central half.
    #[inline(never)]
    fn four_in_place(&mut self, node: Id, level: u32) -> [Id; 4] {
        let children = self.forest.children(node);
        let of = |quarter: usize| self.forest.children(children[quarter]);
        let [north, west, center, east, south] = self.overlaps(children);
        let mut nine = [of(0), north, of(1), west, center, east, of(2), south, of(3)];
        let mut centers = [EMPTY; 9];
        if level - 1 == self.base.level() {
            let kind = self.forest.kind();
            let offset = 1 << (kind.level() - 1);
            for (center, block) in centers.iter_mut().zip(nine) {
                let leaf = |at: usize| self.forest.leaf(block[at]);
                let cells = kind.window([leaf(0), leaf(1), leaf(2), leaf(3)], offset, offset);
                *center = self.forest.add_leaf(cells);
            }
        } else {
            nine.iter_mut().for_each(|block| *block = self.forest.inner(*block));
            centers = self.join_all(nine);
        }
        self.four(&centers)
    }

    #[cold]
    fn poll(&self) -> Result<(), Interruption> {
        if self.cancel.is_cancelled() {
            Err(Interruption::Cancelled)
        } else if self.exponent > 0 && self.work.calls_for_a_shorter_step() {
            Err(Interruption::TooLong)
        } else {
            self.check_memory()
        }
    }

    fn check_memory(&self) -> Result<(), Interruption> {
        // While the table of partials grows, the old one and its double both exist.
        let partials = 3 * self.partials.capacity() * size_of::<(Id, u32, Id, u32)>();
        let bytes =
            self.forest.peak_bytes(2 * POLL_INTERVAL as usize * SQUARES_PER_NODE) + partials;
        let fits = bytes as u64 <= self.memory_limit && self.forest.squares() < Forest::MAX_SQUARES;
        if fits { Ok(()) } else { Err(Interruption::OutOfMemory) }
    }
}
