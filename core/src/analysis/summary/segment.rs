//! What one segment's files say of its time, cores and outcome, and which of them to believe.

use core::cmp::Reverse;

use super::profiles::{FileTable, file_tables};
use super::{Options, SegmentSummary, Source, cores};
use crate::analysis::energy::marked_seconds;
use crate::analysis::recording::Job;
use crate::assemble::SAME_RUN_RATIO;
use crate::model::format::Covers;
use crate::model::warning::ExtentWarning;
use crate::model::{Document, Format, Given, Profile, Run, given_in, identity_of};
use crate::prelude::*;

/// One segment's recorded job and tables.
pub(super) struct SegmentFiles<'a> {
    pub(super) job: Option<Job>,
    documents: Vec<&'a Document>,
    tables: Vec<(&'a Document, &'a Profile)>,
}

pub(super) fn by_segment(run: &Run) -> Vec<SegmentFiles<'_>> {
    let of_recordings = |recordings: Vec<_>| SegmentFiles {
        job: (!recordings.is_empty()).then(|| Job::of(&recordings)),
        documents: Vec::new(),
        tables: Vec::new(),
    };
    let mut segments: Vec<_> = run.recordings().into_iter().map(of_recordings).collect();
    for placed in &run.placed {
        if let Some(segment) = placed.segment {
            segments[segment].documents.push(&placed.document);
        }
    }
    for FileTable {
        placed, profile, ..
    } in file_tables(run)
    {
        if let Some(segment) = placed.segment {
            segments[segment].tables.push((&placed.document, profile));
        }
    }
    segments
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
                .filter(|each| each.format == format && !each.facts.is_aside)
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
                Some((document.origin.source.as_str(), profile.run_seconds()?))
            })
            .collect()
    }

    /// The file of each table that has a region of this name, and the region's time there.
    fn tables_with(&self, name: &str) -> Vec<(&str, f64)> {
        let timed = self
            .tables
            .iter()
            .filter(|(_, profile)| !profile.format.counts_samples() && !profile.facts.is_aside);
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
        if let Some(name) = options.timing_region() {
            let longest = self
                .tables_with(name)
                .into_iter()
                .map(|(_, seconds)| seconds)
                .reduce(f64::max);
            let documents = self.documents.iter();
            let recordings: Vec<_> = documents.flat_map(|each| &each.content.recording).collect();
            return longest
                .or_else(|| marked_seconds(&recordings, name))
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
        let of_tables = self.formats().into_iter();
        let mut times: Vec<_> = of_tables
            .filter_map(|format| Some((Source::Table(format), longest(format)?)))
            .collect();
        // A recording that did not launch its job may have begun later, or gone on for longer.
        let is_launched = self.job.as_ref().is_some_and(|job| job.is_launched);
        if let Some(recorded) = recorded {
            times.insert(if is_launched { 0 } else { times.len() }, recorded);
        }
        times
    }

    fn profiles(&self) -> impl Iterator<Item = &Profile> {
        self.tables.iter().map(|&(_, profile)| profile)
    }

    /// Those of this format that are of the job as a whole.
    fn own_tables(&self, format: Format) -> impl Iterator<Item = &Profile> {
        self.profiles()
            .filter(move |profile| profile.format == format && !profile.facts.is_aside)
    }

    fn given(&self) -> Given {
        given_in(self.documents.iter().copied())
    }

    fn given_cores(&self, options: &Options) -> Option<u32> {
        options.cores.or(self.given().cores)
    }

    /// Every source of the segment's cores, best first.
    fn core_sources(&self, options: &Options) -> Vec<(Source, u32)> {
        let tables: Vec<_> = self.profiles().collect();
        cores::sources(self.given_cores(options), self.job.as_ref(), &tables)
    }

    fn cores(&self, seconds_from: Option<Source>, options: &Options) -> Option<(Source, u32)> {
        let mut tables = self.tables.clone();
        // One job's time with another's cores would give a cost that neither had.
        if let Some([_, (longest, _)]) = self.disagreeing_files(seconds_from, options) {
            tables.retain(|(document, _)| document.origin.source == longest);
        }
        let tables: Vec<_> = tables.into_iter().map(|(_, table)| table).collect();
        let job = self.job.as_ref();
        let given = self.given_cores(options);
        let wanted = options.cores_from.filter(|_| given.is_none());
        let stated = preferring(&cores::sources(given, job, &tables), wanted)?;
        Some(cores::at_least_ranks(stated, job, &tables))
    }

    /// One recording can span several of a workflow's jobs, whose days add. The members of one job ran side by side.
    fn simulated_days(&self) -> Option<f64> {
        self.formats().into_iter().find_map(|format| {
            let mut by_job = BTreeMap::new();
            let tables = self.own_tables(format);
            for (index, table) in tables.enumerate() {
                let days = table.facts.simulated_days?;
                let job = table.facts.identity.job.as_ref().ok_or(index);
                let longest = by_job.entry(job).or_insert(days);
                *longest = days.max(*longest);
            }
            by_job.into_values().reduce(|a, b| a + b)
        })
    }

    /// The start-up in the best table that gives one; of several such, the longest.
    fn start_up_seconds(&self) -> Option<f64> {
        self.formats().into_iter().find_map(|format| {
            let tables = self.own_tables(format);
            tables
                .filter_map(Profile::start_up_seconds)
                .reduce(f64::max)
        })
    }

    /// Whether all that there is of it is the report of a job that has not ended.
    fn is_unfinished(&self) -> bool {
        !self.tables.is_empty() && self.profiles().all(Profile::has_not_ended)
    }

    /// Whether the tables of this format are all of members of one job, whose times may differ.
    fn has_only_members(&self, format: Format) -> bool {
        let tables = self.profiles().filter(|profile| profile.format == format);
        let jobs: BTreeSet<_> = tables.map(|table| &table.facts.identity.job).collect();
        jobs.len() == 1 && !jobs.contains(&None)
    }

    pub(super) fn summary(
        &self,
        segment: &crate::model::Segment,
        options: &Options,
    ) -> SegmentSummary {
        let (seconds_from, seconds) =
            preferring(&self.times(options), options.seconds_from).unzip();
        let (cores_from, cores) = self.cores(seconds_from, options).unzip();
        let simulated_days = options
            .simulated_days
            .or(self.given().simulated_days)
            .or(self.simulated_days());
        let is_recorded_whole = self.job.as_ref().is_none_or(|job| job.complete);
        let (exit_status, complete) = match self.job.as_ref().filter(|job| job.is_launched) {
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
                    .any(|(_, profile)| profile.facts.cut_short)
                    && !self.is_unfinished()
                    && is_recorded_whole,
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
            identity: identity_of(self.documents.iter().copied()).into(),
            seconds,
            seconds_from,
            init_seconds: self.start_up_seconds(),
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
        let mut times = match (source?, options.timing_region()) {
            (Source::Table(format), _) if !self.has_only_members(format) => {
                self.timed_files(format)
            }
            (Source::Region, Some(name)) => self.tables_with(name),
            _ => return None,
        };
        times.sort_by(|a, b| a.1.total_cmp(&b.1));
        let is_unique = matches!(source, Some(Source::Table(format)) if format.timer().is_some_and(|timer| timer.covers == Covers::Job));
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
        .map(|each| (each.times(options), each.core_sources(options)))
        .unzip();
    (shared(&times), shared(&cores))
}
