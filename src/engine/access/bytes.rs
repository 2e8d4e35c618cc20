//! Showing, changing and copying the cells of any engine that has its states in rows of bytes.

use super::scan::{self, Scan};
use super::strip::Strip;
use crate::base::{Count, Rect, Sample, Viewport};
use crate::cells::{Cells, TILE, plane_of_bytes};
use crate::engine::{Edit, Snapshot, View, fold_hash};

pub(in crate::engine) trait ByteRows {
    /// All of its cells, from (0, 0) on.
    fn rect(&self) -> Rect;

    /// The number of bits in a state.
    fn planes(&self) -> usize;

    /// Calls `read` with the states of `length` cells from (`x`, `y`) on.
    fn states<T>(&self, x: i64, y: i64, length: usize, read: impl FnOnce(&[u8]) -> T) -> T;

    /// The same for setting some of them. `write` must not rely on what they hold.
    fn set_states(&mut self, x: i64, y: i64, length: usize, write: impl FnOnce(&mut [u8]));
}

fn rows<T>(grid: &impl ByteRows, mut read: impl FnMut(&[u8]) -> T) -> impl Iterator<Item = T> {
    let Rect { width, height, .. } = grid.rect();
    (0..height as i64).map(move |y| grid.states(0, y, width as usize, &mut read))
}

/// The cells of a strip that starts at `x`.
fn strip_length(grid: &impl ByteRows, x: i64) -> usize {
    (grid.rect().right() - x).min(64) as usize
}

impl<T: ByteRows> Scan for T {
    fn strips(&self, rect: Rect, row_step: u64, mut visit: impl FnMut(i64, i64, Strip)) {
        let rect = rect.intersect(self.rect());
        for y in scan::rows_of(rect, row_step) {
            for x in (rect.x..rect.right()).step_by(64) {
                visit(
                    x,
                    y,
                    self.states(x, y, strip_length(self, x), |row| {
                        Strip::from_bytes(row, self.planes())
                    }),
                );
            }
        }
    }
}

impl<T: ByteRows> View for T {
    fn get(&self, x: i64, y: i64) -> u8 {
        self.states(x, y, 1, |states| states[0])
    }

    fn population(&self) -> Count {
        Count::from(self.rect().area() as u64).saturating_sub(&self.count(0))
    }

    fn count(&self, state: u8) -> Count {
        // In pieces whose count fits a byte, which is what lets this vectorise well.
        let count = |piece: &[u8]| {
            u64::from(piece.iter().map(|&cell| u8::from(cell == state)).fold(0, u8::wrapping_add))
        };
        rows(self, |row| row.chunks(192).map(count).sum::<u64>()).sum::<u64>().into()
    }

    fn bbox(&self) -> Option<Rect> {
        self.scan_bbox(self.rect())
    }

    fn sample(&self, view: Viewport, samples: &mut [Sample]) {
        self.scan_samples(view, scan::sampling_step(view, self.rect().height), samples);
    }

    fn tiles(&self) -> u64 {
        (self.rect().area() as u64).div_ceil((TILE * TILE) as u64)
    }
}

impl<T: ByteRows> Edit for T {
    fn set(&mut self, x: i64, y: i64, state: u8) {
        self.set_states(x, y, 1, |states| states[0] = state);
    }

    fn overlay(&mut self, cells: &Cells) {
        for (x, top, tile) in cells.tiles() {
            for row in (0..TILE).filter(|&row| tile.occupied(row) != 0) {
                self.set_states(x, top + row as i64, strip_length(self, x), |states| {
                    Strip::from_tile(tile, row).paint_bytes(states)
                });
            }
        }
    }

    fn erase(&mut self, rect: Rect) {
        let rect = rect.intersect(self.rect());
        (rect.y..rect.bottom())
            .for_each(|y| self.set_states(rect.x, y, rect.width as usize, |states| states.fill(0)));
    }
}

impl<T: ByteRows> Snapshot for T {
    fn read(&self, rect: Rect) -> Cells {
        let mut cells = Cells::default();
        scan::collect(&mut cells, rect.intersect(self.rect()), 0, self.planes(), |plane, x, y| {
            self.states(x, y, strip_length(self, x), |states| plane_of_bytes(states, plane))
        });
        cells
    }

    fn fingerprint(&self) -> u64 {
        let hash_of = |row: &[u8]| {
            let (words, rest) = row.as_chunks();
            let words = words.iter().map(|&bytes| u64::from_le_bytes(bytes));
            words.chain(rest.iter().map(|&state| state.into())).fold(0, fold_hash)
        };
        rows(self, hash_of).fold(0, fold_hash)
    }
}
