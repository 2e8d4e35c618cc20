//! Rectangles of cells.

/// Cells can be addressed from `-COORDINATE_LIMIT` to just below `COORDINATE_LIMIT`, which leaves
/// room in an `i64` for any width and for the sum of two coordinates.
pub(crate) const COORDINATE_LIMIT: i64 = 1 << 61;

/// A rectangle of cells. x grows to the right and y downwards.
///
/// ```
/// let rect = rulelab::Rect::new(-1, -1, 3, 2);
/// assert!(rect.contains(1, 0) && !rect.contains(1, 1));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The leftmost column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// The number of columns.
    pub width: u64,
    /// The number of rows.
    pub height: u64,
}

impl Rect {
    /// Every cell that can be addressed.
    pub(crate) const EVERYTHING: Rect = Rect::new(
        -COORDINATE_LIMIT,
        -COORDINATE_LIMIT,
        2 * COORDINATE_LIMIT as u64,
        2 * COORDINATE_LIMIT as u64,
    );

    /// The rectangle whose top-left cell is (`x`, `y`).
    pub const fn new(x: i64, y: i64, width: u64, height: u64) -> Self {
        Rect { x, y, width, height }
    }

    /// Whether the cell lies inside.
    pub fn contains(&self, x: i64, y: i64) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    /// From the top-left cell up to, but without, column `right` and row `bottom`.
    pub(crate) fn between(x: i64, y: i64, right: i64, bottom: i64) -> Self {
        Rect::new(x, y, right.max(x).abs_diff(x), bottom.max(y).abs_diff(y))
    }

    /// The first column past the rectangle.
    pub(crate) fn right(&self) -> i64 {
        self.x.saturating_add_unsigned(self.width)
    }

    /// The first row past the rectangle.
    pub(crate) fn bottom(&self) -> i64 {
        self.y.saturating_add_unsigned(self.height)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.width == 0 || self.height == 0
    }

    pub(crate) fn area(&self) -> u128 {
        u128::from(self.width) * u128::from(self.height)
    }

    pub(crate) fn encloses(&self, other: Rect) -> bool {
        other.is_empty() || self.intersect(other) == other
    }

    /// The cells in both; empty if there are none.
    pub(crate) fn intersect(&self, other: Rect) -> Rect {
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        Rect::between(self.x.max(other.x), self.y.max(other.y), right, bottom)
    }

    /// The smallest rectangle around both.
    pub(crate) fn union(self, other: Rect) -> Rect {
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Rect::between(self.x.min(other.x), self.y.min(other.y), right, bottom)
    }

    /// With `margin` more cells on every side.
    pub(crate) fn grown(&self, margin: u64) -> Rect {
        Rect::between(
            self.x.saturating_sub_unsigned(margin),
            self.y.saturating_sub_unsigned(margin),
            self.right().saturating_add_unsigned(margin),
            self.bottom().saturating_add_unsigned(margin),
        )
    }
}

/// Several times quicker than `f64::floor` on a baseline x86-64 build.
#[inline]
pub(crate) fn floor(value: f64) -> i64 {
    let truncated = value as i64;
    truncated.saturating_sub(i64::from(value < truncated as f64))
}
