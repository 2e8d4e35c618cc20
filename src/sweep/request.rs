//! Checks a sweep before it starts, and says what makes it the sweep that it is.

use std::path::PathBuf;

use serde_json::json;

use super::inputs::{digest_of_files, required};
use super::manifest::{Manifest, NO_THUMBNAILS, digest, option_words};
use super::record::FORMAT;
use super::sampling::Sampler;
use super::space::Space;
use super::{Hunt, Rules, Sampling, Vary};
use crate::base::{Cancel, Error, Result};
use crate::config::{Config, never_changes_cells};

/// A sweep is refused if this many jobs, from all over its space, all fail to start.
const TRIAL_JOBS: u64 = 16;

/// A fresh seed would keep shards and resumed runs from agreeing.
const DEFAULT_SEED: u64 = 1;

/// A sweep as the user asked for it.
pub(crate) struct Request {
    /// FILE with the options over it.
    pub config: Config,
    pub file: Option<PathBuf>,
    /// The options again, each as its name without dashes and its value.
    pub options: Vec<(&'static str, String)>,
    pub rules: Option<Rules>,
    pub varied: Vec<Vary>,
    pub seeds: u64,
    pub sample: Option<u64>,
    pub has_independent_seeds: bool,
    pub sampling: Option<Sampling>,
    pub has_thumbnails: bool,
    pub hunt: Option<Hunt>,
}

/// A sweep that has been checked, and is ready to run.
pub(crate) struct Sweep {
    /// Runs on one thread, because the jobs run side by side.
    pub(super) config: Config,
    pub(super) threads: usize,
    pub(super) space: Space,
    pub(super) manifest: Manifest,
    pub(super) sampling: Option<Sampling>,
    pub(super) has_thumbnails: bool,
    pub(super) hunt: Option<Hunt>,
}

impl Sweep {
    pub fn new(request: Request, cancel: &Cancel) -> Result<Sweep> {
        let Request {
            mut config,
            file,
            mut options,
            rules,
            varied,
            seeds,
            sample,
            has_independent_seeds,
            sampling,
            has_thumbnails,
            hunt,
        } = request;
        check_keys(&config, rules.is_some(), &varied)?;
        let mut space =
            Space::new(rules, varied, config.seed().unwrap_or(DEFAULT_SEED), seeds, sample)?;
        space.has_independent_seeds = has_independent_seeds;
        let threads = config.settings(0).threads;
        config.set("threads", "1")?;
        let title = try_out(&config, &space, sampling, hunt.as_ref(), cancel)?;

        options.retain(|(name, _)| *name != "seed" && !never_changes_cells(name));
        let file = file.map(|file| file.display().to_string());
        let file = file.map(|file| {
            if file.len() > 1 && file.starts_with('-') { format!("./{file}") } else { file }
        });
        let words = options.iter().flat_map(|(name, value)| option_words(name, value));
        let command = ["rulelab".to_owned()].into_iter().chain(file).chain(words).collect();
        options.retain(|(name, _)| *name != "rule-path");
        let manifest = Manifest {
            format: FORMAT,
            title,
            runs: space.len(),
            command,
            varies_rule: space.rules.is_some(),
            varied: space.varied.iter().map(|vary| vary.key.clone()).collect(),
            logarithmic: space
                .varied
                .iter()
                .filter(|vary| vary.is_logarithmic)
                .map(|vary| vary.key.clone())
                .collect(),
            required: required(&config),
            definition: [
                ("files", json!(digest_of_files(&config, &space))),
                ("options", json!(options)),
                ("rules", json!(space.rules.as_ref().map(digest_of_rules))),
                (
                    "values",
                    json!(
                        space
                            .varied
                            .iter()
                            .map(|vary| (&vary.key, digest(&vary.values)))
                            .collect::<Vec<_>>()
                    ),
                ),
                ("seeds", json!([space.first_seed, space.seeds])),
                ("sample", json!(space.sample)),
            ]
            .into_iter()
            // Left out where they are not used, so that a folder from before them is the same sweep.
            .chain(sampling.map(|sampling| ("sampling", json!(sampling))))
            .chain(hunt.as_ref().map(|hunt| ("census", json!(hunt))))
            .chain(has_independent_seeds.then(|| ("independent seeds", json!(true))))
            .chain((!has_thumbnails).then(|| (NO_THUMBNAILS, json!(false))))
            .map(|(name, value)| (name.to_owned(), value))
            .collect(),
        };
        Ok(Sweep { config, threads, space, manifest, sampling, has_thumbnails, hunt })
    }
}

fn check_keys(config: &Config, has_rules: bool, varied: &[Vary]) -> Result<()> {
    let is = |vary: &Vary, key: &str| vary.key.eq_ignore_ascii_case(key);
    if has_rules && (config.options().rule.is_some() || varied.iter().any(|vary| is(vary, "rule")))
    {
        return Err(Error::new("this sweep is given its rules twice").help(
            "`--rules` and `--rules-file` take the place of `--rule` and `--vary rule=...`",
        ));
    }
    for (index, vary) in varied.iter().enumerate() {
        if is(vary, "seed") {
            return Err(Error::new("`seed` cannot be varied")
                .help("`--seeds N` runs N seeds, from `--seed` up"));
        }
        let is_param = vary.key.to_ascii_lowercase().starts_with("params.");
        if varied[..index]
            .iter()
            .any(|other| if is_param { other.key == vary.key } else { is(other, &vary.key) })
        {
            return Err(Error::new(format!("`{}` is varied twice", vary.key)));
        }
        let mut trial = config.clone();
        vary.values.iter().try_for_each(|value| trial.set(&vary.key, value))?;
    }
    Ok(())
}

/// Makes sure that some job can start, and returns a title for the sweep.
fn try_out(
    config: &Config,
    space: &Space,
    sampling: Option<Sampling>,
    hunt: Option<&Hunt>,
    cancel: &Cancel,
) -> Result<String> {
    let trials = space.len().min(TRIAL_JOBS);
    let load = |trial| {
        let (experiment, generations) =
            space.job(trial * space.len() / trials).load(config, cancel)?;
        sampling.map(|sampling| Sampler::new(sampling, &experiment, generations)).transpose()?;
        hunt.map(|hunt| hunt.searcher(&experiment, cancel)).transpose()?;
        Ok::<_, Error>(experiment)
    };
    let experiment =
        load(0).or_else(|first| (1..trials).find_map(|trial| load(trial).ok()).ok_or(first))?;
    Ok(match &space.rules {
        Some(rules @ Rules::Range(_)) => {
            format!("{} to {}", rules.get(0), rules.get(rules.len() - 1))
        }
        Some(Rules::List(list)) if list.len() <= 3 => list.join(", "),
        Some(Rules::List(list)) => format!("{} rules", list.len()),
        None => experiment
            .universe()
            .rule()
            .name()
            .map_or_else(|| experiment.rule_label(), str::to_owned),
    })
}

fn digest_of_rules(rules: &Rules) -> String {
    match rules {
        Rules::List(list) => digest(list),
        Rules::Range(_) => {
            format!("{} from {} to {}", rules.len(), rules.get(0), rules.get(rules.len() - 1))
        }
    }
}
