//! When the time or the energy of a history of runs changed, and whether that fails a gate.

mod causes;
mod course;
mod energy;
mod fit;
mod levels;
mod points;

use serde::{Deserialize, Serialize};

pub use self::course::{Course, Step, StepRegion};
pub use self::energy::EnergyTrend;
use self::points::Point;
pub use self::points::{LeftOut, TrendRun};
use crate::analysis::Error;
use crate::analysis::compare::Verdict;
use crate::analysis::compare::summaries::{check_counts, unlike_segments};
use crate::analysis::members::Members;
use crate::analysis::summary::{Figures, Options, Source};
use crate::model::warning::StudyWarning;
use crate::model::{Run, Warning};
use crate::prelude::*;

/// How a history is to be read. [`Options::region`] names the region whose time is the runs'.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "TrendSettings"))]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The rise of the latest level over the first that fails, as a fraction of 1. Without one nothing fails.
    pub fail_over: Option<f64>,
    /// The cores of each run in the order given, or one count for all.
    pub cores: Vec<Option<u32>>,
    /// The model time that a segment of each run covers, in the order given.
    pub simulated_days: Vec<Option<f64>>,
}

/// The figures of a history of runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TrendFigures {
    /// `regression` if time or energy failed the gate, else `undecided` if it could not decide, else `ok`.
    pub verdict: Verdict,
    /// The gate's threshold.
    pub fail_over: Option<f64>,
    /// The name of the one run that was given, whose segments these are.
    pub segments_of: Option<String>,
    /// The runs differ in simulated length, so every time and energy is for one simulated day.
    pub per_simulated_day: bool,
    /// The source of the times.
    pub seconds_from: Option<Source>,
    /// The region that they are of, if one was named.
    pub region: Option<String>,
    /// By their dates if all have one, else as they were given.
    pub runs: Vec<TrendRun>,
    /// What their time did.
    #[serde(flatten)]
    pub time: Course,
    /// What the gate made of that.
    #[serde(skip)]
    pub time_verdict: Verdict,
    /// The latest run is left out or lost, so the gate cannot pass.
    #[serde(skip)]
    pub lacks_latest: bool,
    /// What their energy did, where they were recorded.
    pub energy: Option<EnergyTrend>,
}

impl TrendFigures {
    /// One run stands for its segments.
    pub(crate) fn of(
        runs: &[&Run],
        options: &Options,
        settings: &Settings,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, Error> {
        let options = &options.with_region_of(runs)?;
        let members = Members::of(runs);
        check_counts(members.count(), &settings.cores, &settings.simulated_days)?;
        warnings.extend(members.shared_warnings());
        let (mut points, per_simulated_day) =
            points::measure(&members, options, settings, warnings);
        check_times(&points, &members, options)?;
        warn_of_differences(&points, settings, warnings)?;

        let times: Vec<_> = points.iter().map(|point| point.run.seconds).collect();
        let mut time = Course::of(&times);
        causes::explain(
            &mut time,
            &points,
            &members,
            options,
            settings,
            causes::of_time,
        );
        let mut energy = energy::follow(&mut points, settings.fail_over, warnings);
        // With a region as the run's time, the energy is that window's own.
        if let Some(energy) = energy
            .as_mut()
            .filter(|_| options.timing_region().is_none())
        {
            causes::explain(
                &mut energy.course,
                &points,
                &members,
                options,
                settings,
                causes::of_energy,
            );
        }

        let mut crashed = warnings.iter().filter_map(Warning::crashed_runs);
        let lacks_latest = members.lacks_its_end()
            || crashed.any(|(_, is_latest)| is_latest)
            || times.last() == Some(&None);
        let time_verdict = settings
            .fail_over
            .map_or(Verdict::Ok, |threshold| time.judge(&times, threshold));
        let mut verdicts = vec![time_verdict];
        verdicts.extend(energy.as_ref().and_then(|energy| energy.verdict));
        if lacks_latest && settings.fail_over.is_some() {
            verdicts.push(Verdict::Undecided);
        }
        Ok(Self {
            verdict: Verdict::of_gate(verdicts),
            fail_over: settings.fail_over,
            segments_of: members.whole().map(String::from),
            per_simulated_day,
            seconds_from: points.iter().find_map(|point| point.seconds_from),
            region: options.timing_region().map(String::from),
            runs: points.into_iter().map(|point| point.run).collect(),
            time,
            time_verdict,
            lacks_latest,
            energy,
        })
    }
}

/// Two runs must have a time. Otherwise the error is that of the last one without.
fn check_times(points: &[Point], members: &Members<'_>, options: &Options) -> Result<(), Error> {
    let timed = points.iter().filter(|point| point.run.left_out.is_none());
    let Some(last) = points.iter().rfind(|point| point.run.left_out.is_some()) else {
        return Ok(());
    };
    if timed.count() >= 2 {
        return Ok(());
    }
    if let Some(error) = &last.error {
        return Err(error.clone());
    }
    let figures = Figures::of(&members.get(last.member), options, &mut Vec::new())?;
    let (run, status) = (last.run.name.clone(), figures.run.exit_status);
    let likely = Figures::likely_spans(&[figures]);
    Err(match (last.run.left_out, status) {
        (Some(LeftOut::Failed), Some(status @ 1..)) => Error::Failed { run, status },
        (Some(LeftOut::Failed), _) => Error::Incomplete { run },
        (Some(LeftOut::OtherSource), _) => Error::NoSharedTime { likely },
        _ => Error::UnknownTime { run, likely },
    })
}

fn warn_of_differences(
    points: &[Point],
    settings: &Settings,
    warnings: &mut Vec<Warning>,
) -> Result<(), Error> {
    let runs = points.iter().map(|point| &point.run);
    let counted = runs.filter(|run| run.left_out.is_none());
    let cores: BTreeSet<_> = counted.clone().filter_map(|run| run.cores).collect();
    if cores.len() > 1 {
        warnings.push(StudyWarning::UnlikeCores(cores.into_iter().collect()).into());
    }
    let Some(unknown) = counted.clone().find(|run| run.simulated_days.is_none()) else {
        return Ok(());
    };
    if let Some(counts) = unlike_segments(counted.clone().map(|run| (run.segments, &run.name))) {
        if settings.fail_over.is_some() {
            return Err(Error::UnlikeSegments(counts));
        }
        warnings.push(StudyWarning::UnlikeSegments(counts).into());
    } else if counted.clone().any(|run| run.simulated_days.is_some()) {
        let run = unknown.name.clone();
        warnings.push(StudyWarning::UnknownLength { run }.into());
    }
    Ok(())
}
