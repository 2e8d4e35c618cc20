//! Up to 64 cells of a row as bit planes: the form in which engines read and write in bulk.

use crate::cells::{Tile, bytes_of_planes, plane_of_bytes};

/// Bit `x` of word `p` is bit `p` of cell `x`'s state.
#[derive(Clone, Copy, Default)]
pub(in crate::engine) struct Strip(pub [u64; 8]);

impl Strip {
    #[inline]
    pub fn from_planes(words: impl IntoIterator<Item = u64>) -> Strip {
        let mut strip = Strip::default();
        strip.0.iter_mut().zip(words).for_each(|(plane, word)| *plane = word);
        strip
    }

    #[inline]
    pub fn from_tile(tile: &Tile, y: usize) -> Strip {
        Strip::from_planes(tile.planes.iter().map(|plane| plane[y]))
    }

    /// From the first 64 of `states`, which all fit in `planes` bits.
    #[inline]
    pub fn from_bytes(states: &[u8], planes: usize) -> Strip {
        Strip::from_planes((0..planes).map(|plane| plane_of_bytes(states, plane)))
    }

    /// Copies the cells that are not in state 0 over `states`.
    pub fn paint_bytes(&self, states: &mut [u8]) {
        for (state, own) in states.iter_mut().zip(bytes_of_planes(self.0.into_iter())) {
            *state = if own == 0 { *state } else { own };
        }
    }

    #[inline]
    pub fn state(&self, x: usize) -> u8 {
        self.0.iter().rev().fold(0, |state, plane| state << 1 | (plane >> x & 1) as u8)
    }

    /// The cells that are not in state 0.
    #[inline]
    pub fn occupied(&self) -> u64 {
        self.0.iter().fold(0, |all, plane| all | plane)
    }

    /// The cells in `state`, which is not 0.
    #[inline]
    pub fn cells_in(&self, state: u8) -> u64 {
        let agrees =
            |(plane, word): (usize, &u64)| if state >> plane & 1 == 1 { *word } else { !word };
        self.0.iter().enumerate().map(agrees).fold(u64::MAX, |all, cells| all & cells)
    }
}
