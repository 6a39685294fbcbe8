//! Jobs that were tried more than once. Only the attempt that made a segment counts toward it.

use super::segments::{Place, table};
use crate::formats::{Folder, attempt_folder};
use crate::model::Placed;
use crate::model::format::Segments;
use crate::prelude::*;
use crate::{Document, Profile, Segment};

/// The indices of the documents that are of other attempts.
pub(super) fn superseded(
    documents: &[Document],
    places: &[Place],
    warnings: &mut Vec<String>,
) -> BTreeSet<usize> {
    let mut superseded = payu_jobs(documents, places, warnings);
    superseded.extend(cylc_submissions(documents, warnings));
    superseded
}

/// A job that failed and was never made good leaves its run short of a segment.
pub(super) fn mark_unmade_segments(placed: &mut [Placed], segments: &[Segment]) {
    for Placed { document, .. } in placed.iter_mut().filter(|placed| placed.segment.is_none()) {
        let failed = table(document, Segments::Attempt)
            .is_some_and(|job| job.facts.exit_status.is_some_and(|status| status != 0));
        if let Some(number) = Folder::number_of(&document.origin.path) {
            document.cut_short |= failed && segments.iter().all(|segment| segment.number != number);
        }
    }
}

/// The files of every submission of a Cylc task but its last.
fn cylc_submissions(documents: &[Document], warnings: &mut Vec<String>) -> Vec<usize> {
    let found = documents
        .iter()
        .enumerate()
        .filter(|(_, document)| !document.is_empty());
    let submissions: Vec<_> = found
        .filter_map(|(index, document)| Some((index, attempt_folder(&document.origin.path)?)))
        .collect();
    let mut last = BTreeMap::new();
    for &(_, (task, number)) in &submissions {
        last.entry(task)
            .and_modify(|last| *last = number.max(*last))
            .or_insert(number);
    }
    let earlier = submissions
        .into_iter()
        .filter(|(_, (task, number))| last.get(task) > Some(number));
    let earlier: Vec<_> = earlier.map(|(index, _)| index).collect();
    let warning = |&index: &usize| {
        format!(
            "{}: its task was submitted again, so it is not counted",
            documents[index].origin.source
        )
    };
    warnings.extend(earlier.iter().map(warning));
    earlier
}

/// The payu job files that stand for no segment: all of a folder's but the last that ran the model and succeeded.
fn payu_jobs(
    documents: &[Document],
    places: &[Place],
    warnings: &mut Vec<String>,
) -> BTreeSet<usize> {
    let mut by_folder: BTreeMap<_, Vec<(usize, &Profile)>> = BTreeMap::new();
    let mut with_output = BTreeSet::new();
    for (index, (document, place)) in documents.iter().zip(places).enumerate() {
        match table(document, Segments::Attempt) {
            Some(job) => by_folder
                .entry((&place.folder, place.job))
                .or_default()
                .push((index, job)),
            None if !document.is_empty() => drop(with_output.insert(&place.folder)),
            None => {}
        }
    }
    let succeeded = |job: &Profile| job.facts.exit_status.is_none_or(|status| status == 0);
    let any_succeeded = by_folder.values().flatten().any(|(_, job)| succeeded(job));
    let mut superseded = BTreeSet::new();
    for ((folder, _), jobs) in by_folder {
        let merit = |job: &Profile| {
            (
                succeeded(job) && job.facts.seconds.is_some(),
                job.facts.seconds.is_some() || !succeeded(job),
            )
        };
        let best = jobs.iter().max_by(|(_, a), (_, b)| {
            merit(a).cmp(&merit(b)).then(
                a.facts
                    .started
                    .unwrap_or(0.0)
                    .total_cmp(&b.facts.started.unwrap_or(0.0)),
            )
        });
        // A job that failed and left no output is an attempt, not a part of the experiment.
        let best = best
            .filter(|(_, job)| succeeded(job) || with_output.contains(folder) || !any_succeeded);
        for &(index, job) in jobs
            .iter()
            .filter(|(index, _)| best.is_none_or(|best| best.0 != *index))
        {
            superseded.insert(index);
            let source = &documents[index].origin.source;
            if !succeeded(job) {
                let advice = if best.is_none() {
                    "; --segments can leave out the segment that it did not make"
                } else {
                    ""
                };
                warnings.push(format!(
                    "{source}: this payu job failed, and its time is not counted{advice}"
                ));
            } else if job.facts.seconds.is_some()
                && best.is_some_and(|(_, best)| best.facts.job != job.facts.job)
            {
                warnings.push(format!(
                    "{source}: a later payu job made the same segment, so this one is not counted"
                ));
            }
        }
    }
    superseded
}
