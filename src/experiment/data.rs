//! An experiment for a program: opening it by any name, and exchanging boards and parameters.

use std::path::Path;
use std::sync::Arc;

use super::{Experiment, rule_named};
use crate::base::{Cancel, Error, Rect, Result, nearest};
use crate::config::Config;
use crate::files::{FileKind, Location};
use crate::pattern::is_pattern_text;
use crate::rule::Rule;
use crate::script::{ExactValue, ParamValue};

impl Config {
    /// Opens whatever `name` is: a FILE, a RULE, or the text of a pattern.
    pub fn named(name: &str) -> Result<Config> {
        let (mut config, path) = (Config::default(), Path::new(name));
        let is_a_file = || {
            path.is_file()
                || matches!(
                    config.finder().try_find(path, FileKind::Any, &Location::Unnamed),
                    Ok(Some(_))
                )
        };
        if is_pattern_text(name) && Rule::parse(name).is_err() && !path.is_file() {
            return Ok(Config::from_bytes(name.into()));
        }
        // A name that means nothing is likelier a misspelt file than a misspelt rule.
        let may_be_a_file =
            Rule::may_name_a_file(name) || path.extension().is_some() && !name.contains(',');
        if is_a_file() || may_be_a_file && rule_named(name, &Location::Unnamed, 0).is_err() {
            return Config::open(path);
        }
        config.set_option("rule", name).map(|()| config)
    }
}

impl Experiment {
    /// Loads the files and seeds the board, but leaves the first generation's hooks to the first
    /// advance. `print` takes each line that a script prints, and notices about written files.
    pub fn prepare(
        config: &Config,
        print: impl Fn(&str) + Send + Sync + 'static,
        cancel: &Cancel,
    ) -> Result<Experiment> {
        Experiment::seeded(config, Arc::new(print), cancel)
    }

    /// The cells that an array or a picture holds: the whole of each finite side, and as much of an
    /// infinite one as has cells.
    pub fn extent(&self) -> Rect {
        let grid = self.universe.grid();
        let Some(cells) = grid.dims().is_none().then(|| self.universe.bbox()).flatten() else {
            return self.dims();
        };
        let (x, width) = grid.width().map_or((cells.x, cells.width), |width| (0, width));
        let (y, height) = grid.height().map_or((cells.y, cells.height), |height| (0, height));
        Rect::new(x, y, width, height)
    }

    /// Whether advancing calls Lua, which only the flag of a [`Cancel`] can interrupt.
    pub fn calls_scripts(&self) -> bool {
        self.has_hooks() || self.is_interpreted()
    }

    /// The plugins' parameters, with any changes that hooks have made. Whole numbers are those that
    /// a script sees as integers.
    pub fn parameters(&self) -> Result<Vec<(String, Parameter)>> {
        let mut all: Vec<(String, Parameter)> = Vec::new();
        for plugin in self.plugins.iter().map(|script| &script.plugin) {
            let exact = plugin.exact_params()?;
            for name in plugin.params().iter().map(|param| &param.name) {
                let value = match exact.get(name) {
                    _ if all.iter().any(|(earlier, _)| earlier == name) => continue,
                    Some(ExactValue::Integer(number)) => Parameter::Integer(*number),
                    Some(ExactValue::Float(bits)) => Parameter::Float(f64::from_bits(*bits)),
                    Some(ExactValue::Flag(flag)) => Parameter::Flag(*flag),
                    Some(ExactValue::Text(text)) => Parameter::Text(text.clone()),
                    Some(ExactValue::Unsavable(_)) | None => continue,
                };
                all.push((name.clone(), value));
            }
        }
        Ok(all)
    }

    /// Changes a parameter and keeps the board. If that fails, nothing changes.
    pub fn set_parameter(&mut self, name: &str, value: Parameter, cancel: &Cancel) -> Result<()> {
        let names = Vec::from_iter(self.params().into_iter().map(|param| param.name));
        if !names.iter().any(|own| own == name) {
            let advice =
                nearest(name, &names).first().map(|near| format!("; did you mean `{near}`?"));
            return Err(Error::new(format!(
                "unknown parameter `{name}`{}",
                advice.unwrap_or_default()
            )));
        }
        let value = match value {
            Parameter::Integer(number) => ParamValue::Number(number as f64),
            Parameter::Float(number) => ParamValue::Number(number),
            Parameter::Flag(flag) => ParamValue::Flag(flag),
            Parameter::Text(text) => ParamValue::Text(text),
        };
        self.set_param(name, value, cancel)
    }
}

/// The value of a plugin's parameter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Parameter {
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Float(f64),
    /// True or false.
    Flag(bool),
    /// Text.
    Text(String),
}
