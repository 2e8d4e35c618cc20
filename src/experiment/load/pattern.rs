//! A pattern file or a saved board, and what its header asks for.

use super::{LoadedRule, Loader};
use crate::base::{Error, Grid, Rect, Result};
use crate::config::{Config, Given, Origin, Precedence};
use crate::experiment::wording::describe;
use crate::files::{FileKind, Source};
use crate::pattern::{Board, Pattern, Raster, Reading};
use crate::render::Palette;
use crate::rule::Rule;

pub(in crate::experiment) struct PatternFile {
    pub pattern: Pattern,
    pub source: Source,
    /// An array or a picture, in which case the pattern is empty.
    raster: Option<Raster>,
    /// What that is under the rule, once the rule is known.
    pub board: Option<Board>,
    /// Where it stands in a config, if it is the board of a saved experiment.
    saved_at: Option<Origin>,
    /// The header's rule, without its suffix.
    rule_text: Option<String>,
    /// The grid that the suffix names.
    pub grid: Option<Grid>,
    pub precedence: Precedence,
}

impl PatternFile {
    pub fn read(source: Source, precedence: Precedence) -> Result<PatternFile> {
        let path = source.path().to_owned();
        Self::parse(source, precedence).map_err(|error| error.in_file(path))
    }

    /// The pattern that a key names.
    pub fn named(config: &Config, name: &Given<String>) -> Result<PatternFile> {
        let found = config.finder().find(&name.value, FileKind::Pattern, name.origin.location());
        Self::read(found.map_err(|error| name.origin.blame(error))?, name.origin.precedence())
    }

    pub fn saved(board: &Given<String>) -> Result<PatternFile> {
        let source = Source::new(board.origin.location().clone(), board.value.clone().into_bytes());
        let file =
            Self::parse(source, Precedence::Config).map_err(|error| board.origin.blame(error))?;
        Ok(PatternFile { saved_at: Some(board.origin.clone()), ..file })
    }

    fn parse(source: Source, precedence: Precedence) -> Result<PatternFile> {
        let raster = Raster::read(&source.bytes)?;
        let mut pattern = match raster {
            Some(_) => Pattern::default(),
            None => Pattern::from_file_named(&source.bytes, &source.stem())?,
        };
        pattern.drop_remark_after_rule(|rule, is_set_off| {
            let name = |text| Grid::split_suffix(text).map(|(name, _)| name);
            let is_a_rule = |text| name(text).and_then(Rule::parse).is_ok();
            // A name may be the first word of another, such as that of a user's file.
            let (whole, first) =
                (rule, rule.split_whitespace().next().unwrap_or(rule).trim_end_matches([',', ';']));
            let is_a_string = || {
                is_a_rule(first)
                    && name(first).is_ok_and(|name| name != first || !Rule::may_name_a_file(name))
            };
            !is_a_rule(whole) && (is_set_off || is_a_string())
        });
        let header = pattern
            .rule_source()
            .map(|quote| Grid::split_suffix(&quote.text).map_err(|error| quote.locate(error)));
        let (text, grid) = header.transpose()?.unwrap_or_default();
        let rule_text = Some(text.to_owned()).filter(|text| !text.is_empty());
        Ok(PatternFile {
            pattern,
            source,
            raster,
            board: None,
            saved_at: None,
            rule_text,
            grid,
            precedence,
        })
    }

    /// Settles what depends on the rule.
    pub fn read_under(&mut self, rule: &Rule, palette: &Palette) -> Result<()> {
        self.pattern = std::mem::take(&mut self.pattern)
            .under_generations(rule.generations_states().unwrap_or(2));
        let Some(raster) = self.raster.take() else { return Ok(()) };
        let colors = palette.first(if rule.has_states() { rule.states() } else { 0 });
        let reading = Reading { colors, fields: rule.fields(), field: rule.field_for_states() };
        self.board = Some(raster.board(&reading).map_err(|error| self.blame(error))?);
        Ok(())
    }

    pub fn is_saved(&self) -> bool {
        self.saved_at.is_some()
    }

    pub fn blame(&self, error: Error) -> Error {
        match &self.saved_at {
            Some(origin) => origin.blame(error),
            None => error.in_file(self.source.path()),
        }
    }

    /// The rule that the header names, or that the file holds.
    pub fn rule(&self, loader: &mut Loader) -> Result<Option<LoadedRule>> {
        let text = self.rule_text.as_deref().unwrap_or_default();
        if let Some(rule) = self.embedded_rule(text, loader)? {
            let name = rule.name().unwrap_or(text).to_owned();
            return Ok(Some(LoadedRule::plain(rule, &name)));
        }
        let Some(quote) = self.pattern.rule_source().filter(|_| !text.is_empty()) else {
            return Ok(None);
        };
        let chosen = loader.rule(text, &self.source.location, self.precedence);
        chosen.map(Some).map_err(|error| self.blame(quote.locate(error)))
    }

    /// The file's own `@RULE`, if it has that `name`, or the name is empty.
    pub fn embedded_rule(&self, name: &str, loader: &mut Loader) -> Result<Option<Rule>> {
        let is_named = |text: &str| {
            text.split_whitespace().nth(1).is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        let quote =
            self.pattern.embedded_rule().filter(|quote| name.is_empty() || is_named(&quote.text));
        let Some(quote) = quote else { return Ok(None) };
        let rule =
            Rule::from_rule_file(&quote.text).map_err(|error| self.blame(quote.locate(error)))?;
        loader.note_slips(&rule, format_args!("the rule in {}", self.source.path().display()));
        Ok(Some(rule))
    }

    /// What the reader assumed, and what in the header was overridden.
    pub fn notices(&self, chosen: &LoadedRule, grid: Grid, config: &Config) -> Vec<String> {
        let mut notices = self.pattern.notices().to_vec();
        let ignored = self.board.iter().flat_map(|board| &board.ignored);
        notices.extend(
            ignored
                .map(|name| format!("ignoring its array `{name}`, which is no field of the rule")),
        );
        if let Some(text) = &self.rule_text {
            let names = [
                Some(chosen.text.clone()),
                chosen.source.as_ref().map(Source::stem),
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
        let may_be_gollys =
            !self.is_saved() && self.grid.is_some() && config.get(|keys| &keys.golly_b0).is_none();
        if may_be_gollys && chosen.rule.shows_its_background_on(grid) {
            notices.push("this B0 rule runs literally on a finite grid; if the file is Golly's, which hides the \
                          background, use `--set golly_b0=true`".into());
        }
        notices.iter().map(|notice| format!("{}: {notice}", self.source.path().display())).collect()
    }

    /// The cells where they belong on `grid`. Files count from the middle of a grid, as Golly does.
    pub fn placed(&self, grid: Grid) -> Result<Pattern> {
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
