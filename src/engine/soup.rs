//! Random soups. The cells that a seed gives are fixed for good.

use crate::base::Rect;
use crate::base::random::{Probability, Random, derive};
use crate::cells::{Cells, TILE, column_mask};

/// The rows of a soup from `first_row` on, placed at `band`, which is at most a tile high. Each row
/// has a stream of its own, from which it takes 64 cells at a time.
pub(crate) fn rows(band: Rect, first_row: u64, density: f64, seed: u64) -> Cells {
    let density = Probability::new(density);
    let mut streams: Vec<_> =
        (first_row..first_row + band.height).map(|row| Random::new(derive(seed, &[row]))).collect();
    let mut cells = Cells::default();
    for x in (band.x..band.right()).step_by(TILE) {
        let (mut words, inside) = ([0; TILE], column_mask(x, x, band.right()));
        words
            .iter_mut()
            .zip(&mut streams)
            .for_each(|(word, stream)| *word = stream.bits(density) & inside);
        cells.add_rows(0, x, band.y, &words[..streams.len()]);
    }
    cells
}
