//! Pictures of the session, for the view.

use std::sync::Arc;
use std::time::Instant;

use super::Session;
use super::compared::ComparedRun;
use super::inspect::inspect;
use super::pace::Throttle;
use super::stepping::Goal;
use crate::base::{Count, Error, Rect, Topology};
use crate::engine::Universe;
use crate::experiment::Experiment;
use crate::render::{Camera, Coloring, Figure, GridLines, Layer, Style};
use crate::ui::live::{Aim, Flight, Frame, Look, Plots, Setup};

/// The first picture is taken before any view has said how large it is.
const FIRST_SIDE: f64 = 1024.0;
/// How far a followed selection is looked for from one frame to the next, and how large it may grow.
const FURTHEST_CHASE: u64 = 64;
const LARGEST_CHASED: u128 = 1 << 22;

/// What the view has asked to see, and what it was last shown.
pub(super) struct Lens {
    asked: Look,
    look: Look,
    pub is_stale: bool,
    throttle: Throttle<10>,
    /// The last layer and its generation, for colours that depend on the past.
    last: Option<(Arc<Layer>, Count)>,
}

impl Lens {
    pub fn new(setup: &Setup) -> Lens {
        let size = setup.window.map(|side| side.min(FIRST_SIDE).ceil() as u32);
        let camera = Camera::fitting(setup.home, setup.lattice, size);
        let look = Look {
            camera,
            aim: Aim::At(setup.home),
            coloring: Coloring::State,
            grid_lines: GridLines::WhenClose,
            layer: None,
            pointer: None,
            probe: None,
            plots: false,
        };
        Lens { asked: look, look, is_stale: true, throttle: Throttle::default(), last: None }
    }

    pub fn point(&mut self, look: Look) {
        (self.asked, self.look) = (look, look);
    }

    /// Calls `use_it` with what is in view. A `size` is that of a recording, which the window may have left.
    pub fn with_figure<T>(
        &mut self,
        experiment: &Experiment,
        home: Rect,
        size: Option<[u32; 2]>,
        use_it: impl FnOnce(&Figure) -> T,
    ) -> T {
        self.aim(experiment.universe(), home);
        let (layers, mut camera) = (self.layers(experiment, None, &mut None), self.look.camera);
        let bounds = experiment.universe().frame().rect().intersect(camera.viewport().rect());
        if let Some(size) = size.filter(|&size| size != camera.size) {
            let scale = [0, 1].map(|axis| f64::from(size[axis]) / f64::from(camera.size[axis]));
            camera.size = size;
            camera.zoom_at(camera.middle(), camera.zoom() * scale[0].min(scale[1]));
        }
        let style =
            Style { palette: experiment.palette(), bounds, grid_lines: self.look.grid_lines };
        use_it(&Figure { camera, layer: &layers[0], style, caption: None })
    }

    pub fn forget(&mut self) {
        self.last = None;
    }

    /// Points the camera at the pattern, if that is asked for. Done here rather than in the view,
    /// so that the picture is of where the pattern is now.
    fn aim(&mut self, universe: &Universe, home: Rect) {
        let Look { camera, aim, .. } = &mut self.look;
        let with_margin = |rect: Rect| {
            rect.grown(3 + rect.width.max(rect.height) / 16).intersect(Rect::EVERYTHING)
        };
        match *aim {
            Aim::Fit => {
                let pattern = || universe.bbox().map_or(home, with_margin);
                let rect = if universe.grid().dims().is_some() {
                    universe.frame().rect()
                } else {
                    pattern()
                };
                (*camera, *aim) =
                    (Camera::fitting(rect, camera.lattice, camera.size), Aim::At(rect));
            }
            Aim::Follow if !universe.rule().is_a_line() => {
                let rect =
                    universe.bbox().map(|rect| with_margin(rect).intersect(universe.grid().rect()));
                let Some(rect) = rect else { return };
                let fitting = Camera::fitting(rect, camera.lattice, camera.size);
                // Standing still while it can, the camera does not shake with every spark.
                if !camera.viewport().rect().encloses(rect) {
                    if fitting.zoom() < camera.zoom() {
                        camera.zoom_at(camera.middle(), fitting.zoom() * 0.8);
                    }
                    camera.center_on(rect);
                }
            }
            Aim::Around(last) => {
                let elapsed = self.last.as_ref().map_or(0, |(_, then)| {
                    then.saturating_u64().abs_diff(universe.generation().saturating_u64())
                });
                let reach =
                    elapsed.saturating_mul(universe.rule().range().into()).min(FURTHEST_CHASE);
                if let Some(rect) = universe
                    .read(last.grown(reach + 2))
                    .bbox()
                    .filter(|rect| rect.area() <= LARGEST_CHASED)
                {
                    *aim = Aim::Around(rect);
                    camera.center_on(rect);
                }
            }
            Aim::Along(Flight { cell, since, velocity }) => {
                let (grid, elapsed) = (universe.grid(), universe.generation().to_f64() - since);
                let sides = [grid.width(), grid.height()]
                    .map(|side| side.filter(|_| grid.topology() == Topology::Torus));
                let way = |axis: usize| {
                    let (start, way) = (cell[axis] as f64, velocity[axis] * elapsed);
                    sides[axis].map_or(way, |side| (start + way).rem_euclid(side as f64) - start)
                };
                camera.center_near(cell, [0, 1].map(way));
            }
            Aim::Follow | Aim::Free | Aim::At(_) => {}
        }
    }

    /// A `color` that fails leaves its error, and its model's field is shown.
    fn layers(
        &mut self,
        experiment: &Experiment,
        compared: Option<&Experiment>,
        error: &mut Option<Error>,
    ) -> Vec<Arc<Layer>> {
        let (view, universe) = (self.look.camera.viewport(), experiment.universe());
        let mut sampled = |experiment: &Experiment| {
            let shown = experiment.layer(view, self.look.layer).or_else(|failure| {
                error.get_or_insert(failure);
                experiment
                    .layer(view, experiment.universe().rule().model().map(|model| model.shown))
            });
            shown.unwrap_or_else(|_| {
                Layer::sampled(view, |view, samples| universe.sample(view, samples))
            })
        };
        let mut layer = sampled(experiment);
        if let Some(mut other) = compared.map(&mut sampled) {
            layer.mark_differences(&other);
            other.mark_differences(&layer);
            return vec![Arc::new(layer), Arc::new(other)];
        }
        if self.look.coloring != Coloring::State {
            let (earlier, then) = self
                .last
                .take()
                .unwrap_or_else(|| (Arc::new(layer.clone()), universe.generation().clone()));
            layer.remember(
                self.look.coloring,
                &earlier,
                universe.generation().saturating_sub(&then).saturating_u64(),
            );
        }
        let layer = Arc::new(layer);
        self.last = Some((Arc::clone(&layer), universe.generation().clone()));
        vec![layer]
    }
}

impl Session {
    /// Sends a frame if there is anything new. A run that has no time to spare does so only when
    /// the last frame has been taken, and within its share of the time.
    pub(super) fn publish(&mut self) {
        let has_time = !self.wait().is_zero()
            || (self.lens.throttle.is_due() && self.link.lock().frame.is_none());
        if !self.lens.is_stale || !has_time {
            return;
        }
        let start = Instant::now();
        let inspection =
            self.lens.look.probe.and_then(|cell| inspect(&mut self.run.experiment, cell));
        let universe = self.run.universe();
        self.lens.aim(universe, self.setup.home);
        let mut error = self.file_error.clone().or_else(|| self.run_error.clone());
        let layers = self.lens.layers(
            &self.run.experiment,
            self.compared.as_ref().map(|compared| &compared.run.experiment),
            &mut error,
        );
        let pointed =
            self.lens.look.pointer.filter(|&[x, y]| universe.frame().rect().contains(x, y));
        let read =
            |[x, y]: [i64; 2], shown: &Universe| {
                let fields = shown.rule().fields().iter().zip(1..);
                Vec::from_iter(fields.map(|(field, layer)| {
                    (field.name.clone(), field.show(shown.value(layer, x, y)))
                }))
            };
        let pointed_state = pointed
            .filter(|_| universe.rule().has_states() && !universe.rule().is_a_line())
            .map(|[x, y]| universe.get(x, y));
        let pointed = pointed.filter(|_| !universe.rule().fields().is_empty());
        self.link.publish(Frame {
            setup: Arc::clone(&self.setup),
            asked: self.lens.asked,
            look: self.lens.look,
            layers,
            generation: universe.generation().clone(),
            population: universe.population(),
            paused: self.paused || self.run_error.is_some(),
            backwards: self.backwards,
            speed: self.pacer.speed.clone(),
            rates: self.meter.rates,
            engine: self.run.experiment.engine(),
            kernel: universe.kernel(),
            span: self.run.timeline.span(),
            undoable: self.undo.available(),
            error,
            journey: self.goal.as_ref().and_then(Goal::journey),
            pointed_state,
            recording: self.recording.as_ref().map(|recording| recording.frames),
            comparison: self.compared.as_ref().map(ComparedRun::comparison),
            inspection,
            readings: pointed
                .map(|cell| universe.shown(|shown| read(cell, shown)))
                .unwrap_or_default(),
            plots: if self.lens.look.plots { self.plots.clone() } else { Plots::default() },
        });
        self.lens.is_stale = false;
        self.lens.throttle.spent(start);
    }
}

pub(super) fn describe(experiment: &mut Experiment) -> Setup {
    let is_lua = experiment.rule_plugin().is_some_and(|(plugin, _)| plugin.has_rule_function());
    let rule_file = experiment.rule_path().map(|path| path.display().to_string());
    let (config, universe) = (experiment.config(), experiment.universe());
    let with_margin =
        |rect: Rect| rect.grown(config.picture().margin).intersect(universe.frame().rect());
    let area = with_margin(experiment.dims());
    Setup {
        file: config.file().map(|file| file.path().display().to_string()).unwrap_or_default(),
        rule: universe.rule().clone(),
        rule_text: universe
            .rule()
            .canonical()
            .or(rule_file)
            .unwrap_or_else(|| experiment.rule_label()),
        grid: universe.frame(),
        home: with_margin(experiment.first_view()),
        window: [area.width, area.height].map(|side| side as f64 * f64::from(config.cell_size())),
        palette: experiment.palette().clone(),
        lattice: experiment.lattice(),
        seed: experiment.seed(),
        params: experiment.params(),
        compiled: is_lua
            .then(|| experiment.why_not_compiled().map_or(Ok(()), |why| Err(why.to_owned()))),
        keeps_variables: experiment.keeps_variables(),
    }
}
