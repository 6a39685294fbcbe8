//! When to sample.

use std::time::Duration;

use crate::Job;
use crate::clock::SECOND;

/// The steps of the automatic interval, in milliseconds. With the last, 48 hours come to about 17,000 samples.
const STEPS: [u64; 8] = [100, 200, 500, 1000, 2000, 5000, 10_000, 20_000];
/// A step is taken when the run has lasted this many of it.
const STEPS_IN_RUN: u64 = 1000;

/// Why a row is read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Occasion {
    Sample,
    /// The first sample or the last.
    Edge,
    Mark,
    /// To see a counter's wrap.
    Poll,
}

impl Occasion {
    pub(crate) fn is_sample(self) -> bool {
        matches!(self, Self::Sample | Self::Edge)
    }

    /// Whether a figure rests on this very row, so that it must have the job's own use too.
    pub(crate) fn is_needed(self) -> bool {
        matches!(self, Self::Edge | Self::Mark)
    }
}

/// Times are microseconds of the recording.
pub(crate) struct Schedule {
    fixed: Option<u64>,
    pub due: u64,
}

impl Schedule {
    /// Regions are told apart by the readings, so a traced job keeps to the first step.
    pub(crate) fn of(job: &Job) -> Self {
        let first_step = Duration::from_millis(STEPS[0]);
        Self::new(job.interval.or(job.trace.then_some(first_step)))
    }

    pub(crate) fn new(interval: Option<Duration>) -> Self {
        let microseconds = |interval: Duration| {
            interval
                .as_micros()
                .clamp(1, u128::from(u32::MAX) * u128::from(SECOND)) as u64
        };
        Self {
            fixed: interval.map(microseconds),
            due: 0,
        }
    }

    fn interval(&self, now: u64) -> u64 {
        let reached = STEPS
            .into_iter()
            .rev()
            .find(|step| step * 1000 * STEPS_IN_RUN <= now);
        self.fixed.unwrap_or(reached.unwrap_or(STEPS[0]) * 1000)
    }

    /// A sample was taken. Counting from when it was due keeps its cost from becoming drift; those missed are skipped.
    pub(crate) fn advance(&mut self, now: u64) {
        let interval = self.interval(now);
        let is_on_time = self.due > 0 && (self.due..self.due + interval / 2).contains(&now);
        self.due = if is_on_time { self.due } else { now } + interval;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_days_begin_at_ten_samples_a_second_and_end_under_twenty_thousand() {
        let mut schedule = Schedule::new(None);
        let times = std::iter::repeat_with(|| {
            schedule.advance(schedule.due + 700);
            schedule.due
        });
        let times: Vec<_> = times
            .take_while(|&time| time < 48 * 3600 * SECOND)
            .collect();
        assert_eq!(times[1000] - times[0], 100 * SECOND);
        assert!((10_000..20_000).contains(&times.len()), "{}", times.len());
    }
}
