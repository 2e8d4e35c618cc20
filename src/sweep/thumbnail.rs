//! A small picture of a board.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::base::{Error, Lattice, Rect, Result};
use crate::cells::Cells;
use crate::experiment::Experiment;
use crate::render::{Camera, GridLines, Image, Palette, Style};

/// Of a larger board, only every nth row and column is shown.
const LONGEST_SIDE: u64 = 128;

/// A PNG file in base64.
pub(super) fn thumbnail(experiment: &Experiment) -> Result<String> {
    let (universe, area, palette) =
        (experiment.universe(), experiment.dims(), experiment.palette());
    let file = if universe.rule().model().is_some() {
        let camera = Camera::framing(area, Lattice::Square, 1, LONGEST_SIDE as u32);
        let (mut image, style) =
            (Image::default(), Style { palette, bounds: area, grid_lines: GridLines::Off });
        image.paint(&camera, &experiment.layer(camera.viewport(), None)?, &style);
        image.to_png()
    } else {
        packed(&universe.read(area), area, universe.rule().states(), palette)
    };
    Ok(BASE64_STANDARD
        .encode(file.map_err(|cause| Error::new(format!("cannot draw a thumbnail: {cause}")))?))
}

/// Straight from the cells, which lie inside `area`, because going through full-colour pixels would
/// cost more than the run that it shows.
fn packed(cells: &Cells, area: Rect, states: u16, palette: &Palette) -> std::io::Result<Vec<u8>> {
    let shift = area.width.max(area.height).div_ceil(LONGEST_SIDE).next_power_of_two().ilog2();
    let [width, height] = [area.width, area.height].map(|side| side.div_ceil(1 << shift) as usize);
    let (bits, depth) = match states {
        ..=2 => (1, png::BitDepth::One),
        3..=4 => (2, png::BitDepth::Two),
        5..=16 => (4, png::BitDepth::Four),
        _ => (8, png::BitDepth::Eight),
    };
    let stride = (width * bits).div_ceil(8);
    let mut pixels = vec![0; stride * height];
    cells.iter().for_each(|(x, y, state)| {
        let (x, y) = ((x - area.x) as usize, (y - area.y) as usize);
        if (x | y).trailing_zeros() >= shift {
            let bit = (x >> shift) * bits;
            pixels[(y >> shift) * stride + bit / 8] |= state << (8 - bits - bit % 8);
        }
    });

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(depth);
    encoder.set_palette((0..states).flat_map(|state| palette.get(state as u8)).collect::<Vec<_>>());
    encoder.set_compression(png::Compression::Fastest);
    encoder.set_filter(png::Filter::NoFilter);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&pixels)?;
        writer.finish()
    });
    written?;
    Ok(file)
}
