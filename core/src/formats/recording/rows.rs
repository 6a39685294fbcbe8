//! Holds rows back until the judge has seen enough of what follows them, and then adds them to tracks and series.

use super::judge::{Cell, Judge, Limits, ROWS_AHEAD, Verdict};
use super::series::SeriesBuilder;
use super::track::{DeviceState, TrackBuilder};
use crate::model::Keep;
use crate::model::recording::{Channel, Kind, Quantity, Recording, Start};
use crate::prelude::*;

/// How many rows are decided at once. Those ahead of them are judged again the next time.
const ROWS_AT_ONCE: usize = 3 * ROWS_AHEAD;

/// One row of readings.
#[derive(Clone, Debug)]
struct Row {
    time: i64,
    is_sample: bool,
    is_marked: bool,
    /// By track. A track that was declared later is not in it.
    values: Vec<Option<u64>>,
    /// The tracks whose counters restarted before this reading.
    resets: Vec<usize>,
}

/// A track's place among the others.
#[derive(Clone, Debug)]
struct Links {
    /// Only a counter has one.
    judge: Option<Judge>,
    /// The tracks of the same device's power and utilisation.
    power: Option<usize>,
    utilisation: Option<usize>,
    /// A restart was announced, and the counter has not been read since.
    awaits_reset: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Rows {
    keep: Keep,
    pub tracks: Vec<TrackBuilder>,
    links: Vec<Links>,
    /// The track of each column of the stored chunks.
    columns: Vec<usize>,
    waiting: Vec<Row>,
    series: SeriesBuilder,
}

impl Rows {
    pub(super) fn new(start: &Start, keep: Keep) -> Self {
        Self {
            keep,
            tracks: Vec::new(),
            links: Vec::new(),
            columns: Vec::new(),
            waiting: Vec::new(),
            series: SeriesBuilder::new(start, keep),
        }
    }

    pub(super) fn columns(&self) -> usize {
        self.columns.len()
    }

    /// Sets what the columns of the rows that follow hold. No channel may be repeated.
    pub(super) fn set_columns(&mut self, channels: &[Channel]) {
        let known = indices(&self.tracks);
        let found: Vec<Option<usize>> = (channels.iter())
            .map(|channel| known.get(&channel.key()).copied())
            .collect();
        self.columns.clear();
        for (channel, index) in channels.iter().zip(found) {
            self.columns.push(index.unwrap_or(self.tracks.len()));
            match index {
                Some(index) => redeclare(&mut self.tracks[index].track.channel, channel),
                None => self.add_track(channel),
            }
        }

        let known = indices(&self.tracks);
        for (track, links) in self.tracks.iter().zip(&mut self.links) {
            let channel = track.channel();
            links.power = known.get(&channel.sibling_key(Quantity::Power)).copied();
            links.utilisation = known.get(&channel.sibling_key(Quantity::GpuUtil)).copied();
        }
    }

    fn add_track(&mut self, channel: &Channel) {
        let is_counter = channel.quantity.kind() == Kind::Counter;
        self.links.push(Links {
            judge: is_counter.then(|| Judge::new(Limits::of(channel))),
            power: None,
            utilisation: None,
            awaits_reset: false,
        });
        self.series.add_channel(channel);
        self.tracks
            .push(TrackBuilder::new(channel.clone(), self.keep));
    }

    /// The counter in this column may have restarted since it was last read.
    pub(super) fn reset(&mut self, column: usize) {
        if let Some(&track) = self.columns.get(column) {
            self.links[track].awaits_reset = true;
        }
    }

    /// A window begins or ends at the last row.
    pub(super) fn mark(&mut self) {
        if let Some(last) = self.waiting.last_mut() {
            last.is_marked = true;
        }
    }

    /// Takes a row, with a value for each column.
    pub(super) fn push(&mut self, time: i64, is_sample: bool, values: &[Option<u64>]) {
        let mut row = Row {
            time,
            is_sample,
            is_marked: false,
            values: vec![None; self.tracks.len()],
            resets: Vec::new(),
        };
        for (&track, &value) in self.columns.iter().zip(values) {
            row.values[track] = value;
            if value.is_some() && self.links[track].awaits_reset {
                self.links[track].awaits_reset = false;
                row.resets.push(track);
            }
        }
        row.resets.sort_unstable();
        self.drop_impossible_power(&mut row);
        self.waiting.push(row);
        if self.waiting.len() == ROWS_AT_ONCE + ROWS_AHEAD {
            self.settle(ROWS_AT_ONCE);
        }
    }

    /// A device that is on draws something, and no more than its counter's limit.
    fn drop_impossible_power(&self, row: &mut Row) {
        for (track, links) in self.tracks.iter().zip(&self.links) {
            if let (Some(energy), Some(power)) = (&track.channel().energy, links.power)
                && let Some(watts) = self.watts(row, power)
                && (watts == 0.0 || watts > energy.max_watts)
            {
                row.values[power] = None;
            }
        }
    }

    fn watts(&self, row: &Row, power: usize) -> Option<f64> {
        let raw = (*row.values.get(power)?)?;
        Some(raw as f64 / self.tracks[power].channel().scale())
    }

    /// Decides the first `count` of the waiting rows.
    fn settle(&mut self, count: usize) {
        let verdicts: Vec<_> = (0..self.tracks.len())
            .map(|track| self.judge(track, count))
            .collect();
        let mut rows = core::mem::take(&mut self.waiting);
        let works = |track: usize| {
            let links = &self.links[track];
            links.judge.as_ref().is_some_and(Judge::has_moved)
                || links.power.is_some_and(|power| {
                    self.tracks[power].latest.is_some()
                        || rows.iter().any(|row| self.watts(row, power).is_some())
                })
        };
        let working: Vec<bool> = (0..self.tracks.len()).map(works).collect();
        self.series.plan_sums(&self.tracks, &working);

        let last_sample = rows.iter().rfind(|row| row.is_sample);
        let last_sample = last_sample.map_or(0, |row| row.time);
        let is_end = count == rows.len();
        for (index, row) in rows.drain(..count).enumerate() {
            self.add_row(&row, |track| verdicts[track].get(index).copied());
            if row.is_sample {
                let end = is_end.then_some(last_sample);
                self.series.sample(row.time, end, &self.tracks);
            }
        }
        self.waiting = rows;
    }

    /// The verdicts on a counter in the first `count` waiting rows; none for another kind of channel.
    fn judge(&mut self, track: usize, count: usize) -> Vec<Verdict> {
        if self.links[track].judge.is_none() {
            return Vec::new();
        }
        let power = self.links[track].power;
        let cell = |row: &Row| Cell {
            time: row.time,
            raw: row.values.get(track).copied().flatten(),
            after_reset: row.resets.binary_search(&track).is_ok(),
            watts: power.and_then(|power| self.watts(row, power)),
        };
        let cells: Vec<Cell> = self.waiting.iter().map(cell).collect();
        let judge = self.links[track].judge.as_mut();
        judge.map_or_else(Vec::new, |judge| judge.decide(&cells, count))
    }

    fn add_row(&mut self, row: &Row, verdict_on: impl Fn(usize) -> Option<Verdict>) {
        // Counters come last, since they need their device's power and utilisation.
        for (track, &value) in row.values.iter().enumerate() {
            if self.links[track].judge.is_none() {
                self.tracks[track].add_reading(row.time, value);
            }
        }
        for (track, &value) in row.values.iter().enumerate() {
            if let Some(verdict) = verdict_on(track) {
                let device = self.device_state(track);
                self.tracks[track].add_verdict(row.time, value, verdict, device);
            }
            if row.is_marked {
                self.tracks[track].pin(row.time);
            }
        }
    }

    fn device_state(&self, track: usize) -> DeviceState {
        let links = &self.links[track];
        let power = links.power.map(|power| &self.tracks[power]);
        let utilisation = links.utilisation.and_then(|at| self.tracks[at].track.last);
        DeviceState {
            is_busy: utilisation > Some(0),
            has_power: power.is_some_and(|power| power.latest.is_some() && power.misses == 0),
            power: power.map(TrackBuilder::sums).unwrap_or_default(),
        }
    }

    /// Decides the last rows, and gives `recording` its tracks and series.
    pub(super) fn finish(mut self, recording: &mut Recording) {
        self.settle(self.waiting.len());
        recording.samples = self.series.samples();
        recording.series = self.series.finish(&self.tracks);
        recording.tracks = self.tracks.into_iter().map(|each| each.track).collect();
    }
}

fn indices(tracks: &[TrackBuilder]) -> BTreeMap<(Quantity, &str, Option<&str>), usize> {
    let keys = tracks.iter().map(|track| track.channel().key());
    keys.zip(0..).collect()
}

/// Takes in what a later declaration of a channel has learnt of whose device it is.
fn redeclare(known: &mut Channel, later: &Channel) {
    known.caveats.clone_from(&later.caveats);
    if let (Some(known), Some(later)) = (&mut known.energy, &later.energy) {
        known.owner = known.owner.max(later.owner);
    }
}
