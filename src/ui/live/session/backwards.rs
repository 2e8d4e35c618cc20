//! Running a reversible rule backwards: by its inverse, so that edits are taken along.

use std::time::Instant;

use super::Session;
use super::pace::SLICE;
use crate::base::{Count, Result};
use crate::ui::live::Event;

const AT_THE_START: &str = "This is generation 0, so there is no earlier one.";

impl Session {
    pub(super) fn reverse(&mut self) -> Result<()> {
        if !self.backwards {
            self.run.universe().inverse()?;
            self.keep_drawing();
            let before = self.moment();
            self.remember(before, true);
        }
        (self.backwards, self.goal) = (!self.backwards, None);
        self.set_paused(false);
        Ok(())
    }

    /// Undoes up to `generations`, as many as there is time for.
    pub(super) fn retreat(&mut self, generations: &Count) {
        self.keep_drawing();
        self.handwork.floating = None;
        let (start, from, universe) =
            (Instant::now(), self.run.generation(), self.run.experiment.universe_mut());
        // The rule may have changed since the run turned round.
        let inverse = universe.inverse();
        if let Ok(inverse) = &inverse {
            for _ in 0..generations.min(&from).saturating_u64() {
                universe.retreat(inverse);
                if start.elapsed() > SLICE {
                    break;
                }
            }
        }
        let (now, time) = (self.run.generation(), start.elapsed());
        self.pacer.took(&from.saturating_sub(&now), time);
        self.meter.add(&from.saturating_sub(&now), time);
        if now.is_zero() || inverse.is_err() {
            (self.backwards, self.paused) = (false, true);
            self.link
                .tell(inverse.map_or_else(Event::Failed, |_| Event::Hint(AT_THE_START.into())));
        }
        if now < from {
            self.run.timeline.cut(&now);
            self.board_changed();
        }
        self.lens.is_stale = true;
    }
}
