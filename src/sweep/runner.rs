//! Runs a shard's jobs on all cores, and writes their lines in the order of the jobs.
//!
//! Because of that order the file is the same for any number of threads, and whatever a kill leaves
//! of it is a beginning, which the next run goes on from.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, PoisonError};

use super::folder::{claim, shard_files};
use super::kept::{self, Kept};
use super::manifest::Manifest;
use super::record::Record;
use super::report::{Summary, publish};
use super::{Shard, Sweep, inputs};
use crate::analysis::on_threads;
use crate::base::{Cancel, Error, Result};

/// The most finished lines that may wait for a slower job before them.
const LEAD: u64 = 4096;

pub(crate) struct Runner {
    sweep: Sweep,
    shard: Shard,
    folder: PathBuf,
    file: File,
    resumed: u64,
}

struct Ledger<'a> {
    kept: Kept<'a>,
    claimed: u64,
    written: u64,
    waiting: BTreeMap<u64, Vec<u8>>,
    has_stopped: bool,
    /// How many required files the folder knows of.
    required: usize,
}

impl Runner {
    /// Takes up the shard where it stands in `folder`.
    pub fn open(sweep: Sweep, shard: Shard, folder: &Path) -> Result<Runner> {
        let required = Manifest::read(folder)?.map(|found| found.required).unwrap_or_default();
        if let Some(file) = inputs::changed(&required) {
            let error = Error::new(format!(
                "`{}` holds a different sweep, with other files: `{file}` has changed",
                folder.display()
            ));
            return Err(error.help("give each sweep a folder of its own"));
        }
        let _claim = claim(folder, &sweep.manifest)?;
        if let Some((other, path)) =
            shard_files(folder)?.into_iter().find(|(other, _)| other.of != shard.of)
        {
            let advice = match other {
                Shard::WHOLE => "run it without `--shard`".into(),
                _ => format!("run it with `--shard I/{}`", other.of),
            };
            return Err(Error::new(format!(
                "`{}` is part of another split of this sweep",
                path.display()
            ))
            .help(format!("{advice}, or in another folder")));
        }
        let path = folder.join(shard.file_name());
        let failed = |cause| Error::io("write", &path, cause);
        let file =
            File::options().read(true).append(true).create(true).open(&path).map_err(failed)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::io("write", &path, "another rulelab is running this shard"));
        }
        let resumed =
            keep_sound_lines(&file, shard, shard.len(sweep.space.len())).map_err(failed)?;
        Ok(Runner { sweep, shard, folder: folder.to_owned(), file, resumed })
    }

    /// The number of jobs in the shard.
    pub fn jobs(&self) -> u64 {
        self.shard.len(self.sweep.space.len())
    }

    /// How many of them an earlier run finished.
    pub fn resumed(&self) -> u64 {
        self.resumed
    }

    /// Runs the rest, or until `cancel` is raised, telling `progress` how many are done.
    pub fn run(&self, cancel: &Cancel, progress: impl Fn(u64) + Sync) -> Result<()> {
        let kept_files = kept::files(&self.folder)?;
        let ledger = Mutex::new(Ledger {
            kept: Kept::new(&kept_files, self.sweep.space.seeds),
            claimed: self.resumed,
            written: self.resumed,
            waiting: BTreeMap::new(),
            has_stopped: false,
            required: self.sweep.manifest.required.len(),
        });
        let (lock, room) =
            (|| ledger.lock().unwrap_or_else(PoisonError::into_inner), Condvar::new());
        let claim_job = || {
            let is_full = |ledger: &mut Ledger| {
                !ledger.has_stopped && ledger.claimed >= ledger.written + LEAD
            };
            let mut ledger =
                room.wait_while(lock(), is_full).unwrap_or_else(PoisonError::into_inner);
            let nth =
                Some(ledger.claimed).filter(|&nth| nth < self.jobs() && !ledger.has_stopped)?;
            ledger.claimed += 1;
            Some((nth, ledger.kept.take(self.shard.job(nth))))
        };
        let work = || {
            while let Some((nth, kept)) = claim_job() {
                let job = self.sweep.space.job(self.shard.job(nth));
                let line = kept.unwrap_or_else(|| job.run(&self.sweep, cancel)).to_line();
                let mut ledger = lock();
                ledger.has_stopped |= cancel.is_cancelled();
                let noted = self.note_required(&mut ledger);
                ledger.has_stopped |= noted.is_err();
                let outcome = ledger.enter(nth, line, &self.file);
                progress(ledger.written + ledger.waiting.len() as u64);
                room.notify_all();
                noted.and(outcome.map_err(|cause| self.failure(cause)))?;
            }
            Ok(())
        };
        on_threads(self.sweep.threads, work)?;
        self.file.sync_data().map_err(|cause| self.failure(cause))
    }

    fn note_required(&self, ledger: &mut Ledger) -> Result<()> {
        let required = inputs::required(&self.sweep.config);
        if std::mem::replace(&mut ledger.required, required.len()) < required.len() {
            claim(&self.folder, &Manifest { required, ..self.sweep.manifest.clone() })?;
        }
        Ok(())
    }

    /// Writes the gallery: of the whole sweep if every shard is in the folder, or else of this one.
    pub fn publish(self) -> Result<Summary> {
        // Where locks bar readers, the file has to be let go first.
        drop(self.file);
        let _claim = claim(&self.folder, &self.sweep.manifest)?;
        let mut files = shard_files(&self.folder)?;
        if (files.len() as u64) < self.shard.of {
            files.retain(|(shard, _)| *shard == self.shard);
        }
        let summary = publish(&self.sweep.manifest, &files, &self.folder, false)?;
        let is_spent = |&(seeds, _): &(u64, _)| {
            summary.found == summary.runs && seeds <= self.sweep.space.seeds
        };
        for (_, path) in kept::files(&self.folder)?.into_iter().filter(is_spent) {
            std::fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?;
        }
        Ok(summary)
    }

    fn failure(&self, cause: io::Error) -> Error {
        Error::io("write", &self.folder.join(self.shard.file_name()), cause)
            .help("the same command goes on from here")
    }
}

impl Ledger<'_> {
    fn enter(&mut self, nth: u64, line: Vec<u8>, mut file: &File) -> io::Result<()> {
        if !self.has_stopped {
            self.waiting.insert(nth, line);
        }
        while let Some(line) = self.waiting.remove(&self.written) {
            file.write_all(&line).inspect_err(|_| self.has_stopped = true)?;
            self.written += 1;
        }
        Ok(())
    }
}

/// Cuts the file off before its first line that is torn or out of place, and counts those left.
fn keep_sound_lines(file: &File, shard: Shard, jobs: u64) -> io::Result<u64> {
    let (mut reader, mut line) = (BufReader::new(file), Vec::new());
    let (mut lines, mut length) = (0, 0);
    while lines < jobs && reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
        match serde_json::from_slice::<Record>(&line) {
            Ok(record) if record.job == shard.job(lines) => {}
            _ => break,
        }
        (lines, length) = (lines + 1, length + line.len() as u64);
        line.clear();
    }
    file.set_len(length)?;
    Ok(lines)
}
