//! What leaves the session: the clipboard, files and recordings.

use std::io::Write;
use std::path::PathBuf;

use super::Session;
use crate::base::{Error, Rect, Result};
use crate::cells::Cells;
use crate::files::{has_extension, write_whole};
use crate::output::{is_still, is_video, write_chart, write_figure};
use crate::pattern::Pattern;
use crate::ui::live::files::recording::Recording;
use crate::ui::live::plots;
use crate::ui::live::{Edit, Event, Measure, unused_name, wording};

/// The most cells that are copied or identified.
const MAX_SELECTED: u64 = 50_000_000;

impl Session {
    pub(super) fn selected(&self, selection: Option<Rect>) -> Result<Cells> {
        let (universe, rect) = (self.run.universe(), selection.unwrap_or(Rect::EVERYTHING));
        if rect.area() > u128::from(MAX_SELECTED)
            && universe.population().saturating_u64() > MAX_SELECTED
        {
            return Err(
                Error::new("that is too many cells").help("select fewer, or save the board")
            );
        }
        let nothing =
            if selection.is_some() { "the selection is empty" } else { "the board is empty" };
        Some(universe.shown(|shown| shown.read(rect)))
            .filter(|cells| !cells.is_empty())
            .ok_or_else(|| Error::new(nothing))
    }

    pub(super) fn copy(&mut self, selection: Option<Rect>) -> Result<()> {
        if !self.setup.rule.has_states() {
            return Err(Error::new(
                "the clipboard holds only states, and this rule has only fields",
            )
            .help("save the experiment, or a .npz file"));
        }
        let (cells, rule) = (self.selected(selection)?, self.run.universe().rule());
        let population = wording::number(&cells.population().into());
        let name = rule.spelling_in_files().unwrap_or_else(|| rule.label());
        let pattern = Pattern::from_cells(cells).with_rule(name, rule.states());
        // A triangle's position says which way up it is.
        let pattern = if rule.is_triangular() { pattern } else { pattern.without_position() };
        self.link.tell(Event::Copied(pattern.to_rle()?));
        self.link.notice(format!("Copied {population} cells as RLE."));
        Ok(())
    }

    pub(super) fn cut(&mut self, selection: Rect) -> Result<()> {
        self.copy(Some(selection))?;
        self.edit(&Edit::Fill(selection, 0))
    }

    pub(super) fn save(&mut self, path: PathBuf, replace: bool) -> Result<()> {
        if !replace && path.symlink_metadata().is_ok() {
            self.link.tell(Event::Exists(path));
        } else if has_extension(&path, "gif") || is_video(&path) {
            self.stop_recording()?;
            let fps = self.pacer.speed.fps;
            self.recording = Some(self.lens.with_figure(
                &self.run.experiment,
                self.setup.home,
                None,
                |figure| Recording::start(&path, figure, fps),
            )?);
        } else if is_still(&path) {
            self.lens.with_figure(&self.run.experiment, self.setup.home, None, |figure| {
                write_whole(&path, |file| write_figure(figure, &path, file))
            })?;
            self.link.notice(format!("Saved {}", path.display()));
        } else {
            self.run.experiment.write_telling(&path, &|notice| self.link.notice(notice))?;
            self.link.notice(format!("Saved {}", path.display()));
            if has_extension(&path, "toml") && self.setup.keeps_variables {
                self.link.notice("A script's own variables are not saved: it will start afresh.");
            }
            let holds_fields = has_extension(&path, "toml") || has_extension(&path, "npz");
            let holds_all = !has_extension(&path, "csv")
                && (holds_fields || self.setup.rule.fields().is_empty());
            if holds_all && std::mem::take(&mut self.handwork.is_unsaved) {
                self.link.lock().unsaved.clear();
            }
        }
        Ok(())
    }

    pub(super) fn save_plots(&self, measures: &[Measure], extension: &str) -> Result<()> {
        let (path, chart) =
            (unused_name("plots", extension), self.plots.chart(measures, self.setup.rule.label()));
        if extension == "csv" {
            write_whole(&path, |file| file.write_all(plots::to_csv(&chart).as_bytes()))
        } else {
            write_chart(&chart, &path)
        }?;
        self.link.notice(format!("Saved {}", path.display()));
        Ok(())
    }

    /// Adds the present to the recording, if there is one.
    pub(super) fn film(&mut self) -> Result<()> {
        let Some(mut recording) = self.recording.take() else { return Ok(()) };
        let has_room = self.lens.with_figure(
            &self.run.experiment,
            self.setup.home,
            Some(recording.size),
            |figure| recording.add(figure),
        )?;
        self.recording = Some(recording);
        if has_room { Ok(()) } else { self.stop_recording() }
    }

    pub(super) fn stop_recording(&mut self) -> Result<()> {
        if let Some(recording) = self.recording.take() {
            self.link.notice(recording.finish()?);
        }
        Ok(())
    }
}
