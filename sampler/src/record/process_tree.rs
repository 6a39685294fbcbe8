//! The living processes of a job. Each `record` is a subreaper, so they are exactly its descendants.

use std::collections::BTreeMap;

use rustix::param::{clock_ticks_per_second, page_size};

use super::rendezvous::Member;
use crate::clock::SECOND;
use crate::sensors::{Io, KernelFile, Used};

/// For more new process ids than this, listing `/proc` is cheaper than trying each.
const MOST_PROBES: u32 = 64;

/// What `/proc/PID/stat` says. Times are microseconds.
struct Stat {
    parent: u32,
    own_cpu: u64,
    /// Of the children that it has waited for.
    reaped_cpu: u64,
    /// Tells it from a later process with the same id.
    started: u64,
    resident: u64,
    is_thread: bool,
}

impl Stat {
    fn of(pid: u32) -> Option<Self> {
        let mut buffer = [0; 1024];
        let text = KernelFile::new(format!("/proc/{pid}/stat")).head(&mut buffer)?;
        // The name, in brackets, may hold anything.
        let after_name = &text[text.iter().rposition(|&byte| byte == b')')? + 1..];
        let fields: Vec<_> = str::from_utf8(after_name)
            .ok()?
            .split_ascii_whitespace()
            .collect();
        // Numbered as in proc(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let time =
            |first| Some((field(first)? + field(first + 1)?) * SECOND / clock_ticks_per_second());
        Some(Self {
            parent: field(4)? as u32,
            own_cpu: time(14)?,
            reaped_cpu: time(16)?,
            started: field(22)?,
            resident: field(24)? * page_size() as u64,
            is_thread: fields.get(38 - 3) == Some(&"-1"),
        })
    }
}

pub(super) fn parent_of(pid: u32) -> Option<u32> {
    Stat::of(pid).map(|stat| stat.parent)
}

/// The processes of each rank, remembered so that only new ones need be looked for.
#[derive(Default)]
pub(super) struct Trees {
    /// Each with its root and its start time.
    known: BTreeMap<u32, (u32, u64)>,
    /// The last process id given out at each of the last two walks. One that was being born at the last is seen now.
    newest: [Option<u32>; 2],
}

impl Trees {
    /// What each member's descendants have used; none for a member that is gone.
    pub(super) fn walk(&mut self, members: &[Member]) -> Vec<Option<Used>> {
        self.find_new(members);
        // Parents come before their children, so that one reaped meanwhile is missed rather than counted twice.
        let reaped = |member: &Member| {
            Some(
                Stat::of(member.pid)?
                    .reaped_cpu
                    .saturating_sub(member.inherited_cpu_us),
            )
        };
        let totals = members.iter().filter_map(|member| {
            Some((
                member.pid,
                Used {
                    cpu_us: reaped(member)?,
                    ..Used::default()
                },
            ))
        });
        let mut totals: BTreeMap<_, _> = totals.collect();
        let mut order: Vec<_> = self
            .known
            .iter()
            .map(|(&pid, &(root, started))| (started, pid, root))
            .collect();
        order.sort_unstable();
        for (started, pid, root) in order {
            match Stat::of(pid)
                .filter(|stat| stat.started == started)
                .zip(totals.get_mut(&root))
            {
                Some((stat, total)) => {
                    let (cpu_us, io) = (
                        stat.own_cpu + stat.reaped_cpu,
                        Io::of(pid).unwrap_or_default(),
                    );
                    *total = total.plus(Used {
                        cpu_us,
                        io,
                        resident: Some(stat.resident),
                    });
                }
                None => drop(self.known.remove(&pid)),
            }
        }
        members
            .iter()
            .map(|member| totals.get(&member.pid).copied())
            .collect()
    }

    /// The processes that the last walk found alive.
    pub(super) fn pids(&self) -> impl Iterator<Item = u32> {
        self.known.keys().copied()
    }

    fn find_new(&mut self, members: &[Member]) {
        let mut buffer = [0; 128];
        let loads = KernelFile::new("/proc/loadavg")
            .head(&mut buffer)
            .map(String::from_utf8_lossy);
        // Some containers make this file up, with an id of 0.
        let newest = loads
            .and_then(|loads| loads.split_whitespace().nth(4)?.parse().ok())
            .filter(|&pid: &u32| pid > 1);
        let is_young = |member: &Member| crate::clock::monotonic() - member.joined < 5 * SECOND;
        // Nothing older than the oldest rank can be its descendant, unless the ids have had time to come round.
        let oldest = members
            .iter()
            .map(|member| member.pid)
            .min()
            .filter(|_| members.iter().all(is_young));
        let since = self.newest[0].or(oldest);
        self.newest = [self.newest[1].or(since), newest];
        let candidates: Vec<u32> = match since.zip(newest).filter(|(since, newest)| since <= newest)
        {
            Some((since, newest)) if newest - since <= MOST_PROBES => {
                (since + 1..=newest).collect()
            }
            Some((since, newest)) => all_processes()
                .filter(|pid| (since + 1..=newest).contains(pid))
                .collect(),
            None => all_processes().collect(),
        };
        let is_helper = |pid: &u32| members.iter().any(|member| member.helpers.contains(pid));
        let unknown = candidates
            .into_iter()
            .filter(|pid| !self.known.contains_key(pid) && !is_helper(pid));
        let mut found: Vec<_> = unknown
            .filter_map(|pid| Some((pid, Stat::of(pid).filter(|stat| !stat.is_thread)?)))
            .collect();
        found.sort_unstable_by_key(|(pid, stat)| (stat.started, *pid));
        for (pid, stat) in found {
            let root = members
                .iter()
                .map(|member| member.pid)
                .find(|&root| root == stat.parent);
            if let Some(root) = root.or_else(|| self.known.get(&stat.parent).map(|&(root, _)| root))
            {
                self.known.insert(pid, (root, stat.started));
            }
        }
    }
}

fn all_processes() -> impl Iterator<Item = u32> {
    std::fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}
