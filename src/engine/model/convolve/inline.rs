//! A small kernel becomes part of the formula, where nothing has to be stored for it.

use super::{Convolution, Method, Term};
use crate::kernel::rows::MOST_NEIGHBORS_ADDED;
use crate::rule::Offset;
use crate::rule::ir::{Binary, Builder, Graph, Id, Interval, Op, Range, Source, Span, Unary};

const MOST_FLOATS_ADDED: usize = 32;

/// `ints` is the range of every integer field.
pub(in crate::engine::model) fn with_convolutions(
    graph: &Graph,
    convolutions: &[Convolution],
    ints: Span,
) -> Graph {
    graph.rebuilt(|builder, id, _| {
        let Op::Read(source @ Source::Convolution { .. }) = graph[id].op else { return None };
        let convolution = convolutions.iter().find(|one| one.source == source)?;
        convolution
            .inlined(builder, ints)
            .or_else(|| Some(builder.read(source, convolution.span()?)))
    })
}

impl Convolution {
    /// The sums that whole weights on states can have.
    fn span(&self) -> Option<Span> {
        (self.is_whole && !matches!(self.method, Method::Wrapping(_))).then_some(())?;
        let sum = |pick: fn(f64, f64) -> f64| {
            255 * self.weights.iter().map(|&(_, weight)| pick(weight, 0.0) as i64).sum::<i64>()
        };
        Some(Span::new(sum(f64::min), sum(f64::max)))
    }

    fn inlined(&self, builder: &mut Builder, ints: Span) -> Option<Id> {
        let read = |builder: &mut Builder, at| {
            let range = if let Term::Floats(_) = self.term {
                Range::Float(Interval::FINITE)
            } else {
                Range::Int(ints)
            };
            builder.read_as(Source::at(self.layer(), at), range)
        };
        if self.is_whole {
            let weights = match &self.method {
                Method::Wrapping(weights) => {
                    weights.iter().map(|&(at, weight)| (at, weight as i64)).collect()
                }
                _ => Vec::from_iter(self.weights.iter().map(|&(at, weight)| (at, weight as i64))),
            };
            (weights.len()
                <= if self.layer() == 0 { MOST_NEIGHBORS_ADDED } else { MOST_FLOATS_ADDED })
            .then_some(())?;
            return Some(weights.into_iter().fold(builder.int(0), |sum, (at, weight)| {
                let value = read(builder, at);
                let term = builder.by_int(Binary::Mul, value, weight);
                builder.binary(Binary::Add, sum, term)
            }));
        }
        let Method::Direct(taps) = &self.method else { return None };
        (taps.len() <= MOST_FLOATS_ADDED).then_some(())?;
        let total = |builder: &mut Builder, terms: Vec<Id>| {
            let sum =
                terms.into_iter().reduce(|sum, term| builder.binary(Binary::FloatAdd, sum, term));
            sum.unwrap_or_else(|| builder.float(-0.0))
        };
        let (range, mut groups) = (self.range as i32, Vec::new());
        for (weight, cells) in &taps.0 {
            let term = |&[row, column]: &[usize; 2]| {
                let value =
                    read(builder, Offset::new(column as i32 - range - 1, row as i32 - range));
                if let Term::Floats(_) = self.term {
                    value
                } else {
                    builder.unary(Unary::ToFloat, value)
                }
            };
            let terms = cells.iter().map(term).collect();
            let group = total(builder, terms);
            groups.push(builder.by_float(Binary::FloatMul, group, *weight));
        }
        Some(total(builder, groups))
    }
}
