//! The options that every command that runs something shares.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use clap::builder::{PossibleValue, TypedValueParser};

use crate::base::{EngineKind, Error, Result, Simd, Topology};
use crate::config::Config;

/// Values stay text here: the config reads them, as it reads its own keys.
#[derive(clap::Args, Clone, Debug, Default)]
pub(super) struct Options {
    /// A rule string, a rule's name, a .lua plugin or a .rule file
    #[arg(long, help_heading = EXPERIMENT)]
    pub rule: Option<String>,
    /// Columns and rows, such as 200x100
    #[arg(long, value_name = "WxH", help_heading = EXPERIMENT)]
    pub dims: Option<String>,
    /// How the edges are joined
    #[arg(long, value_name = "T", value_parser = OneOf(Topology::ALL.map(Topology::name)), help_heading = EXPERIMENT)]
    pub topology: Option<String>,
    /// Where all randomness comes from [default: a fresh one]
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = EXPERIMENT)]
    pub seed: Option<String>,
    /// How many more generations to run, such as 1000, 1e12 or 2^40
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = EXPERIMENT)]
    pub gens: Option<String>,
    /// Start from a soup in which this share of the cells is alive
    #[arg(long, value_name = "P", allow_negative_numbers = true, help_heading = EXPERIMENT)]
    pub density: Option<String>,
    /// Start from a pattern file, a bundled pattern or an apgcode
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = EXPERIMENT)]
    pub pattern: Option<String>,
    /// Start from what a Lua script draws
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = EXPERIMENT)]
    pub script: Option<String>,
    /// Override any config key, such as params.growth=0.02 (repeatable)
    #[arg(long, value_name = "KEY=VALUE", help_heading = EXPERIMENT)]
    pub set: Vec<String>,
    /// Another place to look for NAME.rule and NAME.lua (repeatable)
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = EXPERIMENT)]
    pub rule_path: Vec<PathBuf>,

    /// How cells are stored and advanced
    #[arg(long, value_parser = OneOf(EngineKind::ALL.map(EngineKind::name)), help_heading = MACHINE)]
    pub engine: Option<String>,
    /// The vector instructions to use
    #[arg(long, value_parser = OneOf(Simd::ALL.map(Simd::name)), help_heading = MACHINE)]
    pub simd: Option<String>,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = MACHINE)]
    pub threads: Option<String>,
    /// The most memory to spend on cells, such as 512M or 4G
    #[arg(long, value_name = "SIZE", help_heading = MACHINE)]
    pub max_memory: Option<String>,
    /// How long one call of a Lua function may take
    #[arg(long, value_name = "S", help_heading = MACHINE)]
    pub script_seconds: Option<String>,
    /// The most memory that a plugin may hold
    #[arg(long, value_name = "SIZE", help_heading = MACHINE)]
    pub script_memory: Option<String>,
}

const EXPERIMENT: &str = "Experiment";
const MACHINE: &str = "Engine and limits (these never change a result)";

impl Options {
    /// FILE, or the default config, with these options over it.
    pub fn config(&self, file: Option<&Path>) -> Result<Config> {
        self.apply(Config::load(file, &self.rule_path)?)
    }

    /// These options over the defaults, with no config file.
    pub fn config_without_file(&self) -> Result<Config> {
        self.apply(Config::without_file(&self.rule_path)?)
    }

    /// Each option that was given, as its name without dashes and its value.
    pub fn given(&self) -> Vec<(&'static str, String)> {
        let single = [
            ("rule", &self.rule),
            ("dims", &self.dims),
            ("topology", &self.topology),
            ("seed", &self.seed),
            ("gens", &self.gens),
            ("density", &self.density),
            ("pattern", &self.pattern),
            ("script", &self.script),
            ("engine", &self.engine),
            ("simd", &self.simd),
            ("threads", &self.threads),
            ("max-memory", &self.max_memory),
            ("script-seconds", &self.script_seconds),
            ("script-memory", &self.script_memory),
        ];
        let single = single.into_iter().filter_map(|(name, value)| Some((name, value.clone()?)));
        let folders =
            self.rule_path.iter().map(|folder| ("rule-path", folder.display().to_string()));
        single.chain(self.set.iter().map(|pair| ("set", pair.clone()))).chain(folders).collect()
    }

    fn apply(&self, mut config: Config) -> Result<Config> {
        for (name, value) in self.given() {
            match (name, value.split_once('=')) {
                ("rule-path", _) => {}
                ("set", Some((key, value))) => config.set(key, value.trim())?,
                ("set", None) => {
                    let error = Error::new(format!("`--set {value}` has no `=`"));
                    return Err(error.help("write KEY=VALUE, such as --set FPS=30"));
                }
                _ => config.set_option(name, &value)?,
            }
        }
        Ok(config)
    }
}

/// Offers names to the help and to shell completion, and leaves checking them to the config.
#[derive(Clone)]
struct OneOf<const N: usize>([&'static str; N]);

impl<const N: usize> TypedValueParser for OneOf<N> {
    type Value = String;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<String, clap::Error> {
        Ok(value.to_string_lossy().into_owned())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.into_iter().map(PossibleValue::new)))
    }
}
