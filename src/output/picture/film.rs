//! The frames of a run, all of one size.
//!
//! A view that fits or follows the pattern is known only at the end, so until then what each frame
//! shows waits in a file. Memory never grows with the length.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::Lens;
use crate::base::{Count, Error, Rect, Result};
use crate::config::View;
use crate::experiment::Experiment;
use crate::files::{read_back, spool};
use crate::output::formats::{MAX_FRAMES, Writer};
use crate::render::{Figure, Layer};

/// Where frames go.
pub(super) trait Reel {
    fn add(&mut self, path: &Path, figure: &Figure, generation: &str) -> Result<()>;

    fn finish(self: Box<Self>, path: &Path) -> Result<()>;
}

pub(super) struct Film {
    lens: Lens,
    reel: Box<dyn Reel>,
    /// The generation of the last frame.
    latest: Option<Count>,
    waiting: Option<DeflateEncoder<BufWriter<File>>>,
    /// Around every subject so far, and the longest sides that any has had.
    covered: Option<Rect>,
    largest: [u64; 2],
}

/// What goes with a waiting layer: its generation, its caption, and its subject if it has one.
type Slate = (String, Option<String>, Option<(i64, i64, u64, u64)>);

impl Film {
    pub fn open(path: &Path, lens: Lens, reel: Box<dyn Reel>) -> Result<Box<dyn Writer>> {
        let waiting = (lens.keys.view != View::Grid)
            .then(|| spool(path))
            .transpose()
            .map_err(|cause| Error::io("write", path, cause))?;
        let waiting = waiting.map(|file| DeflateEncoder::new(file, Compression::fast()));
        Ok(Box::new(Film { lens, reel, latest: None, waiting, covered: None, largest: [0; 2] }))
    }

    fn develop(
        &mut self,
        path: &Path,
        waiting: DeflateEncoder<BufWriter<File>>,
        experiment: &Experiment,
    ) -> Result<()> {
        let failed = |cause| Error::io("write", path, cause);
        let mut file = BufReader::new(DeflateDecoder::new(
            waiting.finish().and_then(read_back).map_err(failed)?,
        ));
        let mut view = self.covered.unwrap_or(experiment.first_view());
        let mut line = String::new();
        while file.read_line(&mut line).map_err(failed)? > 0 {
            let (generation, caption, subject): Slate =
                serde_json::from_str(&std::mem::take(&mut line))
                    .map_err(io::Error::from)
                    .map_err(failed)?;
            if self.lens.keys.view == View::Follow && self.covered.is_some() {
                [view.width, view.height] = self.largest;
                // It moves no more than it has to, so that an oscillator stands still.
                if let Some((x, y, width, height)) = subject {
                    view.x = view.x.clamp(x - (view.width - width) as i64, x);
                    view.y = view.y.clamp(y - (view.height - height) as i64, y);
                }
            }
            let layer = Layer::read(&mut file, self.lens.coloring).map_err(failed)?;
            self.reel.add(
                path,
                &self.lens.figure(experiment, view, &layer, caption.as_deref()),
                &generation,
            )?;
        }
        Ok(())
    }
}

impl Writer for Film {
    fn max_samples(&self) -> Option<u64> {
        Some(MAX_FRAMES)
    }

    fn memory(&self) -> u64 {
        self.lens.coloring.memory()
    }

    fn watch(&mut self, experiment: &Experiment) -> Result<()> {
        self.lens.look(experiment).map(drop)
    }

    fn sample(&mut self, path: &Path, experiment: &Experiment) -> Result<()> {
        let generation = experiment.universe().generation();
        if self.latest.replace(generation.clone()).as_ref() == Some(generation) {
            return Ok(());
        }
        let (layer, caption, subject) = (
            self.lens.look(experiment)?,
            self.lens.caption(experiment),
            self.lens.subject(experiment),
        );
        let Some(file) = &mut self.waiting else {
            let figure =
                self.lens.figure(experiment, experiment.first_view(), &layer, caption.as_deref());
            return self.reel.add(path, &figure, &generation.to_string());
        };
        if let Some(subject) = subject {
            self.covered = Some(self.covered.map_or(subject, |covered| covered.union(subject)));
            self.largest =
                [self.largest[0].max(subject.width), self.largest[1].max(subject.height)];
        }
        let slate: Slate = (
            generation.to_string(),
            caption,
            subject.map(|rect| (rect.x, rect.y, rect.width, rect.height)),
        );
        let written =
            writeln!(file, "{}", serde_json::json!(slate)).and_then(|()| layer.write(file));
        written.map_err(|cause| Error::io("write", path, cause))
    }

    fn finish(mut self: Box<Self>, path: &Path, experiment: &Experiment) -> Result<Vec<String>> {
        if let Some(waiting) = self.waiting.take() {
            self.develop(path, waiting, experiment)?;
        }
        self.reel.finish(path).map(|()| Vec::new())
    }
}
