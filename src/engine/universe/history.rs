//! The history of a rule in one dimension, and the way back for one that is reversible.

use super::Universe;
use crate::base::{Count, Error, Grid, Result, Topology};
use crate::cells::FieldValues;
use crate::pattern::Pattern;
use crate::rule::{BlockTable, Rule};

impl Universe {
    /// The grid that is shown: its own, or for a line that of its history.
    pub(crate) fn frame(&self) -> Grid {
        self.factory.frame
    }

    /// The row of the frame that a line has at a generation. It moves down, and then the rest scrolls.
    pub(crate) fn newest_row(&self, generation: &Count) -> i64 {
        generation.saturating_u64().min(self.frame().rect().height - 1) as i64
    }

    /// Calls `look` with what pictures and files show: itself, or in one dimension its history.
    pub fn shown<T>(&self, look: impl FnOnce(&Universe) -> T) -> T {
        if self.rule().is_a_line() { look(&self.history()) } else { look(self) }
    }

    /// Only for a line, as are the next two.
    fn blank_history(&self) -> Universe {
        let model = self.rule().model().expect("a line is a model").side_by_side();
        let history = Universe::new(Rule::from_model(model), self.frame(), self.settings());
        Universe {
            generation: self.generation.clone(),
            ..history.expect("its memory was counted with the line's")
        }
    }

    fn history(&self) -> Universe {
        let mut history = self.blank_history();
        if let Some((line, rows)) = self.engine.as_model().zip(history.engine.as_model_mut()) {
            line.copy_history_to(rows, self.newest_row(&self.generation) as usize);
        }
        history
    }

    fn take_history(&mut self, history: &Universe, newest: i64) {
        if let Some((line, rows)) = self.engine.as_model_mut().zip(history.engine.as_model()) {
            line.take_history(rows, newest as usize);
        }
    }

    pub(super) fn load_history(&mut self, pattern: &Pattern) -> Result<()> {
        let (mut history, newest) = (self.blank_history(), self.newest_row(pattern.generation()));
        if pattern.bbox().is_some_and(|cells| cells.bottom() > newest + 1) {
            return Err(Error::new("a rule in one dimension starts from a pattern of one row"));
        }
        history.load(pattern).map(|()| self.take_history(&history, newest))
    }

    /// For values that cover the frame.
    pub(crate) fn write_shown_fields(&mut self, values: &FieldValues) {
        if !self.rule().is_a_line() {
            return self.write_fields(values);
        }
        let mut history = self.history();
        history.write_fields(values);
        self.take_history(&history, self.newest_row(&self.generation));
    }

    /// What undoes a generation, or why nothing does.
    pub(crate) fn inverse(&self) -> Result<BlockTable> {
        let inverse = self.rule().model().and_then(|model| model.block_table()?.inverse());
        let inverse = inverse.ok_or_else(|| {
            Error::new("only a reversible rule on blocks runs backwards")
                .help("Left steps back along the timeline")
        })?;
        match self.grid().topology() == Topology::Torus && self.grid().dims().is_some() {
            true => Ok(inverse),
            false => Err(Error::new("a rule runs backwards only on a finite torus")),
        }
    }

    /// Undoes one generation with the [`inverse`](Self::inverse), unless it is at generation 0.
    pub(crate) fn retreat(&mut self, inverse: &BlockTable) {
        if let Some(engine) = self.engine.as_model_mut().filter(|_| !self.generation.is_zero()) {
            self.generation = self.generation.saturating_sub(&1.into());
            engine.apply_to_blocks(inverse, self.generation.wrapping_u64());
        }
    }
}
