//! Tells a counter that stopped counting from one that was only late.

use super::evidence::{Evidence, Reading};

/// With nothing else to go by, a device is expected to draw at least this share of the most that it can.
const IDLE_SHARE: f64 = 0.005;

/// Whether the rise from `still` to the reading at `index` holds all the time that the counter stood still, rather
/// than the last interval alone.
pub(super) fn caught_up(evidence: &Evidence<'_>, still: &Reading, index: usize, rise: u64) -> bool {
    let now = &evidence.readings[index];
    let all = still.seconds_until(now);
    let last_interval = all - still.still_seconds();
    rise as f64 >= expected_rate(evidence, index) * all.midpoint(last_interval)
}

/// Whether the counter was left unread for long enough to go all the way round before the reading at `index`.
pub(super) fn may_have_lapped(evidence: &Evidence<'_>, before: &Reading, index: usize) -> bool {
    let (Some(range), Some(rate)) = (evidence.limits.range, evidence.limits.rate) else {
        return false;
    };
    let seconds = (evidence.readings[index].time - before.time) as f64 / 1e6;
    rate.greatest * seconds > range as f64
        && expected_rate(evidence, index) * seconds > range as f64
}

/// How fast the counter should rise around the reading at `index`, in units a second.
fn expected_rate(evidence: &Evidence<'_>, index: usize) -> f64 {
    let Some(rate) = evidence.limits.rate else {
        return 0.0;
    };
    if let Some(usual) = evidence.usual_rate(index) {
        return usual.high;
    }
    match evidence.readings[index].watts {
        Some(watts) => watts * rate.units_per_joule,
        None => IDLE_SHARE * rate.greatest,
    }
}
