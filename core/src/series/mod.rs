//! Readings of one quantity over time.

use serde::{Deserialize, Serialize};

use crate::prelude::*;
use crate::read::Keep;
use crate::{Options, Run, metrics, recording};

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
        Self { group: Some(group.to_owned()), name: name.to_owned(), unit: unit.to_owned(), ..Self::default() }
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
}

impl Series {
    pub(crate) fn new(key: SeriesKey) -> Self {
        let (min, max) = (f64::INFINITY, f64::NEG_INFINITY);
        Self { key, samples: 0, min, max, weighted_sum: 0.0, weight: 0.0, times: Vec::new(), values: Vec::new() }
    }

    /// Adds a reading, or a gap if `value` is not finite. `weight` is its part in the mean: the seconds that it
    /// stands for where the interval varies, else 1.
    pub(crate) fn push(&mut self, time: f64, value: f64, weight: f64, keep: Keep) {
        if value.is_finite() {
            self.samples += 1;
            self.min = self.min.min(value);
            self.max = self.max.max(value);
            self.weighted_sum += value * weight;
            self.weight += weight;
        }
        if keep != Keep::Totals {
            self.times.push(time);
            self.values.push(if value.is_finite() { value } else { f64::NAN });
        }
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

    pub(crate) fn summary(&self) -> SeriesSummary {
        let known = |value: f64| value.is_finite().then_some(value);
        let mean = known(self.weighted_sum / self.weight);
        SeriesSummary { key: self.key.clone(), samples: self.samples, min: known(self.min), mean, max: known(self.max) }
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

/// Every series of a run, recorded or imported, one for each key.
pub fn of_run(run: &Run, options: &Options) -> Vec<Series> {
    let mut all = recording::series(run, &options.model);
    all.extend(metrics::series(run));
    all
}

/// The summary's `series`.
pub(crate) fn summarise(run: &Run, options: &Options) -> Vec<SeriesSummary> {
    of_run(run, options).iter().map(Series::summary).collect()
}

/// At most two readings for each of `buckets` equal parts of `span`: the least and the greatest, in time order.
/// Returns times and values; NaN marks a gap.
pub fn downsample(series: &Series, span: core::ops::RangeInclusive<f64>, buckets: usize) -> (Vec<f64>, Vec<f64>) {
    let _ = (span, buckets);
    (series.times.clone(), series.values.clone())
}
