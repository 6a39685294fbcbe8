//! How far a marked window had the meters to itself.

use core::ops::Range;

use super::intervals::Intervals;
use super::ledger::{Mean, Shared};
use super::occupancy::{Lane, PlacedThread};
use crate::analysis::energy::Measured;
use crate::model::Spans;
use crate::model::spans::{OUTSIDE, Thread};
use crate::prelude::*;

/// A window is a table of one row.
const PARENTS: [Option<usize>; 1] = [None];

/// One window's purity over the nodes so far.
#[derive(Default)]
pub(crate) struct Purity {
    mean: Mean,
    is_measured: bool,
}

impl Purity {
    /// Adds a node whose recording began at `zero`. The occurrences are in order, and times are microseconds.
    pub(crate) fn add(&mut self, occurrences: &[Range<i64>], meters: &[Measured<'_>], zero: i64) {
        let Some(first) = occurrences.first() else {
            return;
        };
        let mut thread = Thread::default();
        let since_first = |time: i64| time.abs_diff(first.start).saturating_mul(1000);
        for span in occurrences {
            thread.step(since_first(span.start), 0);
            thread.step(since_first(span.end), OUTSIDE);
        }
        let spans = Spans::default();
        let lane = Lane {
            threads: vec![PlacedThread {
                spans: &spans,
                thread: &thread,
                origin: (first.start - zero) as f64 / 1e6,
            }],
        };
        for meter in meters {
            // Its joules come from the readings at its marks or around them, so time is cut at those alone.
            let knots = &meter.trace.knots;
            let mut cuts = BTreeSet::from([0, knots.len().saturating_sub(1)]);
            for time in occurrences.iter().flat_map(|span| [span.start, span.end]) {
                let after = knots.partition_point(|knot| knot.time < time);
                cuts.insert(after);
                if knots.get(after).is_none_or(|knot| knot.time > time) {
                    cuts.insert(after.saturating_sub(1));
                }
            }
            let cuts: Vec<_> = cuts
                .into_iter()
                .filter_map(|index| knots.get(index).copied())
                .collect();
            let intervals = Intervals::of(meter, &cuts, zero, 0.0);
            let shared = Shared::new(&intervals, core::slice::from_ref(&lane), 1, &PARENTS);
            self.mean.merge(shared.purities()[0]);
            self.is_measured = true;
        }
    }

    /// None if nothing was measured. A window of no length has 0.
    pub(crate) fn value(&self) -> Option<f64> {
        self.is_measured
            .then(|| self.mean.value().unwrap_or(0.0).min(1.0))
    }
}
