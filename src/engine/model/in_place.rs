//! A pass that updates one cell after another. It works on a copy, so a failure loses nothing.

use std::cell::{Cell, RefCell};

use bytemuck::cast_slice_mut;

use super::board::Board;
use super::convolve;
use super::plane::Plane;
use crate::base::random::RowSeed;
use crate::base::{Cancel, Error, Result};
use crate::kernel::in_place::{FIRST_CELL, InPlaceKernel, WALL};
use crate::rule::{Offset, Pass, Place, Site, Tour, Update};
use crate::simd::scalar::Sheet;

/// The updates of one generation, and the one whose turn it is.
pub(super) struct Turns<'a> {
    board: &'a Board,
    sheet: RefCell<&'a mut Sheet>,
    pass: &'a Pass,
    seed: u64,
    generation: u64,
    /// Its column and row among the updates, and the cell that it falls on.
    turn: Cell<(u64, u64)>,
    position: Cell<(i64, i64)>,
    taken: Cell<usize>,
}

impl<'a> Turns<'a> {
    /// Copies the board to `sheet`.
    pub fn new(
        board: &'a Board,
        sheet: &'a mut Sheet,
        pass: &'a Pass,
        (seed, generation): (u64, u64),
    ) -> Self {
        fn copy<T: bytemuck::Pod>(board: &Board, layer: usize, wall: T, places: &mut Vec<T>) {
            places.clear();
            places.resize(FIRST_CELL as usize, wall);
            (0..board.height as i64).for_each(|y| places.extend_from_slice(board.cells(layer, y)));
        }
        let wall = |layer| board.shape(layer).get(board.wall(layer).0, 0);
        copy(board, 0, wall(0) as u8, &mut sheet.states);
        sheet.fields.resize_with(board.model.fields.len(), Vec::new);
        sheet
            .fields
            .iter_mut()
            .zip(1..)
            .for_each(|(field, layer)| copy(board, layer, wall(layer), field));
        let (turn, position, taken) = Default::default();
        Turns { board, sheet: RefCell::new(sheet), pass, seed, generation, turn, position, taken }
    }

    /// Without a kernel, each update calls the function.
    pub fn take_all(&self, kernel: Option<&mut InPlaceKernel>, cancel: &Cancel) -> Result<()> {
        let function = self.pass.function.as_ref().expect("no rule string is in place");
        let Some((kernel, formula)) = kernel.zip(self.pass.formula.as_ref()) else {
            return function.visit(self, cancel);
        };
        kernel.start(formula.inputs(), self.seed, self.generation);
        let width = self.board.width as u64;
        for row in 0..self.board.height as u64 {
            let mut column = 0;
            while column < width {
                if cancel.is_raised() {
                    return Err(Error::interrupted());
                }
                column = kernel.run(row, column..width, &mut self.sheet.borrow_mut());
                if column < width {
                    self.go_to(column, row);
                    self.put(&function.outputs(self, cancel)?);
                    column += 1;
                }
            }
        }
        Ok(())
    }

    pub fn copy_to(&self, layers: &[usize], planes: &mut [Plane]) {
        let (sheet, &Board { width, height, .. }) = (self.sheet.borrow(), self.board);
        for (&layer, plane) in layers.iter().zip(planes) {
            let cells = plane.shape.bytes_of(0, width);
            for y in 0..height {
                let row = &mut plane.rows_mut(self.board.rows_above() + y, 1)[cells.clone()];
                let places = FIRST_CELL as usize + y * width..FIRST_CELL as usize + (y + 1) * width;
                match layer {
                    0 => row.copy_from_slice(&sheet.states[places]),
                    _ => cast_slice_mut(row).copy_from_slice(&sheet.fields[layer - 1][places]),
                }
            }
        }
    }

    fn go_to(&self, column: u64, row: u64) {
        let dims = (self.board.width as u64, self.board.height as u64);
        self.turn.set((column, row));
        self.position.set(match self.pass.update {
            Update::Random => {
                RowSeed::new(self.seed, self.generation, row as i64).chosen_cell(column, dims)
            }
            _ => (column as i64, row as i64),
        });
    }

    fn moved(&self, Offset { dx, dy }: Offset) -> (i64, i64) {
        let (x, y) = self.position.get();
        (x + i64::from(dx), y + i64::from(dy))
    }

    fn place_of(&self, (x, y): (i64, i64)) -> u64 {
        FIRST_CELL + y as u64 * self.board.width as u64 + x as u64
    }
}

impl Site for Turns<'_> {
    fn value(&self, layer: usize, offset: Offset) -> u64 {
        let (x, y) = self.moved(offset);
        self.sheet
            .borrow()
            .get(layer, self.board.resolve(x, y).map_or(WALL, |cell| self.place_of(cell)))
    }

    fn write(&self, layer: usize, offset: Offset, bits: u64) -> bool {
        let (x, y) = self.moved(offset);
        self.board
            .grid
            .resolve(x, y)
            .map(|cell| self.sheet.borrow_mut().set(layer, self.place_of(cell), bits))
            .is_some()
    }

    fn convolved(&self, kernel: usize, layer: usize) -> u64 {
        convolve::by_definition(&self.board.model, kernel, layer, |at| self.value(layer, at))
    }

    fn draw(&self, number: u32) -> u32 {
        let (column, row) = self.turn.get();
        RowSeed::new(self.seed, self.generation, row as i64).draws(number).at(column as i64)
    }

    fn place(&self) -> Place {
        let (x, y) = self.position.get();
        Place::on(self.board.grid, x, y, self.generation)
    }
}

impl Tour for Turns<'_> {
    fn site(&self) -> &dyn Site {
        self
    }

    fn advance(&self) -> bool {
        let (next, &Board { width, height, .. }) =
            (self.taken.replace(self.taken.get() + 1), self.board);
        self.go_to((next % width) as u64, (next / width) as u64);
        next < width * height
    }

    fn put(&self, outputs: &[u64]) {
        let (mut sheet, place) = (self.sheet.borrow_mut(), self.place_of(self.position.get()));
        outputs.iter().enumerate().for_each(|(layer, &bits)| sheet.set(layer, place, bits));
    }
}
