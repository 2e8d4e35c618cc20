//! Frames as a GIF, as video, or as a file each.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use super::film::{Film, Reel};
use super::video::Video;
use super::{Lens, MAX_FILM_SIDE, MAX_STILL_SIDE, write_figure};
use crate::base::{Error, Result};
use crate::experiment::Experiment;
use crate::files::{read_back, spool, write_whole};
use crate::output::formats::Writer;
use crate::output::numbered::Numbering;
use crate::render::{Figure, Gif};

/// The encoder starts with the first frame, which gives it its size.
struct Encoded<E> {
    encoder: Option<E>,
    fps: f64,
}

pub(in crate::output) fn open_gif(path: &Path, experiment: &Experiment) -> Result<Box<dyn Writer>> {
    let reel = Encoded::<Gif<_>> { encoder: None, fps: experiment.config().fps() };
    Film::open(path, Lens::new(experiment, MAX_FILM_SIDE, false), Box::new(reel))
}

pub(in crate::output) fn open_video(
    path: &Path,
    experiment: &Experiment,
) -> Result<Box<dyn Writer>> {
    let reel = Encoded::<Video> { encoder: None, fps: experiment.config().fps() };
    Film::open(path, Lens::new(experiment, MAX_FILM_SIDE, false), Box::new(reel))
}

pub(in crate::output) fn open_numbered(
    path: &Path,
    numbering: Numbering,
    experiment: &Experiment,
) -> Result<Box<dyn Writer>> {
    Film::open(path, Lens::new(experiment, MAX_STILL_SIDE, false), Box::new(numbering))
}

impl Reel for Encoded<Gif<BufWriter<File>>> {
    fn add(&mut self, path: &Path, figure: &Figure, _: &str) -> Result<()> {
        let added = figure.to_image().and_then(|frame| match &mut self.encoder {
            Some(gif) => gif.add(&frame),
            None => Gif::new(spool(path)?, &frame, self.fps).map(|gif| self.encoder = Some(gif)),
        });
        added.map_err(|cause| Error::io("write", path, cause))
    }

    fn finish(self: Box<Self>, path: &Path) -> Result<()> {
        write_whole(path, |file| {
            let frames = self.encoder.ok_or(io::ErrorKind::UnexpectedEof)?.finish()?;
            io::copy(&mut read_back(frames)?, file).map(drop)
        })
    }
}

impl Reel for Encoded<Video> {
    fn add(&mut self, path: &Path, figure: &Figure, _: &str) -> Result<()> {
        let frame = figure.to_image().map_err(|cause| Error::io("write", path, cause))?;
        match &mut self.encoder {
            Some(video) => video.add(&frame),
            None => self.encoder.insert(Video::start(path, frame.size, self.fps)?).add(&frame),
        }
    }

    fn finish(self: Box<Self>, path: &Path) -> Result<()> {
        self.encoder.ok_or_else(|| Error::io("write", path, "there is no frame"))?.finish()
    }
}

impl Reel for Numbering {
    fn add(&mut self, path: &Path, figure: &Figure, generation: &str) -> Result<()> {
        write_whole(&self.path(generation), |file| write_figure(figure, path, file))
    }

    fn finish(self: Box<Self>, _: &Path) -> Result<()> {
        Ok(())
    }
}
