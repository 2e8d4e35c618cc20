//! What the window and the terminal have in common: a camera on the latest frame, and messages.

pub(super) mod browser;
pub(super) mod editor;
pub(super) mod hunt;
mod simulation;
mod status;
pub(crate) mod wording;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::base::{Count, Error, Field, Rect, Result};
use crate::experiment::fresh_seed;
use crate::render::{Camera, GridLines, Image, Rgb, Style};
use crate::rule::Rule;
use crate::ui::live::{Aim, Change, Command, Edit, Event, Frame, Look, OnExit, Start};
use simulation::Simulation;

const LOG_LINES: usize = 1000;
const MESSAGES_SHOWN: usize = 3;
/// In search of one that is not on the trail.
const MUTATIONS_TRIED: usize = 8;

/// A line that is shown for a few seconds.
pub(crate) struct Message {
    pub text: String,
    pub is_failure: bool,
    is_hint: bool,
    until: Instant,
}

pub(crate) struct Viewer {
    simulation: Simulation,
    pub frame: Frame,
    pub look: Look,
    /// The last look that was sent, and what the simulation thread has made of it since.
    asked: Look,
    agreed: Look,
    /// The rules that mutations have led through, the latest last.
    pub trail: Vec<String>,
    pub messages: VecDeque<Message>,
    pub log: VecDeque<String>,
    /// One picture for each board.
    pub images: Vec<Image>,
    /// The camera and grid lines that `images` show the present frame with.
    painted: Option<(Camera, GridLines)>,
}

impl Viewer {
    /// Loads the experiment and starts it.
    pub fn start(start: Start) -> Result<Viewer> {
        let (simulation, frame) = Simulation::start(start)?;
        Ok(Viewer {
            simulation,
            look: frame.look,
            asked: frame.asked,
            agreed: frame.look,
            frame,
            trail: Vec::new(),
            messages: VecDeque::new(),
            log: VecDeque::new(),
            images: Vec::new(),
            painted: None,
        })
    }

    pub fn send(&self, command: Command) {
        self.simulation.send(command);
    }

    /// Does what a letter key means in every view.
    pub fn press(&mut self, key: char) {
        match key {
            ' ' => self.send(Command::TogglePause),
            'n' => self.send(Command::Step),
            'b' => self.send(Command::Reverse),
            'r' => self.send(Command::Reset),
            'm' | 'M' => self.mutate(key == 'M'),
            'u' => self.retrace(self.trail.len().saturating_sub(2)),
            'R' => self.send(Command::Change(Change::NewSeed)),
            'c' => self.send(Command::Edit(Edit::Clear)),
            '+' | '=' => self.send(Command::Faster),
            '-' => self.send(Command::Slower),
            'v' => {
                let choices = self.frame.setup.layer_choices();
                let mut later =
                    choices.iter().skip_while(|(layer, _)| *layer != self.look.layer).skip(1);
                self.look.layer = later.next().and_then(|(layer, _)| *layer);
            }
            'f' => self.look.aim = Aim::Fit,
            'g' if self.is_following() => self.look.aim = Aim::Free,
            'g' => self.look.aim = Aim::Follow,
            ']' => self.zoom(self.look.camera.middle(), 2.0),
            '[' => self.zoom(self.look.camera.middle(), 0.5),
            _ => {}
        }
    }

    /// Follows these cells by sight, and by their speed once they prove to be a spaceship.
    pub fn chase(&mut self, selection: Rect) {
        self.look.aim = Aim::Around(selection);
        self.send(Command::Chase(selection));
    }

    pub fn is_following(&self) -> bool {
        matches!(self.look.aim, Aim::Follow | Aim::Around(_) | Aim::Along(_))
    }

    /// Runs a rule one step away; `by_letter`, one of Hensel's letters away.
    pub fn mutate(&mut self, by_letter: bool) {
        let setup = &self.frame.setup;
        let is_old = |rule: &Rule| self.trail.contains(&rule.label());
        let tries =
            (0..MUTATIONS_TRIED).filter_map(|_| setup.rule.mutated(fresh_seed(), by_letter));
        let Some(next) = tries.min_by_key(is_old) else {
            return self.tell("Only a rule of birth and survival can be mutated.");
        };
        let present = self.trail.iter().rposition(|rule| *rule == setup.rule_text);
        self.trail.truncate(present.unwrap_or(0));
        self.trail.extend([setup.rule_text.clone(), next.label()]);
        self.send(Command::Change(Change::Rule(next.label())));
    }

    /// Goes back to this rule of the trail, and forgets those after it.
    pub fn retrace(&mut self, place: usize) {
        self.trail.truncate(place + 1);
        self.trail
            .last()
            .into_iter()
            .for_each(|rule| self.send(Command::Change(Change::Rule(rule.clone()))));
    }

    /// Takes a generation such as `1e9`, or a distance such as `+1000` or `-30`.
    pub fn go_to(&self, text: &str) -> Result<()> {
        let (now, text) = (&self.frame.generation, text.trim().replace([',', ' '], ""));
        let count: Count = text.strip_prefix(['+', '-']).unwrap_or(&text).parse()?;
        self.send(Command::GoTo(match text.chars().next() {
            Some('+') => now + &count,
            Some('-') => now.saturating_sub(&count),
            _ => count,
        }));
        Ok(())
    }

    /// Saves the board under a name that no file has yet.
    pub fn quick_save(&self) {
        let extension = if self.frame.setup.rule.fields().is_empty() { "rle" } else { "toml" };
        self.send(Command::Save { path: super::unused_name("board", extension), replace: false });
    }

    /// The field that the picture shows, with its colours.
    pub fn legend(&self) -> Option<(&Field, &[Rgb; 256])> {
        let (setup, chosen) = (&self.frame.setup, self.frame.look.layer);
        let model = setup.rule.model().filter(|model| model.color.is_none() || chosen.is_some())?;
        Some((setup.field(chosen)?, &model.colormap))
    }

    /// Sets the size of one board's picture.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.look.camera.size = size.map(|side| side.max(1));
        self.aim();
    }

    pub fn pan(&mut self, by: [f64; 2]) {
        self.look.aim = Aim::Free;
        self.look.camera.pan(by);
    }

    pub fn zoom(&mut self, pixel: [f64; 2], factor: f64) {
        if !self.is_following() {
            self.look.aim = Aim::Free;
        }
        self.look.camera.zoom_at(pixel, self.look.camera.zoom() * factor);
    }

    /// Waits up to `patience` for news, and takes it in. `None` means that nothing has changed.
    pub fn poll(&mut self, patience: Duration) -> Result<Option<Vec<Event>>> {
        if self.look != self.agreed {
            (self.asked, self.agreed) = (self.look, self.look);
            self.send(Command::Look(self.look));
        }
        let (frame, events) = self.simulation.receive(patience, self.look, self.frame.paused)?;
        let shown = self.messages.len();
        self.messages.retain(|message| message.until > Instant::now());
        let changed = frame.is_some() || !events.is_empty() || self.messages.len() < shown;
        if let Some(frame) = frame {
            self.show(frame);
        }
        for event in &events {
            match event {
                Event::Notice(text) => self.tell(text.clone()),
                Event::Hint(text) => {
                    self.messages.retain(|message| !message.is_hint);
                    self.post(text.clone(), false).is_hint = true;
                }
                Event::Failed(error) => self.complain(error),
                Event::Flying(flight) if matches!(self.look.aim, Aim::Around(_)) => {
                    self.look.aim = Aim::Along(*flight)
                }
                Event::Printed(line) => self.log.push_back(line.clone()),
                _ => {}
            }
        }
        self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
        Ok(changed.then_some(events))
    }

    fn show(&mut self, frame: Frame) {
        if frame.asked == self.asked {
            (self.look, self.agreed) = (frame.look, frame.look);
        }
        // Something else has worked since.
        if !std::sync::Arc::ptr_eq(&self.frame.setup, &frame.setup) {
            self.messages.retain(|message| !message.is_failure);
        }
        let (old, new) = (&self.frame.setup, &frame.setup);
        if (old.home, old.window, old.lattice) != (new.home, new.window, new.lattice) {
            self.look.aim = Aim::At(new.home);
            self.look.camera.lattice = new.lattice;
            self.aim();
        }
        self.look.layer.take_if(|&mut layer| {
            !new.layer_choices().iter().any(|choice| choice.0 == Some(layer))
        });
        self.frame = frame;
        self.painted = None;
    }

    fn aim(&mut self) {
        if let Aim::At(rect) = self.look.aim {
            let Camera { lattice, size, .. } = self.look.camera;
            self.look.camera = Camera::fitting(rect, lattice, size);
        }
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.post(text.into(), false);
    }

    pub fn complain(&mut self, error: &Error) {
        self.post(wording::complaint(error), true);
    }

    fn post(&mut self, text: String, is_failure: bool) -> &mut Message {
        let seconds = if is_failure { 5.0 } else { 2.0 } + text.len().min(200) as f64 / 25.0;
        let until = Instant::now() + Duration::from_secs_f64(seconds);
        self.messages.retain(|message| message.text != text);
        self.messages.drain(..self.messages.len().saturating_sub(MESSAGES_SHOWN - 1));
        self.messages.push_back_mut(Message { text, is_failure, is_hint: false, until })
    }

    /// Brings `images` up to date, and says whether they changed.
    pub fn paint(&mut self) -> bool {
        let wanted = Some((self.look.camera, self.look.grid_lines));
        if std::mem::replace(&mut self.painted, wanted) == wanted {
            return false;
        }
        let setup = &self.frame.setup;
        let style = Style {
            palette: &setup.palette,
            bounds: setup.grid.rect(),
            grid_lines: self.look.grid_lines,
        };
        self.images.resize_with(self.frame.layers.len(), Image::default);
        for (image, layer) in self.images.iter_mut().zip(&self.frame.layers) {
            image.paint(&self.look.camera, layer, &style);
        }
        true
    }

    /// Ends the run, and returns what happened on the way out.
    pub fn finish(&mut self, on_exit: OnExit) -> Vec<Event> {
        self.simulation.finish(on_exit)
    }
}
