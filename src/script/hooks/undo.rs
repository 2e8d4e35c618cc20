//! What a hook has overwritten, so that one that does not finish leaves no trace on the board.

use crate::base::{Rect, Result};
use crate::cells::{Cells, FieldValues};
use crate::engine::Universe;
use crate::pattern::Pattern;

/// The bounds on what is kept edit by edit, in bytes.
const LEAST_ROOM: u64 = 16 << 10;
const MOST_ROOM: u64 = 16 << 20;

enum Overwritten {
    Cell(i64, i64, u8),
    Area(Box<(Rect, Cells)>),
    Fields(Box<FieldValues>),
    Board(Box<Pattern>),
}

/// A few edits cost only their own size. Once they outweigh the board, it is copied instead.
#[derive(Default)]
pub(in crate::script) struct Undo {
    /// Oldest first.
    log: Vec<Overwritten>,
    /// The bytes left for the log; `None` if nothing more needs to be kept.
    room: Option<u64>,
}

impl Undo {
    /// [`Undo::default`] keeps nothing.
    pub fn new(universe: &Universe) -> Undo {
        let board = universe.grid().dims().map_or(MOST_ROOM, |(width, height)| width * height / 8);
        Undo { log: Vec::new(), room: Some(board.clamp(LEAST_ROOM, MOST_ROOM)) }
    }

    pub fn keep_cell(&mut self, universe: &Universe, x: i64, y: i64) {
        self.keep_fields(universe, Rect::new(x, y, 1, 1));
        if self.make_room(universe, 0) {
            self.log.push(Overwritten::Cell(x, y, universe.get(x, y)));
        }
    }

    pub fn keep_area(&mut self, universe: &Universe, rect: Rect) {
        self.keep_fields(universe, rect);
        // Cells come in whole tiles, and in a bit for each bit of a state.
        let planes = u128::from((universe.rule().states() - 1).ilog2() + 1);
        let padded = (u128::from(rect.width) + 64) * (u128::from(rect.height) + 64);
        if self.make_room(universe, padded * planes / 8) {
            self.log.push(Overwritten::Area(Box::new((rect, universe.read(rect)))));
        }
    }

    /// They are put back after the states, which may stand for one of them.
    fn keep_fields(&mut self, universe: &Universe, rect: Rect) {
        let fields = universe.rule().fields().len() as u128;
        if fields > 0 && self.make_room(universe, fields * (8 * rect.area() + 64)) {
            self.log.extend(
                universe.read_fields(rect).map(|values| Overwritten::Fields(Box::new(values))),
            );
        }
    }

    pub fn keep_board(&mut self, universe: &Universe) {
        if self.room.take().is_some() {
            self.log.push(Overwritten::Board(Box::new(universe.present())));
        }
    }

    /// Whether an entry with `bytes` of cells is to be logged.
    fn make_room(&mut self, universe: &Universe, bytes: u128) -> bool {
        let Some(room) = self.room else { return false };
        match u128::from(room).checked_sub(bytes + size_of::<Overwritten>() as u128) {
            Some(left) => self.room = Some(left as u64),
            None => self.keep_board(universe),
        }
        self.room.is_some()
    }

    pub fn roll_back(self, universe: &mut Universe) -> Result<()> {
        for overwritten in self.log.into_iter().rev() {
            match overwritten {
                Overwritten::Cell(x, y, state) => universe.put_back_cell(x, y, state),
                Overwritten::Area(area) => universe.put_back(area.0, &area.1),
                Overwritten::Fields(values) => universe.write_fields(&values),
                Overwritten::Board(board) if board.is_tree() || board.fields().is_some() => {
                    universe.load_present(&board)?
                }
                Overwritten::Board(board) => {
                    universe.put_back(Rect::EVERYTHING, &*board.flatten(u64::MAX)?)
                }
            }
        }
        Ok(())
    }
}
