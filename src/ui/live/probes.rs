//! Measuring points for `benches/live`.

use std::time::{Duration, Instant};

use super::{Command, Start, Viewer};
use crate::base::{Lattice, Result};
use crate::config::Config;
use crate::engine::Universe;
use crate::render::{Camera, Image, Layer, Palette, Style};

/// Runs `config` for about `time` in a view of `size` pixels that paints 60 times a second, but has
/// no screen. Returns the generations and the time that they took.
pub fn watch(config: Config, size: [u32; 2], time: Duration) -> Result<(u64, Duration)> {
    let mut viewer = Viewer::start(Start { config, paused: true, compare: None })?;
    viewer.resize(size);
    viewer.send(Command::TogglePause);
    let start = Instant::now();
    loop {
        let next_frame = Instant::now() + Duration::from_secs(1) / 60;
        let patience = if start.elapsed() < time { Duration::ZERO } else { time };
        if viewer.poll(patience)?.is_some() && start.elapsed() >= time {
            return Ok((viewer.frame.generation.saturating_u64(), start.elapsed()));
        }
        viewer.paint();
        std::thread::sleep(next_frame.saturating_duration_since(Instant::now()));
    }
}

/// The time it takes to sample and paint the middle of a finite grid, at `zoom` pixels per cell.
pub fn frame_time(universe: &Universe, size: [u32; 2], zoom: f64) -> Duration {
    let (bounds, palette) = (universe.grid().rect(), Palette::new(universe.rule().states()));
    let mut camera = Camera::fitting(bounds, Lattice::Square, size);
    camera.zoom_at(camera.middle(), zoom);
    let mut image = Image::default();
    let once = |_| {
        let start = Instant::now();
        let layer =
            Layer::sampled(camera.viewport(), |view, samples| universe.sample(view, samples));
        image.paint(
            &camera,
            &layer,
            &Style { palette: &palette, bounds, grid_lines: crate::render::GridLines::WhenClose },
        );
        std::hint::black_box(&image);
        start.elapsed()
    };
    (0..30).map(once).min().unwrap_or_default()
}
