//! The recorded series, or else the population, as a chart.

use std::io::Write;
use std::path::Path;

use super::formats::Writer;
use super::picture::is_still;
use super::table::MAX_ROWS;
use crate::base::{Error, Result};
use crate::experiment::Experiment;
use crate::files::{has_extension, write_whole};
use crate::render::Chart;

/// A line with more points loses every other one.
const MOST_POINTS: usize = 8192;

#[derive(Default)]
struct Plot {
    population: Line,
    series: Vec<Line>,
}

#[derive(Default)]
struct Line {
    points: Vec<[f64; 2]>,
    /// The newest point, which is always drawn, and the number of those before it.
    newest: Option<[f64; 2]>,
    earlier: u64,
    thinnings: u32,
}

pub(super) fn check(path: &Path) -> Result<()> {
    if is_still(path) {
        Ok(())
    } else {
        Err(Error::io("write", path, "a plot's name ends in .svg or .png"))
    }
}

pub(super) fn open() -> Box<dyn Writer> {
    Box::new(Plot::default())
}

pub(crate) fn write_chart(chart: &Chart, path: &Path) -> Result<()> {
    write_whole(path, |file| match has_extension(path, "svg") {
        true => file.write_all(chart.to_svg()?.as_bytes()),
        false => chart.to_image()?.write_png(file),
    })
}

impl Line {
    fn add(&mut self, point: [f64; 2]) {
        let Some(before) = self.newest.replace(point).filter(|before| before[0] != point[0]) else {
            return;
        };
        if self.earlier.trailing_zeros() >= self.thinnings {
            self.points.push(before);
        }
        self.earlier += 1;
        if self.points.len() == MOST_POINTS {
            self.points = self.points.iter().copied().step_by(2).collect();
            self.thinnings += 1;
        }
    }

    fn finish(self) -> Vec<[f64; 2]> {
        self.points.into_iter().chain(self.newest).collect()
    }
}

impl Writer for Plot {
    fn max_samples(&self) -> Option<u64> {
        Some(MAX_ROWS)
    }

    fn sample(&mut self, _: &Path, experiment: &Experiment) -> Result<()> {
        let (universe, series) = (experiment.universe(), experiment.series());
        if series.is_empty() {
            self.population.add([universe.generation().to_f64(), universe.population().to_f64()]);
        }
        self.series.resize_with(series.len(), Line::default);
        self.series
            .iter_mut()
            .zip(series)
            .for_each(|(line, series)| line.add([series.generation.to_f64(), series.last]));
        Ok(())
    }

    fn finish(self: Box<Self>, path: &Path, experiment: &Experiment) -> Result<Vec<String>> {
        let names = experiment.series().iter().map(|series| series.name.clone());
        let lines = match self.series.is_empty() {
            true => vec![("population".to_owned(), self.population.finish())],
            false => names.zip(self.series.into_iter().map(Line::finish)).collect(),
        };
        write_chart(&Chart { title: experiment.rule_label(), lines }, path).map(|()| Vec::new())
    }
}
