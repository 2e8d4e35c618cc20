//! Which states a block rule neither makes nor destroys, whatever it draws.

use super::{MOST_STATES, corner_at, corners};
use crate::base::random::derive;
use crate::rule::ir::{Binary, Formula, Graph, Kind, Op, Source};
use crate::rule::{Model, Offset, Place, Site, Update};

/// The nodes that a proof may build, which is about a second's work.
const MOST_WORK: usize = 6_000_000;
/// The tries at finding a block that changes a count, for all blocks together.
const TRIES: usize = 1 << 16;

/// A block with its fields at their first values, at any place and with any luck.
struct Example<'a> {
    model: &'a Model,
    corners: [u8; 4],
    luck: u64,
}

impl Site for Example<'_> {
    fn value(&self, layer: usize, offset: Offset) -> u64 {
        self.model.field(layer).map_or(self.corners[corner_at(offset)].into(), |field| field.first)
    }

    fn convolved(&self, _: usize, _: usize) -> u64 {
        unreachable!("a block has no kernels")
    }

    fn draw(&self, number: u32) -> u32 {
        derive(self.luck, &[number.into()]) as u32
    }

    fn place(&self) -> Place {
        let [x, y, generation] =
            [8, 16, 24].map(|from| u64::from((derive(self.luck, &[]) >> from) as u8));
        let at = |along: u64| (along & !1 | generation & 1) as i64;
        Place { x: at(x), y: at(y), generation, dims: (256, 256) }
    }
}

/// Sets the flag of each state that `after` has more or fewer of.
fn note_changes(before: [u8; 4], after: &[u64], has_changed: &mut [bool]) {
    for (state, flag) in (0..).zip(has_changed) {
        let count = |states: &[u64]| states.iter().filter(|&&own| own == state).count();
        *flag |= count(&before.map(u64::from)) != count(&after[..4]);
    }
}

/// Gives `take` each block that `graph` may end in, by taking every open test both ways.
fn outcomes(graph: &Graph, work: &mut usize, take: &mut dyn FnMut(&[u64])) -> Option<()> {
    *work = work.checked_sub(graph.len())?;
    if let Some(known) =
        graph.outputs.iter().map(|&output| graph.constant(output)).collect::<Option<Vec<_>>>()
    {
        take(&known);
        return Some(());
    }
    let uses = graph.uses();
    let is_open = |&id: &_| {
        let is_small = graph.kind(id) == Kind::Int && graph.span(id).count() <= 16;
        let is_test = matches!(graph[id].op, Op::Binary(op, ..) if graph.kind(id) == Kind::Bool && op != Binary::And);
        uses[id.index()] > 0 && graph.constant(id).is_none() && (is_small || is_test)
    };
    let open = graph.ids().find(is_open).filter(|_| graph.loops.is_empty())?;
    let (kind, span) = (graph.kind(open), graph.span(open));
    let mut values = if kind == Kind::Bool { 0..=1 } else { span.low..=span.high };
    values.try_for_each(|value| {
        let case = graph
            .rebuilt(|builder, id, _| (id == open).then(|| builder.literal(kind, value as u64)));
        outcomes(&case, work, take)
    })
}

fn given(formula: &Formula, block: [u8; 4]) -> Graph {
    let graph = formula.graph();
    let mut known = graph.rebuilt(|builder, id, _| match graph[id].op {
        Op::Read(Source::State(at)) => Some(builder.int(block[corner_at(at)].into())),
        Op::Input(number) => {
            Some(builder.literal(graph.kind(id), formula.inputs()[number as usize]))
        }
        _ => None,
    });
    known.outputs.truncate(4);
    known
}

impl Model {
    /// For each state of a rule on blocks, whether it is conserved; `None` where that is not known.
    pub fn conserved_states(&self) -> Vec<Option<bool>> {
        let states = usize::from(self.states);
        let Some(formula) = self.only_formula(Update::Blocks) else { return vec![None; states] };
        let (mut does_change, blocks) = (vec![false; states], states.pow(4));
        for luck in 0..TRIES {
            let block = if blocks <= TRIES { luck } else { derive(1, &[luck as u64]) as usize };
            let example = Example {
                model: self,
                corners: corners(states, block % blocks),
                luck: luck as u64,
            };
            formula
                .outputs(&example)
                .iter()
                .for_each(|after| note_changes(example.corners, after, &mut does_change));
        }
        let (mut may_change, mut work) = (does_change.clone(), MOST_WORK);
        let were_all_tried =
            self.states <= MOST_STATES && self.plain_formula(Update::Blocks).is_some();
        let is_proven = were_all_tried
            || (0..blocks).map(|block| corners(states, block)).all(|block| {
                work = work.saturating_sub(formula.graph().len());
                let mut note = |after: &[u64]| note_changes(block, after, &mut may_change);
                outcomes(&given(formula, block), &mut work, &mut note).is_some()
            });
        let verdict = |(does, may): (bool, bool)| (does || (is_proven && !may)).then_some(!does);
        does_change.into_iter().zip(may_change).map(verdict).collect()
    }
}
