//! What an experiment is made from: a config, plugin or pattern file, and the options over it.

mod key;
mod keys;
mod lookup;
mod origin;
mod parse;
mod picture;
mod saved_param;
mod schema;
#[cfg(test)]
mod tests;
mod to_toml;
mod value;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::{Count, Error, Result, Settings};
use crate::files::{FileKind, Finder, Location, Source, bundled};
pub(crate) use key::never_changes_cells;
use keys::{DEFAULT_DIMS, KEYS};
pub(crate) use keys::{Keys, SAVED_FORMAT};
pub(crate) use origin::{Given, Origin, Precedence};
pub(crate) use picture::{ColorBy, PictureKeys, View};
pub(crate) use saved_param::SavedParam;
pub(crate) use schema::json_schema;
pub(crate) use to_toml::ToToml;
pub(crate) use value::COMMA_HELP;

const DEFAULT_FILE: &str = "configs/conway.toml";

/// The recipe for an [`Experiment`](crate::Experiment). Cloning is cheap.
///
/// It reads each file that it uses once, and its clones share what was read.
///
/// ```
/// let mut config = rulelab::Config::parse("DIMS = [64, 64]\nrule = \"HighLife\"")?;
/// config.set("seeding.density", "0.5")?;
/// assert!(config.set("FSP", "30").unwrap_err().message().contains("did you mean `FPS`?"));
/// # Ok::<(), rulelab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The config, plugin, rule or pattern that was opened.
    file: Option<Source>,
    written: Arc<Keys>,
    options: Keys,
    /// Whether the options' seeding stands alone, rather than over the file's.
    replaces_seeding: bool,
    /// Whether the board starts with no cells, whatever the files say.
    pub(crate) is_blank: bool,
    finder: Finder,
}

/// Reads the `value` of an option that is no key, and was typed as `prefix` and then `value`.
pub(crate) fn positive_count(prefix: &str, value: &str) -> Result<Count> {
    Given::from_option(value, Origin::option(prefix, value)).count(1)
}

impl Config {
    /// Opens a config (`.toml`), a plugin (`.lua`), a `.rule` file or a pattern, given by its path
    /// or by the name of a bundled one.
    pub fn open(file: impl AsRef<Path>) -> Result<Config> {
        Config::load(Some(file.as_ref()), &[])
    }

    /// Reads a config from TOML text. Paths in it are relative to the current folder.
    pub fn parse(toml: &str) -> Result<Config> {
        let written = parse::parse(&Source::new(Location::Unnamed, toml.as_bytes().to_vec()))?;
        Ok(Config { written: Arc::new(written), ..Config::default() })
    }

    /// Overrides a key, as `--set KEY=VALUE` does.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.assign(&["--set ", key, "="].concat(), key.trim(), value)
    }

    /// Opens the contents of a pattern file, an array or a picture, as if they were on standard input.
    pub fn from_bytes(bytes: Vec<u8>) -> Config {
        Config { file: Some(Source::new(Location::Unnamed, bytes)), ..Config::default() }
    }

    /// Makes the text of a plugin the FILE, or the rule if there is a FILE already. It can read files
    /// as one in the current folder could.
    pub fn set_plugin(&mut self, lua: &str) -> Result<()> {
        let source = self.finder.provide(lua);
        match self.file {
            Some(_) => self.set_option("rule", &source.path().to_string_lossy()),
            None => {
                self.file = Some(source);
                Ok(())
            }
        }
    }

    /// Opens the FILE of a command: `-` is standard input, and without one it is the default config.
    pub(crate) fn load(file: Option<&Path>, rule_paths: &[PathBuf]) -> Result<Config> {
        let mut config = Config::without_file(rule_paths)?;
        let source = match file {
            Some(file) if file == "-" => Source::stdin()?,
            Some(file) => config.finder.find(file, FileKind::Any, &Location::Unnamed)?,
            None if Path::new(DEFAULT_FILE).exists() => Source::read(Path::new(DEFAULT_FILE))?,
            None => bundled::get(DEFAULT_FILE).ok_or_else(|| Error::new("no built-in config"))?,
        };
        config.adopt(source)?;
        Ok(config)
    }

    /// The defaults alone.
    pub(crate) fn without_file(rule_paths: &[PathBuf]) -> Result<Config> {
        match rule_paths.iter().find(|folder| !folder.is_dir()) {
            Some(folder) => Err(Error::io("search", folder, "there is no such folder")),
            None => Ok(Config { finder: Finder::new(rule_paths), ..Config::default() }),
        }
    }

    /// Another FILE, with the same rule path, and of the options only those that say how to run.
    pub(crate) fn with_file(&self, file: &Path) -> Result<Config> {
        let mut options = Keys::default();
        for key in KEYS.iter().filter(|key| !key.can_change_cells()) {
            (key.copy)(&self.options, &mut options);
        }
        let mut config = Config { options, finder: self.finder.afresh(), ..Config::default() };
        config.adopt(config.finder.find(file, FileKind::Any, &Location::Unnamed)?)?;
        Ok(config)
    }

    /// Reads FILE again, and forgets every other file. The options stay in force.
    pub(crate) fn reread(&mut self) -> Result<()> {
        self.finder = self.finder.afresh();
        let Some(file) = &self.file else { return Ok(()) };
        let source = match &file.location {
            Location::Unnamed | Location::Inline => return Ok(()),
            Location::Bundled(path) if !path.exists() => file.clone(),
            Location::Disk(path) | Location::Bundled(path) => {
                self.finder.note(path);
                Source::read(path)?
            }
        };
        // An editor empties the file before it writes, and empty TOML is valid.
        if source.bytes.trim_ascii().is_empty() && !file.bytes.trim_ascii().is_empty() {
            return Err(Error::new("the file is empty").in_file(source.path()));
        }
        self.adopt(source)
    }

    fn adopt(&mut self, source: Source) -> Result<()> {
        if source.location != Location::Unnamed {
            self.finder.note(source.path());
        }
        if source.is("toml") {
            self.written = Arc::new(parse::parse(&source)?);
            if let Some(text) = &self.written.saved_plugin {
                self.finder.provide(&text.value);
            }
        }
        self.file = Some(source);
        Ok(())
    }

    /// Applies `--NAME VALUE`, where NAME is a key, or one of `density`, `pattern` and `script`, which
    /// replace the config's whole seeding.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let is_seeding = matches!(name, "density" | "pattern" | "script");
        let key = if is_seeding { format!("seeding.{name}") } else { name.replace('-', "_") };
        self.assign(&["--", name, " "].concat(), &key, value)?;
        self.replaces_seeding |= is_seeding;
        Ok(())
    }

    pub(crate) fn set_seed(&mut self, seed: u64) {
        self.options.seed = Some(seed);
    }

    /// Drops the seeding that options gave.
    pub(crate) fn clear_seeding_options(&mut self) {
        (self.options.density, self.options.pattern, self.options.script) = (None, None, None);
        self.replaces_seeding = false;
    }

    fn assign(&mut self, typed: &str, key: &str, value: &str) -> Result<()> {
        let raw = Given::from_option(value, Origin::option(typed, value));
        self.options.assign(key, &raw.origin, &raw).map(drop)
    }

    /// FILE, whatever kind it is.
    pub(crate) fn file(&self) -> Option<&Source> {
        self.file.as_ref()
    }

    /// FILE, if it is a pattern. Patterns are told apart by content, so any other extension will do.
    pub(crate) fn pattern_file(&self) -> Option<&Source> {
        self.file().filter(|file| !(file.is("toml") || file.is("lua") || file.is_gollys_rule()))
    }

    pub(crate) fn options(&self) -> &Keys {
        &self.options
    }

    /// The keys in the config file.
    pub(crate) fn written(&self) -> &Keys {
        &self.written
    }

    pub(crate) fn replaces_seeding(&self) -> bool {
        self.replaces_seeding
    }

    pub(crate) fn finder(&self) -> &Finder {
        &self.finder
    }

    /// Every path that was read or looked for since FILE was last read, even if that failed.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        self.finder.tried()
    }

    /// A key's value: the option, or else what the file says.
    pub(crate) fn get<'a, T>(&'a self, key: impl Fn(&'a Keys) -> &'a Option<T>) -> Option<&'a T> {
        key(&self.options).as_ref().or(key(&self.written).as_ref())
    }

    /// DIMS, which a rule's suffix or a pattern's header may yet override.
    pub(crate) fn dims(&self) -> (u64, u64) {
        self.get(|keys| &keys.dims).map_or(DEFAULT_DIMS, |dims| dims.value)
    }

    /// What `--gens` says. A config's own `gens` is how long to run it, which is no limit for an analysis.
    pub(crate) fn generation_limit(&self) -> Option<u64> {
        self.options.gens.as_ref().map(Count::saturating_u64)
    }

    pub(crate) fn seed(&self) -> Option<u64> {
        self.get(|keys| &keys.seed).copied()
    }

    pub(crate) fn settings(&self, seed: u64) -> Settings {
        Settings {
            engine: self.engine(),
            simd: self.simd(),
            threads: self.threads(),
            max_memory: self.get(|keys| &keys.max_memory).copied(),
            seed,
            hides_background: self.get(|keys| &keys.golly_b0) == Some(&true),
        }
    }
}
