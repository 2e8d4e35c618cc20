//! `identify` and `census`, for a program.

use std::fmt;
use std::sync::Arc;

use super::{Request, Search};
use crate::analysis::{Budget, Identity, identify_on};
use crate::base::{Cancel, Error, Result};
use crate::config::Config;
use crate::experiment::Experiment;
use crate::sweep::Shard;

/// The most memory that the cells of a macrocell file may take once they are laid out flat.
const MOST_BYTES: u64 = 256 << 20;

/// The answer of an analysis. `Display` gives what the command prints.
///
/// ```
/// use rulelab::{Cancel, Config, Findings};
/// let found = Findings::identify(&Config::named("bo$2bo$3o!")?, None, &Cancel::new())?;
/// assert!(found.json().contains(r#""speed":"c/4 diagonal""#));
/// # Ok::<(), rulelab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Findings {
    text: String,
    json: String,
}

impl Findings {
    /// What `rulelab identify` says of the starting board. Raising `cancel` makes it `unknown`.
    pub fn identify(
        config: &Config,
        max_population: Option<u64>,
        cancel: &Cancel,
    ) -> Result<Findings> {
        let mut experiment = Experiment::load(config, Arc::new(|_| ()), cancel)?;
        let identity = identity_of(&mut experiment, max_population, cancel)?;
        Ok(Findings { text: identity.to_string(), json: identity.to_json().to_string() })
    }

    /// What `rulelab census` finds in this many soups, with any `--symmetry`, `--root` and
    /// `--max-population`. Raising `cancel` ends it with those that were finished.
    pub fn census(
        config: &Config,
        soups: u64,
        symmetry: Option<&str>,
        root: Option<&str>,
        max_population: Option<u64>,
        cancel: &Cancel,
    ) -> Result<Findings> {
        if soups == 0 {
            return Err(Error::new("a census needs at least one soup"));
        }
        let file = config.file().map(|file| file.path().display().to_string());
        let rule =
            config.options().rule.iter().flat_map(|rule| ["--rule".to_owned(), rule.value.clone()]);
        let request = Request {
            config: config.clone(),
            words: file.into_iter().chain(rule).collect(),
            symmetry: symmetry.map(str::parse).transpose()?,
            root: root.map(str::to_owned),
            max_population,
        };
        let search = Search::new(request, Arc::new(|_| ()), cancel)?;
        let report = search.report(search.census(Shard::WHOLE, 0..soups, || ())?);
        Ok(Findings { text: report.to_text(), json: report.to_json().to_string() })
    }

    /// The object that `--json` prints.
    pub fn json(&self) -> &str {
        &self.json
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(crate) fn identity_of(
    experiment: &mut Experiment,
    max_population: Option<u64>,
    cancel: &Cancel,
) -> Result<Identity> {
    let budget = Budget::default().within(experiment.config().generation_limit(), max_population);
    let universe = experiment.universe_mut();
    // An analysis counts from generation 0, when it is the first rule's turn.
    if universe.generation().wrapping_u64() % 2 == 1 && universe.running_rule().phases().len() > 1 {
        universe.advance(1)?;
    }
    let pattern = universe.to_pattern();
    identify_on(
        universe.grid(),
        universe.settings(),
        universe.rule(),
        &*pattern.flatten(MOST_BYTES)?,
        &budget,
        cancel,
    )
}
