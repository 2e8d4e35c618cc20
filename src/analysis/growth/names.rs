//! Catagolue's names for what grows: `yl` where the population rises by equal steps, and otherwise
//! `zz` with how fast it rises.

use md5::{Digest, Md5};

use super::{Emitter, LONGEST_PERIOD, rhythm};
use crate::analysis::ash::course::Course;
use crate::analysis::budget::Halt;
use crate::analysis::objects::points::{self, Point};
use crate::analysis::probe::{Probe, lcm};

/// Below each power of the generation, what a population that grows so is called.
const RATES: [(f64, &str); 4] = [
    (0.65, "zz_REPLICATOR"),
    (1.1, "zz_LINEAR"),
    (1.9, "zz_EXPLOSIVE"),
    (f64::INFINITY, "zz_QUADRATIC"),
];
const SLOWEST_RATE: f64 = 0.15;

impl Emitter {
    pub(in crate::analysis) fn apgcode(&self, probe: &mut Probe) -> Result<String, Halt> {
        let cycle = self
            .emitted
            .iter()
            .try_fold(self.motion.period, |cycle, object| lcm(cycle, object.orbit.motion.period));
        let name = cycle
            .filter(|&cycle| cycle <= LONGEST_PERIOD)
            .map(|cycle| linear(probe, &self.cells, cycle))
            .transpose()?;
        Ok(name.flatten().unwrap_or_else(|| "zz_LINEAR".into()))
    }
}

/// For a pattern that was given up on; `None` if it does not grow.
pub(in crate::analysis) fn unproved(course: &Course) -> Result<Option<String>, Halt> {
    if let Some(cycle) = rhythm(course.populations()).filter(|&cycle| cycle <= LONGEST_PERIOD)
        && let Some(name) = linear(&mut course.probe.twin()?, &course.points(), cycle)?
    {
        return Ok(Some(name));
    }
    // Sums smooth out a replicator, whose population keeps falling back.
    let series = course.populations();
    let (late, least) =
        (series.len() / 16, series[series.len() / 16..].iter().copied().min().unwrap_or(0));
    let debris = if late < 16 {
        0
    } else {
        least.min(series[late / 4..late].iter().copied().min().unwrap_or(0)) / 2
    };
    let sum = |length: usize| {
        series[..length]
            .iter()
            .map(|&population| population.saturating_sub(debris) as f64)
            .sum::<f64>()
    };
    let rate = (sum(series.len()) / sum(series.len() / 8).max(1.0)).log2() / 3.0 - 1.0;
    let has_grown =
        series[series.len() / 2..].iter().max() > series[..series.len() / 2].iter().max();
    // Rounded, so that no machine's last digit decides.
    let rate = (rate * 1e6).round() / 1e6;
    Ok(RATES
        .iter()
        .find(|(limit, _)| has_grown && (SLOWEST_RATE..*limit).contains(&rate))
        .map(|(_, name)| (*name).into()))
}

/// The period of the growth, that of its rate, the gain, and a hash of two further moments. The
/// period divides `cycle`, if there is one.
fn linear(probe: &mut Probe, cells: &[Point], cycle: u64) -> Result<Option<String>, Halt> {
    probe.load(&points::to_cells(cells))?;
    let (mut series, cycle) = (Vec::new(), cycle as usize);
    for _ in 0..4 * cycle {
        series.push(probe.population() as i32);
        probe.advance(1)?;
    }
    let gain = |at: usize, over: usize| series[at + over] - series[at];
    let repeats = |over: usize, every: usize| {
        (0..2 * cycle).all(|at| gain(at, over) == gain(at + every, over))
    };
    let Some(period) = (1..=cycle).find(|&period| repeats(period, period)) else { return Ok(None) };
    let short = (1..period).find(|&every| repeats(period, every)).unwrap_or(period);
    let [total, squares, cubes] = [1, 2, 3].map(|power| {
        (0..period).map(|at| gain(at, short).wrapping_pow(power)).fold(0, i32::wrapping_add)
    });
    let hash = u128::from_be_bytes(Md5::digest(format!("{squares}#{cubes}")).into());
    Ok((total != 0).then(|| format!("yl{period}_{short}_{total}_{hash:032x}")))
}
