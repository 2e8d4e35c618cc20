//! What the tests on the way to a branch say about its integers.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::rule::ir::{Binary, Builder, Graph, Id, Op, Span};

const MOST_GAPS: usize = 256;

#[derive(Clone, PartialEq)]
struct Fact {
    span: Span,
    /// Values within the span that are ruled out, as a chain of `elseif` does one by one.
    gaps: Vec<i64>,
}

impl Fact {
    fn allows(&self, value: i64) -> bool {
        self.span.contains(value) && !self.gaps.contains(&value)
    }
}

#[derive(Clone, Default)]
pub(super) struct Facts(Rc<BTreeMap<Id, Fact>>);

impl Facts {
    pub fn span(&self, graph: &Graph, id: Id) -> Span {
        let narrowed = |span: Span, (base, offset): (Id, i64)| {
            let shift = Span::new(offset, offset);
            let fact = self.0.get(&base).and_then(|fact| fact.span.corners(shift, |a, b| a + b));
            fact.and_then(|fact| span.meet(fact)).unwrap_or(span)
        };
        [(graph.plain(id), 0), graph.base(id)].into_iter().fold(graph.span(id), narrowed)
    }

    /// The integer, with all that is known about it.
    pub fn applied(&self, builder: &mut Builder, id: Id) -> Id {
        let span = self.span(builder, id);
        if span == builder.span(id) { id } else { builder.assume(id, span) }
    }

    /// Takes in the outcome of a test; `None` if no cell can have it.
    pub fn learn(&mut self, graph: &Graph, test: Id, holds: bool) -> Option<()> {
        let Op::Binary(op @ (Binary::Equal | Binary::Less), a, b) = graph[test].op else {
            return Some(());
        };
        let (x, y) = (self.span(graph, a), self.span(graph, b));
        let (from, up_to) = (|low| Span::new(low, i64::MAX), |high| Span::new(i64::MIN, high));
        let (first, second) = match (op, holds) {
            (Binary::Equal, true) => (y, x),
            (Binary::Equal, false) => return self.narrow(graph, a, x, graph.whole(b)),
            (_, true) => (up_to(y.high.checked_sub(1)?), from(x.low.checked_add(1)?)),
            (_, false) => (from(y.low), up_to(x.high)),
        };
        self.narrow(graph, a, first, None)?;
        self.narrow(graph, b, second, None)
    }

    fn narrow(&mut self, graph: &Graph, id: Id, within: Span, gap: Option<i64>) -> Option<()> {
        let (before, id) = (self.span(graph, id), graph.plain(id));
        let mut fact = Fact { span: before.meet(within)?, gaps: Vec::new() };
        if fact.span == before && gap.is_none() {
            return Some(());
        }
        let earlier = self.0.get(&id).map_or(&[][..], |fact| &fact.gaps);
        fact.gaps.extend(gap.iter().chain(earlier).take(MOST_GAPS));
        while !fact.allows(fact.span.low) {
            (fact.span.low < fact.span.high).then(|| fact.span.low += 1)?;
        }
        while !fact.allows(fact.span.high) {
            fact.span.high -= 1;
        }
        Rc::make_mut(&mut self.0).insert(id, fact);
        Some(())
    }

    /// What holds where either does.
    pub fn shared_with(&self, graph: &Graph, other: &Facts) -> Facts {
        if Rc::ptr_eq(&self.0, &other.0) {
            return self.clone();
        }
        let shared = |(&id, own): (&Id, &Fact)| {
            let theirs = other.0.get(&id)?;
            let mut gaps = [&own.gaps[..], &theirs.gaps].concat();
            gaps.sort_unstable();
            gaps.dedup();
            gaps.retain(|&gap| !own.allows(gap) && !theirs.allows(gap));
            let fact = Fact { span: own.span.hull(theirs.span), gaps };
            (fact.span != graph.span(id) || !fact.gaps.is_empty()).then_some((id, fact))
        };
        Facts(Rc::new(self.0.iter().filter_map(shared).collect()))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}
