//! The numbers that scripts record.

use std::collections::VecDeque;

use super::Curves;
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
    /// In how many generations it was recorded.
    pub times: u64,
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
    /// Every record, once a program has asked for that.
    pub curves: Option<Curves>,
}

impl Records {
    pub fn add(&mut self, generation: &Count, name: String, value: f64) {
        let known = self.series.iter().position(|series| series.name == name);
        let series = known.unwrap_or(self.series.len());
        let times = self
            .series
            .get(series)
            .map_or(1, |before| before.times + u64::from(before.generation != *generation));
        if let Some(curves) = &mut self.curves {
            curves.add(generation.saturating_u64(), &name, value);
        }
        let latest = Series { name, last: value, generation: generation.clone(), times };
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
