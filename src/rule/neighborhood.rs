//! Which cells are a cell's neighbours.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::Lattice;

/// A position relative to a cell. North is `dy = -1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Offset {
    pub dy: i32,
    pub dx: i32,
}

impl Offset {
    pub const CENTER: Offset = Offset::new(0, 0);

    /// The 3x3 block in row order.
    pub const BLOCK: [Offset; 9] = {
        let mut block = [Offset::CENTER; 9];
        let mut index = 0;
        while index < 9 {
            block[index] = Offset::new(index as i32 % 3 - 1, index as i32 / 3 - 1);
            index += 1;
        }
        block
    };

    /// The cells of a 2x2 block from its top-left one, in row order.
    pub const CORNERS: [Offset; 4] =
        [Offset::new(0, 0), Offset::new(1, 0), Offset::new(0, 1), Offset::new(1, 1)];

    pub const fn new(dx: i32, dy: i32) -> Offset {
        Offset { dx, dy }
    }

    /// See [`Lattice::moved`].
    pub fn moved(self, lattice: Lattice, reflects: bool, turns: usize) -> Offset {
        let [dx, dy] = lattice.moved([self.dx.into(), self.dy.into()], reflects, turns);
        Offset::new(dx as i32, dy as i32)
    }

    /// Upside down if `is_upturned`.
    pub fn upturned(self, is_upturned: bool) -> Offset {
        Offset::new(self.dx, if is_upturned { -self.dy } else { self.dy })
    }

    /// How far away it is, along either axis.
    pub fn reach(self) -> u32 {
        self.dx.unsigned_abs().max(self.dy.unsigned_abs())
    }
}

/// The neighbours from `first` to `last` in row `dy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub dy: i32,
    pub first: i32,
    pub last: i32,
}

/// A set of offsets. The cell itself is never among them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Neighborhood {
    spans: Arc<[Span]>,
    size: usize,
    range: u32,
}

impl Neighborhood {
    pub const MAX_RANGE: u32 = 500;

    /// The offsets within `range` for which `contains(dx, dy)` holds.
    pub fn from_fn(range: u32, mut contains: impl FnMut(i32, i32) -> bool) -> Self {
        let reach = range as i32;
        let mut spans: Vec<Span> = Vec::new();
        for dy in -reach..=reach {
            for dx in (-reach..=reach).filter(|&dx| (dx, dy) != (0, 0) && contains(dx, dy)) {
                match spans.last_mut() {
                    Some(span) if span.dy == dy && span.last + 1 == dx => span.last = dx,
                    _ => spans.push(Span { dy, first: dx, last: dx }),
                }
            }
        }
        let size = spans.iter().map(|span| (span.last - span.first + 1) as usize).sum();
        let farthest = spans
            .iter()
            .flat_map(|span| [span.dy, span.first, span.last])
            .map(i32::unsigned_abs)
            .max();
        Neighborhood { spans: spans.into(), size, range: farthest.unwrap_or(1) }
    }

    /// These offsets, without the cell itself.
    pub fn from_offsets(offsets: impl IntoIterator<Item = Offset>) -> Self {
        let offsets: FxHashSet<Offset> = offsets.into_iter().collect();
        let range = offsets.iter().map(|offset| offset.reach()).max().unwrap_or(1);
        Self::from_fn(range, |dx, dy| offsets.contains(&Offset::new(dx, dy)))
    }

    pub fn moore(range: u32) -> Self {
        Self::from_fn(range, |_, _| true)
    }

    pub fn along_a_row(range: u32) -> Self {
        Self::from_fn(range, |_, dy| dy == 0)
    }

    pub fn von_neumann(range: u32) -> Self {
        Self::from_fn(range, |dx, dy| dx.unsigned_abs() + dy.unsigned_abs() <= range)
    }

    /// A hexagon on the square grid, which lacks the north-east and south-west corners.
    pub fn hex(range: u32) -> Self {
        Self::from_fn(range, |dx, dy| dx.abs_diff(dy) <= range)
    }

    pub fn circular(range: u32) -> Self {
        Self::from_fn(range, |dx, dy| (dx * dx + dy * dy) as u32 <= range * range + range)
    }

    /// The triangles within `range` corners of one that points down. They reach twice as far in x.
    pub fn triangular(range: u32) -> Self {
        let range = range as i32;
        Self::from_fn(2 * range as u32, |dx, dy| {
            dy.abs() <= range && dx.abs() <= 2 * range - if dy < 0 { -1 - dy } else { dy }
        })
    }

    /// North, west and south-east: every other direction among hexagons.
    pub fn tripod(range: u32) -> Self {
        Self::from_fn(range, |dx, dy| if dx == dy { dx > 0 } else { dx.max(dy) == 0 })
    }

    pub fn upside_down(&self) -> Self {
        Self::from_offsets(self.offsets().map(|offset| offset.upturned(true)))
    }

    /// With all that an upturned cell sees too.
    pub fn either_way_up(&self) -> Self {
        Self::from_offsets(self.offsets().flat_map(|offset| [offset, offset.upturned(true)]))
    }

    /// The lattice that its shape implies.
    pub fn lattice(&self) -> Lattice {
        let has_the_size = self.size == (3 * self.range * (self.range + 1)) as usize;
        if has_the_size && *self == Self::hex(self.range) { Lattice::Hex } else { Lattice::Square }
    }

    /// Whether its spans are so short that adding cell by cell beats running sums, and few enough
    /// for that to be written out.
    pub fn is_scattered(&self) -> bool {
        self.size <= (4 * self.spans.len()).min(6000)
    }

    pub fn is_a_square(&self) -> bool {
        self.size + 1 == (2 * self.range as usize + 1).pow(2)
    }

    /// The number of neighbours.
    pub fn size(&self) -> usize {
        self.size
    }

    /// At least 1.
    pub fn range(&self) -> u32 {
        self.range
    }

    /// The neighbours as horizontal runs, in row order.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// The neighbours in row order.
    pub fn offsets(&self) -> impl Iterator<Item = Offset> + '_ {
        self.spans
            .iter()
            .flat_map(|span| (span.first..=span.last).map(|dx| Offset::new(dx, span.dy)))
    }

    /// The one at this place among [`offsets`](Self::offsets).
    pub fn nth(&self, mut place: usize) -> Option<Offset> {
        self.spans().iter().find_map(|span| {
            let length = (span.last - span.first) as usize + 1;
            let found = (place < length).then(|| Offset::new(span.first + place as i32, span.dy));
            place = place.saturating_sub(length);
            found
        })
    }

    pub fn contains(&self, offset: Offset) -> bool {
        let after =
            self.spans.partition_point(|span| (span.dy, span.first) <= (offset.dy, offset.dx));
        self.spans[..after]
            .last()
            .is_some_and(|span| span.dy == offset.dy && offset.dx <= span.last)
    }
}
