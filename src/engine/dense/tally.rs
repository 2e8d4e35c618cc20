//! Facts about a whole grid, read straight from its layout.

use super::layout::Layout;
use crate::base::Rect;
use crate::engine::fold_hash;
use crate::simd::{Job, Vector};

/// Calls `visit` with each line's number, the lanes of it that are rows, and its vectors without
/// the ghosts, in two runs: the positions that have one more column, and the others.
macro_rules! for_each_run {
    ($layout:expr, $words:expr, |$line:pat_param, $first:pat_param, $vectors:ident, $cells:ident| $visit:block) => {
        let layout: &Layout = $layout;
        let longer = (layout.width - 1) % layout.positions + 1;
        let runs = [(0, longer), (longer, layout.positions)]
            .map(|(first, end)| (first, end, layout.columns_before(first, layout.width)));
        for line in 0..layout.lines {
            let all: &[V] = bytemuck::cast_slice(
                &$words[layout.line_start(line as isize)..][..layout.line_words()],
            );
            let mut rows = V::splat(u64::MAX);
            if (V::LANES - 1) * layout.lines + line >= layout.height {
                rows.words_mut()[layout.height.saturating_sub(line).div_ceil(layout.lines)..]
                    .fill(0);
            }
            for (first, end, columns) in runs {
                let ($line, $first) = (line, first);
                let $vectors = &all[(first + 1) * layout.planes..(end + 1) * layout.planes];
                let $cells = rows.and(V::splat(columns));
                $visit
            }
        }
    };
}

/// The number of cells in a state.
pub(super) struct CountState<'a> {
    pub layout: &'a Layout,
    pub words: &'a [u64],
    pub state: u8,
}

impl Job for CountState<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        // The same code twice: for one plane, the compiler removes the loop over them.
        if self.layout.planes == 1 {
            self.count::<V>(1)
        } else {
            self.count::<V>(self.layout.planes)
        }
    }
}

impl CountState<'_> {
    #[inline(always)]
    fn count<V: Vector>(&self, planes: usize) -> u64 {
        // Carry-save adders leave only every fourth vector to be counted bit by bit.
        let (mut ones, mut twos, mut total) = (V::splat(0), V::splat(0), 0);
        for_each_run!(self.layout, self.words, |_, _, vectors, cells| {
            let mut groups = vectors.chunks_exact(4 * planes);
            for group in &mut groups {
                let mut carries = [ones; 2];
                for (carry, pair) in carries.iter_mut().zip(group.chunks_exact(2 * planes)) {
                    let (first, second) = pair.split_at(planes);
                    (ones, *carry) =
                        V::add3(ones, self.matching(first, cells), self.matching(second, cells));
                }
                let fours;
                (twos, fours) = V::add3(twos, carries[0], carries[1]);
                total += 4 * set_bits_of(fours);
            }
            for position in groups.remainder().chunks_exact(planes) {
                total += set_bits_of(self.matching(position, cells));
            }
        });
        total + set_bits_of(ones) + 2 * set_bits_of(twos)
    }

    #[inline(always)]
    fn matching<V: Vector>(&self, position: &[V], mut cells: V) -> V {
        for (plane, bits) in position.iter().enumerate() {
            cells = cells
                .and_not(bits.xor(V::splat(u64::from(self.state >> plane & 1).wrapping_neg())));
        }
        cells
    }
}

#[inline(always)]
fn set_bits_of<V: Vector>(vector: V) -> u64 {
    vector.words().iter().map(|word| u64::from(word.count_ones())).sum()
}

/// The box around the cells that are not in state 0, as stored.
pub(super) struct Bounds<'a>(pub &'a Layout, pub &'a [u64]);

impl Job for Bounds<'_> {
    type Output = Option<Rect>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Option<Rect> {
        let layout = self.0;
        let mut columns = vec![V::splat(0); layout.positions];
        let (mut top, mut bottom) = (usize::MAX, 0);
        for_each_run!(layout, self.1, |line, first, vectors, cells| {
            let mut rows = V::splat(0);
            for (column, position) in
                columns[first..].iter_mut().zip(vectors.chunks_exact(layout.planes))
            {
                for bits in position {
                    (*column, rows) = (column.or(bits.and(cells)), rows.or(bits.and(cells)));
                }
            }
            for lane in (0..V::LANES).filter(|&lane| rows.words()[lane] != 0) {
                (top, bottom) = (
                    top.min(lane * layout.lines + line),
                    bottom.max(lane * layout.lines + line + 1),
                );
            }
        });
        let bits =
            columns.iter().map(|column| column.words().iter().fold(0, |all, word| all | word));
        let ends = bits.enumerate().filter(|&(_, bits)| bits != 0).flat_map(|(position, bits)| {
            [bits.trailing_zeros(), bits.ilog2()]
                .map(|bit| (bit as usize * layout.positions + position) as i64)
        });
        Some(Rect::between(ends.clone().min()?, top as i64, ends.max()? + 1, bottom as i64))
    }
}

pub(super) struct Fingerprint<'a>(pub &'a Layout, pub &'a [u64]);

impl Job for Fingerprint<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        let mut hashes = V::splat(0);
        for_each_run!(self.0, self.1, |_, _, vectors, cells| {
            for bits in vectors {
                for (hash, &word) in hashes.words_mut().iter_mut().zip(bits.and(cells).words()) {
                    *hash = fold_hash(*hash, word);
                }
            }
        });
        hashes.words().iter().fold(0, |all, &hash| fold_hash(all, hash))
    }
}
