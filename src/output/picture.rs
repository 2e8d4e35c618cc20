//! The last board as a PNG, and the run as a GIF.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use super::formats::Writer;
use crate::base::{Count, Error, Rect, Result};
use crate::experiment::Experiment;
use crate::files::{read_back, spool, write_whole};
use crate::render::{Gif, Image, MAX_PICTURE_SIDE, picture};

/// The longest side of a GIF, in pixels.
const MAX_GIF_SIDE: u32 = 2048;
const MAX_GIF_FRAMES: u64 = 1_000_000;

struct Still;

#[derive(Default)]
struct Animation {
    frames: Option<Gif<BufWriter<File>>>,
    /// The generation of the last frame.
    latest: Option<Count>,
}

pub(super) fn open_png(_: &Path, _: &Experiment) -> Result<Box<dyn Writer>> {
    Ok(Box::new(Still))
}

pub(super) fn open_gif(_: &Path, _: &Experiment) -> Result<Box<dyn Writer>> {
    Ok(Box::new(Animation::default()))
}

impl Writer for Still {
    fn finish(self: Box<Self>, path: &Path, experiment: &Experiment) -> Result<Vec<String>> {
        let image = paint(experiment, pictured_area(experiment), MAX_PICTURE_SIDE)?;
        write_whole(path, |file| image.write_png(file))?;
        Ok(Vec::new())
    }
}

impl Writer for Animation {
    fn max_samples(&self) -> Option<u64> {
        Some(MAX_GIF_FRAMES)
    }

    fn sample(&mut self, path: &Path, experiment: &Experiment) -> Result<()> {
        let generation = experiment.universe().generation();
        if self.latest.as_ref() == Some(generation) {
            return Ok(());
        }
        let frame = paint(experiment, experiment.first_view(), MAX_GIF_SIDE)?;
        let added = match &mut self.frames {
            Some(frames) => frames.add(&frame),
            None => spool(path)
                .and_then(|file| Gif::new(file, &frame, experiment.config().fps()))
                .map(|frames| self.frames = Some(frames)),
        };
        added.map_err(|cause| Error::io("write", path, cause))?;
        self.latest = Some(generation.clone());
        Ok(())
    }

    fn finish(self: Box<Self>, path: &Path, _: &Experiment) -> Result<Vec<String>> {
        write_whole(path, |file| {
            let frames = self.frames.ok_or(io::ErrorKind::UnexpectedEof)?.finish()?;
            io::copy(&mut read_back(frames)?, file).map(drop)
        })?;
        Ok(Vec::new())
    }
}

fn paint(experiment: &Experiment, rect: Rect, max_side: u32) -> Result<Image> {
    picture(
        rect,
        experiment.config().cell_size(),
        max_side,
        experiment.palette(),
        experiment.lattice(),
        |view| experiment.layer(view, None),
    )
}

/// The whole of each finite side, and as much of an infinite one as has cells.
pub(super) fn pictured_area(experiment: &Experiment) -> Rect {
    let grid = experiment.universe().grid();
    let Some(cells) = grid.dims().is_none().then(|| experiment.universe().bbox()).flatten() else {
        return experiment.dims();
    };
    let (x, width) = grid.width().map_or((cells.x, cells.width), |width| (0, width));
    let (y, height) = grid.height().map_or((cells.y, cells.height), |height| (0, height));
    Rect::new(x, y, width, height)
}
