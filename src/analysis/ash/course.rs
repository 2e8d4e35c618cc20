//! A pattern on its way to settling.

use super::escapees::Escapees;
use crate::analysis::budget::{GaveUp, Halt};
use crate::analysis::objects::catalog::Catalog;
use crate::analysis::objects::points::{self, Point};
use crate::analysis::probe::Probe;
use crate::base::Result;
use crate::cells::Cells;
use crate::engine::Ribbons;

/// Generations between looks at the pattern: a multiple of the common periods.
pub(in crate::analysis) const STRIDE: u64 = 3 * Ribbons::STRIDE;
/// Strides between searches for lone spaceships.
const SEARCH_INTERVAL: usize = 3;

/// Runs on [`Ribbons`] while the rule and the pattern suit them, and otherwise in its probe.
pub(in crate::analysis) struct Course {
    pub probe: Probe,
    ribbons: Option<Ribbons>,
    is_on_ribbons: bool,
    /// These belong to the pattern too. They count only while it is on the ribbons.
    escapees: Escapees,
    /// At every multiple of the stride so far.
    populations: Vec<u64>,
}

impl Course {
    pub fn new(probe: Probe, ribbons: Option<Ribbons>) -> Course {
        Course {
            probe,
            ribbons,
            is_on_ribbons: false,
            escapees: Escapees::default(),
            populations: Vec::new(),
        }
    }

    /// Starts again from generation 0.
    pub fn start(&mut self, cells: &Cells) -> Result<()> {
        self.is_on_ribbons = self.ribbons.as_mut().is_some_and(|ribbons| ribbons.load(cells));
        self.escapees.clear();
        self.populations.clear();
        self.populations.push(cells.population());
        if self.is_on_ribbons { Ok(()) } else { self.probe.load(cells) }
    }

    /// Runs [`STRIDE`] generations.
    pub fn advance(&mut self, catalog: &mut Catalog) -> Result<(), Halt> {
        if let Some(ribbons) = self.ribbons.as_mut().filter(|_| self.is_on_ribbons)
            && ribbons.has_room()
        {
            self.escapees.land(ribbons);
            if self.populations.len().is_multiple_of(SEARCH_INTERVAL) {
                self.escapees.lift(ribbons, catalog)?;
            }
            (0..STRIDE / Ribbons::STRIDE).for_each(|_| ribbons.pass());
            self.escapees.advance();
            self.populations.push(ribbons.population() + self.escapees.population());
        } else {
            if self.is_on_ribbons {
                self.probe.load(&points::to_cells(&self.points()))?;
                self.is_on_ribbons = false;
            }
            self.probe.advance(STRIDE)?;
            self.populations.push(self.probe.population());
        }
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
        places.extend(self.escapees.points().map(|point| (point.y << 32) + point.x));
        places.sort_unstable();
        let point =
            |place: i64| Point { y: (place + (1 << 31)) >> 32, x: (place as i32).into(), state: 1 };
        places.into_iter().map(point).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Soups;
    use crate::base::{Cancel, Grid, Settings};
    use crate::pattern::Pattern;

    #[test]
    fn lifting_spaceships_changes_nothing() {
        // A glider that flies to a block, and one that a faster ship overtakes.
        let meetings = ["bo$2bo$3o70$70b2o$70b2o!", "101bo$102bo$100b3o96$o2bo$4bo$o3bo$b4o!"];
        let meetings = meetings.map(|text| {
            Pattern::from_bytes(text.as_bytes()).unwrap().flatten(u64::MAX).unwrap().into_owned()
        });
        let soups = Vec::from_iter((0..60).map(|number| Soups::of(1, None).cells(number)));
        for rule in ["B3/S23", "B2n3/S23-q"] {
            let (rule, settings) = (rule.parse().unwrap(), Settings::default());
            let probe = || Probe::new(&rule, Grid::UNBOUNDED, settings, &Cancel::new()).unwrap();
            let (mut catalog, mut lifted) = (Catalog::new(probe()), 0);
            let mut courses =
                [Ribbons::new(&rule, settings), None].map(|on| Course::new(probe(), on));
            for cells in meetings.iter().chain(&soups) {
                for course in &mut courses {
                    course.start(cells).unwrap();
                    assert!((0..100).all(|_| course.advance(&mut catalog).is_ok()));
                }
                assert_eq!(courses[0].populations(), courses[1].populations());
                assert_eq!(courses[0].points(), courses[1].points());
                lifted += courses[0].escapees.population();
            }
            assert!(lifted > 0);
        }
    }
}
