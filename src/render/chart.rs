//! Series over the generations, as a chart with a legend.

use std::io;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::text::{CHART_FONT, load_fonts};
use super::{Image, Rgb};
use crate::base::briefly;

/// Okabe and Ito's colours, which most people with colour blindness can tell apart.
const COLORS: [Rgb; 7] = [
    [0, 114, 178],
    [213, 94, 0],
    [0, 158, 115],
    [204, 121, 167],
    [230, 159, 0],
    [86, 180, 233],
    [0, 0, 0],
];
const SIZE: [u32; 2] = [800, 500];
/// Beyond this the arithmetic of axes overflows.
const LARGEST: f64 = 1e300;

pub(crate) struct Chart {
    pub title: String,
    /// Each name, with generations and values.
    pub lines: Vec<(String, Vec<[f64; 2]>)>,
}

impl Chart {
    pub fn to_svg(&self) -> io::Result<String> {
        let mut text = String::new();
        self.draw(SVGBackend::with_string(&mut text, SIZE.into()).into_drawing_area(), 1)?;
        Ok(text)
    }

    /// At twice the size, for print.
    pub fn to_image(&self) -> io::Result<Image> {
        let size = SIZE.map(|side| 2 * side);
        let mut colors = vec![[0; 3]; (size[0] * size[1]) as usize];
        self.draw(
            BitMapBackend::with_buffer(colors.as_flattened_mut(), size.into()).into_drawing_area(),
            2,
        )?;
        Ok(Image::from_colors(size, colors))
    }

    fn range(&self, axis: usize) -> std::ops::Range<f64> {
        let values = self
            .lines
            .iter()
            .flat_map(|(_, points)| drawable(points))
            .map(|point| [point.0, point.1][axis]);
        let (low, high) = values
            .fold(None, |range, value| {
                range.map_or(Some((value, value)), |(low, high): (f64, f64)| {
                    Some((low.min(value), high.max(value)))
                })
            })
            .unwrap_or((0.0, 1.0));
        let is_flat = high - low <= (high.abs() * 1e-9).max(1e-200);
        let padding =
            if is_flat { (high.abs() * 0.05).max(0.5) } else { (high - low) * 0.05 * axis as f64 };
        low - padding..high + padding
    }

    fn draw(&self, area: DrawingArea<impl DrawingBackend, Shift>, scale: u32) -> io::Result<()> {
        load_fonts();
        let font = |size: u32| (CHART_FONT, size * scale);
        let drawn = area.fill(&WHITE).and_then(|()| {
            let mut chart = ChartBuilder::on(&area)
                .caption(&self.title, font(24))
                .margin(14 * scale)
                .margin_right(30 * scale)
                .x_label_area_size(48 * scale)
                .y_label_area_size(70 * scale)
                .build_cartesian_2d(self.range(0), self.range(1))?;
            let label = |value: &f64| briefly(*value);
            let mut mesh = chart.configure_mesh();
            mesh.x_desc("generation")
                .label_style(font(18))
                .x_label_formatter(&label)
                .y_label_formatter(&label);
            mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.1)).draw()?;
            for ((name, points), [red, green, blue]) in
                self.lines.iter().zip(COLORS.into_iter().cycle())
            {
                let stroke = RGBColor(red, green, blue).filled().stroke_width(2 * scale);
                let line = LineSeries::new(drawable(points), stroke)
                    .point_size(if points.len() < 3 { 3 * scale } else { 0 });
                let sample =
                    move |(x, y)| PathElement::new([(x, y), (x + 20 * scale as i32, y)], stroke);
                chart.draw_series(line)?.label(name).legend(sample);
            }
            let mut legend = chart.configure_series_labels();
            legend
                .position(SeriesLabelPosition::UpperRight)
                .label_font(font(18))
                .legend_area_size(28 * scale);
            legend.background_style(WHITE.mix(0.85)).border_style(BLACK.mix(0.3)).draw()?;
            area.present()
        });
        drawn.map_err(|cause| io::Error::other(cause.to_string()))
    }
}

fn drawable(points: &[[f64; 2]]) -> impl Iterator<Item = (f64, f64)> {
    points
        .iter()
        .filter(|point| point.iter().all(|value| value.abs() < LARGEST))
        .map(|&point| point.into())
}
