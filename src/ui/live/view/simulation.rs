//! The view's end of the simulation thread. It outlives a thread that gets stuck.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::base::{Error, Result};
use crate::ui::live::files::recovery;
use crate::ui::live::link::Link;
use crate::ui::live::session::{Origin, Session};
use crate::ui::live::{Command, Event, Frame, Look, OnExit, Start};

/// A thread that ignores an interrupt for this long is stuck: in a C function that a script
/// called, which nothing can stop.
const GRACE: Duration = Duration::from_secs(5);
/// Lua's compiler and pattern matcher recurse.
pub(super) const STACK_BYTES: usize = 16 << 20;

pub(in crate::ui::live) struct Simulation {
    commands: Sender<Command>,
    link: Arc<Link>,
    thread: Option<JoinHandle<Result<()>>>,
    /// Since when an interrupt has been waiting.
    interrupted_since: Option<Instant>,
}

impl Simulation {
    /// Returns with the first frame, or the reason why there will be none.
    pub fn start(start: Start) -> Result<(Simulation, Frame)> {
        let mut simulation = Simulation::spawn(Origin::Fresh(Box::new(start)))?;
        loop {
            let frame = simulation.link.lock().frame.take();
            if let Some(frame) = frame {
                return Ok((simulation, frame));
            }
            simulation.check_alive()?;
            thread::sleep(Duration::from_millis(1));
        }
    }

    fn spawn(origin: Origin) -> Result<Simulation> {
        let ((commands, queue), link) = (mpsc::channel(), Arc::<Link>::default());
        let shared = (commands.clone(), Arc::clone(&link));
        let builder = thread::Builder::new().name("simulation".to_owned()).stack_size(STACK_BYTES);
        let thread = builder
            .spawn(move || Session::new(origin, shared.0, shared.1)?.serve(&queue))
            .map_err(|cause| Error::new(format!("cannot start a thread: {cause}")))?;
        Ok(Simulation { commands, link, thread: Some(thread), interrupted_since: None })
    }

    pub fn send(&self, command: Command) {
        // If the thread has ended, `receive` says why.
        let _ = self.commands.send(command);
    }

    /// The latest frame and all events, after waiting up to `patience` for there to be any. If the
    /// thread is stuck and a file has been saved since, another goes on from its last board.
    pub fn receive(
        &mut self,
        patience: Duration,
        look: Look,
        paused: bool,
    ) -> Result<(Option<Frame>, Vec<Event>)> {
        self.check_alive()?;
        if self.is_stuck() {
            let rescue = self.link.lock().rescue.take();
            if let Some(snapshot) = rescue {
                let unsaved = std::mem::take(&mut self.link.lock().unsaved);
                *self = Simulation::spawn(Origin::Rescue {
                    snapshot: Box::new(snapshot),
                    look,
                    paused,
                })?;
                self.link.lock().unsaved = unsaved;
                self.link.notice("A script was stuck, and has been left behind.");
            }
        }
        Ok(self.link.take(patience))
    }

    /// For how long the thread has been at one thing.
    pub fn busy_for(&self) -> Duration {
        self.link.lock().busy_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// Ends the run, saves unsaved drawings, and returns what happened on the way.
    pub fn finish(&mut self, on_exit: OnExit) -> Vec<Event> {
        self.send(Command::Quit(on_exit));
        let (asked, mut events) = (Instant::now(), Vec::new());
        while self.thread.as_ref().is_some_and(|thread| !thread.is_finished()) {
            // Commands that are still in the queue get a moment before they are cut short.
            if asked.elapsed() > Duration::from_millis(500) && !self.link.lock().is_quitting {
                self.link.interrupt.cancel();
                if self.is_stuck() {
                    break;
                }
            }
            events.extend(self.link.take(Duration::from_millis(2)).1);
        }
        events.extend(self.link.take(Duration::ZERO).1);
        events.extend(recovery::save(&std::mem::take(&mut self.link.lock().unsaved)));
        let ending = match self.thread.take() {
            Some(thread) if thread.is_finished() => join(thread),
            Some(_) => Err(Error::new("a script is stuck, so the run could not be finished")),
            None => Ok(()),
        };
        events.extend(ending.err().map(Event::Failed));
        events
    }

    fn is_stuck(&mut self) -> bool {
        if !self.link.interrupt.is_cancelled() {
            self.interrupted_since = None;
            return false;
        }
        self.interrupted_since.get_or_insert_with(Instant::now).elapsed().min(self.busy_for())
            > GRACE
    }

    fn check_alive(&mut self) -> Result<()> {
        self.thread.take_if(|thread| thread.is_finished()).map_or(Ok(()), join)
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.link.interrupt.cancel();
        self.send(Command::Quit(Box::new(|_| Ok(()))));
    }
}

fn join(thread: JoinHandle<Result<()>>) -> Result<()> {
    thread.join().unwrap_or_else(|_| Err(Error::new("the simulation failed")))
}
