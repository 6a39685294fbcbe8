//! A running total over time, from which the amount in any span can be read.

use core::ops::Range;

use super::counter::Counter;
use crate::prelude::*;

/// A thinned trace keeps between half this many knots and all of them, beside those at marks.
const MOST_KNOTS: usize = 256;
/// Two recordings of one job that follow within this many seconds are joined by their counters.
const LONGEST_BRIDGE: f64 = 30.0;

/// The totals at one reading.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Knot {
    /// Microseconds.
    pub time: i64,
    pub raw: u64,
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
}

impl Sums {
    fn plus(self, other: Self, factor: f64) -> Self {
        Self {
            total: self.total + other.total * factor,
            active: self.active + other.active * factor,
            covered: self.covered + other.covered * factor,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    knots: Vec<Knot>,
    /// When thinning, the least time between knots that are not pinned.
    spacing: i64,
    pinned: usize,
}

impl Trace {
    pub(super) fn push(&mut self, knot: Knot) {
        self.knots.push(knot);
    }

    /// Adds a knot and drops others, so that memory does not grow with the length of the run. The first, the last
    /// and the pinned are always kept, so totals and marked windows are exact.
    pub(super) fn push_thinly(&mut self, knot: Knot) {
        if let [.., before, last] = &mut self.knots[..]
            && !last.pinned
            && last.time - before.time < self.spacing
        {
            *last = knot;
            return;
        }
        if self.knots.len() - self.pinned >= MOST_KNOTS {
            let mut kept = self.knots[0].time;
            self.spacing = (2 * self.spacing)
                .max((knot.time - kept) / (MOST_KNOTS as i64 / 2))
                .max(1);
            let mut first = true;
            self.knots.retain(|knot| {
                let keep =
                    core::mem::take(&mut first) || knot.pinned || knot.time - kept >= self.spacing;
                kept = if keep { knot.time } else { kept };
                keep
            });
        }
        self.knots.push(knot);
    }

    pub(super) fn pin(&mut self) {
        if let Some(last) = self.knots.last_mut() {
            self.pinned += usize::from(!core::mem::replace(&mut last.pinned, true));
        }
    }

    /// Takes back the knots that followed `knot`, and gives the times of those that were pinned.
    pub(super) fn rewind(&mut self, knot: Knot) -> Vec<i64> {
        let later = self
            .knots
            .split_off(self.knots.partition_point(|kept| kept.time <= knot.time));
        let pinned: Vec<_> = later
            .iter()
            .filter(|knot| knot.pinned)
            .map(|knot| knot.time)
            .collect();
        self.pinned -= pinned.len();
        // Thinning may have dropped it.
        if self.knots.last().is_some_and(|last| last.time < knot.time) {
            self.knots.push(knot);
        }
        pinned
    }

    /// The sums over all of it.
    pub(crate) fn whole(&self) -> Sums {
        self.knots
            .last()
            .map_or_else(Sums::default, |last| last.sums)
    }

    /// The sums over a span, by straight lines between knots.
    pub(crate) fn over(&self, span: &Range<i64>) -> Sums {
        self.at(span.end).plus(self.at(span.start), -1.0)
    }

    fn at(&self, time: i64) -> Sums {
        match self.around(time) {
            (Some(before), Some(after)) if before.time < time => {
                let part = (time - before.time) as f64 / (after.time - before.time) as f64;
                before.sums.plus(after.sums.plus(before.sums, -1.0), part)
            }
            (before, _) => before.map_or_else(Sums::default, |before| before.sums),
        }
    }

    /// The last knot at or before a time, and the one after it.
    fn around(&self, time: i64) -> (Option<&Knot>, Option<&Knot>) {
        let after = self.knots.partition_point(|knot| knot.time <= time);
        (
            after.checked_sub(1).map(|before| &self.knots[before]),
            self.knots.get(after),
        )
    }

    /// This trace's sums at a reading that another process took of the same counter. The reading's own value places
    /// it exactly; time decides only how many wraps lie between.
    fn at_reading(&self, reading: &Knot, counter: Option<&Counter>) -> Sums {
        let estimate = self.at(reading.time);
        let exact = || {
            let (before, after) = self.around(reading.time);
            let (before, after, counter) = (before?, after?, counter?);
            let mut total = before.sums.total + counter.rise(before.raw, reading.raw)? as f64;
            if let Some(range) = counter.range() {
                total +=
                    libm::round((estimate.total - total) / range as f64).max(0.0) * range as f64;
            }
            let (whole, part) = (
                after.sums.total - before.sums.total,
                total - before.sums.total,
            );
            let active =
                before.sums.active + (after.sums.active - before.sums.active) * part / whole;
            (whole > 0.0 && part <= whole).then_some(Sums {
                total,
                active,
                ..estimate
            })
        };
        exact().unwrap_or(estimate)
    }

    /// Takes in another recording's trace of the same sensor, which began no earlier and whose clock is `shift`
    /// behind. What both saw counts once, and what lies between them only if `bridges`.
    pub(super) fn join(
        &mut self,
        other: &Self,
        shift: i64,
        counter: Option<&Counter>,
        bridges: bool,
    ) {
        let mut other = other.clone();
        other.knots.iter_mut().for_each(|knot| knot.time += shift);
        let (Some(&last), Some(first)) = (self.knots.last(), other.knots.first()) else {
            self.knots.append(&mut other.knots);
            return;
        };
        let offset = if first.time <= last.time {
            last.sums.plus(other.at_reading(&last, counter), -1.0)
        } else {
            let covered = (first.time - last.time) as f64;
            let bridge = counter
                .filter(|_| bridges && covered <= LONGEST_BRIDGE * 1e6)
                .and_then(|counter| {
                    counter
                        .rise(last.raw, first.raw)
                        .filter(|&rise| counter.is_possible(rise, covered / 1e6))
                });
            last.sums.plus(
                bridge.map_or_else(Sums::default, |rise| Sums {
                    total: rise as f64,
                    active: 0.0,
                    covered,
                }),
                1.0,
            )
        };
        let (shared, later) = other
            .knots
            .split_at(other.knots.partition_point(|knot| knot.time <= last.time));
        let marks = shared.iter().filter(|knot| knot.pinned);
        let marks: Vec<_> = marks
            .map(|knot| Knot {
                sums: self.at_reading(knot, counter),
                ..*knot
            })
            .collect();
        self.knots.extend(marks);
        self.knots.sort_by_key(|knot| knot.time);
        self.knots.extend(later.iter().map(|knot| Knot {
            sums: knot.sums.plus(offset, 1.0),
            ..*knot
        }));
    }
}
