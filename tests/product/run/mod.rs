//! `rulelab run`, and the commands that run nothing.

mod arrays;
mod bad_input;
mod commands;
#[cfg(unix)]
mod continuing;
mod figures;
mod hooks;
mod modules;
mod outputs;
mod precedence;
mod reopening;
mod saved;
mod slips;
#[cfg(unix)]
mod stopping;

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
