//! Makes a tree of a track's spans, by which lie within which.

use super::events::{Span, Track};
use crate::formats::read::Fault;
use crate::formats::traces::call_tree::CallTree;
use crate::model::spans::{OUTSIDE, Thread};
use crate::prelude::*;

/// Stamps that are rounded to microseconds can make spans overlap by this much.
const ROUNDING_NS: i64 = 2000;

/// A tree, and the threads whose steps are its nodes.
#[derive(Default)]
pub(super) struct Nested {
    pub tree: CallTree,
    pub threads: Vec<Thread>,
    /// How many spans outlasted the one that they began in, and were cut at its end.
    pub overlaps: u64,
}

impl Nested {
    /// Adds a thread with these spans of a track. Its times count from `origin`, which is before any of them.
    pub(super) fn add<'a>(
        &mut self,
        track: &Track,
        spans: impl Iterator<Item = &'a Span>,
        origin: i64,
    ) -> Result<(), Fault> {
        let mut thread = thread_of(track);
        // The end and the node of each span that the thread is in.
        let mut open: Vec<(i64, u32)> = Vec::new();
        for span in spans {
            while let Some((end, node)) = open.pop_if(|(end, _)| has_ended(*end, span)) {
                thread.step(end.min(span.start).abs_diff(origin), self.tree.parent(node));
            }
            let (limit, parent) = open.last().copied().unwrap_or((i64::MAX, OUTSIDE));
            self.overlaps += u64::from(span.end - ROUNDING_NS > limit);
            let node = self.tree.child(parent, span.name)?;
            self.tree.add_calls(node, 1);
            thread.step(span.start.abs_diff(origin), node);
            open.push((span.end.min(limit), node));
        }
        while let Some((end, node)) = open.pop() {
            thread.step(end.abs_diff(origin), self.tree.parent(node));
        }
        if !thread.times.is_empty() {
            self.threads.push(thread);
        }
        Ok(())
    }
}

pub(super) fn thread_of(track: &Track) -> Thread {
    Thread {
        name: track.name.clone(),
        gpu: track.gpu,
        ..Thread::default()
    }
}

/// Whether a span that ends at `end` comes before `next`, rather than around it.
fn has_ended(end: i64, next: &Span) -> bool {
    let inside = end - next.start;
    inside <= 0 || inside <= ROUNDING_NS && next.end - end > inside
}
