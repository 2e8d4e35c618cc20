//! `summary.csv`: each combination's means and standard errors over its seeds.

use std::path::Path;

use serde_json::Value;

use super::csv::write_row;
use super::folder::SUMMARY;
use super::manifest::Manifest;
use super::record::Record;
use crate::base::Result;
use crate::files::WholeFile;

/// By Welford's method, which loses no digits where values hardly differ.
#[derive(Clone, Copy, Default)]
struct Spread {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Spread {
    fn add(&mut self, value: f64) {
        let step = value - self.mean;
        self.count += 1.0;
        self.mean += step / self.count;
        self.squares += step * (value - self.mean);
    }

    /// The mean and its standard error, where there are values enough for each.
    fn figures(self) -> [Value; 2] {
        let error = (self.squares / (self.count - 1.0) / self.count).sqrt();
        [(self.count > 0.0).then_some(self.mean).into(), (self.count > 1.0).then_some(error).into()]
    }
}

/// The runs of one combination, which come one after another.
struct Group {
    number: u64,
    setting: Vec<Value>,
    runs: u64,
    failed: u64,
    spreads: Vec<Spread>,
}

pub(super) struct Statistics<'a> {
    file: WholeFile,
    seeds: u64,
    varied: Vec<String>,
    series: &'a [String],
    group: Option<Group>,
}

impl<'a> Statistics<'a> {
    pub fn create(folder: &Path, manifest: &Manifest, series: &'a [String]) -> Result<Self> {
        let mut file = WholeFile::create(&folder.join(SUMMARY))?;
        let varied = Vec::from_iter(manifest.varied.iter().filter(|key| *key != "rule").cloned());
        // A script's own series keeps its name.
        let measures = Record::MEASURES.map(|name| {
            if series.iter().any(|own| own == name) {
                format!("board.{name}")
            } else {
                name.to_owned()
            }
        });
        let figures = measures
            .iter()
            .chain(series)
            .flat_map(|name| [format!("{name}_mean"), format!("{name}_stderr")]);
        let names = ["rule".to_owned()]
            .into_iter()
            .chain(varied.clone())
            .chain(["runs", "failed"].map(String::from));
        write_row(&mut file, names.chain(figures).map(Value::from))?;
        Ok(Statistics { file, seeds: manifest.seeds(), varied, series, group: None })
    }

    pub fn add(&mut self, record: &Record) -> Result<()> {
        let number = record.job / self.seeds;
        if self.group.as_ref().is_some_and(|group| group.number != number) {
            self.write_group()?;
        }
        let group = self.group.get_or_insert_with(|| {
            let rule = record.vary.get("rule").cloned().unwrap_or(record.rule.clone().into());
            let setting =
                [rule].into_iter().chain(Record::pick(&record.vary, &self.varied)).collect();
            Group {
                number,
                setting,
                runs: 0,
                failed: 0,
                spreads: vec![Spread::default(); Record::MEASURES.len() + self.series.len()],
            }
        });
        group.runs += 1;
        group.failed += u64::from(record.error.is_some());
        let measures = Record::MEASURES.into_iter().zip(record.measures()).map(|(name, last)| {
            record
                .means
                .get(name)
                .filter(|_| !record.series.contains_key(name))
                .unwrap_or(&last)
                .as_f64()
        });
        // What only `on_finish` records is in no sample.
        let series = self
            .series
            .iter()
            .map(|name| record.means.get(name).or(record.series.get(name))?.as_f64());
        for (spread, value) in group.spreads.iter_mut().zip(measures.chain(series)) {
            value.into_iter().for_each(|value| spread.add(value));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.write_group().and_then(|()| self.file.commit())
    }

    fn write_group(&mut self) -> Result<()> {
        let Some(Group { setting, runs, failed, spreads, .. }) = self.group.take() else {
            return Ok(());
        };
        write_row(
            &mut self.file,
            setting
                .into_iter()
                .chain([runs.into(), failed.into()])
                .chain(spreads.into_iter().flat_map(Spread::figures)),
        )
    }
}
