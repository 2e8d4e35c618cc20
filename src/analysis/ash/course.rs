//! A pattern on its way to settling.

use crate::analysis::budget::{GaveUp, Halt};
use crate::analysis::objects::points::{self, Point};
use crate::analysis::probe::Probe;
use crate::base::Result;
use crate::cells::Cells;
use crate::engine::Ribbons;

/// Generations between looks at the pattern: a multiple of the common periods.
pub(in crate::analysis) const STRIDE: u64 = 3 * Ribbons::STRIDE;

/// Runs on [`Ribbons`] while the rule and the pattern suit them, and otherwise in its probe.
pub(in crate::analysis) struct Course {
    pub probe: Probe,
    ribbons: Option<Ribbons>,
    is_on_ribbons: bool,
    /// At every multiple of the stride so far.
    populations: Vec<u64>,
}

impl Course {
    pub fn new(probe: Probe, ribbons: Option<Ribbons>) -> Course {
        Course { probe, ribbons, is_on_ribbons: false, populations: Vec::new() }
    }

    /// Starts again from generation 0.
    pub fn start(&mut self, cells: &Cells) -> Result<()> {
        self.is_on_ribbons = self.ribbons.as_mut().is_some_and(|ribbons| ribbons.load(cells));
        self.populations.clear();
        self.populations.push(cells.population());
        if self.is_on_ribbons { Ok(()) } else { self.probe.load(cells) }
    }

    /// Runs [`STRIDE`] generations.
    pub fn advance(&mut self) -> Result<(), Halt> {
        let mut left = STRIDE;
        if let Some(ribbons) = self.ribbons.as_mut().filter(|_| self.is_on_ribbons) {
            while left > 0 && ribbons.pass() {
                left -= Ribbons::STRIDE;
            }
            if left > 0 {
                self.is_on_ribbons = false;
                self.probe.load(&ribbons.cells().map(|(x, y)| (x, y, 1)).collect())?;
            }
        }
        if left > 0 {
            self.probe.advance(left)?;
        }
        let ribbons = self.ribbons.as_mut().filter(|_| self.is_on_ribbons);
        self.populations.push(ribbons.map_or_else(|| self.probe.population(), Ribbons::population));
        if self.probe.is_cancelled() { Err(GaveUp::Cancelled.into()) } else { Ok(()) }
    }

    pub fn generation(&self) -> u64 {
        (self.populations.len() as u64 - 1) * STRIDE
    }

    pub fn population(&self) -> u64 {
        self.populations[self.populations.len() - 1]
    }

    pub fn populations(&self) -> &[u64] {
        &self.populations
    }

    pub fn points(&self) -> Vec<Point> {
        let Some(ribbons) = self.ribbons.as_ref().filter(|_| self.is_on_ribbons) else {
            return points::from_cells(&self.probe.cells());
        };
        // Single numbers sort several times as fast as points.
        let mut places = Vec::with_capacity(self.population() as usize);
        ribbons.cells().for_each(|(x, y)| places.push((y << 32) + x));
        places.sort_unstable();
        let point =
            |place: i64| Point { y: (place + (1 << 31)) >> 32, x: (place as i32).into(), state: 1 };
        places.into_iter().map(point).collect()
    }
}
