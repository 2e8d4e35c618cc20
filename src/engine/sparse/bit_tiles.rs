//! Tiles of bit planes. A tile and its halo are one word wide, and each lane of a vector steps
//! another tile, by up to [`HALO`] generations at a time.

use super::tile_map::{TileInfo, TileMap};
use super::tiling::{Outcome, Share, Stride, Tiling};
use crate::base::Result;
use crate::kernel::bits::BitKernel;
use crate::kernel::circuit::Orientation;
use crate::simd::{Backend, Job, Vector, Words};

use crate::rule::Rule;

/// A multiple of the commonest periods: 1, 2, 3, 4 and 6.
pub(in crate::engine) const HALO: usize = 12;
const SIDE: usize = 64 - 2 * HALO;

/// A tile holds its rows one after another, and each row one word for each plane.
pub(in crate::engine) struct BitTiles {
    /// The kernels take turns, by generation.
    kernels: Vec<BitKernel>,
    planes: usize,
}

impl BitTiles {
    /// `None` if the rule does not suit bit planes.
    pub fn new(rule: &Rule, backend: Backend) -> Option<BitTiles> {
        let kernels = BitKernel::of_phases(rule, Orientation::Columns, backend)?;
        Some(BitTiles { planes: kernels[0].planes(), kernels })
    }
}

impl Tiling for BitTiles {
    type Word = u64;
    type Scratch = Words;
    const WORTH_A_THREAD: u64 = 1 << 23;

    fn side(&self) -> usize {
        SIDE
    }

    fn tile_words(&self) -> usize {
        SIDE * self.planes
    }

    fn planes(&self) -> usize {
        self.planes
    }

    fn describe(&self) -> String {
        self.kernels[0].describe()
    }

    fn is_deterministic(&self) -> bool {
        true
    }

    fn stride(&self, generation: u64, most: u64) -> Stride {
        Stride {
            generations: most.min(HALO as u64) as usize,
            phase: generation as usize % self.kernels.len(),
        }
    }

    fn reach(&self, stride: Stride) -> usize {
        stride.generations
    }

    fn expect(&mut self, _: u64, cell_updates: u64) {
        self.kernels.iter_mut().for_each(|kernel| kernel.expect(cell_updates));
    }

    fn step(&self, share: Share<'_, u64>, scratch: &mut Words) -> Result<()> {
        self.kernels[0].backend().run(StepTiles { tiling: self, share, scratch });
        Ok(())
    }

    #[inline(always)]
    fn compare(&self, before: &[u64], after: &[u64]) -> Outcome {
        let planes = self.planes;
        let population = match planes {
            1 => after.iter().map(|row| row.count_ones()).sum(),
            _ => after
                .chunks_exact(planes)
                .map(|row| row.iter().fold(0, |all, plane| all | plane).count_ones())
                .sum(),
        };
        let differences = || before.iter().zip(after).map(|(before, after)| before ^ after);
        let columns = differences().fold(0, |all, row| all | row);
        let changed = (columns != 0).then(|| {
            let top = differences().take_while(|&row| row == 0).count() / planes;
            let bottom = SIDE - differences().rev().take_while(|&row| row == 0).count() / planes;
            [columns.trailing_zeros() as u16, top as u16, columns.ilog2() as u16 + 1, bottom as u16]
        });
        Outcome { changed, population }
    }

    fn get(&self, tile: &[u64], x: usize, y: usize) -> u8 {
        (0..self.planes).map(|plane| ((self.word(tile, plane, 0, y) >> x & 1) as u8) << plane).sum()
    }

    #[inline(always)]
    fn word(&self, tile: &[u64], plane: usize, _: usize, y: usize) -> u64 {
        tile[y * self.planes + plane]
    }

    #[inline(always)]
    fn write(&self, tile: &mut [u64], x: usize, y: usize, cells: u64, word: impl Fn(usize) -> u64) {
        for (plane, row) in tile[y * self.planes..][..self.planes].iter_mut().enumerate() {
            *row = *row & !(cells << x) | (word(plane) & cells) << x;
        }
    }
}

struct StepTiles<'a> {
    tiling: &'a BitTiles,
    share: Share<'a, u64>,
    scratch: &'a mut Words,
}

impl Job for StepTiles<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Share { map, slots, fresh, outcomes, stride, .. } = self.share;
        let (BitTiles { kernels, planes }, halo) = (self.tiling, stride.generations);
        let (planes, length) = (*planes, (SIDE + 2 * halo) * planes);
        let needed = kernels.iter().map(BitKernel::scratch_vectors).max().unwrap_or(0);
        let (mut window, rest) =
            self.scratch.at_least::<V>(5 * length + needed).split_at_mut(length);
        let (mut next, rest) = rest.split_at_mut(length);
        let (inside, scratch) = rest.split_at_mut(length);

        let batches = slots
            .chunks(V::LANES)
            .zip(fresh.chunks_mut(V::LANES * SIDE * planes))
            .zip(outcomes.chunks_mut(V::LANES));
        for ((slots, fresh), outcomes) in batches {
            let is_walled = slots.iter().any(|&slot| map.tiles[slot as usize].walls != [false; 4]);
            for (lane, &slot) in slots.iter().enumerate() {
                let tile = &map.tiles[slot as usize];
                gather(map, tile, halo, planes, window, lane);
                if is_walled {
                    mark_inside(tile, halo, planes, inside, lane);
                }
            }
            // Each generation, one more row at each end is out of date.
            for done in 0..halo {
                let rows = done * planes..length - done * planes;
                let kernel = &kernels[(stride.phase + done) & (kernels.len() - 1)];
                kernel.step_window(&window[rows.clone()], &mut next[rows], scratch);
                if is_walled {
                    for (row, inside) in next.iter_mut().zip(&*inside) {
                        *row = row.and(*inside);
                    }
                }
                std::mem::swap(&mut window, &mut next);
            }
            for (lane, ((&slot, fresh), outcome)) in
                slots.iter().zip(fresh.chunks_exact_mut(SIDE * planes)).zip(outcomes).enumerate()
            {
                let size = map.tiles[slot as usize].rect;
                let (rows, beyond) = fresh.split_at_mut(size.height as usize * planes);
                for (word, row) in rows.iter_mut().zip(&window[halo * planes..]) {
                    *word = row.words()[lane] >> halo & !(u64::MAX << size.width);
                }
                beyond.iter_mut().for_each(|word| *word = 0);
                *outcome = self.tiling.compare(map.words(slot), fresh);
            }
        }
    }
}

/// Copies a tile and the `halo` cells around it to one lane of `window`.
#[inline(always)]
fn gather<V: Vector>(
    map: &TileMap<u64>,
    tile: &TileInfo,
    halo: usize,
    planes: usize,
    mut window: &mut [V],
    lane: usize,
) {
    assert!(lane < V::LANES);
    let size = |slot: u32| map.tiles[slot as usize].rect;
    for (band, &[left, middle, right]) in tile.around.as_chunks().0.iter().enumerate() {
        let count = if band == 1 { tile.rect.height as usize } else { halo } * planes;
        // The tiles of a band are equally high, and a missing one is empty in any row.
        let first = if band == 0 {
            (size(left).height.min(size(middle).height).min(size(right).height) as usize - halo)
                * planes
        } else {
            0
        };
        let rows = |slot| &map.words(slot)[first..first + count];
        let (from_left, to_right) =
            (size(left).width as usize - halo, halo + tile.rect.width as usize);
        let (target, rest) = window.split_at_mut(count);
        for (((row, left), middle), right) in
            target.iter_mut().zip(rows(left)).zip(rows(middle)).zip(rows(right))
        {
            row.words_mut()[lane] = left >> from_left | middle << halo | right << to_right;
        }
        window = rest;
    }
}

/// Sets the bits of one lane of a window that are not beyond a plane's edge.
fn mark_inside<V: Vector>(
    tile: &TileInfo,
    halo: usize,
    planes: usize,
    window: &mut [V],
    lane: usize,
) {
    let open = |start_is_wall: bool, end_is_wall: bool, size: u64| {
        (if start_is_wall { u64::MAX << halo } else { u64::MAX })
            & if end_is_wall { !(u64::MAX << (halo + size as usize)) } else { u64::MAX }
    };
    let [left, top, right, bottom] = tile.walls;
    let (columns, rows) = (open(left, right, tile.rect.width), open(top, bottom, tile.rect.height));
    for (y, row) in window.chunks_exact_mut(planes).enumerate() {
        row.iter_mut().for_each(|plane| plane.words_mut()[lane] = columns * (rows >> y & 1));
    }
}
