//! Several runs summarised on one footing: one source of time and cores, and one simulated length.

use super::{Error, coverage, join, median, spread};
use crate::analysis::summary::Figures;
use crate::analysis::summary::Options;
use crate::analysis::summary::{RunSummary, Source};
use crate::model::Run;
use crate::prelude::*;

/// CIME prints lengths such as 0.99999993 days, which are not meant to differ from 1.
const SAME_LENGTH: f64 = 1.0001;

pub(crate) struct Summaries {
    pub each: Vec<Figures>,
    own_warnings: Vec<Vec<String>>,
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
        for (what, given) in [
            ("core counts", cores.len()),
            ("simulated lengths", days.len()),
        ] {
            if given > 1 && given != runs.len() {
                return Err(Error::Uneven {
                    what,
                    given,
                    runs: runs.len(),
                });
            }
        }
        let mut stated = options.clone();
        stated.cores = Some(1);
        let (stated, found) = (stated.shared_by(runs), options.shared_by(runs));
        let mut each = Vec::new();
        let mut own_warnings = Vec::new();
        for (index, run) in runs.iter().enumerate() {
            let cores = for_run(cores, index).or(options.cores);
            let mut own = if cores.is_some() {
                stated.clone()
            } else {
                found.clone()
            };
            (own.flat, own.cores) = (false, cores);
            own.simulated_days = for_run(days, index).or(options.simulated_days);
            let mut found = Vec::new();
            let mut summary = Figures::of(run, &own, &mut found)?;
            let mut warnings = crate::present::warnings::word_all(&found, options.front_end);
            check_finished(&summary.run)?;
            if run.recordings().iter().any(Vec::is_empty) && summary.energy.take().is_some() {
                warnings.push(
                    "only some segments were recorded, so the run's energy is left out".into(),
                );
            }
            each.push(summary);
            own_warnings.push(warnings);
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
            region: found.region,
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

    /// More segments most likely mean a longer run, and only simulated lengths can allow for that.
    pub(super) fn unlike_segments(&self, consequence: &str) -> Option<String> {
        let mut counts = BTreeMap::new();
        for Figures { run, .. } in &self.each {
            counts.entry(run.segments.len().max(1)).or_insert(&run.name);
        }
        (counts.len() > 1 && self.days.iter().any(Option::is_none)).then(|| {
            let counts = join(counts.iter().map(|(count, name)| format!("{count} in {name}")));
            format!(
                "the runs have different numbers of segments ({counts}) and not every simulated length is known, \
                 {consequence}; give a segment's length with --simulated, or with --lengths for each run, \
                 or choose as many of each with --segments"
            )
        })
    }

    /// Each run's own warnings, and those that come of setting them side by side.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (Figures { run, .. }, own) in self.each.iter().zip(&self.own_warnings) {
            let named = |text: &String| {
                if text.contains(&run.name) {
                    text.clone()
                } else {
                    format!("{}: {text}", run.name)
                }
            };
            warnings.extend(own.iter().map(named));
        }
        for summary in &self.each {
            warnings.extend(
                summary
                    .overall()
                    .into_iter()
                    .filter_map(|table| coverage::warning(summary, table)),
            );
        }
        let mut seen = BTreeSet::new();
        warnings.retain(|warning| seen.insert(warning.clone()));
        let leaves_out_start_up = matches!(self.seconds_from(), Some(Source::Table(format)) if format.timer().is_some_and(|timer| !timer.includes_start_up));
        if self.per_simulated_day && !leaves_out_start_up {
            warnings.push(
                "per simulated day, start-up and other fixed costs weigh more in a shorter run"
                    .into(),
            );
        }
        if let Some(warning) =
            self.unlike_segments("so these figures may set more work against less")
        {
            warnings.push(warning);
        } else if let Some(unknown) = self.days.iter().position(Option::is_none)
            && self.days.iter().any(Option::is_some)
        {
            let name = &self.each[unknown].run.name;
            warnings.push(format!(
                "the simulated length of {name} is not known, so the runs are taken to be equally long; --lengths gives each"
            ));
        }
        let sources = self
            .each
            .iter()
            .filter_map(|summary| summary.run.cores_from);
        if sources.clone().zip(sources.skip(1)).any(|(a, b)| a != b) {
            warnings.push(
                "the runs' core counts come from different sources; --cores gives each".into(),
            );
        }
        warnings
    }
}

/// One value stands for every run.
fn for_run<T: Copy>(values: &[Option<T>], run: usize) -> Option<T> {
    *values.get(run).or(values.first())?
}

fn check_finished(run: &RunSummary) -> Result<(), Error> {
    let what = match run.exit_status {
        _ if run.succeeded() => return Ok(()),
        Some(status) if run.complete => format!("failed with status {status}"),
        _ => "is incomplete".to_owned(),
    };
    Err(Error::Unfinished {
        run: run.name.clone(),
        what,
    })
}
