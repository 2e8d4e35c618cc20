//! Loops. They are unrolled while that stays small, and otherwise become loops of the formula.

use std::collections::BTreeMap;
use std::ops::Range as Region;
use std::rc::Rc;

use super::flow::{Arrivals, Frame, State};
use super::tables::Key;
use super::value::{Atom, NIL, Value};
use super::{Evaluator, Step};
use crate::rule::ir::{Binary, Id, Interval, Range, Span};

/// A loop is worth rolling after this many trips and operations: if some cells have left it, and
/// if none has.
const FEWEST_TRIPS: usize = 8;
const MOST_OPERATIONS: [usize; 2] = [400, 4000];
/// After this many trips it is rolled whatever that costs.
const MOST_TRIPS: [usize; 2] = [1000, 20_000];
/// The few cells that go further round a loop with writes are left to the interpreter.
const MOST_WRITING_TRIPS: usize = 16;
/// How often the ranges of its variables are widened before it is given up.
const MOST_TRIALS: usize = 16;
/// An integer that outgrows its range is given the next of these, which suit the lanes.
const BOUNDS: [i64; 8] = [0, 127, 255, 32_767, 65_535, i32::MAX as i64, 1 << 50, i64::MAX];

/// Where a value is kept.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Register(usize),
    Variable(u32),
    Draws,
    Item(u32, usize),
    Entry(u32, Key),
    Length(u32),
    Metatable(u32),
}

/// The values that a slot takes as the loop goes round. Its numbers stand for their kinds.
#[derive(Default)]
struct Shape {
    members: Vec<(Atom, Option<Range>)>,
}

/// How far the evaluation had come.
struct Checkpoint {
    fault: Id,
    caught: usize,
    writes: usize,
}

impl Evaluator<'_> {
    pub(super) fn run_loop(
        &mut self,
        frame: &Frame<'_>,
        region: Region<usize>,
        mut states: Vec<State>,
    ) -> Step<Arrivals> {
        let (mut exits, mut second_trip, mut has_tried) = (Arrivals::new(), None, false);
        for trips in 1.. {
            let (again, left) = self.trip(frame, region.clone(), states)?;
            exits.extend(left);
            states = again;
            if states.is_empty() {
                break;
            }
            // The first trip is kept, because it often changes the types of the variables.
            let (start, exits_before, checkpoint, operations) =
                second_trip.get_or_insert_with(|| {
                    (states.clone(), exits.len(), self.checkpoint(), self.builder.operations())
                });
            let (grown, is_fixed) = (
                self.builder.operations() - *operations,
                usize::from(exits.len() == *exits_before),
            );
            let is_large = !has_tried && trips >= FEWEST_TRIPS && grown > MOST_OPERATIONS[is_fixed];
            // A formula has a fixed number of writes, so a loop with any is never rolled.
            if self.writes.len() > checkpoint.writes {
                if is_fixed == 0 && (trips >= MOST_WRITING_TRIPS || grown > MOST_OPERATIONS[1]) {
                    states.iter().for_each(|state| self.leave_to_interpreter(state.world.guard));
                    break;
                }
            } else if let [start] = &start[..]
                && (is_large || trips == MOST_TRIPS[is_fixed])
            {
                has_tried = true;
                // Rolling is a loss if it turns each trip's own neighbour into a choice among all.
                let most_operations = if is_large { 2 * grown / trips + 20 } else { usize::MAX };
                let (fault, caught) = (self.fault, self.caught.clone());
                if let Ok(Some(left)) =
                    self.rolled(frame, region.clone(), (start, checkpoint), most_operations)
                {
                    exits.truncate(*exits_before);
                    exits.extend(left);
                    break;
                }
                (self.fault, self.caught) = (fault, caught);
                self.writes.truncate(checkpoint.writes);
            }
        }
        Ok(exits)
    }

    /// The cells that go round again, and those that leave.
    fn trip(
        &mut self,
        frame: &Frame<'_>,
        region: Region<usize>,
        mut states: Vec<State>,
    ) -> Step<(Vec<State>, Arrivals)> {
        let (start, variables) = (region.start, frame.closure.prototype.variables_at(region.start));
        let tidy = |state: &mut State| state.locals.registers[variables..].fill(NIL);
        states.iter_mut().for_each(tidy);
        let (again, left): (Arrivals, _) =
            self.run(frame, region, states, true)?.into_iter().partition(|(to, _)| *to == start);
        let mut again = Vec::from_iter(again.into_iter().map(|(_, state)| state));
        again.iter_mut().for_each(tidy);
        Ok((self.joined(again), left))
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            fault: self.fault,
            caught: self.caught.as_ref().map_or(0, Vec::len),
            writes: self.writes.len(),
        }
    }

    /// Tries one trip with ever more general values, until the next trip's are among them.
    fn rolled(
        &mut self,
        frame: &Frame<'_>,
        region: Region<usize>,
        (start, checkpoint): (&State, &Checkpoint),
        most_operations: usize,
    ) -> Step<Option<Arrivals>> {
        let (firsts, mut shapes) = (slots(start, start), BTreeMap::<Slot, Shape>::new());
        let value_in =
            |values: &BTreeMap<Slot, Value>, slot: &Slot| values.get(slot).cloned().unwrap_or(NIL);
        for _ in 0..MOST_TRIALS {
            self.fault = checkpoint.fault;
            self.caught.iter_mut().for_each(|caught| caught.truncate(checkpoint.caught));
            let variables = Vec::from_iter(
                shapes
                    .iter()
                    .flat_map(|(slot, shape)| self.parts(start, shape, &value_in(&firsts, slot))),
            );
            let (operations, (number, carried)) =
                (self.builder.operations(), self.builder.begin(&variables));
            let (mut state, mut carried) = (start.clone(), carried.into_iter());
            for (slot, shape) in &shapes {
                let value = self.value_from(shape, &mut carried);
                put(&mut state, slot, value);
            }
            let before = slots(&state, start);
            let (again, left) = self.trip(frame, region.clone(), vec![state])?;
            let [again] = &again[..] else { return Ok(None) };
            if again.locals.captured != start.locals.captured
                || self.writes.len() > checkpoint.writes
                || self.builder.operations() - operations
                    > most_operations.saturating_add(variables.len())
            {
                return Ok(None);
            }
            let (after, mut has_grown) = (slots(again, start), false);
            self.spend(after.len())?;
            for slot in before.keys().chain(after.keys()) {
                if shapes.contains_key(slot) || value_in(&before, slot) != value_in(&after, slot) {
                    let shape = shapes.entry(slot.clone()).or_default();
                    has_grown |= self.widen(shape, start, &value_in(&firsts, slot));
                    has_grown |= self.widen(shape, again, &value_in(&after, slot));
                }
            }
            if !has_grown {
                let parts = shapes
                    .iter()
                    .flat_map(|(slot, shape)| self.parts(again, shape, &value_in(&after, slot)));
                let (next, test) =
                    (Vec::from_iter(parts.map(|(id, _)| id)), self.node(again.world.guard));
                let ran_out = self.builder.repeat(number, test, &next);
                self.builder.leave_a_gap();
                self.fault = self.builder.binary(Binary::Or, self.fault, ran_out);
                return Ok(Some(left));
            }
        }
        Ok(None)
    }

    /// The members of `value` that the cells of `state` have. A pick's index may change from trip
    /// to trip, so it is taken apart.
    fn cases_in(&mut self, state: &State, value: &Value) -> Value {
        self.world = state.world.clone();
        let cases = self.each_case(value, |_, atom| Ok(Value::from(atom.clone())));
        self.world = state.world.clone();
        cases.unwrap_or(NIL)
    }

    /// Says whether the shape had to grow for `value`.
    fn widen(&mut self, shape: &mut Shape, state: &State, value: &Value) -> bool {
        let mut has_grown = false;
        for (_, atom) in self.cases_in(state, value).members() {
            let range = atom.number().map(|id| self.builder[id].range);
            match (shape.members.iter_mut().find(|(own, _)| own.goes_with(atom)), range) {
                (None, _) => shape.members.push((atom.clone(), range)),
                (Some((_, Some(own))), Some(range)) if own.hull(range) != *own => {
                    *own = widened(*own, range)
                }
                _ => continue,
            }
            has_grown = true;
        }
        has_grown
    }

    /// `value` as numbers, each with the range that it stays in: which member it is, and those
    /// members that are numbers.
    fn parts(&mut self, state: &State, shape: &Shape, value: &Value) -> Vec<(Id, Range)> {
        let (value, mut tag, mut parts) =
            (self.cases_in(state, value), self.builder.int(0), Vec::new());
        for (place, (own, range)) in shape.members.iter().enumerate() {
            let member = value.members().find(|(_, atom)| atom.goes_with(own));
            if let Some((guard, _)) = member {
                let (test, place) = (self.node(guard), self.builder.int(place as i64));
                tag = self.builder.select(test, place, tag);
            }
            if let Some(range) = *range {
                let id = member.and_then(|(_, atom)| atom.number());
                parts.push((id.unwrap_or_else(|| self.builder.literal(range.kind(), 0)), range));
            }
        }
        parts.push((tag, Range::Int(Span::new(0, shape.members.len() as i64 - 1))));
        parts
    }

    fn value_from(&mut self, shape: &Shape, parts: &mut impl Iterator<Item = Id>) -> Value {
        let mut next = || parts.next().expect("a shape has as many parts as it gave");
        let with_part = |(atom, range): &(Atom, Option<Range>)| {
            range.map_or(atom.clone(), |_| atom.with_number(next()))
        };
        let atoms = Vec::from_iter(shape.members.iter().map(with_part));
        let tag = next();
        self.one_by_one(tag, &atoms)
    }
}

fn widened(own: Range, more: Range) -> Range {
    match (own, own.hull(more)) {
        (Range::Int(own), Range::Int(Span { low, high })) => {
            let above =
                |value: i64| BOUNDS.into_iter().find(|&bound| bound >= value).unwrap_or(value);
            let low = if low == own.low {
                low
            } else if low >= 0 {
                low.min(1)
            } else {
                !above(!low)
            };
            Range::Int(Span::new(low, if high == own.high { high } else { above(high) }))
        }
        _ => Range::Float(Interval::ALL),
    }
}

/// The values of `state`, in those tables and variables that `start` has too.
fn slots(State { world, locals }: &State, start: &State) -> BTreeMap<Slot, Value> {
    let mut slots = BTreeMap::from([(Slot::Draws, Atom::Int(world.draws).into())]);
    slots.extend(
        locals.registers.iter().enumerate().map(|(at, value)| (Slot::Register(at), value.clone())),
    );
    slots.extend(
        start
            .world
            .variables
            .keys()
            .map(|number| (Slot::Variable(*number), world.variables[number].clone())),
    );
    for (number, table) in start.world.tables.keys().map(|&number| (number, &world.tables[&number]))
    {
        slots.extend(
            table.list.iter().enumerate().map(|(at, item)| (Slot::Item(number, at), item.clone())),
        );
        slots.extend(
            table
                .entries
                .iter()
                .map(|(key, value)| (Slot::Entry(number, key.clone()), value.clone())),
        );
        slots.insert(Slot::Length(number), Atom::Int(table.length).into());
        slots.insert(Slot::Metatable(number), table.metatable.clone());
    }
    slots
}

fn put(State { world, locals }: &mut State, slot: &Slot, value: Value) {
    let count =
        || value.members().find_map(|(_, atom)| atom.number()).expect("a count is a number");
    match *slot {
        Slot::Register(at) => locals.registers[at] = value,
        Slot::Variable(number) => drop(Rc::make_mut(&mut world.variables).insert(number, value)),
        Slot::Draws => world.draws = count(),
        Slot::Item(number, at) => {
            let list = &mut world.table_mut(number).list;
            list.resize(list.len().max(at + 1), NIL);
            list[at] = value;
        }
        Slot::Entry(number, ref key) => {
            drop(world.table_mut(number).entries.insert(key.clone(), value))
        }
        Slot::Length(number) => world.table_mut(number).length = count(),
        Slot::Metatable(number) => world.table_mut(number).metatable = value,
    }
}
