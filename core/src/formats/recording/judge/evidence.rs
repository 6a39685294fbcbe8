//! Whether one reading can follow another, by the device's limits and by the steps around them.

use super::Limits;
use crate::prelude::*;

/// How many steps on each side of a reading show the usual power.
const NEIGHBOURS: usize = 8;
/// Fewer steps than this say too little of the usual power to doubt another by.
const FEWEST_NEIGHBOURS: usize = 3;
/// A step that may not be a real one is believed up to this many times the usual power.
const USUAL_POWER_FACTOR: f64 = 3.0;
/// A step over unseen time is taken to hold all of it down to this share of the usual power.
const LEAST_POWER_FACTOR: f64 = 0.8;
/// A counter that moved at this many readings on end is updated on time.
const STEADY_STEPS: usize = 4;
/// After this many times the length of a stall, the device's limit alone would allow almost any step.
const LONG_STALL_FACTOR: f64 = 10.0;

/// One reading of a counter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    /// Microseconds.
    pub time: i64,
    pub raw: u64,
    /// When the counter first showed this value.
    pub since: i64,
    /// The sensor said that the counter restarted before this reading.
    pub after_reset: bool,
    /// The device's power reading at that time.
    pub watts: Option<f64>,
}

impl Reading {
    /// How long the counter has been seen to stand still.
    pub(super) fn still_seconds(&self) -> f64 {
        (self.time - self.since) as f64 / 1e6
    }

    /// The time in which the counter can have risen to a later reading: since it took this value, unless that is 0.
    /// Time spent at 0 is more likely time in which it could not be read.
    pub(super) fn seconds_until(&self, later: &Self) -> f64 {
        let since = if self.raw == 0 { self.time } else { self.since };
        (later.time - since) as f64 / 1e6
    }
}

/// The rates of the steps around a reading, in units a second. Quartiles are not moved by a bad step or two.
pub(super) struct UsualRate {
    low: f64,
    pub high: f64,
    steps: usize,
}

impl UsualRate {
    /// The least that the counter is expected to rise in this time.
    pub(super) fn least_in(&self, seconds: f64) -> f64 {
        LEAST_POWER_FACTOR * self.low * seconds
    }

    /// The most that it is expected to.
    pub(super) fn most_in(&self, seconds: f64) -> f64 {
        self.high * seconds / LEAST_POWER_FACTOR
    }

    /// Whether it rests on enough steps to doubt another by.
    pub(super) fn is_established(&self) -> bool {
        self.steps >= FEWEST_NEIGHBOURS
    }
}

/// Consecutive readings of one counter, good and bad.
pub(super) struct Evidence<'a> {
    pub limits: Limits,
    pub readings: &'a [Reading],
    /// The plain rises that the device can make: the index of the reading that each ends at, and its rate.
    rises: Vec<(usize, f64)>,
}

impl<'a> Evidence<'a> {
    pub(super) fn new(limits: Limits, readings: &'a [Reading]) -> Self {
        let mut rises = Vec::new();
        if let Some(rate) = limits.rate {
            for (index, pair) in readings.windows(2).enumerate() {
                let (before, now) = (pair[0], pair[1]);
                let seconds = before.seconds_until(&now);
                // A step from 0 may be the end of a failed read.
                let is_plain = before.raw > 0 && now.raw > before.raw;
                if is_plain && limits.allows(now.raw - before.raw, seconds) {
                    let rise = (now.raw - before.raw) as f64;
                    rises.push((index + 1, rise / seconds.max(rate.update_seconds)));
                }
            }
        }
        Self {
            limits,
            readings,
            rises,
        }
    }

    /// The least rise from one reading to another.
    pub(super) fn rise(&self, from: usize, to: usize) -> Option<u64> {
        self.limits
            .rise(self.readings[from].raw, self.readings[to].raw)
    }

    /// Whether the reading `to` can directly follow `from`.
    pub(super) fn follows(&self, from: usize, to: usize) -> bool {
        let (before, now) = (self.readings[from], self.readings[to]);
        let Some(rise) = self.rise(from, to).filter(|_| !now.after_reset) else {
            return false;
        };
        if rise == 0 {
            return true;
        }
        let ends_long_stall = (self.limits.rate)
            .is_some_and(|rate| before.still_seconds() > LONG_STALL_FACTOR * rate.stall_seconds());
        // A restart looks like a wrap, and only the power that it would mean tells them apart.
        // With long intervals even stray numbers make possible steps, which then add up to whole laps.
        let is_much_of_a_lap = self.limits.range.is_some_and(|range| rise > range / 4);
        if now.raw < before.raw || is_much_of_a_lap || ends_long_stall {
            return self.is_usual(from, to, self.usual_rate(to).as_ref());
        }
        let seconds = before.seconds_until(&now);
        self.limits.allows_promptly(rise, seconds)
            || self.limits.allows(rise, seconds) && !self.moves_steadily(to)
    }

    /// Whether a step is possible, and not far above the usual power.
    pub(super) fn is_usual(&self, from: usize, to: usize, usual: Option<&UsualRate>) -> bool {
        let (before, now) = (self.readings[from], self.readings[to]);
        let Some(rise) = self.rise(from, to) else {
            return false;
        };
        // Drivers answer 0 when a read fails, and a real wrap hardly ever lands on it.
        if now.raw == 0 && before.raw > 0 {
            return false;
        }
        let seconds = before.seconds_until(&now);
        if !self.limits.allows(rise, seconds) {
            return false;
        }
        match (usual, self.limits.rate) {
            (Some(usual), Some(rate)) if usual.is_established() => {
                rise as f64 <= USUAL_POWER_FACTOR * usual.high * rate.longest_span(seconds)
            }
            _ => true,
        }
    }

    /// The rates of the steps before and after the one that ends at `index`; none if there are no others.
    pub(super) fn usual_rate(&self, index: usize) -> Option<UsualRate> {
        let first_after = self.rises.partition_point(|&(end, _)| end <= index);
        let before = self.rises[..first_after].iter().rev();
        let before = before.filter(|&&(end, _)| end != index).take(NEIGHBOURS);
        let after = self.rises[first_after..].iter().take(NEIGHBOURS);
        let mut rates: Vec<f64> = before.chain(after).map(|&(_, rate)| rate).collect();
        rates.sort_by(f64::total_cmp);
        let last = rates.len().checked_sub(1)?;
        Some(UsualRate {
            low: rates[last / 4],
            high: rates[last - last.div_ceil(4).min(last / 2)],
            steps: rates.len(),
        })
    }

    /// Whether the counter moved at every reading just before the step that ends at `index`, or just after it.
    fn moves_steadily(&self, index: usize) -> bool {
        let always_moves = |readings: &[Reading]| {
            readings.len() > STEADY_STEPS
                && readings.windows(2).all(|pair| pair[0].raw != pair[1].raw)
        };
        let before = &self.readings[index.saturating_sub(STEADY_STEPS + 1)..index];
        let after = &self.readings[index..self.readings.len().min(index + STEADY_STEPS + 1)];
        always_moves(before) || always_moves(after)
    }
}
