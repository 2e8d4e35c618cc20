//! The folder that a sweep or a report writes to. Several shards may share one.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::manifest::{MANIFEST, Manifest};
use super::{Shard, kept};
use crate::base::{Error, Result};
use crate::files::has_extension;

pub(super) const GALLERY: &str = "index.html";
pub(super) const THUMBNAILS: &str = "thumbnails";
pub(super) const TABLE: &str = "runs.csv";
pub(super) const SUMMARY: &str = "summary.csv";
pub(super) const CURVES: &str = "series.csv";

/// Keeps other processes from claiming the folder or rewriting its gallery, until it is dropped.
pub(super) struct Claim {
    _lock: File,
}

/// Makes `folder` that of this sweep, unless it belongs to something else.
pub(super) fn claim(folder: &Path, manifest: &Manifest) -> Result<Claim> {
    fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
    let path = folder.join(".lock");
    let lock = File::options().append(true).create(true).open(&path);
    let lock = lock.map_err(|cause| Error::io("write", &path, cause))?;
    // Some network file systems have no locks, and shards must run there too.
    drop(lock.lock());
    if let Some(mut found) = Manifest::read(folder)? {
        // A raise that was never finished can be taken back.
        let fewest = kept::files(folder)?.iter().map(|kept| kept.0).fold(found.seeds(), u64::min);
        let has_other_seeds = manifest.differs_in_seeds(&found) && manifest.seeds() >= fewest;
        if has_other_seeds {
            kept::put_aside(folder, found.seeds())?;
            found = Manifest { required: found.required, ..manifest.clone() };
        } else {
            manifest.expect_same(&found, folder)?;
        }
        let known = found.required.len();
        found.required.extend(manifest.required.clone());
        if has_other_seeds || found.required.len() > known {
            found.write(folder)?;
        }
        return Ok(Claim { _lock: lock });
    }
    let is_ours = |path: &PathBuf| {
        has_extension(path, "jsonl")
            || [GALLERY, THUMBNAILS, TABLE, SUMMARY, CURVES].iter().any(|name| path.ends_with(name))
    };
    if let Some(stranger) = entries(folder)?.into_iter().find(is_ours) {
        return Err(Error::new(format!(
            "`{}` is in the way, and no {MANIFEST} says that it belongs to this sweep",
            stranger.display()
        ))
        .help("give the sweep a folder of its own"));
    }
    manifest.write(folder)?;
    Ok(Claim { _lock: lock })
}

/// The files of records in `folder`.
pub(super) fn shard_files(folder: &Path) -> Result<Vec<(Shard, PathBuf)>> {
    let shard = |path: PathBuf| Some((Shard::from_file_name(path.file_name()?.to_str()?)?, path));
    Ok(entries(folder)?.into_iter().filter_map(shard).collect())
}

pub(super) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.map_err(|cause| Error::io("read", folder, cause))?;
    paths.sort();
    Ok(paths)
}
