//! How much of some lanes' time each region has, interval after interval.

use alloc::rc::Rc;
use core::ops::Range;

use crate::model::Spans;
use crate::model::spans::{OUTSIDE, Thread};
use crate::prelude::*;

/// A thread on its node's clock.
#[derive(Clone, Copy)]
pub(super) struct PlacedThread<'a> {
    pub spans: &'a Spans,
    pub thread: &'a Thread,
    /// Its time 0, in seconds from the start of the node's recording.
    pub origin: f64,
}

impl PlacedThread<'_> {
    fn time(&self, step: usize) -> f64 {
        self.origin + self.thread.times[step] as f64 / 1e9
    }
}

/// Threads that share one lane equally, for as long as each is in any region.
#[derive(Clone, Default)]
pub(super) struct Lane<'a> {
    pub threads: Vec<PlacedThread<'a>>,
}

impl Lane<'_> {
    /// When its trace ends, if its process did not.
    pub(super) fn lost_from(&self) -> Option<f64> {
        let end = |each: &PlacedThread<'_>| each.origin + each.spans.length_ns as f64 / 1e9;
        let last = self
            .threads
            .iter()
            .max_by(|a, b| end(a).total_cmp(&end(b)))?;
        last.spans.cut_short.then(|| end(last))
    }

    /// The times in which its tracer was off, in order. A lost end is not among them, and stacks are sampled throughout.
    pub(super) fn times_off(&self) -> Vec<Range<f64>> {
        let traced = self.threads.iter();
        let traced = traced.filter(|each| each.spans.period_ns.is_none());
        let mut on: Vec<_> = traced
            .map(|each| (each.origin, each.spans.length_ns as f64 / 1e9))
            .collect();
        on.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut off = Vec::new();
        let mut since = f64::NEG_INFINITY;
        for &(start, seconds) in &on {
            if start > since {
                off.push(since..start);
            }
            since = since.max(start + seconds);
        }
        if !on.is_empty() && self.lost_from().is_none() {
            off.push(since..f64::INFINITY);
        }
        off
    }
}

/// The lane-time that a busy thread has had by each moment: a second counts as 1/N while N threads are busy.
struct Sharing {
    times: Vec<f64>,
    /// At each of those times, what it has had so far and how many are busy from then on.
    states: Vec<(f64, u32)>,
}

impl Sharing {
    fn of(lane: &Lane<'_>) -> Self {
        let mut changes = Vec::new();
        for each in &lane.threads {
            let mut was_busy = false;
            for (step, &row) in each.thread.rows.iter().enumerate() {
                let is_busy = row != OUTSIDE && step + 1 < each.thread.rows.len();
                if is_busy != was_busy {
                    changes.push((each.time(step), is_busy));
                }
                was_busy = is_busy;
            }
        }
        // The sort is stable, so no thread's end comes before its own start.
        changes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut sharing = Self {
            times: Vec::new(),
            states: Vec::new(),
        };
        let mut busy = 0;
        for (time, begins) in changes {
            let had = sharing.by(sharing.times.len(), time);
            busy = if begins { busy + 1 } else { busy - 1 };
            sharing.times.push(time);
            sharing.states.push((had, busy));
        }
        sharing
    }

    /// What it has had by a time that follows this many changes.
    fn by(&self, changes: usize, time: f64) -> f64 {
        let Some(last) = changes.checked_sub(1) else {
            return 0.0;
        };
        let (had, busy) = self.states[last];
        had + (time - self.times[last]) / f64::from(busy.max(1))
    }

    fn between(&self, from: f64, to: f64) -> f64 {
        let by = |time: f64| self.by(self.times.partition_point(|&own| own <= time), time);
        by(to) - by(from)
    }
}

#[derive(Clone)]
struct Cursor<'a> {
    thread: PlacedThread<'a>,
    /// The first step that has not ended.
    step: usize,
    /// Its lane's sharing, if that has several threads.
    sharing: Option<usize>,
}

/// A region's lane-seconds in one interval.
#[derive(Clone, Copy, Default)]
pub(super) struct Held {
    /// Outside its children.
    pub own: f64,
    /// With them.
    pub all: f64,
    is_listed: bool,
}

#[derive(Clone)]
pub(super) struct Occupancy<'a> {
    parents: &'a [Option<usize>],
    sharings: Rc<[Sharing]>,
    /// Those of the threads that have yet to begin, the earliest last.
    waiting: Vec<Cursor<'a>>,
    running: Vec<Cursor<'a>>,
    held: Vec<Held>,
    /// The rows that hold anything in this interval.
    listed: Vec<usize>,
}

impl<'a> Occupancy<'a> {
    /// `parents` has the parent of each of the table's rows. Nothing before `from` will be asked for.
    pub(super) fn new(lanes: &[Lane<'a>], parents: &'a [Option<usize>], from: f64) -> Self {
        let mut sharings = Vec::new();
        let mut waiting = Vec::new();
        for lane in lanes {
            let sharing = (lane.threads.len() > 1).then_some(sharings.len());
            sharings.extend(sharing.map(|_| Sharing::of(lane)));
            for &thread in lane
                .threads
                .iter()
                .filter(|each| each.thread.times.len() > 1)
            {
                let times = &thread.thread.times[1..];
                let step = times.partition_point(|&time| thread.origin + time as f64 / 1e9 <= from);
                waiting.push(Cursor {
                    thread,
                    step,
                    sharing,
                });
            }
        }
        waiting.sort_by(|a, b| b.thread.time(0).total_cmp(&a.thread.time(0)));
        Self {
            parents,
            sharings: sharings.into(),
            waiting,
            running: Vec::new(),
            held: vec![Held::default(); parents.len()],
            listed: Vec::new(),
        }
    }

    /// The rows that hold any of the time from `from` to `to`, which is after the last interval, in the table's order.
    pub(super) fn next(&mut self, from: f64, to: f64) -> impl Iterator<Item = (usize, Held)> {
        for row in self.listed.drain(..) {
            self.held[row] = Held::default();
        }
        while let Some(cursor) = self.waiting.pop_if(|next| next.thread.time(0) < to) {
            self.running.push(cursor);
        }
        let mut running = core::mem::take(&mut self.running);
        running.retain_mut(|cursor| self.follow(cursor, from, to));
        self.running = running;

        self.listed.sort_unstable();
        for &row in self.listed.iter().rev() {
            self.held[row].all += self.held[row].own;
            if let Some(parent) = self.parents[row] {
                self.held[parent].all += self.held[row].all;
            }
        }
        self.listed.iter().map(|&row| (row, self.held[row]))
    }

    /// Moves a thread on to `to`, and says whether it has steps after that.
    fn follow(&mut self, cursor: &mut Cursor<'a>, from: f64, to: f64) -> bool {
        let PlacedThread { spans, thread, .. } = cursor.thread;
        while cursor.step + 1 < thread.times.len() {
            let end = cursor.thread.time(cursor.step + 1);
            let part = (cursor.thread.time(cursor.step).max(from), end.min(to));
            if part.0 < part.1
                && let Some(row) = spans.table_row(thread.rows[cursor.step])
            {
                let seconds = match cursor.sharing {
                    Some(sharing) => self.sharings[sharing].between(part.0, part.1),
                    None => part.1 - part.0,
                };
                self.add(row, seconds);
            }
            if end > to {
                return true;
            }
            cursor.step += 1;
        }
        false
    }

    fn add(&mut self, row: usize, seconds: f64) {
        self.held[row].own += seconds;
        let mut unlisted = Some(row);
        while let Some(row) = unlisted.filter(|&row| !self.held[row].is_listed) {
            self.held[row].is_listed = true;
            self.listed.push(row);
            unlisted = self.parents[row];
        }
    }
}
