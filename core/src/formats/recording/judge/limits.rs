//! What a counter can physically do.

use crate::model::recording::Channel;

/// A reading and its time stamp are not taken at one instant, so no step is judged over less time than this.
const SHORTEST_STEP_SECONDS: f64 = 0.1;
/// A counter has stalled when it has missed this many updates.
const STALL_UPDATES: f64 = 15.0;
/// A counter that is copied into a guest or a container is updated less often, so a stall lasts at least this long.
const SHORTEST_STALL_SECONDS: f64 = 1.0;

/// What a counter can do, in its own unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// The value at which it wraps.
    pub range: Option<u64>,
    /// None for a counter of bytes or of CPU time, which may rise by any amount and may stand still.
    pub(super) rate: Option<RateLimits>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct RateLimits {
    /// The most that it can rise in a second.
    pub greatest: f64,
    pub update_seconds: f64,
    pub units_per_joule: f64,
}

impl Limits {
    pub(crate) fn of(channel: &Channel) -> Self {
        Self {
            range: channel.range.filter(|&range| range > 0),
            rate: channel.energy.as_ref().map(|energy| RateLimits {
                greatest: energy.max_watts * energy.units_per_joule,
                update_seconds: energy.update_us as f64 / 1e6,
                units_per_joule: energy.units_per_joule,
            }),
        }
    }

    /// The least rise that leads from one reading to the other, through a wrap if need be.
    pub(crate) fn rise(&self, before: u64, now: u64) -> Option<u64> {
        if now >= before {
            return Some(now - before);
        }
        self.range?.checked_sub(before)?.checked_add(now)
    }

    /// Whether the device can use so much in this time, if its counter may have lagged by up to a second.
    pub(crate) fn allows(&self, rise: u64, seconds: f64) -> bool {
        self.allows_promptly(rise, seconds.max(SHORTEST_STALL_SECONDS))
    }

    /// The same for a counter that is seen to be updated on time.
    pub(super) fn allows_promptly(&self, rise: u64, seconds: f64) -> bool {
        self.rate
            .is_none_or(|rate| rise as f64 <= rate.greatest * rate.longest_span(seconds))
    }
}

impl RateLimits {
    /// The most time that the difference of two readings `seconds` apart can stand for.
    pub(super) fn longest_span(&self, seconds: f64) -> f64 {
        (seconds + self.update_seconds).max(SHORTEST_STEP_SECONDS)
    }

    /// A working counter never stands still for this long.
    pub(super) fn stall_seconds(&self) -> f64 {
        (STALL_UPDATES * self.update_seconds).max(SHORTEST_STALL_SECONDS)
    }
}
