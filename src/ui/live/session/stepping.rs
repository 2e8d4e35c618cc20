//! Moving through time, forwards and back.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::pace::{Meter, Pacer, SLICE};
use super::{Session, frames};
use crate::base::{Cancel, Count, Error, Result};
use crate::experiment::Ended;
use crate::ui::live::history::snapshot::{Rules, Snapshot};
use crate::ui::live::{Event, Measure, Speed, wording};

/// How long the engine may be at one goal before commands get their turn.
const PATIENCE: Duration = Duration::from_millis(150);

/// A generation that the run is on its way to.
pub(super) struct Goal {
    generation: Count,
    /// Whether it was sought on the timeline, so that the way there is of no interest.
    pub is_replay: bool,
    patience: Duration,
    /// Where it set out from, if the user named the generation.
    start: Option<Count>,
}

impl Goal {
    pub fn journey(&self) -> Option<(Count, Count)> {
        Some((self.start.clone()?, self.generation.clone()))
    }

    fn new(generation: Count, is_replay: bool) -> Option<Goal> {
        Some(Goal { generation, is_replay, patience: PATIENCE, start: None })
    }
}

impl Session {
    pub(super) fn is_running(&self) -> bool {
        !self.paused && self.run_error.is_none() && !self.handwork.in_stroke
    }

    pub(super) fn set_paused(&mut self, paused: bool) {
        // After an error, the same key tries again.
        self.paused = paused && self.run_error.take().is_none();
        self.run_error = None;
        self.goal.take_if(|goal| !goal.is_replay);
        self.set_speed(self.pacer.speed.clone());
    }

    pub(super) fn set_speed(&mut self, speed: Speed) {
        self.pacer = Pacer::new(speed, Instant::now());
        self.meter = Meter::new();
    }

    pub(super) fn announce_speed(&mut self, speed: Speed) {
        self.goal.take_if(|goal| !goal.is_replay);
        self.link.tell(Event::Hint(wording::speed(&speed)));
        self.set_speed(speed);
    }

    pub(super) fn step(&mut self) {
        (self.paused, self.backwards, self.run_error) = (true, false, None);
        self.handwork.in_stroke = false;
        // A step that is still under way is not lost.
        let from = self.goal.take().map_or(self.run.generation(), |goal| goal.generation);
        self.goal = Goal::new(&from + &self.pacer.speed.step, false);
        self.pursue();
    }

    pub(super) fn go_to(&mut self, target: Count) -> Result<()> {
        let now = self.run.generation();
        if target < now {
            return self.seek(&target);
        }
        (self.paused, self.backwards, self.run_error) = (true, false, None);
        self.goal = Some(Goal {
            generation: target,
            is_replay: false,
            patience: PATIENCE,
            start: Some(now),
        });
        Ok(())
    }

    pub(super) fn step_back(&mut self) -> Result<()> {
        let from = self
            .goal
            .take()
            .filter(|_| self.paused)
            .map_or(self.run.generation(), |goal| goal.generation);
        if self.run.timeline.span().is_none_or(|(first, _)| first >= from) {
            self.link.tell(Event::Hint("There is no earlier generation to go to.".to_owned()));
        }
        self.seek(&from.saturating_sub(&self.pacer.speed.step))
    }

    pub(super) fn seek(&mut self, target: &Count) -> Result<()> {
        (self.paused, self.goal, self.run_error) = (true, None, None);
        (self.handwork.in_stroke, self.handwork.floating) = (false, None);
        if self.run.timeline.needs_checkpoint() {
            self.checkpoint();
        }
        let too_large = || Error::new("this board is too large to keep its past");
        let rules = self.run.rules();
        let reachable = self.run.rewind_towards(target, &self.link.interrupt)?;
        let reachable = reachable.ok_or_else(too_large)?;
        self.jumped(&rules, &reachable);
        if self.setup.keeps_variables {
            self.link.tell(Event::Hint("A script's own variables are not rewound.".to_owned()));
        }
        self.goal = Goal::new(reachable, true);
        self.pursue();
        Ok(())
    }

    /// Makes again a change that the user made at this point of the timeline.
    fn replay_change(&mut self, change: &Snapshot) -> Result<()> {
        let rules = self.run.rules();
        self.run.restore(change, &self.link.interrupt)?;
        self.jumped(&rules, &change.generation);
        Ok(())
    }

    /// The run went to a checkpoint on its way to `target`, from a generation that had `rules`.
    fn jumped(&mut self, rules: &Rules, target: &Count) {
        if *rules != self.run.rules() {
            self.describe();
        }
        if !Arc::ptr_eq(&rules.recipe, &self.run.recipe) {
            self.link.tell(Event::Hint("The rule is as it was at this generation.".to_owned()));
            self.watch_from_now();
            self.compare_again();
        }
        let cancel = self.link.interrupt.clone();
        self.realign_compared(|compared, leader| compared.follow_jump(leader, target, &cancel));
    }

    /// Runs what is due, for about one slice.
    pub(super) fn work(&mut self) {
        let start = Instant::now();
        while start.elapsed() < SLICE / 2 && !self.link.interrupt.is_cancelled() {
            if self.goal.is_none() {
                let most = if self.recording.is_some() { 1 } else { u64::MAX };
                let due = self.is_running().then(|| self.pacer.take(Instant::now(), most));
                let Some(due) = due.filter(|due| !due.is_zero()) else { return };
                if self.backwards {
                    return self.retreat(&due);
                }
                let now = self.run.generation();
                let end = self
                    .pause_at
                    .iter()
                    .filter(|&end| *end > now)
                    .fold(&now + &due, |due, end| due.min(end.clone()));
                self.goal = Goal::new(end, false);
            }
            self.pursue();
        }
    }

    /// Goes towards the goal, until it is reached or patience runs out.
    fn pursue(&mut self) {
        let Some(mut goal) = self.goal.take() else { return };
        self.handwork.floating = None;
        if !goal.is_replay && (self.run.timeline.needs_checkpoint() || self.checkpoints.is_due()) {
            self.checkpoint();
        }
        let (from, start) = (self.run.generation(), Instant::now());
        let ended = self.advance(&goal, start + goal.patience);
        let (covered, time) = (self.run.generation().saturating_sub(&from), start.elapsed());
        self.lens.is_stale = true;
        if goal.is_replay {
            self.run.experiment.take_records();
        } else {
            self.pacer.took(&covered, time);
            self.meter.add(&covered, time);
            self.take_stock(self.paused);
        }
        match ended {
            Ok(Ended::Cancelled) => {
                // An engine that got nowhere may have to start its jump again, so it needs longer.
                goal.patience = if covered.is_zero() {
                    (goal.patience * 2).min(PATIENCE * 64)
                } else {
                    PATIENCE
                };
                self.goal = Some(goal);
            }
            Ok(Ended::Stopped) if goal.is_replay => self.goal = Some(goal),
            Ok(ended) => {
                if ended == Ended::Stopped {
                    self.paused = true;
                    self.link.notice("A script has stopped the run. Space goes on.");
                }
                if !self.paused && self.pause_at == Some(self.run.generation()) {
                    self.paused = true;
                    self.link.notice(format!(
                        "Paused at generation {}, as `--gens` asks. Space goes on.",
                        self.run.generation()
                    ));
                }
                let filmed = self.film();
                self.report(filmed);
            }
            Err(error) => self.run_error = Some(error),
        }
    }

    /// Goes as far as the goal, through the changes that the timeline has on the way.
    fn advance(&mut self, goal: &Goal, deadline: Instant) -> Result<Ended> {
        let cancel = self.link.interrupt.until(deadline);
        while let Some((last, change)) = self.run.timeline.next_change(&self.run.generation())
            && *last < goal.generation
            && self.run.generation() < goal.generation
        {
            let (last, change) = (last.clone(), change.clone());
            if self.run.generation() < last {
                match self.run_to(&last, goal.is_replay, &cancel)? {
                    Ended::Reached => {}
                    ended => return Ok(ended),
                }
            }
            self.replay_change(&change)?;
        }
        self.run_to(&goal.generation, goal.is_replay, &cancel)
    }

    fn run_to(&mut self, target: &Count, is_replay: bool, cancel: &Cancel) -> Result<Ended> {
        match &mut self.compared {
            None => self.run.advance_to(target, cancel),
            Some(compared) if is_replay => match self.run.advance_to(target, cancel)? {
                Ended::Reached => compared.run.advance_to(target, cancel),
                ended => Ok(ended),
            },
            Some(compared) => compared.advance_with(&mut self.run, target, cancel),
        }
    }

    pub(super) fn checkpoint(&mut self) {
        let start = Instant::now();
        self.keep_drawing();
        if let Some(snapshot) = self.run.checkpoint() {
            self.link.lock().rescue = Some(snapshot);
        }
        if let Some(compared) = &mut self.compared {
            compared.run.checkpoint();
        }
        self.checkpoints.spent(start);
    }

    /// Collects what scripts recorded and said, and counts the cells if there is time or `now`.
    pub(super) fn take_stock(&mut self, now: bool) {
        let experiment = &mut self.run.experiment;
        if experiment.keeps_variables() != self.setup.keeps_variables {
            self.setup = Arc::new(frames::describe(experiment));
        }
        experiment.take_notices().into_iter().for_each(|notice| self.link.notice(notice));
        for record in experiment.take_records() {
            let measure = Measure::Recorded(experiment.series()[record.series].name.clone());
            self.plots.add(measure, record.generation.to_f64(), record.value);
        }
        if !now && !self.censuses.is_due() {
            return;
        }
        let (start, universe) = (Instant::now(), experiment.universe());
        let mut add = |measure, count: Count| {
            self.plots.add(measure, universe.generation().to_f64(), count.to_f64())
        };
        add(Measure::Population, universe.population());
        if let Some(compared) = &mut self.compared {
            compared.run.experiment.take_records();
            add(Measure::OtherPopulation, compared.run.universe().population());
        }
        let states = universe.rule().states();
        for state in (1..states).filter(|_| states > 2).map(|state| state as u8) {
            add(Measure::State(state), universe.count(state).unwrap_or_default());
        }
        for (name, [mean, ..]) in experiment.field_measures() {
            self.plots.add(
                Measure::Field(format!("mean of {name}")),
                universe.generation().to_f64(),
                mean,
            );
        }
        self.censuses.spent(start);
    }
}
