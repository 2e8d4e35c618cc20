//! A finite grid with a byte for each cell, and a margin as wide as the rule's range.

use std::ops::Range;

use crate::base::{Cancel, Count, EngineKind, Grid, Padded, Rect, Result, Settings, memory};
use crate::engine::access::bytes::ByteRows;
use crate::engine::{Engine, threads};
use crate::kernel::bytes::{ByteKernel, Layout, Scratch, Task};
use crate::kernel::planes_for;
use crate::rule::Rule;
use crate::simd::Words;

/// The cells of a generation that repay handing them to another thread.
const WORTH_A_THREAD: u64 = 1 << 17;

pub(in crate::engine) struct ByteGrid {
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

impl ByteRows for ByteGrid {
    fn rect(&self) -> Rect {
        Rect::new(0, 0, self.shape.width as u64, self.shape.height as u64)
    }

    fn planes(&self) -> usize {
        self.planes
    }

    fn states<T>(&self, x: i64, y: i64, length: usize, read: impl FnOnce(&[u8]) -> T) -> T {
        read(&bytemuck::cast_slice(&self.cells)[self.shape.index(x, y)..][..length])
    }

    fn set_states(&mut self, x: i64, y: i64, length: usize, write: impl FnOnce(&mut [u8])) {
        write(&mut bytemuck::cast_slice_mut(&mut self.cells)[self.shape.index(x, y)..][..length]);
    }
}
