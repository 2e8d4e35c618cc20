//! What a saved experiment says of one plugin.

use std::path::Path;

use toml::Value;

use super::Script;
use crate::base::Result;
use crate::config::{Config, Given, SavedParam};
use crate::files::FileKind;
use crate::script::ExactValue;

impl Script {
    /// Whether `name`, in a config, leads to its file.
    pub(in crate::experiment) fn is_named(&self, name: &Given<String>, config: &Config) -> bool {
        let (path, user) = (Path::new(&name.value), name.origin.location());
        let found = config.finder().try_find(path, FileKind::Script, user);
        matches!(found, Ok(Some(file)) if file.is_same_file(&self.source))
    }

    /// Sets those of `params` that are its own.
    pub(in crate::experiment) fn set_saved_params(
        &mut self,
        params: Option<&Vec<SavedParam>>,
        config: &Config,
    ) -> Result<()> {
        for param in params.into_iter().flatten() {
            if self.is_named(&param.plugin, config) {
                let value = param.value.as_ref().and_then(param_from_toml);
                self.plugin.set_exact_param(&param.name, value.as_ref())?;
            }
        }
        Ok(())
    }
}

pub(crate) fn param_to_toml(value: &ExactValue) -> Option<Value> {
    match value {
        ExactValue::Integer(number) => Some((*number).into()),
        ExactValue::Float(bits) => Some(f64::from_bits(*bits).into()),
        ExactValue::Flag(flag) => Some((*flag).into()),
        ExactValue::Text(text) => Some(text.as_str().into()),
        ExactValue::Unsavable(_) => None,
    }
}

fn param_from_toml(value: &Value) -> Option<ExactValue> {
    match value {
        Value::Integer(number) => Some(ExactValue::Integer(*number)),
        Value::Float(number) => Some(ExactValue::Float(number.to_bits())),
        Value::Boolean(flag) => Some(ExactValue::Flag(*flag)),
        Value::String(text) => Some(ExactValue::Text(text.clone())),
        _ => None,
    }
}
