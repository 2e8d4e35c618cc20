//! One step of a row or a tile. Kernels own no cells: engines hand them theirs.

pub(crate) mod bits;
pub(crate) mod bytes;
pub(crate) mod circuit;

use crate::base::Error;

/// The number of bits in the highest of `states` states.
pub(crate) fn planes_for(states: u16) -> usize {
    (states - 1).ilog2() as usize + 1
}

/// A rule's fault, with the cell that met it.
pub(crate) fn fault_at(fault: Error, x: i64, y: i64, generation: u64) -> Error {
    fault.help(format!("this happened to the cell at ({x}, {y}) in generation {generation}"))
}
