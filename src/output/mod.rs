//! What a run leaves behind: everything that `--out` writes.

mod board;
mod formats;
mod header;
mod picture;
mod saved;
mod table;

use std::path::{Path, PathBuf};

use crate::base::{Error, Result};
use crate::experiment::Experiment;
use crate::files::check_writable;
pub(crate) use formats::extensions;
use formats::{OutputFormat, Writer};

/// Fails now if `path` names no format, cannot be written, or is a config that someone wrote.
pub(crate) fn check_output(path: &Path) -> Result<()> {
    (OutputFormat::of(path)?.check_replaceable)(path)?;
    check_writable(path)
}

/// The files that one run writes. None is touched until [`finish`](Self::finish).
pub(crate) struct Outputs(Vec<Output>);

struct Output {
    path: PathBuf,
    writer: Box<dyn Writer>,
}

impl Outputs {
    pub fn new(paths: &[impl AsRef<Path>], experiment: &Experiment) -> Result<Outputs> {
        let outputs = paths.iter().map(|path| Output::open(path.as_ref(), experiment));
        outputs.collect::<Result<_>>().map(Outputs)
    }

    /// The most frames or rows that these files can take; `None` if none follows the run.
    pub fn max_samples(&self) -> Option<u64> {
        self.0.iter().filter_map(|output| output.writer.max_samples()).min()
    }

    /// Adds the present generation to each file that follows the run.
    pub fn sample(&mut self, experiment: &Experiment) -> Result<()> {
        self.0.iter_mut().try_for_each(|output| output.sample(experiment))
    }

    /// Writes every file, with the present generation as the last. One that fails does not cost
    /// the others.
    pub fn finish(self, experiment: &Experiment) -> Result<()> {
        let tell = |notice| (experiment.plugins().print)(&format!("note: {notice}"));
        let finish = |mut output: Output| {
            if experiment.is_half_edited() && output.writer.max_samples().is_some() {
                return output.writer.finish(&output.path, experiment).map(drop);
            } else if experiment.is_half_edited() {
                let name = output.path.file_name().unwrap_or_default().display().to_string();
                output.path.set_file_name(format!("half-edited-{name}"));
                tell(format!(
                    "a hook failed while it was changing cells, so {} is written in place of {name}",
                    output.path.display()
                ));
            }
            output.finish(experiment, &tell)
        };
        self.0.into_iter().map(finish).fold(Ok(()), Result::and)
    }
}

impl Output {
    fn open(path: &Path, experiment: &Experiment) -> Result<Output> {
        let writer = (OutputFormat::of(path)?.open)(path, experiment)?;
        Ok(Output { path: path.to_owned(), writer })
    }

    fn sample(&mut self, experiment: &Experiment) -> Result<()> {
        let sampled = self.writer.sample(&self.path, experiment);
        sampled.map_err(|cause| Error::io("write", &self.path, cause))
    }

    fn finish(mut self, experiment: &Experiment, tell: &dyn Fn(String)) -> Result<()> {
        self.sample(experiment)?;
        self.writer.finish(&self.path, experiment)?.into_iter().for_each(tell);
        Ok(())
    }
}

impl Experiment {
    /// Writes the present board, whole or not at all, in the format that the extension names:
    /// `.rle`, `.cells` or `.mc` (each also with `.gz`), `.png`, or `.toml` for a config that
    /// continues from here.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        Outputs::new(&[path], self)?.finish(self)
    }

    /// The same for a board that the user is looking at, with any notice going to `tell`.
    pub(crate) fn write_telling(&self, path: &Path, tell: &dyn Fn(String)) -> Result<()> {
        Output::open(path, self)?.finish(self, tell)
    }
}
