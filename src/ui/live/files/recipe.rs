//! The files of an experiment, and the choices made over them in the view.

use std::path::PathBuf;

use crate::base::{Result, Topology};
use crate::config::{Config, Given, Keys};
use crate::files::{Location, Source};

/// It holds the files' contents as they were read, so it gives the same experiment even after they
/// have changed. A choice lasts until a save changes what it stands in for.
#[derive(Clone)]
pub(in crate::ui::live) struct Recipe {
    files: Config,
    /// The rule that was chosen, and the files that gave the rule before it.
    rule: Option<(String, Vec<Source>)>,
    pub seeding: Option<String>,
    pub seed: Option<u64>,
    /// DIMS and the topology, and whether the board starts with no cells.
    pub grid: Option<(String, Topology)>,
    pub is_blank: bool,
}

impl Recipe {
    pub fn new(files: Config) -> Recipe {
        Recipe { files, rule: None, seeding: None, seed: None, grid: None, is_blank: false }
    }

    pub fn config(&self) -> Result<Config> {
        let mut config = self.files.clone();
        if let Some((rule, _)) = &self.rule {
            config.set_option("rule", rule)?;
        }
        if let Some(script) = &self.seeding {
            config.clear_seeding_options();
            config.set_option("script", script)?;
        }
        if let Some(seed) = self.seed {
            config.set_seed(seed);
        }
        if let Some((dims, topology)) = &self.grid {
            config.set_option("dims", dims)?;
            config.set_option("topology", topology.name())?;
        }
        config.is_blank = self.is_blank;
        Ok(config)
    }

    /// Every file that was read or looked for.
    pub fn paths(&self) -> Vec<PathBuf> {
        let replaced = self.rule.iter().flat_map(|(_, sources)| sources);
        let mut paths = self.files.files();
        paths.extend(replaced.map(|source| source.path().to_owned()));
        paths
    }

    /// The files on disk, as they were read.
    pub fn sources(&self) -> Vec<Source> {
        let mut sources = self.files.finder().found();
        sources.extend(self.files.file().cloned());
        sources.retain(|source| matches!(source.location, Location::Disk(_)));
        sources
    }

    /// `plugin` is the file of the present rule, if that is a plugin.
    pub fn choose_rule(&mut self, rule: String, plugin: Option<&str>) {
        let replaced = self.rule.take().map(|(_, replaced)| replaced).unwrap_or_else(|| {
            let gives_the_rule =
                |source: &Source| source.is_gollys_rule() || source.path().to_str() == plugin;
            self.files.finder().found().into_iter().filter(gives_the_rule).collect()
        });
        self.rule = Some((rule, replaced));
    }

    /// Reads the files again. Even if that fails, `paths` says which were tried.
    pub fn reread(&mut self) -> Result<()> {
        let before = self.files.clone();
        self.files.reread()?;
        let (old, new) = (before.written(), self.files.written());
        let differs = |key: fn(&Keys) -> &Option<Given<String>>| {
            key(old).as_ref().map(|given| &given.value)
                != key(new).as_ref().map(|given| &given.value)
        };
        let was_edited = |source: &Source| {
            Source::read(source.path()).is_ok_and(|now| now.bytes != source.bytes)
        };
        self.rule
            .take_if(|(_, replaced)| differs(|keys| &keys.rule) || replaced.iter().any(was_edited));
        let grid = |keys: &Keys| {
            (
                keys.dims.as_ref().map(|dims| dims.value),
                keys.topology.as_ref().map(|topology| topology.value),
            )
        };
        self.grid.take_if(|_| grid(old) != grid(new));
        if old.density != new.density
            || differs(|keys| &keys.pattern)
            || differs(|keys| &keys.script)
        {
            (self.seeding, self.is_blank) = (None, false);
        }
        self.seed.take_if(|_| new.seed.is_some() && old.seed != new.seed);
        Ok(())
    }
}
