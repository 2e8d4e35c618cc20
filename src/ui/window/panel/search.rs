//! The Search tab: a census of the present rule.

use egui_macroquad::egui::{self, Ui};

use super::{buttons, choice};
use crate::cells::Cells;
use crate::pattern::Pattern;
use crate::ui::live::{Editor, Find, Hunt, Viewer, wording};
use crate::ui::window::{canvas, theme};

const ROW: f32 = 46.0;
const SYMMETRIES: [(usize, &str, &str); 5] = [
    (0, "C1", "Soups with no symmetry"),
    (1, "C2_4", "The same after a half turn"),
    (2, "D2_+1", "Mirrored"),
    (3, "D4_+4", "Mirrored both ways"),
    (4, "D8_1", "With every symmetry of a square"),
];

#[derive(Default)]
pub(super) struct SearchTab {
    hunt: Option<Hunt>,
    symmetry: usize,
}

impl SearchTab {
    pub fn is_running(&self) -> bool {
        self.hunt.as_ref().is_some_and(Hunt::is_running)
    }

    fn start(&mut self, viewer: &Viewer) {
        self.hunt =
            Some(Hunt::start(&viewer.frame.setup.rule, SYMMETRIES[self.symmetry].1.parse().ok()));
    }

    pub fn show(&mut self, ui: &mut Ui, viewer: &mut Viewer, editor: &mut Editor) {
        theme::heading(ui, "What does this rule make?");
        let (was_running, before, rule) =
            (self.is_running(), self.symmetry, &viewer.frame.setup.rule);
        choice(ui, &mut self.symmetry, &SYMMETRIES);
        self.hunt.take_if(|hunt| {
            before != self.symmetry
                || hunt.rule.label() != rule.label()
                || !hunt.rule.has_the_function_of(rule) && rule.canonical().is_none()
        });
        let label = if was_running {
            ("Stop", "Keep what was found")
        } else {
            ("Search", "Run random soups in the background")
        };
        match (buttons(ui, &[label], Some(0)).is_some(), &self.hunt) {
            (true, Some(hunt)) if was_running => hunt.stop(),
            (true, _) => self.start(viewer),
            (false, None) if was_running => self.start(viewer),
            _ => {}
        }
        let Some(progress) = self.hunt.as_ref().map(Hunt::progress) else {
            return theme::note(
                ui,
                "It counts the objects that soups leave, while you go on working.",
            );
        };
        if let Some(error) = &progress.error {
            return drop(ui.colored_label(theme::WRONG, wording::complaint(error)));
        }
        theme::note(
            ui,
            format!(
                "{} objects in {} soups. A click puts one on the board.",
                progress.finds.len(),
                wording::number(&progress.soups.into())
            ),
        );
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW,
            progress.finds.len(),
            |ui, rows| {
                for find in &progress.finds[rows] {
                    let count = wording::number(&find.count.into());
                    let response =
                        theme::row(ui, ROW, ROW, [&find.title, &count, &find.motion], false);
                    thumbnail(
                        ui.painter(),
                        egui::Rect::from_min_size(response.rect.min, egui::Vec2::splat(ROW))
                            .shrink(3.0),
                        &find.cells,
                    );
                    if response.on_hover_text(wording::shortened(&find.code, 80)).clicked() {
                        put_on_the_board(find, viewer, editor);
                    }
                }
            },
        );
    }
}

fn put_on_the_board(find: &Find, viewer: &mut Viewer, editor: &mut Editor) {
    let (camera, setup) = (viewer.look.camera, &viewer.frame.setup);
    editor.hover(camera.cell_at(camera.middle()));
    let placed = editor
        .hold(&Pattern::from_cells(Cells::clone(&find.cells)), setup)
        .and_then(|()| editor.place(setup, false));
    canvas::carry_out(viewer, placed);
}

fn thumbnail(painter: &egui::Painter, frame: egui::Rect, cells: &Cells) {
    painter.rect_filled(frame, 3, theme::WELL);
    let Some(bbox) = cells.bbox() else { return };
    let extent = egui::vec2(bbox.width as f32, bbox.height as f32);
    let side = ((frame.width() - 4.0) / extent.max_elem()).min(6.0);
    let side = if side >= 1.0 { side.floor() } else { side };
    let (corner, mut mesh) =
        ((frame.center() - extent * side / 2.0).round(), egui::Mesh::default());
    for (x, y, _) in cells.iter() {
        let at = corner + egui::vec2((x - bbox.x) as f32, (y - bbox.y) as f32) * side;
        mesh.add_colored_rect(egui::Rect::from_min_size(at, egui::Vec2::splat(side)), theme::TEXT);
    }
    painter.add(mesh);
}
