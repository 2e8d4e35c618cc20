//! Turns a placed graph into a scalar program. Each node has the slot of its own number.

use std::sync::Arc;

use crate::rule::ir::{Binary, Graph, Id, MOST_TRIPS, Op, Unary, Varies};
use crate::simd::lanes::{Compare, Float, Pair};
use crate::simd::scalar::{Program, Slot, Step};

/// What has to be in the slots that follow the nodes'.
pub(super) enum Given {
    Constant(u64),
    Node(Id),
}

struct Lowering<'a> {
    graph: &'a Graph,
    given: Vec<Given>,
}

/// The graph's last output is the cell's own state. `idle` has a bit for each state in which a cell
/// does nothing.
pub(super) fn lower(graph: &Graph, layers: usize, idle: u64) -> (Program, Vec<Given>) {
    let mut lowering = Lowering { graph, given: Vec::new() };
    let (&own, writes) = graph.outputs.split_last().expect("it has the state");
    // What the state needs comes first, so that an idle cell costs nothing else.
    let (mut is_early, mut steps) = (vec![false; graph.len()], Vec::new());
    is_early[own.index()] = idle != 0;
    for id in graph.ids().rev() {
        if is_early[id.index()] {
            graph[id].op.operands().for_each(|operand| is_early[operand.index()] = true);
        }
    }
    for early in [true, false] {
        let nodes = graph
            .ids()
            .filter(|&id| is_early[id.index()] == early && graph[id].varies == Varies::ByCell);
        steps.extend(nodes.filter_map(|id| Some((id.index(), lowering.step(id)?))));
        if early && idle != 0 {
            steps.push((
                0,
                Step::SkipIf { state: lowering.slot(own), states: lowering.constant(idle) },
            ));
        }
    }
    steps.extend(graph.can_fault().then(|| (0, Step::StopIf(lowering.slot(graph.fault)))));
    for &[layer, place, value] in writes.as_chunks().0 {
        let layer = graph.whole(layer).expect("a write's layer is known") as usize;
        steps.push((
            0,
            Step::Store { layer, place: lowering.slot(place), value: lowering.slot(value) },
        ));
    }
    // A comparison is often part of every choice that uses it.
    let slots = graph.len() + lowering.given.len();
    let mut is_used = vec![false; slots];
    steps.reverse();
    steps.retain(|(slot, step)| {
        let stays = step.acts() || is_used[*slot];
        step.operands().into_iter().for_each(|operand| is_used[operand] |= stays);
        stays
    });
    steps.reverse();
    (Program { slots, layers, steps, most_trips: MOST_TRIPS }, lowering.given)
}

fn comparison(op: Binary) -> Option<Compare> {
    Some(match op {
        Binary::Equal => Compare::Equal,
        Binary::Less => Compare::Less { signed: true },
        Binary::FloatEqual => Compare::FloatEqual,
        Binary::FloatLess => Compare::FloatLess,
        Binary::FloatAtMost => Compare::FloatAtMost,
        _ => return None,
    })
}

impl Lowering<'_> {
    fn slot(&self, id: Id) -> Slot {
        match self.graph[id].op {
            Op::Assume(same, _) | Op::Unary(Unary::ToBits | Unary::FromBits, same) => {
                self.slot(same)
            }
            _ => id.index(),
        }
    }

    fn constant(&mut self, bits: u64) -> Slot {
        self.given.push(Given::Constant(bits));
        self.graph.len() + self.given.len() - 1
    }

    /// `None` if its value is in a slot already.
    fn step(&mut self, id: Id) -> Option<Step> {
        let graph = self.graph;
        let moves = |number: u32, is_first: bool| {
            let variables = graph.loops[number as usize].variables.iter();
            let kept = variables.filter(|one| matches!(graph[one.carried].op, Op::Carried(..)));
            kept.map(|one| {
                (one.carried.index(), self.slot(if is_first { one.first } else { one.next }))
            })
            .collect()
        };
        Some(match graph[id].op {
            Op::Read(_) => Step::Column,
            Op::Fetch(layer, _, place) => {
                Step::Load { layer: layer.into(), place: self.slot(place) }
            }
            Op::Unary(op, a) => self.unary(op, self.slot(a))?,
            Op::Binary(op, a, b) => self.binary(op, a, b),
            Op::Select(test, yes, no) => self.choice(test, self.slot(yes), self.slot(no)),
            Op::Lookup(index, ref entries) => {
                let table = graph.len() + self.given.len();
                self.given.extend(entries.iter().copied().map(Given::Node));
                Step::Lookup { index: self.slot(index), table, entries: entries.len() as u32 }
            }
            Op::Begin(number) => Step::Begin(moves(number, true)),
            Op::Repeat(number) => Step::Repeat {
                again: self.slot(graph.loops[number as usize].again),
                moves: moves(number, false),
            },
            Op::Assume(..) | Op::Carried(..) => return None,
            ref other => unreachable!("a placed graph has no {other:?}"),
        })
    }

    fn choice(&mut self, test: Id, yes: Slot, no: Slot) -> Step {
        match self.graph[test].op {
            Op::Unary(Unary::Not, opposite) => self.choice(opposite, no, yes),
            Op::Binary(op, a, b) if let Some(op) = comparison(op) => {
                Step::Choose(op, [self.slot(a), self.slot(b), yes, no])
            }
            _ => Step::Choose(Compare::Equal, [self.slot(test), self.constant(0), no, yes]),
        }
    }

    fn unary(&mut self, op: Unary, a: Slot) -> Option<Step> {
        Some(match op {
            Unary::Not => Step::Pair(Pair::Xor, a, self.constant(1)),
            Unary::Negate => Step::Pair(Pair::Xor, a, self.constant(1 << 63)),
            Unary::Abs => Step::Pair(Pair::And, a, self.constant(u64::MAX >> 1)),
            Unary::ToFloat => Step::ToFloat(a),
            Unary::ToInt => Step::ToInt(a),
            Unary::Sqrt => Step::Float(Float::Sqrt, a),
            Unary::Floor => Step::Float(Float::Floor, a),
            Unary::Ceil => Step::Float(Float::Ceil, a),
            Unary::ToBits | Unary::FromBits => return None,
        })
    }

    fn binary(&mut self, op: Binary, a: Id, b: Id) -> Step {
        let (places, a, b, less) =
            (self.graph.whole(b), self.slot(a), self.slot(b), Compare::Less { signed: true });
        let pair = match op {
            Binary::Add => Pair::Add,
            Binary::Sub => Pair::Sub,
            Binary::Mul => Pair::Mul,
            Binary::And => Pair::And,
            Binary::Or => Pair::Or,
            Binary::Xor => Pair::Xor,
            Binary::Shl => Pair::Shl,
            Binary::Shr => Pair::Shr,
            Binary::FloatAdd => Pair::FloatAdd,
            Binary::FloatSub => Pair::FloatSub,
            Binary::FloatMul => Pair::FloatMul,
            Binary::FloatDiv => Pair::FloatDiv,
            Binary::Min => return Step::Choose(less, [a, b, a, b]),
            Binary::Max => return Step::Choose(less, [a, b, b, a]),
            _ if let Some(op) = comparison(op) => {
                return Step::Choose(op, [a, b, self.constant(1), self.constant(0)]);
            }
            _ => return Step::Call(Arc::new(move |a, b| op.apply(a, b)), a, b),
        };
        match (pair, places) {
            (Pair::Mul, Some(factor)) if factor.count_ones() == 1 => {
                Step::ShiftBy(Pair::Shl, a, factor.trailing_zeros() as u8)
            }
            (Pair::Shl | Pair::Shr, Some(places)) => Step::ShiftBy(pair, a, places as u8 & 63),
            _ => Step::Pair(pair, a, b),
        }
    }
}
