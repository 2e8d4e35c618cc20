//! The shape of a universe: its size, and how its edges are joined.

mod suffix;

use super::{Error, Rect, Result};

/// The most cells along a finite side.
pub(crate) const MAX_SIDE: u64 = 2_000_000_000;

/// How the edges of a grid are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// Opposite edges are joined.
    Torus,
    /// Beyond the edges every cell is in state 0.
    Plane,
    /// Opposite edges are joined, one pair with a twist.
    Klein,
    /// Opposite edges are joined, both pairs with a twist.
    Cross,
    /// The top edge is joined to the left, and the bottom edge to the right.
    Sphere,
    /// There are no edges.
    Unbounded,
}

impl Topology {
    pub(crate) const ALL: [Topology; 6] =
        [Self::Torus, Self::Plane, Self::Klein, Self::Cross, Self::Sphere, Self::Unbounded];

    /// The name that configs and JSON use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Torus => "torus",
            Self::Plane => "plane",
            Self::Klein => "klein",
            Self::Cross => "cross",
            Self::Sphere => "sphere",
            Self::Unbounded => "unbounded",
        }
    }
}

/// A topology and a size. Along a finite side, cells count from 0.
///
/// ```
/// use rulelab::{Grid, Topology};
/// let grid = Grid::new(Topology::Torus, 80, 60)?;
/// assert_eq!(grid.width(), Some(80));
/// assert_eq!(Grid::UNBOUNDED.width(), None);
/// # Ok::<(), rulelab::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    topology: Topology,
    /// Width and height; 0 is infinite.
    size: [u64; 2],
    /// Whether x, and y, is mirrored on crossing the edges that run along it.
    pub(crate) mirrored: [bool; 2],
    /// How far x, and y, moves on crossing the edges that run along it.
    pub(crate) shift: [i64; 2],
}

impl Grid {
    /// The infinite plane.
    pub const UNBOUNDED: Grid =
        Grid { topology: Topology::Unbounded, size: [0; 2], mirrored: [false; 2], shift: [0; 2] };

    /// A grid of `width` x `height` cells. On a torus or a plane a side of 0 is infinite. A Klein
    /// bottle gets its twist on the top and bottom edges.
    pub fn new(topology: Topology, width: u64, height: u64) -> Result<Grid> {
        let name = topology.name();
        let may_be_infinite = matches!(topology, Topology::Torus | Topology::Plane);
        if topology == Topology::Unbounded || (may_be_infinite && width == 0 && height == 0) {
            return Ok(Grid::UNBOUNDED);
        }
        if width.max(height) > MAX_SIDE {
            return Err(Error::new(format!(
                "a grid of {width}x{height} is too large: a side is at most {MAX_SIDE}"
            )));
        }
        if width.min(height) == 0 && !may_be_infinite {
            return Err(Error::new(format!("a {name} grid cannot have an infinite side")));
        }
        if topology == Topology::Sphere && width != height {
            return Err(Error::new(format!("a sphere must be square, not {width}x{height}")));
        }
        let mirrored =
            [matches!(topology, Topology::Klein | Topology::Cross), topology == Topology::Cross];
        Ok(Grid { topology, size: [width, height], mirrored, shift: [0; 2] })
    }

    /// How the edges are joined.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The number of columns, unless it is infinite.
    pub fn width(&self) -> Option<u64> {
        Some(self.size[0]).filter(|&side| side > 0)
    }

    /// The number of rows, unless it is infinite.
    pub fn height(&self) -> Option<u64> {
        Some(self.size[1]).filter(|&side| side > 0)
    }

    /// Width and height, if both are finite.
    pub(crate) fn dims(&self) -> Option<(u64, u64)> {
        self.width().zip(self.height())
    }

    /// The same joins, with their twist and shift, at another size.
    pub(crate) fn resized(&self, width: u64, height: u64) -> Result<Grid> {
        let plain = Grid::new(self.topology, width, height)?;
        Grid { mirrored: self.mirrored, ..plain }.shifted(self.shift)
    }

    /// With the shift that `shift` amounts to on these edges.
    fn shifted(mut self, shift: [i64; 2]) -> Result<Grid> {
        let axis = match shift {
            [0, 0] => return Ok(self),
            [_, 0] => 0,
            [0, _] => 1,
            _ => return Err(Error::new("only one pair of edges can be shifted")),
        };
        if self.dims().is_none() {
            return Err(Error::new("a grid with an infinite side cannot be shifted"));
        }
        let side = self.size[axis] as i64;
        self.shift[axis] = match self.topology {
            Topology::Torus => shift[axis] % side,
            // A shift only moves the mirror line: onto a cell, or between two. An odd side has both.
            Topology::Klein if self.mirrored[axis] => {
                i64::from(side % 2 == 0 && shift[axis] % side != 0)
            }
            Topology::Klein => {
                return Err(Error::new("a Klein bottle can be shifted only on its twisted edges"));
            }
            _ => return Err(Error::new("only a torus or a Klein bottle can be shifted")),
        };
        Ok(self)
    }

    /// Golly's coordinates of the cell (0, 0): it centres each finite side on 0.
    pub(crate) fn golly_origin(&self) -> (i64, i64) {
        (-(self.size[0] as i64 / 2), -(self.size[1] as i64 / 2))
    }

    /// Whether a rule that looks `range` cells away has a meaning on this grid.
    pub(crate) fn check_range(&self, range: u32) -> Result<()> {
        if self.topology == Topology::Sphere && range > 1 {
            return Err(Error::new(format!(
                "a rule of range {range} has no meaning on a sphere, whose corners are defined \
                 only for range 1"
            ))
            .help("use a torus, a plane, a Klein bottle or a cross-surface"));
        }
        Ok(())
    }

    /// Whether a triangle beyond an edge is the way up that it would be without the edge.
    pub(crate) fn joins_triangles(&self) -> bool {
        let is_kept = |(x, y): (i64, i64)| {
            self.resolve(x, y).is_none_or(|(own_x, own_y)| (x ^ y ^ own_x ^ own_y) & 1 == 0)
        };
        // Across a mirrored side, up and down trade places too.
        self.topology != Topology::Sphere
            && is_kept((0, -1))
            && is_kept((-1, 0)) != self.mirrored[1]
    }

    /// Every cell of the grid.
    pub(crate) fn rect(&self) -> Rect {
        let side =
            |size| if size == 0 { (Rect::EVERYTHING.x, Rect::EVERYTHING.width) } else { (0, size) };
        let ((x, width), (y, height)) = (side(self.size[0]), side(self.size[1]));
        Rect::new(x, y, width, height)
    }

    /// Whether any edges are joined with a twist, a shift or a turn.
    pub(crate) fn is_skewed(&self) -> bool {
        self.topology == Topology::Sphere || self.mirrored != [false; 2] || self.shift != [0; 2]
    }

    /// The cell of the grid that stands at (`x`, `y`), which may lie beyond an edge. `None` is the
    /// emptiness around a plane. A sphere is defined only one cell past its edges.
    pub(crate) fn resolve(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        match self.topology {
            Topology::Plane | Topology::Unbounded => self.rect().contains(x, y).then_some((x, y)),
            Topology::Sphere => Some(self.resolve_on_sphere(x, y)),
            Topology::Torus | Topology::Klein | Topology::Cross => {
                let skewed = [self.skew(0, x, y), self.skew(1, y, x)];
                let wrap = |axis: usize| match self.size[axis] {
                    0 => skewed[axis],
                    side => skewed[axis].rem_euclid(side as i64),
                };
                Some((wrap(0), wrap(1)))
            }
        }
    }

    /// Where the coordinate `along` of `axis` ends up after the edge crossings that `across` makes.
    fn skew(&self, axis: usize, along: i64, across: i64) -> i64 {
        if !self.mirrored[axis] && self.shift[axis] == 0 {
            return along;
        }
        let side = self.size[axis] as i64;
        let crossings = across.div_euclid(self.size[1 - axis] as i64);
        match (self.mirrored[axis], crossings % 2 != 0) {
            // As Golly runs it. The picture in its help shifts the other way.
            (true, true) => side - 1 - along - self.shift[axis],
            (true, false) => along,
            (false, _) => along + crossings % side * (self.shift[axis] % side),
        }
    }

    fn resolve_on_sphere(&self, x: i64, y: i64) -> (i64, i64) {
        let last = self.size[0] as i64 - 1;
        let (inner_x, inner_y) = (x.clamp(0, last), y.clamp(0, last));
        // Across an edge the axes swap; beyond a corner lies the corner itself.
        if (x == inner_x) == (y == inner_y) { (inner_x, inner_y) } else { (inner_y, inner_x) }
    }
}
