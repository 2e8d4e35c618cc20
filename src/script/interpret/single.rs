//! Calls a rule function for one cell, and stops it before it can change anything.

use mlua::Value;

use super::{Asked, Query, RuleFunction, draw_to_unit};
use crate::base::{Cancel, Error, Result};
use crate::rule::Surroundings;
use crate::script::sandbox::{Failure, Halt, describe, raise};

const MOST_QUESTIONS: usize = 200;

/// Why a cell becomes what it does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Explanation {
    /// Each different question in the order asked, such as `cell:count(1)`, with its answer.
    pub questions: Vec<(String, String)>,
    pub next: Option<u8>,
    /// Why there is no next state.
    pub note: Option<String>,
}

impl RuleFunction {
    /// For a cell that its formula has no answer for.
    pub(in crate::script) fn next_state(&self, cell: &Surroundings, cancel: &Cancel) -> Result<u8> {
        let _turn = self.sandbox.take_turn();
        let result = self.follow(cell, &cancel.without_deadline(), |_, _| {})?;
        result.map_err(|failure| match self.sandbox.meter().halted() {
            Some(Halt::Cancelled) => Error::interrupted(),
            Some(Halt::Refused(action)) => {
                let error = Error::new(format!(
                    "the rule {action}, where the compiler could not follow it"
                ));
                self.report(
                    Failure::new(error.help("`--engine script` runs it"), failure.line),
                    cell.place,
                    cell.state_at,
                )
            }
            _ => self.report(failure, cell.place, cell.state_at),
        })
    }

    pub(in crate::script) fn explain(&self, cell: &Surroundings) -> Result<Explanation> {
        let (mut questions, _turn) = (Vec::new(), self.sandbox.take_turn());
        // The window waits for the answer, so the call ends as soon as it may.
        let cancel = Cancel::new();
        cancel.cancel();
        let result = self.follow(cell, &cancel, |query, answer| {
            let entry = (query.to_string(), describe(answer));
            let is_new = matches!(query, Query::Chance(_)) || !questions.contains(&entry);
            if is_new && questions.len() < MOST_QUESTIONS {
                questions.push(entry);
            }
        })?;
        let note = result.as_ref().err().map(|failure| match self.sandbox.meter().halted() {
            Some(Halt::Refused(action)) => {
                format!("the rule then {action}, which only a real step may do")
            }
            Some(_) => "the rule takes too long to follow".into(),
            None => format!("the rule fails: {}", failure.error.message()),
        });
        Ok(Explanation { questions, next: result.ok(), note })
    }

    /// `hear` is told each question and its answer.
    fn follow(
        &self,
        cell: &Surroundings,
        cancel: &Cancel,
        mut hear: impl FnMut(Query, &Value),
    ) -> Result<Result<u8, Failure>> {
        let (sandbox, place, mut draws) = (&self.sandbox, cell.place, 0u32);
        let neighbors = || self.scope.neighborhood.offsets().map(cell.state_at);
        let ask = |_: &mlua::Lua, asked: Asked| {
            sandbox.meter().check()?;
            let query = self.scope.query(&asked).map_err(raise)?;
            let mut draw = || {
                draws = draws.wrapping_add(1);
                (cell.draw)(draws.wrapping_sub(1))
            };
            let answer = match query {
                Query::State(offset) => Value::Integer((cell.state_at)(offset).into()),
                Query::Count(state) => {
                    Value::Integer(neighbors().filter(|&own| own == state).count() as i64)
                }
                Query::Sum => Value::Integer(neighbors().map(i64::from).sum()),
                Query::Chance(probability) => Value::Boolean(probability.accepts(draw())),
                Query::Random => Value::Number(draw_to_unit(draw())),
                Query::X => Value::Integer(place.x),
                Query::Y => Value::Integer(place.y),
                Query::Generation => Value::Integer(place.generation as i64),
                Query::Width => Value::Integer(place.dims.0 as i64),
                Query::Height => Value::Integer(place.dims.1 as i64),
            };
            hear(query, &answer);
            Ok(answer)
        };
        sandbox.start_probing(f64::INFINITY, cancel);
        sandbox.own(
            sandbox.lua.scope(|scope| scope.create_function_mut(ask).map(|ask| self.probe(&ask))),
        )
    }
}
