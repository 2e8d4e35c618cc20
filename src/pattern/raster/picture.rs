//! PNG files, as states or as brightness.

use std::io::Cursor;

use png::{Decoder, Limits, Transformations};
use rustc_hash::FxHashMap;

use super::npy::{MOST_VALUES, too_large};
use crate::base::{Error, Result};

pub(super) const MAGIC: &[u8] = b"\x89PNG";

pub(crate) struct Picture {
    pub size: [usize; 2],
    /// Grey or red, green and blue, and then opacity; each in `depth` bytes.
    samples: Vec<u8>,
    channels: usize,
    depth: usize,
}

impl Picture {
    pub(super) fn read(bytes: &[u8]) -> Result<Picture> {
        let damaged = |cause| Error::new(format!("the picture is cut short or damaged: {cause}"));
        let mut decoder = Decoder::new_with_limits(Cursor::new(bytes), Limits::default());
        decoder.set_transformations(Transformations::ALPHA);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        if 4 * u128::from(width) * u128::from(height) > MOST_VALUES.into() {
            return Err(too_large().help("a pixel counts as four"));
        }
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut samples = vec![0; reader.output_buffer_size().ok_or_else(too_large)?];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        samples.truncate(frame.buffer_size());
        let (channels, depth) = (frame.color_type.samples(), frame.bit_depth as usize / 8);
        Ok(Picture {
            size: [frame.width as usize, frame.height as usize],
            samples,
            channels,
            depth,
        })
    }

    /// Red, green, blue and opacity, out of 65535.
    fn pixels(&self) -> impl Iterator<Item = [u16; 4]> {
        self.samples.chunks_exact(self.channels * self.depth).map(|pixel| {
            let channels = if self.channels == 2 { [0, 0, 0, 1] } else { [0, 1, 2, 3] };
            channels.map(|at| {
                u16::from_be_bytes([pixel[at * self.depth], pixel[(at + 1) * self.depth - 1]])
            })
        })
    }

    /// The state with the nearest of `colors` for each pixel, or 0 where it is transparent.
    pub(super) fn states(&self, colors: &[[u8; 3]]) -> Vec<u8> {
        let nearest = |pixel: [u8; 3]| {
            let distance = |color: &[u8; 3]| {
                (0..3).map(|at| u32::from(color[at].abs_diff(pixel[at])).pow(2)).sum::<u32>()
            };
            (0..=u8::MAX)
                .zip(colors)
                .min_by_key(|(_, color)| distance(color))
                .map_or(0, |(state, _)| state)
        };
        let mut known = FxHashMap::default();
        let state = |pixel: [u16; 4]| match pixel.map(|part| (part >> 8) as u8) {
            [.., ..128] => 0,
            [color @ .., _] => *known.entry(color).or_insert_with(|| nearest(color)),
        };
        self.pixels().map(state).collect()
    }

    /// From 0 to 1, over black, with the weights of sRGB.
    pub(super) fn brightness(&self) -> impl Iterator<Item = f64> {
        self.pixels().map(|pixel| {
            let [red, green, blue, opacity] = pixel.map(f64::from);
            (2126.0 * red + 7152.0 * green + 722.0 * blue) / (10_000.0 * 65_535.0)
                * (opacity / 65_535.0)
        })
    }
}
