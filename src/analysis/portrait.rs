//! An object in motion, to be shown where its rule cannot run.

use serde::{Deserialize, Serialize};

use super::budget::Halt;
use super::probe::Probe;
use crate::base::{Cancel, Grid, Lattice, Result, Settings};
use crate::cells::Cells;
use crate::pattern::{Pattern, wechsler};
use crate::rule::Rule;

/// The most frames, and the most cells in all of them.
const MOST_FRAMES: u64 = 256;
const MOST_CELLS: u64 = 60_000;
/// What does not repeat is shown at this many moments, so far apart.
const GLIMPSES: [u64; 2] = [40, 60];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Portrait {
    pub period: Option<u64>,
    pub displacement: [i64; 2],
    pub speed: Option<String>,
    /// The corner of each frame's cells, and their layers as an apgcode has them for any rule.
    pub frames: Vec<(i64, i64, String)>,
}

impl Portrait {
    /// Of the object with this apgcode; or of its `soup`, if the code does not give its cells.
    pub fn new(rule: &Rule, code: &str, soup: impl FnOnce() -> Result<Cells>) -> Result<Portrait> {
        let object = object_of(rule, code);
        let cells = object.clone().map_or_else(soup, Ok)?;
        let mut probe = Probe::new(rule, Grid::UNBOUNDED, Settings::default(), &Cancel::new())?;
        let period = code[2..]
            .split('_')
            .next()
            .and_then(|number| number.parse().ok())
            .filter(|_| !code.starts_with("xs"));
        match Portrait::film(&mut probe, &cells, object.map(|_| period.unwrap_or(1))) {
            Err(Halt::Failed(error)) => Err(error),
            filmed => Ok(filmed.unwrap_or_default()),
        }
    }

    fn film(probe: &mut Probe, cells: &Cells, period: Option<u64>) -> Result<Portrait, Halt> {
        let motion = period
            .map(|period| probe.motion(cells, period.max(2), u64::MAX))
            .transpose()?
            .flatten();
        let [count, stride] = motion.map_or(GLIMPSES, |motion| {
            let stride =
                motion.period.div_ceil(MOST_FRAMES.min(MOST_CELLS / cells.population()).max(1));
            [motion.period / stride, stride]
        });
        let (mut frames, mut drawn) = (Vec::new(), 0);
        probe.load(cells)?;
        while (frames.len() as u64) < count && (motion.is_some() || drawn < MOST_CELLS) {
            let phase = probe.cells();
            let corner = phase.bbox().unwrap_or_default();
            frames.push((
                corner.x,
                corner.y,
                wechsler(&Vec::from_iter(phase.iter()), Lattice::Square),
            ));
            drawn += phase.population();
            probe.advance(stride)?;
        }
        let displacement = motion.map_or([0; 2], |motion| motion.displacement);
        Ok(Portrait {
            period: motion.map(|motion| motion.period),
            displacement,
            speed: motion.and_then(|motion| motion.speed()),
            frames,
        })
    }
}

/// The cells that an apgcode gives under `rule`, if it is one that gives any.
pub(crate) fn object_of(rule: &Rule, code: &str) -> Option<Cells> {
    let pattern = code.parse::<Pattern>().ok().filter(|_| code.starts_with('x'))?;
    Some(
        pattern
            .under_generations(rule.generations_states().unwrap_or(2))
            .flatten(u64::MAX)
            .ok()?
            .into_owned(),
    )
}
