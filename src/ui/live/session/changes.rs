//! Changes to the experiment: restarts, reloads, and choices made in the panel.

use std::sync::Arc;

use super::edits::Edited;
use super::moments::Moment;
use super::{Session, frames, printer};
use crate::base::{Rect, Result, Topology};
use crate::experiment::{Experiment, fresh_seed};
use crate::script::ParamValue;
use crate::ui::live::files::recipe::Recipe;
use crate::ui::live::{Change, Clip, Plots, Speed};

impl Session {
    pub(super) fn restart(&mut self, seed: u64) -> Result<()> {
        let before = self.moment();
        let experiment = self.run.experiment.restarted(seed, &self.link.interrupt)?;
        let mut recipe = Arc::clone(&self.run.recipe);
        if recipe.seed != Some(seed) {
            Arc::make_mut(&mut recipe).seed = Some(seed);
        }
        self.replace(before, recipe, experiment, true);
        Ok(())
    }

    pub(super) fn change(&mut self, change: Change) -> Result<()> {
        let mut recipe = Recipe::clone(&self.run.recipe);
        match change {
            Change::NewSeed if recipe.is_blank => {
                (recipe.is_blank, recipe.seed) = (false, Some(fresh_seed()))
            }
            Change::NewSeed => return self.restart(fresh_seed()),
            Change::Rule(rule) => {
                let plugin = self.run.experiment.rule_plugin();
                recipe.choose_rule(rule, plugin.as_ref().map(|(plugin, _)| plugin.file()));
            }
            Change::Seeding(script) => (recipe.seeding, recipe.is_blank) = (Some(script), false),
            Change::Grid { dims, topology, keeps_cells } => {
                return self.change_grid(dims, topology, keeps_cells);
            }
            Change::Open(file) => {
                let (before, config) =
                    (self.moment(), self.run.experiment.config().with_file(&file)?);
                let experiment =
                    Experiment::load(&config, printer(&self.link), &self.link.interrupt)?;
                recipe = Recipe::new(config);
                recipe.seed = Some(experiment.seed());
                (self.compared, self.file_error, self.failed) = (None, None, None);
                self.replace(before, Arc::new(recipe), experiment, true);
                self.set_speed(self.configured_speed());
                return Ok(());
            }
        }
        self.follow(recipe)
    }

    fn change_grid(&mut self, dims: String, topology: Topology, keeps_cells: bool) -> Result<()> {
        let (before, mut recipe) = (self.moment(), Recipe::clone(&self.run.recipe));
        (recipe.grid, recipe.is_blank) = (Some((dims, topology)), true);
        let mut experiment =
            Experiment::load(&recipe.config()?, printer(&self.link), &self.link.interrupt)?;
        if keeps_cells {
            let (old, new) = (self.run.experiment.area(), experiment.area());
            let [dx, dy] = [(old.width, new.width), (old.height, new.height)]
                .map(|(old, new)| (new as i64 / 2 - old as i64 / 2) & -2);
            let universe = experiment.universe_mut();
            let clip =
                Clip::new(&self.run.universe().read(Rect::EVERYTHING), universe.rule().lattice());
            let placed = clip.placed([dx, dy], universe.grid());
            universe.overlay(&placed.map_err(|error| {
                error.help("select what is to stay, and clear the rest with Shift+Delete")
            })?)?;
            if let Some(mut fields) = self.run.universe().read_fields(old) {
                (fields.rect.x, fields.rect.y) = (dx, dy);
                universe.write_fields(&fields);
            }
        }
        let was_unsaved = self.handwork.is_unsaved;
        self.replace(before, Arc::new(recipe), experiment, true);
        if keeps_cells {
            (self.handwork.edited, self.handwork.is_fresh, self.handwork.is_unsaved) =
                (Edited::JustNow, true, was_unsaved);
        }
        self.paused = true;
        Ok(())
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
        let mut recipe = Recipe::clone(&self.run.recipe);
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
            // The board as it was drawn may be thinned out of that.
            let drawing = self.handwork.drawing.take();
            let earlier =
                drawing.filter(|drawing| drawing.snapshot.generation < before.snapshot.generation);
            earlier.into_iter().for_each(|drawing| self.undo.push(drawing));
            before.is_precious |= std::mem::take(&mut self.handwork).is_unsaved;
        }
        self.remember(before, restarted);
        let (rules, behavior, speed) =
            (self.run.rules(), self.run.behavior(), self.configured_speed());
        (self.run.recipe, self.run.experiment) = (recipe, experiment);
        if restarted {
            self.begin_lineage(self.lineage + 1);
        } else if behavior.is_some() && behavior == self.run.behavior() {
            // New colours, say: they are no part of the run's story, and cut nothing off it.
            self.run.timeline.replace_rules(&rules, &self.run.rules());
        } else {
            self.run.timeline.cut(&self.run.generation());
        }
        self.experiment_changed(&speed);
    }

    /// `speed` is what the files of the experiment before it asked for.
    pub(super) fn experiment_changed(&mut self, speed: &Speed) {
        (self.goal, self.run_error) = (None, None);
        self.describe();
        self.handwork.floating = None;
        if self.configured_speed() != *speed {
            self.set_speed(self.configured_speed());
        }
        self.compare_again();
    }

    pub(super) fn describe(&mut self) {
        self.setup = Arc::new(frames::describe(&mut self.run.experiment));
    }

    pub(super) fn begin_lineage(&mut self, lineage: u64) {
        (self.lineage, self.backwards) = (lineage, false);
        self.run.forget_past();
        self.plots = Plots::default();
        self.lens.forget();
    }

    pub(super) fn set_param(&mut self, name: &str, value: ParamValue) -> Result<()> {
        let before = (self.dragged.as_deref() != Some(name)).then(|| self.moment());
        self.run.experiment.set_param(name, value, &self.link.interrupt)?;
        before.into_iter().for_each(|moment| self.remember(moment, false));
        self.dragged = Some(name.to_owned());
        self.run.timeline.cut(&self.run.generation());
        self.goal.take_if(|goal| goal.is_replay);
        self.run_error = None;
        self.describe();
        Ok(())
    }
}
