//! The Run tab: speed, the view, the engine and the log.

use egui_macroquad::egui::{self, Ui};

use super::{buttons, choice, slider, switches};
use crate::base::Count;
use crate::experiment::describe_grid;
use crate::render::{Coloring, GridLines};
use crate::ui::live::{Aim, Change, Command, Speed, Viewer, wording};
use crate::ui::window::theme;

/// The end of the speed slider, which stands for as fast as possible.
const FLAT_OUT: f64 = 1000.0;
const MAX_STEP_EXPONENT: u64 = 40;

pub(super) fn show(ui: &mut Ui, viewer: &mut Viewer) {
    speed(ui, viewer);
    view(ui, viewer);
    engine(ui, viewer);
    log(ui, viewer);
}

fn speed(ui: &mut Ui, viewer: &Viewer) {
    theme::heading(ui, "Speed");
    let speed = &viewer.frame.speed;
    let mut fps = if speed.fps == 0.0 { FLAT_OUT } else { speed.fps };
    let rate = egui::Slider::new(&mut fps, 0.5..=FLAT_OUT)
        .logarithmic(true)
        .clamping(egui::SliderClamping::Never);
    let rate = rate.custom_formatter(|fps, _| {
        if fps == FLAT_OUT { "no limit".to_owned() } else { wording::measure(fps) }
    });
    if slider(ui, "Steps a second", rate).changed() && fps.is_finite() {
        viewer.send(Command::SetSpeed(Speed {
            fps: if fps == FLAT_OUT { 0.0 } else { fps.max(0.0) },
            ..speed.clone()
        }));
    }
    let mut exponent = speed.step.0.bits() - 1;
    let is_power = speed.step.0.count_ones() == 1;
    let label = |exponent: f64, _| match exponent {
        10.0.. if is_power => format!("2^{exponent}"),
        _ => wording::measure(speed.step.to_f64()),
    };
    let step = egui::Slider::new(&mut exponent, 0..=MAX_STEP_EXPONENT)
        .clamping(egui::SliderClamping::Edits);
    let step = step
        .custom_formatter(label)
        .custom_parser(|text| Some(text.parse::<Count>().ok()?.to_f64().log2().round()));
    if slider(ui, "Generations a step", step).changed() {
        viewer.send(Command::SetSpeed(Speed { step: Count::from(1 << exponent), ..speed.clone() }));
    }
    match buttons(ui, &[("Restart", "R"), ("New seed", "Shift+R")], None) {
        Some(0) => viewer.send(Command::Restart),
        Some(_) => viewer.send(Command::Change(Change::NewSeed)),
        None => {}
    }
}

fn view(ui: &mut Ui, viewer: &mut Viewer) {
    theme::heading(ui, "View");
    let colorings = [
        (Coloring::State, "State", "The colour of each cell's state"),
        (Coloring::Age, "Age", "White when new, then yellow, green and blue"),
        (Coloring::Activity, "Activity", "Cells glow when they change, and then fade"),
    ];
    super::layers(ui, viewer);
    if viewer.frame.layers[0].has_states() {
        choice(ui, &mut viewer.look.coloring, &colorings);
    }
    let labels = [
        ("Fit", "F"),
        ("Follow", "Keep the pattern in view (G)"),
        ("Grid lines", "When cells are large"),
    ];
    let on = [false, viewer.look.aim == Aim::Follow, viewer.grid_lines == GridLines::On];
    match switches(ui, &labels, |index| on[index]) {
        Some(0) => viewer.press('f'),
        Some(1) => viewer.press('g'),
        Some(_) => viewer.grid_lines = if on[2] { GridLines::Off } else { GridLines::On },
        None => {}
    }
}

fn engine(ui: &mut Ui, viewer: &Viewer) {
    theme::heading(ui, "Engine");
    let (frame, grid, zoom) = (&viewer.frame, viewer.frame.setup.grid, viewer.look.camera.zoom());
    let [rate, capacity] = frame.rates;

    let mut rows = vec![
        ("File", frame.setup.file.clone()),
        ("Grid", describe_grid(grid).trim_start_matches("the ").to_owned()),
        (
            "Zoom",
            if zoom >= 1.0 {
                format!("{} pixels a cell", wording::measure(zoom))
            } else {
                format!("{} cells a pixel", wording::measure(zoom.recip()))
            },
        ),
        ("Engine", frame.engine.name().to_owned()),
        ("Kernel", frame.kernel.clone()),
    ];
    if !frame.paused && rate > 0.0 {
        rows.push(("Speed", format!("{} gen/s", wording::measure(rate))));
        rows.push((
            "At work",
            match grid.dims() {
                Some((width, height)) => {
                    format!("{} cells/s", wording::measure(capacity * (width * height) as f64))
                }
                None => format!("{} gen/s", wording::measure(capacity)),
            },
        ));
    }
    theme::facts(ui, "engine", &rows);
}

fn log(ui: &mut Ui, viewer: &Viewer) {
    theme::heading(ui, "Log");
    if viewer.log.is_empty() {
        return theme::note(ui, "What scripts print shows here.");
    }
    egui::Frame::new().fill(theme::WELL).corner_radius(4).inner_margin(6).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let height = ui.text_style_height(&egui::TextStyle::Monospace);
        let area = egui::ScrollArea::vertical()
            .auto_shrink([false, true])
            .stick_to_bottom(true)
            .min_scrolled_height(90.0);
        area.show_rows(ui, height, viewer.log.len(), |ui, rows| {
            for line in viewer.log.range(rows) {
                ui.add(
                    egui::Label::new(
                        egui::RichText::new(wording::shortened(line, 500)).monospace(),
                    )
                    .truncate(),
                );
            }
        });
    });
}
