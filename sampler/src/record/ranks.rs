//! What the ranks of this node have used so far.

use std::collections::BTreeMap;
use std::fs::File;
use std::os::unix::fs::FileExt;

use sampler_core::model::recording::{Entry, Exit};
use serde::{Deserialize, Serialize};

use super::processes::{Memory, Trees, own_id};
use super::rendezvous::{Member, new_lines};
use crate::clock::{self, SECOND};
use crate::sensors::Used;

/// Walking the processes costs more than all the sensors do, so after the first seconds it is done at most this often.
const WALK_INTERVAL: u64 = SECOND * 95 / 100;
const FIRST_SECONDS: u64 = 2 * SECOND;
const FIRST_WALK_INTERVAL: u64 = SECOND / 20;
/// However many processes there are, walking them takes no more than one part in this many of one core.
const WALK_BUDGET: u64 = 200;

/// The last that is known of one rank.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Seen {
    used: Used,
    /// The part of its CPU time that is in no account of the kernel's any more.
    unwaited_cpu_us: u64,
    /// On the monotonic clock.
    time: u64,
}

impl Seen {
    /// Totals never fall: what a walk saw was used, even if its process has since gone without a trace.
    fn update(&mut self, mut used: Used) {
        used.cpu_us += self.unwaited_cpu_us;
        self.used = self.used.max(used);
        self.time = clock::monotonic();
    }
}

pub(super) struct Ranks<'a> {
    running: Vec<Member>,
    seen: BTreeMap<Option<u32>, Seen>,
    /// Holds `seen` for the rank that samples next.
    handover: &'a File,
    trees: Trees,
    memory: Memory,
    /// False until the first reading, for which new ranks wait before they start their jobs.
    has_jobs: bool,
    began: u64,
    walk_due: u64,
    report_due: u64,
}

impl<'a> Ranks<'a> {
    /// Starts from what the last sampler saw, which is all that is left of a rank that was killed.
    pub(super) fn take_over(handover: &'a File, has_jobs: bool) -> Self {
        let text = new_lines(handover, &mut 0);
        let line = text.lines().next().unwrap_or_default();
        let seen: Vec<_> = serde_json::from_str(line).unwrap_or_default();
        Self {
            running: Vec::new(),
            seen: seen.into_iter().collect(),
            handover,
            trees: Trees::default(),
            memory: Memory::default(),
            has_jobs,
            began: clock::monotonic(),
            walk_due: 0,
            report_due: SECOND,
        }
    }

    pub(super) fn join(&mut self, member: Member) {
        self.running.push(member);
    }

    /// Takes a rank's own account of itself, and adds to its `exit` what only the walks saw.
    pub(super) fn end(&mut self, exit: &mut Exit, used: Used) {
        self.running.retain(|member| member.rank != exit.rank);
        let seen = self.seen.entry(exit.rank).or_default();
        seen.update(used);
        seen.used.store_in(exit);
    }

    /// The job's living processes on this node, as of the last walk.
    pub(super) fn pids(&self) -> impl Iterator<Item = u32> {
        self.trees.pids()
    }

    /// An entry for each traced rank that has new processes.
    pub(super) fn new_processes(&mut self) -> Vec<Entry> {
        let mut by_rank: BTreeMap<_, Vec<u32>> = BTreeMap::new();
        for (pid, root) in self.trees.take_new() {
            let member = self.running.iter().find(|member| member.pid == root);
            if let Some(member) = member.filter(|member| member.traces.is_some()) {
                by_rank.entry(member.rank).or_default().push(own_id(pid));
            }
        }
        let entry = |(rank, ids)| Entry::Processes { rank, ids };
        by_rank.into_iter().map(entry).collect()
    }

    pub(super) fn any_running(&self) -> bool {
        !self.running.is_empty()
    }

    /// What all have used together, if it is needed or it is time to look again.
    pub(super) fn used(&mut self, is_needed: bool) -> Option<Used> {
        let now = clock::monotonic();
        if !is_needed && now < self.walk_due {
            return None;
        }
        if self.has_jobs {
            self.walk();
        }
        self.has_jobs = true;
        let mut total = Used {
            resident: self.memory.total(&self.trees),
            ..Used::default()
        };
        for seen in self.seen.values() {
            total = total.plus(seen.used);
        }
        // A traced job's processes must all be seen, so that its traces are known to be its own.
        let is_traced = self.running.iter().any(|member| member.traces.is_some());
        let interval = if is_traced || now - self.began < FIRST_SECONDS {
            FIRST_WALK_INTERVAL
        } else {
            WALK_INTERVAL
        };
        let within_budget = (clock::monotonic() - now) * WALK_BUDGET;
        self.walk_due = now + within_budget.clamp(interval, 10 * interval);
        Some(total)
    }

    fn walk(&mut self) {
        for (member, found) in self.running.iter().zip(self.trees.walk(&self.running)) {
            if let Some(found) = found {
                let seen = self.seen.entry(member.rank).or_default();
                seen.unwaited_cpu_us += found.unwaited_cpu_us;
                seen.update(found.used);
            }
        }
        let is_launched = self.seen.keys().any(Option::is_some);
        if is_launched && let Ok(line) = serde_json::to_string(&Vec::from_iter(&self.seen)) {
            // Without it the next sampler only knows less of a killed rank.
            let _ = self.handover.write_all_at((line + "\n").as_bytes(), 0);
        }
    }

    /// The figures of the ranks that have not said how they ended.
    pub(super) fn unended(&self) -> Vec<Exit> {
        let report = |member: &Member| {
            let seen = self.seen.get(&member.rank).copied().unwrap_or_default();
            let mut exit = Exit::default();
            exit.rank = member.rank;
            exit.elapsed_us = seen.time.saturating_sub(member.joined);
            seen.used.store_in(&mut exit);
            exit
        };
        self.running.iter().map(report).collect()
    }

    /// The same, each time that the run has doubled in length, so that a killed job still shows its busiest rank.
    pub(super) fn progress_reports(&mut self, now: u64) -> Vec<Exit> {
        if now < self.report_due {
            return Vec::new();
        }
        self.report_due = 2 * now;
        let mut reports = self.unended();
        reports.retain(|exit| exit.rank.is_some());
        reports
    }
}
