//! Cuts time at a counter's readings.

use crate::analysis::energy::Measured;
use crate::model::recording::Knot;
use crate::prelude::*;

/// An interval spans at least this many of a counter's updates. In fewer, one more or less would be a large error.
const UPDATES_IN_INTERVAL: f64 = 3.0;
/// It also spans this many stack samples, or a region would seem to have had it all by chance.
const SAMPLES_IN_INTERVAL: f64 = 9.0;
/// An interval with a smaller part of it covered is a gap in the readings.
const LEAST_COVERED: f64 = 0.99;

/// Times are seconds from the start of a node's recording.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Intervals {
    /// One more than there are intervals.
    pub edges: Vec<f64>,
    /// Whether each interval's energy is all known.
    pub is_read: Vec<bool>,
    pub joules: Vec<f64>,
}

impl Intervals {
    /// Cuts at these of a counter's readings. `zero` is the start of its node's recording, and `period` the seconds
    /// that a stack sample stands for, or 0.
    pub(super) fn of(meter: &Measured<'_>, knots: &[Knot], zero: i64, period: f64) -> Self {
        let update = meter.counter.update_us as f64 / 1e6;
        let shortest = (UPDATES_IN_INTERVAL * update).max(SAMPLES_IN_INTERVAL * period);
        let seconds = |from: &Knot, to: &Knot| (to.time - from.time) as f64 / 1e6;
        let mut cuts: Vec<&Knot> = Vec::new();
        for (index, knot) in knots.iter().enumerate() {
            // A tenth is allowed for the sampler's own jitter. A counter that has not moved is only late.
            let is_cut = cuts.last().is_none_or(|last| {
                let step = knot.sums.since(last.sums);
                let is_late = step.total == 0.0 && step.covered > 0.0;
                seconds(last, knot) >= shortest * 0.9 && !is_late
            });
            if is_cut || index + 1 == knots.len() {
                // No interval may be without length.
                if cuts.len() > 1 {
                    cuts.pop_if(|last| last.time == knot.time);
                }
                cuts.push(knot);
            }
        }
        cuts.dedup_by_key(|knot| knot.time);
        // On average a reading is half an update old.
        let edge = |knot: &&Knot| (knot.time - zero) as f64 / 1e6 - update / 2.0;
        let mut intervals = Self {
            edges: cuts.iter().map(edge).collect(),
            is_read: Vec::new(),
            joules: Vec::new(),
        };
        for pair in cuts.windows(2) {
            let step = pair[1].sums.since(pair[0].sums);
            let is_read = step.covered / 1e6 >= seconds(pair[0], pair[1]) * LEAST_COVERED;
            intervals.is_read.push(is_read);
            intervals.joules.push(step.total * meter.joules_per_unit);
        }
        intervals
    }

    /// Takes in another counter's energy if it was read at the same times, and else gives it back.
    pub(super) fn absorb(&mut self, other: Self) -> Option<Self> {
        if self.edges != other.edges || self.is_read != other.is_read {
            return Some(other);
        }
        for (own, joules) in self.joules.iter_mut().zip(other.joules) {
            *own += joules;
        }
        None
    }

    pub(super) fn total(&self) -> f64 {
        self.joules.iter().sum()
    }

    /// The mean power over the intervals that were read.
    pub(super) fn watts(&self) -> f64 {
        let (mut joules, mut seconds) = (0.0, 0.0);
        for interval in self.each().filter(|interval| interval.is_read) {
            joules += interval.joules;
            seconds += interval.seconds();
        }
        if seconds > 0.0 { joules / seconds } else { 0.0 }
    }

    /// Each interval, and before and after them the endless times in which nothing was read.
    pub(super) fn each(&self) -> impl Iterator<Item = Interval> {
        let unread = |from, to| Interval {
            from,
            to,
            joules: 0.0,
            is_read: false,
        };
        let before = unread(
            f64::NEG_INFINITY,
            self.edges.first().copied().unwrap_or(0.0),
        );
        let after = unread(self.edges.last().copied().unwrap_or(0.0), f64::INFINITY);
        let within = self
            .edges
            .windows(2)
            .enumerate()
            .map(|(index, pair)| Interval {
                from: pair[0],
                to: pair[1],
                joules: self.joules[index],
                is_read: self.is_read[index],
            });
        [before].into_iter().chain(within).chain([after])
    }
}

#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub from: f64,
    pub to: f64,
    pub joules: f64,
    pub is_read: bool,
}

impl Interval {
    pub(super) fn seconds(self) -> f64 {
        self.to - self.from
    }
}
