//! The one judge of counters' readings, whatever their sensor. `docs/energy.md` states its rules.
//!
//! It runs when a recording is read, and sees some way ahead, since only later readings tell a dip from a restart.
//! First it leaves out the bad reads. Then it says of each step between the others whether it is the whole amount.

mod bad_reads;
mod evidence;
mod limits;
mod stalls;

use self::bad_reads::{Believed, MAX_BAD_READS};
use self::evidence::{Evidence, Reading};
pub(crate) use self::limits::Limits;
use crate::model::recording::CounterFault;
use crate::prelude::*;

/// How many rows the judge must see beyond those that it decides, unless the recording ends sooner.
pub(super) const ROWS_AHEAD: usize = MAX_BAD_READS + 28;
/// How many readings that it has decided are kept, to show the usual power.
const READINGS_BEHIND: usize = 32;

/// What one row holds for a counter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// Microseconds.
    pub time: i64,
    pub raw: Option<u64>,
    /// The sensor said that the counter restarted since its last reading.
    pub after_reset: bool,
    /// The device's power reading.
    pub watts: Option<f64>,
}

/// What a counter tells of the time up to one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    /// This is its first reading.
    First,
    /// It rose by this much since its last reading, through a wrap or not.
    Rose(u64),
    /// It has stood still for as long as a stall, but a later reading makes up for that.
    Stale,
    /// It has stopped counting.
    Stalled,
    /// It has no good reading here, and a later one spans this row.
    Spanned,
    /// It has no good reading here, and none is in sight that spans this row.
    Unread,
    /// Its reading gives only the least that the amount can be.
    AtLeast(u64, CounterFault),
}

/// Judges one counter, some rows at a time.
#[derive(Clone, Debug)]
pub(super) struct Judge {
    limits: Limits,
    /// The last readings that were believed.
    behind: Vec<Reading>,
    is_stalled: bool,
    has_moved: bool,
}

impl Judge {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            limits,
            behind: Vec::new(),
            is_stalled: false,
            has_moved: false,
        }
    }

    /// Whether the counter has been seen to rise, in the rows ahead too.
    pub(super) fn has_moved(&self) -> bool {
        self.has_moved
    }

    /// The verdicts on the first `count` cells. The others come again in the next call; if there are none, the
    /// recording has ended.
    pub(super) fn decide(&mut self, cells: &[Cell], count: usize) -> Vec<Verdict> {
        let mut verdicts = vec![Verdict::Unread; count];
        let known = self.behind.len();
        let (readings, rows) = self.readings_in(cells);
        if readings.len() == known {
            return verdicts;
        }
        let evidence = Evidence::new(self.limits, &readings);
        let believed = bad_reads::believed(&evidence, known.saturating_sub(1));
        self.has_moved |= believed.windows(2).any(|pair| {
            pair[1].continues && readings[pair[0].index].raw != readings[pair[1].index].raw
        });

        let is_end = count == cells.len();
        let mut next_row = 0;
        let mut stillness_is_judged = false;
        for position in known.min(1)..believed.len() {
            let Believed { index, continues } = believed[position];
            let row = rows[index - known];
            if continues && !self.is_stalled {
                verdicts[next_row..row.min(count)].fill(Verdict::Spanned);
            }
            if row >= count {
                break;
            }
            let mut reading = readings[index];
            reading.since = reading.time;
            verdicts[row] = match self.behind.last() {
                None => Verdict::First,
                Some(before) if continues && before.raw == reading.raw => {
                    reading.since = before.since;
                    if !stillness_is_judged {
                        let ahead = &believed[position..];
                        self.is_stalled |= self.begins_stall(&evidence, reading, ahead, is_end);
                        stillness_is_judged = true;
                    }
                    self.verdict_on_stillness(&reading)
                }
                Some(before) => {
                    let verdict = self.verdict_on_move(&evidence, before, believed[position]);
                    self.is_stalled = false;
                    stillness_is_judged = false;
                    verdict
                }
            };
            self.behind.push(reading);
            next_row = row + 1;
        }
        let surplus = self.behind.len().saturating_sub(READINGS_BEHIND);
        self.behind.drain(..surplus);
        verdicts
    }

    /// The readings behind and then those in `cells`, and the row of each of the latter.
    fn readings_in(&self, cells: &[Cell]) -> (Vec<Reading>, Vec<usize>) {
        let mut readings = self.behind.clone();
        let mut rows = Vec::new();
        for (row, cell) in cells.iter().enumerate() {
            let Some(raw) = cell.raw else { continue };
            // A counter that falls to 0 and stays there is failing to be read. Only the last 0 can be a new start.
            if let [.., before, last] = readings[..]
                && (raw, last.raw) == (0, 0)
                && before.raw > 0
                && !last.after_reset
                && !rows.is_empty()
            {
                readings.pop();
                rows.pop();
            }
            let same = readings.last().filter(|last| last.raw == raw);
            readings.push(Reading {
                time: cell.time,
                raw,
                since: same.map_or(cell.time, |last| last.since),
                after_reset: cell.after_reset,
                watts: cell.watts,
            });
            rows.push(row);
        }
        (readings, rows)
    }

    /// Whether the counter, which repeats its value at `reading`, has stopped counting. `ahead` begins with that reading.
    fn begins_stall(
        &self,
        evidence: &Evidence<'_>,
        reading: Reading,
        ahead: &[Believed],
        is_end: bool,
    ) -> bool {
        let Some(rate) = self.limits.rate else {
            return false;
        };
        // No device uses nothing at all, however short the recording.
        if is_end && !self.has_moved {
            return true;
        }
        let is_same = |later: &&Believed| {
            later.continues && evidence.readings[later.index].raw == reading.raw
        };
        let repeats = ahead.iter().take_while(is_same).count();
        let last = ahead[repeats - 1].index;
        let still = Reading {
            since: reading.since,
            ..evidence.readings[last]
        };
        if still.still_seconds() < rate.stall_seconds() {
            return false;
        }
        match ahead.get(repeats) {
            Some(next) if next.continues => {
                let rise = evidence.rise(last, next.index).unwrap_or(0);
                !stalls::caught_up(evidence, &still, next.index, rise)
            }
            _ => true,
        }
    }

    fn verdict_on_stillness(&self, reading: &Reading) -> Verdict {
        let is_stale =
            (self.limits.rate).is_some_and(|rate| reading.still_seconds() >= rate.stall_seconds());
        if self.is_stalled {
            Verdict::Stalled
        } else if is_stale {
            Verdict::Stale
        } else {
            Verdict::Rose(0)
        }
    }

    fn verdict_on_move(&self, evidence: &Evidence<'_>, before: &Reading, now: Believed) -> Verdict {
        let rise = self
            .limits
            .rise(before.raw, evidence.readings[now.index].raw);
        let Some(rise) = rise.filter(|_| now.continues) else {
            return Verdict::AtLeast(0, CounterFault::Jump);
        };
        if self.is_stalled {
            Verdict::AtLeast(rise, CounterFault::Stall)
        } else if stalls::may_have_lapped(evidence, before, now.index) {
            Verdict::AtLeast(rise, CounterFault::LongSilence)
        } else {
            Verdict::Rose(rise)
        }
    }
}
