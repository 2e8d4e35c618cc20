//! What a picture of an experiment shows, under the keys of `[picture]`.

use crate::base::{Count, Rect, Result};
use crate::config::{ColorBy, PictureKeys, View};
use crate::experiment::Experiment;
use crate::render::{Camera, Coloring, Figure, GridLines, Layer, Style};

/// The most pixels to a cell where `picture.size` lets cells grow.
const LARGEST_CELL: u32 = 64;

pub(super) struct Lens {
    pub keys: PictureKeys,
    pub coloring: Coloring,
    /// In pixels.
    max_side: u32,
    is_still: bool,
    /// The latest look, for the ages of its cells.
    earlier: Option<(Count, Layer)>,
}

impl Lens {
    pub fn new(experiment: &Experiment, max_side: u32, is_still: bool) -> Lens {
        let keys = experiment.config().picture();
        let coloring = match keys.coloring {
            ColorBy::State => Coloring::State,
            ColorBy::Age => Coloring::Age,
            ColorBy::Activity => Coloring::Activity,
        };
        Lens { keys, coloring, max_side, is_still, earlier: None }
    }

    /// The cells that the picture is about, without the margin; `None` if that is the pattern, and
    /// there is none.
    pub fn subject(&self, experiment: &Experiment) -> Option<Rect> {
        match self.keys.view {
            View::Grid if self.is_still => Some(experiment.extent()),
            View::Grid => Some(experiment.first_view()),
            View::Fit | View::Follow => experiment.universe().shown(|shown| shown.bbox()),
        }
    }

    /// With the margin.
    fn around(&self, subject: Rect) -> Rect {
        subject.grown(self.keys.margin).intersect(Rect::EVERYTHING)
    }

    fn camera(&self, experiment: &Experiment, subject: Rect) -> Camera {
        let (cell_size, side) = self
            .keys
            .size
            .map_or((experiment.config().cell_size(), self.max_side), |size| (LARGEST_CELL, size));
        Camera::framing(
            self.around(subject),
            experiment.lattice(),
            cell_size,
            side.min(self.max_side),
        )
    }

    /// The present subject.
    pub fn look(&mut self, experiment: &Experiment) -> Result<Layer> {
        let subject = self.subject(experiment).unwrap_or(experiment.first_view());
        let mut layer = experiment.layer(self.camera(experiment, subject).viewport(), None)?;
        if self.coloring != Coloring::State {
            let now = experiment.universe().generation();
            let (then, earlier) =
                self.earlier.take().unwrap_or_else(|| (now.clone(), layer.clone()));
            layer.remember(self.coloring, &earlier, then.distance_to(now).min(1));
            self.earlier = Some((now.clone(), layer.clone()));
        }
        Ok(layer)
    }

    pub fn caption(&self, experiment: &Experiment) -> Option<String> {
        let (text, universe) = (self.keys.caption.as_ref()?, experiment.universe());
        let text = text.replace("{generation}", &universe.generation().to_string());
        let text = text.replace("{population}", &universe.population().to_string());
        Some(
            text.replace("{seed}", &experiment.seed().to_string())
                .replace("{rule}", &experiment.rule_label()),
        )
    }

    pub fn figure<'a>(
        &self,
        experiment: &'a Experiment,
        subject: Rect,
        layer: &'a Layer,
        caption: Option<&'a str>,
    ) -> Figure<'a> {
        let style = Style {
            palette: experiment.palette(),
            bounds: self.around(subject).intersect(experiment.universe().frame().rect()),
            grid_lines: if self.keys.grid_lines { GridLines::On } else { GridLines::Off },
        };
        Figure { camera: self.camera(experiment, subject), layer, style, caption }
    }
}
