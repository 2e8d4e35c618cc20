//! The starting board: a soup, a pattern and seeding scripts, in that order.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::base::{Cancel, Error, Grid, Rect, Result};
use crate::experiment::load::PatternFile;
use crate::experiment::resolve::Seeding;
use crate::experiment::spec::Fingerprint;
use crate::experiment::wording::{describe, size_of};
use crate::experiment::{Experiment, interrupted};
use crate::pattern::{Board, Pattern};
use crate::script::Hook;

/// How many rows are read at a time to take a board's fingerprint.
const STRIP_ROWS: u64 = 512;

impl Experiment {
    /// Fills the empty universe, and takes the fingerprint that a reload compares.
    pub(in crate::experiment) fn seed_board(
        &mut self,
        seeding: Seeding,
        cancel: &Cancel,
    ) -> Result<()> {
        let mut fingerprint = DefaultHasher::new();
        let Seeding { density, mut pattern, scripts } = seeding;
        let is_saved = pattern.as_ref().is_some_and(PatternFile::is_saved);
        if is_saved {
            self.set_up_again(&scripts, cancel)?;
        } else if let Some(density) = density {
            self.universe.randomize(self.spec.area, density, self.spec.seed)?;
        } else if self.universe.rule().is_a_line() && pattern.is_none() && scripts.is_empty() {
            self.universe.set(self.spec.area.width as i64 / 2, 0, 1)?;
        }
        self.spec.is_a_lone_pattern =
            pattern.is_some() && !is_saved && density.is_none() && scripts.is_empty();
        if let Some(file) = &mut pattern {
            let placed = match file.board.take() {
                Some(board) => {
                    self.place_board(board).map(|()| file.source.bytes.hash(&mut fingerprint))
                }
                None => self.place(file, is_saved || density.is_none(), &mut fingerprint),
            };
            placed.map_err(|error| file.blame(error))?;
        }
        if is_saved || scripts.is_empty() {
            density.map(f64::to_bits).hash(&mut fingerprint);
        } else {
            scripts.iter().try_for_each(|&index| self.run_seed(index, cancel))?;
            if pattern.is_some_and(|file| file.pattern.is_tree()) {
                scripts.iter().for_each(|&index| {
                    self.plugins.scripts[index].source.bytes.hash(&mut fingerprint)
                });
            } else if self.universe.rule().has_states() {
                self.hash_cells(&mut fingerprint);
            }
        }
        if is_saved {
            self.load_saved_fields()?;
        }
        let fields = self.universe.rule().fields().iter().zip(1..);
        let fields = fields
            .map(|(field, layer)| (field.name.clone(), self.universe.field_fingerprint(layer)))
            .collect();
        self.spec.fingerprint = Fingerprint { states: fingerprint.finish(), fields };
        if is_saved {
            self.resume_hooks();
        } else {
            self.owe_hooks(|_| false);
        }
        Ok(())
    }

    fn place(
        &mut self,
        file: &PatternFile,
        alone: bool,
        fingerprint: &mut DefaultHasher,
    ) -> Result<()> {
        let (grid, limit) = (self.universe.frame(), self.universe.settings().memory_limit());
        let (mut placed, is_a_line) = (file.placed(grid)?, self.universe.rule().is_a_line());
        // Only the file of a run on the same grid says where the newest row is.
        let is_history =
            is_a_line && file.grid == Some(grid) && !placed.generation().is_zero() && alone;
        if let Some(cells) = placed.bbox().filter(|_| is_a_line && !is_history) {
            if cells.height > 1 {
                let error = Error::new(format!(
                    "a rule in one dimension starts from a pattern of one row, not {}",
                    cells.height
                ));
                return Err(error.help("a saved history goes on only with the grid that it names"));
            }
            placed = placed.translated(0, -cells.y)?;
        }
        if alone && is_history == is_a_line {
            self.universe.load(&placed)?;
        } else {
            self.universe.overlay(&*placed.flatten(limit)?)?;
        }
        self.universe.set_generation(file.pattern.generation().clone());
        if placed.is_tree() {
            file.source.bytes.hash(fingerprint);
        } else {
            (placed.flatten(limit)?, file.pattern.generation()).hash(fingerprint);
        }
        if let Some(cells) = placed.bbox().filter(|_| !is_a_line) {
            self.spec.first_view = if alone {
                view_around(cells, self.spec.area, grid)
            } else {
                self.spec.area.union(cells)
            };
        }
        self.spec.description = Some(Pattern::default().with_description_of(&file.pattern));
        Ok(())
    }

    /// In the middle of each finite side.
    fn place_board(&mut self, board: Board) -> Result<()> {
        let (grid, [width, height]) = (self.universe.grid(), board.size.map(|side| side as u64));
        if self.universe.rule().is_a_line() && height > 1 {
            return Err(Error::new(format!(
                "a rule in one dimension starts from an array of one row, not {height}"
            )));
        } else if width > grid.rect().width || height > grid.rect().height {
            let error = Error::new(format!(
                "the board does not fit {}: it needs {width}x{height}",
                describe(grid)
            ));
            return Err(error.help("without `--dims` or DIMS, the grid has its size"));
        }
        let start = |side: Option<u64>, own| side.map_or(0, |side| side / 2 - own / 2) as i64;
        let (cells, fields) = board.at(start(grid.width(), width), start(grid.height(), height));
        self.universe.overlay(&cells)?;
        self.universe.write_fields(&fields);
        if grid.dims().is_none() {
            self.spec.first_view = view_around(fields.rect, self.spec.area, grid);
        }
        Ok(())
    }

    pub(super) fn run_seed(&mut self, index: usize, cancel: &Cancel) -> Result<()> {
        let script = &mut self.plugins.scripts[index];
        script.seed_params = Some(script.plugin.exact_params()?);
        if self.call(index, Hook::Seed, cancel)? { Ok(()) } else { Err(interrupted()) }
    }

    fn hash_cells(&self, fingerprint: &mut DefaultHasher) {
        match self.universe.grid().dims() {
            Some((width, height)) => {
                for y in (0..height).step_by(STRIP_ROWS as usize) {
                    self.universe.read(Rect::new(0, y as i64, width, STRIP_ROWS)).hash(fingerprint);
                }
            }
            None => self.universe.read(Rect::EVERYTHING).hash(fingerprint),
        }
    }
}

/// Along an infinite side: as long as `area`, or long enough for `cells`, and centred on them.
fn view_around(cells: Rect, area: Rect, grid: Grid) -> Rect {
    let cells = cells.grown(cells.width.max(cells.height) / 20);
    let along = |side: u64, start: i64, length: u64, least: u64| match side {
        0 => (start - (least.saturating_sub(length) / 2) as i64, length.max(least)),
        _ => (0, side),
    };
    let (x, width) = along(size_of(grid).0, cells.x, cells.width, area.width);
    let (y, height) = along(size_of(grid).1, cells.y, cells.height, area.height);
    Rect::new(x, y, width, height).intersect(Rect::EVERYTHING)
}
