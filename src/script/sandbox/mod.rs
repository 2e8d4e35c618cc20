//! One plugin's Lua state, cut off from the machine and held to a budget.

mod failure;
mod matcher;
mod meter;
mod modules;
mod natives;
mod objects;
mod values;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mlua::chunk::ChunkMode;
use mlua::{
    FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, MultiValue, ObjectLike, StdLib, Table,
    Value,
};
use parking_lot::{ReentrantMutex, ReentrantMutexGuard};
use rustc_hash::FxHashMap;

use super::Host;
use super::syntax::{Outline, instrument};
use crate::base::random::{Random, derive};
use crate::base::{Cancel, Error, Result};
pub(super) use failure::{Failure, describe, printable};
pub(super) use meter::{Halt, Meter};
pub(super) use values::{
    as_number, as_state, as_whole, key_name, raise, state_argument, unknown, wrong,
};

/// What the sandbox shares with the Rust functions that Lua calls.
struct Shared {
    host: Host,
    meter: Meter,
    random: Mutex<Random>,
    /// The plugin's name in Lua's messages. Scripts can read those, so it has no folder in it.
    chunk: String,
    failure: Mutex<Option<Failure>>,
    sources: Mutex<modules::Sources>,
}

pub(super) struct Sandbox {
    pub lua: Lua,
    shared: Arc<Shared>,
    /// The table that core.lua returns.
    core: Table,
    call: Function,
    take_changes: Function,
    take_steps: Function,
    upvalues: Function,
    sealed: Table,
    last_return_line: Function,
    /// The plugin's top level.
    pub script: Function,
    pub globals: Table,
    pub params: Table,
    pub outline: Outline,
    pub source: String,
    pub file: String,
    /// The functions that a script starts with, by their addresses, with names such as `math.abs`.
    built_ins: FxHashMap<usize, (Function, String)>,
    turn: ReentrantMutex<()>,
    has_changed: AtomicBool,
}

/// A panic while a lock is held ends the run, and leaves nothing half changed that is read later.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Sandbox {
    /// Prepares `source`, without running it.
    pub fn new(source: &str, file: &str, host: Host) -> Result<Sandbox> {
        let name = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        let name: String = name.chars().filter(char::is_ascii_graphic).take(40).collect();
        let shared = Arc::new(Shared {
            meter: Meter::new(host.budget),
            random: Mutex::new(Random::new(derive(host.seed, &[host.stream]))),
            host,
            chunk: name + ".lua",
            failure: Mutex::new(None),
            sources: Mutex::default(),
        });
        let source = plain_source(source);
        locked(&shared.sources).add(file, &source);
        Sandbox::build(&source, file, &shared).map_err(|error| {
            let error = locate(Failure::from_host(&error, &shared.chunk), &shared);
            let line = error.line().and_then(|line| source.lines().nth(line.checked_sub(1)?));
            match line.and_then(syntax_advice) {
                Some(advice) => error.help(advice),
                None => error,
            }
        })
    }

    fn build(source: &str, file: &str, shared: &Arc<Shared>) -> mlua::Result<Sandbox> {
        let libraries =
            StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::UTF8 | StdLib::COROUTINE;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        let native = natives::natives(&lua, shared)?;
        let core: Table = own_chunk(&lua, include_str!("core.lua"))?.call(&native)?;
        for part in [
            include_str!("library.lua"),
            include_str!("tables.lua"),
            include_str!("order.lua"),
            include_str!("strings.lua"),
            include_str!("require.lua"),
        ] {
            own_chunk(&lua, part)?.call::<()>((&native, &core))?;
        }
        let globals: Table = core.get("globals")?;
        let load = |text: &str| load_chunk(&lua, text, &shared.chunk, &globals);
        let code = without_shebang(source);
        load(&code)?;
        let (instrumented, outline) = instrument(&code);
        locked(&shared.sources).prefix.clone_from(&outline.prefix);
        let script = core.get::<Function>("attach")?.call(load(&instrumented)?)?;
        let last_return_line = core.get("last_return_line")?;
        let memory = usize::try_from(shared.host.budget.memory).unwrap_or(usize::MAX);
        // The reserve lets the interpreter's own arrays fit under any budget.
        lua.set_memory_limit(memory.saturating_add(4 << 20))?;
        Ok(Sandbox {
            shared: Arc::clone(shared),
            call: core.get("call")?,
            take_changes: core.get("take_changes")?,
            upvalues: core.get("upvalues")?,
            sealed: core.get("sealed")?,
            take_steps: core.get("take_steps")?,
            built_ins: objects::built_ins(&globals)?,
            turn: ReentrantMutex::default(),
            has_changed: AtomicBool::new(false),
            params: core.get("params")?,
            source: source.to_owned(),
            file: file.to_owned(),
            lua,
            core,
            last_return_line,
            script,
            globals,
            outline,
        })
    }

    /// Runs a part of rulelab's own Lua code, which takes the core and `arguments`.
    pub fn install<R: FromLuaMulti>(&self, code: &str, arguments: impl IntoLuaMulti) -> Result<R> {
        let chunk = own_chunk(&self.lua, code);
        self.own(chunk.and_then(|chunk| chunk.call((&self.core, arguments))))
    }

    /// The result of a Lua operation that runs none of the script's code.
    pub fn own<T>(&self, result: mlua::Result<T>) -> Result<T> {
        result.map_err(|error| self.report(Failure::from_host(&error, &self.shared.chunk)))
    }

    pub fn host(&self) -> &Host {
        &self.shared.host
    }

    pub fn meter(&self) -> &Meter {
        &self.shared.meter
    }

    /// To be held from starting the meter to the last call on it. A rule goes to other threads
    /// with its function.
    pub fn take_turn(&self) -> ReentrantMutexGuard<'_, ()> {
        self.turn.lock()
    }

    /// Does `work`, which makes calls of its own, in the middle of a call.
    pub fn nested<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let resume: Function = self.own(self.core.call_function("suspend", ()))?;
        let outcome = self.meter().set_aside(work);
        self.own(resume.call::<()>(())).and(outcome)
    }

    /// Starts the meter for calls that must leave no trace, and may take `steps` in all.
    pub fn start_probing(&self, steps: f64, cancel: &Cancel) {
        self.take_steps();
        self.meter().start_probing(steps, cancel);
    }

    /// The script's calls and trips round loops since the last time.
    pub fn take_steps(&self) -> f64 {
        self.take_steps.call(()).unwrap_or(f64::INFINITY)
    }

    /// Gives `math.random` the numbers that belong to one occasion, such as one hook at one
    /// generation, whatever was drawn before.
    pub fn reseed(&self, occasion: &[u64]) {
        let Host { seed, stream, .. } = self.shared.host;
        *locked(&self.shared.random) = Random::new(derive(derive(seed, &[stream]), occasion));
    }

    pub fn draw(&self) -> u64 {
        locked(&self.shared.random).next_u64()
    }

    /// Calls `function` on the meter, which must have been started.
    pub fn call(
        &self,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<Value, Failure> {
        self.call_for_all(function, arguments)
            .map(|mut results| results.pop_front().unwrap_or_default())
    }

    /// The same, with all its results.
    pub fn call_for_all(
        &self,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<MultiValue, Failure> {
        let meter = self.meter();
        let result = self.call.call((meter.is_probing(), function, arguments));
        let raised = locked(&self.shared.failure).take();
        let mut failure = match result {
            Ok::<(bool, MultiValue), _>((true, value)) if meter.halted().is_none() => {
                return Ok(value);
            }
            // Lua calls no handler when memory runs out.
            Ok((_, _)) => raised.unwrap_or_else(|| Failure::out_of_memory(meter.last_line())),
            Err(error) => Failure::from_host(&error, &self.shared.chunk),
        };
        // A function that ends by calling another is no longer on the stack.
        failure.line = failure.line.or_else(|| self.last_return_line());
        Err(failure)
    }

    /// Whether the latest call was ended by its budget, and not by an error of its own.
    pub fn was_stopped(&self, failure: &Failure) -> bool {
        failure.is_out_of_memory || self.meter().halted().is_some()
    }

    pub fn last_return_line(&self) -> Option<usize> {
        self.last_return_line.call(()).ok().filter(|&line| line > 0)
    }

    /// From now on, [`has_changed_variables`](Self::has_changed_variables) counts.
    pub fn forget_changes(&self) {
        self.take_changes.call::<()>(()).ok();
    }

    /// Whether the script has changed anything that outlives a call, other than its parameters.
    pub fn has_changed_variables(&self) -> bool {
        let lately = self.take_changes.call(()).unwrap_or(true);
        self.has_changed.fetch_or(lately, Ordering::Relaxed) || lately
    }

    /// The error to show for a failure of the latest call.
    pub fn report(&self, failure: Failure) -> Error {
        locate(failure, &self.shared)
    }

    /// Such as "line 3", or "line 3 of shapes.lua".
    pub fn describe_line(&self, line: usize) -> String {
        locked(&self.shared.sources).describe(line)
    }

    /// Points `error` at the key `name` of the plugin's table.
    pub fn blame(&self, error: Error, name: &str) -> Error {
        match (error.file(), self.outline.key(name), self.outline.return_line) {
            (Some(_), ..) => error,
            (_, Some(span), _) => error.at(&self.source, span),
            (_, _, line) => error.at_line(&self.source, line.unwrap_or(1)),
        }
        .in_file(&self.file)
    }
}

fn own_chunk(lua: &Lua, code: &str) -> mlua::Result<Function> {
    lua.load(code).set_name(format!("={}", failure::OWN_CHUNK)).into_function()
}

fn plain_source(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

fn without_shebang(source: &str) -> String {
    [if source.starts_with("#!") { "--" } else { "" }, source].concat()
}

fn load_chunk(lua: &Lua, text: &str, name: &str, globals: &Table) -> mlua::Result<Function> {
    let chunk = lua.load(text).set_name(format!("={name}"));
    chunk.set_mode(ChunkMode::Text).set_environment(globals.clone()).into_function()
}

fn locate(failure: Failure, Shared { meter, sources, .. }: &Shared) -> Error {
    let Failure { error, line, is_out_of_memory } = failure;
    let error = match meter.halted() {
        Some(Halt::OutOfTime) => meter.out_of_time(),
        Some(Halt::Cancelled) => Error::new("the script was interrupted"),
        _ if is_out_of_memory => meter.out_of_memory(),
        _ => error,
    };
    let sources = locked(sources);
    let (file, source, own_line) = sources.resolve(line.unwrap_or(1));
    match (line, error.file()) {
        (Some(_), Some(_)) => error.help(format!("it is used at {file}:{own_line}")),
        (Some(_), None) => error.at_line(source, own_line).in_file(file),
        (None, _) => error.in_file(file),
    }
}

fn syntax_advice(line: &str) -> Option<&'static str> {
    if line.contains(['“', '”', '‘', '’']) {
        Some("Lua needs straight quotes, and this line has curly ones")
    } else if line.contains('\u{a0}') {
        Some("this line has a non-breaking space; Lua needs a plain one")
    } else if ["!=", "&&", "||"].iter().any(|operator| line.contains(operator)) {
        Some("Lua writes `~=`, `and` and `or` for `!=`, `&&` and `||`")
    } else {
        None
    }
}

#[cfg(test)]
mod tests;
