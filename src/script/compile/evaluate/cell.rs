//! The fields and methods of `cell`.

use super::value::{Atom, NIL, Value, nth};
use super::{Evaluator, Step};
use crate::rule::Offset;
use crate::rule::ir::{Binary, Cone, Id, Interval, Op, Range, Source, Span, Unary};
use crate::script::compile::refusal::Reason;
use crate::script::interpret::{METHODS, Query};

/// Counting a state that depends on the cell compares each neighbour, unless there are this many
/// times more neighbours than states.
const NEIGHBORS_FOR_A_COUNT: usize = 20;
const DRAWS: f64 = (1u64 << 32) as f64;

impl Evaluator<'_> {
    pub(super) fn cell_member(&mut self, key: &Atom) -> Step<Value> {
        let name = match key {
            Atom::Text(name) => String::from_utf8_lossy(name),
            Atom::UnknownText => return self.refuse(Reason::BuildsText),
            _ => return self.fail(),
        };
        let (source, within) = match self.function.scope.field(&name) {
            _ if METHODS.contains(&&*name) => {
                return Ok(Atom::BuiltIn(format!("cell.{name}").into()).into());
            }
            Some(Query::Field(layer, offset)) => {
                let value = self.value_at(layer, offset);
                return Ok(self.number(value));
            }
            Some(Query::State(offset))
                if self.function.scope.states > 1 && self.function.scope.sees(offset) =>
            {
                return Ok(Atom::Int(self.value_at(0, offset)).into());
            }
            Some(Query::X) => (Source::X, Span::ALL),
            Some(Query::Y) => (Source::Y, Span::ALL),
            Some(Query::Generation) => (Source::Generation, Span::ALL),
            Some(Query::Width) => (Source::Width, Span::new(1, i64::MAX)),
            Some(Query::Height) => (Source::Height, Span::new(1, i64::MAX)),
            _ => return self.fail(),
        };
        Ok(Atom::Int(self.builder.read(source, within)).into())
    }

    pub(super) fn cell_method(&mut self, name: &str, arguments: &[Value]) -> Step<Vec<Value>> {
        let [own, first, second, third] = [0, 1, 2, 3].map(|place| nth(arguments, place));
        let is_cell = self.whose(&own, |atom| *atom == Atom::Cell);
        self.require(is_cell)?;
        let scope = &self.function.scope;
        let is_plain = match name {
            _ if !scope.has(name) => return self.fail(),
            "set" | "swap" if !scope.update.is_in_place() => return self.fail(),
            "convolve" if !self.writes.is_empty() => {
                return self.refuse(Reason::Unknown("convolves after it has written".into()));
            }
            "random" | "neighbors" => self.whose(&first, Atom::is_nil),
            "count" if self.function.scope.states == 1 => return self.fail(),
            "count" => self.whose(&second, |atom| *atom == Atom::Absent),
            _ => is_cell,
        };
        self.require(is_plain)?;
        let result = match name {
            "sum" => return self.in_layer(&first, Self::sum),
            "convolve" => {
                return self.each_case(&first, |this, kernel| {
                    this.in_layer(&second, |this, layer| this.convolution(kernel, layer))
                });
            }
            "count" => {
                let (is_left_out, one) =
                    (self.whose(&first, |atom| *atom == Atom::Absent), self.int(1));
                let state = self.fork(is_left_out, |this, is_left_out| {
                    this.state(if is_left_out { &one } else { &first })
                })?;
                Atom::Int(self.count(state)?)
            }
            "at" | "set" | "swap" => {
                let has_dy = match name {
                    "set" => third.may_be(|atom| !atom.is_nil()),
                    "swap" => second.may_be(|atom| !atom.is_nil()),
                    _ => second.may_be(|atom| atom.number().is_some()),
                };
                let (dy, last) = if has_dy || !scope.is_a_line {
                    (second, third)
                } else {
                    (self.int(0), second)
                };
                let (dx, dy) = (self.strictly_whole(&first)?, self.strictly_whole(&dy)?);
                if name == "at" {
                    let name = if scope.fields.is_empty() { NIL } else { last };
                    return self.in_layer(&name, |this, layer| this.neighbor(layer, dx, dy));
                }
                let offset = self.any_offset([dx, dy])?;
                if name == "set" {
                    self.set_cell(offset, &last)?
                } else {
                    self.swap_cells(offset)?
                }
                return Ok(Vec::new());
            }
            "random" => {
                let draw = self.draw();
                Atom::Float(self.builder.by_float(Binary::FloatMul, draw, DRAWS.recip()))
            }
            "chance" => return self.chance(&first).map(|outcome| vec![outcome]),
            _ => return self.call_built_in("neighbors", &[]),
        };
        Ok(vec![result.into()])
    }

    pub(super) fn value_at(&mut self, layer: usize, offset: Offset) -> Id {
        if self.function.scope.update.is_in_place() {
            let offset = [offset.dx, offset.dy].map(|along| self.builder.int(along.into()));
            return self.fetch(layer, offset);
        }
        let range = if self.function.scope.is_whole(layer) {
            Range::Int(Span::ALL)
        } else {
            Range::Float(Interval::FINITE)
        };
        self.builder.read_as(Source::at(layer, offset), range)
    }

    fn number(&self, id: Id) -> Value {
        if let Range::Float(_) = self.builder[id].range { Atom::Float(id) } else { Atom::Int(id) }
            .into()
    }

    /// Does `action` for the layer that `name` stands for.
    fn in_layer(
        &mut self,
        name: &Value,
        mut action: impl FnMut(&mut Self, usize) -> Step<Vec<Value>>,
    ) -> Step<Vec<Value>> {
        self.each_case(name, |this, name| {
            let layer = match name {
                Atom::Text(name) => this.function.scope.layer_named(name),
                Atom::UnknownText => return this.refuse(Reason::BuildsText),
                _ => this.function.scope.layer_named(b"state").filter(|_| name.is_nil()),
            };
            match layer {
                Some(layer) => action(this, layer),
                None => this.fail(),
            }
        })
    }

    fn sum(&mut self, layer: usize) -> Step<Vec<Value>> {
        if layer == 0 && !self.function.scope.update.is_in_place() {
            return Ok(vec![Atom::Int(self.builder.read(Source::Sum, Span::ALL)).into()]);
        }
        let (scope, mut sum) = (&self.function.scope, None);
        for offset in scope.neighborhood.offsets() {
            let (value, op) = (
                self.value_at(layer, offset),
                if scope.is_whole(layer) { Binary::Add } else { Binary::FloatAdd },
            );
            sum = Some(sum.map_or(value, |sum| self.builder.binary(op, sum, value)));
            self.spend(1)?;
        }
        Ok(Vec::from_iter(sum.map(|sum| self.number(sum))))
    }

    fn convolution(&mut self, name: &Atom, layer: usize) -> Step<Vec<Value>> {
        let scope = &self.function.scope;
        if *name == Atom::UnknownText {
            return self.refuse(Reason::BuildsText);
        }
        let Some(kernel) = scope.kernels.iter().position(|(own, _)| *name == Atom::text(own))
        else {
            return self.fail();
        };
        let range = if scope.kernels[kernel].1 && scope.is_whole(layer) {
            Range::Int(Span::ALL)
        } else {
            Range::Float(Interval::ALL)
        };
        let sum = self
            .builder
            .read_as(Source::Convolution { kernel: kernel as u8, layer: layer as u8 }, range);
        Ok(vec![self.number(sum)])
    }

    /// The offset of the neighbour of this number, from 1; nothing after the last.
    pub(super) fn nth_offset(&mut self, number: &Value) -> Step<Vec<Value>> {
        let (number, neighborhood) = (self.as_whole(number)?, &self.function.scope.neighborhood);
        let is_one = self.is_in(number, Span::new(1, neighborhood.size() as i64));
        self.fork(is_one, |this, is_one| {
            let number =
                Atom::Int(this.builder.assume(number, Span::new(1, neighborhood.size() as i64)));
            let offset = |this: &mut Self, number: &[Atom]| {
                let place = number[0].number().and_then(|id| this.builder.whole(id)).unwrap_or(1);
                Ok(neighborhood
                    .nth(place as usize - 1)
                    .map(|Offset { dx, dy }| vec![this.int(dx.into()), this.int(dy.into())]))
            };
            match this.cases_of(&[&number]) {
                _ if !is_one => Ok(Vec::new()),
                Some(_) => this.tabulate(&[&number], offset),
                None => this.refuse(Reason::TooLarge),
            }
        })
    }

    /// The cell takes no strings for numbers.
    pub(super) fn strictly_whole(&mut self, value: &Value) -> Step<Id> {
        self.each_member(value, |this, atom| {
            if atom.number().is_some() { this.whole(atom) } else { this.fail() }
        })
    }

    pub(super) fn strictly_float(&mut self, atom: &Atom) -> Step<Id> {
        if atom.number().is_some() { self.float(atom) } else { self.fail() }
    }

    /// A state, for which true and false are 1 and 0.
    pub(super) fn state(&mut self, value: &Value) -> Step<Id> {
        let states = Span::new(0, i64::from(self.function.scope.states) - 1);
        self.each_member(value, |this, atom| {
            let Atom::Bool(flag) = *atom else {
                let state = this.strictly_whole(&atom.clone().into())?;
                let is_state = this.is_in(state, states);
                return this.require(is_state).map(|()| this.builder.assume(state, states));
            };
            Ok(this.builder.int(flag.into()))
        })
    }

    fn count(&mut self, state: Id) -> Step<Id> {
        let (neighborhood, span) = (&self.function.scope.neighborhood, self.builder.span(state));
        let has_few_states = span.count() == 1
            || neighborhood.size() > NEIGHBORS_FOR_A_COUNT * span.count() as usize;
        if has_few_states && !self.function.scope.update.is_in_place() {
            let count =
                |state| Atom::Int(self.builder.read(Source::Count(state as u8), Span::ALL)).into();
            let (counts, index) = (
                Vec::from_iter((span.low..=span.high).map(count)),
                self.builder.by_int(Binary::Sub, state, span.low),
            );
            let count = self.pick(index, &counts);
            return self.as_whole(&count);
        }
        neighborhood.offsets().try_fold(self.builder.int(0), |count, offset| {
            let neighbor = self.value_at(0, offset);
            let is_same = self.builder.binary(Binary::Equal, neighbor, state);
            let one = self.builder.one_if(is_same);
            self.spend(1).map(|()| self.builder.binary(Binary::Add, count, one))
        })
    }

    fn seen_at(&mut self, layer: usize, [dx, dy]: [Id; 2]) -> Option<Vec<Value>> {
        let [dx, dy] = [dx, dy].map(|id| i32::try_from(self.builder.whole(id)?).ok());
        let offset =
            Some(Offset::new(dx?, dy?)).filter(|&offset| self.function.scope.sees(offset))?;
        let value = self.value_at(layer, offset);
        Some(vec![self.number(value)])
    }

    fn neighbor(&mut self, layer: usize, dx: Id, dy: Id) -> Step<Vec<Value>> {
        if self.function.scope.update.is_in_place() {
            let value = self.any_offset([dx, dy]).map(|offset| self.fetch(layer, offset))?;
            return Ok(vec![self.number(value)]);
        }
        let range = i64::from(self.function.scope.neighborhood.range());
        let reach = Span::new(-range, range);
        let mut offset = [dx, dy];
        for along in &mut offset {
            let is_near = self.is_in(*along, reach);
            self.require(is_near)?;
            *along = self.builder.assume(*along, reach);
        }
        let offset_atoms = offset.map(Atom::Int);
        let Some(cases) = self.cases_of(&offset_atoms.each_ref()) else {
            return self.refuse(Reason::TooLarge);
        };
        // Both often follow from one number, such as a direction, which has fewer cases.
        let cuts = if cases > 1 { self.cuts.of(&self.builder, &offset) } else { Vec::new() };
        for cut in cuts.iter().filter(|cut| cut.cases < cases) {
            let Some(cone) = Cone::new(&self.builder, cut, &offset) else { continue };
            let pair =
                |case| offset.map(|along| cone.value(&mut self.builder, along, case, |id| id));
            let pairs = Vec::from_iter((0..cut.cases).map(pair));
            if pairs.as_flattened().iter().all(|&along| self.builder.whole(along).is_some()) {
                let rows = Vec::from_iter(pairs.into_iter().map(|pair| self.seen_at(layer, pair)));
                let index = cone.case(&mut self.builder, |id| id);
                return self.columns(index, &rows);
            }
        }
        self.tabulate(&offset_atoms.each_ref(), |this, pair| {
            Ok(pair[0]
                .number()
                .zip(pair[1].number())
                .and_then(|pair| this.seen_at(layer, pair.into())))
        })
    }

    /// The next draw's 32 bits, as a float.
    fn draw(&mut self) -> Id {
        let number = self.known(self.world.draws);
        self.world.draws = self.builder.by_int(Binary::Add, number, 1);
        let draw = self.builder.add(Op::Draw(number));
        self.builder.unary(Unary::ToFloat, draw)
    }

    fn chance(&mut self, probability: &Value) -> Step<Value> {
        let p = self.each_member(probability, Self::strictly_float)?;
        let is_number = self.test(Binary::FloatEqual, p, p);
        self.require(is_number)?;
        // That is: the draw is below p * 2^32, rounded to the nearest whole number.
        let scaled = self.builder.by_float(Binary::FloatMul, p, DRAWS);
        let (draw, bound) = (self.draw(), self.builder.by_float(Binary::FloatSub, scaled, 0.5));
        let succeeds = self.test(Binary::FloatAtMost, draw, bound);
        Ok(self.boolean(succeeds))
    }
}
