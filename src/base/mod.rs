//! What every other module builds on: geometry, grids, randomness, settings and errors.

mod cancel;
mod count;
mod error;
mod geometry;
mod grid;
pub(crate) mod memory;
pub(crate) mod random;
mod sample;
mod settings;

pub use cancel::Cancel;
pub use count::Count;
pub(crate) use error::nearest;
pub use error::{Error, ErrorKind, Result};
pub(crate) use geometry::COORDINATE_LIMIT;
pub use geometry::Rect;
pub(crate) use grid::MAX_SIDE;
pub use grid::{Grid, Topology};
pub(crate) use sample::{Sample, Viewport};
pub use settings::{EngineKind, Settings, Simd};
