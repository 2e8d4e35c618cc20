//! Tiles of bytes, stepped one generation at a time.

use super::tile_map::{TileInfo, TileMap};
use super::tiling::{Outcome, Part, Share, Stride, Tiling};
use crate::base::set_bits;
use crate::base::{Padded, Result};
use crate::cells::plane_of_bytes;
use crate::engine::access::strip::Strip;
use crate::kernel::bytes::{self, ByteKernel, Layout, Task};
use crate::kernel::planes_for;
use crate::rule::Rule;

pub(in crate::engine) struct ByteTiles {
    kernel: ByteKernel,
    rule: Rule,
    is_deterministic: bool,
    side: usize,
}

impl ByteTiles {
    pub fn side_for(rule: &Rule) -> usize {
        (2 * rule.range() as usize).next_multiple_of(64).max(128)
    }

    pub fn new(rule: &Rule, kernel: ByteKernel) -> ByteTiles {
        let side = ByteTiles::side_for(rule);
        ByteTiles { kernel, rule: rule.clone(), is_deterministic: rule.is_deterministic(), side }
    }

    /// Copies a tile's awake rows and the `margin` cells around them to their places in `window`.
    fn gather(&self, map: &TileMap<u8>, tile: &TileInfo, margin: usize, window: &mut Vec<u8>) {
        let size = |direction: usize| map.tiles[tile.around[direction] as usize].rect;
        let (width, height) = (tile.rect.width as usize, tile.rect.height as usize);
        let Layout { stride, before, .. } = self.kernel.layout;
        window.resize(self.kernel.layout.bytes(self.side) as usize, 0);
        let window = &mut window[before - margin * stride - margin..];
        for direction in 0..9 {
            let cells = map.words(tile.around[direction]);
            for (from_y, to_y, rows) in
                pieces(direction / 3, size(direction).height as usize, height, margin)
            {
                let first = tile.awake_rows[0].saturating_sub(to_y);
                let wanted =
                    first..rows.min((tile.awake_rows[1] + 2 * margin).saturating_sub(to_y));
                for (from_x, to_x, columns) in
                    pieces(direction % 3, size(direction).width as usize, width, margin)
                {
                    for row in wanted.clone() {
                        let source = &cells[(from_y + row) * self.side + from_x..][..columns];
                        window[(to_y + row) * stride + to_x..][..columns].copy_from_slice(source);
                    }
                }
            }
        }
    }
}

/// Along one axis, the runs of a window that come from the tile before (`place` 0), the tile itself
/// or the tile after, which is `size` long: where each starts there and in the window, and its
/// length. A torus narrower than the margin gives several.
fn pieces(
    place: usize,
    size: usize,
    own: usize,
    margin: usize,
) -> impl Iterator<Item = (usize, usize, usize)> {
    let (mut from, mut to, end) = match place {
        0 => ((size - margin % size) % size, 0, margin),
        1 => (0, margin, margin + own),
        _ => (0, margin + own, 2 * margin + own),
    };
    std::iter::from_fn(move || {
        let piece = (from, to, (size - from).min(end - to));
        (from, to) = (0, to + piece.2);
        (piece.2 > 0).then_some(piece)
    })
}

fn live_cells(rows: &[u8]) -> u32 {
    let live = |cells: &[u8; 128]| {
        u32::from(cells.iter().map(|&state| u8::from(state != 0)).fold(0, u8::wrapping_add))
    };
    let (blocks, rest) = rows.as_chunks();
    blocks.iter().map(live).sum::<u32>() + rest.iter().filter(|&&state| state != 0).count() as u32
}

impl Tiling for ByteTiles {
    type Word = u8;
    type Scratch = (Vec<u8>, bytes::Scratch);
    const WORTH_A_THREAD: u64 = 1 << 17;

    fn side(&self) -> usize {
        self.side
    }

    fn tile_words(&self) -> usize {
        self.side * self.side
    }

    fn planes(&self) -> usize {
        planes_for(self.rule.states())
    }

    fn describe(&self) -> String {
        self.kernel.describe()
    }

    fn is_deterministic(&self) -> bool {
        self.is_deterministic
    }

    fn stride(&self, generation: u64, _: u64) -> Stride {
        Stride { generations: 1, phase: generation as usize % self.rule.phases().len() }
    }

    fn reach(&self, _: Stride) -> usize {
        self.rule.range() as usize
    }

    fn expect(&mut self, generation: u64, _: u64) {
        self.kernel.expect(generation);
    }

    fn step(&self, share: Share<'_, u8>, (window, scratch): &mut Self::Scratch) -> Result<()> {
        let Share { map, generation, cancel, .. } = share;
        let margin = self.reach(share.stride);
        for ((&slot, target), outcome) in share
            .slots
            .iter()
            .zip(share.fresh.chunks_exact_mut(self.tile_words()))
            .zip(share.outcomes)
        {
            let tile = &map.tiles[slot as usize];
            self.gather(map, tile, margin, window);
            let (width, [start, end]) = (tile.rect.width as usize, tile.awake_rows);
            let Layout { stride, before: first, .. } = self.kernel.layout;
            let awake = start * self.side..end * self.side;
            target[awake.clone()].fill(0);
            // Rows out of reach of every cell stay empty.
            let is_used = |row: &usize| {
                let cells = &window[first + row * stride - margin * stride - margin..]
                    [..width + 2 * margin];
                cells.iter().fold(0, |all, state| all | state) != 0
            };
            let rows = start..end + 2 * margin;
            if let Some((top, last)) = rows.clone().find(is_used).zip(rows.rev().find(is_used)) {
                let (top, bottom) =
                    (top.saturating_sub(2 * margin).max(start), (last + 1).min(end));
                let source = Padded {
                    cells: window,
                    first: first + top * stride,
                    width,
                    height: bottom - top,
                    stride,
                };
                let (target, origin) =
                    (&mut target[top * self.side..], (tile.rect.x, tile.rect.y + top as i64));
                self.kernel.step(
                    Task { source, target, target_stride: self.side, origin, generation, cancel },
                    scratch,
                )?;
            }
            let before = &map.words(slot)[awake.clone()];
            let Outcome { changed, population } = self.compare(before, &target[awake]);
            let lower = |[left, top, right, bottom]: Part| {
                [left, top + start as u16, right, bottom + start as u16]
            };
            *outcome = Outcome {
                changed: changed.map(lower),
                population: tile.population + population - live_cells(before),
            };
        }
        Ok(())
    }

    fn compare(&self, before: &[u8], after: &[u8]) -> Outcome {
        let mut rows = None;
        let mut columns = [0u8; 1024];
        for (y, (before, after)) in
            before.chunks_exact(self.side).zip(after.chunks_exact(self.side)).enumerate()
        {
            if before != after {
                columns
                    .iter_mut()
                    .zip(before)
                    .zip(after)
                    .for_each(|((column, before), after)| *column |= before ^ after);
                rows = Some((rows.map_or(y, |(top, _)| top), y + 1));
            }
        }
        let changed = rows.map(|(top, bottom)| {
            let same = |column: &&u8| **column == 0;
            let columns = &columns[..self.side];
            [
                columns.iter().take_while(same).count(),
                top,
                self.side - columns.iter().rev().take_while(same).count(),
                bottom,
            ]
            .map(|at| at as u16)
        });
        Outcome { changed, population: live_cells(after) }
    }

    fn get(&self, tile: &[u8], x: usize, y: usize) -> u8 {
        tile[y * self.side + x]
    }

    fn word(&self, tile: &[u8], plane: usize, x: usize, y: usize) -> u64 {
        plane_of_bytes(&tile[y * self.side + x..], plane)
    }

    fn write(&self, tile: &mut [u8], x: usize, y: usize, cells: u64, word: impl Fn(usize) -> u64) {
        let strip = Strip::from_planes((0..self.planes()).map(word));
        set_bits(cells).for_each(|bit| tile[y * self.side + x + bit] = strip.state(bit));
    }
}
