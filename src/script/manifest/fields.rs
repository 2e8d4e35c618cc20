//! A plugin's `fields`, its `edge` and its `colormap`.

use colorous::Gradient;
use mlua::Value;

use super::{colors, named};
use crate::base::{Error, Field, Result};
use crate::rule::Edge;
use crate::script::interpret::{FIELDS, METHODS, Scope, assignments};
use crate::script::sandbox::{
    Sandbox, as_number, as_state, as_whole, key_name, printable, unknown, wrong,
};

const MOST_FIELDS: usize = 64;
const COLORMAPS: [(&str, Gradient); 12] = [
    ("viridis", colorous::VIRIDIS),
    ("magma", colorous::MAGMA),
    ("inferno", colorous::INFERNO),
    ("plasma", colorous::PLASMA),
    ("cividis", colorous::CIVIDIS),
    ("turbo", colorous::TURBO),
    ("cubehelix", colorous::CUBEHELIX),
    ("blues", colorous::BLUES),
    ("greys", colorous::GREYS),
    ("red_blue", colorous::RED_BLUE),
    ("spectral", colorous::SPECTRAL),
    ("sinebow", colorous::SINEBOW),
];

pub(super) fn fields(sandbox: &Sandbox, value: &Value) -> Result<Vec<Field>> {
    let table = value
        .as_table()
        .ok_or_else(|| wrong("`fields`", "a table such as `{ heat = 0 }`", value))?;
    let entries = named(sandbox, table)?;
    if entries.len() > MOST_FIELDS {
        return Err(Error::new(format!("a plugin has at most {MOST_FIELDS} fields")));
    }
    let read = |(name, value): (String, Value)| match is_a_name(&name) {
        true => field(sandbox, &name, &value).map_err(|error| sandbox.blame(error, &name)),
        false => Err(Error::new(format!("`{}` is no name for a field", printable(&name)))
            .help("write `fields = { heat = 0 }`, with letters, digits and _")),
    };
    entries.into_iter().map(read).collect()
}

fn is_a_name(name: &str) -> bool {
    name.len() <= 64
        && name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

fn field(sandbox: &Sandbox, name: &str, value: &Value) -> Result<Field> {
    if FIELDS.contains(&name) || METHODS.contains(&name) {
        return Err(Error::new(format!(
            "a field cannot be called `{name}`, because `cell.{name}` has a meaning already"
        )));
    }
    let (mut first, mut scale, mut is_whole) = (value.clone(), [None; 2], false);
    let finite = |what: &str, value: &Value| {
        as_number(value)
            .filter(|number| number.is_finite())
            .ok_or_else(|| wrong(&format!("the {what} of the field `{name}`"), "a number", value))
    };
    if let Value::Table(table) = value {
        first = Value::Integer(0);
        for (key, value) in named(sandbox, table)? {
            match (key.as_str(), key_name(&value).as_str()) {
                ("1", _) => first = value,
                ("min", _) => scale[0] = Some(finite("`min`", &value)?),
                ("max", _) => scale[1] = Some(finite("`max`", &value)?),
                ("type", "int" | "integer") => is_whole = true,
                ("type", "float") => {}
                ("type", other) => return Err(unknown("type", other, &["float", "int"])),
                (other, _) => return Err(unknown("option", other, &["min", "max", "type"])),
            }
        }
    }
    let first = match is_whole {
        true => as_whole(&first).ok_or_else(|| {
            wrong(&format!("the first value of the field `{name}`"), "a whole number", &first)
        })? as u64,
        false => finite("first value", &first)?.to_bits(),
    };
    let scale = [scale[0].unwrap_or(0.0), scale[1].unwrap_or(1.0)];
    if scale[0] == scale[1] {
        return Err(Error::new(format!(
            "the colour scale of the field `{name}` has both ends at {}",
            scale[0]
        ))
        .help("give it a `min` and a `max`"));
    }
    Ok(Field { name: name.into(), is_whole, first, scale })
}

pub(super) fn edge(sandbox: &Sandbox, scope: &Scope, value: &Value) -> Result<Edge> {
    let mut values = usual_edge(&scope.fields);
    match (value, as_state(value, scope.states).filter(|_| scope.states > 1)) {
        (_, Some(state)) => values[0] = state.into(),
        (Value::String(text), _) if text == "mirror" => return Ok(Edge::Mirror),
        (Value::Table(table), _) => assignments(sandbox, scope, table)?
            .into_iter()
            .for_each(|(layer, bits)| values[layer] = bits),
        _ => {
            return Err(wrong(
                "`edge`",
                "a state, a table such as `{ heat = 1 }`, or \"mirror\"",
                value,
            ));
        }
    }
    Ok(Edge::Values(values))
}

pub(in crate::script) fn usual_edge(fields: &[Field]) -> Vec<u64> {
    [0].into_iter().chain(fields.iter().map(|field| field.first)).collect()
}

fn sampled(gradient: Gradient) -> [[u8; 3]; 256] {
    std::array::from_fn(|level| gradient.eval_rational(level, 256).into_array())
}

pub(super) fn usual_colormap() -> [[u8; 3]; 256] {
    sampled(COLORMAPS[0].1)
}

pub(super) fn colormap(sandbox: &Sandbox, value: &Value) -> Result<[[u8; 3]; 256]> {
    if value.is_string() {
        let name = key_name(value);
        let known = COLORMAPS.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(&name));
        return known
            .map(|(_, gradient)| sampled(gradient))
            .ok_or_else(|| unknown("colormap", &name, &COLORMAPS.map(|(name, _)| name)));
    }
    let stops = colors(sandbox, value).ok().filter(|stops| stops.len() >= 2);
    let stops = stops.ok_or_else(|| {
        Error::new("`colormap` must be a name, or a list of two or more CSS colours")
    })?;
    Ok(std::array::from_fn(|level| {
        let position = (level * (stops.len() - 1)) as f32 / 255.0;
        let before = (position as usize).min(stops.len() - 2);
        let share = position - before as f32;
        [0, 1, 2].map(|part| {
            (f32::from(stops[before][part]) * (1.0 - share)
                + f32::from(stops[before + 1][part]) * share)
                .round() as u8
        })
    }))
}
