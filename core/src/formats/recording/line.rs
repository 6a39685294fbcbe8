//! The points of one channel's series.

use super::track::TrackBuilder;
use crate::model::recording::{Kind, Knot};

/// A counter's rate is taken over this many of its updates. Over fewer, one update more or less would be a large error.
const UPDATES_IN_POINT: i64 = 10;
/// The reading at a job's end can follow a sample so closely that a rate between them is only noise.
pub(super) const CLOSE_US: i64 = 20_000;

/// What a channel gives at one sample.
#[derive(Clone, Copy, Debug)]
pub(super) enum Point {
    /// A value in base units, and the seconds that it stands for.
    Value(f64, f64),
    /// Nothing yet: a later point will span this sample.
    Later,
    /// Nothing is known of this sample.
    Unknown,
}

/// Turns one track into points.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Line {
    /// The totals at its last point.
    anchor: Option<Knot>,
}

impl Line {
    /// The point for the row that `track` has just read, `row_seconds` after the sample before it. `end` is the time
    /// of the last sample, once that is known.
    pub(super) fn advance(
        &mut self,
        track: &TrackBuilder,
        row_seconds: f64,
        end: Option<i64>,
    ) -> Point {
        let Some(now) = track.latest.filter(|_| track.misses == 0) else {
            return Point::Unknown;
        };
        let channel = track.channel();
        if matches!(channel.quantity.kind(), Kind::Level | Kind::Power) {
            let seconds = match self.anchor.replace(now) {
                Some(before) => (now.time - before.time).max(1) as f64 / 1e6,
                None => row_seconds,
            };
            return Point::Value(now.raw.unwrap_or(0) as f64 / channel.scale(), seconds);
        }
        let Some(before) = self.anchor else {
            self.anchor = Some(now);
            return Point::Unknown;
        };
        let step = now.sums.since(before.sums);
        let microseconds = now.time - before.time;
        let is_covered = microseconds > 0 && step.covered >= microseconds as f64;
        if is_covered
            && end != Some(now.time)
            && let Some(energy) = &channel.energy
        {
            let shortest = UPDATES_IN_POINT * energy.update_us as i64;
            let leaves_too_little =
                end.is_some_and(|end| end - now.time < (shortest / 2).max(CLOSE_US));
            // A tenth is allowed for the sampler's own jitter.
            if step.total == 0.0 || microseconds < shortest * 9 / 10 || leaves_too_little {
                return Point::Later;
            }
        }
        self.anchor = Some(now);
        let lags_at_the_end = channel.energy.is_some() && step.total == 0.0;
        if !is_covered || lags_at_the_end {
            return Point::Unknown;
        }
        let seconds = microseconds as f64 / 1e6;
        Point::Value(step.total.max(0.0) / channel.scale() / seconds, seconds)
    }
}
