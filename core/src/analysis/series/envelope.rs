//! Many series as one line with a band around it, from the downsampler's buckets.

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
/// There is a gap wherever all of them have one, however short.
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
            // A series with fewer readings than buckets still counts in each that its line crosses.
            let crossing = || {
                series
                    .reading_near(own.time(bucket as f64 + 0.5), 0.0)
                    .map(|(_, value)| value)
            };
            let readings = series.values[range.clone()]
                .iter()
                .copied()
                .filter(|value| !value.is_nan());
            let (mut count, mut sum) = (0.0, 0.0);
            for value in readings.chain(range.is_empty().then(crossing).flatten()) {
                count += 1.0;
                sum += value;
                tally.least = tally.least.min(value);
                tally.greatest = tally.greatest.max(value);
            }
            if count > 0.0 {
                tally.series += 1;
                tally.sum += sum / count;
                let is_broken = series
                    .index
                    .is_broken(range.start.saturating_sub(1), range.end.saturating_sub(1));
                tally.broken += u32::from(is_broken);
            }
        }
    }
    let mut bands = Vec::new();
    for (
        bucket,
        Tally {
            series,
            broken,
            least,
            sum,
            greatest,
        },
    ) in tallies.into_iter().enumerate()
    {
        let (start, middle) = (axis.time(bucket as f64), axis.time(bucket as f64 + 0.5));
        let band = Band {
            time: middle,
            least,
            mean: sum / f64::from(series),
            greatest,
        };
        if series > 0 && broken == series {
            // A bucket between two gaps needs two points to be seen.
            bands.push(Band {
                time: start,
                least: f64::NAN,
                mean: f64::NAN,
                greatest: f64::NAN,
            });
            bands.push(Band {
                time: start,
                ..band
            });
        }
        bands.push(band);
    }
    bands
}
