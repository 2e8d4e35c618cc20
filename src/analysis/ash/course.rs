//! A pattern on its way to settling.

use crate::analysis::budget::{GaveUp, Halt};
use crate::analysis::objects::points::{self, Point};
use crate::analysis::probe::Probe;
use crate::base::{Rect, Result};
use crate::engine::Ribbons;

/// Generations between looks at the pattern: a multiple of the common periods.
pub(super) const STRIDE: u64 = 3 * Ribbons::STRIDE;

/// Runs on [`Ribbons`] while the rule and the pattern suit them, and otherwise in its probe.
pub(in crate::analysis) struct Course {
    pub probe: Probe,
    ribbons: Option<Ribbons>,
    is_on_ribbons: bool,
    generation: u64,
}

impl Course {
    /// Goes on from the cells in `probe`.
    pub fn new(probe: Probe, ribbons: Option<Ribbons>) -> Course {
        Course { probe, ribbons, is_on_ribbons: false, generation: 0 }
    }

    /// Starts again from generation 0, with the soup that `seed` gives.
    pub fn start_soup(&mut self, area: Rect, density: f64, seed: u64) -> Result<()> {
        self.probe.reset().randomize(area, density, seed)?;
        self.is_on_ribbons =
            self.ribbons.as_mut().is_some_and(|ribbons| ribbons.load(&self.probe.cells()));
        self.generation = 0;
        Ok(())
    }

    /// Runs [`STRIDE`] generations.
    pub fn advance(&mut self) -> Result<(), Halt> {
        self.generation += STRIDE;
        let Some(ribbons) = self.ribbons.as_mut().filter(|_| self.is_on_ribbons) else {
            return self.probe.advance(STRIDE);
        };
        let mut left = STRIDE;
        while left > 0 && ribbons.pass() {
            left -= Ribbons::STRIDE;
        }
        if left > 0 {
            self.is_on_ribbons = false;
            self.probe.load(&ribbons.cells().map(|(x, y)| (x, y, 1)).collect())?;
            self.probe.advance(left)?;
        }
        if self.probe.is_cancelled() { Err(GaveUp::Cancelled.into()) } else { Ok(()) }
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn population(&self) -> u64 {
        self.ribbons().map_or_else(|| self.probe.population(), Ribbons::population)
    }

    pub fn points(&self) -> Vec<Point> {
        let Some(ribbons) = self.ribbons() else { return points::from_cells(&self.probe.cells()) };
        let mut points = Vec::with_capacity(ribbons.population() as usize);
        ribbons.cells().for_each(|(x, y)| points.push(Point { y, x, state: 1 }));
        // They come as a few sorted runs, which this sort merges.
        points.sort();
        points
    }

    fn ribbons(&self) -> Option<&Ribbons> {
        self.ribbons.as_ref().filter(|_| self.is_on_ribbons)
    }
}
