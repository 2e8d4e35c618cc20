//! Long runs of two-state blocks and of elementary rules are done on bit planes.

use super::ModelGrid;
use super::board::Joins;
use crate::base::{Cancel, Count, EngineKind, Grid, Result, Settings, Topology, set_bits};
use crate::cells::{Cells, TILE};
use crate::engine::Universe;
use crate::kernel::bits::ElementaryLine;

/// A shorter run does not repay moving the cells.
const FEWEST_GENERATIONS: u64 = 100;
/// The cell updates of a line between two looks at the clock, and the fewest that a generation counts.
const LINE_UPDATES: (u64, u64) = (1 << 35, 1 << 14);

pub(super) enum OnBits {
    Elementary(u8),
    Blocks(Box<Universe>),
}

impl ModelGrid {
    /// `None` if the rule, the grid or the memory does not allow it.
    pub(super) fn on_bits(&self) -> Option<OnBits> {
        let board = self.board.borrow();
        (self.runs_kernels() && board.model.states == 2).then_some(())?;
        if let Some(number) = board.model.elementary_number() {
            return Some(OnBits::Elementary(number));
        }
        let rule =
            board.model.block_table().filter(|_| board.joins == Joins::Wrapped)?.block_by_block();
        let grid =
            Grid::new(Topology::Torus, board.width as u64 / 2, board.height as u64 / 2).ok()?;
        let settings = Settings { engine: EngineKind::Dense, ..self.settings };
        Some(OnBits::Blocks(Universe::new(rule, grid, settings).ok()?.into()))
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
        let mut bits = self.bits.take().unwrap_or_else(|| self.on_bits());
        let done = match &mut bits {
            Some(OnBits::Elementary(number)) => self.run_line(*number, generation, most),
            Some(OnBits::Blocks(blocks)) => self.run_blocks(blocks, generation, most, cancel),
            None => Ok(0),
        };
        self.bits = bits.into();
        done
    }

    /// It cannot be cancelled, because the rows that are shown must all be there afterwards.
    fn run_line(&mut self, number: u8, generation: u64, most: u64) -> Result<u64> {
        let (board, shown) = (self.board.get_mut(), self.past.room() as u64);
        let at_once = LINE_UPDATES.0 / LINE_UPDATES.1.max(board.width as u64);
        let unseen = (most - shown).min(at_once.max(FEWEST_GENERATIONS));
        let mut line =
            ElementaryLine::new(number, board.joins == Joins::Wrapped, board.cells(0, 0));
        line.advance(unseen, self.backend);
        board.change(0, (0, 0), board.width, |states| line.copy_to(states));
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
        bits.clear();
        bits.set_generation(Count::default());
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
