//! Models with fields, kernels, passes and edges.

mod bad_input;
mod facts;
mod grid;
mod outputs;
mod random_models;
