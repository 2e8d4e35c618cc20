//! Every key, listed once. A new key is one entry here, and a row in the manual.

use serde_json::json;

use super::key::{Key, Role, keys};
use super::picture::{ColorBy, PictureStyle, View};
use super::to_toml::ToToml;
use super::value::Raw;
use super::{Config, Given, SavedParam};
use crate::base::{Count, EngineKind, Result, Simd, Topology};

/// The version of the `[saved]` table that this release writes, and the newest that it reads.
pub(crate) const SAVED_FORMAT: u64 = 2;

pub(super) const DEFAULT_DIMS: (u64, u64) = (80, 80);

keys! {
    "DIMS" => dims: Given<(u64, u64)> {
        meaning: "Columns and rows. On the unbounded plane, the area that is seeded and first shown.",
        role: Resolved,
        schema: {"type": ["array", "string", "integer"], "items": {"type": "number", "minimum": 1}, "minItems": 2, "maxItems": 2, "default": DEFAULT_DIMS},
        read: |raw| raw.dims(),
    }
    "CELLSIZE" => cell_size: u32 {
        meaning: "Pixels per cell, in the window and in pictures.",
        role: Carried,
        schema: {"type": "integer", "minimum": 1, "maximum": 1024},
        read: |raw| Ok(raw.whole(1..=1024)? as u32),
        default: 8,
    }
    "FPS" => fps: f64 {
        meaning: "Steps per second. 0 is as fast as possible.",
        role: Carried,
        schema: {"type": "number", "minimum": 0, "maximum": 1e9},
        read: |raw| raw.number(0.0..=1e9),
        default: 10.0,
    }
    "step" => step: Count {
        meaning: "Generations per step.",
        role: Carried,
        schema: {"type": ["number", "string"], "minimum": 1},
        read: |raw| raw.count(1),
        default: 1.into(),
    }
    "rule" => rule: Given<String> {
        meaning: "A rule string, a rule's name, a .lua plugin or a .rule file.",
        role: Resolved,
        schema: {"type": "string", "default": "B3/S23"},
        read: |raw| raw.text("a rule, such as B3/S23"),
    }
    "topology" => topology: Given<Topology> {
        meaning: "How the edges of the grid are joined.",
        role: Resolved,
        schema: {"enum": Topology::ALL.map(Topology::name), "default": "torus"},
        read: |raw| Ok(raw.origin.with(raw.choice(&Topology::ALL, Topology::name)?)),
    }
    "golly_b0" => golly_b0: bool {
        meaning: "Whether a B0 rule's background is hidden on a finite grid too, as Golly has it.",
        role: Carried,
        schema: {"type": "boolean"},
        read: |raw| raw.flag(),
    }
    "gens" => gens: Count {
        meaning: "How many more generations `rulelab run` runs.",
        role: Carried,
        schema: {"type": ["number", "string"], "minimum": 0},
        read: |raw| raw.count(0),
        default: 100.into(),
    }
    "plugins" => plugins: Vec<Given<String>> {
        meaning: "Further Lua files whose hooks run, in this order.",
        role: Resolved,
        schema: {"type": "array", "items": {"type": "string"}, "default": []},
        read: |raw| raw.texts("the name of a Lua file"),
    }
    "seed" => seed: u64 {
        meaning: "Where all randomness comes from. Without it, a fresh one is drawn and shown.",
        role: Resolved,
        schema: {"type": ["integer", "string"], "minimum": 0},
        read: |raw| raw.whole(0..=u64::MAX),
    }
    "engine" => engine: EngineKind {
        meaning: "How cells are stored and advanced. It never changes a result.",
        role: Machine,
        schema: {"enum": EngineKind::ALL.map(EngineKind::name)},
        read: |raw| raw.choice(&EngineKind::ALL, EngineKind::name),
        default: EngineKind::Auto,
    }
    "simd" => simd: Simd {
        meaning: "The vector instructions to use. They never change a result.",
        role: Machine,
        schema: {"enum": Simd::ALL.map(Simd::name)},
        read: |raw| raw.choice(&Simd::ALL, Simd::name),
        default: Simd::Auto,
    }
    "threads" => threads: usize {
        meaning: "The most threads to use. 0 is one for each core.",
        role: Machine,
        schema: {"type": "integer", "minimum": 0, "maximum": 1024},
        read: |raw| Ok(raw.whole(0..=1024)? as usize),
        default: 0,
    }
    "max_memory" => max_memory: u64 {
        meaning: "The most memory to spend on cells, such as \"4G\".",
        role: Limit,
        schema: {"type": ["string", "integer"]},
        read: |raw| raw.bytes(),
    }
    "script_seconds" => script_seconds: f64 {
        meaning: "How long one call of a Lua function may take.",
        role: Limit,
        schema: {"type": "number", "minimum": 0.001, "maximum": 1e6},
        read: |raw| raw.number(0.001..=1e6),
    }
    "script_memory" => script_memory: u64 {
        meaning: "The most memory that a plugin may hold, such as \"1G\".",
        role: Limit,
        schema: {"type": ["string", "integer"]},
        read: |raw| raw.bytes(),
    }
    "seeding.density" => density: f64 {
        meaning: "The share of cells that start in state 1.",
        role: Resolved,
        schema: {"type": "number", "minimum": 0, "maximum": 1, "default": 0.2},
        read: |raw| raw.fraction(),
    }
    "seeding.pattern" => pattern: Given<String> {
        meaning: "A pattern file, a bundled pattern's name or an apgcode.",
        role: Resolved,
        schema: {"type": "string"},
        read: |raw| raw.text("the name of a pattern"),
    }
    "seeding.script" => script: Given<String> {
        meaning: "A Lua file whose `seed` function draws the starting board.",
        role: Resolved,
        schema: {"type": "string"},
        read: |raw| raw.text("the name of a Lua file"),
    }
    "colors.states" => colors: Vec<Given<String>> {
        meaning: "CSS names or #rrggbb, state 0 first. The rest come from the rule.",
        role: Resolved,
        schema: {"type": "array", "items": {"type": "string"}, "default": ["black", "white"]},
        read: |raw| raw.texts("a colour"),
    }
    "colors.background" => background: Given<String> {
        meaning: "The colour outside the grid.",
        role: Resolved,
        schema: {"type": "string", "default": "#202020"},
        read: |raw| raw.text("a colour"),
    }
    "picture.style" => picture_style: PictureStyle {
        meaning: "The defaults of this table. `lesson` has grid lines, a margin and a caption, and fits the pattern.",
        role: Carried,
        schema: {"enum": PictureStyle::ALL.map(PictureStyle::name), "default": "plain"},
        read: |raw| raw.choice(&PictureStyle::ALL, PictureStyle::name),
    }
    "picture.view" => view: View {
        meaning: "What pictures and video show: the grid, all that the pattern ever covers, or the pattern as it moves.",
        role: Carried,
        schema: {"enum": View::ALL.map(View::name)},
        read: |raw| raw.choice(&View::ALL, View::name),
    }
    "picture.margin" => margin: u64 {
        meaning: "How many more cells are shown on every side.",
        role: Carried,
        schema: {"type": "integer", "minimum": 0, "maximum": 1000000},
        read: |raw| raw.whole(0..=1_000_000),
    }
    "picture.size" => picture_size: u32 {
        meaning: "The most pixels along the board's longer side. Cells grow or shrink to that, whatever CELLSIZE is.",
        role: Carried,
        schema: {"type": "integer", "minimum": 16, "maximum": 8192},
        read: |raw| Ok(raw.whole(16..=8192)? as u32),
    }
    "picture.grid_lines" => grid_lines: bool {
        meaning: "Whether cells of 5 pixels or more have lines between them.",
        role: Carried,
        schema: {"type": "boolean"},
        read: |raw| raw.flag(),
    }
    "picture.caption" => caption: String {
        meaning: "true for the generation, or text in which {generation}, {population}, {rule} and {seed} are filled in.",
        role: Carried,
        schema: {"type": ["boolean", "string"]},
        read: |raw| raw.caption(),
    }
    "picture.coloring" => coloring: ColorBy {
        meaning: "What a cell's colour tells: its state, how long it has been in it, or how lately it changed.",
        role: Carried,
        schema: {"enum": ColorBy::ALL.map(ColorBy::name), "default": "state"},
        read: |raw| raw.choice(&ColorBy::ALL, ColorBy::name),
    }
    "saved.format" => saved_format: u64 {
        meaning: "The version of this table, in an experiment that rulelab saved.",
        role: Resolved,
        schema: {"type": "integer", "minimum": 1, "maximum": SAVED_FORMAT},
        read: |raw| match raw.whole(1..=u64::MAX)? {
            format @ ..=SAVED_FORMAT => Ok(format),
            _ => Err(raw.origin.error("this experiment was saved by a newer release of rulelab")),
        },
    }
    "saved.hooks_done" => hooks_done: Vec<Given<String>> {
        meaning: "If the run stopped among a generation's hooks: the plugins that had had their turn.",
        role: Resolved,
        schema: {"type": "array", "items": {"type": "string"}},
        read: |raw| raw.texts("the name of a Lua file"),
    }
    "saved.stopping" => stopping: bool {
        meaning: "Whether a hook had called `grid:stop()`, and the run had yet to stop.",
        role: Resolved,
        schema: {"type": "boolean"},
        read: |raw| raw.flag(),
    }
    "saved.streams" => streams: Vec<u64> {
        meaning: "The stream of random numbers of each of `plugins`, if not 1, 2, 3 and so on.",
        role: Resolved,
        schema: {"type": "array", "items": {"type": "integer", "minimum": 0}},
        read: |raw| raw.list("whole numbers", |item| item.whole(0..=u64::MAX)),
    }
    "saved.params" => saved_params: Vec<SavedParam> {
        meaning: "Each parameter that [params] cannot give exactly, as [plugin, name, value].",
        role: Resolved,
        schema: {"type": "array", "items": {"type": "array", "minItems": 2, "maxItems": 3}},
        read: |raw| raw.list("parameters", SavedParam::read),
    }
    "saved.seed_params" => seed_params: Vec<SavedParam> {
        meaning: "Each parameter that has changed since `seed` ran, with the value that it had then.",
        role: Resolved,
        schema: {"type": "array", "items": {"type": "array", "minItems": 2, "maxItems": 3}},
        read: |raw| raw.list("parameters", SavedParam::read),
    }
    "saved.plugin" => saved_plugin: Given<String> {
        meaning: "The text of a plugin that has no file, and is named <plugin>.lua.",
        role: Resolved,
        schema: {"type": "string"},
        read: |raw| raw.lines(),
    }
    "saved.fields" => saved_fields: Given<String> {
        meaning: "The fields to continue from: a line for each, with its values compressed.",
        role: Resolved,
        schema: {"type": "string"},
        read: |raw| raw.lines(),
    }
    "saved.board" => saved_board: Given<String> {
        meaning: "The cells and generation to continue from, as RLE or macrocell text.",
        role: Resolved,
        schema: {"type": "string"},
        read: |raw| raw.lines(),
    }
}
