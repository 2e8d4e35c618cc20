//! Samples of the board to pixels, for the window, the terminal, PNG and GIF alike.

mod camera;
mod color;
mod image;
mod layer;
mod paint;
#[cfg(test)]
mod tests;

use crate::base::{Lattice, Rect, Result, Viewport};
pub(crate) use camera::Camera;
pub(crate) use color::{Palette, Rgb, parse_color};
pub(crate) use image::{Gif, Image};
pub(crate) use layer::{Coloring, Layer};
pub(crate) use paint::Style;

/// The longest side of a [`picture`], in pixels.
pub(crate) const MAX_PICTURE_SIDE: u32 = 8192;

/// The cells of `rect`, each `cell_size` pixels wide, or smaller if a side would otherwise pass
/// `max_side` pixels. `look` gives what is in a view.
pub(crate) fn picture(
    rect: Rect,
    cell_size: u32,
    max_side: u32,
    palette: &Palette,
    lattice: Lattice,
    look: impl FnOnce(Viewport) -> Result<Layer>,
) -> Result<Image> {
    let camera = Camera::framing(rect, lattice, cell_size, max_side.min(MAX_PICTURE_SIDE));
    let layer = look(camera.viewport())?;
    let mut image = Image::default();
    image.paint(&camera, &layer, &Style { palette, bounds: rect, grid_lines: false });
    Ok(image)
}
