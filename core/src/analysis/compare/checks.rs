//! What keeps runs from being compared or gated, and what makes them unlike.

use super::Settings;
use super::matched::Matched;
use crate::analysis::Error;
use crate::analysis::summary::{Figures, Source};
use crate::model::warning::StudyWarning;
use crate::model::{Run, Warning};
use crate::prelude::*;

pub(super) fn check_common_ground(matched: &Matched<'_>, settings: &Settings) -> Result<(), Error> {
    let summaries = &matched.summaries.each;
    let source = matched.summaries.seconds_from();
    let last = summaries.len() - 1;
    for run in 0..last {
        let mut paths = matched.tables.iter().flat_map(|table| &table.paths);
        let shares_regions =
            paths.any(|path| path.rows[run].is_some() && path.rows[last].is_some());
        // Unrelated programs' tables also have totals, so only a recording's time is enough alone.
        if !shares_regions && source != Some(Source::Recording) {
            let is_exclusive = |run: usize| {
                summaries[run]
                    .overall()
                    .iter()
                    .any(|table| table.has_exclusive_times())
            };
            if is_exclusive(run) != is_exclusive(last) {
                let run = if is_exclusive(run) { run } else { last };
                let run = summaries[run].run.name.clone();
                return Err(Error::ExclusiveTimes { run });
            }
            return Err(Error::NothingInCommon {
                baseline: summaries[run].run.name.clone(),
                candidate: summaries[last].run.name.clone(),
            });
        }
    }
    if settings.fail_over.is_none() {
        return Ok(());
    }
    if let Some(counts) = matched.summaries.unlike_segments() {
        return Err(Error::UnlikeSegments(counts));
    }
    if source.is_none() && settings.regions.is_empty() {
        let likely = Figures::likely_spans(&matched.summaries.each);
        return Err(Error::NothingToGate { likely });
    }
    Ok(())
}

/// A run that crashed before its table is no run, but one among the candidate's must still stop a gate.
pub(super) fn check_for_crashes(runs: &[&Run], baselines: usize) -> Result<(), Error> {
    for (index, run) in runs.iter().enumerate() {
        let warnings = run.documents().flat_map(|document| &document.warnings);
        for (files, is_latest) in warnings.filter_map(Warning::crashed_runs) {
            // The last of one folder's runs is the candidate, and the folder's warnings come with its first.
            let is_in_same_folder = top_folder(run) == top_folder(runs[baselines]);
            if index >= baselines || is_latest && is_in_same_folder {
                let run = files.last().cloned().unwrap_or_default();
                return Err(Error::NoTable { run });
            }
        }
    }
    Ok(())
}

fn top_folder(run: &Run) -> Option<String> {
    let place = run.documents().next()?.origin.place();
    Some(place.split_once('/')?.0.to_owned())
}

pub(super) fn warn_of_differences(matched: &Matched<'_>, warnings: &mut Vec<Warning>) {
    let runs = || matched.summaries.each.iter().map(|summary| &summary.run);
    let cores: BTreeSet<_> = runs().filter_map(|run| run.cores).collect();
    if cores.len() > 1 {
        warnings.push(StudyWarning::UnlikeCores(cores.into_iter().collect()).into());
    }
    if matched.summaries.seconds_from().is_none() && runs().any(|run| run.seconds.is_some()) {
        warnings.push(StudyWarning::NoSharedTime.into());
    }
    for table in matched.tables.iter().filter(|table| !table.is_compared()) {
        warnings.push(Warning::Study(StudyWarning::UnpairedTable {
            table: table.title.clone(),
            in_candidate: table.in_candidate,
        }));
    }
    warnings.extend(matched.unlike_lengths());
}
