//! What a key is, and everything that follows from its entry in the list.

use super::keys::KEYS;
use super::lookup::split;
use super::value::Raw;
use super::{Config, Given, Keys};
use crate::base::Result;

/// What becomes of a key when an experiment is saved, swept, or opened in place of another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A saved experiment has the same value.
    Carried,
    /// Files have a say too, so a saved experiment states what came of it.
    Resolved,
    /// It never changes a cell. It is saved, as the run may need it to go on.
    Limit,
    /// It never changes a cell, and is not saved: another machine may go on with the run.
    Machine,
}

pub(super) struct Key {
    /// With its table, as `--set` takes it.
    pub name: &'static str,
    pub meaning: &'static str,
    pub role: Role,
    pub schema: fn() -> serde_json::Value,
    pub read: fn(&mut Keys, &Given<Raw>) -> Result<()>,
    /// From the first to the second.
    pub copy: fn(&Keys, &mut Keys),
    /// The value in force, which may be the default.
    pub value: fn(&Config) -> Option<toml::Value>,
}

/// Makes [`Keys`] with a field for each entry, and `KEYS` with a [`Key`] for each. An entry with a
/// `default` also gets a method of [`Config`], named as the field, that gives the value in force.
macro_rules! keys {
    ($($name:literal => $field:ident: $type:ty {
        meaning: $meaning:literal,
        role: $role:ident,
        schema: $schema:tt,
        read: |$raw:ident| $read:expr,
        $(default: $default:expr,)?
    })*) => {
        /// The keys that one source gives: a config file, or the options.
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Keys {
            $(pub $field: Option<$type>,)*
            pub params: Vec<(String, Given<String>)>,
        }

        pub(super) const KEYS: &[Key] = &[$(Key {
            name: $name,
            meaning: $meaning,
            role: Role::$role,
            schema: || json!($schema),
            read: |keys, $raw: &Given<Raw>| {
                let value: Result<$type> = $read;
                value.map(|value| keys.$field = Some(value))
            },
            copy: |from, to| to.$field.clone_from(&from.$field),
            value: |config| {
                let given = config.get(|keys| &keys.$field).map(ToToml::to_toml);
                given$(.or_else(|| Some(<$type>::to_toml(&$default))))?
            },
        }),*];

        impl Config {
            $($(pub(crate) fn $field(&self) -> $type {
                self.get(|keys| &keys.$field).cloned().unwrap_or($default)
            })?)*
        }
    };
}
pub(super) use keys;

impl Key {
    pub fn can_change_cells(&self) -> bool {
        !matches!(self.role, Role::Limit | Role::Machine)
    }
}

/// Whether the option `--NAME` is a key that only says how to run.
pub(crate) fn never_changes_cells(option: &str) -> bool {
    KEYS.iter().any(|key| !key.can_change_cells() && key.name == option.replace('-', "_"))
}

impl Config {
    /// Adds the keys that a saved experiment takes over as they are.
    pub(crate) fn carry_keys_into(&self, saved: &mut toml::Table) {
        for key in KEYS.iter().filter(|key| matches!(key.role, Role::Carried | Role::Limit)) {
            let Some(value) = (key.value)(self) else { continue };
            let (table, leaf) = split(key.name);
            let table = match table {
                "" => Some(&mut *saved),
                name => saved.entry(name).or_insert(toml::Table::new().into()).as_table_mut(),
            };
            table.into_iter().for_each(|table| drop(table.insert(leaf.into(), value.clone())));
        }
    }
}
