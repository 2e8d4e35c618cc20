//! Reads the rules, plugins and patterns that a config names. It does not choose among them.

mod params;
mod pattern;
mod rule;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::plugins::{Printer, Script, Tuned};
use crate::base::{Cancel, Result};
use crate::config::{Config, Given, Precedence};
use crate::files::{FileKind, Location, Source};
use crate::script::{Budget, Host, Plugin};
pub(super) use pattern::PatternFile;
pub(super) use rule::LoadedRule;
pub(crate) use rule::{ResolvedRule, resolve_rule, rule_file, rule_named};

pub(super) struct Loader<'a> {
    pub config: &'a Config,
    pub seed: u64,
    pub print: Printer,
    pub cancel: &'a Cancel,
    pub tuned: Vec<Tuned>,
    pub scripts: Vec<Script>,
    pub notices: Vec<String>,
}

impl<'a> Loader<'a> {
    pub fn new(config: &'a Config, seed: u64, print: Printer, cancel: &'a Cancel) -> Self {
        Loader {
            config,
            seed,
            print,
            cancel,
            tuned: Vec::new(),
            scripts: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// Loads the Lua file that a key names.
    pub fn named_script(&mut self, name: &Given<String>, stream: u64) -> Result<usize> {
        let found =
            self.config.finder().find(&name.value, FileKind::Script, name.origin.location());
        self.script(
            found.map_err(|error| name.origin.blame(error))?,
            stream,
            name.origin.precedence(),
        )
    }

    /// Loads a plugin, unless it is loaded already in another role. `stream` picks its random numbers.
    pub fn script(&mut self, source: Source, stream: u64, precedence: Precedence) -> Result<usize> {
        let is_same = |script: &Script| script.source.is_same_file(&source);
        if let Some(index) = self.scripts.iter().position(is_same) {
            return Ok(index);
        }
        let folder = match &source.location {
            Location::Disk(path) => path.parent().map(Path::to_owned),
            Location::Inline => Some(PathBuf::new()),
            _ => None,
        };
        let host = Host {
            seed: self.seed,
            stream,
            folder,
            finder: self.config.finder().clone(),
            budget: self.budget(),
            print: Arc::clone(&self.print),
        };
        let plugin =
            Plugin::load(&source.text(), &source.path().to_string_lossy(), host, self.cancel)?;
        let mut script = Script { plugin, source, precedence, stream, seed_params: None };
        script.set_saved_params(self.config.get(|keys| &keys.saved_params), self.config)?;
        self.set_params(&mut script.plugin)?;
        self.scripts.push(script);
        Ok(self.scripts.len() - 1)
    }

    fn budget(&self) -> Budget {
        let (usual, config) = (Budget::default(), self.config);
        Budget {
            time: config
                .get(|keys| &keys.script_seconds)
                .map_or(usual.time, |&seconds| Duration::from_secs_f64(seconds)),
            memory: config.get(|keys| &keys.script_memory).copied().unwrap_or(usual.memory),
        }
    }
}
