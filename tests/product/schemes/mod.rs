//! Blocks, updates in place, and one dimension.

mod blocks;
mod in_place;
mod lines;
mod random_rules;
