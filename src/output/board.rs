//! The last board, as a pattern file.

use std::path::Path;

use super::formats::{Writer, unknown_format};
use super::golly;
use super::header::pattern_for;
use crate::base::{Error, Result};
use crate::experiment::Experiment;
use crate::files::WholeFile;
use crate::pattern::Format;

struct PatternWriter {
    format: Format,
    gzipped: bool,
}

pub(super) fn matches(path: &Path) -> bool {
    Format::of_path(path).is_some()
}

pub(super) fn open(path: &Path, experiment: &Experiment) -> Result<Box<dyn Writer>> {
    let (format, gzipped) = Format::of_path(path).ok_or_else(|| unknown_format(path))?;
    if !experiment.universe().rule().has_states() {
        let error = Error::io(
            "write",
            path,
            "a pattern file holds only states, and this rule has only fields",
        );
        return Err(
            error.help("write .npz for the numbers, .png for a picture, or .toml to continue from")
        );
    } else if format == Format::Plaintext && experiment.universe().rule().states() > 2 {
        let error = Error::io("write", path, "plaintext holds only two states");
        return Err(error.help("write .rle or .mc for this rule"));
    }
    Ok(Box::new(PatternWriter { format, gzipped }))
}

impl Writer for PatternWriter {
    fn finish(self: Box<Self>, path: &Path, experiment: &Experiment) -> Result<Vec<String>> {
        let (pattern, notice) = pattern_for(experiment, path, self.format)?;
        let mut file = WholeFile::create(path)?;
        let written = if self.gzipped {
            pattern.write_gzipped(self.format, &mut file)
        } else {
            pattern.write(self.format, &mut file)
        };
        written.map_err(|error| error.in_file(path))?;
        file.commit()?;
        let lacks_fields = !experiment.universe().rule().fields().is_empty();
        let lack = lacks_fields.then(|| {
            format!(
                "{} holds only the states; .npz and .toml files hold the fields too",
                path.display()
            )
        });
        let objection =
            golly::objection(&pattern, experiment.universe(), self.format, self.gzipped);
        let objection =
            objection.map(|reason| format!("Golly cannot continue {}: {reason}", path.display()));
        Ok(notice.into_iter().chain(lack).chain(objection).collect())
    }
}
