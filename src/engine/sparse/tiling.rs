//! What the sparse engine needs from a way of storing and stepping tiles.

use super::tile_map::TileMap;
use crate::base::{Cancel, Result};

/// What one pass does to the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) struct Stride {
    pub generations: usize,
    /// Which of the rules that take turns comes first.
    pub phase: usize,
}

/// Part of a tile: left, top, and the first column and row past it.
pub(in crate::engine) type Part = [u16; 4];

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::engine) struct Outcome {
    /// The box around the cells that differ from before.
    pub changed: Option<Part>,
    pub population: u32,
}

/// One thread's part of a pass: it fills in `fresh` and `outcomes` for each of `slots`.
/// Of `fresh`, only the rows that changed are read.
pub(in crate::engine) struct Share<'a, Word> {
    pub map: &'a TileMap<Word>,
    pub slots: &'a [u32],
    pub fresh: &'a mut [Word],
    pub outcomes: &'a mut [Outcome],
    pub stride: Stride,
    pub generation: u64,
    pub cancel: &'a Cancel,
}

pub(in crate::engine) trait Tiling: Send + Sync {
    type Word: Copy + Default + Send + Sync;
    type Scratch: Default + Send;
    /// The cell updates of a pass that repay handing them to another thread.
    const WORTH_A_THREAD: u64;

    /// The most cells along a tile, and at least twice any reach.
    fn side(&self) -> usize;
    fn tile_words(&self) -> usize;
    fn planes(&self) -> usize;
    fn describe(&self) -> String;
    fn is_deterministic(&self) -> bool;

    /// The next pass from `generation`, of at least 1 and at most `most` generations.
    fn stride(&self, generation: u64, most: u64) -> Stride;
    /// How far a change can spread in a pass.
    fn reach(&self, stride: Stride) -> usize;
    /// Announces a pass.
    fn expect(&mut self, generation: u64, cell_updates: u64);
    fn step(&self, share: Share<'_, Self::Word>, scratch: &mut Self::Scratch) -> Result<()>;
    fn compare(&self, before: &[Self::Word], after: &[Self::Word]) -> Outcome;

    fn get(&self, tile: &[Self::Word], x: usize, y: usize) -> u8;
    /// One plane of the 64 cells from (`x`, `y`) on, where `x` is a multiple of 64.
    fn word(&self, tile: &[Self::Word], plane: usize, x: usize, y: usize) -> u64;
    /// Sets those `cells` of the 64 from (`x`, `y`) on, to the states whose planes `word` gives.
    fn write(
        &self,
        tile: &mut [Self::Word],
        x: usize,
        y: usize,
        cells: u64,
        word: impl Fn(usize) -> u64,
    );
}
