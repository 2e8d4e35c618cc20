//! Turns a rule function into a decision diagram, by calling it once for each way in which its
//! questions can be answered.

mod knowledge;

use std::cell::RefCell;

use knowledge::Knowledge;
use mlua::Value;
use rustc_hash::FxHashMap;

use crate::base::random::Probability;
use crate::base::{Cancel, Error, Result};
use crate::rule::{Diagram, DiagramBuilder, Question, Step};
use crate::script::interpret::{Asked, Query, RuleFunction};
use crate::script::sandbox::{Failure, Halt, Sandbox, raise};

/// After this share of its paths, a rule that seems to have `HOPELESS` times too many is given up.
const SHARE_BEFORE_ESTIMATE: usize = 20;
const HOPELESS: f64 = 25.0;
const MOST_FAULTS: usize = 2_000;
const MOST_DRAWS: u32 = 1_000;
const QUESTIONS_DESCRIBED: usize = 30;

#[derive(Clone, Copy)]
pub(super) enum Effort {
    /// For a rule that has a formula to fall back on.
    Quick,
    Thorough,
}

impl Effort {
    /// The most paths, and the most calls and trips round loops on all of them.
    fn limits(self) -> (usize, f64) {
        match self {
            // Each cell of a 3x3 block with 3 states.
            Effort::Quick => (20_000, 1e6),
            // The same with 4 states, or the state and the sum with 256.
            Effort::Thorough => (600_000, 1e8),
        }
    }
}

/// A question on the present path.
struct Fork {
    query: Query,
    question: Question,
    answers: Vec<usize>,
    /// Where the first answers lead. The path takes the next one.
    steps: Vec<Step>,
}

impl Fork {
    fn answer(&self) -> usize {
        self.answers[self.steps.len()]
    }
}

struct Explorer {
    path: Vec<Fork>,
    /// Where on the path each query about cells was first asked.
    asked_at: FxHashMap<Query, usize>,
    knowledge: Knowledge,
    /// How many forks the running call has passed, and how many draws it has made.
    passed: usize,
    draws: u32,
    builder: DiagramBuilder,
}

impl Explorer {
    fn answer(&mut self, query: Query) -> Result<usize, Halt> {
        let is_next = self.path.get(self.passed).is_some_and(|fork| fork.query == query);
        if !is_next {
            if let Some(&at) = self.asked_at.get(&query).filter(|&&at| at < self.passed) {
                return Ok(self.path[at].answer());
            }
            if self.passed < self.path.len() {
                return Err(Halt::Refused("does not ask the same questions each time".into()));
            }
            self.fork(query)?;
        }
        self.draws += u32::from(matches!(query, Query::Chance(_)));
        self.passed += 1;
        Ok(self.path[self.passed - 1].answer())
    }

    fn fork(&mut self, query: Query) -> Result<(), Halt> {
        let question = match query {
            Query::State(offset) => Question::State(offset),
            Query::Count(state) => Question::Count(state),
            Query::Sum => Question::Sum,
            Query::Chance(_) if self.draws >= MOST_DRAWS => {
                return Err(Halt::Refused(format!("may draw more than {MOST_DRAWS} chances")));
            }
            Query::Chance(probability) => Question::Chance { draw: self.draws, probability },
            _ => return Err(Halt::Refused(format!("uses `{query}`"))),
        };
        let answers = match query {
            Query::Chance(Probability::NEVER) => vec![0],
            Query::Chance(Probability::ALWAYS) => vec![1],
            Query::Chance(_) => vec![0, 1],
            _ => {
                self.asked_at.insert(query, self.path.len());
                self.knowledge.possible_answers(query)
            }
        };
        // With no answer at all, the path was one that no neighbourhood takes, and any will do.
        let answers = if answers.is_empty() { vec![0] } else { answers };
        self.knowledge.learn(query, answers[0]);
        self.path.push(Fork { query, question, answers, steps: Vec::new() });
        Ok(())
    }

    /// Ends the present path in `step` and turns to the next; after the last, returns the root.
    fn end_path(&mut self, mut step: Step) -> Option<Step> {
        (self.passed, self.draws) = (0, 0);
        while let Some(mut fork) = self.path.pop() {
            self.knowledge.forget(fork.query, fork.answer());
            fork.steps.push(step);
            if fork.steps.len() < fork.answers.len() {
                self.knowledge.learn(fork.query, fork.answer());
                self.path.push(fork);
                return None;
            }
            self.asked_at.remove(&fork.query);
            // An impossible answer leads where the next possible one does.
            let mut next = Vec::new();
            for (&answer, &step) in fork.answers.iter().zip(&fork.steps) {
                next.resize(answer + 1, step);
            }
            step = self.builder.ask(fork.question, &next);
        }
        Some(step)
    }

    /// How much lies behind the present path, if all answers to a question lead to as many paths.
    fn share_explored(&self) -> f64 {
        let within =
            |share, fork: &Fork| (fork.steps.len() as f64 + share) / fork.answers.len() as f64;
        self.path.iter().rev().fold(0.0, within)
    }

    fn describe_path(&self) -> String {
        let describe = |fork: &Fork| match fork.query {
            Query::Chance(_) => format!("{} is {}", fork.query, fork.answer() == 1),
            _ => format!("{} is {}", fork.query, fork.answer()),
        };
        let answers: Vec<_> = self.path.iter().take(QUESTIONS_DESCRIBED).map(describe).collect();
        let more = if self.path.len() > answers.len() { ", ..." } else { "" };
        match answers[..] {
            [] => "this happens in every neighbourhood".into(),
            _ => format!("this happens in a neighbourhood where {}{more}", answers.join(", ")),
        }
    }
}

/// `None` if it has too many paths, or does what a diagram cannot. The clock has no say in that.
pub(super) fn explore(
    function: &RuleFunction,
    effort: Effort,
    cancel: &Cancel,
) -> Result<Option<Diagram>> {
    let (scope, sandbox) = (&function.scope, &function.sandbox);
    let (size, (most_paths, most_steps)) = (scope.neighborhood.size(), effort.limits());
    // Any rule that only counts its neighbours has room.
    let most_paths = most_paths.max(3 * (size + 1));
    let most_steps = most_steps.max(10.0 * most_paths as f64);
    let explorer = RefCell::new(Explorer {
        path: Vec::new(),
        asked_at: FxHashMap::default(),
        knowledge: Knowledge::new(scope),
        passed: 0,
        draws: 0,
        builder: DiagramBuilder::default(),
    });
    let meter = sandbox.meter();
    let ask = |_: &mlua::Lua, asked: Asked| {
        let query = scope.query(&asked).map_err(raise)?;
        if query == Query::Sum && size * usize::from(scope.states - 1) > most_paths {
            return Err(meter.halt(Halt::OutOfSteps));
        }
        let mut explorer = explorer.borrow_mut();
        if explorer.passed == explorer.path.len() {
            meter.check()?;
        }
        Ok(match (query, explorer.answer(query).map_err(|halt| meter.halt(halt))?) {
            (Query::Chance(_), answer) => Value::Boolean(answer == 1),
            (_, answer) => Value::Integer(answer as i64),
        })
    };
    sandbox.start_probing(most_steps, cancel);
    let root = sandbox.own(sandbox.lua.scope(|scope| {
        let ask = scope.create_function(ask)?;
        Ok(try_paths(sandbox, &explorer, most_paths, || function.probe(&ask)))
    }))??;
    // The meter looks only now and then, and when it does depends on the collector.
    let root = root.filter(|_| sandbox.take_steps() <= most_steps);
    Ok(root.map(|root| explorer.into_inner().builder.finish(scope.neighborhood.clone(), root)))
}

/// The root of the diagram.
fn try_paths(
    sandbox: &Sandbox,
    explorer: &RefCell<Explorer>,
    most_paths: usize,
    probe: impl Fn() -> Result<u8, Failure>,
) -> Result<Option<Step>> {
    let (mut faults, mut first_fault) = (0, None::<Error>);
    for paths in 1..=most_paths {
        let result = probe();
        let mut explorer = explorer.borrow_mut();
        let step = match result.map_err(|failure| (failure, sandbox.meter().halted())) {
            Ok(state) => Step::Become(state),
            Err((_, Some(Halt::Cancelled))) => return Err(Error::interrupted()),
            Err((failure, Some(Halt::OutOfTime))) => return Err(sandbox.report(failure)),
            Err((_, halt)) if halt.is_some() || faults == MOST_FAULTS => break,
            Err((failure, _)) => {
                let fault = sandbox.report(failure).help(explorer.describe_path());
                faults += 1;
                first_fault.get_or_insert_with(|| fault.clone());
                explorer.builder.fail(fault)
            }
        };
        if let Some(root) = explorer.end_path(step) {
            // If no cell can pass, there is no need to wait for one to fail.
            return first_fault.filter(|_| faults == paths).map_or(Ok(Some(root)), Err);
        }
        sandbox.meter().renew();
        if paths == most_paths / SHARE_BEFORE_ESTIMATE
            && paths as f64 > explorer.share_explored() * HOPELESS * most_paths as f64
        {
            break;
        }
    }
    Ok(None)
}
