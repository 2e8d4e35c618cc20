//! A scriptable laboratory for cellular automata.
//!
//! This is the library under the `rulelab` command. To leave out the window and its dependencies,
//! depend on it with `default-features = false`.
//!
//! A [`Universe`] is cells on a [`Grid`] under a [`Rule`]. It picks the fastest engine by itself,
//! and exchanges cells with files as a [`Pattern`]:
//!
//! ```
//! use rulelab::{Format, Grid, Pattern, Settings, Universe};
//!
//! let r_pentomino: Pattern = "b2o$2o$bo!".parse()?;
//! let mut universe = Universe::new("B3/S23".parse()?, Grid::UNBOUNDED, Settings::default())?;
//! universe.load(&r_pentomino)?;
//! universe.advance(1103)?;
//! assert_eq!(universe.population(), 116);
//!
//! let mut rle = Vec::new();
//! universe.to_pattern().with_rule("B3/S23", 2).write(Format::Rle, &mut rle)?;
//! assert_eq!(Pattern::from_bytes(&rle)?.bbox(), universe.bbox());
//! # Ok::<(), rulelab::Error>(())
//! ```
//!
//! An [`Experiment`] adds what a [`Config`] describes: Lua plugins, seeding and hooks. It gives the
//! same cells as `rulelab run`:
//!
//! ```
//! use rulelab::{Config, Experiment};
//!
//! let mut config = Config::parse("rule = 'rules/highlife.lua'\nseed = 42")?;
//! config.set("seeding.density", "0.5")?;
//! let mut experiment = Experiment::new(&config)?;
//! experiment.advance(100)?;
//! assert_eq!(experiment.universe().rule().canonical().as_deref(), Some("B36/S23"));
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let picture = folder.path().join("end.png");
//! experiment.write(&picture)?;
//! # Ok::<(), rulelab::Error>(())
//! ```
//!
//! Everything that can fail returns an [`Error`], whose `Display` names the file, the line and the
//! cause.

// Some of what the other modules offer is used only by the window.
#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

mod analysis;
mod base;
mod cells;
mod cli;
mod config;
mod engine;
mod experiment;
mod files;
mod kernel;
mod output;
mod pattern;
mod render;
mod rule;
mod script;
mod search;
mod simd;
mod sweep;
mod ui;

pub use base::{
    Cancel, Count, EngineKind, Error, ErrorKind, Grid, Rect, Result, Settings, Simd, Topology,
    Values,
};
pub use cli::run_command_line;
pub use config::Config;
pub use engine::Universe;
pub use experiment::{Curves, Ended, Experiment, Parameter};
pub use pattern::{Format, Pattern};
pub use rule::Rule;
pub use search::Findings;
#[cfg(feature = "probes")]
#[doc(hidden)]
pub use ui::live::probes as live_probes;
