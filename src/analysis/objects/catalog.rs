//! What is known about small patterns, remembered by their cells: ash is made of the same few.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::apgcode::{Apgcode, Symmetries};
use super::points::{self, Point};
use super::separate::{neighborhood, separate};
use crate::analysis::budget::Halt;
use crate::analysis::probe::{Motion, Probe};
use crate::rule::Neighborhood;

/// The most cells, over all phases, that are remembered; then the catalog starts afresh.
const CAPACITY: u64 = 1 << 22;
/// The same from one soup to the next. Most of those shapes never come again.
const WORTH_KEEPING: u64 = 1 << 18;

/// The whole cycle of a pattern that repeats. Positions count from the corner of its first phase.
pub(in crate::analysis) struct Orbit {
    pub motion: Motion,
    pub phases: Vec<Vec<Point>>,
    /// For each axis, the first and last coordinate it reaches, seen by one who moves with it.
    pub hull: [[i64; 2]; 2],
    /// Each place that is in some phase, once.
    envelope: OnceLock<Vec<[i64; 2]>>,
    /// Of the whole, and of each of its parts.
    apgcode: OnceLock<Arc<str>>,
    apgcodes: OnceLock<Vec<Arc<str>>>,
}

impl Orbit {
    fn new(motion: Motion, phases: Vec<Vec<Point>>) -> Orbit {
        let mut hull = [[0; 2]; 2];
        for (time, phase) in (0..).zip(&phases) {
            let bbox = points::bbox(phase);
            let ends = [(bbox.x, bbox.right() - 1), (bbox.y, bbox.bottom() - 1)];
            for (axis, (first, last)) in ends.into_iter().enumerate() {
                let (drift, period) = (motion.displacement[axis] * time, motion.period as i64);
                hull[axis][0] = hull[axis][0].min(first + (-drift).div_euclid(period));
                hull[axis][1] = hull[axis][1].max(last - drift.div_euclid(period));
            }
        }
        let (envelope, apgcode, apgcodes) = Default::default();
        Orbit { motion, phases, hull, envelope, apgcode, apgcodes }
    }

    pub fn envelope(&self) -> &[[i64; 2]] {
        self.envelope.get_or_init(|| {
            let mut places = Vec::from_iter(self.phases.iter().flatten().map(|at| [at.x, at.y]));
            places.sort_unstable();
            places.dedup();
            places
        })
    }
}

/// A repeating pattern at a place.
#[derive(Clone)]
pub(in crate::analysis) struct Object {
    pub orbit: Arc<Orbit>,
    pub corner: [i64; 2],
}

impl Object {
    /// Its cells `time` generations from now, or ago.
    pub fn at(&self, time: i64) -> impl ExactSizeIterator<Item = Point> {
        let Motion { period, displacement } = self.orbit.motion;
        let (cycles, phase) = (time.div_euclid(period as i64), time.rem_euclid(period as i64));
        let offset = [0, 1].map(|axis| self.corner[axis] + cycles * displacement[axis]);
        self.orbit.phases[phase as usize].iter().map(move |point| point.moved(offset))
    }
}

enum Entry {
    Repeats(Arc<Orbit>),
    /// It does not come back within this many generations.
    NotWithin(u64),
}

pub(in crate::analysis) struct Catalog {
    probe: Probe,
    symmetries: Symmetries,
    neighborhood: Neighborhood,
    entries: FxHashMap<Vec<Point>, Entry>,
    stored: u64,
}

impl Catalog {
    pub fn new(probe: Probe) -> Catalog {
        let symmetries = Symmetries::of(probe.rule());
        let neighborhood = neighborhood(probe.rule());
        Catalog { probe, symmetries, neighborhood, entries: FxHashMap::default(), stored: 0 }
    }

    /// To be called between soups, so that memory does not grow with their number.
    pub fn trim(&mut self) {
        self.forget_beyond(WORTH_KEEPING);
    }

    fn forget_beyond(&mut self, cells: u64) {
        if self.stored > cells {
            self.entries.clear();
            self.stored = 0;
        }
    }

    /// The object that `shape` is when left alone, if its period is at most `longest`.
    /// The answer does not depend on what was asked before.
    pub fn object(&mut self, mut shape: Vec<Point>, longest: u64) -> Result<Option<Object>, Halt> {
        let corner = points::normalize(&mut shape, self.probe.rule().lattice());
        let orbit = match self.entries.get(&shape) {
            Some(Entry::Repeats(orbit)) => Some(orbit.clone()),
            Some(&Entry::NotWithin(tried)) if tried >= longest => None,
            _ => self.learn(shape, longest)?,
        };
        let orbit = orbit.filter(|orbit| orbit.motion.period <= longest);
        Ok(orbit.map(|orbit| Object { orbit, corner }))
    }

    /// The apgcode of each part into which the orbit can be separated.
    pub fn apgcodes<'a>(&mut self, orbit: &'a Orbit) -> Result<&'a [Arc<str>], Halt> {
        if let Some(known) = orbit.apgcodes.get() {
            return Ok(known);
        }
        let parts = separate(self.probe.rule(), &self.neighborhood, orbit)?;
        let parts = parts.into_iter().map(|part| self.object(part, orbit.motion.period));
        let parts: Option<Vec<Object>> = parts.collect::<Result<_, _>>()?;
        let codes = match parts {
            Some(parts) => parts.iter().map(|part| self.apgcode(&part.orbit)).collect(),
            // Parts that trade places within one period stay together.
            None => vec![self.apgcode(orbit)],
        };
        Ok(orbit.apgcodes.get_or_init(|| codes))
    }

    fn apgcode(&self, orbit: &Orbit) -> Arc<str> {
        let find = || {
            let mut code = Apgcode::new(&self.symmetries);
            for phase in orbit.phases.iter().step_by(self.probe.pulse() as usize) {
                code.consider(&points::to_cells(phase));
            }
            code.finish(orbit.motion, orbit.phases[0].len() as u64).into()
        };
        orbit.apgcode.get_or_init(find).clone()
    }

    fn learn(&mut self, shape: Vec<Point>, longest: u64) -> Result<Option<Arc<Orbit>>, Halt> {
        let (cells, size) = (points::to_cells(&shape), shape.len() as u64);
        // An explosion is costly to follow, so what swells this much is taken for one.
        let swollen = 64 * (size + u64::from(self.probe.rule().range()).pow(2) * 4);
        let motion = self.probe.motion(&cells, longest.min(CAPACITY / size), swollen)?;
        self.forget_beyond(CAPACITY);
        self.stored += size;
        let Some(motion) = motion else {
            self.entries.insert(shape, Entry::NotWithin(longest));
            return Ok(None);
        };
        // The probe has come round to the first phase, though perhaps at another place.
        let (mut phases, back) = (vec![shape.clone()], motion.displacement.map(|way| -way));
        for _ in 1..motion.period {
            self.probe.advance(1)?;
            let phase = points::from_cells(&self.probe.cells());
            phases.push(phase.into_iter().map(|point| point.moved(back)).collect());
        }
        self.stored += size * motion.period;
        let orbit = Arc::new(Orbit::new(motion, phases));
        self.entries.insert(shape, Entry::Repeats(orbit.clone()));
        Ok(Some(orbit))
    }
}
