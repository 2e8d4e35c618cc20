//! A board under a rule.

mod arrays;
mod colors;
mod fields;
mod history;
mod totals;

use super::auto::Chooser;
use super::factory::Factory;
use super::{Engine, soup};
use crate::base::{
    Cancel, Count, EngineKind, Error, ErrorKind, Grid, Rect, Result, Sample, Settings, Viewport,
    memory,
};
use crate::cells::{Cells, TILE};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// Cells on a grid, a rule, and the engine that applies it.
///
/// ```
/// use rulelab::{Grid, Rule, Settings, Universe};
///
/// let mut universe = Universe::new(Rule::conway(), Grid::UNBOUNDED, Settings::default())?;
/// universe.load(&"b2o$2o$bo!".parse()?)?;
/// universe.advance(1103)?;
/// assert_eq!(universe.population(), 116);
/// # Ok::<(), rulelab::Error>(())
/// ```
pub struct Universe {
    factory: Factory,
    generation: Count,
    engine: Box<dyn Engine>,
    /// `None` unless the engine is `auto` and there is a choice.
    chooser: Option<Chooser>,
}

impl Universe {
    /// An empty universe at generation 0. It is an error if the rule, grid and engine do not go
    /// together, or the grid needs more than the memory limit. Under a rule in one dimension the cells
    /// are one row, and the height of `grid` is the number of generations that it remembers.
    pub fn new(rule: Rule, grid: Grid, settings: Settings) -> Result<Universe> {
        Universe::with_factory(Factory::new(rule, grid, settings)?)
    }

    pub(super) fn with_factory(factory: Factory) -> Result<Universe> {
        let engine = factory.first_engine()?;
        Ok(Universe {
            chooser: Chooser::new(&factory, engine.kind()),
            factory,
            generation: Count::default(),
            engine,
        })
    }

    /// The same cells and generation under another rule, grid or settings, if they can exist there.
    pub(crate) fn rebuilt(&self, rule: Rule, grid: Grid, settings: Settings) -> Result<Universe> {
        let mut rebuilt = Universe::new(rule, grid, settings)?;
        rebuilt.generation = self.generation.clone();
        rebuilt.load(&self.to_pattern())?;
        Ok(rebuilt)
    }

    /// Goes on under another rule. If the cells cannot, nothing changes.
    pub(crate) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let is_alike = rule.states() == self.rule().states()
            && rule.is_compiled() == self.rule().is_compiled()
            && !self.settings().hides_background;
        if !is_alike || !self.engine.retune(&rule) {
            *self = self.rebuilt(rule, self.frame(), self.settings())?;
        } else {
            self.factory.retune(rule);
            // Tiles may no longer suit the rule, or may now.
            self.chooser = Chooser::new(&self.factory, self.engine.kind());
        }
        Ok(())
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.factory.rule
    }

    /// The rule for the cells as they are kept, which differs if the background is hidden.
    pub(crate) fn running_rule(&self) -> &Rule {
        &self.factory.running
    }

    /// Whether the cells kept are those that differ from a background which comes alive.
    pub(crate) fn hides_background(&self) -> bool {
        !self.rule().leaves_empty_space_empty() && self.running_rule().leaves_empty_space_empty()
    }

    /// The grid.
    pub fn grid(&self) -> Grid {
        self.factory.grid
    }

    pub(crate) fn settings(&self) -> Settings {
        self.factory.settings
    }

    /// The engine that is running now; never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.engine.kind()
    }

    /// Which kernel runs, in a few words for the user.
    pub(crate) fn kernel(&self) -> String {
        self.engine.kernel()
    }

    /// The present generation.
    pub fn generation(&self) -> &Count {
        &self.generation
    }

    pub(crate) fn set_generation(&mut self, generation: Count) {
        self.generation = generation;
    }

    /// Runs this many more generations.
    pub fn advance(&mut self, generations: impl Into<Count>) -> Result<()> {
        self.advance_to(&(&self.generation + &generations.into()), &Cancel::new())
    }

    /// Runs up to generation `target`, or until `cancel` is raised. Afterwards, even after an
    /// error, the cells are those of [`generation`](Self::generation).
    pub fn advance_to(&mut self, target: &Count, cancel: &Cancel) -> Result<()> {
        let outcome = match &mut self.chooser {
            Some(chooser) => chooser.advance(
                &self.factory,
                &mut self.engine,
                &mut self.generation,
                target,
                cancel,
            ),
            None => self.engine.advance(&mut self.generation, target, cancel),
        };
        outcome.or_else(
            |error| if error.kind() == ErrorKind::Interrupted { Ok(()) } else { Err(error) },
        )
    }

    /// A cell's state; 0 outside the grid.
    pub fn get(&self, x: i64, y: i64) -> u8 {
        if self.factory.grid.rect().contains(x, y) { self.engine.get(x, y) } else { 0 }
    }

    /// Sets a cell's state. It is an error if the grid lacks the cell, or the rule the state.
    pub fn set(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.check(Some(Rect::new(x, y, 1, 1)), state)?;
        if state != 0 {
            self.engine.check_room(&Cells::default())?;
        }
        self.engine.set(x, y, state);
        Ok(())
    }

    /// Puts every cell in state 0, and every field at its first value. The generation stays.
    pub fn clear(&mut self) {
        self.engine.erase(self.factory.grid.rect());
        self.reset_fields(self.factory.grid.rect());
    }

    /// Puts every cell of `rect`, which must lie inside the grid, in `state`.
    pub fn fill(&mut self, rect: Rect, state: u8) -> Result<()> {
        self.check(Some(rect), state)?;
        if state == 0 {
            self.erase(rect);
            return Ok(());
        }
        self.paint(rect, |band| {
            let mut cells = Cells::default();
            (band.y..band.bottom()).for_each(|y| cells.set_run(band.x, y, band.width, state));
            cells
        })
    }

    /// Replaces `rect` with a soup in which each cell is in state 1 with probability `density`.
    /// The soup depends only on `seed`, `density` and the rectangle's size, in every release.
    pub fn randomize(&mut self, rect: Rect, density: f64, seed: u64) -> Result<()> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::new(format!("a density is from 0 to 1, not {density}")));
        }
        self.check(Some(rect), 1)?;
        self.paint(rect, |band| soup::rows(band, band.y.abs_diff(rect.y), density, seed))
    }

    /// Replaces all cells with the pattern's, where they stand. Its rule and generation are ignored,
    /// except that in one dimension its rows are the history that ends at its generation.
    pub fn load(&mut self, pattern: &Pattern) -> Result<()> {
        if self.rule().is_a_line() {
            self.load_history(pattern)
        } else {
            self.load_present(pattern)
        }
    }

    pub(crate) fn load_present(&mut self, pattern: &Pattern) -> Result<()> {
        self.check(pattern.bbox(), pattern.highest_state())?;
        let suits_hashlife = self
            .chooser
            .as_ref()
            .is_some_and(|chooser| chooser.starts_on_hashlife(&self.factory, pattern));
        if suits_hashlife || self.factory.settings.engine == EngineKind::HashLife {
            self.engine = self.factory.hashlife(pattern)?;
            self.chooser.iter_mut().for_each(Chooser::start_on_specialist);
            return Ok(());
        }
        let cells = pattern.flatten(self.factory.settings.memory_limit())?;
        self.engine.check_room(&cells)?;
        self.clear();
        self.engine.overlay(&cells);
        pattern.fields().into_iter().for_each(|values| self.write_fields(values));
        Ok(())
    }

    /// Copies the cells that are not in state 0 over the board; all of them or none.
    pub(crate) fn overlay(&mut self, cells: &Cells) -> Result<()> {
        self.check(cells.bbox(), cells.highest_state())?;
        self.engine.check_room(cells)?;
        self.engine.overlay(cells);
        Ok(())
    }

    /// Replaces `rect` with what was [`read`](Self::read) there. They fitted then, so the memory
    /// limit is not asked.
    pub(crate) fn put_back(&mut self, rect: Rect, cells: &Cells) {
        self.erase(rect.intersect(self.grid().rect()));
        self.engine.overlay(cells);
    }

    /// The same for one cell of the grid.
    pub(crate) fn put_back_cell(&mut self, x: i64, y: i64, state: u8) {
        self.engine.set(x, y, state);
    }

    /// The cells inside `rect`.
    pub(crate) fn read(&self, rect: Rect) -> Cells {
        self.engine.read(rect.intersect(self.factory.grid.rect()))
    }

    /// All the cells, where they stand. In one dimension it is the history, oldest at the top.
    pub fn to_pattern(&self) -> Pattern {
        let cells = self.shown(Universe::present);
        if self.rule().is_a_line() { cells.with_generation(self.generation.clone()) } else { cells }
    }

    pub(crate) fn present(&self) -> Pattern {
        let states =
            if self.rule().has_states() { self.engine.export() } else { Pattern::default() };
        states.with_fields(self.read_fields(self.grid().rect()))
    }

    /// The number of cells that are not in state 0. Under a rule that has only fields, a cell is in
    /// state 1 wherever the field that is shown is not 0.
    pub fn population(&self) -> Count {
        self.engine.population()
    }

    /// The number of cells in `state`; `None` if that is infinite.
    pub fn count(&self, state: u8) -> Option<Count> {
        match state {
            0 => self.factory.grid.dims().map(|(width, height)| {
                Count::from(width * height).saturating_sub(&self.population())
            }),
            _ if u16::from(state) >= self.factory.rule.states() => Some(Count::default()),
            _ if self.factory.rule.states() == 2 => Some(self.population()),
            _ => Some(self.engine.count(state)),
        }
    }

    /// The smallest rectangle around the cells that are not in state 0.
    pub fn bbox(&self) -> Option<Rect> {
        self.engine.bbox()
    }

    /// An error if some cells are too far out to have coordinates, so that no array can hold them.
    pub fn check_reach(&self) -> Result<()> {
        if self.engine.is_addressable() { Ok(()) } else { Err(crate::cells::out_of_reach()) }
    }

    /// One sample for each block of `view`, in row order, at a cost set by their number. Zoomed
    /// far out, densities may be estimates.
    pub(crate) fn sample(&self, view: Viewport, samples: &mut Vec<Sample>) {
        samples.clear();
        samples.resize(view.columns * view.rows, Sample::default());
        self.engine.sample(view, samples);
    }

    /// A hash of the cells, comparable with others only while the engine stays the same.
    pub(crate) fn fingerprint(&self) -> u64 {
        let fields = 1..=self.rule().fields().len();
        fields
            .map(|layer| self.field_fingerprint(layer))
            .fold(self.engine.fingerprint(), super::fold_hash)
    }

    fn erase(&mut self, rect: Rect) {
        if !rect.is_empty() {
            self.engine.erase(rect);
        }
    }

    /// Replaces `rect` with what `cells_of` gives, a row of tiles at a time to spare memory.
    fn paint(&mut self, rect: Rect, cells_of: impl Fn(Rect) -> Cells) -> Result<()> {
        if rect.is_empty() {
            return Ok(());
        }
        if !matches!(self.engine(), EngineKind::Dense | EngineKind::Script) {
            let covered =
                u128::from(rect.width.max(TILE as u64)) * u128::from(rect.height.max(TILE as u64));
            memory::check(covered / 2, self.factory.settings.memory_limit(), || {
                format!("an area of {}x{}", rect.width, rect.height)
            })?;
        }
        self.erase(rect);
        for top in (rect.y & -(TILE as i64)..rect.bottom()).step_by(TILE) {
            let cells = cells_of(rect.intersect(Rect::new(rect.x, top, rect.width, TILE as u64)));
            self.engine.check_room(&cells)?;
            self.engine.overlay(&cells);
        }
        Ok(())
    }

    fn check(&self, area: Option<Rect>, state: u8) -> Result<()> {
        let states = self.factory.rule.states();
        if u16::from(state) >= states {
            return Err(Error::new(format!(
                "there is no state {state}: the rule has states 0 to {}",
                states - 1
            )));
        }
        match area {
            Some(Rect { x, y, width, height })
                if !self.factory.grid.rect().encloses(Rect::new(x, y, width, height)) =>
            {
                Err(Error::new(format!(
                    "{width}x{height} cells at ({x}, {y}) do not fit inside the grid"
                )))
            }
            _ => Ok(()),
        }
    }
}
