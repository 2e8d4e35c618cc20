//! Cells as a quadtree in which equal squares are shared: what a macrocell file and HashLife hold.

mod copy;
mod edit;
mod forest;
mod index;
mod leaf;
mod measure;
#[cfg(test)]
mod tests;

use super::{Cells, TILE, Tile, out_of_reach};
use crate::base::{COORDINATE_LIMIT, Error, Rect, Result};
pub(crate) use forest::{EMPTY, Forest, Id, UNKNOWN};
pub(crate) use leaf::{Leaf, LeafKind};
pub(crate) use measure::Summaries;

const TILE_LEVEL: u32 = TILE.ilog2();
/// The level of the largest quadrants whose cells are all addressable.
const ADDRESSABLE_LEVEL: u32 = COORDINATE_LIMIT.ilog2();

/// Four quadrants that meet at the origin, each `2^level` cells wide and at least a tile.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub forest: Forest,
    pub quadrants: [Id; 4],
    pub level: u32,
}

/// Runs a `walk` that recurses once for each of `levels`. A deep one gets a stack of its own.
pub(crate) fn with_stack<T: Send>(levels: u32, walk: impl FnOnce() -> T + Send) -> T {
    const SHALLOW: u32 = 128;
    /// Several times what a build without optimisation needs.
    const BYTES_PER_LEVEL: usize = 8 << 10;
    if levels <= SHALLOW {
        return walk();
    }
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(levels as usize * BYTES_PER_LEVEL);
        let thread = builder.spawn_scoped(scope, walk).expect("the system can start a thread");
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// A node or leaf, and where it lies.
#[derive(Clone, Copy)]
struct Square {
    id: Id,
    level: u32,
    x: i64,
    y: i64,
}

impl Square {
    fn rect(self) -> Rect {
        Rect::new(self.x, self.y, 1 << self.level, 1 << self.level)
    }

    fn touches(self, rect: Rect) -> bool {
        self.id != EMPTY && !self.rect().intersect(rect).is_empty()
    }

    fn quarters(self, ids: [Id; 4]) -> [Square; 4] {
        let level = self.level - 1;
        std::array::from_fn(|at| {
            let (east, south) = (at as i64 & 1, at as i64 >> 1);
            Square { id: ids[at], level, x: self.x + (east << level), y: self.y + (south << level) }
        })
    }
}

impl Tree {
    /// This leaves room for the largest number of generations that can be asked for.
    pub const MAX_LEVEL: u32 = 4200;

    pub fn new(kind: LeafKind) -> Tree {
        Tree { forest: Forest::new(kind), quadrants: [EMPTY; 4], level: TILE_LEVEL }
    }

    /// The tree of four quadrants of any level, leaves included.
    pub fn from_quadrants(forest: Forest, quadrants: [Id; 4], level: u32) -> Tree {
        let mut tree = Tree { forest, quadrants, level };
        tree.grow_to(TILE_LEVEL);
        tree
    }

    /// Adds empty space around the cells until the quadrants have at least this level.
    pub fn grow_to(&mut self, level: u32) {
        while self.level < level {
            for (at, quadrant) in self.quadrants.iter_mut().enumerate() {
                let mut children = [EMPTY; 4];
                children[3 - at] = *quadrant;
                *quadrant = self.forest.join(children);
            }
            self.level += 1;
        }
    }

    /// Removes as much of the empty space around the cells as it can.
    pub fn shrink(&mut self) {
        let is_hollow = |tree: &Tree, at: usize| {
            let children = tree.forest.children(tree.quadrants[at]);
            (0..4).all(|child| child == 3 - at || children[child] == EMPTY)
        };
        while self.level > TILE_LEVEL && (0..4).all(|at| is_hollow(self, at)) {
            self.quadrants = self.forest.inner(self.quadrants);
            self.level -= 1;
        }
    }

    /// The part of each quadrant that has coordinates.
    fn addressable(&self) -> [Square; 4] {
        let level = self.level.min(ADDRESSABLE_LEVEL);
        let ids = (level..self.level).fold(self.quadrants, |ids, _| self.forest.inner(ids));
        Square { id: UNKNOWN, level: level + 1, x: -1 << level, y: -1 << level }.quarters(ids)
    }

    /// Whether every cell has coordinates.
    pub fn is_addressable(&self) -> bool {
        let limit = COORDINATE_LIMIT.into();
        self.level <= ADDRESSABLE_LEVEL
            || self.exact_bbox().is_none_or(|[x, y, width, height]| {
                -&x <= limit && -&y <= limit && x + width <= limit && y + height <= limit
            })
    }

    /// Calls `visit` for the squares of `level` that touch `rect` and are not empty.
    fn visit(&self, rect: Rect, level: u32, visit: &mut impl FnMut(Square)) {
        for square in self.addressable() {
            self.forest.visit(square, rect, level, visit);
        }
    }

    pub fn get(&self, x: i64, y: i64) -> u8 {
        let (kind, mut state) = (self.forest.kind(), 0);
        self.visit(Rect::new(x, y, 1, 1), kind.level(), &mut |leaf| {
            let (x, y) = ((x - leaf.x) as usize, (y - leaf.y) as usize);
            state = kind.get(self.forest.leaf(leaf.id), x, y);
        });
        state
    }

    /// The cells inside `rect`.
    pub fn read(&self, rect: Rect) -> Cells {
        let mut cells = Cells::default();
        self.visit(rect, TILE_LEVEL, &mut |square| {
            let mut tile = self.forest.tile(square.id);
            if !rect.encloses(square.rect()) {
                tile = tile.masked(square.x, square.y, rect, 0);
            }
            cells.edit_tile(square.x, square.y, |target| *target = tile);
        });
        cells
    }

    /// All the cells; an error if they need more than `max_bytes`, or lack coordinates.
    pub fn flatten(&self, max_bytes: u64) -> Result<Cells> {
        if !self.is_addressable() {
            return Err(out_of_reach());
        }
        let summary = self.summary(&mut Summaries::default());
        let planes = u8::BITS - summary.highest_state.leading_zeros();
        let bytes = summary.tiles.saturating_mul(Tile::bytes(planes as usize) as u64);
        if bytes > max_bytes {
            let (needed, limit) = (bytes.div_ceil(1 << 20), max_bytes >> 20);
            return Err(Error::new(format!(
                "the pattern is too large to hold cell by cell: that takes {needed} MiB or more, \
                 and the limit is {limit} MiB"
            ))
            .help(
                "HashLife on the unbounded plane, and macrocell files (.mc), hold it as a tree",
            ));
        }
        Ok(self.read(Rect::EVERYTHING))
    }
}

impl Forest {
    fn visit(&self, square: Square, rect: Rect, level: u32, visit: &mut impl FnMut(Square)) {
        if !square.touches(rect) {
            return;
        }
        if square.level <= level {
            return visit(square);
        }
        for quarter in square.quarters(self.children(square.id)) {
            self.visit(quarter, rect, level, visit);
        }
    }

    /// The cells of a node that is as large as a tile.
    fn tile(&self, id: Id) -> Tile {
        let (square, mut tile) = (Square { id, level: TILE_LEVEL, x: 0, y: 0 }, Tile::default());
        self.visit(square, square.rect(), self.kind().level(), &mut |leaf| {
            self.kind().draw(self.leaf(leaf.id), &mut tile, leaf.x as usize, leaf.y as usize);
        });
        tile
    }

    fn add_tile(&mut self, tile: &Tile) -> Id {
        self.add_part(tile, TILE_LEVEL, 0, 0)
    }

    fn add_part(&mut self, tile: &Tile, level: u32, x: usize, y: usize) -> Id {
        let side = 1 << level;
        if (y..y + side).all(|row| tile.occupied(row) >> x << (TILE - side) == 0) {
            return EMPTY;
        }
        if level == self.kind().level() {
            return self.add_leaf(self.kind().cut(tile, x, y));
        }
        let children = std::array::from_fn(|at| {
            self.add_part(tile, level - 1, x + at % 2 * side / 2, y + at / 2 * side / 2)
        });
        self.join(children)
    }
}
