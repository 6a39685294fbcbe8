//! One channel over all of a node's recordings. What several of them saw counts once.

use super::Node;
use crate::formats::recording::Limits;
use crate::model::recording::{
    Channel, CounterFault, Kind, Knot, Owner, Quantity, Recording, Sums, Trace, Track,
};
use crate::prelude::*;

/// Two recordings of one job that follow within this many seconds are joined by their counters.
const LONGEST_BRIDGE_SECONDS: f64 = 30.0;

/// Which of a track's traces to read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Resolution {
    /// The one that every way of reading keeps.
    Thinned,
    /// Every reading, where they were kept.
    Finest,
}

/// One channel over all of a node's recordings, on the node's clock.
pub(crate) struct JoinedTrack<'a> {
    /// As the recording that knew most of its owner declared it.
    pub channel: &'a Channel,
    pub trace: Trace,
    /// Whether it was ever read.
    pub was_read: bool,
    pub faults: BTreeSet<CounterFault>,
    /// The times of the marks at which it gave no fresh reading.
    pub unread_marks: BTreeSet<i64>,
    /// The last recording that read it.
    last_reader: &'a Recording,
}

impl<'a> Node<'a> {
    /// The channels of the node itself, as against those of the job's processes.
    pub(crate) fn tracks(&self, resolution: Resolution) -> Vec<JoinedTrack<'a>> {
        let mut joined: Vec<JoinedTrack<'a>> = Vec::new();
        let mut indices = BTreeMap::new();
        for &(zero, recording) in &self.recordings {
            for track in &recording.tracks {
                if track.channel.quantity.kind() == Kind::Tally {
                    continue;
                }
                let index = *indices.entry(track.channel.key()).or_insert(joined.len());
                if index == joined.len() {
                    joined.push(JoinedTrack::empty(&track.channel, recording));
                }
                joined[index].add(track, zero, recording, resolution);
            }
        }
        joined
    }

    /// Each outermost recording's account of its own processes. These add, since no two have the same ones.
    pub(crate) fn tallies(&self, quantities: &[Quantity], resolution: Resolution) -> Vec<Trace> {
        let mut traces = Vec::new();
        for (zero, recording) in self.outermost() {
            for track in quantities
                .iter()
                .filter_map(|&quantity| recording.track(quantity))
            {
                let trace = shifted(track, zero, resolution);
                if trace.whole().covered > 0.0 {
                    traces.push(trace);
                }
            }
        }
        traces
    }

    /// The bytes that the node's own disks moved.
    pub(crate) fn disk_bytes(&self) -> f64 {
        let moved = |recording: &Recording| {
            let total = |quantity| recording.track(quantity).map_or(0.0, |track| track.total);
            total(Quantity::DiskRead) + total(Quantity::DiskWritten)
        };
        let each = self
            .recordings
            .iter()
            .map(|(_, recording)| moved(recording));
        each.fold(0.0, f64::max)
    }
}

fn owner(channel: &Channel) -> Option<Owner> {
    channel.energy.as_ref().map(|energy| energy.owner)
}

impl<'a> JoinedTrack<'a> {
    fn empty(channel: &'a Channel, recording: &'a Recording) -> Self {
        Self {
            channel,
            trace: Trace::default(),
            was_read: false,
            faults: BTreeSet::new(),
            unread_marks: BTreeSet::new(),
            last_reader: recording,
        }
    }

    /// Takes in a recording's track, which began no earlier than those before it.
    fn add(
        &mut self,
        track: &'a Track,
        zero: i64,
        recording: &'a Recording,
        resolution: Resolution,
    ) {
        let (known, new) = (owner(self.channel), owner(&track.channel));
        // A device is charged only for the recordings whose job it was.
        if new == Some(Owner::Others) && known > new {
            return;
        }
        if known == Some(Owner::Others) && new > known {
            *self = Self::empty(&track.channel, recording);
        } else if new > known {
            self.channel = &track.channel;
        }
        // Between two launches, a device that is handed out to jobs may have been somebody else's.
        let bridges = new == Some(Owner::Node) || is_one_launch(self.last_reader, recording);
        let limits = (track.channel.energy.is_some()).then(|| Limits::of(&track.channel));
        let later = shifted(track, zero, resolution);
        join(&mut self.trace, &later, limits.as_ref(), bridges);

        self.was_read |= track.last.is_some();
        self.faults.extend(&track.faults);
        self.unread_marks
            .extend(track.unread_marks.iter().map(|time| zero + time));
        self.last_reader = recording;
    }
}

fn is_one_launch(first: &Recording, second: &Recording) -> bool {
    let (first, second) = (&first.start.launch, &second.start.launch);
    first.ranks > Some(1) && first.identity().is_some() && first.identity() == second.identity()
}

/// A track's trace on the node's clock, by which the track's time 0 is `zero`.
fn shifted(track: &Track, zero: i64, resolution: Resolution) -> Trace {
    let mut trace = match (&track.full, resolution) {
        (Some(full), Resolution::Finest) => full.clone(),
        _ => track.thinned.clone(),
    };
    for knot in &mut trace.knots {
        knot.time += zero;
    }
    trace
}

/// Adds to `trace` what `later` saw after it. What lies between the two counts only if `bridges`. `limits` are
/// given for a counter whose readings mean the same to every process.
fn join(trace: &mut Trace, later: &Trace, limits: Option<&Limits>, bridges: bool) {
    let (Some(&last), Some(first)) = (trace.knots.last(), later.knots.first()) else {
        trace.knots.extend_from_slice(&later.knots);
        return;
    };
    let offset = if first.time <= last.time {
        last.sums.since(at_reading(later, &last, limits))
    } else {
        let between = limits
            .filter(|_| bridges)
            .and_then(|limits| bridge(&last, first, limits));
        last.sums.plus(between.unwrap_or_default(), 1.0)
    };
    let shared = later.knots.partition_point(|knot| knot.time <= last.time);
    let mut marks = Vec::new();
    for knot in later.knots[..shared].iter().filter(|knot| knot.pinned) {
        let sums = at_reading(trace, knot, limits);
        marks.push(Knot { sums, ..*knot });
    }
    trace.knots.extend(marks);
    trace.knots.sort_by_key(|knot| knot.time);
    for knot in &later.knots[shared..] {
        let sums = knot.sums.plus(offset, 1.0);
        trace.knots.push(Knot { sums, ..*knot });
    }
}

/// What a counter added between one recording's last reading and the next one's first, if that can be believed.
fn bridge(last: &Knot, first: &Knot, limits: &Limits) -> Option<Sums> {
    let microseconds = (first.time - last.time) as f64;
    let seconds = microseconds / 1e6;
    let rise = limits.rise(last.raw?, first.raw?)?;
    let is_believed = rise > 0 && seconds <= LONGEST_BRIDGE_SECONDS && limits.allows(rise, seconds);
    is_believed.then_some(Sums {
        total: rise as f64,
        covered: microseconds,
        ..Sums::default()
    })
}

/// A trace's sums at a reading that another process took of the same counter.
fn at_reading(trace: &Trace, reading: &Knot, limits: Option<&Limits>) -> Sums {
    let by_time = trace.at(reading.time);
    let by_value = limits.and_then(|limits| place_by_value(trace, reading, limits, by_time));
    by_value.unwrap_or(by_time)
}

/// The reading's own value places it exactly; its time decides only how many wraps lie between.
fn place_by_value(trace: &Trace, reading: &Knot, limits: &Limits, by_time: Sums) -> Option<Sums> {
    let (Some(before), Some(after)) = trace.around(reading.time) else {
        return None;
    };
    let (own, theirs) = (before.raw?, reading.raw?);
    let mut part = theirs as f64 - own as f64;
    if let Some(range) = limits.range {
        let part_by_time = by_time.total - before.sums.total;
        part += libm::round((part_by_time - part) / range as f64) * range as f64;
    }
    // Each process reads a little after its time stamp, so the value may lie just outside this step.
    let step = after.sums.since(before.sums);
    let outside = (-part).max(part - step.total).max(0.0);
    let active_share = if step.total > 0.0 {
        step.active / step.total
    } else {
        0.0
    };
    limits.allows(outside as u64, 0.0).then_some(Sums {
        total: before.sums.total + part,
        active: before.sums.active + part * active_share,
        ..by_time
    })
}
