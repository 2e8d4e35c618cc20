//! The dialog of Ctrl+O.

use egui_macroquad::egui::{self, Context, Key, RichText, Ui};

use super::panel::{buttons, choice, text_box};
use super::{overlay, theme};
use crate::files::library::Shelf;
use crate::ui::live::{Browser, Change, Command, Editor, Item, Viewer, wording};

const ROW: f32 = 38.0;
const MOST_COMMENTS: usize = 300;

pub(super) struct BrowserDialog {
    pub browser: Browser,
    texture: Option<egui::TextureHandle>,
}

impl BrowserDialog {
    pub fn open() -> BrowserDialog {
        BrowserDialog { browser: Browser::open(), texture: None }
    }

    /// Says whether it stays open.
    pub fn show(&mut self, ctx: &Context, viewer: &mut Viewer, editor: &mut Editor) -> bool {
        let size = (ctx.screen_rect().size() - egui::vec2(64.0, 64.0))
            .clamp(egui::vec2(200.0, 160.0), egui::vec2(860.0, 620.0));
        let response = overlay::dialog(ctx, "browser", |ui| {
            ui.set_width(size.x);
            let (before, keys) =
                (self.browser.position(), [Key::ArrowUp, Key::ArrowDown, Key::Enter]);
            // By the key's own modifiers: in a slow frame Shift may be up again.
            let is_shifted =
                ui.input_mut(|input| input.consume_key(egui::Modifiers::SHIFT, Key::Enter));
            let [up, down, enter] = keys
                .map(|key| ui.input_mut(|input| input.count_and_consume_key(input.modifiers, key)));
            let typed = text_box(ui, &mut self.browser.search, "Search, or type a path");
            typed.request_focus();
            let shelves = [
                (None, "All", ""),
                (Some(Shelf::Patterns), "Patterns", ""),
                (Some(Shelf::Rules), "Rules", ""),
                (Some(Shelf::Configs), "Configs", ""),
                (Some(Shelf::Seeds), "Seeds", ""),
            ];
            choice(ui, &mut self.browser.shelf, &shelves);
            let kept = self.browser.position().filter(|_| !typed.changed());
            self.browser.choose((kept.unwrap_or(0) + down).saturating_sub(up));
            let has_moved = self.browser.position() != before;
            let (mut clicked, mut action) =
                (None, (enter > 0 || is_shifted).then_some(usize::from(is_shifted)));
            ui.columns(2, |columns| {
                clicked = self.list(&mut columns[0], size.y - 70.0, has_moved);
                action = self.details(&mut columns[1], size.y - 70.0).or(action);
            });
            if let Some((position, is_double)) = clicked {
                self.browser.choose(position);
                action = action.or(is_double.then_some(0));
            }
            action.is_some_and(|action| self.act(action == 1, viewer, editor))
        });
        !response.inner && !response.should_close()
    }

    fn chosen(&self) -> Option<&Item> {
        self.browser.matches().get(self.browser.position()?).copied()
    }

    /// Opens the choice, or uses it `on_this_board`. Says whether it did.
    fn act(&self, on_this_board: bool, viewer: &mut Viewer, editor: &mut Editor) -> bool {
        let change = match (self.chosen(), self.browser.preview()) {
            (None, _) => Some(self.browser.search.trim())
                .filter(|path| !path.is_empty())
                .map(|path| Change::Open(path.into())),
            (Some(item), _) if !on_this_board => Some(item.opening()),
            (_, Some(Ok(preview))) if let Some(pattern) = &preview.pattern => {
                editor
                    .hold(pattern, &viewer.frame.setup)
                    .unwrap_or_else(|error| viewer.complain(&error));
                return true;
            }
            (Some(item), _) => item.as_the_rule(),
        };
        change.map(|change| viewer.send(Command::Change(change))).is_some()
    }

    /// The row that was clicked, and whether twice.
    fn list(&self, ui: &mut Ui, height: f32, has_moved: bool) -> Option<(usize, bool)> {
        let (items, chosen, mut clicked) = (self.browser.matches(), self.browser.position(), None);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = egui::ScrollArea::vertical()
            .id_salt("items")
            .auto_shrink(false)
            .min_scrolled_height(height)
            .max_height(height);
        if let Some(position) = chosen.filter(|_| has_moved) {
            area = area.vertical_scroll_offset((position as f32 * ROW - height / 2.0).max(0.0));
        }
        area.show_rows(ui, ROW, items.len(), |ui, rows| {
            for position in rows {
                let item = items[position];
                let response = theme::row(
                    ui,
                    ROW,
                    0.0,
                    [&item.name, item.owner, &item.summary],
                    chosen == Some(position),
                );
                clicked =
                    clicked.or(response.clicked().then_some((position, response.double_clicked())));
            }
        });
        clicked
    }

    /// The button that was clicked.
    fn details(&mut self, ui: &mut Ui, height: f32) -> Option<usize> {
        let Some((shelf, is_a_plugin, summary, name)) = self.chosen().map(|item| {
            (
                item.shelf,
                item.as_the_rule().is_some(),
                item.summary.clone(),
                format!("{} {}", item.owner, item.name),
            )
        }) else {
            theme::note(
                ui,
                if self.browser.is_waiting() {
                    "Looking…"
                } else {
                    "Nothing has those words. Enter opens it as a path."
                },
            );
            return None;
        };
        let clicked = match shelf {
            Shelf::Patterns => {
                buttons(ui, &[("Open", "Enter"), ("Put on this board", "Shift+Enter")], Some(0))
            }
            _ if is_a_plugin => {
                buttons(ui, &[("Open", "Enter"), ("Run on this board", "Shift+Enter")], Some(0))
            }
            Shelf::Rules => buttons(ui, &[("Run on this board", "Enter")], Some(0)),
            _ => buttons(ui, &[("Open", "Enter")], Some(0)),
        };
        let preview = match self.browser.preview() {
            Some(Ok(preview)) => preview,
            other => {
                self.texture = None;
                theme::note(
                    ui,
                    other
                        .and_then(|outcome| outcome.as_ref().err())
                        .map_or("Drawing…".into(), wording::complaint),
                );
                return clicked;
            }
        };
        self.texture.take_if(|texture| texture.name() != name);
        let image = || {
            egui::ColorImage::from_rgba_unmultiplied(
                preview.image.size.map(|side| side as usize),
                preview.image.pixels.as_flattened(),
            )
        };
        let texture = self.texture.get_or_insert_with(|| {
            ui.ctx().load_texture(name, image(), egui::TextureOptions::NEAREST)
        });
        egui::ScrollArea::vertical()
            .id_salt("details")
            .auto_shrink(false)
            .max_height(height - 30.0)
            .show(ui, |ui| {
                ui.add(
                    egui::Image::new(&*texture)
                        .max_size(egui::vec2(ui.available_width(), height * 0.6)),
                );
                theme::note(ui, wording::shortened(&preview.caption, 120));
                let comments = Vec::from_iter(
                    preview
                        .comments
                        .iter()
                        .take(MOST_COMMENTS)
                        .map(|line| wording::shortened(line, 500)),
                );
                ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                    ui.label(
                        RichText::new(if comments.is_empty() {
                            summary
                        } else {
                            comments.join("\n")
                        })
                        .size(13.0),
                    )
                });
            });
        clicked
    }
}
