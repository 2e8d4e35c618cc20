//! A file for each frame, under a name such as `f%04d.png`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::formats::{MAX_FRAMES, OutputFormat, Writer};
use super::{arrays, board, guard, picture};
use crate::base::Result;
use crate::experiment::Experiment;

pub(super) struct Numbering {
    folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Numbering {
    /// `None` unless the name has a place for a number, and the format holds one board.
    pub fn of(path: &Path) -> Option<Numbering> {
        let (before, rest) = path.file_name()?.to_str()?.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        if digits.len() > 3 || after.starts_with(char::is_alphabetic) {
            return None;
        }
        let digits = if digits.is_empty() { 0 } else { digits.parse().ok()? };
        let holds_a_board =
            picture::is_still(path) || arrays::matches(path) || board::matches(path);
        holds_a_board.then(|| Numbering {
            folder: path.with_file_name(""),
            before: before.into(),
            digits,
            after: after.into(),
        })
    }

    pub fn path(&self, generation: &str) -> PathBuf {
        let Numbering { folder, before, digits, after } = self;
        folder.join(format!("{before}{generation:0>digits$}{after}"))
    }
}

struct Boards {
    numbering: Numbering,
    /// The first that a file gave.
    notices: Vec<String>,
    replaced: BTreeSet<String>,
}

pub(super) fn open(
    path: &Path,
    numbering: Numbering,
    experiment: &Experiment,
) -> Result<Box<dyn Writer>> {
    if picture::is_still(path) {
        return picture::open_numbered(path, numbering, experiment);
    }
    (OutputFormat::of(path)?.open)(path, experiment)?;
    Ok(Box::new(Boards { numbering, notices: Vec::new(), replaced: BTreeSet::new() }))
}

impl Writer for Boards {
    fn max_samples(&self) -> Option<u64> {
        Some(MAX_FRAMES)
    }

    fn sample(&mut self, _: &Path, experiment: &Experiment) -> Result<()> {
        let path = self.numbering.path(&experiment.universe().generation().to_string());
        let writer = if arrays::matches(&path) {
            arrays::of_the_first_view()
        } else {
            board::open(&path, experiment)?
        };
        self.replaced.extend(guard::notice_of_replaced_input(&path, experiment.config()));
        let notices = writer.finish(&path, experiment)?;
        if self.notices.is_empty() {
            self.notices = notices;
        }
        Ok(())
    }

    fn finish(self: Box<Self>, _: &Path, _: &Experiment) -> Result<Vec<String>> {
        Ok(self.notices.into_iter().chain(self.replaced).collect())
    }
}
