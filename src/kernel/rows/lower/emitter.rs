//! The steps of one stage, and the lanes in which each node is to be had.

use rustc_hash::FxHashMap;

use super::forms::forms;
use super::{Content, Shared};
use crate::rule::ir::{Id, Span, Varies};
use crate::simd::lanes::{Logic, Pair, Stage, Step, Value, Width, spread};

/// A test. Negating one takes no step: its users swap their arms.
#[derive(Clone, Copy)]
pub(super) struct Mask {
    pub value: Value,
    pub is_negated: bool,
}

impl Mask {
    pub fn of(value: Value) -> Mask {
        Mask { value, is_negated: false }
    }

    pub fn negated(self) -> Mask {
        Mask { is_negated: !self.is_negated, ..self }
    }
}

pub(super) struct Emitter<'a, 'b> {
    pub shared: &'a mut Shared<'b>,
    steps: Vec<(Step, Width)>,
    known: FxHashMap<(Step, Width), Value>,
    /// The nodes that differ from cell to cell. A number is never negated.
    pub computed: FxHashMap<Id, Mask>,
}

impl<'a, 'b> Emitter<'a, 'b> {
    pub fn computing(shared: &'a mut Shared<'b>, roots: &[(Id, Width)]) -> Self {
        let (graph, forms) = (shared.graph, forms(shared.graph, &shared.uses, roots));
        let (steps, known, computed) = Default::default();
        let mut emitter = Emitter { shared, steps, known, computed };
        for (id, form) in graph.ids().zip(forms) {
            if let Some(result) = form.and_then(|form| emitter.node(id, &form)) {
                emitter.computed.insert(id, result);
            }
        }
        emitter
    }

    pub fn finish(self, overhangs: bool) -> Stage {
        Stage { steps: self.steps, overhangs }
    }

    pub fn width(&self, value: Value) -> Width {
        self.steps[value as usize].1
    }

    pub fn push(&mut self, step: Step, width: Width) -> Value {
        let next = self.steps.len() as Value;
        let is_unique = matches!(step, Step::Variable(_) | Step::Begin | Step::Repeat { .. });
        let value =
            if is_unique { next } else { *self.known.entry((step.clone(), width)).or_insert(next) };
        self.steps.extend((value == next).then_some((step, width)));
        value
    }

    pub fn constant(&mut self, lane: u64, width: Width) -> Value {
        self.push(Step::Constant(spread(lane, width)), width)
    }

    pub fn uniform(&mut self, content: Content, width: Width) -> Value {
        let offset = self.shared.workspace.place(content, width);
        self.push(Step::Uniform(offset), width)
    }

    pub fn pair(&mut self, op: Pair, a: Value, b: Value) -> Value {
        self.push(Step::Pair(op, a, b), self.width(a))
    }

    pub fn by_constant(&mut self, op: Pair, a: Value, lane: u64) -> Value {
        let b = self.constant(lane, self.width(a));
        self.pair(op, a, b)
    }

    /// The low `width` bytes of a number.
    pub fn lanes(&mut self, id: Id, width: Width) -> Value {
        let graph = self.shared.graph;
        match graph.constant(id) {
            Some(bits) => self.constant(bits, width),
            None if graph[id].varies < Varies::ByCell => self.uniform(Content::Value(id), width),
            None => self.resized(self.computed[&id].value, width, graph.span(id)),
        }
    }

    /// `value`, whose lanes lie in `span`, in lanes of another width.
    pub fn resized(&mut self, mut value: Value, width: Width, span: Span) -> Value {
        match self.steps[value as usize].0 {
            Step::Constant(bits) if width < self.width(value) => return self.constant(bits, width),
            Step::Widen { value: narrower, .. } if self.width(narrower) == width => {
                return narrower;
            }
            _ if self.width(value) < width => {
                return self.push(Step::Widen { value, signed: span.low < 0 }, width);
            }
            _ => {}
        }
        while let half @ 1.. = self.width(value) / 2
            && half >= width
        {
            let fits = span.is_within(Span::new(0, (1 << (8 * half)) - 1));
            value = self.push(Step::Narrow { value, fits }, half);
        }
        value
    }

    /// The lanes that a test was made in, unless it is the same along the row.
    pub fn mask_width(&self, test: Id) -> Option<Width> {
        self.computed.get(&test).map(|mask| self.width(mask.value))
    }

    pub fn mask(&mut self, test: Id, width: Width) -> Mask {
        let Some(&Mask { mut value, is_negated }) = self.computed.get(&test) else {
            return Mask::of(self.uniform(Content::Mask(test), width));
        };
        value = self.resized_mask(value, width);
        Mask { value, is_negated }
    }

    pub fn resized_mask(&mut self, mut value: Value, width: Width) -> Value {
        if self.width(value) < width {
            return self.push(Step::WidenMask(value), width);
        }
        while self.width(value) > width {
            value = self.push(Step::NarrowMask(value), self.width(value) / 2);
        }
        value
    }

    pub fn select(&mut self, test: Id, yes: Value, no: Value, width: Width) -> Value {
        let Mask { value, is_negated } = self.mask(test, width);
        self.push(
            if is_negated { Step::Select(value, no, yes) } else { Step::Select(value, yes, no) },
            width,
        )
    }

    pub fn both(&mut self, a: Mask, b: Mask) -> Mask {
        let (logic, a, b) = match (a.is_negated, b.is_negated) {
            (false, false) => (Logic::And, a, b),
            (true, false) => (Logic::NotAnd, a, b),
            (false, true) => (Logic::NotAnd, b, a),
            (true, true) => (Logic::Or, a, b),
        };
        let value = self.push(Step::Logic(logic, a.value, b.value), self.width(a.value));
        Mask { value, is_negated: logic == Logic::Or }
    }

    pub fn either(&mut self, a: Mask, b: Mask) -> Mask {
        self.both(a.negated(), b.negated()).negated()
    }
}
