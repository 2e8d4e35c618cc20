//! What a formula means: its nodes computed for one cell. Every kernel is tested against this.

use super::{Graph, Id, Op, Source};
use crate::rule::Site;

/// How often the loops of one cell, or of one vector of them, may go round in all.
pub(crate) const MOST_TRIPS: u32 = 1 << 16;

impl Graph {
    /// The outputs, or `None` if the cell meets the fault.
    pub(super) fn evaluate(&self, inputs: &[u64], cell: &dyn Site) -> Option<Vec<u64>> {
        let (mut values, mut at, mut trips) = (vec![0; self.len()], 0, MOST_TRIPS);
        let neighbors = || self.neighborhood.offsets().map(|offset| cell.state(offset));
        let place = cell.place();
        while let Some(node) = self.nodes.get(at) {
            values[at] = match node.op {
                Op::Input(number) => inputs[number as usize],
                Op::Read(Source::State(offset)) => cell.value(0, offset),
                Op::Read(Source::Field(layer, offset)) => cell.value(layer.into(), offset),
                Op::Read(Source::Convolution { kernel, layer }) => {
                    cell.convolved(kernel.into(), layer.into())
                }
                Op::Read(Source::Count(state)) => {
                    neighbors().filter(|&one| one == state).count() as u64
                }
                Op::Read(Source::Sum) => neighbors().map(u64::from).sum(),
                Op::Read(Source::X) => place.x as u64,
                Op::Read(Source::Y) => place.y as u64,
                Op::Read(Source::Generation) => place.generation,
                Op::Read(Source::Width) => place.dims.0,
                Op::Read(Source::Height) => place.dims.1,
                Op::Draw(number) => cell.draw(values[number.index()] as u32).into(),
                Op::Fetch(layer, _, place) => cell.fetch(layer.into(), values[place.index()]),
                Op::Begin(number) => {
                    for variable in &self.loops[number as usize].variables {
                        values[variable.carried.index()] = values[variable.first.index()];
                    }
                    0
                }
                Op::Carried(..) => values[at],
                Op::Repeat(number) => {
                    let this = &self.loops[number as usize];
                    let again = values[this.again.index()];
                    if again == 1 && trips > 0 {
                        let next: Vec<u64> =
                            this.variables.iter().map(|one| values[one.next.index()]).collect();
                        this.variables
                            .iter()
                            .zip(next)
                            .for_each(|(one, next)| values[one.carried.index()] = next);
                        (at, trips) = (this.begin.index() + 1, trips - 1);
                        continue;
                    }
                    again
                }
                ref op => op.compute(|id| values[id.index()]),
            };
            at += 1;
        }
        (values[self.fault.index()] == 0)
            .then(|| self.outputs.iter().map(|output| values[output.index()]).collect())
    }
}

impl Op {
    /// The value of an operation that needs nothing but its operands.
    #[inline(always)]
    pub fn compute(&self, value: impl Fn(Id) -> u64) -> u64 {
        match *self {
            Op::Const(_, bits) => bits,
            Op::Unary(op, a) => op.apply(value(a)),
            Op::Binary(op, a, b) => op.apply(value(a), value(b)),
            Op::Select(test, yes, no) => value(if value(test) == 1 { yes } else { no }),
            Op::Lookup(index, ref entries) => {
                value(entries[value(index).min(entries.len() as u64 - 1) as usize])
            }
            Op::Assume(a, _) => value(a),
            _ => unreachable!("{self:?} needs a cell"),
        }
    }
}
