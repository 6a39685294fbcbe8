//! The rule itself: shares each interval's joules among the regions that had lane-time in it.
//!
//! Shared by time alone, the interval at a region's edge would lend it some of its neighbour's power. So where a meter
//! tells regions apart, each one's time counts at the power that it has in the intervals that are all its own.

use core::ops::Range;

use super::intervals::{Interval, Intervals};
use super::occupancy::{Lane, Occupancy};
use super::parts::holders;
use super::{RESOLVED_PURITY, RegionEnergy, TableEnergy};
use crate::prelude::*;

/// A meter that was never read for a whole interval still counts, though for next to nothing beside one that was.
const LEAST_WATTS: f64 = 1e-6;
/// An interval is a part's own if that has this much of it.
const OWN_SHARE: f64 = 0.95;

/// A mean, as the sum of some values times their weights, and the sum of the weights.
#[derive(Clone, Copy, Default)]
pub(super) struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    pub(super) fn add(&mut self, value: f64, weight: f64) {
        self.sum += value * weight;
        self.weight += weight;
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.sum += other.sum;
        self.weight += other.weight;
    }

    pub(super) fn value(self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }
}

/// One meter, and the lanes that share it.
pub(super) struct Shared<'a> {
    intervals: &'a Intervals,
    /// At the first interval.
    occupancy: Occupancy<'a>,
    /// The parent of each of the table's rows.
    parents: &'a [Option<usize>],
    /// How many lanes there are, traced or not.
    capacity: f64,
    traced: f64,
    /// When each trace ends that was cut short.
    lost: Vec<f64>,
    /// For each lane, when its tracer was off.
    off: Vec<Vec<Range<f64>>>,
}

impl<'a> Shared<'a> {
    /// Of `capacity` lanes, these were traced.
    pub(super) fn new(
        intervals: &'a Intervals,
        lanes: &[Lane<'a>],
        capacity: usize,
        parents: &'a [Option<usize>],
    ) -> Self {
        Self {
            intervals,
            occupancy: Occupancy::new(lanes, parents, f64::NEG_INFINITY),
            parents,
            capacity: capacity.max(lanes.len()).max(1) as f64,
            traced: lanes.len() as f64,
            off: lanes.iter().map(Lane::times_off).collect(),
            lost: lanes.iter().filter_map(Lane::lost_from).collect(),
        }
    }

    /// Each row's purity: the mean, over its time, of its share of the interval. In a gap it has none. The weights are
    /// the joules that it would have at the meter's mean power.
    pub(super) fn purities(&self) -> Vec<Mean> {
        let lane_watts = self.intervals.watts().max(LEAST_WATTS) / self.capacity;
        let mut purities = vec![Mean::default(); self.parents.len()];
        let mut occupancy = self.occupancy.clone();
        for interval in self.intervals.each() {
            let lane_seconds = self.capacity * interval.seconds();
            for (row, held) in occupancy.next(interval.from, interval.to) {
                let share = if interval.is_read {
                    held.all / lane_seconds
                } else {
                    0.0
                };
                purities[row].add(share, held.all * lane_watts);
            }
        }
        purities
    }

    /// The meter's power in each part's own intervals, if it has any. `parts` has each row's, and the last part is the
    /// time in no region.
    fn watts_of_parts(&self, parts: &[usize], count: usize) -> Vec<Option<f64>> {
        let mut own = vec![Mean::default(); count];
        let mut occupancy = self.occupancy.clone();
        for interval in self.intervals.each().filter(|interval| interval.is_read) {
            let lane_seconds = self.capacity * interval.seconds();
            let mut outside = 1.0 - self.untraced_share(interval);
            let mut shares = BTreeMap::new();
            for (row, held) in occupancy.next(interval.from, interval.to) {
                *shares.entry(parts[row]).or_insert(0.0) += held.own / lane_seconds;
                outside -= held.own / lane_seconds;
            }
            shares.insert(count - 1, outside);
            if let Some((&part, _)) = shares.iter().find(|(_, share)| **share >= OWN_SHARE) {
                own[part].add(interval.joules / interval.seconds(), interval.seconds());
            }
        }
        own.into_iter()
            .map(|watts| Some(watts.value()?.max(LEAST_WATTS)))
            .collect()
    }

    /// The part of an interval's lane-time that is of traced lanes whose tracer was off.
    fn share_off(&self, Interval { from, to, .. }: Interval) -> f64 {
        let mut seconds = 0.0;
        for times in &self.off {
            let first = times.partition_point(|off| off.end <= from);
            for off in times[first..].iter().take_while(|off| off.start < to) {
                seconds += off.end.min(to) - off.start.max(from);
            }
        }
        seconds / (to - from) / self.capacity
    }

    /// The part of an interval's lane-time that is of lanes with no trace, or of a trace's lost end.
    fn untraced_share(&self, Interval { from, to, .. }: Interval) -> f64 {
        let lost: f64 = self.lost.iter().map(|&end| to - end.clamp(from, to)).sum();
        (self.capacity - self.traced + lost / (to - from)) / self.capacity
    }
}

/// One region's sums over the meters so far.
#[derive(Clone, Copy, Default)]
struct Account {
    joules: f64,
    self_joules: f64,
    watts: f64,
    purity: Mean,
}

/// One region's sums on one meter.
#[derive(Clone, Copy, Default)]
struct Drawn {
    joules: f64,
    /// The meter's power while it was in the region, over the intervals that were read.
    watts: Mean,
}

pub(super) struct Ledger {
    accounts: Vec<Account>,
    pub whole: TableEnergy,
}

impl Ledger {
    pub(super) fn new(rows: usize) -> Self {
        Self {
            accounts: vec![Account::default(); rows],
            whole: TableEnergy::default(),
        }
    }

    pub(super) fn add(&mut self, meter: &Shared<'_>) {
        self.whole.joules += meter.intervals.total();
        if meter.traced == 0.0 {
            self.whole.untraced_joules += meter.intervals.total();
            return;
        }
        let purities = meter.purities();
        let mut drawn = self.divide(meter, &purities);
        for (account, (own, purity)) in self.accounts.iter_mut().zip(drawn.iter().zip(purities)) {
            account.self_joules += own.joules;
            account.purity.merge(purity);
        }
        for row in (0..drawn.len()).rev() {
            let all = drawn[row];
            self.accounts[row].joules += all.joules;
            self.accounts[row].watts += all.watts.value().unwrap_or(0.0);
            if let Some(parent) = meter.parents[row] {
                drawn[parent].joules += all.joules;
                drawn[parent].watts.merge(all.watts);
            }
        }
    }

    /// What each row drew outside its children. The rest goes to the whole.
    fn divide(&mut self, meter: &Shared<'_>, purities: &[Mean]) -> Vec<Drawn> {
        // Each resolved row is a part, with the rows in it that are not. Then come the rows in none, and no row.
        let rows = meter.parents.len();
        let holders = holders(meter.parents, |row| {
            purities[row].value() >= Some(RESOLVED_PURITY)
        });
        let parts: Vec<_> = holders
            .into_iter()
            .map(|holder| holder.unwrap_or(rows))
            .collect();
        let watts = meter.watts_of_parts(&parts, rows + 2);

        let mut drawn = vec![Drawn::default(); rows];
        let mut occupancy = meter.occupancy.clone();
        let mut shares = Vec::new();
        for interval in meter
            .intervals
            .each()
            .filter(|each| each.seconds().is_finite())
        {
            let seconds = interval.seconds();
            shares.clear();
            let held = occupancy.next(interval.from, interval.to);
            shares.extend(held.map(|(row, held)| (row, held.own / meter.capacity / seconds)));
            let untraced = meter.untraced_share(interval);
            let in_regions: f64 = shares.iter().map(|(_, share)| share).sum();
            let outside = (1.0 - untraced - in_regions).max(0.0);

            // Parts of unknown power go by time alone. The others divide what is left.
            let mut known = Mean::default();
            let of_parts = shares.iter().map(|&(row, share)| (parts[row], share));
            for (part, share) in of_parts.chain([(rows + 1, outside)]) {
                if let Some(watts) = watts[part] {
                    known.add(watts, share);
                }
            }
            let if_all_its_own = |part: usize| {
                let factor = watts[part].zip(known.value()).map(|(own, mean)| own / mean);
                interval.joules * factor.unwrap_or(1.0)
            };
            for &(row, share) in &shares {
                let joules = if_all_its_own(parts[row]);
                drawn[row].joules += joules * share;
                if interval.is_read {
                    drawn[row].watts.add(joules / seconds, share * seconds);
                }
            }
            let off = meter.share_off(interval).min(outside);
            let in_no_region = if_all_its_own(rows + 1);
            self.whole.untraced_joules += interval.joules * untraced + in_no_region * off;
            self.whole.joules_while_off += in_no_region * off;
            self.whole.outside_joules += in_no_region * (outside - off);
        }
        drawn
    }

    /// Each row's energy; none for a row that no lane was seen in.
    pub(super) fn rows(&self) -> impl Iterator<Item = Option<RegionEnergy>> {
        self.accounts.iter().map(|account| {
            let Account {
                joules,
                self_joules,
                watts,
                purity,
            } = *account;
            let seconds = if watts > 0.0 { joules / watts } else { 0.0 };
            Some(RegionEnergy::new(
                joules,
                self_joules,
                seconds,
                purity.value()?,
            ))
        })
    }
}
