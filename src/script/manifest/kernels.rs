//! A plugin's `kernels`.

use mlua::{Function, Value};

use super::{MAX_RANGE, list, named, whole};
use crate::base::{Error, Result};
use crate::rule::{Kernel, Offset};
use crate::script::sandbox::{Sandbox, as_number, printable, unknown, wrong};

const MOST_KERNELS: usize = 64;

pub(in crate::script) struct KernelSpec {
    pub name: String,
    pub range: u32,
    pub weights: Weights,
    normalizes: bool,
}

pub(in crate::script) enum Weights {
    Listed(Vec<(Offset, Value)>),
    Computed(Function),
}

pub(super) fn kernels(
    sandbox: &Sandbox,
    value: &Value,
    is_a_line: bool,
) -> Result<Vec<KernelSpec>> {
    let example = "a table such as `{ blur = { { 1, 2, 1 } } }`";
    let table = value
        .as_table()
        .filter(|table| table.raw_len() == 0)
        .ok_or_else(|| wrong("`kernels`", example, value))?;
    let entries = named(sandbox, table)?;
    if entries.len() > MOST_KERNELS {
        return Err(Error::new(format!("a plugin has at most {MOST_KERNELS} kernels")));
    }
    entries
        .into_iter()
        .map(|(name, value)| {
            kernel(sandbox, printable(&name), &value, is_a_line)
                .map_err(|error| sandbox.blame(error, &name))
        })
        .collect()
}

fn kernel(sandbox: &Sandbox, name: String, value: &Value, is_a_line: bool) -> Result<KernelSpec> {
    let what = format!("the kernel `{name}`");
    let table = value.as_table().ok_or_else(|| {
        wrong(&what, "rows of weights, or a table with `range` and `weight`", value)
    })?;
    let (rows, mut range, mut weight, mut normalizes) = (
        sandbox.own(table.sequence_values().collect::<mlua::Result<Vec<Value>>>())?,
        None,
        None,
        false,
    );
    for (key, value) in named(sandbox, table)? {
        match (key.as_str(), &value) {
            ("range", _) => range = Some(whole("range", &value, 1..=MAX_RANGE)? as u32),
            ("weight", Value::Function(function)) => weight = Some(function.clone()),
            ("weight", _) => {
                return Err(wrong(
                    "`weight`",
                    "a function, as in `function(dx, dy, params) ... end`",
                    &value,
                ));
            }
            ("normalize", Value::Boolean(flag)) => normalizes = *flag,
            ("normalize", _) => return Err(wrong("`normalize`", "true or false", &value)),
            (row, _) if row.parse().is_ok_and(|row: usize| (1..=rows.len()).contains(&row)) => {}
            (other, _) => return Err(unknown("option", other, &["range", "weight", "normalize"])),
        }
    }
    let (range, weights) = match (range, weight) {
        (Some(range), Some(function)) if rows.is_empty() => (range, Weights::Computed(function)),
        _ if is_a_line && rows.len() > 1 => {
            return Err(Error::new(format!(
                "in one dimension, {what} has one row, as in `{{ {{ 1, 2, 1 }} }}`"
            )));
        }
        (None, None) if !rows.is_empty() => matrix(sandbox, &what, &rows)?,
        _ => {
            return Err(Error::new(format!(
                "{what} needs either rows of weights, or both `range` and `weight`"
            )));
        }
    };
    Ok(KernelSpec { name, range, weights, normalizes })
}

fn matrix(sandbox: &Sandbox, what: &str, rows: &[Value]) -> Result<(u32, Weights)> {
    let row = |(row, number): (&Value, usize)| {
        list(sandbox, row)?
            .ok_or_else(|| wrong(&format!("row {number} of {what}"), "a list of weights", row))
    };
    let rows = rows.iter().zip(1..).map(row).collect::<Result<Vec<_>>>()?;
    let (width, height) = (rows[0].len(), rows.len());
    if let Some(ragged) = rows.iter().position(|row| row.len() != width) {
        return Err(Error::new(format!(
            "row {} of {what} has {} weights, and row 1 has {width}",
            ragged + 1,
            rows[ragged].len()
        )));
    } else if width % 2 == 0 || height % 2 == 0 {
        return Err(Error::new(format!("{what} is {width}x{height}, and so has no middle"))
            .help("both sides must be odd: add a row or a column of 0"));
    } else if width.max(height) / 2 > MAX_RANGE as usize {
        return Err(Error::new(format!(
            "{what} is {width}x{height}, beyond the range of {MAX_RANGE}"
        )));
    }
    let placed = |(row, dy): (Vec<Value>, i32)| {
        row.into_iter()
            .zip(-(width as i32) / 2..)
            .map(move |(weight, dx)| (Offset::new(dx, dy), weight))
    };
    Ok((
        (width.max(height) as u32 / 2).max(1),
        Weights::Listed(rows.into_iter().zip(-(height as i32) / 2..).flat_map(placed).collect()),
    ))
}

impl KernelSpec {
    /// With these weights, which come in row order.
    pub fn kernel(&self, weights: &[(Offset, Value)]) -> Result<Kernel> {
        let (name, as_int) =
            (&self.name, |value: &Value| value.as_integer().or(value.as_boolean().map(i64::from)));
        let number = |(Offset { dx, dy }, value): &(Offset, Value)| {
            let number = as_int(value)
                .map(|whole| whole as f64)
                .or(as_number(value))
                .filter(|number| number.is_finite());
            number.ok_or_else(|| {
                wrong(
                    &format!("the weight of the kernel `{name}` at ({dx}, {dy})"),
                    "a finite number",
                    value,
                )
            })
        };
        let numbers = weights.iter().map(number).collect::<Result<Vec<f64>>>()?;
        let (sum, size) = numbers
            .iter()
            .fold((0.0, 0.0), |(sum, size), number| (sum + number, size + number.abs()));
        // What is left of weights that cancel is rounding.
        if self.normalizes && (sum.abs() <= 1e-12 * size || !size.is_finite()) {
            return Err(Error::new(format!(
                "the weights of the kernel `{name}` sum to 0, so they cannot be normalized"
            ))
            .help("leave out `normalize`"));
        }
        let is_whole = !self.normalizes && weights.iter().all(|(_, value)| as_int(value).is_some());
        let bits = |((offset, value), number): (&(Offset, Value), f64)| {
            let float = if self.normalizes { number / sum } else { number };
            (number != 0.0).then(|| {
                (
                    *offset,
                    as_int(value)
                        .filter(|_| is_whole)
                        .map_or(float.to_bits(), |whole| whole as u64),
                )
            })
        };
        Ok(Kernel {
            name: name.clone(),
            range: self.range,
            is_whole,
            weights: weights.iter().zip(numbers).filter_map(bits).collect(),
        })
    }
}
