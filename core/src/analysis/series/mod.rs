//! The series of a run: their figures, and fewer points for a plot.

mod downsample;
mod envelope;
mod pool;
#[cfg(test)]
mod tests;

use core::ops::RangeInclusive;

use serde::Serialize;

pub use self::downsample::{downsample, on_one_axis};
pub use self::envelope::{Band, envelope};
pub use self::pool::{Pooled, pooled};
use crate::analysis::metrics;
use crate::analysis::recording;
use crate::analysis::summary::Options;
use crate::model::{Keep, Run};
pub use crate::model::{Series, SeriesKey};
use crate::prelude::*;

impl Series {
    pub(crate) fn summary(&self) -> SeriesSummary {
        let known = |value: f64| value.is_finite().then_some(value);
        // Rounding can put the mean of equal readings a hair outside them.
        let mean =
            known(self.weighted_sum / self.weight).map(|mean| mean.max(self.min).min(self.max));
        SeriesSummary {
            key: self.key().clone(),
            samples: self.samples,
            min: known(self.min),
            mean,
            max: known(self.max),
        }
    }
}

/// A series in four figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    with_imported(run, recording::series(run, &options.model))
}

/// The same for drawing: a recorded rate is flat over the interval that it is the mean of.
pub fn to_draw(run: &Run, options: &Options) -> Vec<Series> {
    with_imported(run, recording::stepped_series(run, &options.model))
}

fn with_imported(run: &Run, mut all: Vec<Series>) -> Vec<Series> {
    all.extend(metrics::series(run, Keep::Readings));
    for series in &mut all {
        series.finish();
    }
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
