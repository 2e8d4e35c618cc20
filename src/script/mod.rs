//! Lua plugins: the sandbox, the API, the rule compiler and the interpreter.

mod compile;
mod hooks;
mod interpret;
mod manifest;
mod params;
mod plugin;
mod sandbox;
mod syntax;
#[cfg(test)]
mod tests;
mod transcribe;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::files::Finder;
pub(crate) use params::{ExactParams, ExactValue, Param, ParamValue};
pub(crate) use plugin::{Plugin, PluginRule};
pub(crate) use transcribe::transcribe;

/// What a script may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Budget {
    /// For one call: loading, a hook, or a few thousand cells of an interpreted rule.
    pub time: Duration,
    /// In bytes.
    pub memory: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Budget { time: Duration::from_secs(6), memory: 512 << 20 }
    }
}

/// What a plugin is given by whoever runs it.
#[derive(Clone)]
pub(crate) struct Host {
    pub seed: u64,
    /// Tells the plugins of one experiment apart, so that they draw different numbers.
    pub stream: u64,
    /// Where the patterns beside it are; `None` for a bundled plugin.
    pub folder: Option<PathBuf>,
    /// Reads the files that it requires.
    pub finder: Finder,
    pub budget: Budget,
    pub print: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Default for Host {
    fn default() -> Self {
        let print = Arc::new(|line: &str| drop(writeln!(std::io::stderr(), "{line}")));
        Host {
            seed: 0,
            stream: 0,
            folder: None,
            finder: Finder::default(),
            budget: Budget::default(),
            print,
        }
    }
}

/// A plugin's function that is given the whole grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hook {
    Seed,
    OnGeneration,
    OnFinish,
}

impl Hook {
    const ALL: [Hook; 3] = [Hook::Seed, Hook::OnGeneration, Hook::OnFinish];

    fn name(self) -> &'static str {
        match self {
            Hook::Seed => "seed",
            Hook::OnGeneration => "on_generation",
            Hook::OnFinish => "on_finish",
        }
    }
}
