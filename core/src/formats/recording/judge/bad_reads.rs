//! Finds the readings that are not the counter's value at all: dips and spikes after which it carries on.

use super::evidence::{Evidence, UsualRate};
use crate::prelude::*;

/// After more bad readings than this on end, the counter is taken to have restarted.
pub(super) const MAX_BAD_READS: usize = 100;
/// A spike that is small enough to be possible shows only when it ends. This many readings can then be taken back.
const MAX_TAKEN_BACK: usize = 32;

/// So few readings may be left out even if they differ from the others by less than a usual step.
const FEW_READINGS: usize = 3;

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
            let candidate = Candidate {
                evidence,
                usual: usual.as_ref(),
                from: kept[kept.len() - 1 - taken_back].index,
                odd,
                to: odd + skipped,
            };
            if candidate.holds() {
                let to = candidate.to;
                return Some(Bridge { taken_back, to });
            }
        }
    }
    None
}

/// The guess that the readings between `from` and `to` are bad, and that those two are of one count.
struct Candidate<'a> {
    evidence: &'a Evidence<'a>,
    usual: Option<&'a UsualRate>,
    from: usize,
    /// The reading that cannot follow the one before it.
    odd: usize,
    to: usize,
}

impl Candidate<'_> {
    fn holds(&self) -> bool {
        if !self.is_usual(self.from, self.to) || !self.came_back() {
            return false;
        }
        // A counter that restarts passes its old values again too, but by usual steps and far later than it should.
        let Some(usual) = self.usual.filter(|usual| usual.is_established()) else {
            return true;
        };
        let are_few = self.to - self.from - 1 <= FEW_READINGS;
        let stood_still = self.rise(self.from, self.to) == 0;
        are_few
            || self.has_sharp_edges()
                && self.goes_on()
                && (stood_still || self.rises_as_usual(usual))
    }

    fn is_usual(&self, from: usize, to: usize) -> bool {
        self.evidence.is_usual(from, to, self.usual)
    }

    fn rise(&self, from: usize, to: usize) -> u64 {
        self.evidence.rise(from, to).unwrap_or(u64::MAX)
    }

    fn seconds(&self, from: usize, to: usize) -> f64 {
        let readings = self.evidence.readings;
        (readings[to].time - readings[from].time) as f64 / 1e6
    }

    fn rises_as_usual(&self, usual: &UsualRate) -> bool {
        let readings = self.evidence.readings;
        let least = usual.least_in(self.seconds(self.from, self.to));
        // The reading `from` may have lagged since the counter last moved.
        let most = usual.most_in(readings[self.from].seconds_until(&readings[self.to]));
        let expected = least..=most;
        expected.contains(&(self.rise(self.from, self.to) as f64))
    }

    /// Whether the next reading, if there is one, bears out `to`.
    fn goes_on(&self) -> bool {
        self.to + 1 == self.evidence.readings.len() || self.is_usual(self.to, self.to + 1)
    }

    /// Whether the counter is seen to return to its old count. Without that, a lasting jump would pass for a real
    /// rise once enough time had gone by.
    fn came_back(&self) -> bool {
        let Self { from, odd, to, .. } = *self;
        let last_kept = odd - 1;
        if from < last_kept {
            // The readings that are taken back were above the count that follows them.
            return self.rise(from, to) < self.rise(from, last_kept);
        }
        if !self.is_usual(odd, to) {
            return true;
        }
        let was_a_dip = self.rise(odd, from) <= self.rise(odd, to)
            && (to == odd + 1 || self.is_usual(odd, to - 1));
        // A sampler that is held up between the clock and the counter gives one reading too early a time.
        let is_too_small =
            |usual: &UsualRate| (self.rise(odd, to) as f64) < usual.least_in(self.seconds(odd, to));
        let was_read_late = to == odd + 1 && self.usual.is_some_and(is_too_small);
        was_a_dip || was_read_late
    }

    /// Whether the bad readings begin and end with a jump.
    fn has_sharp_edges(&self) -> bool {
        !self.is_usual(self.from, self.from + 1) && !self.is_usual(self.to - 1, self.to)
    }
}
