//! Holds the running call to its budget.

use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::locked;
use crate::base::{Cancel, Error};
use crate::script::Budget;

/// A call that ends this soon is never torn by a cancellation.
const GRACE: Duration = Duration::from_millis(100);
/// Lines and bytes that one call may print.
const PRINT_LIMIT: (usize, usize) = (100_000, 16 << 20);

/// Why a call is being ended. The script cannot catch it.
#[derive(Clone, Debug)]
pub(in crate::script) enum Halt {
    Cancelled,
    OutOfTime,
    /// Probes have taken more steps than they were given.
    OutOfSteps,
    /// A probe did what a compiled rule cannot, which this phrase describes.
    Refused(String),
}

pub(in crate::script) struct Meter {
    pub budget: Budget,
    run: Mutex<Run>,
}

/// A hook, a generation or a series of probes.
struct Run {
    started: Instant,
    time_limit: Duration,
    /// Only probes have one.
    step_limit: Option<f64>,
    cancel: Cancel,
    halt: Option<Halt>,
    printed: (usize, usize),
    /// The loop or function that last asked for fuel.
    last_line: Option<usize>,
}

impl Run {
    fn new(time_limit: Duration, step_limit: Option<f64>, cancel: Cancel) -> Run {
        let (halt, printed, last_line) = Default::default();
        Run { started: Instant::now(), time_limit, step_limit, cancel, halt, printed, last_line }
    }
}

impl Meter {
    pub fn new(budget: Budget) -> Self {
        Meter { budget, run: Mutex::new(Run::new(budget.time, None, Cancel::new())) }
    }

    fn run(&self) -> MutexGuard<'_, Run> {
        locked(&self.run)
    }

    /// Starts the clock for a hook or a generation.
    pub fn start(&self, cancel: &Cancel) {
        *self.run() = Run::new(self.budget.time, None, cancel.clone());
    }

    /// Starts the clock for calls that must leave no trace, and may take `steps` in all.
    pub(super) fn start_probing(&self, steps: f64, cancel: &Cancel) {
        *self.run() = Run::new(self.budget.time, Some(steps), cancel.clone());
    }

    /// Does `work` on a clock of its own. The time still counts against the present call.
    pub(super) fn set_aside<T>(&self, work: impl FnOnce() -> T) -> T {
        let fresh = Run::new(self.budget.time, None, self.run().cancel.clone());
        let own = std::mem::replace(&mut *self.run(), fresh);
        let result = work();
        *self.run() = own;
        result
    }

    pub fn cancel(&self) -> Cancel {
        self.run().cancel.clone()
    }

    /// Notes that some calls have ended, and grants their time again from now.
    pub fn renew(&self) {
        let mut run = self.run();
        run.time_limit = run.started.elapsed().saturating_add(self.budget.time);
        drop(run);
        // If the call is over, the next one fails.
        self.check().ok();
    }

    /// Grants `extra` on top of the time budget, in place of any earlier grant.
    pub fn extend(&self, extra: Duration) {
        self.run().time_limit = self.budget.time.saturating_add(extra);
    }

    pub fn is_probing(&self) -> bool {
        self.run().step_limit.is_some()
    }

    pub fn halted(&self) -> Option<Halt> {
        self.run().halt.clone()
    }

    pub(super) fn last_line(&self) -> Option<usize> {
        self.run().last_line
    }

    /// The error that ends the call. The first reason stands.
    pub fn halt(&self, reason: Halt) -> mlua::Error {
        self.run().halt.get_or_insert(reason);
        mlua::Error::runtime("the script was stopped")
    }

    /// [`check`](Self::check), for a script that has come to `line` in this many steps.
    pub(super) fn check_at(&self, line: Option<usize>, steps: f64) -> mlua::Result<()> {
        let mut run = self.run();
        run.last_line = line.or(run.last_line);
        let is_over = run.step_limit.is_some_and(|limit| steps > limit);
        drop(run);
        if is_over { Err(self.halt(Halt::OutOfSteps)) } else { self.check() }
    }

    pub fn check(&self) -> mlua::Result<()> {
        let run = self.run();
        let elapsed = run.started.elapsed();
        let reason = match &run.halt {
            Some(reason) => reason.clone(),
            None if elapsed > run.time_limit => Halt::OutOfTime,
            None if elapsed > GRACE && run.cancel.is_cancelled() => Halt::Cancelled,
            None => return Ok(()),
        };
        drop(run);
        Err(self.halt(reason))
    }

    /// Fails if this is a probe. `action` completes "the rule ...".
    pub fn refuse_in_probe(&self, action: &str) -> mlua::Result<()> {
        if self.is_probing() { Err(self.halt(Halt::Refused(action.into()))) } else { Ok(()) }
    }

    /// What to show for a printed line, if anything.
    pub fn admit<'a>(&self, line: &'a str) -> Option<&'a str> {
        let is_within = |(lines, bytes)| lines <= PRINT_LIMIT.0 && bytes <= PRINT_LIMIT.1;
        let mut run = self.run();
        let before = run.printed;
        run.printed = (before.0 + 1, before.1.saturating_add(line.len()));
        let notice = "(too much output: the rest of this call's is left out)";
        is_within(before).then_some(if is_within(run.printed) { line } else { notice })
    }

    pub fn out_of_time(&self) -> Error {
        let seconds = self.budget.time.as_secs_f64();
        Error::new(format!("the script ran past its time budget of {seconds} s, and was stopped"))
            .help(
                "is there an endless loop? If it needs longer, `--set script_seconds=60` allows it",
            )
    }

    pub fn out_of_memory(&self) -> Error {
        let mebibytes = self.budget.memory as f64 / f64::from(1 << 20);
        Error::new(format!("the script needs more than its memory budget of {mebibytes:.0} MiB"))
            .help("if it is meant to, `--set script_memory=2GiB` allows it")
    }
}
