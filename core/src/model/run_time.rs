//! What one table says of how long its run took.

use super::format::{Segments, TimeFrom, Total};
use super::{Profile, Region};

impl Profile {
    /// The time that its rows are parts of, by `figure` of each row. It is never simply the largest row, which is
    /// often start-up.
    pub(crate) fn total_seconds(
        &self,
        figure: fn(&Region) -> Option<f64>,
        run_seconds: Option<f64>,
    ) -> Option<f64> {
        match self.format.spec().total {
            Total::TopLevelRows => {
                let top_level = self.regions.iter().filter(|region| region.depth == 0);
                top_level.map(figure).sum()
            }
            Total::Row(name) => self
                .regions
                .iter()
                .find(|row| row.depth == 0 && row.name == name)
                .and_then(figure),
            Total::Stated => self.facts.seconds,
            Total::RunTime => run_seconds,
            Total::Unknown => None,
        }
    }

    /// The run's time.
    pub(crate) fn run_seconds(&self) -> Option<f64> {
        match self.format.timer().filter(|_| !self.facts.is_aside)?.from {
            TimeFrom::Total => self.total_seconds(Region::slowest, None),
            TimeFrom::Stated => self.facts.seconds,
            TimeFrom::Row(names) => self.slowest_in(names),
        }
    }

    /// The time that the program took to start up.
    pub(crate) fn start_up_seconds(&self) -> Option<f64> {
        (self.format.timer()?.start_up)(self)
    }

    /// The run's time with start-up, which is what tables of different kinds can agree on.
    pub(crate) fn whole_seconds(&self) -> Option<f64> {
        let seconds = self.run_seconds()?;
        if self.format.timer()?.includes_start_up {
            Some(seconds)
        } else {
            Some(seconds + self.start_up_seconds().unwrap_or(0.0))
        }
    }

    /// Whether it reports a job that has neither a time nor a status yet.
    pub(crate) fn has_not_ended(&self) -> bool {
        self.format.spec().segments == Segments::Attempt
            && self.facts.seconds.is_none()
            && self.facts.exit_status.is_none()
            && self.total_seconds(Region::slowest, None).is_none()
    }

    /// Whether it is a scheduler's record of a job.
    pub(crate) fn is_allocation(&self) -> bool {
        self.format.is_of_allocation()
    }

    /// When its job started, in seconds since 1970.
    pub(crate) fn started(&self) -> Option<f64> {
        let identity = &self.facts.identity;
        identity
            .started
            .or_else(|| Some(identity.ended? - self.whole_seconds()?))
    }

    /// The slowest rank's time in the first of these regions that it has.
    pub(crate) fn slowest_in(&self, names: &[&str]) -> Option<f64> {
        names.iter().find_map(|name| self.region(name)?.slowest())
    }
}
