//! What every other module builds on: geometry, grids, lattices, randomness, settings and errors.

mod bits;
mod cancel;
mod count;
mod error;
mod field;
mod geometry;
mod grid;
mod lattice;
pub(crate) mod memory;
mod padded;
pub(crate) mod random;
mod sample;
mod settings;
mod values;

pub(crate) use bits::set_bits;
pub use cancel::Cancel;
pub use count::Count;
pub(crate) use error::nearest;
pub use error::{Error, ErrorKind, Result};
pub(crate) use field::{Field, briefly};
pub use geometry::Rect;
pub(crate) use geometry::{COORDINATE_LIMIT, floor};
pub(crate) use grid::MAX_SIDE;
pub use grid::{Grid, Topology};
pub(crate) use lattice::Lattice;
pub(crate) use padded::Padded;
pub(crate) use sample::{Sample, Viewport};
pub use settings::{EngineKind, Settings, Simd};
pub use values::Values;
