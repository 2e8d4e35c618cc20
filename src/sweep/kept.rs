//! The records of a sweep from before `--seeds` was changed.
//!
//! That gives the jobs new numbers. So each file is renamed to say how many seeds it had, and a run
//! takes its line from there if it can. A kill at any point loses none.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::folder::{entries, shard_files};
use super::merge::Reader;
use super::record::Record;
use crate::base::{Error, Result};

const PREFIX: &str = "kept-seeds-";

pub(super) fn put_aside(folder: &Path, seeds: u64) -> Result<()> {
    for (shard, path) in shard_files(folder)? {
        let failed = |cause| Error::io("rename", &path, cause);
        if let Err(TryLockError::WouldBlock) = File::open(&path).map_err(failed)?.try_lock() {
            return Err(Error::io("rename", &path, "another rulelab is running this shard"));
        }
        let names =
            (0..).map(|copy| folder.join(format!("{PREFIX}{seeds}-{copy}-{}", shard.file_name())));
        fs::rename(&path, names.into_iter().find(|name| !name.exists()).unwrap_or_default())
            .map_err(failed)?;
    }
    Ok(())
}

/// Each with the number of seeds that it had.
pub(super) fn files(folder: &Path) -> Result<Vec<(u64, PathBuf)>> {
    let seeds = |path: &Path| {
        path.file_name()?.to_str()?.strip_prefix(PREFIX)?.split_once('-')?.0.parse().ok()
    };
    Ok(entries(folder)?.into_iter().filter_map(|path| Some((seeds(&path)?, path))).collect())
}

pub(super) struct Kept<'a> {
    seeds: u64,
    /// For each file: its seeds, and the job that its reader has come to.
    files: Vec<(u64, Reader<'a>, Option<u64>)>,
}

impl<'a> Kept<'a> {
    pub fn new(files: &'a [(u64, PathBuf)], seeds: u64) -> Kept<'a> {
        let open = |(seeds, path): &'a (u64, PathBuf)| {
            let mut reader = Reader::new(path, files.len());
            let first = reader.advance(u64::MAX).ok().flatten();
            (*seeds, reader, first)
        };
        Kept { seeds, files: files.iter().map(open).collect() }
    }

    /// Jobs must be asked for in order. What follows a damaged line is run again.
    pub fn take(&mut self, job: u64) -> Option<Record> {
        let (point, nth) = (job / self.seeds, job % self.seeds);
        self.files.iter_mut().filter(|(seeds, ..)| nth < *seeds).find_map(
            |(seeds, reader, reached)| {
                let old = point * *seeds + nth;
                while reached.is_some_and(|reached| reached < old) {
                    *reached = reader.advance(u64::MAX).ok().flatten();
                }
                (*reached == Some(old)).then(|| Record { job, ..reader.record.clone() })
            },
        )
    }
}
