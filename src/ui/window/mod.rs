//! The live view in a window: the board, and around it the workbench.

mod canvas;
mod desktop;
mod input;
mod input_listener;
mod legend;
mod overlay;
mod panel;
mod report;
mod theme;

use std::cell::RefCell;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use egui_macroquad::egui;
use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::miniquad::{self, KeyCode};
use macroquad::window::{Conf, next_frame, screen_dpi_scale, screen_height, screen_width};

use crate::base::{Cancel, Error, Result};
use crate::ui::live::{Change, Command, Editor, Event, Tool, Viewer};
use canvas::Canvas;
pub(crate) use desktop::Desktop;
use input::{Input, Inputs};
use input_listener::InputListener;
use panel::Panel;

/// The shortest time between frames, where the driver does not wait for the screen itself.
const FRAME_TIME: Duration = Duration::from_millis(15);
/// After the last input, frames keep coming for this long, so that the next is answered at once.
const ATTENTION: Duration = Duration::from_millis(600);
const LONGEST_REST: Duration = Duration::from_secs(1);
/// A smaller window grows while the panel is open.
const ROOM_FOR_PANEL: [f64; 2] = [640.0, 480.0];
/// A window with a shorter side has no room for the status line, and gets `ROOM_FOR_STATUS`.
const SHORTEST_SIDE: f64 = 120.0;
const ROOM_FOR_STATUS: [f64; 2] = [480.0, 320.0];

/// The size that the experiment asks for, unless that is too small to use.
fn usable(size: [f64; 2]) -> [f64; 2] {
    let is_tiny = size[0].min(size[1]) < SHORTEST_SIDE;
    if is_tiny { [0, 1].map(|axis| size[axis].max(ROOM_FOR_STATUS[axis])) } else { size }
}

/// Shows the run until the user quits or `interrupt` is raised. Returns the viewer and how the
/// window ended, or why it could not be opened.
pub(crate) fn show(
    viewer: Viewer,
    desktop: Desktop,
    interrupt: Cancel,
) -> Result<(Viewer, Result<()>), String> {
    let [width, height] = desktop.fit(usable(viewer.frame.setup.window), 1.0);
    let conf = Conf {
        window_title: "rulelab".to_owned(),
        window_width: width as i32,
        window_height: height as i32,
        high_dpi: true,
        icon: Some(theme::icon()),
        platform: desktop.platform(),
        ..Conf::default()
    };
    // miniquad panics if it finds no OpenGL. That is no crash, so it must not look like one.
    let usual_hook = Rc::new(RefCell::new(Some(panic::take_hook())));
    panic::set_hook(Box::new(|_| {}));
    let restore_hook = move || usual_hook.take().map(panic::set_hook).is_some();
    // The window may be closed between any two frames, so nothing can be handed back from inside.
    let shared = Rc::new(RefCell::new(Some((viewer, Ok(())))));
    let listener = InputListener::new();
    let main = {
        let (shared, restore_hook) = (Rc::clone(&shared), restore_hook.clone());
        async move {
            restore_hook();
            let mut app = App::new(desktop, listener);
            // Quit in macOS's menu would otherwise end the process before anything is saved.
            prevent_quit();
            while !app.quit && !interrupt.is_cancelled() && !is_quit_requested() {
                if let Some((viewer, outcome)) = &mut *shared.borrow_mut() {
                    *outcome = app.frame(viewer);
                    app.quit |= outcome.is_err();
                }
                next_frame().await;
            }
        }
    };
    let ended =
        panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, main)));
    match shared.take() {
        Some((viewer, outcome)) if !restore_hook() => {
            Ok((viewer, ended.map_err(|_| Error::new("the window failed")).and(outcome)))
        }
        _ => Err("there is no OpenGL for a window".to_owned()),
    }
}

/// What the parts of the window share, besides the viewer.
#[derive(Default)]
struct Bench {
    editor: Editor,
    help: bool,
    /// The file that the user is being asked about replacing.
    replacing: Option<PathBuf>,
    /// What `identify` said.
    identity: Option<Vec<(String, String)>>,
}

struct App {
    desktop: Desktop,
    listener: Option<InputListener>,
    inputs: Inputs,
    bench: Bench,
    canvas: Canvas,
    panel: Panel,
    /// The size that the experiment last asked for, and that with room for the panel.
    configured: Option<[f64; 2]>,
    size: [f64; 2],
    reported: Option<Error>,
    touched: Instant,
    /// When the last frame began, and how long one takes.
    began: Instant,
    cost: Duration,
    quit: bool,
}

impl App {
    fn new(desktop: Desktop, listener: Option<InputListener>) -> App {
        listener.iter().for_each(InputListener::attach);
        egui_macroquad::cfg(theme::apply);
        App {
            desktop,
            listener,
            inputs: Inputs::new(),
            bench: Bench::default(),
            canvas: Canvas::default(),
            panel: Panel::default(),
            configured: None,
            size: [0.0; 2],
            reported: None,
            touched: Instant::now(),
            began: Instant::now(),
            cost: Duration::ZERO,
            quit: false,
        }
    }

    fn frame(&mut self, viewer: &mut Viewer) -> Result<()> {
        let inputs = self.inputs.take();
        if !inputs.is_empty() {
            self.touched = Instant::now();
        }
        let events = self.wait(viewer)?;
        self.began = Instant::now();
        self.take_news(viewer, events);
        self.resize(viewer);
        let mut inputs = Some(inputs);
        egui_macroquad::ui(|ctx| self.lay_out(ctx, viewer, &inputs.take().unwrap_or_default()));
        self.canvas.draw(viewer);
        egui_macroquad::draw();
        Ok(())
    }

    /// Keeps to the frame rate, and if nobody is at the window, waits for a reason to draw. Not all
    /// input can end the wait, so it still draws as often as a small share of its time allows.
    fn wait(&mut self, viewer: &mut Viewer) -> Result<Vec<Event>> {
        let spent = self.began.elapsed();
        // A frame that waited for the screen, or for other programs, says little about the cost.
        self.cost = spent.min(self.cost * 5 / 4 + Duration::from_micros(200));
        std::thread::sleep(FRAME_TIME.saturating_sub(spent));
        let is_attended = self.touched.elapsed() < ATTENTION;
        let rest = if is_attended { Duration::ZERO } else { (self.cost * 60).min(LONGEST_REST) };
        let until = Instant::now() + rest;
        loop {
            let news = viewer.poll(rest.min(FRAME_TIME))?;
            if self.listener.as_ref().is_some_and(InputListener::has_input) {
                self.touched = Instant::now();
            } else if news.is_none() && Instant::now() < until {
                continue;
            }
            return Ok(news.unwrap_or_default());
        }
    }

    fn take_news(&mut self, viewer: &Viewer, events: Vec<Event>) {
        let error = &viewer.frame.error;
        let new_error = error.as_ref().filter(|_| self.reported != *error).map(Error::to_string);
        self.reported.clone_from(error);
        for line in events.iter().filter_map(Event::report).chain(new_error) {
            let _ = writeln!(std::io::stderr(), "{line}");
        }
        for event in events {
            match event {
                Event::Copied(text) => miniquad::window::clipboard_set(&text),
                Event::Identified(facts) => self.bench.identity = Some(facts),
                Event::Exists(path) => self.bench.replacing = Some(path),
                _ => {}
            }
        }
    }

    fn resize(&mut self, viewer: &Viewer) {
        let least = if self.panel.open { ROOM_FOR_PANEL } else { [0.0; 2] };
        let wanted = [0, 1].map(|axis| usable(viewer.frame.setup.window)[axis].max(least[axis]));
        let is_new =
            self.configured.replace(viewer.frame.setup.window) != Some(viewer.frame.setup.window);
        // A size that the user chose stays when the panel opens or closes, if it has room.
        let actual = [screen_width(), screen_height()].map(f64::from);
        let is_cramped = actual[0] < least[0] || actual[1] < least[1];
        let before = std::mem::replace(&mut self.size, wanted);
        if is_new || (before != wanted && (is_cramped || actual == before)) {
            self.desktop.resize_window(wanted, screen_dpi_scale());
            self.touched = Instant::now();
        }
    }

    fn lay_out(&mut self, ctx: &egui::Context, viewer: &mut Viewer, inputs: &[Input]) {
        input::mend_for_egui(ctx, inputs);
        let typing = ctx.wants_keyboard_input();
        for input in inputs {
            match *input {
                Input::Key(KeyCode::Tab, _) => self.panel.open = !self.panel.open,
                Input::Key(..) | Input::Letter(_) if typing => {}
                Input::Key(key, held) if held.ctrl || held.logo => {
                    self.shortcut(viewer, key, held.shift)
                }
                Input::Key(key, held) => self.key(viewer, key, held.shift),
                Input::Letter(letter) => self.letter(viewer, letter.to_ascii_lowercase()),
                _ => self.canvas.point(ctx, viewer, &mut self.bench.editor, input),
            }
        }
        for dropped in
            macroquad::input::get_dropped_files().into_iter().filter_map(|file| file.path)
        {
            viewer.send(Command::Change(Change::Open(dropped)));
        }
        self.panel.show(ctx, viewer, &mut self.bench);
        self.canvas.show(ctx, viewer, &mut self.bench.editor);
        overlay::show(ctx, viewer, &mut self.bench, self.panel.open);
        // To egui, Tab also means "focus the next widget", which would then swallow the keys.
        if inputs.iter().any(|input| matches!(input, Input::Key(KeyCode::Tab, _))) {
            ctx.memory_mut(egui::Memory::stop_text_input);
        }
    }

    fn shortcut(&mut self, viewer: &mut Viewer, key: KeyCode, shift: bool) {
        let editor = &mut self.bench.editor;
        match key {
            KeyCode::Z if !shift => viewer.send(Command::Undo),
            KeyCode::Y | KeyCode::Z => viewer.send(Command::Redo),
            KeyCode::C => viewer.send(Command::Copy(editor.selection)),
            KeyCode::X => {
                editor.selection.into_iter().for_each(|rect| viewer.send(Command::Cut(rect)))
            }
            KeyCode::V => paste(viewer, editor),
            KeyCode::A => editor.select_all(&viewer.frame.setup),
            KeyCode::S => viewer.quick_save(),
            KeyCode::Q => self.quit = true,
            _ => {}
        }
    }

    fn key(&mut self, viewer: &mut Viewer, key: KeyCode, shift: bool) {
        let (bench, stride) = (&mut self.bench, 80.0);
        match key {
            KeyCode::R => viewer.press(if shift { 'R' } else { 'r' }),
            KeyCode::Left if shift => viewer.pan([stride, 0.0]),
            KeyCode::Right if shift => viewer.pan([-stride, 0.0]),
            KeyCode::Up => viewer.pan([0.0, stride]),
            KeyCode::Down => viewer.pan([0.0, -stride]),
            KeyCode::Left => viewer.send(Command::StepBack),
            KeyCode::Right => viewer.send(Command::Step),
            KeyCode::F1 => bench.help = !bench.help,
            KeyCode::Delete | KeyCode::Backspace => {
                canvas::carry_out(viewer, Ok(bench.editor.delete()))
            }
            KeyCode::Enter | KeyCode::KpEnter => {
                let placed = bench.editor.place(&viewer.frame.setup, false);
                canvas::carry_out(viewer, placed);
            }
            KeyCode::Escape => {
                let closed = std::mem::take(&mut bench.help)
                    || bench.replacing.take().is_some()
                    || bench.identity.take().is_some();
                if !closed {
                    bench.editor.cancel();
                }
            }
            _ => {}
        }
    }

    fn letter(&mut self, viewer: &mut Viewer, letter: char) {
        let editor = &mut self.bench.editor;
        match letter {
            'q' => self.quit = true,
            'h' | '?' => self.bench.help = !self.bench.help,
            'd' => editor.tool = Tool::Draw,
            's' => editor.tool = Tool::Select,
            'p' => editor.tool = Tool::Pan,
            'w' if editor.tool == Tool::Why => editor.tool = Tool::Draw,
            'w' => editor.tool = Tool::Why,
            'i' => viewer.send(Command::Identify(editor.selection)),
            't' => editor.turn(),
            'x' | 'y' => editor.flip(letter == 'y'),
            '0'..='9' => editor.choose_by_digit(letter as u8 - b'0', &viewer.frame.setup),
            ',' | '.' => {
                let radius = editor.radius(&viewer.frame.setup);
                *radius = if letter == '.' {
                    *radius + 1 + *radius / 4
                } else {
                    radius.saturating_sub(1 + *radius / 5)
                }
                .min(panel::LARGEST_BRUSH);
            }
            // Restarting goes by the key, since Caps Lock must not mean a new seed.
            'r' => {}
            _ => viewer.press(letter),
        }
    }
}

/// Picks up the pattern on the clipboard.
fn paste(viewer: &mut Viewer, editor: &mut Editor) {
    let text = miniquad::window::clipboard_get().unwrap_or_default();
    if let Err(error) = editor.hold_clipboard(&text, &viewer.frame.setup) {
        viewer.complain(&error);
        let _ = writeln!(std::io::stderr(), "{error}");
    } else if let Some(rule) = editor.clip().and_then(|clip| clip.foreign_rule(&viewer.frame.setup))
    {
        let notice = format!("This pattern is for {rule}, which is not the rule that is running.");
        let _ = writeln!(std::io::stderr(), "{notice}");
        viewer.tell(notice);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_tiny_window_is_enlarged() {
        let sizes = [[8.0, 8.0], [900.0, 8.0], [160.0, 160.0]].map(super::usable);
        assert_eq!(sizes, [[480.0, 320.0], [900.0, 320.0], [160.0, 160.0]]);
    }
}
