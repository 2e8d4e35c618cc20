//! The unbounded plane on tiles, which moves into a dense frame while it is crowded.
//!
//! Tiles recompute their halos, so on a large soup they do three times the dense engine's work. A
//! finite plane with empty space around the cells gives the same result until they reach its edge.

use crate::base::{
    Cancel, Count, EngineKind, Grid, Rect, Result, Sample, Settings, Topology, Viewport,
};
use crate::cells::{Cells, TILE};
use crate::engine::access::scan::{self, Scan};
use crate::engine::access::strip::Strip;
use crate::engine::dense::BitGrid;
use crate::engine::sparse::{BitTiles, HALO, Sparse};
use crate::engine::{Edit, Engine, Snapshot, View};
use crate::rule::Rule;
use crate::simd::Backend;

/// With fewer cells awake, moving them costs more than it saves.
const FEWEST_AWAKE: u64 = 1 << 17;
/// How many times larger than the awake tiles a frame may be.
const MOST_SLACK: u128 = 2;
/// About how many dense generations a move there and back costs.
const MOVE_COST: u64 = 96;
/// The most generations before the choice is made again, unless it keeps being the frame.
const LONGEST_WAIT: u64 = 128 * HALO as u64;

pub(in crate::engine) struct Framed {
    rule: Rule,
    settings: Settings,
    backend: Backend,
    /// Empty while there is a frame.
    tiles: Sparse<BitTiles>,
    frame: Option<Frame>,
    /// The generations until the choice is made again, and how long the next such wait is.
    until_review: u64,
    wait: u64,
}

struct Frame {
    grid: BitGrid,
    rect: Rect,
    /// How many cells were awake when they left the tiles.
    awake: u64,
    /// For how many more generations no cell can reach the edge.
    safe: u64,
}

impl Framed {
    /// For a rule that leaves empty space empty, whose `tiles` these are.
    pub fn new(rule: Rule, tiles: BitTiles, settings: Settings, backend: Backend) -> Framed {
        let (tiles, wait) = (Sparse::new(tiles, Grid::UNBOUNDED, settings), HALO as u64);
        Framed { rule, settings, backend, tiles, frame: None, until_review: wait, wait }
    }

    /// Moves the cells to a new frame, unless that would be much larger than their `awake` part.
    fn reframe(&mut self, awake: u64) -> Option<()> {
        let bbox = self.bbox()?;
        let around = bbox.grown((bbox.width.max(bbox.height) / 24).max(TILE as u64));
        // Whole tiles of `Cells` are the quickest to move.
        let corner = |at: i64| (at + TILE as i64 / 2) & -(TILE as i64);
        let rect =
            Rect::between(corner(around.x), corner(around.y), around.right(), around.bottom());
        if rect.area() > MOST_SLACK * u128::from(awake) || !Rect::EVERYTHING.encloses(rect) {
            return None;
        }
        // A quarter of the memory, so that its cells are sure to fit in tiles again.
        let settings =
            Settings { max_memory: Some(self.settings.memory_limit() / 4), ..self.settings };
        let plane = Grid::new(Topology::Plane, rect.width, rect.height).ok()?;
        let mut grid = BitGrid::new(&self.rule, plane, settings, self.backend).ok()??;
        grid.overlay(&self.read(Rect::EVERYTHING).translated(-rect.x, -rect.y));
        self.tiles.erase(Rect::EVERYTHING);
        self.frame = Some(Frame { grid, rect, awake, safe: 0 });
        Some(())
    }

    fn leave_frame(&mut self) -> &mut Sparse<BitTiles> {
        if let Some(frame) = self.frame.take() {
            self.tiles.overlay(&frame.read(frame.rect));
        }
        &mut self.tiles
    }

    /// Moves into or out of a frame, as the activity suggests.
    fn review(&mut self, generations_ahead: u64) {
        if let Some(Frame { awake, .. }) = self.frame {
            if self.until_review == 0 || self.reframe(awake).is_none() {
                // One pass on tiles shows how much is still awake.
                self.leave_frame();
                self.until_review = HALO as u64;
            }
            return;
        }
        let awake = self.tiles.awake_cells();
        if generations_ahead.max(self.wait) >= MOVE_COST
            && awake >= FEWEST_AWAKE
            && self.reframe(awake).is_some()
        {
            self.until_review = LONGEST_WAIT;
        } else {
            self.wait = (2 * self.wait).min(LONGEST_WAIT);
            self.until_review = self.wait;
        }
    }

    fn current(&self) -> &dyn Engine {
        self.frame.as_ref().map_or(&self.tiles, |frame| &frame.grid)
    }
}

impl Frame {
    /// The part of `rect` inside the frame, in the grid's coordinates.
    fn inside(&self, rect: Rect) -> Rect {
        let rect = rect.intersect(self.rect);
        if rect.is_empty() {
            Rect::default()
        } else {
            Rect { x: rect.x - self.rect.x, y: rect.y - self.rect.y, ..rect }
        }
    }

    fn read(&self, rect: Rect) -> Cells {
        self.grid.read(self.inside(rect)).translated(self.rect.x, self.rect.y)
    }

    /// How many generations may be run now; 0 if the cells are too near the edge to go on.
    fn room(&mut self) -> u64 {
        if self.safe == 0 {
            let (width, height) = (self.rect.width as i64, self.rect.height as i64);
            let gap = |cells: Rect| {
                cells.x.min(cells.y).min(width - cells.right()).min(height - cells.bottom()) as u64
            };
            self.safe = self.grid.bbox().map(gap).filter(|&gap| gap >= HALO as u64).unwrap_or(0);
        }
        self.safe
    }
}

impl Scan for Frame {
    fn strips(&self, rect: Rect, row_step: u64, mut visit: impl FnMut(i64, i64, Strip)) {
        let Rect { x: left, y: top, .. } = self.rect;
        self.grid
            .strips(self.inside(rect), row_step, |x, y, strip| visit(x + left, y + top, strip));
    }
}

impl Engine for Framed {
    fn kind(&self) -> EngineKind {
        EngineKind::Sparse
    }

    fn kernel(&self) -> String {
        self.current().kernel() + if self.frame.is_some() { ", in a dense frame" } else { "" }
    }

    fn advance(&mut self, generation: &mut Count, target: &Count, cancel: &Cancel) -> Result<()> {
        while *generation < *target && !cancel.is_cancelled() {
            let (before, ahead) = (generation.clone(), generation.distance_to(target));
            let room = self.frame.as_mut().map_or(u64::MAX, Frame::room);
            if self.until_review.min(room) == 0 {
                self.review(ahead);
                continue;
            }
            let stop = &before + &Count::from(ahead.min(self.until_review).min(room));
            match &mut self.frame {
                Some(frame) => {
                    frame.grid.advance(generation, &stop, cancel)?;
                    frame.safe -= before.distance_to(generation);
                }
                None if self.tiles.is_settled() => {
                    return self.tiles.advance(generation, target, cancel);
                }
                None => self.tiles.advance(generation, &stop, cancel)?,
            }
            self.until_review -= before.distance_to(generation);
        }
        Ok(())
    }
}

impl View for Framed {
    fn get(&self, x: i64, y: i64) -> u8 {
        match &self.frame {
            Some(Frame { grid, rect, .. }) if rect.contains(x, y) => {
                grid.get(x - rect.x, y - rect.y)
            }
            _ => self.tiles.get(x, y),
        }
    }

    fn population(&self) -> Count {
        self.current().population()
    }

    fn count(&self, state: u8) -> Count {
        self.current().count(state)
    }

    fn bbox(&self) -> Option<Rect> {
        let corner = self.frame.as_ref().map_or(Rect::default(), |frame| frame.rect);
        self.current().bbox().map(|cells| Rect {
            x: cells.x + corner.x,
            y: cells.y + corner.y,
            ..cells
        })
    }

    fn sample(&self, view: Viewport, samples: &mut [Sample]) {
        match &self.frame {
            // A frame's corner is at a whole number of such blocks.
            Some(Frame { grid, rect, .. }) if 1 << view.shift <= TILE as u64 => {
                let (x, y) = (
                    view.x.saturating_sub(rect.x >> view.shift),
                    view.y.saturating_sub(rect.y >> view.shift),
                );
                grid.sample(Viewport { x, y, ..view }, samples);
            }
            Some(frame) => {
                frame.scan_samples(view, scan::sampling_step(view, frame.rect.height), samples)
            }
            None => self.tiles.sample(view, samples),
        }
    }

    fn tiles(&self) -> u64 {
        self.current().tiles()
    }
}

impl Edit for Framed {
    fn set(&mut self, x: i64, y: i64, state: u8) {
        self.leave_frame().set(x, y, state);
    }

    fn check_room(&self, cells: &Cells) -> Result<()> {
        self.tiles.check_room(cells)
    }

    fn overlay(&mut self, cells: &Cells) {
        self.leave_frame().overlay(cells);
    }

    fn erase(&mut self, rect: Rect) {
        self.frame.take_if(|frame| rect.encloses(frame.rect));
        self.leave_frame().erase(rect);
    }
}

impl Snapshot for Framed {
    fn read(&self, rect: Rect) -> Cells {
        self.frame.as_ref().map_or_else(|| self.tiles.read(rect), |frame| frame.read(rect))
    }
}
