//! Watching a run: what both views share, the window and the terminal.

pub(crate) mod live;
pub(crate) mod terminal;
#[cfg(feature = "window")]
pub(crate) mod window;
