//! The few figures that a trend keeps of each run, all on one footing.

use serde::Serialize;

use super::Settings;
use crate::analysis::Error;
use crate::analysis::compare::summaries::{for_run, lengths_differ};
use crate::analysis::compare::{bases, obstacles_to_gating};
use crate::analysis::energy::Energy;
use crate::analysis::energy::Reason;
use crate::analysis::members::Members;
use crate::analysis::summary::{Figures, Options, Source};
use crate::model::Warning;
use crate::model::warning::{EnergyBasis, StudyWarning};
use crate::prelude::*;

/// One run of a history.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TrendRun {
    /// Its name.
    pub name: String,
    /// When it started, as in RFC 3339. There is no offset where its file has none.
    pub started: Option<String>,
    /// Its time; that for a simulated day, if the runs' lengths differ. None if it is left out.
    pub seconds: Option<f64>,
    /// The cores that it had.
    pub cores: Option<u32>,
    /// How many segments were added up.
    pub segments: usize,
    /// The model time that it covered.
    pub simulated_days: Option<f64>,
    /// Simulated years for each day of running.
    pub sypd: Option<f64>,
    /// Core-hours for each simulated year.
    pub chsy: Option<f64>,
    /// Its energy, on the same footing as `seconds`, if that was found in the same way as the latest run's.
    pub joules: Option<f64>,
    /// Why it is left out.
    pub left_out: Option<LeftOut>,
}

/// Why a run has no part in a trend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LeftOut {
    /// It failed, or is incomplete.
    Failed,
    /// Nothing gives its time, or it lacks the region that was named.
    NoTime,
    /// Its time is not from the source that the others' is from.
    OtherSource,
    /// The others' simulated lengths differ, and its own is not known.
    UnknownLength,
}

/// A run with what is needed to set it beside the others.
#[derive(Default)]
pub(super) struct Point {
    pub run: TrendRun,
    /// Its index among the members.
    pub member: usize,
    pub seconds_from: Option<Source>,
    pub energy: Option<EnergyPoint>,
    warnings: Vec<Warning>,
    /// The region that was named is not in it.
    pub error: Option<Error>,
    started: Option<f64>,
}

/// A run's energy by component, in the order of `Components::labelled`.
pub(super) struct EnergyPoint {
    pub total: f64,
    pub joules: [Option<f64>; 4],
    pub bases: [EnergyBasis; 4],
    pub models: [Vec<Reason>; 4],
    pub can_be_gated: [bool; 4],
    pub is_measured: bool,
}

/// The runs in order, and whether their figures are for a simulated day.
pub(super) fn measure(
    members: &Members<'_>,
    options: &Options,
    settings: &Settings,
    warnings: &mut Vec<Warning>,
) -> (Vec<Point>, bool) {
    let mut points = from_one_source(members, options, settings);
    if points.iter().all(|point| point.started.is_some()) {
        points.sort_by_cached_key(|point| point.started.map(|seconds| (seconds * 1e3) as i64));
    }
    let counted = points.iter().filter(|point| point.run.left_out.is_none());
    let days: Vec<_> = counted.map(|point| point.run.simulated_days).collect();
    let per_simulated_day = lengths_differ(&days);
    for point in &mut points {
        let run = &mut point.run;
        if per_simulated_day && run.simulated_days.is_none() {
            run.left_out.get_or_insert(LeftOut::UnknownLength);
        }
        if run.left_out.is_some() {
            (run.seconds, run.sypd, run.chsy, point.energy) = (None, None, None, None);
        }
        let days = run
            .simulated_days
            .filter(|_| per_simulated_day)
            .unwrap_or(1.0);
        let energies = point
            .energy
            .iter_mut()
            .flat_map(|energy| &mut energy.joules);
        for amount in energies.chain([&mut run.seconds]).flatten() {
            *amount /= days;
        }
        for warning in point.warnings.drain(..) {
            let (run, warning) = (run.name.clone(), Box::new(warning));
            warnings.push(StudyWarning::OfRun { run, warning }.into());
        }
    }
    (points, per_simulated_day)
}

/// Timers leave out different parts of a job, so a change of source would look like a step. All times are therefore
/// from the source that most runs have.
fn from_one_source(members: &Members<'_>, options: &Options, settings: &Settings) -> Vec<Point> {
    let all_with = |options: &Options| -> Vec<_> {
        let indices = 0..members.count();
        indices
            .map(|index| point(members, index, options, settings))
            .collect()
    };
    let mut points = all_with(options);
    let mut sources = Vec::new();
    for source in points.iter().rev().filter_map(|point| point.seconds_from) {
        if !sources.contains(&source) {
            sources.push(source);
        }
    }
    if sources.len() < 2 {
        return points;
    }
    let mut most = 0;
    for source in sources {
        let mut tried = all_with(&options.with_time_from(source));
        for point in tried
            .iter_mut()
            .filter(|point| point.seconds_from != Some(source))
        {
            point.run.left_out.get_or_insert(LeftOut::OtherSource);
            point.seconds_from = None;
        }
        let counted = tried
            .iter()
            .filter(|point| point.run.left_out.is_none())
            .count();
        if counted > most {
            (most, points) = (counted, tried);
        }
    }
    points
}

fn point(members: &Members<'_>, member: usize, options: &Options, settings: &Settings) -> Point {
    let run = members.get(member);
    let mut options = options.clone();
    options.cores = for_run(&settings.cores, member).or(options.cores);
    options.simulated_days = for_run(&settings.simulated_days, member).or(options.simulated_days);
    let identity = run.identity();
    let mut point = Point {
        member,
        started: identity.started,
        ..Point::default()
    };
    point.run.name.clone_from(&run.name);
    point.run.started = crate::analysis::summary::IdentitySummary::from(identity).started;
    point.run.segments = run.segments.len();
    let figures = match Figures::of(&run, &options, &mut point.warnings) {
        Ok(figures) => figures,
        Err(error) => {
            point.run.left_out = Some(LeftOut::NoTime);
            point.error = Some(error);
            return point;
        }
    };
    let throughput = figures.throughput.as_ref();
    point.run.seconds = figures
        .run
        .seconds
        .filter(|seconds| seconds.is_normal() && *seconds > 0.0);
    point.run.cores = figures.run.cores;
    point.run.simulated_days = figures.run.simulated_days();
    point.run.sypd = throughput.map(|throughput| throughput.sypd);
    point.run.chsy = throughput.and_then(|throughput| throughput.chsy);
    if !figures.run.succeeded() {
        point.run.left_out = Some(LeftOut::Failed);
    } else if point.run.seconds.is_none() {
        point.run.left_out = Some(LeftOut::NoTime);
    } else {
        point.seconds_from = figures.run.seconds_from;
    }
    let energy = figures
        .energy
        .as_ref()
        .filter(|energy| energy.has_every_segment);
    point.energy = energy.and_then(|energy| energy_point(energy, options.timing_region()));
    point
}

/// The energy of the run, or of the window that was named. A region of a table has none.
fn energy_point(energy: &Energy, region: Option<&str>) -> Option<EnergyPoint> {
    let joules = match region {
        Some(name) => {
            let window = energy.windows.iter().find(|window| window.name == name)?;
            window.components.labelled().map(|(_, joules)| *joules)
        }
        None => energy.components.labelled().map(|(_, each)| each.joules),
    };
    let of_components = joules.into_iter().flatten().reduce(|a, b| a + b);
    Some(EnergyPoint {
        total: of_components.or(energy.joules.filter(|_| region.is_none()))?,
        joules,
        bases: bases(energy),
        models: energy.components.models(),
        can_be_gated: obstacles_to_gating(energy).map(|obstacle| obstacle.is_none()),
        is_measured: energy.measured_joules > Some(0.0),
    })
}
