//! Gestures on cells to edits: the tools, the selection, and the pattern that is being pasted.

use crate::base::{Error, Field, Grid, Rect, Result};
use crate::pattern::Pattern;
use crate::rule::{Rule, is_only_an_alias};
use crate::ui::live::{Clip, Command, Edit, PasteMode, Selection, Setup, Transform};

/// Zoomed out further, a flick of the hand would draw millions of cells.
const MIN_DRAWING_ZOOM: f64 = 1.0 / 64.0;
const MAX_CLIP_BYTES: u64 = 256 << 20;

/// What the left button does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Draw,
    Line,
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
struct Held {
    clip: Clip,
    /// The rule that it came with.
    rule: Option<String>,
}

enum Drag {
    /// Draws these bits in a layer.
    Stroke(usize, u64),
    /// Selects from this cell.
    Selection([i64; 2]),
    Line([i64; 2]),
    /// Carries the selection along.
    Carry,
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
    /// Counts selections, so that the run can tell a new one from one that has moved.
    selections: u64,
    /// Whether the arrows move the selection. Once the run has gone on, they step again.
    pub is_adjusting: bool,
    pub mode: PasteMode,
    /// Of a random fill.
    pub density: f64,
    held: Option<Held>,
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
            selections: 0,
            is_adjusting: false,
            mode: PasteMode::Or,
            density: 0.5,
            held: None,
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
            (Gesture::Erase, _) if self.held.take().is_some() => return Ok(None),
            _ if self.held.is_some() => return self.place(setup, gesture == Gesture::Shifted),
            (Gesture::Erase, _) => self.ink(true, setup),
            (Gesture::Plain, _) if self.would_carry(cell, setup) => {
                (self.is_adjusting, self.drag) = (true, Some(Drag::Carry));
                return Ok(None);
            }
            (Gesture::Shifted, _) | (_, Tool::Select) => {
                (self.selections, self.is_adjusting) = (self.selections + 1, true);
                (self.selection, self.drag) = (None, Some(Drag::Selection(cell)));
                return Ok(None);
            }
            (_, Tool::Draw | Tool::Line) => self.ink(false, setup),
            (_, Tool::Pan | Tool::Why) => return Ok(None),
        };
        if zoom < MIN_DRAWING_ZOOM {
            return Err(Error::new("zoom in to draw"));
        }
        if gesture == Gesture::Plain && self.tool == Tool::Line && layer == 0 {
            self.drag = Some(Drag::Line(cell));
            return Ok(None);
        }
        self.drag = Some(Drag::Stroke(layer, bits));
        Ok(Some(self.stroke(cell, cell, layer, bits)))
    }

    /// Whether a drag from `cell` would move the selection.
    pub fn would_carry(&self, [x, y]: [i64; 2], setup: &Setup) -> bool {
        let is_in_hand = self.tool == Tool::Select || self.tool == Tool::Draw && self.is_adjusting;
        is_in_hand
            && self.selection.is_some_and(|rect| rect.contains(x, y) && rect != setup.grid.rect())
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// The ends of the line that is being drawn.
    pub fn line(&self) -> Option<[[i64; 2]; 2]> {
        match self.drag {
            Some(Drag::Line(from)) => Some([from, self.pointer?]),
            _ => None,
        }
    }

    /// The pointer moved to `cell`.
    pub fn move_to(&mut self, cell: [i64; 2], setup: &Setup) -> Option<Command> {
        let from = self.pointer.replace(cell).filter(|&from| from != cell)?;
        match *self.drag.as_ref()? {
            Drag::Stroke(layer, bits) => Some(self.stroke(from, cell, layer, bits)),
            Drag::Line(_) => None,
            Drag::Carry => Some(Command::Edit(Edit::Carry(
                self.numbered_selection()?,
                [cell[0] - from[0], cell[1] - from[1]],
            ))),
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

    pub fn release(&mut self, setup: &Setup) -> Option<Command> {
        match self.drag.take()? {
            Drag::Stroke(..) | Drag::Carry => Some(Command::EndStroke),
            Drag::Line(from) => Some(Command::Edit(Edit::Line {
                from,
                to: self.pointer?,
                state: self.drawn_state(setup),
            })),
            Drag::Selection(_) => None,
        }
    }

    pub fn select_all(&mut self, setup: &Setup) {
        (self.selection, self.selections, self.is_adjusting) =
            (Some(setup.grid.rect()), self.selections + 1, true);
    }

    fn numbered_selection(&self) -> Option<Selection> {
        self.selection.map(|rect| Selection { id: self.selections, rect })
    }

    /// The run says where the selection has got to.
    pub fn follow(&mut self, moved: Selection) {
        if self.selection.is_some() && moved.id == self.selections {
            self.selection = Some(moved.rect);
        }
    }

    /// Clears the selected cells.
    pub fn delete(&self) -> Option<Command> {
        self.selection.map(|rect| Command::Edit(Edit::Fill(rect, 0)))
    }

    /// Lets go of the pattern, or else of the selection, or else of the tool.
    pub fn cancel(&mut self) {
        if self.held.take().is_none() && self.selection.take().is_none() {
            self.tool = Tool::Draw;
        }
    }

    pub fn clip(&self) -> Option<&Clip> {
        self.held.as_ref().map(|held| &held.clip)
    }

    /// The rule that the pattern came with, unless that is running.
    pub fn foreign_rule(&self, setup: &Setup) -> Option<&str> {
        let is_running = |rule: &str| rule == setup.rule.label() || setup.rule.name() == Some(rule);
        self.held.as_ref()?.rule.as_deref().filter(|rule| !is_running(rule))
    }

    pub fn hold_clipboard(&mut self, text: &str, setup: &Setup) -> Result<()> {
        let refusal = "the clipboard holds no pattern";
        if text.trim().is_empty() {
            return Err(Error::new(refusal));
        }
        let pattern = text
            .parse()
            .map(|pattern: Pattern| {
                pattern.under_generations(setup.rule.generations_states().unwrap_or(2))
            })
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
        let clip =
            Clip::new(&*pattern.flatten(MAX_CLIP_BYTES)?, setup.lattice).held_by_its_middle();
        let (room, [width, height]) = (setup.grid.rect(), clip.size);
        if clip.cells.is_empty() {
            return Err(Error::new("the pattern has no cells"));
        }
        if width.max(height) > room.width.max(room.height)
            || width.min(height) > room.width.min(room.height)
        {
            return Err(clip.too_large(setup.grid));
        }
        self.held = Some(Held { clip, rule });
        Ok(())
    }

    /// Changes the pattern that is held, or else the selection.
    pub fn transform(&mut self, transform: Transform, setup: &Setup) -> Result<Option<Command>> {
        let Some(held) = &mut self.held else {
            self.is_adjusting = true;
            return Ok(self
                .numbered_selection()
                .map(|selection| Command::Edit(Edit::Transform(selection, transform))));
        };
        held.clip = held.clip.transformed(transform, &setup.rule)?;
        Ok(None)
    }

    /// Whether the arrows move something, rather than the run.
    pub fn takes_arrows(&self, is_paused: bool) -> bool {
        self.held.is_some() || self.selection.is_some() && self.is_adjusting && is_paused
    }

    fn holding_cell(&self, Setup { home, .. }: &Setup) -> [i64; 2] {
        self.pointer
            .unwrap_or([home.x + (home.width / 2) as i64, home.y + (home.height / 2) as i64])
    }

    /// Where the pattern would go: around the pointer, but pushed back inside the grid.
    pub fn clip_area(&self, setup: &Setup) -> Option<Rect> {
        Some(self.clip()?.area(self.holding_cell(setup), setup.grid.rect()))
    }

    /// Puts the pattern down. Unless it is to be placed `again`, it becomes the selection.
    pub fn place(&mut self, setup: &Setup, again: bool) -> Result<Option<Command>> {
        let Some(clip) = self.clip() else { return Ok(None) };
        let cells = clip.placed(self.holding_cell(setup), setup.grid)?;
        self.held.take_if(|_| !again);
        (self.selections, self.is_adjusting) = (self.selections + 1, true);
        self.selection = cells.bbox().filter(|_| !again);
        Ok(Some(Command::Edit(Edit::Paste { cells, mode: self.mode, id: self.selections })))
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
