//! A GIF or a video of what the camera sees.

use std::path::{Path, PathBuf};

use crate::base::{Error, Result};
use crate::files::WholeFile;
use crate::output::{Video, check_ffmpeg, is_video};
use crate::render::{Figure, Gif};

/// A forgotten recording must not fill the disk.
const MAX_FRAMES: u64 = 10_000;

enum Encoder {
    Gif(Gif<WholeFile>),
    Video(Video),
}

pub(in crate::ui::live) struct Recording {
    encoder: Encoder,
    path: PathBuf,
    pub size: [u32; 2],
    pub frames: u64,
}

impl Recording {
    pub fn start(path: &Path, first: &Figure, fps: f64) -> Result<Recording> {
        let failed = |cause| Error::io("write", path, cause);
        let frame = first.to_image().map_err(failed)?;
        let encoder = if is_video(path) {
            let mut video =
                check_ffmpeg(path).and_then(|()| Video::start(path, frame.size, fps))?;
            video.add(&frame).map(|()| Encoder::Video(video))?
        } else {
            Encoder::Gif(Gif::new(WholeFile::create(path)?, &frame, fps).map_err(failed)?)
        };
        Ok(Recording { encoder, path: path.to_owned(), size: frame.size, frames: 1 })
    }

    /// Says whether there is room for more.
    pub fn add(&mut self, figure: &Figure) -> Result<bool> {
        let failed = |cause| Error::io("write", &self.path, cause);
        let frame = figure.to_image().map_err(failed)?;
        match &mut self.encoder {
            Encoder::Gif(gif) => gif.add(&frame).map_err(failed)?,
            Encoder::Video(video) => video.add(&frame)?,
        }
        self.frames += 1;
        Ok(self.frames < MAX_FRAMES)
    }

    /// Returns what to tell the user.
    pub fn finish(self) -> Result<String> {
        match self.encoder {
            Encoder::Gif(gif) => {
                gif.finish().map_err(|cause| Error::io("write", &self.path, cause))?.commit()?
            }
            Encoder::Video(video) => video.finish()?,
        }
        Ok(format!("Saved {} frames to {}", self.frames, self.path.display()))
    }
}
