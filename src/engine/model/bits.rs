//! Long runs of two-state blocks and of elementary rules go by way of the engine for bit planes.

use super::ModelGrid;
use super::board::Joins;
use crate::base::{Cancel, Count, EngineKind, Grid, Result, Settings, Topology};
use crate::cells::{Cells, TILE, set_bits};
use crate::engine::{Edit, Snapshot, Universe};

/// A shorter run does not repay moving the cells.
const FEWEST_GENERATIONS: u64 = 100;
/// The cell updates of a line between two looks at the clock, and the fewest that a generation counts.
const LINE_UPDATES: (u64, u64) = (1 << 33, 1 << 12);

impl ModelGrid {
    /// `None` if the rule, the grid or the memory does not allow it.
    pub(super) fn bit_engine(&self) -> Option<Universe> {
        let board = self.board.borrow();
        let (model, width, height) = (&board.model, board.width as u64, board.height as u64);
        (self.runs_kernels() && model.states == 2).then_some(())?;
        let (rule, grid) = match model.row_by_row() {
            Some(rule) => (rule, board.grid),
            None if board.joins != Joins::Wrapped => return None,
            None => (
                model.block_table()?.block_by_block(),
                Grid::new(Topology::Torus, width / 2, height / 2).ok()?,
            ),
        };
        Universe::new(rule, grid, Settings { engine: EngineKind::Dense, ..self.settings }).ok()
    }

    /// Runs up to `most` generations, and returns how many: none if bit planes would not help.
    pub(super) fn run_on_bits(
        &mut self,
        generation: u64,
        most: u64,
        cancel: &Cancel,
    ) -> Result<u64> {
        if most < FEWEST_GENERATIONS + self.past.room() as u64 {
            return Ok(0);
        }
        let Some(mut bits) = self.bits.take().unwrap_or_else(|| self.bit_engine().map(Box::new))
        else {
            self.bits = Some(None);
            return Ok(0);
        };
        bits.clear();
        bits.set_generation(Count::default());
        let done = match self.board.get_mut().model.is_a_line {
            true => self.run_line(&mut bits, generation, most)?,
            false => self.run_blocks(&mut bits, generation, most, cancel)?,
        };
        self.bits = Some(Some(bits));
        Ok(done)
    }

    /// It cannot be cancelled, because the rows that are shown must all be there afterwards.
    fn run_line(&mut self, bits: &mut Universe, generation: u64, most: u64) -> Result<u64> {
        let (row, shown) = (bits.grid().rect(), self.past.room() as u64);
        let unseen = (most - shown)
            .min((LINE_UPDATES.0 / row.width.max(LINE_UPDATES.1)).max(FEWEST_GENERATIONS));
        bits.overlay(&self.read(row))?;
        bits.advance(unseen)?;
        self.erase(row);
        self.overlay(&bits.read(row));
        for later in unseen..unseen + shown {
            self.step_and_keep(generation.wrapping_add(later), &Cancel::new())?;
        }
        Ok(unseen + shown)
    }

    /// The cells of `bits` are the blocks as they were last cut, each corner in a plane.
    fn run_blocks(
        &mut self,
        bits: &mut Universe,
        generation: u64,
        most: u64,
        cancel: &Cancel,
    ) -> Result<u64> {
        let (board, mut blocks) = (self.board.get_mut(), Cells::default());
        let (width, height, corner) = (board.width, board.height, (!generation & 1) as usize);
        let mut row = vec![0u8; width];
        for y in 0..height {
            row.copy_from_slice(board.cells(0, ((y + corner) % height) as i64));
            row.rotate_left(corner);
            for (pairs, x) in row.as_chunks::<2>().0.chunks(TILE).zip((0..).step_by(TILE)) {
                for dx in 0..2 {
                    let word =
                        pairs.iter().rev().fold(0, |word, pair| word << 1 | u64::from(pair[dx]));
                    blocks.add_rows(2 * (y % 2) + dx, x, (y / 2) as i64, &[word]);
                }
            }
        }
        bits.overlay(&blocks)?;
        bits.advance_to(&most.into(), cancel)?;
        let (done, blocks) = (bits.generation().saturating_u64(), bits.read(bits.grid().rect()));
        let [left, top] =
            [width, height].map(|side| (corner + (done % side as u64) as usize) % side);
        for y in 0..height {
            row.fill(0);
            for x in (0..width / 2).step_by(TILE) {
                let planes = blocks
                    .tile(x as i64, (y / 2 / TILE * TILE) as i64)
                    .map_or(&[][..], |tile| &tile.planes);
                for (dx, plane) in planes.iter().skip(2 * (y % 2)).take(2).enumerate() {
                    set_bits(plane[y / 2 % TILE]).for_each(|bit| row[2 * (x + bit) + dx] = 1);
                }
            }
            row.rotate_right(left);
            board.change(0, (0, ((y + top) % height) as i64), width, |states| {
                states.copy_from_slice(&row)
            });
        }
        Ok(done)
    }
}
