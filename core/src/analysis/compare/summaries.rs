//! Several runs summarised on one footing: one source of time and cores, and one simulated length.

use super::{coverage, windows};
use crate::analysis::Error;
use crate::analysis::statistics::{median, spread};
use crate::analysis::summary::Figures;
use crate::analysis::summary::Options;
use crate::analysis::summary::{RunSummary, Source};
use crate::model::Run;
use crate::model::Warning;
use crate::model::warning::StudyWarning;
use crate::prelude::*;

/// CIME prints lengths such as 0.99999993 days, which are not meant to differ from 1.
const SAME_LENGTH: f64 = 1.0001;

pub(crate) struct Summaries {
    pub each: Vec<Figures>,
    own_warnings: Vec<StudyWarning>,
    /// The model time that each run covered.
    pub days: Vec<Option<f64>>,
    pub per_simulated_day: bool,
    /// The region whose time is the runs'.
    pub region: Option<String>,
}

impl Summaries {
    /// `cores` and `days` override the options run by run.
    pub(crate) fn of(
        runs: &[&Run],
        options: &Options,
        cores: &[Option<u32>],
        days: &[Option<f64>],
    ) -> Result<Self, Error> {
        check_lists(runs.len(), cores, days)?;
        let options = &options.with_region_of(runs)?;
        // Where cores are given, they are the source that the runs share, whatever their number.
        let mut with_cores = options.clone();
        with_cores.cores = Some(1);
        let with_cores = with_cores.shared_by(runs);
        let shared = options.shared_by(runs);
        let mut each = Vec::new();
        let mut own_warnings = Vec::new();
        for (index, run) in runs.iter().enumerate() {
            let cores = for_run(cores, index).or(options.cores);
            let mut own = if cores.is_some() {
                with_cores.clone()
            } else {
                shared.clone()
            };
            own.cores = cores;
            own.simulated_days = for_run(days, index).or(options.simulated_days);
            let mut warnings = Vec::new();
            let mut summary = Figures::of(run, &own, &mut warnings)?;
            check_finished(&summary.run)?;
            let name = &summary.run.name;
            for warning in warnings {
                own_warnings.push(StudyWarning::OfRun {
                    run: name.clone(),
                    warning: Box::new(warning),
                });
            }
            if summary
                .energy
                .as_ref()
                .is_some_and(|energy| !energy.has_every_segment)
            {
                summary.energy = None;
                own_warnings.push(StudyWarning::PartlyRecorded { run: name.clone() });
            }
            let mut tables = run.profiles().map(|(_, table)| table);
            if let Some(allocated) = tables
                .find(|table| table.is_allocation())
                .and_then(|job| job.facts.cores)
                && matches!(summary.run.cores_from, Some(Source::Table(_)))
                && summary.run.cores < Some(allocated)
            {
                let run = name.clone();
                own_warnings.push(StudyWarning::AllocationLeftOut { run, allocated });
            }
            summary.profiles.extend(windows::table(&summary));
            each.push(summary);
        }
        let days: Vec<_> = each.iter().map(|each| each.run.simulated_days()).collect();
        let per_simulated_day = lengths_differ(&days) && days.iter().all(Option::is_some);
        Ok(Self {
            each,
            own_warnings,
            days,
            per_simulated_day,
            region: shared.timing_region().map(String::from),
        })
    }

    /// A run's time or energy as it is compared.
    pub(crate) fn compared(&self, run: usize, amount: Option<f64>) -> Option<f64> {
        let days = self.days[run]
            .filter(|_| self.per_simulated_day)
            .unwrap_or(1.0);
        amount
            .map(|amount| amount / days)
            .filter(|amount| amount.is_finite())
    }

    /// The model time that these runs all covered, if it is known and the same.
    pub(crate) fn common_days(&self, runs: &[usize]) -> Option<f64> {
        let days = runs.iter().map(|&run| self.days[run]);
        let (least, most) =
            spread(days.clone()).filter(|_| days.clone().all(|days| days.is_some()))?;
        median(days).filter(|_| most <= least * SAME_LENGTH)
    }

    /// The source of time, if every run has the same.
    pub(crate) fn seconds_from(&self) -> Option<Source> {
        self.shared_source(|summary| summary.run.seconds_from)
    }

    /// The source of cores, if every run has the same.
    pub(crate) fn cores_from(&self) -> Option<Source> {
        self.shared_source(|summary| summary.run.cores_from)
    }

    fn shared_source(&self, source: fn(&Figures) -> Option<Source>) -> Option<Source> {
        let first = source(self.each.first()?);
        first.filter(|_| self.each.iter().all(|summary| source(summary) == first))
    }

    /// Each number of segments with a run that has it, if they differ. More segments most likely mean a longer run,
    /// and only simulated lengths can allow for that.
    pub(super) fn unlike_segments(&self) -> Option<Vec<(usize, String)>> {
        let runs = self
            .each
            .iter()
            .map(|each| (each.run.segments.len(), &each.run.name));
        unlike_segments(runs).filter(|_| self.days.iter().any(Option::is_none))
    }

    /// Adds each run's own warnings, and those that come of setting them side by side.
    pub(crate) fn warn(&self, warnings: &mut Vec<Warning>) {
        warnings.extend(self.own_warnings.iter().cloned().map(Warning::Study));
        for summary in &self.each {
            for table in summary.overall() {
                warnings.extend(coverage::warning(summary, table));
            }
        }
        let timer = match self.seconds_from() {
            Some(Source::Table(format)) => format.timer(),
            _ => None,
        };
        if self.per_simulated_day && timer.is_none_or(|timer| timer.includes_start_up) {
            warnings.push(StudyWarning::FixedCosts.into());
        }
        if let Some(counts) = self.unlike_segments() {
            warnings.push(StudyWarning::UnlikeSegments(counts).into());
        } else if let Some(unknown) = self.days.iter().position(Option::is_none)
            && self.days.iter().any(Option::is_some)
        {
            let run = self.each[unknown].run.name.clone();
            warnings.push(StudyWarning::UnknownLength { run }.into());
        }
        let sources: Vec<_> = self
            .each
            .iter()
            .filter_map(|summary| summary.run.cores_from)
            .collect();
        if sources.windows(2).any(|pair| pair[0] != pair[1]) {
            warnings.push(StudyWarning::UnlikeCoreSources.into());
        }
    }
}

/// Takes each run's number of segments and its name. Returns each number with a run that has it, if they differ.
pub(crate) fn unlike_segments<'a>(
    runs: impl Iterator<Item = (usize, &'a String)>,
) -> Option<Vec<(usize, String)>> {
    let mut counts = BTreeMap::new();
    for (segments, name) in runs {
        counts
            .entry(segments.max(1))
            .or_insert_with(|| name.clone());
    }
    (counts.len() > 1).then(|| counts.into_iter().collect())
}

/// Whether there are runs enough, and the lists of their cores and lengths fit them.
pub(crate) fn check_counts(
    runs: usize,
    cores: &[Option<u32>],
    days: &[Option<f64>],
) -> Result<(), Error> {
    if runs < 2 {
        return Err(Error::TooFewRuns);
    }
    check_lists(runs, cores, days)
}

/// Whether the lists of cores and lengths fit this many runs.
pub(crate) fn check_lists(
    runs: usize,
    cores: &[Option<u32>],
    days: &[Option<f64>],
) -> Result<(), Error> {
    let is_uneven = |given: usize| given > 1 && given != runs;
    if is_uneven(cores.len()) {
        Err(Error::UnevenCores {
            given: cores.len(),
            runs,
        })
    } else if is_uneven(days.len()) {
        Err(Error::UnevenLengths {
            given: days.len(),
            runs,
        })
    } else {
        Ok(())
    }
}

/// Whether the simulated lengths that are known differ.
pub(crate) fn lengths_differ(days: &[Option<f64>]) -> bool {
    spread(days.iter().copied()).is_some_and(|(least, most)| most > least * SAME_LENGTH)
}

/// One value stands for every run.
pub(crate) fn for_run<T: Copy>(values: &[Option<T>], run: usize) -> Option<T> {
    *values.get(run).or(values.first())?
}

pub(crate) fn check_finished(run: &RunSummary) -> Result<(), Error> {
    let name = run.name.clone();
    match run.exit_status {
        _ if run.succeeded() => Ok(()),
        Some(status) if run.complete => Err(Error::Failed { run: name, status }),
        _ => Err(Error::Incomplete { run: name }),
    }
}
