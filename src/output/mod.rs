//! What a run leaves behind: everything that `--out` writes.

mod arrays;
mod board;
mod follow;
mod formats;
mod golly;
mod guard;
mod header;
mod numbered;
mod picture;
mod plot;
mod rule_file;
mod saved;
mod table;

use std::path::{Path, PathBuf};

use crate::base::{Cancel, Result};
use crate::experiment::Experiment;
use crate::files::{LaterFile, check_writable};
use crate::pattern::Format;
pub(crate) use formats::extensions;
use formats::{OutputFormat, Writer};
pub(crate) use picture::{Video, check_ffmpeg, is_still, is_video, write_figure};
pub(crate) use plot::write_chart;
pub(crate) use rule_file::write_rule_file;

/// Fails now if `path` names no format, cannot be written, or is a config that someone wrote.
pub(crate) fn check_output(path: &Path) -> Result<()> {
    let check = OutputFormat::of(path)?.check;
    check_writable(path).and_then(|()| check(path))
}

pub(crate) fn check_plot(path: &Path) -> Result<()> {
    plot::check(path).and_then(|()| check_writable(path))
}

/// The files that one run writes. Only numbered ones are touched before [`finish`](Self::finish).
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

    pub fn with_plots(mut self, paths: &[PathBuf]) -> Outputs {
        self.0.extend(paths.iter().map(|path| Output { path: path.clone(), writer: plot::open() }));
        self
    }

    /// For a run that is over: those that can be opened, and the first error among the others.
    pub fn those_possible(paths: &[PathBuf], experiment: &Experiment) -> (Outputs, Result<()>) {
        let (mut outputs, mut opened) = (Vec::new(), Ok(()));
        for path in paths {
            opened = opened.and(Output::open(path, experiment).map(|output| outputs.push(output)));
        }
        (Outputs(outputs), opened)
    }

    /// The most frames or rows that these files can take; `None` if none follows the run.
    fn max_samples(&self) -> Option<u64> {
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
        self.0.into_iter().map(|output| output.finish(experiment, &tell)).fold(Ok(()), Result::and)
    }

    /// Calls `on_finish` and writes every file, whichever of them fails. Says whether the hooks
    /// ran to their end.
    pub fn end_run(self, experiment: &mut Experiment, cancel: &Cancel) -> Result<bool> {
        let (before, after) =
            self.0.into_iter().partition(|output| output.writer.precedes_on_finish());
        let saved = Outputs(before).finish(experiment);
        let finished = experiment.run_on_finish(cancel);
        saved.and(Outputs(after).finish(experiment)).and(finished)
    }
}

impl Output {
    fn open(path: &Path, experiment: &Experiment) -> Result<Output> {
        let writer = match numbered::Numbering::of(path) {
            Some(numbering) => numbered::open(path, numbering, experiment)?,
            None => (OutputFormat::of(path)?.open)(path, experiment)?,
        };
        Ok(Output { path: path.to_owned(), writer })
    }

    fn sample(&mut self, experiment: &Experiment) -> Result<()> {
        self.writer.sample(&self.path, experiment)
    }

    fn finish(mut self, experiment: &Experiment, tell: &dyn Fn(String)) -> Result<()> {
        self.sample(experiment)?;
        let replaced = guard::notice_of_replaced_input(&self.path, experiment.config());
        self.writer.finish(&self.path, experiment)?.into_iter().chain(replaced).for_each(tell);
        Ok(())
    }
}

impl Experiment {
    /// Writes the present board, whole or not at all, in the format that the extension names:
    /// `.rle`, `.cells` or `.mc` (each also with `.gz`), `.png`, `.svg`, `.npy`, `.npz`, or `.toml` for a
    /// config that continues from here.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        Outputs::new(&[path], self)?.finish(self)
    }

    /// The present board, for a file that may be put anywhere and loses none of it.
    pub(crate) fn to_file_later(&self) -> Result<LaterFile> {
        if !self.universe().rule().fields().is_empty() {
            return Ok(saved::later(self, Path::new("/anywhere.toml"))?.0);
        }
        let board = self.to_pattern()?;
        let (format, extension) =
            if board.is_tree() { (Format::Macrocell, "mc") } else { (Format::Rle, "rle") };
        Ok(LaterFile { extension, write: Box::new(move |file| board.write(format, file)) })
    }

    /// [`write`](Self::write) for a board that the user is looking at, with any notice going to `tell`.
    pub(crate) fn write_telling(&self, path: &Path, tell: &dyn Fn(String)) -> Result<()> {
        Output::open(path, self)?.finish(self, tell)
    }
}
