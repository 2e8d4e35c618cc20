//! The numbers that scripts record.

use std::collections::VecDeque;

use crate::base::Count;

/// How many records wait to be taken before the oldest are dropped.
const BACKLOG: usize = 1 << 16;

/// A named series, and its latest value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Series {
    pub name: String,
    pub last: f64,
    /// When `last` was recorded.
    pub generation: Count,
}

/// One call of `grid:record`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub generation: Count,
    /// An index into the experiment's series.
    pub series: usize,
    pub value: f64,
}

#[derive(Default)]
pub(in crate::experiment) struct Records {
    /// In the order in which they first appeared.
    pub series: Vec<Series>,
    pub backlog: VecDeque<Record>,
}

impl Records {
    pub fn add(&mut self, generation: &Count, name: String, value: f64) {
        let known = self.series.iter().position(|series| series.name == name);
        let series = known.unwrap_or(self.series.len());
        let latest = Series { name, last: value, generation: generation.clone() };
        match known {
            Some(index) => self.series[index] = latest,
            None => self.series.push(latest),
        }
        if self.backlog.len() == BACKLOG {
            self.backlog.pop_front();
        }
        self.backlog.push_back(Record { generation: generation.clone(), series, value });
    }
}
