//! Numbers over generations, in bounded memory.

use crate::files::csv_text;
use crate::render::Chart;

const MAX_POINTS: usize = 2048;

/// What a series counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Population,
    /// The population under the rule that is compared.
    OtherPopulation,
    State(u8),
    /// The mean of a field, with its title.
    Field(String),
    /// A script's `grid:record`.
    Recorded(String),
}

impl Measure {
    pub fn name(&self) -> String {
        match self {
            Measure::Population => "population".to_owned(),
            Measure::OtherPopulation => "population on the right".to_owned(),
            Measure::State(state) => format!("state {state}"),
            Measure::Field(name) | Measure::Recorded(name) => name.clone(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub measure: Measure,
    /// Generation and value. The last is always the latest.
    pub points: Vec<[f64; 2]>,
    /// The fewest generations between the others.
    spacing: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Plots(pub Vec<Series>);

impl Plots {
    pub(super) fn chart(&self, measures: &[Measure], title: String) -> Chart {
        let chosen = self.0.iter().filter(|series| measures.contains(&series.measure));
        Chart {
            title,
            lines: chosen.map(|series| (series.measure.name(), series.points.clone())).collect(),
        }
    }

    pub(super) fn forget_compared(&mut self) {
        self.0.retain(|series| series.measure != Measure::OtherPopulation);
    }

    /// Adds a point, in place of any from that generation on.
    pub(super) fn add(&mut self, measure: Measure, generation: f64, value: f64) {
        let index =
            self.0.iter().position(|series| series.measure == measure).unwrap_or_else(|| {
                self.0.push(Series { measure, points: Vec::new(), spacing: 0.0 });
                self.0.len() - 1
            });
        let Series { points, spacing, .. } = &mut self.0[index];
        points.truncate(points.partition_point(|point| point[0] < generation));
        if let [.., before, last] = points[..]
            && last[0] - before[0] < *spacing
        {
            points.pop();
        }
        if points.len() >= MAX_POINTS {
            // An odd spacing keeps both phases of a period-2 oscillation in the picture.
            *spacing = ((generation - points[0][0]) / MAX_POINTS as f64).ceil() * 2.0 + 1.0;
            points.dedup_by(|next, kept| next[0] - kept[0] < *spacing);
        }
        if value.is_finite() {
            points.push([generation, value]);
        }
    }
}

/// A row for each generation that any line has.
pub(super) fn to_csv(chart: &Chart) -> String {
    let mut generations =
        Vec::from_iter(chart.lines.iter().flat_map(|(_, points)| points).map(|point| point[0]));
    generations.sort_by(f64::total_cmp);
    generations.dedup();
    let names: String =
        chart.lines.iter().map(|(name, _)| format!(",{}", csv_text(name))).collect();
    let row = |generation: f64| {
        let value = |points: &[[f64; 2]]| {
            points
                .binary_search_by(|point| point[0].total_cmp(&generation))
                .map_or(",".into(), |at| format!(",{}", points[at][1]))
        };
        format!(
            "{generation}{}\n",
            chart.lines.iter().map(|(_, points)| value(points)).collect::<String>()
        )
    };
    format!("generation{names}\n{}", generations.into_iter().map(row).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_is_thinned_evenly_and_a_rewound_one_is_rewritten() {
        let mut plots = Plots::default();
        (0..100_000).for_each(|at| plots.add(Measure::Population, at.into(), 1.0));
        let points = &plots.0[0].points;
        assert!(points.len() <= MAX_POINTS);
        assert_eq!([points[0], points[points.len() - 1]], [[0.0, 1.0], [99_999.0, 1.0]]);
        assert!(points.windows(2).all(|pair| pair[1][0] - pair[0][0] < 400.0));
        plots.add(Measure::Population, 1.0, 7.0);
        assert_eq!(plots.0[0].points, [[0.0, 1.0], [1.0, 7.0]]);
    }
}
