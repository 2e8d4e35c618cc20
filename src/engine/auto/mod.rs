//! `--engine auto`: moving a run between the other engines as it changes.

mod chooser;
mod framed;

pub(super) use chooser::Chooser;
pub(super) use framed::Framed;
