//! A second rule that runs in step with the first, from the same board.

use std::sync::Arc;

use crate::base::{Cancel, Count, Error, Result};
use crate::engine::Universe;
use crate::experiment::Ended;
use crate::pattern::Pattern;
use crate::ui::live::Comparison;
use crate::ui::live::files::recipe::Recipe;
use crate::ui::live::history::run::Run;

pub(super) struct ComparedRun {
    /// The rule as it was asked for.
    pub rule: String,
    pub run: Run,
    parted_at: Option<Count>,
}

impl ComparedRun {
    pub fn new(rule: String, leader: &Run, cancel: &Cancel) -> Result<ComparedRun> {
        let mut config = leader.recipe.config()?;
        config.set_option("rule", &rule)?;
        let run = Run::load(Recipe::new(config), Arc::new(|_: &str| {}), cancel)?;
        if (run.universe().grid(), run.universe().frame())
            != (leader.universe().grid(), leader.universe().frame())
        {
            return Err(Error::new(format!(
                "`{rule}` runs on another grid, so it cannot be compared"
            )));
        }
        let mut compared = ComparedRun { rule, run, parted_at: None };
        compared.start_over(leader)?;
        Ok(compared)
    }

    /// Takes the leader's board.
    pub fn start_over(&mut self, leader: &Run) -> Result<()> {
        self.parted_at = None;
        self.run.forget_past();
        let board = leader.universe().to_pattern();
        self.run.experiment.restore(&board, leader.generation()).map_err(|cause| {
            Error::new(format!("`{}` cannot run this board: {}", self.rule, cause.message()))
        })
    }

    /// Follows a leader that has jumped, and is on its way to `target`: along its own timeline if
    /// that reaches so far, or else from the leader's board.
    pub fn follow_jump(&mut self, leader: &Run, target: &Count, cancel: &Cancel) -> Result<()> {
        if self.run.rewind_towards(target, cancel)?.as_ref() != Some(target) {
            self.start_over(leader)?;
            self.run.checkpoint();
        }
        Ok(())
    }

    /// Advances both. Until they part it goes one generation at a time, as a difference can heal.
    pub fn advance_with(
        &mut self,
        leader: &mut Run,
        target: &Count,
        cancel: &Cancel,
    ) -> Result<Ended> {
        self.parted_at.take_if(|at| *at > leader.generation());
        loop {
            let stop = if self.parted_at.is_some() || leader.generation() >= *target {
                target.clone()
            } else {
                &leader.generation() + &1.into()
            };
            let ended = leader.advance_to(&stop, cancel);
            let (reached, unhurried) = (leader.generation(), cancel.without_deadline());
            while self.run.generation() < reached && !unhurried.is_cancelled() {
                self.run.advance_to(&reached, &unhurried)?;
            }
            let in_step = self.run.generation() == reached;
            if self.parted_at.is_none()
                && in_step
                && !same_cells(leader.universe(), self.run.universe())?
            {
                self.parted_at = Some(reached.clone());
            }
            match ended? {
                Ended::Reached if reached < *target && cancel.is_cancelled() => {
                    return Ok(Ended::Cancelled);
                }
                Ended::Reached if reached < *target => {}
                ended => return Ok(ended),
            }
        }
    }

    pub fn comparison(&self) -> Comparison {
        Comparison {
            rule: self.run.experiment.rule_label(),
            population: self.run.universe().population(),
            parted_at: self.parted_at.clone().filter(|at| *at <= self.run.generation()),
        }
    }
}

fn same_cells(one: &Universe, other: &Universe) -> Result<bool> {
    let limit = one.settings().memory_limit();
    if one.population() != other.population() {
        return Ok(false);
    }
    let [one, other] = [one, other].map(Universe::to_pattern);
    let values = |board: &Pattern| board.fields().map(|fields| fields.values.clone());
    Ok(one.flatten(limit)? == other.flatten(limit)? && values(&one) == values(&other))
}
