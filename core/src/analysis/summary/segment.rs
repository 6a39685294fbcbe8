//! What one segment's files say of its time, cores and outcome, and which of them to believe.

use super::{Options, SegmentSummary, Source};
use crate::analysis::recording::Job;
use crate::model::format::{Cores, TimeFrom, Total};
use crate::model::warning::ExtentWarning;
use crate::prelude::*;
use core::cmp::Reverse;

use crate::model::{Document, Format, Profile, Region, Run};

/// Tables of one run agree on its time to well within this factor.
const SAME_RUN_RATIO: f64 = 1.05;

/// One segment's recorded job and tables.
pub(super) struct SegmentFiles<'a> {
    pub(super) job: Option<Job>,
    tables: Vec<(&'a Document, &'a Profile)>,
}

pub(super) fn by_segment(run: &Run) -> Vec<SegmentFiles<'_>> {
    let of_recordings = |recordings: Vec<_>| SegmentFiles {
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

/// The time that a table's rows are parts of, by `figure` of each row. It is never simply the largest row, which is
/// often start-up.
pub(super) fn total_seconds(
    profile: &Profile,
    figure: fn(&Region) -> Option<f64>,
    run_seconds: Option<f64>,
) -> Option<f64> {
    match profile.format.spec().total {
        Total::TopLevelRows => profile
            .regions
            .iter()
            .filter(|region| region.depth == 0)
            .map(figure)
            .sum(),
        Total::Row(name) => profile.region(name).and_then(figure),
        Total::Stated => profile.facts.seconds,
        Total::RunTime => run_seconds,
        Total::Unknown => None,
    }
}

/// The run's time as a table gives it.
fn run_seconds(profile: &Profile) -> Option<f64> {
    match profile.format.timer()?.from {
        TimeFrom::Total => total_seconds(profile, Region::slowest, None),
        TimeFrom::Stated => profile.facts.seconds,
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

impl SegmentFiles<'_> {
    /// The formats of its tables, the best timer first.
    fn formats(&self) -> Vec<Format> {
        let formats: BTreeSet<_> = self
            .tables
            .iter()
            .map(|(_, profile)| profile.format)
            .collect();
        let mut formats = Vec::from_iter(formats);
        formats.sort_by_key(|format| Reverse(format.timer().map(|timer| timer.priority)));
        formats
    }

    /// The time of each file that has one table of this format. Several in a file may be runs in turn or components
    /// side by side, so they tell nothing.
    fn timed_files(&self, format: Format) -> Vec<(&str, f64)> {
        let tables = self
            .tables
            .iter()
            .filter(|(_, profile)| profile.format == format);
        let alone = tables.filter(|(document, _)| {
            document
                .content
                .profiles
                .iter()
                .filter(|each| each.format == format)
                .nth(1)
                .is_none()
        });
        let mut alone: Vec<_> = alone.collect();
        if format.combines_ranks()
            && alone
                .iter()
                .any(|(_, profile)| profile.facts.rank.is_none())
        {
            alone.retain(|(_, profile)| profile.facts.rank.is_none());
        }
        alone
            .iter()
            .filter_map(|(document, profile)| {
                Some((document.origin.source.as_str(), run_seconds(profile)?))
            })
            .collect()
    }

    /// The file of each table that has a region of this name, and the region's time there.
    fn tables_with(&self, name: &str) -> Vec<(&str, f64)> {
        let timed = self
            .tables
            .iter()
            .filter(|(_, profile)| !profile.format.counts_samples());
        timed
            .filter_map(|(document, profile)| {
                Some((
                    document.origin.source.as_str(),
                    region_seconds(profile, name)?,
                ))
            })
            .collect()
    }

    /// Every source of the segment's time, best first.
    fn times(&self, options: &Options) -> Vec<(Source, f64)> {
        if let Some(name) = &options.region {
            let longest = self
                .tables_with(name)
                .into_iter()
                .map(|(_, seconds)| seconds)
                .reduce(f64::max);
            return longest
                .map(|seconds| (Source::Region, seconds))
                .into_iter()
                .collect();
        }
        let recorded = self
            .job
            .as_ref()
            .and_then(|job| job.seconds)
            .map(|seconds| (Source::Recording, seconds));
        let longest = |format| {
            self.timed_files(format)
                .into_iter()
                .map(|(_, seconds)| seconds)
                .reduce(f64::max)
        };
        recorded
            .into_iter()
            .chain(
                self.formats()
                    .into_iter()
                    .filter_map(|format| Some((Source::Table(format), longest(format)?))),
            )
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
        let mut allocated = None;
        let mut counted = Vec::new();
        for format in self.formats() {
            match format.spec().cores {
                Cores::Allocated => {
                    allocated = allocated.max(most(format, |profile| profile.facts.cores))
                }
                Cores::Counted {
                    priority, count, ..
                } => counted.push((priority, (Source::Table(format), most(format, count)))),
                Cores::RanksOnly => {}
            }
        }
        counted.sort_by_key(|&(priority, _)| Reverse(priority));
        let stated = [
            (Source::Option, options.cores),
            (
                Source::Scheduler,
                job.and_then(|job| job.cores).or(allocated),
            ),
        ];
        let mut ranks: Vec<_> = self
            .tables
            .iter()
            .map(|(_, profile)| (Source::Table(profile.format), profile.facts.ranks))
            .collect();
        ranks.push((Source::Recording, job.and_then(|job| job.ranks)));
        ranks.sort_by_key(|&(_, count)| Reverse(count));
        stated
            .into_iter()
            .chain(counted.into_iter().map(|(_, source)| source))
            .chain(ranks)
            .filter_map(|(source, count)| Some((source, count.filter(|&count| count > 0)?)))
            .collect()
    }

    /// One recording can span several of a workflow's jobs, so the days of a format's files add.
    fn simulated_days(&self) -> Option<f64> {
        self.formats().into_iter().find_map(|format| {
            let tables = self
                .tables
                .iter()
                .filter(|(_, profile)| profile.format == format);
            tables
                .map(|(_, profile)| profile.facts.simulated_days)
                .reduce(|a, b| Some(a? + b?))?
        })
    }

    pub(super) fn summary(
        &self,
        segment: &crate::model::Segment,
        options: &Options,
    ) -> SegmentSummary {
        let (seconds_from, seconds) =
            preferring(&self.times(options), options.seconds_from).unzip();
        let cores = match self.disagreeing_files(seconds_from, options) {
            // One run's time with another's cores would give a cost that neither had.
            Some([_, (longest, _)]) => {
                let tables = self
                    .tables
                    .iter()
                    .filter(|(document, _)| document.origin.source == longest)
                    .copied()
                    .collect();
                SegmentFiles {
                    job: self.job.clone(),
                    tables,
                }
                .cores(options)
            }
            None => self.cores(options),
        };
        let (cores_from, cores) = preferring(&cores, options.cores_from).unzip();
        let simulated_days = options.simulated_days.or(self.simulated_days());
        let (exit_status, complete) = match &self.job {
            Some(job) => (job.exit_status, job.complete),
            None => (
                first_failure(
                    self.tables
                        .iter()
                        .map(|(_, profile)| profile.facts.exit_status),
                ),
                !self
                    .tables
                    .iter()
                    .any(|(_, profile)| profile.facts.cut_short),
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

    /// The files with the shortest and the longest time, if they disagree: those are more likely of two runs than one.
    fn disagreeing_files(
        &self,
        source: Option<Source>,
        options: &Options,
    ) -> Option<[(&str, f64); 2]> {
        let mut times = match (source?, &options.region) {
            (Source::Table(format), _) => self.timed_files(format),
            (Source::Region, Some(name)) => self.tables_with(name),
            _ => return None,
        };
        times.sort_by(|a, b| a.1.total_cmp(&b.1));
        let is_unique = matches!(source, Some(Source::Table(format)) if format.timer().is_some_and(|timer| timer.once_in_a_run));
        let slack = if is_unique { 1.0 } else { SAME_RUN_RATIO };
        Some([*times.first()?, *times.last()?])
            .filter(|[shortest, longest]| longest.1 > shortest.1 * slack)
    }

    pub(super) fn disagreement(
        &self,
        source: Option<Source>,
        options: &Options,
    ) -> Option<ExtentWarning> {
        let [shortest, longest] = self
            .disagreeing_files(source, options)?
            .map(|(file, seconds)| (file.to_owned(), seconds));
        Some(ExtentWarning::TimesDisagree { shortest, longest })
    }
}

/// The wanted source if it is among the candidates, else the best.
fn preferring<T: Copy>(candidates: &[(Source, T)], wanted: Option<Source>) -> Option<(Source, T)> {
    candidates
        .iter()
        .find(|(source, _)| Some(*source) == wanted)
        .or(candidates.first())
        .copied()
}

pub(super) fn first_failure(statuses: impl Iterator<Item = Option<i32>>) -> Option<i32> {
    statuses
        .flatten()
        .reduce(|first, next| if first == 0 { next } else { first })
}

/// The first source of time, and of cores, that every segment of every run has.
pub(super) fn shared_sources(runs: &[&Run], options: &Options) -> (Option<Source>, Option<Source>) {
    fn shared<T>(lists: &[Vec<(Source, T)>]) -> Option<Source> {
        let in_all = |source: &Source| {
            lists
                .iter()
                .all(|list| list.iter().any(|(other, _)| other == source))
        };
        lists
            .first()?
            .iter()
            .map(|(source, _)| *source)
            .find(in_all)
    }
    let segments: Vec<_> = runs.iter().flat_map(|run| by_segment(run)).collect();
    let (times, cores): (Vec<_>, Vec<_>) = segments
        .iter()
        .map(|each| (each.times(options), each.cores(options)))
        .unzip();
    (shared(&times), shared(&cores))
}
