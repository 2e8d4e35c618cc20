//! Cells of a byte each, with those around them.

/// A rectangle of one generation, with as many more cells on every side as its rule can see.
#[derive(Clone, Copy)]
pub(crate) struct Padded<'a> {
    pub cells: &'a [u8],
    /// The index of its top-left cell.
    pub first: usize,
    pub width: usize,
    pub height: usize,
    pub stride: usize,
}

impl<'a> Padded<'a> {
    #[inline(always)]
    pub fn index(&self, x: usize, y: usize) -> usize {
        self.first + y * self.stride + x
    }

    /// `length` cells eastwards from the one that lies (`dx`, `dy`) from cell (`x`, `y`).
    #[inline(always)]
    pub fn cells_from(
        &self,
        (x, y): (usize, usize),
        (dx, dy): (i32, i32),
        length: usize,
    ) -> &'a [u8] {
        let offset = dy as isize * self.stride as isize + dx as isize;
        &self.cells[self.index(x, y).wrapping_add_signed(offset)..][..length]
    }
}
