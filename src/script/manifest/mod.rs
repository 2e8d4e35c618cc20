//! Reads and checks the table that a plugin returns.

mod fields;
mod kernels;
mod passes;

use std::ops::RangeInclusive;
use std::sync::Arc;

use mlua::{Function, Table, Value};
use rustc_hash::FxHashSet;

use super::Hook;
use super::interpret::Scope;
use super::params::{Param, read_params};
use super::sandbox::{Sandbox, as_whole, key_name, printable, unknown, wrong};
use crate::base::{Error, Field, Lattice, MAX_SIDE, Result, Topology};
use crate::rule::{Edge, Neighborhood, Rule, Transition, Update};
pub(super) use fields::usual_edge;
pub(super) use kernels::{KernelSpec, Weights};

pub(super) const FIELDS: [&str; 21] = [
    "name",
    "states",
    "neighborhood",
    "range",
    "colors",
    "params",
    "rule",
    "seed",
    "every",
    "on_generation",
    "on_finish",
    "fields",
    "show",
    "colormap",
    "color",
    "kernels",
    "edge",
    "topology",
    "dims",
    "update",
    "dimensions",
];
const SHAPES: [&str; 5] = ["moore", "von_neumann", "hex", "circular", "triangular"];
/// A count on triangles is written out, neighbour by neighbour.
const MAX_TRIANGULAR_RANGE: u32 = 20;
const MAX_RANGE: i64 = Neighborhood::MAX_RANGE as i64;

pub(super) enum RuleField {
    Absent,
    Text(String),
    /// One for each pass.
    Functions(Vec<(Function, Update)>),
}

pub(super) struct Manifest {
    pub name: Option<String>,
    /// 1 if it has only fields.
    pub states: u16,
    pub fields: Arc<[Field]>,
    pub kernels: Vec<KernelSpec>,
    pub edge: Option<Edge>,
    /// The layer that `show` names.
    pub shown: usize,
    pub colormap: Arc<[[u8; 3]; 256]>,
    pub color: Option<Function>,
    /// The grid that it prefers.
    pub topology: Option<Topology>,
    pub dims: Option<(u64, u64)>,
    pub neighborhood: Neighborhood,
    pub lattice: Lattice,
    pub is_a_line: bool,
    pub colors: Vec<[u8; 3]>,
    pub params: Vec<Param>,
    pub rule: RuleField,
    pub every: u64,
    /// In the order of [`Hook::ALL`].
    pub hooks: [Option<Function>; 3],
}

impl Manifest {
    pub fn read(sandbox: &Sandbox, table: &Table) -> Result<Manifest> {
        let keys = Keys { sandbox, table };
        keys.refuse_unknown()?;
        let range = keys.read("range", |value| whole("range", value, 1..=MAX_RANGE))?;
        let dimensions = keys.read("dimensions", |value| whole("dimensions", value, 1..=2))?;
        let is_a_line = dimensions == Some(1);
        let update = keys.read("update", |value| passes::update(value, is_a_line))?;
        let shape =
            keys.read("neighborhood", |value| match neighborhood(sandbox, value, range)? {
                (shape, _) if is_a_line && shape.spans().iter().any(|span| span.dy != 0) => {
                    Err(Error::new("in one dimension, every neighbour has a dy of 0")
                        .help("`range` alone says how far a cell sees"))
                }
                shape => Ok(shape),
            })?;
        let states = keys.read("states", |value| whole("states", value, 2..=256))?;
        let params = keys.read("params", |value| match value {
            Value::Table(table) => read_params(sandbox, table),
            other => Err(wrong("`params`", "a table such as `{ rate = 0.1 }`", other)),
        })?;
        let name = keys.read("name", |value| match value {
            Value::String(name) => Ok(printable(&name.to_string_lossy()).replace('\n', " ")),
            other => Err(wrong("`name`", "text", other)),
        })?;
        let rule = keys.read("rule", |value| match value {
            Value::String(text) => Ok(RuleField::Text(text.to_string_lossy())),
            other => passes::passes(sandbox, other, update.unwrap_or_default(), is_a_line)
                .map(RuleField::Functions),
        })?;
        if let Some(RuleField::Text(text)) = &rule {
            keys.check_against(
                text,
                states,
                range,
                shape.as_ref().map(|(shape, _)| shape),
                (dimensions, update),
            )?;
        }
        let [seed, on_generation, on_finish] = Hook::ALL.map(|hook| keys.hook(hook));
        let every = keys.read("every", |value| whole("every", value, 1..=i64::MAX))?;
        let usual_shape = if is_a_line { Neighborhood::along_a_row } else { Neighborhood::moore };
        let (neighborhood, lattice) =
            shape.unwrap_or_else(|| (usual_shape(range.unwrap_or(1) as u32), Lattice::Square));
        let has_blocks = matches!(&rule, Some(RuleField::Functions(passes)) if passes.iter().any(|pass| pass.1 == Update::Blocks));
        if has_blocks && lattice == Lattice::Triangular {
            return Err(
                sandbox.blame(Error::new("2x2 blocks are not made of triangles"), "neighborhood")
            );
        }
        let fields: Arc<[Field]> =
            keys.read("fields", |value| fields::fields(sandbox, value))?.unwrap_or_default().into();
        let states = states.unwrap_or(if fields.is_empty() { 2 } else { 1 }) as u16;
        let scope = Scope {
            states,
            neighborhood: neighborhood.clone(),
            lattice,
            fields: Arc::clone(&fields),
            kernels: Vec::new(),
            is_a_line,
            update: Update::Synchronous,
        };
        let (edge, colormap) = (
            keys.read("edge", |value| fields::edge(sandbox, &scope, value))?,
            keys.read("colormap", |value| fields::colormap(sandbox, value))?,
        );
        // With no fields to colour, it is for the states.
        let spread = |colormap: &[[u8; 3]; 256]| {
            (0..usize::from(states))
                .map(|state| colormap[255 * state / usize::from(states - 1)])
                .collect()
        };
        let colors = keys
            .read("colors", |value| colors(sandbox, value))?
            .or(colormap.as_ref().filter(|_| fields.is_empty()).map(spread));
        keys.check_needs_a_function(&rule)?;
        Ok(Manifest {
            name,
            states,
            kernels: keys
                .read("kernels", |value| kernels::kernels(sandbox, value, is_a_line))?
                .unwrap_or_default(),
            shown: keys
                .read("show", |value| scope.layer(value))?
                .unwrap_or(usize::from(states == 1)),
            colormap: Arc::new(colormap.unwrap_or_else(fields::usual_colormap)),
            color: keys.read("color", |value| {
                value.as_function().cloned().ok_or_else(|| {
                    wrong("`color`", "a function that returns red, green and blue", value)
                        .help("`colors` lists those of the states")
                })
            })?,
            topology: keys.read("topology", topology)?.or(edge.as_ref().map(|_| Topology::Plane)),
            dims: keys.read("dims", |value| dims(sandbox, value))?,
            fields,
            edge,
            neighborhood,
            lattice,
            is_a_line,
            colors: colors.unwrap_or_default(),
            params: params.unwrap_or_default(),
            rule: rule.unwrap_or(RuleField::Absent),
            every: every.unwrap_or(1) as u64,
            hooks: [seed?, on_generation?, on_finish?],
        })
    }

    /// Whether its rule takes more than one function of the states.
    pub fn is_a_model(&self) -> bool {
        let has_passes = matches!(&self.rule, RuleField::Functions(passes) if !matches!(passes[..], [(_, Update::Synchronous)]));
        has_passes
            || self.is_a_line
            || !self.fields.is_empty()
            || !self.kernels.is_empty()
            || self.edge.is_some()
            || self.color.is_some()
    }
}

struct Keys<'a> {
    sandbox: &'a Sandbox,
    table: &'a Table,
}

impl Keys<'_> {
    fn refuse_unknown(&self) -> Result<()> {
        let entries: Vec<(Value, Value)> = self.sandbox.own(self.table.pairs().collect())?;
        let names = entries.iter().map(|(key, _)| key_name(key));
        match names.filter(|name| !FIELDS.contains(&name.as_str())).min() {
            Some(name) => Err(self.sandbox.blame(unknown("field", &name, &FIELDS), &name)),
            None => Ok(()),
        }
    }

    fn read<T>(&self, name: &str, convert: impl FnOnce(&Value) -> Result<T>) -> Result<Option<T>> {
        match self.sandbox.own(self.table.raw_get(name))? {
            Value::Nil => Ok(None),
            value => convert(&value).map(Some).map_err(|error| self.sandbox.blame(error, name)),
        }
    }

    fn check_needs_a_function(&self, rule: &Option<RuleField>) -> Result<()> {
        let needing: &[&str] = match rule {
            Some(RuleField::Functions(_)) => &[],
            Some(_) => &["fields", "kernels", "edge", "color"],
            None => &["fields", "kernels", "edge", "color", "update", "dimensions"],
        };
        for name in needing {
            self.read(name, |_| {
                Err::<(), _>(Error::new(format!("`{name}` needs a `rule` that is a function")))
            })?;
        }
        Ok(())
    }

    /// A rule string has its own states and neighbourhood: fields that say otherwise would be lost.
    fn check_against(
        &self,
        text: &str,
        states: Option<i64>,
        range: Option<i64>,
        shape: Option<&Neighborhood>,
        (dimensions, update): (Option<i64>, Option<Update>),
    ) -> Result<()> {
        let Ok(rule) = Rule::parse(text) else { return Ok(()) };
        let own_shape = match rule.transition() {
            Transition::Threshold(threshold) => Some(threshold.neighborhood.clone()),
            _ => rule
                .as_table()
                .and_then(|table| table.as_life_like())
                .map(|_| Neighborhood::moore(1)),
        };
        let disagreements = [
            ("states", states.is_some_and(|states| states != i64::from(rule.states()))),
            ("range", range.is_some_and(|range| range != i64::from(rule.range()))),
            ("dimensions", dimensions.is_some_and(|count| (count == 1) != rule.is_a_line())),
            (
                "update",
                update.is_some_and(|update| {
                    rule.model().map_or(update != Update::Synchronous, |model| !model.uses(update))
                }),
            ),
            ("neighborhood", shape.zip(own_shape).is_some_and(|(shape, own)| *shape != own)),
        ];
        let Some((name, _)) = disagreements.into_iter().find(|(_, differs)| *differs) else {
            return Ok(());
        };
        let error = Error::new(format!("`{name}` disagrees with the rule `{text}`"));
        Err(self.sandbox.blame(error.help("a rule string says that by itself: leave it out"), name))
    }

    fn hook(&self, hook: Hook) -> Result<Option<Function>> {
        self.read(hook.name(), |value| {
            let expected = "a function, as in `function(grid, params) ... end`";
            let refusal = || wrong(&format!("`{}`", hook.name()), expected, value);
            value.as_function().cloned().ok_or_else(refusal)
        })
    }
}

fn whole(name: &str, value: &Value, allowed: RangeInclusive<i64>) -> Result<i64> {
    as_whole(value).filter(|number| allowed.contains(number)).ok_or_else(|| {
        let expected = match allowed.into_inner() {
            (low, i64::MAX) => format!("a whole number of at least {low}"),
            (low, high) => format!("a whole number from {low} to {high}"),
        };
        wrong(&format!("`{name}`"), &expected, value)
    })
}

fn topology(value: &Value) -> Result<Topology> {
    let name = key_name(value);
    let known =
        Topology::ALL.into_iter().find(|topology| topology.name().eq_ignore_ascii_case(&name));
    known.ok_or_else(|| unknown("topology", &name, &Topology::ALL.map(Topology::name)))
}

fn dims(sandbox: &Sandbox, value: &Value) -> Result<(u64, u64)> {
    let side = |value| whole("dims", value, 1..=MAX_SIDE as i64).map(|side| side as u64);
    match list(sandbox, value)?.as_deref() {
        Some([width, height]) => Ok((side(width)?, side(height)?)),
        None if as_whole(value).is_some() => side(value).map(|side| (side, side)),
        _ => Err(wrong("`dims`", "a width and a height, such as `{ 200, 100 }`", value)),
    }
}

/// The entries of a table, in the order of their names.
fn named(sandbox: &Sandbox, table: &Table) -> Result<Vec<(String, Value)>> {
    let entries: Vec<(Value, Value)> = sandbox.own(table.pairs().collect())?;
    let mut entries =
        Vec::from_iter(entries.into_iter().map(|(key, value)| (key_name(&key), value)));
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}

/// The elements of a table that has no other keys than 1, 2, 3 and so on.
fn list(sandbox: &Sandbox, value: &Value) -> Result<Option<Vec<Value>>> {
    let Value::Table(table) = value else { return Ok(None) };
    let elements: Vec<Value> = sandbox.own(table.sequence_values().collect())?;
    Ok((table.pairs::<Value, Value>().count() == elements.len()).then_some(elements))
}

fn neighborhood(
    sandbox: &Sandbox,
    value: &Value,
    range: Option<i64>,
) -> Result<(Neighborhood, Lattice)> {
    if let Some(offsets) = list(sandbox, value)? {
        return Ok((
            listed_neighborhood(sandbox, &offsets, range.unwrap_or(MAX_RANGE))?,
            Lattice::Square,
        ));
    }
    let Value::String(name) = value else {
        return Err(wrong("`neighborhood`", "a name or a list of `{dx, dy}`", value));
    };
    let (name, range) = (name.to_string_lossy(), range.unwrap_or(1) as u32);
    match name.to_lowercase().replace([' ', '_', '-'], "").as_str() {
        "moore" => Ok((Neighborhood::moore(range), Lattice::Square)),
        "vonneumann" => Ok((Neighborhood::von_neumann(range), Lattice::Square)),
        "hex" | "hexagonal" => Ok((Neighborhood::hex(range), Lattice::Hex)),
        "triangular" if range > MAX_TRIANGULAR_RANGE => {
            Err(Error::new(format!("on triangles, `range` is at most {MAX_TRIANGULAR_RANGE}")))
        }
        "triangular" => Ok((Neighborhood::triangular(range), Lattice::Triangular)),
        "circular" => Ok((Neighborhood::circular(range), Lattice::Square)),
        _ => Err(unknown("neighborhood", &name, &SHAPES)),
    }
}

fn listed_neighborhood(sandbox: &Sandbox, listed: &[Value], limit: i64) -> Result<Neighborhood> {
    let (mut offsets, mut range) = (FxHashSet::default(), 0);
    for (index, entry) in listed.iter().enumerate() {
        let pair: Vec<_> = list(sandbox, entry)?.iter().flatten().map(as_whole).collect();
        let [Some(dx), Some(dy)] = pair[..] else {
            let number = index + 1;
            return Err(Error::new(format!(
                "neighbour {number} must be two whole numbers: {{dx, dy}}"
            )));
        };
        range = range.max(dx.unsigned_abs()).max(dy.unsigned_abs());
        let problem = match () {
            () if range > limit as u64 => format!("is beyond the range of {limit}"),
            () if (dx, dy) == (0, 0) => "is the cell itself, which is always `cell.state`".into(),
            () if !offsets.insert((dx as i32, dy as i32)) => "is listed twice".into(),
            () => continue,
        };
        return Err(Error::new(format!("the neighbour {{{dx}, {dy}}} {problem}")));
    }
    if offsets.is_empty() {
        return Err(Error::new("`neighborhood` must list at least one `{dx, dy}`"));
    }
    Ok(Neighborhood::from_fn(range as u32, |dx, dy| offsets.contains(&(dx, dy))))
}

fn colors(sandbox: &Sandbox, value: &Value) -> Result<Vec<[u8; 3]>> {
    let expected = "a list of colours, state 0 first, such as `{ \"black\", \"#ff8000\" }`";
    let names = list(sandbox, value)?.ok_or_else(|| match value {
        Value::Table(_) => Error::new(format!("`colors` must be {expected}"))
            .help("leave out keys such as `[0] =`: the first colour is that of state 0"),
        _ => wrong("`colors`", expected, value),
    })?;
    let parse = |(state, name): (usize, &Value)| {
        let color =
            name.as_string().and_then(|name| csscolorparser::parse(&name.to_string_lossy()).ok());
        let [red, green, blue, _] = color.map(|color| color.to_rgba8()).ok_or_else(|| {
            wrong(&format!("the colour of state {state}"), "a CSS name or #rrggbb", name)
        })?;
        Ok([red, green, blue])
    };
    names.iter().take(256).enumerate().map(parse).collect()
}
