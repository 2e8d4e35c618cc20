//! Reading and changing a plugin's parameters.

use mlua::Value;

use super::Plugin;
use crate::base::Result;
use crate::script::sandbox::{Sandbox, key_name, raise, unknown};
use crate::script::{ExactParams, ExactValue, Param, ParamValue};

impl Plugin {
    pub fn params(&self) -> &[Param] {
        &self.manifest.params
    }

    /// Call [`rule`](Self::rule) again afterwards.
    pub fn set_param(&mut self, name: &str, value: ParamValue) -> Result<()> {
        let params = &mut self.manifest.params;
        let Some(param) = params.iter_mut().find(|param| param.name == name) else {
            let known: Vec<&str> = params.iter().map(|param| param.name.as_str()).collect();
            return Err(unknown("parameter", name, &known));
        };
        if let Some(notice) = param.set(value)? {
            (self.sandbox.host().print)(&format!("note: {notice}"));
        }
        publish(&self.sandbox, param)
    }

    /// What `params` holds now. [`params`](Self::params) has what the plugin was given.
    pub fn exact_params(&self) -> Result<ExactParams> {
        let mut params = ExactParams::new();
        self.sandbox.own(self.sandbox.params.for_each(|key: Value, value: Value| {
            let value = match ExactValue::from_lua(&key) {
                ExactValue::Text(_) => ExactValue::from_lua(&value),
                _ => ExactValue::Unsavable("a value under a key that is no name".into()),
            };
            params.insert(key_name(&key), value);
            Ok(())
        }))?;
        Ok(params)
    }

    /// Sets an entry of `params` as a script could, to nil for `None`. Call
    /// [`rule`](Self::rule) again afterwards.
    pub fn set_exact_param(&mut self, name: &str, value: Option<&ExactValue>) -> Result<()> {
        let in_lua = value.map(|value| value.to_lua(&self.sandbox.lua)).transpose();
        self.sandbox.own(in_lua.and_then(|value| self.sandbox.params.raw_set(name, value)))?;
        if let Some(param) = self.manifest.params.iter_mut().find(|param| param.name == name)
            && let Some(value) = value.and_then(ExactValue::to_param_value)
            && param.takes(&value)
        {
            param.value = value;
        }
        Ok(())
    }

    /// Goes back to what [`params`](Self::params) and [`exact_params`](Self::exact_params) gave,
    /// but for values that those cannot hold. If it returns true, call [`rule`](Self::rule) again.
    pub fn restore_params(&mut self, given: &[Param], exact: &ExactParams) -> Result<bool> {
        let (present, mut is_changed) = (self.exact_params()?, false);
        for name in present.keys().chain(exact.keys()) {
            let value = exact.get(name);
            if value != present.get(name) && !matches!(value, Some(ExactValue::Unsavable(_))) {
                self.set_exact_param(name, value)?;
                is_changed = true;
            }
        }
        self.manifest.params = given.to_vec();
        Ok(is_changed)
    }
}

pub(super) fn publish(sandbox: &Sandbox, param: &Param) -> Result<()> {
    let value = param.exact(&param.value).to_lua(&sandbox.lua);
    sandbox.own(value.and_then(|value| sandbox.params.raw_set(param.name.as_str(), value)))
}

/// Makes it an error to read a parameter that does not exist.
pub(super) fn refuse_unknown_params(sandbox: &Sandbox, params: &[Param]) -> mlua::Result<()> {
    let names: Vec<String> = params.iter().map(|param| param.name.clone()).collect();
    let refuse = sandbox.lua.create_function(move |_, (_, key): (Value, Value)| {
        let known: Vec<&str> = names.iter().map(String::as_str).collect();
        Err::<(), _>(raise(unknown("parameter", &key_name(&key), &known)))
    })?;
    let fields = [("__index", Value::Function(refuse)), ("__metatable", Value::Boolean(false))];
    sandbox.params.set_metatable(Some(sandbox.lua.create_table_from(fields)?))
}
