//! Copying a tree into a forest of its own: as it is, with other leaves, or moved.

use rustc_hash::FxHashMap;

use super::{EMPTY, Forest, Id, LeafKind, TILE_LEVEL, Tree, with_stack};
use crate::base::{Error, Result};

/// Moving a tree by less than its squares' size makes a square for each distinct meeting of four.
/// In real patterns that is a few for each old one; a crafted file can have far more.
const MAX_GROWTH: usize = 64;
const GROWTH_ALLOWANCE: usize = 1 << 20;

impl Tree {
    /// The same cells, without the squares that are no longer part of them.
    pub fn copied(&self, kind: LeafKind) -> Tree {
        let mut copy =
            Copy { from: &self.forest, to: Forest::new(kind), known: Default::default() };
        let quadrants =
            with_stack(self.level, || self.quadrants.map(|id| copy.square(id, self.level)));
        let mut tree = Tree { forest: copy.to, quadrants, level: self.level };
        tree.shrink();
        tree
    }

    /// Moved `dx` cells to the right and `dy` down.
    pub fn translated(&self, dx: i64, dy: i64) -> Result<Tree> {
        let mut padded = self.clone();
        let distance = dx.unsigned_abs() | dy.unsigned_abs();
        padded.grow_to(self.level.max(u64::BITS - distance.leading_zeros()) + 1);
        let mut shift = Shift {
            from: &padded.forest,
            to: Forest::new(self.forest.kind()),
            known: FxHashMap::default(),
            x: -i128::from(dx),
            y: -i128::from(dy),
            budget: GROWTH_ALLOWANCE + MAX_GROWTH * self.forest.squares(),
        };
        // The new quadrants are windows on the old ones, amid empty space.
        let old = |column: i32, row: i32| match (column, row) {
            (0..2, 0..2) => padded.quadrants[(2 * row + column) as usize],
            _ => EMPTY,
        };
        let quadrant = |at: i32| {
            let (x, y) = (at % 2 - i32::from(dx > 0), at / 2 - i32::from(dy > 0));
            shift.window([old(x, y), old(x + 1, y), old(x, y + 1), old(x + 1, y + 1)], padded.level)
        };
        let quadrants = with_stack(padded.level, || [0, 1, 2, 3].map(quadrant));
        if shift.known.len() > shift.budget {
            return Err(Error::new("the pattern's tree is too irregular to be moved into place"));
        }
        let mut tree = Tree { forest: shift.to, quadrants, level: padded.level };
        tree.shrink();
        Ok(tree)
    }
}

struct Copy<'a> {
    from: &'a Forest,
    to: Forest,
    known: FxHashMap<Id, Id>,
}

impl Copy<'_> {
    fn square(&mut self, id: Id, level: u32) -> Id {
        if id == EMPTY {
            return EMPTY;
        }
        if let Some(&copy) = self.known.get(&id) {
            return copy;
        }
        let converts = self.from.kind() != self.to.kind();
        let copy = if converts && level == TILE_LEVEL {
            self.to.add_tile(&self.from.tile(id))
        } else if level == self.to.kind().level() {
            self.to.add_leaf(*self.from.leaf(id))
        } else {
            let children = self.from.children(id).map(|child| self.square(child, level - 1));
            self.to.join(children)
        };
        self.known.insert(id, copy);
        copy
    }
}

struct Shift<'a> {
    from: &'a Forest,
    to: Forest,
    known: FxHashMap<[Id; 4], Id>,
    /// Where a window starts within its block, modulo the window's side.
    x: i128,
    y: i128,
    budget: usize,
}

impl Shift<'_> {
    /// The window on a block of four squares of `level`, which is as large as one of them.
    fn window(&mut self, mut block: [Id; 4], level: u32) -> Id {
        // What the window does not reach must not tell two blocks apart.
        if self.x.trailing_zeros() >= level.min(127) {
            (block[1], block[3]) = (EMPTY, EMPTY);
        }
        if self.y.trailing_zeros() >= level.min(127) {
            (block[2], block[3]) = (EMPTY, EMPTY);
        }
        if block == [EMPTY; 4] || self.known.len() > self.budget {
            return EMPTY;
        }
        if let Some(&window) = self.known.get(&block) {
            return window;
        }
        let window = if level == self.to.kind().level() {
            self.leaf_window(block, level)
        } else {
            let mut children = [EMPTY; 4];
            for (at, child) in children.iter_mut().enumerate() {
                *child = self.window(self.block_within(block, level, at), level - 1);
            }
            self.to.join(children)
        };
        self.known.insert(block, window);
        window
    }

    /// The block of half the size that holds one quarter of the window.
    fn block_within(&self, block: [Id; 4], level: u32, quarter: usize) -> [Id; 4] {
        let half = |offset: i128| (offset >> (level - 1).min(127) & 1) as usize;
        std::array::from_fn(|at| {
            let x = half(self.x) + quarter % 2 + at % 2;
            let y = half(self.y) + quarter / 2 + at / 2;
            self.from.children(block[y / 2 * 2 + x / 2])[y % 2 * 2 + x % 2]
        })
    }

    fn leaf_window(&mut self, block: [Id; 4], level: u32) -> Id {
        let [x, y] = [self.x, self.y].map(|offset| offset.rem_euclid(1 << level) as usize);
        self.to.add_leaf(self.to.kind().window(block.map(|id| self.from.leaf(id)), x, y))
    }
}
