//! Calling the function, and making the formula's outputs from what it returns.

use super::guard::Guard;
use super::tables::Key;
use super::value::{Atom, Value, nth};
use super::{Evaluator, Step};
use crate::rule::ir::{Binary, Id, Kind, Source, Span, Unary};
use crate::rule::{Offset, Update};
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
            return match self.function.scope.update {
                Update::Blocks => self.block_outputs(&results),
                _ => self.cell_outputs(&nth(&results, 0)),
            };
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

    fn cell_outputs(&mut self, result: &Value) -> Step<Vec<Id>> {
        let (present, is_in_place) =
            (self.present_values(Offset::CENTER), self.function.scope.update.is_in_place());
        let outputs =
            self.each_case(result, |this, result| match is_in_place && result.is_nil() {
                true => Ok(present.clone()),
                false => this.next_values(result, &present),
            })?;
        self.require_finite(&outputs, Guard::ALWAYS);
        if !is_in_place {
            return Ok(outputs);
        }
        let here = [self.builder.int(0); 2];
        self.note_writes(here, &present, &outputs);
        Ok(self.all_writes())
    }

    fn block_outputs(&mut self, results: &[Value]) -> Step<Vec<Id>> {
        let has_no_more = self.whose(&nth(results, 4), |atom| *atom == Atom::Absent);
        self.require(has_no_more)?;
        let mut outputs = self.any_outputs();
        for (corner, offset) in Offset::CORNERS.into_iter().enumerate() {
            let present = self.present_values(offset);
            let values = self.each_case(&nth(results, corner), |this, result| {
                this.next_values(result, &present)
            })?;
            outputs
                .iter_mut()
                .skip(corner)
                .step_by(4)
                .zip(values)
                .for_each(|(output, value)| *output = value);
        }
        self.require_finite(&outputs, Guard::ALWAYS);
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
            None if self.function.scope.update.is_in_place() => Vec::new(),
            None if self.function.scope.update == Update::Blocks => {
                let layers = 0..=self.function.scope.fields.len();
                layers
                    .flat_map(|layer| Offset::CORNERS.map(|corner| self.value_at(layer, corner)))
                    .collect()
            }
            None => self.present_values(Offset::CENTER),
        }
    }

    fn present_values(&mut self, offset: Offset) -> Vec<Id> {
        (0..=self.function.scope.fields.len()).map(|layer| self.value_at(layer, offset)).collect()
    }

    pub(super) fn next_values(&mut self, result: &Atom, present: &[Id]) -> Step<Vec<Id>> {
        let (mut values, mut entries) = (present.to_vec(), Vec::new());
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
    pub(super) fn require_finite(&mut self, outputs: &[Id], cells: Guard) {
        let is_in_doubt = |&id: &Id| {
            let interval = self.builder[id].range.interval();
            self.builder.kind(id) == Kind::Float && (interval.may_be_nan || !interval.is_finite())
        };
        let doubtful = Vec::from_iter(outputs.iter().copied().filter(is_in_doubt));
        let Some(sum) =
            doubtful.into_iter().reduce(|sum, id| self.builder.binary(Binary::FloatAdd, sum, id))
        else {
            return;
        };
        let (size, most) = (self.builder.unary(Unary::Abs, sum), self.builder.float(f64::MAX));
        let is_finite = self.test(Binary::FloatAtMost, size, most);
        let others = self.guards.choose(is_finite, Guard::NEVER, cells);
        self.leave_to_interpreter(others);
    }
}
