//! Runs a space of experiments: jobs, shards, and the gallery of their results.

mod csv;
mod finds;
mod folder;
mod gallery;
mod inputs;
mod job;
mod kept;
mod manifest;
mod merge;
mod record;
mod report;
mod request;
mod rules;
mod runner;
mod sampling;
mod shard;
mod space;
mod statistics;
mod thumbnail;
mod vary;

pub(crate) use finds::Hunt;
pub(crate) use gallery::{STYLE, data_element};
pub(crate) use manifest::{digest, option_words, shell_line};
pub(crate) use record::text_of;
pub(crate) use report::{Summary, report};
pub(crate) use request::{Request, Sweep};
pub(crate) use rules::Rules;
pub(crate) use runner::Runner;
pub(crate) use sampling::Sampling;
pub(crate) use shard::Shard;
pub(crate) use vary::Vary;
