//! From what Lua raises to an error at a line of the plugin.

use mlua::{Lua, Value};

use crate::base::Error;

/// The name of the chunks that are rulelab's own.
pub(super) const OWN_CHUNK: &str = "rulelab";
const FRAMES_SEARCHED: usize = 64;
const LONGEST_MESSAGE: usize = 1000;
const WITHHELD: [&str; 9] =
    ["os", "io", "load", "loadfile", "dofile", "package", "debug", "collectgarbage", "dump"];

#[derive(Clone, Debug)]
pub(in crate::script) struct Failure {
    pub error: Error,
    pub line: Option<usize>,
    pub(super) is_out_of_memory: bool,
}

impl Failure {
    pub fn new(error: Error, line: Option<usize>) -> Failure {
        Failure { error, line, is_out_of_memory: false }
    }

    pub(super) fn out_of_memory(line: Option<usize>) -> Failure {
        Failure { error: Error::new("not enough memory"), line, is_out_of_memory: true }
    }

    /// Reads a raised value while the stack that raised it still stands.
    pub(super) fn raised(lua: &Lua, value: &Value, chunk: &str) -> Failure {
        let mut failure = match value {
            Value::Error(error) => Failure::from_host(error, chunk),
            Value::String(message) => Failure::from_message(&message.to_string_lossy(), chunk),
            other => Failure::from_message(&format!("error({})", describe(other)), chunk),
        };
        failure.line = failure.line.or_else(|| current_line(lua, chunk));
        failure
    }

    pub(super) fn from_host(error: &mlua::Error, chunk: &str) -> Failure {
        match error {
            mlua::Error::CallbackError { cause, .. } => Failure::from_host(cause, chunk),
            mlua::Error::MemoryError(_) => Failure::out_of_memory(None),
            mlua::Error::RuntimeError(message) | mlua::Error::SyntaxError { message, .. } => {
                Failure::from_message(message, chunk)
            }
            other => match other.downcast_ref::<Error>() {
                Some(own) => Failure::new(own.clone(), None),
                None => Failure::from_message(&other.to_string(), chunk),
            },
        }
    }

    fn from_message(mut message: &str, chunk: &str) -> Failure {
        let mut line = None;
        loop {
            if let Some((number, rest)) = strip_position(message, chunk) {
                (line, message) = (Some(number), rest);
            } else if let Some((_, rest)) = strip_position(message, OWN_CHUNK) {
                message = rest;
            } else {
                break;
            }
        }
        let message = &message[..message.floor_char_boundary(LONGEST_MESSAGE)];
        let mut error = Error::new(printable(message));
        if WITHHELD.iter().any(|name| message.ends_with(&format!(" '{name}')"))) {
            error = error.help("plugins cannot reach files, programs, the network or bytecode");
        }
        Failure::new(error, line)
    }
}

fn strip_position<'a>(message: &'a str, chunk: &str) -> Option<(usize, &'a str)> {
    let (line, rest) = message.strip_prefix(chunk)?.strip_prefix(':')?.split_once(": ")?;
    Some((line.parse().ok()?, rest))
}

/// The line that the plugin's innermost function has reached.
pub(super) fn current_line(lua: &Lua, chunk: &str) -> Option<usize> {
    let line_if_plugin = |frame: &mlua::debug::Debug| {
        frame.current_line().filter(|_| frame.source().short_src.as_deref() == Some(chunk))
    };
    (0..FRAMES_SEARCHED)
        .map_while(|level| lua.inspect_stack(level, line_if_plugin))
        .flatten()
        .next()
}

/// Without the characters that would steer a terminal.
pub(in crate::script) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

/// A value as a message shows it.
pub(in crate::script) fn describe(value: &Value) -> String {
    match value {
        Value::Nil => "nil".into(),
        Value::Boolean(flag) => flag.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => {
            format!("{:?}", text.to_string_lossy().chars().take(60).collect::<String>())
        }
        other => format!("a {}", other.type_name()),
    }
}
