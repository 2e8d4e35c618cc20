//! Keys and pointer movements, in the order in which they happened.

use egui_macroquad::egui::{self, Pos2};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};
use macroquad::window::screen_dpi_scale;

/// How far a notch of the wheel scrolls a list, in points.
const SCROLL_STEP: f32 = 48.0;

#[derive(Clone, Copy)]
pub(super) enum Input {
    Key(KeyCode, KeyMods),
    /// A character that was typed without Ctrl.
    Letter(char),
    Moved(Pos2),
    Pressed(MouseButton, Pos2, KeyMods),
    Released(MouseButton),
    /// Notches, away from the user.
    Wheel(f32),
}

/// Macroquad's per-frame state would lose a quick click, and the corners of a fast drag.
pub(super) struct Inputs {
    subscriber: usize,
    held: KeyMods,
    queue: Vec<Input>,
}

impl Inputs {
    pub fn new() -> Inputs {
        Inputs {
            subscriber: register_input_subscriber(),
            held: KeyMods::default(),
            queue: Vec::new(),
        }
    }

    /// What has happened since the last call.
    pub fn take(&mut self) -> Vec<Input> {
        repeat_all_miniquad_input(self, self.subscriber);
        std::mem::take(&mut self.queue)
    }

    fn track(&mut self, key: KeyCode, down: bool) {
        match key {
            KeyCode::LeftAlt | KeyCode::RightAlt => self.held.alt = down,
            KeyCode::LeftShift | KeyCode::RightShift => self.held.shift = down,
            _ => {}
        }
    }
}

fn point(x: f32, y: f32) -> Pos2 {
    Pos2::new(x, y) / screen_dpi_scale()
}

impl EventHandler for Inputs {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.queue.push(Input::Moved(point(x, y)));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        // A notch is 1 on X11, 10 on macOS and 120 on Windows.
        let notch = if cfg!(windows) {
            120.0
        } else if cfg!(target_os = "macos") {
            10.0
        } else {
            1.0
        };
        self.queue.push(Input::Wheel((y / notch).clamp(-3.0, 3.0)));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.queue.push(Input::Pressed(button, point(x, y), self.held));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, _: f32, _: f32) {
        self.queue.push(Input::Released(button));
    }

    fn char_event(&mut self, letter: char, held: KeyMods, _: bool) {
        // Ctrl with Alt is how Windows reports AltGr.
        if (!held.ctrl || held.alt) && !held.logo && !letter.is_control() {
            self.queue.push(Input::Letter(letter));
        }
    }

    fn key_down_event(&mut self, key: KeyCode, held: KeyMods, _: bool) {
        self.track(key, true);
        if !(key == KeyCode::Tab && held.alt) {
            self.queue.push(Input::Key(key, held));
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.track(key, false);
    }

    /// Also sent when the focus leaves, as with Alt+Tab, after which no key is seen to rise.
    fn window_minimized_event(&mut self) {
        self.held = KeyMods::default();
    }
}

/// Makes up for egui's bridge to miniquad, which on X11 scrolls by a hundredth of a line, and
/// takes Ctrl to be held until the next key, whose letter it drops.
pub(super) fn mend_for_egui(ctx: &egui::Context, inputs: &[Input]) {
    let (mut notches, mut letters) = (0.0, Vec::new());
    for input in inputs {
        match *input {
            Input::Wheel(turned) => notches += turned,
            Input::Letter(letter) => letters.push(letter),
            _ => {}
        }
    }
    ctx.input_mut(|state| {
        state.smooth_scroll_delta = egui::vec2(0.0, notches * SCROLL_STEP);
        let is_text = |event: &egui::Event| matches!(event, egui::Event::Text(_));
        if state.events.iter().filter(|event| is_text(event)).count() < letters.len()
            && letters[0].is_ascii()
        {
            let first = state.events.iter().position(is_text).unwrap_or(state.events.len());
            state.events.insert(first, egui::Event::Text(letters[0].to_string()));
        }
    });
}
