//! The Plots tab: the population, each state, and what scripts record.

use egui_macroquad::egui::{self, Color32, RichText, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot, PlotPoints, VLine};

use crate::ui::live::{Frame, Measure, Series, wording};
use crate::ui::window::theme;

/// Of more series than this in one chart, the values are not listed.
const MAX_LEGEND: usize = 4;

pub(super) fn show(ui: &mut Ui, frame: &Frame) {
    let of = |wanted: fn(&Measure) -> bool| -> Vec<&Series> {
        frame.plots.0.iter().filter(|series| wanted(&series.measure)).collect()
    };
    let mut charts = vec![
        (
            "Population",
            of(|measure| matches!(measure, Measure::Population | Measure::OtherPopulation)),
        ),
        ("States", of(|measure| matches!(measure, Measure::State(_)))),
    ];
    // Recorded series each have their own unit, and so their own chart.
    charts.extend(frame.plots.0.iter().filter_map(|series| match &series.measure {
        Measure::Recorded(name) | Measure::Field(name) => Some((name.as_str(), vec![series])),
        _ => None,
    }));
    charts.retain(|(_, series)| !series.is_empty());
    let height = (ui.available_height() / charts.len() as f32 - 40.0).clamp(110.0, 280.0);
    for (index, (title, series)) in charts.iter().enumerate() {
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            ui.label(theme::title(title));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 12.0;
                series
                    .iter()
                    .rev()
                    .filter(|_| series.len() <= MAX_LEGEND)
                    .for_each(|series| value(ui, frame, series));
            });
        });
        ui.push_id(index, |ui| chart(ui, frame, series, height));
    }
    if charts.len() == 1 {
        theme::note(ui, "A script adds a plot with grid:record(name, value).");
    }
}

/// The series' value at the present generation.
fn value(ui: &mut Ui, frame: &Frame, series: &Series) {
    let past = series.points.partition_point(|point| point[0] <= frame.generation.to_f64());
    if let Some([_, value]) = series.points[..past].last() {
        ui.label(RichText::new(wording::measure(*value)).color(color(frame, series)));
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
        .label_formatter(|name, point| {
            format!("{name}\n{} at generation {:.0}", wording::measure(point.y), point.x)
                .trim()
                .to_owned()
        });
    plot.show(ui, |plot| {
        for series in series {
            let name = match series.measure {
                Measure::State(state) => format!("state {state}"),
                Measure::OtherPopulation => "on the right".to_owned(),
                Measure::Population | Measure::Recorded(_) | Measure::Field(_) => String::new(),
            };
            let line = Line::new(PlotPoints::new(series.points.clone()));
            plot.line(line.name(name).color(color(frame, series)).width(1.5));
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
        Measure::Population | Measure::Field(_) => theme::ACCENT,
        Measure::OtherPopulation => theme::WRONG,
        Measure::Recorded(_) => theme::WARNING,
        // A dark state would vanish on the dark chart.
        Measure::State(state) => {
            theme::color(frame.setup.palette.get(state)).lerp_to_gamma(Color32::WHITE, 0.25)
        }
    }
}
