//! What can be read off any engine that can list its cells in strips.

use crate::base::{Rect, Sample, Viewport, set_bits};
use crate::cells::{Cells, TILE, column_mask};
use crate::engine::access::strip::Strip;

/// The most rows of a block that are read for its sample.
pub(in crate::engine) const SAMPLED_ROWS: u64 = 4;

pub(in crate::engine) trait Scan {
    /// Visits strips that hold, once each, all the cells of `rect` in rows that are multiples of
    /// `row_step`, with the x and y of each strip's first cell. It may visit more cells.
    fn strips(&self, rect: Rect, row_step: u64, visit: impl FnMut(i64, i64, Strip));

    /// The same with only the cells of `rect`, and no empty strips.
    fn strips_in(&self, rect: Rect, row_step: u64, mut visit: impl FnMut(i64, i64, Strip)) {
        let (right, rows) = (rect.right(), rect.y..rect.bottom());
        self.strips(rect, row_step, |x, y, strip| {
            let inside = column_mask(x, rect.x, right);
            if strip.occupied() & inside != 0 && rows.contains(&y) {
                visit(x, y, Strip(strip.0.map(|plane| plane & inside)));
            }
        });
    }

    fn scan_bbox(&self, rect: Rect) -> Option<Rect> {
        let mut bbox: Option<Rect> = None;
        self.strips_in(rect, 1, |x, y, strip| {
            let cells = strip.occupied();
            let row = Rect::between(
                x + i64::from(cells.trailing_zeros()),
                y,
                x + 1 + i64::from(cells.ilog2()),
                y + 1,
            );
            bbox = Some(bbox.map_or(row, |bbox| bbox.union(row)));
        });
        bbox
    }

    /// Samples the blocks of `view` from every `row_step`th row, a power of two.
    fn scan_samples(&self, view: Viewport, row_step: u64, samples: &mut [Sample]) {
        let index_of = |x: i64, y: i64| {
            ((y >> view.shift) - view.y) as usize * view.columns
                + ((x >> view.shift) - view.x) as usize
        };
        if view.shift == 0 {
            return self.strips_in(view.rect(), 1, |x, y, strip| {
                let only_ones = strip.0[1..] == [0; 7];
                for bit in set_bits(strip.occupied()) {
                    let state = if only_ones { 1 } else { strip.state(bit) };
                    samples[index_of(x + bit as i64, y)] = Sample { state, density: u8::MAX };
                }
            });
        }
        let mut counts = vec![0u32; samples.len()];
        self.strips_in(view.rect(), row_step, |x, y, strip| {
            let (mut cells, only_ones) = (strip.occupied(), strip.0[1..] == [0; 7]);
            while cells != 0 {
                let bit = cells.trailing_zeros();
                let first = x + i64::from(bit);
                let block_end = (first | ((1 << view.shift) - 1)) + 1;
                let beyond = cells & u64::MAX.unbounded_shl((block_end - x).min(64) as u32);
                let index = index_of(first, y);
                counts[index] = counts[index].saturating_add((cells ^ beyond).count_ones());
                samples[index].state = if only_ones { 1 } else { strip.state(bit as usize) };
                cells = beyond;
            }
        });
        let weight = row_step as f32 / 4f32.powi(view.shift as i32);
        for (sample, count) in samples.iter_mut().zip(counts) {
            *sample = Sample::new(sample.state, count as f32 * weight);
        }
    }
}

/// The rows of `rect` that are multiples of `row_step`, a power of two.
pub(in crate::engine) fn rows_of(rect: Rect, row_step: u64) -> impl Iterator<Item = i64> {
    let first = (rect.y + row_step as i64 - 1) & -(row_step as i64);
    (first..rect.bottom()).step_by(row_step as usize)
}

/// The row step that reads [`SAMPLED_ROWS`] rows of each block, and some of a grid of any `height`.
pub(in crate::engine) fn sampling_step(view: Viewport, height: u64) -> u64 {
    ((1u64 << view.shift).min(height.next_power_of_two()) / SAMPLED_ROWS).max(1)
}

/// Adds the cells of `rect` to `cells`, where `word(plane, x, y)` gives 64 cells of a row. Each `x`
/// is a multiple of 64 from `left`.
#[inline(always)]
pub(in crate::engine) fn collect(
    cells: &mut Cells,
    rect: Rect,
    left: i64,
    planes: usize,
    mut word: impl FnMut(usize, i64, i64) -> u64,
) {
    for top in (rect.y..rect.bottom()).step_by(TILE).filter(|_| !rect.is_empty()) {
        let mut rows = [0; TILE];
        let rows = &mut rows[..TILE.min((rect.bottom() - top) as usize)];
        for x in (left + ((rect.x - left) & -64)..rect.right()).step_by(TILE) {
            let inside = column_mask(x, rect.x, rect.right());
            for plane in 0..planes {
                rows.iter_mut().zip(top..).for_each(|(row, y)| *row = word(plane, x, y) & inside);
                cells.add_rows(plane, x, top, rows);
            }
        }
    }
}
