//! Figures that can be read off one board, or two.

use crate::base::Rect;
use crate::base::set_bits;
use crate::cells::{Cells, TILE, Tile};

/// The side of a block under a rule of range 1: large enough that chaos leaves none unchanged,
/// small enough to fit between the spaceships of a rule such as Brian's Brain.
const BLOCK: u64 = 4;

/// The cells whose states differ, in state 1.
pub(in crate::analysis) fn difference(a: &Cells, b: &Cells) -> Cells {
    let (mut changed, empty) = (Cells::default(), Tile::default());
    let only_in_b = b.tiles().filter(|&(x, y, _)| a.tile(x, y).is_none());
    for (x, y, _) in a.tiles().chain(only_in_b) {
        let [a, b] = [a, b].map(|cells| &cells.tile(x, y).unwrap_or(&empty).planes);
        changed.edit_tile(x, y, |tile| {
            let rows = tile.plane_mut(0);
            for plane in 0..a.len().max(b.len()) {
                let [a, b] = [a, b].map(|planes| planes.get(plane).unwrap_or(&[0; TILE]));
                (0..TILE).for_each(|row| rows[row] |= a[row] ^ b[row]);
            }
        });
    }
    changed
}

/// The share of the blocks of `area`, which starts at the origin, that hold any of `cells`.
pub(super) fn busy_blocks(cells: &Cells, area: Rect, range: u32) -> f64 {
    let side = (BLOCK << range.ilog2()).min(TILE as u64);
    let block = u64::MAX >> (64 - side);
    let mut busy = 0;
    for (_, _, tile) in cells.cropped(area).tiles() {
        for top in (0..TILE).step_by(side as usize) {
            let columns = (top..top + side as usize).fold(0, |all, y| all | tile.occupied(y));
            busy += (0..TILE).step_by(side as usize).filter(|x| columns >> x & block != 0).count();
        }
    }
    busy as f64 / (area.width.div_ceil(side) * area.height.div_ceil(side)) as f64
}

/// The Shannon entropy of the 2x2 blocks of `area`, which starts at the origin, as a share of the
/// most that so many states allow. In a single row, a block is four cells side by side.
pub(super) fn entropy(cells: &Cells, area: Rect, states: u16) -> f64 {
    if area.height == 1 {
        let folded = cells
            .cropped(area)
            .iter()
            .map(|(x, _, state)| (x / 4 * 2 + x % 2, x / 2 % 2, state))
            .collect();
        return entropy(&folded, Rect::new(0, 0, area.width / 4 * 2, 2), states);
    }
    let area = Rect { width: area.width & !1, height: area.height & !1, ..area };
    let (planes, blocks) = ((states - 1).ilog2() + 1, (area.area() / 4) as f64);
    // A block's number has four bits for each plane. With few planes, every number has a counter.
    let mut few = [0u64; 256];
    let mut many = std::collections::BTreeMap::<u32, u64>::new();
    for (_, _, tile) in cells.cropped(area).tiles() {
        for y in (0..TILE).step_by(2) {
            let occupied = tile.occupied(y) | tile.occupied(y + 1);
            for x in set_bits((occupied | occupied >> 1) & 0x5555_5555_5555_5555) {
                let quad =
                    |rows: &[u64; TILE]| (rows[y] >> x & 3 | (rows[y + 1] >> x & 3) << 2) as u32;
                let number = tile.planes.iter().rev().fold(0, |all, rows| all << 4 | quad(rows));
                *if planes <= 2 {
                    &mut few[number as usize]
                } else {
                    many.entry(number).or_default()
                } += 1;
            }
        }
    }
    let counts = few.into_iter().chain(many.into_values()).filter(|&count| count > 0);
    let mut counts: Vec<f64> = counts.map(|count| count as f64).collect();
    counts.push(blocks - counts.iter().sum::<f64>());
    let surprise =
        counts.iter().filter(|&&count| count > 0.0).map(|n| n / blocks * (blocks / n).log2());
    surprise.fold(0.0, |sum, bits| sum + bits) / (4.0 * f64::from(states).log2())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board(side: i64, state: impl Fn(i64, i64) -> u8) -> Cells {
        (0..side * side).map(|at| (at % side, at / side, state(at % side, at / side))).collect()
    }

    #[test]
    fn entropy_runs_from_one_kind_of_block_to_all_kinds() {
        let area = Rect::new(0, 0, 72, 72);
        assert_eq!(entropy(&Cells::default(), area, 2), 0.0);
        assert_eq!(entropy(&board(72, |x, y| (x + y) as u8 % 2), area, 2), 0.0);
        assert_eq!(entropy(&board(72, |x, _| u8::from(x < 36)), area, 2), 0.25);
        for states in [2i64, 3, 6] {
            let digit =
                |x: i64, y: i64| (x / 2 + y / 2 * 36) / states.pow((x % 2 + y % 2 * 2) as u32);
            let all_kinds = board(72, |x, y| (digit(x, y) % states) as u8);
            assert!((entropy(&all_kinds, area, states as u16) - 1.0).abs() < 1e-9, "{states}");
        }
    }

    #[test]
    fn finds_the_cells_and_blocks_that_differ() {
        let a: Cells = [(1, 1, 1), (2, 2, 2), (70, 3, 3), (-5, 0, 1)].into_iter().collect();
        let b: Cells = [(1, 1, 1), (2, 2, 3), (3, 70, 4)].into_iter().collect();
        let changed = difference(&a, &b);
        assert_eq!(changed, [(2, 2, 1), (70, 3, 1), (-5, 0, 1), (3, 70, 1)].into_iter().collect());
        assert_eq!(busy_blocks(&changed, Rect::new(0, 0, 80, 80), 1), 3.0 / 400.0);
    }
}
