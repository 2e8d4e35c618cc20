//! The Rust functions that the sandbox's Lua side is built on. Scripts never hold this table.

use std::sync::Arc;

use mlua::{IntoLuaMulti, Lua, LuaString, MultiValue, Table, Value};

use super::failure::{Failure, current_line};
use super::matcher::{Capture, search};
use super::{Halt, Shared, as_number, as_whole, locked, modules, printable, raise, wrong};
use crate::base::Error;
use crate::base::random::{Random, derive};
use crate::rule::ir::math::{Function, LUA_FUNCTIONS, logarithm};

/// Between two looks at the clock, a script may do about this many steps times bytes held: one
/// step can copy all that it holds.
const STEP_BYTES: usize = 1 << 27;

pub(super) fn natives(lua: &Lua, shared: &Arc<Shared>) -> mlua::Result<Table> {
    let table = Natives { lua, shared, table: lua.create_table()? };
    table.add("refuel", |lua, shared, (line, steps): (Option<usize>, Option<f64>)| {
        shared.meter.check_at(line, steps.unwrap_or(0.0))?;
        Ok((STEP_BYTES / lua.used_memory().max(1)).clamp(8, 1024))
    })?;
    table.add("reserve", |_, shared, bytes: f64| {
        let fits = bytes <= shared.meter.budget.memory as f64;
        if fits { Ok(()) } else { Err(raise(shared.meter.out_of_memory())) }
    })?;
    table.add("refuse", |_, shared, (action, name): (String, Option<String>)| {
        let action = name.map_or(action.clone(), |name| format!("{action} `{name}`"));
        Err::<(), _>(shared.meter.halt(Halt::Refused(action)))
    })?;
    table.add("on_error", |lua, shared, value: Value| {
        *locked(&shared.failure) = Some(Failure::raised(lua, &value, &shared.chunk));
        Ok(())
    })?;
    table.add("message", |lua, shared, value: Value| {
        let line = current_line(lua, &shared.chunk).unwrap_or(0);
        let failure = Failure::raised(lua, &value, &shared.chunk);
        Ok(format!("{}:{line}: {}", shared.chunk, failure.error.message()))
    })?;
    table.add("print", |_, shared, line: LuaString| {
        shared.meter.refuse_in_probe("calls `print`")?;
        if let Some(line) = shared.meter.admit(&String::from_utf8_lossy(&line.as_bytes())) {
            (shared.host.print)(&printable(line));
        }
        shared.meter.check()
    })?;
    table.add("random", random)?;
    table.add("randomseed", random_seed)?;
    table.add("power", |_, _, (x, y)| Ok(Function::Pow.apply(x, y)))?;
    table.table.set("math", own_math(lua)?)?;
    table.add("file_name", |_, _, name: LuaString| {
        modules::file_name(&name.to_string_lossy()).map_err(raise)
    })?;
    table.add("open_module", modules::open)?;
    table.add("search", find_match)?;
    Ok(table.table)
}

struct Natives<'a> {
    lua: &'a Lua,
    shared: &'a Arc<Shared>,
    table: Table,
}

impl Natives<'_> {
    fn add<A: mlua::FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        function: impl Fn(&Lua, &Shared, A) -> mlua::Result<R> + Send + 'static,
    ) -> mlua::Result<()> {
        let shared = Arc::clone(self.shared);
        let function = move |lua: &Lua, arguments| function(lua, &shared, arguments);
        self.table.set(name, self.lua.create_function(function)?)
    }
}

fn random(_: &Lua, shared: &Shared, (first, second): (Value, Value)) -> mlua::Result<Value> {
    shared.meter.refuse_in_probe("calls `math.random`")?;
    let mut random = locked(&shared.random);
    let bound = |value| {
        as_whole(value).ok_or_else(|| raise(wrong("a bound of `math.random`", "whole", value)))
    };
    let (low, high) = match (&first, &second) {
        (Value::Nil, Value::Nil) => return Ok(Value::Number(random.unit())),
        (Value::Integer(0), Value::Nil) => (i64::MIN, i64::MAX),
        (high, Value::Nil) => (1, bound(high)?),
        (low, high) => (bound(low)?, bound(high)?),
    };
    if low > high {
        return Err(raise(Error::new(format!("`math.random` has no number from {low} to {high}"))));
    }
    let offset = match high.abs_diff(low).checked_add(1) {
        Some(choices) => random.below(choices),
        None => random.next_u64(),
    };
    Ok(Value::Integer(low.wrapping_add_unsigned(offset)))
}

fn random_seed(
    _: &Lua,
    shared: &Shared,
    (first, second): (Value, Value),
) -> mlua::Result<(Value, Value)> {
    shared.meter.refuse_in_probe("calls `math.randomseed`")?;
    let more = as_whole(&second).unwrap_or(0);
    if let Some(seed) = as_number(&first) {
        // A seed that a float holds is the same seed as that float.
        let lost = first.as_integer().map_or(0, |whole| (i128::from(whole) - seed as i128) as u64);
        let parts = [seed.to_bits(), lost, more as u64];
        let parts = if (lost, more) == (0, 0) { &parts[..1] } else { &parts };
        *locked(&shared.random) = Random::new(derive(shared.host.seed, parts));
    }
    Ok((first, Value::Integer(more)))
}

fn own_math(lua: &Lua) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    for (name, function) in LUA_FUNCTIONS {
        let own = move |_: &Lua, (x, y): (f64, Option<f64>)| {
            Ok(match (function, y) {
                (Function::Log, Some(base)) => logarithm(x, base),
                _ => function.apply(x, y.unwrap_or(1.0)),
            })
        };
        table.set(name, lua.create_function(own)?)?;
    }
    Ok(table)
}

/// What `string.find` returns. `previous` is where the match before this one ended.
fn find_match(
    lua: &Lua,
    shared: &Shared,
    (subject, pattern, init, previous): (LuaString, LuaString, usize, Option<usize>),
) -> mlua::Result<MultiValue> {
    let (subject, pattern) = (subject.as_bytes(), pattern.as_bytes());
    let found = search(&subject, &pattern, init - 1, previous, &|| shared.meter.check())?;
    let Some((span, captures)) = found else { return Value::Nil.into_lua_multi(lua) };
    let mut values = (span.start + 1, span.end).into_lua_multi(lua)?;
    for capture in captures {
        values.push_back(match capture {
            Capture::Text(span) => Value::String(lua.create_string(&subject[span])?),
            Capture::Open(at) | Capture::Position(at) => Value::Integer(at as i64 + 1),
        });
    }
    Ok(values)
}
