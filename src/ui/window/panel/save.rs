//! The Save tab: files out, and a file in.

use std::path::{Path, PathBuf};

use egui_macroquad::egui::Ui;

use super::{buttons, text_box, was_entered};
use crate::files::has_extension;
use crate::pattern::Format;
use crate::ui::live::{Change, Command, Viewer};
use crate::ui::window::theme;

/// An extension, its button, and what it holds.
const KINDS: [(&str, &str, &str); 4] = [
    (
        "rle",
        "Save the board",
        "With its rule, position and generation. RLE, unless the name ends in .mc or .cells.",
    ),
    ("png", "Save a picture", "The whole board as PNG."),
    (
        "toml",
        "Save the experiment",
        "Settings, parameters and board, from which rulelab continues exactly.",
    ),
    ("gif", "Record a GIF", "What is in view, a frame for each step."),
];

pub(super) struct SaveTab {
    name: String,
    opening: String,
}

impl Default for SaveTab {
    fn default() -> SaveTab {
        SaveTab { name: "board".to_owned(), opening: String::new() }
    }
}

impl SaveTab {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer) {
        theme::heading(ui, "Save as");
        let entered = was_entered(&text_box(ui, &mut self.name, "A name or a path"));
        let typed = PathBuf::from(self.name.trim());
        let save = |path| viewer.send(Command::Save { path, replace: false });
        if entered && !self.name.trim().is_empty() {
            let is_other = KINDS.iter().any(|(extension, ..)| has_extension(&typed, extension));
            save(if is_other { typed.clone() } else { path_for(&typed, "rle") });
        }
        for (extension, action, contents) in KINDS {
            ui.add_space(4.0);
            let path = path_for(&typed, extension);
            match viewer.frame.recording.filter(|_| extension == "gif") {
                Some(frames) => {
                    if buttons(
                        ui,
                        &[(&format!("Stop recording ({frames} frames)"), "And save it")],
                        Some(0),
                    )
                    .is_some()
                    {
                        viewer.send(Command::StopRecording);
                    }
                }
                None => {
                    let hint = std::path::absolute(&path).unwrap_or_default().display().to_string();
                    let named = ui.add_enabled_ui(typed.file_name().is_some(), |ui| {
                        buttons(ui, &[(action, &hint)], None)
                    });
                    named.inner.into_iter().for_each(|_| save(path.clone()));
                }
            }
            theme::note(ui, contents);
            if extension == "toml" && viewer.frame.setup.keeps_variables {
                ui.colored_label(
                    theme::WARNING,
                    "A script's own variables are neither saved nor rewound.",
                );
            }
        }

        theme::heading(ui, "Open");
        if was_entered(&text_box(ui, &mut self.opening, "A config, plugin or pattern"))
            && !self.opening.trim().is_empty()
        {
            viewer.send(Command::Change(Change::Open(self.opening.trim().into())));
        }
    }
}

/// Where the button for `extension` saves. The board's takes any format of pattern that is typed.
fn path_for(typed: &Path, extension: &str) -> PathBuf {
    let stem = match Format::of_path(typed) {
        Some(_) if extension == "rle" => return typed.to_owned(),
        Some((_, true)) => typed.with_extension("").with_extension(""),
        Some(_) => typed.with_extension(""),
        None if KINDS.iter().any(|(known, ..)| has_extension(typed, known)) => {
            typed.with_extension("")
        }
        None => typed.to_owned(),
    };
    stem.with_added_extension(extension)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_extension_is_honoured_or_replaced() {
        for (typed, button, path) in [
            ("big.mc", "rle", "big.mc"),
            ("big.cells.gz", "rle", "big.cells.gz"),
            ("big.mc.gz", "png", "big.png"),
            ("big.png", "rle", "big.rle"),
            ("p0.5", "rle", "p0.5.rle"),
        ] {
            assert_eq!(path_for(Path::new(typed), button), Path::new(path));
        }
    }
}
