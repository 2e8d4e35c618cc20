//! One plugin's parameter in a saved experiment: `["fire.lua", "growth", 2]`.

use toml::Value;

use super::Given;
use super::ToToml;
use super::value::Raw;
use crate::base::Result;

#[derive(Clone, Debug)]
pub(crate) struct SavedParam {
    pub plugin: Given<String>,
    pub name: String,
    /// A number, a boolean or text. Without one, the parameter is nil.
    pub value: Option<Value>,
}

impl SavedParam {
    pub(super) fn read(raw: &Given<Raw>) -> Result<SavedParam> {
        let items = match &raw.value {
            Raw::List(items) if matches!(items.len(), 2 | 3) => items,
            _ => return Err(raw.expected("[plugin, name, value]")),
        };
        Ok(SavedParam {
            plugin: items[0].text("the name of a Lua file")?,
            name: items[1].lines()?.value,
            value: items.get(2).map(typed).transpose()?,
        })
    }

    /// The entry that reads back as these.
    pub fn entry(plugin: &str, name: &str, value: Option<Value>) -> Value {
        Value::Array([plugin.into(), name.into()].into_iter().chain(value).collect())
    }
}

impl ToToml for SavedParam {
    fn to_toml(&self) -> Value {
        SavedParam::entry(&self.plugin.value, &self.name, self.value.clone())
    }
}

/// Here, unlike elsewhere in a config, 2, 2.0 and "2" are three values.
fn typed(raw: &Given<Raw>) -> Result<Value> {
    let value = match &raw.value {
        Raw::Quoted(text) => Some(text.as_str().into()),
        Raw::Bare(text) => text.parse().ok().filter(|value: &Value| !value.is_datetime()),
        Raw::List(_) => None,
    };
    value.ok_or_else(|| raw.expected("a number, true, false or text"))
}
