//! An error with its line of source, in a box too narrow for carets to line up.

use egui_macroquad::egui::text::{LayoutJob, TextFormat};
use egui_macroquad::egui::{FontId, Ui};

use super::theme;
use crate::base::Error;

/// A script's error can be as long as it likes.
const MAX_LINES: usize = 12;

pub(super) fn show(ui: &mut Ui, error: &Error) {
    ui.spacing_mut().item_spacing.y = 4.0;
    let report = error.to_string();
    let mut lines = report.lines().filter(|line| line.trim() != "|").take(MAX_LINES).peekable();
    while let Some(line) = lines.next() {
        let is_carets =
            |next: &&str| next.contains('^') && next.chars().all(|at| " |^".contains(at));
        if let Some(carets) = lines.next_if(is_carets) {
            ui.label(marked(line, carets));
        } else if let Some(aside) =
            ["--> ", "= "].iter().find_map(|mark| line.trim().strip_prefix(mark))
        {
            theme::note(ui, aside);
        } else {
            ui.colored_label(theme::WRONG, line);
        }
    }
}

/// `source`, highlighted where there are `carets` below it.
fn marked(source: &str, carets: &str) -> LayoutJob {
    let offset = |column: Option<usize>| {
        source.char_indices().nth(column.unwrap_or(0)).map_or(source.len(), |(at, _)| at)
    };
    let (start, end) = (offset(carets.find('^')), offset(carets.rfind('^').map(|last| last + 1)));
    let plain = TextFormat::simple(FontId::monospace(12.0), theme::TEXT);
    let wrong = TextFormat { background: theme::WRONG.gamma_multiply(0.35), ..plain.clone() };
    let mut job = LayoutJob::default();
    job.append(&source[..start], 0.0, plain.clone());
    job.append(&source[start..end], 0.0, wrong);
    job.append(&source[end..], 0.0, plain);
    job
}
