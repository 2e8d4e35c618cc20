//! Kernels on bit planes: one bit a cell for each binary digit of the state.
//!
//! A kernel walks along three parallel lines of vectors, in which the same bit of neighbouring
//! vectors belongs to neighbouring cells. It never shifts, and does not know how cells are spread
//! over the bits, so the dense engine, the tiles and HashLife's leaves all share it.

mod kernel;
mod leaf;
mod life;
mod line;

pub(crate) use kernel::BitKernel;
pub(crate) use leaf::{LEAF_SIDE, LeafStepper};
pub(crate) use line::ElementaryLine;
