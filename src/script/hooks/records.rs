//! `grid:record`.

use mlua::Value;

use super::access::GridAccess;
use crate::base::{Error, Result};
use crate::script::sandbox::{as_number, key_name, printable, wrong};

const MOST_SERIES: usize = 256;
const LONGEST_SERIES_NAME: usize = 200;

impl GridAccess<'_> {
    /// A name and a value, or a table of them, which are taken in the order of their names.
    pub(super) fn record_all(&mut self, first: &Value, second: &Value) -> Result<()> {
        let Value::Table(table) = first else { return self.record(first, second) };
        let mut entries: Vec<(Value, Value)> =
            self.sandbox.own(table.pairs().take(MOST_SERIES + 1).collect())?;
        entries.sort_by_cached_key(|(name, _)| key_name(name));
        entries.iter().try_for_each(|(name, value)| self.record(name, value))
    }

    fn record(&mut self, name: &Value, value: &Value) -> Result<()> {
        let text = name.as_string().map(|name| printable(&name.to_string_lossy()));
        let name = text
            .filter(|text| (1..=LONGEST_SERIES_NAME).contains(&text.len()))
            .ok_or_else(|| wrong("the name of a series", "a short text", name))?;
        if ["generation", "population"].contains(&name.as_str()) {
            let error = Error::new(format!("`{name}` is always recorded"));
            return Err(error.help("give this series another name"));
        }
        let value = match *value {
            Value::Number(number) if number.is_nan() => {
                return Err(Error::new(format!("the value recorded for `{name}` is NaN"))
                    .help("is it 0 / 0? Record nothing where there is no value"));
            }
            Value::Number(number) => number,
            _ => as_number(value).ok_or_else(|| wrong("a recorded value", "a number", value))?,
        };
        if !self.api.series.contains(&name) {
            if self.api.series.len() == MOST_SERIES {
                return Err(Error::new(format!(
                    "a plugin can record at most {MOST_SERIES} series"
                )));
            }
            self.api.series.push(name.clone());
        }
        match self.outcome.records.iter_mut().find(|(known, _)| *known == name) {
            Some(record) => record.1 = value,
            None => self.outcome.records.push((name, value)),
        }
        Ok(())
    }
}
