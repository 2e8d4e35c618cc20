//! Drawing on a tree, and erasing from it.

use rustc_hash::FxHashMap;

use super::{EMPTY, Forest, Id, Square, TILE_LEVEL, Tree};
use crate::base::Rect;
use crate::cells::{Cells, Tile};

type Placed<'a> = (i64, i64, &'a Tile);

impl Tree {
    /// Copies the cells that are not in state 0 over the tree's.
    pub fn overlay(&mut self, cells: &Cells) {
        let mut tiles: Vec<Placed> = cells.tiles().collect();
        let magnitude = |coordinate: i64| coordinate.max(!coordinate);
        let reach = tiles.iter().fold(0, |all, &(x, y, _)| all | magnitude(x) | magnitude(y));
        self.grow_to(i64::BITS - reach.leading_zeros());
        let groups = by_quarter(&mut tiles, 0, 0);
        let mut groups = groups.into_iter();
        self.edit(|forest, square| forest.overlay(square, groups.next().unwrap_or_default()));
    }

    /// Puts the cells of `rect` in state 0. [`Rect::EVERYTHING`] takes those beyond it too.
    pub fn erase(&mut self, rect: Rect) {
        if rect.encloses(Rect::EVERYTHING) {
            self.quadrants = [EMPTY; 4];
        }
        let mut known = FxHashMap::default();
        self.edit(|forest, square| forest.erase(square, rect, &mut known));
    }

    /// Replaces the addressable part of each quadrant, in order.
    fn edit(&mut self, mut replace: impl FnMut(&mut Forest, Square) -> Id) {
        for (at, square) in self.addressable().into_iter().enumerate() {
            let mut path = Vec::new();
            (square.level..self.level).fold(self.quadrants[at], |node, _| {
                path.push(self.forest.children(node));
                self.forest.children(node)[3 - at]
            });
            let replaced = replace(&mut self.forest, square);
            self.quadrants[at] = path.into_iter().rfold(replaced, |inner, mut children| {
                children[3 - at] = inner;
                self.forest.join(children)
            });
        }
    }
}

/// Sorts the tiles into the four quarters that meet at (`x`, `y`).
fn by_quarter<'a, 'b>(tiles: &'a mut [Placed<'b>], x: i64, y: i64) -> [&'a mut [Placed<'b>]; 4] {
    tiles.sort_unstable_by_key(|tile| (tile.1 >= y, tile.0 >= x));
    let (north, south) = tiles.split_at_mut(tiles.partition_point(|tile| tile.1 < y));
    let [(nw, ne), (sw, se)] =
        [north, south].map(|half| half.split_at_mut(half.partition_point(|tile| tile.0 < x)));
    [nw, ne, sw, se]
}

impl Forest {
    fn overlay(&mut self, square: Square, tiles: &mut [Placed]) -> Id {
        match tiles {
            [] => square.id,
            [(.., tile)] if square.level == TILE_LEVEL => {
                let mut merged = self.tile(square.id);
                merged.overlay(tile);
                self.add_tile(&merged)
            }
            _ => {
                let quarters = square.quarters(self.children(square.id));
                let groups = by_quarter(tiles, quarters[3].x, quarters[3].y);
                let children = std::array::from_fn(|at| self.overlay(quarters[at], groups[at]));
                self.join(children)
            }
        }
    }

    /// `known` keeps a long edge through a repetitive pattern from costing its length.
    fn erase(&mut self, square: Square, rect: Rect, known: &mut FxHashMap<(Id, Rect), Id>) -> Id {
        if !square.touches(rect) {
            return square.id;
        }
        let part = square.rect().intersect(rect);
        if part == square.rect() {
            return EMPTY;
        }
        let key = (square.id, Rect { x: part.x - square.x, y: part.y - square.y, ..part });
        if let Some(&erased) = known.get(&key) {
            return erased;
        }
        let erased = if square.level == TILE_LEVEL {
            self.add_tile(&self.tile(square.id).masked(square.x, square.y, rect, u64::MAX))
        } else {
            let quarters = square.quarters(self.children(square.id));
            let children = quarters.map(|quarter| self.erase(quarter, rect, known));
            self.join(children)
        };
        known.insert(key, erased);
        erased
    }
}
