//! The files of a live run: those that it follows, and those that it writes.

pub(super) mod recipe;
pub(super) mod recording;
pub(super) mod recovery;
pub(super) mod watcher;
