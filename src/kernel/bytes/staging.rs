//! A decision diagram as a fixed sequence of stages, so that no cell branches.
//!
//! Each cell carries an index that says where in the diagram it is. A stage asks one kind of
//! question of a whole row, and moves on those cells whose node asks that kind.

use rustc_hash::{FxHashMap, FxHashSet};

use super::window_sum::Term;
use crate::base::Error;
use crate::base::random::Probability;
use crate::rule::{Diagram, Neighborhood, Node, Offset, Question, Step};

/// The most indices before they are looked up, and the most entries of a table that has one for
/// every index and answer. Those keep it in the second-level cache.
const MAX_COMBINED: usize = 1 << 10;
const MAX_TABLE: usize = 1 << 16;
/// After the last stage an index is a state, or this plus the index of a fault.
pub(super) const FIRST_FAULT: u32 = 256;

pub(super) struct Stages {
    pub neighborhood: Neighborhood,
    pub first_index: u32,
    pub stages: Vec<(Ask, Then)>,
    pub faults: Vec<Error>,
}

pub(super) enum Ask {
    State(Offset),
    /// By running sums.
    Window(Term),
    /// Neighbour by neighbour, which lets each cell count a state of its own.
    Count(ByIndex<u8>),
    Chance(u32, ByIndex<Probability>),
}

pub(super) enum ByIndex<T> {
    Same(T),
    Each(Vec<T>),
}

pub(super) enum Then {
    /// The index becomes `index * answers + answer`, which needs no table and vectorises.
    Combine { answers: u32 },
    /// The same, and then the index becomes `next[index]`.
    Look { answers: u32, next: Vec<u32> },
    /// The index becomes `next[start + min(answer, last)]`, with `[start, last] = rows[index]`.
    Follow { rows: Vec<[u32; 2]>, next: Vec<u32> },
}

/// The questions that one stage can ask together.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    State(Offset),
    Window(Term),
    Count,
    Chance(u32),
}

impl Stages {
    pub fn new(diagram: &Diagram) -> Stages {
        let (nodes, heights, kind_of) = (diagram.nodes(), heights(diagram), classifier(diagram));
        let mut stages = Vec::new();
        let mut places = vec![diagram.root()];
        // The longest path decides what is asked next, so that cells wait for each other least.
        while let Some(leader) =
            places.iter().filter_map(node_index).max_by_key(|&node| (heights[node], node))
        {
            let kind = kind_of(nodes[leader].question);
            let asking = |place| {
                node_index(place)
                    .map(|node| &nodes[node])
                    .filter(|node| kind_of(node.question) == kind)
            };
            let asked: Vec<Option<&Node>> = places.iter().map(asking).collect();
            let onward = asked.iter().zip(&places).map(|(node, place)| {
                node.map_or(std::slice::from_ref(place), |node| &node.next[..])
            });
            let (then, next_places) = advance(&onward.collect::<Vec<_>>());
            stages.push((ask(kind, &asked), then));
            places = next_places;
        }
        let code = |step| match step {
            Step::Become(state) => u32::from(state),
            Step::Fail(fault) | Step::Ask(fault) => FIRST_FAULT + fault,
        };
        let mut first_index = 0;
        match stages.last_mut() {
            Some((_, Then::Look { next, .. } | Then::Follow { next, .. })) => {
                next.iter_mut().for_each(|index| *index = code(places[*index as usize]))
            }
            _ => first_index = code(diagram.root()),
        }
        Stages {
            neighborhood: diagram.neighborhood().clone(),
            first_index,
            stages,
            faults: diagram.faults().to_vec(),
        }
    }
}

fn node_index(step: &Step) -> Option<usize> {
    if let Step::Ask(node) = step { Some(*node as usize) } else { None }
}

/// The most questions from each node to an end.
fn heights(diagram: &Diagram) -> Vec<u32> {
    diagram.nodes().iter().fold(Vec::new(), |mut heights, node| {
        heights.push(
            1 + node
                .next
                .iter()
                .filter_map(node_index)
                .map(|next| heights[next])
                .max()
                .unwrap_or(0),
        );
        heights
    })
}

fn classifier(diagram: &Diagram) -> impl Fn(Question) -> Kind {
    let counts = diagram
        .nodes()
        .iter()
        .map(|node| node.question)
        .filter(|question| matches!(question, Question::Count(_)));
    // Running sums cost about as much for one state as looking at 30 neighbours does for all.
    let neighbors = diagram.neighborhood().size();
    let count_directly =
        neighbors <= usize::from(u8::MAX).min(30 * counts.collect::<FxHashSet<_>>().len());
    move |question| match question {
        Question::State(offset) => Kind::State(offset),
        Question::Count(_) if count_directly => Kind::Count,
        Question::Count(state) => Kind::Window(Term::OneIf(state)),
        Question::Sum => Kind::Window(Term::State),
        Question::Chance { draw, .. } => Kind::Chance(draw),
    }
}

fn ask(kind: Kind, asked: &[Option<&Node>]) -> Ask {
    match kind {
        Kind::State(offset) => Ask::State(offset),
        Kind::Window(term) => Ask::Window(term),
        Kind::Count => Ask::Count(by_index(asked, 0, |question| {
            if let Question::Count(state) = question { Some(state) } else { None }
        })),
        Kind::Chance(draw) => {
            let probability = |question| {
                if let Question::Chance { probability, .. } = question {
                    Some(probability)
                } else {
                    None
                }
            };
            Ask::Chance(draw, by_index(asked, Probability::NEVER, probability))
        }
    }
}

fn by_index<T: Copy + PartialEq>(
    asked: &[Option<&Node>],
    unused: T,
    argument: impl Fn(Question) -> Option<T>,
) -> ByIndex<T> {
    let arguments: Vec<Option<T>> = asked.iter().map(|node| argument((*node)?.question)).collect();
    let first = arguments.iter().flatten().next().copied().unwrap_or(unused);
    if arguments.iter().flatten().all(|&other| other == first) {
        return ByIndex::Same(first);
    }
    ByIndex::Each(arguments.into_iter().map(|argument| argument.unwrap_or(unused)).collect())
}

/// How indices change, given where each one's answers lead, and what the new indices stand for.
fn advance(onward: &[&[Step]]) -> (Then, Vec<Step>) {
    let answers = onward.iter().map(|steps| steps.len()).max().unwrap_or(1);
    let is_last = onward.iter().copied().flatten().all(|step| node_index(step).is_none());
    if !is_last && onward.len() * answers <= MAX_COMBINED {
        let places = onward
            .iter()
            .flat_map(|steps| (0..answers).map(|answer| steps[answer.min(steps.len() - 1)]));
        return (Then::Combine { answers: answers as u32 }, places.collect());
    }
    let (mut rows, mut next, mut places) = (Vec::new(), Vec::new(), Vec::new());
    let mut indices = FxHashMap::default();
    let mut starts = FxHashMap::default();
    for steps in onward {
        // Many combined indices may stand for one node, which needs only one row.
        let start = *starts.entry(steps.as_ptr()).or_insert_with(|| {
            let start = next.len() as u32;
            next.extend(steps.iter().map(|&step| {
                *indices.entry(step).or_insert_with(|| {
                    places.push(step);
                    places.len() as u32 - 1
                })
            }));
            start
        });
        rows.push([start, steps.len() as u32 - 1]);
    }
    if onward.len() * answers > MAX_TABLE {
        return (Then::Follow { rows, next }, places);
    }
    let (answers, next) = (answers as u32, &next);
    let row = |[start, last]: [u32; 2]| {
        (0..answers).map(move |answer| next[(start + answer.min(last)) as usize])
    };
    let next = Vec::from_iter(rows.into_iter().flat_map(row));
    (Then::Look { answers, next }, places)
}
