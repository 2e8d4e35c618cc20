//! Turns the records of one or more shards into a gallery and a table.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Shard;
use super::csv::Tables;
use super::finds::Rarity;
use super::folder::{GALLERY, claim, shard_files};
use super::gallery::Gallery;
use super::manifest::{MANIFEST, Manifest};
use super::merge::merge;
use super::record::Record;
use super::statistics::Statistics;
use crate::base::{Error, Result};
use crate::files::WholeFile;

/// The most recorded series that get a column. The records keep them all.
const MOST_SERIES: usize = 64;
const MOST_LISTED: usize = 20;

/// What a set of records holds.
pub(crate) struct Summary {
    /// The number of runs in the whole sweep, and in these records.
    pub runs: u64,
    pub found: u64,
    /// How many runs there are of each class, and how many `failed`.
    pub outcomes: BTreeMap<&'static str, u64>,
    pub first_error: Option<String>,
    /// The runs whose census was given up.
    pub exploding: u64,
    pub missing: Vec<Shard>,
    /// With the number of runs that each has, and should have.
    pub unfinished: Vec<(Shard, u64, u64)>,
    pub gallery: PathBuf,
    pub(super) series: Vec<String>,
    /// Those that have a mean over time.
    pub(super) means: Vec<String>,
    /// The names of what was found, and the runs whose census is most unusual.
    pub(super) found_names: Vec<String>,
    pub(super) rarity: Rarity,
    pub most_unusual: Vec<(f64, Value)>,
}

/// Merges the shards in `folders`, and any that `out` holds already, into `out`.
pub(crate) fn report(folders: &[PathBuf], out: &Path) -> Result<Summary> {
    let (mut manifest, mut files) = (None, Vec::new());
    for folder in folders {
        files.extend(shard_files(folder)?);
        let found = Manifest::read(folder)?.ok_or_else(|| {
            Error::new(format!(
                "`{}` is not a sweep's folder: it has no {MANIFEST}",
                folder.display()
            ))
        })?;
        manifest.get_or_insert_with(|| found.clone()).expect_same(&found, folder)?;
    }
    let manifest = manifest.ok_or_else(|| Error::new("there is no folder to report on"))?;
    let _claim = claim(out, &manifest)?;
    let own = shard_files(out)?;
    // Beside shards a merged file would hold every run a second time, and a sweep's own file may
    // still be growing.
    let is_source = |folder: &PathBuf| folder.canonicalize().ok() == out.canonicalize().ok();
    let wants_records = own.iter().all(|(shard, _)| *shard == Shard::WHOLE)
        && !(folders.len() == 1 && folders.iter().all(is_source));
    files.extend(own);
    files.sort();
    files.dedup();
    publish(&manifest, &files, out, wants_records)
}

pub(super) fn publish(
    manifest: &Manifest,
    files: &[(Shard, PathBuf)],
    out: &Path,
    wants_records: bool,
) -> Result<Summary> {
    let (summary, mut most_unusual) = (survey(manifest, files, out)?, Vec::<(f64, Value)>::new());
    let mut gallery = Gallery::create(out, manifest, &summary)?;
    let mut table = Tables::create(out, manifest, &summary)?;
    let mut statistics = Statistics::create(out, manifest, &summary.series)?;
    let path = out.join(Shard::WHOLE.file_name());
    let mut records = wants_records.then(|| WholeFile::create(&path)).transpose()?;
    merge(files, manifest.runs, |record, line| {
        let command = manifest.command_end(record);
        gallery.add(record, &command)?;
        table.add(record, &command)?;
        statistics.add(record)?;
        if let Some(score) = summary.rarity.score(record).filter(|&score| score > 0.0) {
            let row = json!({"job": record.job, "rule": record.rule, "unusual": score, "speeds": record.found["speeds"], "periods": record.found["periods"]});
            most_unusual
                .insert(most_unusual.partition_point(|(other, _)| *other >= score), (score, row));
            most_unusual.truncate(MOST_LISTED);
        }
        records
            .as_mut()
            .map_or(Ok(()), |file| file.write_all(line).map_err(|cause| file.error(cause)))
    })?;
    records.map_or(Ok(()), WholeFile::commit)?;
    table.finish()?;
    statistics.finish()?;
    gallery.finish()?;
    Ok(Summary { most_unusual, ..summary })
}

fn survey(manifest: &Manifest, files: &[(Shard, PathBuf)], out: &Path) -> Result<Summary> {
    let mut summary = Summary {
        runs: manifest.runs,
        found: 0,
        outcomes: BTreeMap::new(),
        first_error: None,
        exploding: 0,
        missing: Vec::new(),
        unfinished: Vec::new(),
        gallery: out.join(GALLERY),
        series: Vec::new(),
        means: Vec::new(),
        found_names: Vec::new(),
        rarity: Rarity::default(),
        most_unusual: Vec::new(),
    };
    let of = files.iter().map(|(shard, _)| shard.of).max().unwrap_or(1);
    let mut found_by_shard = vec![0; of as usize];
    merge(files, manifest.runs, |record, _| {
        found_by_shard[(record.job % of) as usize] += 1;
        summary.count(record);
        Ok(())
    })?;
    for (index, found) in (1..).zip(found_by_shard) {
        let shard = Shard { index, of };
        match shard.len(manifest.runs) {
            expected if found == expected => {}
            _ if found == 0 => summary.missing.push(shard),
            expected => summary.unfinished.push((shard, found, expected)),
        }
    }
    Ok(summary)
}

impl Summary {
    fn count(&mut self, record: &Record) {
        self.found += 1;
        self.rarity.count(record);
        self.exploding +=
            u64::from(record.found.get("census").is_some_and(|end| end == "explodes"));
        *self.outcomes.entry(record.outcome()).or_default() += 1;
        if self.first_error.is_none() {
            self.first_error =
                record.error.as_ref().map(|error| format!("job {}: {error}", record.job));
        }
        for (known, own) in [
            (&mut self.series, &record.series),
            (&mut self.means, &record.means),
            (&mut self.found_names, &record.found),
        ] {
            for name in own.keys() {
                if known.len() < MOST_SERIES && !known.contains(name) {
                    known.push(name.clone());
                }
            }
        }
    }

    /// The names of [`finds`](Self::finds).
    pub(super) fn find_names(&self) -> impl Iterator<Item = &str> {
        self.found_names.iter().map(String::as_str).chain(self.has_a_census().then_some("unusual"))
    }

    pub(super) fn finds(&self, record: &Record) -> impl Iterator<Item = Value> {
        Record::pick(&record.found, &self.found_names)
            .chain(self.has_a_census().then(|| self.rarity.score(record).into()))
    }

    fn has_a_census(&self) -> bool {
        self.found_names.iter().any(|name| name == "census")
    }

    /// Names the shards that are missing or unfinished, if any are.
    pub fn gaps(&self) -> Option<String> {
        let missing: Vec<_> = self.missing.iter().map(Shard::to_string).collect();
        let missing = match &missing[..] {
            [] => None,
            [only] => Some(format!("shard {only} is missing")),
            several => Some(format!("shards {} are missing", several.join(", "))),
        };
        let unfinished = self.unfinished.iter().map(|(shard, found, expected)| match *shard {
            Shard::WHOLE => format!("the sweep is unfinished, with {found} of {expected} runs"),
            _ => format!("shard {shard} is unfinished, with {found} of {expected} runs"),
        });
        Some(missing.into_iter().chain(unfinished).collect::<Vec<_>>().join("; "))
            .filter(|gaps| !gaps.is_empty())
    }
}
