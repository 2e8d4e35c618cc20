//! The live view in a window: the board, and around it the workbench.

mod bars;
mod browser;
mod canvas;
mod desktop;
mod help;
mod input;
mod input_listener;
mod keys;
mod legend;
mod marker;
mod overlay;
mod panel;
mod report;
mod theme;
mod why;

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
use crate::ui::live::{Change, Command, Editor, Event, Flight, Viewer};
use browser::BrowserDialog;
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
    flight: Option<Flight>,
    browser: Option<BrowserDialog>,
    /// The generation to go to, while it is being typed.
    destination: Option<String>,
    is_full_screen: bool,
}

impl Bench {
    fn switch_full_screen(&mut self) {
        self.is_full_screen = !self.is_full_screen;
        macroquad::window::set_fullscreen(self.is_full_screen);
    }
}

struct App {
    desktop: Desktop,
    listener: Option<InputListener>,
    inputs: Inputs,
    bench: Bench,
    canvas: Canvas,
    panel: Panel,
    /// The size that the experiment last asked for, that of the window without the panel, and what that takes.
    configured: Option<[f64; 2]>,
    bare_size: [f64; 2],
    panel_room: [f64; 2],
    text_scale: f32,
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
            bare_size: [0.0; 2],
            panel_room: [0.0; 2],
            text_scale: 1.0,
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
        let is_lively = self.panel.is_lively()
            || self.bench.browser.as_ref().is_some_and(|dialog| dialog.browser.is_waiting());
        let rest = if is_attended {
            Duration::ZERO
        } else {
            (self.cost * 60).min(LONGEST_REST / if is_lively { 8 } else { 1 })
        };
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
                Event::Identified(facts, flight) => {
                    (self.bench.identity, self.bench.flight) = (Some(facts), flight)
                }
                Event::Moved(selection) => self.bench.editor.follow(selection),
                Event::Exists(path) => self.bench.replacing = Some(path),
                _ => {}
            }
        }
    }

    fn resize(&mut self, viewer: &Viewer) {
        let (board, scale) = (viewer.frame.setup.window, screen_dpi_scale());
        let room = panel::ROOM
            .map(|side| if self.panel.open { f64::from(side * self.text_scale) } else { 0.0 });
        let actual = [screen_width(), screen_height()].map(f64::from);
        let is_new = self.configured.replace(board) != Some(board);
        let before = std::mem::replace(&mut self.panel_room, room);
        if (is_new || before != room) && !self.bench.is_full_screen {
            // The board keeps its size as the panel opens and closes, as far as the screen allows.
            if is_new || before == [0.0; 2] {
                self.bare_size = if is_new {
                    self.desktop.fit(usable(board), scale).map(f64::from)
                } else {
                    actual
                };
            }
            let least = if self.panel.open { ROOM_FOR_PANEL } else { [0.0; 2] };
            self.desktop.resize_window(
                [0, 1].map(|axis| (self.bare_size[axis] + room[axis]).max(least[axis])),
                scale,
            );
            self.touched = Instant::now();
        }
    }

    fn lay_out(&mut self, ctx: &egui::Context, viewer: &mut Viewer, inputs: &[Input]) {
        input::mend_for_egui(ctx, inputs);
        self.text_scale = ctx.zoom_factor();
        let typing = ctx.wants_keyboard_input()
            || self.bench.browser.is_some()
            || self.bench.destination.is_some();
        for input in inputs {
            match *input {
                Input::Key(KeyCode::Tab, _) => self.panel.open = !self.panel.open,
                Input::Key(..) | Input::Letter(_) if typing => {}
                Input::Key(key, held) if held.ctrl || held.logo => {
                    self.shortcut(ctx, viewer, key, held.shift)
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
        let (floor, key) = if self.panel.open {
            (0.0, None)
        } else {
            bars::status(ctx, viewer, &self.bench.editor)
        };
        match key {
            Some('r') => self.key(viewer, KeyCode::R, false),
            Some(letter) => self.letter(viewer, letter),
            None => {}
        }
        overlay::show(ctx, viewer, &mut self.bench, floor);
        // The key that opens a dialog is not typed into it.
        if typing
            && let Some(dialog) = &mut self.bench.browser
            && !dialog.show(ctx, viewer, &mut self.bench.editor)
        {
            self.bench.browser = None;
        }
        if typing {
            overlay::destination(ctx, viewer, &mut self.bench.destination);
        }
        // To egui, Tab also means "focus the next widget", which would then swallow the keys.
        if inputs.iter().any(|input| matches!(input, Input::Key(KeyCode::Tab, _))) {
            ctx.memory_mut(egui::Memory::stop_text_input);
        }
    }
}
