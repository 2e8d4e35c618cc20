//! Series over time, as the columns of one table.

use crate::experiment::Experiment;

/// A row for each generation in which anything was recorded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curves {
    generations: Vec<u64>,
    columns: Vec<(String, Vec<f64>)>,
}

impl Curves {
    /// The generation of each row.
    pub fn generations(&self) -> &[u64] {
        &self.generations
    }

    /// Each series by its name, with NaN in the rows where it was not recorded.
    pub fn series(&self) -> impl Iterator<Item = (&str, &[f64])> {
        self.columns.iter().map(|(name, values)| (&**name, &**values))
    }

    pub(crate) fn add(&mut self, generation: u64, name: &str, value: f64) {
        if self.generations.last() != Some(&generation) {
            self.generations.push(generation);
            self.columns.iter_mut().for_each(|(_, values)| values.push(f64::NAN));
        }
        let (rows, known) =
            (self.generations.len(), self.columns.iter().position(|(own, _)| own == name));
        let column = match known {
            Some(index) => &mut self.columns[index],
            None => self.columns.push_mut((name.to_owned(), vec![f64::NAN; rows])),
        };
        column.1[rows - 1] = value;
    }
}

impl Experiment {
    /// From now on it keeps every value that a script records, after the latest of each so far.
    pub fn keep_curves(&mut self) {
        let records = &mut self.progress.records;
        records.curves.get_or_insert_with(|| {
            let (mut curves, mut latest) = (Curves::default(), Vec::from_iter(&records.series));
            latest.sort_by_key(|series| &series.generation);
            latest.iter().for_each(|series| {
                curves.add(series.generation.saturating_u64(), &series.name, series.last)
            });
            curves
        });
    }

    /// What has been recorded since [`keep_curves`](Self::keep_curves).
    pub fn curves(&self) -> Option<&Curves> {
        self.progress.records.curves.as_ref()
    }
}
