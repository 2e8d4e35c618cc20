//! Running an experiment, with a pause for each frame and row of its outputs.

use std::path::Path;
use std::time::{Duration, Instant};

use super::{Outputs, check_output};
use crate::base::{Cancel, Count, Error, Result};
use crate::experiment::{Ended, Experiment};

/// How long the engine runs between reports of its progress.
const REPORTS: Duration = Duration::from_millis(250);

impl Outputs {
    /// Fails if that many generations would give too many frames or rows.
    pub fn check_length(&self, experiment: &Experiment, gens: &Count, every: &Count) -> Result<()> {
        let samples = Count(&gens.0 / &every.0);
        // With hooks, a huge `gens` may only mean "until a script stops the run".
        match self.max_samples().filter(|_| !experiment.has_hooks()) {
            Some(limit) if samples > limit.into() => {
                let error = Error::new(format!(
                    "that would be {samples} frames or rows, and the limit is {limit}"
                ));
                Err(error.help(format!("take fewer, such as with `--every {}`", &gens.0 / 100u8)))
            }
            _ => Ok(()),
        }
    }

    /// Runs `gens` generations, telling `progress` now and then how many are done.
    pub fn follow(
        &mut self,
        experiment: &mut Experiment,
        gens: &Count,
        every: &Count,
        cancel: &Cancel,
        progress: Option<&dyn Fn(Count)>,
    ) -> Result<Ended> {
        let start = experiment.universe().generation().clone();
        let end = &start + gens;
        let mut next_sample =
            if self.max_samples().is_some() { start.clone() } else { end.clone() };
        let memory =
            Count::from(self.0.iter().map(|output| output.writer.memory()).max().unwrap_or(0));
        // A hook may end the run anywhere, and its last picture needs the generations before it too.
        let memory = if experiment.has_hooks() && !memory.is_zero() { end.clone() } else { memory };
        let mut pause = next_sample.saturating_sub(&memory).max(start.clone());
        loop {
            let slice = if progress.is_some() {
                cancel.until(Instant::now() + REPORTS)
            } else {
                cancel.clone()
            };
            let ended = experiment.advance_to(&pause, &slice)?;
            progress
                .iter()
                .for_each(|tell| tell(experiment.universe().generation().saturating_sub(&start)));
            match ended {
                Ended::Stopped => return Ok(ended),
                Ended::Reached if pause == end => return Ok(ended),
                _ if cancel.is_cancelled() => return Ok(Ended::Cancelled),
                Ended::Cancelled => continue,
                Ended::Reached => {}
            }
            let mut watchers = self.0.iter_mut().filter(|output| output.writer.memory() > 0);
            watchers.try_for_each(|output| output.writer.watch(experiment))?;
            if pause == next_sample {
                self.sample(experiment)?;
                next_sample = (&pause + every).min(end.clone());
            }
            pause = next_sample.saturating_sub(&memory).max(&pause + &1.into());
        }
    }
}

impl Experiment {
    /// Runs this many more generations, and writes any file that `--out` can, with a frame or a row
    /// for `every` so many. Unlike [`write`](Self::write), it never replaces a config that someone
    /// wrote. The file is written even if the run ends early.
    pub fn record(
        &mut self,
        path: impl AsRef<Path>,
        generations: &Count,
        every: &Count,
        cancel: &Cancel,
    ) -> Result<Ended> {
        if every.is_zero() {
            return Err(Error::new("`every` is at least 1"));
        }
        check_output(path.as_ref())?;
        let mut outputs = Outputs::new(&[path], self)?;
        outputs.check_length(self, generations, every)?;
        let ended = if generations.is_zero() {
            Ok(Ended::Reached)
        } else {
            outputs.follow(self, generations, every, cancel, None)
        };
        let written = outputs.finish(self);
        ended.and_then(|ended| written.map(|()| ended))
    }
}
