//! One layout, with what it would take.

use serde::Serialize;

use super::curve::Estimate;
use super::model::Model;
use super::observed::Observed;
use crate::analysis::summary::{DAYS_IN_YEAR, sypd};
use crate::prelude::*;

/// A layout and its time.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Plan {
    /// The components that take any time, longest first in the last run.
    pub components: Vec<Allotment>,
    /// The run loop as a whole.
    pub predicted: Prediction,
}

/// The ranks that one component is given.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Allotment {
    /// Its class, such as `ATM`.
    pub name: String,
    /// How many ranks it has.
    pub ranks: u32,
    /// The lowest of them.
    pub first_rank: u32,
    /// Its slowest rank's time; none if it was only ever seen to wait.
    pub seconds: Option<f64>,
    /// The counts that were run, fewest first.
    pub measured_at: Vec<u32>,
    /// `ranks` lies outside those.
    pub extrapolated: bool,
    /// Its timer runs while it waits for others, so it is given no more ranks.
    pub waits: bool,
    /// The time of the components that run before it.
    #[serde(skip)]
    pub(crate) start: f64,
}

/// What a layout takes, without start-up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Prediction {
    /// Its cores, in whole nodes where their size is known.
    pub cores: u32,
    /// The run loop's time.
    pub seconds: f64,
    /// The least that is plausible.
    pub low: f64,
    /// The most that is plausible.
    pub high: f64,
    /// Simulated years for each day of running.
    pub sypd: Option<f64>,
    /// Core-hours for each simulated year.
    pub chsy: Option<f64>,
}

impl Prediction {
    fn new(cores: u32, time: Estimate, is_per_day: bool) -> Self {
        let core_hours = f64::from(cores) * time.middle / 3600.0;
        Self {
            cores,
            seconds: time.middle,
            low: time.low,
            high: time.high,
            sypd: sypd(1.0, time.middle).filter(|_| is_per_day),
            chsy: is_per_day.then_some(core_hours * DAYS_IN_YEAR),
        }
    }

    /// The least and the most SYPD that are plausible.
    pub fn sypd_range(&self) -> Option<[f64; 2]> {
        let years_a_day = self.sypd? * self.seconds;
        Some([years_a_day / self.high, years_a_day / self.low])
    }

    /// Its cores times its time.
    pub fn core_hours(&self) -> f64 {
        f64::from(self.cores) * self.seconds / 3600.0
    }
}

impl Plan {
    pub(super) fn new(model: &Model, last: &Observed, counts: &[u32]) -> Self {
        let times = Vec::from_iter(model.times(counts).iter().map(|time| time.middle));
        Self::with_times(model, last, counts, &times)
    }

    /// The last run's counts keep their places and their cores.
    fn with_times(model: &Model, last: &Observed, counts: &[u32], times: &[f64]) -> Self {
        let places = model.arrangement.places(counts, times);
        let is_present = counts == model.present;
        let mut components = Vec::new();
        for (index, part) in model.parts.iter().enumerate() {
            let (ranks, (first_rank, start)) = (counts[index], places[index]);
            let as_run = last.coupling.components[index].place.filter(|_| is_present);
            let measured_at = part.measured_at();
            components.push(Allotment {
                name: part.name.clone(),
                ranks,
                first_rank: as_run.map_or(first_rank, |place| place.offset),
                seconds: Some(times[index]).filter(|&time| time > 0.0),
                extrapolated: measured_at.first() > Some(&ranks)
                    || measured_at.last() < Some(&ranks),
                measured_at,
                waits: part.waits,
                start,
            });
        }
        let cores = last
            .cores
            .filter(|_| is_present)
            .unwrap_or(model.cores(counts));
        Self {
            components,
            predicted: Prediction::new(cores, model.predict(counts), last.days.is_some()),
        }
    }

    /// The last run's layout, with the times that were measured.
    pub(super) fn as_run(model: &Model, last: &Observed) -> Self {
        let mut plan = Self::with_times(model, last, &model.present, &last.times());
        let middle = last.seconds();
        let time = Estimate {
            low: middle,
            middle,
            high: middle,
        };
        plan.predicted = Prediction::new(plan.predicted.cores, time, last.days.is_some());
        plan
    }

    pub(crate) fn counts(&self) -> Vec<u32> {
        self.components.iter().map(|each| each.ranks).collect()
    }

    /// One more than its highest rank.
    pub(crate) fn ranks(&self) -> u32 {
        let ends = self
            .components
            .iter()
            .map(|each| each.first_rank.saturating_add(each.ranks));
        ends.max().unwrap_or(0)
    }

    /// Whether any count lies outside those that were run.
    pub fn is_extrapolated(&self) -> bool {
        self.components.iter().any(|each| each.extrapolated)
    }
}
