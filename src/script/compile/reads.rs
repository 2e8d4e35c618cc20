//! What a compiled rule rests on: values outside its function, to be read again after a hook.

use std::sync::Arc;

use mlua::{Function, Table, Value};
use rustc_hash::FxHashSet;

use crate::script::sandbox::Sandbox;

/// A function that reaches more values than this counts as changed by every hook.
const MOST_REACHED: usize = 200_000;

#[derive(Clone)]
pub(super) enum Read {
    Entry(Table, Value),
    /// An outer variable of a function, by its name.
    Variable(Function, Arc<str>),
    Length(Table),
    /// The number of its keys.
    Size(Table),
    Metatable(Table),
}

#[derive(Default)]
pub(super) struct Reads {
    found: Vec<(Read, Value)>,
    /// Whether the function may depend on something that is not among them.
    is_partial: bool,
}

impl Read {
    fn value(&self, sandbox: &Sandbox) -> mlua::Result<Value> {
        Ok(match self {
            Read::Entry(table, key) => table.raw_get(key)?,
            Read::Variable(function, name) => sandbox.upvalues(function)?.raw_get(&**name)?,
            Read::Length(table) => Value::Integer(table.raw_len() as i64),
            Read::Size(table) => Value::Integer(table.pairs::<Value, Value>().count() as i64),
            Read::Metatable(table) => table.metatable().map_or(Value::Nil, Value::Table),
        })
    }
}

impl Reads {
    /// Everything that `function` can reach, for when it is not known what it reads.
    pub fn reachable(sandbox: &Sandbox, function: &Function) -> mlua::Result<Reads> {
        let (mut reads, mut seen) = (Reads::default(), FxHashSet::default());
        let strings = sandbox.lua.type_metatable::<mlua::LuaString>().map(Value::Table);
        let mut pending = Vec::from_iter(
            [Value::Function(function.clone()), Value::Table(sandbox.params.clone())]
                .into_iter()
                .chain(strings),
        );
        while let Some(object) = pending.pop().filter(|_| !reads.is_partial) {
            let mut here = Vec::new();
            match object {
                _ if !seen.insert(object.to_pointer()) => {}
                Value::Table(table) if !sandbox.is_sealed(&table) => {
                    for entry in table.pairs::<Value, Value>().take(MOST_REACHED) {
                        let (key, _) = entry?;
                        pending.push(key.clone());
                        here.push(Read::Entry(table.clone(), key));
                    }
                    // That of the parameters is the host's, and no script can change it.
                    here.extend((table != sandbox.params).then(|| Read::Metatable(table.clone())));
                    here.extend([Read::Length(table.clone()), Read::Size(table)]);
                }
                Value::Function(function) if sandbox.has_defined(&function) => {
                    let names = super::bytecode::Prototype::of(&function);
                    let names = names
                        .captures
                        .iter()
                        .filter(|capture| !capture.name.starts_with(&sandbox.outline.prefix));
                    here.extend(
                        names.map(|capture| Read::Variable(function.clone(), capture.name.clone())),
                    );
                }
                Value::Function(function) => {
                    reads.is_partial = sandbox.built_in_name(&function).is_none()
                }
                other => reads.is_partial = other.is_table() || other.is_thread(),
            }
            for read in here {
                pending.push(reads.note(sandbox, read)?);
            }
            reads.is_partial |= reads.len() > MOST_REACHED;
        }
        Ok(reads)
    }

    pub fn note(&mut self, sandbox: &Sandbox, read: Read) -> mlua::Result<Value> {
        let value = read.value(sandbox)?;
        self.found.push((read, value.clone()));
        Ok(value)
    }

    pub fn len(&self) -> usize {
        self.found.len()
    }

    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// The read of this number, and what it gave.
    pub fn get(&self, number: usize) -> &(Read, Value) {
        &self.found[number]
    }

    /// The reads that now give another value, by their numbers.
    pub fn changes(&self, sandbox: &Sandbox) -> mlua::Result<Vec<(usize, Value)>> {
        let (mut changes, mut variables) = (Vec::new(), None::<(&Function, Table)>);
        for (number, (read, before)) in self.found.iter().enumerate() {
            let now = match read {
                Read::Variable(function, name) => {
                    let known = variables.take().filter(|(own, _)| *own == function);
                    let all =
                        known.map_or_else(|| sandbox.upvalues(function), |(_, all)| Ok(all))?;
                    variables.insert((function, all)).1.raw_get(&**name)?
                }
                other => other.value(sandbox)?,
            };
            if !is_same(before, &now) {
                changes.push((number, now));
            }
        }
        Ok(changes)
    }

    pub fn accept(&mut self, changes: Vec<(usize, Value)>) {
        changes.into_iter().for_each(|(number, now)| self.found[number].1 = now);
    }
}

/// Lua's own equality takes 1 for 1.0 and 0.0 for -0.0, and NaN for nothing.
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.to_bits() == b.to_bits(),
        _ => std::mem::discriminant(a) == std::mem::discriminant(b) && a == b,
    }
}
