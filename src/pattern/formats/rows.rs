//! Cells as runs in reading order, in both directions, a word at a time.

use std::io;

use rustc_hash::FxHashMap;

use super::MAX_CELL_BYTES;
use crate::base::{COORDINATE_LIMIT, Error, Result, set_bits};
use crate::cells::{Cells, TILE, Tile, out_of_reach};

const SIDE: i64 = TILE as i64;

/// The memory that the cells of a file may take. It grows with the file, by more than real
/// patterns need, so that a damaged count in a small file is refused at once.
pub(super) fn cell_budget(file_bytes: usize) -> u64 {
    ((256 << 20) + 2048 * file_bytes as u64).min(MAX_CELL_BYTES)
}

/// Collects runs of cells, given from left to right and from top to bottom.
pub(super) struct Pen {
    left: i64,
    x: i64,
    y: i64,
    /// The planes of the word that is being filled, and the x of its first cell.
    word: [u64; 8],
    word_x: i64,
    /// The tiles that the present row runs through, by their x.
    band: FxHashMap<i64, Tile>,
    cells: Cells,
    bytes: u64,
    budget: u64,
}

impl Pen {
    pub fn new(file_bytes: usize) -> Pen {
        let (band, cells, budget) =
            (Default::default(), Default::default(), cell_budget(file_bytes));
        Pen { left: 0, x: 0, y: 0, word: [0; 8], word_x: 0, band, cells, bytes: 0, budget }
    }

    /// Starts again, with rows that begin at column `x`.
    pub fn move_to(&mut self, x: i64, y: i64) {
        self.go_to_row(y);
        (self.left, self.x) = (x, x);
    }

    pub fn y(&self) -> i64 {
        self.y
    }

    #[inline]
    pub fn skip(&mut self, length: u64) {
        self.x = self.x.saturating_add_unsigned(length);
    }

    pub fn down(&mut self, rows: u64) {
        self.move_to(self.left, self.y.saturating_add_unsigned(rows));
    }

    /// Adds a run of at least one cell, in a state that is not 0.
    #[inline(always)]
    pub fn draw(&mut self, length: u64, state: u8) -> Result<()> {
        let column = self.x.wrapping_sub(self.word_x) as u64;
        if column | length < 64 && column + length <= 64 && self.word[0] != 0 && state == 1 {
            self.word[0] |= ((1 << length) - 1) << column;
            self.x += length as i64;
            return Ok(());
        }
        self.draw_anywhere(length, state)
    }

    fn draw_anywhere(&mut self, length: u64, state: u8) -> Result<()> {
        let end = self.x.saturating_add_unsigned(length);
        if end > COORDINATE_LIMIT || self.y >= COORDINATE_LIMIT {
            return Err(out_of_reach());
        }
        let tile_bytes = Tile::bytes(state.ilog2() as usize + 1) as u64;
        if self.bytes.max((length / SIDE as u64).saturating_mul(tile_bytes)) > self.budget {
            let limit = self.budget >> 20;
            return Err(Error::new(format!(
                "the cells need more than {limit} MiB, which is the limit for a file of this size"
            )));
        }
        while self.x < end {
            if self.x & -SIDE != self.word_x {
                self.store_word();
                self.word_x = self.x & -SIDE;
            }
            let stop = end.min(self.word_x + SIDE);
            let bits = u64::MAX >> (SIDE - (stop - self.x)) << (self.x - self.word_x);
            set_bits(state.into()).for_each(|plane| self.word[plane] |= bits);
            self.x = stop;
        }
        Ok(())
    }

    fn store_word(&mut self) {
        let Some(top) = self.word.iter().rposition(|&bits| bits != 0) else { return };
        let tile = self.band.entry(self.word_x).or_default();
        if tile.planes.len() <= top {
            self.bytes += Tile::bytes(top + 1 - tile.planes.len()) as u64;
            tile.plane_mut(top);
        }
        let row = (self.y & (SIDE - 1)) as usize;
        let word = std::mem::take(&mut self.word);
        tile.planes.iter_mut().zip(word).for_each(|(plane, bits)| plane[row] |= bits);
    }

    fn go_to_row(&mut self, y: i64) {
        self.store_word();
        let top = self.y & -SIDE;
        if y & -SIDE != top {
            for (x, tile) in std::mem::take(&mut self.band) {
                self.cells.edit_tile(x, top, |target| match target.planes.is_empty() {
                    true => *target = tile,
                    // Blocks of a Life 1.05 or 1.06 file may come back to a tile.
                    false => {
                        self.bytes -= Tile::bytes(tile.planes.len()) as u64;
                        target.overlay(&tile);
                    }
                });
            }
        }
        self.y = y;
    }

    pub fn finish(mut self) -> Cells {
        self.go_to_row(!self.y);
        self.cells
    }
}

/// Cells in one state other than 0, side by side.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub x: i64,
    pub y: i64,
    pub length: u64,
    pub state: u8,
}

/// Calls `visit` for each run, in reading order. No run could be longer.
pub(super) fn for_each_run(
    cells: &Cells,
    mut visit: impl FnMut(Run) -> io::Result<()>,
) -> io::Result<()> {
    let tiles: Vec<_> = cells.tiles().collect();
    for band in tiles.chunk_by(|a, b| a.1 == b.1) {
        for row in 0..TILE {
            let mut run = Run { x: 0, y: band[0].1 + row as i64, length: 0, state: 0 };
            for &(left, _, tile) in band {
                // A bit for each cell whose state differs from that of the cell to its left.
                let changes =
                    tile.planes.iter().fold(0, |all, plane| all | plane[row] ^ plane[row] << 1);
                for column in set_bits(changes & tile.occupied(row)) {
                    let length =
                        ((changes >> column >> 1).trailing_zeros() as usize + 1).min(TILE - column);
                    let state = if tile.planes.len() == 1 { 1 } else { tile.get(column, row) };
                    let x = left + column as i64;
                    if column == 0 && (x, state) == (run.x + run.length as i64, run.state) {
                        run.length += length as u64;
                        continue;
                    }
                    if run.length > 0 {
                        visit(run)?;
                    }
                    run = Run { x, length: length as u64, state, ..run };
                }
            }
            if run.length > 0 {
                visit(run)?;
            }
        }
    }
    Ok(())
}
