//! Turns a prepared graph into a program of lanes.

mod emitter;
mod forms;
mod nodes;
mod numbers;
mod workspace;

use std::collections::BTreeSet;

use super::Input;
use crate::rule::ir::{Graph, MOST_TRIPS, Op};
use crate::simd::lanes::{Plane, Program, Scalar, Step, Width};
use emitter::Emitter;
pub(super) use forms::{lookup_width, width_of};
pub(super) use workspace::{Content, Item, Number, Workspace};

/// What the stages of one program share.
struct Shared<'a> {
    graph: &'a Graph,
    uses: Vec<u32>,
    inputs: Vec<Input>,
    workspace: Workspace,
    functions: Vec<Scalar>,
}

/// The program writes the outputs of these numbers in these lanes, and reads the inputs that are returned.
pub(super) fn lower(
    graph: &Graph,
    written: &[(usize, Width)],
    strip: usize,
) -> (Program, Vec<Input>, Workspace) {
    let mut shared = Shared {
        graph,
        uses: graph.uses(),
        inputs: Vec::new(),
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
    let outputs =
        Vec::from_iter(written.iter().map(|&(output, width)| (graph.outputs[output], width)));
    let tests = loop_ends.chain([graph.fault]).map(|root| (root, 1));
    let mut emitter =
        Emitter::computing(&mut shared, &Vec::from_iter(tests.chain(outputs.iter().copied())));
    for (line, &(output, width)) in outputs.iter().enumerate() {
        let value = emitter.lanes(output, width);
        emitter.push(Step::Store(Plane::Target(line), value), width);
    }
    if let Some(faults) = faults {
        let (one, zero) = (emitter.constant(1, 1), emitter.constant(0, 1));
        let flag = emitter.select(graph.fault, one, zero, 1);
        emitter.push(Step::Store(faults, flag), 1);
    }
    stages.push(emitter.finish(false));
    let Shared { inputs, workspace, functions, .. } = shared;
    let (sources, targets) = (
        inputs.iter().map(|input| input.width()).collect(),
        outputs.iter().map(|output| output.1).collect(),
    );
    (Program { sources, targets, stages, functions, most_trips: MOST_TRIPS }, inputs, workspace)
}
