//! A folder of finds that censuses add to.

mod part;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Report, Search, gallery};
use crate::analysis::{Portrait, Soups};
use crate::base::{Error, Result};
use crate::sweep::Shard;
pub(super) use part::{About, Part};

/// About how much work a kill can cost. The clock decides only when the file is written.
const CHECKPOINTS: Duration = Duration::from_secs(5);
/// A fresh seed would keep shards from agreeing.
const SHARDS_SEED: u64 = 1;

pub(crate) struct Haul {
    search: Search,
    folder: PathBuf,
    part: Part,
    _lock: File,
}

/// A haul as it stands.
pub(crate) struct Published {
    pub report: Report,
    pub gallery: PathBuf,
    /// The shards that are missing or unfinished.
    pub gaps: Option<String>,
}

pub(crate) fn is_a_haul(folder: &Path) -> bool {
    part::files(folder).is_ok_and(|files| !files.is_empty())
}

fn lock(path: &Path) -> Result<File> {
    File::options()
        .append(true)
        .create(true)
        .open(path)
        .map_err(|cause| Error::io("write", path, cause))
}

/// The parts in `folder`, which it makes if need be. `own` has to fit them.
fn claim(folder: &Path, own: &Part) -> Result<Vec<Part>> {
    fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
    let parts = Part::all_in(folder)?;
    if parts.is_empty() && folder.join(gallery::PAGE).exists() {
        let error = Error::new(format!(
            "`{}` is in the way, and is no haul's",
            folder.join(gallery::PAGE).display()
        ));
        return Err(error.help("give the haul a folder of its own"));
    }
    parts.iter().try_for_each(|other| own.expect_to_fit(other, folder)).map(|()| parts)
}

impl Haul {
    /// The seed or root with which the haul in `folder` goes on, where the user gives neither.
    pub fn usual_series(folder: &Path, shard: Shard) -> Result<(Option<u64>, Option<String>)> {
        let parts = if is_a_haul(folder) { Part::all_in(folder)? } else { Vec::new() };
        Ok(match parts.into_iter().find(|part| part.shard().of == shard.of) {
            Some(part) => (part.seed, part.root),
            None => ((shard != Shard::WHOLE).then_some(SHARDS_SEED), None),
        })
    }

    /// Gets ready to add the shard's share of this many more `soups`, or to finish that if the same
    /// was asked before and cut short.
    pub fn open(search: Search, folder: &Path, shard: Shard, soups: u64) -> Result<Haul> {
        let (experiment, (seed, root)) = (
            &search.experiment,
            match &search.soups {
                Soups::Random { seed, .. } => (Some(*seed), None),
                Soups::Hashed { root, .. } => (None, Some(root.clone())),
            },
        );
        let about = About {
            rule: experiment.rule_label(),
            command: search.command.clone(),
            colors: experiment.palette().first(experiment.universe().rule().states()).to_vec(),
            row_offset: experiment.lattice().row_offset(),
        };
        let (census, names, portraits) = Default::default();
        let fresh = Part {
            format: part::FORMAT,
            definition: search.definition.clone(),
            about,
            seed,
            root,
            shard: shard.to_string(),
            asked: 0,
            wanted: 0,
            census,
            names,
            portraits,
        };
        claim(folder, &fresh)?;
        let path = fresh.path(folder);
        let held = lock(
            &folder.join(format!(".{}.lock", path.file_stem().unwrap_or_default().display())),
        )?;
        if let Err(TryLockError::WouldBlock) = held.try_lock() {
            return Err(Error::io("write", &path, "another rulelab is adding these soups"));
        }
        let mut part = Part::all_in(folder)?
            .into_iter()
            .find(|part| part.path(folder) == path)
            .unwrap_or(fresh);
        if part.census.soups < shard.len(part.wanted) && part.asked != soups {
            part.wanted = part.census.soups * shard.of;
        }
        if part.census.soups >= shard.len(part.wanted) {
            (part.asked, part.wanted) = (soups, part.wanted.saturating_add(soups));
        }
        part.write(folder)?;
        Ok(Haul { search, folder: folder.to_owned(), part, _lock: held })
    }

    pub fn soups_left(&self) -> u64 {
        self.part.shard().len(self.part.wanted) - self.part.census.soups
    }

    /// Runs them, or until the search is cancelled.
    pub fn run(&mut self, progress: impl Fn() + Sync) -> Result<()> {
        let fewest = match self.search.experiment.config().settings(0).threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        } as u64;
        let mut batch = fewest;
        while self.soups_left() > 0 {
            let (started, first) = (Instant::now(), self.part.census.soups);
            let found = self.search.census(
                self.part.shard(),
                first..first + batch.min(self.soups_left()),
                &progress,
            )?;
            // What is counted has to be the first so many soups, with none left out.
            if self.search.is_cancelled() {
                break;
            }
            for (code, found) in found.objects.ranked() {
                if !self.part.portraits.contains_key(code) {
                    let portrait =
                        Portrait::new(self.search.experiment.universe().rule(), code, || {
                            self.search.soup(found.soup)
                        })?;
                    self.part.portraits.insert(code.to_owned(), portrait);
                }
            }
            self.part.names.extend(self.search.names(&found));
            self.part.census = std::mem::take(&mut self.part.census).merged(found);
            self.part.write(&self.folder)?;
            let shortfall = CHECKPOINTS.div_duration_f64(started.elapsed());
            batch = ((batch as f64 * shortfall.min(3.0)) as u64).max(fewest);
        }
        Ok(())
    }

    pub fn publish(self) -> Result<Published> {
        publish(&self.folder)
    }
}

/// Copies the parts in `folders` into `out`. Of two copies of one part, the later stays.
pub(crate) fn merge_hauls(folders: &[PathBuf], out: &Path) -> Result<Published> {
    let mut parts: Vec<Part> = Vec::new();
    for folder in folders {
        let own = Part::all_in(folder)?;
        let first = own
            .first()
            .ok_or_else(|| Error::new(format!("`{}` is not a haul's folder", folder.display())))?;
        parts.iter().try_for_each(|earlier| {
            own.iter().try_for_each(|part| earlier.expect_to_fit(part, folder))
        })?;
        if out.exists() {
            claim(out, first)?;
        }
        parts.extend(own);
    }
    for part in &parts {
        let is_later = |known: &Part| {
            known.path(out) == part.path(out) && known.census.soups >= part.census.soups
        };
        if !claim(out, part)?.iter().any(is_later) {
            part.write(out)?;
        }
    }
    publish(out)
}

fn publish(folder: &Path) -> Result<Published> {
    // Some network file systems have no locks, and shards must run there too.
    let turn = lock(&folder.join(".lock"))?;
    drop(turn.lock());
    let parts = Part::all_in(folder)?;
    let first = parts.first().ok_or_else(|| Error::io("read", folder, "the haul is gone"))?;
    let names = parts.iter().flat_map(|part| part.names.clone()).collect();
    let censuses =
        parts.iter().map(|part| Ok((part.soups()?, part.census.clone()))).collect::<Result<_>>()?;
    let report =
        Report::new(first.about.rule.clone(), first.about.command.clone(), names, censuses);
    let gaps = Some(
        parts
            .chunk_by(|a, b| a.series() == b.series())
            .flat_map(gaps)
            .collect::<Vec<_>>()
            .join("; "),
    )
    .filter(|gaps| !gaps.is_empty());
    Ok(Published {
        gallery: gallery::write(folder, &report, &parts, gaps.as_deref())?,
        report,
        gaps,
    })
}

/// In the parts of one series.
fn gaps(parts: &[Part]) -> impl Iterator<Item = String> {
    let (of, wanted) =
        (parts[0].shard().of, parts.iter().map(|part| part.wanted).max().unwrap_or(0));
    (1..=of).map(move |index| Shard { index, of }).filter_map(move |shard| {
        match parts.iter().find(|part| part.shard() == shard) {
            None => Some(format!("shard {shard} is missing")),
            Some(part) if of > 1 && part.census.soups < shard.len(wanted) => Some(format!(
                "shard {shard} is unfinished, with {} of {} soups",
                part.census.soups,
                shard.len(wanted)
            )),
            Some(_) => None,
        }
    })
}
