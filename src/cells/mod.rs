//! Cells in memory: as flat tiles, or as a tree of shared squares.

mod bytes;
mod fields;
mod flat;
mod orient;
mod tree;

use crate::base::{COORDINATE_LIMIT, Error};
pub(crate) use bytes::{bytes_of_planes, plane_of_bytes};
pub(crate) use fields::FieldValues;
#[cfg(test)]
pub(crate) use flat::scattered;
pub(crate) use flat::{Cells, TILE, Tile, column_mask};
pub(crate) use tree::{EMPTY, Forest, Id, Leaf, LeafKind, Summaries, Tree, UNKNOWN, with_stack};

pub(crate) fn out_of_reach() -> Error {
    Error::new(format!(
        "the pattern has cells more than 2^{} from the origin",
        COORDINATE_LIMIT.ilog2()
    ))
    .help("only HashLife and macrocell files (.mc) can hold cells that far out")
}
