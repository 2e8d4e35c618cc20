//! Calls a function for one cell at a time, with every question going to the cell's site.

use std::cell::Cell;

use mlua::{Function, MultiValue, Value};

use super::batch::{BATCH_CELLS, RANDOM_OCCASION};
use super::{Asked, Query, Role, RuleFunction, draw_to_unit};
use crate::base::{Cancel, Error, Result};
use crate::rule::{Offset, OwnView, Site, Tour, Update};
use crate::script::sandbox::{Failure, Halt, describe, raise};

const MOST_QUESTIONS: usize = 200;

/// Why a cell becomes what it does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Explanation {
    /// Each different question in the order asked, such as `cell:count(1)`, with its answer.
    pub questions: Vec<(String, String)>,
    pub next: Option<u8>,
    /// The fields that change, as in "u becomes 0.5".
    pub changes: Vec<String>,
    /// Why there is no next state.
    pub note: Option<String>,
}

impl RuleFunction {
    /// For a cell that its formula has no answer for. It is stopped before it can change anything.
    pub(in crate::script) fn outputs_for(
        &self,
        cell: &dyn Site,
        cancel: &Cancel,
    ) -> Result<Vec<u64>> {
        let _turn = self.sandbox.take_turn();
        self.sandbox.start_probing(f64::INFINITY, &cancel.without_deadline());
        self.with_caller(cell, |_, _| {}, |call| call())?
            .map_err(|failure| self.blame(failure, cell))
    }

    /// A tour that does not finish changes no parameter.
    pub(in crate::script) fn visit(&self, tour: &dyn Tour, cancel: &Cancel) -> Result<()> {
        let (sandbox, cell, _turn) = (&self.sandbox, tour.site(), self.sandbox.take_turn());
        // A deadline must not cut a generation short, or a slow rule would never finish one.
        let (params, cancel) = (sandbox.copy_params()?, cancel.without_deadline());
        match self.role {
            // How often a picture is drawn must not matter.
            Role::Color => sandbox.start_probing(f64::INFINITY, &cancel),
            _ => sandbox.meter().start(&cancel),
        }
        if let Role::Pass(number) = self.role {
            sandbox.reseed(&[RANDOM_OCCASION, cell.place().generation, number as u64]);
        }
        let outcome = self.with_caller(
            cell,
            |_, _| {},
            |call| {
                for visited in (1usize..).take_while(|_| tour.advance()) {
                    tour.put(&call()?);
                    if visited % BATCH_CELLS == 0 {
                        sandbox.meter().renew();
                    }
                }
                Ok(())
            },
        )?;
        outcome
            .or_else(|failure| sandbox.put_back_params(&params).and(Err(self.blame(failure, cell))))
    }

    fn blame(&self, failure: Failure, cell: &dyn Site) -> Error {
        let error = match self.sandbox.meter().halted() {
            Some(Halt::Cancelled) => return Error::interrupted(),
            Some(Halt::Refused(action)) if self.role == Role::Color => {
                Error::new(format!("`color` {action}, and it may only look"))
            }
            Some(Halt::Refused(action)) => {
                Error::new(format!("the rule {action}, where the compiler could not follow it"))
                    .help("`--engine script` runs it")
            }
            _ => return self.report(failure, cell.place(), |offset| cell.state(offset)),
        };
        self.report(Failure::new(error, failure.line), cell.place(), |offset| cell.state(offset))
    }

    /// In a block it is about one `corner`.
    pub(in crate::script) fn explain(&self, cell: &dyn Site, corner: usize) -> Result<Explanation> {
        let (mut questions, _turn) = (Vec::new(), self.sandbox.take_turn());
        // The window waits for the answer, so the call ends as soon as it may.
        let cancel = Cancel::new();
        cancel.cancel();
        self.sandbox.start_probing(f64::INFINITY, &cancel);
        let hear = |query, answer: &Value| {
            let shown = if let Value::Number(number) = *answer {
                crate::base::briefly(number)
            } else {
                describe(answer)
            };
            let entry = (self.scope.spell(query), shown);
            let is_new = matches!(query, Query::Chance(_)) || !questions.contains(&entry);
            if is_new && questions.len() < MOST_QUESTIONS {
                questions.push(entry);
            }
        };
        let result = self.with_caller(cell, hear, |call| call())?;
        let note = result.as_ref().err().map(|failure| match self.sandbox.meter().halted() {
            Some(Halt::Refused(action)) => {
                format!("the rule then {action}, which only a real step may do")
            }
            Some(_) => "the rule takes too long to follow".into(),
            None => format!("the rule fails: {}", failure.error.message()),
        });
        let pitch = if self.scope.update == Update::Blocks { 4 } else { 1 };
        let outputs = Vec::from_iter(result.into_iter().flatten().skip(corner).step_by(pitch));
        let changed = self
            .scope
            .fields
            .iter()
            .zip(outputs.iter().enumerate().skip(1))
            .filter(|&(_, (layer, &bits))| bits != cell.value(layer, Offset::CORNERS[corner]));
        let changes = changed
            .map(|(field, (_, &bits))| format!("{} becomes {}", field.name, field.show(bits)))
            .collect();
        Ok(Explanation {
            questions,
            next: outputs.first().map(|&state| state as u8),
            changes,
            note,
        })
    }

    /// Gives `work` a way to call the function for the cell where `cell` then is. `hear` is told
    /// each question and its answer. The meter must have been started.
    fn with_caller<T>(
        &self,
        cell: &dyn Site,
        mut hear: impl FnMut(Query, &Value),
        work: impl FnOnce(&dyn Fn() -> Result<Vec<u64>, Failure>) -> T,
    ) -> Result<T> {
        let (sandbox, draws) = (&self.sandbox, Cell::new(0));
        let cell = &OwnView(cell, self.scope.lattice);
        let is_slow = self.scope.neighborhood.size() > 100;
        let ask = |_: &mlua::Lua, asked: Asked| {
            is_slow.then(|| sandbox.meter().check()).transpose()?;
            if self.write(&asked, cell).map_err(raise)? {
                return Ok(MultiValue::new());
            }
            let query = self.scope.query(&asked).map_err(raise)?;
            let answer = self.answer(query, cell, &draws);
            hear(query, &answer);
            Ok(MultiValue::from_iter([answer]))
        };
        sandbox.own(sandbox.lua.scope(|scope| {
            let ask: Function = scope.create_function_mut(ask)?;
            Ok(work(&|| {
                draws.set(0);
                self.outputs(self.call(&ask)?, |layer, offset| cell.value(layer, offset))
            }))
        }))
    }

    fn answer(&self, query: Query, cell: &dyn Site, draws: &Cell<u32>) -> Value {
        let neighbors =
            |layer| self.scope.neighborhood.offsets().map(move |offset| cell.value(layer, offset));
        let number = |is_whole, bits| {
            if is_whole { Value::Integer(bits as i64) } else { Value::Number(f64::from_bits(bits)) }
        };
        let draw = || cell.draw(draws.replace(draws.get().wrapping_add(1)));
        match query {
            Query::State(offset) => number(true, cell.value(0, offset)),
            Query::Count(state) => {
                Value::Integer(neighbors(0).filter(|&own| own == u64::from(state)).count() as i64)
            }
            Query::Sum => number(true, neighbors(0).sum()),
            Query::Field(layer, offset) => {
                number(self.scope.is_whole(layer), cell.value(layer, offset))
            }
            Query::FieldSum(layer) if self.scope.is_whole(layer) => {
                number(true, neighbors(layer).fold(0, u64::wrapping_add))
            }
            Query::FieldSum(layer) => Value::Number(
                neighbors(layer).map(f64::from_bits).fold(-0.0, |sum, value| sum + value),
            ),
            Query::Convolution(kernel, layer) => number(
                self.scope.kernels[kernel].1 && self.scope.is_whole(layer),
                cell.convolved(kernel, layer),
            ),
            Query::Chance(probability) => Value::Boolean(probability.accepts(draw())),
            Query::Random => Value::Number(draw_to_unit(draw())),
            Query::X => Value::Integer(cell.place().x),
            Query::Y => Value::Integer(cell.place().y),
            Query::Generation => number(true, cell.place().generation),
            Query::Width => number(true, cell.place().dims.0),
            Query::Height => number(true, cell.place().dims.1),
        }
    }
}
