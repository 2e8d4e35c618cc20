//! Questions about patterns and rules: what is this, what does it leave, how does it behave?

mod ash;
mod budget;
mod census;
mod identify;
mod metrics;
mod objects;
mod probe;
mod workers;

pub(crate) use budget::Budget;
pub(crate) use census::{Census, Soups, census};
pub(crate) use identify::{identify, identify_on};
pub(crate) use metrics::{Class, Specimen, measure, observe};
pub(crate) use objects::names::common_name;
pub(crate) use workers::on_threads;
