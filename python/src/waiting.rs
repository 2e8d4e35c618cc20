//! Long work without the GIL, which Ctrl-C still ends.

use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use rulelab::Cancel;

use crate::raised;

/// How long Ctrl-C may go unnoticed.
pub(crate) const PATIENCE: Duration = Duration::from_millis(20);
/// Lua's compiler and pattern matcher recurse.
const STACK_BYTES: usize = 16 << 20;

/// Does `work` on a thread of its own, because only Python's main thread hears of signals.
pub(crate) fn interruptibly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Cancel) -> rulelab::Result<T> + Send,
) -> PyResult<T> {
    let (cancel, (sender, results)) = (&Cancel::new(), mpsc::channel());
    let results = Mutex::new(results);
    thread::scope(|scope| {
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, move || drop(sender.send(work(cancel))))?;
        let mut signalled = Ok(());
        loop {
            match py.detach(|| {
                results.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(PATIENCE)
            }) {
                Ok(outcome) => return signalled.and(outcome.map_err(raised)),
                Err(mpsc::RecvTimeoutError::Disconnected) => {
                    return Err(crate::Error::new_err("rulelab crashed"));
                }
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    signalled =
                        signalled.and_then(|()| py.check_signals().inspect_err(|_| cancel.cancel()))
                }
            }
        }
    })
}
