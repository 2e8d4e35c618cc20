//! A run that is being watched: the simulation thread, hot reload, editing and history.
//!
//! A view holds a [`Viewer`]. Its [`Command`]s go by a queue to the thread that owns the
//! experiment, and [`Frame`]s of what is in view come back through a latest-only slot, so neither
//! ever waits for the other.

mod editor;
mod inspect;
mod link;
mod pace;
mod plots;
#[cfg(feature = "probes")]
pub mod probes;
mod protocol;
mod recipe;
mod recording;
mod recovery;
mod rival;
mod run;
mod session;
mod simulation;
#[cfg(test)]
mod tests;
mod timeline;
mod undo;
mod viewer;
mod watcher;
pub(crate) mod wording;

pub(crate) use editor::{Editor, Gesture, Tool};
pub(crate) use plots::{Measure, Plots, Series};
pub(crate) use protocol::{
    Aim, Change, Command, Comparison, Edit, Event, Farewell, Frame, Inspection, Look, Setup, Speed,
    Start,
};
pub(crate) use recovery::unused_name;
use simulation::Simulation;
pub(crate) use viewer::Viewer;
