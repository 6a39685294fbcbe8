//! What the ranks of this node have used so far.

use std::collections::BTreeMap;
use std::fs::File;
use std::os::unix::fs::FileExt;

use sampler_core::model::recording::Exit;

use super::process_tree::Trees;
use super::rendezvous::{Member, new_lines};
use crate::clock::{self, SECOND};
use crate::sensors::Used;

/// Walking the processes costs more than all the sensors do, so after the first seconds it is done at most this often.
const WALK_INTERVAL: u64 = SECOND * 95 / 100;
const WALK_EVERY_SAMPLE_FOR: u64 = 2 * SECOND;
/// However many processes there are, walking them takes no more than one part in this many of one core.
const WALK_BUDGET: u64 = 200;

pub(super) struct Ranks {
    running: Vec<Member>,
    /// By rank: the final figures of those that have ended, and for the others the last seen, and when.
    used: BTreeMap<Option<u32>, (Used, u64)>,
    trees: Trees,
    began: u64,
    walk_due: u64,
    report_due: u64,
}

impl Ranks {
    /// Starts from what the last sampler saw, which is all that is left of a rank that was killed.
    pub(super) fn last_seen(seen: &File) -> Self {
        let text = new_lines(seen, &mut 0);
        let used: Vec<_> = text
            .lines()
            .next()
            .and_then(|line| serde_json::from_str(line).ok())
            .unwrap_or_default();
        let (used, trees) = (used.into_iter().collect(), Trees::default());
        Self {
            running: Vec::new(),
            used,
            trees,
            began: clock::monotonic(),
            walk_due: 0,
            report_due: SECOND,
        }
    }

    pub(super) fn join(&mut self, member: Member) {
        self.running.push(member);
    }

    pub(super) fn end(&mut self, rank: Option<u32>, used: Used) {
        self.running.retain(|member| member.rank != rank);
        self.used.insert(rank, (used, clock::monotonic()));
    }

    /// The job's living processes on this node, as of the last walk.
    #[allow(dead_code)]
    pub(super) fn pids(&self) -> impl Iterator<Item = u32> {
        self.trees.pids()
    }

    pub(super) fn any_running(&self) -> bool {
        !self.running.is_empty()
    }

    /// What all have used together, if it is needed or it is time to look again.
    pub(super) fn used(&mut self, is_needed: bool, seen: &File) -> Option<Used> {
        let now = clock::monotonic();
        if !is_needed && now < self.walk_due {
            return None;
        }
        for (member, found) in self.running.iter().zip(self.trees.walk(&self.running)) {
            let (used, time) = self
                .used
                .entry(member.rank)
                .or_insert((Used::default(), member.joined));
            used.resident = None;
            if let Some(mut found) = found {
                // A child that is reaped in mid-walk is missed once, and the root's reaped orphans have no I/O to show.
                found.cpu_us = found.cpu_us.max(used.cpu_us);
                if found.io.read + found.io.written < used.io.read + used.io.written {
                    found.io = used.io;
                }
                (*used, *time) = (found, now);
            }
        }
        if self.used.len() > 1 || self.running.iter().any(|member| member.rank.is_some()) {
            let line = serde_json::to_string(&self.used.iter().collect::<Vec<_>>())
                .unwrap_or_default()
                + "\n";
            // Without it the next sampler only knows less of a killed rank.
            let _ = seen.write_all_at(line.as_bytes(), 0);
        }
        let least = if now - self.began < WALK_EVERY_SAMPLE_FOR {
            SECOND / 20
        } else {
            WALK_INTERVAL
        };
        self.walk_due = now + least.max(((clock::monotonic() - now) * WALK_BUDGET).min(least * 10));
        self.used.values().map(|(used, _)| *used).reduce(Used::plus)
    }

    /// The figures of the ranks that have not said how they ended.
    pub(super) fn unended(&self) -> impl Iterator<Item = Exit> {
        self.running.iter().map(|member| {
            let (used, seen) = self.used.get(&member.rank).copied().unwrap_or_default();
            let mut exit = Exit::default();
            (exit.rank, exit.elapsed_us, exit.cpu_us) =
                (member.rank, seen.saturating_sub(member.joined), used.cpu_us);
            (exit.read_bytes, exit.written_bytes) = (used.io.read, used.io.stored());
            exit
        })
    }

    /// The same, each time that the run has doubled in length, so that a killed job still shows its busiest rank.
    pub(super) fn progress_reports(&mut self, now: u64) -> impl Iterator<Item = Exit> {
        let is_due = now >= self.report_due;
        self.report_due = if is_due { 2 * now } else { self.report_due };
        self.unended()
            .take_while(move |exit| is_due && exit.rank.is_some())
    }
}
