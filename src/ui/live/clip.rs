//! Cells that have been picked up: a paste, or a selection that is being moved.

use crate::base::{Error, Grid, Lattice, Rect, Result, Settings};
use crate::cells::Cells;
use crate::engine::Universe;
use crate::experiment::describe_grid;
use crate::rule::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transform {
    Move([i64; 2]),
    /// A quarter clockwise, or on triangles a third.
    Turn,
    Mirror,
    Flip,
    /// One generation, with nothing around it.
    Advance,
}

/// What becomes of the cells under a paste.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PasteMode {
    /// They stay where the paste has none.
    #[default]
    Or,
    /// All in its box are replaced.
    Copy,
    /// Each takes the exclusive or of the two states.
    Xor,
}

#[derive(Clone)]
pub(crate) struct Clip {
    /// With the corner of their box at (0, 0).
    pub cells: Cells,
    pub size: [u64; 2],
    /// From the place where it is held to that corner.
    offset: [i64; 2],
    lattice: Lattice,
    /// Whether the corner has to be an upturned triangle.
    is_upturned: bool,
    advanced: u64,
}

impl Clip {
    /// Held at (0, 0), so that the cells stay where they are.
    pub fn new(cells: &Cells, lattice: Lattice) -> Clip {
        let Rect { x, y, width, height } = cells.bbox().unwrap_or_default();
        Clip {
            cells: cells.translated(-x, -y),
            size: [width, height],
            offset: [x, y],
            lattice,
            is_upturned: lattice.is_upturned(x, y),
            advanced: 0,
        }
    }

    pub fn held_by_its_middle(self) -> Clip {
        Clip { offset: self.size.map(|side| -((side / 2) as i64)), ..self }
    }

    /// Where it lies when it is held at `cell`, pushed back inside `room`.
    pub fn area(&self, cell: [i64; 2], room: Rect) -> Rect {
        let [width, height] = self.size;
        let x = (cell[0] + self.offset[0]).min(room.right() - width as i64).max(room.x);
        let y = (cell[1] + self.offset[1]).min(room.bottom() - height as i64).max(room.y);
        let step = i64::from(self.lattice.is_upturned(x, y) != self.is_upturned);
        Rect::new(if x > room.x { x - step } else { x + step }, y, width, height)
    }

    /// Its cells there, if they fit.
    pub fn placed(&self, cell: [i64; 2], grid: Grid) -> Result<Cells> {
        let area = self.area(cell, grid.rect());
        if grid.rect().encloses(area) {
            Ok(self.cells.translated(area.x, area.y))
        } else {
            Err(self.too_large(grid))
        }
    }

    pub fn too_large(&self, grid: Grid) -> Error {
        Error::new(format!(
            "the pattern is {}x{}, and does not fit {}",
            self.size[0],
            self.size[1],
            describe_grid(grid)
        ))
    }

    /// `rule` is the one that reads the board's present generation first.
    pub fn transformed(&self, transform: Transform, rule: &Rule) -> Result<Clip> {
        let start = i64::from(self.is_upturned);
        let each = |motion: &dyn Fn([i64; 2]) -> [i64; 2]| {
            self.cells
                .iter()
                .map(|(x, y, state)| (motion([x + start, y]), state))
                .map(|([x, y], state)| (x, y, state))
                .collect()
        };
        let cells: Cells = match (transform, self.lattice) {
            (Transform::Move([dx, dy]), _) => {
                return Ok(Clip {
                    offset: [self.offset[0] + dx, self.offset[1] + dy],
                    ..self.clone()
                });
            }
            (Transform::Advance, _) => return self.advanced(rule),
            (Transform::Turn, Lattice::Triangular) => each(&|cell| Lattice::Triangular.turn(cell)),
            (Transform::Mirror, Lattice::Triangular) => each(&|[x, y]| [-x, y]),
            (Transform::Flip, Lattice::Triangular) => each(&|[x, y]| [x, 1 - y]),
            (Transform::Turn, _) => self.cells.rotated(1),
            (Transform::Mirror, _) => self.cells.flipped(),
            (Transform::Flip, _) => self.cells.flipped().rotated(2),
        };
        let turned = Clip::new(&cells, self.lattice);
        let offset = [0, 1].map(|axis| {
            self.offset[axis] + (self.size[axis] as i64 - turned.size[axis] as i64) / 2
        });
        Ok(Clip { offset, advanced: self.advanced, ..turned })
    }

    fn advanced(&self, rule: &Rule) -> Result<Clip> {
        let start = i64::from(self.is_upturned);
        let alone = Universe::new(rule.clone(), Grid::UNBOUNDED, Settings::default());
        let mut alone =
            alone.map_err(|_| Error::new("under this rule a pattern cannot run on its own"))?;
        alone.set_generation(self.advanced.into());
        alone.overlay(&self.cells.translated(start, 0))?;
        alone.advance(1)?;
        let next = Clip::new(&alone.read(Rect::EVERYTHING), self.lattice);
        if next.cells.is_empty() {
            return Err(Error::new("on its own it would die"));
        }
        let offset = [self.offset[0] + next.offset[0] - start, self.offset[1] + next.offset[1]];
        Ok(Clip { offset, advanced: self.advanced + 1, ..next })
    }
}
