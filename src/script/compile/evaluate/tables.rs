//! Tables, without their metamethods.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::guard::Guard;
use super::value::{Atom, NIL, Value, nth};
use super::world::World;
use super::{Evaluator, Step};
use crate::rule::ir::{Binary, Id, Span};
use crate::script::compile::refusal::Reason;

/// The most keys that one write may go to, depending on the cell.
pub(in crate::script::compile) const MOST_KEYS: u64 = 1024;

/// A key that is the same for all cells.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Key {
    Int(i64),
    /// The bits of a float that is not whole.
    Float(u64),
    Text(Arc<[u8]>),
    Bool(bool),
    /// Tables of the rule's own, and outer ones.
    Table(u32),
    OuterTable(usize),
}

/// A table that the rule has made.
#[derive(Clone)]
pub(super) struct Table {
    /// The keys from 1 to `length`, none of which is nil. `length` may depend on the cell, and
    /// later items mean nothing. A write that might break this moves them all to `entries`.
    pub list: Vec<Value>,
    pub length: Id,
    pub entries: BTreeMap<Key, Value>,
    pub metatable: Value,
}

impl Table {
    fn has_loose_items(&self) -> bool {
        self.entries.range(Key::Int(1)..=Key::Int(i64::MAX)).next().is_some()
    }
}

impl World {
    pub fn table_mut(&mut self, number: u32) -> &mut Table {
        Rc::make_mut(Rc::make_mut(&mut self.tables).get_mut(&number).expect("no table is dropped"))
    }
}

/// A key for the present cells.
pub(super) enum Place {
    Int(Id),
    Fixed(Key),
    /// A float that is not whole, and depends on the cell.
    Fraction,
    /// Nil or NaN.
    Nowhere,
}

impl Evaluator<'_> {
    pub(super) fn new_table(&mut self, list: Vec<Value>) -> Value {
        let (number, length) = (self.fresh_number(), self.builder.int(list.len() as i64));
        self.steps += self.world.tables.len() / 16;
        let table = Table { list, length, entries: BTreeMap::new(), metatable: NIL };
        Rc::make_mut(&mut self.world.tables).insert(number, Rc::new(table));
        Atom::Table(number).into()
    }

    pub(super) fn metatable(&mut self, atom: &Atom) -> Step<Value> {
        match *atom {
            Atom::Table(number) => Ok(self.world.tables[&number].metatable.clone()),
            Atom::OuterTable(table) => self.outer_metatable(table),
            _ if atom.type_name() == "string" => self.string_metatable(),
            _ => Ok(NIL),
        }
    }

    pub(super) fn is_plain_table(&mut self, atom: &Atom) -> Step<bool> {
        match atom {
            Atom::Pick(_, choices) => {
                choices.iter().try_fold(true, |all, table| Ok(all && self.is_plain_table(table)?))
            }
            Atom::Table(_) | Atom::OuterTable(_) => {
                Ok(!self.is_params(atom) && self.metatable(atom)? == NIL)
            }
            _ => Ok(false),
        }
    }

    pub(super) fn at_place<T: super::world::Join>(
        &mut self,
        key: &Atom,
        mut action: impl FnMut(&mut Self, Place) -> Step<T>,
    ) -> Step<T> {
        let place = match *key {
            Atom::Int(id) => Place::Int(id),
            Atom::Float(id) => {
                let (is_whole, whole) = self.float_as_int(id);
                return self.fork(is_whole, |this, is_whole| {
                    let place = match this.builder.constant(id) {
                        _ if is_whole => Place::Int(whole),
                        Some(bits) if f64::from_bits(bits).is_nan() => Place::Nowhere,
                        Some(bits) => Place::Fixed(Key::Float(bits)),
                        None => Place::Fraction,
                    };
                    action(this, place)
                });
            }
            Atom::Text(ref text) => Place::Fixed(Key::Text(text.clone())),
            Atom::Bool(flag) => Place::Fixed(Key::Bool(flag)),
            Atom::Table(number) => Place::Fixed(Key::Table(number)),
            Atom::OuterTable(table) => Place::Fixed(Key::OuterTable(table)),
            Atom::Nil | Atom::Absent | Atom::Skip => Place::Nowhere,
            Atom::UnknownText => return self.refuse(Reason::BuildsText),
            _ => {
                return self.refuse(Reason::Unknown("uses a function or the cell as a key".into()));
            }
        };
        action(self, place)
    }

    pub(super) fn key_as_atom(&mut self, key: &Key) -> Atom {
        match *key {
            Key::Int(number) => Atom::Int(self.builder.int(number)),
            Key::Float(bits) => Atom::Float(self.builder.float(f64::from_bits(bits))),
            Key::Text(ref text) => Atom::Text(text.clone()),
            Key::Bool(flag) => Atom::Bool(flag),
            Key::Table(number) => Atom::Table(number),
            Key::OuterTable(table) => Atom::OuterTable(table),
        }
    }

    pub(super) fn raw_index(&mut self, table: &Atom, key: &Value) -> Step<Value> {
        let number = match *table {
            Atom::Table(number) => number,
            Atom::OuterTable(_) | Atom::Pick(..) if table.type_name() == "table" => {
                return self.each_member(key, |this, key| this.outer_index(table, key));
            }
            _ => return self.fail(),
        };
        let table = Rc::clone(&self.world.tables[&number]);
        self.each_case(key, |this, key| {
            this.at_place(key, |this, place| match place {
                Place::Int(key) => this.item(&table, key),
                Place::Fixed(key) => Ok(table.entries.get(&key).cloned().unwrap_or(NIL)),
                Place::Fraction if table.entries.keys().any(|key| matches!(key, Key::Float(_))) => {
                    this.refuse_fraction()
                }
                Place::Fraction | Place::Nowhere => Ok(NIL),
            })
        })
    }

    pub(super) fn refuse_fraction<T>(&self) -> Step<T> {
        self.refuse(Reason::Unknown("uses a computed fraction as a key".into()))
    }

    fn is_listed(&mut self, table: &Table, key: Id) -> Guard {
        let length = self.known(table.length);
        let (is_past, is_in_list) = (
            self.test(Binary::Less, length, key),
            self.is_in(key, Span::new(1, table.list.len().max(1) as i64)),
        );
        self.guards.choose(
            is_past,
            Guard::NEVER,
            if table.list.is_empty() { Guard::NEVER } else { is_in_list },
        )
    }

    fn item(&mut self, table: &Table, key: Id) -> Step<Value> {
        let is_listed = self.is_listed(table, key);
        self.fork(is_listed, |this, is_listed| {
            let key = this.known(key);
            let span = this.builder.span(key);
            if let Some(span) =
                span.meet(Span::new(1, table.list.len() as i64)).filter(|_| is_listed)
            {
                let index = this.builder.by_int(Binary::Sub, key, span.low);
                return Ok(this.pick(index, &table.list[span.low as usize - 1..span.high as usize]));
            }
            let entries = table.entries.range(Key::Int(span.low)..=Key::Int(span.high));
            let entries = Vec::from_iter(entries.filter_map(|(key, value)| {
                if let Key::Int(key) = key { Some((*key, value.clone())) } else { None }
            }));
            this.among(key, &entries)
        })
    }

    /// The value that goes with `key` among these, which are in order; nil if there is none.
    pub(super) fn among(&mut self, key: Id, entries: &[(i64, Value)]) -> Step<Value> {
        let (Some((first, _)), Some((last, _))) = (entries.first(), entries.last()) else {
            return Ok(NIL);
        };
        let span = Span::new(*first, *last);
        if span.count() > 8 * entries.len() as u64 {
            return entries.iter().try_fold(NIL, |found, (own, value)| {
                let test = self.test_by(Binary::Equal, key, *own);
                self.spend(4).map(|()| self.either(test, value, &found))
            });
        }
        let mut choices = vec![NIL; span.count() as usize];
        entries
            .iter()
            .for_each(|(own, value)| choices[own.abs_diff(span.low) as usize] = value.clone());
        let is_inside = self.is_in(key, span);
        self.fork(is_inside, |this, is_inside| {
            let key = this.builder.assume(key, span);
            let index = this.builder.by_int(Binary::Sub, key, span.low);
            Ok(if is_inside { this.pick(index, &choices) } else { NIL })
        })
    }

    pub(super) fn raw_assign(&mut self, table: &Value, key: &Value, value: &Value) -> Step<()> {
        self.each_case(table, |this, table| {
            let number = match *table {
                Atom::Table(number) => number,
                Atom::OuterTable(_) => return this.refuse_change(table, key),
                _ => return this.fail(),
            };
            this.steps +=
                this.world.tables.len() / 16 + this.world.tables[&number].entries.len() / 16;
            let value = this.trimmed(value);
            this.each_case(key, |this, key| {
                this.at_place(key, |this, place| match place {
                    Place::Int(key) => this.set_item(number, key, &value),
                    Place::Fixed(key) => this.set_entry(number, key, Guard::ALWAYS, &value),
                    Place::Fraction => this.refuse_fraction(),
                    Place::Nowhere => this.fail(),
                })
            })
        })
    }

    fn set_entry(&mut self, number: u32, key: Key, cells: Guard, value: &Value) -> Step<()> {
        let before = self.world.table_mut(number).entries.remove(&key).unwrap_or(NIL);
        let after = self.either(cells, value, &before);
        self.world.table_mut(number).entries.extend((after != NIL).then_some((key, after)));
        self.spend(1)
    }

    fn set_item(&mut self, number: u32, key: Id, value: &Value) -> Step<()> {
        let (table, span) = (Rc::clone(&self.world.tables[&number]), self.builder.span(key));
        let (length, is_listed) = (self.known(table.length), self.is_listed(&table, key));
        let longer = self.builder.by_int(Binary::Add, length, 1);
        let (is_last, is_next) =
            (self.test(Binary::Equal, key, length), self.test(Binary::Equal, key, longer));
        let [is_listed, is_last, is_next] =
            [is_listed, is_last, is_next].map(|test| self.decided(test));
        let appends = is_next == Some(true) && !table.has_loose_items();
        let (is_nil, is_something) = (*value == NIL, !value.may_be(Atom::is_nil));
        drop(table);
        if is_nil && is_listed == Some(true) && is_last == Some(true) {
            let shorter = self.builder.by_int(Binary::Sub, length, 1);
            self.world.table_mut(number).length =
                self.builder.assume(shorter, Span::new(0, i64::MAX));
            return Ok(());
        } else if span.count() > MOST_KEYS {
            return self.refuse(Reason::TooManyKeys);
        } else if is_something && (appends || is_listed == Some(true)) {
            let listed = self.world.tables[&number].list.len();
            for at in span.low.max(1)..=span.high.min(listed as i64 + i64::from(appends)) {
                let (test, before) = (
                    self.test_by(Binary::Equal, key, at),
                    self.world.tables[&number].list.get(at as usize - 1).cloned(),
                );
                let item = before.map_or(value.clone(), |before| self.either(test, value, &before));
                let list = &mut self.world.table_mut(number).list;
                list.resize(list.len().max(at as usize), NIL);
                list[at as usize - 1] = item;
            }
            self.world.table_mut(number).length =
                if appends { longer } else { self.world.tables[&number].length };
            return self.spend(span.count() as usize);
        } else if span.high >= 1 && !(is_nil && is_listed == Some(false)) {
            self.loosen(number)?;
        }
        (span.low..=span.high).try_for_each(|at| {
            let test = self.test_by(Binary::Equal, key, at);
            self.set_entry(number, Key::Int(at), test, value)
        })
    }

    /// Moves a table's list to its entries.
    fn loosen(&mut self, number: u32) -> Step<()> {
        let zero = self.builder.int(0);
        let table = self.world.table_mut(number);
        let (list, length) =
            (std::mem::take(&mut table.list), std::mem::replace(&mut table.length, zero));
        let length = self.known(length);
        list.iter().zip(1..).try_for_each(|(item, at)| {
            let is_past = self.test_by(Binary::Less, length, at);
            let is_there = self.guards.not(is_past);
            self.set_entry(number, Key::Int(at), is_there, item)
        })
    }

    /// Every key that a table of the rule's own may have, with its value.
    pub(super) fn entries(&mut self, number: u32) -> Step<BTreeMap<Key, Value>> {
        let tables = Rc::clone(&self.world.tables);
        self.loosen(number)?;
        Ok(std::mem::replace(&mut self.world.tables, tables)[&number].entries.clone())
    }

    pub(super) fn raw_length(&mut self, atom: &Atom) -> Step<Value> {
        match *atom {
            Atom::Text(ref text) => Ok(self.int(text.len() as i64)),
            Atom::UnknownText => self.refuse(Reason::BuildsText),
            Atom::OuterTable(table) => self.outer_length(table),
            Atom::Pick(..) => self
                .tabulate(&[atom], |this, one| Ok(Some(vec![this.raw_length(&one[0])?])))
                .map(|lengths| nth(&lengths, 0)),
            Atom::Table(number) if self.world.tables[&number].has_loose_items() => {
                self.loose_length(number)
            }
            Atom::Table(number) => Ok(Atom::Int(self.world.tables[&number].length).into()),
            Atom::Cell => Ok(self.int(0)),
            _ => self.fail(),
        }
    }

    fn loose_length(&mut self, number: u32) -> Step<Value> {
        let (mut length, mut before, mut has_gap) =
            (self.builder.int(0), (0, Guard::ALWAYS), Guard::NEVER);
        for (key, value) in self.entries(number)?.range(Key::Int(1)..=Key::Int(i64::MAX)) {
            let Key::Int(key) = *key else { continue };
            let is_there = self.whose(value, |atom| !atom.is_nil());
            let follows_a_gap = self.guards.choose(
                if before.0 == key - 1 { before.1 } else { Guard::NEVER },
                Guard::NEVER,
                is_there,
            );
            has_gap = self.guards.or(has_gap, follows_a_gap);
            has_gap = self.guards.for_storing(&mut self.builder, has_gap);
            let test = self.node(is_there);
            let one = self.builder.one_if(test);
            (length, before) = (self.builder.binary(Binary::Add, length, one), (key, is_there));
        }
        // Which border Lua finds in a list with gaps depends on how the table grew.
        if self.decided(has_gap) == Some(true) {
            return self.refuse(Reason::Unknown("takes the length of a list with gaps".into()));
        }
        let cells = self.guards.and(self.world.guard, has_gap);
        if cells != Guard::NEVER {
            self.builder.leave_a_gap();
            self.leave_to_interpreter(cells);
        }
        self.narrow(has_gap, false).map(|()| Atom::Int(length).into())
    }
}
