//! A file's contents and where they came from, read within a limit.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::decode_text;
use crate::base::{Error, Result};

/// The largest pattern, `.rule` file or saved experiment.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;
/// The largest script or list.
const MAX_TEXT_BYTES: u64 = 16 << 20;

/// The extensions of Golly's rule files. The last two are the older ones.
pub(crate) const GOLLYS_RULES: [&str; 3] = ["rule", "table", "tree"];

/// Where a file is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    Disk(PathBuf),
    /// Inside the binary, under a path such as `rules/seeds/rings.lua`.
    Bundled(PathBuf),
    /// Standard input, or text from a program. Names in it are relative to the current folder.
    Unnamed,
    /// The same for a plugin.
    Inline,
}

impl Location {
    /// The name that messages use.
    pub fn path(&self) -> &Path {
        match self {
            Location::Disk(path) | Location::Bundled(path) => path,
            Location::Unnamed => Path::new("<input>"),
            Location::Inline => Path::new("<plugin>.lua"),
        }
    }
}

/// A file that has been read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Source {
    pub location: Location,
    /// Shared, so that cloning is cheap.
    pub bytes: Arc<Cow<'static, [u8]>>,
}

impl Source {
    pub fn new(location: Location, bytes: impl Into<Cow<'static, [u8]>>) -> Source {
        Source { location, bytes: Arc::new(bytes.into()) }
    }

    /// The file at exactly `path`, under the limit for its kind.
    pub fn read(path: &Path) -> Result<Source> {
        let is_text = has_extension(path, "lua");
        let bytes = read_bytes(path, if is_text { MAX_TEXT_BYTES } else { MAX_FILE_BYTES })?;
        Ok(Source::new(Location::Disk(path.to_owned()), bytes))
    }

    pub fn stdin() -> Result<Source> {
        let bytes = read_up_to(io::stdin().lock(), 0, MAX_FILE_BYTES)
            .map_err(|cause| Error::new(format!("cannot read standard input: {cause}")))?;
        Ok(Source::new(Location::Unnamed, bytes))
    }

    /// The name that messages use.
    pub fn path(&self) -> &Path {
        self.location.path()
    }

    /// Its name, without the folder and the extension.
    pub fn stem(&self) -> String {
        self.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether both have one name in one folder, by whatever paths and whenever they were read.
    pub fn is_same_file(&self, other: &Source) -> bool {
        let folder = |file: &Path| file.with_file_name(".").canonicalize().ok();
        match (&self.location, &other.location) {
            (Location::Disk(own), Location::Disk(other)) if own != other => {
                own.file_name() == other.file_name()
                    && folder(own).is_some_and(|own| Some(own) == folder(other))
            }
            (own, other) => own == other,
        }
    }

    pub fn is_copy_of(&self, other: &Source) -> bool {
        self.path().file_name() == other.path().file_name() && self.bytes == other.bytes
    }

    pub fn text(&self) -> Cow<'_, str> {
        decode_text(&self.bytes)
    }

    pub fn is_gollys_rule(&self) -> bool {
        GOLLYS_RULES.iter().any(|extension| self.is(extension))
    }

    /// Whether its name ends in a dot and `extension`, in any letter case.
    pub fn is(&self, extension: &str) -> bool {
        has_extension(self.path(), extension)
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A whole file; an error if it holds more than `limit` bytes.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        read_up_to(file, size, limit)
    };
    read().map_err(|cause| Error::io("read", path, cause))
}

/// A whole text file of at most [`MAX_TEXT_BYTES`], decoded.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    Ok(decode_text(&read_bytes(path, MAX_TEXT_BYTES)?).into_owned())
}

/// `size` is only a hint: pipes and devices report 0.
fn read_up_to(reader: impl Read, size: u64, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if size <= limit {
        bytes.try_reserve_exact(size as usize)?;
        let mut reader = reader.take(limit);
        reader.read_to_end(&mut bytes)?;
        if (bytes.len() as u64) < limit || reader.into_inner().read(&mut [0])? == 0 {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_is_read_up_to_the_limit_and_no_further() {
        assert_eq!(read_up_to(&[7; 10][..], 0, 10).unwrap(), [7; 10]);
        assert!(read_up_to(io::repeat(7), 0, 10).is_err());
    }
}
