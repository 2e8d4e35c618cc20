//! What is drawn over the cells: the selection, the brush and the pattern that is held.

use egui_macroquad::egui::{self, Color32, Pos2, Shape, Stroke};

use super::theme;
use crate::base::{Lattice, Rect};
use crate::render::Camera;
use crate::ui::live::{Editor, Viewer};

/// A larger pattern's preview shows only a share of its cells.
const PREVIEW_CELLS: u64 = 8000;

/// Draws over one pane, in cells.
pub(super) struct Marker {
    pub painter: egui::Painter,
    pub pane: egui::Rect,
    pub camera: Camera,
}

impl Marker {
    fn position(&self, cell: [i64; 2], within: f64) -> Pos2 {
        let [x, y] = self.camera.pixel_of(cell, [within; 2]);
        self.pane.min + egui::vec2(x as f32, y as f32) / self.painter.ctx().zoom_factor()
    }

    /// The side of a cell.
    fn side(&self) -> f32 {
        self.camera.zoom() as f32 / self.painter.ctx().zoom_factor()
    }

    pub fn line(&self, ends: [[i64; 2]; 2]) {
        self.painter.line_segment(
            ends.map(|cell| self.position(cell, 0.5)),
            Stroke::new(self.side().clamp(1.5, 12.0), theme::GOOD.gamma_multiply(0.6)),
        );
    }

    pub fn ring(&self, cell: [i64; 2]) {
        let radius = (self.side() * 0.75).max(5.0);
        self.painter.circle_stroke(
            self.position(cell, 0.5),
            radius,
            Stroke::new(2.0, theme::WARNING),
        );
    }

    pub fn brush(&self, cell: [i64; 2], radius: u32) {
        let radius = (radius as f32 + 0.5) * self.side();
        for (width, color) in [(2.5, Color32::from_black_alpha(120)), (1.0, Color32::WHITE)] {
            self.painter.circle_stroke(self.position(cell, 0.5), radius, Stroke::new(width, color));
        }
    }

    pub fn outline(&self, rect: Rect, color: Color32, opacity: f32) {
        // Corners far off the screen would be beyond what an `f32` can place.
        let rect = rect
            .intersect(self.camera.viewport().rect().grown(1 + (4.0 / self.camera.zoom()) as u64));
        if !rect.is_empty() {
            let (right, bottom) = (rect.right(), rect.bottom());
            let corners = [[rect.x, rect.y], [right, rect.y], [right, bottom], [rect.x, bottom]];
            let corners = corners.map(|corner| self.position(corner, 0.0)).to_vec();
            self.painter.add(Shape::convex_polygon(
                corners,
                color.gamma_multiply(opacity),
                Stroke::new(1.5, color),
            ));
        }
    }

    pub fn preview(&self, viewer: &Viewer, editor: &Editor) {
        let setup = &viewer.frame.setup;
        let Some((clip, area)) = editor.clip().zip(editor.clip_area(setup)) else { return };
        let fits = setup.grid.rect().encloses(area);
        let color = if fits { theme::GOOD } else { theme::WRONG };
        self.outline(area, color, 0.12);
        let side = self.side().max(1.0);
        let stride = clip.cells.population().div_ceil(PREVIEW_CELLS).max(1);
        let mut squares = egui::Mesh::default();
        for (x, y, state) in clip.cells.iter().step_by(stride as usize) {
            let center = self.position([area.x + x, area.y + y], 0.5);
            let fill = if setup.rule.states() > 2 {
                theme::color(setup.palette.get(state))
            } else {
                color
            };
            if self.camera.lattice == Lattice::Hex && side >= 4.0 {
                self.painter.circle_filled(center, side / 2.0, fill);
            } else if self.camera.lattice == Lattice::Triangular {
                let corners = theme::triangle(
                    center,
                    side,
                    setup.lattice.is_upturned(area.x + x, area.y + y),
                );
                let first = squares.vertices.len() as u32;
                corners.into_iter().for_each(|corner| squares.colored_vertex(corner, fill));
                squares.add_triangle(first, first + 1, first + 2);
            } else {
                squares
                    .add_colored_rect(egui::Rect::from_center_size(center, [side; 2].into()), fill);
            }
        }
        self.painter.add(squares);
    }
}
