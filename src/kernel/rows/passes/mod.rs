//! Rewrites a formula's graph into one that is cheap on vectors. No pass changes a cell.

mod divide;
mod sums;
mod tables;

use crate::base::{Grid, Rect};
use crate::rule::ir::math::{Function, exp};
use crate::rule::ir::{Binary, Graph, Op, Source, Span, Varies};
pub(super) use tables::Lookups;

/// A larger neighbourhood is counted by running sums.
pub(crate) const MOST_NEIGHBORS_ADDED: usize = 440;

/// What is known about the cells that a kernel will be given.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub grid: Grid,
    /// Where x and y can be.
    pub area: Rect,
    pub generations: Span,
    pub lookups: Lookups,
}

pub(super) fn prepared(graph: &Graph, facts: Facts) -> Graph {
    let graph = specialised(graph, facts);
    let graph = sums::regrouped(&graph);
    let graph = tables::tabulated(&graph, facts.lookups);
    expanded(&graph).swept()
}

/// The same without the regrouping, which only vectors gain from.
pub(super) fn prepared_for_one_cell(graph: &Graph, facts: Facts) -> Graph {
    expanded(&tables::tabulated(&specialised(graph, facts), facts.lookups)).swept()
}

fn specialised(graph: &Graph, facts: Facts) -> Graph {
    let Rect { x, y, width, height } = facts.area;
    let along = |start: i64, length: u64| Span::new(start, start.wrapping_add_unsigned(length - 1));
    graph.rebuilt(|builder, id, _| {
        let Op::Read(source) = graph[id].op else { return None };
        match source {
            Source::X => Some(builder.read(source, along(x, width))),
            Source::Y => Some(builder.read(source, along(y, height))),
            Source::Generation => Some(builder.read(source, facts.generations)),
            Source::Width => Some(builder.int(facts.grid.rect().width as i64)),
            Source::Height => Some(builder.int(facts.grid.rect().height as i64)),
            Source::Count(_) | Source::Sum if graph.neighborhood.size() <= MOST_NEIGHBORS_ADDED => {
                Some(builder.total_of(source, graph.neighborhood.offsets()))
            }
            _ => None,
        }
    })
}

/// With what no instruction does written out in steps that have one.
fn expanded(graph: &Graph) -> Graph {
    graph.rebuilt(|builder, id, new| {
        let Op::Binary(op, a, b) = graph[id].op else { return None };
        let (a, b) = (new[a.index()], new[b.index()]);
        let same = match op {
            _ if graph[id].varies < Varies::ByCell => None,
            Binary::Div => divide::quotient(builder, a, b),
            Binary::Mod => divide::remainder(builder, a, b),
            Binary::Call(Function::Exp) => Some(exp(builder, a)),
            _ => None,
        }?;
        Some(builder.within(same, graph[id].range))
    })
}
