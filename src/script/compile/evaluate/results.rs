//! Calling the function, and making the formula's outputs from what it returns.

use super::tables::Key;
use super::value::{Atom, Value, nth};
use super::{Evaluator, Step};
use crate::rule::Offset;
use crate::rule::ir::{Binary, Id, Kind, Source, Span, Unary};
use crate::script::interpret::Role;

impl Evaluator<'_> {
    pub(super) fn outputs(&mut self) -> Step<Vec<Id>> {
        let rule = self.import(mlua::Value::Function(self.function.rule.clone()))?;
        let params = self.import(mlua::Value::Table(self.function.sandbox.params.clone()))?;
        let mut arguments = match self.function.role {
            Role::Weight => [Source::X, Source::Y]
                .map(|along| Atom::Int(self.builder.read(along, Span::new(-500, 500))).into())
                .to_vec(),
            _ => vec![Atom::Cell.into()],
        };
        arguments.push(params.into());
        let results = self.call(&rule.into(), arguments)?;
        let Some(count) = self.floats_returned() else {
            let outputs = self.each_case(&nth(&results, 0), Self::next_values)?;
            return self.require_finite(&outputs).map(|()| outputs);
        };
        let mut outputs = vec![self.builder.int(0)];
        for place in 0..count {
            outputs.push(self.each_member(&nth(&results, place), |this, atom| match *atom {
                Atom::Bool(flag) => Ok(this.builder.float(flag.into())),
                _ => this.strictly_float(atom),
            })?);
        }
        Ok(outputs)
    }

    /// For a function that only looks.
    fn floats_returned(&self) -> Option<usize> {
        match self.function.role {
            Role::Color => Some(3),
            Role::Measure | Role::Weight => Some(1),
            Role::Rule | Role::Pass(_) | Role::Map => None,
        }
    }

    /// For a function that always fails.
    pub(super) fn any_outputs(&mut self) -> Vec<Id> {
        match self.floats_returned() {
            Some(count) => {
                [vec![self.builder.int(0)], vec![self.builder.float(0.0); count]].concat()
            }
            None => self.present_values(),
        }
    }

    fn present_values(&mut self) -> Vec<Id> {
        (0..=self.function.scope.fields.len())
            .map(|layer| self.value_at(layer, Offset::CENTER))
            .collect()
    }

    fn next_values(&mut self, result: &Atom) -> Step<Vec<Id>> {
        let (mut values, mut entries) = (self.present_values(), Vec::new());
        match *result {
            Atom::Table(number) => entries.extend(self.entries(number)?),
            Atom::OuterTable(table) => {
                for key in self.outer_keys(table)?.iter() {
                    entries.push((key.clone(), self.outer_entry(table, key)?));
                }
            }
            _ if self.function.scope.states == 1 => return self.fail(),
            _ => values[0] = self.state(&result.clone().into())?,
        }
        for (key, value) in entries {
            let layer = if let Key::Text(name) = &key {
                self.function.scope.layer_named(name)
            } else {
                None
            };
            let Some(layer) = layer else {
                self.unless_nil(&value, |this, value| value.map_or(Ok(()), |_| this.fail()))?;
                continue;
            };
            values[layer] = self.unless_nil(&value, |this, value| {
                value.map_or(Ok(values[layer]), |value| this.as_layer(layer, value))
            })?;
        }
        Ok(values)
    }

    fn as_layer(&mut self, layer: usize, value: &Value) -> Step<Id> {
        match layer {
            0 => self.state(value),
            _ if self.function.scope.is_whole(layer) => self.strictly_whole(value),
            _ => self.each_member(value, Self::strictly_float),
        }
    }

    /// One test of the sum does for all. If only the sum overflows, Lua finds nothing wrong.
    fn require_finite(&mut self, outputs: &[Id]) -> Step<()> {
        let is_in_doubt = |&id: &Id| {
            let interval = self.builder[id].range.interval();
            self.builder.kind(id) == Kind::Float && (interval.may_be_nan || !interval.is_finite())
        };
        let doubtful = Vec::from_iter(outputs.iter().copied().filter(is_in_doubt));
        let Some(sum) =
            doubtful.into_iter().reduce(|sum, id| self.builder.binary(Binary::FloatAdd, sum, id))
        else {
            return Ok(());
        };
        let (size, most) = (self.builder.unary(Unary::Abs, sum), self.builder.float(f64::MAX));
        let is_finite = self.test(Binary::FloatAtMost, size, most);
        let others = self.guards.not(is_finite);
        self.leave_to_interpreter(others);
        Ok(())
    }
}
