//! Which lanes each node is computed in, and from which operands.
//!
//! An integer needs no more bytes than its range has, and no more than its users read: the low
//! bytes of a sum or a product depend only on the low bytes of its operands.

use crate::rule::ir::{Binary, Graph, Id, Kind, Op, Range, Span, Unary, Varies};
use crate::simd::lanes::{Compare, Pair, Width};

/// The bytes that hold every value, as unsigned if none is negative.
pub(in crate::kernel::rows) fn width_of(range: Range) -> Width {
    let span = range.span().by_bits();
    let bits = if span.low < 0 {
        span.high.checked_ilog2().map_or(1, |log| log + 2)
    } else {
        (span.high | 1).ilog2() + 1
    };
    width_for_bits(bits)
}

fn width_for_bits(bits: u32) -> Width {
    bits.min(64).div_ceil(8).next_power_of_two() as Width
}

/// Larger tables than a few shuffles reach are gathered, which takes lanes of 4.
pub(in crate::kernel::rows) fn lookup_width(width: Width, entries: usize) -> Width {
    if (width == 1 && entries > 128) || (width == 2 && entries > 32) { 4 } else { width }
}

#[derive(Clone, Copy)]
pub(super) enum How {
    /// The node's own operation, which needs no more said about it.
    Plainly,
    /// Its only operand, unchanged.
    Same,
    Pair(Pair),
    Compare(Compare),
    /// A choice by a comparison of the two operands.
    Bound {
        is_least: bool,
    },
    Multiple(i64),
    ShiftRight(u8),
    /// The product, shifted right by this many places, in lanes of 2.
    HighProduct(u8),
    /// The top bits of a draw, from this place on.
    TopOfDraw(u8),
    /// Whether the draw of this number is below the only operand, which is the same along the row.
    DrawBelow(Id),
    /// The first operand, plus the second if this test holds.
    AddIf(Id),
}

pub(super) struct Form {
    pub how: How,
    pub width: Width,
    /// They are read in lanes of `width`, unless they are tests.
    pub operands: Vec<Id>,
}

/// `wanted` is the most bytes that a user reads, and `uses` says how many users each node has.
pub(super) fn form(graph: &Graph, uses: &[u32], id: Id, wanted: Width) -> Form {
    let width = width_of(graph[id].range).min(wanted);
    let plainly =
        |width, operands: &[Id]| Form { how: How::Plainly, width, operands: operands.to_vec() };
    match graph[id].op {
        Op::Binary(op, a, b) if graph.kind(a) != Kind::Bool => {
            binary(graph, uses, op, [a, b], width)
        }
        Op::Unary(Unary::Not, a) => plainly(1, &[a]),
        Op::Unary(Unary::ToBits | Unary::FromBits, a) => {
            Form { how: How::Same, ..plainly(8, &[a]) }
        }
        Op::Unary(_, a) => plainly(8, &[a]),
        Op::Assume(a, _) => Form { how: How::Same, ..plainly(width, &[a]) },
        Op::Lookup(index, ref entries) => plainly(lookup_width(width, entries.len()), &[index]),
        // Its number is read in lanes that the lowering picks, which are never wider.
        Op::Draw(number) => plainly(8, &[number]),
        Op::Shifted(..) => plainly(width, &[]),
        Op::Carried(..) => plainly(width_of(graph[id].range), &[]),
        ref op => plainly(width, &Vec::from_iter(op.operands())),
    }
}

fn binary(graph: &Graph, uses: &[u32], op: Binary, [a, b]: [Id; 2], width: Width) -> Form {
    let both = graph.span(a).hull(graph.span(b));
    let common = width_of(Range::Int(both));
    let signed = both.low < 0 || both.high < 1 << (8 * u32::from(common).min(7) - 1) || common == 8;
    let (how, width) = match op {
        Binary::Add => {
            let conditional = |(sum, term): (Id, Id)| match graph[term].op {
                Op::Select(test, more, zero)
                    if graph.whole(zero) == Some(0)
                        && uses[term.index()] == 1
                        && graph[term].varies == Varies::ByCell =>
                {
                    Some(Form { how: How::AddIf(test), width, operands: vec![sum, more] })
                }
                _ => None,
            };
            if let Some(form) = [(a, b), (b, a)].into_iter().find_map(conditional) {
                return form;
            }
            (How::Pair(Pair::Add), width)
        }
        Binary::Sub => (How::Pair(Pair::Sub), width),
        Binary::And => (How::Pair(Pair::And), width),
        Binary::Or => (How::Pair(Pair::Or), width),
        Binary::Xor => (How::Pair(Pair::Xor), width),
        Binary::Mul if width == 8 && both.is_within(Span::new(0, u32::MAX.into())) => {
            (How::Pair(Pair::MulHalves), 8)
        }
        Binary::Mul => match graph.whole(b) {
            Some(factor) => return Form { how: How::Multiple(factor), width, operands: vec![a] },
            None => (How::Pair(Pair::Mul), width),
        },
        Binary::Shl => (How::Pair(Pair::Shl), width.max(4)),
        Binary::Shr => match graph.whole(b) {
            Some(places) => return shift_right(graph, uses, a, places as u8 & 63, width),
            None => (How::Pair(Pair::Shr), if graph.span(a).low < 0 { 8 } else { common.max(4) }),
        },
        Binary::Min | Binary::Max if common == 8 => (How::Bound { is_least: op == Binary::Min }, 8),
        Binary::Min => (How::Pair(Pair::Min { signed: both.low < 0 }), common),
        Binary::Max => (How::Pair(Pair::Max { signed: both.low < 0 }), common),
        Binary::Equal => (How::Compare(Compare::Equal), common),
        Binary::Less
            if let Op::Draw(number) = graph[a].op
                && uses[a.index()] == 1
                && graph[b].varies < Varies::ByCell
                && common == 4
                && graph[number].varies < Varies::ByCell =>
        {
            return Form { how: How::DrawBelow(number), width: 4, operands: vec![b] };
        }
        Binary::Less => (How::Compare(Compare::Less { signed }), common),
        Binary::FloatAdd => (How::Pair(Pair::FloatAdd), 8),
        Binary::FloatSub => (How::Pair(Pair::FloatSub), 8),
        Binary::FloatMul => (How::Pair(Pair::FloatMul), 8),
        Binary::FloatDiv => (How::Pair(Pair::FloatDiv), 8),
        Binary::FloatEqual => (How::Compare(Compare::FloatEqual), 8),
        Binary::FloatLess => (How::Compare(Compare::FloatLess), 8),
        Binary::FloatAtMost => (How::Compare(Compare::FloatAtMost), 8),
        Binary::Div | Binary::Mod | Binary::Call(_) => (How::Plainly, 8),
    };
    Form { how, width, operands: vec![a, b] }
}

fn shift_right(graph: &Graph, uses: &[u32], a: Id, places: u8, width: Width) -> Form {
    let (own, is_only_use) = (width_of(graph[a].range), uses[a.index()] == 1);
    let fits_half = |id: Id, spare: u8| graph.span(id).is_within(Span::new(0, 0xffff >> spare));
    match graph[a].op {
        Op::Draw(_) if is_only_use && places >= 16 => {
            Form { how: How::TopOfDraw(places), ..form(graph, uses, a, 4) }
        }
        Op::Binary(Binary::Mul, x, y)
            if is_only_use
                && own == 4
                && fits_half(x, 16u8.saturating_sub(places))
                && fits_half(y, 0) =>
        {
            Form { how: How::HighProduct(places), width: 2, operands: vec![x, y] }
        }
        _ => {
            let read = width_for_bits(8 * u32::from(width) + u32::from(places));
            Form {
                how: How::ShiftRight(places),
                width: if graph.span(a).low < 0 { read } else { read.min(own) },
                operands: vec![a],
            }
        }
    }
}

/// The form of each node that differs from cell to cell, and that `roots` need.
pub(super) fn forms(graph: &Graph, uses: &[u32], roots: &[(Id, Width)]) -> Vec<Option<Form>> {
    let mut wanted = vec![0; graph.len()];
    roots.iter().for_each(|&(root, width)| wanted[root.index()] = wanted[root.index()].max(width));
    let mut forms = Vec::from_iter(graph.ids().map(|_| None));
    for id in graph.ids().rev() {
        if wanted[id.index()] == 0 || graph[id].varies < Varies::ByCell {
            continue;
        }
        let form = form(graph, uses, id, wanted[id.index()]);
        let mut want = |id: Id, width: Width| wanted[id.index()] = wanted[id.index()].max(width);
        form.operands.iter().for_each(|&operand| want(operand, form.width));
        if let How::AddIf(test) = form.how {
            want(test, 1);
        }
        if let Op::Repeat(number) = graph[id].op {
            graph.needs(id).for_each(|needed| want(needed, 1));
            for variable in graph.loops[number as usize]
                .variables
                .iter()
                .filter(|one| uses[one.carried.index()] > 0)
            {
                let width = width_of(graph[variable.carried].range);
                [variable.carried, variable.first, variable.next]
                    .into_iter()
                    .for_each(|id| want(id, width));
            }
        }
        forms[id.index()] = Some(form);
    }
    forms
}
