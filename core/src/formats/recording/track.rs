//! Adds up one channel's readings, row by row.

use super::judge::Verdict;
use crate::model::Keep;
use crate::model::recording::{
    Caveat, Channel, CounterFault, Kind, Knot, Quantity, Sums, Trace, Track,
};
use crate::prelude::*;

/// Power is integrated across this many failed readings; a longer silence is left uncovered.
const BRIDGED_MISSES: u32 = 2;

/// What other channels say of a counter's device at one row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DeviceState {
    /// Whether it was in use during the interval that the row ends.
    pub is_busy: bool,
    /// Whether its power was read at this row.
    pub has_power: bool,
    /// Its power readings so far, integrated to joules.
    pub power: Sums,
}

#[derive(Clone, Debug)]
pub(super) struct TrackBuilder {
    pub track: Track,
    /// The totals at the last row that added to them.
    pub latest: Option<Knot>,
    /// How many rows have passed since that one.
    pub misses: u32,
    /// Whether the totals at the latest row lag behind the device.
    is_stale: bool,
    /// The device's integrated power at `latest`.
    power: Sums,
    /// What power readings have added since the counter's rises last did. Its next rise holds that too.
    filled: f64,
}

impl TrackBuilder {
    pub(super) fn new(channel: Channel, keep: Keep) -> Self {
        let is_energy = channel.quantity == Quantity::Energy;
        let keeps_all = keep.has_series() || keep == Keep::Energy && is_energy;
        Self {
            track: Track {
                channel,
                last: None,
                greatest: 0,
                total: 0.0,
                faults: BTreeSet::new(),
                unread_marks: Vec::new(),
                thinned: Trace::default(),
                full: keeps_all.then(Trace::default),
            },
            latest: None,
            misses: 0,
            is_stale: false,
            power: Sums::default(),
            filled: 0.0,
        }
    }

    pub(super) fn channel(&self) -> &Channel {
        &self.track.channel
    }

    pub(super) fn sums(&self) -> Sums {
        self.latest.map(|knot| knot.sums).unwrap_or_default()
    }

    /// Takes a row's reading of a channel that is no counter.
    pub(super) fn add_reading(&mut self, time: i64, raw: Option<u64>) {
        let Some(raw) = raw else {
            return self.miss();
        };
        let mut step = Sums::default();
        if let (Some(latest), Some(last)) = (self.latest, self.track.last) {
            let microseconds = (time - latest.time) as f64;
            match self.channel().quantity.kind() {
                Kind::Tally => {
                    step.total = raw as f64 - last as f64;
                    step.covered = microseconds;
                }
                Kind::Power if self.misses <= BRIDGED_MISSES => {
                    let watts = (last as f64).midpoint(raw as f64) / self.channel().scale();
                    step.total = watts * microseconds / 1e6;
                    step.covered = microseconds;
                }
                Kind::Power | Kind::Level | Kind::Counter => {}
            }
        }
        self.push(time, Some(raw), step);
    }

    /// Takes a row's reading of a counter, with the judge's verdict on it.
    pub(super) fn add_verdict(
        &mut self,
        time: i64,
        raw: Option<u64>,
        verdict: Verdict,
        device: DeviceState,
    ) {
        let microseconds = self.latest.map_or(0, |latest| time - latest.time) as f64;
        let from_power = self.amount_from_power(device.power, microseconds);
        let (mut step, raw) = match verdict {
            Verdict::Spanned => return self.miss(),
            Verdict::Unread | Verdict::Stalled => {
                self.track.faults.insert(match verdict {
                    Verdict::Stalled => CounterFault::Stall,
                    _ => CounterFault::NoAnswer,
                });
                let begins_power = self.latest.is_none() && device.has_power;
                if from_power.integrated == 0.0 && !begins_power {
                    return self.miss();
                }
                self.filled += from_power.total;
                (from_power, None)
            }
            Verdict::First => {
                self.filled = 0.0;
                (from_power, raw)
            }
            Verdict::Stale => (self.whole_step(0, microseconds), raw),
            Verdict::Rose(rise) => (self.whole_step(rise, microseconds), raw),
            Verdict::AtLeast(rise, fault) => {
                self.track.faults.insert(fault);
                let total = from_power.total.max(rise as f64 - self.filled);
                self.filled = 0.0;
                (
                    Sums {
                        total,
                        ..from_power
                    },
                    raw,
                )
            }
        };
        if device.is_busy {
            step.active = step.total;
        }
        self.is_stale = verdict == Verdict::Stale;
        self.power = device.power;
        self.push(time, raw, step);
    }

    /// The step of a counter whose rise is the whole amount.
    fn whole_step(&mut self, rise: u64, microseconds: f64) -> Sums {
        let total = (rise as f64 - self.filled).max(0.0);
        self.filled = 0.0;
        Sums {
            total,
            covered: microseconds,
            ..Sums::default()
        }
    }

    /// What the power readings give for the `microseconds` since the latest knot, in the counter's unit.
    fn amount_from_power(&self, power: Sums, microseconds: f64) -> Sums {
        let new = power.since(self.power);
        let Some(energy) = &self.channel().energy else {
            return Sums::default();
        };
        if new.covered <= 0.0 {
            return Sums::default();
        }
        // Across a failed power reading they may reach back beyond that knot.
        let integrated = new.covered.min(microseconds);
        Sums {
            total: new.total * (integrated / new.covered) * energy.units_per_joule,
            active: 0.0,
            // A module's power readings leave out its CPU, which the counter would have held.
            covered: if energy.also_covers().is_empty()
                || self.channel().caveats.contains(&Caveat::PowerOnly)
            {
                integrated
            } else {
                0.0
            },
            integrated,
        }
    }

    fn miss(&mut self) {
        self.misses = self.misses.saturating_add(1);
    }

    fn push(&mut self, time: i64, raw: Option<u64>, step: Sums) {
        let knot = Knot {
            time,
            raw,
            sums: self.sums().plus(step, 1.0),
            pinned: false,
        };
        self.latest = Some(knot);
        self.misses = 0;
        let track = &mut self.track;
        track.total = knot.sums.total;
        if let Some(raw) = raw {
            track.last = Some(raw);
            track.greatest = track.greatest.max(raw);
        }
        let quantity = track.channel.quantity;
        if quantity.kind() == Kind::Tally
            || matches!(quantity, Quantity::Energy | Quantity::CpuBusy)
        {
            track.thinned.push_thinly(knot);
            if let Some(full) = &mut track.full {
                full.knots.push(knot);
            }
        }
    }

    /// A window begins or ends at the latest row, which is of this time.
    pub(super) fn pin(&mut self, time: i64) {
        if self.channel().energy.is_some() && (self.misses > 0 || self.is_stale) {
            self.track.unread_marks.push(time);
        }
        self.track.thinned.pin();
        if let Some(full) = &mut self.track.full {
            full.pin();
        }
    }
}
