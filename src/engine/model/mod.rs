//! The engine for models: a finite grid with fields, passes, kernels, an edge or an update scheme.

mod bits;
mod blocks;
mod board;
mod convolve;
mod generation;
mod in_place;
mod observe;
mod past;
mod plane;
mod schemes;
mod stage;
mod sweep;
mod tour;

use std::cell::{OnceCell, Ref, RefCell};
use std::sync::Arc;

use super::Engine;
use super::access::bytes::ByteRows;
use crate::base::{Cancel, Count, EngineKind, Grid, Rect, Result, Settings, memory};
use crate::kernel::planes_for;
use crate::rule::{Model, Rule, Site};
use crate::simd::Backend;
use crate::simd::scalar::Sheet;
use board::Board;
use generation::Passes;
pub(crate) use observe::Observation;
use past::Past;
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
    /// Room for a pass in place.
    sheet: Sheet,
    past: Past,
    /// How a long run goes on bit planes, if it does.
    bits: OnceCell<Option<bits::OnBits>>,
}

impl ModelGrid {
    /// `frame` must be finite. It is the grid, or for a line the rows that are shown.
    pub fn new(model: &Arc<Model>, frame: Grid, settings: Settings) -> Result<ModelGrid> {
        let Rect { width, height, .. } = frame.rect();
        let (grid, earlier_rows) =
            if model.is_a_line { (frame.resized(width, 1)?, height - 1) } else { (frame, 0) };
        let bytes_of = |layer| {
            // A generation is kept until the next is whole, and passes may need one in between.
            let writers = model.passes.iter().filter(|pass| pass.changes(layer)).count();
            let has_a_sheet = model.passes.iter().any(|pass| pass.update.is_in_place());
            let history = if model.is_a_line { 2 * Board::bytes(model, frame, layer) } else { 0 };
            Board::bytes(model, grid, layer)
                * (1 + writers.min(2) as u128 + u128::from(has_a_sheet))
                + history
        };
        let bytes = (0..model.layers()).map(bytes_of).sum();
        memory::check(bytes, settings.memory_limit(), || {
            format!("a grid of {width}x{height} for this rule")
        })?;
        let mut engine = ModelGrid {
            board: RefCell::new(Board::new(model, grid)?),
            backend: Backend::new(settings.simd)?,
            room: settings.memory_limit() - bytes as u64,
            passes: Passes::default(),
            others: RefCell::default(),
            sheet: Sheet::default(),
            past: Past::with_room(earlier_rows as usize),
            bits: OnceCell::new(),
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
        let mut ways =
            Vec::from_iter(self.passes.stages().map(|stage| stage.describe().to_owned()));
        ways.extend(self.passes.schemes.iter().flatten().map(schemes::Scheme::describe));
        ways.dedup();
        if ways.is_empty() {
            return if self.kind() == EngineKind::Reference {
                "one cell at a time"
            } else {
                "Lua, cell by cell"
            }
            .into();
        }
        let has_bits = self.bits.get_or_init(|| self.on_bits()).is_some();
        ways.extend(has_bits.then(|| "bit planes for long runs".into()));
        let mut methods = Vec::from_iter(self.passes.stages().flat_map(Stage::methods));
        methods.sort_unstable();
        methods.dedup();
        let convolving = if methods.is_empty() {
            String::new()
        } else {
            format!("; convolution: {}", methods.join(", "))
        };
        format!("{}, {}{convolving}", ways.join(" and "), self.backend.simd().name())
    }

    fn advance(&mut self, generation: &mut Count, target: &Count, cancel: &Cancel) -> Result<()> {
        while *generation < *target && !cancel.is_cancelled() {
            let most = target.saturating_sub(generation).saturating_u64();
            let now = generation.wrapping_u64();
            *generation += match self.run_on_bits(now, most, cancel)? {
                0 if self.past.room() > 0 => self.step_and_keep(now, cancel)?,
                0 => self.step(now, most, cancel)?,
                done => done,
            };
        }
        Ok(())
    }

    fn retune(&mut self, rule: &Rule) -> bool {
        let own = &mut self.board.get_mut().model;
        let has_the_board = |model: &&Arc<Model>| {
            (model.states, model.range(), &model.fields, &model.edge, model.is_a_line)
                == (own.states, own.range(), &own.fields, &own.edge, own.is_a_line)
        };
        let Some(model) = rule.model().filter(has_the_board) else { return false };
        let before = std::mem::replace(own, Arc::clone(model));
        self.bits.take();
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
