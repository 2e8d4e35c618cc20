//! Colours, type sizes and the few shapes that all panels share.

use egui_macroquad::egui::{
    self, Color32, CornerRadius, FontId, Margin, RichText, Stroke, TextStyle,
};
use macroquad::miniquad::conf::Icon;

use crate::render::Rgb;

pub(super) const PANEL: Color32 = Color32::from_rgb(24, 26, 32);
pub(super) const WELL: Color32 = Color32::from_rgb(14, 15, 19);
pub(super) const LINE: Color32 = Color32::from_rgb(54, 59, 72);
pub(super) const TEXT: Color32 = Color32::from_rgb(226, 230, 238);
pub(super) const FAINT: Color32 = Color32::from_rgb(152, 160, 178);
pub(super) const ACCENT: Color32 = Color32::from_rgb(86, 182, 255);
pub(super) const CHOSEN: Color32 = Color32::from_rgb(32, 100, 168);
pub(super) const GOOD: Color32 = Color32::from_rgb(116, 214, 144);
pub(super) const WARNING: Color32 = Color32::from_rgb(242, 192, 96);
pub(super) const WRONG: Color32 = Color32::from_rgb(255, 122, 132);

pub(super) fn apply(ctx: &egui::Context) {
    ctx.set_theme(egui::Theme::Dark);
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Heading, FontId::proportional(18.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]
        .into();
        // An idle window draws too seldom to animate.
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.3;
        style.spacing.item_spacing = egui::vec2(6.0, 6.0);
        style.spacing.button_padding = egui::vec2(8.0, 4.0);
        style.spacing.interact_size.y = 24.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.selection =
            egui::style::Selection { bg_fill: CHOSEN, stroke: Stroke::new(0.0, Color32::WHITE) };
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
        widgets.noninteractive.fg_stroke.color = TEXT;
        for (widget, [r, g, b]) in [
            (&mut widgets.inactive, [44, 48, 59]),
            (&mut widgets.hovered, [60, 66, 82]),
            (&mut widgets.active, [72, 80, 100]),
        ] {
            widget.bg_fill = Color32::from_rgb(r, g, b);
            widget.weak_bg_fill = widget.bg_fill;
            widget.fg_stroke = Stroke::new(1.0, TEXT);
            widget.bg_stroke = Stroke::NONE;
            widget.corner_radius = CornerRadius::same(4);
            widget.expansion = 0.0;
        }
    });
}

pub(super) fn color([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// The frame of whatever floats over the board.
pub(super) fn card() -> egui::Frame {
    let frame = egui::Frame::new().fill(PANEL).stroke(Stroke::new(1.0, LINE));
    frame.corner_radius(6).inner_margin(Margin::symmetric(12, 8))
}

pub(super) fn title(text: &str) -> RichText {
    RichText::new(text.to_uppercase()).small().color(ACCENT).extra_letter_spacing(1.0)
}

pub(super) fn heading(ui: &mut egui::Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(title(text));
}

pub(super) fn note(ui: &mut egui::Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().color(FAINT));
}

/// A table of names and values.
pub(super) fn facts(ui: &mut egui::Ui, id: &str, rows: &[(impl AsRef<str>, impl AsRef<str>)]) {
    egui::Grid::new(id).num_columns(2).min_row_height(16.0).spacing([14.0, 3.0]).show(ui, |ui| {
        for (name, value) in rows {
            ui.colored_label(FAINT, name.as_ref());
            ui.add(egui::Label::new(value.as_ref()).wrap());
            ui.end_row();
        }
    });
}

/// A glider.
pub(super) fn icon() -> Icon {
    fn pixels<const BYTES: usize>(side: usize) -> [u8; BYTES] {
        const GLIDER: [[usize; 2]; 5] = [[2, 1], [3, 2], [1, 3], [2, 3], [3, 3]];
        std::array::from_fn(|at| {
            let cell = [at / 4 % side, at / 4 / side].map(|pixel| (pixel * 8 / side).div_ceil(2));
            (if GLIDER.contains(&cell) { ACCENT } else { PANEL }).to_array()[at % 4]
        })
    }
    Icon { small: pixels(16), medium: pixels(32), big: pixels(64) }
}

/// The triangle of a column that is `pitch` wide.
pub(super) fn triangle(center: egui::Pos2, pitch: f32, is_upturned: bool) -> Vec<egui::Pos2> {
    let tip = pitch * 0.866 * if is_upturned { -1.0 } else { 1.0 };
    let mut corners =
        [(-pitch, -tip), (pitch, -tip), (0.0, tip)].map(|(dx, dy)| center + egui::vec2(dx, dy));
    // The painter wants them clockwise.
    corners.swap(0, usize::from(is_upturned));
    corners.into()
}

/// A row of a list: a title, a word at its right, and a line below; `indent` leaves room for a picture.
pub(super) fn row(
    ui: &mut egui::Ui,
    height: f32,
    indent: f32,
    [title, aside, detail]: [&str; 3],
    is_chosen: bool,
) -> egui::Response {
    let (rect, response) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), height), egui::Sense::click());
    if is_chosen || response.hovered() {
        ui.painter().rect_filled(
            rect,
            4,
            if is_chosen { CHOSEN } else { ui.visuals().widgets.inactive.bg_fill },
        );
    }
    let (left, right, middle) = (rect.left() + 6.0 + indent, rect.right() - 12.0, rect.center().y);
    let aside = ui.painter().text(
        egui::pos2(right, middle),
        egui::Align2::RIGHT_BOTTOM,
        aside,
        FontId::proportional(11.0),
        FAINT,
    );
    for (text, size, color, top, end) in [
        (title, 14.0, TEXT, middle - 17.0, aside.left() - 6.0),
        (detail, 12.0, FAINT, middle + 1.0, right),
    ] {
        let mut job = egui::text::LayoutJob::simple_singleline(
            text.to_owned(),
            FontId::proportional(size),
            color,
        );
        job.wrap = egui::text::TextWrapping::truncate_at_width(end - left);
        ui.painter().galley(egui::pos2(left, top), ui.fonts(|fonts| fonts.layout_job(job)), color);
    }
    response
}
