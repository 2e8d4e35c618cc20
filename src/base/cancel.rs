//! Cooperative cancellation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// Asks a long computation to stop early. Clones share one flag, so any thread can raise it.
///
/// ```
/// let cancel = rulelab::Cancel::new();
/// cancel.clone().cancel();
/// assert!(cancel.is_cancelled());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    raised: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Cancel {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Raises the flag.
    pub fn cancel(&self) {
        self.raised.store(true, Ordering::Relaxed);
    }

    /// Whether the work should stop.
    pub fn is_cancelled(&self) -> bool {
        self.is_raised() || self.deadline.is_some_and(|at| Instant::now() >= at)
    }

    /// Whether the flag itself is raised, whatever the deadline.
    pub(crate) fn is_raised(&self) -> bool {
        self.raised.load(Ordering::Relaxed)
    }

    /// The same flag, which also counts as raised from `deadline` on. That ends a run between
    /// generations, but never a call of a script.
    pub fn until(&self, deadline: Instant) -> Self {
        Self {
            raised: Arc::clone(&self.raised),
            deadline: Some(self.deadline.map_or(deadline, |own| own.min(deadline))),
        }
    }

    /// The same flag alone, for work that cannot be done in slices.
    pub(crate) fn without_deadline(&self) -> Self {
        Self { raised: Arc::clone(&self.raised), deadline: None }
    }

    /// Lowers the flag.
    pub(crate) fn reset(&self) {
        self.raised.store(false, Ordering::Relaxed);
    }
}
