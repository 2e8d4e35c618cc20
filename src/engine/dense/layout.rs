//! Where the cells of a grid are among the bits of its vectors.
//!
//! Neighbouring cells are the same bit of neighbouring vectors, so that kernels never shift. A line
//! of `positions` vectors holds a row with cell `x` at position `x % positions`, bit
//! `x / positions`. Each lane of those vectors is another row: row `y` is line `y % lines`, lane
//! `y / lines`. Every line has a ghost position at each end, and there are ghost lines above and
//! below. Bits that stand for no cell hold anything.

use crate::base::Rect;
use crate::kernel::circuit::Orientation;

/// The most generations in one pass over the grid.
pub(super) const MAX_DEPTH: usize = 16;
/// Up to this size both generations stay in a near cache, and deeper passes only add overhead.
const CACHED_BITS: usize = 1 << 21;
/// Rows shorter than this spend much of their time at their ends.
const NARROW: usize = 768;

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    /// With `Columns`, the grid is stored with x and y exchanged. The other fields, and the
    /// coordinates that methods take, are as stored.
    pub orientation: Orientation,
    pub width: usize,
    pub height: usize,
    pub planes: usize,
    pub lanes: usize,
    pub positions: usize,
    pub lines: usize,
    /// The ghost lines on each side, which is the most generations in one pass.
    pub depth: usize,
}

/// One bit of plane 0. The same bit of plane `p` is `p * lanes` words on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub word: usize,
    pub bit: u32,
}

impl Layout {
    /// A tall, narrow grid is laid on its side.
    pub fn orientation_for(width: usize, height: usize) -> Orientation {
        if width < NARROW && height >= 2 * width { Orientation::Columns } else { Orientation::Rows }
    }

    pub fn new(
        width: usize,
        height: usize,
        planes: usize,
        lanes: usize,
        is_skewed: bool,
    ) -> Layout {
        let orientation = Layout::orientation_for(width, height);
        let (width, height) =
            if orientation == Orientation::Rows { (width, height) } else { (height, width) };
        let lines = height.div_ceil(lanes);
        // A pass recomputes about `depth` ghost lines a generation. Beyond a twisted edge the rule
        // would have to be mirrored too, so there they are fetched anew each generation.
        let is_cached = (width * height).saturating_mul(planes) <= CACHED_BITS;
        let depth = if is_skewed || is_cached { 1 } else { (lines / 64).clamp(1, MAX_DEPTH) };
        Layout {
            orientation,
            width,
            height,
            planes,
            lanes,
            positions: width.div_ceil(64),
            lines,
            depth,
        }
    }

    /// Grid coordinates as stored, or the other way round.
    pub fn oriented<T>(&self, x: T, y: T) -> (T, T) {
        if self.orientation == Orientation::Rows { (x, y) } else { (y, x) }
    }

    pub fn oriented_rect(&self, rect: Rect) -> Rect {
        let ((x, y), (width, height)) =
            (self.oriented(rect.x, rect.y), self.oriented(rect.width, rect.height));
        Rect::new(x, y, width, height)
    }

    #[inline(always)]
    pub fn line_vectors(&self) -> usize {
        (self.positions + 2) * self.planes
    }

    #[inline(always)]
    pub fn line_words(&self) -> usize {
        self.line_vectors() * self.lanes
    }

    /// The words of one generation.
    pub fn words(&self) -> u128 {
        self.line_words() as u128 * (self.lines + 2 * self.depth) as u128
    }

    /// The first word of a line; ghost lines are those below 0, and from `lines` on.
    #[inline(always)]
    pub fn line_start(&self, line: isize) -> usize {
        self.depth.wrapping_add_signed(line) * self.line_words()
    }

    /// The word of row `y` at the ghost position that starts its line.
    #[inline]
    pub fn row_start(&self, y: usize) -> usize {
        self.line_start((y % self.lines) as isize) + y / self.lines
    }

    /// Where column `x`, from -1 to `width`, is relative to the start of its row.
    #[inline]
    pub fn column(&self, x: isize) -> Place {
        let (position, bit) = match usize::try_from(x) {
            Err(_) => (0, 0),
            Ok(x) if x == self.width => ((x - 1) % self.positions + 2, (x - 1) / self.positions),
            Ok(x) => (x % self.positions + 1, x / self.positions),
        };
        Place { word: position * self.planes * self.lanes, bit: bit as u32 }
    }

    #[inline]
    pub fn place(&self, x: usize, y: usize) -> Place {
        let Place { word, bit } = self.column(x as isize);
        Place { word: self.row_start(y) + word, bit }
    }

    /// The bits at `position`, counted without the ghost, that stand for columns before `end`.
    #[inline]
    pub fn columns_before(&self, position: usize, end: usize) -> u64 {
        !u64::MAX.unbounded_shl(end.saturating_sub(position).div_ceil(self.positions) as u32)
    }

    /// Each line and lane where row `y`, which may lie beyond the grid, is kept or has a ghost.
    pub fn copies_of_row(
        &self,
        y: isize,
        depth: usize,
    ) -> impl Iterator<Item = (isize, usize)> + use<> {
        let (lines, depth) = (self.lines as isize, depth as isize);
        (0..self.lanes)
            .map(move |lane| (y - lane as isize * lines, lane))
            .filter(move |(line, _)| (-depth..lines + depth).contains(line))
    }

    #[inline]
    pub fn get(&self, words: &[u64], Place { word, bit }: Place) -> u8 {
        (0..self.planes)
            .map(|plane| ((words[word + plane * self.lanes] >> bit & 1) as u8) << plane)
            .sum()
    }

    #[inline]
    pub fn set(&self, words: &mut [u64], Place { word, bit }: Place, state: u8) {
        for plane in 0..self.planes {
            let word = &mut words[word + plane * self.lanes];
            *word = *word & !(1 << bit) | u64::from(state >> plane & 1) << bit;
        }
    }
}
