//! What passes between a view and the simulation thread.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Measure, PasteMode, Plots, Transform};
use crate::base::{Count, EngineKind, Error, Field, Grid, Lattice, Rect, Result, Topology};
use crate::cells::Cells;
use crate::config::Config;
use crate::experiment::Experiment;
use crate::render::{Camera, Coloring, GridLines, Layer, Palette};
use crate::rule::Rule;
use crate::script::{Param, ParamValue};

/// How a run begins.
pub(crate) struct Start {
    pub config: Config,
    pub paused: bool,
    /// A rule to compare with.
    pub compare: Option<String>,
}

/// Something for the simulation thread to do. Commands are carried out in order.
pub(crate) enum Command {
    Look(Look),
    TogglePause,
    Step,
    StepBack,
    /// Runs a reversible rule backwards, or forwards again.
    Reverse,
    Seek(Count),
    SetSpeed(Speed),
    Faster,
    Slower,
    /// Runs, or goes back, to a generation, and pauses there.
    GoTo(Count),
    /// Stays where that has got to.
    Halt,
    Restart,
    /// Goes back to the board as it was last edited, or else restarts.
    Reset,
    Edit(Edit),
    /// The run stands still from the first [`Edit::Stroke`] of a drag until this.
    EndStroke,
    Undo,
    Redo,
    Change(Change),
    /// Sets a plugin's parameter; never restarts the run.
    SetParam(String, ParamValue),
    /// A file was saved, or half saved.
    Reload(Result<()>),
    /// Starts or ends a comparison with another rule.
    Compare(Option<String>),
    /// Asks for [`Event::Copied`], of a selection or else the whole board.
    Copy(Option<Rect>),
    Cut(Rect),
    /// Asks for [`Event::Identified`], of a selection or else the whole board.
    Identify(Option<Rect>),
    /// Asks for [`Event::Flying`], if this selection is a spaceship.
    Chase(Rect),
    /// Saves what the extension names; a GIF or a video starts a recording.
    Save {
        path: PathBuf,
        replace: bool,
    },
    StopRecording,
    /// Saves these series, under a new name with this extension.
    SavePlots(Vec<Measure>, &'static str),
    Quit(OnExit),
}

/// What to do with the experiment when its run is over.
pub(crate) type OnExit = Box<dyn FnOnce(&mut Experiment) -> Result<()> + Send>;

/// A change to the cells by hand.
#[derive(PartialEq)]
pub(crate) enum Edit {
    /// One that starts on a cell of its own state erases.
    Stroke {
        from: [i64; 2],
        to: [i64; 2],
        state: u8,
    },
    /// A stroke with a round brush, of these bits in a layer.
    Paint {
        from: [i64; 2],
        to: [i64; 2],
        radius: u32,
        layer: usize,
        bits: u64,
    },
    FillField(Rect, usize, u64),
    /// State 0 also puts the fields back to their first values.
    Fill(Rect, u8),
    Line {
        from: [i64; 2],
        to: [i64; 2],
        state: u8,
    },
    Randomize(Rect, f64),
    Clear,
    ClearOutside(Rect),
    /// The cells become the selection of that number.
    Paste {
        cells: Cells,
        mode: PasteMode,
        id: u64,
    },
    Transform(Selection, Transform),
    /// One step of a drag, which like a stroke lasts until [`Command::EndStroke`].
    Carry(Selection, [i64; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Selection {
    /// It stays the same as the selection is moved.
    pub id: u64,
    pub rect: Rect,
}

/// Something that was at `cell` in generation `since`, and moves at a steady speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Flight {
    pub cell: [i64; 2],
    pub since: f64,
    /// In cells a generation.
    pub velocity: [f64; 2],
}

/// A change to the experiment that no file holds.
pub(crate) enum Change {
    Rule(String),
    NewSeed,
    /// Seeds the board with the script of that name.
    Seeding(String),
    /// Runs another FILE.
    Open(PathBuf),
    /// Starts again on another grid: blank, or with the cells of this one in its middle.
    Grid {
        dims: String,
        topology: Topology,
        keeps_cells: bool,
    },
}

/// Something that happened once.
#[derive(Clone, Debug)]
pub(crate) enum Event {
    Notice(String),
    /// Like a notice, but of no interest once the next has come.
    Hint(String),
    /// A command failed, and changed nothing.
    Failed(Error),
    /// A line that a script printed.
    Printed(String),
    /// RLE text for the clipboard.
    Copied(String),
    Identified(Vec<(String, String)>, Option<Flight>),
    Flying(Flight),
    Moved(Selection),
    /// A file was not saved because it exists.
    Exists(PathBuf),
}

/// What a view wants to be shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Look {
    pub camera: Camera,
    pub aim: Aim,
    pub coloring: Coloring,
    pub grid_lines: GridLines,
    /// The layer to show, in place of what the rule shows.
    pub layer: Option<usize>,
    /// The cell whose values are to be read.
    pub pointer: Option<[i64; 2]>,
    /// The cell to explain.
    pub probe: Option<[i64; 2]>,
    pub plots: bool,
}

/// How the camera is pointed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim {
    /// Where the user left it.
    Free,
    /// So that this fills the screen, whatever its size.
    At(Rect),
    /// At the pattern, once the simulation thread has said where that is.
    Fit,
    /// So that the pattern stays in view.
    Follow,
    /// With the cells that were last seen in this box.
    Around(Rect),
    Along(Flight),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Speed {
    /// Steps a second; 0 is as fast as possible.
    pub fps: f64,
    /// Generations a step.
    pub step: Count,
}

/// What stays the same from one generation to the next.
pub(crate) struct Setup {
    /// The file that is running.
    pub file: String,
    pub rule: Rule,
    /// What to type for that rule: its string, or else its file.
    pub rule_text: String,
    pub grid: Grid,
    /// The cells that are shown first.
    pub home: Rect,
    /// The size that the window should have, in pixels, if the screen allows.
    pub window: [f64; 2],
    pub palette: Palette,
    pub lattice: Lattice,
    pub seed: u64,
    pub params: Vec<Param>,
    /// For a Lua rule, whether it compiled, or why not.
    pub compiled: Option<Result<(), String>>,
    /// Whether a script has variables of its own, which are neither saved nor rewound.
    pub keeps_variables: bool,
}

impl Setup {
    /// The layer that is drawn on, when the user has `chosen` this one to be shown.
    pub fn layer(&self, chosen: Option<usize>) -> usize {
        self.rule.model().map_or(0, |model| {
            chosen.filter(|&layer| layer < model.layers()).unwrap_or(model.shown)
        })
    }

    /// The field of that layer, unless it is the states.
    pub fn field(&self, chosen: Option<usize>) -> Option<&Field> {
        self.rule.model()?.field(self.layer(chosen))
    }

    /// What can be shown, each with its name. The rule's own choice comes first.
    pub fn layer_choices(&self) -> Vec<(Option<usize>, &str)> {
        let Some(model) = self.rule.model() else { return Vec::new() };
        let name = |layer| model.field(layer).map_or("state", |field| &field.name);
        let own = (None, if model.color.is_some() { "color" } else { name(model.shown) });
        let layers = (usize::from(!model.has_states())..model.layers())
            .filter(|&layer| model.color.is_some() || layer != model.shown);
        [own].into_iter().chain(layers.map(|layer| (Some(layer), name(layer)))).collect()
    }
}

/// One moment of the run.
pub(crate) struct Frame {
    pub setup: Arc<Setup>,
    /// What was asked for, and how it turned out once the camera was aimed.
    pub asked: Look,
    pub look: Look,
    /// The board, and beside it that of the rule which is compared.
    pub layers: Vec<Arc<Layer>>,
    pub generation: Count,
    pub population: Count,
    pub paused: bool,
    pub backwards: bool,
    pub speed: Speed,
    /// Generations a second as measured: by the clock, and while the engine was at work.
    pub rates: [f64; 2],
    pub engine: EngineKind,
    pub kernel: String,
    /// The first and last generation on the timeline.
    pub span: Option<(Count, Count)>,
    /// Whether there is anything to undo, and to redo.
    pub undoable: [bool; 2],
    /// What is wrong with the files, until they are mended.
    pub error: Option<Error>,
    /// Where a long way to a generation began, and where it ends.
    pub journey: Option<(Count, Count)>,
    /// The number of frames in the recording.
    pub recording: Option<u64>,
    pub comparison: Option<Comparison>,
    pub inspection: Option<Inspection>,
    /// The state under the pointer; and its fields, each a name and a value.
    pub pointed_state: Option<u8>,
    pub readings: Vec<(String, String)>,
    pub plots: Plots,
}

/// How the rule that is compared is doing.
pub(crate) struct Comparison {
    pub rule: String,
    pub population: Count,
    /// The first generation at which the boards differ.
    pub parted_at: Option<Count>,
}

/// Why a cell is about to change, or not.
pub(crate) struct Inspection {
    pub cell: [i64; 2],
    /// The states around it, row by row, with the cell in the middle.
    pub around: Vec<Vec<u8>>,
    /// `None` if the rule fails there.
    pub next: Option<u8>,
    pub reason: String,
    /// The questions that the rule asked, with their answers.
    pub steps: Vec<String>,
}
