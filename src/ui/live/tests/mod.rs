//! The live view without a screen: a real simulation thread, driven as a view drives it.

mod building;
mod editing;
mod exploring;
mod reloading;
mod time;
mod wandering;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::*;
use crate::config::Config;
use crate::experiment::Experiment;

type Board = BTreeSet<(i64, i64, u8)>;

const SOUP: &str = "DIMS = [32, 32]\nseed = 42\n";
const EMPTY: &str = "DIMS = [32, 32]\n[seeding]\ndensity = 0\n";

fn pasting(cells: impl IntoIterator<Item = (i64, i64, u8)>) -> Edit {
    Edit::Paste { cells: cells.into_iter().collect(), mode: PasteMode::Or, id: 0 }
}

/// A paused view of `a.toml`, in a folder of its own.
struct View {
    viewer: Viewer,
    folder: tempfile::TempDir,
    events: Vec<Event>,
}

impl View {
    fn new(config: &str) -> View {
        View::with_files(&[("a.toml", config)])
    }

    fn with_files(files: &[(&str, &str)]) -> View {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let config = Config::open(folder.path().join("a.toml")).unwrap();
        let viewer = Viewer::start(Start { config, paused: true, compare: None }).unwrap();
        View { viewer, folder, events: Vec::new() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    #[track_caller]
    fn wait_until(&mut self, done: impl Fn(&View) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !done(self) {
            assert!(Instant::now() < deadline, "{} {:?}", self.viewer.status(), self.events);
            self.events
                .extend(self.viewer.poll(Duration::from_millis(20)).unwrap().unwrap_or_default());
        }
    }

    /// Returns once the commands have been carried out, which the answer to a new look proves.
    #[track_caller]
    fn run(&mut self, commands: impl IntoIterator<Item = Command>) -> &mut View {
        commands.into_iter().for_each(|command| self.viewer.send(command));
        self.viewer.look.plots = !self.viewer.look.plots;
        self.wait_until(|view| view.viewer.frame.asked.plots == view.viewer.look.plots);
        self
    }

    #[track_caller]
    fn step(&mut self, steps: u64) -> &mut View {
        let target = self.generation() + steps;
        self.run((0..steps).map(|_| Command::Step)).wait_until(|view| view.generation() == target);
        self
    }

    /// Saves a file, and waits until that has had some effect.
    #[track_caller]
    fn save(&mut self, name: &str, text: &str) -> &mut View {
        let (setup, error) = (self.viewer.frame.setup.clone(), self.viewer.frame.error.clone());
        std::fs::write(self.path("draft"), text).unwrap();
        std::fs::rename(self.path("draft"), self.path(name)).unwrap();
        self.wait_until(|view| {
            !std::sync::Arc::ptr_eq(&view.viewer.frame.setup, &setup)
                || view.viewer.frame.error != error
        });
        self.run([])
    }

    fn generation(&self) -> u64 {
        self.viewer.frame.generation.saturating_u64()
    }

    fn rule(&self) -> String {
        self.viewer.frame.setup.rule.label()
    }

    /// The cells in view.
    fn board(&self) -> Board {
        let layer = &self.viewer.frame.layers[0];
        let at = |index: usize| (index % layer.view.columns, index / layer.view.columns);
        let cells = layer.samples.iter().enumerate().filter(|(_, sample)| sample.state != 0);
        cells
            .map(|(index, sample)| {
                (layer.view.x + at(index).0 as i64, layer.view.y + at(index).1 as i64, sample.state)
            })
            .collect()
    }

    /// Everything that the user was told since the last call.
    fn told(&mut self) -> String {
        self.events.drain(..).filter_map(|event| event.report()).collect::<Vec<_>>().join("\n")
    }
}

/// What `rulelab run` has after so many generations.
fn expected(config: &Config, generations: u64) -> Board {
    let mut experiment = Experiment::new(config).unwrap();
    experiment.advance(generations).unwrap();
    experiment.universe().read(crate::base::Rect::EVERYTHING).iter().collect()
}

fn soup_after(generations: u64) -> Board {
    expected(&Config::parse(SOUP).unwrap(), generations)
}

fn stroke(from: [i64; 2], to: [i64; 2]) -> [Command; 2] {
    [Command::Edit(Edit::Stroke { from, to, state: 1 }), Command::EndStroke]
}

fn alive(cells: &[(i64, i64)]) -> Board {
    cells.iter().map(|&(x, y)| (x, y, 1)).collect()
}
