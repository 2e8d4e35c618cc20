//! A board with its caption.

use std::io;

use plotters::prelude::{BitMapBackend, IntoDrawingArea, IntoFont, RGBColor};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::text::{CAPTION_FONT, load_fonts};
use super::{Camera, Image, Layer, Rgb, Style};

/// A narrower picture is widened for its caption.
const CAPTION_WIDTH: u32 = 240;

pub(crate) struct Figure<'a> {
    pub camera: Camera,
    pub layer: &'a Layer,
    pub style: Style<'a>,
    pub caption: Option<&'a str>,
}

/// In pixels. It depends only on the camera's size, so that all frames of a film are alike.
pub(super) struct Layout {
    pub size: [u32; 2],
    pub left: u32,
    /// The height of the caption's strip.
    pub strip: u32,
}

impl Figure<'_> {
    pub(super) fn layout(&self) -> Layout {
        let [own, height] = self.camera.size;
        if self.caption.is_none() {
            return Layout { size: [own, height], left: 0, strip: 0 };
        }
        let width = own.max(CAPTION_WIDTH);
        let strip = (width / 28).max(14) * 2;
        Layout { size: [width, height + strip], left: (width - own) / 2, strip }
    }

    /// The height of the caption's letters, and their colour.
    pub(super) fn lettering(&self, caption: &str) -> (f64, Rgb) {
        let Layout { size, strip, .. } = self.layout();
        let fitting = 1.55 * f64::from(size[0]) / caption.chars().count().max(1) as f64;
        let is_light = self.style.palette.background.map(u32::from).iter().sum::<u32>() > 400;
        ((0.55 * f64::from(strip)).min(fitting), [if is_light { 20 } else { 235 }; 3])
    }

    pub(super) fn board(&self) -> Image {
        let mut image = Image::default();
        image.paint(&self.camera, self.layer, &self.style);
        image
    }

    pub fn to_image(&self) -> io::Result<Image> {
        let (board, Layout { size: [width, height], left, strip }) = (self.board(), self.layout());
        let Some(caption) = self.caption else { return Ok(board) };
        let (background, (letters, [red, green, blue])) =
            (self.style.palette.background, self.lettering(caption));
        let mut lettered = vec![background; (width * strip) as usize];
        load_fonts();
        let font = (CAPTION_FONT, letters)
            .into_font()
            .color(&RGBColor(red, green, blue))
            .pos(Pos::new(HPos::Center, VPos::Center));
        BitMapBackend::with_buffer(lettered.as_flattened_mut(), (width, strip))
            .into_drawing_area()
            .draw_text(caption, &font, (width as i32 / 2, strip as i32 / 2 - 1))
            .map_err(|cause| io::Error::other(cause.to_string()))?;
        let above = std::iter::repeat_n(background, (width * (height - strip)) as usize);
        let mut image = Image::from_colors([width, height], above.chain(lettered));
        for (row, own) in
            image.pixels.chunks_mut(width as usize).zip(board.pixels.chunks(board.size[0] as usize))
        {
            row[left as usize..][..own.len()].copy_from_slice(own);
        }
        Ok(image)
    }
}
