//! A rule as a formula: typed expressions with Lua's exact meaning, and no branches.
//!
//! It says only what is computed. How, and in how many bits, is for a kernel to choose.

mod builder;
mod cuts;
mod evaluate;
mod graph;
pub(crate) mod math;
mod op;
mod range;
mod simplify;
mod tally;
mod triangles;
mod whole;

use std::sync::Arc;

use super::{Neighborhood, Offset, Place, Site, Surroundings};
pub(crate) use builder::Builder;
pub(crate) use cuts::{Cone, Cut, Cuts};
pub(crate) use evaluate::MOST_TRIPS;
pub(crate) use graph::{Graph, Loop, Variable};
pub(crate) use op::{Binary, Id, Kind, NOWHERE, Node, Op, Source, Unary, Varies};
pub(crate) use range::{Interval, Range, Span};

/// A graph and the present values of its inputs. Cloning is cheap.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    shared: Arc<Shared>,
    inputs: Arc<[u64]>,
}

#[derive(Debug)]
struct Shared {
    graph: Graph,
    is_random: bool,
    knows_its_place: bool,
}

/// Equal formulas give the same cells. Others may too.
impl PartialEq for Formula {
    fn eq(&self, other: &Formula) -> bool {
        let (own, theirs) = (self.graph(), other.graph());
        own.ops().eq(theirs.ops())
            && (&own.outputs, own.fault, &own.loops)
                == (&theirs.outputs, theirs.fault, &theirs.loops)
            && (&own.neighborhood, &self.inputs) == (&theirs.neighborhood, &other.inputs)
    }
}

impl Formula {
    pub fn new(graph: &Graph, inputs: Vec<u64>) -> Formula {
        let graph = graph.rebuilt(|_, _, _| None).swept();
        let is_random = graph.ops().any(|op| matches!(op, Op::Draw(_)));
        let knows_its_place = graph.ops().any(|op| {
            matches!(
                op,
                Op::Read(
                    Source::X | Source::Y | Source::Generation | Source::Width | Source::Height
                )
            )
        });
        Formula {
            shared: Arc::new(Shared { graph, is_random, knows_its_place }),
            inputs: inputs.into(),
        }
    }

    /// One that has no inputs and never fails.
    pub fn built(
        states: u16,
        neighborhood: Neighborhood,
        outputs: impl FnOnce(&mut Builder) -> Vec<Id>,
    ) -> Formula {
        let mut builder = Builder::new(states, neighborhood);
        let (outputs, fault) = (outputs(&mut builder), builder.bool(false));
        Formula::new(&builder.finish(outputs, fault), Vec::new())
    }

    pub fn with_inputs(&self, inputs: Vec<u64>) -> Formula {
        Formula { shared: Arc::clone(&self.shared), inputs: inputs.into() }
    }

    pub fn graph(&self) -> &Graph {
        &self.shared.graph
    }

    pub fn inputs(&self) -> &[u64] {
        &self.inputs
    }

    /// Whether the two differ at most in their inputs.
    pub fn has_the_graph_of(&self, other: &Formula) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    pub fn neighborhood(&self) -> &Neighborhood {
        &self.graph().neighborhood
    }

    pub fn is_random(&self) -> bool {
        self.shared.is_random
    }

    /// Whether it reads its position, the generation or the grid's size.
    pub fn knows_its_place(&self) -> bool {
        self.shared.knows_its_place
    }

    /// Whether the same neighbourhood always gives the same state.
    pub fn is_deterministic(&self) -> bool {
        !self.is_random() && !self.knows_its_place()
    }

    pub fn reads(&self, source: Source) -> bool {
        self.graph().ops().any(|op| *op == Op::Read(source))
    }

    /// The number of operations for each cell.
    pub fn size(&self) -> usize {
        self.graph().ops().filter(|op| !matches!(op, Op::Const(..) | Op::Assume(..))).count()
    }

    /// `None` if only the Lua function can say.
    pub fn outputs(&self, cell: &dyn Site) -> Option<Vec<u64>> {
        self.graph().evaluate(&self.inputs, cell)
    }

    /// Whether a cell's value in this layer can change.
    pub fn changes(&self, layer: usize) -> bool {
        let graph = self.graph();
        let is_kept = graph[graph.outputs[layer]].op == Op::Read(Source::at(layer, Offset::CENTER));
        // Where the function is called after all, it may change anything.
        (layer > 0 || graph.states > 1) && (!is_kept || graph.has_gaps)
    }

    pub fn leaves_empty_space_empty(&self) -> bool {
        if self.is_deterministic() {
            let empty = Surroundings { state_at: &|_| 0, draw: &|_| 0, place: Place::default() };
            return self.outputs(&empty) == Some(vec![0]);
        }
        let graph = self.graph();
        let empty = graph.rebuilt(|builder, id, _| match graph[id].op {
            Op::Input(number) => {
                Some(builder.literal(graph.kind(id), self.inputs[number as usize]))
            }
            Op::Read(Source::Count(0)) => Some(builder.int(graph.neighborhood.size() as i64)),
            Op::Read(Source::State(_) | Source::Count(_) | Source::Sum) => Some(builder.int(0)),
            _ => None,
        });
        empty.whole(empty.outputs[0]) == Some(0) && !empty.can_fault()
    }
}
