//! What one shard has found in one series of soups: a file that is replaced whole as it grows.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::analysis::{Census, Portrait, Soups};
use crate::base::{Error, Result};
use crate::files::{MAX_FILE_BYTES, read_bytes, write_whole};
use crate::sweep::{Shard, digest, text_of};

/// The version of these files that this release writes, and the newest that it reads.
pub(super) const FORMAT: u32 = 1;
const PREFIX: &str = "haul-";

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::search) struct Part {
    pub format: u32,
    pub definition: Map<String, Value>,
    pub about: About,
    /// One of the two.
    pub seed: Option<u64>,
    pub root: Option<String>,
    pub shard: String,
    /// The soups that all shards together were last asked for, and have been asked for in all.
    pub asked: u64,
    pub wanted: u64,
    pub census: Census,
    pub names: Map<String, Value>,
    pub portraits: BTreeMap<String, Portrait>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::search) struct About {
    pub rule: String,
    pub command: String,
    pub colors: Vec<[u8; 3]>,
    /// How far left and down a row lies from the one above.
    pub row_offset: (f64, f64),
}

pub(super) fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.map_err(|cause| Error::io("read", folder, cause))?;
    paths.retain(|path| {
        path.file_name()
            .and_then(|name| name.to_str())
            .is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(".json"))
    });
    paths.sort();
    Ok(paths)
}

impl Part {
    pub fn all_in(folder: &Path) -> Result<Vec<Part>> {
        files(folder)?
            .iter()
            .map(|path| Part::read(path).map_err(|error| error.in_file(path)))
            .collect()
    }

    fn read(path: &Path) -> Result<Part> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let bytes = read_bytes(path, MAX_FILE_BYTES)?;
        let damaged = |cause: serde_json::Error| {
            Error::new(format!("this is not a part of a haul: {cause}")).at_line("", cause.line())
        };
        if serde_json::from_slice::<Version>(&bytes).map_err(damaged)?.format > FORMAT {
            return Err(Error::new("this haul was made by a newer release of rulelab"));
        }
        let part: Part = serde_json::from_slice(&bytes).map_err(damaged)?;
        part.shard.parse::<Shard>().and_then(|_| part.soups()).map(|_| part)
    }

    pub fn shard(&self) -> Shard {
        self.shard.parse().unwrap_or(Shard::WHOLE)
    }

    /// Only good for naming them.
    pub fn soups(&self) -> Result<Soups> {
        Ok(match (&self.root, self.definition.get("symmetry")) {
            (Some(root), symmetry) => Soups::Hashed {
                root: root.clone(),
                symmetry: symmetry.map(text_of).unwrap_or_default().parse()?,
            },
            (None, _) => Soups::of(self.seed.unwrap_or(0), None),
        })
    }

    pub fn series(&self) -> (Option<u64>, Option<&str>) {
        (self.seed, self.root.as_deref())
    }

    pub fn path(&self, folder: &Path) -> PathBuf {
        let series =
            self.root.as_ref().map_or(self.seed.unwrap_or(0).to_string(), |root| digest([root]));
        folder.join(format!("{PREFIX}{series}-{}.json", self.shard.replace('/', "-of-")))
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        write_whole(&self.path(folder), |file| Ok(serde_json::to_writer(file, self)?))
    }

    /// It is an error unless it can be added to `other`, from `folder`, with no soup counted twice.
    pub fn expect_to_fit(&self, other: &Part, folder: &Path) -> Result<()> {
        let differing =
            self.definition.iter().find(|(name, value)| other.definition.get(*name) != Some(value));
        if let Some((name, own)) = differing {
            let theirs = other.definition.get(name).map(text_of).unwrap_or_default();
            let difference = match &**name {
                "limits" => "it has another `--gens` or `--max-population`".into(),
                "script" => "it has another `--script`".into(),
                _ => format!("its {name} is {theirs}, not {}", text_of(own)),
            };
            let error =
                Error::new(format!("`{}` holds a different haul: {difference}", folder.display()));
            return Err(error.help("give each haul a folder of its own"));
        } else if let (Some(own), Some(theirs)) = (&self.root, &other.root)
            && (may_share_soups(own, theirs) || may_share_soups(theirs, own))
        {
            let error = Error::new(format!(
                "`{}` has the root `{theirs}`, whose soups may be those of `{own}` too",
                folder.display()
            ));
            return Err(error.help("end each root with a letter or `_`"));
        } else if self.series() == other.series() && self.shard().of != other.shard().of {
            let error = Error::new(format!(
                "`{}` has these soups split into {} shards",
                folder.display(),
                other.shard().of
            ));
            return Err(
                error.help("split them in the same way, or choose another `--seed` or `--root`")
            );
        }
        Ok(())
    }
}

/// Soup 12 of the root `a` is soup 2 of `a1`.
fn may_share_soups(root: &str, longer: &str) -> bool {
    let is_a_number =
        |rest: &str| !rest.starts_with('0') && rest.bytes().all(|byte| byte.is_ascii_digit());
    longer.strip_prefix(root).is_some_and(|rest| !rest.is_empty() && is_a_number(rest))
}
