//! The workbench: a side panel of tabs, and below the board the timeline.

mod edit;
mod letters;
mod plots;
mod rule;
mod run;
mod save;
mod search;
mod transport;

use egui_macroquad::egui::{self, Color32, Context, Margin, Stroke, Ui};

use super::{Bench, theme};
use crate::ui::live::Viewer;

pub(super) const LARGEST_BRUSH: u32 = 64;
/// The panel's width, and the height of the bar below the board.
pub(super) const ROOM: [f32; 2] = [300.0, 66.0];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Rule,
    Run,
    Edit,
    Plots,
    Search,
    Save,
}

const TABS: [(Tab, &str); 6] = [
    (Tab::Rule, "Rule"),
    (Tab::Run, "Run"),
    (Tab::Edit, "Edit"),
    (Tab::Plots, "Plots"),
    (Tab::Search, "Search"),
    (Tab::Save, "Save"),
];

#[derive(Default)]
pub(super) struct Panel {
    pub open: bool,
    tab: Tab,
    rule: rule::RuleTab,
    edit: edit::EditTab,
    plots: plots::PlotsTab,
    search: search::SearchTab,
    save: save::SaveTab,
}

impl Panel {
    pub fn show(&mut self, ctx: &Context, viewer: &mut Viewer, bench: &mut Bench) {
        viewer.look.plots = self.open && self.tab == Tab::Plots;
        if !self.open {
            return;
        }
        let frame = egui::Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(12, 8));
        egui::TopBottomPanel::bottom("transport")
            .frame(frame)
            .exact_height(ROOM[1])
            .show(ctx, |ui| transport::show(ui, viewer, &bench.editor));
        egui::SidePanel::right("panel").frame(frame).resizable(false).exact_width(ROOM[0]).show(
            ctx,
            |ui| {
                self.tabs(ui);
                egui::ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(
                    ui,
                    |ui| match self.tab {
                        Tab::Rule => self.rule.show(ui, viewer),
                        Tab::Run => run::show(ui, viewer, bench),
                        Tab::Edit => self.edit.show(ui, viewer, &mut bench.editor),
                        Tab::Plots => self.plots.show(ui, viewer),
                        Tab::Search => self.search.show(ui, viewer, &mut bench.editor),
                        Tab::Save => self.save.show(ui, viewer, bench),
                    },
                );
            },
        );
    }

    /// Whether it changes with no input.
    pub fn is_lively(&self) -> bool {
        self.open && self.tab == Tab::Search && self.search.is_running()
    }

    fn tabs(&mut self, ui: &mut Ui) {
        let (bar, _) =
            ui.allocate_exact_size(egui::vec2(ui.available_width(), 28.0), egui::Sense::hover());
        ui.painter().hline(bar.x_range(), bar.bottom(), Stroke::new(1.0, theme::LINE));
        let font = egui::TextStyle::Button.resolve(ui.style());
        let widths = TABS.map(|(_, name)| {
            ui.painter().layout_no_wrap(name.to_owned(), font.clone(), theme::TEXT).size().x
        });
        let padding = (bar.width() - widths.iter().sum::<f32>()) / TABS.len() as f32;
        let mut rect = bar.with_max_x(bar.left());
        for ((tab, name), width) in TABS.into_iter().zip(widths) {
            rect = rect.with_min_x(rect.right()).with_max_x(rect.right() + width + padding);
            let response = ui.interact(rect, ui.id().with(name), egui::Sense::click());
            if response.clicked() {
                self.tab = tab;
            }
            let color =
                if self.tab == tab || response.hovered() { Color32::WHITE } else { theme::FAINT };
            ui.painter().text(
                rect.center(),
                egui::Align2::CENTER_CENTER,
                name,
                font.clone(),
                color,
            );
            if self.tab == tab {
                ui.painter().hline(rect.x_range(), rect.bottom(), Stroke::new(2.0, theme::ACCENT));
            }
        }
    }
}

/// A row of equally wide buttons, each a name and a hint. Returns the one that was clicked.
pub(super) fn buttons(
    ui: &mut Ui,
    labels: &[(&str, &str)],
    chosen: Option<usize>,
) -> Option<usize> {
    switches(ui, labels, |index| chosen == Some(index))
}

/// Like [`buttons`], of which any number are on.
fn switches(ui: &mut Ui, labels: &[(&str, &str)], is_on: impl Fn(usize) -> bool) -> Option<usize> {
    let gaps = ui.spacing().item_spacing.x * (labels.len() - 1) as f32;
    let size = [((ui.available_width() - gaps) / labels.len() as f32).floor(), 24.0];
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        let clicks = labels.iter().enumerate().filter(|&(index, &(name, hint))| {
            let button = ui.add_sized(size, egui::Button::new(name).selected(is_on(index)));
            if hint.is_empty() { button } else { button.on_hover_text(hint) }.clicked()
        });
        clicks.map(|(index, _)| index).max()
    });
    row.inner
}

/// A row of buttons of which one is on: values, names and hints.
pub(super) fn choice<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, options: &[(T, &str, &str)]) {
    let labels: Vec<_> = options.iter().map(|&(_, name, hint)| (name, hint)).collect();
    if let Some(index) = buttons(ui, &labels, options.iter().position(|option| option.0 == *value))
    {
        *value = options[index].0;
    }
}

/// A button for each thing that can be shown, if there is a choice.
fn layers(ui: &mut Ui, viewer: &mut Viewer) {
    let choices = viewer.frame.setup.layer_choices();
    for row in choices.chunks(4).filter(|_| choices.len() > 1) {
        choice(
            ui,
            &mut viewer.look.layer,
            &Vec::from_iter(row.iter().map(|&(layer, name)| (layer, name, "Show this (V)"))),
        );
    }
}

/// A line to type in, as wide as the panel.
pub(super) fn text_box(ui: &mut Ui, text: &mut String, hint: &str) -> egui::Response {
    let edit = egui::TextEdit::singleline(text).hint_text(hint).margin(Margin::symmetric(6, 5));
    ui.add(edit.desired_width(f32::INFINITY))
}

pub(super) fn was_entered(response: &egui::Response) -> bool {
    response.lost_focus() && response.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A slider's name, and below it the slider across the panel.
fn slider(ui: &mut Ui, name: &str, slider: egui::Slider<'_>) -> egui::Response {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.colored_label(theme::FAINT, name);
        ui.spacing_mut().interact_size.x = 72.0;
        ui.spacing_mut().slider_width = ui.available_width() - 80.0;
        ui.add(slider)
    })
    .inner
}
