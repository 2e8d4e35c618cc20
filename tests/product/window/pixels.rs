//! What a window shows.

use std::collections::BTreeSet;

use super::desktop::Window;
use crate::support::Folder;

pub type Cells = BTreeSet<(usize, usize)>;

pub const WHITE: [u8; 3] = [255; 3];

/// Rows of RGB pixels.
pub struct Picture(Vec<Vec<[u8; 3]>>);

impl Picture {
    pub fn of(window: &Window) -> Picture {
        let shot =
            window.program("import").args(["-silent", "-window", &window.id, "png:-"]).output();
        Picture::decode(shot.expect("ImageMagick's import").stdout)
    }

    /// The picture that `rulelab run` makes.
    pub fn of_run(folder: &Folder, arguments: &str) -> Picture {
        folder.ok(&format!("run {arguments} --out expected.png"));
        Picture::decode(std::fs::read(folder.path("expected.png")).unwrap())
    }

    fn decode(file: Vec<u8>) -> Picture {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        let rgb = |pixel: &[u8]| *pixel.first_chunk().unwrap_or(&[pixel[0]; 3]);
        let row = |row: &[u8]| row.chunks(info.color_type.samples()).map(rgb).collect();
        Picture(bytes.chunks(info.line_size).map(row).collect())
    }

    pub fn size(&self) -> (usize, usize) {
        (self.0[0].len(), self.0.len())
    }

    /// The cells of that colour, among the first `rows`: below them are status and messages.
    pub fn cells(&self, color: [u8; 3], cell_size: usize, rows: usize) -> Cells {
        let is_filled = |&(x, y): &(usize, usize)| {
            let pixels = self.0[y * cell_size..][..cell_size]
                .iter()
                .flat_map(|row| &row[x * cell_size..][..cell_size]);
            pixels.into_iter().all(|&pixel| pixel == color)
        };
        let (columns, rows) = (self.size().0 / cell_size, rows.min(self.size().1 / cell_size));
        (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))).filter(is_filled).collect()
    }

    /// The pixels of about that colour, in row order. Thin text never has its colour exactly.
    fn near(&self, color: [u8; 3], tolerance: u8) -> impl Iterator<Item = (usize, usize)> {
        let (width, height) = self.size();
        (0..width * height).map(move |at| (at % width, at / width)).filter(move |&(x, y)| {
            (0..3).all(|channel| self.0[y][x][channel].abs_diff(color[channel]) <= tolerance)
        })
    }

    pub fn contains(&self, color: [u8; 3]) -> bool {
        self.near(color, 0).next().is_some()
    }

    pub fn has_text_in(&self, color: [u8; 3]) -> bool {
        self.near(color, 30).next().is_some()
    }

    /// The middle of the topmost text box.
    pub fn text_box(&self) -> Option<(usize, usize)> {
        let inside: Cells = self.near(theme("WELL"), 0).collect();
        let &(x, top) = inside.iter().min_by_key(|&&(x, y)| (y, std::cmp::Reverse(x)))?;
        let height = (top..).take_while(|&y| inside.contains(&(x, y))).count();
        Some((x - height, top + height / 2))
    }

    pub fn has_in_row(&self, color: [u8; 3], y: usize) -> bool {
        self.0[y].contains(&color)
    }
}

/// A colour of the window's theme, by its name there.
pub fn theme(name: &str) -> [u8; 3] {
    let source = include_str!("../../../src/ui/window/theme.rs");
    let (_, rest) = source.split_once(&format!("{name}: Color32 = Color32::from_rgb(")).unwrap();
    let mut channels = rest.split([',', ')']).map(|channel| channel.trim().parse().unwrap());
    [(); 3].map(|()| channels.next().unwrap())
}
