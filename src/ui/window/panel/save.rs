//! The Save tab: files out, and a file in.

use std::path::{Path, PathBuf};

use egui_macroquad::egui::Ui;

use super::{buttons, text_box, was_entered};
use crate::files::has_extension;
use crate::pattern::Format;
use crate::ui::live::{Command, Viewer};
use crate::ui::window::browser::BrowserDialog;
use crate::ui::window::{Bench, theme};

/// An extension, its button, and what it holds.
const KINDS: [(&str, &str, &str); 5] = [
    (
        "rle",
        "Save the board",
        "With its rule, position and generation. RLE, unless the name ends in .mc or .cells.",
    ),
    ("png", "Save a picture", "What is in view. PNG, unless the name ends in .svg."),
    (
        "toml",
        "Save the experiment",
        "Settings, parameters and board, from which rulelab continues exactly.",
    ),
    ("gif", "Record a GIF", "What is in view, a frame for each step."),
    ("mp4", "Record a video", "The same through ffmpeg. MP4, unless the name ends in .webm."),
];

pub(super) struct SaveTab {
    name: String,
    /// The extension of the button that started a recording.
    recording: &'static str,
}

impl Default for SaveTab {
    fn default() -> SaveTab {
        SaveTab { name: "board".to_owned(), recording: "gif" }
    }
}

impl SaveTab {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, bench: &mut Bench) {
        theme::heading(ui, "Save as");
        let entered = was_entered(&text_box(ui, &mut self.name, "A name or a path"));
        let typed = PathBuf::from(self.name.trim());
        let save = |path| viewer.send(Command::Save { path, replace: false });
        if entered && !self.name.trim().is_empty() {
            save(if typed.extension().is_some() { typed.clone() } else { path_for(&typed, "rle") });
        }
        for (extension, action, contents) in KINDS {
            ui.add_space(4.0);
            let path = path_for(&typed, extension);
            match viewer.frame.recording.filter(|_| extension == self.recording) {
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
                    if named.inner.is_some() {
                        self.recording = if ["gif", "mp4"].contains(&extension) {
                            extension
                        } else {
                            self.recording
                        };
                        save(path);
                    }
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
        if buttons(ui, &[("Browse…", "Ctrl+O")], None).is_some() {
            bench.browser = Some(BrowserDialog::open());
        }
    }
}

/// Where the button for `extension` saves. The board's takes any format of pattern that is typed.
fn path_for(typed: &Path, extension: &str) -> PathBuf {
    if [("png", "svg"), ("mp4", "webm")]
        .iter()
        .any(|&(own, other)| own == extension && has_extension(typed, other))
    {
        return typed.to_owned();
    }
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
