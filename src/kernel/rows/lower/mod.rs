//! Turns a prepared graph into a program of lanes.

mod emitter;
mod forms;
mod nodes;
mod numbers;
mod workspace;

use std::collections::BTreeSet;

use crate::rule::ir::{Graph, MOST_TRIPS, Op};
use crate::simd::lanes::{Plane, Program, Scalar, Step};
use emitter::Emitter;
pub(super) use forms::{lookup_width, width_of};
pub(super) use workspace::{Content, Item, Number, Workspace};

/// What the stages of one program share.
struct Shared<'a> {
    graph: &'a Graph,
    uses: Vec<u32>,
    /// The bytes from one row of states to the next.
    stride: usize,
    workspace: Workspace,
    functions: Vec<Scalar>,
}

pub(super) fn lower(graph: &Graph, stride: usize, strip: usize) -> (Program, Workspace) {
    let mut shared = Shared {
        graph,
        uses: graph.uses(),
        stride,
        workspace: Workspace::new(strip),
        functions: Vec::new(),
    };
    let column = |op: &Op| if let Op::Shifted(column, _) = *op { Some(column) } else { None };
    let mut stages = Vec::new();
    for column in graph.ops().filter_map(column).collect::<BTreeSet<_>>() {
        let width = width_of(graph[column].range);
        let plane = Plane::Workspace(shared.workspace.place(Content::Column(column), width));
        let mut emitter = Emitter::computing(&mut shared, &[(column, width)]);
        let value = emitter.lanes(column, width);
        emitter.push(Step::Store(plane, value), width);
        stages.push(emitter.finish(true));
    }
    let faults =
        graph.can_fault().then(|| Plane::Workspace(shared.workspace.place(Content::Faults, 1)));
    let loop_ends = graph.ids().filter(|&id| matches!(graph[id].op, Op::Repeat(_)));
    let roots: Vec<_> =
        loop_ends.chain([graph.result, graph.fault]).map(|root| (root, 1)).collect();
    let mut emitter = Emitter::computing(&mut shared, &roots);
    let result = emitter.lanes(graph.result, 1);
    emitter.push(Step::Store(Plane::Target, result), 1);
    if let Some(faults) = faults {
        let (one, zero) = (emitter.constant(1, 1), emitter.constant(0, 1));
        let flag = emitter.select(graph.fault, one, zero, 1);
        emitter.push(Step::Store(faults, flag), 1);
    }
    stages.push(emitter.finish(false));
    (Program { stages, functions: shared.functions, most_trips: MOST_TRIPS }, shared.workspace)
}
