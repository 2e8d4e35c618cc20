//! Why a cell changes, in words.

use super::notation::letters::Alphabet;
use super::notation::{map, wolfram};
use super::{
    BlockNeighbors, Diagram, Marking, Neighborhood, Offset, Question, Rule, Table, Threshold,
    Transition, threshold,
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
        self.explanation(&state_at, &draw)
    }

    fn explanation(
        &self,
        state_at: &dyn Fn(Offset) -> u8,
        draw: &dyn Fn(u32) -> u32,
    ) -> Explanation {
        if let Some(marking) = self.marking().filter(|_| self.cases.is_none()) {
            return marking.explain(state_at);
        } else if let [even, _] = self.phases() {
            let Explanation { next, reason, steps } = even.explanation(state_at, draw);
            return Explanation {
                next,
                reason: format!("it is the turn of {}: {reason}", even.label()),
                steps,
            };
        } else if matches!(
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
            (None, Transition::Diagram(diagram)) => questions(diagram, state_at, draw),
            _ => Vec::new(),
        };
        let next = match self.next_state(state_at, draw) {
            Ok(next) => next,
            Err(error) => return Explanation { next: None, reason: error.message().into(), steps },
        };
        let state = state_at(Offset::CENTER);
        let change = format!("{} {next}", if next == state { "stays" } else { "becomes" });
        let fate = |found: String, condition: String| {
            let fate = [["stays dead", "born"], ["dies", "survives"]][usize::from(state)]
                [usize::from(next == 1)];
            format!("{fate}: {found} ({}{condition})", if next == 1 { "" } else { "no " })
        };
        let counted =
            |live: i64| format!("{live} live neighbour{}", if live == 1 { "" } else { "s" });
        let letter = if state == 0 { 'B' } else { 'S' };
        let interval = |lives: [&[bool]; 2], sum: i64| {
            let runs = threshold::runs(lives[usize::from(state)]);
            let run = runs
                .into_iter()
                .find(|run| run.0 < run.1 && (run.0 as i64..=run.1 as i64).contains(&sum));
            run.map_or(format!("{letter}{sum}"), |(low, high)| format!("{letter}{low}-{high}"))
        };
        let reason = match (self.cases.as_deref(), self.transition()) {
            (Some(cases), _) => match cases.first_match(state_at) {
                Some((number, text)) => format!("{change}: line {number} matches: {text}"),
                None => format!("{change}: no line of the table matches"),
            },
            _ if state > 1 && self.is_of_birth_and_survival() => {
                format!("decays: a dying cell {change}, whatever is around it")
            }
            (_, Transition::Table(table))
                if let Some(tripod) = Threshold::of_table(table)
                    .filter(|own| own.neighborhood == Neighborhood::tripod(1)) =>
            {
                Rule::new(self.states, Transition::Threshold(tripod))
                    .explanation(state_at, draw)
                    .reason
            }
            (_, Transition::Table(table)) => {
                let index = Table::index(|offset| state_at(offset) == 1);
                fate(
                    counted(BlockNeighbors::of(table).count(index) as i64),
                    condition(table, self.states, index, letter),
                )
            }
            (_, Transition::Threshold(Threshold { neighborhood, birth, survival })) => {
                let live =
                    neighborhood.offsets().filter(|&offset| state_at(offset) == 1).count() as i64;
                fate(counted(live), interval([birth, survival], live))
            }
            (_, Transition::Weighted(weighted)) => {
                let sum = weighted.sum(state_at);
                let found = if weighted.only_counts() {
                    counted(sum)
                } else {
                    format!("a weighted sum of {sum}")
                };
                fate(found, interval([&weighted.birth, &weighted.survival], sum))
            }
            _ => change,
        };
        Explanation { next: Some(next), reason, steps }
    }
}

impl Marking {
    fn explain(&self, state_at: &dyn Fn(Offset) -> u8) -> Explanation {
        let (marks, own, touched) = (self.marks, state_at(Offset::CENTER), self.touched(state_at));
        let base =
            self.base.explanation(&|offset| marks.is_alive(own, state_at(offset)).into(), &|_| 0);
        let next = marks.next(own, base.next == Some(1), touched);
        let change = format!("{} {next}", if next == own { "stays" } else { "becomes" });
        let states = Vec::from_iter(
            (1..marks.states())
                .filter(|state| touched >> state & 1 == 1)
                .map(|state| state.to_string()),
        );
        let reason = match marks.next(own, base.next != Some(1), touched) == next {
            true => format!("{change}, whatever {} says", self.base.label()),
            false => format!("{change}: under {}, {}", self.base.label(), base.reason),
        };
        let steps =
            (!states.is_empty()).then(|| format!("states that it touches: {}", states.join(", ")));
        Explanation { next: Some(next), reason, steps: steps.into_iter().collect() }
    }
}

/// The part of the rule's spelling that decides the block `index`.
fn condition(table: &Table, states: u16, index: usize, letter: char) -> String {
    let neighbors = BlockNeighbors::of(table);
    let live = neighbors.count(index);
    if let Some(alphabet) =
        Alphabet::of(neighbors).filter(|alphabet| alphabet.spell(table).is_some())
    {
        return format!(
            "{letter}{live}{}",
            String::from_iter(alphabet.telling_letter(table, live, index))
        );
    } else if neighbors.counts(table).is_some() {
        return format!("{letter}{live}");
    }
    match wolfram::number(table).filter(|_| states == 2) {
        Some(number) if index & Table::CENTER != 0 => format!("in W{number} live cells stay"),
        Some(number) => format!("{:03b} in W{number}", index >> wolfram::ABOVE),
        None => format!("MAP bit {}", map::bit(neighbors, states > 2, index)),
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
