//! Which cell is under which pixel.

use crate::base::{COORDINATE_LIMIT, Lattice, Rect, Viewport, floor};

/// Pixels per cell, from the whole addressable plane on one screen to one huge cell.
const MIN_ZOOM: f64 = 1.0 / (1u64 << 54) as f64;
const MAX_ZOOM: f64 = 1024.0;

/// A screen of some size, looking at the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    /// The cell in the middle of the screen. An `f64` could not tell far cells apart.
    anchor: [i64; 2],
    /// Where in that cell the middle is.
    within: [f64; 2],
    /// Pixels per cell.
    zoom: f64,
    pub size: [u32; 2],
    pub lattice: Lattice,
}

impl Camera {
    /// A screen of `size` pixels that `rect` just fits into.
    pub fn fitting(rect: Rect, lattice: Lattice, size: [u32; 2]) -> Camera {
        let size = size.map(|side| side.max(1));
        let [width, height] = lattice.extent(rect);
        let zoom = (f64::from(size[0]) / width).min(f64::from(size[1]) / height);
        // Cells of two different sizes look worse than a small margin.
        let zoom = if zoom > 3.0 { (zoom + 1e-9).floor() } else { zoom }.clamp(MIN_ZOOM, MAX_ZOOM);
        let mut camera = Camera { anchor: [0; 2], within: [0.0; 2], zoom, size, lattice };
        camera.center_on(rect);
        camera
    }

    /// A screen made to measure for `rect`. Cells shrink from `cell_size` by whole pixels, and
    /// then by halves, until no side passes `max_side`.
    pub fn framing(rect: Rect, lattice: Lattice, cell_size: u32, max_side: u32) -> Camera {
        let extent = lattice.extent(rect);
        let room = f64::from(max_side.max(1)) / extent[0].max(extent[1]);
        let zoom = if room >= 1.0 {
            room.floor().min(cell_size.max(1).into())
        } else {
            room.log2().floor().exp2()
        };
        let size = extent.map(|side| (side * zoom).ceil() as u32);
        Camera { zoom, ..Camera::fitting(rect, lattice, size) }
    }

    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    pub fn center_on(&mut self, rect: Rect) {
        self.anchor = [rect.x + (rect.width / 2) as i64, rect.y + (rect.height / 2) as i64];
        self.within = [rect.width, rect.height].map(|side| (side % 2) as f64 / 2.0);
    }

    /// Drags the board by so many pixels.
    pub fn pan(&mut self, [dx, dy]: [f64; 2]) {
        let [x, y] = self.middle();
        self.move_to(self.locate([x - dx, y - dy]));
    }

    /// Looks at the point that is this many columns and rows from the middle of `cell`.
    pub fn center_near(&mut self, cell: [i64; 2], way: [f64; 2]) {
        self.anchor = cell;
        self.move_to(way.map(|along| along + 0.5));
    }

    fn move_to(&mut self, target: [f64; 2]) {
        for (axis, position) in target.into_iter().enumerate() {
            let moved = self.anchor[axis].saturating_add(floor(position));
            self.anchor[axis] = moved.clamp(-COORDINATE_LIMIT, COORDINATE_LIMIT);
            self.within[axis] = position - position.floor();
        }
    }

    /// Sets the pixels per cell, keeping what is under `pixel` there.
    pub fn zoom_at(&mut self, pixel: [f64; 2], zoom: f64) {
        let [x, y] = self.middle();
        let to_middle = [x - pixel[0], y - pixel[1]];
        self.pan(to_middle);
        self.zoom = zoom.clamp(MIN_ZOOM, MAX_ZOOM);
        self.pan(to_middle.map(|distance| -distance));
    }

    pub fn middle(&self) -> [f64; 2] {
        self.size.map(|side| f64::from(side) / 2.0)
    }

    /// The cell under a point of the screen.
    pub fn cell_at(&self, pixel: [f64; 2]) -> [i64; 2] {
        self.absolute(self.cell_around(self.locate(pixel)))
    }

    /// Where on the screen a point `within` a cell is; `[0.5, 0.5]` is its centre.
    pub fn pixel_of(&self, cell: [i64; 2], within: [f64; 2]) -> [f64; 2] {
        let [x, y] = [0, 1].map(|axis| {
            cell[axis].saturating_sub(self.anchor[axis]) as f64 + within[axis] - self.within[axis]
        });
        let ((shear, pitch), middle) = (self.lattice.row_offset(), self.middle());
        [middle[0] + (x - shear * y) * self.zoom, middle[1] + y * pitch * self.zoom]
    }

    /// The blocks that cover the screen, each at least a pixel wide.
    pub fn viewport(&self) -> Viewport {
        let shift = (-self.zoom.log2() - 1e-9).ceil().clamp(0.0, 60.0) as u32;
        // Hexagons and triangles stick out into the next column.
        let margin = i64::from(self.lattice != Lattice::Square);
        let block = |pixel, margin: i64| {
            let cell = self.absolute(self.locate(pixel).map(floor));
            cell.map(|at| (at + margin).clamp(-COORDINATE_LIMIT, COORDINATE_LIMIT - 1) >> shift)
        };
        let [x, y] = block([0.5; 2], -margin);
        let [right, bottom] = block(self.size.map(|side| f64::from(side.max(1)) - 0.5), margin);
        let (columns, rows) = ((right - x + 1) as usize, (bottom - y + 1) as usize);
        Viewport { x, y, columns, rows, shift }
    }

    /// A point of the screen in columns and rows from the anchor.
    pub(super) fn locate(&self, pixel: [f64; 2]) -> [f64; 2] {
        let ((shear, pitch), middle) = (self.lattice.row_offset(), self.middle());
        let y = (pixel[1] - middle[1]) / (self.zoom * pitch);
        let x = (pixel[0] - middle[0]) / self.zoom + shear * y;
        [x + self.within[0], y + self.within[1]]
    }

    /// The cell around such a point, counted from the anchor too.
    #[inline]
    pub(super) fn cell_around(&self, point: [f64; 2]) -> [i64; 2] {
        self.lattice.cell(point, self.anchor)
    }

    /// A cell counted from the anchor, as the board counts it.
    pub(super) fn absolute(&self, cell: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| {
            let at = self.anchor[axis].saturating_add(cell[axis]);
            at.clamp(-COORDINATE_LIMIT - 1, COORDINATE_LIMIT)
        })
    }
}
