//! Storage and scheduling: the engines, and the [`Universe`] that chooses among them.

mod access;
mod auto;
mod dense;
mod factory;
mod hashlife;
mod model;
mod reference;
mod ribbons;
mod soup;
mod sparse;
#[cfg(test)]
pub(crate) mod tests;
mod threads;
mod traits;
mod universe;

pub(crate) use ribbons::Ribbons;
pub(crate) use soup::rows as random_cells;
use traits::{Edit, Engine, Snapshot, View};
pub use universe::Universe;

/// Runs in multiples of this many generations let settled tiles stay asleep.
pub(crate) const BEST_STRIDE: u64 = sparse::HALO as u64;

/// Adds a word to a hash. Folding the product's halves lets high bits affect low ones.
#[inline(always)]
fn fold_hash(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product as u64 ^ (product >> 64) as u64).wrapping_add(hash.rotate_left(23))
}
