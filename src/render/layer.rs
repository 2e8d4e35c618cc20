//! The samples in view, and what else decides their colour.

use std::io::{self, Read, Write};

use super::Rgb;
use crate::base::{Sample, Viewport};

/// What a cell's colour tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Coloring {
    #[default]
    State,
    /// For how many generations it has been in its state.
    Age,
    /// How lately it changed.
    Activity,
    /// Whether it differs from the same cell of another board.
    Difference,
}

impl Coloring {
    /// How many generations back a cell's colour depends on.
    pub fn memory(self) -> u64 {
        match self {
            Coloring::Age => u8::MAX.into(),
            Coloring::Activity => 32,
            _ => 0,
        }
    }
}

/// The part of a board that is in view.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    pub view: Viewport,
    pub samples: Vec<Sample>,
    /// In place of the samples, where a field is shown.
    pub(super) colors: Vec<Rgb>,
    pub(super) coloring: Coloring,
    /// For each sample, the generations since it changed, or 1 where it differs.
    pub(super) levels: Vec<u8>,
}

impl Layer {
    /// `sample` is `Universe::sample`.
    pub fn sampled(view: Viewport, sample: impl FnOnce(Viewport, &mut Vec<Sample>)) -> Layer {
        let mut samples = Vec::new();
        sample(view, &mut samples);
        Layer { view, samples, colors: Vec::new(), coloring: Coloring::State, levels: Vec::new() }
    }

    /// With a colour for each block.
    pub fn colored(view: Viewport, colors: Vec<Rgb>) -> Layer {
        Layer { colors, ..Layer::sampled(view, |_, _| {}) }
    }

    /// Whether its colours are those of states.
    pub fn has_states(&self) -> bool {
        self.colors.is_empty()
    }

    pub(super) fn column_of(&self, x: i64) -> Option<usize> {
        let column = usize::try_from((x >> self.view.shift) - self.view.x).ok()?;
        (column < self.view.columns).then_some(column)
    }

    pub(super) fn row_of(&self, y: i64) -> Option<usize> {
        let row = usize::try_from((y >> self.view.shift) - self.view.y).ok()?;
        (row < self.view.rows).then_some(row)
    }

    /// Colours by age or activity, given the layer of `elapsed` generations ago. Only what is in
    /// view is remembered, so that the cost does not depend on the board's size.
    pub fn remember(&mut self, coloring: Coloring, earlier: &Layer, elapsed: u64) {
        let unknown = if coloring == Coloring::Activity { u8::MAX } else { 0 };
        let (elapsed, shift) = (elapsed.min(255) as u8, self.view.shift);
        self.coloring = coloring;
        self.levels = vec![unknown; self.samples.len()];
        if earlier.view.shift != shift || self.samples.is_empty() || earlier.samples.is_empty() {
            return;
        }
        for row in 0..self.view.rows {
            let Some(old_row) = earlier.row_of((self.view.y + row as i64) << shift) else {
                continue;
            };
            for column in 0..self.view.columns {
                if let Some(old) = earlier.column_of((self.view.x + column as i64) << shift) {
                    let old = old_row * earlier.view.columns + old;
                    let new = row * self.view.columns + column;
                    let level =
                        if earlier.coloring == coloring { earlier.levels[old] } else { unknown };
                    let unchanged = earlier.samples[old] == self.samples[new];
                    self.levels[new] = if unchanged { level.saturating_add(elapsed) } else { 0 };
                }
            }
        }
    }

    /// For [`Layer::read`].
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Viewport { x, y, columns, rows, shift } = self.view;
        let samples =
            Vec::from_iter(self.samples.iter().flat_map(|sample| [sample.state, sample.density]));
        let parts = [&samples, self.colors.as_flattened(), &self.levels];
        let head = [x, y, columns as i64, rows as i64, shift.into()]
            .into_iter()
            .chain(parts.map(|part| part.len() as i64));
        out.write_all(bytemuck::cast_slice(&Vec::from_iter(head)))?;
        parts.iter().try_for_each(|part| out.write_all(part))
    }

    pub fn read(file: &mut impl Read, coloring: Coloring) -> io::Result<Layer> {
        let mut head = [0i64; 8];
        file.read_exact(bytemuck::cast_slice_mut(&mut head))?;
        let [x, y, columns, rows, shift, lengths @ ..] = head;
        let mut parts = lengths.map(|length| vec![0; length as usize]);
        parts.iter_mut().try_for_each(|part| file.read_exact(part))?;
        let [samples, colors, levels] = parts;
        Ok(Layer {
            view: Viewport {
                x,
                y,
                columns: columns as usize,
                rows: rows as usize,
                shift: shift as u32,
            },
            samples: samples
                .as_chunks()
                .0
                .iter()
                .map(|&[state, density]| Sample { state, density })
                .collect(),
            colors: colors.as_chunks().0.to_vec(),
            coloring,
            levels,
        })
    }

    /// Marks the samples that differ from those of `other`, which has the same view.
    pub fn mark_differences(&mut self, other: &Layer) {
        if other.samples.is_empty() {
            return;
        }
        self.coloring = Coloring::Difference;
        self.levels =
            self.samples.iter().zip(&other.samples).map(|(a, b)| u8::from(a != b)).collect();
    }
}
