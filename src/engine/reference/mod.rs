//! The plain stepper: one cell at a time, straight from the rule's definition.

use std::collections::BTreeSet;

use super::{Edit, Engine, Snapshot, View};
use crate::base::random::RowDraws;
use crate::base::{Cancel, Count, EngineKind, Grid, Rect, Result, Sample, Viewport};
use crate::cells::{Cells, TILE};
use crate::rule::{Offset, Place, Rule, Surroundings};

pub(super) struct Reference {
    rule: Rule,
    grid: Grid,
    seed: u64,
    cells: Cells,
}

impl Reference {
    pub fn new(rule: Rule, grid: Grid, seed: u64) -> Self {
        Reference { rule, grid, seed, cells: Cells::default() }
    }

    /// Squares that together cover every cell that can be in a state other than 0 next.
    fn squares(&self) -> impl Iterator<Item = Rect> + use<> {
        let side = TILE as u64;
        // A finite side is covered whole, because its edges may be joined.
        let widen = |area: Rect| {
            let (x, width) = self.grid.width().map_or((area.x, area.width), |width| (0, width));
            let (y, height) =
                self.grid.height().map_or((area.y, area.height), |height| (0, height));
            Rect::new(x, y, width, height)
        };
        let around = self
            .cells
            .tiles()
            .map(|(x, y, _)| Rect::new(x, y, side, side).grown(self.rule.range().into()));
        let areas: Vec<Rect> = if self.grid.dims().is_some() {
            vec![self.grid.rect()]
        } else {
            around.map(widen).collect()
        };
        let starts = |from: i64, to| (from - from.rem_euclid(TILE as i64)..to).step_by(TILE);
        let corners: BTreeSet<_> = areas
            .iter()
            .flat_map(|area| {
                starts(area.y, area.bottom())
                    .flat_map(move |y| starts(area.x, area.right()).map(move |x| (y, x)))
            })
            .collect();
        let grid = self.grid.rect();
        corners.into_iter().map(move |(y, x)| Rect::new(x, y, side, side).intersect(grid))
    }

    fn step_square(
        &self,
        square: Rect,
        generation: u64,
        next: &mut Cells,
        cancel: &Cancel,
    ) -> Result<()> {
        let seen = square.grown(self.rule.range().into());
        let state_at = |(x, y)| self.grid.resolve(x, y).map_or(0, |(x, y)| self.cells.get(x, y));
        let states: Vec<u8> = positions(seen).map(state_at).collect();
        for (x, y) in positions(square) {
            let neighbor = |Offset { dx, dy }| {
                states[((y + i64::from(dy) - seen.y) * seen.width as i64 + x + i64::from(dx)
                    - seen.x) as usize]
            };
            let draw = |draw| RowDraws::new(self.seed, generation, y, draw).at(x);
            let place = Place::on(self.grid, x, y, generation);
            match self
                .rule
                .next_state_of(&Surroundings { state_at: &neighbor, draw: &draw, place }, cancel)?
            {
                0 => {}
                state => next.set(x, y, state),
            }
        }
        Ok(())
    }
}

fn positions(rect: Rect) -> impl Iterator<Item = (i64, i64)> {
    (rect.y..rect.bottom()).flat_map(move |y| (rect.x..rect.right()).map(move |x| (x, y)))
}

impl Engine for Reference {
    fn kind(&self) -> EngineKind {
        EngineKind::Reference
    }

    fn kernel(&self) -> String {
        "one cell at a time".into()
    }

    fn advance(&mut self, generation: &mut Count, target: &Count, cancel: &Cancel) -> Result<()> {
        while *generation < *target && !cancel.is_cancelled() {
            let mut next = Cells::default();
            for square in self.squares() {
                self.step_square(square, generation.wrapping_u64(), &mut next, cancel)?;
            }
            self.cells = next;
            *generation += 1;
        }
        Ok(())
    }
}

impl View for Reference {
    fn get(&self, x: i64, y: i64) -> u8 {
        self.cells.get(x, y)
    }

    fn population(&self) -> Count {
        self.cells.population().into()
    }

    fn count(&self, state: u8) -> Count {
        (self.cells.iter().filter(|cell| cell.2 == state).count() as u64).into()
    }

    fn bbox(&self) -> Option<Rect> {
        self.cells.bbox()
    }

    fn sample(&self, view: Viewport, samples: &mut [Sample]) {
        let mut counts = vec![0u64; samples.len()];
        for (x, y, state) in self.cells.cropped(view.rect()).iter() {
            let index = ((y >> view.shift) - view.y) as usize * view.columns
                + ((x >> view.shift) - view.x) as usize;
            counts[index] += 1;
            samples[index] =
                Sample::new(state, counts[index] as f32 / 4f32.powi(view.shift as i32));
        }
    }

    fn tiles(&self) -> u64 {
        self.cells.tiles().len() as u64
    }
}

impl Edit for Reference {
    fn set(&mut self, x: i64, y: i64, state: u8) {
        self.cells.set(x, y, state);
    }

    fn overlay(&mut self, cells: &Cells) {
        self.cells.overlay(cells);
    }

    fn erase(&mut self, rect: Rect) {
        self.cells.erase(rect);
    }
}

impl Snapshot for Reference {
    fn read(&self, rect: Rect) -> Cells {
        self.cells.cropped(rect)
    }
}
