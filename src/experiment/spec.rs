//! What is settled once an experiment has been loaded.

use std::collections::BTreeMap;

use crate::base::Rect;
use crate::config::Config;
use crate::files::Source;
use crate::pattern::Pattern;
use crate::render::Palette;

pub(crate) struct Spec {
    pub config: Config,
    pub seed: u64,
    /// The RULE as it was written, unless it has a file.
    pub rule_text: String,
    pub rule_source: Option<Source>,
    pub area: Rect,
    /// The area, or for a line the history that is shown.
    pub dims: Rect,
    pub first_view: Rect,
    pub palette: Palette,
    /// The name and comments of the pattern that it started from.
    pub description: Option<Pattern>,
    /// Whether the starting board is a pattern and nothing else.
    pub is_a_lone_pattern: bool,
    pub(super) fingerprint: Fingerprint,
}

/// What a reload compares, to tell whether the starting board would be different.
#[derive(Default)]
pub(super) struct Fingerprint {
    pub states: u64,
    pub fields: BTreeMap<String, u64>,
}

impl Fingerprint {
    /// A field that only one of them has makes no difference.
    pub fn agrees_with(&self, other: &Fingerprint) -> bool {
        self.states == other.states
            && self
                .fields
                .iter()
                .all(|(name, own)| other.fields.get(name).is_none_or(|theirs| own == theirs))
    }
}
