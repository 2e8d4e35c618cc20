//! Storage and scheduling: the engines, and the [`Universe`] that chooses among them.

mod access;
mod auto;
mod dense;
mod factory;
mod hashlife;
mod reference;
mod ribbons;
mod soup;
mod sparse;
#[cfg(test)]
pub(crate) mod tests;
mod threads;
mod universe;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::base::{Cancel, Count, EngineKind, Error, Rect, Result, Sample, Viewport};
use crate::cells::Cells;
use crate::kernel::bytes::Padded;
use crate::pattern::Pattern;
pub(crate) use ribbons::Ribbons;
pub use universe::Universe;

/// Runs in multiples of this many generations let settled tiles stay asleep.
pub(crate) const BEST_STRIDE: u64 = sparse::HALO as u64;

/// Writes the next states in row order, and says whether it finished.
type Interpreter<'a> = Box<dyn FnOnce(Padded<'_>, &mut [u8]) -> Result<bool> + 'a>;

/// Stores cells and advances them. The [`Universe`] checks every position and state beforehand.
trait Engine: Send {
    fn kind(&self) -> EngineKind;

    /// Which kernel runs, in a few words for the user.
    fn kernel(&self) -> String;

    /// Advances until `generation` reaches `target`, or `cancel` is raised. Whatever happens, an
    /// error included, the cells are those of `generation` afterwards.
    fn advance(&mut self, generation: &mut Count, target: &Count, cancel: &Cancel) -> Result<()>;

    /// Advances one generation by `interpreter`, if it finishes.
    fn interpret(&mut self, _interpreter: Interpreter<'_>) -> Result<bool> {
        Err(Error::new("only the script engine calls Lua for every cell"))
    }

    fn get(&self, x: i64, y: i64) -> u8;

    fn set(&mut self, x: i64, y: i64, state: u8);

    /// The cells inside `rect`.
    fn read(&self, rect: Rect) -> Cells;

    /// Whether there is memory for what it holds and for `cells`.
    fn check_room(&self, _cells: &Cells) -> Result<()> {
        Ok(())
    }

    /// Copies the cells that are not in state 0 over the board.
    fn overlay(&mut self, cells: &Cells);

    fn erase(&mut self, rect: Rect);

    fn population(&self) -> Count;

    /// The number of cells in `state`, which is not 0.
    fn count(&self, state: u8) -> Count;

    /// The box around the addressable cells that are not in state 0.
    fn bbox(&self) -> Option<Rect>;

    /// Fills in the blocks of `view` that are not empty; `samples` comes zeroed, in row order.
    fn sample(&self, view: Viewport, samples: &mut [Sample]);

    /// About how many 64x64 tiles its cells take up.
    fn tiles(&self) -> u64;

    /// A hash of the cells, comparable only with others from the same engine.
    fn fingerprint(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(self.read(Rect::EVERYTHING))
    }

    /// All the cells, as a tree if that is how they are held.
    fn export(&self) -> Pattern {
        Pattern::from_cells(self.read(Rect::EVERYTHING))
    }
}

/// Adds a word to a hash. Folding the product's halves lets high bits affect low ones.
#[inline(always)]
fn fold_hash(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product as u64 ^ (product >> 64) as u64).wrapping_add(hash.rotate_left(23))
}
