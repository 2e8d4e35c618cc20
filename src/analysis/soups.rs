//! Endless, numbered series of soups.

use crate::base::Rect;
use crate::base::random::derive;
use crate::cells::Cells;
use crate::engine::{Ribbons, random_cells};
use crate::pattern::{SOUP_PREFIX, Symmetry};

#[derive(Clone, Debug)]
pub(crate) enum Soups {
    Random {
        seed: u64,
        dims: (u64, u64),
        density: f64,
    },
    /// Catagolue's, whose IDs are the root and a number.
    Hashed {
        root: String,
        symmetry: Symmetry,
    },
}

impl Soups {
    pub const USUAL_DIMS: (u64, u64) = (16, 16);
    pub const USUAL_DENSITY: f64 = 0.5;

    /// The usual ones for a seed.
    pub fn of(seed: u64, symmetry: Option<Symmetry>) -> Soups {
        match symmetry {
            Some(symmetry) => Soups::Hashed { root: format!("s{seed}_"), symmetry },
            None => Soups::Random { seed, dims: Soups::USUAL_DIMS, density: Soups::USUAL_DENSITY },
        }
    }

    /// The seed from which a run with the same size and density starts with soup `number`. The
    /// seeds count up from one below 2^52, so that every reader of JSON gets them right.
    pub fn seed_of(seed: u64, number: u64) -> u64 {
        (derive(seed, &[]) >> 12).wrapping_add(number)
    }

    /// What opens that soup: its seed, or its name as a pattern.
    pub fn name(&self, number: u64) -> serde_json::Value {
        match self {
            Soups::Random { seed, .. } => Soups::seed_of(*seed, number).into(),
            Soups::Hashed { root, symmetry } => {
                format!("{SOUP_PREFIX}{symmetry}/{root}{number}").into()
            }
        }
    }

    pub fn cells(&self, number: u64) -> Cells {
        match *self {
            // In the middle of a ribbon, a small soup has the most room before it needs another.
            Soups::Random { seed, dims: (width, height), density } => random_cells(
                Rect::new(((Ribbons::WIDTH - width as i64) / 2) & -2, 0, width, height),
                0,
                density,
                Soups::seed_of(seed, number),
            ),
            Soups::Hashed { ref root, symmetry } => {
                symmetry.soup(&format!("{root}{number}")).translated(20, 0)
            }
        }
    }
}
