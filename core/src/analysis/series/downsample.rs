//! Fewer points for a plot. Each bucket keeps its least and its greatest reading, so that no spike is lost.

use core::ops::{Range, RangeInclusive};

use super::Series;
use crate::prelude::*;

/// Far more than any screen or page has columns.
const MAX_BUCKETS: usize = 1 << 16;

/// Equal parts of a span of time.
#[derive(Clone, Copy)]
pub(super) struct Buckets {
    start: f64,
    end: f64,
    pub count: usize,
}

impl Buckets {
    pub(super) fn new(span: RangeInclusive<f64>, count: usize) -> Option<Self> {
        let (start, end) = span.into_inner();
        (start <= end && (end - start).is_finite()).then(|| Self {
            start,
            end,
            count: count.clamp(1, MAX_BUCKETS),
        })
    }

    /// The time that lies `position` buckets from the start.
    pub(super) fn time(self, position: f64) -> f64 {
        self.start + (self.end - self.start) * (position / self.count as f64)
    }

    /// For each bucket, the positions of its readings.
    pub(super) fn ranges(self, series: &Series) -> impl Iterator<Item = Range<usize>> {
        let times = &series.times[..series.times.partition_point(|&time| time <= self.end)];
        let mut from = times.partition_point(|&time| time < self.start);
        (1..=self.count).map(move |next| {
            let edge = if next == self.count {
                f64::INFINITY
            } else {
                self.time(next as f64)
            };
            let range = from..from + times[from..].partition_point(|&time| time < edge);
            from = range.end;
            range
        })
    }

    /// For each bucket, the positions of its extreme readings, the earlier first.
    fn extremes(self, series: &Series) -> impl Iterator<Item = Option<(usize, usize)>> {
        self.ranges(series)
            .map(|range| series.index.extremes(&series.values, range))
    }
}

/// The least and the greatest reading of each of `buckets` equal parts of `span`, in time order, as times and values.
///
/// Wherever an unknown reading or a long silence lies between two of them, a point with the value NaN stands between
/// them. A reading with a gap on both sides makes no line, so draw it as a dot.
pub fn downsample(
    series: &Series,
    span: RangeInclusive<f64>,
    buckets: usize,
) -> (Vec<f64>, Vec<f64>) {
    let extremes = Buckets::new(span, buckets)
        .into_iter()
        .flat_map(|buckets| buckets.extremes(series));
    let (mut times, mut values) = (Vec::new(), Vec::new());
    let mut previous = None;
    for at in extremes.flatten().flat_map(<[usize; 2]>::from) {
        if previous == Some(at) {
            continue;
        }
        if let Some(before) = previous
            && series.index.is_broken(before, at)
        {
            times.push(series.times[before].midpoint(series.times[at]));
            values.push(f64::NAN);
        }
        times.push(series.times[at]);
        values.push(series.values[at]);
        previous = Some(at);
    }
    (times, values)
}

/// Several series downsampled to the same times, as charts with one shared axis need them.
///
/// Returns the times, three for each bucket, and each series' values at them. A bucket's first two hold its extremes
/// in time order; other places lie on the line between readings, or are NaN in a gap. The values are for drawing:
/// [`Series::reading_near`] gives the reading under a cursor.
pub fn on_one_axis(
    series: &[&Series],
    span: RangeInclusive<f64>,
    buckets: usize,
) -> (Vec<f64>, Vec<Vec<f64>>) {
    let Some(buckets) = Buckets::new(span, buckets) else {
        return (Vec::new(), vec![Vec::new(); series.len()]);
    };
    let times: Vec<_> = (0..buckets.count * 3)
        .map(|place| buckets.time((place as f64 + 0.5) / 3.0))
        .collect();
    let columns = series
        .iter()
        .map(|series| column(series, buckets, &times))
        .collect();
    (times, columns)
}

fn column(series: &Series, buckets: Buckets, times: &[f64]) -> Vec<f64> {
    let mut column = vec![f64::NAN; times.len()];
    // The readings just outside the span carry the line to the chart's edges.
    let mut previous = series
        .times
        .partition_point(|&time| time < buckets.start)
        .checked_sub(1);
    let beyond = Some(series.times.partition_point(|&time| time <= buckets.end))
        .filter(|&at| at < series.times.len());
    let mut filled = 0;
    let mut join = |column: &mut [f64], place: usize, (first, last): (usize, usize)| {
        if let Some(before) = previous.filter(|&before| !series.index.is_broken(before, first)) {
            let (start, length) = (
                series.times[before],
                series.times[first] - series.times[before],
            );
            let (from, to) = (series.values[before], series.values[first]);
            for (value, time) in column[filled..place].iter_mut().zip(&times[filled..]) {
                *value = from + (to - from) * ((time - start) / length).clamp(0.0, 1.0);
            }
        }
        previous = Some(last);
        filled = place + 2;
    };
    for (bucket, extremes) in buckets.extremes(series).enumerate() {
        let Some((first, last)) = extremes else {
            continue;
        };
        join(&mut column, bucket * 3, (first, last));
        column[bucket * 3] = series.values[first];
        column[bucket * 3 + 1] = series.values[last];
    }
    if let Some(at) = beyond {
        join(&mut column, times.len(), (at, at));
    }
    column
}
