//! The part of a sweep that one process runs.

use std::fmt;
use std::str::FromStr;

use crate::base::{Error, Result};

const MOST_SHARDS: u64 = 10_000;

/// Every `of`th job, from the one numbered `index - 1`: slow and quick jobs are dealt out evenly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shard {
    pub of: u64,
    pub index: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, of: 1 };

    /// How many of a sweep's `jobs` are its own.
    pub fn len(self, jobs: u64) -> u64 {
        jobs.saturating_add(self.of - self.index) / self.of
    }

    /// The number, in the whole sweep, of its `nth` job.
    pub fn job(self, nth: u64) -> u64 {
        nth * self.of + self.index - 1
    }

    pub(super) fn file_name(self) -> String {
        match self {
            Shard::WHOLE => "runs.jsonl".into(),
            Shard { index, of } => format!("shard-{index}-of-{of}.jsonl"),
        }
    }

    pub(super) fn from_file_name(name: &str) -> Option<Shard> {
        let numbers = name.strip_prefix("shard-").and_then(|rest| rest.strip_suffix(".jsonl"));
        let shard = numbers.and_then(|numbers| numbers.replace("-of-", "/").parse().ok());
        Some(shard.unwrap_or(Shard::WHOLE)).filter(|shard| shard.file_name() == name)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard> {
        let number = |text: &str| text.trim().parse().ok();
        match text.split_once('/').and_then(|(index, of)| number(index).zip(number(of))) {
            Some((index, of @ 1..=MOST_SHARDS)) if (1..=of).contains(&index) => {
                Ok(Shard { index, of })
            }
            _ => Err(Error::new(format!("`{text}` is not a shard")).help(format!(
                "write I/N, such as 1/8: I runs from 1 to N, and N is at most {MOST_SHARDS}"
            ))),
        }
    }
}
