//! The series of one recording, worked out sample by sample. The system metrics have Determined's names.

use super::line::{CLOSE_US, Line, Point};
use super::track::TrackBuilder;
use crate::model::recording::{
    Channel, Health, JOB_CPU_SERIES, Kind, Owner, Quantity, Role, Start, choose,
};
use crate::model::{Keep, Series, SeriesKey};
use crate::prelude::*;

/// The roles that have a series for the whole node.
const SUMMED: [Role; 4] = [Role::Cpu, Role::Dram, Role::Gpu, Role::Node];

fn power_key(role: Role) -> SeriesKey {
    SeriesKey::new("power", &format!("{}_power", role.name()), "W")
}

/// None for a channel that has no series of its own.
fn key(channel: &Channel) -> Option<SeriesKey> {
    let (group, name, unit) = match channel.quantity {
        Quantity::Energy => return Some(power_key(channel.energy.as_ref()?.role())),
        Quantity::Power | Quantity::CpuTotal | Quantity::JobRead | Quantity::JobWritten => {
            return None;
        }
        Quantity::GpuUtil => ("gpu", "gpu_util", "%"),
        Quantity::GpuFreeMemory => ("gpu", "gpu_free_memory", "B"),
        Quantity::CpuBusy => ("cpu", "cpu_util_simple", "%"),
        Quantity::MemoryFree => ("memory", "memory_free", "B"),
        Quantity::DiskRead => ("disk", "disk_throughput_read", "B/s"),
        Quantity::DiskWritten => ("disk", "disk_throughput_write", "B/s"),
        Quantity::DiskOperations => ("disk", "disk_iops", "1/s"),
        Quantity::DiskUsed => ("disk", "disk_util", "%"),
        Quantity::NetSent => ("network", "net_throughput_sent", "B/s"),
        Quantity::NetReceived => ("network", "net_throughput_recv", "B/s"),
        Quantity::JobCpu => ("cpu", JOB_CPU_SERIES, "%"),
        Quantity::JobMemory => ("memory", "job_memory", "B"),
    };
    Some(SeriesKey::new(group, name, unit))
}

/// The series of one channel.
#[derive(Clone, Debug)]
struct ChannelSeries {
    series: Option<Series>,
    line: Line,
    point: Point,
    /// Its last value, while that is recent.
    held: Option<f64>,
    /// For how many samples on end nothing was known.
    misses: u32,
    /// Whether it is an energy counter that counts toward its role.
    is_chosen: bool,
}

/// The power of all the chosen counters of one role.
#[derive(Clone, Debug)]
struct Sum {
    role: Role,
    series: Series,
    members: Vec<usize>,
    /// The time of its last point, unless a gap followed.
    last_point: Option<i64>,
}

#[derive(Clone, Debug)]
pub(super) struct SeriesBuilder {
    host: String,
    /// The Unix time of time 0, in microseconds.
    zero: i64,
    keep: Keep,
    channels: Vec<ChannelSeries>,
    sums: Vec<Sum>,
    /// The channel of all CPU time, of which the busy time is a share.
    cpu_total: Option<usize>,
    /// The time of the last sample, and the length of the interval that it ended.
    last: Option<(i64, i64)>,
    samples: u64,
}

impl SeriesBuilder {
    pub(super) fn new(start: &Start, keep: Keep) -> Self {
        let empty_sum = |role| Sum {
            role,
            series: Series::new(SeriesKey {
                host: Some(start.host.clone()),
                ..power_key(role)
            }),
            members: Vec::new(),
            last_point: None,
        };
        Self {
            host: start.host.clone(),
            zero: start.unix_us as i64,
            keep,
            channels: Vec::new(),
            sums: SUMMED.map(empty_sum).into(),
            cpu_total: None,
            last: None,
            samples: 0,
        }
    }

    pub(super) fn add_channel(&mut self, channel: &Channel) {
        if channel.quantity == Quantity::CpuTotal {
            self.cpu_total = Some(self.channels.len());
        }
        let key = key(channel).map(|key| SeriesKey {
            host: Some(self.host.clone()),
            device: channel.device.clone(),
            ..key
        });
        self.channels.push(ChannelSeries {
            series: key.map(Series::new),
            line: Line::default(),
            point: Point::Unknown,
            held: None,
            misses: 0,
            is_chosen: false,
        });
    }

    /// Chooses the counters that the node's sums add from now on. `working` says which tracks have given a figure.
    pub(super) fn plan_sums(&mut self, tracks: &[TrackBuilder], working: &[bool]) {
        let mut indices = Vec::new();
        let mut counters = Vec::new();
        for (index, track) in tracks.iter().enumerate() {
            if let Some(energy) = &track.channel().energy {
                let health = if working[index] {
                    Health::Working
                } else {
                    Health::Silent
                };
                indices.push(index);
                counters.push((energy, health));
            }
        }
        for (&index, is_chosen) in indices.iter().zip(choose(&counters)) {
            self.channels[index].is_chosen = is_chosen;
        }
        for sum in &mut self.sums {
            // The points so far hold the power of a GPU that has turned out to be somebody else's.
            if sum
                .members
                .iter()
                .any(|&member| is_others(tracks[member].channel()))
            {
                sum.series = Series::new(sum.series.key().clone());
                sum.last_point = None;
            }
            sum.members.clear();
            for (&index, (energy, _)) in indices.iter().zip(&counters) {
                if self.channels[index].is_chosen && energy.role() == sum.role {
                    sum.members.push(index);
                }
            }
        }
    }

    /// Adds a point to each series for the row that `tracks` have just read. `end` is the time of the last sample,
    /// once that is known.
    pub(super) fn sample(&mut self, time: i64, end: Option<i64>, tracks: &[TrackBuilder]) {
        let interval = self.last.map_or(0, |(last, _)| time - last);
        let is_too_close =
            (self.last).is_some_and(|(_, before)| interval < (before / 10).min(CLOSE_US));
        if !is_too_close {
            self.last = Some((time, interval));
            self.samples += 1;
        }
        let seconds = interval.max(1) as f64 / 1e6;
        for (own, track) in self.channels.iter_mut().zip(tracks) {
            // An energy counter's line chooses its own intervals.
            own.point = if is_too_close && track.channel().energy.is_none() {
                Point::Later
            } else {
                own.line.advance(track, seconds, end)
            };
        }
        let unix = (self.zero + time) as f64 / 1e6;
        for (index, track) in tracks.iter().enumerate() {
            let quantity = track.channel().quantity;
            let point = self.in_series_unit(quantity, self.channels[index].point);
            self.channels[index].add(unix, point, quantity, self.keep);
        }
        for sum in &mut self.sums {
            sum.add(time, unix, &self.channels, self.keep);
        }
    }

    /// CPU time is shown as a percentage: the node's of all its cores, and the job's of one.
    fn in_series_unit(&self, quantity: Quantity, point: Point) -> Point {
        let Point::Value(value, seconds) = point else {
            return point;
        };
        if quantity == Quantity::JobCpu {
            return Point::Value(100.0 * value, seconds);
        }
        if quantity != Quantity::CpuBusy {
            return point;
        }
        match self.cpu_total.map(|index| self.channels[index].point) {
            Some(Point::Value(all, _)) if all > 0.0 => {
                Point::Value((100.0 * value / all).min(100.0), seconds)
            }
            _ => Point::Unknown,
        }
    }

    /// How many rows are in the series.
    pub(super) fn samples(&self) -> u64 {
        self.samples
    }

    /// Every series that has a reading, but for counters that only repeat another and other jobs' devices.
    pub(super) fn finish(self, tracks: &[TrackBuilder]) -> Vec<Series> {
        let channels = || tracks.iter().map(TrackBuilder::channel);
        let others: BTreeSet<_> = channels()
            .filter(|channel| is_others(channel))
            .map(Channel::key)
            .collect();
        let mut all: Vec<Series> = self.sums.into_iter().map(|sum| sum.series).collect();
        for (own, channel) in self.channels.into_iter().zip(channels()) {
            let is_shown = match &channel.energy {
                // The node's sum is that one counter.
                Some(energy) => own.is_chosen && energy.role() != Role::Node,
                None => !others.contains(&channel.sibling_key(Quantity::Energy)),
            };
            if is_shown {
                all.extend(own.series);
            }
        }
        all.retain(|series| series.samples > 0);
        all
    }
}

fn is_others(channel: &Channel) -> bool {
    (channel.energy.as_ref()).is_some_and(|energy| energy.owner == Owner::Others)
}

/// Whether the sampler reads it less often than the others, so that a sample without it is no gap.
fn is_sparse(quantity: Quantity) -> bool {
    matches!(
        quantity,
        Quantity::JobCpu | Quantity::JobMemory | Quantity::DiskUsed
    )
}

impl ChannelSeries {
    fn add(&mut self, unix: f64, point: Point, quantity: Quantity, keep: Keep) {
        let Some(series) = &mut self.series else {
            return;
        };
        let push = match quantity.kind() {
            Kind::Level | Kind::Power => Series::push,
            _ => Series::push_rate,
        };
        match point {
            Point::Value(value, seconds) => {
                push(series, unix, value, seconds, keep);
                self.held = Some(value);
                self.misses = 0;
            }
            Point::Later => {}
            Point::Unknown => {
                self.misses = self.misses.saturating_add(1);
                if self.misses > 1 && !is_sparse(quantity) && self.held.is_some() {
                    push(series, unix, f64::NAN, 0.0, keep);
                    self.held = None;
                }
            }
        }
    }
}

impl Sum {
    fn add(&mut self, time: i64, unix: f64, channels: &[ChannelSeries], keep: Keep) {
        let mut watts = None;
        let mut fresh_seconds = None;
        for member in self.members.iter().map(|&index| &channels[index]) {
            match (member.point, member.held) {
                // Without this member's first point, the sum would be too low.
                (Point::Later, None) => return,
                (Point::Value(_, seconds), _) => fresh_seconds = Some(seconds),
                _ => {}
            }
            if let Some(held) = member.held {
                *watts.get_or_insert(0.0) += held;
            }
        }
        match (watts, fresh_seconds) {
            (Some(watts), Some(own_seconds)) => {
                let since_last = self
                    .last_point
                    .map(|last| (time - last).max(1) as f64 / 1e6);
                self.series
                    .push_rate(unix, watts, since_last.unwrap_or(own_seconds), keep);
                self.last_point = Some(time);
            }
            (None, _) if self.last_point.is_some() => {
                self.series.push_rate(unix, f64::NAN, 0.0, keep);
                self.last_point = None;
            }
            _ => {}
        }
    }
}
