//! Finds each rank's living processes, and adds up what they have used.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::DirEntryExt;

use procfs_core::process::{Stat, StatFlags};
use rustix::param::clock_ticks_per_second;

use super::stat;
use crate::clock::SECOND;
use crate::record::rendezvous::Member;
use crate::sensors::{Io, Used};

/// One of the job's processes, as it was last seen. Times are microseconds.
pub(in crate::record) struct Process {
    /// The id of the `record` that it descends from.
    root: u32,
    /// Tells it from a later process with the same id.
    pub(super) started: u64,
    /// Whether it was forked and has not called `exec`, and so began with its parent's pages.
    pub(super) is_fork: bool,
    own_cpu: u64,
    /// Of the children that it has waited for.
    reaped_cpu: u64,
}

impl Process {
    fn new(root: u32, stat: &Stat) -> Self {
        Self {
            root,
            started: stat.starttime,
            is_fork: stat.flags & StatFlags::PF_FORKNOEXEC.bits() != 0,
            own_cpu: microseconds(stat.utime + stat.stime),
            reaped_cpu: reaped_cpu(stat),
        }
    }
}

/// What one walk found of one rank.
#[derive(Clone, Copy, Default)]
pub(in crate::record) struct Found {
    /// What its processes have used, less the `unwaited_cpu_us` of this and of earlier walks.
    pub used: Used,
    /// CPU time that has just left the kernel's accounts for good: that of a child whose parent ignores SIGCHLD.
    pub unwaited_cpu_us: u64,
}

/// What is kept of a rank between walks.
#[derive(Default)]
struct Root {
    reaped_cpu: u64,
    /// The CPU time of processes that were gone at the last walk, but in no parent's account. A parent may have waited
    /// just after it was read, so the next walk decides.
    unclaimed_cpu: u64,
}

#[derive(Default)]
pub(in crate::record) struct Trees {
    roots: BTreeMap<u32, Root>,
    processes: BTreeMap<u32, Process>,
    /// The node's other processes, which need not be read again. Each has the inode of its folder in `/proc`, which a
    /// later process with the same id does not share.
    others: BTreeMap<u32, u64>,
    new: Vec<(u32, u32)>,
}

impl Trees {
    /// What each member's descendants have used; none for a member that is gone.
    pub(in crate::record) fn walk(&mut self, members: &[Member]) -> Vec<Option<Found>> {
        let roots: BTreeSet<_> = members.iter().map(|member| member.pid).collect();
        self.roots.retain(|pid, _| roots.contains(pid));
        self.processes
            .retain(|_, process| roots.contains(&process.root));
        if self.roots.len() < roots.len() {
            // A new rank's job may have been taken for somebody else's.
            self.others.clear();
        }
        self.new.clear();
        if !members.is_empty() {
            self.find_new(members, &roots);
        }
        let mut families: BTreeMap<u32, Vec<(u64, u32)>> = BTreeMap::new();
        for (&pid, process) in &self.processes {
            let family = families.entry(process.root).or_default();
            family.push((process.started, pid));
        }
        members
            .iter()
            .map(|member| self.add_up(member, families.remove(&member.pid).unwrap_or_default()))
            .collect()
    }

    /// The processes that the last walk found alive.
    pub(in crate::record) fn pids(&self) -> impl Iterator<Item = u32> {
        self.processes.keys().copied()
    }

    /// The processes that the last walk was the first to find, each with the id of its `record`.
    pub(in crate::record) fn take_new(&mut self) -> Vec<(u32, u32)> {
        std::mem::take(&mut self.new)
    }

    pub(super) fn processes(&self) -> &BTreeMap<u32, Process> {
        &self.processes
    }

    fn find_new(&mut self, members: &[Member], roots: &BTreeSet<u32>) {
        let listed = list_processes();
        self.others
            .retain(|pid, inode| listed.get(pid) == Some(inode));
        let mut new = Vec::new();
        for (&pid, &inode) in &listed {
            if !self.others.contains_key(&pid) && !self.processes.contains_key(&pid) {
                new.extend(stat(pid).map(|stat| (pid, inode, stat)));
            }
        }
        new.sort_unstable_by_key(|(pid, _, stat)| (stat.starttime, *pid));
        let helpers: BTreeSet<_> = members.iter().flat_map(|member| &member.helpers).collect();
        for (pid, inode, stat) in new {
            let parent = stat.ppid as u32;
            let is_attached = |member: &Member| member.pid == pid && member.used_before.is_some();
            let root = match self.processes.get(&parent) {
                _ if members.iter().any(is_attached) => Some(pid),
                Some(parent) => Some(parent.root),
                None => roots.get(&parent).copied(),
            };
            if helpers.contains(&pid) {
                self.others.insert(pid, inode);
            } else if let Some(root) = root {
                self.processes.insert(pid, Process::new(root, &stat));
                self.new.push((pid, root));
            } else if parent == 0 || self.others.contains_key(&parent) {
                self.others.insert(pid, inode);
            }
            // Otherwise its parent has just ended, and the next walk finds it under its new one.
        }
    }

    /// `family` has the start time and the id of each of the member's processes.
    fn add_up(&mut self, member: &Member, mut family: Vec<(u64, u32)>) -> Option<Found> {
        let root = self.roots.entry(member.pid).or_default();
        // Parents are read before their children, so that one that is reaped meanwhile never counts twice.
        family.sort_unstable();
        let reaped_by_root = match stat(member.pid) {
            // It is one of the family, and what it has reaped counts there.
            _ if member.used_before.is_some() => 0,
            Some(stat) => reaped_cpu(&stat).saturating_sub(member.inherited_cpu_us),
            None => {
                self.processes
                    .retain(|_, process| process.root != member.pid);
                return None;
            }
        };
        let mut used = Used {
            cpu_us: reaped_by_root,
            ..Used::default()
        };
        // The CPU time of the processes that have gone should have come into their parents' accounts.
        let mut gone_cpu = 0;
        let mut claimed_cpu = reaped_by_root.saturating_sub(root.reaped_cpu);
        for (started, pid) in family {
            let Some(before) = self.processes.remove(&pid) else {
                continue;
            };
            // One in state X is being reaped, and may be in its parent's account already.
            match stat(pid).filter(|stat| stat.starttime == started && stat.state != 'X') {
                Some(stat) => {
                    let process = Process::new(member.pid, &stat);
                    claimed_cpu += process.reaped_cpu.saturating_sub(before.reaped_cpu);
                    used = used.plus(Used {
                        cpu_us: process.own_cpu + process.reaped_cpu,
                        io: Io::of(pid).unwrap_or_default(),
                        resident: None,
                    });
                    self.processes.insert(pid, process);
                }
                None => gone_cpu += before.own_cpu + before.reaped_cpu,
            }
        }
        let unwaited_cpu_us = root.unclaimed_cpu.saturating_sub(claimed_cpu);
        root.unclaimed_cpu =
            gone_cpu.saturating_sub(claimed_cpu.saturating_sub(root.unclaimed_cpu));
        root.reaped_cpu = reaped_by_root;
        used.cpu_us += root.unclaimed_cpu;
        Some(Found {
            used: used.since(member.used_before.unwrap_or_default()),
            unwaited_cpu_us,
        })
    }
}

fn microseconds(ticks: u64) -> u64 {
    ticks * SECOND / clock_ticks_per_second()
}

fn reaped_cpu(stat: &Stat) -> u64 {
    microseconds((stat.cutime + stat.cstime).max(0) as u64)
}

/// Every process's id, with the inode of its folder.
fn list_processes() -> BTreeMap<u32, u64> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    entries
        .filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.ino())))
        .collect()
}
