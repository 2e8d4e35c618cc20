//! Questions about patterns and rules: what is this, what does it leave, how does it behave?

mod ash;
mod budget;
mod census;
mod growth;
mod identify;
mod metrics;
mod objects;
mod portrait;
mod probe;
mod soups;
mod tally;
mod workers;

pub(crate) use budget::Budget;
pub(crate) use census::Searcher;
pub(crate) use portrait::{Portrait, object_of};
pub(crate) use tally::Census;

pub(crate) use identify::{Identity, identify, identify_on};
pub(crate) use metrics::{Class, Specimen, measure, observe};
pub(crate) use objects::names::common_name;
pub(crate) use soups::Soups;
pub(crate) use workers::on_threads;
