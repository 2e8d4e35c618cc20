//! Everything that can be undone: edits, restarts, reloads, and choices made in the panel.

use std::sync::Arc;

use super::{Session, configured_speed, frames, printer};
use crate::base::{Error, Rect, Result};
use crate::engine::Universe;
use crate::experiment::{Experiment, fresh_seed};
use crate::script::{Param, ParamValue};
use crate::ui::live::files::recipe::Recipe;
use crate::ui::live::history::timeline::{Snapshot, Timeline};
use crate::ui::live::history::undo::{Remembered, Undo};
use crate::ui::live::link::Link;
use crate::ui::live::view::editor::line;
use crate::ui::live::{Change, Edit, Plots};

/// The most cells that one stroke or fill may change.
const MAX_STROKE: u64 = 1 << 22;
const MAX_FILL: u128 = 1 << 30;
/// The most bytes of a timeline that are kept for undoing a restart.
const PAST_BUDGET: usize = 16 << 20;

/// All that it takes to come back to one point of a session.
#[derive(Clone)]
pub(in crate::ui::live) struct Moment {
    pub recipe: Arc<Recipe>,
    params: Vec<Param>,
    snapshot: Arc<Snapshot>,
    lineage: u64,
    /// The timeline, if the run went on to another lineage from here.
    past: Option<Timeline>,
    /// Whether the board comes of a drawing, and whether no other moment has that drawing.
    is_drawn: bool,
    is_precious: bool,
}

impl Remembered for Moment {
    fn bytes(&self) -> usize {
        self.snapshot.bytes + self.past.as_ref().map_or(0, Timeline::bytes)
    }

    fn is_precious(&self) -> bool {
        self.is_precious
    }
}

impl Moment {
    /// The experiment as it was, but for its scripts' own variables.
    pub(super) fn revive(&self, link: &Arc<Link>) -> Result<Experiment> {
        let mut experiment =
            Experiment::load(&self.recipe.config()?, printer(link), &link.interrupt)?;
        for (param, loaded) in self.params.iter().zip(experiment.params()) {
            if param.value != loaded.value {
                experiment.set_param(&param.name, param.value.clone(), &link.interrupt)?;
            }
        }
        experiment.restore(&self.snapshot.board, self.snapshot.generation.clone())?;
        experiment.take_notices();
        experiment.take_records();
        Ok(experiment)
    }
}

/// What the user has done to the cells.
#[derive(Default)]
pub(super) struct Handwork {
    pub in_stroke: bool,
    /// Whether the present board comes of a drawing that no file holds.
    pub is_unsaved: bool,
    /// Whether there were edits since the last checkpoint, and since the last moment to undo to.
    is_fresh: bool,
    is_precious: bool,
    /// The board as the last edit left it.
    drawing: Option<Moment>,
}

impl Session {
    pub(super) fn moment_with(&self, snapshot: Arc<Snapshot>) -> Moment {
        Moment {
            recipe: Arc::clone(&self.recipe),
            params: self.setup.params.clone(),
            snapshot,
            lineage: self.lineage,
            past: None,
            is_drawn: self.handwork.is_unsaved,
            is_precious: self.handwork.is_precious,
        }
    }

    /// The present, which is also where to go on from if what comes next gets stuck.
    fn moment(&mut self) -> Moment {
        let moment = self.moment_with(Snapshot::of(self.run.universe()));
        self.link.lock().rescue = Some(moment.clone());
        moment
    }

    fn remember(&mut self, moment: Moment) {
        self.handwork.is_precious = false;
        self.undo.push(moment);
    }

    /// Sets a fresh drawing aside, before the rule or anything else gets at it.
    pub(super) fn keep_drawing(&mut self) {
        if std::mem::take(&mut self.handwork.is_fresh)
            && !self.run.universe().population().is_zero()
        {
            self.handwork.drawing = Some(Moment { is_precious: true, ..self.moment() });
            if self.handwork.is_unsaved {
                let drawing = self.run.experiment.to_pattern();
                self.link.lock().unsaved =
                    drawing.into_iter().map(|board| ("drawing", board)).collect();
            }
        }
    }

    /// Leaves the last drawing, and what has become of it, to be saved on exit.
    pub(super) fn keep_unsaved_work(&mut self) {
        self.keep_drawing();
        let drawn_at = self.handwork.drawing.as_ref().map(|drawing| &drawing.snapshot.generation);
        let universe = self.run.universe();
        if self.handwork.is_unsaved
            && drawn_at != Some(universe.generation())
            && !universe.population().is_zero()
        {
            let present = self.run.experiment.to_pattern();
            self.link.lock().unsaved.extend(present.into_iter().map(|board| ("board", board)));
        }
    }

    pub(super) fn edit(&mut self, edit: &Edit) -> Result<()> {
        if *edit == Edit::Clear {
            self.keep_drawing();
        }
        let before = (!self.handwork.in_stroke).then(|| self.moment());
        apply(edit, self.run.experiment.universe_mut())?;
        before.into_iter().for_each(|moment| self.remember(moment));
        let handwork = &mut self.handwork;
        handwork.in_stroke = matches!(edit, Edit::Stroke { .. });
        (handwork.is_unsaved, handwork.is_fresh, handwork.is_precious) =
            (*edit != Edit::Clear, true, true);
        self.run.timeline.edited(&self.run.generation());
        self.board_changed();
        Ok(())
    }

    pub(super) fn end_stroke(&mut self) {
        self.handwork.in_stroke = false;
        self.set_speed(self.pacer.speed.clone());
        self.take_stock(true);
    }

    fn board_changed(&mut self) {
        (self.goal, self.run_error) = (None, None);
        self.realign_compared();
        self.take_stock(!self.handwork.in_stroke);
    }

    /// Gives the compared run this board, or ends the comparison if it cannot have it.
    pub(super) fn realign_compared(&mut self) {
        if let Some(Err(error)) =
            self.compared.as_mut().map(|compared| compared.start_over(&self.run))
        {
            self.compared = None;
            self.report(Err(error));
        }
    }

    pub(super) fn travel(&mut self, back: bool) -> Result<()> {
        let mut undo = std::mem::replace(&mut self.undo, Undo::new(0));
        let moved = undo.travel(back, |moment| {
            let past =
                (moment.lineage != self.lineage).then(|| self.run.timeline.set_aside(PAST_BUDGET));
            let present = Moment { past, ..self.moment() };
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
        if Arc::ptr_eq(&moment.recipe, &self.recipe) {
            self.run.restore(&moment.snapshot)?;
        } else {
            let experiment = moment.revive(&self.link)?;
            self.adopt(Arc::clone(&moment.recipe), experiment, false);
        }
        if moment.lineage != self.lineage {
            self.begin_lineage();
            self.lineage = moment.lineage;
            if let Some(past) = &moment.past {
                self.run.timeline = past.clone();
                self.run.timeline.edited(&moment.snapshot.generation);
                if moment.params != self.setup.params {
                    self.run.timeline.rule_changed(&moment.snapshot.generation);
                }
            }
        }
        self.paused = true;
        self.handwork = Handwork {
            in_stroke: false,
            is_unsaved: moment.is_drawn,
            is_fresh: moment.is_drawn,
            is_precious: moment.is_precious,
            drawing: None,
        };
        self.board_changed();
        Ok(())
    }

    pub(super) fn restart(&mut self, seed: u64) -> Result<()> {
        let before = self.moment();
        let experiment = self.run.experiment.restarted(seed, &self.link.interrupt)?;
        let mut recipe = Arc::clone(&self.recipe);
        if recipe.seed != Some(seed) {
            Arc::make_mut(&mut recipe).seed = Some(seed);
        }
        self.replace(before, recipe, experiment, true);
        Ok(())
    }

    pub(super) fn change(&mut self, change: Change) -> Result<()> {
        let mut recipe = Recipe::clone(&self.recipe);
        match change {
            Change::NewSeed => return self.restart(fresh_seed()),
            Change::Rule(rule) => {
                let plugin = self.run.experiment.rule_plugin();
                recipe.choose_rule(rule, plugin.as_ref().map(|(plugin, _)| plugin.file()));
            }
            Change::Seeding(script) => recipe.seeding = Some(script),
            Change::Open(file) => {
                let (before, config) =
                    (self.moment(), self.run.experiment.config().with_file(&file)?);
                let experiment =
                    Experiment::load(&config, printer(&self.link), &self.link.interrupt)?;
                recipe = Recipe::new(config);
                recipe.seed = Some(experiment.seed());
                (self.compared, self.file_error, self.failed) = (None, None, None);
                self.replace(before, Arc::new(recipe), experiment, true);
                self.set_speed(configured_speed(&self.run.experiment));
                return Ok(());
            }
        }
        self.follow(recipe)
    }

    /// Builds and checks the new experiment first, so that a failure changes nothing.
    fn follow(&mut self, mut recipe: Recipe) -> Result<()> {
        let before = self.moment();
        let (experiment, why_restarted) =
            self.run.experiment.reloaded(&recipe.config()?, &self.link.interrupt)?;
        recipe.seed = Some(experiment.seed());
        if let Some(why) = &why_restarted {
            self.link.notice(format!("Restarted: {why}. Ctrl+Z undoes it."));
        }
        self.replace(before, Arc::new(recipe), experiment, why_restarted.is_some());
        Ok(())
    }

    pub(super) fn reload(&mut self, saved: Result<()>) {
        self.link.interrupt.reset();
        let mut recipe = Recipe::clone(&self.recipe);
        let outcome =
            saved.and_then(|()| recipe.reread()).and_then(|()| self.follow(recipe.clone()));
        self.failed = outcome.is_err().then_some(recipe);
        if !self.link.interrupt.is_cancelled() {
            self.file_error = outcome.err();
        }
    }

    fn replace(
        &mut self,
        mut before: Moment,
        recipe: Arc<Recipe>,
        experiment: Experiment,
        restarted: bool,
    ) {
        self.keep_drawing();
        if restarted {
            before.past = Some(self.run.timeline.set_aside(PAST_BUDGET));
            // The board as it was drawn may be thinned out of that.
            let drawing = self.handwork.drawing.take();
            let earlier =
                drawing.filter(|drawing| drawing.snapshot.generation < before.snapshot.generation);
            earlier.into_iter().for_each(|drawing| self.remember(drawing));
            before.is_precious |= std::mem::take(&mut self.handwork).is_unsaved;
        }
        self.remember(before);
        self.adopt(recipe, experiment, restarted);
    }

    fn adopt(&mut self, recipe: Arc<Recipe>, experiment: Experiment, restarted: bool) {
        let (old, new) = (&self.run.experiment, &experiment);
        let is_new_speed = configured_speed(old) != configured_speed(new);
        let runs_alike = !old.has_hooks()
            && !new.has_hooks()
            && old.universe().grid() == new.universe().grid()
            && old
                .universe()
                .rule()
                .canonical()
                .is_some_and(|rule| new.universe().rule().canonical() == Some(rule));
        (self.recipe, self.run.experiment) = (recipe, experiment);
        (self.goal, self.run_error) = (None, None);
        self.setup = Arc::new(frames::describe(&mut self.run.experiment));
        if is_new_speed {
            self.set_speed(configured_speed(&self.run.experiment));
        }
        if restarted {
            self.begin_lineage();
        } else if runs_alike {
            self.run.timeline.edited(&self.run.generation());
        } else {
            self.run.timeline.rule_changed(&self.run.generation());
        }
        let rule = self.compared.take().map(|compared| compared.rule);
        let compared = self.compare(rule);
        self.report(compared);
    }

    fn begin_lineage(&mut self) {
        self.lineage += 1;
        self.run.forget_past();
        self.plots = Plots::default();
        self.lens.forget();
    }

    pub(super) fn set_param(&mut self, name: &str, value: ParamValue) -> Result<()> {
        self.run.experiment.set_param(name, value, &self.link.interrupt)?;
        self.run.timeline.rule_changed(&self.run.generation());
        self.setup = Arc::new(frames::describe(&mut self.run.experiment));
        self.run_error = None;
        Ok(())
    }
}

fn apply(edit: &Edit, universe: &mut Universe) -> Result<()> {
    let grid = universe.grid().rect();
    let fillable = |rect: Rect| match rect.intersect(grid) {
        rect if rect.area() > MAX_FILL => Err(Error::new("the selection is too large to fill")),
        rect => Ok(rect),
    };
    match *edit {
        Edit::Stroke { from, to, state } => {
            let mut cells =
                line(from, to).take(MAX_STROKE as usize).filter(|&[x, y]| grid.contains(x, y));
            cells.try_for_each(|[x, y]| universe.set(x, y, state))
        }
        Edit::Fill(rect, 0) => universe.fill(rect.intersect(grid), 0),
        Edit::Fill(rect, state) => universe.fill(fillable(rect)?, state),
        Edit::Randomize(rect) => universe.randomize(fillable(rect)?, 0.5, fresh_seed()),
        Edit::Clear => universe.fill(grid, 0),
        Edit::Paste(ref cells) => universe.overlay(cells),
    }
}
