//! Reading and changing a plugin's parameters.

use mlua::Value;

use super::Plugin;
use crate::base::Result;
use crate::script::sandbox::{Sandbox, key_name, raise, unknown};
use crate::script::{Param, ParamValue};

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
        publish(&self.sandbox, param)?;
        self.forget_compilation();
        Ok(())
    }
}

pub(super) fn publish(sandbox: &Sandbox, param: &Param) -> Result<()> {
    let value = param.to_lua(&sandbox.lua);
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
