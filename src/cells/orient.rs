//! Rotating and flipping cells, a tile at a time.

use super::{Cells, TILE, Tile};

impl Cells {
    /// Turned clockwise. The top-left corner of the bounding box stays where it is.
    pub fn rotated(&self, quarter_turns: u32) -> Cells {
        self.keeping_corner(match quarter_turns % 4 {
            0 => return self.clone(),
            1 => self.transposed().mirrored(),
            2 => self.transposed().mirrored().transposed().mirrored(),
            _ => self.mirrored().transposed(),
        })
    }

    /// With left and right exchanged, inside the same bounding box.
    pub fn flipped(&self) -> Cells {
        self.keeping_corner(self.mirrored())
    }

    fn keeping_corner(&self, image: Cells) -> Cells {
        match (self.bbox(), image.bbox()) {
            (Some(old), Some(new)) => image.translated(old.x - new.x, old.y - new.y),
            _ => image,
        }
    }

    fn mirrored(&self) -> Cells {
        self.map_tiles(|x, y| (-x - TILE as i64, y), |rows| rows.map(u64::reverse_bits))
    }

    fn transposed(&self) -> Cells {
        self.map_tiles(|x, y| (y, x), transpose)
    }

    fn map_tiles(
        &self,
        corner: impl Fn(i64, i64) -> (i64, i64),
        plane: impl Fn([u64; TILE]) -> [u64; TILE],
    ) -> Cells {
        let mut image = Cells::default();
        for (x, y, tile) in self.tiles() {
            let (x, y) = corner(x, y);
            let planes = tile.planes.iter().copied().map(&plane).collect();
            image.edit_tile(x, y, |target| *target = Tile { planes });
        }
        image
    }
}

/// Swaps the off-diagonal blocks of side 32, then those of side 16 within each block, and so on.
fn transpose(mut rows: [u64; TILE]) -> [u64; TILE] {
    for side in [32, 16, 8, 4, 2, 1] {
        let low_columns = u64::MAX / ((1 << side) + 1);
        for upper in (0..TILE).filter(|row| row & side == 0) {
            let difference = (rows[upper] >> side ^ rows[upper + side]) & low_columns;
            rows[upper] ^= difference << side;
            rows[upper + side] ^= difference;
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use crate::cells::scattered;

    #[test]
    fn turns_and_flips_move_each_cell_where_it_belongs() {
        for seed in 0..10 {
            let cells = scattered(seed, 100, 7);
            let rect = cells.bbox().unwrap();
            let turned =
                |(x, y, state)| (rect.x + rect.bottom() - 1 - y, rect.y + x - rect.x, state);
            let flipped = |(x, y, state)| (rect.x + rect.right() - 1 - x, y, state);
            assert_eq!(cells.rotated(1), cells.iter().map(turned).collect());
            assert_eq!(cells.flipped(), cells.iter().map(flipped).collect());
            for turns in 0..4 {
                assert_eq!(cells.rotated(turns).rotated(1), cells.rotated(turns + 1));
            }
        }
    }
}
