//! Samples of the board to pixels, for the window, the terminal and files alike; and charts.

mod camera;
mod chart;
mod color;
mod figure;
mod image;
mod layer;
mod paint;
mod svg;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use camera::Camera;
pub(crate) use chart::Chart;
pub(crate) use color::{Palette, Rgb, parse_color};
pub(crate) use figure::Figure;
pub(crate) use image::{Gif, Image};
pub(crate) use layer::{Coloring, Layer};
pub(crate) use paint::{GridLines, Style};
