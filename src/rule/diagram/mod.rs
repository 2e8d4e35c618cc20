//! A rule as a decision diagram: questions about a neighbourhood, ending in a state.

pub(super) mod cellwise;
mod compare;
mod fold;
mod lower;
pub(super) mod simplify;
mod symmetry;
mod tally;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Neighborhood, Offset};
use crate::base::Error;
use crate::base::random::Probability;
pub(crate) use compare::Difference;

/// Something that a rule asks. Every answer is a small whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Question {
    /// The state of the cell itself, or of one neighbour.
    State(Offset),
    /// How many neighbours are in this state.
    Count(u8),
    /// The sum of the neighbours' states.
    Sum,
    /// 1 if the cell's draw of this number, counted from 0, succeeds.
    Chance { draw: u32, probability: Probability },
}

impl Question {
    /// Whether it tells one neighbour from the others.
    pub(super) fn asks_for_a_neighbor(self) -> bool {
        matches!(self, Question::State(cell) if cell != Offset::CENTER)
    }
}

/// Where an answer leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Step {
    /// The cell's next state.
    Become(u8),
    /// The node of this index.
    Ask(u32),
    /// The fault of this index: the rule fails if a cell gets here.
    Fail(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub question: Question,
    /// Indexed by answer, and never empty. Answers past the end lead where the last one does.
    pub next: Arc<[Step]>,
}

impl Node {
    pub fn follow(&self, answer: usize) -> Step {
        self.next[answer.min(self.next.len() - 1)]
    }
}

/// Every node and fault can be reached from the root, and a node leads only to earlier nodes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Diagram {
    neighborhood: Neighborhood,
    nodes: Vec<Node>,
    faults: Vec<Error>,
    root: Step,
}

impl Diagram {
    pub fn neighborhood(&self) -> &Neighborhood {
        &self.neighborhood
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn faults(&self) -> &[Error] {
        &self.faults
    }

    pub fn root(&self) -> Step {
        self.root
    }

    pub fn is_random(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node.question, Question::Chance { .. }))
    }

    /// The answer to `question` for a cell with these surroundings and random draws.
    pub fn answer(
        &self,
        question: Question,
        state_at: impl Fn(Offset) -> u8,
        draw: impl Fn(u32) -> u32,
    ) -> usize {
        let neighbors = self.neighborhood.offsets().map(&state_at);
        match question {
            Question::State(offset) => state_at(offset).into(),
            Question::Count(state) => neighbors.filter(|&neighbor| neighbor == state).count(),
            Question::Sum => neighbors.map(usize::from).sum(),
            Question::Chance { draw: number, probability } => {
                probability.accepts(draw(number)).into()
            }
        }
    }

    pub fn evaluate(
        &self,
        state_at: impl Fn(Offset) -> u8,
        draw: impl Fn(u32) -> u32,
    ) -> Result<u8, &Error> {
        match self.walk(|question| self.answer(question, &state_at, &draw)) {
            Step::Become(state) => Ok(state),
            Step::Fail(fault) => Err(&self.faults[fault as usize]),
            Step::Ask(_) => unreachable!("a walk ends after the last question"),
        }
    }

    /// The state or fault that these answers lead to.
    pub(super) fn walk(&self, mut answer: impl FnMut(Question) -> usize) -> Step {
        let mut step = self.root;
        while let Step::Ask(node) = step {
            let node = &self.nodes[node as usize];
            step = node.follow(answer(node.question));
        }
        step
    }

    /// The cells that its questions cover, some of them more than once.
    pub(super) fn cells_read(&self) -> impl Iterator<Item = Offset> {
        let questions = || self.nodes.iter().map(|node| node.question);
        let counts =
            questions().any(|question| matches!(question, Question::Count(_) | Question::Sum));
        let single = questions().filter_map(|question| match question {
            Question::State(offset) => Some(offset),
            _ => None,
        });
        counts.then(|| self.neighborhood.offsets()).into_iter().flatten().chain(single)
    }

    pub fn leaves_empty_space_empty(&self) -> bool {
        let mut stays_empty = Vec::with_capacity(self.nodes.len());
        let check = |known: &[bool], step| match step {
            Step::Ask(node) => known[node as usize],
            end => end == Step::Become(0),
        };
        for node in &self.nodes {
            stays_empty.push(match node.question {
                Question::Chance { .. } => node.next.iter().all(|&step| check(&stays_empty, step)),
                Question::Count(0) => check(&stays_empty, node.follow(self.neighborhood.size())),
                _ => check(&stays_empty, node.follow(0)),
            });
        }
        check(&stays_empty, self.root)
    }
}

/// Builds a [`Diagram`] from its ends towards its root, sharing equal nodes.
#[derive(Default)]
pub(crate) struct DiagramBuilder {
    nodes: Vec<Node>,
    known: FxHashMap<Node, u32>,
    faults: Vec<Error>,
}

impl DiagramBuilder {
    /// The step that asks `question` and goes on to `next[answer]`. `next` must not be empty.
    pub fn ask(&mut self, question: Question, mut next: &[Step]) -> Step {
        while let [.., before, last] = next
            && before == last
        {
            next = &next[..next.len() - 1];
        }
        if let [only] = next {
            return *only;
        }
        Step::Ask(*self.known.entry(Node { question, next: next.into() }).or_insert_with_key(
            |node| {
                self.nodes.push(node.clone());
                self.nodes.len() as u32 - 1
            },
        ))
    }

    /// The step that fails with `error`.
    pub fn fail(&mut self, error: Error) -> Step {
        self.faults.push(error);
        Step::Fail(self.faults.len() as u32 - 1)
    }

    /// The nodes so far, by index.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The diagram that starts at `root`, without what cannot be reached from there.
    pub fn finish(self, neighborhood: Neighborhood, root: Step) -> Diagram {
        self.extract(neighborhood, root)
    }

    /// Like [`finish`](Self::finish), for one of several roots.
    pub(super) fn extract(&self, neighborhood: Neighborhood, root: Step) -> Diagram {
        let mut reached = vec![false; self.nodes.len()];
        let reach = |reached: &mut [bool], step| {
            if let Step::Ask(node) = step {
                reached[node as usize] = true;
            }
        };
        reach(&mut reached, root);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if reached[index] {
                node.next.iter().for_each(|&step| reach(&mut reached, step));
            }
        }

        let (mut nodes, mut faults) = (Vec::new(), Vec::new());
        let mut node_indices = vec![0; self.nodes.len()];
        let mut fault_indices = FxHashMap::default();
        let mut renumber = |node_indices: &[u32], step| match step {
            Step::Become(_) => step,
            Step::Ask(node) => Step::Ask(node_indices[node as usize]),
            Step::Fail(fault) => Step::Fail(*fault_indices.entry(fault).or_insert_with(|| {
                faults.push(self.faults[fault as usize].clone());
                faults.len() as u32 - 1
            })),
        };
        for (index, node) in self.nodes.iter().enumerate().filter(|&(index, _)| reached[index]) {
            node_indices[index] = nodes.len() as u32;
            let next = node.next.iter().map(|&step| renumber(&node_indices, step)).collect();
            nodes.push(Node { question: node.question, next });
        }
        let root = renumber(&node_indices, root);
        Diagram { neighborhood, nodes, faults, root }
    }
}
