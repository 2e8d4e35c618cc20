//! The Rule tab: the rule box, toggles, parameters and comparison.

use egui_macroquad::egui::{self, Ui};

use super::{buttons, slider, text_box, was_entered};
use crate::base::{Grid, Result};
use crate::rule::{Rule, Toggle};
use crate::script::{Param, ParamValue};
use crate::ui::live::{Change, Command, Viewer, wording};
use crate::ui::window::theme;

/// A wider neighbourhood's counts are typed rather than toggled.
const MAX_TOGGLES: usize = 49;
const TOGGLES_IN_A_ROW: usize = 9;
const TRAIL_SHOWN: usize = 6;

#[derive(Default)]
pub(super) struct RuleTab {
    rule: RuleBox,
    /// The rule that the box was last filled from.
    running: String,
    compared: RuleBox,
    /// The number of neighbours whose letters are shown.
    count: Option<usize>,
    /// The parameter that is being changed, which frames from before must not pull back.
    held: Option<(String, ParamValue)>,
}

/// A rule that is checked as it is typed.
#[derive(Default)]
struct RuleBox {
    text: String,
    /// What is wrong, or else what it is; `None` until something is typed.
    verdict: Option<Result<String>>,
}

impl RuleBox {
    /// Returns the text when Enter is pressed.
    fn show(&mut self, ui: &mut Ui, hint: &str) -> Option<String> {
        let response = text_box(ui, &mut self.text, hint);
        let text = self.text.trim();
        if response.changed() {
            self.verdict = (!text.is_empty()).then(|| check(text));
        }
        match &self.verdict {
            Some(Ok(what)) => drop(ui.label(egui::RichText::new(what).small().color(theme::GOOD))),
            Some(Err(error)) => {
                drop(ui.label(
                    egui::RichText::new(wording::complaint(error)).small().color(theme::WRONG),
                ))
            }
            None => {}
        }
        (was_entered(&response) && !text.is_empty()).then(|| text.to_owned())
    }
}

fn check(text: &str) -> Result<String> {
    let (text, _) = Grid::split_suffix(text)?;
    match Rule::parse(text) {
        Ok(rule) => Ok(format!(
            "{}, {} states. Enter runs it.",
            wording::shortened(&rule.label(), 60),
            rule.states()
        )),
        Err(_) if text.ends_with(".lua") || text.ends_with(".rule") => {
            Ok("Enter looks for this file.".to_owned())
        }
        Err(error) => Err(error),
    }
}

impl RuleTab {
    pub fn show(&mut self, ui: &mut Ui, viewer: &mut Viewer) {
        let setup = std::sync::Arc::clone(&viewer.frame.setup);
        let run = |rule: String| viewer.send(Command::Change(Change::Rule(rule)));
        let label = setup.rule_text.clone();
        if self.running != label {
            self.rule = RuleBox { text: label.clone(), verdict: None };
            self.running = label;
        }
        theme::heading(ui, setup.rule.name().unwrap_or("Rule"));
        self.rule.show(ui, "B3/S23, a name or a file").into_iter().for_each(run);
        match &setup.compiled {
            Some(Ok(())) => drop(ui.colored_label(theme::GOOD, "Lua, compiled to a native kernel")),
            Some(Err(why)) => {
                drop(ui.colored_label(theme::WARNING, format!("Lua, interpreted: {why}")))
            }
            None => {}
        }
        if let Some(toggles) =
            setup.rule.toggles().filter(|toggles| toggles.birth.len() <= MAX_TOGGLES)
        {
            for (survival, name, toggles) in
                [(false, "Born with", &toggles.birth), (true, "Survives with", &toggles.survival)]
            {
                theme::note(ui, name);
                let toggled =
                    toggle_grid(ui, toggles).and_then(|count| setup.rule.toggled(survival, count));
                toggled.into_iter().for_each(|rule| run(rule.label()));
            }
        }
        let is_isotropic = !setup.rule.letters(false, 2).is_empty();
        if is_isotropic {
            egui::CollapsingHeader::new("Neighbourhoods, by Hensel's letters").show_unindented(
                ui,
                |ui| {
                    super::letters::show(ui, &setup.rule, self.count.get_or_insert(3))
                        .into_iter()
                        .for_each(|rule| run(rule.label()));
                },
            );
        }
        if setup.rule.toggles().is_some() {
            mutations(ui, viewer, is_isotropic);
        }
        if !setup.params.is_empty() {
            theme::heading(ui, "Parameters");
            setup.params.iter().for_each(|param| self.param(ui, viewer, param));
        }
        self.compare(ui, viewer);
    }

    fn param(&mut self, ui: &mut Ui, viewer: &Viewer, param: &Param) {
        let held = self.held.take_if(|(name, _)| *name == param.name);
        let mut value = held.map_or(param.value.clone(), |(_, value)| value);
        let (response, is_text) = match &mut value {
            ParamValue::Number(number) => {
                (slider(ui, &param.name, number_slider(number, param)), false)
            }
            ParamValue::Flag(flag) => (ui.checkbox(flag, &param.name), false),
            ParamValue::Text(text) => {
                ui.colored_label(theme::FAINT, &param.name);
                (text_box(ui, text, ""), true)
            }
        };
        if if is_text { was_entered(&response) } else { response.changed() } {
            viewer.send(Command::SetParam(param.name.clone(), value.clone()));
        }
        if response.dragged() || response.has_focus() {
            self.held = Some((param.name.clone(), value));
        }
    }

    fn compare(&mut self, ui: &mut Ui, viewer: &Viewer) {
        theme::heading(ui, "Compare");
        if let Some(rule) = self.compared.show(ui, "Another rule, such as HighLife") {
            self.compared.verdict = None;
            viewer.send(Command::Compare(Some(rule)));
        }
        let Some(comparison) = &viewer.frame.comparison else {
            return theme::note(
                ui,
                "It runs beside this one from the same board. Cells that differ are marked.",
            );
        };
        ui.label(format!(
            "On the right: {}. {}.",
            wording::shortened(&comparison.rule, 60),
            comparison.verdict()
        ));
        if buttons(ui, &[("Stop comparing", "Show one board again")], None).is_some() {
            viewer.send(Command::Compare(None));
        }
    }
}

fn mutations(ui: &mut Ui, viewer: &mut Viewer, is_isotropic: bool) {
    ui.add_space(2.0);
    let labels = [
        ("Mutate", "Change the rule a little, at random (M)"),
        ("By a letter", "Change one neighbourhood (Shift+M)"),
    ];
    if let Some(index) = buttons(ui, &labels[..1 + usize::from(is_isotropic)], None) {
        viewer.mutate(index == 1);
    }
    if viewer.trail.len() < 2 {
        return;
    }
    theme::note(ui, "The way here. U goes one back.");
    let earlier = viewer.trail.iter().enumerate().rev().skip(1).take(TRAIL_SHOWN);
    let clicked = earlier
        .filter(|(_, rule)| ui.link(wording::shortened(rule, 36)).clicked())
        .map(|(place, _)| place)
        .max();
    clicked.into_iter().for_each(|place| viewer.retrace(place));
}

/// Without limits of its own, a parameter goes from nothing to ten times its default.
fn number_slider<'a>(number: &'a mut f64, param: &Param) -> egui::Slider<'a> {
    let default = if let ParamValue::Number(default) = param.default { default } else { 0.0 };
    let is_share = !param.whole && (0.0..=1.0).contains(&default);
    let reach = if default == 0.0 { 10.0 } else { 10.0 * default.abs() };
    let min = param.min.unwrap_or(if default < 0.0 { -reach } else { 0.0 });
    let max = param.max.unwrap_or(if is_share { reach.min(1.0) } else { reach });
    let slider =
        egui::Slider::new(number, min..=max.max(min)).clamping(egui::SliderClamping::Edits);
    let slider = slider
        .logarithmic(min >= 0.0 && default > 0.0 && max > 20.0 * default)
        .smallest_positive(default.abs().max(1e-12) / 100.0);
    if param.whole {
        slider.integer()
    } else {
        slider.custom_formatter(|value, _| wording::measure(value))
    }
}

/// Returns the number of neighbours that was clicked.
fn toggle_grid(ui: &mut Ui, toggles: &[Toggle]) -> Option<usize> {
    const GAP: f32 = 3.0;
    let width = ((ui.available_width() + GAP) / TOGGLES_IN_A_ROW as f32 - GAP).floor();
    let mut clicked = None;
    for (row, toggles) in toggles.chunks(TOGGLES_IN_A_ROW).enumerate() {
        ui.horizontal(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (GAP, 0.0);
            for (count, toggle) in (row * TOGGLES_IN_A_ROW..).zip(toggles) {
                let button = egui::Button::new(count.to_string());
                let button = match toggle {
                    Toggle::Off => button,
                    Toggle::On => button.fill(theme::CHOSEN),
                    Toggle::Mixed => button.stroke(egui::Stroke::new(1.5, theme::ACCENT)),
                };
                if ui.add_sized([width, 26.0], button).clicked() {
                    clicked = Some(count);
                }
            }
        });
    }
    clicked
}
