//! The bars along the board's lower edge: the main controls, and those of a paste or a selection.

use egui_macroquad::egui::{self, Align2, Context, Margin, RichText, Ui};

use super::{keys, theme};
use crate::ui::live::{Change, Command, Editor, PasteMode, Transform, Viewer, wording};

/// A lower window has no cells to spare for the controls, or for the status line either.
const ROOM_FOR_CONTROLS: f32 = 240.0;
const ROOM_FOR_STATUS: f32 = 110.0;

/// For a window without its panel. Returns its height, and the letter whose button was clicked.
pub(super) fn status(ctx: &Context, viewer: &Viewer, editor: &Editor) -> (f32, Option<char>) {
    let room = ctx.available_rect();
    if room.height() < ROOM_FOR_STATUS {
        return (0.0, None);
    }
    let area =
        egui::Area::new("status".into()).anchor(Align2::LEFT_BOTTOM, [0.0; 2]).constrain(false);
    let bar = area.show(ctx, |ui| {
        let frame = egui::Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(6, 3));
        let shown = frame.show(ui, |ui| {
            ui.set_width(room.width() - 12.0);
            (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) =
                (egui::vec2(4.0, 2.0), 18.0);
            let clicked =
                (room.height() >= ROOM_FOR_CONTROLS).then(|| controls(ui, viewer)).flatten();
            let text = format!("{} · {}", viewer.status(), viewer.whereabouts(editor.selection));
            ui.add(egui::Label::new(RichText::new(text).size(13.0)).truncate());
            clicked
        });
        shown.inner
    });
    (bar.response.rect.height(), bar.inner)
}

fn controls(ui: &mut Ui, viewer: &Viewer) -> Option<char> {
    let all = [
        (if viewer.frame.paused { "Run" } else { "Pause" }, "Space", ' '),
        ("Panel", "Tab", '\t'),
        ("Help", "H", 'h'),
        ("Open", "O", 'o'),
        ("Step", "N", 'n'),
        ("Reset", "R", 'r'),
    ];
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().button_padding = egui::vec2(6.0, 1.0);
        let mut clicked = None;
        for (name, key, letter) in all {
            let button = egui::Button::new(RichText::new(name).size(13.0))
                .shortcut_text(RichText::new(key).size(11.0).color(theme::ACCENT));
            if ui.available_width() > 70.0
                && ui
                    .add(button.min_size(egui::vec2(if letter == ' ' { 86.0 } else { 0.0 }, 0.0)))
                    .clicked()
            {
                clicked = Some(letter);
            }
        }
        if ui.available_width() > 170.0 {
            theme::note(ui, " Drag to draw, scroll to zoom");
        }
        clicked
    });
    row.inner
}

pub(super) fn selection(ui: &mut Ui, viewer: &mut Viewer, editor: &mut Editor) {
    let is_held = editor.clip().is_some();
    ui.horizontal(|ui| {
        let transforms = [
            ("Turn", "T", Transform::Turn),
            ("Mirror", "X", Transform::Mirror),
            ("Flip", "Y", Transform::Flip),
            ("Advance", "A", Transform::Advance),
        ];
        for (name, key, transform) in transforms {
            if ui
                .add(
                    egui::Button::new(name)
                        .shortcut_text(RichText::new(key).small().color(theme::ACCENT)),
                )
                .clicked()
            {
                keys::transform(viewer, editor, transform);
            }
        }
        let modes = [
            (PasteMode::Or, "Or", "Add its cells"),
            (PasteMode::Copy, "Copy", "Replace all in its box"),
            (PasteMode::Xor, "Xor", "Switch the cells under its own"),
        ];
        for (mode, name, hint) in modes.into_iter().filter(|_| is_held) {
            ui.selectable_value(&mut editor.mode, mode, name).on_hover_text(hint);
        }
    });
    theme::note(
        ui,
        if is_held {
            "Click to place it; with Shift, many. Arrows nudge it, and Esc lets go."
        } else {
            "Drag it, or nudge it with the arrows. Esc lets go."
        },
    );
    if let Some(rule) = editor.foreign_rule(&viewer.frame.setup)
        && ui.button(format!("Use its rule, {}", wording::shortened(rule, 24))).clicked()
    {
        viewer.send(Command::Change(Change::Rule(rule.to_owned())));
    }
}
