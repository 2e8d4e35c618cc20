//! The bar below the board: run and step buttons, the timeline, and the status.

use egui_macroquad::egui::{self, Ui};

use crate::base::Count;
use crate::ui::live::{Command, Editor, Viewer, wording};
use crate::ui::window::theme;

pub(super) fn show(ui: &mut Ui, viewer: &Viewer, editor: &Editor) {
    let frame = &viewer.frame;
    ui.horizontal(|ui| {
        for (symbol, hint, command) in [
            ("⟲", "Back to the board as you last edited it, or to the start (R)", Command::Reset),
            ("⏮", "One step back (Left)", Command::StepBack),
            (if frame.paused { "⏵" } else { "⏸" }, "Run or pause (Space)", Command::TogglePause),
            ("⏭", "One step (Right)", Command::Step),
        ] {
            let button =
                egui::Button::new(symbol).selected(matches!(command, Command::TogglePause));
            if ui.add_sized([34.0, 24.0], button).on_hover_text(hint).clicked() {
                viewer.send(command);
            }
        }
        ui.add_space(6.0);
        timeline(ui, viewer);
    });
    let status = egui::RichText::new(format!(
        "{} · {}",
        viewer.status(),
        viewer.whereabouts(editor.selection)
    ))
    .color(theme::FAINT)
    .size(13.0);
    ui.add(egui::Label::new(status).truncate());
}

fn timeline(ui: &mut Ui, viewer: &Viewer) {
    let now = &viewer.frame.generation;
    let (first, last) =
        viewer.frame.span.as_ref().map_or((now, now), |(first, last)| (first, last.max(now)));
    let length = last.saturating_sub(first);
    // Generations outgrow an `f64`, so the slider counts notches.
    let notches = length.saturating_u64().clamp(1, 1 << 20);
    let mut notch = (now.saturating_sub(first).to_f64() / length.to_f64().max(1.0) * notches as f64)
        .round() as u64;
    if now == last {
        notch = notches;
    }
    ui.spacing_mut().slider_width = (ui.available_width() - 76.0).max(20.0);
    let slider = egui::Slider::new(&mut notch, 0..=notches).show_value(false).smart_aim(false);
    if ui.add(slider).on_hover_text("Drag to go back and forth in time").changed() {
        viewer.send(Command::Seek(first + &Count(&length.0 * notch / notches)));
    }
    let end =
        if last.to_f64() < 1e7 { wording::number(last) } else { wording::measure(last.to_f64()) };
    ui.colored_label(theme::FAINT, end);
}
