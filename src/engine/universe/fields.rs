//! Reading and changing a universe's fields, and applying functions to its cells.

use std::sync::Arc;

use super::Universe;
use crate::base::random::RowDraws;
use crate::base::{Cancel, EngineKind, Grid, Rect, Result, Settings, Topology};
use crate::cells::FieldValues;
use crate::engine::model::ModelGrid;
use crate::engine::{Edit, Snapshot, fold_hash};
use crate::rule::{Model, Offset, Pass, Place, Site, Surroundings, Update};

impl Universe {
    /// Calls `read` with the bits of a field, which is a layer from 1 on, in one row of the grid.
    pub(crate) fn field_row<T>(&self, layer: usize, y: i64, read: impl FnOnce(&[u64]) -> T) -> T {
        read(&self.engine.as_model().expect("a rule with fields has their engine").row(layer, y))
    }

    /// The bits of any layer at a cell of the grid.
    pub(crate) fn value(&self, layer: usize, x: i64, y: i64) -> u64 {
        if layer == 0 {
            self.get(x, y).into()
        } else {
            self.field_row(layer, y, |row| row[x as usize])
        }
    }

    /// Sets a field in the part of `rect` that is on the grid.
    pub(crate) fn fill_field(&mut self, layer: usize, rect: Rect, bits: u64) {
        let rect = rect.intersect(self.grid().rect());
        let Some(engine) = self.engine.as_model_mut().filter(|_| !rect.is_empty()) else { return };
        (rect.y..rect.bottom()).for_each(|y| {
            engine.change(layer, (rect.x, y), rect.width as usize, |values| values.fill(bits))
        });
    }

    pub(crate) fn reset_fields(&mut self, rect: Rect) {
        for layer in 1..=self.rule().fields().len() {
            self.fill_field(layer, rect, self.rule().fields()[layer - 1].first);
        }
    }

    /// `rect` must lie inside the grid. `None` if there are no fields.
    pub(crate) fn read_fields(&self, rect: Rect) -> Option<FieldValues> {
        let model = self.rule().model().filter(|model| !model.fields.is_empty())?;
        let read = |layer| {
            let mut values = Vec::with_capacity(rect.area() as usize);
            (rect.y..rect.bottom()).for_each(|y| {
                self.field_row(layer, y, |row| {
                    values.extend_from_slice(&row[rect.x as usize..][..rect.width as usize])
                })
            });
            values
        };
        Some(FieldValues {
            rect,
            fields: Arc::clone(&model.fields),
            values: (1..model.layers()).map(read).collect(),
        })
    }

    /// Takes those of the fields that the rule has too, as far as they are on the grid.
    pub(crate) fn write_fields(&mut self, given: &FieldValues) {
        let (rect, fields) =
            (given.rect.intersect(self.grid().rect()), self.rule().fields().to_vec());
        let Some(engine) = self.engine.as_model_mut().filter(|_| !rect.is_empty()) else { return };
        for (theirs, values) in given.fields.iter().zip(&given.values) {
            let Some((own, layer)) =
                fields.iter().zip(1..).find(|(own, _)| own.name == theirs.name)
            else {
                continue;
            };
            for y in rect.y..rect.bottom() {
                let row = &values[((y - given.rect.y) * given.rect.width as i64 + rect.x
                    - given.rect.x) as usize..];
                engine.change(layer, (rect.x, y), rect.width as usize, |cells| {
                    match own.is_whole == theirs.is_whole {
                        true => cells.copy_from_slice(&row[..cells.len()]),
                        false => cells
                            .iter_mut()
                            .zip(row)
                            .for_each(|(cell, &bits)| *cell = own.nearest(theirs.number(bits))),
                    }
                });
            }
        }
    }

    pub(crate) fn field_fingerprint(&self, layer: usize) -> u64 {
        // Side by side, so that no multiplication waits for the one before.
        let hash_of = |row: &[u64]| {
            let mut hashes = [0; 4];
            row.chunks(4).for_each(|four| {
                hashes.iter_mut().zip(four).for_each(|(hash, &bits)| *hash = fold_hash(*hash, bits))
            });
            hashes
        };
        (0..self.grid().rect().height as i64)
            .flat_map(|y| self.field_row(layer, y, hash_of))
            .fold(0, fold_hash)
    }

    /// Calls `look` with a cell as its rule sees it, or else with its block and its corner in that.
    pub(crate) fn with_site<T>(
        &self,
        x: i64,
        y: i64,
        look: impl FnOnce(&dyn Site, usize) -> T,
    ) -> T {
        let (grid, generation) = (self.grid(), self.generation.wrapping_u64());
        let first = self.rule().model().and_then(|model| model.passes.first());
        let has_blocks = first.is_some_and(|pass| pass.update == Update::Blocks);
        let [dx, dy] = [x, y].map(|along| (along ^ generation as i64) & i64::from(has_blocks));
        let (x, y) = grid.resolve(x - dx, y - dy).unwrap_or((x - dx, y - dy));
        let look = |site: &dyn Site| look(site, (dx + 2 * dy) as usize);
        if let Some(engine) = self.engine.as_model() {
            return engine.with_site(x, y, generation, look);
        }
        let state_at = |Offset { dx, dy }| {
            grid.resolve(x + i64::from(dx), y + i64::from(dy)).map_or(0, |(x, y)| self.get(x, y))
        };
        let draw = |number| RowDraws::new(self.settings().seed, generation, y, number).at(x);
        let place = Place::on(grid, x, y, generation);
        look(&Surroundings { state_at: &state_at, draw: &draw, place })
    }

    /// The cells of `area`, which starts at (0, 0), in the engine that can apply any function.
    pub(super) fn as_a_model(&self, area: Rect) -> Result<ModelGrid> {
        let grid = if self.grid().dims().is_some() {
            self.grid()
        } else {
            Grid::new(Topology::Plane, area.width, area.height)?
        };
        let engine = Some(self.settings().engine)
            .filter(|engine| matches!(engine, EngineKind::Script | EngineKind::Reference));
        let mut copy = ModelGrid::new(
            &Arc::new(Model::around(self.rule())),
            grid,
            Settings { engine: engine.unwrap_or_default(), ..self.settings() },
        )?;
        copy.overlay(&self.read(area));
        Ok(copy)
    }

    /// Applies a function once to every cell of a finite grid, or of `area` on an infinite one.
    pub(crate) fn map(
        &mut self,
        pass: &Pass,
        area: Rect,
        seed: u64,
        cancel: &Cancel,
    ) -> Result<()> {
        let generation = self.generation.wrapping_u64();
        if let Some(engine) = self.engine.as_model_mut() {
            return engine.map(pass, seed, generation, cancel);
        }
        let mut copy = self.as_a_model(area)?;
        copy.map(pass, seed, generation, cancel)?;
        self.erase(area);
        self.overlay(&copy.read(area))
    }
}
