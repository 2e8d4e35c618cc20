//! The plane as tiles, of which only those near a change are stepped.
//!
//! A pass advances by a stride of one or more generations. A tile's next cells depend only on the
//! cells within reach of it, so if none of those changed in the last pass, it will not change in
//! this one. That skips empty space, and whatever oscillates with a period that divides the stride.

mod axis;
mod bit_tiles;
mod byte_tiles;
mod tile_map;
mod tiling;

use rustc_hash::FxHashSet;

use super::{Edit, Engine, Snapshot, View, threads};
use crate::base::{
    Cancel, Count, EngineKind, Error, Grid, Rect, Result, Sample, Settings, Viewport,
};
use crate::cells::{Cells, TILE, column_mask};
use crate::engine::access::scan::{self, Scan};
use crate::engine::access::strip::Strip;
pub(super) use bit_tiles::{BitTiles, HALO};
pub(super) use byte_tiles::ByteTiles;
use tile_map::TileMap;
use tiling::{Outcome, Share, Stride, Tiling};

/// While there are this many samples for each tile, every row is read, so that no small object is missed.
const SAMPLES_PER_TILE: usize = 16;

pub(super) struct Sparse<T: Tiling> {
    tiling: T,
    map: TileMap<T::Word>,
    settings: Settings,
    /// The stride for which the map's list of awake tiles holds; `None` after an edit.
    awake_for: Option<Stride>,
    /// `None` after an edit.
    population: Option<u64>,
    stepping: Vec<u32>,
    fresh: Vec<T::Word>,
    outcomes: Vec<Outcome>,
    scratch: Vec<T::Scratch>,
}

impl<T: Tiling> Sparse<T> {
    pub fn new(tiling: T, grid: Grid, settings: Settings) -> Self {
        Sparse {
            map: TileMap::new(grid, tiling.side(), tiling.tile_words(), settings.memory_limit()),
            tiling,
            settings,
            awake_for: None,
            population: None,
            stepping: Vec::new(),
            fresh: Vec::new(),
            outcomes: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// About how many cells the next pass will step, if the last was of the same kind.
    pub fn awake_cells(&self) -> u64 {
        (self.map.awake() * self.tiling.side().pow(2)) as u64
    }

    /// Whether the last pass changed nothing, and nothing was edited since.
    pub fn is_settled(&self) -> bool {
        self.awake_for.is_some() && self.map.awake() == 0
    }

    /// Wakes every tile, and those that its cells can reach.
    fn wake_all(&mut self, reach: usize) {
        self.map.take_awake(&mut self.stepping);
        self.stepping.clear();
        self.stepping.extend(self.map.slots());
        let mut population = 0;
        for &slot in &self.stepping {
            let outcome =
                self.tiling.compare(self.map.words(tile_map::EMPTY), self.map.words(slot));
            population += u64::from(outcome.population);
            self.map.tiles[slot as usize].population = outcome.population;
            self.map.wake(slot, [0, i64::MAX]);
            outcome.changed.into_iter().for_each(|cells| self.map.wake_around(slot, cells, reach));
        }
        self.population = Some(population);
    }

    fn pass(&mut self, stride: Stride, generation: u64, cancel: &Cancel) -> Result<()> {
        let reach = self.tiling.reach(stride);
        if self.awake_for.take() != Some(stride) {
            self.wake_all(reach);
        }
        self.map.take_awake(&mut self.stepping);
        let (count, length) = (self.stepping.len(), self.tiling.tile_words());
        self.map.check_room(0)?;
        if self.map.has_left_the_plane {
            return Err(Error::new(
                "the pattern has reached the largest coordinates that tiles can hold",
            )
            .help("`--engine hashlife` can go farther"));
        }
        self.fresh.resize(count * length, T::Word::default());
        self.outcomes.resize(count, Outcome::default());

        let work = (count * self.tiling.side().pow(2) * stride.generations) as u64;
        self.tiling.expect(generation, work);
        let each =
            count.div_ceil(threads::share(self.settings.threads, work, T::WORTH_A_THREAD)).max(1);
        let parts = self
            .stepping
            .chunks(each)
            .zip(self.fresh.chunks_mut(each * length))
            .zip(self.outcomes.chunks_mut(each));
        let (tiling, map) = (&self.tiling, &self.map);
        threads::for_each(parts, &mut self.scratch, |((slots, fresh), outcomes), scratch| {
            tiling.step(Share { map, slots, fresh, outcomes, stride, generation, cancel }, scratch)
        })?;
        self.commit(reach);
        self.awake_for = Some(stride).filter(|_| self.tiling.is_deterministic());
        Ok(())
    }

    fn commit(&mut self, reach: usize) {
        let row_words = self.tiling.tile_words() / self.tiling.side();
        let fresh = self.fresh.chunks_exact(self.tiling.tile_words());
        for ((&slot, outcome), words) in self.stepping.iter().zip(&self.outcomes).zip(fresh) {
            let Some(changed) = outcome.changed else { continue };
            let rows = usize::from(changed[1]) * row_words..usize::from(changed[3]) * row_words;
            self.map.words_mut(slot)[rows.clone()].copy_from_slice(&words[rows]);
            let before = std::mem::replace(
                &mut self.map.tiles[slot as usize].population,
                outcome.population,
            );
            self.population =
                self.population.map(|all| all + u64::from(outcome.population) - u64::from(before));
            self.map.wake_around(slot, changed, reach);
        }
        if self.map.check_room(0).is_ok() {
            self.stepping.iter().for_each(|&slot| self.map.remove_if_idle(slot));
        }
    }

    fn edit(&mut self) -> (&T, &mut TileMap<T::Word>) {
        (self.awake_for, self.population) = (None, None);
        (&self.tiling, &mut self.map)
    }

    fn count_cells(&self, which: impl Fn(&Strip) -> u64) -> u64 {
        let mut count = 0;
        self.strips(Rect::EVERYTHING, 1, |_, _, strip| {
            count += u64::from(which(&strip).count_ones())
        });
        count
    }
}

impl<T: Tiling> Scan for Sparse<T> {
    fn strips(&self, rect: Rect, row_step: u64, mut visit: impl FnMut(i64, i64, Strip)) {
        for slot in self.map.slots_in(rect) {
            let (area, words) = (self.map.tiles[slot as usize].rect, self.map.words(slot));
            for y in scan::rows_of(area, row_step) {
                for x in (0..area.width as usize).step_by(64) {
                    let word = |plane| self.tiling.word(words, plane, x, (y - area.y) as usize);
                    visit(
                        area.x + x as i64,
                        y,
                        Strip::from_planes((0..self.tiling.planes()).map(word)),
                    );
                }
            }
        }
    }
}

impl<T: Tiling> Engine for Sparse<T> {
    fn kind(&self) -> EngineKind {
        EngineKind::Sparse
    }

    fn kernel(&self) -> String {
        self.tiling.describe()
    }

    fn advance(&mut self, generation: &mut Count, target: &Count, cancel: &Cancel) -> Result<()> {
        while *generation < *target && !cancel.is_cancelled() {
            let stride = self.tiling.stride(
                generation.wrapping_u64(),
                generation.distance_to(target).min(self.map.narrowest()),
            );
            self.pass(stride, generation.wrapping_u64(), cancel)?;
            *generation += stride.generations as u64;
            // With nothing awake, further passes of the same kind change nothing.
            let repeats = self.awake_for
                == Some(self.tiling.stride(generation.wrapping_u64(), stride.generations as u64));
            if self.map.awake() == 0 && (repeats || self.population == Some(0)) {
                let left = target.saturating_sub(generation);
                *generation = target.saturating_sub(&Count(left.0 % stride.generations));
            }
        }
        Ok(())
    }
}

impl<T: Tiling> View for Sparse<T> {
    fn get(&self, x: i64, y: i64) -> u8 {
        let slot = self.map.find(x, y);
        let area = self.map.tiles[slot as usize].rect;
        if slot == tile_map::EMPTY {
            0
        } else {
            self.tiling.get(self.map.words(slot), (x - area.x) as usize, (y - area.y) as usize)
        }
    }

    fn population(&self) -> Count {
        self.population.unwrap_or_else(|| self.count_cells(Strip::occupied)).into()
    }

    fn count(&self, state: u8) -> Count {
        self.count_cells(|strip| strip.cells_in(state)).into()
    }

    fn bbox(&self) -> Option<Rect> {
        let mut bbox: Option<Rect> = None;
        for slot in self.map.slots() {
            let area = self.map.tiles[slot as usize].rect;
            if !bbox.is_some_and(|bbox| bbox.encloses(area))
                && let Some(cells) = self
                    .tiling
                    .compare(self.map.words(tile_map::EMPTY), self.map.words(slot))
                    .changed
            {
                let [left, top, right, bottom] = cells.map(i64::from);
                let found =
                    Rect::between(area.x + left, area.y + top, area.x + right, area.y + bottom);
                bbox = Some(bbox.map_or(found, |bbox| bbox.union(found)));
            }
        }
        bbox
    }

    fn sample(&self, view: Viewport, samples: &mut [Sample]) {
        let is_crowded = self.map.len() * SAMPLES_PER_TILE > samples.len().max(1 << 16);
        let row_step =
            if is_crowded { scan::sampling_step(view, 2 * self.tiling.side() as u64) } else { 1 };
        self.scan_samples(view, row_step, samples);
    }

    fn tiles(&self) -> u64 {
        (self.map.len() * self.tiling.side().pow(2)).div_ceil(TILE * TILE) as u64
    }
}

impl<T: Tiling> Edit for Sparse<T> {
    fn set(&mut self, x: i64, y: i64, state: u8) {
        if self.get(x, y) == state {
            return;
        }
        let (tiling, map) = self.edit();
        let slot = map.find_or_add(x, y);
        let area = map.tiles[slot as usize].rect;
        let word = |plane| u64::from(state >> plane);
        tiling.write(map.words_mut(slot), (x - area.x) as usize, (y - area.y) as usize, 1, word);
    }

    fn check_room(&self, cells: &Cells) -> Result<()> {
        let areas = cells
            .tiles()
            .flat_map(|(x, y, _)| self.map.areas(Rect::new(x, y, TILE as u64, TILE as u64)));
        // Counting the tiles exactly takes time, so only a pattern that may not fit is counted.
        self.map
            .check_room(9 * cells.tiles().len())
            .or_else(|_| self.map.check_room(areas.collect::<FxHashSet<_>>().len()))
    }

    fn overlay(&mut self, cells: &Cells) {
        let (tiling, map) = self.edit();
        for (left, top, tile) in cells.tiles() {
            let square = Rect::new(left, top, TILE as u64, TILE as u64);
            let occupied: [u64; TILE] = std::array::from_fn(|row| tile.occupied(row));
            for area in map.areas(square) {
                let part = area.intersect(square);
                let (skipped, inside) = (part.x - left, column_mask(left, part.x, part.right()));
                let rows = (part.y - top) as usize..(part.bottom() - top) as usize;
                if occupied[rows.clone()].iter().all(|row| row & inside == 0) {
                    continue;
                }
                let slot = map.find_or_add(part.x, part.y);
                let (words, x) = (map.words_mut(slot), (part.x - area.x) as usize);
                for (row, y) in rows.zip((part.y - area.y) as usize..) {
                    let word = |plane: usize| {
                        tile.planes.get(plane).map_or(0, |rows| rows[row] >> skipped)
                    };
                    tiling.write(words, x, y, (occupied[row] & inside) >> skipped, word);
                }
            }
        }
    }

    fn erase(&mut self, rect: Rect) {
        let (tiling, map) = self.edit();
        if rect.encloses(map.rect()) {
            return map.clear();
        }
        for slot in map.slots_in(rect) {
            let area = map.tiles[slot as usize].rect;
            let part = area.intersect(rect);
            for y in part.y..part.bottom() {
                for x in (part.x..part.right()).step_by(64) {
                    let cells = column_mask(x, x, part.right());
                    tiling.write(
                        map.words_mut(slot),
                        (x - area.x) as usize,
                        (y - area.y) as usize,
                        cells,
                        |_| 0,
                    );
                }
            }
        }
    }
}

impl<T: Tiling> Snapshot for Sparse<T> {
    fn read(&self, rect: Rect) -> Cells {
        let mut cells = Cells::default();
        for slot in self.map.slots_in(rect) {
            let (area, words) = (self.map.tiles[slot as usize].rect, self.map.words(slot));
            let word = |plane, x: i64, y: i64| {
                self.tiling.word(words, plane, (x - area.x) as usize, (y - area.y) as usize)
            };
            scan::collect(&mut cells, area.intersect(rect), area.x, self.tiling.planes(), word);
        }
        cells
    }
}
