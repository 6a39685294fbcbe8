//! What a [`Meter`](crate::Meter) shares with `record`: the use of a process and its descendants.

use procfs_core::FromRead;
use procfs_core::process::StatM;
use rustix::io::Errno;
use rustix::process::{WaitId, WaitIdOptions, waitid};

pub(crate) use super::output::set_aside;
use super::processes::{Memory, Trees};
use super::rendezvous::{self, Member};
use crate::sensors::{Io, Used};

/// The ids of the recordings that this process is a part of.
pub(crate) fn enclosing_recordings() -> Vec<String> {
    rendezvous::enclosing_recordings().unwrap_or_default()
}

/// This process, and those that it has started.
pub(crate) struct Family {
    member: Member,
    trees: Trees,
    memory: Memory,
    /// The CPU time of descendants that nobody waited for.
    unwaited_cpu_us: u64,
    /// The most that the descendants have been seen to have used. The kernel's accounts round in different ways.
    descendants_cpu_us: u64,
}

impl Family {
    pub(crate) fn new() -> Self {
        let mut member = Member::this_process(None, Vec::new());
        member.inherited_cpu_us = 0;
        Self {
            member,
            trees: Trees::default(),
            memory: Memory::default(),
            unwaited_cpu_us: 0,
            descendants_cpu_us: 0,
        }
    }

    /// Whether [`used`](Self::used) has to walk the node's processes, which takes far longer than the sensors do.
    pub(crate) fn has_descendants(&self) -> bool {
        let only_look = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let has_children = !matches!(waitid(WaitId::All, only_look), Err(Errno::CHILD));
        has_children || self.trees.pids().next().is_some()
    }

    pub(crate) fn pids(&self) -> impl Iterator<Item = u32> {
        self.trees.pids().chain([self.member.pid])
    }

    /// What they have all used so far, and if it is wanted their memory.
    pub(crate) fn used(&mut self, with_memory: bool) -> Used {
        // This is read first, so that a child that is reaped meanwhile never counts twice.
        let own = Used::by(libc::RUSAGE_SELF);
        let mut used = Used {
            io: Io::of("self").unwrap_or(own.io),
            ..own
        };
        let mut descendants = Used {
            cpu_us: Used::by(libc::RUSAGE_CHILDREN).cpu_us,
            ..Used::default()
        };
        if self.has_descendants()
            && let Some(Some(found)) = self.trees.walk(std::slice::from_ref(&self.member)).pop()
        {
            self.unwaited_cpu_us += found.unwaited_cpu_us;
            descendants = found.used;
        }
        let cpu_us = descendants.cpu_us + self.unwaited_cpu_us;
        self.descendants_cpu_us = self.descendants_cpu_us.max(cpu_us);
        descendants.cpu_us = self.descendants_cpu_us;
        if with_memory {
            used.resident = own_resident();
            descendants.resident = self.memory.total(&self.trees);
        }
        used.plus(descendants)
    }
}

fn own_resident() -> Option<u64> {
    let pages = StatM::from_file("/proc/self/statm").ok()?;
    Some(pages.resident * rustix::param::page_size() as u64)
}
