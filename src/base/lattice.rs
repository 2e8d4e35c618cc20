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
    /// A cell points down where x + y is even. The others are upturned: they point up, and see
    /// their neighbours upside down.
    Triangular,
}

impl Lattice {
    /// How many of [`turn`](Self::turn) make a full circle.
    pub fn turns(self) -> usize {
        match self {
            Lattice::Square => 4,
            Lattice::Hex => 6,
            Lattice::Triangular => 3,
        }
    }

    /// Where the smallest turn about the cell (0, 0) takes a cell.
    pub fn turn(self, [x, y]: [i64; 2]) -> [i64; 2] {
        match self {
            Lattice::Square => [-y, x],
            Lattice::Hex => [x - y, x],
            // A triangle is where a row and two slanting strips meet, and these trade places.
            Lattice::Triangular => [((y - x + 1) >> 1) + y, -((x + y + 1) >> 1)],
        }
    }

    /// The same for a reflection, and then some `turns`.
    pub fn moved(self, [x, y]: [i64; 2], reflects: bool, turns: usize) -> [i64; 2] {
        let mirrored = if self == Lattice::Triangular { [-x, y] } else { [y, x] };
        (0..turns).fold(if reflects { mirrored } else { [x, y] }, |cell, _| self.turn(cell))
    }

    pub fn is_upturned(self, x: i64, y: i64) -> bool {
        self == Lattice::Triangular && (x ^ y) & 1 == 1
    }

    /// The cell, or the one to its left if it is upturned: a move from there to (0, 0) changes nothing.
    pub fn upright_corner(self, x: i64, y: i64) -> [i64; 2] {
        [x - i64::from(self.is_upturned(x, y)), y]
    }

    /// How far left, and how far down, a row lies from the one above, in cell widths.
    pub fn row_offset(self) -> (f64, f64) {
        match self {
            Lattice::Square => (0.0, 1.0),
            Lattice::Hex => (0.5, 3f64.sqrt() / 2.0),
            Lattice::Triangular => (0.0, 3f64.sqrt()),
        }
    }

    /// The width and height of `rect` on the screen, in cell widths.
    pub fn extent(self, rect: Rect) -> [f64; 2] {
        let (width, height) = (rect.width.max(1) as f64, rect.height.max(1) as f64);
        let (shear, pitch) = self.row_offset();
        // Hexagons reach a sixth of a row above the first row and below the last.
        let tips = if self == Lattice::Hex { 1.0 / 3.0 } else { 0.0 };
        let corners = f64::from(self == Lattice::Triangular);
        [width + corners + shear * (height - 1.0), pitch * (height + tips)]
    }

    /// The cell that holds a point. Both count columns and rows from the cell `origin`.
    #[inline]
    pub fn cell(self, [x, y]: [f64; 2], origin: [i64; 2]) -> [i64; 2] {
        let (column, row) = (floor(x), floor(y));
        if self == Lattice::Square {
            return [column, row];
        }
        let (dx, dy) = (x - column as f64 - 0.5, y - row as f64 - 0.5);
        if self == Lattice::Triangular {
            // A triangle is two columns wide at its base, and leaves two corners of its own column.
            let is_upturned = self.is_upturned(origin[0] ^ column, origin[1] ^ row);
            let is_beside = dx.abs() > 0.5 + if is_upturned { dy } else { -dy };
            return [column.saturating_add(if is_beside { dx.signum() as i64 } else { 0 }), row];
        }
        // The nearest centre is that of the rhombus which holds the point, or of one beside it.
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
