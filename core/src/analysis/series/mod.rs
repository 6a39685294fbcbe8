//! Readings of one quantity over time.

mod downsample;
mod envelope;
mod index;
mod pool;
#[cfg(test)]
mod tests;

use core::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub use self::downsample::{downsample, on_one_axis};
pub use self::envelope::{Band, envelope};
use self::index::Index;
pub use self::pool::{Pooled, pooled};
use crate::analysis::metrics;
use crate::analysis::recording;
use crate::formats::read::Keep;
use crate::prelude::*;
use crate::{Options, Run};

/// What a series measures, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SeriesKey {
    /// The node, or Determined's agent.
    pub host: Option<String>,
    /// Determined's trial.
    pub trial: Option<i64>,
    /// `cpu`, `memory`, `disk`, `network`, `gpu` or `power`; none for a name of no known group.
    pub group: Option<String>,
    /// A GPU's UUID, a zone or a mount point.
    pub device: Option<String>,
    /// The quantity, such as `memory_free`.
    pub name: String,
    /// `%`, `B`, `B/s`, `1/s` or `W`; empty where it is unknown.
    pub unit: String,
}

impl SeriesKey {
    /// A key with no host, trial or device.
    pub fn new(group: &str, name: &str, unit: &str) -> Self {
        Self {
            group: Some(group.to_owned()),
            name: name.to_owned(),
            unit: unit.to_owned(),
            ..Self::default()
        }
    }
}

/// The readings of one quantity, and totals that hold even when the readings were not kept.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    key: SeriesKey,
    samples: u64,
    min: f64,
    max: f64,
    weighted_sum: f64,
    weight: f64,
    times: Vec<f64>,
    values: Vec<f64>,
    /// Imported readings whose time is NULL. They count in the totals, but have no place in a plot.
    untimed: Vec<f64>,
    index: Index,
}

impl Series {
    pub(crate) fn new(key: SeriesKey) -> Self {
        Self {
            key,
            samples: 0,
            min: f64::INFINITY,
            max: f64::NEG_INFINITY,
            weighted_sum: 0.0,
            weight: 0.0,
            times: Vec::new(),
            values: Vec::new(),
            untimed: Vec::new(),
            index: Index::default(),
        }
    }

    /// Adds a reading, or a gap if `value` is not finite. `weight` is its part in the mean: the seconds that it
    /// stands for where the interval varies, else 1.
    pub(crate) fn push(&mut self, time: f64, value: f64, weight: f64, keep: Keep) {
        if value.is_finite() {
            self.count(1, value..=value, value * weight, weight);
        }
        if keep != Keep::Totals {
            self.hold([(time, value)].into_iter());
        }
    }

    /// Adds some readings to the totals alone.
    pub(crate) fn count(
        &mut self,
        samples: u64,
        range: RangeInclusive<f64>,
        weighted_sum: f64,
        weight: f64,
    ) {
        self.samples += samples;
        self.min = self.min.min(*range.start());
        self.max = self.max.max(*range.end());
        self.weighted_sum += weighted_sum;
        self.weight += weight;
    }

    /// Keeps times and values, and leaves the totals alone.
    pub(crate) fn hold(&mut self, readings: impl ExactSizeIterator<Item = (f64, f64)>) {
        self.times.reserve(readings.len());
        self.values.reserve(readings.len());
        for (time, value) in readings {
            if time.is_finite() {
                self.times.push(time);
                self.values
                    .push(if value.is_finite() { value } else { f64::NAN });
            } else if value.is_finite() {
                self.untimed.push(value);
            }
        }
    }

    /// Puts the readings in time order and indexes them, once all have been added.
    fn finish(&mut self) {
        if !self.times.is_sorted() {
            let mut readings: Vec<_> = self.times.drain(..).zip(self.values.drain(..)).collect();
            readings.sort_by(|a, b| a.0.total_cmp(&b.0));
            (self.times, self.values) = readings.into_iter().unzip();
        }
        self.index = Index::of(&self.times, &self.values);
    }

    /// Appends a later series' totals and readings, each times a `factor` above 0, with a gap between the two.
    pub(crate) fn absorb(&mut self, later: &Self, factor: f64) {
        self.count(
            later.samples,
            later.min * factor..=later.max * factor,
            later.weighted_sum * factor,
            later.weight,
        );
        let gap = self
            .times
            .last()
            .zip(later.times.first())
            .map(|(last, &next)| (last.midpoint(next), f64::NAN));
        self.hold(gap.into_iter());
        self.hold(
            later
                .times
                .iter()
                .zip(&later.values)
                .map(|(&time, value)| (time, value * factor)),
        );
    }

    /// What it measures, and where.
    pub fn key(&self) -> &SeriesKey {
        &self.key
    }

    /// When each reading was taken, in seconds since 1970, in order.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// The readings. NaN marks a gap.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub(crate) fn untimed(&self) -> &[f64] {
        &self.untimed
    }

    /// The time and value of the reading nearest to `time`, for a cursor. None in a gap, or further than `reach`
    /// seconds from every reading where no line is drawn.
    pub fn reading_near(&self, time: f64, reach: f64) -> Option<(f64, f64)> {
        let after = self.times.partition_point(|&other| other < time);
        let on_line =
            (1..self.times.len()).contains(&after) && !self.index.is_broken(after - 1, after);
        let distance = |at: &usize| (self.times[*at] - time).abs();
        (after.saturating_sub(1)..self.times.len().min(after + 1))
            .filter(|at| !self.values[*at].is_nan() && (on_line || distance(at) <= reach))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .map(|at| (self.times[at], self.values[at]))
    }

    pub(crate) fn summary(&self) -> SeriesSummary {
        let known = |value: f64| value.is_finite().then_some(value);
        // Rounding can put the mean of equal readings a hair outside them.
        let mean =
            known(self.weighted_sum / self.weight).map(|mean| mean.max(self.min).min(self.max));
        SeriesSummary {
            key: self.key.clone(),
            samples: self.samples,
            min: known(self.min),
            mean,
            max: known(self.max),
        }
    }
}

/// A series in four figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SeriesSummary {
    /// What it measures, and where.
    #[serde(flatten)]
    pub key: SeriesKey,
    /// How many readings it has, gaps left out.
    pub samples: u64,
    /// The least reading.
    pub min: Option<f64>,
    /// The mean of the readings.
    pub mean: Option<f64>,
    /// The greatest reading.
    pub max: Option<f64>,
}

/// Every series of a run, recorded or imported, one for each key, in the order of the summary's `series`.
pub fn of_run(run: &Run, options: &Options) -> Vec<Series> {
    let mut all = recording::series(run, &options.model);
    all.extend(metrics::series(run, Keep::Readings));
    all.iter_mut().for_each(Series::finish);
    all
}

/// From the first reading of any of these series to the last; none if they hold no reading.
pub fn span<'a>(series: impl IntoIterator<Item = &'a Series>) -> Option<RangeInclusive<f64>> {
    let ends = series
        .into_iter()
        .filter_map(|series| Some((*series.times.first()?, *series.times.last()?)));
    ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .map(|(first, last)| first..=last)
}

/// The summary's `series`.
pub(crate) fn summarise(run: &Run, options: &Options) -> Vec<SeriesSummary> {
    recording::series(run, &options.model)
        .iter()
        .chain(&metrics::series(run, Keep::Totals))
        .map(Series::summary)
        .collect()
}
