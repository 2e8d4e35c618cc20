//! Going back: through the generations of a run, and through what the user did.

pub(super) mod run;
pub(super) mod snapshot;
pub(super) mod timeline;
pub(super) mod undo;
