//! The part of the window that shows the cells, and what the pointer does there.

use egui_macroquad::egui::{self, CursorIcon, Pos2};
use macroquad::miniquad::MouseButton;
use macroquad::texture::{DrawTextureParams, FilterMode, Texture2D, draw_texture_ex};

use super::input::Input;
use super::marker::Marker;
use super::theme;
use crate::base::Result;
use crate::ui::live::{Command, Editor, Gesture, Tool, Viewer};

/// Between two boards that are compared.
const GAP: f32 = 2.0;
/// The zoom changes by this factor with each notch of the wheel.
const ZOOM_STEP: f64 = std::f64::consts::SQRT_2;
#[derive(Default)]
pub(super) struct Canvas {
    /// Where each board is.
    panes: Vec<egui::Rect>,
    textures: Vec<Texture2D>,
    /// The board's pixels to one of egui's points, which grow with the text.
    scale: f32,
    pointer: Option<Pos2>,
    /// The button that is down, the corner of the pane where it went down, and whether it pans.
    drag: Option<(MouseButton, Pos2, bool)>,
}

/// Sends what the editor asks for, or says why it refused.
pub(super) fn carry_out(viewer: &mut Viewer, outcome: Result<Option<Command>>) {
    match outcome {
        Ok(command) => command.into_iter().for_each(|command| viewer.send(command)),
        Err(error) => viewer.complain(&error),
    }
}

impl Canvas {
    /// The corner of the pane at `position`, unless something floats over it there.
    fn pane_at(&self, ctx: &egui::Context, position: Pos2) -> Option<Pos2> {
        let covered =
            ctx.layer_id_at(position).is_some_and(|layer| layer.order != egui::Order::Background);
        self.panes.iter().find(|pane| !covered && pane.contains(position)).map(|pane| pane.min)
    }

    /// Handles what the mouse did.
    pub fn point(
        &mut self,
        ctx: &egui::Context,
        viewer: &mut Viewer,
        editor: &mut Editor,
        input: &Input,
    ) {
        let before = self.pointer;
        if let Input::Moved(position) | Input::Pressed(_, position, _) = *input {
            self.pointer = Some(position / ctx.zoom_factor());
        }
        let Some(pointer) = self.pointer else { return };
        let corner = self.drag.map(|(_, corner, _)| corner).or(self.pane_at(ctx, pointer));
        let Some(pixel) = corner.map(|corner| pixel(ctx, pointer, corner)) else { return };
        let (camera, setup) = (viewer.look.camera, &viewer.frame.setup);
        let cell = camera.cell_at(pixel);
        let outcome = match (*input, self.drag) {
            (Input::Wheel(notches), _) => {
                return viewer.zoom(pixel, ZOOM_STEP.powf(notches.into()));
            }
            (Input::Pressed(button, _, held), None) => {
                let pans = button == MouseButton::Middle
                    || held.alt
                    || (editor.tool == Tool::Pan && !held.shift && editor.clip().is_none());
                self.drag = corner.map(|corner| (button, corner, pans));
                let gesture = match button {
                    _ if pans => return,
                    MouseButton::Right => Gesture::Erase,
                    _ if held.shift => Gesture::Shifted,
                    _ => Gesture::Plain,
                };
                editor.press(cell, gesture, camera.zoom(), setup)
            }
            (Input::Moved(_), Some((_, _, true))) => {
                let moved = (pointer - before.unwrap_or(pointer)) * ctx.zoom_factor();
                return viewer.pan([moved.x.into(), moved.y.into()]);
            }
            (Input::Moved(_), _) => Ok(editor.move_to(cell, setup)),
            (Input::Released(button), Some((held, ..))) if button == held => {
                self.drag = None;
                Ok(editor.release(setup))
            }
            _ => return,
        };
        carry_out(viewer, outcome);
    }

    /// Takes the room that the panels leave, and marks the selection and the preview in it.
    pub fn show(&mut self, ctx: &egui::Context, viewer: &mut Viewer, editor: &mut Editor) {
        let room = ctx.available_rect();
        let boards = viewer.frame.layers.len() as f32;
        let size = egui::vec2((room.width() + GAP) / boards - GAP, room.height())
            .floor()
            .max(egui::Vec2::splat(1.0));
        self.panes = (0..boards as u8)
            .map(|index| room.min + egui::vec2(f32::from(index) * (size.x + GAP), 0.0))
            .map(|corner| egui::Rect::from_min_size(corner, size))
            .collect();
        self.scale = ctx.zoom_factor();
        viewer.resize([size.x, size.y].map(|side| (side * self.scale).ceil() as u32));

        let camera = viewer.look.camera;
        let hovered = self
            .pointer
            .and_then(|at| Some(camera.cell_at(pixel(ctx, at, self.pane_at(ctx, at)?))));
        viewer.look.probe = hovered.filter(|_| editor.tool == Tool::Why);
        viewer.look.pointer = hovered;
        if std::mem::replace(&mut editor.layer, viewer.look.layer) != viewer.look.layer {
            editor.value = None;
        }
        let radius = *editor.radius(&viewer.frame.setup);
        let brush =
            hovered.filter(|_| editor.tool == Tool::Draw && editor.clip().is_none() && radius > 0);
        if let Some(cell) = hovered {
            editor.hover(cell);
            ctx.set_cursor_icon(match editor.tool {
                _ if matches!(self.drag, Some((_, _, true))) => CursorIcon::Move,
                _ if editor.would_carry(cell, &viewer.frame.setup) => CursorIcon::Move,
                Tool::Pan => CursorIcon::Move,
                Tool::Select | Tool::Line => CursorIcon::Crosshair,
                Tool::Draw | Tool::Why => CursorIcon::Default,
            });
        }
        for &pane in &self.panes {
            let marker = Marker {
                painter: ctx.layer_painter(egui::LayerId::background()).with_clip_rect(pane),
                pane,
                camera,
            };
            if let Some(selection) = editor.selection {
                marker.outline(selection, theme::ACCENT, 0.16);
            }
            if let Some(cell) = viewer.look.probe {
                marker.ring(cell);
            }
            brush.into_iter().for_each(|cell| marker.brush(cell, radius));
            editor.line().into_iter().for_each(|ends| marker.line(ends));
            marker.preview(viewer, editor);
        }
    }

    pub fn draw(&mut self, viewer: &mut Viewer) {
        if viewer.paint() {
            self.textures.truncate(viewer.images.len());
            for (index, image) in viewer.images.iter().enumerate() {
                let ([width, height], bytes) = (image.size, image.pixels.as_flattened());
                match self.textures.get(index) {
                    Some(old) if [old.width() as u32, old.height() as u32] == image.size => {
                        old.update_from_bytes(width, height, bytes);
                    }
                    _ => {
                        let texture = Texture2D::from_rgba8(width as u16, height as u16, bytes);
                        texture.set_filter(FilterMode::Nearest);
                        self.textures.truncate(index);
                        self.textures.push(texture);
                    }
                }
            }
        }
        if self.panes.len() > 1 {
            let [red, green, blue, alpha] = theme::LINE.to_array();
            macroquad::window::clear_background(macroquad::color::Color::from_rgba(
                red, green, blue, alpha,
            ));
        }
        for (texture, pane) in self.textures.iter().zip(&self.panes) {
            draw_texture_ex(
                texture,
                (pane.min.x * self.scale).round(),
                (pane.min.y * self.scale).round(),
                macroquad::color::WHITE,
                DrawTextureParams::default(),
            );
        }
    }
}

/// The middle of the pixel at `position`, in a pane whose corner is at `corner`.
fn pixel(ctx: &egui::Context, position: Pos2, corner: Pos2) -> [f64; 2] {
    let offset = ((position - corner) * ctx.zoom_factor()).floor();
    [f64::from(offset.x) + 0.5, f64::from(offset.y) + 0.5]
}
