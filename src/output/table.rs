//! The CSV file of a run: the population and the recorded series, row by row.

use std::fs::File;
use std::io::{self, BufRead, BufWriter, Write};
use std::path::Path;

use super::formats::Writer;
use crate::base::{Count, Error, Result};
use crate::experiment::Experiment;
use crate::files::{csv_text, read_back, spool, write_whole};

pub(super) const MAX_ROWS: u64 = 1_000_000_000;

struct Table {
    /// Without a header: a series may begin at any generation, so the columns are known only at the end.
    rows: BufWriter<File>,
    /// The generation of the last of `rows`.
    written: Option<Count>,
    /// The newest row, which a later sample of the same generation replaces.
    newest: Option<(Count, String)>,
    /// For each series, how many of its values the rows hold, and how often it had been recorded by the last.
    kept: Vec<[u64; 2]>,
}

pub(super) fn open(path: &Path, experiment: &Experiment) -> Result<Box<dyn Writer>> {
    let rows = spool(path).map_err(|cause| Error::io("write", path, cause))?;
    // What was recorded before the first row is not lost by it.
    let kept = experiment.series().iter().map(|series| [series.times; 2]).collect();
    Ok(Box::new(Table { rows, written: None, newest: None, kept }))
}

impl Writer for Table {
    fn max_samples(&self) -> Option<u64> {
        Some(MAX_ROWS)
    }

    fn sample(&mut self, path: &Path, experiment: &Experiment) -> Result<()> {
        let generation = experiment.universe().generation();
        if let Some((earlier, row)) = self.newest.take().filter(|(own, _)| own != generation) {
            writeln!(self.rows, "{row}").map_err(|cause| Error::io("write", path, cause))?;
            self.written = Some(earlier);
        }
        self.kept.resize(experiment.series().len(), [0; 2]);
        for ([kept, seen], series) in self.kept.iter_mut().zip(experiment.series()) {
            *kept += u64::from(std::mem::replace(seen, series.times) != series.times);
        }
        let mut row = format!("{generation},{}", experiment.universe().population());
        for series in experiment.series() {
            row.push(',');
            // A series that was not recorded since the row before has a gap.
            if self.written.as_ref().is_none_or(|written| series.generation > *written) {
                row += &series.last.to_string();
            }
        }
        self.newest = Some((generation.clone(), row));
        Ok(())
    }

    fn finish(self: Box<Self>, path: &Path, experiment: &Experiment) -> Result<Vec<String>> {
        let lost = self.kept.iter().zip(experiment.series()).find(|([kept, seen], _)| kept < seen);
        let notice = lost.map(|([kept, seen], series)| format!("{} has {kept} of the {seen} values of `{}`, the last before each row; a smaller `--every` keeps them all", path.display(), series.name));
        write_whole(path, |file| self.write(experiment, file))?;
        Ok(notice.into_iter().collect())
    }
}

impl Table {
    fn write(self, experiment: &Experiment, file: &mut impl Write) -> io::Result<()> {
        let names = experiment.series().iter().map(|series| format!(",{}", csv_text(&series.name)));
        writeln!(file, "generation,population{}", names.collect::<String>())?;
        for row in read_back(self.rows)?.lines().chain(self.newest.map(|(_, row)| Ok(row))) {
            let row = row?;
            let missing = experiment.series().len() + 1 - row.matches(',').count();
            writeln!(file, "{row}{}", ",".repeat(missing))?;
        }
        Ok(())
    }
}
