//! An experiment with a past.

use std::sync::Arc;

use super::timeline::{Snapshot, Timeline};
use crate::base::{Cancel, Count, Result};
use crate::engine::Universe;
use crate::experiment::{Ended, Experiment};

/// The most bytes of checkpoints.
const TIMELINE_BUDGET: usize = 256 << 20;

pub(in crate::ui::live) struct Run {
    pub experiment: Experiment,
    pub timeline: Timeline,
}

impl Run {
    pub fn new(experiment: Experiment) -> Run {
        Run { experiment, timeline: Timeline::new(TIMELINE_BUDGET) }
    }

    pub fn universe(&self) -> &Universe {
        self.experiment.universe()
    }

    pub fn generation(&self) -> Count {
        self.universe().generation().clone()
    }

    pub fn forget_past(&mut self) {
        self.timeline = Timeline::new(TIMELINE_BUDGET);
    }

    /// Adds the present to the timeline, unless the board is too large for one.
    pub fn checkpoint(&mut self) -> Option<Arc<Snapshot>> {
        let (universe, budget) = (self.universe(), TIMELINE_BUDGET as u64);
        if universe.grid().dims().is_some_and(|(width, height)| width * height / 8 > budget / 2)
            && universe.population().saturating_u64() > budget / 8
        {
            return None;
        }
        let snapshot = Snapshot::of(universe);
        self.timeline.record(Arc::clone(&snapshot));
        Some(snapshot)
    }

    /// Runs on into a new future.
    pub fn advance_to(&mut self, target: &Count, cancel: &Cancel) -> Result<Ended> {
        let from = self.generation();
        let ended = self.experiment.advance_to(target, cancel);
        self.timeline.advanced(&from, self.experiment.universe().generation());
        ended
    }

    /// Goes to a checkpoint, and returns the generation nearest to `target` that it replays to.
    pub fn rewind_towards(&mut self, target: &Count) -> Result<Option<Count>> {
        let Some((start, end)) = self.timeline.route(target) else { return Ok(None) };
        if !(&start.generation..=&end).contains(&self.universe().generation()) {
            self.experiment.restore(&start.board, start.generation.clone())?;
        }
        Ok(Some(end))
    }

    /// Replaces the board by one that does not follow from the past.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.experiment.restore(&snapshot.board, snapshot.generation.clone())?;
        self.timeline.edited(&snapshot.generation);
        Ok(())
    }
}
