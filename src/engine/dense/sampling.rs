//! Zoomed-out samples of a grid, for blocks no wider than a word.

use super::layout::Layout;
use super::rows::Rows;
use crate::base::{Rect, Sample, Viewport};
use crate::engine::access::scan::{self, SAMPLED_ROWS};
use crate::simd::{Job, Vector};

use crate::cells::column_mask;

pub(super) struct SampleBlocks<'a> {
    pub layout: &'a Layout,
    pub words: &'a [u64],
    pub grid: Rect,
    /// With a shift from 1 to 6.
    pub view: Viewport,
    pub samples: &'a mut [Sample],
}

impl Job for SampleBlocks<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let SampleBlocks { layout, words, grid, view, samples } = self;
        let (rect, side) = (view.rect().intersect(grid), 1i64 << view.shift);
        let (step, block) = (scan::sampling_step(view, u64::MAX >> 1), u64::MAX >> (64 - side));
        let weight = step as f32 / (side * side) as f32;
        let by_count: [Sample; 257] =
            std::array::from_fn(|count| Sample::new(u8::from(count > 0), count as f32 * weight));
        let mut readers: [Rows; SAMPLED_ROWS as usize] = std::array::from_fn(|_| Rows::new(layout));

        for top in (rect.y..rect.bottom()).step_by(side as usize).filter(|_| !rect.is_empty()) {
            let mut rows = 0;
            for (reader, y) in
                readers.iter_mut().zip((top..rect.bottom().min(top + side)).step_by(step as usize))
            {
                reader.read(words, y as usize);
                rows += 1;
            }
            let line = &mut samples[((top >> view.shift) - view.y) as usize * view.columns..];
            for x in (rect.x & -64..rect.right()).step_by(64) {
                let (index, inside) = (x as usize / 64, column_mask(x, rect.x, rect.right()));
                let mut cells = [0; SAMPLED_ROWS as usize];
                for (cells, reader) in cells.iter_mut().zip(&readers[..rows]) {
                    *cells = reader.occupied(index) & inside;
                }
                if cells == [0; SAMPLED_ROWS as usize] {
                    continue;
                }
                let (first, end) = (x.max(rect.x), (x + 64).min(rect.right()));
                let blocks = ((first >> view.shift) - view.x) as usize
                    ..=(((end - 1) >> view.shift) - view.x) as usize;
                let mut mask = block << (first - x);
                for sample in &mut line[blocks] {
                    *sample = by_count
                        [cells.iter().map(|row| (row & mask).count_ones() as usize).sum::<usize>()];
                    if layout.planes > 1
                        && let Some(row) = cells.iter().position(|row| row & mask != 0)
                    {
                        sample.state = readers[row]
                            .strip(index)
                            .state((cells[row] & mask).trailing_zeros() as usize);
                    }
                    mask = mask.unbounded_shl(side as u32);
                }
            }
        }
    }
}
