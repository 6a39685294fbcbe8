//! Many series as one line with a band around it, from the downsampler's buckets.

use core::ops::Range;

use super::Series;
use super::downsample::Buckets;
use crate::prelude::*;

/// What some series read around one time. In a gap the three figures are NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Band {
    /// Seconds from each series' origin.
    pub time: f64,
    /// The least reading of any series.
    pub least: f64,
    /// The mean of the series' means.
    pub mean: f64,
    /// The greatest reading of any series.
    pub greatest: f64,
}

#[derive(Clone, Copy)]
struct Tally {
    series: u32,
    /// How many of them have a gap on the way to this bucket's last reading.
    broken: u32,
    least: f64,
    sum: f64,
    greatest: f64,
}

/// The mean and the range of some series, in `buckets` equal parts of the `seconds` that follow each one's origin.
///
/// There is a gap wherever all of them have one, however short. Steps give steps with the same area under them.
pub fn envelope(members: &[(&Series, f64)], seconds: f64, buckets: usize) -> Vec<Band> {
    let Some(axis) = Buckets::new(0.0..=seconds, buckets) else {
        return Vec::new();
    };
    let mut tallies = vec![
        Tally {
            series: 0,
            broken: 0,
            least: f64::NAN,
            sum: 0.0,
            greatest: f64::NAN
        };
        axis.count
    ];
    for &(series, origin) in members {
        let Some(own) = Buckets::new(origin..=origin + seconds, buckets) else {
            continue;
        };
        for (bucket, (range, tally)) in own.ranges(series).zip(&mut tallies).enumerate() {
            let (from, to) = (own.time(bucket as f64), own.time(bucket as f64 + 1.0));
            let (mut weights, mut sum) = (0.0, 0.0);
            let add = |(value, weight): (f64, f64)| {
                weights += weight;
                sum += value * weight;
                tally.least = tally.least.min(value);
                tally.greatest = tally.greatest.max(value);
            };
            if series.is_stepped() {
                steps(series, range.clone(), from, to).for_each(add);
            } else {
                levels(series, range.clone(), from.midpoint(to)).for_each(add);
            }
            if weights > 0.0 {
                tally.series += 1;
                tally.sum += sum / weights;
                let is_broken = series
                    .index
                    .is_broken(range.start.saturating_sub(1), range.end.saturating_sub(1));
                tally.broken += u32::from(is_broken);
            }
        }
    }
    let are_steps = members.iter().all(|(series, _)| series.is_stepped());
    let mut bands = Vec::new();
    for (bucket, tally) in tallies.into_iter().enumerate() {
        let at = |fraction: f64| Band {
            time: axis.time(bucket as f64 + fraction),
            least: tally.least,
            mean: tally.sum / f64::from(tally.series),
            greatest: tally.greatest,
        };
        let follows_gap = tally.series > 0 && tally.broken == tally.series;
        if follows_gap {
            bands.push(Band {
                least: f64::NAN,
                mean: f64::NAN,
                greatest: f64::NAN,
                ..at(0.0)
            });
        }
        if are_steps {
            bands.extend([at(0.0), at(1.0)]);
        } else if follows_gap {
            // A bucket between two gaps needs two points to be seen.
            bands.extend([at(0.0), at(0.5)]);
        } else {
            bands.push(at(0.5));
        }
    }
    bands
}

/// Each step that reaches into a bucket, with its seconds there. `range` is the points in the bucket.
fn steps(
    series: &Series,
    range: Range<usize>,
    from: f64,
    to: f64,
) -> impl Iterator<Item = (f64, f64)> {
    let (times, values) = (&series.times, &series.values);
    (range.start.max(1)..times.len().min(range.end + 1)).filter_map(move |end| {
        let seconds = times[end].min(to) - times[end - 1].max(from);
        let is_step = !values[end - 1].is_nan() && !values[end].is_nan();
        (is_step && seconds > 0.0).then_some((values[end], seconds))
    })
}

/// A bucket's readings, which count equally. A series with none there still counts if its line crosses the bucket.
fn levels(series: &Series, range: Range<usize>, middle: f64) -> impl Iterator<Item = (f64, f64)> {
    let crossing = range.is_empty().then(|| series.reading_near(middle, 0.0));
    let readings = series.values[range].iter().copied();
    readings
        .filter(|value| !value.is_nan())
        .chain(crossing.flatten().map(|(_, value)| value))
        .map(|value| (value, 1.0))
}
