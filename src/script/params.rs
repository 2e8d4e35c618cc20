//! A plugin's parameters.

use std::collections::BTreeMap;
use std::fmt;

use mlua::{IntoLua, Lua, Table, Value};

use super::sandbox::{Sandbox, as_number, key_name, unknown, wrong};
use crate::base::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ParamValue {
    Number(f64),
    Flag(bool),
    Text(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Param {
    pub name: String,
    pub value: ParamValue,
    pub default: ParamValue,
    /// The ends of its slider.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Whether its slider stops only at whole numbers.
    pub whole: bool,
}

/// Longer text would crowd the rest out of a saved experiment.
const LONGEST_SAVED_TEXT: usize = 64 << 10;

/// What an entry of `params` holds in Lua, where a script may have put anything, and 2 is not 2.0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ExactValue {
    Integer(i64),
    /// As bits, so that NaN equals itself and -0.0 differs from 0.0.
    Float(u64),
    Flag(bool),
    Text(String),
    /// What no file can hold, such as "a table".
    Unsavable(String),
}

pub(crate) type ExactParams = BTreeMap<String, ExactValue>;

impl ExactValue {
    pub(super) fn from_lua(value: &Value) -> ExactValue {
        match value {
            Value::Integer(number) => ExactValue::Integer(*number),
            Value::Number(number) => ExactValue::Float(number.to_bits()),
            Value::Boolean(flag) => ExactValue::Flag(*flag),
            Value::String(text) => match text.to_str() {
                Ok(text) if text.len() <= LONGEST_SAVED_TEXT => ExactValue::Text(text.to_owned()),
                Ok(_) => ExactValue::Unsavable("very long text".into()),
                Err(_) => ExactValue::Unsavable("text that is not UTF-8".into()),
            },
            other => ExactValue::Unsavable(format!("a {}", other.type_name())),
        }
    }

    pub(super) fn to_lua(&self, lua: &Lua) -> mlua::Result<Value> {
        match self {
            ExactValue::Integer(number) => Ok(Value::Integer(*number)),
            ExactValue::Float(bits) => Ok(Value::Number(f64::from_bits(*bits))),
            ExactValue::Flag(flag) => Ok(Value::Boolean(*flag)),
            ExactValue::Text(text) => text.as_str().into_lua(lua),
            ExactValue::Unsavable(_) => Ok(Value::Nil),
        }
    }

    /// The nearest value that a config or a slider can give.
    pub fn to_param_value(&self) -> Option<ParamValue> {
        match self {
            ExactValue::Integer(number) => Some(ParamValue::Number(*number as f64)),
            ExactValue::Float(bits) => {
                Some(f64::from_bits(*bits)).filter(|n| n.is_finite()).map(ParamValue::Number)
            }
            ExactValue::Flag(flag) => Some(ParamValue::Flag(*flag)),
            ExactValue::Text(text) => Some(ParamValue::Text(text.clone())),
            ExactValue::Unsavable(_) => None,
        }
    }
}

impl ParamValue {
    fn from_lua(value: &Value) -> Option<ParamValue> {
        match value {
            Value::Boolean(flag) => Some(ParamValue::Flag(*flag)),
            Value::String(text) => Some(ParamValue::Text(text.to_string_lossy())),
            _ => as_number(value).filter(|number| number.is_finite()).map(ParamValue::Number),
        }
    }

    fn kind(&self) -> &'static str {
        match self {
            ParamValue::Number(_) => "a number",
            ParamValue::Flag(_) => "true or false",
            ParamValue::Text(_) => "text",
        }
    }
}

impl fmt::Display for ParamValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ParamValue::Number(number) => write!(f, "{number}"),
            ParamValue::Flag(flag) => write!(f, "{flag}"),
            ParamValue::Text(text) => write!(f, "{text:?}"),
        }
    }
}

impl Param {
    /// Changes the value, and returns a notice if that takes it out of the plugin's range.
    pub(super) fn set(&mut self, value: ParamValue) -> Result<Option<String>> {
        let (name, kind) = (&self.name, self.default.kind());
        if !self.takes(&value) || matches!(value, ParamValue::Number(n) if !n.is_finite()) {
            return Err(Error::new(format!("the parameter `{name}` must be {kind}, not {value}")));
        }
        self.value = value;
        Ok(self.outside_range())
    }

    fn outside_range(&self) -> Option<String> {
        let ParamValue::Number(number) = self.value else { return None };
        let below = self.min.filter(|&min| number < min).map(|min| ("below its `min`", min));
        let above = self.max.filter(|&max| number > max).map(|max| ("above its `max`", max));
        let (side, end) = below.or(above)?;
        Some(format!("the parameter `{}` is {number}, {side} of {end}", self.name))
    }

    /// Whether `value` is of its kind.
    pub fn takes(&self, value: &ParamValue) -> bool {
        value.kind() == self.default.kind()
    }

    /// What the script sees when this parameter is given `value`.
    pub fn exact(&self, value: &ParamValue) -> ExactValue {
        match *value {
            // Small enough that integer arithmetic on it does not wrap around.
            ParamValue::Number(number) if self.whole && number as i32 as f64 == number => {
                ExactValue::Integer(number as i64)
            }
            ParamValue::Number(number) => ExactValue::Float(number.to_bits()),
            ParamValue::Flag(flag) => ExactValue::Flag(flag),
            ParamValue::Text(ref text) => ExactValue::Text(text.clone()),
        }
    }
}

/// The entries of a plugin's `params`, in the order in which they are written.
pub(super) fn read_params(sandbox: &Sandbox, table: &Table) -> Result<Vec<Param>> {
    let mut entries: Vec<(Value, Value)> = sandbox.own(table.pairs().collect())?;
    entries.sort_by_cached_key(|(key, _)| {
        let name = key_name(key);
        (sandbox.outline.key(&name).map(|span| span.start), name)
    });
    let read = |(key, declared): &(Value, Value)| {
        let name = key_name(key);
        if !key.is_string() {
            let error = Error::new("each parameter needs a name, as in `params = { rate = 0.1 }`");
            return Err(sandbox.blame(error, "params"));
        }
        read_param(sandbox, &name, declared).map_err(|error| sandbox.blame(error, &name))
    };
    entries.iter().map(read).collect()
}

fn read_param(sandbox: &Sandbox, name: &str, declared: &Value) -> Result<Param> {
    let (mut default, mut ends) = (declared.clone(), [Value::Nil, Value::Nil]);
    let shape = format!("write `{name} = 0.5`, or `{name} = {{ 0.5, min = 0, max = 1 }}`");
    if let Value::Table(table) = declared {
        default = Value::Nil;
        for entry in table.pairs::<Value, Value>() {
            let (key, value) = sandbox.own(entry)?;
            match key_name(&key).as_str() {
                "1" => default = value,
                "min" => ends[0] = value,
                "max" => ends[1] = value,
                other => return Err(unknown("setting", other, &["min", "max"]).help(shape)),
            }
        }
    }
    let value = ParamValue::from_lua(&default).ok_or_else(|| {
        wrong(&format!("the parameter `{name}`"), "a number, a boolean or text", &default)
            .help(shape)
    })?;
    let end = |end: &Value| match as_number(end) {
        Some(number) if number.is_finite() => Ok(Some(number)),
        _ if end.is_nil() => Ok(None),
        _ => Err(wrong(&format!("the `min` and `max` of `{name}`"), "numbers", end)),
    };
    let (min, max) = (end(&ends[0])?, end(&ends[1])?);
    // A slider from 0 to 1 is for a fraction, however its ends are written.
    let whole = default.is_integer()
        && ends.iter().all(|end| end.is_nil() || end.is_integer())
        && min.zip(max).is_none_or(|(min, max)| max - min > 1.0);
    let param = Param { name: name.into(), default: value.clone(), value, min, max, whole };
    param.outside_range().map_or(Ok(param), |problem| Err(Error::new(problem)))
}
