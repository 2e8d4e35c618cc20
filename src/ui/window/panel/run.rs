//! The Run tab: speed, the view, the engine and the log.

use egui_macroquad::egui::{self, Ui};

use super::{buttons, choice, slider, switches};
use crate::base::Count;
use crate::experiment::describe_grid;
use crate::render::{Coloring, GridLines};
use crate::ui::live::{Change, Command, Speed, Viewer, wording};
use crate::ui::window::{Bench, keys, theme};

/// The end of the speed slider, which stands for as fast as possible.
const FLAT_OUT: f64 = 1000.0;
const MAX_STEP_EXPONENT: u64 = 40;

pub(super) fn show(ui: &mut Ui, viewer: &mut Viewer, bench: &mut Bench) {
    speed(ui, viewer, bench);
    view(ui, viewer, bench);
    engine(ui, viewer);
    log(ui, viewer);
}

fn speed(ui: &mut Ui, viewer: &Viewer, bench: &mut Bench) {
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
    let label = |_, _| match speed.step.0.bits() {
        bits @ 21.. if speed.step.0.count_ones() == 1 => format!("2^{}", bits - 1),
        _ => speed.step.to_string(),
    };
    // The slider stops at powers of two, but what is typed is kept as it is.
    let typed = std::cell::Cell::new(None);
    let parser = |text: &str| {
        typed.set(text.parse::<Count>().ok().filter(|step| !step.is_zero()));
        None
    };
    let step = egui::Slider::new(&mut exponent, 0..=MAX_STEP_EXPONENT)
        .clamping(egui::SliderClamping::Edits);
    let is_dragged =
        slider(ui, "Generations a step", step.custom_formatter(label).custom_parser(parser))
            .changed();
    if let Some(step) = typed
        .take()
        .or_else(|| is_dragged.then(|| Count::from(1 << exponent)))
        .filter(|step| *step != speed.step)
    {
        viewer.send(Command::SetSpeed(Speed { step, ..speed.clone() }));
    }
    match buttons(
        ui,
        &[
            ("Go to…", "A generation, such as 1e9 or +1000 (J)"),
            ("Restart", "From the files, without your edits"),
            ("New seed", "Shift+R"),
        ],
        None,
    ) {
        Some(0) => bench.destination = Some(String::new()),
        Some(1) => viewer.send(Command::Restart),
        Some(_) => viewer.send(Command::Change(Change::NewSeed)),
        None => {}
    }
}

fn view(ui: &mut Ui, viewer: &mut Viewer, bench: &mut Bench) {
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
        ("Follow", "Keep the selection, or else the pattern, in view (G)"),
        ("Grid lines", "From 5 pixels a cell (#)"),
    ];
    let on = [false, viewer.is_following(), viewer.look.grid_lines == GridLines::On];
    match switches(ui, &labels, |index| on[index]) {
        Some(0) => viewer.press('f'),
        Some(1) => keys::follow(viewer, &bench.editor),
        Some(_) => keys::switch_grid_lines(viewer),
        None => {}
    }
    match switches(
        ui,
        &[("Full screen", "F11"), ("Larger text", "Ctrl and +"), ("Smaller", "Ctrl and -")],
        |index| index == 0 && bench.is_full_screen,
    ) {
        Some(0) => bench.switch_full_screen(),
        Some(index) => keys::scale_text(ui.ctx(), if index == 1 { 0.25 } else { -0.25 }),
        None => {}
    }
}

fn engine(ui: &mut Ui, viewer: &Viewer) {
    theme::heading(ui, "Engine");
    let (frame, grid) = (&viewer.frame, viewer.frame.setup.grid);
    let [rate, capacity] = frame.rates;

    let mut rows = vec![
        ("File", frame.setup.file.clone()),
        ("Grid", describe_grid(grid).trim_start_matches("the ").to_owned()),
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
