//! A value for each case of a small integer, as one value.

use rustc_hash::FxHashMap;

use super::guard::Guard;
use super::value::{Atom, Value, nth};
use super::{Evaluator, Step};
use crate::rule::ir::{Binary, Id, Op, Span, Varies};

/// The most entries of a table that is looked up by a cell's values.
pub(super) const MOST_CASES: u64 = 1 << 17;

/// The atoms that can share a member of a value.
#[derive(PartialEq, Eq, Hash)]
enum Class<'a> {
    Ints,
    Floats,
    Texts,
    OuterTables,
    Single(&'a Atom),
}

impl Evaluator<'_> {
    /// The choice at `index`, which counts from 0.
    pub(super) fn pick(&mut self, index: Id, choices: &[Value]) -> Value {
        let is_uniform = |atom: &Atom| {
            atom.number().is_none_or(|id| self.builder[id].varies <= Varies::ByGeneration)
        };
        let atom = |choice: &Value| match choice {
            Value::One(atom) if is_uniform(atom) && !matches!(atom, Atom::Pick(..)) => {
                Some(atom.clone())
            }
            _ => None,
        };
        if let Some(atoms) = choices.iter().map(atom).collect::<Option<Vec<Atom>>>() {
            return self.by_class(index, &atoms, |atom| match atom {
                Atom::Int(_) => Class::Ints,
                Atom::Float(_) => Class::Floats,
                Atom::Text(_) => Class::Texts,
                Atom::OuterTable(_) => Class::OuterTables,
                _ => Class::Single(atom),
            });
        }
        let mut picked = choices[0].clone();
        for (choice, at) in choices.iter().zip(0..).skip(1) {
            let test = self.test_by(Binary::Equal, index, at);
            picked = self.either(test, choice, &picked);
            if self.spend(4).is_err() {
                break;
            }
        }
        picked
    }

    /// The same, with a member for each different atom.
    pub(super) fn one_by_one(&mut self, index: Id, choices: &[Atom]) -> Value {
        self.by_class(index, choices, Class::Single)
    }

    fn by_class<'a>(
        &mut self,
        index: Id,
        choices: &'a [Atom],
        class_of: impl Fn(&'a Atom) -> Class<'a>,
    ) -> Value {
        self.steps += choices.len();
        let (mut numbers, mut classes) = (FxHashMap::default(), Vec::<Vec<usize>>::new());
        let mut class_at = Vec::new();
        for (at, choice) in choices.iter().enumerate() {
            let number = *numbers.entry(class_of(choice)).or_insert(classes.len());
            classes.resize_with(classes.len().max(number + 1), Vec::new);
            classes[number].push(at);
            class_at.push(number);
        }
        let is_run = |places: &[usize]| places[places.len() - 1] - places[0] + 1 == places.len();
        // The last needs no test, so that place goes to one whose test would be a lookup.
        classes.sort_by_key(|places| (!is_run(places), places.len()));
        let (mut members, mut rest, mut looked_up) = (Vec::new(), Guard::ALWAYS, None);
        for (order, places) in classes.iter().enumerate() {
            let test = match places[..] {
                _ if order + 1 == classes.len() => Guard::ALWAYS,
                [first, ..] if is_run(places) => {
                    self.is_in(index, Span::new(first as i64, (first + places.len() - 1) as i64))
                }
                _ => {
                    let class = *looked_up.get_or_insert_with(|| {
                        let entries = class_at
                            .iter()
                            .map(|&number| self.builder.int(number as i64))
                            .collect();
                        self.builder.add(Op::Lookup(index, entries))
                    });
                    self.test_by(Binary::Equal, class, class_at[places[0]] as i64)
                }
            };
            let first = &choices[places[0]];
            let own =
                |at: usize| if class_at[at] == class_at[places[0]] { &choices[at] } else { first };
            let atom = match first {
                _ if places.iter().all(|&at| choices[at] == *first) => first.clone(),
                Atom::Int(_) | Atom::Float(_) => {
                    let entries = (0..choices.len()).filter_map(|at| own(at).number()).collect();
                    first.with_number(self.builder.add(Op::Lookup(index, entries)))
                }
                _ => Atom::Pick(index, (0..choices.len()).map(|at| own(at).clone()).collect()),
            };
            members.push((self.guards.and(test, rest), atom));
            rest = self.guards.choose(test, Guard::NEVER, rest);
        }
        Value::of(members)
    }

    /// How many cases [`tabulate`](Self::tabulate) would go through; `None` if it cannot.
    pub(super) fn cases_of(&self, atoms: &[&Atom]) -> Option<u64> {
        let is_listable =
            |atom: &&Atom| !matches!(atom, Atom::Float(id) if self.builder.constant(*id).is_none());
        atoms.iter().all(is_listable).then_some(())?;
        let mut counts = axes(atoms).into_iter().map(|axis| self.builder.span(axis).count());
        counts.try_fold(1, u64::checked_mul).filter(|&cases| cases <= MOST_CASES)
    }

    /// What `function` gives for each case of `atoms`, of which there must be few enough. It is
    /// given constants, and gives `None` for an error.
    pub(super) fn tabulate(
        &mut self,
        atoms: &[&Atom],
        mut function: impl FnMut(&mut Self, &[Atom]) -> Step<Option<Vec<Value>>>,
    ) -> Step<Vec<Value>> {
        let (axes, mut index, mut rows) = (axes(atoms), self.builder.int(0), Vec::new());
        let spans = Vec::from_iter(axes.iter().map(|&axis| self.builder.span(axis)));
        for (&axis, span) in axes.iter().zip(&spans) {
            let before = self.builder.by_int(Binary::Mul, index, span.count() as i64);
            let own = self.builder.by_int(Binary::Sub, axis, span.low);
            index = self.builder.binary(Binary::Add, before, own);
        }
        for case in 0..spans.iter().map(|span| span.count()).product() {
            self.spend(4)?;
            let value_of = |id: Id| {
                let axis = axes.iter().position(|&axis| axis == id).unwrap_or(0);
                let faster: u64 = spans[axis + 1..].iter().map(|span| span.count()).product();
                spans[axis].low + (case / faster % spans[axis].count()) as i64
            };
            let constant = |atom: &&Atom| match atom {
                Atom::Int(id) => Atom::Int(self.builder.int(value_of(*id))),
                Atom::Pick(index, choices) => {
                    choices[(value_of(*index) as usize).min(choices.len() - 1)].clone()
                }
                other => Atom::clone(other),
            };
            let constants = Vec::from_iter(atoms.iter().map(constant));
            rows.push(function(self, &constants)?);
        }
        self.columns(index, &rows)
    }

    /// The row at `index`, which is an error where there is none.
    pub(super) fn columns(&mut self, index: Id, rows: &[Option<Vec<Value>>]) -> Step<Vec<Value>> {
        let Some(any) = rows.iter().flatten().next() else { return self.fail() };
        if rows.len() == 1 {
            return Ok(any.clone());
        }
        let works = self
            .one_by_one(index, &Vec::from_iter(rows.iter().map(|row| Atom::Bool(row.is_some()))));
        let works = self.whose(&works, Atom::is_true);
        self.require(works)?;
        let column = |place| {
            let choices =
                Vec::from_iter(rows.iter().map(|row| nth(row.as_ref().unwrap_or(any), place)));
            self.pick(index, &choices)
        };
        Ok((0..rows.iter().flatten().map(Vec::len).max().unwrap_or(0)).map(column).collect())
    }
}

/// The different integers that decide `atoms`.
fn axes(atoms: &[&Atom]) -> Vec<Id> {
    let mut axes = Vec::new();
    for atom in atoms {
        if let Atom::Int(id) | Atom::Pick(id, _) = atom
            && !axes.contains(id)
        {
            axes.push(*id);
        }
    }
    axes
}
