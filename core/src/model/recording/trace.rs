//! A running total over time, from which the amount in any span can be read.

use core::ops::Range;

use crate::prelude::*;

/// A thinned trace keeps between half this many knots and all of them, beside those at marks.
const MAX_KNOTS: usize = 256;

/// The totals at one reading.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Knot {
    /// Microseconds.
    pub time: i64,
    /// The reading, if the totals rest on it.
    pub raw: Option<u64>,
    pub sums: Sums,
    /// A window begins or ends here.
    pub pinned: bool,
}

/// What a channel has added up to, in its own unit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sums {
    pub total: f64,
    /// The part of `total` from intervals in which the device was busy.
    pub active: f64,
    /// The microseconds for which `total` is known.
    pub covered: f64,
    /// The microseconds for which `total` comes from power readings, in place of the counter.
    pub integrated: f64,
}

impl Sums {
    /// These sums, and `factor` times the others.
    pub(crate) fn plus(self, other: Self, factor: f64) -> Self {
        Self {
            total: self.total + other.total * factor,
            active: self.active + other.active * factor,
            covered: self.covered + other.covered * factor,
            integrated: self.integrated + other.integrated * factor,
        }
    }

    /// What was added since `earlier`.
    pub(crate) fn since(self, earlier: Self) -> Self {
        self.plus(earlier, -1.0)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    /// In time order.
    pub knots: Vec<Knot>,
    /// When thinning, the least time between knots that are not pinned.
    spacing: i64,
    pinned: usize,
}

impl Trace {
    /// Adds a knot and drops others, so that memory does not grow with the length of the run. The first, the last
    /// and the pinned are always kept, so totals and marked windows are exact.
    pub(crate) fn push_thinly(&mut self, knot: Knot) {
        if let [.., before, last] = &mut self.knots[..]
            && !last.pinned
            && last.time - before.time < self.spacing
        {
            *last = knot;
            return;
        }
        if self.knots.len() - self.pinned >= MAX_KNOTS {
            let length = knot.time - self.knots[0].time;
            let even_spacing = length / (MAX_KNOTS as i64 / 2);
            self.spacing = even_spacing.max(2 * self.spacing).max(1);
            self.knots
                .dedup_by(|knot, kept| !knot.pinned && knot.time - kept.time < self.spacing);
        }
        self.knots.push(knot);
    }

    /// Keeps the last knot from being thinned out.
    pub(crate) fn pin(&mut self) {
        if let Some(last) = self.knots.last_mut()
            && !last.pinned
        {
            last.pinned = true;
            self.pinned += 1;
        }
    }

    /// The sums over all of it.
    pub(crate) fn whole(&self) -> Sums {
        self.knots.last().map(|last| last.sums).unwrap_or_default()
    }

    /// The sums over a span, by straight lines between knots.
    pub(crate) fn over(&self, span: &Range<i64>) -> Sums {
        self.at(span.end).since(self.at(span.start))
    }

    /// The sums up to a time, by a straight line between the knots around it.
    pub(crate) fn at(&self, time: i64) -> Sums {
        match self.around(time) {
            (Some(before), Some(after)) if before.time < time => {
                let part = (time - before.time) as f64 / (after.time - before.time) as f64;
                before.sums.plus(after.sums.since(before.sums), part)
            }
            (Some(before), _) => before.sums,
            (None, _) => Sums::default(),
        }
    }

    /// The last knot at or before a time, and the one after it.
    pub(crate) fn around(&self, time: i64) -> (Option<&Knot>, Option<&Knot>) {
        let after = self.knots.partition_point(|knot| knot.time <= time);
        (self.knots[..after].last(), self.knots.get(after))
    }
}
