//! The Library tab: the bundled configs, rules, seeding scripts and patterns.

use egui_macroquad::egui::{self, Ui, text::LayoutJob};

use super::{choice, text_box};
use crate::files::{Source, bundled};
use crate::pattern::Pattern;
use crate::rule::well_known;
use crate::ui::live::{Change, Command, Editor, Viewer};
use crate::ui::window::theme;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    #[default]
    Configs,
    Rules,
    Seeds,
    Patterns,
}

struct Entry {
    section: Section,
    title: String,
    summary: String,
    /// What it is found by. A name rather than a path, so that the user's own copy wins.
    name: String,
    pattern: Option<Pattern>,
}

pub(super) struct LibraryTab {
    section: Section,
    search: String,
    entries: Vec<Entry>,
}

impl Default for LibraryTab {
    fn default() -> LibraryTab {
        let folders = [
            (Section::Configs, "configs"),
            (Section::Rules, "rules"),
            (Section::Seeds, "rules/seeds"),
            (Section::Patterns, "patterns"),
        ];
        let files = folders.into_iter().flat_map(|(section, folder)| {
            bundled::inside(folder).into_iter().filter_map(move |file| entry(section, &file))
        });
        let named = well_known().map(|(name, rule)| Entry {
            section: Section::Rules,
            title: name.to_owned(),
            summary: rule.to_owned(),
            name: name.to_owned(),
            pattern: None,
        });
        LibraryTab {
            section: Section::default(),
            search: String::new(),
            entries: files.chain(named).collect(),
        }
    }
}

fn entry(section: Section, file: &Source) -> Option<Entry> {
    let (name, text) = (file.path().file_name()?.to_str()?.to_owned(), file.text());
    let title =
        if section == Section::Rules { &name } else { file.path().file_stem()?.to_str()? }
            .to_owned();
    let pattern =
        (section == Section::Patterns).then(|| Pattern::from_bytes(&file.bytes).ok()).flatten();
    let summary = bundled::summary(file);
    (!text.starts_with("---@meta")).then_some(Entry { section, title, summary, name, pattern })
}

impl LibraryTab {
    pub fn show(&mut self, ui: &mut Ui, viewer: &mut Viewer, editor: &mut Editor) {
        ui.add_space(6.0);
        let sections = [
            (Section::Configs, "Configs", "Open a whole experiment"),
            (Section::Rules, "Rules", "Run a rule on this board"),
            (Section::Seeds, "Seeds", "Start again from a seeding script"),
            (Section::Patterns, "Patterns", "Stamp a pattern on the board"),
        ];
        choice(ui, &mut self.section, &sections);
        text_box(ui, &mut self.search, "Search");
        let search = self.search.trim().to_lowercase();
        let matches = |entry: &&Entry| {
            entry.section == self.section
                && [&entry.title, &entry.summary]
                    .iter()
                    .any(|text| text.to_lowercase().contains(&search))
        };
        egui::ScrollArea::vertical().id_salt(self.section as u8).auto_shrink(false).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for entry in self.entries.iter().filter(matches).filter(|entry| row(ui, entry)) {
                    let name = entry.name.clone();
                    match (&entry.pattern, entry.section) {
                        (Some(pattern), _) => {
                            if let Err(error) = editor.hold(pattern, &viewer.frame.setup) {
                                viewer.complain(&error);
                            }
                        }
                        (None, Section::Rules) => viewer.send(Command::Change(Change::Rule(name))),
                        (None, Section::Seeds) => {
                            viewer.send(Command::Change(Change::Seeding(name)))
                        }
                        (None, _) => viewer.send(Command::Change(Change::Open(name.into()))),
                    }
                }
            },
        );
    }
}

/// Says whether it was clicked.
fn row(ui: &mut Ui, entry: &Entry) -> bool {
    const PADDING: f32 = 6.0;
    const THUMBNAIL: f32 = 40.0;
    let indent = PADDING + entry.pattern.as_ref().map_or(0.0, |_| THUMBNAIL + 10.0);
    let mut job = LayoutJob::default();
    let format = |size, color| egui::TextFormat::simple(egui::FontId::proportional(size), color);
    job.append(&entry.title, 0.0, format(14.0, theme::TEXT));
    job.append(&format!("\n{}", entry.summary), 0.0, format(12.0, theme::FAINT));
    (job.wrap.max_width, job.wrap.max_rows) = (ui.available_width() - indent - PADDING, 3);
    let text = ui.fonts(|fonts| fonts.layout_job(job));
    let height =
        text.size().y.max(entry.pattern.as_ref().map_or(0.0, |_| THUMBNAIL)) + 2.0 * PADDING;
    let (rect, response) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), height), egui::Sense::click());
    if response.hovered() {
        ui.painter().rect_filled(rect, 4, ui.visuals().widgets.inactive.bg_fill);
    }
    ui.painter().galley(rect.min + egui::vec2(indent, PADDING), text, theme::TEXT);
    if let Some(pattern) = &entry.pattern {
        let corner = rect.min + egui::Vec2::splat(PADDING);
        thumbnail(
            ui.painter(),
            egui::Rect::from_min_size(corner, egui::Vec2::splat(THUMBNAIL)),
            pattern,
        );
    }
    response.clicked()
}

fn thumbnail(painter: &egui::Painter, frame: egui::Rect, pattern: &Pattern) {
    painter.rect_filled(frame, 3, theme::WELL);
    let (Some(bbox), Ok(cells)) = (pattern.bbox(), pattern.flatten(1 << 20)) else { return };
    let extent = egui::vec2(bbox.width as f32, bbox.height as f32);
    let side = ((frame.width() - 4.0) / extent.max_elem()).min(6.0);
    let side = if side >= 1.0 { side.floor() } else { side };
    let corner = (frame.center() - extent * side / 2.0).round();
    let mut mesh = egui::Mesh::default();
    for (x, y, _) in cells.iter() {
        let at = corner + egui::vec2((x - bbox.x) as f32, (y - bbox.y) as f32) * side;
        mesh.add_colored_rect(egui::Rect::from_min_size(at, egui::Vec2::splat(side)), theme::TEXT);
    }
    painter.add(mesh);
}
