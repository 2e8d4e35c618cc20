//! The simulation thread. It owns the experiment, and between two stretches of generations it
//! carries out commands and takes pictures.

mod backwards;
mod changes;
mod compared;
mod edits;
mod export;
mod floating;
mod frames;
mod identify;
mod inspect;
mod moments;
mod pace;
mod stepping;

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use crate::base::{Cancel, Count, Error, Result};
use crate::experiment::{Experiment, Printer};
use crate::ui::live::files::recipe::Recipe;
use crate::ui::live::files::recording::Recording;
use crate::ui::live::files::watcher::Watcher;
use crate::ui::live::history::run::Run;
use crate::ui::live::history::snapshot::Snapshot;
use crate::ui::live::history::undo::Undo;
use crate::ui::live::link::Link;
use crate::ui::live::{Command, Event, Look, OnExit, Plots, Setup, Speed, Start};
use compared::ComparedRun;
use edits::Handwork;
use frames::Lens;
use moments::Moment;
use pace::{Meter, Pacer, Throttle};
use stepping::Goal;

/// The most bytes of boards to undo to.
const UNDO_BUDGET: usize = 256 << 20;

pub(super) enum Origin {
    Fresh(Box<Start>),
    /// In place of a thread that is stuck.
    Rescue {
        snapshot: Box<Snapshot>,
        look: Look,
        paused: bool,
    },
}

pub(super) struct Session {
    link: Arc<Link>,
    watcher: Watcher,
    /// What a failed reload read or looked for: a save there may mend it.
    failed: Option<Recipe>,
    setup: Arc<Setup>,
    run: Run,
    compared: Option<ComparedRun>,
    /// Counts restarts: boards of one lineage share a past.
    lineage: u64,
    undo: Undo<Moment>,
    handwork: Handwork,
    /// The parameter whose slider is being dragged: one drag is one change to undo.
    dragged: Option<String>,

    paused: bool,
    backwards: bool,
    goal: Option<Goal>,
    /// The generation that `--gens` leads to.
    pause_at: Option<Count>,
    pacer: Pacer,
    meter: Meter,
    checkpoints: Throttle<30>,
    censuses: Throttle<30>,
    /// What is wrong with the files, and what stopped the run.
    file_error: Option<Error>,
    run_error: Option<Error>,

    lens: Lens,
    plots: Plots,
    recording: Option<Recording>,
    identifying: Cancel,
}

impl Session {
    /// `commands` is the way into its own queue.
    pub fn new(origin: Origin, commands: Sender<Command>, link: Arc<Link>) -> Result<Session> {
        let read_at = SystemTime::now();
        let (print, cancel) = (printer(&link), &link.interrupt);
        let mut run = match &origin {
            Origin::Fresh(start) => Run::load(Recipe::new(start.config.clone()), print, cancel)?,
            Origin::Rescue { snapshot, .. } => Run::revive(snapshot, print, cancel)?,
        };
        let interrupt = link.interrupt.clone();
        let watcher = Watcher::new(move |saved| {
            interrupt.cancel();
            let _ = commands.send(Command::Reload(saved));
        });
        let setup = Arc::new(frames::describe(&mut run.experiment));
        let mut session = Session {
            link,
            watcher,
            failed: None,
            lens: Lens::new(&setup),
            setup,
            pacer: Pacer::new(configured_speed(&run.experiment), Instant::now()),
            pause_at: run
                .experiment
                .config()
                .options()
                .gens
                .as_ref()
                .map(|gens| &run.generation() + gens),
            run,
            compared: None,
            lineage: 0,
            undo: Undo::new(UNDO_BUDGET),
            handwork: Handwork::default(),
            dragged: None,
            paused: false,
            backwards: false,
            goal: None,
            meter: Meter::new(),
            checkpoints: Throttle::default(),
            censuses: Throttle::default(),
            file_error: None,
            run_error: None,
            plots: Plots::default(),
            recording: None,
            identifying: Cancel::new(),
        };
        session.take_stock(true);
        match origin {
            Origin::Fresh(start) => {
                session.paused = start.paused || session.pause_at == Some(session.run.generation());
                session.compare(start.compare)?;
            }
            Origin::Rescue { look, paused, .. } => {
                session.paused = paused;
                session.lens.point(look);
                session.checkpoint();
                session.link.lock().busy_since = Some(Instant::now());
                session.reload(Ok(()));
            }
        }
        session.watch(read_at);
        Ok(session)
    }

    /// Works until it is told to quit.
    pub fn serve(mut self, queue: &Receiver<Command>) -> Result<()> {
        loop {
            self.publish();
            let wait = self.wait();
            self.link.lock().busy_since = None;
            let first = queue.recv_timeout(wait).ok();
            let commands: Vec<Command> = first.into_iter().chain(queue.try_iter()).collect();
            let mut commands = commands.into_iter().peekable();
            while let Some(command) = commands.next() {
                self.link.lock().busy_since = Some(Instant::now());
                self.lens.is_stale = true;
                match (command, commands.peek()) {
                    (Command::Quit(on_exit), _) => return self.quit(on_exit),
                    // A slider moves faster than some of its effects.
                    (Command::Seek(_), Some(Command::Seek(_))) => {}
                    (Command::SetParam(name, _), Some(Command::SetParam(next, _)))
                        if name == *next => {}
                    (command, _) => {
                        let reads_files = matches!(
                            command,
                            Command::Reload(_)
                                | Command::Change(_)
                                | Command::Compare(_)
                                | Command::Undo
                                | Command::Redo
                        );
                        let (read_at, outcome) = (SystemTime::now(), self.carry_out(command));
                        self.report(outcome);
                        if reads_files {
                            self.watch(read_at);
                        }
                    }
                }
            }
            self.link.lock().busy_since = Some(Instant::now());
            self.work();
        }
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        if !matches!(command, Command::Look(_) | Command::SetParam(..)) {
            self.dragged = None;
        }
        match command {
            Command::Look(look) => self.lens.point(look),
            Command::TogglePause => self.set_paused(!self.paused),
            Command::Step => self.step(),
            Command::StepBack => self.step_back()?,
            Command::Reverse => self.reverse()?,
            Command::Seek(generation) => self.seek(&generation)?,
            Command::SetSpeed(speed) => self.set_speed(speed),
            Command::Faster => self.announce_speed(self.pacer.speed.faster()),
            Command::Slower => self.announce_speed(self.pacer.speed.slower()),
            Command::Restart => self.restart(self.run.experiment.seed())?,
            Command::Reset => self.reset()?,
            Command::GoTo(generation) => self.go_to(generation)?,
            Command::Halt => self.goal = None,
            Command::Edit(edit) => self.edit(&edit)?,
            Command::EndStroke => self.end_stroke(),
            Command::Undo => self.travel(true)?,
            Command::Redo => self.travel(false)?,
            Command::Change(change) => self.change(change)?,
            Command::SetParam(name, value) => self.set_param(&name, value)?,
            Command::Reload(saved) => self.reload(saved),
            Command::Compare(rule) => self.compare(rule)?,
            Command::Copy(selection) => self.copy(selection)?,
            Command::Cut(selection) => self.cut(selection)?,
            Command::Identify(selection) => self.identify(selection)?,
            // What cannot be identified is followed by sight.
            Command::Chase(selection) => drop(self.chase(selection)),
            Command::Save { path, replace } => self.save(path, replace)?,
            Command::StopRecording => self.stop_recording()?,
            Command::SavePlots(measures, extension) => self.save_plots(&measures, extension)?,
            Command::Quit(_) => unreachable!("`serve` ends on it"),
        }
        Ok(())
    }

    fn watch(&self, read_at: SystemTime) {
        let recipes = || self.failed.iter().chain([&*self.run.recipe]);
        let (paths, sources) =
            (recipes().flat_map(Recipe::paths), recipes().flat_map(Recipe::sources));
        self.watcher.watch(paths.collect(), sources.collect(), read_at);
    }

    /// Watches the files of rules that the timeline has brought back. They may have been saved
    /// since, but only a new save is a reason to leave the timeline.
    fn watch_from_now(&self) {
        let paths = self.failed.iter().chain([&*self.run.recipe]).flat_map(Recipe::paths);
        self.watcher.watch(paths.collect(), Vec::new(), SystemTime::now());
    }

    fn configured_speed(&self) -> Speed {
        configured_speed(&self.run.experiment)
    }

    fn report(&self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.link.tell(Event::Failed(error));
        }
    }

    /// How long there is nothing to do but wait for commands.
    fn wait(&self) -> Duration {
        match self.goal {
            Some(_) => Duration::ZERO,
            None if self.is_running() => self.pacer.wait(Instant::now()),
            None => Duration::MAX,
        }
    }

    fn compare(&mut self, rule: Option<String>) -> Result<()> {
        let compared = rule.map(|rule| ComparedRun::new(rule, &self.run, &self.link.interrupt));
        self.compared = compared.transpose()?;
        self.plots.forget_compared();

        self.take_stock(true);
        Ok(())
    }

    /// Starts the comparison anew, for an experiment that may have another grid.
    fn compare_again(&mut self) {
        let rule = self.compared.take().map(|compared| compared.rule);
        let compared = self.compare(rule);
        self.report(compared);
    }

    /// Brings the compared run to this board, or ends the comparison if it cannot have it.
    fn realign_compared(&mut self, how: impl FnOnce(&mut ComparedRun, &Run) -> Result<()>) {
        if let Some(Err(error)) = self.compared.as_mut().map(|compared| how(compared, &self.run)) {
            self.compared = None;
            self.report(Err(error));
        }
    }

    fn quit(mut self, on_exit: OnExit) -> Result<()> {
        self.link.lock().is_quitting = true;
        self.link.interrupt.reset();
        self.identifying.cancel();
        self.keep_unsaved_work();
        let recorded = self.stop_recording();
        self.report(recorded);
        on_exit(&mut self.run.experiment)
    }
}

fn printer(link: &Arc<Link>) -> Printer {
    let link = Arc::clone(link);
    Arc::new(move |line: &str| link.tell(Event::Printed(line.to_owned())))
}

fn configured_speed(experiment: &Experiment) -> Speed {
    Speed { fps: experiment.config().fps(), step: experiment.config().step() }
}
