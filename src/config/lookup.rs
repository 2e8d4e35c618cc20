//! From a name to its key, or to the key that was probably meant.

use super::keys::KEYS;
use super::value::{Raw, abridged};
use super::{Given, Keys, Origin};
use crate::base::{Error, Result, nearest};

/// The names of the tables, in the order of their keys.
pub(super) fn tables() -> Vec<&'static str> {
    let names = KEYS.iter().map(|key| split(key.name).0).filter(|table| !table.is_empty());
    let mut tables: Vec<&str> = names.chain(["params"]).collect();
    tables.dedup();
    tables
}

impl Keys {
    /// Sets the key `name`, which stands at `at`, and returns its usual spelling.
    pub(super) fn assign(&mut self, name: &str, at: &Origin, raw: &Given<Raw>) -> Result<String> {
        if let Some((table, param)) = name.split_once('.')
            && table.eq_ignore_ascii_case("params")
        {
            self.params.retain(|(earlier, _)| earlier != param);
            self.params.push((param.to_owned(), raw.param()?));
            return Ok(format!("params.{param}"));
        }
        let key = KEYS.iter().find(|key| key.name.eq_ignore_ascii_case(name));
        let key = key.ok_or_else(|| at.blame(unknown_key(name)))?;
        (key.read)(self, raw)?;
        Ok(key.name.to_owned())
    }

    pub fn has_seeding(&self) -> bool {
        self.density.is_some() || self.pattern.is_some() || self.script.is_some()
    }
}

/// The table of a key, which is empty at the top of the file, and its name there.
pub(super) fn split(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or(("", name))
}

pub(super) fn unknown_key(name: &str) -> Error {
    let (table, leaf) = split(name);
    let unknown = format!("unknown key `{}`", abridged(name));
    if tables().iter().any(|table| table.eq_ignore_ascii_case(name)) {
        return Error::new(format!("`{name}` is a table, and takes no value of its own"))
            .help(format!("write `[{name}]` on a line, and its keys below"));
    }
    if let Some(key) = KEYS.iter().find(|key| split(key.name).1.eq_ignore_ascii_case(leaf)) {
        let error = Error::new(format!("{unknown}; did you mean `{}`?", key.name));
        return error.help(match split(key.name) {
            ("", leaf) => format!("in a config, `{leaf}` belongs above the first [table]"),
            (table, leaf) => format!("in a config, `{leaf}` belongs below a `[{table}]` line"),
        });
    }
    let in_table =
        KEYS.iter().map(|key| split(key.name)).filter(|key| key.0.eq_ignore_ascii_case(table));
    let mut names: Vec<&str> = in_table.map(|(_, leaf)| leaf).collect();
    let (typed, prefix) =
        if names.is_empty() { (table, "") } else { (leaf, &name[..name.len() - leaf.len()]) };
    if table.is_empty() || names.is_empty() {
        names.extend(tables());
    }
    if let Some(near) = nearest(typed, &names).first() {
        return Error::new(format!("{unknown}; did you mean `{prefix}{near}`?"));
    }
    let error = Error::new(unknown).help(format!("the keys here are {}", names.join(", ")));
    if table.is_empty() {
        return error.help(format!("a plugin's parameter is `params.{}`", abridged(name)));
    }
    error
}
