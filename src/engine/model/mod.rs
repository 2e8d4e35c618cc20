//! The engine for models: a finite grid with fields, passes, kernels or an edge.

mod board;
mod convolve;
mod generation;
mod observe;
mod plane;
mod stage;
mod sweep;
mod tour;

use std::cell::{Ref, RefCell};
use std::sync::Arc;

use super::Engine;
use super::access::bytes::ByteRows;
use crate::base::{Cancel, Count, EngineKind, Grid, Rect, Result, Settings, memory};
use crate::kernel::planes_for;
use crate::rule::{Model, Rule, Site};
use crate::simd::Backend;
use board::Board;
use generation::Passes;
pub(crate) use observe::Observation;
use stage::Stage;

pub(super) struct ModelGrid {
    /// Looking at it may have to fill its margins.
    board: RefCell<Board>,
    settings: Settings,
    backend: Backend,
    /// The memory that the limit leaves beside the planes.
    room: u64,
    passes: Passes,
    /// For the functions that it was lately asked to apply or to look with.
    others: RefCell<Vec<Stage>>,
}

impl ModelGrid {
    /// `grid` must be finite.
    pub fn new(model: &Arc<Model>, grid: Grid, settings: Settings) -> Result<ModelGrid> {
        // A generation is kept until the next is whole, and passes may need one in between.
        let writers = |layer| {
            model
                .passes
                .iter()
                .filter(|pass| pass.formula.as_ref().is_none_or(|formula| formula.changes(layer)))
                .count()
        };
        let bytes = (0..model.layers())
            .map(|layer| Board::bytes(model, grid, layer) * (1 + writers(layer).min(2) as u128))
            .sum();
        memory::check(bytes, settings.memory_limit(), || {
            format!("a grid of {}x{} for this rule", grid.rect().width, grid.rect().height)
        })?;
        let mut engine = ModelGrid {
            board: RefCell::new(Board::new(model, grid)?),
            backend: Backend::new(settings.simd)?,
            room: settings.memory_limit() - bytes as u64,
            passes: Passes::default(),
            others: RefCell::default(),
            settings,
        };
        engine.compile()?;
        Ok(engine)
    }

    fn runs_kernels(&self) -> bool {
        !matches!(self.settings.engine, EngineKind::Script | EngineKind::Reference)
    }

    /// The bits of a field in one row.
    pub fn row(&self, layer: usize, y: i64) -> Ref<'_, [u64]> {
        Ref::map(self.board.borrow(), |board| board.cells(layer, y))
    }

    /// Changes a field in `length` cells from (`x`, `y`) on.
    pub fn change(
        &mut self,
        layer: usize,
        (x, y): (i64, i64),
        length: usize,
        write: impl FnOnce(&mut [u64]),
    ) {
        self.board.get_mut().change(layer, (x, y), length, write);
    }

    /// Calls `look` with the cell as the first pass sees it.
    pub fn with_site<T>(
        &self,
        x: i64,
        y: i64,
        generation: u64,
        look: impl FnOnce(&dyn Site) -> T,
    ) -> T {
        look(
            tour::Visitor::new(&self.board.borrow(), self.settings.seed, generation, None).at(x, y),
        )
    }
}

impl Engine for ModelGrid {
    fn kind(&self) -> EngineKind {
        let model = &self.board.borrow().model;
        match self.settings.engine {
            _ if model.formulas().count() < model.passes.len() => EngineKind::Script,
            EngineKind::Auto => EngineKind::Dense,
            kind => kind,
        }
    }

    fn kernel(&self) -> String {
        let Some(first) = self.passes.stages().next() else {
            return if self.kind() == EngineKind::Reference {
                "one cell at a time"
            } else {
                "Lua, cell by cell"
            }
            .into();
        };
        let mut methods = Vec::from_iter(self.passes.stages().flat_map(Stage::methods));
        methods.sort_unstable();
        methods.dedup();
        let convolving = if methods.is_empty() {
            String::new()
        } else {
            format!("; convolution: {}", methods.join(", "))
        };
        format!("{}, {}{convolving}", first.describe(), self.backend.simd().name())
    }

    fn advance(&mut self, generation: &mut Count, target: &Count, cancel: &Cancel) -> Result<()> {
        while *generation < *target && !cancel.is_cancelled() {
            let most = target.saturating_sub(generation).saturating_u64();
            *generation += self.step(generation.wrapping_u64(), most, cancel)?;
        }
        Ok(())
    }

    fn retune(&mut self, rule: &Rule) -> bool {
        let own = &mut self.board.get_mut().model;
        let has_the_board = |model: &&Arc<Model>| {
            (model.states, model.range(), &model.fields, &model.edge)
                == (own.states, own.range(), &own.fields, &own.edge)
        };
        let Some(model) = rule.model().filter(has_the_board) else { return false };
        let before = std::mem::replace(own, Arc::clone(model));
        self.compile().inspect_err(|_| self.board.get_mut().model = before).is_ok()
    }

    fn as_model(&self) -> Option<&ModelGrid> {
        Some(self)
    }

    fn as_model_mut(&mut self) -> Option<&mut ModelGrid> {
        Some(self)
    }
}

/// Without states, the shown field stands in for them: it is set to a state's number, and is read
/// as state 1 wherever it is not 0.
impl ByteRows for ModelGrid {
    fn rect(&self) -> Rect {
        self.board.borrow().grid.rect()
    }

    fn planes(&self) -> usize {
        planes_for(self.board.borrow().model.states.max(2))
    }

    fn states<T>(&self, x: i64, y: i64, length: usize, read: impl FnOnce(&[u8]) -> T) -> T {
        let board = self.board.borrow();
        if board.model.has_states() {
            return read(&board.cells(0, y)[x as usize..][..length]);
        }
        // The sign of a float does not keep it from being 0.
        let (shown, values) =
            (board.model.shown, &board.cells::<u64>(board.model.shown, y)[x as usize..][..length]);
        let mask = u64::MAX >> u32::from(!board.model.is_whole(shown));
        read(&smallvec::SmallVec::<[u8; 64]>::from_iter(
            values.iter().map(|bits| u8::from(bits & mask != 0)),
        ))
    }

    fn set_states(&mut self, x: i64, y: i64, length: usize, write: impl FnOnce(&mut [u8])) {
        const UNSET: u8 = u8::MAX;
        let board = self.board.get_mut();
        let (model, mut states) = (Arc::clone(&board.model), smallvec::SmallVec::<[u8; 64]>::new());
        let Some(field) = model.field(model.shown).filter(|_| !model.has_states()) else {
            return board.change(0, (x, y), length, write);
        };
        states.resize(length, UNSET);
        write(&mut states);
        board.change(model.shown, (x, y), length, |values: &mut [u64]| {
            values
                .iter_mut()
                .zip(states)
                .filter(|&(_, state)| state != UNSET)
                .for_each(|(value, state)| *value = field.nearest(state.into()));
        });
    }
}
