//! Regroups sums of integers: equal weights share a multiplication, what is the same along the row
//! is added first, and a column of neighbours that several cells need is added up once.

use std::collections::BTreeMap;

use crate::rule::Offset;
use crate::rule::ir::{Binary, Builder, Graph, Id, Kind, Op, Source, Span, Varies};
use crate::simd::lanes::CHUNK;

/// The most nodes in a function of one neighbour that is recognised at another.
const LARGEST_TERM: u32 = 16;

/// Values, each with its weight.
type Terms = BTreeMap<Id, i64>;

fn add_term(terms: &mut Terms, value: Id, weight: i64) {
    let total = terms.entry(value).or_default();
    *total = total.wrapping_add(weight);
    if *total == 0 {
        terms.remove(&value);
    }
}

/// The operands of a sum or a multiple, with their weights.
fn parts(graph: &Graph, id: Id) -> Option<Vec<(Id, i64)>> {
    match graph[id].op {
        _ if graph[id].varies < Varies::ByCell => None,
        Op::Binary(Binary::Add, a, b) => Some(vec![(a, 1), (b, 1)]),
        Op::Binary(Binary::Sub, a, b) => Some(vec![(a, 1), (b, -1)]),
        _ => graph.by_constant(Binary::Mul, id).map(|part| vec![part]),
    }
}

pub(super) fn regrouped(graph: &Graph) -> Graph {
    let (uses, mut is_inner) = (graph.uses(), vec![false; graph.len()]);
    for (part, _) in
        graph.ids().filter(|id| uses[id.index()] > 0).flat_map(|id| parts(graph, id)).flatten()
    {
        is_inner[part.index()] = uses[part.index()] == 1 && parts(graph, part).is_some();
    }
    graph.rebuilt(|builder, id, new| {
        let mut pending = parts(graph, id).filter(|_| !is_inner[id.index()])?;
        let mut terms = Terms::new();
        while let Some((part, weight)) = pending.pop() {
            match parts(graph, part).filter(|_| is_inner[part.index()]) {
                Some(inner) => pending
                    .extend(inner.into_iter().map(|(one, own)| (one, own.wrapping_mul(weight)))),
                None => add_split(builder, &mut terms, new[part.index()], weight),
            }
        }
        share_columns(builder, &mut terms);
        let sum = total(builder, &terms);
        Some(builder.within(sum, graph[id].range))
    })
}

/// A choice of two constants is the one, plus their difference times a 0 or a 1.
fn add_split(builder: &mut Builder, terms: &mut Terms, value: Id, weight: i64) {
    if let Op::Select(test, yes, no) = builder[value].op
        && let Some((high, low)) = builder.whole(yes).zip(builder.whole(no))
    {
        add_term(terms, no, weight);
        return add_term(terms, builder.one_if(test), high.wrapping_sub(low).wrapping_mul(weight));
    }
    add_term(terms, value, weight);
}

fn total(builder: &mut Builder, terms: &Terms) -> Id {
    let mut groups = BTreeMap::new();
    for (&value, &weight) in terms {
        // Subtractions come last, which keeps what is before them unsigned.
        let key = (builder[value].varies, weight < 0, weight.unsigned_abs());
        let group = groups.entry(key).or_insert(builder.int(0));
        *group = builder.binary(Binary::Add, *group, value);
    }
    let mut sums = [builder.int(0); 2];
    for ((varies, is_negative, size), group) in groups {
        let (multiple, sum) = (
            builder.by_int(Binary::Mul, group, size as i64),
            &mut sums[usize::from(varies == Varies::ByCell)],
        );
        *sum = builder.binary(if is_negative { Binary::Sub } else { Binary::Add }, *sum, multiple);
    }
    match builder[sums[1]].op {
        Op::Binary(Binary::Sub, zero, taken) if builder.whole(zero) == Some(0) => {
            builder.binary(Binary::Sub, sums[0], taken)
        }
        _ => builder.binary(Binary::Add, sums[1], sums[0]),
    }
}

fn share_columns(builder: &mut Builder, terms: &mut Terms) {
    if terms.len() < 10 {
        return;
    }
    // By dx: the terms as they are, and as they are for the cell in that column.
    let mut columns: BTreeMap<i32, (Vec<Id>, Terms)> = BTreeMap::new();
    for (&value, &weight) in terms.iter() {
        let (mut neighbor, mut budget) = (None, LARGEST_TERM);
        if let Some(moved) = moved(builder, value, &mut neighbor, &mut budget)
            && let Some(Offset { dx, .. }) =
                neighbor.filter(|cell| cell.dx.unsigned_abs() as usize <= CHUNK)
        {
            let (own, column) = columns.entry(dx).or_default();
            own.push(value);
            add_term(column, moved, weight);
        }
    }
    let mut alike: BTreeMap<Terms, Vec<(i32, i64, Vec<Id>)>> = BTreeMap::new();
    for (dx, (own, mut column)) in columns {
        let Some(factor) = common_factor(&column) else { continue };
        column.values_mut().for_each(|weight| *weight /= factor);
        alike.entry(column).or_default().push((dx, factor, own));
    }
    for (column, places) in alike {
        // A shared column costs a store, and a load wherever it is used.
        if column.len() * (places.len() - 1) > places.len() + 2 {
            let sum = total(builder, &column);
            for (dx, factor, own) in places {
                terms.retain(|value, _| !own.contains(value));
                add_term(terms, builder.add(Op::Shifted(sum, dx)), factor);
            }
        }
    }
}

/// With the sign of the first weight.
fn common_factor(column: &Terms) -> Option<i64> {
    let mut factor = 0;
    for weight in column.values() {
        let mut other = weight.checked_abs()?;
        while other != 0 {
            (factor, other) = (other, factor % other);
        }
    }
    Some(factor * column.values().next()?.signum())
}

/// If `value` follows from one `neighbor` alone: the same of the cell at dx = 0 in that row.
fn moved(
    builder: &mut Builder,
    value: Id,
    neighbor: &mut Option<Offset>,
    budget: &mut u32,
) -> Option<Id> {
    if builder[value].varies < Varies::ByCell {
        return Some(value);
    }
    *budget = budget.checked_sub(1)?;
    match builder[value].op.clone() {
        Op::Read(Source::State(offset)) if *neighbor.get_or_insert(offset) == offset => {
            Some(builder.read(Source::State(Offset::new(0, offset.dy)), Span::ALL))
        }
        op @ (Op::Unary(..) | Op::Binary(..) | Op::Select(..) | Op::Lookup(..))
            if builder.kind(value) != Kind::Float =>
        {
            let mut new = BTreeMap::new();
            for operand in op.operands().take(3) {
                new.insert(operand, moved(builder, operand, neighbor, budget)?);
            }
            Some(builder.add(op.mapped(|operand| new.get(&operand).copied().unwrap_or(operand))))
        }
        _ => None,
    }
}
