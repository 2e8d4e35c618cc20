//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::base::{Error, Result};

/// What a file would hold, kept in a form that costs little until it is written.
pub(crate) struct LaterFile {
    pub extension: &'static str,
    pub write: Box<Contents>,
}

type Contents = dyn Fn(&mut WholeFile) -> Result<()> + Send;

/// A file being written under another name. It takes its place on [`commit`](Self::commit);
/// dropped before that, it leaves nothing behind.
pub(crate) struct WholeFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The draft and what it replaces. A pipe or device has none: it is written directly.
    draft: Option<(TempPath, PathBuf)>,
}

impl WholeFile {
    pub fn create(path: &Path) -> Result<WholeFile> {
        Self::open(path).map_err(|cause| Error::io("write", path, cause))
    }

    fn open(path: &Path) -> io::Result<WholeFile> {
        let (file, draft) = if is_stream(path) {
            (File::options().write(true).open(path)?, None)
        } else {
            let target = follow_links(path);
            let (file, draft) = draft_for(&target)?;
            (file, Some((draft, target)))
        };
        Ok(WholeFile {
            path: path.to_owned(),
            writer: BufWriter::with_capacity(1 << 16, file),
            draft,
        })
    }

    /// The error to report for a failed write.
    pub fn error(&self, cause: io::Error) -> Error {
        Error::io("write", &self.path, cause)
    }

    pub fn commit(mut self) -> Result<()> {
        self.replace_target().map_err(|cause| self.error(cause))
    }

    fn replace_target(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        if let Some((draft, target)) = self.draft.take() {
            // A full disk may show only now, and a crash must not leave an empty file.
            self.writer.get_ref().sync_data()?;
            draft.persist(target)?;
        }
        Ok(())
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Replaces the file at `path` with what `write` writes, or leaves it as it was.
pub(crate) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut WholeFile) -> io::Result<()>,
) -> Result<()> {
    let mut file = WholeFile::create(path)?;
    write(&mut file).map_err(|cause| file.error(cause))?;
    file.commit()
}

/// Fails now if writing `path` would fail later. It changes nothing.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    // Opening and closing a pipe would end its reader.
    if is_stream(path) { Ok(()) } else { WholeFile::create(path).map(drop) }
}

/// A nameless file in which the parts of `path` can wait. Even a kill does not leave it behind.
pub(crate) fn spool(path: &Path) -> io::Result<BufWriter<File>> {
    let folder = std::path::absolute(path)?.with_file_name("");
    Ok(BufWriter::new(tempfile::tempfile_in(folder).or_else(|_| tempfile::tempfile())?))
}

pub(crate) fn read_back(spool: BufWriter<File>) -> io::Result<BufReader<File>> {
    let mut file = spool.into_inner()?;
    file.rewind()?;
    Ok(BufReader::new(file))
}

fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Writing through a link replaces its target, which need not exist yet, and keeps the link.
fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(40).last().unwrap_or_default()
}

fn draft_for(target: &Path) -> io::Result<(File, TempPath)> {
    let existing = match fs::metadata(target) {
        Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
        Ok(found) if found.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        Ok(found) => Some(found),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    let folder = target.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(io::Error::other(format!("there is no folder `{}`", folder.display())));
    }
    // `File::create_new` gives the usual permissions, where tempfile's own are private.
    let draft = tempfile::Builder::new()
        .prefix(".rulelab-")
        .suffix(".tmp")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    Ok(draft.into_parts())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.rle");
        write_whole(&path, |file| file.write_all(b"old")).unwrap();
        let failed = write_whole(&path, |file| {
            file.write_all(&[0; 1 << 20])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failed.unwrap_err().message().contains("a.rle"));
        check_writable(&path).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link.rle");
        std::os::unix::fs::symlink("target.rle", &link).unwrap();
        write_whole(&link, |file| file.write_all(b"new")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(folder.path().join("target.rle")).unwrap(), b"new");
    }
}
