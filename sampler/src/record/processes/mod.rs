//! The job's processes, as `/proc` shows them. Each `record` is a subreaper, so they are exactly its descendants.

mod memory;
mod tree;

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use procfs_core::FromRead;
use procfs_core::process::{Stat, Status};
use rustix::process::{self, Pid};

pub(super) use self::memory::Memory;
pub(super) use self::tree::Trees;
use super::rendezvous::Member;

/// None if the process is gone.
pub(super) fn stat(pid: u32) -> Option<Stat> {
    Stat::from_file(format!("/proc/{pid}/stat")).ok()
}

/// The id by which a process knows itself, which in a container is another.
pub(super) fn own_id(pid: u32) -> u32 {
    let status = Status::from_file(format!("/proc/{pid}/status")).ok();
    let innermost = status.and_then(|status| status.nspid?.pop());
    innermost.map_or(pid, |id| id as u32)
}

/// This process's parent, that one's parent, and so on.
pub(super) fn ancestors() -> impl Iterator<Item = Stat> {
    /// Ids that are used again during the walk could make a loop.
    const MAX_DEPTH: usize = 256;
    let parent = stat(std::os::unix::process::parent_id());
    std::iter::successors(parent, |child| stat(child.ppid as u32)).take(MAX_DEPTH)
}

/// This process's descendants, other than its helpers.
pub(super) fn descendants(helpers: &[u32]) -> Vec<u32> {
    let mut trees = Trees::default();
    trees.walk(&[Member::this_process(None, helpers.to_vec())]);
    trees.pids().collect()
}

/// Has the kernel kill a command's process when this thread ends.
pub(crate) fn end_with_this_thread(command: &mut Command) {
    let parent = process::getpid();
    // SAFETY: the function makes only two system calls, and allocates nothing.
    unsafe { command.pre_exec(move || die_with_parent(parent)) };
}

/// Has the kernel kill this new process when the thread of `parent` that started it ends. Safe between fork and exec.
pub(super) fn die_with_parent(parent: Pid) -> io::Result<()> {
    process::set_parent_process_death_signal(Some(process::Signal::KILL))?;
    if process::getppid() != Some(parent) {
        return Err(rustix::io::Errno::SRCH.into());
    }
    Ok(())
}
