//! A run that is being watched: the simulation thread, hot reload, editing and history.
//!
//! A view holds a [`Viewer`]. Its [`Command`]s go by a queue to the thread that owns the
//! experiment, and [`Frame`]s of what is in view come back through a latest-only slot, so neither
//! ever waits for the other.

mod clip;
mod files;
mod history;
mod link;
mod plots;
#[cfg(feature = "probes")]
pub mod probes;
mod protocol;
mod session;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use clip::{Clip, PasteMode, Transform};
pub(crate) use files::recovery::unused_name;
pub(crate) use plots::{Measure, Plots, Series};
pub(crate) use protocol::{
    Aim, Change, Command, Comparison, Edit, Event, Flight, Frame, Inspection, Look, OnExit,
    Selection, Setup, Speed, Start,
};
pub(crate) use view::browser::{Browser, Item};
pub(crate) use view::editor::{Editor, Gesture, Tool};
pub(crate) use view::hunt::{Find, Hunt};
pub(crate) use view::{Viewer, wording};
