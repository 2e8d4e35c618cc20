//! The plugins' parameters as they now are, whatever the scripts have made of them.

use std::collections::BTreeSet;
use std::path::Path;

use toml::{Table, Value};

use super::reference;
use crate::base::Result;
use crate::config::SavedParam;
use crate::experiment::{Experiment, Script, param_to_toml};
use crate::script::{ExactParams, ExactValue, Param, ParamValue};

/// The bytes that they may take. Written twice over, they still leave a config that opens.
const ROOM: usize = 256 << 10;
const MOST_NOTICES: usize = 10;

#[derive(Default)]
pub(super) struct SavedParams {
    /// `[params]`: those that it gives back exactly, to every plugin that has them.
    pub shared: Table,
    /// `saved.params`: the others.
    pub exact: Vec<Value>,
    /// `saved.seed_params`.
    pub at_seeding: Vec<Value>,
    pub notices: Vec<String>,
}

/// One plugin's parameters, all of which can be saved.
struct Savable<'a> {
    script: &'a Script,
    file: String,
    values: ExactParams,
}

impl SavedParams {
    /// For the config at `path`.
    pub fn of(experiment: &Experiment, path: &Path) -> Result<SavedParams> {
        let (mut saved, mut room, mut plugins) = (SavedParams::default(), ROOM, Vec::new());
        for script in experiment.plugins().iter() {
            plugins.push(Savable::new(script, path, &mut room, &mut saved.notices)?);
        }
        saved.notices.truncate(MOST_NOTICES);
        for Param { name, .. } in experiment.params() {
            saved.shared.extend(shared_value(&plugins, &name).map(|value| (name, value)));
        }
        for plugin in &plugins {
            let declared = plugin.script.plugin.params().iter().map(|param| &param.name);
            for name in declared.chain(plugin.values.keys()).collect::<BTreeSet<_>>() {
                if plugin.declared(name).is_none() || !saved.shared.contains_key(name) {
                    saved.exact.push(plugin.entry(name, &plugin.values));
                }
            }
            let Some(earlier) = &plugin.script.seed_params else { continue };
            for name in earlier.keys().chain(plugin.values.keys()).collect::<BTreeSet<_>>() {
                let is_savable = !matches!(earlier.get(name), Some(ExactValue::Unsavable(_)));
                if is_savable && earlier.get(name) != plugin.values.get(name) {
                    saved.at_seeding.push(plugin.entry(name, earlier));
                }
            }
        }
        Ok(saved)
    }
}

impl<'a> Savable<'a> {
    /// What cannot be saved gets a notice, and the value that the plugin was given.
    fn new(
        script: &'a Script,
        path: &Path,
        room: &mut usize,
        notices: &mut Vec<String>,
    ) -> Result<Savable<'a>> {
        let file = reference(&script.source, path);
        let mut own = Savable { script, file, values: ExactParams::new() };
        for (name, value) in script.plugin.exact_params()? {
            let given = own.declared(&name).map(|param| param.exact(&param.value));
            let size = SavedParam::entry(&own.file, &name, param_to_toml(&value)).to_string().len();
            let obstacle = match &value {
                ExactValue::Unsavable(what) => Some(format!("it holds {what}")),
                _ if size > *room && given.as_ref() != Some(&value) => {
                    Some("there are too many".to_owned())
                }
                _ => None,
            };
            match obstacle {
                None => {
                    *room = room.saturating_sub(size);
                    own.values.insert(name, value);
                }
                Some(why) => {
                    notices.push(format!(
                        "the parameter `{name}` of {} cannot be saved, as {why}: \
                         the continued run starts it afresh, and may give other cells",
                        script.plugin.file()
                    ));
                    own.values.extend(given.map(|given| (name, given)));
                }
            }
        }
        Ok(own)
    }

    fn declared(&self, name: &str) -> Option<&Param> {
        self.script.plugin.params().iter().find(|param| param.name == name)
    }

    fn entry(&self, name: &str, values: &ExactParams) -> Value {
        SavedParam::entry(&self.file, name, values.get(name).and_then(param_to_toml))
    }
}

/// The value in `[params]` from which each plugin that declares `name` gets its own, if there is one.
fn shared_value(plugins: &[Savable], name: &str) -> Option<Value> {
    let mut holders =
        plugins.iter().filter_map(|plugin| Some((plugin.declared(name)?, plugin.values.get(name))));
    let value = holders.clone().next()?.1?.to_param_value()?;
    let suits_all =
        holders.all(|(param, own)| param.takes(&value) && own == Some(&param.exact(&value)));
    suits_all.then(|| match value {
        ParamValue::Number(number) => number.into(),
        ParamValue::Flag(flag) => flag.into(),
        ParamValue::Text(text) => text.into(),
    })
}
