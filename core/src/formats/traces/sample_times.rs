//! The times of stack samples, which `record --stacks` keeps beside their folded counts.

use alloc::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{LONGEST_NS, attach};
use crate::formats::folded;
use crate::model::spans::{OUTSIDE, Thread};
use crate::model::{Clock, Document, Profile, Spans};
use crate::prelude::*;

/// When a process has this many samples for each of its threads, every other one is dropped, so that a long job needs
/// no more memory than a short one.
const MOST_FOR_EACH_THREAD: usize = 1 << 16;
const MOST_THREADS_COUNTED: usize = 16;

/// When each thread of a rank was seen in which stack. Times are nanoseconds of the monotonic clock.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SampleTimes {
    /// The CPU time between two of a thread's samples.
    period_ns: u64,
    /// One in this many of them is kept.
    stride: u64,
    kept: usize,
    threads: BTreeMap<u32, Samples>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Samples {
    seen: u64,
    /// The time and the number of the stack.
    kept: Vec<(u64, u32)>,
}

impl SampleTimes {
    /// For samples that are taken after every `period_ns` of a thread's CPU time.
    pub fn new(period_ns: u64) -> Self {
        Self {
            period_ns,
            stride: 1,
            kept: 0,
            threads: BTreeMap::new(),
        }
    }

    /// Takes the next sample of a thread.
    pub fn add(&mut self, thread: u32, time_ns: u64, stack: u32) {
        let samples = self.threads.entry(thread).or_default();
        samples.seen += 1;
        if !samples.seen.is_multiple_of(self.stride) {
            return;
        }
        samples.kept.push((time_ns, stack));
        self.kept += 1;
        if self.kept >= MOST_FOR_EACH_THREAD * self.threads.len().min(MOST_THREADS_COUNTED) {
            self.thin();
        }
    }

    fn thin(&mut self) {
        self.stride *= 2;
        self.kept = 0;
        for samples in self.threads.values_mut() {
            samples.kept = samples.kept.iter().copied().skip(1).step_by(2).collect();
            self.kept += samples.kept.len();
        }
    }

    /// Gives the times to the folded profile in `document`. `stacks` has the folded text of each stack, by its number.
    pub fn attach_to(
        &self,
        document: &mut Document,
        stacks: &[String],
        host: &str,
        rank: Option<u32>,
    ) {
        let Some(table) = document.content.profiles.first_mut() else {
            return;
        };
        let period = self.period_ns.saturating_mul(self.stride);
        let all = self.threads.values().flat_map(|samples| &samples.kept);
        let times = all.map(|&(time, _)| time);
        let (Some(first), Some(last)) = (times.clone().min(), times.max()) else {
            return;
        };
        let origin_us = first.saturating_sub(period) / 1000;
        let origin = origin_us * 1000;
        if last - origin > LONGEST_NS {
            return;
        }
        let rows = rows_of(table, stacks);
        let mut threads = Vec::new();
        for (id, samples) in self.threads.iter().filter(|(_, own)| !own.kept.is_empty()) {
            let mut thread = Thread {
                name: format!("thread {id}"),
                ..Thread::default()
            };
            for &(time, stack) in &samples.kept {
                let row = rows.get(stack as usize).copied().unwrap_or(OUTSIDE);
                hold(&mut thread, time - origin, period, row);
            }
            threads.push(thread);
        }
        let spans = Spans {
            clock: Clock::Monotonic,
            origin_us,
            length_ns: last - origin,
            host: Some(host.to_owned()),
            rank,
            period_ns: Some(period),
            threads: Arc::new(threads),
            ..Spans::default()
        };
        attach(table, spans);
    }
}

/// A sample stands for the period before it. If the last one was about that long ago, the thread ran all the while.
fn hold(thread: &mut Thread, time: u64, period: u64, row: u32) {
    let start = time.saturating_sub(period);
    match (thread.times.last(), &mut thread.rows[..]) {
        (Some(&last), [.., before, outside]) if start <= last + period / 20 => {
            if *before == row {
                thread.times.pop();
                thread.rows.pop();
            } else {
                *outside = row;
            }
        }
        _ => thread.step(start, row),
    }
    thread.step(time, OUTSIDE);
}

/// The row that each stack ends in.
fn rows_of(table: &Profile, stacks: &[String]) -> Vec<u32> {
    let mut by_parent_and_name = BTreeMap::new();
    let mut ancestors = Vec::new();
    for (row, region) in (0..).zip(&table.regions) {
        ancestors.truncate(region.depth as usize);
        let parent = ancestors.last().copied().unwrap_or(OUTSIDE);
        by_parent_and_name.insert((parent, region.name.as_str()), row);
        ancestors.push(row);
    }
    let mut rows = Vec::new();
    for stack in stacks {
        let mut row = OUTSIDE;
        for name in folded::frames(stack) {
            row = *by_parent_and_name.get(&(row, name)).unwrap_or(&row);
        }
        rows.push(row);
    }
    rows
}
