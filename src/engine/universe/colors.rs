//! A field, or what a model's `color` gives, as a colour for each block of a view.

use super::Universe;
use crate::base::random::derive;
use crate::base::{Cancel, Rect, Result, Viewport};
use crate::engine::access::scan;
use crate::engine::model::Observation;

/// Sets the draws of `color` apart from those of the passes.
const COLOR_OCCASION: u64 = u64::MAX;

/// The means of `N` numbers over each block of a view, for rows that come in order.
struct Means<'a, const N: usize, F> {
    view: Viewport,
    /// The cells that are in view.
    rect: Rect,
    colors: &'a mut [[u8; 3]],
    color_of: F,
    sums: Vec<[f64; N]>,
    rows_added: u32,
}

impl<const N: usize, F: Fn([f64; N]) -> [u8; 3]> Means<'_, N, F> {
    /// `value` gives the numbers at an x. `next` is the row that follows, if any does.
    fn add(&mut self, y: i64, next: i64, value: impl Fn(usize) -> [f64; N]) {
        let (Viewport { shift, columns, .. }, left, right) =
            (self.view, self.rect.x, self.rect.right());
        let start = ((y >> shift) - self.view.y) as usize * columns
            + ((left >> shift) - self.view.x) as usize;
        if shift == 0 {
            return self.colors[start..]
                .iter_mut()
                .zip(left..right)
                .for_each(|(color, x)| *color = (self.color_of)(value(x as usize)));
        }
        let cells_of = |block: i64| {
            (block << shift).max(left) as usize..((block + 1) << shift).min(right) as usize
        };
        let blocks = left >> shift..=(right - 1) >> shift;
        for (sums, block) in self.sums.iter_mut().zip(blocks.clone()) {
            cells_of(block)
                .for_each(|x| sums.iter_mut().zip(value(x)).for_each(|(sum, value)| *sum += value));
        }
        self.rows_added += 1;
        if next >> shift != y >> shift || next >= self.rect.bottom() {
            let rows = f64::from(std::mem::take(&mut self.rows_added));
            for ((color, sums), block) in
                self.colors[start..].iter_mut().zip(&mut self.sums).zip(blocks)
            {
                *color = (self.color_of)(
                    std::mem::replace(sums, [0.0; N])
                        .map(|sum| sum / (rows * cells_of(block).len() as f64)),
                );
            }
        }
    }
}

impl Universe {
    /// In row order; `None` if the states are to be shown. `chosen` is a layer that the user asks
    /// for. Zoomed far out, a block's mean is that of some of its rows.
    pub(crate) fn colors(
        &self,
        view: Viewport,
        chosen: Option<usize>,
    ) -> Result<Option<Vec<[u8; 3]>>> {
        let Some((model, engine)) = self.rule().model().zip(self.engine.as_model()) else {
            return Ok(None);
        };
        let chosen = chosen.filter(|&layer| layer < model.layers());
        let (layer, function) =
            (chosen.unwrap_or(model.shown), model.color.as_ref().filter(|_| chosen.is_none()));
        let (rect, step) = (
            view.rect().intersect(self.grid().rect()),
            scan::sampling_step(view, self.grid().rect().height),
        );
        let rows = Vec::from_iter(scan::rows_of(rect, step).filter(|_| !rect.is_empty()));
        let mut colors = Vec::new();
        if let Some(pass) = function {
            colors.resize(view.columns * view.rows, [0; 3]);
            let color_of = |means: [f64; 3]| means.map(|share| (share * 255.0 + 0.5) as u8);
            let mut means = Means {
                view,
                rect,
                colors: &mut colors,
                color_of,
                sums: vec![[0.0; 3]; view.columns],
                rows_added: 0,
            };
            let observation = Observation {
                pass,
                results: 3,
                seed: derive(self.settings().seed, &[COLOR_OCCASION]),
                rows: &rows,
                cancel: &Cancel::new(),
            };
            engine.observe(&observation, self.generation.wrapping_u64(), &mut |y, parts| {
                means.add(y, y + step as i64, |x| {
                    [0, 1, 2].map(|part| parts[part][x].clamp(0.0, 1.0))
                });
            })?;
        } else if let Some(field) = model.field(layer) {
            colors.resize(view.columns * view.rows, model.colormap[0]);
            let ([low, high], colormap) = (field.scale, &*model.colormap);
            let levels = 256.0 / (high - low);
            let color_of = |[mean]: [f64; 1]| colormap[usize::from(((mean - low) * levels) as u8)];
            let mut means = Means {
                view,
                rect,
                colors: &mut colors,
                color_of,
                sums: vec![[0.0]; view.columns],
                rows_added: 0,
            };
            rows.iter().for_each(|&y| {
                self.field_row(layer, y, |row| {
                    means.add(y, y + step as i64, |x| [field.number(row[x])])
                })
            });
        }
        Ok((function.is_some() || layer > 0).then_some(colors))
    }
}
