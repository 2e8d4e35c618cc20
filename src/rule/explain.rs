//! Why a cell changes, in words.

use super::notation::{map, wolfram};
use super::table::hensel;
use super::{
    BlockNeighbors, Diagram, Offset, Question, Rule, Table, Threshold, Transition, threshold,
};

/// What one cell does next, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Explanation {
    /// `None` if the rule fails here, or only its Lua function can explain it.
    pub next: Option<u8>,
    /// One line, such as "born: 3 live neighbours (B3)".
    pub reason: String,
    /// The questions that the rule asked, each with its answer.
    pub steps: Vec<String>,
}

impl Rule {
    /// What [`next_state`](Rule::next_state) does with the same arguments, and why.
    pub(crate) fn explain(
        &self,
        state_at: impl Fn(Offset) -> u8,
        draw: impl Fn(u32) -> u32,
    ) -> Explanation {
        if matches!(
            self.transition(),
            Transition::Formula(_) | Transition::Scripted(_) | Transition::Model(_)
        ) {
            return Explanation {
                next: None,
                reason: "a Lua function decides".into(),
                steps: Vec::new(),
            };
        }
        let steps = match (self.cases.as_deref(), self.transition()) {
            (None, Transition::Diagram(diagram)) => questions(diagram, &state_at, &draw),
            _ => Vec::new(),
        };
        let next = match self.next_state(&state_at, &draw) {
            Ok(next) => next,
            Err(error) => return Explanation { next: None, reason: error.message().into(), steps },
        };
        let state = state_at(Offset::CENTER);
        let change = format!("{} {next}", if next == state { "stays" } else { "becomes" });
        let counted = |live: usize, condition: String| {
            let fate = [["stays dead", "born"], ["dies", "survives"]][usize::from(state)]
                [usize::from(next == 1)];
            let (plural, no) =
                (if live == 1 { "" } else { "s" }, if next == 1 { "" } else { "no " });
            format!("{fate}: {live} live neighbour{plural} ({no}{condition})")
        };
        let letter = if state == 0 { 'B' } else { 'S' };
        let reason = match (self.cases.as_deref(), self.transition()) {
            (Some(cases), _) => match cases.first_match(&state_at) {
                Some((number, text)) => format!("{change}: line {number} matches: {text}"),
                None => format!("{change}: no line of the table matches"),
            },
            (
                _,
                Transition::Diagram(_)
                | Transition::Formula(_)
                | Transition::Scripted(_)
                | Transition::Model(_),
            ) => change,
            _ if state > 1 => format!("decays: a dying cell {change}, whatever is around it"),
            (_, Transition::Table(table)) => {
                let index = Table::index(|offset| state_at(offset) == 1);
                counted(
                    BlockNeighbors::of(table).count(index),
                    condition(table, self.states, index, letter),
                )
            }
            (_, Transition::Threshold(Threshold { neighborhood, birth, survival })) => {
                let live = neighborhood.offsets().filter(|&offset| state_at(offset) == 1).count();
                let runs = threshold::runs(if state == 0 { birth } else { survival });
                let run =
                    runs.into_iter().find(|run| run.0 < run.1 && (run.0..=run.1).contains(&live));
                counted(
                    live,
                    run.map_or(format!("{letter}{live}"), |(low, high)| {
                        format!("{letter}{low}-{high}")
                    }),
                )
            }
        };
        Explanation { next: Some(next), reason, steps }
    }
}

/// The part of the rule's spelling that decides the block `index`.
fn condition(table: &Table, states: u16, index: usize, letter: char) -> String {
    let neighbors = BlockNeighbors::of(table);
    let (survival, live) = (index & Table::CENTER != 0, neighbors.count(index));
    let classes = || hensel::letters(survival, live);
    match table.classes().filter(|_| neighbors == BlockNeighbors::Moore) {
        Some(set) if classes().any(|(_, class)| (set >> class & 1 == 1) != table.get(index)) => {
            let own = classes().filter(|entry| entry.1 == hensel::class_of(index));
            format!("{letter}{live}{}", own.map(|entry| entry.0).collect::<String>())
        }
        None if neighbors.counts(table).is_none() => {
            match wolfram::number(table).filter(|_| states == 2) {
                Some(number) if survival => format!("in W{number} live cells stay"),
                Some(number) => format!("{:03b} in W{number}", index >> wolfram::ABOVE),
                None => format!("MAP bit {}", map::bit(neighbors, states > 2, index)),
            }
        }
        _ => format!("{letter}{live}"),
    }
}

fn questions(
    diagram: &Diagram,
    state_at: impl Fn(Offset) -> u8,
    draw: impl Fn(u32) -> u32,
) -> Vec<String> {
    const NAMES: [&str; 9] = ["nw", "n", "ne", "w", "", "e", "sw", "s", "se"];
    let mut steps = Vec::new();
    diagram.walk(|question| {
        let answer = diagram.answer(question, &state_at, &draw);
        steps.push(match question {
            Question::State(Offset::CENTER) => format!("its own state: {answer}"),
            Question::State(cell) => match Offset::BLOCK.iter().position(|&one| one == cell) {
                Some(at) => format!("neighbour {}: {answer}", NAMES[at]),
                None => format!("neighbour at ({}, {}): {answer}", cell.dx, cell.dy),
            },
            Question::Count(state) => format!("neighbours in state {state}: {answer}"),
            Question::Sum => format!("sum of the neighbours: {answer}"),
            Question::Chance { probability, .. } => {
                format!("chance of {}: {}", odds(probability.to_f64()), ["no", "yes"][answer])
            }
        });
        answer
    });
    steps
}

/// A probability, without the digits that come from its steps of 2^-32.
pub(super) fn odds(probability: f64) -> String {
    ((probability * 1e9).round() / 1e9).to_string()
}
