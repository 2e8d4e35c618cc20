//! How cells are laid out in the plane.

use super::{Rect, floor};

/// The shape of the cells, and so which of them touch. Every lattice is stored in square rows and
/// columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Lattice {
    #[default]
    Square,
    /// Each row lies half a cell left of the one above, so that a cell touches all its
    /// neighbours but NE and SW.
    Hex,
}

impl Lattice {
    /// How many of [`turn`](Self::turn) make a full circle.
    pub fn turns(self) -> usize {
        match self {
            Lattice::Square => 4,
            Lattice::Hex => 6,
        }
    }

    /// Where the smallest clockwise turn about a cell takes the cell at this offset from it.
    pub fn turn(self, [dx, dy]: [i32; 2]) -> [i32; 2] {
        match self {
            Lattice::Square => [-dy, dx],
            Lattice::Hex => [dx - dy, dx],
        }
    }

    /// How far left, and how far down, a row lies from the one above, in cell widths.
    pub fn row_offset(self) -> (f64, f64) {
        match self {
            Lattice::Square => (0.0, 1.0),
            Lattice::Hex => (0.5, 3f64.sqrt() / 2.0),
        }
    }

    /// The width and height of `rect` on the screen, in cell widths.
    pub fn extent(self, rect: Rect) -> [f64; 2] {
        let (width, height) = (rect.width.max(1) as f64, rect.height.max(1) as f64);
        let (shear, pitch) = self.row_offset();
        // Hexagons reach a sixth of a row above the first row and below the last.
        let tips = if self == Lattice::Hex { 1.0 / 3.0 } else { 0.0 };
        [width + shear * (height - 1.0), pitch * (height + tips)]
    }

    /// The cell that holds a point, given in columns and rows.
    #[inline]
    pub fn cell(self, [x, y]: [f64; 2]) -> [i64; 2] {
        let (column, row) = (floor(x), floor(y));
        if self == Lattice::Square {
            return [column, row];
        }
        // The nearest centre is that of the rhombus which holds the point, or of one beside it.
        let (dx, dy) = (x - column as f64 - 0.5, y - row as f64 - 0.5);
        let (across, down) = (2.0 * dx - dy, 2.0 * dy - dx);
        if across.abs() > down.abs().max(1.0) {
            [column.saturating_add(across.signum() as i64), row]
        } else if down.abs() > 1.0 {
            [column, row.saturating_add(down.signum() as i64)]
        } else {
            [column, row]
        }
    }
}
