//! A grid, as messages and summaries give it.

use crate::base::{Grid, Topology};

/// Its width and height, with 0 for an infinite side.
pub(super) fn size_of(grid: Grid) -> (u64, u64) {
    (grid.width().unwrap_or(0), grid.height().unwrap_or(0))
}

/// Such as "the 30x20 torus".
pub(crate) fn describe(grid: Grid) -> String {
    match grid.dims() {
        _ if grid == Grid::UNBOUNDED => "the unbounded plane".to_owned(),
        Some((width, height))
            if matches!(grid.topology(), Topology::Torus | Topology::Plane)
                && !grid.is_skewed() =>
        {
            format!("the {width}x{height} {}", grid.topology().name())
        }
        _ => format!("the {} grid {}", grid.topology().name(), grid.suffix()),
    }
}
