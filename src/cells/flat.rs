//! Any finite set of cells, as bit planes in square tiles. Engines exchange regions in this form.

use std::collections::BTreeMap;

use crate::base::Rect;
use crate::base::set_bits;

/// The side of a tile: one word a row.
pub(crate) const TILE: usize = 64;
const SIDE: i64 = TILE as i64;

/// Bit `x` of `planes[p][y]` is bit `p` of the state of cell (`x`, `y`). Missing planes are 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tile {
    pub planes: Vec<[u64; TILE]>,
}

impl Tile {
    /// Roughly the memory that a tile of this many planes takes in [`Cells`].
    pub const fn bytes(planes: usize) -> usize {
        64 + planes * size_of::<[u64; TILE]>()
    }

    pub fn get(&self, x: usize, y: usize) -> u8 {
        self.planes.iter().rev().fold(0, |state, plane| state << 1 | (plane[y] >> x & 1) as u8)
    }

    /// The cells of row `y` that are not in state 0.
    pub fn occupied(&self, y: usize) -> u64 {
        self.planes.iter().fold(0, |row, plane| row | plane[y])
    }

    pub fn plane_mut(&mut self, plane: usize) -> &mut [u64; TILE] {
        if self.planes.len() <= plane {
            self.planes.reserve_exact(plane + 1 - self.planes.len());
            self.planes.resize(plane + 1, [0; TILE]);
        }
        &mut self.planes[plane]
    }

    /// Puts the cells `mask` of row `y` in `state`.
    fn paint(&mut self, y: usize, mask: u64, state: u8) {
        self.planes.iter_mut().for_each(|plane| plane[y] &= !mask);
        for plane in set_bits(state.into()) {
            self.plane_mut(plane)[y] |= mask;
        }
    }

    /// Copies the cells of `source` that are not in state 0 over these.
    pub(crate) fn overlay(&mut self, source: &Tile) {
        for plane in &mut self.planes {
            (0..TILE).for_each(|row| plane[row] &= !source.occupied(row));
        }
        for (plane, rows) in source.planes.iter().enumerate() {
            self.plane_mut(plane).iter_mut().zip(rows).for_each(|(target, row)| *target |= row);
        }
    }

    /// The part of the tile at (`x`, `y`) that is inside `rect`, or outside if `invert` is all ones.
    pub(crate) fn masked(&self, x: i64, y: i64, rect: Rect, invert: u64) -> Tile {
        let columns = column_mask(x, rect.x, rect.right());
        let rows = column_mask(y, rect.y, rect.bottom());
        let mask = |row: usize| (columns * (rows >> row & 1)) ^ invert;
        let masked = |plane: &[u64; TILE]| std::array::from_fn(|row| plane[row] & mask(row));
        Tile { planes: self.planes.iter().map(masked).collect() }
    }

    /// Drops empty planes from the top, and says whether any cell is left.
    fn trim(&mut self) -> bool {
        while self.planes.pop_if(|plane| *plane == [0; TILE]).is_some() {}
        !self.planes.is_empty()
    }
}

/// The bits of a word starting at column `x` that stand for the columns from `left` to before `right`.
pub(crate) fn column_mask(x: i64, left: i64, right: i64) -> u64 {
    let below =
        |column: i64| !u64::MAX.unbounded_shl(column.saturating_sub(x).clamp(0, SIDE) as u32);
    below(right) & !below(left)
}

/// Cells at addressable positions; all others are in state 0.
///
/// No tile is empty or has an empty top plane, so equal sets of cells compare and hash equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Cells {
    /// By the row, then the column, of the tile's top-left cell.
    tiles: BTreeMap<(i64, i64), Tile>,
}

fn split(coordinate: i64) -> (i64, usize) {
    (coordinate & -SIDE, (coordinate & (SIDE - 1)) as usize)
}

impl Cells {
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn get(&self, x: i64, y: i64) -> u8 {
        let ((left, column), (top, row)) = (split(x), split(y));
        self.tile(left, top).map_or(0, |tile| tile.get(column, row))
    }

    pub fn set(&mut self, x: i64, y: i64, state: u8) {
        self.set_run(x, y, 1, state);
    }

    /// Puts `length` cells, from (`x`, `y`) eastwards, in `state`.
    pub fn set_run(&mut self, x: i64, y: i64, length: u64, state: u8) {
        let (right, (top, row)) = (x.saturating_add_unsigned(length), split(y));
        for left in (split(x).0..right).step_by(TILE) {
            self.edit_tile(left, top, |tile| tile.paint(row, column_mask(left, x, right), state));
        }
    }

    /// The tile whose top-left cell is (`x`, `y`), both multiples of [`TILE`].
    pub fn tile(&self, x: i64, y: i64) -> Option<&Tile> {
        self.tiles.get(&(y, x))
    }

    /// Changes the tile whose top-left cell is (`x`, `y`), both multiples of [`TILE`].
    pub fn edit_tile(&mut self, x: i64, y: i64, edit: impl FnOnce(&mut Tile)) {
        let tile = self.tiles.entry((y, x)).or_default();
        edit(tile);
        if !tile.trim() {
            self.tiles.remove(&(y, x));
        }
    }

    /// Each tile with the x and y of its top-left cell, in row order.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (i64, i64, &Tile)> {
        self.tiles.iter().map(|(&(y, x), tile)| (x, y, tile))
    }

    /// The tiles that touch `rect`.
    pub fn tiles_in(&self, rect: Rect) -> impl Iterator<Item = (i64, i64, &Tile)> {
        let rows = self.tiles.range((split(rect.y).0, i64::MIN)..(rect.bottom(), i64::MIN));
        rows.map(|(&(y, x), tile)| (x, y, tile))
            .filter(move |&(x, ..)| x + SIDE > rect.x && x < rect.right())
    }

    /// Adds the set bits of up to 64 `rows`, whose top-left cell is (`x`, `y`), to one plane.
    pub fn add_rows(&mut self, plane: usize, x: i64, y: i64, rows: &[u64]) {
        let ((left, column), (top, row)) = (split(x), split(y));
        let (upper, lower) = rows.split_at(rows.len().min(TILE - row));
        for (top, row, rows) in [(top, row, upper), (top + SIDE, 0, lower)] {
            for (left, shift) in [(left, 0), (left + SIDE, TILE)] {
                let part = |word: &u64| (u128::from(*word) << column >> shift) as u64;
                if rows.iter().any(|word| part(word) != 0) {
                    let target = self.tiles.entry((top, left)).or_default().plane_mut(plane);
                    target[row..]
                        .iter_mut()
                        .zip(rows)
                        .for_each(|(target, word)| *target |= part(word));
                }
            }
        }
    }

    /// Every cell that is not in state 0, as x, y and state, tile by tile.
    pub fn iter(&self) -> impl Iterator<Item = (i64, i64, u8)> {
        self.tiles().flat_map(|(left, top, tile)| {
            (0..TILE).flat_map(move |y| {
                set_bits(tile.occupied(y))
                    .map(move |x| (left + x as i64, top + y as i64, tile.get(x, y)))
            })
        })
    }

    pub fn population(&self) -> u64 {
        let rows = self.tiles.values().flat_map(|tile| (0..TILE).map(|y| tile.occupied(y)));
        rows.map(|row| u64::from(row.count_ones())).sum()
    }

    pub fn bbox(&self) -> Option<Rect> {
        let tight = |(x, y, tile): (i64, i64, &Tile)| {
            let columns = (0..TILE).fold(0, |all, row| all | tile.occupied(row));
            let rows =
                (0..TILE).fold(0u64, |all, row| all | u64::from(tile.occupied(row) != 0) << row);
            let first = |start: i64, bits: u64| start + i64::from(bits.trailing_zeros());
            let end = |start: i64, bits: u64| start + SIDE - i64::from(bits.leading_zeros());
            Rect::between(first(x, columns), first(y, rows), end(x, columns), end(y, rows))
        };
        self.tiles().map(tight).reduce(Rect::union)
    }

    pub fn highest_state(&self) -> u8 {
        let in_row = |tile: &Tile, y: usize| {
            let narrow = |(state, cells): (u8, u64), plane: &[u64; TILE]| match cells & plane[y] {
                0 => (state << 1, cells),
                higher => (state << 1 | 1, higher),
            };
            tile.planes.iter().rev().fold((0, u64::MAX), narrow).0
        };
        let in_tile = |tile: &Tile| match tile.planes.len() {
            1 => 1,
            _ => (0..TILE).map(|y| in_row(tile, y)).fold(0, u8::max),
        };
        self.tiles.values().map(in_tile).fold(0, u8::max)
    }

    /// Moved by (`dx`, `dy`). The caller makes sure that they stay addressable.
    pub fn translated(&self, dx: i64, dy: i64) -> Cells {
        let mut moved = Cells::default();
        for (x, y, tile) in self.tiles() {
            for (plane, rows) in tile.planes.iter().enumerate() {
                moved.add_rows(plane, x + dx, y + dy, rows);
            }
        }
        moved
    }

    /// Those inside `rect`.
    pub fn cropped(&self, rect: Rect) -> Cells {
        let mut inside = Cells::default();
        for (x, y, tile) in self.tiles_in(rect) {
            inside.edit_tile(x, y, |target| *target = tile.masked(x, y, rect, 0));
        }
        inside
    }

    /// Puts every cell inside `rect` in state 0.
    pub fn erase(&mut self, rect: Rect) {
        let touched: Vec<_> = self.tiles_in(rect).map(|(x, y, _)| (x, y)).collect();
        for (x, y) in touched {
            self.edit_tile(x, y, |tile| *tile = tile.masked(x, y, rect, u64::MAX));
        }
    }

    /// Copies the cells of `other` that are not in state 0 over these.
    pub fn overlay(&mut self, other: &Cells) {
        for (x, y, source) in other.tiles() {
            self.edit_tile(x, y, |tile| tile.overlay(source));
        }
    }

    /// Roughly the memory held, in bytes.
    pub fn bytes(&self) -> usize {
        self.tiles.values().map(|tile| Tile::bytes(tile.planes.len())).sum()
    }
}

impl FromIterator<(i64, i64, u8)> for Cells {
    fn from_iter<I: IntoIterator<Item = (i64, i64, u8)>>(cells: I) -> Self {
        let mut all = Cells::default();
        cells.into_iter().for_each(|(x, y, state)| all.set(x, y, state));
        all
    }
}

/// Dots and runs in states up to `highest`, within about `reach` of the origin.
#[cfg(test)]
pub(crate) fn scattered(seed: u64, reach: u64, highest: u8) -> Cells {
    let mut random = crate::base::random::Random::new(seed);
    let mut cells = Cells::default();
    for index in 0..=random.below(300) {
        let [x, y] = [(); 2].map(|()| random.below(2 * reach) as i64 - reach as i64);
        let length = if index % 8 == 7 { 1 + random.below(150) } else { 1 };
        cells.set_run(x, y, length, 1 + random.below(highest.into()) as u8);
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn bulk_operations_agree_with_cell_by_cell_ones() {
        for seed in 0..30 {
            let mut random = Random::new(seed);
            let mut near = |reach: u64| random.below(2 * reach) as i64 - reach as i64;
            let mut scatter = || -> Cells {
                (0..300)
                    .map(|_| (near(90), near(90), near(3 + seed * 4).unsigned_abs() as u8))
                    .collect()
            };
            let (cells, other) = (scatter(), scatter());
            let (dx, dy) = (near(100), near(100));
            let rect = Rect::between(near(80), near(80), 70, 70);

            assert_eq!(
                cells.translated(dx, dy),
                cells.iter().map(|(x, y, s)| (x + dx, y + dy, s)).collect()
            );
            assert_eq!(
                cells.cropped(rect),
                cells.iter().filter(|&(x, y, _)| rect.contains(x, y)).collect()
            );
            assert_eq!(cells.population(), cells.iter().count() as u64);
            assert_eq!(Some(cells.highest_state()), cells.iter().map(|cell| cell.2).max());
            assert_eq!(
                cells.bbox(),
                cells.iter().map(|(x, y, _)| Rect::new(x, y, 1, 1)).reduce(Rect::union)
            );
            let mut edited = cells.clone();
            edited.erase(rect);
            edited.overlay(&other);
            assert_eq!(
                edited,
                cells
                    .iter()
                    .filter(|&(x, y, _)| !rect.contains(x, y))
                    .chain(other.iter())
                    .collect()
            );
        }
    }
}
