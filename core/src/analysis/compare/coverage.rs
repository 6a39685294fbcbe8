//! How much of a restarted run a table covers, where some segments lack it.

use crate::analysis::summary::Figures;
use crate::analysis::summary::ProfileSummary;
use crate::model::Warning;
use crate::model::warning::StudyWarning;
use crate::prelude::*;

/// The part of its run that a table covers: by simulated days if they are known, else by segments.
pub(super) fn share(summary: &Figures, table: &ProfileSummary) -> f64 {
    if !is_partial(summary, table) {
        return 1.0;
    }
    share_of_days(summary, table)
        .unwrap_or(table.segments as f64 / summary.run.segments.len() as f64)
}

/// Says how a table was scaled, if it was.
pub(super) fn warning(summary: &Figures, table: &ProfileSummary) -> Option<Warning> {
    if !is_partial(summary, table) {
        return None;
    }
    Some(Warning::Study(StudyWarning::ScaledTable {
        run: summary.run.name.clone(),
        table: table.title(),
        covered: table.segments,
        segments: summary.run.segments.len(),
        factor: 1.0 / share(summary, table),
        by_days: share_of_days(summary, table).is_some(),
    }))
}

/// A table of no one segment, such as a workflow's log, spans them all.
fn is_partial(summary: &Figures, table: &ProfileSummary) -> bool {
    (1..summary.run.segments.len()).contains(&table.segments)
}

fn share_of_days(summary: &Figures, table: &ProfileSummary) -> Option<f64> {
    let days: Vec<_> = summary
        .run
        .segments
        .iter()
        .map(|segment| segment.simulated_days)
        .collect::<Option<_>>()?;
    let covered: f64 = segments_of(summary, table)?
        .into_iter()
        .filter_map(|segment| days.get(segment))
        .sum();
    Some(covered / days.iter().sum::<f64>()).filter(|share| share.is_normal())
}

/// A sum says only how many segments it covers. They are those with a table of its kind whose regions it all holds,
/// and, if that leaves too many, with its file's name.
fn segments_of(summary: &Figures, sum: &ProfileSummary) -> Option<BTreeSet<usize>> {
    let names: BTreeSet<_> = sum.regions.iter().map(|row| &row.name).collect();
    let is_part = |table: &&ProfileSummary| {
        (table.format, table.rank) == (sum.format, sum.rank)
            && table.regions.iter().all(|row| names.contains(&row.name))
    };
    let (start, end) = sum.source.split_once('*').unwrap_or((&sum.source, ""));
    let is_namesake = |table: &&ProfileSummary| {
        let file = table.source.rsplit('/').next().unwrap_or_default();
        file.starts_with(start) && file.ends_with(end)
    };
    let parts = summary.profiles.iter().filter(is_part);
    let by_regions: BTreeSet<_> = parts.clone().filter_map(|table| table.segment).collect();
    let by_name = parts
        .filter(is_namesake)
        .filter_map(|table| table.segment)
        .collect();
    [by_regions, by_name]
        .into_iter()
        .find(|segments| segments.len() == sum.segments)
}
