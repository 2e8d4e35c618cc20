//! A selection that is being moved. What lies under it comes back when it moves on.

use crate::base::{Error, Rect, Result};
use crate::cells::Cells;
use crate::engine::Universe;
use crate::ui::live::{Clip, PasteMode, Selection, Transform};

/// The most cells that are moved.
const MOST_CELLS: u64 = 50_000_000;

pub(super) struct Floating {
    /// The number of the selection that it is.
    id: u64,
    clip: Clip,
    mode: PasteMode,
    area: Rect,
    under: Cells,
}

impl Floating {
    /// Puts `cells` down where they are.
    pub fn paste(
        cells: &Cells,
        mode: PasteMode,
        id: u64,
        universe: &mut Universe,
    ) -> Result<Floating> {
        let (clip, area) =
            (Clip::new(cells, universe.rule().lattice()), cells.bbox().unwrap_or_default());
        let floating = Floating { id, clip, mode, area, under: universe.read(area) };
        floating.put_down(cells, universe).map(|()| floating)
    }

    /// Goes on with the `present` one if that is this selection, and otherwise lifts its cells.
    pub fn transform(
        present: Option<Floating>,
        selection: Selection,
        transform: Transform,
        universe: &mut Universe,
    ) -> Result<Floating> {
        let before = match present.filter(|floating| floating.id == selection.id) {
            Some(floating) => floating,
            None => Floating::lift(selection, universe)?,
        };
        let rule = universe.rule().starting_at(universe.generation().wrapping_u64());
        let mut clip = before.clip.transformed(transform, &rule)?;
        let cells = clip.placed([0; 2], universe.grid())?;
        let area = cells.bbox().unwrap_or_default();
        // What was pushed against an edge leaves it at once. Triangles can only move by two.
        if !universe.rule().is_triangular() {
            let unhindered = clip.area([0; 2], Rect::EVERYTHING);
            clip = clip.transformed(
                Transform::Move([area.x - unhindered.x, area.y - unhindered.y]),
                &rule,
            )?;
        }
        universe.put_back(before.area, &before.under);
        let floating = Floating { clip, area, under: universe.read(area), ..before };
        floating.put_down(&cells, universe).map(|()| floating)
    }

    fn lift(Selection { id, rect }: Selection, universe: &Universe) -> Result<Floating> {
        if !universe.rule().fields().is_empty() || universe.rule().is_a_line() {
            return Err(Error::new(
                "a selection cannot be moved under a rule with fields, or in one dimension",
            ));
        } else if rect.area() > MOST_CELLS.into() && universe.population() > MOST_CELLS.into() {
            return Err(Error::new("that is too many cells to move"));
        }
        let cells = universe.read(rect);
        let area = cells.bbox().ok_or_else(|| Error::new("the selection is empty"))?;
        Ok(Floating {
            id,
            clip: Clip::new(&cells, universe.rule().lattice()),
            mode: PasteMode::Or,
            area,
            under: Cells::default(),
        })
    }

    fn put_down(&self, cells: &Cells, universe: &mut Universe) -> Result<()> {
        universe.overlay(cells)?;
        match self.mode {
            PasteMode::Or => {}
            PasteMode::Copy => universe.put_back(self.area, cells),
            PasteMode::Xor => {
                for (x, y, below) in self.under.iter() {
                    let state = below ^ cells.get(x, y);
                    if u16::from(state) < universe.rule().states() {
                        universe.put_back_cell(x, y, state);
                    }
                }
            }
        }
        Ok(())
    }

    pub fn selection(&self) -> Selection {
        Selection { id: self.id, rect: self.area }
    }
}
