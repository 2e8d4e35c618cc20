//! The steps for each kind of node.

use std::sync::Arc;

use super::emitter::{Emitter, Mask};
use super::forms::{Form, How, width_of};
use super::{Content, Number};
use crate::base::random::RowSeed;
use crate::kernel::rows::Input;
use crate::rule::ir::{Binary, Id, Kind, Op, Source, Span, Unary, Variable, Varies};
use crate::simd::lanes::{CHUNK, Compare, Logic, Pair, Plane, Scalar, Step, Value, Width};

/// Cells that may have made up to this many different numbers of draws choose among the rows' keys.
const MOST_KEYS: u64 = 12;

impl Emitter<'_, '_> {
    /// `None` for a node that has no value of its own to compute.
    pub(super) fn node(&mut self, id: Id, form: &Form) -> Option<Mask> {
        let (graph, width) = (self.shared.graph, form.width);
        Some(Mask::of(match (form.how, &graph[id].op) {
            (How::Plainly, Op::Begin(number)) => return self.begin(*number),
            (How::Plainly, Op::Carried(..)) => return None,
            (How::Plainly, Op::Repeat(number)) => return Some(self.repeat(*number)),
            (How::Plainly, op) if graph.kind(id) == Kind::Bool => return Some(self.logic(op)),
            (How::Plainly, &Op::Read(source)) => self.read(source, width),
            (How::Plainly, &Op::Shifted(column, dx)) => {
                let own = width_of(graph[column].range);
                let start = self.shared.workspace.place(Content::Column(column), own);
                self.push(
                    Step::Load(Plane::Workspace(
                        start.wrapping_add_signed(dx as isize * isize::from(own)),
                    )),
                    own,
                )
            }
            (How::Plainly, &Op::Draw(number)) => self.draw(number, false),
            (How::TopOfDraw(places), _) => {
                let draw = self.draw(form.operands[0], true);
                self.push(Step::ShiftRight(draw, places), 4)
            }
            (How::DrawBelow(number), _) => {
                // The last round changes only the low half, by the high half. That matters only
                // where the high half is the bound's, so the bound's will do.
                let (rough, bound) = (self.draw(number, true), self.lanes(form.operands[0], 4));
                let high = match graph.constant(form.operands[0]) {
                    Some(bound) => self.constant(bound >> 16, 4),
                    None => self.uniform(Content::HighHalf(form.operands[0]), 4),
                };
                let draw = self.pair(Pair::Xor, rough, high);
                self.push(Step::Compare(Compare::Less { signed: false }, draw, bound), 4)
            }
            (How::Plainly, &Op::Select(test, yes, no)) => {
                let [yes, no] = [yes, no].map(|arm| self.lanes(arm, width));
                self.select(test, yes, no, width)
            }
            (How::Plainly, Op::Lookup(index, entries)) => {
                let (index, table) = (
                    self.lanes(*index, width),
                    self.shared.workspace.place(Content::Table(entries.clone()), width),
                );
                self.push(Step::Lookup { index, table, entries: entries.len() as u32 }, width)
            }
            _ => self.number(id, form),
        }))
    }

    pub(super) fn call(&mut self, function: Scalar, a: Value, b: Value) -> Value {
        self.shared.functions.push(function);
        self.push(Step::Call(self.shared.functions.len() as u32 - 1, a, b), 8)
    }

    fn load(&mut self, content: Content, width: Width) -> Value {
        let offset = self.shared.workspace.place(content, width);
        self.push(Step::Load(Plane::Workspace(offset)), width)
    }

    fn read(&mut self, source: Source, wanted: Width) -> Value {
        let (input, dx) = match source {
            Source::State(at) => (Input::Row { layer: 0, dy: at.dy }, at.dx),
            Source::Field(layer, at) => (Input::Row { layer: layer.into(), dy: at.dy }, at.dx),
            Source::X => return self.load(Content::X, wanted),
            total => (Input::Total(total), 0),
        };
        let inputs = &mut self.shared.inputs;
        let line = inputs.iter().position(|&known| known == input).unwrap_or(inputs.len());
        inputs.extend((line == inputs.len()).then_some(input));
        self.push(Step::Load(Plane::Source(line, dx)), input.width())
    }

    fn logic(&mut self, op: &Op) -> Mask {
        let width = op.operands().filter_map(|test| self.mask_width(test)).min().unwrap_or(1);
        let masks: Vec<Mask> = op.operands().map(|test| self.mask(test, width)).collect();
        match (op, &masks[..]) {
            (Op::Unary(Unary::Not, _), &[a]) => a.negated(),
            (Op::Binary(Binary::And, ..), &[a, b]) => self.both(a, b),
            (Op::Binary(Binary::Or, ..), &[a, b]) => self.either(a, b),
            (Op::Binary(Binary::Xor, ..), &[a, b]) => {
                let value = self.push(Step::Logic(Logic::Xor, a.value, b.value), width);
                Mask { value, is_negated: a.is_negated != b.is_negated }
            }
            (Op::Select(..), &[test, yes, no]) => {
                let (yes, no) = (self.both(test, yes), self.both(test.negated(), no));
                self.either(yes, no)
            }
            _ => unreachable!("{op:?} is no operation on tests"),
        }
    }

    fn key(&mut self, number: Number) -> [Value; 2] {
        let offset = self.shared.workspace.place(Content::Key(number), 4);
        [offset, offset + CHUNK].map(|half| self.push(Step::Uniform(half), 4))
    }

    fn draw(&mut self, number: Id, rough: bool) -> Value {
        let (graph, x) = (self.shared.graph, self.load(Content::X, 4));
        let span = graph.span(number);
        let [low, high] = if graph[number].varies < Varies::ByCell {
            self.key(Number::Of(number))
        } else if span.count() <= MOST_KEYS {
            let numbers = self.lanes(number, 4);
            (span.low + 1..=span.high).fold(
                self.key(Number::Known(span.low as u32)),
                |before, number| {
                    let (own, number) =
                        (self.key(Number::Known(number as u32)), self.constant(number as u64, 4));
                    let is_own = self.push(Step::Compare(Compare::Equal, numbers, number), 4);
                    [0, 1].map(|half| self.push(Step::Select(is_own, own[half], before[half]), 4))
                },
            )
        } else {
            let (seed, numbers) = (self.uniform(Content::RowSeed, 8), self.lanes(number, 8));
            let key = self.call(
                Arc::new(|seed, number| RowSeed(seed).draws(number as u32).key()),
                seed,
                numbers,
            );
            [key, self.push(Step::ShiftRight(key, 32), 8)]
                .map(|half| self.resized(half, 4, Span::ALL))
        };
        self.push(Step::Draw { operands: [x, low, high], rough }, 4)
    }

    fn variables(&self, number: u32) -> Vec<(Variable, Width)> {
        let (graph, uses) = (self.shared.graph, &self.shared.uses);
        let used = graph.loops[number as usize]
            .variables
            .iter()
            .filter(|one| uses[one.carried.index()] > 0);
        used.map(|&one| (one, width_of(graph[one.carried].range))).collect()
    }

    fn begin(&mut self, number: u32) -> Option<Mask> {
        for (variable, width) in self.variables(number) {
            let first = self.lanes(variable.first, width);
            let value = self.push(Step::Variable(first), width);
            self.computed.insert(variable.carried, Mask::of(value));
        }
        self.push(Step::Begin, 1);
        None
    }

    fn repeat(&mut self, number: u32) -> Mask {
        let test = self.shared.graph.loops[number as usize].again;
        let variables = self.variables(number);
        let next = |(variable, width): (Variable, Width)| {
            let (own, next) =
                (self.computed[&variable.carried].value, self.lanes(variable.next, width));
            (own, self.select(test, next, own, width))
        };
        let moves = variables.into_iter().map(next).collect();
        // The lanes past the row's end hold no cells, and might never leave.
        let (flags, zero) = (self.load(Content::Real, 1), self.constant(0, 1));
        let is_real =
            Mask::of(self.push(Step::Compare(Compare::Less { signed: true }, flags, zero), 1));
        let again = self.mask(test, 1);
        let again = self.both(again, is_real);
        self.push(Step::Repeat { again: again.value, moves }, 1);
        again
    }
}
