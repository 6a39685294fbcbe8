//! One channel's readings, folded as they stream by.

use super::counter::{Counter, Step};
use super::trace::{Knot, Sums, Trace};
use crate::formats::read::Keep;
use crate::model::recording::{Channel, Quantity, Source};
use crate::prelude::*;

/// Power is integrated across this many failed readings; a longer silence is left uncovered.
const BRIDGED_MISSES: u32 = 2;

/// How a channel's readings add up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// It only rises, until it wraps or restarts.
    Counter,
    /// An amount so far, which may be corrected downward.
    Tally,
    /// A rate, to be integrated.
    Power,
    /// It does not add up.
    Level,
}

impl Channel {
    pub(super) fn kind(&self) -> Kind {
        use Quantity::*;
        match self.quantity {
            Energy | CpuBusy | CpuTotal | DiskRead | DiskWritten | DiskOperations | NetSent
            | NetReceived => Kind::Counter,
            JobCpu | JobRead | JobWritten => Kind::Tally,
            Power => Kind::Power,
            GpuUtil | GpuFreeMemory | MemoryFree | DiskUsed | JobMemory => Kind::Level,
        }
    }

    /// How many of its units make a joule, a watt, a second, a byte or a percent.
    pub(crate) fn scale(&self) -> f64 {
        match (self.quantity, self.source) {
            (Quantity::Energy, Source::Rapl | Source::RaplMmio) | (Quantity::JobCpu, _) => 1e6,
            (Quantity::Energy, Source::Nvml)
            | (Quantity::Power | Quantity::CpuBusy | Quantity::CpuTotal, _) => 1e3,
            (Quantity::DiskUsed, _) => 1e4,
            _ => 1.0,
        }
    }
}

/// How a counter stood before it fell to 0 or seemed to restart. If it comes straight back, those were failed reads.
#[derive(Clone, Copy, Debug)]
struct Dip {
    before: Knot,
    counter: Counter,
    /// Whether it was taken for a restart, and not for a wrap.
    is_restart: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Track {
    pub channel: Channel,
    pub kind: Kind,
    pub counter: Counter,
    /// The last good reading.
    pub last: Option<Knot>,
    /// How many rows have passed since it.
    pub misses: u32,
    /// Whether any row had no reading.
    pub has_missed: bool,
    /// The times of the marks at which an energy or power channel had none.
    pub unread_marks: Vec<i64>,
    dip: Option<Dip>,
    /// The greatest reading.
    pub greatest: u64,
    /// How many intervals are unknown because the counter restarted.
    pub restarts: u64,
    /// How many were long enough to hide a wrap.
    pub silences: u64,
    /// Whether the next step cannot be trusted.
    pub was_reset: bool,
    /// The same however much is kept, so that the summary is too.
    pub thinned: Trace,
    /// Every reading, unless only totals are kept.
    pub full: Option<Trace>,
}

impl Track {
    pub(super) fn new(channel: Channel, keep: Keep) -> Self {
        Self {
            kind: channel.kind(),
            counter: Counter::new(channel.range, channel.scale()),
            channel,
            last: None,
            misses: 0,
            has_missed: false,
            unread_marks: Vec::new(),
            dip: None,
            greatest: 0,
            restarts: 0,
            silences: 0,
            was_reset: false,
            thinned: Trace::default(),
            full: (keep != Keep::Totals).then(Trace::default),
        }
    }

    /// Takes a row's reading. `busy` says whether the device was in use during the interval that it ends.
    pub(super) fn read(&mut self, time: i64, raw: Option<u64>, busy: bool) {
        let Some(raw) = raw else {
            self.misses = self.misses.saturating_add(1);
            self.has_missed = true;
            return;
        };
        self.settle_dip(time, raw);
        let mut sums = self.last.map_or_else(Sums::default, |last| last.sums);
        if let Some(last) = self.last {
            let (counter, restarts) = (self.counter, self.restarts);
            let (amount, known) = self.step(&last, time, raw);
            let is_restart = self.restarts > restarts;
            if self.kind == Kind::Counter
                && !self.was_reset
                && raw < last.raw
                && (is_restart || raw == 0)
            {
                self.dip = Some(Dip {
                    before: last,
                    counter,
                    is_restart,
                });
            }
            sums.total += amount;
            sums.active += if busy { amount } else { 0.0 };
            sums.covered += if known {
                (time - last.time) as f64
            } else {
                0.0
            };
        }
        let knot = Knot {
            time,
            raw,
            sums,
            pinned: false,
        };
        (self.last, self.misses, self.was_reset) = (Some(knot), 0, false);
        self.greatest = self.greatest.max(raw);
        if self.kind == Kind::Tally
            || matches!(
                self.channel.quantity,
                Quantity::Energy | Quantity::Power | Quantity::CpuBusy
            )
        {
            self.thinned.push_thinly(knot);
            if let Some(full) = &mut self.full {
                full.push(knot);
            }
        }
    }

    /// At the first reading that differs from a dip's, takes the dip back if the counter is where it was before.
    fn settle_dip(&mut self, time: i64, raw: u64) {
        let Some(last) = self.last.filter(|last| last.raw != raw || self.was_reset) else {
            return;
        };
        let Some(Dip {
            before,
            counter,
            is_restart,
        }) = self.dip.take().filter(|_| !self.was_reset)
        else {
            return;
        };
        // A counter with a small range can really wrap to 0 and then pass its old value.
        if raw < before.raw
            || !is_restart && counter.is_possible(raw, (time - last.time) as f64 / 1e6)
        {
            return;
        }
        (self.last, self.counter, self.has_missed) = (Some(before), counter, true);
        self.restarts -= u64::from(is_restart);
        self.unread_marks.extend(self.thinned.rewind(before));
        self.full
            .iter_mut()
            .for_each(|full| drop(full.rewind(before)));
    }

    /// The amount since the last reading, and whether that is all of it.
    fn step(&mut self, last: &Knot, time: i64, raw: u64) -> (f64, bool) {
        const UNKNOWN: (f64, bool) = (0.0, false);
        let seconds = (time - last.time) as f64 / 1e6;
        match self.kind {
            Kind::Level => UNKNOWN,
            Kind::Tally => (raw as f64 - last.raw as f64, true),
            Kind::Power if self.misses > BRIDGED_MISSES => UNKNOWN,
            Kind::Power => ((last.raw + raw) as f64 / 2.0 * seconds, true),
            Kind::Counter => {
                match if self.was_reset {
                    Step::Restarted
                } else {
                    self.counter.step(last.raw, raw, seconds)
                } {
                    Step::Rose(rise) => (rise as f64, true),
                    Step::AtLeast(rise) => {
                        self.silences += 1;
                        (rise as f64, false)
                    }
                    Step::Restarted => {
                        self.restarts += 1;
                        UNKNOWN
                    }
                }
            }
        }
    }

    /// A window begins or ends at the latest row, which is of this time.
    pub(super) fn pin(&mut self, time: i64) {
        if self.misses > 0 && matches!(self.channel.quantity, Quantity::Energy | Quantity::Power) {
            self.unread_marks.push(time);
        }
        self.thinned.pin();
        self.full.iter_mut().for_each(Trace::pin);
    }

    /// The reading of the latest row, in base units.
    pub(super) fn level(&self) -> Option<f64> {
        self.last
            .filter(|_| self.misses == 0)
            .map(|last| last.raw as f64 / self.channel.scale())
    }
}
