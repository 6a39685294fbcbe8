//! Energy over a history of runs. As in a comparison, only what sensors measured of the job alone may fail a gate.

use serde::Serialize;

use super::Course;
use super::points::{EnergyPoint, Point};
use crate::analysis::compare::Verdict;
use crate::analysis::energy::Components;
use crate::model::Warning;
use crate::model::warning::{EnergyBasis, StudyWarning};
use crate::prelude::*;

/// What the runs' energy did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct EnergyTrend {
    /// That of the runs' `joules`.
    #[serde(flatten)]
    pub course: Course,
    /// Part of it is from a model.
    pub modelled: bool,
    /// Part of it is from sensors.
    #[serde(skip)]
    pub measured: bool,
    /// The components that a gate checks.
    pub gated: Vec<&'static str>,
    /// Their latest level over their first, less 1.
    pub gated_change: Option<f64>,
    /// What the gate made of them; none if there is no gate, or there are no such components.
    pub verdict: Option<Verdict>,
}

/// Gives each run its `joules`. The latest run with energy decides which components there are and which are gated.
pub(super) fn follow(
    points: &mut [Point],
    fail_over: Option<f64>,
    warnings: &mut Vec<Warning>,
) -> Option<EnergyTrend> {
    let latest = points
        .iter()
        .rev()
        .find_map(|point| point.energy.as_ref())?;
    let last_counted = points.iter().rfind(|point| point.run.left_out.is_none())?;
    let is_latest = last_counted.energy.is_some();
    let (bases, measured) = (latest.bases, latest.is_measured);
    let models = latest.models.clone();
    let places: Vec<_> = (0..bases.len())
        .filter(|&place| latest.can_be_gated[place])
        .collect();
    let gated_sum = |energy: &EnergyPoint| {
        let own = |&place: &usize| energy.joules[place].filter(|_| energy.can_be_gated[place]);
        places.iter().map(own).sum::<Option<f64>>()
    };
    let mut totals = Vec::new();
    let mut gated = Vec::new();
    let mut unlike = Vec::new();
    for Point { run, energy, .. } in points {
        let alike = energy
            .as_ref()
            .filter(|energy| energy.bases == bases && energy.models == models);
        run.joules = alike.map(|energy| energy.total);
        if alike.is_none() && run.left_out.is_none() {
            unlike.push(run.name.clone());
        }
        totals.push(run.joules);
        gated.push(energy.as_ref().and_then(gated_sum));
    }
    if !unlike.is_empty() {
        warnings.push(StudyWarning::EnergyLeftOut(unlike).into());
    }
    let gated_course = Course::of(&gated);
    let can_be_gated = gated_course.change.is_some() && is_latest;
    let names = Components::<()>::default()
        .labelled()
        .map(|(name, ())| name);
    Some(EnergyTrend {
        course: Course::of(&totals),
        modelled: bases.contains(&EnergyBasis::Modelled),
        measured,
        gated: places
            .iter()
            .filter(|_| can_be_gated)
            .map(|&place| names[place])
            .collect(),
        gated_change: gated_course.change,
        verdict: fail_over
            .filter(|_| can_be_gated)
            .map(|threshold| gated_course.judge(&gated, threshold)),
    })
}
