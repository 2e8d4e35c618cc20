//! Every layer of a finite grid, and what lies around it.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};

use super::plane::{Plane, RowShape};
use crate::base::{Grid, Result, Topology};
use crate::rule::ir::Span;
use crate::rule::{Edge, Model};
use crate::simd::lanes::Line;

/// Integer fields are compiled for these values until one outgrows them.
pub(super) const SMALL_INTS: Span = Span::new(-(1 << 27), 1 << 27);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Joins {
    Wrapped,
    Mirrored,
    /// A plane, with the same values all round.
    Walled,
    /// With a twist or a shift, so that the rows beyond it are stored too.
    Skewed,
}

pub(super) struct Board {
    pub model: Arc<Model>,
    pub grid: Grid,
    pub width: usize,
    pub height: usize,
    pub joins: Joins,
    margin: usize,
    planes: Vec<Plane>,
    /// For each layer, a row of a wall, and planes that are not in use.
    walls: Vec<Plane>,
    spares: Vec<Vec<Plane>>,
    /// Each x of the margin, and the x that it shows.
    sides: Vec<(isize, isize)>,
    pub has_large_ints: bool,
    has_stale_margins: bool,
}

fn reflected(at: i64, side: usize) -> i64 {
    let at = at.rem_euclid(2 * side as i64);
    at.min(2 * side as i64 - 1 - at)
}

impl Board {
    /// The bytes in one plane of a layer.
    pub fn bytes(model: &Model, grid: Grid, layer: usize) -> u128 {
        let (rect, margin) = (grid.rect(), model.range() as usize);
        let rows = u128::from(rect.height) + if grid.is_skewed() { 2 * margin as u128 } else { 0 };
        RowShape::new(layer, rect.width as usize, margin).stride as u128 * rows
    }

    /// With every field at its first value.
    pub fn new(model: &Arc<Model>, grid: Grid) -> Result<Board> {
        let (width, height, margin) =
            (grid.rect().width as usize, grid.rect().height as usize, model.range() as usize);
        let joins = match (grid.topology(), &model.edge) {
            _ if grid.is_skewed() => Joins::Skewed,
            (Topology::Plane, Edge::Mirror) => Joins::Mirrored,
            (Topology::Plane, Edge::Values(_)) => Joins::Walled,
            _ => Joins::Wrapped,
        };
        let (planes, walls, spares, sides) = Default::default();
        let mut board = Board {
            model: Arc::clone(model),
            grid,
            width,
            height,
            joins,
            margin,
            planes,
            walls,
            spares,
            sides,
            has_large_ints: false,
            has_stale_margins: true,
        };
        for x in (-(margin as i64)..0).chain((width..width + margin).map(|x| x as i64)) {
            board.sides.push((x as isize, board.resolve(x, 0).map_or(0, |(x, _)| x as isize)));
        }
        for layer in 0..model.layers() {
            board.spares.push(Vec::new());
            let (mut plane, mut wall) = (board.spare(layer)?, Plane::new(board.shape(layer), 1)?);
            if let Some(field) = model.field(layer).filter(|field| field.first != 0) {
                plane.fill(field.first);
                board.note(layer, &[field.first]);
            }
            if let Edge::Values(values) = &model.edge {
                wall.fill(values[layer]);
                board.note(layer, &[values[layer]]);
            }
            board.planes.push(plane);
            board.walls.push(wall);
        }
        Ok(board)
    }

    /// Those that it has.
    pub fn layers(&self) -> Vec<usize> {
        (usize::from(!self.model.has_states())..self.model.layers()).collect()
    }

    pub fn shape(&self, layer: usize) -> RowShape {
        RowShape::new(layer, self.width, self.margin)
    }

    /// The rows of a plane that come before the grid's first.
    #[inline(always)]
    pub fn rows_above(&self) -> usize {
        if self.joins == Joins::Skewed { self.margin } else { 0 }
    }

    /// A plane for the layer, with anything in it.
    pub fn spare(&mut self, layer: usize) -> Result<Plane> {
        self.spares[layer]
            .pop()
            .map_or_else(|| Plane::new(self.shape(layer), self.height + 2 * self.rows_above()), Ok)
    }

    pub fn give_back(&mut self, layer: usize, plane: Plane) {
        self.spares[layer].push(plane);
    }

    /// Returns the plane that the layer had.
    pub fn replace(&mut self, layer: usize, plane: Plane) -> Plane {
        self.has_stale_margins = true;
        std::mem::replace(&mut self.planes[layer], plane)
    }

    /// The cell that stands at a position; `None` for a wall.
    pub fn resolve(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        match self.joins {
            _ if (x as usize) < self.width && (y as usize) < self.height => Some((x, y)),
            Joins::Mirrored => Some((reflected(x, self.width), reflected(y, self.height))),
            _ => self.grid.resolve(x, y),
        }
    }

    /// At any position.
    pub fn get(&self, layer: usize, x: i64, y: i64) -> u64 {
        let plane = &self.planes[layer];
        match self.resolve(x, y) {
            Some((x, y)) => plane.shape.get(plane.row(self.rows_above() + y as usize), x as isize),
            None => plane.shape.get(self.walls[layer].row(0), 0),
        }
    }

    /// The cells of a row of the grid, as `u8` for the states and `u64` for a field.
    pub fn cells<T: bytemuck::Pod>(&self, layer: usize, y: i64) -> &[T] {
        let (row, start) = self.planes[layer].line(self.rows_above() + y as usize);
        &cast_slice(&row[start..])[..self.width]
    }

    /// Changes `length` cells of a row of the grid, from `x` on.
    pub fn change<T: bytemuck::Pod>(
        &mut self,
        layer: usize,
        (x, y): (i64, i64),
        length: usize,
        write: impl FnOnce(&mut [T]),
    ) {
        let (row, plane) = (self.rows_above() + y as usize, &mut self.planes[layer]);
        let start = plane.shape.start;
        let cells =
            &mut cast_slice_mut(&mut plane.rows_mut(row, 1)[start..])[x as usize..][..length];
        write(cells);
        self.has_large_ints |= layer > 0 && is_large(&self.model, layer, cast_slice(cells));
        self.has_stale_margins = true;
    }

    fn note(&mut self, layer: usize, values: &[u64]) {
        self.has_large_ints |= is_large(&self.model, layer, values);
    }

    /// Which row stands at `y`, counting on past a joined edge; `None` for a wall.
    #[inline(always)]
    pub fn row_at(&self, y: i64) -> Option<i64> {
        match self.joins {
            _ if (y as usize) < self.height => Some(y),
            Joins::Mirrored => Some(reflected(y, self.height)),
            Joins::Walled => None,
            Joins::Wrapped | Joins::Skewed => Some(y),
        }
    }

    #[inline(always)]
    pub fn wrapped(&self, y: i64) -> i64 {
        if (y as usize) < self.height || self.joins == Joins::Skewed {
            y
        } else {
            y.rem_euclid(self.height as i64)
        }
    }

    #[inline(always)]
    pub fn wall(&self, layer: usize) -> Line<'_> {
        self.walls[layer].line(0)
    }

    /// Any row, with its margins, which must have been [filled](Self::fill_margins).
    #[inline(always)]
    pub fn line(&self, layer: usize, y: i64) -> Line<'_> {
        match self.row_at(y) {
            Some(y) => {
                self.planes[layer].line((self.wrapped(y) + self.rows_above() as i64) as usize)
            }
            None => self.wall(layer),
        }
    }

    /// Fills the margins of one row, on a grid that is not skewed.
    #[inline(always)]
    pub fn fill_sides(&self, layer: usize, row: &mut [u8]) {
        let wall = &self.walls[layer];
        for &(to, from) in &self.sides {
            let bits =
                wall.shape.get(if self.joins == Joins::Walled { wall.row(0) } else { row }, from);
            wall.shape.set(row, to, bits);
        }
    }

    pub fn fill_margins(&mut self) {
        if !std::mem::take(&mut self.has_stale_margins) {
            return;
        }
        let mut planes = std::mem::take(&mut self.planes);
        for (layer, plane) in
            planes.iter_mut().enumerate().skip(usize::from(!self.model.has_states()))
        {
            match self.joins {
                Joins::Skewed => self.fill_cell_by_cell(plane),
                _ => (0..self.height).for_each(|y| self.fill_sides(layer, plane.rows_mut(y, 1))),
            }
        }
        self.planes = planes;
    }

    fn fill_cell_by_cell(&self, plane: &mut Plane) {
        let (shape, margin, width) = (plane.shape, self.margin as i64, self.width as i64);
        for y in -margin..self.height as i64 + margin {
            let inner = if (y as usize) < self.height { 0..0 } else { 0..width };
            for x in (-margin..0).chain(inner).chain(width..width + margin) {
                let Some((from_x, from_y)) = self.grid.resolve(x, y) else { continue };
                let bits = shape.get(plane.row((from_y + margin) as usize), from_x as isize);
                shape.set(plane.rows_mut((y + margin) as usize, 1), x as isize, bits);
            }
        }
    }
}

pub(super) fn is_large(model: &Model, layer: usize, values: &[u64]) -> bool {
    model.is_whole(layer) && !values.iter().all(|&bits| SMALL_INTS.contains(bits as i64))
}
