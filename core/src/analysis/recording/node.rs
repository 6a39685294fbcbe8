//! The recordings of one node during one job, on one clock.

use core::ops::Range;

use super::trace::Trace;
use super::track::{Kind, Track};
use super::{Recording, Role, Source};
use crate::model::recording::{Channel, Quantity};
use crate::prelude::*;

/// Which of a track's traces to read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Resolution {
    /// The one that every way of reading keeps.
    Thinned,
    /// Every reading, where they were kept.
    Finest,
}

/// Times are microseconds since 1970, by the node's clock when its first recording began.
pub(crate) struct Node<'a> {
    pub host: &'a str,
    /// Earliest first, each with the time of its time 0.
    pub recordings: Vec<(i64, &'a Recording)>,
    pub span: Range<i64>,
}

/// One channel over all of a node's recordings.
pub(crate) struct Sensor<'a> {
    pub channel: &'a Channel,
    pub trace: Trace,
    /// Whether it was ever read.
    pub was_read: bool,
    /// Whether its last row had no reading.
    pub ended_unread: bool,
    /// Whether any had none.
    pub has_missed: bool,
    /// The times of the marks at which it had none.
    pub unread_marks: BTreeSet<i64>,
    pub restarts: u64,
    pub silences: u64,
}

impl<'a> Node<'a> {
    /// One for each host, in order of name.
    pub(crate) fn all(recordings: &[&'a Recording]) -> Vec<Self> {
        let mut by_host: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &recording in recordings {
            by_host
                .entry(natural_order(&recording.start.host))
                .or_default()
                .push(recording);
        }
        by_host
            .into_values()
            .filter_map(|recordings| Self::of(&recordings))
            .collect()
    }

    fn of(recordings: &[&'a Recording]) -> Option<Self> {
        let first = &recordings
            .iter()
            .min_by_key(|recording| (recording.start.unix_us, recording.id()))?
            .start;
        // The time of day may have been stepped between two recordings; the monotonic clock was not.
        let zero = |recording: &Recording| match &recording.start {
            start if start.boot.is_some() && start.boot == first.boot => {
                first.unix_us as i64 + start.monotonic_us as i64 - first.monotonic_us as i64
            }
            start => start.unix_us as i64,
        };
        let mut recordings: Vec<_> = recordings
            .iter()
            .map(|&recording| (zero(recording), recording))
            .collect();
        recordings
            .sort_by_key(|&(zero, recording)| (zero + recording.span().start, recording.id()));
        let start = recordings
            .iter()
            .map(|(zero, recording)| zero + recording.span().start)
            .min()?;
        let end = recordings
            .iter()
            .map(|(zero, recording)| zero + recording.span().end)
            .max()?;
        Some(Self {
            host: &first.host,
            recordings,
            span: start..end,
        })
    }

    pub(crate) fn seconds(&self) -> f64 {
        (self.span.end - self.span.start) as f64 / 1e6
    }

    /// The node's own sensors. Where recordings overlap, what they both saw counts once.
    pub(crate) fn sensors(&self, resolution: Resolution) -> Vec<Sensor<'a>> {
        let mut sensors = Vec::new();
        let (mut indices, mut holders) = (BTreeMap::new(), BTreeMap::new());
        for &(zero, recording) in &self.recordings {
            for track in recording
                .tracks
                .iter()
                .filter(|track| track.kind != Kind::Tally)
            {
                let channel = &track.channel;
                let index = *indices.entry(channel.key()).or_insert_with(|| {
                    sensors.push(Sensor {
                        channel,
                        trace: Trace::default(),
                        was_read: false,
                        ended_unread: false,
                        has_missed: false,
                        unread_marks: BTreeSet::new(),
                        restarts: 0,
                        silences: 0,
                    });
                    sensors.len() - 1
                });
                let sensor = &mut sensors[index];
                let is_counter = track.kind == Kind::Counter && channel.source != Source::System;
                // Between two launches a GPU may have been somebody else's.
                let launch = recording
                    .start
                    .launch
                    .identity()
                    .filter(|_| recording.start.launch.ranks > Some(1));
                let is_same_launch = holders
                    .insert(index, launch)
                    .flatten()
                    .is_some_and(|held| Some(held) == launch);
                let bridges = is_same_launch || channel.role() != Role::Gpu;
                sensor.trace.join(
                    trace(track, resolution),
                    zero,
                    is_counter.then_some(&track.counter),
                    bridges,
                );
                sensor.has_missed |= track.has_missed;
                sensor
                    .unread_marks
                    .extend(track.unread_marks.iter().map(|time| zero + time));
                sensor.was_read |= track.last.is_some();
                sensor.ended_unread = track.misses > 0;
                sensor.restarts += track.restarts;
                sensor.silences += track.silences;
            }
        }
        sensors
    }

    /// The recordings whose processes no other counts too, as one around a `record` does.
    pub(crate) fn outermost(&self) -> impl Iterator<Item = (i64, &'a Recording)> {
        self.recordings
            .iter()
            .copied()
            .filter(|&(_, recording)| self.around(recording).next().is_none())
    }

    /// The recordings whose jobs started this one.
    pub(super) fn around(&self, inner: &'a Recording) -> impl Iterator<Item = &'a Recording> {
        let find = |id: &String| {
            self.recordings
                .iter()
                .map(|&(_, each)| each)
                .find(|each| each.id() == id)
        };
        inner
            .start
            .within
            .iter()
            .filter(move |id| *id != inner.id())
            .filter_map(find)
    }

    /// Each outermost recording's account of its own processes. These add, since no two have the same ones.
    pub(crate) fn tallies(&self, quantities: &[Quantity], resolution: Resolution) -> Vec<Trace> {
        let mut traces = Vec::new();
        for (zero, recording) in self.outermost() {
            for track in quantities
                .iter()
                .filter_map(|&quantity| recording.track(quantity))
            {
                let mut shifted = Trace::default();
                shifted.join(trace(track, resolution), zero, None, false);
                traces.extend((shifted.whole().covered > 0.0).then_some(shifted));
            }
        }
        traces
    }

    /// The bytes that the node's own disks moved.
    pub(crate) fn disk_bytes(&self) -> f64 {
        let of = |recording: &Recording| -> f64 {
            let tracks = [Quantity::DiskRead, Quantity::DiskWritten]
                .map(|quantity| recording.track(quantity));
            tracks
                .into_iter()
                .filter_map(|track| Some(track?.last?.sums.total))
                .sum()
        };
        self.recordings
            .iter()
            .map(|(_, recording)| of(recording))
            .fold(0.0, f64::max)
    }
}

fn trace(track: &Track, resolution: Resolution) -> &Trace {
    track
        .full
        .as_ref()
        .filter(|_| resolution == Resolution::Finest)
        .unwrap_or(&track.thinned)
}

/// Puts `n9` before `n10`.
fn natural_order(host: &str) -> (&str, usize, &str) {
    (
        host.trim_end_matches(|c: char| c.is_ascii_digit()),
        host.len(),
        host,
    )
}
