//! A table's transitions as an ordered list of cases, and the diagram of their first match.

use std::mem::replace;

use rustc_hash::FxHashMap;

use crate::rule::{Diagram, DiagramBuilder, Neighborhood, Offset, Question, Step};

pub(super) const TOO_LARGE: &str = "this table is too large to compile";

const MAX_DEMANDS: usize = 3_000_000;
/// The work of building the diagram, in candidates tried: while a file is loaded, and for a proof.
pub(super) const QUICK_BUDGET: usize = 80_000_000;
pub(super) const FULL_BUDGET: usize = 1_000_000_000;
/// Remembering a candidate costs as much as trying this many.
const COST_OF_REMEMBERING: usize = 25;

/// A set of states. The first 256 hold one state each: the one of their own number.
pub(super) type SetId = u32;

/// What a case still asks of the cells that have not been looked at.
type DemandId = u32;

/// The demand that any cells meet.
const MET: DemandId = 0;

#[derive(Debug)]
struct Case {
    demand: DemandId,
    output: u8,
    /// An index into [`Cases::lines`].
    line: u32,
}

/// A case that may still match. Cases in a row with one output share a rank; the lowest wins.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Candidate {
    rank: u32,
    demand: DemandId,
}

#[derive(Debug)]
pub(in crate::rule) struct Cases {
    states: u16,
    /// The centre, then the neighbours.
    cells: Vec<Offset>,
    /// Whether the neighbours may match in any order.
    permutes: bool,
    sets: Vec<[bool; 256]>,
    set_ids: FxHashMap<[bool; 256], SetId>,
    /// For each demand, the sets that the next cell may be in, and what each leaves to be met.
    demands: Vec<Box<[(SetId, DemandId)]>>,
    demand_ids: FxHashMap<Box<[SetId]>, DemandId>,
    cases: Vec<Case>,
    lines: Vec<(usize, String)>,
}

impl Cases {
    pub(super) fn new(states: u16, cells: Vec<Offset>, permutes: bool) -> Cases {
        let (sets, set_ids, demands, demand_ids, cases, lines) = Default::default();
        let mut new =
            Cases { states, cells, permutes, sets, set_ids, demands, demand_ids, cases, lines };
        for state in 0..=255 {
            new.set(&[state]);
        }
        let any = new.set(&(0..states).map(|state| state as u8).collect::<Vec<_>>());
        new.demands.push([(any, MET)].into());
        new.demand_ids.extend((0..=new.cells.len()).map(|length| (vec![any; length].into(), MET)));
        new
    }

    pub(super) fn states(&self) -> u16 {
        self.states
    }

    pub(super) fn set(&mut self, states: &[u8]) -> SetId {
        let mut set = [false; 256];
        states.iter().for_each(|&state| set[usize::from(state)] = true);
        *self.set_ids.entry(set).or_insert_with(|| {
            self.sets.push(set);
            self.sets.len() as SetId - 1
        })
    }

    /// Names the line that the next cases come from.
    pub(super) fn start_line(&mut self, number: usize, text: &str) {
        self.lines.push((number, text.to_owned()));
    }

    /// Adds a case, with a set for each cell, unless the table has grown too large.
    pub(super) fn push(&mut self, mut inputs: Vec<SetId>, output: u8) -> Option<()> {
        if self.permutes {
            inputs[1..].sort_unstable();
        }
        let demand = self.demand(&inputs);
        self.cases.push(Case { demand, output, line: self.lines.len() as u32 - 1 });
        (self.demands.len() <= MAX_DEMANDS).then_some(())
    }

    fn demand(&mut self, sets: &[SetId]) -> DemandId {
        if let Some(&known) = self.demand_ids.get(sets) {
            return known;
        }
        let free = if self.permutes && sets.len() < self.cells.len() { sets.len() } else { 1 };
        let ways = (0..free).filter(|&at| at == 0 || sets[at] != sets[at - 1]);
        let ways = ways
            .map(|at| (sets[at], self.demand(&[&sets[..at], &sets[at + 1..]].concat())))
            .collect();
        self.demands.push(ways);
        let id = self.demands.len() as DemandId - 1;
        self.demand_ids.insert(sets.into(), id);
        id
    }

    /// What may be left of `demand` when the next cell is in `state`.
    fn after(&self, demand: DemandId, state: u8) -> impl Iterator<Item = DemandId> {
        let ways = self.demands[demand as usize].iter();
        ways.filter(move |way| self.sets[way.0 as usize][usize::from(state)]).map(|way| way.1)
    }

    /// The number and text of the first line that matches.
    pub(in crate::rule) fn first_match(
        &self,
        state_at: impl Fn(Offset) -> u8,
    ) -> Option<(usize, &str)> {
        let mut open: Vec<_> = self.cases.iter().map(|case| (case.line, case.demand)).collect();
        for state in self.cells.iter().map(|&cell| state_at(cell)) {
            let after = |&(line, demand)| self.after(demand, state).map(move |rest| (line, rest));
            open = open.iter().flat_map(after).collect();
            open.sort_unstable();
            open.dedup();
        }
        let (number, text) = &self.lines[open.first()?.0 as usize];
        Some((*number, text))
    }

    pub(super) fn cells(&self) -> &[Offset] {
        &self.cells
    }

    pub(super) fn members(&self, set: SetId) -> impl Iterator<Item = usize> {
        (0..usize::from(self.states)).filter(move |&state| self.sets[set as usize][state])
    }

    /// Calls `visit` with a set for each cell and the output, for every order of every case, for as
    /// long as it gives `Some`.
    pub(super) fn write_out(
        &self,
        visit: &mut impl FnMut(&[SetId], u8) -> Option<()>,
    ) -> Option<()> {
        self.cases.iter().try_for_each(|case| {
            self.orders(case.demand, &mut Vec::new(), &mut |sets| visit(sets, case.output))
        })
    }

    fn orders(
        &self,
        demand: DemandId,
        sets: &mut Vec<SetId>,
        visit: &mut impl FnMut(&[SetId]) -> Option<()>,
    ) -> Option<()> {
        if sets.len() == self.cells.len() {
            return visit(sets);
        }
        self.demands[demand as usize].iter().try_for_each(|&(set, rest)| {
            sets.push(set);
            self.orders(rest, sets, visit)?;
            sets.pop().map(drop)
        })
    }

    /// `None` if it is more work than `budget`.
    pub(super) fn diagram(&self, budget: usize) -> Option<Diagram> {
        let (mut outputs, mut candidates) = (Vec::new(), Vec::new());
        for run in self.cases.chunk_by(|a, b| a.output == b.output) {
            let rank = outputs.len() as u32;
            outputs.push(run[0].output);
            candidates.extend(run.iter().map(|case| Candidate { rank, demand: case.demand }));
        }
        let (builder, built) = Default::default();
        let seen = vec![0; self.demands.len()];
        let mut compiler = Compiler {
            cases: self,
            outputs,
            builder,
            built,
            seen,
            tried: 0,
            remembered: 0,
            budget,
        };
        let mut next = Vec::new();
        for state in (0..self.states).map(|state| state as u8) {
            // With no match the cell stays as it is.
            candidates.push(Candidate { rank: compiler.outputs.len() as u32, demand: MET });
            compiler.outputs.push(state);
            next.push(compiler.follow(&candidates, 0, state)?);
            candidates.pop();
        }
        let root = compiler.builder.ask(Question::State(Offset::CENTER), &next);
        Some(compiler.builder.finish(Neighborhood::from_offsets(self.cells.iter().copied()), root))
    }
}

struct Compiler<'a> {
    cases: &'a Cases,
    /// By rank.
    outputs: Vec<u8>,
    builder: DiagramBuilder,
    built: FxHashMap<(usize, Vec<Candidate>), Step>,
    /// For each demand, the value of `tried` when a candidate last had it.
    seen: Vec<usize>,
    tried: usize,
    remembered: usize,
    budget: usize,
}

impl Compiler<'_> {
    /// The rest of the diagram when cell number `level` is in `state`. The last candidate is met.
    fn follow(&mut self, candidates: &[Candidate], level: usize, state: u8) -> Option<Step> {
        self.tried += candidates.len() + 16;
        let left = self.narrow(candidates, state);
        if let [only] = left[..] {
            return Some(Step::Become(self.outputs[only.rank as usize]));
        }
        let key = (level + 1, left);
        if let Some(&built) = self.built.get(&key) {
            return Some(built);
        }
        self.remembered += key.1.len() + usize::from(self.cases.states) + 16;
        if self.tried.max(COST_OF_REMEMBERING * self.remembered) > self.budget {
            return None;
        }
        let next = (0..self.cases.states).map(|state| self.follow(&key.1, level + 1, state as u8));
        let next: Vec<Step> = next.collect::<Option<_>>()?;
        let built = self.builder.ask(Question::State(self.cases.cells[level + 1]), &next);
        self.built.insert(key, built);
        Some(built)
    }

    /// The candidates that can still decide the output after a cell in `state`.
    fn narrow(&mut self, candidates: &[Candidate], state: u8) -> Vec<Candidate> {
        let mut left = Vec::new();
        let mut is_new =
            |demand: &DemandId| replace(&mut self.seen[*demand as usize], self.tried) != self.tried;
        'search: for &Candidate { rank, demand } in candidates {
            for demand in self.cases.after(demand, state).filter(&mut is_new) {
                if demand == MET {
                    // It hides all after it, and those just before it that agree with it are moot.
                    let output = |rank: u32| self.outputs[rank as usize];
                    while left
                        .pop_if(|last: &mut Candidate| output(last.rank) == output(rank))
                        .is_some()
                    {}
                    left.push(Candidate { rank, demand });
                    break 'search;
                }
                left.push(Candidate { rank, demand });
            }
        }
        left.sort_unstable();
        left
    }
}
