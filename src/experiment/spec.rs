//! What is settled once an experiment has been loaded.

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
    pub first_view: Rect,
    pub palette: Palette,
    /// The name and comments of the pattern that it started from.
    pub description: Option<Pattern>,
    /// What a reload compares, to tell whether the starting board would be different.
    pub(super) fingerprint: u64,
}
