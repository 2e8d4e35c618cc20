//! The line that one run leaves.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::analysis::Class;

/// The version of records and manifests that this release writes, and the newest that it reads.
/// It rises when a field goes or changes its meaning; new fields may come without notice.
pub(super) const FORMAT: u32 = 1;

/// A run that failed has an `error`, and no measures.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub format: u32,
    pub job: u64,
    pub rule: Option<String>,
    pub seed: u64,
    /// The value of each varied key.
    pub vary: Map<String, Value>,
    pub status: Status,
    pub error: Option<String>,
    pub class: Option<Class>,
    pub generation: Option<u64>,
    pub population: Option<u64>,
    pub density: Option<f64>,
    pub activity: Option<f64>,
    pub entropy: Option<f64>,
    pub busy: Option<f64>,
    pub spread: Option<f64>,
    pub period: Option<u64>,
    pub settled_at: Option<u64>,
    /// The last value of each recorded series.
    pub series: Map<String, Value>,
    /// With sampling: each series' mean after the burn-in, and its value in every sample.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub means: Map<String, Value>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub curves: Map<String, Value>,
    /// What its pattern is, or what a census of its rule found.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub found: Map<String, Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spaceships: Vec<Value>,
    /// A PNG file, in base64.
    pub thumbnail: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Ok,
    #[default]
    Failed,
}

impl Record {
    /// The names of [`Record::measures`].
    pub const MEASURES: [&str; 9] = [
        "density",
        "activity",
        "entropy",
        "busy",
        "spread",
        "period",
        "settled_at",
        "population",
        "generation",
    ];

    pub fn measures(&self) -> impl Iterator<Item = Value> {
        let shares = [self.density, self.activity, self.entropy, self.busy, self.spread];
        let counts = [self.period, self.settled_at, self.population, self.generation];
        shares.into_iter().map(Value::from).chain(counts.into_iter().map(Value::from))
    }

    /// The value under each of `names`, or null.
    pub fn pick(values: &Map<String, Value>, names: &[String]) -> impl Iterator<Item = Value> {
        names.iter().map(|name| values.get(name).cloned().unwrap_or_default())
    }

    /// Its class, or `failed`.
    pub fn outcome(&self) -> &'static str {
        self.class.map_or("failed", Class::name)
    }

    /// With its line end.
    pub fn to_line(&self) -> Vec<u8> {
        let mut line = Vec::with_capacity(2048);
        serde_json::to_writer(&mut line, self).expect("a record is plain data with text for keys");
        line.push(b'\n');
        line
    }
}

/// A varied value as a number if it is written as one, so that it reads back as the same text.
pub(super) fn value_of(text: &str) -> Value {
    let number = text.parse().ok().filter(|number: &serde_json::Number| number.as_str() == text);
    number.map_or_else(|| text.into(), Value::Number)
}

/// The text that [`value_of`] was given.
pub(crate) fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
