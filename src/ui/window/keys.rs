//! What each key does.

use std::io::Write;

use egui_macroquad::egui::Context;
use macroquad::miniquad::{self, KeyCode};

use super::browser::BrowserDialog;
use super::canvas::carry_out;
use super::{App, panel};
use crate::render::GridLines;
use crate::ui::live::{Command, Edit, Editor, Tool, Transform, Viewer};

/// How far an arrow pans, in pixels; and how far it moves a selection with Shift, in cells.
const PAN: f64 = 80.0;
const LONG_NUDGE: i64 = 10;

impl App {
    pub(super) fn shortcut(
        &mut self,
        ctx: &Context,
        viewer: &mut Viewer,
        key: KeyCode,
        shift: bool,
    ) {
        let editor = &mut self.bench.editor;
        match key {
            KeyCode::Z if !shift => viewer.send(Command::Undo),
            KeyCode::Y | KeyCode::Z => viewer.send(Command::Redo),
            KeyCode::C => viewer.send(Command::Copy(editor.selection)),
            KeyCode::X => {
                editor.selection.into_iter().for_each(|rect| viewer.send(Command::Cut(rect)))
            }
            KeyCode::V => paste(viewer, editor),
            KeyCode::A => editor.select_all(&viewer.frame.setup),
            KeyCode::R => editor
                .selection
                .into_iter()
                .for_each(|rect| viewer.send(Command::Edit(Edit::Randomize(rect, editor.density)))),
            KeyCode::S => viewer.quick_save(),
            KeyCode::O => self.bench.browser = Some(BrowserDialog::open()),
            KeyCode::Equal | KeyCode::KpAdd => scale_text(ctx, 0.25),
            KeyCode::Minus | KeyCode::KpSubtract => scale_text(ctx, -0.25),
            KeyCode::Key0 => ctx.set_zoom_factor(1.0),
            KeyCode::Q => self.quit = true,
            _ => {}
        }
    }

    pub(super) fn key(&mut self, viewer: &mut Viewer, key: KeyCode, shift: bool) {
        let bench = &mut self.bench;
        match key {
            // These go by the key, since Caps Lock must not count as Shift.
            KeyCode::R => {
                bench.editor.is_adjusting = true;
                viewer.press(if shift { 'R' } else { 'r' });
            }
            KeyCode::M => viewer.press(if shift { 'M' } else { 'm' }),
            KeyCode::Left => arrow(viewer, &mut bench.editor, [-1, 0], shift),
            KeyCode::Right => arrow(viewer, &mut bench.editor, [1, 0], shift),
            KeyCode::Up => arrow(viewer, &mut bench.editor, [0, -1], shift),
            KeyCode::Down => arrow(viewer, &mut bench.editor, [0, 1], shift),
            KeyCode::F1 => bench.help = !bench.help,
            KeyCode::F11 => bench.switch_full_screen(),
            KeyCode::Delete | KeyCode::Backspace if shift => bench
                .editor
                .selection
                .into_iter()
                .for_each(|rect| viewer.send(Command::Edit(Edit::ClearOutside(rect)))),
            KeyCode::Delete | KeyCode::Backspace => carry_out(viewer, Ok(bench.editor.delete())),
            KeyCode::Enter | KeyCode::KpEnter => {
                let placed = bench.editor.place(&viewer.frame.setup, false);
                carry_out(viewer, placed);
            }
            KeyCode::Escape if viewer.frame.journey.is_some() => viewer.send(Command::Halt),
            KeyCode::Escape => {
                let closed = std::mem::take(&mut bench.help)
                    || bench.replacing.take().is_some()
                    || bench.identity.take().is_some();
                if !closed {
                    bench.editor.cancel();
                }
            }
            _ => {}
        }
    }

    pub(super) fn letter(&mut self, viewer: &mut Viewer, letter: char) {
        let editor = &mut self.bench.editor;
        match letter {
            'q' => self.quit = true,
            'h' | '?' => self.bench.help = !self.bench.help,
            '\t' => self.panel.open = true,
            'o' => self.bench.browser = Some(BrowserDialog::open()),
            'j' => self.bench.destination = Some(String::new()),
            'd' => editor.tool = Tool::Draw,
            'l' => editor.tool = Tool::Line,
            's' => editor.tool = Tool::Select,
            'p' => editor.tool = Tool::Pan,
            'w' if editor.tool == Tool::Why => editor.tool = Tool::Draw,
            'w' => editor.tool = Tool::Why,
            'i' => viewer.send(Command::Identify(editor.selection)),
            't' => transform(viewer, editor, Transform::Turn),
            'x' => transform(viewer, editor, Transform::Mirror),
            'y' => transform(viewer, editor, Transform::Flip),
            'a' => transform(viewer, editor, Transform::Advance),
            'g' => follow(viewer, editor),
            '#' => switch_grid_lines(viewer),
            '0'..='9' => editor.choose_by_digit(letter as u8 - b'0', &viewer.frame.setup),
            ',' | '.' => {
                let radius = editor.radius(&viewer.frame.setup);
                *radius = if letter == '.' {
                    *radius + 1 + *radius / 4
                } else {
                    radius.saturating_sub(1 + *radius / 5)
                }
                .min(panel::LARGEST_BRUSH);
            }
            'r' | 'm' => {}
            _ => {
                editor.is_adjusting &= !matches!(letter, ' ' | 'n');
                viewer.press(letter);
            }
        }
    }
}

fn arrow(viewer: &mut Viewer, editor: &mut Editor, way: [i64; 2], shift: bool) {
    match way {
        _ if editor.takes_arrows(viewer.frame.paused) => transform(
            viewer,
            editor,
            Transform::Move(way.map(|step| step * if shift { LONG_NUDGE } else { 1 })),
        ),
        [step, 0] if !shift => {
            editor.is_adjusting = false;
            viewer.send(if step < 0 { Command::StepBack } else { Command::Step });
        }
        _ => viewer.pan(way.map(|step| -PAN * step as f64)),
    }
}

pub(super) fn transform(viewer: &mut Viewer, editor: &mut Editor, transform: Transform) {
    let outcome = editor.transform(transform, &viewer.frame.setup);
    carry_out(viewer, outcome);
}

/// Keeps the selection, or else the whole pattern, in view; or stops doing so.
pub(super) fn follow(viewer: &mut Viewer, editor: &Editor) {
    match editor
        .selection
        .filter(|&rect| !viewer.is_following() && rect != viewer.frame.setup.grid.rect())
    {
        Some(rect) => viewer.chase(rect),
        None => viewer.press('g'),
    }
}

pub(super) fn switch_grid_lines(viewer: &mut Viewer) {
    viewer.look.grid_lines =
        if viewer.look.grid_lines == GridLines::On { GridLines::Off } else { GridLines::On };
}

pub(super) fn scale_text(ctx: &Context, change: f32) {
    ctx.set_zoom_factor((ctx.zoom_factor() + change).clamp(0.75, 3.0));
}

/// Picks up the pattern on the clipboard.
pub(super) fn paste(viewer: &mut Viewer, editor: &mut Editor) {
    let text = miniquad::window::clipboard_get().unwrap_or_default();
    if let Err(error) = editor.hold_clipboard(&text, &viewer.frame.setup) {
        viewer.complain(&error);
        let _ = writeln!(std::io::stderr(), "{error}");
    } else if let Some(rule) = editor.foreign_rule(&viewer.frame.setup) {
        let notice = format!("This pattern is for {rule}, which is not the rule that is running.");
        let _ = writeln!(std::io::stderr(), "{notice}");
        viewer.tell(notice);
    }
}
