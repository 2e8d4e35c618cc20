//! A finite grid with a byte for each cell, and a margin as wide as the rule's range.

use std::ops::Range;

use crate::base::{
    Cancel, Count, EngineKind, Grid, Padded, Rect, Result, Sample, Settings, Viewport, memory,
};
use crate::cells::{Cells, TILE};
use crate::engine::access::scan::{self, Scan};
use crate::engine::access::strip::{Strip, plane_of_bytes};
use crate::engine::{Edit, Engine, Snapshot, View, fold_hash, threads};
use crate::kernel::bytes::{ByteKernel, Layout, Scratch, Task};
use crate::kernel::planes_for;
use crate::rule::Rule;
use crate::simd::Words;

/// The cells of a generation that repay handing them to another thread.
const WORTH_A_THREAD: u64 = 1 << 17;

pub(in crate::engine) struct ByteGrid {
    grid: Grid,
    kernel: ByteKernel,
    planes: usize,
    threads: usize,
    shape: Shape,
    margin_copies: Vec<(Range<usize>, usize)>,
    cells: Words,
    next: Words,
    scratch: Vec<Scratch>,
}

#[derive(Clone, Copy)]
struct Shape {
    width: usize,
    height: usize,
    margin: usize,
    stride: usize,
    /// The index of the top-left cell.
    first: usize,
}

impl Shape {
    fn index(&self, x: i64, y: i64) -> usize {
        (self.first as i64 + y * self.stride as i64 + x) as usize
    }

    fn row(&self, y: i64) -> Range<usize> {
        self.index(0, y)..self.index(0, y) + self.width
    }

    /// The runs of cells that the topology puts in the margin, and where. A plane has none.
    fn margin_copies(&self, grid: Grid) -> Vec<(Range<usize>, usize)> {
        let (width, height, margin) = (self.width as i64, self.height as i64, self.margin as i64);
        let sides = (0..height).flat_map(|y| [(y, -margin, 0), (y, width, width + margin)]);
        let ends =
            (-margin..0).chain(height..height + margin).map(|y| (y, -margin, width + margin));
        let mut copies = Vec::new();
        for (y, mut x, end) in sides.chain(ends) {
            while x < end
                && let Some((from_x, from_y)) = grid.resolve(x, y)
            {
                let length = if grid.is_skewed() { 1 } else { (end - x).min(width - from_x) };
                copies.push((
                    self.index(from_x, from_y)..self.index(from_x + length, from_y),
                    self.index(x, y),
                ));
                x += length;
            }
        }
        copies
    }

    /// `height` rows from row `first` on.
    fn padded<'a>(&self, words: &'a [u64], first: usize, height: usize) -> Padded<'a> {
        let (cells, first) = (bytemuck::cast_slice(words), self.index(0, first as i64));
        Padded { cells, first, width: self.width, height, stride: self.stride }
    }
}

impl ByteGrid {
    pub fn new(
        rule: &Rule,
        kernel: ByteKernel,
        grid: Grid,
        settings: Settings,
    ) -> Result<ByteGrid> {
        let (Rect { width, height, .. }, Layout { margin, stride, before, .. }) =
            (grid.rect(), kernel.layout);
        let bytes = kernel.layout.bytes(height as usize);
        let copies = if grid.is_skewed() || width < margin as u64 {
            grid.rect().grown(margin as u64).area() - grid.rect().area()
        } else {
            4 * u128::from(height)
        };
        memory::check(2 * bytes + 24 * copies, settings.memory_limit(), || {
            format!("a grid of {width}x{height} for this rule")
        })?;
        let (width, height, words) = (width as usize, height as usize, bytes.div_ceil(8) as usize);
        let shape = Shape { width, height, margin, stride, first: before };
        Ok(ByteGrid {
            grid,
            planes: planes_for(rule.states()),
            threads: if kernel.is_interpreter() { 1 } else { settings.threads },
            kernel,
            shape,
            margin_copies: shape.margin_copies(grid),
            cells: Words::new(words)?,
            next: Words::new(words)?,
            scratch: Vec::new(),
        })
    }

    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.cells)
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.cells)
    }

    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.shape.height as i64).map(|y| &self.bytes()[self.shape.row(y)])
    }

    fn fill_margin(&mut self) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.cells);
        self.margin_copies.iter().for_each(|(from, to)| bytes.copy_within(from.clone(), *to));
    }

    fn step(&mut self, generation: u64, cancel: &Cancel) -> Result<()> {
        self.fill_margin();
        self.kernel.expect(generation);
        let (kernel, shape, cells) = (&self.kernel, self.shape, &self.cells[..]);
        let rows_each = shape.height.div_ceil(threads::share(
            self.threads,
            (shape.width * shape.height) as u64,
            WORTH_A_THREAD,
        ));
        let target = &mut bytemuck::cast_slice_mut(&mut self.next)[shape.index(0, 0)..]
            [..shape.height * shape.stride];
        threads::for_each(
            target.chunks_mut(rows_each * shape.stride).enumerate(),
            &mut self.scratch,
            |(part, target), scratch| {
                let source = shape.padded(cells, part * rows_each, target.len() / shape.stride);
                let origin = (0, (part * rows_each) as i64);
                kernel.step(
                    Task {
                        source,
                        target,
                        target_stride: shape.stride,
                        origin,
                        generation,
                        cancel,
                    },
                    scratch,
                )
            },
        )?;
        std::mem::swap(&mut self.cells, &mut self.next);
        Ok(())
    }

    fn count_state(&self, state: u8) -> u64 {
        // In pieces whose count fits a byte, which is what lets this vectorise well.
        let count = |piece: &[u8]| {
            u64::from(piece.iter().map(|&cell| u8::from(cell == state)).fold(0, u8::wrapping_add))
        };
        self.rows().flat_map(|row| row.chunks(192)).map(count).sum()
    }
}

impl Scan for ByteGrid {
    fn strips(&self, rect: Rect, row_step: u64, mut visit: impl FnMut(i64, i64, Strip)) {
        let rect = rect.intersect(self.grid.rect());
        for y in scan::rows_of(rect, row_step) {
            let row = &self.bytes()[self.shape.row(y)];
            for x in (rect.x..rect.right()).step_by(64) {
                visit(x, y, Strip::from_bytes(&row[x as usize..], self.planes));
            }
        }
    }
}

impl Engine for ByteGrid {
    fn kind(&self) -> EngineKind {
        if self.kernel.is_interpreter() { EngineKind::Script } else { EngineKind::Dense }
    }

    fn kernel(&self) -> String {
        self.kernel.describe()
    }

    fn advance(&mut self, generation: &mut Count, target: &Count, cancel: &Cancel) -> Result<()> {
        while *generation < *target && !cancel.is_cancelled() {
            self.step(generation.wrapping_u64(), cancel)?;
            *generation += 1;
        }
        Ok(())
    }

    fn retune(&mut self, rule: &Rule) -> bool {
        planes_for(rule.states()) == self.planes && self.kernel.retune(rule)
    }
}

impl View for ByteGrid {
    fn get(&self, x: i64, y: i64) -> u8 {
        self.bytes()[self.shape.index(x, y)]
    }

    fn population(&self) -> Count {
        (self.grid.rect().area() as u64 - self.count_state(0)).into()
    }

    fn count(&self, state: u8) -> Count {
        self.count_state(state).into()
    }

    fn bbox(&self) -> Option<Rect> {
        self.scan_bbox(self.grid.rect())
    }

    fn sample(&self, view: Viewport, samples: &mut [Sample]) {
        self.scan_samples(view, scan::sampling_step(view, self.shape.height as u64), samples);
    }

    fn tiles(&self) -> u64 {
        (self.shape.width * self.shape.height).div_ceil(TILE * TILE) as u64
    }
}

impl Edit for ByteGrid {
    fn set(&mut self, x: i64, y: i64, state: u8) {
        let index = self.shape.index(x, y);
        self.bytes_mut()[index] = state;
    }

    fn overlay(&mut self, cells: &Cells) {
        let (shape, bytes) = (self.shape, self.bytes_mut());
        for (x, top, tile) in cells.tiles() {
            for row in (0..TILE).filter(|&row| tile.occupied(row) != 0) {
                Strip::from_tile(tile, row)
                    .paint_bytes(&mut bytes[shape.index(x, top + row as i64)..]);
            }
        }
    }

    fn erase(&mut self, rect: Rect) {
        let (rect, shape) = (rect.intersect(self.grid.rect()), self.shape);
        for y in rect.y..rect.bottom() {
            self.bytes_mut()[shape.index(rect.x, y)..][..rect.width as usize].fill(0);
        }
    }
}

impl Snapshot for ByteGrid {
    fn read(&self, rect: Rect) -> Cells {
        let (mut cells, rect) = (Cells::default(), rect.intersect(self.grid.rect()));
        let (shape, bytes) = (self.shape, self.bytes());
        scan::collect(&mut cells, rect, 0, self.planes, |plane, x, y| {
            plane_of_bytes(&bytes[shape.index(x, y)..], plane)
        });
        cells
    }

    fn fingerprint(&self) -> u64 {
        self.rows().fold(0, |hash, row| {
            let (words, rest) = row.as_chunks();
            let words = words.iter().map(|&bytes| u64::from_le_bytes(bytes));
            words.chain(rest.iter().map(|&state| state.into())).fold(hash, fold_hash)
        })
    }
}
