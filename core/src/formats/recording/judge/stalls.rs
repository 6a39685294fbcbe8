//! Tells a counter that stopped counting from one that was only late.

use super::evidence::{Evidence, Reading};

/// With nothing else to go by, a device is expected to draw at least this share of the most that it can,
const IDLE_SHARE: f64 = 0.005;
/// and a counter is not believed to be later than this.
const LONGEST_UNCHECKED_SECONDS: f64 = 3.0;
/// While it was not read, a device may have drawn this many times what it does before and after.
const LAP_MARGIN: f64 = 1.5;

/// Whether the rise from `still` to the reading at `index` holds all the time that the counter stood still, rather
/// than the last interval alone.
pub(super) fn caught_up(evidence: &Evidence<'_>, still: &Reading, index: usize, rise: u64) -> bool {
    let now = &evidence.readings[index];
    let last_interval = (now.time - still.time) as f64 / 1e6;
    let all = still.still_seconds() + last_interval;
    let is_nearer_to_all =
        rise as f64 >= expected_rate(evidence, index) * all.midpoint(last_interval);
    let is_borne_out = match evidence.usual_rate(index) {
        Some(usual) if usual.is_established() => rise as f64 >= usual.least_in(all),
        _ => now.watts.is_some() || all <= LONGEST_UNCHECKED_SECONDS,
    };
    is_nearer_to_all && is_borne_out
}

/// Whether the counter was left unread for long enough to go all the way round before the reading at `index`.
pub(super) fn may_have_lapped(evidence: &Evidence<'_>, before: &Reading, index: usize) -> bool {
    let (Some(range), Some(rate)) = (evidence.limits.range, evidence.limits.rate) else {
        return false;
    };
    let seconds = (evidence.readings[index].time - before.time) as f64 / 1e6;
    rate.greatest * seconds > range as f64
        && LAP_MARGIN * expected_rate(evidence, index) * seconds > range as f64
}

/// How fast the counter should rise around the reading at `index`, in units a second.
fn expected_rate(evidence: &Evidence<'_>, index: usize) -> f64 {
    let Some(rate) = evidence.limits.rate else {
        return 0.0;
    };
    let usual = evidence.usual_rate(index);
    let by_steps = usual.as_ref().map_or(0.0, |usual| usual.high);
    if usual.is_some_and(|usual| usual.is_established()) {
        return by_steps;
    }
    let by_device = match evidence.readings[index].watts {
        Some(watts) => watts * rate.units_per_joule,
        None => IDLE_SHARE * rate.greatest,
    };
    by_steps.max(by_device)
}
