//! Finds out exactly what a diagram is, so that it reaches the fastest kernel that fits.

use super::cellwise::Cellwise;
use super::tally::Tally;
use crate::rule::{
    Diagram, DiagramBuilder, Neighborhood, Offset, Question, Rule, Step, Table, Threshold,
    Transition, decay,
};

/// The work spent on any diagram (some tens of milliseconds), and on top of it for each answer
/// that the diagram holds. Past that the diagram runs as it is.
const BASE_BUDGET: usize = 2_000_000;
const BUDGET_PER_ANSWER: usize = 20;

pub(in crate::rule) fn simplest(states: u16, diagram: &Diagram) -> Rule {
    as_threshold(states, diagram)
        .or_else(|| by_normal_form(states, diagram))
        .unwrap_or_else(|| Rule::new(states, Transition::Diagram(diagram.clone())))
}

/// Whether a cell in `state`, which is 0 or 1, lives if it comes to `end` in a Generations rule.
fn lives(states: u16, state: u8, end: Step) -> Option<bool> {
    [false, true].into_iter().find(|&lives| end == Step::Become(decay(states, state, lives)))
}

/// The direct way, at any range, for a diagram whose questions all follow from one count.
fn as_threshold(states: u16, diagram: &Diagram) -> Option<Rule> {
    let follows = |question| match question {
        Question::State(Offset::CENTER) | Question::Count(1) => true,
        Question::Count(0) | Question::Sum => states == 2,
        _ => false,
    };
    if !diagram.nodes().iter().all(|node| follows(node.question)) {
        return None;
    }
    let size = diagram.neighborhood().size();
    let end = |state: u8, live: usize| {
        diagram.walk(|question| match question {
            Question::State(_) => state.into(),
            Question::Count(0) => size - live,
            _ => live,
        })
    };
    let by_count = |state| {
        (0..=size).map(|live| lives(states, state, end(state, live))).collect::<Option<Vec<bool>>>()
    };
    let (birth, survival) = (by_count(0)?, by_count(1)?);
    let counts = diagram.nodes().iter().filter(|node| node.question == Question::Count(1));
    let most = counts.map(|node| node.next.len()).max().unwrap_or(0).min(size);
    let decays = |state| (0..=most).all(|live| lives(states, state, end(state, live)).is_some());
    (2..states).all(|state| decays(state as u8)).then(|| {
        let neighborhood = diagram.neighborhood().clone();
        Rule::from_threshold(states, Threshold { neighborhood, birth, survival })
    })
}

/// Whether it acts as a Generations rule does wherever all the neighbours are in one state.
fn may_be_generations(states: u16, diagram: &Diagram) -> bool {
    let size = diagram.neighborhood().size();
    let end = |center: u16, around: u16| {
        diagram.walk(|question| match question {
            Question::State(Offset::CENTER) => center.into(),
            Question::State(_) => around.into(),
            Question::Count(state) => size * usize::from(around == u16::from(state)),
            Question::Sum => size * usize::from(around),
            Question::Chance { probability, .. } => probability.accepts(0).into(),
        })
    };
    (0..states).all(|center| {
        lives(states, center as u8, end(center, 0)).is_some()
            && (2..states).all(|around| end(center, around) == end(center, 0))
    })
}

fn by_normal_form(states: u16, diagram: &Diagram) -> Option<Rule> {
    let may_gain = !diagram.faults().is_empty()
        || diagram.nodes().iter().any(|node| node.question.asks_for_a_neighbor())
        || may_be_generations(states, diagram);
    if !may_gain {
        return None;
    }
    let answers: usize = diagram.nodes().iter().map(|node| node.next.len()).sum();
    let mut form =
        Cellwise::covering(states, &[diagram], BASE_BUDGET + BUDGET_PER_ANSWER * answers);
    let root = form.add(diagram)?;
    let written = without_faults(diagram, |fault| !form.reached_faults.contains(&fault));
    if !written.faults().is_empty() {
        return Some(Rule::new(states, Transition::Diagram(written)));
    }

    let support = form.support(root);
    let neighborhood = Neighborhood::from_offsets(support.iter().copied());
    let by_cells = form.builder.extract(neighborhood.clone(), root);
    let is_generations = is_generations(&form, root);
    if is_generations && neighborhood.range() == 1 {
        let table = Table::from_fn(|index| {
            by_cells.evaluate(|cell| u8::from(index & Table::bit(cell) != 0), |_| 0) == Ok(1)
        });
        return Some(Rule::from_table(states, table));
    }
    let mut rewritten = Vec::new();
    if let Some(mut tally) = Tally::new(&mut form, root, &support) {
        if is_generations {
            let [birth, survival] = [0, 1].map(|state| {
                tally.by_live_neighbors(state).map(|end| end == Step::Become(1)).collect()
            });
            return Some(Rule::from_threshold(states, Threshold { neighborhood, birth, survival }));
        }
        rewritten.push(tally.by_counts());
        rewritten.extend(tally.by_sum());
    }
    let rewritten =
        rewritten.into_iter().map(|root| form.builder.extract(neighborhood.clone(), root));
    let smallest = rewritten.chain([by_cells, written]).min_by_key(|one| one.nodes().len())?;
    Some(Rule::new(states, Transition::Diagram(smallest)))
}

/// Whether dying cells decay whatever is around them, and count as empty to the others.
fn is_generations(form: &Cellwise, root: Step) -> bool {
    let neighbors = &form.cells[1..];
    form.all_states().all(|center| {
        let levels = form.levels(&[form.follow(root, Offset::CENTER, center)], neighbors);
        let ignores_dying = |(&cell, steps): (&Offset, &Vec<Step>)| {
            steps.iter().all(|&step| {
                form.all_states()
                    .skip(2)
                    .all(|state| form.follow(step, cell, state) == form.follow(step, cell, 0))
            })
        };
        levels[neighbors.len()].iter().all(|&end| lives(form.states, center, end).is_some())
            && neighbors.iter().zip(&levels).all(ignores_dying)
    })
}

/// The diagram in which the ways to `unreached` faults go where another answer does.
fn without_faults(diagram: &Diagram, unreached: impl Fn(u32) -> bool) -> Diagram {
    let mut builder = DiagramBuilder::default();
    for fault in diagram.faults() {
        builder.fail(fault.clone());
    }
    let mut copies: Vec<Option<Step>> = Vec::new();
    let copy = |copies: &[Option<Step>], step| match step {
        Step::Ask(node) => copies[node as usize],
        Step::Fail(fault) if unreached(fault) => None,
        end => Some(end),
    };
    for node in diagram.nodes() {
        let next: Vec<Option<Step>> = node.next.iter().map(|&step| copy(&copies, step)).collect();
        copies.push(next.iter().find_map(|&step| step).map(|mut latest| {
            let next: Vec<Step> = next
                .iter()
                .map(|&step| {
                    latest = step.unwrap_or(latest);
                    latest
                })
                .collect();
            builder.ask(node.question, &next)
        }));
    }
    let root = copy(&copies, diagram.root()).unwrap_or(Step::Become(0));
    builder.finish(diagram.neighborhood().clone(), root)
}
