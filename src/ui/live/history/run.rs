//! An experiment with a timeline.

use std::sync::Arc;

use super::snapshot::{Rules, Snapshot};
use super::timeline::Timeline;
use crate::base::{Cancel, Count, Result};
use crate::engine::Universe;
use crate::experiment::{Ended, Experiment, Printer};
use crate::ui::live::files::recipe::Recipe;

/// The most bytes of checkpoints.
const TIMELINE_BUDGET: usize = 256 << 20;

pub(in crate::ui::live) struct Run {
    pub experiment: Experiment,
    /// What the experiment was loaded from.
    pub recipe: Arc<Recipe>,
    pub timeline: Timeline,
    print: Printer,
}

impl Run {
    pub fn load(mut recipe: Recipe, print: Printer, cancel: &Cancel) -> Result<Run> {
        let experiment = Experiment::load(&recipe.config()?, Arc::clone(&print), cancel)?;
        recipe.seed = Some(experiment.seed());
        let timeline = Timeline::new(TIMELINE_BUDGET);
        Ok(Run { experiment, recipe: Arc::new(recipe), timeline, print })
    }

    /// The run as it was, but for its timeline and its scripts' own variables.
    pub fn revive(snapshot: &Snapshot, print: Printer, cancel: &Cancel) -> Result<Run> {
        let mut run = Run::load(Recipe::clone(&snapshot.rules.recipe), print, cancel)?;
        run.recipe = Arc::clone(&snapshot.rules.recipe);
        run.restore(snapshot, cancel)?;
        run.experiment.take_notices();
        run.experiment.take_records();
        Ok(run)
    }

    pub fn universe(&self) -> &Universe {
        self.experiment.universe()
    }

    pub fn generation(&self) -> Count {
        self.universe().generation().clone()
    }

    pub fn rules(&self) -> Rules {
        Rules { recipe: Arc::clone(&self.recipe), params: self.experiment.param_state().into() }
    }

    pub fn snapshot(&self) -> Snapshot {
        let board = Arc::new(self.universe().to_pattern());
        Snapshot { bytes: board.bytes(), board, generation: self.generation(), rules: self.rules() }
    }

    pub fn forget_past(&mut self) {
        self.timeline = Timeline::new(TIMELINE_BUDGET);
    }

    /// Adds the present to the timeline, unless the board is too large for one.
    pub fn checkpoint(&mut self) -> Option<Snapshot> {
        let (universe, budget) = (self.universe(), TIMELINE_BUDGET as u64);
        let cells = universe.frame().dims().map_or(0, |(width, height)| width * height);
        if (cells / 8 > budget / 2 && universe.population().saturating_u64() > budget / 8)
            || cells.saturating_mul(8 * universe.rule().fields().len() as u64) > budget
        {
            return None;
        }
        let snapshot = self.snapshot();
        self.timeline.record(snapshot.clone());
        Some(snapshot)
    }

    /// Runs on by the rule. `target` must not lie beyond the timeline's next change.
    pub fn advance_to(&mut self, target: &Count, cancel: &Cancel) -> Result<Ended> {
        let from = self.generation();
        let ended = self.experiment.advance_to(target, cancel);
        self.timeline.advanced(&from, self.experiment.universe().generation());
        ended
    }

    /// Goes to a checkpoint, and returns the generation nearest to `target` that it replays to.
    pub fn rewind_towards(&mut self, target: &Count, cancel: &Cancel) -> Result<Option<Count>> {
        let Some((start, end)) = self.timeline.route(target) else { return Ok(None) };
        if !(&start.generation..=&end).contains(&self.universe().generation()) {
            self.restore(&start, cancel)?;
        }
        Ok(Some(end))
    }

    /// Goes to a snapshot's board and rules. The timeline stays as it is.
    pub fn restore(&mut self, snapshot: &Snapshot, cancel: &Cancel) -> Result<()> {
        if !Arc::ptr_eq(&snapshot.rules.recipe, &self.recipe) {
            let revived = Run::revive(snapshot, Arc::clone(&self.print), cancel)?;
            (self.experiment, self.recipe) = (revived.experiment, revived.recipe);
            return Ok(());
        }
        self.experiment.restore_params(&snapshot.rules.params)?;
        self.experiment.restore(&snapshot.board, snapshot.generation.clone())
    }

    /// What tells that two experiments give the same cells from any board; `None` if nothing does.
    pub fn behavior(&self) -> Option<impl PartialEq + use<>> {
        let rule = self.universe().rule().canonical().filter(|_| !self.experiment.has_hooks())?;
        Some((rule, self.universe().grid()))
    }
}
