//! Runs a space of experiments: jobs, shards, and the gallery of their results.

mod csv;
mod folder;
mod gallery;
mod job;
mod manifest;
mod merge;
mod record;
mod report;
mod request;
mod rules;
mod runner;
mod shard;
mod space;
mod thumbnail;
mod vary;

pub(crate) use manifest::{option_words, shell_line};
pub(crate) use report::{Summary, report};
pub(crate) use request::{Request, Sweep};
pub(crate) use rules::Rules;
pub(crate) use runner::Runner;
pub(crate) use shard::Shard;
pub(crate) use vary::Vary;
