//! Pixels, and the PNG and GIF files that hold them.

use std::io::{self, Write};

use super::Rgb;

/// Opaque pixels in row order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Image {
    /// Width and height.
    pub size: [u32; 2],
    /// Red, green, blue and alpha.
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    pub(super) fn from_colors(size: [u32; 2], colors: impl IntoIterator<Item = Rgb>) -> Image {
        Image {
            size,
            pixels: colors.into_iter().map(|[red, green, blue]| [red, green, blue, 255]).collect(),
        }
    }

    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        let mut file = Vec::new();
        self.write_png(&mut file).map(|()| file)
    }

    pub fn pixel(&self, x: u32, y: u32) -> Rgb {
        let [red, green, blue, _] = self.pixels[y as usize * self.size[0] as usize + x as usize];
        [red, green, blue]
    }

    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        let data = match self.indexed() {
            Some((colors, indices)) => {
                encoder.set_color(png::ColorType::Indexed);
                encoder.set_palette(colors);
                encoder.set_filter(png::Filter::NoFilter);
                indices
            }
            None => {
                encoder.set_color(png::ColorType::Rgb);
                self.pixels.iter().flat_map(|pixel| &pixel[..3]).copied().collect()
            }
        };
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&data)?;
        Ok(writer.finish()?)
    }

    /// The colours as RGB bytes, and each pixel's number among them, unless there are over 256.
    fn indexed(&self) -> Option<(Vec<u8>, Vec<u8>)> {
        let mut numbers = rustc_hash::FxHashMap::default();
        let (mut colors, mut indices) = (Vec::new(), Vec::with_capacity(self.pixels.len()));
        for run in self.pixels.chunk_by(|a, b| a == b) {
            let number = *numbers.entry(u32::from_ne_bytes(run[0])).or_insert_with(|| {
                colors.extend_from_slice(&run[0][..3]);
                colors.len() / 3 - 1
            });
            indices.resize(indices.len() + run.len(), u8::try_from(number).ok()?);
        }
        Some((colors, indices))
    }
}

/// An endlessly looping animation, written frame by frame.
pub(crate) struct Gif<W: Write> {
    encoder: gif::Encoder<W>,
    size: [u16; 2],
    /// In hundredths of a second.
    delay: u16,
}

impl<W: Write> Gif<W> {
    /// Starts with `first`, whose size all frames share. An `fps` of 0 is as fast as browsers play.
    pub fn new(out: W, first: &Image, fps: f64) -> io::Result<Gif<W>> {
        let [Ok(width), Ok(height)] = first.size.map(u16::try_from) else {
            return Err(io::Error::other("a GIF's side is at most 65535 pixels"));
        };
        let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        // Browsers slow any delay under 2 down to 10.
        let delay = if fps > 0.0 { ((100.0 / fps).round() as u16).max(2) } else { 2 };
        let mut gif = Gif { encoder, size: [width, height], delay };
        gif.add(first)?;
        Ok(gif)
    }

    pub fn add(&mut self, image: &Image) -> io::Result<()> {
        if image.size != self.size.map(u32::from) {
            return Err(io::Error::other("the frames of a GIF must all have one size"));
        }
        let [width, height] = self.size;
        let mut frame = match image.indexed() {
            Some((colors, indices)) => {
                gif::Frame::from_palette_pixels(width, height, indices, colors, None)
            }
            None => {
                let mut bytes = image.pixels.as_flattened().to_vec();
                gif::Frame::from_rgba_speed(width, height, &mut bytes, 20)
            }
        };
        frame.delay = self.delay;
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    /// Ends the file, and hands the writer back.
    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}
