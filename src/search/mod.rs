//! Looking for objects: soups, the report of a census, and hauls with their gallery.

mod findings;
mod gallery;
mod haul;
mod report;
mod soups;

pub use findings::Findings;
pub(crate) use findings::identity_of;
pub(crate) use haul::{Haul, Published, is_a_haul, merge_hauls};
pub(crate) use report::Report;
pub(crate) use soups::{Request, Search};
