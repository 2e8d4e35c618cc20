//! A figure as SVG.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::figure::Layout;
use super::{Camera, Figure, GridLines, Image, Rgb, Style};
use crate::base::{Lattice, Rect};

/// A board with more cells, or with fields, goes in as a bitmap: no editor would open its shapes.
const MOST_SHAPES: u128 = 1 << 18;

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl Figure<'_> {
    pub fn write_svg(&self, out: &mut impl Write) -> io::Result<()> {
        let Layout { size: [width, height], left, strip } = self.layout();
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
        )?;
        writeln!(
            out,
            r#"<rect width="{width}" height="{height}" fill="{}"/>"#,
            hex(self.style.palette.background)
        )?;
        writeln!(out, r#"<g transform="translate({left} 0)">"#)?;
        if self.layer.has_states()
            && self.camera.zoom() >= 1.0
            && self.style.bounds.area() <= MOST_SHAPES
        {
            self.write_shapes(out)?;
        } else {
            let ([width, height], png) =
                (self.camera.size, BASE64_STANDARD.encode(self.board().to_png()?));
            writeln!(
                out,
                r#"<image width="{width}" height="{height}" style="image-rendering:pixelated" href="data:image/png;base64,{png}"/>"#
            )?;
        }
        writeln!(out, "</g>")?;
        if let Some(caption) = self.caption {
            let (letters, color) = self.lettering(caption);
            let (x, y, text) = (
                width / 2,
                f64::from(height - strip / 2) + 0.3 * letters,
                htmlize::escape_text(caption),
            );
            writeln!(
                out,
                r#"<text x="{x}" y="{y:.1}" font-family="monospace" font-size="{:.1}" text-anchor="middle" fill="{}">{text}</text>"#,
                0.86 * letters,
                hex(color)
            )?;
        }
        writeln!(out, "</svg>")
    }

    fn write_shapes(&self, out: &mut impl Write) -> io::Result<()> {
        let (rect, is_square) = (self.style.bounds, self.camera.lattice == Lattice::Square);
        let mut colors = Image::default();
        let style = Style { grid_lines: GridLines::Off, ..self.style };
        colors.paint(&Camera::framing(rect, Lattice::Square, 1, u32::MAX), self.layer, &style);
        let mut paths = BTreeMap::<Rgb, String>::new();
        for (y, row) in (rect.y..rect.bottom()).zip(colors.pixels.chunks(colors.size[0] as usize)) {
            let mut x = rect.x;
            for run in row.chunk_by(|a, b| is_square && a == b) {
                let [color @ .., _] = run[0];
                self.trace(
                    paths.entry(color).or_default(),
                    [x, y],
                    &self.outline([x, y], run.len() as f64),
                );
                x += run.len() as i64;
            }
        }
        for (color, path) in paths {
            writeln!(
                out,
                r#"<path shape-rendering="crispEdges" fill="{}" d="{path}"/>"#,
                hex(color)
            )?;
        }
        if self.style.grid_lines.show_at(self.camera.zoom()) {
            for (lines, opacity) in
                self.grid(rect).iter().zip([0.4, 0.75]).filter(|(lines, _)| !lines.is_empty())
            {
                writeln!(
                    out,
                    r##"<path fill="none" stroke="#7d7d7d" stroke-opacity="{opacity}" d="{lines}"/>"##
                )?;
            }
        }
        Ok(())
    }

    /// The corners of a cell, or of a run of squares, in columns and rows from that cell.
    fn outline(&self, [x, y]: [i64; 2], length: f64) -> Vec<[f64; 2]> {
        match self.camera.lattice {
            Lattice::Square => vec![[0.0, 0.0], [length, 0.0], [length, 1.0], [0.0, 1.0]],
            Lattice::Hex => [[1, 2], [2, 1], [1, -1], [-1, -2], [-2, -1], [-1, 1]]
                .map(|corner| corner.map(|thirds| 0.5 + f64::from(thirds) / 3.0))
                .into(),
            lattice if lattice.is_upturned(x, y) => vec![[0.5, 0.0], [1.5, 1.0], [-0.5, 1.0]],
            Lattice::Triangular => vec![[-0.5, 0.0], [1.5, 0.0], [0.5, 1.0]],
        }
    }

    /// The plain lines and the bold ones.
    fn grid(&self, rect: Rect) -> [String; 2] {
        let (mut paths, columns, rows) =
            (<[String; 2]>::default(), rect.x..rect.right(), rect.y..rect.bottom());
        if self.camera.lattice != Lattice::Square {
            for cell in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
                self.trace(&mut paths[0], cell, &self.outline(cell, 1.0));
            }
            return paths;
        }
        for x in rect.x..=rect.right() {
            self.trace(
                &mut paths[usize::from(x % 10 == 0)],
                [x, rect.y],
                &[[0.0; 2], [0.0, rect.height as f64]],
            );
        }
        for y in rect.y..=rect.bottom() {
            self.trace(
                &mut paths[usize::from(y % 10 == 0)],
                [rect.x, y],
                &[[0.0; 2], [rect.width as f64, 0.0]],
            );
        }
        paths
    }

    fn trace(&self, path: &mut String, cell: [i64; 2], corners: &[[f64; 2]]) {
        for (index, &corner) in corners.iter().enumerate() {
            let [x, y] =
                self.camera.pixel_of(cell, corner).map(|along| (along * 100.0).round() / 100.0);
            _ = write!(path, "{}{x},{y}", if index == 0 { 'M' } else { ' ' });
        }
        path.extend((corners.len() > 2).then_some('z'));
    }
}
