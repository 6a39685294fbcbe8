//! Several runs summarised on one footing: one source of time and cores, and one simulated length.

use super::{coverage, median, spread};
use crate::analysis::Error;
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
        if runs.len() < 2 {
            return Err(Error::TooFewRuns);
        }
        if cores.len() > 1 && cores.len() != runs.len() {
            return Err(Error::UnevenCores {
                given: cores.len(),
                runs: runs.len(),
            });
        }
        if days.len() > 1 && days.len() != runs.len() {
            return Err(Error::UnevenLengths {
                given: days.len(),
                runs: runs.len(),
            });
        }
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
            if summary.energy.is_some() && run.recordings().iter().any(Vec::is_empty) {
                summary.energy = None;
                own_warnings.push(StudyWarning::PartlyRecorded { run: name.clone() });
            }
            each.push(summary);
        }
        let length = |summary: &Figures| {
            let days = summary
                .run
                .segments
                .iter()
                .map(|segment| segment.simulated_days)
                .sum::<Option<f64>>();
            days.filter(|days| days.is_normal() && *days > 0.0)
        };
        let days: Vec<_> = each.iter().map(length).collect();
        let differ =
            spread(days.iter().copied()).is_some_and(|(least, most)| most > least * SAME_LENGTH);
        let per_simulated_day = differ && days.iter().all(Option::is_some);
        Ok(Self {
            each,
            own_warnings,
            days,
            per_simulated_day,
            region: shared.region,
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
        let first = self.each.first()?.run.seconds_from;
        first.filter(|_| {
            self.each
                .iter()
                .all(|summary| summary.run.seconds_from == first)
        })
    }

    /// Each number of segments with a run that has it, if they differ. More segments most likely mean a longer run,
    /// and only simulated lengths can allow for that.
    pub(super) fn unlike_segments(&self) -> Option<Vec<(usize, String)>> {
        let mut counts = BTreeMap::new();
        for Figures { run, .. } in &self.each {
            counts
                .entry(run.segments.len().max(1))
                .or_insert_with(|| run.name.clone());
        }
        let are_unlike = counts.len() > 1 && self.days.iter().any(Option::is_none);
        are_unlike.then(|| counts.into_iter().collect())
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

/// One value stands for every run.
fn for_run<T: Copy>(values: &[Option<T>], run: usize) -> Option<T> {
    *values.get(run).or(values.first())?
}

fn check_finished(run: &RunSummary) -> Result<(), Error> {
    let name = run.name.clone();
    match run.exit_status {
        _ if run.succeeded() => Ok(()),
        Some(status) if run.complete => Err(Error::Failed { run: name, status }),
        _ => Err(Error::Incomplete { run: name }),
    }
}
