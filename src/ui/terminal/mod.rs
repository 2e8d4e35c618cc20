//! The live view in a terminal, two cells to a character.

mod screen;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crossterm::event::{self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use crate::base::{Cancel, Error, Result, briefly};
use crate::render::Rgb;
use crate::ui::live::{Aim, Command, Viewer, wording};
use screen::{Line, Screen};

/// Terminals are slow to draw, and often far away.
const FRAME_TIME: Duration = Duration::from_millis(33);
const HELP: [&str; 4] = [
    "Space pause · Right or N step · Left step back · R restart · Shift+R new seed",
    "+ - speed · C clear · F fit · G follow · [ ] zoom · Shift+arrows pan",
    "Ctrl+Z undo · Ctrl+Y redo · Ctrl+S save",
    "V another field · B backwards · H hide this · Q quit",
];
const PLAIN: Rgb = [48, 52, 62];
const WRONG: Rgb = [110, 25, 35];

/// Whether there is a terminal to draw in and read keys from.
pub(crate) fn is_available() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Shows the run until the user quits or `interrupt` is raised.
pub(crate) fn show(viewer: &mut Viewer, interrupt: &Cancel) -> Result<()> {
    let failed = |cause: io::Error| Error::new(format!("cannot use the terminal: {cause}"));
    let mut screen = Screen::enter().map_err(failed)?;
    let inputs = read_inputs();
    let (mut help, mut stale, mut status) = (false, true, String::new());
    while !interrupt.is_cancelled() {
        let next_frame = Instant::now() + FRAME_TIME;
        let (columns, rows) = screen.size();
        let boards = viewer.frame.layers.len() as u32;
        viewer.resize([
            (columns + 1) / boards - 1,
            2 * rows.saturating_sub(1 + u32::from(viewer.legend().is_some())),
        ]);
        keep_cells_even(viewer);
        stale |= viewer.poll(Duration::ZERO)?.is_some();
        stale |= std::mem::replace(&mut status, viewer.status()) != status;
        if viewer.paint() || stale {
            screen.draw(&viewer.images, &lines(viewer, help)).map_err(failed)?;
            stale = false;
        }
        while let Ok(input) =
            inputs.recv_timeout(next_frame.saturating_duration_since(Instant::now()))
        {
            stale = true;
            if let event::Event::Key(key) = input.map_err(failed)?
                && key.kind != KeyEventKind::Release
            {
                match key.code {
                    KeyCode::Char('q' | 'Q') => return Ok(()),
                    KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => {
                        interrupt.cancel()
                    }
                    KeyCode::Char('h' | 'H' | '?') => help = !help,
                    _ => press(viewer, key),
                }
            }
        }
    }
    Ok(())
}

/// Reads on a thread of its own, as a read from a terminal that has hung up may never return.
fn read_inputs() -> Receiver<io::Result<event::Event>> {
    let (sender, inputs) = mpsc::sync_channel(0);
    std::thread::spawn(move || while sender.send(event::read()).is_ok() {});
    inputs
}

/// With so few pixels, cells of one and a half would come out in two sizes.
fn keep_cells_even(viewer: &mut Viewer) {
    let camera = &mut viewer.look.camera;
    if matches!(viewer.look.aim, Aim::At(_)) {
        let zoom = camera.zoom();
        let even = if zoom >= 1.0 { zoom.floor() } else { zoom.log2().floor().exp2() };
        camera.zoom_at(camera.middle(), even);
    }
}

fn press(viewer: &mut Viewer, key: KeyEvent) {
    let stride = f64::from(viewer.look.camera.size[1] / 4);
    match (key.code, key.modifiers) {
        (KeyCode::Char('z'), KeyModifiers::CONTROL) => viewer.send(Command::Undo),
        (KeyCode::Char('y'), KeyModifiers::CONTROL) => viewer.send(Command::Redo),
        (KeyCode::Char('s'), KeyModifiers::CONTROL) => viewer.quick_save(),
        (KeyCode::Left, KeyModifiers::SHIFT) => viewer.pan([stride, 0.0]),
        (KeyCode::Right, KeyModifiers::SHIFT) => viewer.pan([-stride, 0.0]),
        (KeyCode::Up, _) => viewer.pan([0.0, stride]),
        (KeyCode::Down, _) => viewer.pan([0.0, -stride]),
        (KeyCode::Left, _) => viewer.send(Command::StepBack),
        (KeyCode::Right, _) => viewer.send(Command::Step),
        (KeyCode::Char(letter @ ('R' | 'M')), _) => viewer.press(letter),
        (KeyCode::Char(letter), KeyModifiers::NONE | KeyModifiers::SHIFT) => {
            viewer.press(letter.to_ascii_lowercase());
        }
        _ => {}
    }
}

/// The lines of text at the bottom, the status last.
fn lines(viewer: &Viewer, help: bool) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut add = |text: &str, background| {
        lines.extend(text.lines().map(|text| Line {
            text: text.to_owned(),
            background,
            swatches: Vec::new(),
        }));
    };
    if let Some(error) = &viewer.frame.error {
        add(&error.to_string(), WRONG);
    }
    if let Some(printed) = viewer.log.back() {
        add(printed, PLAIN);
    }
    for message in &viewer.messages {
        add(&message.text, if message.is_failure { WRONG } else { PLAIN });
    }
    if let Some(other) = &viewer.frame.comparison {
        let population = wording::number(&other.population);
        add(
            &format!("On the right: {} · pop {population} · {}", other.rule, other.verdict()),
            PLAIN,
        );
    }
    if help {
        add(&HELP.join("\n"), PLAIN);
    }
    add(&format!("{} · H help", viewer.status()), PLAIN);
    if let Some((field, colors)) = viewer.legend() {
        let [low, high] = field.scale.map(briefly);
        let hint =
            if viewer.frame.setup.layer_choices().len() > 1 { " · V shows another" } else { "" };
        let text = format!(" {} from {low} to {high}{hint}", field.name);
        lines.insert(
            lines.len() - 1,
            Line {
                text,
                background: PLAIN,
                swatches: colors.iter().step_by(15).copied().collect(),
            },
        );
    }
    lines
}
