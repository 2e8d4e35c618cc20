//! A formula for triangles that point down, made to serve the upturned ones too.

use super::{Binary, Builder, Formula, Graph, Id, Op, Shared, Source, Span};
use crate::base::Lattice;
use crate::rule::Offset;

impl Formula {
    /// For the cells of `lattice`. It does not count as knowing its place.
    pub fn on(self, lattice: Lattice) -> Formula {
        if lattice != Lattice::Triangular {
            return self;
        }
        let graph = either_way_up(self.graph()).swept();
        Formula { shared: Shared { graph, ..*self.shared }.into(), inputs: self.inputs }
    }
}

fn either_way_up(graph: &Graph) -> Graph {
    let widened = Graph { neighborhood: graph.neighborhood.either_way_up(), ..graph.clone() };
    widened.rebuilt(|builder, id, new| {
        let range = graph[id].range;
        let read = |builder: &mut Builder, layer: u8, offset: Offset| {
            choose(builder, |builder, is_upturned| {
                builder.read_as(Source::at(layer.into(), offset.upturned(is_upturned)), range)
            })
        };
        match graph[id].op {
            Op::Read(Source::State(offset)) => Some(read(builder, 0, offset)),
            Op::Read(Source::Field(layer, offset)) => Some(read(builder, layer, offset)),
            Op::Read(total @ (Source::Count(_) | Source::Sum)) => {
                let is_shared =
                    |offset: &Offset| graph.neighborhood.contains(offset.upturned(true));
                let (shared, own): (Vec<_>, Vec<_>) =
                    graph.neighborhood.offsets().partition(is_shared);
                let shared = builder.total_of(total, shared);
                let own = choose(builder, |builder, is_upturned| {
                    builder.total_of(total, own.iter().map(|offset| offset.upturned(is_upturned)))
                });
                Some(builder.binary(Binary::Add, shared, own))
            }
            Op::Locate { offset, writes } => {
                let [dx, dy] = offset.map(|along| new[along.index()]);
                let dy = choose(builder, |builder, is_upturned| {
                    builder.by_int(Binary::Mul, dy, if is_upturned { -1 } else { 1 })
                });
                Some(builder.add(Op::Locate { offset: [dx, dy], writes }))
            }
            _ => None,
        }
    })
}

/// What `value` gives for the way up that the cell is.
fn choose(builder: &mut Builder, value: impl Fn(&mut Builder, bool) -> Id) -> Id {
    let [x, y] = [Source::X, Source::Y].map(|along| {
        let position = builder.read(along, Span::ALL);
        builder.by_int(Binary::And, position, 1)
    });
    let is_upright = builder.binary(Binary::Equal, x, y);
    let (upright, upturned) = (value(builder, false), value(builder, true));
    builder.select(is_upright, upright, upturned)
}
