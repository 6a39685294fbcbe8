//! The series of one recording, worked out row by row under Determined's names.

use super::choice::{Role, choose};
use super::trace::Knot;
use super::track::{Kind, Track};
use crate::analysis::series::{Series, SeriesKey};
use crate::formats::read::Keep;
use crate::model::recording::{Channel, Quantity, Source};
use crate::prelude::*;

/// A GPU's counter moves about every 100 ms, so over less than this its power reading is the smoother guide.
const COUNTER_IS_SMOOTH_SECONDS: f64 = 0.9;
/// The roles that have a series for the whole node.
const SUMMED: [Role; 4] = [Role::Cpu, Role::Dram, Role::Gpu, Role::Node];

fn power_key(host: &str, role: Role) -> SeriesKey {
    SeriesKey {
        host: Some(host.to_owned()),
        ..SeriesKey::new("power", &format!("{}_power", role.name()), "W")
    }
}

fn key(host: &str, channel: &Channel) -> Option<SeriesKey> {
    let key = match channel.quantity {
        Quantity::Energy => power_key(host, channel.role()),
        Quantity::Power | Quantity::CpuTotal | Quantity::JobRead | Quantity::JobWritten => {
            return None;
        }
        Quantity::GpuUtil => SeriesKey::new("gpu", "gpu_util", "%"),
        Quantity::GpuFreeMemory => SeriesKey::new("gpu", "gpu_free_memory", "B"),
        Quantity::CpuBusy => SeriesKey::new("cpu", "cpu_util_simple", "%"),
        Quantity::MemoryFree => SeriesKey::new("memory", "memory_free", "B"),
        Quantity::DiskRead => SeriesKey::new("disk", "disk_throughput_read", "B/s"),
        Quantity::DiskWritten => SeriesKey::new("disk", "disk_throughput_write", "B/s"),
        Quantity::DiskOperations => SeriesKey::new("disk", "disk_iops", "1/s"),
        Quantity::DiskUsed => SeriesKey::new("disk", "disk_util", "%"),
        Quantity::NetSent => SeriesKey::new("network", "net_throughput_sent", "B/s"),
        Quantity::NetReceived => SeriesKey::new("network", "net_throughput_recv", "B/s"),
        Quantity::JobCpu => SeriesKey::new("cpu", JOB_CPU, "%"),
        Quantity::JobMemory => SeriesKey::new("memory", "job_memory", "B"),
    };
    Some(SeriesKey {
        host: Some(host.to_owned()),
        device: channel.device.clone(),
        ..key
    })
}

/// The job's CPU use, where 100 is one core.
pub(super) const JOB_CPU: &str = "job_cpu_util";

/// The series of one track.
#[derive(Clone, Debug)]
struct Line {
    series: Option<Series>,
    /// The track that holds its GPU's power, or all CPU time beside the busy time.
    partner: Option<usize>,
    /// The reading at its last point.
    anchor: Option<Knot>,
    /// This row's value, and the seconds that it stands for.
    point: Option<(f64, f64)>,
    /// Its last value, while that is recent.
    held: Option<f64>,
    misses: u32,
    /// Where in [`SUMMED`] it is added.
    sum: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Plots {
    lines: Vec<Line>,
    sums: Vec<Series>,
    /// The time of the last sample, and of the interval that it ended.
    last: Option<(i64, i64)>,
    /// How many energy counters had answered when the sums were last planned.
    answering: Option<usize>,
    samples: u64,
}

impl Plots {
    /// Makes room for tracks that are new.
    pub(super) fn extend(
        &mut self,
        host: &str,
        tracks: &[Track],
        find: impl Fn(Quantity, &Channel) -> Option<usize>,
    ) {
        if self.sums.is_empty() {
            self.sums = SUMMED.map(|role| Series::new(power_key(host, role))).into();
        }
        for Track { channel, .. } in &tracks[self.lines.len()..] {
            let partner = match channel.quantity {
                Quantity::Energy => find(Quantity::Power, channel),
                Quantity::CpuBusy => find(Quantity::CpuTotal, channel),
                _ => None,
            };
            let series = key(host, channel).map(Series::new);
            self.lines.push(Line {
                series,
                partner,
                anchor: None,
                point: None,
                held: None,
                misses: 0,
                sum: None,
            });
        }
        self.answering = None;
    }

    /// Adds a point to each series for the row that `tracks` have just read. `zero` is the Unix time of time 0.
    pub(super) fn sample(&mut self, zero: i64, time: i64, tracks: &[Track], keep: Keep) {
        let interval = self.last.map_or(0, |(last, _)| time - last);
        // The reading at a job's end can follow a sample so closely that a rate between them is only noise.
        if self
            .last
            .is_some_and(|(_, before)| interval < before / 10 && interval < 20_000)
        {
            return;
        }
        self.last = Some((time, interval));
        self.samples += 1;
        let (unix, seconds) = ((zero + time) as f64 / 1e6, interval.max(1) as f64 / 1e6);
        for (line, track) in self.lines.iter_mut().zip(tracks) {
            line.point = line.advance(track, seconds);
        }
        self.plan_sums(tracks);
        let mut sums = [(None, false); SUMMED.len()];
        for (index, track) in tracks.iter().enumerate() {
            let point = self.point(index, tracks, seconds);
            let line = &mut self.lines[index];
            let Some(series) = &mut line.series else {
                continue;
            };
            line.misses = if point.is_some() {
                0
            } else {
                line.misses.saturating_add(1)
            };
            let is_sparse = matches!(
                track.channel.quantity,
                Quantity::JobCpu | Quantity::JobMemory | Quantity::DiskUsed
            );
            if let Some((value, seconds)) = point {
                series.push(unix, value, seconds, keep);
                line.held = Some(value);
            } else if line.misses > 1 && !is_sparse && line.held.take().is_some() {
                series.push(unix, f64::NAN, seconds, keep);
            }
            if let Some((sum, fresh)) = line.sum.map(|at| &mut sums[at]) {
                *sum = line.held.map(|value| value + sum.unwrap_or(0.0)).or(*sum);
                *fresh |= point.is_some();
            }
        }
        for (series, (sum, fresh)) in self.sums.iter_mut().zip(sums) {
            if fresh || sum.is_none() && series.values().last().is_some_and(|last| last.is_finite())
            {
                series.push(unix, sum.unwrap_or(f64::NAN), seconds, keep);
            }
        }
    }

    fn point(&self, index: usize, tracks: &[Track], seconds: f64) -> Option<(f64, f64)> {
        let Line { point, partner, .. } = self.lines[index];
        match tracks[index].channel.quantity {
            Quantity::CpuBusy => {
                let ((busy, seconds), (all, _)) = (point?, self.lines[partner?].point?);
                (all > 0.0).then(|| ((100.0 * busy / all).min(100.0), seconds))
            }
            Quantity::JobCpu => point.map(|(cores, seconds)| (100.0 * cores, seconds)),
            Quantity::Energy if point.is_none() || seconds < COUNTER_IS_SMOOTH_SECONDS => partner
                .and_then(|power| tracks[power].level())
                .map(|watts| (watts, seconds))
                .or(point),
            _ => point,
        }
    }

    fn plan_sums(&mut self, tracks: &[Track]) {
        let counters = || {
            (0..tracks.len()).filter(|&index| tracks[index].channel.quantity == Quantity::Energy)
        };
        let answers = |index: usize| {
            tracks[index].last.is_some()
                || self.lines[index]
                    .partner
                    .is_some_and(|power| tracks[power].last.is_some())
        };
        let answering = Some(counters().filter(|&index| answers(index)).count());
        if answering == self.answering {
            return;
        }
        let counted = choose(
            &counters()
                .map(|index| (&tracks[index].channel, answers(index)))
                .collect::<Vec<_>>(),
        );
        for (index, counts) in counters().zip(counted) {
            self.lines[index].sum = SUMMED
                .iter()
                .position(|&role| counts && role == tracks[index].channel.role());
        }
        self.answering = answering;
    }

    /// How many rows were plotted.
    pub(super) fn samples(&self) -> u64 {
        self.samples
    }

    /// Every series that has a reading, but for those of counters that only repeat another.
    pub(super) fn series<'a>(&'a self, tracks: &'a [Track]) -> impl Iterator<Item = &'a Series> {
        let is_shown = |(line, Track { channel, .. }): &(&Line, &Track)| match (
            channel.quantity,
            channel.role(),
        ) {
            (Quantity::Energy, Role::Zone | Role::Platform) => channel.source == Source::Rapl,
            (Quantity::Energy, role) => line.sum.is_some() && role != Role::Node,
            _ => true,
        };
        let own = self
            .lines
            .iter()
            .zip(tracks)
            .filter(is_shown)
            .filter_map(|(line, _)| line.series.as_ref());
        self.sums
            .iter()
            .chain(own)
            .filter(|series| series.summary().samples > 0)
    }
}

impl Line {
    fn advance(&mut self, track: &Track, row_seconds: f64) -> Option<(f64, f64)> {
        let (now, level) = (track.last?, track.level()?);
        let before = self.anchor.replace(now);
        if matches!(track.kind, Kind::Level | Kind::Power) {
            return Some((
                level,
                before.map_or(row_seconds, |before| {
                    (now.time - before.time).max(1) as f64 / 1e6
                }),
            ));
        }
        let before = before?;
        let (amount, seconds) = (
            now.sums.total - before.sums.total,
            (now.sums.covered - before.sums.covered) / 1e6,
        );
        (seconds > 0.0).then(|| (amount.max(0.0) / track.channel.scale() / seconds, seconds))
    }
}
