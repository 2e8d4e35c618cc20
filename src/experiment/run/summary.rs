//! How a run stands, for programs and for people.

use serde_json::{Value, json};

use crate::base::{EngineKind, Grid, Rect, briefly};
use crate::experiment::Experiment;
use crate::experiment::wording::{describe, size_of};

impl Experiment {
    pub(crate) fn engine(&self) -> EngineKind {
        if self.is_interpreted() { EngineKind::Script } else { self.universe.engine() }
    }

    /// The object that `--json` prints.
    pub(crate) fn summary(&self) -> Value {
        let (universe, grid) = (&self.universe, self.universe.frame());
        let bbox = match universe.engine() {
            // Only a tree reaches beyond the coordinates that a rectangle can hold.
            EngineKind::HashLife => json!(universe.to_pattern().exact_bbox().map(|bbox| {
                bbox.map(|number| number.to_string().parse::<serde_json::Number>().ok())
            })),
            _ => json!(universe.bbox().map(|Rect { x, y, width, height }| (x, y, width, height))),
        };
        let series = self.series().iter().map(|series| (series.name.clone(), json!(series.last)));
        let fields = self.field_measures().map(|(name, [mean, min, max])| {
            (name.to_owned(), json!({ "mean": mean, "min": min, "max": max }))
        });
        json!({
            "rule": self.rule_label(),
            "dims": (grid != Grid::UNBOUNDED).then(|| size_of(grid)),
            "topology": grid.topology().name(),
            "seed": self.spec.seed,
            "generation": universe.generation().to_json(),
            "population": universe.population().to_json(),
            "bbox": bbox,
            "engine": self.engine().name(),
            "kernel": (!self.is_interpreted()).then(|| universe.kernel()),
            "step_seconds": self.progress.stepping.as_secs_f64(),
            "series": Value::Object(series.collect()),
            "fields": Value::Object(fields.collect()),
        })
    }

    /// Each field's name, with its mean, its least and its greatest value.
    pub(crate) fn field_measures(&self) -> impl Iterator<Item = (&str, [f64; 3])> {
        self.universe.rule().fields().iter().zip(1..).map(|(field, layer)| {
            let totals = self.universe.totals(layer, self.spec.area);
            (field.name.as_str(), [totals.mean(), totals.floats[1], totals.floats[2]])
        })
    }

    /// The summary in words.
    pub(crate) fn summary_text(&self) -> String {
        let line = |(name, measures): (&str, [f64; 3])| {
            let [mean, least, most] = measures.map(briefly);
            format!("{name}: mean {mean}, from {least} to {most}\n")
        };
        let fields: String = self.field_measures().map(line).collect();
        format!(
            "generation {}, population {}\n{fields}{} on {}, seed {}; {:.3} s on the {} engine",
            self.universe.generation(),
            self.universe.population(),
            self.rule_label(),
            describe(self.universe.frame()),
            self.spec.seed,
            self.progress.stepping.as_secs_f64(),
            self.engine().name(),
        )
    }
}
