//! Changes to the cells by hand, and keeping them from being lost.

use super::Session;
use super::floating::Floating;
use super::moments::Moment;
use crate::base::{Error, ErrorKind, Rect, Result};
use crate::engine::Universe;
use crate::experiment::fresh_seed;
use crate::ui::live::history::snapshot::Snapshot;
use crate::ui::live::view::editor::line;
use crate::ui::live::{Edit, Event, Transform};

/// The most cells that one stroke or fill may change.
const MAX_STROKE: u64 = 1 << 22;
const MAX_FILL: u128 = 1 << 30;

/// What the user has done to the cells.
#[derive(Default)]
pub(super) struct Handwork {
    pub in_stroke: bool,
    /// Whether the present board comes of a drawing that no file holds.
    pub is_unsaved: bool,
    /// Whether there were edits since the last checkpoint, and since the last moment to undo to.
    pub is_fresh: bool,
    pub is_precious: bool,
    /// The board as the last edit left it.
    pub drawing: Option<Moment>,
    /// The same, for R: it is taken when the board is about to change, and lasts until a restart.
    pub edited: Edited,
    /// Whether the stroke began on a cell of its own state.
    pub erases: bool,
    /// Until anything else changes the board.
    pub floating: Option<Floating>,
}

#[derive(Clone, Default)]
pub(super) enum Edited {
    #[default]
    Never,
    JustNow,
    Earlier(Snapshot),
}

impl Session {
    pub(super) fn edit(&mut self, edit: &Edit) -> Result<()> {
        if *edit == Edit::Clear {
            self.keep_drawing();
        }
        let before = (!self.handwork.in_stroke).then(|| self.moment());
        let outcome = self.apply(edit);
        // Only memory can run out halfway, and half an edit is an edit.
        if outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::MemoryLimit) {
            return outcome;
        }
        before.into_iter().for_each(|moment| self.remember(moment, false));
        let handwork = &mut self.handwork;
        handwork.in_stroke =
            matches!(edit, Edit::Stroke { .. } | Edit::Paint { .. } | Edit::Carry(..));
        handwork.edited = Edited::JustNow;
        (handwork.is_unsaved, handwork.is_fresh, handwork.is_precious) =
            (*edit != Edit::Clear, true, true);
        self.run.timeline.cut(&self.run.generation());
        self.board_changed();
        outcome
    }

    fn apply(&mut self, edit: &Edit) -> Result<()> {
        let (handwork, universe) = (&mut self.handwork, self.run.experiment.universe_mut());
        let along_the_row =
            universe.rule().is_a_line().then(|| on_the_newest_row(edit)).transpose()?.flatten();
        let floating = handwork.floating.take();
        let floating = match *along_the_row.as_ref().unwrap_or(edit) {
            Edit::Paste { ref cells, mode, id } => Floating::paste(cells, mode, id, universe)?,
            Edit::Transform(selection, transform) => {
                Floating::transform(floating, selection, transform, universe)?
            }
            Edit::Carry(selection, way) => {
                Floating::transform(floating, selection, Transform::Move(way), universe)?
            }
            Edit::Stroke { from, to, state } => {
                if !handwork.in_stroke {
                    handwork.erases = from == to && universe.get(from[0], from[1]) == state;
                }
                return paint(
                    &Edit::Line { from, to, state: if handwork.erases { 0 } else { state } },
                    universe,
                );
            }
            ref other => return paint(other, universe),
        };
        self.link.tell(Event::Moved(floating.selection()));
        handwork.floating = along_the_row.is_none().then_some(floating);
        Ok(())
    }

    pub(super) fn reset(&mut self) -> Result<()> {
        self.keep_drawing();
        let Edited::Earlier(edited) = self.handwork.edited.clone() else {
            return self.restart(self.run.experiment.seed());
        };
        let before = self.moment();
        self.run.experiment.restore(&edited.board, edited.generation.clone())?;
        self.remember(before, true);
        self.run.timeline.cut(&edited.generation);
        (self.paused, self.backwards) = (true, false);
        self.lens.forget();
        self.board_changed();
        Ok(())
    }

    pub(super) fn end_stroke(&mut self) {
        self.handwork.in_stroke = false;
        self.set_speed(self.pacer.speed.clone());
        self.take_stock(true);
    }

    pub(super) fn board_changed(&mut self) {
        (self.goal, self.run_error) = (None, None);
        self.realign_compared(|compared, leader| compared.start_over(leader));
        self.take_stock(!self.handwork.in_stroke);
    }

    /// Sets a fresh drawing aside, before the rule or anything else gets at it.
    pub(super) fn keep_drawing(&mut self) {
        if matches!(self.handwork.edited, Edited::JustNow) {
            self.handwork.edited = Edited::Earlier(self.run.snapshot());
        }
        if std::mem::take(&mut self.handwork.is_fresh) && !is_blank(self.run.universe()) {
            self.handwork.drawing = Some(Moment { is_precious: true, ..self.moment() });
            if self.handwork.is_unsaved {
                let drawing = self.run.experiment.to_file_later();
                self.link.lock().unsaved =
                    drawing.into_iter().map(|board| ("drawing", board)).collect();
            }
        }
    }

    /// Leaves the last drawing, and what has become of it, to be saved on exit.
    pub(super) fn keep_unsaved_work(&mut self) {
        self.keep_drawing();
        let drawn_at = self.handwork.drawing.as_ref().map(|drawing| &drawing.snapshot.generation);
        let universe = self.run.universe();
        if self.handwork.is_unsaved
            && drawn_at != Some(universe.generation())
            && !is_blank(universe)
        {
            let present = self.run.experiment.to_file_later();
            self.link.lock().unsaved.extend(present.into_iter().map(|board| ("board", board)));
        }
    }
}

/// The past of a line cannot be changed, so an edit anywhere in its history goes to the present.
fn on_the_newest_row(edit: &Edit) -> Result<Option<Edit>> {
    let (cell, row) = (|[x, _]: [i64; 2]| [x, 0], |rect: Rect| Rect { y: 0, height: 1, ..rect });
    Ok(Some(match *edit {
        Edit::Stroke { from, to, state } => Edit::Stroke { from: cell(from), to: cell(to), state },
        Edit::Paint { from, to, radius, layer, bits } => {
            Edit::Paint { from: cell(from), to: cell(to), radius, layer, bits }
        }
        Edit::FillField(rect, layer, bits) => Edit::FillField(row(rect), layer, bits),
        Edit::Fill(rect, state) => Edit::Fill(row(rect), state),
        Edit::Line { from, to, state } => Edit::Line { from: cell(from), to: cell(to), state },
        Edit::Randomize(rect, density) => Edit::Randomize(row(rect), density),
        Edit::ClearOutside(rect) => Edit::ClearOutside(row(rect)),
        Edit::Clear | Edit::Transform(..) | Edit::Carry(..) => return Ok(None),
        Edit::Paste { ref cells, mode, id } => match cells.bbox().unwrap_or_default() {
            Rect { y, height: ..=1, .. } => {
                Edit::Paste { cells: cells.translated(0, -y), mode, id }
            }
            _ => return Err(Error::new("a rule in one dimension takes a pattern of one row")),
        },
    }))
}

fn is_blank(universe: &Universe) -> bool {
    universe.rule().fields().is_empty() && universe.population().is_zero()
}

fn paint(edit: &Edit, universe: &mut Universe) -> Result<()> {
    let grid = universe.grid().rect();
    let fillable = |rect: Rect| match rect.intersect(grid) {
        rect if rect.area() > MAX_FILL => Err(Error::new("the selection is too large to fill")),
        rect => Ok(rect),
    };
    match *edit {
        Edit::Line { from, to, state } => {
            let mut cells =
                line(from, to).take(MAX_STROKE as usize).filter(|&[x, y]| grid.contains(x, y));
            cells.try_for_each(|[x, y]| universe.set(x, y, state))
        }
        Edit::Paint { from, to, radius, layer, bits } => {
            let (radius, steps) =
                (i64::from(radius), MAX_STROKE / (2 * u64::from(radius) + 1).pow(2));
            let row = |[x, y]: [i64; 2], dy: i64| {
                let half = (radius * radius + radius - dy * dy).isqrt();
                Rect::new(x - half, y + dy, 2 * half as u64 + 1, 1).intersect(grid)
            };
            let dabs =
                line(from, to).step_by(1 + radius as usize / 4).take(steps as usize).chain([to]);
            let mut rows = dabs
                .flat_map(|center| (-radius..=radius).map(move |dy| row(center, dy)))
                .filter(|row| !row.is_empty());
            if layer == 0 {
                return rows.try_for_each(|row| {
                    (row.x..row.right()).try_for_each(|x| universe.set(x, row.y, bits as u8))
                });
            }
            rows.try_for_each(|row| paint(&Edit::FillField(row, layer, bits), universe))
        }
        Edit::FillField(rect, layer, bits) => {
            // The rule may have been reloaded since the view asked for this.
            let field = universe
                .rule()
                .fields()
                .get(layer - 1)
                .filter(|field| field.number(bits).is_finite());
            field.map(drop).into_iter().for_each(|()| universe.fill_field(layer, rect, bits));
            Ok(())
        }
        Edit::Fill(rect, 0) => {
            universe.fill(rect.intersect(grid), 0).map(|()| universe.reset_fields(rect))
        }
        Edit::Fill(rect, state) => universe.fill(fillable(rect)?, state),
        Edit::Randomize(rect, density) => {
            universe.randomize(fillable(rect)?, density, fresh_seed())
        }
        Edit::Clear => paint(&Edit::Fill(grid, 0), universe),
        Edit::ClearOutside(rect) => {
            let (right, bottom, inside) = (grid.right(), grid.bottom(), rect.intersect(grid));
            let around = [
                Rect::between(grid.x, grid.y, right, inside.y),
                Rect::between(grid.x, inside.bottom(), right, bottom),
                Rect::between(grid.x, inside.y, inside.x, inside.bottom()),
                Rect::between(inside.right(), inside.y, right, inside.bottom()),
            ];
            around.into_iter().try_for_each(|part| paint(&Edit::Fill(part, 0), universe))
        }
        Edit::Stroke { .. } | Edit::Paste { .. } | Edit::Transform(..) | Edit::Carry(..) => {
            unreachable!("`apply` keeps track of these")
        }
    }
}
