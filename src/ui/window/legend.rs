//! What the colours of a field mean, and the values under the pointer.

use egui_macroquad::egui::{self, Align2, Context, RichText, Ui, Vec2, vec2};

use super::theme;
use crate::base::{Field, briefly};
use crate::render::Rgb;
use crate::ui::live::Viewer;

const BAR: Vec2 = vec2(128.0, 8.0);
const MOST_READINGS: usize = 12;

/// It stands `lift` above the bottom right corner of `room`.
pub(super) fn show(ctx: &Context, room: egui::Rect, lift: f32, viewer: &Viewer) {
    let (legend, readings) = (viewer.legend(), &viewer.frame.readings);
    if (legend.is_none() && readings.is_empty()) || room.height() < 160.0 {
        return;
    }
    let area = egui::Area::new("legend".into())
        .order(egui::Order::Background)
        .constrain_to(room)
        .interactable(false);
    area.anchor(Align2::RIGHT_BOTTOM, vec2(-8.0, -lift)).show(ctx, |ui| {
        theme::card().inner_margin(7).show(ui, |ui| {
            ui.set_width(BAR.x);
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (2.0, 0.0);
            readings.iter().take(MOST_READINGS).for_each(|(name, value)| ends(ui, name, value));
            if let Some((field, colors)) = legend {
                scale(ui, field, colors, viewer.frame.setup.layer_choices().len() > 1);
            }
        });
    });
}

fn ends(ui: &mut Ui, left: &str, right: &str) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(left).size(12.0).color(theme::TEXT));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.label(RichText::new(right).size(12.0).color(theme::TEXT))
        });
    });
}

fn scale(ui: &mut Ui, field: &Field, colors: &[Rgb; 256], has_others: bool) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(&field.name).strong());
        has_others.then(|| theme::note(ui, "V shows another"));
    });
    let (bar, _) = ui.allocate_exact_size(BAR, egui::Sense::hover());
    let mut mesh = egui::Mesh::default();
    for (&color, x) in colors.iter().step_by(2).zip(0u8..) {
        mesh.add_colored_rect(
            egui::Rect::from_min_size(bar.min + vec2(x.into(), 0.0), vec2(1.0, BAR.y)),
            theme::color(color),
        );
    }
    ui.painter().add(mesh);
    ends(ui, &briefly(field.scale[0]), &briefly(field.scale[1]));
}
