//! How the run and the view stand, in a line each.

use super::{Viewer, wording};
use crate::base::Rect;

impl Viewer {
    /// Generation, population, rule and seed, in one line.
    pub fn status(&self) -> String {
        let frame = &self.frame;
        let state = match self.simulation.busy_for().as_secs() {
            0 if frame.paused => Some("paused".to_owned()),
            0 => frame.backwards.then(|| "backwards".to_owned()),
            seconds => Some(format!("busy for {seconds} s")),
        };
        let parts = [
            Some(format!("gen {}", wording::number(&frame.generation))),
            Some(format!("pop {}", wording::number(&frame.population))),
            Some(wording::shortened(&frame.setup.rule.label(), 28)),
            Some(format!("seed {}", frame.setup.seed)),
            frame.recording.map(|_| "recording".to_owned()),
            self.is_following().then(|| "following".to_owned()),
            state,
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    /// The cell under the pointer, the selection's size, the step and the zoom.
    pub fn whereabouts(&self, selection: Option<Rect>) -> String {
        let (frame, zoom) = (&self.frame, self.look.camera.zoom());
        let state = frame.pointed_state.map(|state| format!(" state {state}")).unwrap_or_default();
        let parts = [
            frame
                .look
                .pointer
                .filter(|&[x, y]| frame.setup.grid.rect().contains(x, y))
                .map(|[x, y]| format!("({x}, {y}){state}")),
            selection.map(|rect| {
                if rect == frame.setup.grid.rect() {
                    "all selected".to_owned()
                } else {
                    format!("{}x{} selected", rect.width, rect.height)
                }
            }),
            Some(format!("step {}", wording::number(&frame.speed.step))),
            Some(if zoom >= 1.0 {
                format!("zoom {}:1", wording::measure(zoom))
            } else {
                format!("zoom 1:{}", wording::measure(zoom.recip()))
            }),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}
