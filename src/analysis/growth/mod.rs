//! Proves that a pattern is guns and puffers, and what they emit, for ever.
//!
//! An emitter is a set of cells that after its period is itself again, moved, beside some objects.
//! Nothing else may ever disturb it or them. Running shows that for the next cycles, and straight
//! paths that never come near each other show it for all the later ones.

mod emitter;
pub(super) mod names;
mod paths;
pub(super) mod replicator;

use super::ash::course::{Course, STRIDE};
use super::ash::{Ash, Verdict, apparent_period, examine};
use super::budget::Halt;
use super::objects::catalog::{Catalog, Object};
use super::objects::points::{self, Point};
use super::probe::{Probe, lcm};
pub(super) use emitter::Emitter;
use paths::Path;

/// The longest period of an emitter, and the furthest that a proof runs ahead.
const LONGEST_PERIOD: u64 = 1 << 13;
const FURTHEST_RUN: u64 = 1 << 16;
const MOST_EMITTERS: usize = 16;

type Parts = (Vec<Emitter>, Vec<Object>);

/// What the steps of a proof share.
struct Prover<'a> {
    probe: Probe,
    catalog: &'a mut Catalog,
    /// Cells this near may share a neighbour.
    contact: u64,
}

/// The period with which the population has lately grown by equal steps, as a multiple of the stride.
pub(super) fn rhythm(populations: &[u64]) -> Option<u64> {
    let late = &populations[populations.len() / 3..];
    let steps = Vec::from_iter(late.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])));
    // Its first guess may be a quiet stretch, so a longer one has to hold too.
    let holds = |period: usize| {
        (period..steps.len())
            .rev()
            .take(period.max(64) * 2)
            .all(|at| steps[at] == steps[at - period])
    };
    let period =
        (apparent_period(&steps)? as usize..steps.len() / 2).find(|&period| holds(period))?;
    (late[late.len() - 1] > late[late.len() - 1 - period]).then_some(period as u64 * STRIDE)
}

/// What the present cells of `course` are, if they are proved to grow steadily.
pub(super) fn prove(course: &Course, catalog: &mut Catalog) -> Result<Option<Ash>, Halt> {
    let Some(rhythm) = rhythm(course.populations()) else { return Ok(None) };
    let contact = 2 * u64::from(course.probe.rule().range());
    let (mut prover, cells) =
        (Prover { probe: course.probe.twin()?, catalog, contact }, course.points());
    let Some((emitters, objects)) = prover.take_apart(&cells, rhythm)? else { return Ok(None) };
    let generation = course.generation();
    Ok(prover.stays_apart(&cells, &emitters, &objects)?.then_some(Ash {
        generation,
        quiet_since: 0,
        objects,
        emitters,
    }))
}

impl Prover<'_> {
    /// The objects that `cells` are, if none of them will ever disturb another.
    fn settled(&mut self, cells: &[Point], longest: u64) -> Result<Option<Vec<Object>>, Halt> {
        for widening in 0..3 {
            match examine(cells, self.contact, self.contact << widening, longest, self.catalog)? {
                Verdict::Settled(objects) => return Ok(Some(objects)),
                Verdict::OnCollisionCourse => break,
                Verdict::Restless => {}
            }
        }
        Ok(None)
    }

    fn take_apart(&mut self, cells: &[Point], rhythm: u64) -> Result<Option<Parts>, Halt> {
        let (mut emitters, mut rest) = (Vec::new(), cells.to_vec());
        let longest = (4 * rhythm).clamp(64, 512);
        while emitters.len() < MOST_EMITTERS {
            let clusters = points::clusters(&rest, self.contact);
            let mut restless = Vec::new();
            for cluster in &clusters {
                if self.catalog.object(cluster.clone(), longest)?.is_none() {
                    restless.push(cluster);
                }
            }
            restless.sort_by_key(|cluster| usize::MAX - cluster.len());
            if !emitters.is_empty()
                && let Some(objects) = self.settled(&rest, longest)?
            {
                return Ok(Some((emitters, objects)));
            }
            let Some(emitter) = self.find_emitter(&clusters, &restless, rhythm)? else { break };
            rest.retain(|point| emitter.cells.binary_search(point).is_err());
            emitters.push(emitter);
        }
        Ok(None)
    }

    fn stays_apart(
        &mut self,
        cells: &[Point],
        emitters: &[Emitter],
        objects: &[Object],
    ) -> Result<bool, Halt> {
        let Some(cycle) =
            emitters.iter().try_fold(1, |cycle, emitter| lcm(cycle, emitter.motion.period))
        else {
            return Ok(false);
        };
        let contact = self.contact as i64;
        let is_clear_after = |time: u64| {
            let futures = Vec::from_iter(emitters.iter().map(|emitter| emitter.future(time)));
            let first_emitted = emitters.iter().flat_map(|emitter| {
                emitter
                    .emitted
                    .iter()
                    .map(move |object| Path::of(object, time - emitter.motion.period))
            });
            let avoids = |path: &Path, future: &[Path]| {
                future.iter().all(|other| path.avoids(other, contact))
            };
            objects
                .iter()
                .map(|object| Path::of(object, time))
                .chain(first_emitted)
                .all(|path| futures.iter().all(|future| avoids(&path, future)))
                && (0..futures.len()).all(|own| {
                    futures[..own]
                        .iter()
                        .all(|other| futures[own].iter().all(|path| avoids(path, other)))
                })
        };
        let mut times = std::iter::successors(Some(cycle), |time| Some(2 * time))
            .take_while(|&time| time <= FURTHEST_RUN);
        let Some(clear) = times.find(|&time| is_clear_after(time)) else { return Ok(false) };
        // By then the last of what is emitted before that time has got clear too.
        let end = 2 * clear + cycle;
        let mut free = Vec::from_iter(objects.iter().flat_map(|object| object.at(end as i64)));
        free.extend(emitters.iter().flat_map(|emitter| emitter.output(end)));
        free.sort_unstable();
        let mut expected = free.clone();
        for emitter in emitters {
            expected.extend(emitter.cells.iter().map(|point| point.moved(emitter.way(end))));
        }
        expected.sort_unstable();
        let found = points::from_cells(&self.probe.after(&points::to_cells(cells), end)?);
        Ok(found == expected && self.settled(&free, LONGEST_PERIOD.min(end).max(512))?.is_some())
    }
}
