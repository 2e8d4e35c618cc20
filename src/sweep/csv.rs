//! The records as tables for a spreadsheet: a row for each run, and one for each sample.

use std::io::Write;
use std::path::Path;

use serde_json::Value;

use super::folder::{CURVES, TABLE};
use super::manifest::Manifest;
use super::record::{Record, text_of};
use super::report::Summary;
use crate::base::Result;
use crate::files::{WholeFile, csv_text};

pub(super) struct Tables<'a> {
    runs: WholeFile,
    curves: Option<WholeFile>,
    varied: &'a [String],
    summary: &'a Summary,
    /// The series that have curves.
    sampled: Vec<&'a str>,
    command_start: String,
}

pub(super) fn write_row(
    file: &mut WholeFile,
    values: impl IntoIterator<Item = Value>,
) -> Result<()> {
    let fields = values.into_iter().map(|value| match value {
        Value::Null => String::new(),
        Value::Number(number) => number.to_string(),
        other => csv_text(&text_of(&other)),
    });
    writeln!(file, "{}", Vec::from_iter(fields).join(",")).map_err(|cause| file.error(cause))
}

impl<'a> Tables<'a> {
    pub fn create(folder: &Path, manifest: &'a Manifest, summary: &'a Summary) -> Result<Self> {
        let Summary { series, means, .. } = summary;
        let job = || {
            ["job", "rule", "seed"]
                .into_iter()
                .chain(manifest.varied.iter().map(String::as_str))
                .map(Value::from)
        };
        let prefixed = |prefix: &'a str, names: &'a [String]| {
            names.iter().map(move |name| Value::from(format!("{prefix}.{name}")))
        };
        let mut runs = WholeFile::create(&folder.join(TABLE))?;
        let measures = ["class"].into_iter().chain(Record::MEASURES).map(Value::from);
        let names = job()
            .chain(measures)
            .chain(prefixed("series", series))
            .chain(prefixed("mean", means))
            .chain(summary.find_names().map(Value::from));
        write_row(&mut runs, names.chain(["error".into(), "command".into()]))?;
        let sampled = Vec::from_iter(
            ["generation", "population"].into_iter().chain(series.iter().map(String::as_str)),
        );
        let mut curves =
            (!means.is_empty()).then(|| WholeFile::create(&folder.join(CURVES))).transpose()?;
        curves.iter_mut().try_for_each(|file| {
            write_row(file, job().chain(sampled.iter().copied().map(Value::from)))
        })?;
        Ok(Tables {
            runs,
            curves,
            varied: &manifest.varied,
            summary,
            sampled,
            command_start: manifest.command_start(),
        })
    }

    pub fn add(&mut self, record: &Record, command_end: &str) -> Result<()> {
        let job = [record.job.into(), record.rule.clone().into(), record.seed.into()];
        let job = || job.iter().cloned().chain(Record::pick(&record.vary, self.varied));
        let row = (job().chain([record.outcome().into()]).chain(record.measures()))
            .chain(Record::pick(&record.series, &self.summary.series))
            .chain(Record::pick(&record.means, &self.summary.means))
            .chain(self.summary.finds(record))
            .chain([
                record.error.clone().into(),
                format!("{} {command_end}", self.command_start).into(),
            ]);
        write_row(&mut self.runs, row)?;
        let Some(file) = &mut self.curves else { return Ok(()) };
        let columns = Vec::from_iter(
            self.sampled.iter().map(|name| record.curves.get(*name).unwrap_or(&Value::Null)),
        );
        let samples = columns[0].as_array().map_or(0, Vec::len);
        (0..samples).try_for_each(|at| {
            write_row(file, job().chain(columns.iter().map(|column| column[at].clone())))
        })
    }

    pub fn finish(self) -> Result<()> {
        self.curves.into_iter().chain([self.runs]).try_for_each(WholeFile::commit)
    }
}
