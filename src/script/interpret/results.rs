//! From what a function returns to the outputs of a cell.

use mlua::{MultiValue, Table, Value};

use super::{Asked, Role, RuleFunction, Scope};
use crate::base::{Error, Field, Result};
use crate::rule::{Offset, Site, Update};
use crate::script::sandbox::{Failure, Sandbox, as_state, as_whole, describe, key_name, wrong};

/// The layers that a table such as `{ state = 1, u = 0.5 }` names, each with its bits.
pub(in crate::script) fn assignments(
    sandbox: &Sandbox,
    scope: &Scope,
    table: &Table,
) -> Result<Vec<(usize, u64)>> {
    let mut entries = Vec::new();
    sandbox.own(table.for_each(|key: Value, value: Value| {
        entries.push((scope.layer(&key).map_err(|_| key), value));
        Ok(())
    }))?;
    // Of several faults, the same one is always named.
    entries.sort_by_cached_key(|(layer, _)| layer.as_ref().copied().map_err(key_name));
    let assignment = |(layer, value): (Result<usize, Value>, Value)| match layer
        .or_else(|key| scope.layer(&key))?
    {
        0 => as_state(&value, scope.states).map(|state| (0, state.into())).ok_or_else(|| {
            wrong("`state`", &format!("a whole number from 0 to {}", scope.states - 1), &value)
        }),
        layer => field_bits(&scope.fields[layer - 1], &value).map(|bits| (layer, bits)),
    };
    entries.into_iter().map(assignment).collect()
}

fn field_bits(field: &Field, value: &Value) -> Result<u64> {
    let name = &field.name;
    match *value {
        Value::Number(number) if !number.is_finite() => {
            let error = Error::new(format!(
                "the field `{name}` would become {}",
                if number.is_nan() { "NaN" } else { "infinite" }
            ));
            Err(error
                .help("look for a division by 0, or for a time step that is too long to be stable"))
        }
        _ if field.is_whole => as_whole(value).map(|whole| whole as u64).ok_or_else(|| {
            wrong(&format!("the integer field `{name}`"), "a whole number", value)
                .help("`//` and `math.floor` round down")
        }),
        Value::Number(number) => Ok(number.to_bits()),
        Value::Integer(number) => Ok((number as f64).to_bits()),
        _ => Err(wrong(&format!("the field `{name}`"), "a number", value)),
    }
}

impl RuleFunction {
    /// `present` gives the bits in a layer at an offset.
    pub(super) fn outputs(
        &self,
        mut results: MultiValue,
        present: impl Fn(usize, Offset) -> u64,
    ) -> Result<Vec<u64>, Failure> {
        let count = results.len();
        let mut next = || results.pop_front().unwrap_or_default();
        let float = |what: &str, value: Value| match value {
            Value::Number(number) => Ok(number.to_bits()),
            Value::Integer(number) => Ok((number as f64).to_bits()),
            Value::Boolean(flag) => Ok(f64::from(flag).to_bits()),
            _ => Err(wrong(what, "a number", &value)),
        };
        let outputs = match self.role {
            Role::Color => [
                Ok(0),
                float("the red of `color`", next()),
                float("the green of `color`", next()),
                float("the blue of `color`", next()),
            ]
            .into_iter()
            .collect(),
            Role::Measure | Role::Weight => {
                float("the function's result", next()).map(|bits| vec![0, bits])
            }
            _ if self.scope.update == Update::Blocks && count != 4 => {
                let error = Error::new(format!(
                    "a rule on blocks returns 4 results, and this returned {count}"
                ));
                Err(error.help("give the new corners in this order: `return nw, ne, sw, se`"))
            }
            _ if self.scope.update == Update::Blocks => {
                let corners = Offset::CORNERS
                    .into_iter()
                    .map(|corner| self.next_values(&next(), |layer| present(layer, corner)));
                let by_layer = |corners: Vec<Vec<u64>>| {
                    (0..4 * corners[0].len()).map(|at| corners[at % 4][at / 4]).collect()
                };
                corners.collect::<Result<_>>().map(by_layer)
            }
            Role::Rule | Role::Pass(_) | Role::Map => {
                self.next_values(&next(), |layer| present(layer, Offset::CENTER))
            }
        };
        outputs.map_err(|error| Failure::new(error, self.sandbox.last_return_line()))
    }

    fn next_values(&self, result: &Value, present: impl Fn(usize) -> u64) -> Result<Vec<u64>> {
        let mut values = Vec::from_iter((0..=self.scope.fields.len()).map(present));
        match (result, as_state(result, self.scope.states).filter(|_| self.scope.states > 1)) {
            (_, Some(state)) => values[0] = state.into(),
            (Value::Nil, _) if self.scope.update.is_in_place() => {}
            (Value::Table(table), _) if !self.sandbox.is_sealed(table) => {
                assignments(&self.sandbox, &self.scope, table)?
                    .into_iter()
                    .for_each(|(layer, bits)| values[layer] = bits);
            }
            _ => return Err(self.not_a_state(result)),
        }
        Ok(values)
    }

    /// Carries out `cell:set` or `cell:swap`, and says whether that is what was asked.
    pub(super) fn write(
        &self,
        (member, first, second, third): &Asked,
        cell: &dyn Site,
    ) -> Result<bool> {
        let (scope, layers) = (&self.scope, 0..=self.scope.fields.len());
        match member.as_string().filter(|_| scope.update.is_in_place()) {
            Some(name) if name == "swap" => {
                let (there, _) = scope.offset(first, second, third, !second.is_nil())?;
                for layer in layers {
                    let [own, theirs] =
                        [Offset::CENTER, there].map(|offset| cell.value(layer, offset));
                    cell.write(layer, there, own)
                        .then(|| cell.write(layer, Offset::CENTER, theirs));
                }
            }
            Some(name) if name == "set" => {
                let (there, contents) = scope.offset(first, second, third, !third.is_nil())?;
                let values =
                    match (contents, as_state(contents, scope.states).filter(|_| scope.states > 1))
                    {
                        (_, Some(state)) => vec![(0, state.into())],
                        (Value::Table(table), _) if !self.sandbox.is_sealed(table) => {
                            assignments(&self.sandbox, scope, table)?
                        }
                        _ => {
                            return Err(wrong(
                                "the last argument of `cell:set`",
                                "one of the rule's states, or a table of fields",
                                contents,
                            ));
                        }
                    };
                values.into_iter().for_each(|(layer, bits)| _ = cell.write(layer, there, bits));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn not_a_state(&self, returned: &Value) -> Error {
        let (shown, subject) =
            (describe(returned), if self.role == Role::Map { "function" } else { "rule" });
        if let Some(field) = self.scope.fields.first().filter(|_| self.scope.states == 1) {
            let error = Error::new(format!(
                "the {subject} returned {shown}, and the plugin has no `states`"
            ));
            return error.help(format!(
                "return the fields in a table, as in `return {{ {} = 0 }}`",
                field.name
            ));
        }
        let error = Error::new(format!(
            "the {subject} returned {shown}, which is not a state from 0 to {}",
            self.scope.states - 1
        ));
        error.help(match returned {
            Value::Nil => "every way through the function must `return` a state",
            Value::Number(number) if number.fract() != 0.0 => "`//` and `math.floor` round down",
            Value::Integer(..256) if returned.as_integer() > Some(0) => {
                "the plugin's `states` says how many states there are"
            }
            _ => "return a whole number, or true or false for 1 or 0",
        })
    }
}
