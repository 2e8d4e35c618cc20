//! What the simulation thread leaves where the view can always get at it.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::history::snapshot::Snapshot;
use super::{Event, Frame};
use crate::base::Cancel;
use crate::files::LaterFile;

/// A script can print faster than anyone can read.
const MAX_WAITING_LINES: usize = 2000;

#[derive(Default)]
pub(super) struct Link {
    shared: Mutex<Shared>,
    news: Condvar,
    /// Raised when a file is saved or the user quits, so that no script holds that up.
    pub interrupt: Cancel,
}

#[derive(Default)]
pub(super) struct Shared {
    pub frame: Option<Frame>,
    pub events: VecDeque<Event>,
    /// Since when the thread has not looked at its queue.
    pub busy_since: Option<Instant>,
    /// Whether it is writing its last files, for however long that takes.
    pub is_quitting: bool,
    /// Where another thread would take over, should this one get stuck.
    pub rescue: Option<Snapshot>,
    /// Work done by hand that no file holds, each with a word for its file's name.
    pub unsaved: Vec<(&'static str, LaterFile)>,
}

impl Link {
    pub fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn publish(&self, frame: Frame) {
        self.lock().frame = Some(frame);
        self.news.notify_all();
    }

    pub fn tell(&self, event: Event) {
        let events = &mut self.lock().events;
        if events.len() >= MAX_WAITING_LINES
            && let Some(oldest) = events.iter().position(|event| matches!(event, Event::Printed(_)))
        {
            events.remove(oldest);
        }
        events.push_back(event);
        self.news.notify_all();
    }

    pub fn notice(&self, text: impl Into<String>) {
        self.tell(Event::Notice(text.into()));
    }

    /// The latest frame and all events, after waiting up to `patience` for there to be any.
    pub fn take(&self, patience: Duration) -> (Option<Frame>, Vec<Event>) {
        let is_quiet = |shared: &mut Shared| shared.frame.is_none() && shared.events.is_empty();
        let waited = self.news.wait_timeout_while(self.lock(), patience, is_quiet);
        let (mut shared, _) = waited.unwrap_or_else(PoisonError::into_inner);
        (shared.frame.take(), shared.events.drain(..).collect())
    }
}
