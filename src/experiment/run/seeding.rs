//! The starting board: a soup, a pattern and seeding scripts, in that order.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::base::{Cancel, Error, Grid, Rect, Result};
use crate::config::{Given, Origin};
use crate::experiment::load::{Chosen, Loader};
use crate::experiment::resolve::shape::{describe, size_of};
use crate::experiment::{Experiment, interrupted};
use crate::files::Source;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::script::Hook;

/// How many rows are read at a time to take a board's fingerprint.
const STRIP_ROWS: u64 = 512;

pub(crate) struct Seeding {
    pub density: Option<f64>,
    pub pattern: Option<PatternFile>,
    /// The scripts whose `seed` runs.
    pub scripts: Vec<usize>,
}

/// A pattern, and what its header asks for.
pub(crate) struct PatternFile {
    pattern: Pattern,
    source: Source,
    /// Where it stands in a config, if it is the board of a saved experiment.
    saved_at: Option<Origin>,
    /// The header's rule, without its suffix.
    rule_text: Option<String>,
    /// The grid that the suffix names.
    pub grid: Option<Grid>,
    pub by_option: bool,
}

impl PatternFile {
    pub fn read(source: Source, by_option: bool) -> Result<PatternFile> {
        let path = source.path().to_owned();
        Self::parse(source, by_option).map_err(|error| error.in_file(path))
    }

    pub fn saved(board: &Given<String>) -> Result<PatternFile> {
        let source = Source::new(board.origin.location().clone(), board.value.clone().into_bytes());
        let file = Self::parse(source, false).map_err(|error| board.origin.blame(error))?;
        Ok(PatternFile { saved_at: Some(board.origin.clone()), ..file })
    }

    fn parse(source: Source, by_option: bool) -> Result<PatternFile> {
        let pattern = Pattern::from_bytes(&source.bytes)?;
        let header = pattern
            .rule_source()
            .map(|quote| Grid::split_suffix(&quote.text).map_err(|error| quote.locate(error)));
        let (text, grid) = header.transpose()?.unwrap_or_default();
        let rule_text = Some(text.to_owned()).filter(|text| !text.is_empty());
        Ok(PatternFile { pattern, source, saved_at: None, rule_text, grid, by_option })
    }

    fn blame(&self, error: Error) -> Error {
        match &self.saved_at {
            Some(origin) => origin.blame(error),
            None => error.in_file(self.source.path()),
        }
    }

    /// The rule that the header names, or that the file holds.
    pub fn rule(&self, loader: &mut Loader) -> Result<Option<Chosen>> {
        let text = self.rule_text.as_deref().unwrap_or_default();
        if let Some(rule) = self.embedded_rule(text)? {
            let name = rule.name().unwrap_or(text).to_owned();
            return Ok(Some(Chosen::plain(rule, &name)));
        }
        let Some(quote) = self.pattern.rule_source().filter(|_| !text.is_empty()) else {
            return Ok(None);
        };
        let chosen = loader.rule(text, &self.source.location, self.by_option);
        chosen.map(Some).map_err(|error| self.blame(quote.locate(error)))
    }

    /// The file's own `@RULE`, if it has that `name`, or the name is empty.
    pub fn embedded_rule(&self, name: &str) -> Result<Option<Rule>> {
        let is_named = |text: &str| {
            text.split_whitespace().nth(1).is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        let quote =
            self.pattern.embedded_rule().filter(|quote| name.is_empty() || is_named(&quote.text));
        quote
            .map(|quote| {
                Rule::from_rule_file(&quote.text).map_err(|error| self.blame(quote.locate(error)))
            })
            .transpose()
    }

    /// What the reader assumed, and what in the header was overridden.
    pub fn notices(&self, chosen: &Chosen, grid: Grid) -> Vec<String> {
        let mut notices = self.pattern.notices().to_vec();
        if let Some(text) = &self.rule_text {
            let names = [
                Some(chosen.text.clone()),
                chosen.source.as_ref().map(crate::experiment::load::stem),
                chosen.rule.name().map(str::to_owned),
            ];
            let is_same = names.iter().flatten().any(|name| name.eq_ignore_ascii_case(text))
                || Rule::parse(text).is_ok_and(|rule| rule.label() == chosen.rule.label());
            if !is_same {
                notices.push(format!(
                    "its header names the rule {text}, but {} overrides it",
                    chosen.rule.label()
                ));
            }
        }
        if let Some(named) = self.grid.filter(|&named| named != grid) {
            notices.push(format!(
                "its header names {}, but {} overrides it",
                describe(named),
                describe(grid)
            ));
        }
        notices.iter().map(|notice| format!("{}: {notice}", self.source.path().display())).collect()
    }

    /// The cells where they belong on `grid`. Files count from the middle of a grid, as Golly does.
    fn placed(&self, grid: Grid) -> Result<Pattern> {
        let Some(cells) = self.pattern.bbox().filter(|_| grid != Grid::UNBOUNDED) else {
            return Ok(self.pattern.clone());
        };
        let ((left, top), whole) = (grid.golly_origin(), grid.rect());
        let (dx, dy) = match self.pattern.frame() {
            None => (-left, -top),
            Some(frame) if frame.width > whole.width || frame.height > whole.height => (0, 0),
            Some(frame) => (-left - (frame.width / 2) as i64, -top - (frame.height / 2) as i64),
        };
        if whole.encloses(Rect::new(cells.x + dx, cells.y + dy, cells.width, cells.height)) {
            return self.pattern.translated(dx, dy);
        }
        let around_middle = |low: i64, high: i64| (-2 * low).max(2 * high - 1);
        let (width, height) = match self.pattern.frame() {
            None => (around_middle(cells.x, cells.right()), around_middle(cells.y, cells.bottom())),
            Some(_) => (cells.right(), cells.bottom()),
        };
        let mut error = Error::new(format!(
            "the pattern does not fit {}: it needs {width}x{height}",
            describe(grid)
        ));
        if (width as u64, height as u64) != (cells.width, cells.height) {
            let Rect { x, y, width, height } = cells;
            error = error.help(format!(
                "its cells span {width}x{height}, and the file puts them at ({x}, {y})"
            ));
        }
        Err(error.help(format!("use `--dims {width}x{height}` or more, or `--topology unbounded`")))
    }
}

impl Experiment {
    /// Fills the empty universe, and takes the fingerprint that a reload compares.
    pub(crate) fn seed_board(&mut self, seeding: Seeding, cancel: &Cancel) -> Result<()> {
        let mut fingerprint = DefaultHasher::new();
        let Seeding { density, pattern, scripts } = seeding;
        let is_saved = pattern.as_ref().is_some_and(|file| file.saved_at.is_some());
        if is_saved {
            // Their cells are replaced, but their other functions may need the variables they set up.
            let goes_on = |&index: &usize| {
                let plugin = &self.scripts[index].plugin;
                plugin.has_rule_function()
                    || plugin.has(Hook::OnGeneration)
                    || plugin.has(Hook::OnFinish)
            };
            let setting_up: Vec<usize> = scripts.iter().copied().filter(goes_on).collect();
            self.run_seed_hooks(&setting_up, cancel)?;
            (self.records, self.stop_requested) = Default::default();
        } else if let Some(density) = density {
            self.universe.randomize(self.area, density, self.seed)?;
        }
        if let Some(file) = &pattern {
            let alone = is_saved || density.is_none();
            self.place(file, alone, &mut fingerprint).map_err(|error| file.blame(error))?;
        }
        if is_saved || scripts.is_empty() {
            density.map(f64::to_bits).hash(&mut fingerprint);
        } else {
            self.run_seed_hooks(&scripts, cancel)?;
            if pattern.is_some_and(|file| file.pattern.is_tree()) {
                scripts
                    .iter()
                    .for_each(|&index| self.scripts[index].source.bytes.hash(&mut fingerprint));
            } else {
                self.hash_cells(&mut fingerprint);
            }
        }
        self.fingerprint = fingerprint.finish();
        // A saved board has been through this generation's hooks already.
        self.next_hook = (!is_saved).then_some(0);
        Ok(())
    }

    fn place(
        &mut self,
        file: &PatternFile,
        alone: bool,
        fingerprint: &mut DefaultHasher,
    ) -> Result<()> {
        let (grid, limit) = (self.universe.grid(), self.universe.settings().memory_limit());
        let placed = file.placed(grid)?;
        if alone {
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
        if let Some(cells) = placed.bbox() {
            self.first_view =
                if alone { view_around(cells, self.area, grid) } else { self.area.union(cells) };
        }
        self.description = Some(Pattern::default().with_description_of(&file.pattern));
        Ok(())
    }

    fn run_seed_hooks(&mut self, scripts: &[usize], cancel: &Cancel) -> Result<()> {
        for &index in scripts {
            if !self.call(index, Hook::Seed, cancel)? {
                return Err(interrupted());
            }
        }
        Ok(())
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
