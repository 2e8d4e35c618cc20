//! Gives each plugin the parameters that the config has for it.

use super::Loader;
use crate::base::{Error, Result, nearest};
use crate::config::{COMMA_HELP, Given};
use crate::script::{ParamValue, Plugin};

impl Loader<'_> {
    pub(super) fn set_params(&mut self, plugin: &mut Plugin) -> Result<()> {
        for param in plugin.params().to_vec() {
            let mut given =
                self.config.options().params.iter().chain(&self.config.written().params);
            let mut value = param.value.clone();
            if let Some((_, text)) = given.find(|(name, _)| *name == param.name) {
                let blame = |error| text.origin.blame(error);
                value = param_value(&param.name, &text.value, &value).map_err(blame)?;
                plugin.set_param(&param.name, value.clone()).map_err(blame)?;
            }
            self.tuned.retain(|tuned| tuned.name != param.name || tuned.configured == value);
            if let Some(tuned) = self.tuned.iter().find(|tuned| tuned.name == param.name) {
                plugin.set_param(&param.name, tuned.value.clone())?;
            }
        }
        Ok(())
    }

    /// Refuses a parameter that no plugin has.
    pub fn check_params(&self, params: &[(String, Given<String>)]) -> Result<()> {
        let all = self.scripts.iter().flat_map(|script| script.plugin.params());
        let known: Vec<&str> = all.map(|param| param.name.as_str()).collect();
        let Some((name, given)) = params.iter().find(|(name, _)| !known.contains(&name.as_str()))
        else {
            return Ok(());
        };
        let unknown = format!("unknown parameter `{name}`");
        Err(match nearest(name, &known).first() {
            Some(near) => given.origin.error(format!("{unknown}; did you mean `{near}`?")),
            None if known.is_empty() => {
                given.origin.error(unknown).help("no plugin of this experiment has parameters")
            }
            None => {
                given.origin.error(unknown).help(format!("the parameters are {}", known.join(", ")))
            }
        })
    }
}

/// `text` as a value of the same type as `like`.
fn param_value(name: &str, text: &str, like: &ParamValue) -> Result<ParamValue> {
    let (value, kind) = match like {
        ParamValue::Text(_) => return Ok(ParamValue::Text(text.to_owned())),
        ParamValue::Flag(_) => {
            (text.trim().to_lowercase().parse().ok().map(ParamValue::Flag), "true or false")
        }
        ParamValue::Number(_) => (
            text.trim()
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .map(ParamValue::Number),
            "a number",
        ),
    };
    value.ok_or_else(|| {
        let error = Error::new(format!("the parameter `{name}` takes {kind}, not `{text}`"));
        if text.contains(',') { error.help(COMMA_HELP) } else { error }
    })
}
