//! Jobs that were tried more than once. Only the attempt that made a segment counts toward it.

use super::segments::{Place, table};
use crate::formats::{Folder, attempt_folder};
use crate::model::format::Segments;
use crate::model::warning::AssemblingWarning;
use crate::model::{Document, Placed, Profile, Segment};
use crate::prelude::*;

/// The indices of the documents that are of other attempts.
pub(super) fn superseded(
    documents: &[Document],
    places: &[Place],
    warnings: &mut Vec<AssemblingWarning>,
) -> BTreeSet<usize> {
    let mut superseded = superseded_reports(documents, places, warnings);
    for index in earlier_submissions(documents) {
        let file = documents[index].origin.source.clone();
        warnings.push(AssemblingWarning::TaskResubmitted { file });
        superseded.insert(index);
    }
    superseded
}

/// A job that failed and was never retried leaves its run short of a segment.
pub(super) fn mark_missing_segments(placed: &mut [Placed], segments: &[Segment]) {
    for Placed { document, .. } in placed.iter_mut().filter(|placed| placed.segment.is_none()) {
        if table(document, Segments::Attempt).is_some_and(|job| !succeeded(job))
            && let Some(number) = Folder::number_of(&document.origin.path)
            && segments.iter().all(|segment| segment.number != number)
        {
            document.cut_short = true;
        }
    }
}

fn succeeded(job: &Profile) -> bool {
    job.facts.exit_status.is_none_or(|status| status == 0)
}

/// The files of every submission of a task but its last.
fn earlier_submissions(documents: &[Document]) -> Vec<usize> {
    let mut submissions = Vec::new();
    let mut last = BTreeMap::new();
    for (index, document) in documents.iter().enumerate() {
        if !document.is_empty()
            && let Some((task, number)) = attempt_folder(&document.origin.path)
        {
            submissions.push((index, task, number));
            let greatest = last.entry(task).or_insert(number);
            *greatest = number.max(*greatest);
        }
    }
    submissions.retain(|(_, task, number)| last[task] > *number);
    submissions.into_iter().map(|(index, ..)| index).collect()
}

/// The reports of jobs that stand for no segment: all of a folder's but the last that ran the model and succeeded.
fn superseded_reports(
    documents: &[Document],
    places: &[Place],
    warnings: &mut Vec<AssemblingWarning>,
) -> BTreeSet<usize> {
    let mut by_folder: BTreeMap<_, Vec<(usize, &Profile)>> = BTreeMap::new();
    let mut with_output = BTreeSet::new();
    for (index, (document, place)) in documents.iter().zip(places).enumerate() {
        if let Some(job) = table(document, Segments::Attempt) {
            by_folder
                .entry((&place.folder, place.job))
                .or_default()
                .push((index, job));
        } else if !document.is_empty() {
            with_output.insert(&place.folder);
        }
    }
    let any_succeeded = by_folder.values().flatten().any(|(_, job)| succeeded(job));
    let mut superseded = BTreeSet::new();
    for ((folder, _), jobs) in by_folder {
        // A job that failed and left no output is an attempt, not a part of the experiment.
        let counted = best_attempt(&jobs)
            .filter(|(_, job)| succeeded(job) || with_output.contains(folder) || !any_succeeded);
        for (index, job) in jobs {
            if counted.is_some_and(|(counted, _)| counted == index) {
                continue;
            }
            superseded.insert(index);
            let (file, format) = (documents[index].origin.source.clone(), job.format);
            if !succeeded(job) {
                warnings.push(AssemblingWarning::JobFailed {
                    file,
                    format,
                    was_retried: counted.is_some(),
                });
            } else if job.facts.seconds.is_some()
                && counted.is_some_and(|(_, counted)| counted.facts.job != job.facts.job)
            {
                warnings.push(AssemblingWarning::JobRepeated { file, format });
            }
        }
    }
    superseded
}

/// The latest job that ran the model and succeeded; else the latest that tried to run it; else the latest.
fn best_attempt<'a>(jobs: &[(usize, &'a Profile)]) -> Option<(usize, &'a Profile)> {
    let outcome = |job: &Profile| {
        let ran_model = job.facts.seconds.is_some();
        (ran_model && succeeded(job), ran_model || !succeeded(job))
    };
    let started = |job: &Profile| job.facts.started.unwrap_or(0.0);
    jobs.iter().copied().max_by(|(_, a), (_, b)| {
        outcome(a)
            .cmp(&outcome(b))
            .then(started(a).total_cmp(&started(b)))
    })
}
