//! The rows that a line has had, as far back as they are shown.

use std::collections::VecDeque;

use bytemuck::{cast_slice, cast_slice_mut};

use super::ModelGrid;
use super::board::Board;
use crate::base::{Cancel, Result};

#[derive(Default)]
pub(super) struct Past {
    /// Oldest first. Each has the bytes of one layer after another.
    rows: VecDeque<Vec<u8>>,
    room: usize,
    spare: Vec<u8>,
}

impl Past {
    pub fn with_room(room: usize) -> Past {
        Past { room, ..Past::default() }
    }

    pub fn room(&self) -> usize {
        self.room
    }
}

impl Board {
    fn copy_row(&self, y: usize, mut bytes: Vec<u8>) -> Vec<u8> {
        bytes.clear();
        bytes.extend_from_slice(self.cells(0, y as i64));
        (1..self.model.layers()).for_each(|layer| {
            bytes.extend_from_slice(cast_slice(self.cells::<u64>(layer, y as i64)))
        });
        bytes
    }

    fn put_row(&mut self, y: usize, bytes: &[u8]) {
        let (width, (states, fields)) = (self.width, bytes.split_at(self.width));
        self.change(0, (0, y as i64), width, |cells| cells.copy_from_slice(states));
        for (values, layer) in fields.chunks(8 * width).zip(1..) {
            self.change(layer, (0, y as i64), width, |cells: &mut [u64]| {
                cast_slice_mut(cells).copy_from_slice(values)
            });
        }
    }
}

impl ModelGrid {
    pub(super) fn step_and_keep(&mut self, generation: u64, cancel: &Cancel) -> Result<u64> {
        let before = self.board.get_mut().copy_row(0, std::mem::take(&mut self.past.spare));
        let done = self.step(generation, 1, cancel)?;
        self.past.rows.push_back(before);
        if self.past.rows.len() > self.past.room {
            self.past.spare = self.past.rows.pop_front().unwrap_or_default();
        }
        Ok(done)
    }

    /// Puts the line at row `newest` of `history`, and its past above it.
    pub fn copy_history_to(&self, history: &mut ModelGrid, newest: usize) {
        let (present, board) =
            (self.board.borrow().copy_row(0, Vec::new()), history.board.get_mut());
        let rows = self.past.rows.iter().chain([&present]).rev();
        rows.zip((0..=newest).rev()).for_each(|(row, y)| board.put_row(y, row));
    }

    /// The other way round.
    pub fn take_history(&mut self, history: &ModelGrid, newest: usize) {
        let row = |y| history.board.borrow().copy_row(y, Vec::new());
        self.past.rows = (0..newest).map(row).collect();
        self.board.get_mut().put_row(0, &row(newest));
    }
}
