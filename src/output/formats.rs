//! Every kind of file that `--out` writes. A new one is a [`Writer`] and a row of [`FORMATS`].

use std::path::Path;

use super::{arrays, board, picture, saved, table};
use crate::base::{Error, Result};
use crate::experiment::Experiment;
use crate::files::has_extension;

pub(super) struct OutputFormat {
    /// Its extensions, as the help lists them.
    listed: &'static str,
    matches: fn(&Path) -> bool,
    /// Fails if this experiment cannot be written so. It must leave the file alone.
    pub open: fn(&Path, &Experiment) -> Result<Box<dyn Writer>>,
    /// Fails if the file that is there is the user's own work, or a program is lacking.
    pub check: fn(&Path) -> Result<()>,
}

pub(super) const MAX_FRAMES: u64 = 1_000_000;

const FORMATS: &[OutputFormat] = &[
    OutputFormat::new(".rle, .cells, .mc (each also with .gz)", board::matches, board::open),
    OutputFormat::new(".png, .svg", picture::is_still, picture::open_still),
    OutputFormat::new(".gif", |path| has_extension(path, "gif"), picture::open_gif),
    OutputFormat {
        check: picture::check_ffmpeg,
        ..OutputFormat::new(".mp4, .webm", picture::is_video, picture::open_video)
    },
    OutputFormat::new(".npy, .npz", arrays::matches, arrays::open),
    OutputFormat::new(".csv", |path| has_extension(path, "csv"), table::open),
    OutputFormat {
        check: saved::check_replaceable,
        ..OutputFormat::new(".toml", |path| has_extension(path, "toml"), saved::open)
    },
];

/// One file of one run.
pub(super) trait Writer {
    /// The most frames or rows that it can take; `None` if it holds only the last board.
    fn max_samples(&self) -> Option<u64> {
        None
    }

    /// Whether it holds the run as it stands before `on_finish`, because the run goes on from it.
    fn precedes_on_finish(&self) -> bool {
        false
    }

    /// How many generations before each frame, or before the end, it has to [`watch`](Self::watch).
    fn memory(&self) -> u64 {
        0
    }

    fn watch(&mut self, _experiment: &Experiment) -> Result<()> {
        Ok(())
    }

    /// Adds the present generation, but never as a second frame or row.
    fn sample(&mut self, _path: &Path, _experiment: &Experiment) -> Result<()> {
        Ok(())
    }

    /// Writes the file, whole or not at all, and returns what the user should know about it.
    fn finish(self: Box<Self>, path: &Path, experiment: &Experiment) -> Result<Vec<String>>;
}

impl OutputFormat {
    const fn new(
        listed: &'static str,
        matches: fn(&Path) -> bool,
        open: fn(&Path, &Experiment) -> Result<Box<dyn Writer>>,
    ) -> OutputFormat {
        OutputFormat { listed, matches, open, check: |_| Ok(()) }
    }

    pub fn of(path: &Path) -> Result<&'static OutputFormat> {
        FORMATS.iter().find(|format| (format.matches)(path)).ok_or_else(|| unknown_format(path))
    }
}

pub(super) fn unknown_format(path: &Path) -> Error {
    Error::io("write", path, "its extension names no format")
        .help(format!("use one of {}", extensions()))
}

/// All the extensions, for the help.
pub(crate) fn extensions() -> String {
    FORMATS.iter().map(|format| format.listed).collect::<Vec<_>>().join(", ")
}
