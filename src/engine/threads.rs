//! Sharing one step among threads.

use std::sync::OnceLock;

use rayon::prelude::*;

use crate::base::Result;

/// How many threads to give `work`, if each must get at least `least` of it to repay the hand-off.
pub(super) fn share(threads: usize, work: u64, least: u64) -> usize {
    let worthwhile = usize::try_from(work / least).unwrap_or(usize::MAX);
    match (worthwhile, threads) {
        (0 | 1, _) => 1,
        _ if !has_pool() => 1,
        (_, 0) => worthwhile.min(rayon::current_num_threads()),
        _ => worthwhile.min(threads),
    }
}

/// Calls `work` with each of `parts` and a scratch space of its own, and returns the first error.
/// A single part stays on this thread, and allocates nothing once it has its scratch space.
pub(super) fn for_each<Part: Send, Scratch: Default + Send>(
    mut parts: impl ExactSizeIterator<Item = Part>,
    scratch: &mut Vec<Scratch>,
    work: impl Fn(Part, &mut Scratch) -> Result<()> + Sync,
) -> Result<()> {
    if scratch.len() < parts.len() {
        scratch.resize_with(parts.len(), Scratch::default);
    }
    if parts.len() < 2 || !has_pool() {
        return parts.try_for_each(|part| work(part, &mut scratch[0]));
    }
    let shared = parts.collect::<Vec<_>>().into_par_iter().zip(scratch);
    shared.map(|(part, scratch)| work(part, scratch)).collect::<Vec<_>>().into_iter().collect()
}

/// A process that was forked, as Python's `multiprocessing` does, has lost the pool's threads.
fn has_pool() -> bool {
    static OWNER: OnceLock<u32> = OnceLock::new();
    *OWNER.get_or_init(std::process::id) == std::process::id()
}
