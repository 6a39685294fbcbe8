//! Series as one line that can be read on a page, however long or many they are.

use super::{Line, Mark, Point};
use crate::analysis::series::{downsample, envelope};
use crate::model::Series;
use crate::prelude::*;

/// Keeps a series' last reading in range despite rounding.
const SLACK_SECONDS: f64 = 1e-3;

/// A line over `seconds`, of series that each come with the time that they count from.
///
/// One series with few readings is drawn as it is. Otherwise each of `columns` equal intervals gets the mean and the
/// range of all the readings in it, so that a single spike stays visible.
pub(super) fn curve(members: &[(&Series, f64)], seconds: f64, columns: usize, mark: Mark) -> Line {
    let mut points = Vec::new();
    if let [(series, origin)] = *members
        && series.times().len() <= columns * if series.is_stepped() { 4 } else { 2 }
    {
        let span = origin..=origin + seconds + SLACK_SECONDS;
        let (times, values) = downsample(series, span, columns * 8);
        for (time, value) in times.into_iter().zip(values) {
            points.push(Point::new(time - origin, Some(value)));
        }
    } else {
        for band in envelope(members, seconds, columns) {
            let mut point = Point::new(band.time, Some(band.mean));
            point.range = point.y.map(|_| [band.least, band.greatest]);
            points.push(point);
        }
    }
    Line { mark, points }
}

pub(super) fn has_band(line: &Line) -> bool {
    let mut ranges = line.points.iter().filter_map(|point| point.range);
    ranges.any(|[least, greatest]| least < greatest)
}
