//! The sum, the least and the greatest of a number that every cell has.

use super::Universe;
use crate::base::{Cancel, Rect, Result};
use crate::engine::model::Observation;
use crate::rule::Pass;

/// They are added in one order on every machine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Totals {
    pub cells: u64,
    /// The sum, the least and the greatest; as integers too, if that is what all the numbers are.
    pub floats: [f64; 3],
    pub ints: Option<[i128; 3]>,
}

impl Totals {
    const NONE: Totals =
        Totals { cells: 0, floats: [0.0, f64::INFINITY, f64::NEG_INFINITY], ints: None };

    pub fn mean(&self) -> f64 {
        self.floats[0] / self.cells as f64
    }

    fn add_floats(&mut self, row: &[f64]) {
        let [mut sums, mut least, mut most] = Totals::NONE.floats.map(|start| [start; 8]);
        let mut add = |values: &[f64]| {
            for (lane, &value) in values.iter().enumerate() {
                sums[lane] += value;
                least[lane] = if value < least[lane] { value } else { least[lane] };
                most[lane] = if value > most[lane] { value } else { most[lane] };
            }
        };
        let (eights, rest) = row.as_chunks::<8>();
        eights.iter().for_each(|eight| add(eight));
        add(rest);
        let [sum, low, high] = self.floats;
        self.floats = [
            sum + sums.iter().sum::<f64>(),
            least.into_iter().fold(low, f64::min),
            most.into_iter().fold(high, f64::max),
        ];
        self.cells += row.len() as u64;
    }

    /// Each value comes with how often it occurs.
    fn add_ints(&mut self, values: impl Iterator<Item = (i64, u64)>) {
        let (mut sum, mut least, mut most) = (0, i64::MAX, i64::MIN);
        for (value, times) in values {
            (sum, least, most) =
                (sum + i128::from(value) * i128::from(times), least.min(value), most.max(value));
            self.cells += times;
        }
        let [before, low, high] = self.ints.unwrap_or([0, i128::MAX, i128::MIN]);
        let ints = [before + sum, low.min(least.into()), high.max(most.into())];
        (self.ints, self.floats) = (Some(ints), ints.map(|int| int as f64));
    }
}

impl Universe {
    /// Over a finite grid, or over `area` on an infinite one.
    pub(crate) fn totals(&self, layer: usize, area: Rect) -> Totals {
        let (mut totals, states) = (Totals::NONE, self.rule().states());
        let Some(field) = self.rule().model().and_then(|model| model.field(layer)) else {
            let mut counts = vec![0; states.into()];
            if self.grid().dims().is_some() && states <= 8 {
                (1..states).for_each(|state| {
                    counts[usize::from(state)] =
                        self.count(state as u8).unwrap_or_default().saturating_u64()
                });
            } else {
                self.read(area).iter().for_each(|(_, _, state)| counts[usize::from(state)] += 1);
            }
            counts[0] = area.area() as u64 - counts.iter().sum::<u64>();
            totals.add_ints((0..).zip(counts).filter(|&(_, times)| times > 0));
            return totals;
        };
        for y in 0..area.bottom() {
            self.field_row(layer, y, |row| match field.is_whole {
                true => totals.add_ints(row.iter().map(|&bits| (bits as i64, 1))),
                false => totals.add_floats(bytemuck::cast_slice(row)),
            });
        }
        totals
    }

    /// The same for what a function gives.
    pub(crate) fn totals_of(
        &self,
        pass: &Pass,
        area: Rect,
        seed: u64,
        cancel: &Cancel,
    ) -> Result<Totals> {
        const EXACT: f64 = (1u64 << 53) as f64;
        let copy;
        let engine = match self.engine.as_model() {
            Some(engine) => engine,
            None => {
                copy = self.as_a_model(area)?;
                &copy
            }
        };
        let (mut totals, mut are_whole, rows) =
            (Totals::NONE, true, Vec::from_iter(0..area.bottom()));
        engine.observe(
            &Observation { pass, results: 1, seed, rows: &rows, cancel },
            self.generation.wrapping_u64(),
            &mut |_, results| {
                are_whole =
                    are_whole && results[0].iter().all(|&value| value as i64 as f64 == value);
                totals.add_floats(results[0]);
            },
        )?;
        let is_exact = are_whole && totals.floats.iter().all(|total| total.abs() < EXACT);
        Ok(Totals { ints: is_exact.then(|| totals.floats.map(|total| total as i128)), ..totals })
    }
}
