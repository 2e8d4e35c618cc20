//! The help card.

use egui_macroquad::egui::{self, Ui};

use super::theme;

const KEYS: [(&str, &[(&str, &str)]); 4] = [
    (
        "Run",
        &[
            ("Space", "pause or run"),
            ("Right, N; Left", "one step; one back"),
            ("J", "go to a generation"),
            ("+  -", "faster, slower"),
            ("R", "back to your last edit, or restart"),
            ("Shift+R", "new seed"),
            ("M, Shift+M; U", "mutate the rule; go back"),
            ("B", "run a reversible rule backwards"),
            ("Ctrl+O; Q", "browse and open; quit"),
        ],
    ),
    (
        "Look",
        &[
            ("Wheel, [  ]", "zoom"),
            ("Alt+drag", "pan; or middle button"),
            ("F; G", "fit; follow"),
            ("#", "grid lines"),
            ("V", "show another field"),
            ("W", "why does a cell change?"),
            ("I", "identify the selection"),
            ("Tab; F11", "panel; full screen"),
            ("Ctrl and + -", "larger, smaller text"),
        ],
    ),
    (
        "Edit",
        &[
            ("Left button", "draw, or erase a live cell"),
            ("Right button", "erase"),
            ("0 to 9", "state or value to draw"),
            (",  .", "smaller, larger brush"),
            ("D, L, S, P", "draw, line, select, pan"),
            ("C", "clear the board"),
            ("Ctrl+Z, Ctrl+Y", "undo, redo"),
            ("Ctrl+S", "save the board"),
        ],
    ),
    (
        "Select and paste",
        &[
            ("Shift+drag", "select; Ctrl+A for all"),
            ("Ctrl+C, X, V", "copy, cut, paste"),
            ("Drag, arrows", "move it"),
            ("T, X, Y", "turn, mirror, flip it"),
            ("A", "advance it on its own"),
            ("Delete", "clear it; with Shift, the rest"),
            ("Ctrl+R", "fill it at random"),
            ("Esc", "let go"),
        ],
    ),
];

pub(super) fn show(ui: &mut Ui) {
    let screen = ui.ctx().screen_rect().size();
    let columns = if screen.x >= 620.0 { 2 } else { 1 };
    ui.set_width(275.0 * columns as f32);
    ui.heading("rulelab");
    theme::note(
        ui,
        "Save the config, or any file that it uses, and the change shows here at once.",
    );
    let height = (screen.y - 130.0).min(780.0 / columns as f32);
    egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        for groups in KEYS.chunks(columns) {
            ui.columns(columns, |columns| {
                for (ui, (title, keys)) in columns.iter_mut().zip(groups) {
                    theme::heading(ui, title);
                    ui.spacing_mut().interact_size.x = 92.0;
                    theme::facts(ui, title, keys);
                }
            });
        }
    });
}
