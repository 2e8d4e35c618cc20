//! The points of a session that undo and redo come back to.

use std::sync::Arc;

use super::Session;
use super::edits::{Edited, Handwork};
use crate::base::{Count, Result};
use crate::ui::live::Plots;
use crate::ui::live::history::snapshot::Snapshot;
use crate::ui::live::history::timeline::Branch;
use crate::ui::live::history::undo::{Remembered, Undo};

/// The most bytes of a timeline that are kept for undoing one change.
const BRANCH_BUDGET: usize = 32 << 20;

pub(super) struct Moment {
    pub snapshot: Snapshot,
    pub lineage: u64,
    /// What leaving this moment cut off the timeline.
    pub branch: Branch,
    /// Whether the board comes of a drawing, and whether no other moment has that drawing.
    pub is_drawn: bool,
    pub is_precious: bool,
    pub edited: Edited,
    pub plots: Plots,
}

impl Remembered for Moment {
    fn bytes(&self) -> usize {
        // A branch that has anything has the snapshot.
        self.snapshot.bytes.max(self.branch.bytes())
    }

    fn is_precious(&self) -> bool {
        self.is_precious
    }
}

impl Session {
    /// The present, which is also where to go on from if what comes next gets stuck.
    pub(super) fn moment(&mut self) -> Moment {
        let snapshot = self.run.snapshot();
        self.link.lock().rescue = Some(snapshot.clone());
        Moment {
            branch: Branch::empty(snapshot.generation.clone()),
            snapshot,
            lineage: self.lineage,
            is_drawn: self.handwork.is_unsaved,
            is_precious: self.handwork.is_precious,
            edited: self.handwork.edited.clone(),
            plots: self.plots.clone(),
        }
    }

    /// Keeps the moment before a change, with the generations after it, or with all of them if the
    /// change `restarts` the run. To be called before the timeline is cut.
    pub(super) fn remember(&mut self, before: Moment, restarts: bool) {
        let from = if restarts { Count::default() } else { before.snapshot.generation.clone() };
        self.handwork.is_precious = false;
        self.undo.push(self.with_branch(before, &from));
    }

    fn with_branch(&self, moment: Moment, from: &Count) -> Moment {
        let branch = self.run.timeline.set_aside(&moment.snapshot, from, BRANCH_BUDGET);
        Moment { branch, ..moment }
    }

    pub(super) fn travel(&mut self, back: bool) -> Result<()> {
        let mut undo = std::mem::replace(&mut self.undo, Undo::new(0));
        let moved = undo.travel(back, |moment| {
            let shares_a_past = moment.lineage == self.lineage;
            let from = if shares_a_past { moment.branch.from.clone() } else { Count::default() };
            let present = self.moment();
            let present = self.with_branch(present, &from);
            self.return_to(moment)?;
            Ok(present)
        });
        self.undo = undo;
        if !moved? {
            self.link.notice(if back { "Nothing to undo." } else { "Nothing to redo." });
        }
        Ok(())
    }

    fn return_to(&mut self, moment: &Moment) -> Result<()> {
        self.keep_drawing();
        let (rules, behavior, speed) =
            (self.run.rules(), self.run.behavior(), self.configured_speed());
        self.run.restore(&moment.snapshot, &self.link.interrupt)?;
        if moment.lineage != self.lineage {
            self.begin_lineage(moment.lineage);
        } else if behavior.is_some() && behavior == self.run.behavior() {
            self.run.timeline.replace_rules(&rules, &moment.snapshot.rules);
        }
        self.run.timeline.graft(&moment.branch, &moment.snapshot.generation);
        self.paused = true;
        self.handwork = Handwork {
            is_unsaved: moment.is_drawn,
            is_fresh: moment.is_drawn,
            is_precious: moment.is_precious,
            edited: moment.edited.clone(),
            ..Handwork::default()
        };
        self.plots = moment.plots.clone();
        if !Arc::ptr_eq(&rules.recipe, &self.run.recipe) {
            self.experiment_changed(&speed);
        } else if rules != moment.snapshot.rules {
            self.describe();
        }
        self.board_changed();
        Ok(())
    }
}
