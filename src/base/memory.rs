//! How much memory cells may take.

use std::sync::LazyLock;

use super::{Error, ErrorKind, Result};

/// What is assumed where the system does not say.
const ASSUMED_MEMORY: u64 = 8 << 30;

/// Half of what the machine, the container and the process's limits allow.
pub(super) fn default_limit() -> u64 {
    static LIMIT: LazyLock<u64> = LazyLock::new(|| {
        let number = |path, label: &str| {
            let text = std::fs::read_to_string(path).ok()?;
            text.split_once(label)?.1.split_whitespace().next()?.parse::<u64>().ok()
        };
        let machine = number("/proc/meminfo", "MemTotal:")
            .map_or(ASSUMED_MEMORY, |kibibytes| kibibytes << 10);
        let caps = [
            number("/sys/fs/cgroup/memory.max", ""),
            number("/proc/self/limits", "Max address space"),
        ];
        caps.into_iter().flatten().fold(machine, u64::min) / 2
    });
    *LIMIT
}

/// Refuses `what` if it needs more bytes than `limit`.
pub(crate) fn check(needed: u128, limit: u64, what: impl FnOnce() -> String) -> Result<()> {
    if needed <= u128::from(limit) {
        return Ok(());
    }
    let [needed, limit] = [needed.try_into().unwrap_or(u64::MAX), limit].map(indicatif::HumanBytes);
    let error = Error::new(format!("{} needs {needed}, and the memory limit is {limit}", what()));
    Err(error.with_kind(ErrorKind::MemoryLimit).help("`--max-memory` sets the limit"))
}
