//! Builds a graph in which each value is computed once, and in its simplest known form.

use rustc_hash::FxHashMap;

use super::whole::Fixed;
use super::{
    Binary, Graph, Id, Kind, Loop, Node, Op, Range, Source, Span, Unary, Variable, Varies,
};
use crate::rule::Neighborhood;

pub(crate) struct Builder {
    graph: Graph,
    known: FxHashMap<Op, Id>,
    pub(super) fixed: FxHashMap<Id, Fixed>,
    operations: usize,
}

impl std::ops::Deref for Builder {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        &self.graph
    }
}

impl Builder {
    pub fn new(states: u16, neighborhood: Neighborhood) -> Builder {
        let (nodes, loops, unset) = (Vec::new(), Vec::new(), Id(0));
        let graph = Graph {
            states,
            neighborhood,
            nodes,
            loops,
            outputs: Vec::new(),
            fault: unset,
            has_gaps: false,
        };
        let mut builder = Builder {
            graph,
            known: FxHashMap::default(),
            fixed: FxHashMap::default(),
            operations: 0,
        };
        builder.bool(false);
        builder
    }

    pub(super) fn continuing(graph: Graph) -> Builder {
        let known = graph.ids().rev().map(|id| (graph[id].op.clone(), id)).collect();
        Builder { graph, known, fixed: FxHashMap::default(), operations: 0 }
    }

    pub fn finish(self, outputs: Vec<Id>, fault: Id) -> Graph {
        Graph { outputs, fault, ..self.graph }
    }

    /// Notes that the fault will hold for some cells that do not fail.
    pub fn leave_a_gap(&mut self) {
        self.graph.has_gaps = true;
    }

    /// How many of its nodes take work to compute, whether or not they end up used.
    pub fn operations(&self) -> usize {
        self.operations
    }

    pub fn literal(&mut self, kind: Kind, bits: u64) -> Id {
        self.intern(Op::Const(kind, bits), Range::of_constant(kind, bits), Varies::Never)
    }

    pub fn bool(&mut self, value: bool) -> Id {
        self.literal(Kind::Bool, value.into())
    }

    pub fn int(&mut self, value: i64) -> Id {
        self.literal(Kind::Int, value as u64)
    }

    pub fn float(&mut self, value: f64) -> Id {
        self.literal(Kind::Float, value.to_bits())
    }

    pub fn input(&mut self, number: u32, range: Range) -> Id {
        self.node(Op::Input(number), range, Varies::WithInputs)
    }

    /// `within` is anything that is known about it beyond the states and the neighbourhood.
    pub fn read(&mut self, source: Source, within: Span) -> Id {
        self.read_as(source, Range::Int(within))
    }

    /// The same for a source that may be a float.
    pub fn read_as(&mut self, source: Source, range: Range) -> Id {
        let within = range.span();
        let (highest, size) = (i64::from(self.states) - 1, self.neighborhood.size() as i64);
        let (span, varies) = match source {
            Source::State(_) => (Span::new(0, highest), Varies::ByCell),
            Source::Count(_) => (Span::new(0, size), Varies::ByCell),
            Source::Sum => (Span::new(0, size * highest), Varies::ByCell),
            Source::Field(..) | Source::Convolution { .. } => {
                return self.node(Op::Read(source), range, Varies::ByCell);
            }
            Source::X => (within, Varies::ByCell),
            Source::Y => (within, Varies::ByRow),
            Source::Generation => (within, Varies::ByGeneration),
            Source::Width | Source::Height => (within, Varies::WithInputs),
        };
        self.node(Op::Read(source), Range::Int(span), varies)
    }

    pub fn unary(&mut self, op: Unary, a: Id) -> Id {
        self.add(Op::Unary(op, a))
    }

    pub fn binary(&mut self, op: Binary, a: Id, b: Id) -> Id {
        self.add(Op::Binary(op, a, b))
    }

    pub fn by_int(&mut self, op: Binary, a: Id, b: i64) -> Id {
        let b = self.int(b);
        self.binary(op, a, b)
    }

    pub fn by_float(&mut self, op: Binary, a: Id, b: f64) -> Id {
        let b = self.float(b);
        self.binary(op, a, b)
    }

    pub fn not(&mut self, a: Id) -> Id {
        self.unary(Unary::Not, a)
    }

    pub fn select(&mut self, test: Id, yes: Id, no: Id) -> Id {
        self.add(Op::Select(test, yes, no))
    }

    pub fn assume(&mut self, a: Id, span: Span) -> Id {
        self.add(Op::Assume(a, span))
    }

    /// `a`, which takes the place of a node with this range.
    pub fn within(&mut self, a: Id, range: Range) -> Id {
        if let Range::Int(span) = range { self.assume(a, span) } else { a }
    }

    /// The entry of a table of constants.
    pub fn look_up(&mut self, index: Id, entries: impl IntoIterator<Item = i64>) -> Id {
        let entries = entries.into_iter().map(|entry| self.int(entry)).collect();
        self.add(Op::Lookup(index, entries))
    }

    pub fn one_if(&mut self, test: Id) -> Id {
        let (one, zero) = (self.int(1), self.int(0));
        self.select(test, one, zero)
    }

    /// Opens a loop whose variables have these first values and stay in these ranges.
    pub fn begin(&mut self, firsts: &[(Id, Range)]) -> (u32, Vec<Id>) {
        let number = self.loops.len() as u32;
        let begin = self.intern(Op::Begin(number), Range::Bool, Varies::ByCell);
        let declare = |(&(first, range), place)| {
            let carried = self.intern(Op::Carried(number, place), range, Varies::ByCell);
            Variable { carried, first, next: carried }
        };
        let variables: Vec<Variable> = firsts.iter().zip(0..).map(declare).collect();
        let carried = variables.iter().map(|variable| variable.carried).collect();
        self.graph.loops.push(Loop { begin, repeat: begin, again: Id(0), variables });
        (number, carried)
    }

    /// Closes that loop, and returns whether the cell ran out of trips.
    pub fn repeat(&mut self, number: u32, again: Id, next: &[Id]) -> Id {
        let repeat = self.intern(Op::Repeat(number), Range::Bool, Varies::ByCell);
        let closed = &mut self.graph.loops[number as usize];
        (closed.repeat, closed.again) = (repeat, again);
        closed.variables.iter_mut().zip(next).for_each(|(variable, &next)| variable.next = next);
        if self.constant(again) == Some(0) { again } else { repeat }
    }

    /// Any operation on other nodes.
    pub fn add(&mut self, op: Op) -> Id {
        let op = match op {
            Op::Const(kind, bits) => return self.literal(kind, bits),
            // A constant comes last, so that there is one form to look for.
            Op::Binary(op, a, b) if op.commutes() && (self[a].varies, b) < (self[b].varies, a) => {
                Op::Binary(op, b, a)
            }
            other => other,
        };
        if let Some(simpler) = self.folded(&op).or_else(|| self.simplified(&op)) {
            return simpler;
        }
        let is_sum =
            matches!(op, Op::Binary(Binary::Add | Binary::Sub, _, b) if self.constant(b).is_none());
        let node = self.verbatim(op);
        if self.kind(node) == Kind::Float {
            self.note_if_fixed(node);
        }
        is_sum.then(|| self.tallied(node)).flatten().unwrap_or(node)
    }

    /// The operation as it stands, for a pass that has chosen this form.
    pub fn verbatim(&mut self, op: Op) -> Id {
        let varies = op.operands().map(|operand| self[operand].varies).max();
        let varies =
            varies.filter(|_| !matches!(op, Op::Draw(_) | Op::Locate { .. } | Op::Fetch(..)));
        let range = self.range_of(&op);
        self.node(op, range, varies.unwrap_or(Varies::ByCell))
    }

    fn folded(&mut self, op: &Op) -> Option<Id> {
        let bits = match *op {
            Op::Unary(op, a) => op.apply(self.constant(a)?),
            Op::Binary(op, a, b) => op.apply(self.constant(a)?, self.constant(b)?),
            Op::Select(test, yes, no) => {
                return Some(if self.constant(test)? == 1 { yes } else { no });
            }
            Op::Lookup(index, ref entries) => {
                let same = entries.iter().all(|&entry| entry == entries[0]).then_some(0);
                return Some(
                    entries[same.or(self.constant(index))?.min(entries.len() as u64 - 1) as usize],
                );
            }
            Op::Assume(a, _) | Op::Shifted(a, _) => return self.constant(a).map(|_| a),
            _ => return None,
        };
        let kind = match *op {
            Op::Binary(Binary::Call(_), ..) => Kind::Float,
            _ => self.range_of(op).kind(),
        };
        Some(self.literal(kind, bits))
    }

    fn range_of(&self, op: &Op) -> Range {
        match *op {
            Op::Draw(_) => Range::Int(Span::new(0, u32::MAX.into())),
            Op::Unary(op, a) => Range::of_unary(op, self[a].range),
            Op::Binary(op, a, b) => Range::of_binary(op, self[a].range, self[b].range, a == b),
            Op::Select(test, yes, no) => self.arm(test, true, yes).hull(self.arm(test, false, no)),
            Op::Lookup(_, ref entries) => {
                let ranges = entries.iter().map(|&entry| self[entry].range);
                ranges.fold(self[entries[0]].range, Range::hull)
            }
            Op::Assume(a, span) => Range::Int(self.span(a).meet(span).unwrap_or(span)),
            Op::Shifted(a, _) => self[a].range,
            Op::Locate { .. } => Range::Int(Span::new(0, i64::MAX)),
            Op::Fetch(0, ..) => Range::Int(Span::new(0, i64::from(self.states) - 1)),
            Op::Fetch(_, Kind::Float, _) => Range::Float(super::Interval::FINITE),
            Op::Fetch(..) => Range::Int(Span::ALL),
            _ => unreachable!("{op:?} has a constructor of its own"),
        }
    }

    /// The range of `value` where `test` is as given, which makes a clamp narrow it.
    fn arm(&self, test: Id, holds: bool, value: Id) -> Range {
        let Op::Binary(Binary::FloatLess | Binary::FloatAtMost, a, b) = self[test].op else {
            return self[value].range;
        };
        let ((less, more), mut own) =
            (if holds { (a, b) } else { (b, a) }, self[value].range.interval());
        let other = self[if value == less { more } else { less }].range.interval();
        if (value != a && value != b) || (other.may_be_nan && !holds) {
            return self[value].range;
        }
        match value == less {
            true => own.high = own.high.min(other.high).max(own.low),
            false => own.low = own.low.max(other.low).min(own.high),
        }
        own.may_be_nan &= !holds;
        Range::Float(own)
    }

    fn node(&mut self, op: Op, range: Range, varies: Varies) -> Id {
        match range {
            Range::Int(Span { low, high }) if low == high => self.int(low),
            _ => self.intern(op, range, varies),
        }
    }

    fn intern(&mut self, op: Op, range: Range, varies: Varies) -> Id {
        *self.known.entry(op).or_insert_with_key(|op| {
            self.operations += usize::from(!matches!(op, Op::Const(..) | Op::Assume(..)));
            self.graph.nodes.push(Node { op: op.clone(), range, varies });
            Id(self.graph.nodes.len() as u32 - 1)
        })
    }
}
