//! A run's time and cores, on which every derived figure rests.

use serde::Serialize;

use super::segment::{by_segment, first_failure};
use super::{Error, IdentitySummary, Options, Source};
use crate::analysis::regions::suggest;
use crate::model::format::{RunTime, Segments};
use crate::model::warning::{AssemblingWarning, ExtentWarning};
use crate::model::{Region, Run, Warning};
use crate::prelude::*;

/// The run as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RunSummary {
    /// Its name.
    pub name: String,
    /// What its first segment's files say of it.
    #[serde(flatten)]
    pub identity: IdentitySummary,
    /// Its length, added over segments.
    pub seconds: Option<f64>,
    /// Where `seconds` came from.
    pub seconds_from: Option<Source>,
    /// The time that its program took to start up, added over segments. `seconds_from` decides whether `seconds` includes it.
    pub init_seconds: Option<f64>,
    /// The cores that it had; the most, if its segments differ.
    pub cores: Option<u32>,
    /// Where `cores` came from.
    pub cores_from: Option<Source>,
    /// The nodes that were recorded.
    pub hosts: Vec<String>,
    /// The job's status; of several, the first that is not 0.
    pub exit_status: Option<i32>,
    /// False if the recording or the job was cut short.
    pub complete: bool,
    /// One for each job.
    pub segments: Vec<SegmentSummary>,
}

impl RunSummary {
    /// The model time that it covered, if that of every segment is known.
    pub(crate) fn simulated_days(&self) -> Option<f64> {
        let days = self.segments.iter().map(|segment| segment.simulated_days);
        days.sum::<Option<f64>>()
            .filter(|days| days.is_normal() && *days > 0.0)
    }

    /// The cores of one of its nodes: as its files state them, or its allocation over the nodes that were recorded.
    pub(crate) fn node_size(&self, run: &Run) -> Option<u32> {
        let nodes = self.hosts.len() as u32;
        let is_allocated = self.cores_from == Some(Source::Scheduler) && self.segments.len() == 1;
        let allocated = self
            .cores
            .filter(|cores| is_allocated && nodes > 1 && cores.is_multiple_of(nodes));
        let stated = run.stated(|facts| facts.node_size.filter(|&size| size > 0));
        stated.or(allocated.map(|cores| cores / nodes))
    }

    /// The threads of each rank, if its cores count only the ranks. What it cost is then unknown.
    pub(crate) fn uncounted_threads(&self, run: &Run) -> Option<u32> {
        let mut tables = run.profiles().map(|(_, table)| table);
        let table = tables.find(|table| self.cores_from == Some(Source::Table(table.format)))?;
        table.facts.threads
    }

    /// Whether it ran to its end without failing, as far as its files tell.
    pub(crate) fn succeeded(&self) -> bool {
        self.complete && self.exit_status.is_none_or(|status| status == 0)
    }
}

/// One job of a run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SegmentSummary {
    /// Its folder, file or recording.
    pub name: String,
    /// The number that selects it.
    pub number: u32,
    /// What its files say of it.
    #[serde(flatten)]
    pub identity: IdentitySummary,
    /// Its length.
    pub seconds: Option<f64>,
    /// Where `seconds` came from.
    pub seconds_from: Option<Source>,
    /// The time that its program took to start up.
    pub init_seconds: Option<f64>,
    /// The cores that it had.
    pub cores: Option<u32>,
    /// Where `cores` came from.
    pub cores_from: Option<Source>,
    /// The model time that it covered.
    pub simulated_days: Option<f64>,
    /// Simulated years for each day that it ran.
    pub sypd: Option<f64>,
    /// The job's status.
    pub exit_status: Option<i32>,
    /// False if the recording or the job was cut short.
    pub complete: bool,
}

pub(super) fn summarise(
    run: &Run,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<RunSummary, Error> {
    let files = by_segment(run);
    let segments: Vec<_> = files
        .iter()
        .zip(&run.segments)
        .map(|(each, segment)| each.summary(segment, options))
        .collect();
    if let Some(region) = options
        .timing_region()
        .map(String::from)
        .filter(|_| segments.iter().all(|segment| segment.seconds.is_none()))
    {
        return Err(Error::NoSuchRegion {
            run: run.name.clone(),
            likely: suggest::meant_by(&region, timed_regions(run, None)),
            region,
        });
    }
    for (each, segment) in files.iter().zip(&segments) {
        if let Some(job) = &each.job {
            warnings.extend(job.warnings.iter().cloned());
        }
        if let Some(warning) = each.disagreement(segment.seconds_from, options) {
            warnings.push(Warning::Extent(warning));
        }
    }
    let one = |sources: &mut dyn Iterator<Item = Source>| {
        sources.reduce(|a, b| if a == b { a } else { Source::Mixed })
    };
    let summed = segments
        .iter()
        .map(|segment| segment.seconds)
        .sum::<Option<f64>>();
    let summed = summed.zip(one(&mut segments
        .iter()
        .filter_map(|segment| segment.seconds_from)));
    let (seconds, seconds_from) = summed
        .or_else(|| workflow_seconds(run).filter(|_| options.timing_region().is_none()))
        .unzip();
    let mut hosts = Vec::new();
    let mut seen = BTreeSet::new();
    for job in files.iter().filter_map(|each| each.job.as_ref()) {
        for host in &job.hosts {
            if seen.insert(host) {
                hosts.push(host.clone());
            }
        }
    }
    let summary = RunSummary {
        name: run.name.clone(),
        identity: run.identity().into(),
        seconds,
        seconds_from,
        init_seconds: segments.iter().map(|segment| segment.init_seconds).sum(),
        cores: segments.iter().filter_map(|segment| segment.cores).max(),
        cores_from: one(&mut segments.iter().filter_map(|segment| segment.cores_from)),
        hosts,
        exit_status: first_failure(segments.iter().map(|segment| segment.exit_status)),
        complete: segments.iter().all(|segment| segment.complete)
            && run.gaps.is_empty()
            && !run.documents().any(|document| document.cut_short),
        segments,
    };
    warn_of_gaps(run, &summary, warnings);
    Ok(summary)
}

/// The time from a workflow's own logs, one for each start, which belong to no one segment.
fn workflow_seconds(run: &Run) -> Option<(f64, Source)> {
    let logs = run.profiles().filter(|(placed, profile)| {
        placed.segment.is_none() && profile.format.spec().segments == Segments::SpansAll
    });
    logs.filter_map(|(_, profile)| Some((profile.facts.seconds?, Source::Table(profile.format))))
        .reduce(|a, b| (a.0 + b.0, a.1))
}

/// The regions of one segment, or of all.
fn timed_regions(run: &Run, segment: Option<usize>) -> Vec<&Region> {
    let timed = run.profiles().filter(|(placed, table)| {
        table.format.times_a_program() && (segment.is_none() || placed.segment == segment)
    });
    timed.flat_map(|(_, table)| &table.regions).collect()
}

fn warn_of_gaps(run: &Run, summary: &RunSummary, warnings: &mut Vec<Warning>) {
    let has_timers = run
        .profiles()
        .any(|(_, profile)| !matches!(profile.format.spec().run_time, RunTime::None));
    for gap in &run.gaps {
        warnings.push(Warning::Assembling(AssemblingWarning::SegmentsMissing(
            gap.clone(),
        )));
    }
    let mut tables = run.profiles();
    if tables.all(|(_, table)| table.has_not_ended()) && has_timers {
        warnings.push(Warning::Extent(ExtentWarning::NotEnded));
    } else if summary.seconds.is_none() && has_timers {
        let mut segments = summary.segments.iter();
        let untimed = segments.position(|segment| segment.seconds.is_none());
        let named = untimed.filter(|_| summary.segments.len() > 1);
        let segment = named.map(|index| summary.segments[index].name.clone());
        let likely = suggest::likely_spans(&[timed_regions(run, untimed)]);
        warnings.push(Warning::Extent(ExtentWarning::NoTime { segment, likely }));
    }
    if summary.seconds_from == Some(Source::Mixed) {
        warnings.push(Warning::Extent(ExtentWarning::MixedSources));
    }
    if summary
        .segments
        .iter()
        .any(|segment| segment.cores.is_some() && segment.cores != summary.cores)
    {
        warnings.push(Warning::Extent(ExtentWarning::UnequalCores));
    }
}
