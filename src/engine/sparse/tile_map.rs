//! The tiles that exist, who neighbours whom, and which are awake.

use rustc_hash::FxHashMap;

use super::axis::Axis;
use super::tiling::Part;
use crate::base::{Grid, Rect, Result, Topology, memory};

/// The slot of the tile that stands in for every missing one.
pub(super) const EMPTY: u32 = 0;

#[derive(Clone, Debug, Default)]
pub(in crate::engine) struct TileInfo {
    key: [i64; 2],
    pub rect: Rect,
    /// The 3x3 block of tiles around and including this one, in row order.
    pub around: [u32; 9],
    /// Whether a plane ends at its left, top, right and bottom.
    pub walls: [bool; 4],
    pub population: u32,
    /// The first row that may change when it is next stepped, and the first past those.
    pub awake_rows: [usize; 2],
    is_awake: bool,
}

pub(in crate::engine) struct TileMap<Word> {
    rect: Rect,
    axes: [Axis; 2],
    slots: FxHashMap<[i64; 2], u32>,
    pub tiles: Vec<TileInfo>,
    words: Vec<Word>,
    tile_words: usize,
    memory_limit: u64,
    free: Vec<u32>,
    awake: Vec<u32>,
    /// Whether a tile was needed beyond the addressable cells.
    pub has_left_the_plane: bool,
}

impl<Word: Copy + Default> TileMap<Word> {
    pub fn new(grid: Grid, side: usize, tile_words: usize, memory_limit: u64) -> Self {
        let wraps = grid.topology() == Topology::Torus;
        TileMap {
            rect: grid.rect(),
            axes: [grid.width(), grid.height()].map(|length| Axis::new(length, wraps, side)),
            slots: FxHashMap::default(),
            tiles: vec![TileInfo {
                rect: Rect::new(0, 0, side as u64, side as u64),
                ..TileInfo::default()
            }],
            words: vec![Word::default(); tile_words],
            tile_words,
            memory_limit,
            free: Vec::new(),
            awake: Vec::new(),
            has_left_the_plane: false,
        }
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        self.tiles.truncate(1);
        self.words.truncate(self.tile_words);
        self.free.clear();
        self.awake.clear();
        self.has_left_the_plane = false;
    }

    pub fn rect(&self) -> Rect {
        self.rect
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether the tiles that exist, and `more`, fit in memory, each with room for its next cells.
    pub fn check_room(&self, more: usize) -> Result<()> {
        let each = 2 * self.tile_words * size_of::<Word>() + size_of::<TileInfo>() + 64;
        memory::check((self.len() + more) as u128 * each as u128, self.memory_limit, || {
            "the pattern".into()
        })
    }

    /// The fewest cells along any tile.
    pub fn narrowest(&self) -> u64 {
        self.axes[0].narrowest().min(self.axes[1].narrowest())
    }

    #[inline(always)]
    pub fn words(&self, slot: u32) -> &[Word] {
        &self.words[slot as usize * self.tile_words..][..self.tile_words]
    }

    pub fn words_mut(&mut self, slot: u32) -> &mut [Word] {
        &mut self.words[slot as usize * self.tile_words..][..self.tile_words]
    }

    /// In the order of their memory.
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        (1..self.tiles.len() as u32).filter(|&slot| self.tiles[slot as usize].around[4] != EMPTY)
    }

    /// The tiles that touch `rect`, found by whichever of them and its area is less to go through.
    pub fn slots_in(&self, rect: Rect) -> Vec<u32> {
        if rect.area() / u128::from(self.narrowest()).pow(2) < self.len() as u128 / 4
            && rect.width.max(rect.height) < 1 << 20
        {
            return self.keys(rect).filter_map(|key| self.slots.get(&key).copied()).collect();
        }
        self.slots()
            .filter(|&slot| !self.tiles[slot as usize].rect.intersect(rect).is_empty())
            .collect()
    }

    fn keys(&self, rect: Rect) -> impl Iterator<Item = [i64; 2]> + use<Word> {
        let rect = Some(rect.intersect(self.rect)).filter(|rect| !rect.is_empty());
        let ranges = rect.map(|rect| {
            (
                self.axes[0].tiles_of(rect.x, rect.right()),
                self.axes[1].tiles_of(rect.y, rect.bottom()),
            )
        });
        ranges.into_iter().flat_map(|(columns, rows)| {
            rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
        })
    }

    /// The cells of each tile, existing or not, that touches `rect`.
    pub fn areas(&self, rect: Rect) -> impl Iterator<Item = Rect> + use<Word> {
        let axes = self.axes;
        self.keys(rect).map(move |key| area(axes, key))
    }

    fn key_of(&self, x: i64, y: i64) -> [i64; 2] {
        [self.axes[0].tile_of(x), self.axes[1].tile_of(y)]
    }

    /// The tile of a cell, or [`EMPTY`].
    pub fn find(&self, x: i64, y: i64) -> u32 {
        self.slots.get(&self.key_of(x, y)).copied().unwrap_or(EMPTY)
    }

    pub fn find_or_add(&mut self, x: i64, y: i64) -> u32 {
        match self.find(x, y) {
            EMPTY => self.add(self.key_of(x, y)),
            slot => slot,
        }
    }

    /// `direction` is an index into [`TileInfo::around`].
    fn neighbor(&self, [column, row]: [i64; 2], direction: usize) -> Option<[i64; 2]> {
        let (dx, dy) = (direction as i64 % 3 - 1, direction as i64 / 3 - 1);
        Some([self.axes[0].neighbor(column, dx)?, self.axes[1].neighbor(row, dy)?])
    }

    fn add(&mut self, key: [i64; 2]) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.tiles.push(TileInfo::default());
            self.words.resize(self.tiles.len() * self.tile_words, Word::default());
            self.tiles.len() as u32 - 1
        });
        self.slots.insert(key, slot);
        let around: [u32; 9] = std::array::from_fn(|direction| {
            self.neighbor(key, direction)
                .and_then(|key| self.slots.get(&key).copied())
                .unwrap_or(EMPTY)
        });
        let walls = [3, 1, 5, 7].map(|direction| self.neighbor(key, direction).is_none());
        let rect = area(self.axes, key);
        self.has_left_the_plane |= !self.rect.encloses(rect);
        self.tiles[slot as usize] = TileInfo {
            key,
            rect,
            around,
            walls,
            population: 0,
            awake_rows: [0; 2],
            is_awake: false,
        };
        self.link(around, slot);
        slot
    }

    /// Tells the tiles `around` a place what is there now.
    fn link(&mut self, around: [u32; 9], slot: u32) {
        for (direction, neighbor) in
            around.into_iter().enumerate().filter(|&(_, neighbor)| neighbor != EMPTY)
        {
            self.tiles[neighbor as usize].around[8 - direction] = slot;
        }
    }

    pub fn remove_if_idle(&mut self, slot: u32) {
        if let TileInfo { population: 0, is_awake: false, key, around, .. } =
            self.tiles[slot as usize]
        {
            self.link(around, EMPTY);
            self.slots.remove(&key);
            self.free.push(slot);
        }
    }

    /// The rows may reach past the tile.
    pub fn wake(&mut self, slot: u32, [top, bottom]: [i64; 2]) {
        let tile = &mut self.tiles[slot as usize];
        let [top, bottom] = [top.max(0) as usize, bottom.min(tile.rect.height as i64) as usize];
        if std::mem::replace(&mut tile.is_awake, true) {
            tile.awake_rows = [tile.awake_rows[0].min(top), tile.awake_rows[1].max(bottom)];
        } else {
            tile.awake_rows = [top, bottom];
            self.awake.push(slot);
        }
    }

    /// Wakes the tiles within `reach` of a part of one, adding those that are missing.
    pub fn wake_around(&mut self, slot: u32, part: Part, reach: usize) {
        let TileInfo { key, rect, .. } = self.tiles[slot as usize];
        let [left, top, right, bottom] = part.map(usize::from);
        let span = |start: usize, end: usize, size: u64| {
            usize::from(start >= reach)..2 + usize::from(end + reach > size as usize)
        };
        for row in span(top, bottom, rect.height) {
            for direction in span(left, right, rect.width).map(|column| 3 * row + column) {
                let neighbor = match self.tiles[slot as usize].around[direction] {
                    // Past the limit no further pass is made, so the tile will not be missed.
                    EMPTY if self.check_room(0).is_err() => None,
                    EMPTY => self.neighbor(key, direction).map(|key| self.add(key)),
                    neighbor => Some(neighbor),
                };
                let Some(neighbor) = neighbor else { continue };
                let above = self.tiles[neighbor as usize].rect.height as i64;
                let (offset, reach) = ([above, 0, -(rect.height as i64)][row], reach as i64);
                self.wake(neighbor, [offset + top as i64 - reach, offset + bottom as i64 + reach]);
            }
        }
    }

    pub fn awake(&self) -> usize {
        self.awake.len()
    }

    /// Moves the awake tiles to `list`, which leaves every tile asleep.
    pub fn take_awake(&mut self, list: &mut Vec<u32>) {
        list.clear();
        std::mem::swap(list, &mut self.awake);
        list.iter().for_each(|&slot| self.tiles[slot as usize].is_awake = false);
    }
}

fn area([across, down]: [Axis; 2], [column, row]: [i64; 2]) -> Rect {
    Rect::between(
        across.start(column),
        down.start(row),
        across.start(column + 1),
        down.start(row + 1),
    )
}
