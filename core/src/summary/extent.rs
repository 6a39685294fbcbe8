//! A run's time and cores, on which every derived figure rests.

use serde::Serialize;

use super::{Error, Options, Source};
use crate::prelude::*;
use crate::recording::Job;
use crate::{Document, Format, Profile, Region, Run};

/// The formats that can tell a run's time, best first.
const TIMERS: [Format; 8] = {
    use Format::*;
    [Payu, Cime, EsmfSummary, EsmfPet, Um, Fms, Cice, CylcLog]
};
/// Tables of one run agree on its time to well within this factor.
const SAME_RUN: f64 = 1.05;

/// The run as a whole.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RunSummary {
    /// Its name.
    pub name: String,
    /// Its length, added over segments.
    pub seconds: Option<f64>,
    /// Where `seconds` came from.
    pub seconds_from: Option<Source>,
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
    /// Whether it ran to its end without failing, as far as its files tell.
    pub fn succeeded(&self) -> bool {
        self.complete && self.exit_status.is_none_or(|status| status == 0)
    }
}

/// One job of a run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SegmentSummary {
    /// Its folder, file or recording.
    pub name: String,
    /// The number that selects it.
    pub number: u32,
    /// Its length.
    pub seconds: Option<f64>,
    /// Where `seconds` came from.
    pub seconds_from: Option<Source>,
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

/// What one segment's files say.
struct Evidence<'a> {
    job: Option<Job>,
    tables: Vec<(&'a Document, &'a Profile)>,
}

fn evidence(run: &Run) -> Vec<Evidence<'_>> {
    let of_recordings = |recordings: Vec<_>| Evidence {
        job: (!recordings.is_empty()).then(|| Job::of(&recordings)),
        tables: Vec::new(),
    };
    let mut segments: Vec<_> = run.recordings().into_iter().map(of_recordings).collect();
    for (placed, profile) in run.profiles() {
        if let Some(segment) = placed.segment {
            segments[segment].tables.push((&placed.document, profile));
        }
    }
    segments
}

/// The time that a table covers, by `figure` of its rows. Never its largest row: in GPTL files that is often start-up.
pub(super) fn table_seconds(profile: &Profile, figure: fn(&Region) -> Option<f64>) -> Option<f64> {
    let named = |name| profile.region(name).and_then(figure);
    match profile.format {
        Format::EsmfSummary | Format::EsmfPet => {
            profile.regions.iter().filter(|region| region.depth == 0).map(figure).sum()
        }
        Format::Cime => named("TOT"),
        Format::Fms => named("Total runtime"),
        Format::Cice => named("Total"),
        _ => profile.facts.seconds,
    }
}

/// The slowest rank's time in the regions of one name, a name nested inside itself counting once.
fn region_seconds(profile: &Profile, name: &str) -> Option<f64> {
    let mut total = None;
    let mut inside = None;
    for region in &profile.regions {
        inside = inside.filter(|&depth| region.depth > depth);
        if region.name == name && inside.is_none() {
            inside = Some(region.depth);
            total = Some(total.unwrap_or(0.0) + region.slowest()?);
            if region.has_several_parents() {
                break;
            }
        }
    }
    total
}

impl Evidence<'_> {
    /// The time of each file that has one table of this format. Several in a file may be runs in turn or components
    /// side by side, so they tell nothing.
    fn timed_files(&self, format: Format) -> Vec<(&str, f64)> {
        let tables = self.tables.iter().filter(|(_, profile)| profile.format == format);
        let alone =
            tables.filter(|(document, _)| document.profiles.iter().filter(|each| each.format == format).count() == 1);
        let mut alone: Vec<_> = alone.collect();
        if format == Format::EsmfPet && alone.iter().any(|(_, profile)| profile.facts.rank.is_none()) {
            alone.retain(|(_, profile)| profile.facts.rank.is_none());
        }
        alone
            .iter()
            .filter_map(|(document, profile)| {
                Some((document.source.as_str(), table_seconds(profile, Region::slowest)?))
            })
            .collect()
    }

    /// Every source of the segment's time, best first.
    fn times(&self, options: &Options) -> Vec<(Source, f64)> {
        if let Some(name) = &options.region {
            let timed = self.tables.iter().filter(|(_, profile)| profile.format != Format::Folded);
            let times = timed.filter_map(|(_, profile)| region_seconds(profile, name));
            return times.reduce(f64::max).map(|seconds| (Source::Region, seconds)).into_iter().collect();
        }
        let recorded = self.job.as_ref().and_then(|job| job.seconds).map(|seconds| (Source::Recording, seconds));
        let longest = |format| self.timed_files(format).into_iter().map(|(_, seconds)| seconds).reduce(f64::max);
        recorded
            .into_iter()
            .chain(TIMERS.iter().filter_map(|&format| Some((Source::Table(format), longest(format)?))))
            .collect()
    }

    /// Every source of the segment's cores, best first.
    fn cores(&self, options: &Options) -> Vec<(Source, u32)> {
        let most = |format: Format, count: fn(&Profile) -> Option<u32>| {
            self.tables
                .iter()
                .filter(|(_, profile)| profile.format == format)
                .filter_map(|(_, profile)| count(profile))
                .max()
        };
        let job = self.job.as_ref();
        let stated = [
            (Source::Option, options.cores),
            (Source::Scheduler, job.and_then(|job| job.cores).or(most(Format::Payu, |profile| profile.facts.cores))),
            (Source::Table(Format::Cime), most(Format::Cime, |profile| profile.facts.cores)),
            (
                Source::Table(Format::EsmfSummary),
                most(Format::EsmfSummary, |profile| profile.regions.iter().filter_map(|region| region.pes).max()),
            ),
        ];
        let mut ranks: Vec<_> =
            self.tables.iter().map(|(_, profile)| (Source::Table(profile.format), profile.facts.ranks)).collect();
        ranks.push((Source::Recording, job.and_then(|job| job.ranks)));
        ranks.sort_by_key(|&(_, count)| core::cmp::Reverse(count));
        stated
            .into_iter()
            .chain(ranks)
            .filter_map(|(source, count)| Some((source, count.filter(|&count| count > 0)?)))
            .collect()
    }

    /// One recording can span several of a workflow's jobs, so the days of a format's files add.
    fn simulated_days(&self) -> Option<f64> {
        [Format::Payu, Format::Cime].into_iter().find_map(|format| {
            let tables = self.tables.iter().filter(|(_, profile)| profile.format == format);
            tables.map(|(_, profile)| profile.facts.simulated_days).reduce(|a, b| Some(a? + b?))?
        })
    }

    fn summary(&self, segment: &crate::Segment, options: &Options) -> SegmentSummary {
        let (seconds_from, seconds) = preferring(&self.times(options), options.seconds_from).unzip();
        let (cores_from, cores) = preferring(&self.cores(options), options.cores_from).unzip();
        let simulated_days = options.simulated_days.or(self.simulated_days());
        let (exit_status, complete) = match &self.job {
            Some(job) => (job.exit_status, job.complete),
            None => (
                first_failure(self.tables.iter().map(|(_, profile)| profile.facts.exit_status)),
                !self.tables.iter().any(|(_, profile)| profile.facts.cut_short),
            ),
        };
        let succeeded = complete && exit_status.is_none_or(|status| status == 0);
        let sypd = simulated_days
            .zip(seconds)
            .filter(|_| succeeded)
            .and_then(|(days, seconds)| super::throughput::sypd(days, seconds));
        let (name, number) = (segment.name.clone(), segment.number);
        SegmentSummary {
            name,
            number,
            seconds,
            seconds_from,
            cores,
            cores_from,
            simulated_days,
            sypd,
            exit_status,
            complete,
        }
    }

    /// Files of one format that disagree on the time are more likely two runs than one.
    fn warn_of_rivals(&self, source: Option<Source>, warnings: &mut Vec<String>) {
        let Some(Source::Table(format)) = source else { return };
        let mut files = self.timed_files(format);
        files.sort_by(|a, b| a.1.total_cmp(&b.1));
        if let [(shortest, least), .., (longest, most)] = files[..]
            && (most > least * SAME_RUN || format == Format::EsmfSummary && most > least)
        {
            warnings.push(format!(
                "{shortest} and {longest} give different times, and the run's is taken from the second; \
                 if they are separate runs, use `compare` or `scale`"
            ));
        }
    }
}

fn preferring<T: Copy>(candidates: &[(Source, T)], wanted: Option<Source>) -> Option<(Source, T)> {
    candidates.iter().find(|(source, _)| Some(*source) == wanted).or(candidates.first()).copied()
}

fn first_failure(statuses: impl Iterator<Item = Option<i32>>) -> Option<i32> {
    statuses.flatten().reduce(|first, next| if first == 0 { next } else { first })
}

/// The first source of time, and of cores, that every segment of every run has.
pub(super) fn shared_sources(runs: &[&Run], options: &Options) -> (Option<Source>, Option<Source>) {
    fn shared<T>(lists: &[Vec<(Source, T)>]) -> Option<Source> {
        let in_all = |source: &Source| lists.iter().all(|list| list.iter().any(|(other, _)| other == source));
        lists.first()?.iter().map(|(source, _)| *source).find(in_all)
    }
    let segments: Vec<_> = runs.iter().flat_map(|run| evidence(run)).collect();
    let (times, cores): (Vec<_>, Vec<_>) =
        segments.iter().map(|each| (each.times(options), each.cores(options))).unzip();
    (shared(&times), shared(&cores))
}

pub(super) fn summarise(run: &Run, options: &Options, warnings: &mut Vec<String>) -> Result<RunSummary, Error> {
    let evidence = evidence(run);
    let segments: Vec<_> =
        evidence.iter().zip(&run.segments).map(|(each, segment)| each.summary(segment, options)).collect();
    if let Some(region) = options.region.clone().filter(|_| segments.iter().all(|segment| segment.seconds.is_none())) {
        return Err(Error::NoSuchRegion { run: run.name.clone(), region });
    }
    for (each, segment) in evidence.iter().zip(&segments) {
        warnings.extend(each.job.iter().flat_map(|job| job.warnings.clone()));
        each.warn_of_rivals(segment.seconds_from, warnings);
    }
    let one = |sources: &mut dyn Iterator<Item = Source>| sources.reduce(|a, b| if a == b { a } else { Source::Mixed });
    let summed = segments.iter().map(|segment| segment.seconds).sum::<Option<f64>>();
    let summed = summed.zip(one(&mut segments.iter().filter_map(|segment| segment.seconds_from)));
    let (seconds, seconds_from) = summed.or_else(|| workflow_seconds(run).filter(|_| options.region.is_none())).unzip();
    let mut seen = BTreeSet::new();
    let hosts = evidence.iter().filter_map(|each| each.job.as_ref()).flat_map(|job| &job.hosts);
    let summary = RunSummary {
        name: run.name.clone(),
        seconds,
        seconds_from,
        cores: segments.iter().filter_map(|segment| segment.cores).max(),
        cores_from: one(&mut segments.iter().filter_map(|segment| segment.cores_from)),
        hosts: hosts.filter(|host| seen.insert(*host)).cloned().collect(),
        exit_status: first_failure(segments.iter().map(|segment| segment.exit_status)),
        complete: segments.iter().all(|segment| segment.complete)
            && !run.documents().any(|document| document.cut_short),
        segments,
    };
    warn_of_gaps(run, &summary, warnings);
    Ok(summary)
}

/// A Cylc scheduler log spans all the cycles, and so belongs to no one segment.
fn workflow_seconds(run: &Run) -> Option<(f64, Source)> {
    let logs = run.profiles().filter(|(placed, profile)| placed.segment.is_none() && profile.format == Format::CylcLog);
    let seconds = logs.filter_map(|(_, profile)| profile.facts.seconds).reduce(f64::max)?;
    Some((seconds, Source::Table(Format::CylcLog)))
}

fn warn_of_gaps(run: &Run, summary: &RunSummary, warnings: &mut Vec<String>) {
    let has_timers = run.profiles().any(|(_, profile)| !matches!(profile.format, Format::Folded | Format::Determined));
    if summary.seconds.is_none() && has_timers {
        let untimed =
            summary.segments.iter().find(|segment| segment.seconds.is_none()).filter(|_| summary.segments.len() > 1);
        let what = untimed.map_or("the run".to_owned(), |segment| format!("segment {}", segment.name));
        warnings.push(format!("no one table gives the time of {what}; name the region that spans it with --region"));
    }
    if summary.seconds_from == Some(Source::Mixed) {
        warnings
            .push("the segments' times come from different sources, which leave out different parts of a job".into());
    }
    if summary.segments.iter().any(|segment| segment.cores.is_some() && segment.cores != summary.cores) {
        warnings.push("the segments ran on different numbers of cores; costs use each segment's own".into());
    }
}
