//! Small repeating patterns: telling them apart, naming them and remembering them.

pub(super) mod apgcode;
pub(super) mod catalog;
pub(super) mod names;
pub(super) mod points;
mod separate;
