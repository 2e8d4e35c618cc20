//! Proves two rules equal, or finds a neighbourhood on which they differ.

use std::collections::BTreeMap;

use super::cellwise::Cellwise;
use super::symmetry::moved;
use crate::base::random::Random;
use crate::base::{Error, Result};
use crate::rule::{
    Diagram, Neighborhood, Offset, Question, Rule, Step, Threshold, Transition, sample,
};

/// The work spent on a proof: a second or two.
pub(in crate::rule) const PROOF_BUDGET: usize = 60_000_000;

/// How many cells are drawn in all, when looking for a difference at random.
const SEARCH_CELLS: usize = 2_000_000;

/// The cells around a cell, and the cell itself, that are not in state 0.
type Surroundings = BTreeMap<Offset, u8>;

/// How two rules differ.
#[derive(Debug)]
pub(crate) enum Difference {
    /// They have different numbers of states.
    States,
    /// On these `cells` each rule does what its entry of `outcomes` says, such as "becomes 1".
    At { cells: Surroundings, outcomes: [String; 2] },
}

impl Rule {
    /// `None` if the two rules give the same cells on every board, with every seed. It is an error
    /// if that cannot be decided.
    pub(crate) fn difference(&self, other: &Rule) -> Result<Option<Difference>> {
        if self.states != other.states {
            return Ok(Some(Difference::States));
        }
        let undecided =
            |reason| Error::new(format!("cannot decide whether the rules are equal: {reason}"));
        const UNPROVEN: &str =
            "they agree on every neighbourhood tried, but a proof is too much work";
        let has_no_diagram = self.model().is_some()
            || self.marking().is_some()
            || matches!(self.transition(), Transition::Weighted(_));
        if has_no_diagram && self.canonical().is_some() && self.canonical() == other.canonical() {
            return Ok(None);
        } else if let Some(model) = self.model().or(other.model()) {
            let error = Error::new(format!(
                "a rule with {} cannot be compared cell by cell",
                model.trait_name()
            ));
            return Err(error.help("`rulelab FILE --compare RULE` runs two side by side"));
        } else if !self.is_compiled() || !other.is_compiled() {
            return Err(undecided("an interpreted rule may depend on more than its neighbourhood"));
        } else if self.formula().zip(other.formula()).is_some_and(|(a, b)| a == b) {
            return Ok(None);
        }
        if let Some(cases) = self.cases_against(other) {
            return first_difference(cases);
        }
        let (Some(a), Some(b)) = (self.to_diagram(), other.to_diagram()) else {
            if let Some(found) = self.difference_of_bases(other) {
                return Ok(Some(found));
            }
            return sample::difference([self, other]).map(Some).ok_or_else(|| undecided(UNPROVEN));
        };
        let differs = |cells: &Surroundings| outcome(&a, cells) != outcome(&b, cells);
        let mut likely = suspects(self, &b).into_iter().chain(suspects(other, &a));
        let found = match likely.find(differs).map(Some).or_else(|| prove(self.states, &a, &b)) {
            Some(found) => found,
            None => Some(
                samples(self.states, &a, &b).find(differs).ok_or_else(|| undecided(UNPROVEN))?,
            ),
        };
        Ok(found.map(|mut cells| {
            cells.retain(|_, state| *state != 0);
            let mut outcomes = [outcome(&a, &cells), outcome(&b, &cells)];
            if outcomes[0] == outcomes[1] {
                outcomes[1] = "has the same odds, but makes its random draws differently".into();
            }
            Difference::At { cells, outcomes }
        }))
    }

    /// If either alternates or is triangular: the pairs of plainer rules that must be equal, each
    /// with the words for when it applies.
    fn cases_against(&self, other: &Rule) -> Option<Vec<([Rule; 2], &'static str)>> {
        let both = [self, other];
        if both.iter().any(|rule| rule.phases().len() > 1) {
            let turns = (0..).zip([" in an even generation", " in an odd generation"]);
            return Some(
                turns
                    .map(|(turn, when)| (both.map(|rule| rule.phase(turn).clone()), when))
                    .collect(),
            );
        }
        let triangular = both.iter().position(|rule| rule.is_triangular())?;
        let upright = [self.upright()?, other.upright()?];
        let mut cases = vec![(upright.clone(), " where x + y is even")];
        if !both[1 - triangular].is_triangular() {
            let (mut upturned, diagram) = (upright.clone(), upright[triangular].to_diagram()?);
            upturned[triangular] = Rule::new(
                self.states,
                Transition::Diagram(moved(&diagram, |cell| cell.upturned(true))),
            );
            cases.push((upturned, " where x + y is odd"));
        }
        Some(cases)
    }

    /// For History rules too wide for a diagram.
    fn difference_of_bases(&self, other: &Rule) -> Option<Difference> {
        let found = self.marking()?.base.difference(&other.marking()?.base).ok()??;
        let Difference::At { cells, .. } = found else { return None };
        let [own, theirs] = [self, other]
            .map(|rule| rule.next_state(|cell| cells.get(&cell).copied().unwrap_or(0), |_| 0).ok());
        let outcomes = [own?, theirs?].map(|state| format!("becomes {state}"));
        (own != theirs).then_some(Difference::At { cells, outcomes })
    }

    /// Whether the two are proven equal.
    pub(in crate::rule) fn is_same_as(&self, other: &Rule) -> bool {
        self.to_diagram().zip(other.to_diagram()).is_some_and(|(a, b)| {
            self.states == other.states && are_equal(self.states, &a, &b) == Some(true)
        })
    }
}

fn first_difference(cases: Vec<([Rule; 2], &str)>) -> Result<Option<Difference>> {
    let mut verdict = Ok(None);
    for ([a, b], when) in cases {
        match a.difference(&b) {
            Ok(Some(Difference::At { cells, outcomes })) => {
                return Ok(Some(Difference::At {
                    cells,
                    outcomes: outcomes.map(|outcome| outcome + when),
                }));
            }
            Ok(None) => {}
            other => verdict = other,
        }
    }
    verdict
}

/// `None` if it cannot be decided.
pub(in crate::rule) fn are_equal(states: u16, a: &Diagram, b: &Diagram) -> Option<bool> {
    // Most rules part at once, which saves the proof.
    if samples(states, a, b).take(100).any(|cells| outcome(a, &cells) != outcome(b, &cells)) {
        return Some(false);
    }
    prove(states, a, b).map(|found| found.is_none())
}

/// The first neighbourhood on which they differ, if there is one; `None` if it is too much work.
fn prove(states: u16, a: &Diagram, b: &Diagram) -> Option<Option<Surroundings>> {
    if (a.root(), a.nodes(), a.neighborhood()) == (b.root(), b.nodes(), b.neighborhood()) {
        return Some(None);
    }
    let mut form = Cellwise::covering(states, &[a, b], PROOF_BUDGET);
    let mut pair = [form.add(a)?, form.add(b)?];
    if pair[0] == pair[1] {
        return Some(None);
    }
    let mut cells = Surroundings::new();
    for &cell in &form.cells {
        let after =
            form.all_states().map(|state| (state, pair.map(|step| form.follow(step, cell, state))));
        let (state, next) = { after }.find(|(_, [a, b])| a != b)?;
        cells.insert(cell, state);
        pair = next;
    }
    Some(Some(cells))
}

/// Neighbourhoods that tell a threshold rule from `other`, at any range, if `other` is a different
/// threshold rule or overlooks one of its neighbours.
fn suspects(rule: &Rule, other: &Diagram) -> Vec<Surroundings> {
    let Transition::Threshold(Threshold { neighborhood, birth, survival }) = rule.transition()
    else {
        return Vec::new();
    };
    let seen = Neighborhood::from_offsets(other.cells_read());
    let overlooked = neighborhood.offsets().find(|&cell| !seen.contains(cell));
    let mut suspects = Vec::new();
    for (state, lives) in [(0, birth), (1, survival)] {
        let with = |live: usize, extra: Option<Offset>| -> Surroundings {
            let others = neighborhood.offsets().filter(|&cell| Some(cell) != overlooked).take(live);
            others.chain(extra).map(|cell| (cell, 1)).chain([(Offset::CENTER, state)]).collect()
        };
        if overlooked.is_some() {
            // Where one more neighbour changes this rule's mind, the other cannot follow.
            let step = lives.windows(2).position(|pair| pair[0] != pair[1]);
            suspects.extend(
                step.into_iter().flat_map(|live| [with(live, None), with(live, overlooked)]),
            );
        } else {
            let answer = |live| {
                move |question| if question == Question::Count(1) { live } else { state.into() }
            };
            let differs =
                |&live: &usize| (other.walk(answer(live)) == Step::Become(1)) != lives[live];
            suspects.extend((0..lives.len()).find(differs).map(|live| with(live, None)));
        }
    }
    suspects
}

fn samples(states: u16, a: &Diagram, b: &Diagram) -> impl Iterator<Item = Surroundings> {
    let (cells, mut random) = (Cellwise::covering(states, &[a, b], 0).cells, Random::new(0));
    (0..SEARCH_CELLS / (cells.len() + 8))
        .map(move |_| sample::random_cells(states, &cells, &mut random))
}

/// What the cell does, in words, with the odds if it draws at random.
fn outcome(diagram: &Diagram, cells: &Surroundings) -> String {
    let state_at = |cell| cells.get(&cell).copied().unwrap_or(0);
    // A node leads only to earlier ones, so the last still open has all of its weight.
    let mut open = BTreeMap::from([(diagram.root(), 1.0)]);
    let mut ends: BTreeMap<Option<u8>, f64> = BTreeMap::new();
    while let Some((step, weight)) = open.pop_last() {
        let node = match step {
            Step::Ask(node) => &diagram.nodes()[node as usize],
            end => {
                let state = if let Step::Become(state) = end { Some(state) } else { None };
                *ends.entry(state).or_default() += weight;
                continue;
            }
        };
        let ways = match node.question {
            Question::Chance { probability, .. } => {
                vec![(0, 1.0 - probability.to_f64()), (1, probability.to_f64())]
            }
            question => vec![(diagram.answer(question, state_at, |_| 0), 1.0)],
        };
        for (answer, odds) in ways.into_iter().filter(|way| way.1 > 0.0) {
            *open.entry(node.follow(answer)).or_default() += weight * odds;
        }
    }
    let words = ends.iter().map(|(state, &odds)| {
        let end = state.map_or("fails".into(), |state| format!("becomes {state}"));
        if ends.len() == 1 {
            end
        } else {
            format!("{end} with probability {}", crate::rule::explain::odds(odds))
        }
    });
    words.collect::<Vec<_>>().join(", ")
}
