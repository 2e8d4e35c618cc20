//! Which grid wins, among the keys, the suffixes of rules and a pattern's header.

use crate::base::{Grid, Rect, Result, Topology};
use crate::config::{Config, Keys, Origin, Precedence};
use crate::experiment::Script;
use crate::experiment::load::{LoadedRule, PatternFile};
use crate::experiment::wording::{describe, size_of};

/// A grid, and the part of it that is seeded.
#[derive(Clone, Copy)]
pub(in crate::experiment) struct Shape {
    pub grid: Grid,
    pub area: Rect,
}

/// What has been said about the grid so far. Each source is laid over the weaker ones.
struct Draft<'a> {
    topology: Topology,
    /// A side of 0 is infinite.
    size: (u64, u64),
    /// The last suffix, which alone can give a twist or a shift.
    suffix: Option<Grid>,
    last_key: Option<&'a Origin>,
}

impl<'a> Draft<'a> {
    fn apply_suffix(&mut self, suffix: Option<Grid>) {
        if let Some(grid) = suffix {
            (self.topology, self.suffix) = (grid.topology(), suffix);
            if grid != Grid::UNBOUNDED {
                self.size = size_of(grid);
            }
        }
    }

    fn apply_header(&mut self, file: Option<&PatternFile>, is_a_line: bool) {
        self.apply_suffix(file.and_then(|file| file.grid));
        if let Some([width, height]) = file.and_then(|file| Some(file.board.as_ref()?.size)) {
            self.size = (width as u64, if is_a_line { self.size.1 } else { height as u64 });
        }
    }

    /// The first script has the last word.
    fn apply_plugins(&mut self, scripts: &[&Script], precedence: Precedence) {
        for script in scripts.iter().rev().filter(|script| script.precedence == precedence) {
            let (topology, size) = script.plugin.grid();
            (self.topology, self.size) =
                (topology.unwrap_or(self.topology), size.unwrap_or(self.size));
        }
    }

    fn apply_keys(&mut self, keys: &'a Keys) {
        if let Some(dims) = &keys.dims {
            (self.size, self.last_key) = (dims.value, Some(&dims.origin));
        }
        if let Some(topology) = &keys.topology {
            (self.topology, self.last_key) = (topology.value, Some(&topology.origin));
        }
    }

    fn grid(&self) -> Result<Grid> {
        let (width, height) = self.size;
        let grid = match self.suffix.filter(|grid| grid.topology() == self.topology) {
            Some(grid) if grid == Grid::UNBOUNDED || size_of(grid) == self.size => Ok(grid),
            Some(grid) => grid.resized(width, height),
            None => Grid::new(self.topology, width, height),
        };
        grid.map_err(|error| match self.last_key {
            Some(origin) => origin.blame(error),
            None => error,
        })
    }
}

/// `precedence` says who gave the rule that won.
pub(super) fn choose(
    config: &Config,
    rule: &LoadedRule,
    precedence: Precedence,
    pattern: Option<&PatternFile>,
    scripts: &[&Script],
    notices: &mut Vec<String>,
) -> Result<Shape> {
    let (options, written, suffix) = (config.options(), config.written(), rule.grid);
    let header = |precedence| pattern.filter(|file| file.precedence == precedence);
    let written_suffix = match &written.rule {
        Some(rule) => Grid::split_suffix(&rule.value).map_err(|error| rule.origin.blame(error))?.1,
        None => None,
    };
    let is_pattern =
        config.pattern_file().is_some() && pattern.is_none_or(|file| file.board.is_none());
    let has_an_end = rule.rule.model().is_some_and(|model| model.margolus_table().is_none());
    let topology = if is_pattern && !has_an_end { Topology::Unbounded } else { Topology::Torus };
    let mut draft = Draft { topology, size: config.dims(), suffix: None, last_key: None };

    draft.apply_plugins(scripts, Precedence::Config);
    draft.apply_header(header(Precedence::Config), rule.rule.is_a_line());
    draft.apply_suffix(suffix.filter(|_| precedence == Precedence::Config));
    draft.apply_keys(written);
    // Pasting `B3/S23:T30,20` into a config must work, whatever its other lines say.
    draft.apply_suffix(written_suffix);
    draft.apply_plugins(scripts, Precedence::CommandLine);
    draft.apply_header(header(Precedence::CommandLine), rule.rule.is_a_line());
    draft.apply_suffix(suffix.filter(|_| precedence == Precedence::CommandLine));
    if is_pattern && options.dims.is_some() && (options.rule.is_none() || suffix.is_none()) {
        draft.topology = Topology::Torus;
    }
    draft.apply_keys(options);
    let grid = draft.grid()?;

    let preferred = scripts
        .iter()
        .find_map(|script| script.plugin.grid().1)
        .filter(|_| config.get(|keys| &keys.dims).is_none());
    let (width, height) = preferred.unwrap_or(config.dims());
    let area = Rect::new(0, 0, grid.width().unwrap_or(width), grid.height().unwrap_or(height));
    let keys_disagree =
        written.dims.as_ref().is_some_and(|dims| dims.value != (area.width, area.height))
            || written.topology.as_ref().is_some_and(|topology| topology.value != grid.topology());
    if written_suffix == Some(grid) && keys_disagree {
        notices.push(format!(
            "the rule's suffix makes the grid {}, whatever DIMS and topology say",
            describe(grid)
        ));
    }
    if let Some(named) = suffix.filter(|&named| options.rule.is_some() && named != grid) {
        notices.push(format!(
            "the rule's suffix names {}, but the grid is {}",
            describe(named),
            describe(grid)
        ));
    }
    Ok(Shape { grid, area })
}
