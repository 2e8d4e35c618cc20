//! A finite grid on bit planes.

use super::edges::Edges;
use super::layout::Layout;
use super::pass::{Pass, Refresh};
use super::rows::Rows;
use super::sampling::SampleBlocks;
use super::tally::{Bounds, CountState, Fingerprint};
use crate::base::{
    Cancel, Count, EngineKind, Grid, Rect, Result, Sample, Settings, Viewport, memory,
};
use crate::cells::{Cells, TILE};
use crate::engine::access::scan::{self, Scan};
use crate::engine::access::strip::Strip;
use crate::engine::{Edit, Engine, Snapshot, View, threads};
use crate::kernel::bits::BitKernel;
use crate::rule::Rule;
use crate::simd::{Backend, Words};

/// The cell updates between looks at the cancel flag, which may read the clock.
const BETWEEN_CHECKS: u64 = 1 << 20;
/// The cell updates of a pass that repay handing them to another thread.
const WORTH_A_THREAD: u64 = 1 << 24;

pub(in crate::engine) struct BitGrid {
    layout: Layout,
    edges: Edges,
    /// They take turns, by generation.
    kernels: Vec<BitKernel>,
    backend: Backend,
    threads: usize,
    words: Words,
    next: Words,
    scratch: Vec<Words>,
    /// Whether cells have changed since the ends of the lines were filled in.
    edited: bool,
}

impl BitGrid {
    /// `None` if the rule does not suit bit planes.
    pub fn new(
        rule: &Rule,
        grid: Grid,
        settings: Settings,
        backend: Backend,
    ) -> Result<Option<BitGrid>> {
        let Rect { width, height, .. } = grid.rect();
        let orientation = Layout::orientation_for(width as usize, height as usize);
        let Some(mut kernels) = BitKernel::of_phases(rule, orientation, backend) else {
            return Ok(None);
        };
        // On a large grid even a short run repays generated code.
        kernels
            .iter_mut()
            .for_each(|kernel| kernel.expect((width * height).saturating_mul(16).min(1 << 27)));
        let layout = Layout::new(
            width as usize,
            height as usize,
            kernels[0].planes(),
            backend.lanes(),
            grid.is_skewed(),
        );
        let ghost_lists = if grid.is_skewed() { 128 * u128::from(width + height) } else { 0 };
        memory::check(16 * layout.words() + ghost_lists, settings.memory_limit(), || {
            format!("a grid of {width}x{height}")
        })?;
        Ok(Some(BitGrid {
            edges: Edges::new(&layout, grid),
            words: Words::new(layout.words() as usize)?,
            next: Words::new(layout.words() as usize)?,
            layout,
            kernels,
            backend,
            threads: settings.threads,
            scratch: Vec::new(),
            edited: false,
        }))
    }

    fn area(&self) -> u64 {
        self.layout.width as u64 * self.layout.height as u64
    }

    fn rect(&self) -> Rect {
        self.layout.oriented_rect(Rect::new(
            0,
            0,
            self.layout.width as u64,
            self.layout.height as u64,
        ))
    }

    fn pass(&mut self, generation: u64, generations: usize) -> Result<()> {
        let work = self.area() * generations as u64;
        let (layout, edges, backend) = (&self.layout, &self.edges, self.backend);
        let kernels =
            [0, 1].map(|later| &self.kernels[(generation as usize ^ later) % self.kernels.len()]);
        backend.run(Refresh { layout, edges, words: &mut self.words, edited: self.edited });

        let lines_each = layout.lines.div_ceil(threads::share(self.threads, work, WORTH_A_THREAD));
        let source = &self.words[..];
        let target = &mut self.next[layout.line_start(0)..layout.line_start(layout.lines as isize)];
        let parts = target.chunks_mut(lines_each * layout.line_words()).enumerate();
        threads::for_each(parts, &mut self.scratch, |(part, target), scratch| {
            let first = part * lines_each;
            backend.run(Pass {
                layout,
                kernels,
                ends: &edges.ends,
                source,
                target,
                first,
                generations,
                scratch,
            });
            Ok(())
        })?;
        std::mem::swap(&mut self.words, &mut self.next);
        self.edited = false;
        Ok(())
    }

    fn count_state(&self, state: u8) -> u64 {
        self.backend.run(CountState { layout: &self.layout, words: &self.words, state })
    }
}

impl Scan for BitGrid {
    fn strips(&self, rect: Rect, row_step: u64, mut visit: impl FnMut(i64, i64, Strip)) {
        let (rect, mut rows) = (rect.intersect(self.rect()), Rows::new(&self.layout));
        let right = self.rect().right();
        for y in scan::rows_of(rect, row_step).filter(|_| !rect.is_empty()) {
            rows.read(&self.words, y as usize);
            for x in (rect.x & -64..rect.right()).step_by(64) {
                let inside = crate::cells::column_mask(x, 0, right);
                visit(x, y, Strip(rows.strip(x as usize / 64).0.map(|plane| plane & inside)));
            }
        }
    }
}

impl Engine for BitGrid {
    fn kind(&self) -> EngineKind {
        EngineKind::Dense
    }

    fn kernel(&self) -> String {
        self.kernels[0].describe()
    }

    fn advance(&mut self, generation: &mut Count, target: &Count, cancel: &Cancel) -> Result<()> {
        while *generation < *target && !cancel.is_cancelled() {
            let depth = self.layout.depth as u64;
            let generations =
                generation.distance_to(target).min((BETWEEN_CHECKS / self.area()).max(depth));
            let work = generations * self.area();
            self.kernels.iter_mut().for_each(|kernel| kernel.expect(work));
            for done in (0..generations).step_by(self.layout.depth) {
                self.pass(
                    generation.wrapping_u64().wrapping_add(done),
                    depth.min(generations - done) as usize,
                )?;
            }
            *generation += generations;
        }
        Ok(())
    }
}

impl View for BitGrid {
    fn get(&self, x: i64, y: i64) -> u8 {
        let (x, y) = self.layout.oriented(x as usize, y as usize);
        self.layout.get(&self.words, self.layout.place(x, y))
    }

    fn population(&self) -> Count {
        (self.area() - self.count_state(0)).into()
    }

    fn count(&self, state: u8) -> Count {
        self.count_state(state).into()
    }

    fn bbox(&self) -> Option<Rect> {
        self.backend
            .run(Bounds(&self.layout, &self.words))
            .map(|rect| self.layout.oriented_rect(rect))
    }

    fn sample(&self, view: Viewport, samples: &mut [Sample]) {
        let (layout, words, grid) = (&self.layout, &self.words[..], self.rect());
        match view.shift {
            1..=6 => self.backend.run(SampleBlocks { layout, words, grid, view, samples }),
            _ => self.scan_samples(view, scan::sampling_step(view, grid.height), samples),
        }
    }

    fn tiles(&self) -> u64 {
        self.area().div_ceil((TILE * TILE) as u64)
    }
}

impl Edit for BitGrid {
    fn set(&mut self, x: i64, y: i64, state: u8) {
        let (x, y) = self.layout.oriented(x as usize, y as usize);
        self.layout.set(&mut self.words, self.layout.place(x, y), state);
        self.edited = true;
    }

    fn overlay(&mut self, cells: &Cells) {
        let mut rows = Rows::new(&self.layout);
        let tiles: Vec<_> = cells.tiles().collect();
        for band in tiles.chunk_by(|a, b| a.1 == b.1) {
            for row in
                (0..TILE).filter(|&row| band.iter().any(|(_, _, tile)| tile.occupied(row) != 0))
            {
                band.iter().for_each(|&(x, _, tile)| rows.set_strip(x as usize / TILE, tile, row));
                rows.overlay(&mut self.words, band[0].1 as usize + row);
            }
        }
        self.edited = true;
    }

    fn erase(&mut self, rect: Rect) {
        if rect.encloses(self.rect()) {
            return self.words.fill(0);
        }
        let (layout, words) = (&self.layout, &mut self.words[..]);
        let rect = layout.oriented_rect(rect);
        let before = |position, end: i64| layout.columns_before(position, end as usize);
        let kept: Vec<u64> = (0..layout.positions)
            .map(|position| before(position, rect.x) | !before(position, rect.right()))
            .collect();
        for y in rect.y..rect.bottom() {
            let row = words[layout.row_start(y as usize)..]
                .iter_mut()
                .step_by(layout.lanes)
                .skip(layout.planes);
            row.zip(kept.iter().flat_map(|&kept| std::iter::repeat_n(kept, layout.planes)))
                .for_each(|(word, kept)| *word &= kept);
        }
        self.edited = true;
    }
}

impl Snapshot for BitGrid {
    fn read(&self, rect: Rect) -> Cells {
        let (mut cells, rect) = (Cells::default(), rect.intersect(self.rect()));
        let (mut rows, mut band) = (Rows::new(&self.layout), Vec::new());
        for top in
            (rect.y & -(TILE as i64)..rect.bottom()).step_by(TILE).filter(|_| !rect.is_empty())
        {
            let part = rect.intersect(Rect::new(rect.x, top, rect.width, TILE as u64));
            band.clear();
            for y in part.y..part.bottom() {
                band.extend_from_slice(rows.read(&self.words, y as usize));
            }
            let (planes, stride) = (self.layout.planes, rows.stride);
            let word = |plane, x: i64, y: i64| {
                band[((y - part.y) as usize * planes + plane) * stride + x as usize / 64]
            };
            scan::collect(&mut cells, part, 0, planes, word);
        }
        cells
    }

    fn fingerprint(&self) -> u64 {
        self.backend.run(Fingerprint(&self.layout, &self.words))
    }
}
