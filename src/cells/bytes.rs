//! Cells as a byte each, in row order.

use super::{Cells, TILE};
use crate::base::Rect;

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// Bit `plane` of the first 64 of `states`.
#[inline]
pub(crate) fn plane_of_bytes(states: &[u8], plane: usize) -> u64 {
    let mut padded = [[0; 8]; 8];
    match states.first_chunk::<64>() {
        Some(whole) => padded.as_flattened_mut().copy_from_slice(whole),
        None => padded.as_flattened_mut()[..states.len()].copy_from_slice(states),
    }
    // The multiplication collects the low bit of each byte in the top byte.
    let pack = |bytes| {
        (u64::from_le_bytes(bytes) >> plane & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    u64::from_le_bytes(padded.map(|bytes| pack(bytes) as u8))
}

/// The states of 64 cells, from their planes with the lowest first.
#[inline]
pub(crate) fn bytes_of_planes(planes: impl Iterator<Item = u64>) -> [u8; 64] {
    // Each byte keeps one of the bits, and the addition carries that to its top.
    let spread = |bits: u8| {
        (((u64::from(bits) * LOW_BITS) & 0x8040_2010_0804_0201) + 0x7f * LOW_BITS) >> 7 & LOW_BITS
    };
    let mut eights = [0; 8];
    for (plane, word) in planes.enumerate().filter(|&(_, word)| word != 0) {
        eights
            .iter_mut()
            .zip(word.to_le_bytes())
            .for_each(|(eight, bits)| *eight |= spread(bits) << plane);
    }
    bytemuck::cast(eights.map(u64::to_le))
}

impl Cells {
    /// `states` has one for each cell of `rect`.
    pub fn from_bytes(rect: Rect, states: &[u8]) -> Cells {
        let (mut cells, width) = (Cells::default(), (rect.width as usize).max(1));
        for (top, band) in (rect.y..).step_by(TILE).zip(states.chunks(TILE * width)) {
            let planes = band.iter().fold(0, |all, state| all | state);
            for plane in crate::base::set_bits(planes.into()) {
                for left in (0..width).step_by(TILE) {
                    let mut words = [0; TILE];
                    for (word, row) in words.iter_mut().zip(band.chunks(width)) {
                        *word = plane_of_bytes(&row[left..], plane);
                    }
                    cells.add_rows(plane, rect.x + left as i64, top, &words);
                }
            }
        }
        cells
    }

    /// Copies those in `rect` to `states`, which come zeroed.
    pub fn copy_to_bytes(&self, rect: Rect, states: &mut [u8]) {
        for (x, top, tile) in self.tiles_in(rect) {
            let part = rect.intersect(Rect::new(x, top, TILE as u64, TILE as u64));
            for y in part.y..part.bottom() {
                let row = bytes_of_planes(tile.planes.iter().map(|rows| rows[(y - top) as usize]));
                let (start, length) =
                    ((y - rect.y) * rect.width as i64 + (part.x - rect.x), part.width as usize);
                states[start as usize..][..length]
                    .copy_from_slice(&row[(part.x - x) as usize..][..length]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_and_cells_say_the_same() {
        for (seed, highest) in (0..12).zip([1, 2, 255].into_iter().cycle()) {
            let (cells, rect) = (
                crate::cells::scattered(seed, 90, highest),
                Rect::new(-70 + seed as i64, -65, 131, 140),
            );
            let mut states = vec![0; rect.area() as usize];
            cells.copy_to_bytes(rect, &mut states);
            let places =
                (rect.y..rect.bottom()).flat_map(|y| (rect.x..rect.right()).map(move |x| (x, y)));
            assert!(places.map(|(x, y)| cells.get(x, y)).eq(states.iter().copied()));
            assert_eq!(Cells::from_bytes(rect, &states), cells.cropped(rect));
        }
    }
}
