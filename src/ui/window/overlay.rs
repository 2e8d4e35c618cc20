//! What floats over the board: the status line, messages, the help and a few questions.

use crate::base::Lattice;
use egui_macroquad::egui::{self, Align2, Color32, Context, RichText, Stroke, Ui, Vec2, vec2};

use super::{Bench, theme};
use crate::ui::live::{Change, Command, Editor, Inspection, Setup, Viewer, wording};

const HINT: &str = "Tab panel · H help";
const MARGIN: f32 = 8.0;
const KEYS: [(&str, &[(&str, &str)]); 4] = [
    (
        "Run",
        &[
            ("Space", "pause or run"),
            ("Right, N", "one step"),
            ("Left", "one step back"),
            ("B", "run a reversible rule backwards"),
            ("+  -", "faster, slower"),
            ("R", "restart"),
            ("Shift+R", "new seed"),
            ("Q", "quit"),
        ],
    ),
    (
        "Look",
        &[
            ("Wheel, [  ]", "zoom"),
            ("Alt+drag", "pan; or middle button"),
            ("F", "fit"),
            ("G", "follow the pattern"),
            ("V", "show another field"),
            ("W", "why does a cell change?"),
            ("I", "identify the selection"),
            ("Tab", "panel"),
        ],
    ),
    (
        "Edit",
        &[
            ("Left button", "draw"),
            ("Right button", "erase"),
            ("0 to 9", "state or value to draw"),
            (",  .", "smaller, larger brush"),
            ("D, S, P", "draw, select, pan"),
            ("C", "clear the board"),
            ("Ctrl+Z, Ctrl+Y", "undo, redo"),
            ("Ctrl+S", "save the board"),
        ],
    ),
    (
        "Select and paste",
        &[
            ("Shift+drag", "select"),
            ("Ctrl+A", "select all"),
            ("Ctrl+C, Ctrl+X", "copy, cut"),
            ("Ctrl+V", "paste; click to place"),
            ("T, X, Y", "turn or flip the paste"),
            ("Delete", "clear the selection"),
            ("Esc", "let go"),
        ],
    ),
];

pub(super) fn show(ctx: &Context, viewer: &mut Viewer, bench: &mut Bench, panel_is_open: bool) {
    let room = ctx.available_rect();
    let mut floor = 0.0;
    if !panel_is_open {
        floor = status_line(ctx, room, &viewer.status());
    }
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
    let above = floor + MARGIN + if viewer.frame.comparison.is_some() { 52.0 } else { 0.0 };
    super::legend::show(ctx, room, above, viewer);
    floating("messages", Align2::LEFT_BOTTOM, vec2(MARGIN, -above)).interactable(false).show(
        ctx,
        |ui| {
            ui.set_max_width(width.min(560.0) + 26.0);
            for message in &viewer.messages {
                let color = if message.is_failure { theme::WRONG } else { theme::TEXT };
                theme::card().show(ui, |ui| ui.colored_label(color, &message.text));
            }
        },
    );
    if bench.editor.clip().is_some() {
        floating("paste", Align2::CENTER_TOP, vec2(0.0, MARGIN)).show(ctx, |ui| {
            theme::card().show(ui, |ui| paste_bar(ui, viewer, &mut bench.editor));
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
            theme::card().show(ui, |ui| explanation(ui, inspection, &viewer.frame.setup));
        });
    }
    if let Some(facts) = &bench.identity {
        let card = floating("identity", Align2::RIGHT_TOP, vec2(-MARGIN, MARGIN));
        if card.show(ctx, |ui| theme::card().show(ui, |ui| identity(ui, facts, width)).inner).inner
        {
            bench.identity = None;
        }
    }
    if bench.help {
        bench.help = !dialog(ctx, "help", help).should_close();
    }
    replace_question(ctx, viewer, bench);
}

/// Returns its height.
fn status_line(ctx: &Context, room: egui::Rect, status: &str) -> f32 {
    let painter = ctx.layer_painter(egui::LayerId::background());
    let label = |text: &str, color| {
        painter.layout_no_wrap(text.to_owned(), egui::FontId::proportional(13.0), color)
    };
    let (status, hint) = (label(status, theme::TEXT), label(HINT, theme::FAINT));
    let padding = vec2(6.0, 2.0);
    let height = status.size().y + 2.0 * padding.y;
    let beside = status.size().x + hint.size().x + 4.0 * padding.x <= room.width();
    let hint_corner = if beside {
        (Align2::RIGHT_BOTTOM, room.right_bottom())
    } else {
        (Align2::RIGHT_TOP, room.right_top())
    };
    for (text, (anchor, corner)) in
        [(status, (Align2::LEFT_BOTTOM, room.left_bottom())), (hint, hint_corner)]
    {
        let plate = anchor.anchor_size(corner, text.size() + 2.0 * padding);
        // A window that small has no cells to spare.
        if room.height() >= 6.0 * height {
            painter.rect_filled(plate, 0, theme::PANEL);
            painter.galley(plate.min + padding, text, Color32::WHITE);
        }
    }
    height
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

fn paste_bar(ui: &mut Ui, viewer: &Viewer, editor: &mut Editor) {
    ui.horizontal(|ui| {
        if ui.button("Turn").on_hover_text("T").clicked() {
            editor.turn();
        }
        for (name, key, upside_down) in [("Mirror", "X", false), ("Flip", "Y", true)] {
            if ui.button(name).on_hover_text(key).clicked() {
                editor.flip(upside_down);
            }
        }
        if ui.button("Cancel").on_hover_text("Esc").clicked() {
            editor.cancel();
        }
    });
    theme::note(ui, "Click to place. With Shift, place many.");
    if let Some(rule) = editor.clip().and_then(|clip| clip.foreign_rule(&viewer.frame.setup))
        && ui.button(format!("Use its rule, {}", wording::shortened(rule, 24))).clicked()
    {
        viewer.send(Command::Change(Change::Rule(rule.to_owned())));
    }
}

/// A cell among its neighbours, an arrow, its next state, and the reason.
fn explanation(ui: &mut Ui, inspection: &Inspection, setup: &Setup) {
    ui.set_width(240.0);
    let Inspection { cell: [x, y], around, next, reason, steps } = inspection;
    let middle = around.len() / 2;
    if !setup.rule.has_states() {
        theme::note(ui, format!("({x}, {y})"));
        return reasons(ui, reason, steps);
    }
    let next_name = next.map_or("unknown".to_owned(), |state| format!("state {state}"));
    theme::note(ui, format!("({x}, {y}) in state {}, next {next_name}", around[middle][middle]));
    let (shear, pitch) = setup.lattice.row_offset();
    let side = (110.0 / around.len() as f32).floor().clamp(4.0, 26.0);
    let (pitch, shear) = ((pitch as f32).max(1.0), shear as f32);
    let rows = if setup.lattice == Lattice::Triangular { middle.div_ceil(2) } else { middle };
    let extent = side * pitch * (2 * rows + 1) as f32;
    let (area, _) = ui.allocate_exact_size(vec2(240.0, extent), egui::Sense::hover());
    let has_triangles = setup.lattice == Lattice::Triangular;
    let square = |center, state: u8, edge, steps: i64| {
        if has_triangles {
            let corners =
                theme::triangle(center, side - 1.0, setup.lattice.is_upturned(x + steps, *y));
            ui.painter().add(egui::Shape::convex_polygon(
                corners,
                theme::color(setup.palette.get(state)),
                edge,
            ));
            return;
        }
        let rect = egui::Rect::from_center_size(center, Vec2::splat(side - 1.0));
        let rounding = if setup.lattice == Lattice::Hex { side / 2.0 } else { 1.0 };
        ui.painter().rect(
            rect,
            rounding,
            theme::color(setup.palette.get(state)),
            edge,
            egui::StrokeKind::Inside,
        );
    };
    let (plain, marked) = (Stroke::new(1.0, theme::LINE), Stroke::new(2.0, theme::WARNING));
    let center = area.left_center() + vec2(80.0, 0.0);
    for (row, states) in around.iter().enumerate() {
        for (column, &state) in states.iter().enumerate() {
            let [dx, dy] = [column, row].map(|at| at as f32 - middle as f32);
            let is_in_the_shape = setup.lattice != Lattice::Hex || (dx - dy).abs() <= middle as f32;
            if is_in_the_shape && row.abs_diff(middle) <= rows {
                let offset = vec2(dx - shear * dy, pitch * dy);
                square(
                    center + offset * side,
                    state,
                    if offset == Vec2::ZERO { marked } else { plain },
                    (row + column) as i64,
                );
            }
        }
    }
    ui.painter().arrow(center + vec2(66.0, 0.0), vec2(28.0, 0.0), Stroke::new(1.5, theme::FAINT));
    if let Some(state) = *next {
        square(center + vec2(120.0, 0.0), state, marked, 0);
    }
    reasons(ui, reason, steps);
}

fn reasons(ui: &mut Ui, reason: &str, steps: &[String]) {
    const STEPS_SHOWN: usize = 14;
    ui.label(reason);
    ui.spacing_mut().item_spacing.y = 1.0;
    for step in steps.iter().take(STEPS_SHOWN) {
        ui.label(RichText::new(step).monospace().color(theme::FAINT));
    }
    if steps.len() > STEPS_SHOWN {
        theme::note(ui, format!("and {} more", steps.len() - STEPS_SHOWN));
    }
}

/// Returns whether it is to be closed.
fn identity(ui: &mut Ui, facts: &[(String, String)], width: f32) -> bool {
    ui.set_width(width.min(300.0));
    let shortened: Vec<_> =
        facts.iter().map(|(name, value)| (name, wording::shortened(value, 120))).collect();
    theme::facts(ui, "identity", &shortened);
    let buttons = ui.horizontal(|ui| {
        if ui.button("Copy").clicked() {
            ui.ctx().copy_text(
                facts.iter().map(|(name, value)| format!("{name}: {value}\n")).collect(),
            );
        }
        ui.button("Close").clicked()
    });
    buttons.inner
}

fn dialog<T>(
    ctx: &Context,
    name: &str,
    contents: impl FnOnce(&mut Ui) -> T,
) -> egui::ModalResponse<T> {
    egui::Modal::new(name.to_owned().into())
        .frame(theme::card().inner_margin(18))
        .show(ctx, contents)
}

fn help(ui: &mut Ui) {
    let screen = ui.ctx().screen_rect().size();
    let columns = if screen.x >= 620.0 { 2 } else { 1 };
    ui.set_width(275.0 * columns as f32);
    ui.heading("rulelab");
    theme::note(
        ui,
        "Save the config, or any file that it uses, and the change shows here at once.",
    );
    let height = (screen.y - 130.0).min(780.0 / columns as f32);
    egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        for groups in KEYS.chunks(columns) {
            ui.columns(columns, |columns| {
                for (ui, (title, keys)) in columns.iter_mut().zip(groups) {
                    theme::heading(ui, title);
                    ui.spacing_mut().interact_size.x = 92.0;
                    theme::facts(ui, title, keys);
                }
            });
        }
    });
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
