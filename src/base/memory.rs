//! How much memory cells may take.

use std::sync::LazyLock;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::{Error, ErrorKind, Result};

/// What is assumed where the system does not say.
const ASSUMED_MEMORY: u64 = 8 << 30;

/// Half of what the machine, the process's cgroup and its address space allow.
pub(super) fn default_limit() -> u64 {
    static LIMIT: LazyLock<u64> = LazyLock::new(|| {
        let machine = physical_memory().unwrap_or(ASSUMED_MEMORY);
        address_space().into_iter().fold(machine, u64::min) / 2
    });
    *LIMIT
}

/// The machine's memory, or as much of it as this process may use.
fn physical_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let container = system.cgroup_limits().map(|limits| limits.total_memory);
    let limits = [Some(system.total_memory()), container, own_cgroup(&mut system)];
    limits.into_iter().flatten().filter(|&bytes| bytes > 0).min()
}

/// The tightest limit on the way up from this process: a Slurm job's, say, or a systemd unit's.
fn own_cgroup(system: &mut System) -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok()?;
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
    Some(system.process(pid)?.cgroup_limits()?.total_memory)
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    rlimit::Resource::AS.get_soft().ok()
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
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
