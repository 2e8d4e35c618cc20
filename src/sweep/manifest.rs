//! `sweep.json`, which says what sweep a folder holds.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::record::{FORMAT, Record, text_of};
use crate::base::random::derive;
use crate::base::{Error, Result};
use crate::files::{read_text, write_whole};

pub(super) const MANIFEST: &str = "sweep.json";
/// The entry that a definition has if its runs have no pictures.
pub(super) const NO_THUMBNAILS: &str = "thumbnails";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub format: u32,
    pub title: String,
    /// In all shards together.
    pub runs: u64,
    /// The words with which the command of every run begins.
    pub command: Vec<String>,
    pub varies_rule: bool,
    pub varied: Vec<String>,
    /// Those of them whose values are evenly spaced in the logarithm.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub logarithmic: Vec<String>,
    /// The digests of the files that its runs have required.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub required: BTreeMap<String, String>,
    /// Two sweeps are the same if these are.
    pub definition: Map<String, Value>,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Option<Manifest>> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        let text = read_text(&path)?;
        let damaged = |cause: serde_json::Error| {
            Error::new(format!("this is not a sweep's manifest: {cause}"))
                .at_line(&text, cause.line())
                .in_file(&path)
        };
        let value: Value = serde_json::from_str(&text).map_err(damaged)?;
        if value["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            return Err(
                Error::new("this sweep was made by a newer release of rulelab").in_file(&path)
            );
        }
        serde_json::from_str(&text).map_err(damaged)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        write_whole(&folder.join(MANIFEST), |file| Ok(serde_json::to_writer_pretty(file, self)?))
    }

    /// How many each combination is run with.
    pub fn seeds(&self) -> u64 {
        self.definition.get("seeds").and_then(|seeds| seeds[1].as_u64()).unwrap_or(1).max(1)
    }

    /// Whether it is `found` with another number of seeds.
    pub fn differs_in_seeds(&self, found: &Manifest) -> bool {
        let first_seed =
            |manifest: &Manifest| manifest.definition.get("seeds").map(|seeds| seeds[0].clone());
        self.differences(found) == ["seeds"] && first_seed(self) == first_seed(found)
    }

    fn differences<'a>(&'a self, found: &'a Manifest) -> Vec<&'a str> {
        let only_there =
            found.definition.keys().filter(|name| !self.definition.contains_key(*name));
        let names = self.definition.keys().chain(only_there).map(String::as_str);
        names.filter(|name| self.definition.get(*name) != found.definition.get(*name)).collect()
    }

    /// It is an error unless `found`, from `folder`, is the same sweep.
    pub fn expect_same(&self, found: &Manifest, folder: &Path) -> Result<()> {
        let mut names = self.differences(found);
        let differs = |(path, own)| found.required.get(path).is_some_and(|theirs| theirs != own);
        if !names.contains(&"files") && self.required.iter().any(differs) {
            names.push("files");
        }
        if names.is_empty() && self.runs == found.runs {
            return Ok(());
        }
        let names = if names.is_empty() { "runs".into() } else { names.join(" and ") };
        Err(Error::new(format!(
            "`{}` holds a different sweep, with other {names}",
            folder.display()
        ))
        .help(format!(
            "that one is {}, with {} runs; give each sweep a folder of its own",
            found.title, found.runs
        )))
    }

    /// The start of the shell command that opens a run live.
    pub fn command_start(&self) -> String {
        shell_line(&self.command)
    }

    /// The rest of that command, for one run.
    pub fn command_end(&self, record: &Record) -> String {
        let rule =
            record.rule.iter().filter(|_| self.varies_rule).map(|rule| ("rule", rule.clone()));
        let values =
            record.vary.iter().map(|(key, value)| ("set", format!("{key}={}", text_of(value))));
        // `--set seed=...` among the first words would beat `--seed`.
        let is_set = self.command.iter().any(|word| word.to_ascii_lowercase().starts_with("seed="));
        let seed = if is_set {
            ("set", format!("seed={}", record.seed))
        } else {
            ("seed", record.seed.to_string())
        };
        let options = rule.chain(values).chain([seed]);
        shell_line(
            &options.flat_map(|(name, value)| option_words(name, &value)).collect::<Vec<_>>(),
        )
    }
}

/// An option as words in which its value cannot be taken for another option.
pub(crate) fn option_words(name: &str, value: &str) -> Vec<String> {
    if value.starts_with('-') {
        vec![format!("--{name}={value}")]
    } else {
        vec![format!("--{name}"), value.to_owned()]
    }
}

/// Words as a POSIX shell reads them back.
pub(crate) fn shell_line(words: &[String]) -> String {
    let quoted = words.iter().map(|word| {
        // A pasted control character acts on the terminal, whatever quotes stand around it.
        let word = word.replace(char::is_control, "\u{fffd}");
        shlex::try_quote(&word).unwrap_or_default().into_owned()
    });
    quoted.collect::<Vec<_>>().join(" ")
}

/// A hash of some texts that is the same in every release.
pub(crate) fn digest(texts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let hash = texts.into_iter().fold(0, |hash, text| {
        let words = text
            .as_ref()
            .chunks(8)
            .map(|bytes| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        words.fold(derive(hash, &[text.as_ref().len() as u64]), |hash, word| derive(hash, &[word]))
    });
    format!("{hash:016x}")
}
