//! Nodes in an order in which they can be computed.

use super::{Binary, Builder, Id, Kind, Node, Op, Range, Span};
use crate::rule::Neighborhood;

/// The nodes from a `Begin` to its `Repeat` are computed, and for as long as `again` holds, the
/// variables take their next values and they are computed anew. Afterwards those nodes keep the
/// values of the last trip. A cell that has left is the same on every further trip, so many cells
/// can go round together until the last of them has.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Loop {
    pub begin: Id,
    pub repeat: Id,
    pub again: Id,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Variable {
    pub carried: Id,
    pub first: Id,
    pub next: Id,
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub states: u16,
    pub neighborhood: Neighborhood,
    pub(super) nodes: Vec<Node>,
    pub loops: Vec<Loop>,
    /// The cell's next state, and then the values of its fields, unless `fault` holds. A function
    /// that only looks has its results in place of the fields.
    pub outputs: Vec<Id>,
    /// Whether only the Lua function can say what happens to the cell. Nearly always, it fails.
    pub fault: Id,
    /// Whether a cell with the fault may not fail after all.
    pub has_gaps: bool,
}

impl std::ops::Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.index()]
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id> + use<> {
        (0..self.nodes.len() as u32).map(Id)
    }

    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.nodes.iter().map(|node| &node.op)
    }

    pub fn kind(&self, id: Id) -> Kind {
        self[id].range.kind()
    }

    pub fn span(&self, id: Id) -> Span {
        self[id].range.span()
    }

    pub fn constant(&self, id: Id) -> Option<u64> {
        if let Op::Const(_, bits) = self[id].op { Some(bits) } else { None }
    }

    pub fn whole(&self, id: Id) -> Option<i64> {
        if let Op::Const(Kind::Int, bits) = self[id].op { Some(bits as i64) } else { None }
    }

    pub fn can_fault(&self) -> bool {
        self.constant(self.fault) != Some(0)
    }

    /// The other operand and the constant, if the node is `op` with a constant integer.
    pub fn by_constant(&self, op: Binary, id: Id) -> Option<(Id, i64)> {
        match self[id].op {
            Op::Binary(own, a, b) if own == op => Some((a, self.whole(b)?)),
            _ => None,
        }
    }

    /// What lies behind any assumptions.
    pub fn plain(&self, id: Id) -> Id {
        if let Op::Assume(inner, _) = self[id].op { inner } else { id }
    }

    /// An integer as another plus a constant, in a sum that does not wrap.
    pub fn base(&self, id: Id) -> (Id, i64) {
        match self.by_constant(Binary::Add, self.plain(id)) {
            Some((base, offset)) if self.span(self.plain(id)) != Span::ALL => {
                let (inner, more) = self.base(base);
                more.checked_add(offset).map_or((self.plain(base), offset), |both| (inner, both))
            }
            _ => (self.plain(id), 0),
        }
    }

    /// The nodes that must be there for `id` to be computed.
    pub fn needs(&self, id: Id) -> impl Iterator<Item = Id> {
        let of_loop = match self[id].op {
            Op::Carried(number, place) => {
                let Loop { repeat, variables, .. } = &self.loops[number as usize];
                let Variable { first, next, .. } = variables[place as usize];
                [Some(first), Some(next), Some(*repeat)]
            }
            Op::Repeat(number) => {
                let Loop { begin, again, .. } = self.loops[number as usize];
                [Some(begin), Some(again), None]
            }
            _ => [None; 3],
        };
        self[id].op.operands().chain(of_loop.into_iter().flatten())
    }

    /// For each node, how often it is used on the way to the result.
    pub fn uses(&self) -> Vec<u32> {
        let (mut uses, mut found) =
            (vec![0; self.len()], [&self.outputs[..], &[self.fault]].concat());
        while let Some(id) = found.pop() {
            uses[id.index()] += 1;
            if uses[id.index()] == 1 {
                found.extend(self.needs(id));
            }
        }
        uses
    }

    /// The same graph built again, without what is not used. `change` may give a node another
    /// form; it is also told what each earlier node has become.
    pub fn rebuilt(&self, mut change: impl FnMut(&mut Builder, Id, &[Id]) -> Option<Id>) -> Graph {
        let mut builder = Builder::new(self.states, self.neighborhood.clone());
        let (uses, mut new) = (self.uses(), vec![builder.bool(false); self.len()]);
        let used = |number: u32| {
            let variables = self.loops[number as usize].variables.iter();
            variables.filter(|variable| uses[variable.carried.index()] > 0)
        };
        let mut open_loops = Vec::new();
        for id in self.ids().filter(|id| uses[id.index()] > 0) {
            new[id.index()] = match (change(&mut builder, id, &new), &self[id].op) {
                (Some(changed), _) => changed,
                (_, &Op::Input(number)) => builder.input(number, self[id].range),
                (_, &Op::Read(source)) => builder.read_as(source, self[id].range),
                (_, &Op::Begin(number)) => {
                    let start = |one: &Variable| (new[one.first.index()], self[one.carried].range);
                    let firsts: Vec<(Id, Range)> = used(number).map(start).collect();
                    let (opened, carried) = builder.begin(&firsts);
                    used(number).zip(carried).for_each(|(one, id)| new[one.carried.index()] = id);
                    open_loops.push(opened);
                    continue;
                }
                (_, Op::Carried(..)) => continue,
                (_, &Op::Repeat(number)) => {
                    let next: Vec<Id> = used(number).map(|one| new[one.next.index()]).collect();
                    let again = new[self.loops[number as usize].again.index()];
                    builder.repeat(open_loops.pop().expect("loops nest"), again, &next)
                }
                (_, op) => builder.add(op.mapped(|operand| new[operand.index()])),
            };
        }
        let outputs = self.outputs.iter().map(|output| new[output.index()]).collect();
        Graph { has_gaps: self.has_gaps, ..builder.finish(outputs, new[self.fault.index()]) }
    }

    /// With one more reason for a fault, which `test` makes from the outputs.
    pub fn also_failing(self, test: impl FnOnce(&mut Builder, &[Id]) -> Id) -> Graph {
        let mut builder = Builder::continuing(self);
        let (outputs, before) = (builder.outputs.clone(), builder.fault);
        let fails = test(&mut builder, &outputs);
        let fault = builder.binary(Binary::Or, before, fails);
        builder.finish(outputs, fault)
    }

    pub fn with_output(self, output: impl FnOnce(&mut Builder) -> Id) -> Graph {
        let mut builder = Builder::continuing(self);
        let (mut outputs, fault) = (builder.outputs.clone(), builder.fault);
        outputs.push(output(&mut builder));
        builder.finish(outputs, fault)
    }

    /// With the nodes that building has left unused made constants, so that no other node moves.
    pub fn swept(self) -> Graph {
        let (uses, blank) = (self.uses(), self.nodes[0].clone());
        let keep = |(node, &uses): (Node, _)| if uses > 0 { node } else { blank.clone() };
        Graph { nodes: self.nodes.into_iter().zip(&uses).map(keep).collect(), ..self }
    }
}
