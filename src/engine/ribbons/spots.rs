//! Reading and changing small parts of the ribbons.

use super::{BRICK, HEIGHT, RIBBONS, Ribbons, WIDTH, wake};
use crate::base::{Rect, set_bits};

/// The most bricks and cells of a lone spot.
const TALLEST: usize = 4;
const MOST_CELLS: u16 = 20;

/// The ribbon and row of the cell at the origin.
const ORIGIN: (i64, i64) = (RIBBONS as i64 / 2, HEIGHT as i64 / 2);

impl Ribbons {
    /// The live cells in `rect`, which may lie anywhere.
    pub fn count(&self, rect: Rect) -> u64 {
        let ([left, right], [top, bottom], mut count) = (columns(rect), rows(rect), 0);
        for ribbon in left / WIDTH..right.div_ceil(WIDTH) {
            let before = |x: usize| (1u64 << x.saturating_sub(ribbon * WIDTH).min(WIDTH)) - 1;
            let mask = before(right) & !before(left);
            let rows = &self.rows[ribbon * HEIGHT..][top..bottom];
            if rows.iter().fold(0, |all, row| all | row) & mask != 0 {
                count += rows.iter().map(|row| u64::from((row & mask).count_ones())).sum::<u64>();
            }
        }
        count
    }

    /// Whether the bricks that touch `rect` were empty when the population was last counted.
    pub fn was_empty(&self, rect: Rect) -> bool {
        let ([left, right], [top, bottom]) = (columns(rect), rows(rect));
        (left / WIDTH..right.div_ceil(WIDTH)).all(|ribbon| {
            let bricks = &self.populations[ribbon * (HEIGHT / BRICK)..];
            bricks[top / BRICK..bottom.div_ceil(BRICK)].iter().all(|&cells| cells == 0)
        })
    }

    /// Changes a cell that lies near a live one, or where one has just been.
    pub fn flip(&mut self, x: i64, y: i64) {
        let ribbon = x.div_euclid(Self::WIDTH) + ORIGIN.0;
        let row = (ribbon * HEIGHT as i64 + ORIGIN.1 + y) as usize;
        self.rows[row] ^= 1 << x.rem_euclid(Self::WIDTH);
        self.note_change(row / BRICK / 64, 1 << (row / BRICK % 64));
    }

    pub(super) fn note_change(&mut self, word: usize, bricks: u64) {
        self.visited.insert(word, bricks);
        self.uncounted.insert(word, bricks);
        let all = u128::from(bricks);
        wake(&mut self.awake, word, [all | all << 1 | all << 2; 3]);
    }

    /// The cells, in row order, of some small groups that are active and have nothing within
    /// `clearance`. It goes by the last count of the population.
    pub fn lone_spots(&self, clearance: u64) -> Vec<Vec<(i64, i64)>> {
        let mut spots = Vec::new();
        for (word, bits) in self.awake.words() {
            for first in set_bits(bits & !(bits << 1)) {
                let (length, first) = ((bits >> first).trailing_ones() as usize, 64 * word + first);
                if length > TALLEST {
                    continue;
                }
                let population: u16 = self.populations[first..first + length].iter().sum();
                if !(1..=MOST_CELLS).contains(&population) {
                    continue;
                }
                let rows = BRICK * first..BRICK * (first + length);
                let (left, top) = place(rows.start);
                let columns = self.rows[rows.clone()].iter().fold(0, |all, row| all | row);
                let (from, to) = (columns.trailing_zeros(), 64 - columns.leading_zeros());
                let bbox = Rect::new(
                    left + i64::from(from),
                    top,
                    to.saturating_sub(from).into(),
                    rows.len() as u64,
                );
                if bbox.width <= BRICK as u64
                    && self.count(bbox.grown(clearance)) == u64::from(population)
                {
                    spots.push(rows.flat_map(|row| self.cells_of(row)).collect());
                }
            }
        }
        spots
    }

    pub(super) fn cells_of(&self, row: usize) -> impl Iterator<Item = (i64, i64)> {
        let (left, y) = place(row);
        set_bits(self.rows[row]).map(move |x| (left + x as i64, y))
    }
}

/// The x and y of a row's first cell.
fn place(row: usize) -> (i64, i64) {
    (((row / HEIGHT) as i64 - ORIGIN.0) * Ribbons::WIDTH, (row % HEIGHT) as i64 - ORIGIN.1)
}

/// The first of the held columns in `rect`, and the first past them.
fn columns(rect: Rect) -> [usize; 2] {
    let column =
        |x: i64| (x + ORIGIN.0 * Ribbons::WIDTH).clamp(0, (RIBBONS * WIDTH) as i64) as usize;
    [column(rect.x), column(rect.right())]
}

fn rows(rect: Rect) -> [usize; 2] {
    let row = |y: i64| (y + ORIGIN.1).clamp(0, HEIGHT as i64) as usize;
    [row(rect.y), row(rect.bottom())]
}
