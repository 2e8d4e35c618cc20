//! Diagrams in a normal form, in which equal rules are the same node.
//!
//! The form asks for single cells in a fixed order, and for random draws last. It is reached by
//! fixing one cell at a time: each count that includes the cell becomes a count of the others.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::random::Probability;
use crate::rule::{Diagram, DiagramBuilder, Node, Offset, Question, Step};

/// The most questions in a row that a diagram may ask; it bounds the recursion.
const MAX_DEPTH: usize = 1000;

/// Every fault, in the normal form.
const FAULT: Step = Step::Fail(0);

/// The nodes of any number of diagrams in normal form.
pub(in crate::rule) struct Cellwise {
    pub builder: DiagramBuilder,
    pub states: u16,
    /// The order of the questions.
    pub cells: Vec<Offset>,
    /// The faults of the diagrams added that some neighbourhood really reaches.
    pub reached_faults: FxHashSet<u32>,
    /// The work left, in answers looked at.
    budget: usize,
}

/// One cell, about to be fixed.
struct Fixing {
    cell: Offset,
    /// Whether counts include it.
    is_neighbor: bool,
    /// The neighbours that are still open after it.
    open: usize,
    /// By node, where it is known.
    affected: Vec<Option<bool>>,
    fixed: FxHashMap<(u32, u8), Step>,
}

impl Cellwise {
    pub fn new(states: u16, cells: Vec<Offset>, budget: usize) -> Self {
        let (builder, reached_faults) = Default::default();
        Cellwise { builder, states, cells, reached_faults, budget }
    }

    /// With the centre first, then all the neighbours of `diagrams` in row order.
    pub fn covering(states: u16, diagrams: &[&Diagram], budget: usize) -> Self {
        let neighbors: BTreeSet<Offset> =
            diagrams.iter().flat_map(|one| one.cells_read()).collect();
        let neighbors = neighbors.into_iter().filter(|&offset| offset != Offset::CENTER);
        Self::new(states, std::iter::once(Offset::CENTER).chain(neighbors).collect(), budget)
    }

    pub fn all_states(&self) -> impl Iterator<Item = u8> + use<> {
        (0..self.states).map(|state| state as u8)
    }

    /// The root of the normal form of `diagram`, unless that is more work than the budget allows.
    pub fn add(&mut self, diagram: &Diagram) -> Option<Step> {
        let root = self.import(diagram)?;
        if self.is_in_order(diagram) {
            return Some(root);
        }
        let (mut rests, mut open) = (vec![root], diagram.neighborhood().size());
        // For each cell, and each way on from there and state: the next cell's way on.
        let mut links: Vec<Vec<u32>> = Vec::new();
        for level in 0..self.cells.len() {
            let cell = self.cells[level];
            let is_neighbor = diagram.neighborhood().contains(cell);
            open -= usize::from(is_neighbor);
            let (affected, fixed) = (vec![None; self.builder.nodes().len()], FxHashMap::default());
            let mut fixing = Fixing { cell, is_neighbor, open, affected, fixed };
            let mut numbers = FxHashMap::default();
            let mut link = Vec::new();
            for rest in std::mem::take(&mut rests) {
                self.spend(self.states.into())?;
                for state in self.all_states() {
                    let fixed = self.fix(rest, state, &mut fixing)?;
                    link.push(*numbers.entry(fixed).or_insert_with(|| {
                        rests.push(fixed);
                        rests.len() as u32 - 1
                    }));
                }
            }
            links.push(link);
        }

        let mut settled = FxHashMap::default();
        let ends = rests.into_iter().map(|rest| self.settle(rest, &mut settled)).collect();
        Some(self.builder.link(self.states, &self.cells, &links, ends))
    }

    /// Where `step` leads if `cell`, which is the next in order, is in `state`.
    pub fn follow(&self, step: Step, cell: Offset, state: u8) -> Step {
        match self.node(step) {
            Some(node) if node.question == Question::State(cell) => node.follow(state.into()),
            _ => step,
        }
    }

    pub fn node(&self, step: Step) -> Option<&Node> {
        match step {
            Step::Ask(node) => Some(&self.builder.nodes()[node as usize]),
            _ => None,
        }
    }

    /// The steps that can be reached from `roots` before each of `cells`, and after the last.
    pub fn levels(&self, roots: &[Step], cells: &[Offset]) -> Vec<Vec<Step>> {
        let mut levels = vec![roots.to_vec()];
        for (level, &cell) in cells.iter().enumerate() {
            let after = |&step| self.all_states().map(move |state| self.follow(step, cell, state));
            let mut next: Vec<Step> = levels[level].iter().flat_map(after).collect();
            // Most states lead where the one before does.
            next.dedup();
            next.sort_unstable();
            next.dedup();
            levels.push(next);
        }
        levels
    }

    /// The neighbours that make a difference to the rule at `root`, in order.
    pub fn support(&self, root: Step) -> Vec<Offset> {
        let levels = self.levels(&[root], &self.cells);
        let asks = |steps: &[Step], cell| {
            steps
                .iter()
                .filter_map(|&step| self.node(step))
                .any(|node| node.question == Question::State(cell))
        };
        let asked = self.cells.iter().zip(&levels).filter(|&(&cell, steps)| asks(steps, cell));
        asked.map(|(&cell, _)| cell).filter(|&cell| cell != Offset::CENTER).collect()
    }

    /// Whether it is in normal form already, as a compiled table is.
    fn is_in_order(&self, diagram: &Diagram) -> bool {
        let levels: FxHashMap<Question, usize> =
            self.cells.iter().map(|&cell| Question::State(cell)).zip(0..).collect();
        let level = |node: &Node| levels.get(&node.question);
        let leads_down = |node: &Node| {
            node.next.iter().all(|&step| match step {
                Step::Ask(next) => level(&diagram.nodes()[next as usize]) > level(node),
                _ => true,
            })
        };
        diagram.faults().is_empty()
            && diagram.nodes().iter().all(|node| level(node).is_some() && leads_down(node))
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(work)?;
        Some(())
    }

    /// The number of answers that `question` can have while `open` neighbours are left.
    fn answers(&self, question: Question, open: usize) -> usize {
        match question {
            Question::State(_) => self.states.into(),
            Question::Count(state) if u16::from(state) >= self.states => 1,
            Question::Count(_) => open + 1,
            Question::Sum => open * usize::from(self.states - 1) + 1,
            Question::Chance { .. } => 2,
        }
    }

    fn import(&mut self, diagram: &Diagram) -> Option<Step> {
        // Each node's copy, and the most questions from there on.
        let mut copies: Vec<(Step, usize)> = Vec::new();
        let copy = |copies: &[(Step, usize)], step| match step {
            Step::Ask(node) => copies[node as usize],
            end => (end, 0),
        };
        for node in diagram.nodes() {
            self.spend(node.next.len())?;
            let answers = match node.question {
                Question::Chance { probability: Probability::NEVER, .. } => 0..1,
                Question::Chance { probability: Probability::ALWAYS, .. } => 1..2,
                question => {
                    0..self.answers(question, diagram.neighborhood().size()).min(node.next.len())
                }
            };
            let (next, depths): (Vec<_>, Vec<_>) =
                answers.map(|answer| copy(&copies, node.follow(answer))).unzip();
            let depth = depths.into_iter().max().filter(|&depth| depth < MAX_DEPTH)? + 1;
            copies.push((self.builder.ask(node.question, &next), depth));
        }
        Some(copy(&copies, diagram.root()).0)
    }

    /// Whether anything from `step` on depends on the cell.
    fn is_affected(&self, step: Step, fixing: &mut Fixing) -> bool {
        let Step::Ask(index) = step else { return false };
        if let Some(known) = fixing.affected[index as usize] {
            return known;
        }
        let node = &self.builder.nodes()[index as usize];
        let affected = match node.question {
            Question::State(cell) if cell == fixing.cell => true,
            Question::Count(_) | Question::Sum if fixing.is_neighbor => true,
            _ => node.next.iter().any(|&next| self.is_affected(next, fixing)),
        };
        fixing.affected[index as usize] = Some(affected);
        affected
    }

    /// What is left of `step` once the cell is known to be in `state`.
    #[inline(always)]
    fn fix(&mut self, step: Step, state: u8, fixing: &mut Fixing) -> Option<Step> {
        match step {
            Step::Ask(index)
                if fixing.affected[index as usize]
                    .unwrap_or_else(|| self.is_affected(step, fixing)) =>
            {
                self.fix_node(index, state, fixing)
            }
            _ => Some(step),
        }
    }

    fn fix_node(&mut self, index: u32, state: u8, fixing: &mut Fixing) -> Option<Step> {
        let node = self.builder.nodes()[index as usize].clone();
        let known = match node.question {
            Question::State(cell) if cell == fixing.cell => {
                return self.fix(node.follow(state.into()), state, fixing);
            }
            Question::Count(counted) if fixing.is_neighbor => usize::from(counted == state),
            Question::Sum if fixing.is_neighbor => state.into(),
            _ => 0,
        };
        if let Some(&fixed) = fixing.fixed.get(&(index, state)) {
            return Some(fixed);
        }
        let answers = self.answers(node.question, fixing.open).min(node.next.len());
        self.spend(answers + 8)?;
        let next: Option<Vec<Step>> = (0..answers)
            .map(|answer| self.fix(node.follow(known + answer), state, fixing))
            .collect();
        let fixed = self.builder.ask(node.question, &next?);
        fixing.fixed.insert((index, state), fixed);
        Some(fixed)
    }

    /// Notes and merges the faults in what is left when every cell is fixed.
    fn settle(&mut self, step: Step, settled: &mut FxHashMap<Step, Step>) -> Step {
        if let Step::Fail(fault) = step {
            self.reached_faults.insert(fault);
            return FAULT;
        }
        let Some(node) = self.node(step).cloned() else { return step };
        if !settled.contains_key(&step) {
            let next: Vec<Step> =
                node.next.iter().map(|&next| self.settle(next, settled)).collect();
            settled.insert(step, self.builder.ask(node.question, &next));
        }
        settled[&step]
    }
}
