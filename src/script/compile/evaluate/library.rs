//! Lua's library. A function is done here, or by its model in models.lua, or for each of a few
//! cases by Lua itself.

use std::cmp::Ordering;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use mlua::{Lua, MultiValue};
use rustc_hash::FxHashMap;

use super::guard::Guard;
use super::tables::Key;
use super::value::{ABSENT, Atom, Closure, NIL, Upvalue, Value, nth};
use super::world::Join;
use super::{Evaluator, Step, Stop};
use crate::rule::ir::{Binary, Span};
use crate::script::compile::bytecode::{Operator, Prototype};
use crate::script::compile::refusal::Reason;

/// What one call of a string function may take of the script's steps.
const STEPS_IN_LUA: f64 = 100_000.0;

static MODELS: LazyLock<FxHashMap<&str, Arc<Prototype>>> = LazyLock::new(|| {
    let (source, lua) = (include_str!("models.lua"), Lua::new());
    let chunk = Prototype::of(&lua.load(source).into_function().expect("the models are Lua"));
    let named = |model: &Arc<Prototype>| {
        let (name, _) =
            source.lines().nth(model.first_line - 1)?.strip_prefix("function ")?.split_once('(')?;
        Some((name, Arc::clone(model)))
    };
    chunk.children.iter().filter_map(named).collect()
});

impl Evaluator<'_> {
    pub(super) fn call_built_in(&mut self, name: &str, arguments: &[Value]) -> Step<Vec<Value>> {
        let [first, second, third] = [0, 1, 2].map(|place| nth(arguments, place));
        let result = match name {
            "sandbox.new" => first,
            "sandbox.write" | "written" => {
                if let Value::One(Atom::Text(name)) = second {
                    self.written = name;
                }
                first
            }
            "sandbox.assign" | "sandbox.assign_global" => NIL,
            "sandbox.power" => self.arithmetic(Operator::Pow, &first, &second)?,
            "type" => self.each_member(&first, |this, atom| {
                if *atom == Atom::Absent {
                    this.fail()
                } else {
                    Ok(Value::from(Atom::text(atom.type_name())))
                }
            })?,
            "select" => return self.select(&first, arguments.get(1..).unwrap_or_default()),
            "error" => return self.error(&first, &second),
            "pcall" => return self.protected_call(&first, arguments.get(1..).unwrap_or_default()),
            "rawequal" => {
                self.require_given(&second)?;
                let are_equal = self.each_pair(&first, &second, Self::raw_equal)?;
                self.boolean(are_equal)
            }
            "rawget" => self.each_member(&first, |this, table| this.raw_index(table, &second))?,
            "rawlen" => self.each_member(&first, Self::raw_length)?,
            "rawset" => {
                let value = self.or_nil(third);
                self.raw_assign(&first, &second, &value).map(|()| first)?
            }
            _ => return self.call_for_models(name, arguments),
        };
        Ok(vec![result])
    }

    /// What only the models call, and then the rest of the library.
    fn call_for_models(&mut self, name: &str, arguments: &[Value]) -> Step<Vec<Value>> {
        let [first, second] = [0, 1].map(|place| nth(arguments, place));
        let result = match name {
            "fail" => return self.fail(),
            "give_up" => return self.refuse(Reason::Unknown(text_of(&first))),
            "skip" => Atom::Skip.into(),
            "not_skipped" => self.each_member(&first, |_, atom| {
                if *atom == Atom::Skip { Err(Stop::NoCells) } else { Ok(Value::from(atom.clone())) }
            })?,
            "number" => self.numeric(&first)?,
            "whole" => Atom::Int(self.as_whole(&first)?).into(),
            "is_cell" => {
                let is_cell = self.whose(&first, |atom| *atom == Atom::Cell);
                self.boolean(is_cell)
            }
            "metatable_of" => self.each_case(&first, Self::metatable)?,
            "set_metatable" => self
                .each_case(&first, |this, table| this.set_metatable(table, &second))
                .map(|()| first)?,
            "keys_of" => self.each_case(&first, Self::keys)?,
            "nth_offset" => return self.nth_offset(&first),
            "sorted_ints" => self.each_member(&first, Self::sort_ints)?,
            "string.format" | "as_text" => return self.format(name, arguments),
            _ if let Some(prototype) = MODELS.get(name) => {
                let upvalues = vec![Upvalue::Fixed(Atom::BuiltIn("".into()))];
                let model = Closure {
                    number: 0,
                    prototype: Arc::clone(prototype),
                    upvalues,
                    is_model: true,
                };
                return self.call_closure(&Rc::new(model), arguments);
            }
            _ if let Some(method) = name.strip_prefix("cell.") => {
                return self.cell_method(method, arguments);
            }
            _ if let Some(result) =
                name.strip_prefix("math.").and_then(|name| self.math(name, arguments)) =>
            {
                result?
            }
            "tonumber"
                if first.members().all(|(_, atom)| atom.number().is_some()) && second == ABSENT =>
            {
                first
            }
            "string.gmatch" | "utf8.codes" => return self.refuse(Reason::BuildsText),
            _ if name == "tonumber" || name.starts_with("string.") || name.starts_with("utf8.") => {
                return self.each_list(arguments, &[], &mut |this, atoms| this.in_lua(name, atoms));
            }
            "print" | "warn" => return self.refuse(Reason::Prints(name.into())),
            _ if name.starts_with("math.random") => {
                return self.refuse(Reason::SharedRandom(name.into()));
            }
            _ if name.starts_with("coroutine.") => return self.refuse(Reason::Coroutine),
            _ => return self.refuse(Reason::Unknown(format!("calls `{name}`"))),
        };
        Ok(vec![result])
    }

    fn require_given(&mut self, argument: &Value) -> Step<()> {
        let is_given = self.whose(argument, |atom| *atom != Atom::Absent);
        self.require(is_given)
    }

    /// Does `action` for each combination of members, each up to its first that is absent.
    fn each_list(
        &mut self,
        values: &[Value],
        before: &[&Atom],
        action: &mut impl FnMut(&mut Self, &[&Atom]) -> Step<Vec<Value>>,
    ) -> Step<Vec<Value>> {
        self.each_member(&nth(values, 0), |this, atom| match atom {
            Atom::Absent => action(this, before),
            _ => this
                .deeper(|this| this.each_list(&values[1..], &[before, &[atom]].concat(), action)),
        })
    }

    /// Has Lua call a function that changes nothing, for each case of its arguments.
    pub(super) fn in_lua(&mut self, name: &str, arguments: &[&Atom]) -> Step<Vec<Value>> {
        let sandbox = &self.function.sandbox;
        let is_plain = |atom: &&Atom| !matches!(atom.type_name(), "table" | "function");
        let Some(function) = sandbox
            .built_in(name)
            .filter(|_| arguments.iter().all(is_plain) && self.can_spell(arguments))
        else {
            return self.refuse(Reason::BuildsText);
        };
        self.tabulate(arguments, |this, constants| {
            let constants = constants.iter().map(|atom| Ok(this.export(atom)?.unwrap_or_default()));
            let constants: MultiValue = constants.collect::<Step<_>>()?;
            sandbox.start_probing(STEPS_IN_LUA, this.cancel);
            let results = match sandbox.call_for_all(function, constants) {
                Ok(results) => results,
                Err(failure) if sandbox.was_stopped(&failure) => {
                    return this.refuse(Reason::TooLong);
                }
                Err(_) => return Ok(None),
            };
            let bytes: usize =
                results.iter().filter_map(|value| Some(value.as_string()?.as_bytes().len())).sum();
            this.spend(20 + bytes / 16 + sandbox.take_steps() as usize)?;
            results
                .into_iter()
                .map(|value| this.import(value).map(Value::from))
                .collect::<Step<_>>()
                .map(Some)
        })
    }

    /// The message for an error need not be known, so long as making it cannot fail.
    fn format(&mut self, name: &str, arguments: &[Value]) -> Step<Vec<Value>> {
        self.each_list(arguments, &[], &mut |this, atoms| {
            let name = if name == "as_text" { "tostring" } else { name };
            if this.can_spell(atoms) {
                return this.in_lua(name, atoms);
            }
            // Whether it fails depends only on the types, and on whether a float is whole.
            let sample = |(place, atom): (usize, &&Atom)| match atom {
                Atom::Text(_) => Some(Atom::clone(atom)),
                _ if place == 0 && name != "tostring" => None,
                Atom::Int(_) => Some(Atom::Int(this.builder.int(1))),
                Atom::Float(_) => Some(Atom::Float(this.builder.float(0.5))),
                _ => Some(if atom.type_name() == "string" {
                    Atom::text("")
                } else {
                    Atom::clone(atom)
                }),
            };
            let samples: Option<Vec<Atom>> = atoms.iter().enumerate().map(sample).collect();
            match samples.map(|samples| this.in_lua(name, &Vec::from_iter(&samples))) {
                Some(Ok(_)) => Ok(vec![Atom::UnknownText.into()]),
                _ => this.refuse(Reason::BuildsText),
            }
        })
    }

    fn select(&mut self, which: &Value, values: &[Value]) -> Step<Vec<Value>> {
        let mut count = self.builder.int(0);
        for value in values {
            let is_there = self.whose(value, |atom| *atom != Atom::Absent);
            let test = self.node(is_there);
            let one = self.builder.one_if(test);
            count = self.builder.binary(Binary::Add, count, one);
        }
        self.each_case(which, |this, which| {
            if matches!(which, Atom::Text(text) if text.starts_with(b"#")) {
                return Ok(vec![Atom::Int(count).into()]);
            }
            let first = this.whole(which)?;
            let is_from_the_end = this.test_by(Binary::Less, first, 0);
            let skipped = this.fork(is_from_the_end, |this, is_from_the_end| {
                Ok(if is_from_the_end {
                    this.builder.binary(Binary::Add, count, first)
                } else {
                    this.builder.by_int(Binary::Sub, first, 1)
                })
            })?;
            let is_valid = this.is_in(skipped, Span::new(0, i64::MAX));
            this.require(is_valid)?;
            let skipped = this.builder.by_int(Binary::Min, skipped, values.len() as i64);
            let skipped =
                Atom::Int(this.builder.assume(skipped, Span::new(0, values.len() as i64)));
            this.tabulate(&[&skipped], |this, skipped| {
                Ok(skipped[0]
                    .number()
                    .and_then(|id| this.builder.whole(id))
                    .map(|skipped| values[skipped as usize..].to_vec()))
            })
        })
    }

    fn error<T>(&mut self, error: &Value, level: &Value) -> Step<T> {
        let is_bare = *level == self.int(0);
        if self.caught.is_none() {
            return self.fail();
        }
        self.unless_nil(level, |this, level| {
            level.map_or(Ok(()), |level| this.as_whole(level).map(drop))
        })?;
        let error = self.or_nil(error.clone());
        let placed = |_: &mut Self, atom: &Atom| {
            Ok(Value::from(if atom.type_name() == "string" && !is_bare {
                Atom::UnknownText
            } else {
                atom.clone()
            }))
        };
        let error = self.each_member(&error, placed)?;
        self.raise(error)
    }

    fn protected_call(&mut self, function: &Value, arguments: &[Value]) -> Step<Vec<Value>> {
        self.require_given(function)?;
        let outer = self.caught.replace(Vec::new());
        let results = self.call(function, arguments.to_vec());
        let caught = std::mem::replace(&mut self.caught, outer).unwrap_or_default();
        let mut results = match results {
            Err(Stop::NoCells) => None,
            results => Some([vec![Atom::Bool(true).into()], results?].concat()),
        };
        for (world, error) in caught.into_iter().rev() {
            let failed = vec![Atom::Bool(false).into(), error];
            results = Some(match results {
                Some(results) => {
                    let choice = self.join_world(&world);
                    Join::join(self, &choice, &failed, &results)
                }
                None => {
                    self.world = world;
                    failed
                }
            });
        }
        results.ok_or(Stop::NoCells)
    }

    fn set_metatable(&mut self, table: &Atom, metatable: &Value) -> Step<()> {
        match *table {
            Atom::Table(number) => self.world.table_mut(number).metatable = self.trimmed(metatable),
            Atom::OuterTable(_) => return self.refuse(Reason::ChangesTable("setmetatable".into())),
            _ => return self.fail(),
        }
        Ok(())
    }

    /// A list of the keys that `table` may have, in the sandbox's order. For the cells whose table
    /// lacks a key, a skip stands in its place.
    fn keys(&mut self, table: &Atom) -> Step<Value> {
        let mut entries: Vec<(Key, Guard)> = match *table {
            Atom::Table(number) => self
                .entries(number)?
                .into_iter()
                .map(|(key, value)| (key, self.whose(&value, |atom| !atom.is_nil())))
                .collect(),
            Atom::OuterTable(table) => {
                self.outer_keys(table)?.iter().map(|key| (key.clone(), Guard::ALWAYS)).collect()
            }
            _ => return self.fail(),
        };
        if entries.iter().any(|(key, _)| matches!(key, Key::OuterTable(_))) {
            return self.refuse(Reason::Unknown("walks a table whose keys are tables".into()));
        }
        entries.sort_by(|(a, _), (b, _)| match (a, b) {
            (Key::Float(a), Key::Float(b)) => f64::from_bits(*a).total_cmp(&f64::from_bits(*b)),
            (Key::Int(a), Key::Float(b)) => {
                (*a as f64).total_cmp(&f64::from_bits(*b)).then(Ordering::Less)
            }
            (Key::Float(a), Key::Int(b)) => {
                f64::from_bits(*a).total_cmp(&(*b as f64)).then(Ordering::Greater)
            }
            _ => a.cmp(b),
        });
        let item = |(key, is_there): &(Key, Guard)| {
            let key = self.key_as_atom(key).into();
            self.either(*is_there, &key, &Atom::Skip.into())
        };
        let list = entries.iter().map(item).collect();
        Ok(self.new_table(list))
    }

    /// Sorts a list of integers by a network of minima and maxima, and says whether it was one.
    fn sort_ints(&mut self, table: &Atom) -> Step<Value> {
        let Atom::Table(number) = *table else { return Ok(NIL) };
        let table = Rc::clone(&self.world.tables[&number]);
        let as_int =
            |item: &Value| if let Value::One(Atom::Int(id)) = *item { Some(id) } else { None };
        let Some(mut items) = table
            .list
            .iter()
            .map(as_int)
            .collect::<Option<Vec<_>>>()
            .filter(|_| table.entries.is_empty() && table.metatable == NIL)
        else {
            return Ok(NIL);
        };
        // What lies past a shorter list's end must stay there.
        let (length, highest) = (
            self.known(table.length),
            items.iter().map(|&item| self.builder.span(item).high).max(),
        );
        for (item, at) in items.iter_mut().zip(1..) {
            let (is_past, highest) = (
                self.builder.by_int(Binary::Less, length, at),
                self.builder.int(highest.unwrap_or(0)),
            );
            *item = self.builder.select(is_past, highest, *item);
        }
        for (a, b) in merge_exchanges(items.len()) {
            self.spend(2)?;
            [items[a], items[b]] =
                [Binary::Min, Binary::Max].map(|op| self.builder.binary(op, items[a], items[b]));
        }
        self.world.table_mut(number).list =
            items.into_iter().map(|item| Atom::Int(item).into()).collect();
        Ok(Atom::Bool(true).into())
    }
}

fn text_of(value: &Value) -> String {
    if let Value::One(Atom::Text(text)) = value {
        String::from_utf8_lossy(text).into()
    } else {
        String::new()
    }
}

/// The pairs of places that Batcher's odd-even merge sort puts in order, one after another.
fn merge_exchanges(count: usize) -> impl Iterator<Item = (usize, usize)> {
    let runs = (0..).map(|doubling| 1 << doubling).take_while(move |&run| run < count);
    let rounds =
        runs.flat_map(|run: usize| (0..=run.ilog2()).map(move |halving| (run, run >> halving)));
    rounds.flat_map(move |(run, gap)| {
        let is_paired = move |&at: &usize| {
            at >= gap % run
                && (at - gap % run) / gap % 2 == 0
                && at / (2 * run) == (at + gap) / (2 * run)
        };
        (0..count - gap).filter(is_paired).map(move |at| (at, at + gap))
    })
}
