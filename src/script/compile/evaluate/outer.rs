//! What was there before the rule was called. All of it is read here, and each read is noted.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::tables::{Key, Place};
use super::value::{Atom, Closure, NIL, Upvalue, Value, nth};
use super::{Evaluator, Step};
use crate::rule::ir::{Range, Span};
use crate::script::compile::bytecode::Prototype;
use crate::script::compile::inputs::{Binding, Inputs, Seen};
use crate::script::compile::reads::{Read, Reads};
use crate::script::compile::refusal::Reason;

/// With more cases than this, a lookup first finds out which keys the table has.
const MOST_CASES_TRIED: u64 = 4096;

/// What is asked of an outer object.
#[derive(PartialEq, Eq, Hash)]
enum Question {
    Entry(Key),
    Variable(Arc<str>),
    Length,
    Metatable,
}

pub(super) struct Outer<'a> {
    inputs: &'a Inputs,
    pub reads: Reads,
    pub bindings: Vec<Binding>,
    /// Of the formula's inputs.
    pub values: Vec<u64>,
    objects: Vec<mlua::Value>,
    /// By address.
    atoms: FxHashMap<usize, Atom>,
    closures: FxHashMap<usize, Rc<Closure>>,
    answers: FxHashMap<(usize, Question), Value>,
    keys: FxHashMap<usize, Rc<[Key]>>,
}

impl<'a> Outer<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        let (reads, bindings, values, objects, atoms, closures, answers, keys) = Default::default();
        Outer { inputs, reads, bindings, values, objects, atoms, closures, answers, keys }
    }
}

impl Evaluator<'_> {
    fn or_refuse<T>(&self, result: mlua::Result<T>) -> Step<T> {
        result.or_else(|_| self.refuse(Reason::OutOfMemory))
    }

    pub(super) fn import(&mut self, value: mlua::Value) -> Step<Atom> {
        let (sandbox, address, place) =
            (&self.function.sandbox, value.to_pointer().addr(), self.outer.objects.len());
        let atom = match &value {
            mlua::Value::Nil => return Ok(Atom::Nil),
            mlua::Value::Boolean(flag) => return Ok(Atom::Bool(*flag)),
            mlua::Value::Integer(number) => return Ok(Atom::Int(self.builder.int(*number))),
            mlua::Value::Number(number) => return Ok(Atom::Float(self.builder.float(*number))),
            mlua::Value::String(text) => return Ok(Atom::Text(text.as_bytes()[..].into())),
            _ if let Some(known) = self.outer.atoms.get(&address) => return Ok(known.clone()),
            mlua::Value::Table(table)
                if let Some((_, plain)) =
                    self.function.grid.as_ref().filter(|(grid, _)| grid == table) =>
            {
                return self.import(mlua::Value::Table(plain.clone()));
            }
            mlua::Value::Table(table) if sandbox.is_sealed(table) => {
                return self.refuse(Reason::Unknown("uses `grid`, or another cell".into()));
            }
            mlua::Value::Table(_) => Atom::OuterTable(place),
            mlua::Value::Function(function) => sandbox
                .built_in_name(function)
                .map_or(Atom::OuterFunction(place), |name| Atom::BuiltIn(name.into())),
            _ => return self.refuse(Reason::Coroutine),
        };
        self.outer.objects.push(value);
        self.outer.atoms.insert(address, atom.clone());
        Ok(atom)
    }

    /// A constant as a value of Lua's; `None` if it is nothing that Lua has.
    pub(super) fn export(&self, atom: &Atom) -> Step<Option<mlua::Value>> {
        Ok(match *atom {
            Atom::Nil => Some(mlua::Value::Nil),
            Atom::Bool(flag) => Some(mlua::Value::Boolean(flag)),
            Atom::Int(id) => self.builder.whole(id).map(mlua::Value::Integer),
            Atom::Float(id) => {
                self.builder.constant(id).map(|bits| mlua::Value::Number(f64::from_bits(bits)))
            }
            Atom::Text(ref text) => Some(mlua::Value::String(
                self.or_refuse(self.function.sandbox.lua.create_string(text))?,
            )),
            Atom::OuterTable(table) => Some(self.outer.objects[table].clone()),
            _ => None,
        })
    }

    fn lua_table(&self, table: usize) -> mlua::Table {
        self.outer.objects[table].as_table().expect("it was a table when it was read").clone()
    }

    fn lua_function(&self, function: usize) -> mlua::Function {
        self.outer.objects[function]
            .as_function()
            .expect("it was a function when it was read")
            .clone()
    }

    pub(super) fn is_params(&self, atom: &Atom) -> bool {
        matches!(*atom, Atom::OuterTable(table) if self.outer.objects[table].to_pointer() == self.function.sandbox.params.to_pointer())
    }

    fn ask(
        &mut self,
        object: usize,
        question: Question,
        read: impl FnOnce(&mut Self) -> Step<Option<Read>>,
    ) -> Step<Value> {
        let question = (object, question);
        if let Some(known) = self.outer.answers.get(&question) {
            return Ok(known.clone());
        }
        let Some(read) = read(self)? else { return Ok(NIL) };
        let seen = self.outer.inputs.at(&read);
        let found = self.outer.reads.note(&self.function.sandbox, read);
        let found = self.or_refuse(found)?;
        let value = match seen.and_then(|seen| Some((seen, seen.encoded(&found)?))) {
            Some((seen, values)) => self.input(seen, values),
            None => self.import(found)?.into(),
        };
        self.outer.answers.insert(question, value.clone());
        Ok(value)
    }

    /// The value that was just read, as inputs of the formula.
    fn input(&mut self, seen: Seen, values: [u64; 3]) -> Value {
        let first = self.outer.values.len() as u32;
        self.outer.bindings.push(Binding {
            read: self.outer.reads.len() - 1,
            first: first as usize,
            seen,
        });
        self.outer.values.extend(values);
        let ints = seen.ints.map(|span| Atom::Int(self.builder.input(first + 1, Range::Int(span))));
        let floats = seen
            .floats
            .map(|interval| Atom::Float(self.builder.input(first + 2, Range::Float(interval))));
        let flags = [false, true].map(|flag| seen.flags.then_some(Atom::Bool(flag)));
        let atoms = Vec::from_iter([ints, floats].into_iter().chain(flags).flatten());
        let which = self.builder.input(first, Range::Int(Span::new(0, atoms.len() as i64 - 1)));
        self.one_by_one(which, &atoms)
    }

    pub(super) fn outer_variable(&mut self, function: usize, name: &Arc<str>) -> Step<Value> {
        self.ask(function, Question::Variable(name.clone()), |this| {
            Ok(Some(Read::Variable(this.lua_function(function), name.clone())))
        })
    }

    pub(super) fn outer_length(&mut self, table: usize) -> Step<Value> {
        self.ask(table, Question::Length, |this| Ok(Some(Read::Length(this.lua_table(table)))))
    }

    pub(super) fn outer_metatable(&mut self, table: usize) -> Step<Value> {
        match self.is_params(&Atom::OuterTable(table)) {
            true => Ok(NIL),
            false => self.ask(table, Question::Metatable, |this| {
                Ok(Some(Read::Metatable(this.lua_table(table))))
            }),
        }
    }

    /// No script can put another in its place.
    pub(super) fn string_metatable(&mut self) -> Step<Value> {
        let metatable = self.function.sandbox.lua.type_metatable::<mlua::LuaString>();
        self.import(metatable.map_or(mlua::Value::Nil, mlua::Value::Table)).map(Value::from)
    }

    pub(super) fn outer_entry(&mut self, table: usize, key: &Key) -> Step<Value> {
        self.ask(table, Question::Entry(key.clone()), |this| {
            let key = this.key_as_atom(key);
            Ok(this.export(&key)?.map(|key| Read::Entry(this.lua_table(table), key)))
        })
    }

    /// In order. With the same size and the same entries, a table has the same keys.
    pub(super) fn outer_keys(&mut self, table: usize) -> Step<Rc<[Key]>> {
        if let Some(known) = self.outer.keys.get(&table) {
            return Ok(Rc::clone(known));
        }
        let noted =
            self.outer.reads.note(&self.function.sandbox, Read::Size(self.lua_table(table)));
        self.or_refuse(noted)?;
        let mut keys = Vec::new();
        for entry in self.lua_table(table).pairs::<mlua::Value, mlua::Value>() {
            self.spend(4)?;
            let key = self.import(self.or_refuse(entry)?.0)?;
            self.at_place(&key, |this, place| {
                keys.extend(this.fixed_key(place));
                Ok(())
            })?;
        }
        keys.sort_unstable();
        keys.iter().try_for_each(|key| self.outer_entry(table, key).map(drop))?;
        Ok(Rc::clone(self.outer.keys.entry(table).or_insert(keys.into())))
    }

    fn fixed_key(&self, place: Place) -> Option<Key> {
        match place {
            Place::Int(id) => self.builder.whole(id).map(Key::Int),
            Place::Fixed(key) => Some(key),
            Place::Fraction | Place::Nowhere => None,
        }
    }

    /// `table` is an outer table, or a pick of them.
    pub(super) fn outer_index(&mut self, table: &Atom, key: &Atom) -> Step<Value> {
        let &Atom::OuterTable(single) = table else {
            if self.cases_of(&[table, key]).is_some() {
                return self.entry_by_cases(table, key);
            }
            return self
                .each_case(&table.clone().into(), |this, table| this.outer_index(table, key));
        };
        if let Atom::Pick(..) = key {
            return self.entry_by_cases(table, key);
        }
        self.at_place(key, |this, place| match place {
            Place::Int(key) if this.builder.whole(key).is_none() => {
                let span = this.builder.span(key);
                if span.count() <= MOST_CASES_TRIED {
                    return this.entry_by_cases(table, &Atom::Int(key));
                }
                let mut entries = Vec::new();
                for own in this.outer_keys(single)?.iter() {
                    if let Key::Int(number) = *own
                        && span.contains(number)
                    {
                        entries.push((number, this.outer_entry(single, own)?));
                    }
                }
                this.among(key, &entries)
            }
            Place::Fraction
                if this.outer_keys(single)?.iter().any(|key| matches!(key, Key::Float(_))) =>
            {
                this.refuse_fraction()
            }
            place => this.fixed_key(place).map_or(Ok(NIL), |key| this.outer_entry(single, &key)),
        })
    }

    fn entry_by_cases(&mut self, table: &Atom, key: &Atom) -> Step<Value> {
        let found = self.tabulate(&[table, key], |this, pair| {
            Ok(Some(vec![this.outer_index(&pair[0], &pair[1])?]))
        })?;
        Ok(nth(&found, 0))
    }

    pub(super) fn refuse_change<T>(&self, table: &Atom, key: &Value) -> Step<T> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        self.refuse(match (table, key) {
            (&Atom::OuterTable(table), Value::One(Atom::Text(name)))
                if self.lua_table(table) == self.function.sandbox.globals =>
            {
                Reason::ChangesGlobal(text(name))
            }
            _ => Reason::ChangesTable(text(&self.written)),
        })
    }

    pub(super) fn closure_of(&mut self, function: usize) -> Step<Rc<Closure>> {
        if let Some(known) = self.outer.closures.get(&function) {
            return Ok(Rc::clone(known));
        }
        let (sandbox, in_lua) = (&self.function.sandbox, self.lua_function(function));
        if !sandbox.has_defined(&in_lua) {
            return self.refuse(Reason::Unknown(
                "calls an iterator or a coroutine that was made outside it".into(),
            ));
        }
        let prototype = Prototype::of(&in_lua);
        // The sandbox's additions do nothing here: the fuel never ends, and every variable is new.
        let upvalue = |name: &str| match name.strip_prefix(&sandbox.outline.prefix) {
            None => Upvalue::Outer(function),
            Some(own @ ("new" | "write" | "assign" | "assign_global" | "power")) => {
                Upvalue::Fixed(Atom::BuiltIn(format!("sandbox.{own}").into()))
            }
            Some(_) => Upvalue::Fixed(Atom::Int(self.builder.int(1))),
        };
        let upvalues =
            prototype.captures.iter().map(|capture| &*capture.name).map(upvalue).collect();
        let closure = Closure { number: self.fresh_number(), prototype, upvalues, is_model: false };
        Ok(Rc::clone(self.outer.closures.entry(function).or_insert(Rc::new(closure))))
    }
}
