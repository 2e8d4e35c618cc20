//! Gestures on cells to edits: the tools, the selection, and the pattern that is being pasted.

use crate::base::{Error, Field, Grid, Lattice, Rect, Result};
use crate::cells::Cells;
use crate::experiment::describe_grid;
use crate::pattern::Pattern;
use crate::rule::{Rule, is_only_an_alias};
use crate::ui::live::{Command, Edit, Setup};

/// Zoomed out further, a flick of the hand would draw millions of cells.
const MIN_DRAWING_ZOOM: f64 = 1.0 / 64.0;
const MAX_CLIP_BYTES: u64 = 256 << 20;

/// What the left button does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Draw,
    Select,
    Pan,
    /// Explains the cell under the pointer.
    Why,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gesture {
    Plain,
    /// Selects whatever the tool, or places a pattern and keeps hold of it.
    Shifted,
    Erase,
}

/// A pattern that follows the pointer until it is placed.
pub(crate) struct Clip {
    /// With the corner of their box at (0, 0).
    pub cells: Cells,
    size: [u64; 2],
    lattice: Lattice,
    /// Whether that corner has to be an upturned triangle.
    is_upturned: bool,
    /// The rule that it came with.
    rule: Option<String>,
}

impl Clip {
    fn new(cells: &Cells, lattice: Lattice, rule: Option<String>) -> Clip {
        let Rect { x, y, width, height } = cells.bbox().unwrap_or_default();
        Clip {
            cells: cells.translated(-x, -y),
            size: [width, height],
            lattice,
            is_upturned: lattice.is_upturned(x, y),
            rule,
        }
    }

    /// With each cell where `motion` takes it.
    fn moved(self, motion: impl Fn([i64; 2]) -> [i64; 2]) -> Clip {
        let image = |(x, y, state)| {
            let [x, y] = motion([x + i64::from(self.is_upturned), y]);
            (x, y, state)
        };
        Clip::new(&self.cells.iter().map(image).collect(), self.lattice, self.rule)
    }

    /// The rule that it came with, unless that is running.
    pub fn foreign_rule(&self, setup: &Setup) -> Option<&str> {
        let is_running = |rule: &str| rule == setup.rule.label() || setup.rule.name() == Some(rule);
        self.rule.as_deref().filter(|rule| !is_running(rule))
    }

    fn too_large(&self, grid: Grid) -> Error {
        let [width, height] = self.size;
        Error::new(format!(
            "the pattern is {width}x{height}, and does not fit {}",
            describe_grid(grid)
        ))
    }
}

enum Drag {
    /// Draws these bits in a layer.
    Stroke(usize, u64),
    /// Selects from this cell.
    Selection([i64; 2]),
}

pub(crate) struct Editor {
    pub tool: Tool,
    /// The state that is drawn, if the rule has it.
    pub state: u8,
    /// The layer that the user has chosen to see, which is the one that is drawn on.
    pub layer: Option<usize>,
    /// The value that is painted in a field; at first the top of its scale.
    pub value: Option<f64>,
    /// Of the brush for states, and of that for fields.
    pub radii: [u32; 2],
    pub selection: Option<Rect>,
    clip: Option<Clip>,
    pointer: Option<[i64; 2]>,
    drag: Option<Drag>,
}

impl Default for Editor {
    fn default() -> Editor {
        Editor {
            tool: Tool::Draw,
            state: 1,
            layer: None,
            value: None,
            radii: [0, 6],
            selection: None,
            clip: None,
            pointer: None,
            drag: None,
        }
    }
}

impl Editor {
    pub fn drawn_state(&self, setup: &Setup) -> u8 {
        if u16::from(self.state) < setup.rule.states() { self.state } else { 1 }
    }

    /// The layer that is drawn on, and the bits that are put there.
    pub fn ink(&self, erases: bool, setup: &Setup) -> (usize, u64) {
        let bits = match (setup.field(self.layer), erases) {
            (Some(field), true) => field.first,
            (Some(field), false) => field.nearest(self.value.unwrap_or(field.scale[1])),
            (None, true) => 0,
            (None, false) => self.drawn_state(setup).into(),
        };
        (setup.layer(self.layer), bits)
    }

    /// A digit is a state, or so many ninths of a field's scale.
    pub fn choose_by_digit(&mut self, digit: u8, setup: &Setup) {
        match setup.field(self.layer) {
            Some(&Field { scale: [low, high], .. }) => {
                self.value = Some(low + (high - low) * f64::from(digit) / 9.0)
            }
            None => self.state = digit,
        }
    }

    pub fn radius(&mut self, setup: &Setup) -> &mut u32 {
        &mut self.radii[usize::from(setup.layer(self.layer) > 0)]
    }

    fn stroke(&self, from: [i64; 2], to: [i64; 2], layer: usize, bits: u64) -> Command {
        Command::Edit(match (layer, self.radii[usize::from(layer > 0)]) {
            (0, 0) => Edit::Stroke { from, to, state: bits as u8 },
            (_, radius) => Edit::Paint { from, to, radius, layer, bits },
        })
    }

    /// A button went down on `cell`, at `zoom` pixels per cell.
    pub fn press(
        &mut self,
        cell: [i64; 2],
        gesture: Gesture,
        zoom: f64,
        setup: &Setup,
    ) -> Result<Option<Command>> {
        self.pointer = Some(cell);
        let (layer, bits) = match (gesture, self.tool) {
            (Gesture::Erase, _) if self.clip.take().is_some() => return Ok(None),
            _ if self.clip.is_some() => return self.place(setup, gesture == Gesture::Shifted),
            (Gesture::Erase, _) => self.ink(true, setup),
            (Gesture::Shifted, _) | (_, Tool::Select) => {
                (self.selection, self.drag) = (None, Some(Drag::Selection(cell)));
                return Ok(None);
            }
            (_, Tool::Draw) => self.ink(false, setup),
            (_, Tool::Pan | Tool::Why) => return Ok(None),
        };
        if zoom < MIN_DRAWING_ZOOM {
            return Err(Error::new("zoom in to draw"));
        }
        self.drag = Some(Drag::Stroke(layer, bits));
        Ok(Some(self.stroke(cell, cell, layer, bits)))
    }

    /// The pointer moved to `cell`.
    pub fn move_to(&mut self, cell: [i64; 2], setup: &Setup) -> Option<Command> {
        let from = self.pointer.replace(cell).filter(|&from| from != cell)?;
        match *self.drag.as_ref()? {
            Drag::Stroke(layer, bits) => Some(self.stroke(from, cell, layer, bits)),
            Drag::Selection([x, y]) => {
                let spanned = Rect::new(x, y, 1, 1).union(Rect::new(cell[0], cell[1], 1, 1));
                self.selection =
                    Some(spanned.intersect(setup.grid.rect())).filter(|rect| !rect.is_empty());
                None
            }
        }
    }

    /// The pointer rests on `cell`, which may have come to it.
    pub fn hover(&mut self, cell: [i64; 2]) {
        if self.drag.is_none() {
            self.pointer = Some(cell);
        }
    }

    pub fn release(&mut self) -> Option<Command> {
        matches!(self.drag.take()?, Drag::Stroke(..)).then_some(Command::EndStroke)
    }

    pub fn select_all(&mut self, setup: &Setup) {
        self.selection = Some(setup.grid.rect());
    }

    /// Clears the selected cells.
    pub fn delete(&self) -> Option<Command> {
        self.selection.map(|rect| Command::Edit(Edit::Fill(rect, 0)))
    }

    /// Lets go of the pattern, or else of the selection, or else of the tool.
    pub fn cancel(&mut self) {
        if self.clip.take().is_none() && self.selection.take().is_none() {
            self.tool = Tool::Draw;
        }
    }

    pub fn clip(&self) -> Option<&Clip> {
        self.clip.as_ref()
    }

    pub fn hold_clipboard(&mut self, text: &str, setup: &Setup) -> Result<()> {
        let refusal = "the clipboard holds no pattern";
        if text.trim().is_empty() {
            return Err(Error::new(refusal));
        }
        let pattern = text
            .parse()
            .map_err(|cause: Error| Error::new(format!("{refusal}: {}", cause.message())))?;
        self.hold(&pattern, setup)
    }

    /// Takes up a pattern, to be placed with a click.
    pub fn hold(&mut self, pattern: &Pattern, setup: &Setup) -> Result<()> {
        let rule =
            pattern.rule().map(|text| Grid::split_suffix(text).map_or(text, |(rule, _)| rule));
        let rule = rule.map(|text| {
            Rule::parse(text)
                .ok()
                .filter(|_| !is_only_an_alias(text))
                .map_or(text.to_owned(), |rule| rule.label())
        });
        let clip = Clip::new(&*pattern.flatten(MAX_CLIP_BYTES)?, setup.lattice, rule);
        let (room, [width, height]) = (setup.grid.rect(), clip.size);
        if clip.cells.is_empty() {
            return Err(Error::new("the pattern has no cells"));
        }
        if width.max(height) > room.width.max(room.height)
            || width.min(height) > room.width.min(room.height)
        {
            return Err(clip.too_large(setup.grid));
        }
        self.clip = Some(clip);
        Ok(())
    }

    /// Turns the pattern a quarter clockwise, or on triangles a third.
    pub fn turn(&mut self) {
        self.clip = self.clip.take().map(|clip| match clip.lattice {
            Lattice::Triangular => clip.moved(|cell| Lattice::Triangular.turn(cell)),
            lattice => Clip::new(&clip.cells.rotated(1), lattice, clip.rule),
        });
    }

    /// Mirrors the pattern left to right, or else top to bottom.
    pub fn flip(&mut self, upside_down: bool) {
        let turns = if upside_down { 2 } else { 0 };
        self.clip = self.clip.take().map(|clip| match clip.lattice {
            Lattice::Triangular => {
                clip.moved(|[x, y]| if upside_down { [x, 1 - y] } else { [-x, y] })
            }
            lattice => Clip::new(&clip.cells.flipped().rotated(turns), lattice, clip.rule),
        });
    }

    /// Where the pattern would go: around the pointer, but pushed back inside the grid.
    pub fn clip_area(&self, setup: &Setup) -> Option<Rect> {
        let clip = self.clip.as_ref()?;
        let ([width, height], room, home) = (clip.size, setup.grid.rect(), setup.home);
        let middle = [home.x + (home.width / 2) as i64, home.y + (home.height / 2) as i64];
        let [x, y] = self.pointer.unwrap_or(middle);
        let x = (x - (width / 2) as i64).min(room.right() - width as i64).max(room.x);
        let y = (y - (height / 2) as i64).min(room.bottom() - height as i64).max(room.y);
        let step = i64::from(clip.lattice.is_upturned(x, y) != clip.is_upturned);
        Some(Rect::new(if x > room.x { x - step } else { x + step }, y, width, height))
    }

    /// Puts the pattern down, and lets go of it unless it is to be placed `again`.
    pub fn place(&mut self, setup: &Setup, again: bool) -> Result<Option<Command>> {
        let Some((clip, area)) = self.clip.as_ref().zip(self.clip_area(setup)) else {
            return Ok(None);
        };
        if !setup.grid.rect().encloses(area) {
            return Err(clip.too_large(setup.grid));
        }
        let cells = clip.cells.translated(area.x, area.y);
        self.clip.take_if(|_| !again);
        Ok(Some(Command::Edit(Edit::Paste(cells))))
    }
}

/// The cells from one to the other, each touching the one before.
pub(in crate::ui::live) fn line(from: [i64; 2], to: [i64; 2]) -> impl Iterator<Item = [i64; 2]> {
    let distance = [0, 1].map(|axis| i128::from(to[axis]) - i128::from(from[axis]));
    let steps = distance[0].abs().max(distance[1].abs());
    (0..=steps).map(move |step| {
        let along = |axis: usize| (2 * distance[axis] * step + steps).div_euclid(2 * steps.max(1));
        [0, 1].map(|axis| from[axis] + along(axis) as i64)
    })
}
