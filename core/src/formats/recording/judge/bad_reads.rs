//! Finds the readings that are not the counter's value at all: dips and spikes after which it carries on.

use super::evidence::{Evidence, UsualRate};
use crate::prelude::*;

/// After more bad readings than this on end, the counter is taken to have restarted.
pub(super) const MAX_BAD_READS: usize = 100;
/// A spike that is small enough to be possible shows only when it ends. This many readings can then be taken back.
const MAX_TAKEN_BACK: usize = 32;

/// A reading that is believed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Believed {
    pub index: usize,
    /// Whether it continues the count of the one before it.
    pub continues: bool,
}

/// The readings from `first` on that are believed, in order. That at `first` is taken on trust.
pub(super) fn believed(evidence: &Evidence<'_>, first: usize) -> Vec<Believed> {
    let mut kept = vec![Believed {
        index: first,
        continues: false,
    }];
    let mut next = first + 1;
    while next < evidence.readings.len() {
        let mut continues = evidence.follows(next - 1, next);
        if !continues && let Some(bridge) = find_bridge(evidence, &kept, next) {
            kept.truncate(kept.len() - bridge.taken_back);
            next = bridge.to;
            continues = true;
        }
        kept.push(Believed {
            index: next,
            continues,
        });
        next += 1;
    }
    kept
}

/// A way across bad readings.
struct Bridge {
    /// How many of the last readings that were believed are bad after all.
    taken_back: usize,
    /// The first good reading after them.
    to: usize,
}

/// Looks for the fewest readings whose removal lets the count go on. `odd` cannot follow the last of `kept`.
fn find_bridge(evidence: &Evidence<'_>, kept: &[Believed], odd: usize) -> Option<Bridge> {
    let later = evidence.readings[odd..].iter().take(MAX_BAD_READS + 1);
    let most_skipped = later.take_while(|reading| !reading.after_reset).count();
    let earlier = kept.iter().rev().take(MAX_TAKEN_BACK);
    let most_taken_back = earlier.take_while(|reading| reading.continues).count();
    let usual = evidence.usual_rate(odd);

    for removed in 1..most_skipped + most_taken_back {
        for taken_back in 0..=removed.min(most_taken_back) {
            let skipped = removed - taken_back;
            if skipped >= most_skipped {
                continue;
            }
            let (from, to) = (kept[kept.len() - 1 - taken_back].index, odd + skipped);
            if evidence.is_usual(from, to, usual.as_ref())
                && !is_far_too_small(evidence, from, to, usual.as_ref())
                && came_back(evidence, from, odd, to, usual.as_ref())
            {
                return Some(Bridge { taken_back, to });
            }
        }
    }
    None
}

/// Whether the counter is seen to return to its old count. Without that, a lasting jump would pass for a real rise
/// once enough time had gone by.
fn came_back(
    evidence: &Evidence<'_>,
    from: usize,
    odd: usize,
    to: usize,
    usual: Option<&UsualRate>,
) -> bool {
    let rise = |from, to| evidence.rise(from, to).unwrap_or(u64::MAX);
    let last = odd - 1;
    if from < last {
        // The readings that are taken back were above the count that follows them.
        return rise(from, to) < rise(from, last);
    }
    let was_a_dip = rise(odd, from) <= rise(odd, to);
    let jumped_again = !evidence.is_usual(odd, to, usual);
    // A sampler that is held up between the clock and the counter gives one reading too early a time.
    let was_read_late = to == odd + 1 && usual.is_some();
    was_a_dip || jumped_again || was_read_late
}

/// A counter that restarts soon after its last start passes its old value again, but far later than it should.
fn is_far_too_small(
    evidence: &Evidence<'_>,
    from: usize,
    to: usize,
    usual: Option<&UsualRate>,
) -> bool {
    let (Some(usual), Some(rate), Some(rise @ 1..)) =
        (usual, evidence.limits.rate, evidence.rise(from, to))
    else {
        return false;
    };
    let seconds = (evidence.readings[to].time - evidence.readings[from].time) as f64 / 1e6;
    seconds >= rate.stall_seconds() && (rise as f64) < usual.low * seconds / 2.0
}
