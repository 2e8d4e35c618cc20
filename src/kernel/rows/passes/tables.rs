//! Replaces a costly function of a few small integers with a table of its values.

use rustc_hash::FxHashMap;

use crate::kernel::rows::lower::{lookup_width, width_of};
use crate::rule::ir::math::Function;
use crate::rule::ir::{Binary, Cone, Cut, Cuts, Graph, Id, Kind, Op, Unary, Varies};

/// Entries times the operations behind each: for one table, for one that is filled anew as the run
/// goes, and for all of a rule's.
const MOST_WORK: u64 = 100_000;
const MOST_REPEATED_WORK: u64 = 1500;
const MOST_WORK_IN_ALL: u64 = 400_000;

/// How a table is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lookups {
    ByShuffles,
    OneByOne,
}

impl Lookups {
    fn cost(self, entries: u64, width: u8) -> u64 {
        let (width, bytes) =
            (u64::from(lookup_width(width, entries as usize)), entries * u64::from(width));
        match (self, width) {
            (Lookups::OneByOne, _) => (bytes * 2 / 3).clamp(2, 20) + width,
            (_, 1 | 2) => width * (3 * bytes.div_ceil(16) + width - 2),
            _ => width * (3 * (entries * width).div_ceil(32)).min(14),
        }
    }
}

/// Costs are in instructions, for as many cells as a vector has bytes.
fn cost(graph: &Graph, id: Id, lookups: Lookups) -> u64 {
    let (op, own) = (&graph[id].op, u64::from(width_of(graph[id].range)));
    let widths = op
        .operands()
        .take(3)
        .filter(|&one| graph[one].varies == Varies::ByCell && graph.kind(one) != Kind::Bool);
    let (least, most) = widths
        .map(|one| u64::from(width_of(graph[one].range)))
        .fold((own, own), |(least, most), width| (least.min(width), most.max(width)));
    // Changing the width costs about as much as an operation on the wider lanes.
    let steps = match *op {
        _ if graph[id].varies < Varies::ByCell => return 0,
        Op::Assume(..) | Op::Unary(Unary::Not, _) => return 0,
        Op::Lookup(_, ref entries) => return lookups.cost(entries.len() as u64, own as u8),
        Op::Unary(Unary::ToFloat | Unary::ToInt, _) => 2,
        Op::Unary(Unary::Sqrt, _) | Op::Binary(Binary::FloatDiv, ..) => 16,
        Op::Binary(Binary::Call(Function::Exp), ..) => 32,
        Op::Binary(Binary::Call(_), ..) => 400,
        Op::Binary(Binary::Div | Binary::Mod, ..) => 8,
        Op::Binary(Binary::Mul | Binary::Shr, ..) => 2,
        Op::Binary(Binary::Shl, ..) => 10,
        _ => 1,
    };
    most * (steps + u64::from(least < most))
}

struct Planner<'a> {
    graph: &'a Graph,
    uses: Vec<u32>,
    costs: Vec<u64>,
    chosen: FxHashMap<Id, (Cut, Cone)>,
}

impl Planner<'_> {
    fn operands(&self, id: Id) -> Vec<Id> {
        match self.chosen.get(&id) {
            Some((cut, _)) => cut.leaves.clone(),
            None => self.graph[id].op.operands().take(3).collect(),
        }
    }

    /// What would no longer be computed if `root` were looked up by `cut`, and the uses that end.
    fn saving(&self, root: Id, cut: &Cut) -> (u64, FxHashMap<Id, u32>) {
        let (mut saved, mut ended, mut unused) = (0, FxHashMap::default(), vec![root]);
        while let Some(id) = unused.pop() {
            saved += self.costs[id.index()];
            for operand in self.operands(id) {
                let count = ended.entry(operand).or_insert(0);
                *count += 1;
                let is_inside =
                    !cut.leaves.contains(&operand) && self.graph[operand].varies == Varies::ByCell;
                unused
                    .extend((is_inside && *count == self.uses[operand.index()]).then_some(operand));
            }
        }
        (saved, ended)
    }

    /// The part of the cone's cost that others share, which they may all be able to drop.
    fn shared_cost(&self, cone: &Cone, saved: u64) -> u64 {
        cone.nodes().map(|id| self.costs[id.index()]).sum::<u64>().saturating_sub(saved)
    }
}

pub(super) fn tabulated(graph: &Graph, lookups: Lookups) -> Graph {
    let costs = graph.ids().map(|id| cost(graph, id, lookups)).collect();
    let mut planner = Planner { graph, uses: graph.uses(), costs, chosen: FxHashMap::default() };
    let mut cuts = Cuts::default();
    for id in graph.ids() {
        if planner.uses[id.index()] == 0 || planner.costs[id.index()] == 0 {
            continue;
        }
        let judge = |cut: Cut| {
            let cone = Cone::new(graph, &cut, &[id]).filter(|cone| cone.len() > 0)?;
            (cut.cases * cone.len() as u64
                <= if cone.is_fixed(graph) { MOST_WORK } else { MOST_REPEATED_WORK })
            .then_some(())?;
            let index_cost =
                3 * (cut.leaves.len() as u64).checked_sub(1)? * cut.cases.div_ceil(256).min(2);
            let cost = lookups.cost(cut.cases, width_of(graph[id].range)) + index_cost + 1;
            let saved = planner.saving(id, &cut).0;
            let gain = (saved + planner.shared_cost(&cone, saved) / 4).checked_sub(cost + 1)?;
            Some((gain, cost, cut, cone))
        };
        let best =
            cuts.of(graph, &[id]).into_iter().rev().filter_map(judge).max_by_key(|choice| choice.0);
        if let Some((_, cost, cut, cone)) = best {
            for (operand, count) in planner.saving(id, &cut).1 {
                planner.uses[operand.index()] = planner.uses[operand.index()].saturating_sub(count);
            }
            cut.leaves.iter().for_each(|leaf| planner.uses[leaf.index()] += 1);
            planner.costs[id.index()] = cost;
            planner.chosen.insert(id, (cut, cone));
        }
    }
    let mut work = 0;
    graph.rebuilt(|builder, id, new| {
        let (cut, cone) = planner.chosen.get(&id).filter(|_| planner.uses[id.index()] > 0)?;
        work += cut.cases * cone.len() as u64;
        (work <= MOST_WORK_IN_ALL).then_some(())?;
        let (outside, is_test) = (|old: Id| new[old.index()], graph.kind(id) == Kind::Bool);
        let entry = |case| {
            let value = cone.value(builder, id, case, outside);
            if is_test { builder.one_if(value) } else { value }
        };
        let entries = (0..cut.cases).map(entry).collect();
        let index = cone.case(builder, outside);
        let found = builder.add(Op::Lookup(index, entries));
        Some(if is_test {
            builder.by_int(Binary::Equal, found, 1)
        } else {
            builder.within(found, graph[id].range)
        })
    })
}
