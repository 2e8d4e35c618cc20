//! Every key, listed once: its name, its meaning, its JSON Schema and how it is read.

use serde_json::{Value, json};

use super::value::{Raw, abridged};
use super::{Given, Origin};
use crate::base::{Count, EngineKind, Error, Result, Simd, Topology, nearest};

/// The version of the `[saved]` table that this release writes, and the newest that it reads.
pub(crate) const SAVED_FORMAT: u64 = 1;

/// The keys that one source gives: a config file, or the options.
#[derive(Clone, Debug, Default)]
pub(crate) struct Keys {
    pub dims: Option<Given<(u64, u64)>>,
    pub cell_size: Option<u32>,
    pub fps: Option<f64>,
    pub step: Option<Count>,
    pub rule: Option<Given<String>>,
    pub topology: Option<Given<Topology>>,
    pub gens: Option<Count>,
    pub plugins: Option<Vec<Given<String>>>,
    pub seed: Option<u64>,
    pub engine: Option<EngineKind>,
    pub simd: Option<Simd>,
    pub threads: Option<usize>,
    pub max_memory: Option<u64>,
    pub script_seconds: Option<f64>,
    pub script_memory: Option<u64>,
    pub density: Option<f64>,
    pub pattern: Option<Given<String>>,
    pub script: Option<Given<String>>,
    pub params: Vec<(String, Given<String>)>,
    pub colors: Option<Vec<Given<String>>>,
    pub background: Option<Given<String>>,
    pub saved_board: Option<Given<String>>,
}

pub(super) struct Key {
    /// With its table, as `--set` takes it.
    pub name: &'static str,
    pub meaning: &'static str,
    pub schema: fn() -> Value,
    read: fn(&mut Keys, &Given<Raw>) -> Result<()>,
}

pub(super) const TABLES: [&str; 4] = ["seeding", "params", "colors", "saved"];

pub(super) const KEYS: &[Key] = &[
    Key {
        name: "DIMS",
        meaning: "Columns and rows. On the unbounded plane, the area that is seeded and first shown.",
        schema: || json!({"type": ["array", "string", "integer"], "items": {"type": "number", "minimum": 1}, "minItems": 2, "maxItems": 2, "default": [80, 80]}),
        read: |keys, raw| put(&mut keys.dims, raw.dims()?),
    },
    Key {
        name: "CELLSIZE",
        meaning: "Pixels per cell, in the window and in pictures.",
        schema: || json!({"type": "integer", "minimum": 1, "maximum": 1024, "default": 8}),
        read: |keys, raw| put(&mut keys.cell_size, raw.whole(1..=1024)? as u32),
    },
    Key {
        name: "FPS",
        meaning: "Steps per second. 0 is as fast as possible.",
        schema: || json!({"type": "number", "minimum": 0, "maximum": 1e9, "default": 10}),
        read: |keys, raw| put(&mut keys.fps, raw.number(0.0..=1e9)?),
    },
    Key {
        name: "step",
        meaning: "Generations per step.",
        schema: || json!({"type": ["number", "string"], "minimum": 1, "default": 1}),
        read: |keys, raw| put(&mut keys.step, raw.count(1)?),
    },
    Key {
        name: "rule",
        meaning: "A rule string, a rule's name, a .lua plugin or a .rule file.",
        schema: || json!({"type": "string", "default": "B3/S23"}),
        read: |keys, raw| put(&mut keys.rule, raw.text("a rule, such as B3/S23")?),
    },
    Key {
        name: "topology",
        meaning: "How the edges of the grid are joined.",
        schema: || json!({"enum": Topology::ALL.map(Topology::name), "default": "torus"}),
        read: |keys, raw| {
            put(&mut keys.topology, raw.origin.with(raw.choice(&Topology::ALL, Topology::name)?))
        },
    },
    Key {
        name: "gens",
        meaning: "How many more generations `rulelab run` runs.",
        schema: || json!({"type": ["number", "string"], "minimum": 0, "default": 100}),
        read: |keys, raw| put(&mut keys.gens, raw.count(0)?),
    },
    Key {
        name: "plugins",
        meaning: "Further Lua files whose hooks run, in this order.",
        schema: || json!({"type": "array", "items": {"type": "string"}, "default": []}),
        read: |keys, raw| put(&mut keys.plugins, raw.texts("the name of a Lua file")?),
    },
    Key {
        name: "seed",
        meaning: "Where all randomness comes from. Without it, a fresh one is drawn and shown.",
        schema: || json!({"type": ["integer", "string"], "minimum": 0}),
        read: |keys, raw| put(&mut keys.seed, raw.whole(0..=u64::MAX)?),
    },
    Key {
        name: "engine",
        meaning: "How cells are stored and advanced. It never changes a result.",
        schema: || json!({"enum": EngineKind::ALL.map(EngineKind::name), "default": "auto"}),
        read: |keys, raw| put(&mut keys.engine, raw.choice(&EngineKind::ALL, EngineKind::name)?),
    },
    Key {
        name: "simd",
        meaning: "The vector instructions to use. They never change a result.",
        schema: || json!({"enum": Simd::ALL.map(Simd::name), "default": "auto"}),
        read: |keys, raw| put(&mut keys.simd, raw.choice(&Simd::ALL, Simd::name)?),
    },
    Key {
        name: "threads",
        meaning: "The most threads to use. 0 is one for each core.",
        schema: || json!({"type": "integer", "minimum": 0, "maximum": 1024, "default": 0}),
        read: |keys, raw| put(&mut keys.threads, raw.whole(0..=1024)? as usize),
    },
    Key {
        name: "max_memory",
        meaning: "The most memory to spend on cells, such as \"4G\".",
        schema: || json!({"type": ["string", "integer"]}),
        read: |keys, raw| put(&mut keys.max_memory, raw.bytes()?),
    },
    Key {
        name: "script_seconds",
        meaning: "How long one call of a Lua function may take.",
        schema: || json!({"type": "number", "minimum": 0.001, "maximum": 1e6}),
        read: |keys, raw| put(&mut keys.script_seconds, raw.number(0.001..=1e6)?),
    },
    Key {
        name: "script_memory",
        meaning: "The most memory that a plugin may hold, such as \"1G\".",
        schema: || json!({"type": ["string", "integer"]}),
        read: |keys, raw| put(&mut keys.script_memory, raw.bytes()?),
    },
    Key {
        name: "seeding.density",
        meaning: "The share of cells that start in state 1.",
        schema: || json!({"type": "number", "minimum": 0, "maximum": 1, "default": 0.2}),
        read: |keys, raw| put(&mut keys.density, raw.fraction()?),
    },
    Key {
        name: "seeding.pattern",
        meaning: "A pattern file, a bundled pattern's name or an apgcode.",
        schema: || json!({"type": "string"}),
        read: |keys, raw| put(&mut keys.pattern, raw.text("the name of a pattern")?),
    },
    Key {
        name: "seeding.script",
        meaning: "A Lua file whose `seed` function draws the starting board.",
        schema: || json!({"type": "string"}),
        read: |keys, raw| put(&mut keys.script, raw.text("the name of a Lua file")?),
    },
    Key {
        name: "colors.states",
        meaning: "CSS names or #rrggbb, state 0 first. The rest come from the rule.",
        schema: || json!({"type": "array", "items": {"type": "string"}, "default": ["black", "white"]}),
        read: |keys, raw| put(&mut keys.colors, raw.texts("a colour")?),
    },
    Key {
        name: "colors.background",
        meaning: "The colour outside the grid.",
        schema: || json!({"type": "string", "default": "#202020"}),
        read: |keys, raw| put(&mut keys.background, raw.text("a colour")?),
    },
    Key {
        name: "saved.format",
        meaning: "The version of this table, in an experiment that rulelab saved.",
        schema: || json!({"const": SAVED_FORMAT}),
        read: |_, raw| match raw.whole(1..=u64::MAX)? {
            ..=SAVED_FORMAT => Ok(()),
            _ => Err(raw.origin.error("this experiment was saved by a newer release of rulelab")),
        },
    },
    Key {
        name: "saved.board",
        meaning: "The cells and generation to continue from, as RLE or macrocell text.",
        schema: || json!({"type": "string"}),
        read: |keys, raw| put(&mut keys.saved_board, raw.lines()?),
    },
];

fn put<T>(slot: &mut Option<T>, value: T) -> Result<()> {
    *slot = Some(value);
    Ok(())
}

impl Keys {
    /// Sets the key `name`, which stands at `at`, and returns its usual spelling.
    pub(super) fn assign(&mut self, name: &str, at: &Origin, raw: &Given<Raw>) -> Result<String> {
        if let Some((table, param)) = name.split_once('.')
            && table.eq_ignore_ascii_case("params")
        {
            self.params.retain(|(earlier, _)| earlier != param);
            self.params.push((param.to_owned(), raw.param()?));
            return Ok(format!("params.{param}"));
        }
        let key = KEYS.iter().find(|key| key.name.eq_ignore_ascii_case(name));
        let key = key.ok_or_else(|| at.blame(unknown_key(name)))?;
        (key.read)(self, raw)?;
        Ok(key.name.to_owned())
    }

    pub fn has_seeding(&self) -> bool {
        self.density.is_some() || self.pattern.is_some() || self.script.is_some()
    }
}

/// The table of a key, which is empty at the top of the file, and its name there.
pub(super) fn split(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or(("", name))
}

pub(super) fn unknown_key(name: &str) -> Error {
    let (table, leaf) = split(name);
    let unknown = format!("unknown key `{}`", abridged(name));
    if TABLES.iter().any(|table| table.eq_ignore_ascii_case(name)) {
        return Error::new(format!("`{name}` is a table, and takes no value of its own"))
            .help(format!("write `[{name}]` on a line, and its keys below"));
    }
    if let Some(key) = KEYS.iter().find(|key| split(key.name).1.eq_ignore_ascii_case(leaf)) {
        let error = Error::new(format!("{unknown}; did you mean `{}`?", key.name));
        return error.help(match split(key.name) {
            ("", leaf) => format!("in a config, `{leaf}` belongs above the first [table]"),
            (table, leaf) => format!("in a config, `{leaf}` belongs below a `[{table}]` line"),
        });
    }
    let in_table =
        KEYS.iter().map(|key| split(key.name)).filter(|key| key.0.eq_ignore_ascii_case(table));
    let mut names: Vec<&str> = in_table.map(|(_, leaf)| leaf).collect();
    let (typed, prefix) =
        if names.is_empty() { (table, "") } else { (leaf, &name[..name.len() - leaf.len()]) };
    if table.is_empty() || names.is_empty() {
        names.extend(TABLES);
    }
    if let Some(near) = nearest(typed, &names).first() {
        return Error::new(format!("{unknown}; did you mean `{prefix}{near}`?"));
    }
    let error = Error::new(unknown).help(format!("the keys here are {}", names.join(", ")));
    if table.is_empty() {
        return error.help(format!("a plugin's parameter is `params.{}`", abridged(name)));
    }
    error
}
