//! The memory of the job's processes together, with each shared page counted once.
//!
//! The exact figure is the sum of their proportional set sizes (PSS; see proc(5)). To give one, the kernel walks all
//! of a process's page tables, which takes seconds on a full node. So a thread measures them as often as a budget
//! allows, and cheap counters carry the figure forward in between.

use std::collections::BTreeMap;
use std::thread::JoinHandle;

use procfs_core::FromRead;
use procfs_core::process::{SmapsRollup, StatM};
use rustix::param::page_size;

use super::Trees;
use crate::clock::{self, SECOND};

/// Measuring takes no more than one part in this many of one core.
const MEASURING_BUDGET: u64 = 200;
const MIN_MEASURING_INTERVAL: u64 = SECOND;

/// A process's id and its start time.
type Key = (u32, u64);

/// A process's resident bytes, from counters that cost nothing to read.
#[derive(Clone, Copy)]
struct Resident {
    total: u64,
    /// Those of no file and no shared segment. Only a fork shares them.
    anonymous: u64,
}

impl Resident {
    fn of(pid: u32) -> Option<Self> {
        let pages = StatM::from_file(format!("/proc/{pid}/statm")).ok()?;
        let page = page_size() as u64;
        Some(Self {
            total: pages.resident * page,
            anonymous: pages.resident.saturating_sub(pages.shared) * page,
        })
    }
}

/// A process's proportional set size, and its counters at that time.
struct Share {
    bytes: u64,
    resident: Resident,
}

impl Share {
    fn of(pid: u32) -> Option<Self> {
        let before = Resident::of(pid)?;
        let rollup = SmapsRollup::from_file(format!("/proc/{pid}/smaps_rollup")).ok()?;
        let bytes = *rollup
            .memory_map_rollup
            .0
            .first()?
            .extension
            .map
            .get("Pss")?;
        // The greater counters are kept, so that pages that came during the walk are not added a second time.
        let after = Resident::of(pid)?;
        let resident = Resident {
            total: before.total.max(after.total),
            anonymous: before.anonymous.max(after.anonymous),
        };
        Some(Self { bytes, resident })
    }

    /// Anonymous pages gained since are its own. Any page that it has lost may have been.
    fn carried_forward(&self, now: Resident) -> u64 {
        let gained = now.anonymous.saturating_sub(self.resident.anonymous);
        let lost = self.resident.total.saturating_sub(now.total - gained);
        (self.bytes + gained).saturating_sub(lost)
    }
}

/// The result of one pass over all processes.
struct Pass {
    shares: BTreeMap<Key, Share>,
    next_due: u64,
}

#[derive(Default)]
pub(in crate::record) struct Memory {
    shares: BTreeMap<Key, Share>,
    /// For each fork, the fewest anonymous bytes that it has been seen with. These may be its parent's.
    inherited: BTreeMap<Key, u64>,
    pass: Option<JoinHandle<Pass>>,
    pass_due: u64,
}

impl Memory {
    /// The bytes that the processes of the last walk hold now; none if there are no processes.
    pub(in crate::record) fn total(&mut self, trees: &Trees) -> Option<u64> {
        // A pass is taken in before the counters are read, so that a process that ended during it is left out: those
        // that were read after it have its share too.
        self.finish_pass();
        let mut inherited = BTreeMap::new();
        let mut keys = Vec::new();
        // Two sums that cannot be too great: the shares carried forward, and the pages that are certainly distinct.
        let mut by_shares = 0;
        let mut private = 0;
        let mut largest_rest = 0;
        for (&pid, process) in trees.processes() {
            let Some(now) = Resident::of(pid) else {
                continue;
            };
            let key = (pid, process.started);
            let mut own = now.anonymous;
            if process.is_fork {
                let fewest = self.inherited.get(&key).map_or(own, |&was| was.min(own));
                inherited.insert(key, fewest);
                own -= fewest;
            }
            private += own;
            largest_rest = largest_rest.max(now.total - now.anonymous);
            by_shares += match self.shares.get(&key) {
                Some(share) => share.carried_forward(now),
                None => own,
            };
            keys.push(key);
        }
        self.inherited = inherited;
        if keys.is_empty() {
            return None;
        }
        // One program that has no forks shares with nobody.
        if keys.len() > 1 || !self.inherited.is_empty() {
            self.start_pass_if_due(keys);
        }
        Some(by_shares.max(private + largest_rest))
    }

    fn finish_pass(&mut self) {
        let finished = self.pass.take_if(|thread| thread.is_finished());
        if let Some(Ok(pass)) = finished.map(JoinHandle::join) {
            self.shares = pass.shares;
            self.pass_due = pass.next_due;
        }
    }

    fn start_pass_if_due(&mut self, keys: Vec<Key>) {
        if self.pass.is_none() && clock::monotonic() >= self.pass_due {
            let thread = std::thread::Builder::new().name("memory".into());
            self.pass = thread.spawn(move || measure(keys)).ok();
        }
    }
}

fn measure(keys: Vec<Key>) -> Pass {
    let shares = keys
        .into_iter()
        .filter_map(|key| Some((key, Share::of(key.0)?)))
        .collect();
    let pause = (clock::thread_cpu() * MEASURING_BUDGET).max(MIN_MEASURING_INTERVAL);
    Pass {
        shares,
        next_due: clock::monotonic() + pause,
    }
}
