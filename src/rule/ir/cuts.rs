//! Finds values that follow from a few small integers, so that every case can be listed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Builder, Graph, Id, Kind, Op, Varies};

const MOST_LEAVES: usize = 3;
const MOST_CASES: u64 = 4096;
const CUTS_KEPT: usize = 4;
const LARGEST_CONE: usize = 300;

/// Integers that decide a value, together with what is the same for all cells.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cut {
    pub cases: u64,
    pub leaves: Vec<Id>,
}

/// The best few cuts of each node, worked out as far as they are asked for.
#[derive(Default)]
pub(crate) struct Cuts(Vec<Vec<Cut>>);

impl Cuts {
    /// The cuts that decide all of `roots`, those with the fewest cases first.
    pub fn of(&mut self, graph: &Graph, roots: &[Id]) -> Vec<Cut> {
        let last = roots.iter().map(|root| root.index()).max().unwrap_or(0);
        for id in (self.0.len()..=last).map(|index| Id(index as u32)) {
            let node = &graph[id];
            let mut cuts = match node.op {
                _ if node.varies <= Varies::ByGeneration => {
                    vec![Cut { cases: 1, leaves: Vec::new() }]
                }
                Op::Lookup(index, _) => self.0[index.index()].clone(),
                Op::Unary(..) | Op::Binary(..) | Op::Select(..) | Op::Assume(..) => {
                    self.joined(graph, node.op.operands())
                }
                _ => Vec::new(),
            };
            cuts.truncate(CUTS_KEPT);
            let cases = graph.span(id).count();
            if node.varies > Varies::ByGeneration
                && graph.kind(id) == Kind::Int
                && cases <= MOST_CASES
            {
                cuts.push(Cut { cases, leaves: vec![id] });
            }
            self.0.push(cuts);
        }
        self.joined(graph, roots.iter().copied())
    }

    fn joined(&self, graph: &Graph, parts: impl Iterator<Item = Id>) -> Vec<Cut> {
        let mut all = vec![Cut { cases: 1, leaves: Vec::new() }];
        for part in parts {
            let pairs = all.iter().flat_map(|a| self.0[part.index()].iter().map(move |b| (a, b)));
            let join = |(a, b): (&Cut, &Cut)| {
                let mut leaves = [&a.leaves[..], &b.leaves].concat();
                leaves.sort_unstable();
                leaves.dedup();
                (leaves.len() <= MOST_LEAVES).then_some(())?;
                let cases = leaves.iter().map(|&leaf| graph.span(leaf).count()).product();
                (cases <= MOST_CASES).then_some(Cut { cases, leaves })
            };
            all = pairs.filter_map(join).collect();
            all.sort_unstable();
            all.dedup();
            all.truncate(2 * CUTS_KEPT);
        }
        all
    }
}

/// The nodes between a cut and some values that it decides.
pub(crate) struct Cone {
    /// Each with its least value and how many it has. The last changes fastest from case to case.
    leaves: Vec<(Id, i64, u64)>,
    steps: Vec<(Id, Op)>,
}

impl Cone {
    /// `None` if it is too large to go through for every case.
    pub fn new(graph: &Graph, cut: &Cut, roots: &[Id]) -> Option<Cone> {
        let (mut inside, mut found) = (FxHashSet::default(), roots.to_vec());
        while let Some(id) = found.pop() {
            if graph[id].varies > Varies::ByGeneration
                && !cut.leaves.contains(&id)
                && inside.insert(id)
            {
                (inside.len() <= LARGEST_CONE).then_some(())?;
                found.extend(graph[id].op.operands().take(3));
            }
        }
        let mut steps: Vec<_> = inside.into_iter().map(|id| (id, graph[id].op.clone())).collect();
        steps.sort_unstable_by_key(|&(id, _)| id);
        let leaf = |&id: &Id| (id, graph.span(id).low, graph.span(id).count());
        Some(Cone { leaves: cut.leaves.iter().map(leaf).collect(), steps })
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Id> {
        self.steps.iter().map(|&(id, _)| id)
    }

    /// Whether its cases are the same whatever the inputs and the generation.
    pub fn is_fixed(&self, graph: &Graph) -> bool {
        let mut operands = self.steps.iter().flat_map(|(_, op)| op.operands());
        !operands.any(|id| matches!(graph[id].varies, Varies::WithInputs | Varies::ByGeneration))
    }

    /// The number of a cell's case. `outside` gives the builder's node for one outside the cone.
    pub fn case(&self, builder: &mut Builder, outside: impl Fn(Id) -> Id) -> Id {
        use super::Binary::{Add, Mul, Sub};
        self.leaves.iter().fold(builder.int(0), |before, &(leaf, low, count)| {
            let (before, own) = (
                builder.by_int(Mul, before, count as i64),
                builder.by_int(Sub, outside(leaf), low),
            );
            builder.binary(Add, before, own)
        })
    }

    /// What `root` is in one case.
    pub fn value(
        &self,
        builder: &mut Builder,
        root: Id,
        mut case: u64,
        outside: impl Fn(Id) -> Id,
    ) -> Id {
        let mut values = FxHashMap::default();
        for &(leaf, low, count) in self.leaves.iter().rev() {
            values.insert(leaf, builder.int(low + (case % count) as i64));
            case /= count;
        }
        let find = |values: &FxHashMap<Id, Id>, id| {
            values.get(&id).copied().unwrap_or_else(|| outside(id))
        };
        for (id, op) in &self.steps {
            let value = match op {
                Op::Lookup(index, entries)
                    if let Some(at) = builder.constant(find(&values, *index)) =>
                {
                    outside(entries[at.min(entries.len() as u64 - 1) as usize])
                }
                _ => builder.add(op.mapped(|operand| find(&values, operand))),
            };
            values.insert(*id, value);
        }
        find(&values, root)
    }
}
