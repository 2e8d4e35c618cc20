//! A GIF of what the camera sees.

use std::path::{Path, PathBuf};

use crate::base::{Error, Result};
use crate::experiment::Experiment;
use crate::files::WholeFile;
use crate::render::{Camera, Gif, GridLines, Image, Style};
use crate::ui::live::Look;

/// A forgotten recording must not fill the disk.
const MAX_FRAMES: u64 = 10_000;

pub(in crate::ui::live) struct Recording {
    gif: Gif<WholeFile>,
    path: PathBuf,
    size: [u32; 2],
    pub frames: u64,
}

impl Recording {
    pub fn start(
        path: &Path,
        experiment: &Experiment,
        Look { camera, layer, .. }: Look,
        fps: f64,
    ) -> Result<Recording> {
        let gif = Gif::new(WholeFile::create(path)?, &shoot(experiment, camera, layer)?, fps);
        let gif = gif.map_err(|cause| Error::io("write", path, cause))?;
        Ok(Recording { gif, path: path.to_owned(), size: camera.size, frames: 1 })
    }

    /// Adds the present board, and says whether there is room for more.
    pub fn add(
        &mut self,
        experiment: &Experiment,
        Look { mut camera, layer, .. }: Look,
    ) -> Result<bool> {
        // The window may have changed its size, but the GIF cannot.
        let scale = f64::from(self.size[0].min(self.size[1]))
            / f64::from(camera.size[0].min(camera.size[1]));
        camera.size = self.size;
        camera.zoom_at(camera.middle(), camera.zoom() * scale);
        self.gif
            .add(&shoot(experiment, camera, layer)?)
            .map_err(|cause| Error::io("write", &self.path, cause))?;
        self.frames += 1;
        Ok(self.frames < MAX_FRAMES)
    }

    /// Returns what to tell the user.
    pub fn finish(self) -> Result<String> {
        self.gif.finish().map_err(|cause| Error::io("write", &self.path, cause))?.commit()?;
        Ok(format!("Saved {} frames to {}", self.frames, self.path.display()))
    }
}

fn shoot(experiment: &Experiment, camera: Camera, layer: Option<usize>) -> Result<Image> {
    let (universe, mut image) = (experiment.universe(), Image::default());
    let layer = experiment.layer(camera.viewport(), layer)?;
    let style = Style {
        palette: experiment.palette(),
        bounds: universe.grid().rect(),
        grid_lines: GridLines::Off,
    };
    image.paint(&camera, &layer, &style);
    Ok(image)
}
