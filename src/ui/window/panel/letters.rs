//! Hensel's letters, each as a picture of its neighbourhood.

use egui_macroquad::egui::{self, Ui, Vec2, vec2};

use super::choice;
use crate::rule::{Letter, Offset, Rule, Table};
use crate::ui::window::theme;

const CELL: f32 = 8.0;

/// Shows those with `count` neighbours, and returns the rule that a click leads to.
pub(super) fn show(ui: &mut Ui, rule: &Rule, count: &mut usize) -> Option<Rule> {
    let counts = ["1", "2", "3", "4", "5", "6", "7"];
    choice(
        ui,
        count,
        &Vec::from_iter((1..).zip(counts).map(|(count, name)| (count, name, "Live neighbours"))),
    );
    let mut changed = None;
    for (survival, title) in [(false, "Born"), (true, "Survives")] {
        theme::note(ui, title);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(3.0);
            for letter in rule.letters(survival, *count).iter().filter(|letter| tile(ui, letter)) {
                changed = rule.with_letter_toggled(letter);
            }
        });
    }
    changed
}

/// Says whether it was clicked.
fn tile(ui: &mut Ui, letter: &Letter) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(35.0, 48.0), egui::Sense::click());
    ui.painter().rect_filled(
        rect,
        4,
        if letter.lives { theme::CHOSEN } else { ui.style().interact(&response).bg_fill },
    );
    for offset in Offset::BLOCK {
        let center =
            rect.center_top() + vec2(offset.dx as f32, offset.dy as f32 + 1.9) * (CELL + 1.0);
        let color = match (letter.block & Table::bit(offset) != 0, offset == Offset::CENTER) {
            (true, true) => theme::WARNING,
            (true, false) => theme::TEXT,
            (false, _) => theme::WELL,
        };
        ui.painter().rect_filled(egui::Rect::from_center_size(center, Vec2::splat(CELL)), 0, color);
    }
    ui.painter().text(
        rect.center_bottom() - vec2(0.0, 2.0),
        egui::Align2::CENTER_BOTTOM,
        letter.name,
        egui::FontId::monospace(12.0),
        theme::TEXT,
    );
    response.clicked()
}
