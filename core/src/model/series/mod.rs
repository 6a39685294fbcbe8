//! Readings of one quantity over time.

mod index;

use core::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use self::index::Index;
use super::Keep;
use crate::prelude::*;

/// Two steps adjoin if what lies between them is less than this part of the later, and these seconds.
const STEP_SLACK: f64 = 0.01;
const ROUNDING_SECONDS: f64 = 1e-5;

/// What a series measures, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    pub(crate) key: SeriesKey,
    pub(crate) samples: u64,
    pub(crate) min: f64,
    pub(crate) max: f64,
    pub(crate) weighted_sum: f64,
    pub(crate) weight: f64,
    pub(crate) times: Vec<f64>,
    pub(crate) values: Vec<f64>,
    /// For a recorded rate, the seconds before each reading's time that it is the mean of.
    lengths: Vec<f32>,
    /// Each reading is there twice, at the start and at the end of its interval.
    is_stepped: bool,
    /// Imported readings whose time is NULL. They count in the totals, but have no place in a plot.
    untimed: Vec<f64>,
    pub(crate) index: Index,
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
            lengths: Vec::new(),
            is_stepped: false,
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
        if keep.has_series() {
            self.hold([(time, value)].into_iter());
        }
    }

    /// Like [`push`](Self::push), for the mean of the `seconds` up to `time`.
    pub(crate) fn push_rate(&mut self, time: f64, value: f64, seconds: f64, keep: Keep) {
        self.push(time, value, seconds, keep);
        self.lengths.resize(self.times.len(), seconds as f32);
    }

    /// A rate as the outline of its steps, so that the area under a line through them is the amount. None for a level.
    pub(crate) fn steps(&self) -> Option<Self> {
        if self.lengths.is_empty() {
            return None;
        }
        let mut points = Vec::with_capacity(self.times.len() * 2);
        let mut last_end = None;
        for ((&end, &value), &length) in self.times.iter().zip(&self.values).zip(&self.lengths) {
            if value.is_nan() {
                continue;
            }
            let mut start = end - f64::from(length);
            match last_end {
                Some(last) if start < last + f64::from(length) * STEP_SLACK + ROUNDING_SECONDS => {
                    start = last
                }
                Some(last) => points.push((start.midpoint(last), f64::NAN)),
                None => {}
            }
            points.extend([(start, value), (end, value)]);
            last_end = Some(end);
        }
        let mut stepped = Self::new(self.key.clone());
        stepped.count(
            self.samples,
            self.min..=self.max,
            self.weighted_sum,
            self.weight,
        );
        stepped.hold(points.into_iter());
        stepped.is_stepped = true;
        Some(stepped)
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
    pub(crate) fn finish(&mut self) {
        if !self.times.is_sorted() {
            let mut readings: Vec<_> = self.times.drain(..).zip(self.values.drain(..)).collect();
            readings.sort_by(|a, b| a.0.total_cmp(&b.0));
            (self.times, self.values) = readings.into_iter().unzip();
        }
        self.index = Index::of(&self.times, &self.values, !self.is_stepped);
    }

    /// Appends a later series' totals and readings, each times a `factor` above 0, with a gap between the two.
    pub(crate) fn absorb(&mut self, later: &Self, factor: f64) {
        self.count(
            later.samples,
            later.min * factor..=later.max * factor,
            later.weighted_sum * factor,
            later.weight,
        );
        self.is_stepped |= later.is_stepped;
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

    /// Whether it is a rate in the form of [`steps`](Self::steps).
    pub(crate) fn is_stepped(&self) -> bool {
        self.is_stepped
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
}
