//! Runs one function on several threads.

use crate::base::{Error, Result};

/// Calls `work` once on each of `threads` threads; 0 is one for each core.
pub(crate) fn on_threads<T: Send>(
    threads: usize,
    work: impl Fn() -> Result<T> + Sync,
) -> Result<Vec<T>> {
    if threads == 1 && rayon::current_thread_index().is_some() {
        return work().map(|share| vec![share]);
    }
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        // As much as a main thread has, which is what scripts' limits are set for.
        .stack_size(8 << 20)
        .build()
        .map_err(|cause| Error::new(format!("cannot start {threads} threads: {cause}")))?;
    pool.broadcast(|_| work()).into_iter().collect()
}
