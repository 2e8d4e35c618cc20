//! The Plots tab: the population, each state, and what scripts record.

use egui_macroquad::egui::{self, Color32, RichText, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot, PlotPoints, VLine};

use super::buttons;
use crate::ui::live::{Command, Frame, Measure, Series, Viewer, wording};
use crate::ui::window::{overlay, theme};

const COLORS: [Color32; 6] = [
    theme::WARNING,
    theme::GOOD,
    Color32::from_rgb(229, 139, 255),
    Color32::from_rgb(111, 227, 232),
    theme::WRONG,
    theme::TEXT,
];
/// Of more states than this, none is shown at first.
const FEW_STATES: u16 = 8;

#[derive(Default)]
pub(super) struct PlotsTab {
    /// Those that the user has shown or hidden, against what is usual for them.
    switched: Vec<Measure>,
    is_enlarged: bool,
}

impl PlotsTab {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer) {
        ui.add_space(8.0);
        self.contents(ui, viewer, 260.0, "Enlarge");
        theme::note(ui, "A script adds a line with grid:record(name, value).");
        if self.is_enlarged {
            let room = ui.ctx().screen_rect().size();
            let dialog = overlay::dialog(ui.ctx(), "plots", |ui| {
                ui.set_width(room.x - 90.0);
                self.contents(ui, viewer, (room.y - 190.0).max(100.0), "Close");
            });
            self.is_enlarged &= !dialog.should_close();
        }
    }

    fn contents(&mut self, ui: &mut Ui, viewer: &Viewer, height: f32, resizing: &str) {
        let (frame, all) = (&viewer.frame, &viewer.frame.plots.0);
        // A model's own numbers would be flat beside a count of cells.
        let has_own = all
            .iter()
            .any(|series| matches!(series.measure, Measure::Recorded(_) | Measure::Field(_)));
        let has_records = all.iter().any(|series| matches!(series.measure, Measure::Recorded(_)));
        let is_shown = |measure: &Measure| {
            self.switched.contains(measure)
                != match measure {
                    Measure::Recorded(_) => true,
                    Measure::Field(_) => !has_records,
                    Measure::State(_) => !has_own && frame.setup.rule.states() <= FEW_STATES,
                    Measure::Population | Measure::OtherPopulation => !has_own,
                }
        };
        let shown = Vec::from_iter(all.iter().filter(|series| is_shown(&series.measure)));
        ui.scope(|ui| chart(ui, frame, &shown, height));
        let measures = Vec::from_iter(shown.iter().map(|series| series.measure.clone()));
        match buttons(
            ui,
            &[
                (resizing, ""),
                ("CSV", "Save these lines as a table"),
                ("PNG", "Save the chart"),
                ("SVG", "Save the chart"),
            ],
            None,
        ) {
            Some(0) => self.is_enlarged = !self.is_enlarged,
            Some(index) => {
                viewer.send(Command::SavePlots(measures.clone(), ["csv", "png", "svg"][index - 1]))
            }
            None => {}
        }
        ui.horizontal_wrapped(|ui| {
            for series in all {
                let past =
                    series.points.partition_point(|point| point[0] <= frame.generation.to_f64());
                let value = series.points[..past]
                    .last()
                    .map(|point| wording::measure(point[1]))
                    .unwrap_or_default();
                let label = RichText::new(format!(
                    "{}: {value}",
                    wording::shortened(&series.measure.name(), 30)
                ))
                .color(color(frame, series));
                let (row, _) =
                    ui.allocate_exact_size(egui::vec2(260.0, 18.0), egui::Sense::hover());
                let mut row = ui.new_child(egui::UiBuilder::new().max_rect(row));
                if row.checkbox(&mut measures.contains(&series.measure), label).changed()
                    && self.switched.extract_if(.., |own| *own == series.measure).count() == 0
                {
                    self.switched.push(series.measure.clone());
                }
            }
        });
    }
}

fn chart(ui: &mut Ui, frame: &Frame, series: &[&Series], height: f32) {
    ui.style_mut().override_font_id = Some(egui::FontId::proportional(11.0));
    ui.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(11.0));
    ui.visuals_mut().override_text_color = Some(theme::FAINT);
    let axis = |hints: AxisHints<'static>| {
        vec![hints.label_spacing(4.0..=8.0).formatter(|mark, _| wording::measure(mark.value))]
    };
    let plot = Plot::new(ui.id().with("plot"))
        .height(height)
        .include_y(0.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .custom_x_axes(axis(AxisHints::new_x()))
        .custom_y_axes(axis(AxisHints::new_y().min_thickness(32.0)))
        .x_grid_spacer(|input| marks(&input, 1.0))
        .y_grid_spacer(|input| marks(&input, 0.0))
        .grid_spacing(4.0..=1500.0)
        // Away from every line there is no name, and the height is only the pointer's.
        .label_formatter(|name, point| match name {
            "" => format!("generation {:.0}", point.x),
            _ => format!("{name}\n{} at generation {:.0}", wording::measure(point.y), point.x),
        });
    plot.show(ui, |plot| {
        for series in series {
            let line = Line::new(PlotPoints::new(series.points.clone()));
            plot.line(line.name(series.measure.name()).color(color(frame, series)).width(1.5));
        }
        if frame.span.as_ref().is_some_and(|(_, last)| *last > frame.generation) {
            plot.vline(VLine::new(frame.generation.to_f64()).color(theme::TEXT));
        }
    });
}

/// A few round values, at least `least` apart.
fn marks(input: &GridInput, least: f64) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let rough = ((high - low) / 5.0).max(least);
    let power = 10f64.powf(rough.log10().floor());
    let step_size =
        [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= rough).unwrap_or(10.0) * power;
    let values = (0..6).map(|index| ((low / step_size).ceil() + f64::from(index)) * step_size);
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size }).collect()
}

fn color(frame: &Frame, series: &Series) -> Color32 {
    match series.measure {
        Measure::Population => theme::ACCENT,
        Measure::OtherPopulation => theme::WRONG,
        Measure::Recorded(_) | Measure::Field(_) => {
            let own =
                frame.plots.0.iter().filter(|other| {
                    matches!(other.measure, Measure::Recorded(_) | Measure::Field(_))
                });
            COLORS[own.take_while(|other| other.measure != series.measure).count() % COLORS.len()]
        }
        // A dark state would vanish on the dark chart.
        Measure::State(state) => {
            theme::color(frame.setup.palette.get(state)).lerp_to_gamma(Color32::WHITE, 0.25)
        }
    }
}
