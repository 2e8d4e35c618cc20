//! The Edit tab: tools, states and the selection.

use egui_macroquad::egui::{self, Stroke, Ui};

use super::{LARGEST_BRUSH, buttons, choice, layers, slider, text_box};
use crate::base::{Grid, Rect, Topology};
use crate::ui::live::{Change, Command, Edit, Editor, Setup, Tool, Viewer};
use crate::ui::window::keys::paste;
use crate::ui::window::theme;

/// The grid that is being chosen, and the one that was running when that began.
#[derive(Default)]
pub(super) struct EditTab {
    chosen: Option<(Grid, String, Topology)>,
}

impl EditTab {
    pub fn show(&mut self, ui: &mut Ui, viewer: &mut Viewer, editor: &mut Editor) {
        tools(ui, viewer, editor);
        let grid = viewer.frame.setup.grid;
        self.chosen.take_if(|(running, ..)| *running != grid);
        let (_, dims, topology) = self.chosen.get_or_insert_with(|| {
            let (width, height) = grid.dims().unwrap_or((80, 80));
            (grid, format!("{width}x{height}"), grid.topology())
        });
        ui.columns(2, |columns| {
            text_box(&mut columns[0], dims, "Size, such as 200x100");
            egui::ComboBox::from_id_salt("topology")
                .width(columns[1].available_width())
                .selected_text(topology.name())
                .show_ui(&mut columns[1], |ui| {
                    Topology::ALL.into_iter().for_each(|choice| {
                        drop(ui.selectable_value(topology, choice, choice.name()))
                    });
                });
        });
        if let Some(index) = buttons(
            ui,
            &[
                ("New blank board", "Of this size and topology"),
                ("Resize", "The same, with this board in its middle as generation 0"),
            ],
            None,
        ) {
            viewer.send(Command::Change(Change::Grid {
                dims: dims.clone(),
                topology: *topology,
                keeps_cells: index == 1,
            }));
        }
    }
}

fn tools(ui: &mut Ui, viewer: &mut Viewer, editor: &mut Editor) {
    theme::heading(ui, "Tool");
    let tools = [
        (Tool::Draw, "Draw", "D"),
        (Tool::Line, "Line", "L"),
        (Tool::Select, "Select", "S"),
        (Tool::Pan, "Pan", "P"),
        (Tool::Why, "Why?", "W"),
    ];
    choice(ui, &mut editor.tool, &tools);
    theme::note(
        ui,
        match editor.tool {
            Tool::Draw => "Drag to draw. A click on a live cell erases it.",
            Tool::Line => "Drag from one end to the other.",
            Tool::Select => "Drag to select, and drag a selection to move it.",
            Tool::Pan => "Drag the board. Alt+drag does so with any tool.",
            Tool::Why => "Point at a cell to see what it will become, and why.",
        },
    );
    brush(ui, viewer, editor);

    theme::heading(ui, "Selection");
    theme::note(
        ui,
        match editor.selection {
            None => "Nothing is selected, so Copy and Identify take the whole board.".to_owned(),
            Some(rect) if rect == viewer.frame.setup.grid.rect() => "The whole board".to_owned(),
            Some(Rect { x, y, width, height }) => format!("{width}x{height} cells at ({x}, {y})"),
        },
    );
    match buttons(
        ui,
        &[("Copy", "Ctrl+C"), ("Paste", "Ctrl+V"), ("Identify", "Period, speed and apgcode (I)")],
        None,
    ) {
        Some(0) => viewer.send(Command::Copy(editor.selection)),
        Some(1) => paste(viewer, editor),
        Some(_) => viewer.send(Command::Identify(editor.selection)),
        None => {}
    }
    let labels = [("Cut", "Ctrl+X"), ("Delete", "Delete"), ("Clear outside", "Shift+Delete")];
    let fills = [("Fill", "With what is drawn"), ("Fill at random", "With this density (Ctrl+R)")];
    let clicked = ui
        .add_enabled_ui(editor.selection.is_some(), |ui| {
            buttons(ui, &labels, None).or(buttons(ui, &fills, None).map(|index| 3 + index))
        })
        .inner;
    slider(ui, "Density of a random fill", egui::Slider::new(&mut editor.density, 0.0..=1.0));
    if let Some((index, rect)) = clicked.zip(editor.selection) {
        viewer.send(match index {
            0 => Command::Cut(rect),
            1 => Command::Edit(Edit::Fill(rect, 0)),
            2 => Command::Edit(Edit::ClearOutside(rect)),
            3 => Command::Edit(match editor.ink(false, &viewer.frame.setup) {
                (0, state) => Edit::Fill(rect, state as u8),
                (layer, bits) => Edit::FillField(rect, layer, bits),
            }),
            _ => Command::Edit(Edit::Randomize(rect, editor.density)),
        });
    }

    theme::heading(ui, "Board");
    let [can_undo, can_redo] = viewer.frame.undoable;
    let actions = [
        ("Undo", "Ctrl+Z", can_undo, Command::Undo),
        ("Redo", "Ctrl+Y", can_redo, Command::Redo),
        ("Clear", "C", true, Command::Edit(Edit::Clear)),
    ];
    ui.columns(actions.len(), |columns| {
        for (ui, (name, key, possible, command)) in columns.iter_mut().zip(actions) {
            if ui.add_enabled_ui(possible, |ui| buttons(ui, &[(name, key)], None)).inner.is_some() {
                viewer.send(command);
            }
        }
    });
}

fn brush(ui: &mut Ui, viewer: &mut Viewer, editor: &mut Editor) {
    let setup = std::sync::Arc::clone(&viewer.frame.setup);
    if let Some(field) = setup.field(editor.layer) {
        theme::heading(ui, &format!("Painting {}", field.name));
        layers(ui, viewer);
        let (mut value, [low, high]) = (field.number(editor.ink(false, &setup).1), field.scale);
        let scale = egui::Slider::new(&mut value, low..=high).clamping(egui::SliderClamping::Never);
        if slider(ui, "Value", if field.is_whole { scale.integer() } else { scale }).changed()
            && value.is_finite()
        {
            editor.value = Some(value);
        }
    } else {
        theme::heading(ui, &format!("Drawing state {}", editor.drawn_state(&setup)));
        layers(ui, viewer);
        states(ui, &setup, editor);
    }
    slider(ui, "Radius of the brush", egui::Slider::new(editor.radius(&setup), 0..=LARGEST_BRUSH));
}

fn states(ui: &mut Ui, setup: &Setup, editor: &mut Editor) {
    let side = if setup.rule.states() > 32 { 14.0 } else { 26.0 };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(side / 7.0);
        ui.spacing_mut().interact_size.y = side;
        for state in (0..setup.rule.states()).map(|state| state as u8) {
            let (rect, response) =
                ui.allocate_exact_size(egui::Vec2::splat(side), egui::Sense::click());
            let edge = if editor.drawn_state(setup) == state {
                Stroke::new(3.0, theme::ACCENT)
            } else {
                Stroke::new(1.0, theme::LINE)
            };
            ui.painter().rect(
                rect,
                3,
                theme::color(setup.palette.get(state)),
                edge,
                egui::StrokeKind::Inside,
            );
            if response.on_hover_text(format!("State {state}")).clicked() {
                (editor.state, editor.tool) = (state, Tool::Draw);
            }
        }
    });
}
