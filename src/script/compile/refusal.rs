//! Why a rule is interpreted, and what its author can do about it.

use std::fmt;

use super::evaluate::{MOST_DEPTH, MOST_KEYS, MOST_OPERATIONS};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Reason {
    ChangesVariable(String),
    ChangesGlobal(String),
    ChangesTable(String),
    /// These two have the function's name.
    Prints(String),
    SharedRandom(String),
    Coroutine,
    BuildsText,
    TextAsNumber,
    TooLong,
    TooLarge,
    TooDeep,
    TooManyKeys,
    OutOfMemory,
    Cancelled,
    /// A phrase that completes "the rule ...".
    Unknown(String),
}

#[derive(Clone, Debug)]
pub(super) struct Refusal {
    pub reason: Reason,
    /// Such as "line 3".
    pub place: Option<String>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const KEEPS_STATE: &str =
            "keep to variables and tables that are local to the rule; a cache gains nothing";
        const SHORTER: &str =
            "work out beforehand what is the same for every cell, or shorten its loops";
        let (action, advice) = match &self.reason {
            Reason::ChangesVariable(name) => {
                (format!("changes the variable `{name}`"), KEEPS_STATE)
            }
            Reason::ChangesGlobal(name) => {
                (format!("changes the global variable `{name}`"), "is a `local` missing?")
            }
            Reason::ChangesTable(name) => (format!("changes the table `{name}`"), KEEPS_STATE),
            Reason::Prints(name) => {
                (format!("calls `{name}`"), "take that out when you have done debugging")
            }
            Reason::SharedRandom(name) => {
                (format!("calls `{name}`"), "use `cell:random()` or `cell:chance(p)`")
            }
            Reason::Coroutine => ("uses a coroutine".into(), "a plain loop or a function compiles"),
            Reason::BuildsText => ("builds a string".into(), "make the key or the value a number"),
            Reason::TextAsNumber => {
                ("uses a string as a number".into(), "convert it with `tonumber`")
            }
            Reason::TooLong => ("takes too many steps to unroll".into(), SHORTER),
            Reason::TooLarge => {
                (format!("unrolls to more than {MOST_OPERATIONS} operations"), SHORTER)
            }
            Reason::TooDeep => (
                format!("may nest more than {MOST_DEPTH} calls and loops"),
                "write the recursion as a `while` loop",
            ),
            Reason::TooManyKeys => (
                format!("writes to one of more than {MOST_KEYS} keys"),
                "keep the key within a smaller range",
            ),
            Reason::OutOfMemory => (
                "has no memory left to be compiled in".into(),
                "`--set script_memory=2GiB` gives it more",
            ),
            Reason::Cancelled => ("was not compiled in time".into(), "try again"),
            Reason::Unknown(action) => (action.clone(), "the compiler does not follow that"),
        };
        let place = self.place.as_ref().map(|place| format!(" ({place})")).unwrap_or_default();
        write!(f, "the rule {action}{place}; {advice}")
    }
}
