//! Speed and cost in model time, as defined by CPMIP (Balaji et al. 2017).

use serde::Serialize;

use super::{RunSummary, Source};
use crate::analysis::energy::Energy;
use crate::analysis::recording::Job;
use crate::model::recording::Watch;
use crate::model::warning::{EnergyWarning, ExtentWarning};
use crate::model::{Run, Warning};
use crate::prelude::*;

/// CPMIP's year, whatever the model's calendar.
pub(crate) const DAYS_IN_YEAR: f64 = 365.0;
/// A start-up of more than this share of the time makes the throughput unlike a long run's.
const LONG_START_UP: f64 = 0.1;
/// A record that is this many times as long as the run's time holds energy of something else too.
const LONGER_RECORD: f64 = 1.1;

/// Speed and cost in model time.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Throughput {
    /// The numbers of the segments that these figures cover: those whose simulated length is known.
    pub segments: Vec<u32>,
    /// The model time that they covered.
    pub simulated_days: f64,
    /// Simulated years for each day of running.
    pub sypd: f64,
    /// Simulated days for each day of running.
    pub sdpd: f64,
    /// Core-hours for each simulated year.
    pub chsy: Option<f64>,
    /// Joules for each simulated year.
    pub jpsy: Option<f64>,
    /// Where the time in these figures came from.
    pub seconds_from: Option<Source>,
    /// Where the cores in `chsy` came from.
    pub cores_from: Option<Source>,
}

pub(crate) fn sypd(days: f64, seconds: f64) -> Option<f64> {
    Some(86_400.0 * days / DAYS_IN_YEAR / seconds).filter(|sypd| sypd.is_finite() && *sypd > 0.0)
}

pub(super) fn summarise(
    run: &Run,
    extent: &RunSummary,
    energy: Option<&Energy>,
    warnings: &mut Vec<Warning>,
) -> Option<Throughput> {
    let (known, unknown): (Vec<_>, Vec<_>) = extent
        .segments
        .iter()
        .partition(|segment| segment.simulated_days.is_some());
    let days = known.iter().filter_map(|segment| segment.simulated_days);
    let days: f64 = days.sum();
    let seconds = if unknown.is_empty() {
        extent.seconds
    } else {
        known.iter().map(|segment| segment.seconds).sum()
    };
    let sypd = sypd(days, seconds?).filter(|_| extent.succeeded())?;
    if !unknown.is_empty() {
        let names = unknown.iter().map(|segment| segment.name.clone());
        warnings.push(Warning::Extent(ExtentWarning::UnknownLengths(
            names.collect(),
        )));
    }
    if unknown.is_empty() {
        warnings.extend(long_start_up(extent, sypd).map(Warning::Extent));
    }
    let threads = extent.uncounted_threads(run);
    warnings.extend(threads.map(|each| Warning::Extent(ExtentWarning::UncountedThreads(each))));
    let years = days / DAYS_IN_YEAR;
    let core_seconds = known
        .iter()
        .map(|segment| Some(f64::from(segment.cores?) * segment.seconds?));
    // The joules of a part of the run over the years of all of it would be too low.
    let mut recordings = run.documents().flat_map(|each| &each.content.recording);
    let is_watched_throughout = recordings.all(|each| each.start.watch != Watch::Attached);
    let whole_energy = energy.filter(|energy| energy.has_every_segment && is_watched_throughout);
    warnings.extend(
        whole_energy
            .and_then(|energy| longer_record(run, extent, energy))
            .map(Warning::Energy),
    );
    Some(Throughput {
        segments: known.iter().map(|segment| segment.number).collect(),
        simulated_days: days,
        sypd,
        sdpd: sypd * DAYS_IN_YEAR,
        chsy: core_seconds
            .sum::<Option<f64>>()
            .filter(|_| threads.is_none())
            .map(|core_seconds| core_seconds / 3600.0 / years),
        jpsy: whole_energy
            .and_then(|energy| energy.joules)
            .filter(|_| unknown.is_empty())
            .map(|joules| joules / years),
        seconds_from: extent.seconds_from,
        cores_from: extent.cores_from,
    })
}

fn long_start_up(extent: &RunSummary, sypd: f64) -> Option<ExtentWarning> {
    let is_counted = match extent.seconds_from? {
        Source::Table(format) => format.timer()?.includes_start_up,
        source => source == Source::Recording,
    };
    let share = extent.init_seconds? / extent.seconds?;
    (is_counted && (LONG_START_UP..1.0).contains(&share)).then(|| ExtentWarning::LongStartUp {
        share,
        sypd: sypd / (1.0 - share),
    })
}

fn longer_record(run: &Run, extent: &RunSummary, energy: &Energy) -> Option<EnergyWarning> {
    let seconds: f64 = if energy.is_from_scheduler {
        let jobs = run
            .profiles()
            .filter(|(placed, table)| placed.segment.is_some() && table.is_allocation());
        jobs.filter_map(|(_, job)| job.facts.seconds).sum()
    } else {
        let mut segments = run.recordings();
        segments.retain(|own| own.iter().all(|each| each.start.watch == Watch::Imported));
        segments.iter().filter_map(|own| Job::of(own).seconds).sum()
    };
    let timed = extent.seconds?;
    (seconds > timed * LONGER_RECORD).then_some(EnergyWarning::LongerRecord { seconds, timed })
}
