//! A layer, as a camera sees it.

use super::color::{gradient, mix};
use super::{Camera, Coloring, Image, Layer, Palette, Rgb};
use crate::base::{Lattice, Rect};

/// For how many generations a change glows.
const AFTERGLOW: f32 = 24.0;
const YOUNG_TO_OLD: [Rgb; 5] =
    [[255, 255, 255], [255, 225, 90], [90, 210, 140], [50, 150, 220], [105, 75, 200]];
const HOT_TO_COLD: [Rgb; 4] = [[255, 240, 170], [255, 130, 40], [170, 35, 70], [50, 15, 70]];
const DIFFERENT: Rgb = [255, 60, 110];

type Pixel = [u8; 4];

/// How a board is drawn.
pub(crate) struct Style<'a> {
    pub palette: &'a Palette,
    /// What lies outside is background.
    pub bounds: Rect,
    pub grid_lines: GridLines,
}

/// Lines between the cells. Every tenth is bolder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GridLines {
    Off,
    WhenClose,
    On,
}

impl GridLines {
    pub(super) fn show_at(self, zoom: f64) -> bool {
        match self {
            GridLines::Off => false,
            GridLines::WhenClose => zoom >= 12.0,
            GridLines::On => zoom >= 5.0,
        }
    }
}

impl Image {
    /// Becomes what `camera` sees. The layer may be left over from another camera: what it lacks
    /// is drawn empty.
    pub fn paint(&mut self, camera: &Camera, layer: &Layer, style: &Style<'_>) {
        self.size = camera.size.map(|side| side.max(1));
        self.pixels.resize(self.size[0] as usize * self.size[1] as usize, [0; 4]);
        let painter = Painter {
            camera,
            layer,
            style,
            grid_lines: style.grid_lines.show_at(camera.zoom()),
            shades: Shades::new(style.palette, layer.coloring),
            empty: opaque(style.palette.get(0)),
            background: opaque(style.palette.background),
        };
        let width = self.size[0] as usize;
        match camera.lattice {
            Lattice::Square => painter.squares(&mut self.pixels, width),
            Lattice::Hex | Lattice::Triangular => painter.other_shapes(&mut self.pixels, width),
        }
    }
}

struct Painter<'a> {
    camera: &'a Camera,
    layer: &'a Layer,
    style: &'a Style<'a>,
    grid_lines: bool,
    shades: Shades,
    empty: Pixel,
    background: Pixel,
}

impl Painter<'_> {
    fn squares(&self, pixels: &mut [Pixel], width: usize) {
        let (bounds, columns) = (self.style.bounds, self.layer.view.columns);
        // A row of pixels is looked up in a row of block colours, which ends in these two.
        let (unknown, outside) = (columns, columns + 1);
        let cell = |x: usize, y: usize| self.camera.cell_at([x as f64 + 0.5, y as f64 + 0.5]);
        let xs: Vec<i64> = (0..width).map(|x| cell(x, 0)[0]).collect();
        let inside = |x: i64| (bounds.x..bounds.right()).contains(&x);
        let sources: Vec<usize> = xs
            .iter()
            .map(|&x| if inside(x) { self.layer.column_of(x).unwrap_or(unknown) } else { outside })
            .collect();
        let edges: Vec<usize> = (1..width)
            .filter(|&x| self.grid_lines && xs[x] != xs[x - 1] && inside(xs[x]))
            .collect();

        let mut colors = vec![self.background; columns + 2];
        colors[unknown] = self.empty;
        let mut line = vec![self.background; width];
        let (mut drawn, mut above) = (None, cell(0, 0)[1]);
        for (top, target) in pixels.chunks_exact_mut(width).enumerate() {
            let y = cell(0, top)[1];
            if !(bounds.y..bounds.bottom()).contains(&y) {
                target.fill(self.background);
                continue;
            }
            let row = self.layer.row_of(y);
            if drawn.replace(row) != Some(row) {
                match row {
                    Some(row) => {
                        self.shades.fill(self.layer, row * columns, &mut colors[..columns]);
                    }
                    None => colors[..columns].fill(self.empty),
                }
                line.iter_mut().zip(&sources).for_each(|(pixel, &at)| *pixel = colors[at]);
                edges.iter().for_each(|&x| line[x] = ruled(line[x], xs[x] % 10 == 0));
            }
            if self.grid_lines && y != above {
                for (pixel, &at) in target.iter_mut().zip(&sources) {
                    *pixel = if at == outside {
                        self.background
                    } else {
                        ruled(colors[at], y % 10 == 0)
                    };
                }
            } else {
                target.copy_from_slice(&line);
            }
            above = y;
        }
    }

    fn other_shapes(&self, pixels: &mut [Pixel], width: usize) {
        let mut colors = vec![self.empty; self.layer.view.columns * self.layer.view.rows];
        self.shades.fill(self.layer, 0, &mut colors);
        let step = self.camera.zoom().recip();
        let mut above = vec![[0; 2]; width];
        for (top, target) in pixels.chunks_exact_mut(width).enumerate() {
            let [start, y] = self.camera.locate([0.5, top as f64 + 0.5]);
            let (mut left, mut color, mut inside) = (None, self.background, false);
            for (column, (pixel, above)) in target.iter_mut().zip(&mut above).enumerate() {
                let cell = self.camera.cell_around([start + column as f64 * step, y]);
                let entered = left.replace(cell) != Some(cell);
                if entered {
                    let [x, y] = self.camera.absolute(cell);
                    inside = self.style.bounds.contains(x, y);
                    color = match self.layer.row_of(y).zip(self.layer.column_of(x)) {
                        _ if !inside => self.background,
                        Some((row, column)) => colors[row * self.layer.view.columns + column],
                        None => self.empty,
                    };
                }
                let on_edge = entered || *above != cell;
                *pixel =
                    if self.grid_lines && inside && on_edge { ruled(color, false) } else { color };
                *above = cell;
            }
        }
    }
}

/// Tables that turn a sample and its level into a colour.
struct Shades {
    states: [Pixel; 256],
    /// By level, for an empty sample and for another one; `None` leaves the state's colour.
    levels: [[Option<Pixel>; 256]; 2],
    /// By density, out of 256. Even one cell in a huge block stays plain to see.
    weights: [u16; 256],
}

impl Shades {
    fn new(palette: &Palette, coloring: Coloring) -> Shades {
        let empty = palette.get(0);
        let tint = |occupied: bool, level: f32| match coloring {
            Coloring::Age if occupied => Some(gradient(&YOUNG_TO_OLD, (level + 1.0).log2() / 8.0)),
            Coloring::Activity if level < AFTERGLOW => {
                let (hot, faded) = (gradient(&HOT_TO_COLD, level / AFTERGLOW), level / AFTERGLOW);
                Some(if occupied {
                    mix(hot, [90; 3], faded)
                } else {
                    mix(hot, empty, 0.5 + faded / 2.0)
                })
            }
            Coloring::Activity if occupied => Some([90; 3]),
            Coloring::Difference if level > 0.0 => {
                Some(mix(DIFFERENT, empty, if occupied { 0.0 } else { 0.68 }))
            }
            _ => None,
        };
        let weight = |density: usize| 80.0 + 176.0 * (density as f32 / 255.0).sqrt();
        Shades {
            states: std::array::from_fn(|state| opaque(palette.get(state as u8))),
            levels: [false, true].map(|occupied| {
                std::array::from_fn(|level| tint(occupied, level as f32).map(opaque))
            }),
            weights: std::array::from_fn(|density| match density {
                0 => 256,
                _ => weight(density).round() as u16,
            }),
        }
    }

    /// The colours of the layer's samples from `start` on.
    fn fill(&self, layer: &Layer, start: usize, colors: &mut [Pixel]) {
        if !layer.colors.is_empty() {
            return colors
                .iter_mut()
                .zip(&layer.colors[start..])
                .for_each(|(pixel, &color)| *pixel = opaque(color));
        }
        let samples = &layer.samples[start..start + colors.len()];
        for (color, sample) in colors.iter_mut().zip(samples) {
            *color = self.states[usize::from(sample.state)];
        }
        if layer.coloring != Coloring::State {
            for ((color, sample), &level) in
                colors.iter_mut().zip(samples).zip(&layer.levels[start..])
            {
                let tint = self.levels[usize::from(sample.state != 0)][usize::from(level)];
                *color = tint.unwrap_or(*color);
            }
        }
        if layer.view.shift > 0 {
            for (color, sample) in colors.iter_mut().zip(samples) {
                *color = blend(self.states[0], *color, self.weights[usize::from(sample.density)]);
            }
        }
    }
}

fn opaque([red, green, blue]: Rgb) -> Pixel {
    [red, green, blue, 255]
}

/// `weight` parts in 256 of `over`, and the rest of `under`.
fn blend(under: Pixel, over: Pixel, weight: u16) -> Pixel {
    std::array::from_fn(|at| {
        ((u16::from(under[at]) * (256 - weight) + u16::from(over[at]) * weight) >> 8) as u8
    })
}

/// A grid line over `color`: towards grey, so that it shows on light and dark alike.
fn ruled(color: Pixel, is_bold: bool) -> Pixel {
    blend(color, [125, 125, 125, 255], if is_bold { 190 } else { 100 })
}
