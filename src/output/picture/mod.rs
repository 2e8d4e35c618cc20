//! The last board as a picture, and the run as a film.

mod film;
mod lens;
mod reels;
mod video;

use std::io::{self, Write};
use std::path::Path;

use super::formats::Writer;
use crate::base::{Error, Result};
use crate::experiment::Experiment;
use crate::files::{has_extension, write_whole};
use crate::render::{Figure, Image};
use lens::Lens;
pub(super) use reels::{open_gif, open_numbered, open_video};
pub(crate) use video::{Video, check_ffmpeg, is_video};

/// The longest side of a board, in pixels.
const MAX_STILL_SIDE: u32 = 8192;
const MAX_FILM_SIDE: u32 = 2048;

struct Still(Lens);

pub(crate) fn is_still(path: &Path) -> bool {
    has_extension(path, "png") || has_extension(path, "svg")
}

pub(super) fn open_still(_: &Path, experiment: &Experiment) -> Result<Box<dyn Writer>> {
    Ok(Box::new(Still(Lens::new(experiment, MAX_STILL_SIDE, true))))
}

impl Still {
    fn with_figure<T>(
        mut self,
        experiment: &Experiment,
        use_it: impl FnOnce(&Figure) -> Result<T>,
    ) -> Result<T> {
        let (layer, caption) = (self.0.look(experiment)?, self.0.caption(experiment));
        let subject = self.0.subject(experiment).unwrap_or(experiment.first_view());
        use_it(&self.0.figure(experiment, subject, &layer, caption.as_deref()))
    }
}

impl Writer for Still {
    fn memory(&self) -> u64 {
        self.0.coloring.memory()
    }

    fn watch(&mut self, experiment: &Experiment) -> Result<()> {
        self.0.look(experiment).map(drop)
    }

    fn finish(self: Box<Self>, path: &Path, experiment: &Experiment) -> Result<Vec<String>> {
        self.with_figure(experiment, |figure| {
            write_whole(path, |file| write_figure(figure, path, file))
        })?;
        let lack = experiment.universe().check_reach().err();
        Ok(Vec::from_iter(
            lack.map(|why| format!("{} lacks some cells: {}", path.display(), why.message())),
        ))
    }
}

pub(crate) fn write_figure(figure: &Figure, path: &Path, file: &mut impl Write) -> io::Result<()> {
    if has_extension(path, "svg") {
        figure.write_svg(file)
    } else {
        figure.to_image()?.write_png(file)
    }
}

impl Experiment {
    /// The present board as the bytes of a PNG file, whose longer side has at most about `side` pixels.
    pub fn to_png(&self, side: u32) -> Result<Vec<u8>> {
        self.to_image(side)?.to_png().map_err(cannot_draw)
    }

    pub(crate) fn to_image(&self, side: u32) -> Result<Image> {
        Still(Lens::new(self, side.min(MAX_STILL_SIDE), true))
            .with_figure(self, |figure| figure.to_image().map_err(cannot_draw))
    }
}

fn cannot_draw(cause: io::Error) -> Error {
    Error::new(format!("cannot draw the board: {cause}"))
}
