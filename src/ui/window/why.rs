//! The card that says why a cell changes.

use egui_macroquad::egui::{self, RichText, Stroke, Ui, Vec2, vec2};

use super::theme;
use crate::base::Lattice;
use crate::ui::live::{Inspection, Setup};

/// A cell among its neighbours, an arrow, its next state, and the reason.
pub(super) fn show(ui: &mut Ui, inspection: &Inspection, setup: &Setup) {
    ui.set_width(240.0);
    let Inspection { cell: [x, y], around, next, reason, steps } = inspection;
    let middle = around.len() / 2;
    if !setup.rule.has_states() {
        theme::note(ui, format!("({x}, {y})"));
        return reasons(ui, reason, steps);
    }
    let next_name = next.map_or("unknown".to_owned(), |state| format!("state {state}"));
    theme::note(ui, format!("({x}, {y}) in state {}, next {next_name}", around[middle][middle]));
    let (shear, pitch) = setup.lattice.row_offset();
    let side = (110.0 / around.len() as f32).floor().clamp(4.0, 26.0);
    let (pitch, shear) = ((pitch as f32).max(1.0), shear as f32);
    let rows = if setup.lattice == Lattice::Triangular { middle.div_ceil(2) } else { middle };
    let extent = side * pitch * (2 * rows + 1) as f32;
    let (area, _) = ui.allocate_exact_size(vec2(240.0, extent), egui::Sense::hover());
    let has_triangles = setup.lattice == Lattice::Triangular;
    let square = |center, state: u8, edge, steps: i64| {
        if has_triangles {
            let corners =
                theme::triangle(center, side - 1.0, setup.lattice.is_upturned(x + steps, *y));
            ui.painter().add(egui::Shape::convex_polygon(
                corners,
                theme::color(setup.palette.get(state)),
                edge,
            ));
            return;
        }
        let rect = egui::Rect::from_center_size(center, Vec2::splat(side - 1.0));
        let rounding = if setup.lattice == Lattice::Hex { side / 2.0 } else { 1.0 };
        ui.painter().rect(
            rect,
            rounding,
            theme::color(setup.palette.get(state)),
            edge,
            egui::StrokeKind::Inside,
        );
    };
    let (plain, marked) = (Stroke::new(1.0, theme::LINE), Stroke::new(2.0, theme::WARNING));
    let center = area.left_center() + vec2(80.0, 0.0);
    for (row, states) in around.iter().enumerate() {
        for (column, &state) in states.iter().enumerate() {
            let [dx, dy] = [column, row].map(|at| at as f32 - middle as f32);
            let is_in_the_shape = setup.lattice != Lattice::Hex || (dx - dy).abs() <= middle as f32;
            if is_in_the_shape && row.abs_diff(middle) <= rows {
                let offset = vec2(dx - shear * dy, pitch * dy);
                square(
                    center + offset * side,
                    state,
                    if offset == Vec2::ZERO { marked } else { plain },
                    (row + column) as i64,
                );
            }
        }
    }
    ui.painter().arrow(center + vec2(66.0, 0.0), vec2(28.0, 0.0), Stroke::new(1.5, theme::FAINT));
    if let Some(state) = *next {
        square(center + vec2(120.0, 0.0), state, marked, 0);
    }
    reasons(ui, reason, steps);
}

fn reasons(ui: &mut Ui, reason: &str, steps: &[String]) {
    const STEPS_SHOWN: usize = 14;
    ui.label(reason);
    ui.spacing_mut().item_spacing.y = 1.0;
    for step in steps.iter().take(STEPS_SHOWN) {
        ui.label(RichText::new(step).monospace().color(theme::FAINT));
    }
    if steps.len() > STEPS_SHOWN {
        theme::note(ui, format!("and {} more", steps.len() - STEPS_SHOWN));
    }
}
