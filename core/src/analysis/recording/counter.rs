//! What happened to a counter between two readings.

/// No zone draws this much, so a backward step that implies it is a restart and not a wrap.
const IMPOSSIBLE_WATTS: f64 = 5000.0;
/// The most that a zone is expected to draw. The sampler polls often enough to see every wrap at this power.
pub const PEAK_WATTS: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    /// It rose by this much, through a wrap or not.
    Rose(u64),
    /// It rose by at least this much; it was left unread for long enough to have gone round again.
    AtLeast(u64),
    /// It went back, and no wrap explains that.
    Restarted,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Counter {
    range: Option<u64>,
    units_per_joule: f64,
    /// The most that it has been seen to rise in a second.
    peak_watts: f64,
}

impl Counter {
    pub(super) fn new(range: Option<u64>, units_per_joule: f64) -> Self {
        Self {
            range: range.filter(|&range| range > 0),
            units_per_joule,
            peak_watts: 0.0,
        }
    }

    pub(super) fn step(&mut self, before: u64, now: u64, seconds: f64) -> Step {
        let Some(range) = self.range else {
            return now.checked_sub(before).map_or(Step::Restarted, Step::Rose);
        };
        let Some(rise) = self
            .rise(before, now)
            .filter(|&rise| now >= before || self.is_possible(rise, seconds))
        else {
            return Step::Restarted;
        };
        let may_have_lapped =
            self.peak_watts.min(PEAK_WATTS) * seconds * self.units_per_joule > range as f64;
        self.peak_watts = self.peak_watts.max(self.watts(rise, seconds));
        if may_have_lapped {
            Step::AtLeast(rise)
        } else {
            Step::Rose(rise)
        }
    }

    /// The least rise that leads from one reading to the other.
    pub(super) fn rise(&self, before: u64, now: u64) -> Option<u64> {
        now.checked_sub(before)
            .or_else(|| self.range?.checked_sub(before)?.checked_add(now))
    }

    pub(super) fn range(&self) -> Option<u64> {
        self.range
    }

    /// A zone that has shown such power without wrapping is believed when it wraps.
    pub(super) fn is_possible(&self, rise: u64, seconds: f64) -> bool {
        self.watts(rise, seconds) <= IMPOSSIBLE_WATTS.max(2.0 * self.peak_watts)
    }

    /// Judged over at least a second, since counters move in jumps.
    fn watts(&self, rise: u64, seconds: f64) -> f64 {
        rise as f64 / self.units_per_joule / seconds.max(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrap_a_restart_and_a_long_silence_are_told_apart() {
        let mut counter = Counter::new(Some(262_143_328_850), 1e6);
        assert_eq!(counter.step(7, 7, 0.1), Step::Rose(0));
        assert_eq!(
            counter.step(262_100_000_000, 56_671_150, 1.0),
            Step::Rose(100_000_000)
        );
        assert_eq!(counter.step(5_000_000_000, 1000, 0.1), Step::Restarted);
        assert_eq!(counter.step(1000, 3000, 3600.0), Step::AtLeast(2000));
        assert_eq!(Counter::new(None, 1e3).step(9, 8, 1.0), Step::Restarted);
    }
}
