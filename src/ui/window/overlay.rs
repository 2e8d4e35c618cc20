//! What floats over the board: messages, cards and a few questions.

use egui_macroquad::egui::{self, Align2, Context, Stroke, Ui, Vec2, vec2};

use super::panel::{text_box, was_entered};
use super::{Bench, bars, help, theme, why};
use crate::ui::live::{Aim, Command, Flight, Viewer, wording};

const MARGIN: f32 = 8.0;
/// `floor` is the height of the bar along the lower edge.
pub(super) fn show(ctx: &Context, viewer: &mut Viewer, bench: &mut Bench, floor: f32) {
    let room = ctx.available_rect();
    let width = (room.width() - 2.0 * MARGIN - 26.0).max(40.0);
    let floating = |name: &str, anchor: Align2, offset: Vec2| {
        egui::Area::new(name.to_owned().into())
            .constrain_to(room)
            .anchor(anchor, offset)
            .default_width(width)
    };
    floating("top", Align2::LEFT_TOP, Vec2::splat(MARGIN)).interactable(false).show(ctx, |ui| {
        ui.set_max_width(width + 26.0);
        if let Some(error) = &viewer.frame.error {
            theme::card().stroke(Stroke::new(1.0, theme::WRONG)).show(ui, |ui| {
                super::report::show(ui, error);
            });
        }
    });
    comparison(ctx, room, floor, viewer);
    let mut above = floor + MARGIN + if viewer.frame.comparison.is_some() { 52.0 } else { 0.0 };
    if bench.editor.takes_arrows(viewer.frame.paused) && !bench.editor.is_dragging() {
        let bar = floating("selection", Align2::CENTER_BOTTOM, vec2(0.0, -above)).show(ctx, |ui| {
            theme::card().show(ui, |ui| bars::selection(ui, viewer, &mut bench.editor))
        });
        above += bar.response.rect.height() + MARGIN;
    }
    super::legend::show(ctx, room, above, viewer);
    floating("messages", Align2::LEFT_BOTTOM, vec2(MARGIN, -above))
        .order(egui::Order::Tooltip)
        .interactable(false)
        .show(ctx, |ui| {
            ui.set_max_width(width.min(560.0) + 26.0);
            for message in &viewer.messages {
                let color = if message.is_failure { theme::WRONG } else { theme::TEXT };
                theme::card().show(ui, |ui| ui.colored_label(color, &message.text));
            }
        });
    if let Some((start, end)) = &viewer.frame.journey {
        let share = viewer.frame.generation.saturating_sub(start).to_f64()
            / end.saturating_sub(start).to_f64();
        floating("journey", Align2::CENTER_TOP, vec2(0.0, MARGIN)).show(ctx, |ui| {
            theme::card().show(ui, |ui| {
                ui.label(format!("Going to generation {}. Esc stops.", wording::number(end)));
                ui.add(egui::ProgressBar::new(share as f32).desired_width(260.0).show_percentage());
            })
        });
    }
    if let (Some(inspection), Some(pointer)) = (&viewer.frame.inspection, ctx.pointer_latest_pos())
    {
        // The card keeps to the side of the pointer that has more room.
        let side = (ctx.screen_rect().center() - pointer).to_pos2();
        let align = |room: f32| if room > 0.0 { egui::Align::Min } else { egui::Align::Max };
        let corner = pointer + vec2(side.x.signum(), side.y.signum()) * 20.0;
        let area = egui::Area::new("why".into()).order(egui::Order::Tooltip).interactable(false);
        area.pivot(Align2([align(side.x), align(side.y)])).fixed_pos(corner).show(ctx, |ui| {
            theme::card().show(ui, |ui| why::show(ui, inspection, &viewer.frame.setup));
        });
    }
    if let Some(facts) = &bench.identity {
        let card = floating("identity", Align2::RIGHT_TOP, vec2(-MARGIN, MARGIN));
        if card
            .show(ctx, |ui| {
                theme::card().show(ui, |ui| identity(ui, facts, bench.flight, viewer, width)).inner
            })
            .inner
        {
            bench.identity = None;
        }
    }
    if bench.help {
        bench.help = !dialog(ctx, "help", help::show).should_close();
    }
    replace_question(ctx, viewer, bench);
}

/// Names the two boards, and says when they part.
fn comparison(ctx: &Context, room: egui::Rect, floor: f32, viewer: &Viewer) {
    let frame = &viewer.frame;
    let Some(other) = &frame.comparison else { return };
    let painter = ctx.layer_painter(egui::LayerId::background());
    let plate = |x: f32, lift: f32, text: String, color| {
        let text = painter.layout_no_wrap(text, egui::FontId::proportional(13.0), color);
        let at = egui::pos2(room.left() + room.width() * x, room.bottom() - floor - lift);
        let plate = Align2::CENTER_BOTTOM.anchor_size(at, text.size() + vec2(14.0, 6.0));
        painter.rect_filled(plate, 4, theme::PANEL);
        painter.galley(plate.min + vec2(7.0, 3.0), text, color);
    };
    let label = |rule: &str, population| {
        format!(
            "{} · {}",
            wording::shortened(rule, room.width() as usize / 22),
            wording::number(population)
        )
    };
    plate(0.25, 32.0, label(&frame.setup.rule.label(), &frame.population), theme::TEXT);
    plate(0.75, 32.0, label(&other.rule, &other.population), theme::TEXT);
    plate(
        0.5,
        6.0,
        other.verdict(),
        if other.parted_at.is_some() { theme::WRONG } else { theme::GOOD },
    );
}

/// Returns whether it is to be closed.
fn identity(
    ui: &mut Ui,
    facts: &[(String, String)],
    flight: Option<Flight>,
    viewer: &mut Viewer,
    width: f32,
) -> bool {
    ui.set_width(width.min(300.0));
    let shortened: Vec<_> =
        facts.iter().map(|(name, value)| (name, wording::shortened(value, 120))).collect();
    theme::facts(ui, "identity", &shortened);
    let buttons = ui.horizontal(|ui| {
        // The card would hide the ship.
        let chased = flight.filter(|_| ui.button("Move with it").clicked());
        if let Some(flight) = chased {
            viewer.look.aim = Aim::Along(flight);
        }
        if ui.button("Copy").clicked() {
            ui.ctx().copy_text(
                facts.iter().map(|(name, value)| format!("{name}: {value}\n")).collect(),
            );
        }
        ui.button("Close").clicked() || chased.is_some()
    });
    buttons.inner
}

pub(super) fn dialog<T>(
    ctx: &Context,
    name: &str,
    contents: impl FnOnce(&mut Ui) -> T,
) -> egui::ModalResponse<T> {
    egui::Modal::new(name.to_owned().into())
        .frame(theme::card().inner_margin(18))
        .show(ctx, contents)
}

fn replace_question(ctx: &Context, viewer: &Viewer, bench: &mut Bench) {
    let Some(path) = bench.replacing.take() else { return };
    let answer = dialog(ctx, "replace", |ui| {
        ui.set_width(280.0);
        ui.heading("Replace the file?");
        ui.label(format!("{} exists already.", path.display()));
        ui.add_space(6.0);
        ui.horizontal(|ui| [ui.button("Keep it").clicked(), ui.button("Replace").clicked()]).inner
    });
    match answer.inner {
        [_, true] => viewer.send(Command::Save { path, replace: true }),
        [false, _] if !answer.should_close() => bench.replacing = Some(path),
        _ => {}
    }
}

/// Asks for the generation to go to, while there is text for it.
pub(super) fn destination(ctx: &Context, viewer: &mut Viewer, typed: &mut Option<String>) {
    let Some(text) = typed else { return };
    let answer = dialog(ctx, "destination", |ui| {
        ui.set_width(260.0);
        ui.heading("Go to generation");
        let response = text_box(ui, text, "Such as 1e9, +1000 or -30");
        let is_entered = was_entered(&response);
        response.request_focus();
        is_entered
    });
    if answer.inner {
        viewer.go_to(text).unwrap_or_else(|error| viewer.complain(&error));
    }
    typed.take_if(|_| answer.inner || answer.should_close());
}
