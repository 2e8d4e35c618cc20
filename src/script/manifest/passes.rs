//! A plugin's `rule` when that is functions, and their `update` schemes.

use mlua::{Function, Table, Value};

use super::{list, named};
use crate::base::{Error, Result};
use crate::rule::Update;
use crate::script::sandbox::{Sandbox, key_name, unknown, wrong};

const MOST_PASSES: usize = 64;

pub(super) fn update(value: &Value, is_a_line: bool) -> Result<Update> {
    let name = key_name(value);
    match Update::ALL.into_iter().find(|update| update.name().eq_ignore_ascii_case(&name)) {
        Some(Update::Blocks) if is_a_line => {
            Err(Error::new("2x2 blocks need two dimensions").help("leave out `dimensions`"))
        }
        known => {
            known.ok_or_else(|| unknown("update scheme", &name, &Update::ALL.map(Update::name)))
        }
    }
}

/// `usual` is the scheme of a pass that names none.
pub(super) fn passes(
    sandbox: &Sandbox,
    value: &Value,
    usual: Update,
    is_a_line: bool,
) -> Result<Vec<(Function, Update)>> {
    let with_options = |table: &Table, what: &str| {
        let (mut function, mut own) = (Value::Nil, usual);
        for (key, value) in named(sandbox, table)? {
            match key.as_str() {
                "1" => function = value,
                "update" => own = update(&value, is_a_line)?,
                other => return Err(unknown(&format!("option of {what},"), other, &["update"])),
            }
        }
        Ok((function, own))
    };
    let pass = |(pass, number): (&Value, usize)| {
        let what = format!("pass {number} of `rule`");
        let (function, update) = pass
            .as_table()
            .map_or_else(|| Ok((pass.clone(), usual)), |table| with_options(table, &what))?;
        Ok((
            function.as_function().cloned().ok_or_else(|| wrong(&what, "a function", &function))?,
            update,
        ))
    };
    let passes = match list(sandbox, value)? {
        Some(passes) if (1..=MOST_PASSES).contains(&passes.len()) => passes,
        None if value.is_function()
            || value.as_table().is_some_and(|table| table.raw_len() == 1) =>
        {
            vec![value.clone()]
        }
        _ => {
            return Err(wrong("`rule`", "a function, a list of functions or a rule string", value));
        }
    };
    passes.iter().zip(1..).map(pass).collect()
}
