//! Looking at a script's tables and functions from outside, without running its code.

use mlua::{Function, ObjectLike, Table, Value};
use rustc_hash::FxHashMap;

use super::Sandbox;
use crate::base::Result;

impl Sandbox {
    pub fn built_in_name(&self, function: &Function) -> Option<&str> {
        self.built_ins.get(&function.to_pointer().addr()).map(|(_, name)| name.as_str())
    }

    pub fn built_in(&self, name: &str) -> Option<&Function> {
        self.built_ins.values().find(|(_, own)| own == name).map(|(function, _)| function)
    }

    /// Whether the script itself defines `function`.
    pub fn has_defined(&self, function: &Function) -> bool {
        function.info().short_src.as_ref() == Some(&self.shared.chunk)
    }

    /// The outer variables of a function that the script defines, by name.
    pub fn upvalues(&self, function: &Function) -> mlua::Result<Table> {
        self.upvalues.call(function)
    }

    /// Whether it is `cell` or `grid`, whose fields the host changes.
    pub fn is_sealed(&self, table: &Table) -> bool {
        self.sealed.raw_get::<Value>(table).is_ok_and(|name| !name.is_nil())
    }

    /// A table that counts as the script's own.
    pub fn new_list(&self, items: Vec<i64>) -> mlua::Result<Table> {
        self.core.call_function("new", self.lua.create_sequence_from(items)?)
    }

    pub fn copy_params(&self) -> Result<Table> {
        let copy = self.own(self.lua.create_table())?;
        self.own(copy_entries(&self.params, &copy)).map(|()| copy)
    }

    pub fn put_back_params(&self, copy: &Table) -> Result<()> {
        let params = &self.params;
        // In this order nothing is allocated while a failed script's additions fill the memory.
        let reset = params
            .for_each(|key: Value, _: Value| params.raw_set(&key, copy.raw_get::<Value>(&key)?));
        self.own(reset.and_then(|()| copy_entries(copy, params)))
    }
}

fn copy_entries(from: &Table, to: &Table) -> mlua::Result<()> {
    from.for_each(|key: Value, value: Value| to.raw_set(key, value))
}

pub(super) fn built_ins(globals: &Table) -> mlua::Result<FxHashMap<usize, (Function, String)>> {
    let (mut found, mut tables) = (FxHashMap::default(), vec![(String::new(), globals.clone())]);
    while let Some((prefix, table)) = tables.pop() {
        for entry in table.pairs::<String, Value>() {
            match entry? {
                (name, Value::Function(function)) => {
                    found.insert(function.to_pointer().addr(), (function, prefix.clone() + &name));
                }
                (name, Value::Table(library)) if name != "_G" => tables.push((name + ".", library)),
                _ => {}
            }
        }
    }
    Ok(found)
}
