//! Jobs that were tried more than once, or have not ended. Only the attempt that made a segment counts toward it.

use super::places::File;
use super::segments::stands_for_folder;
use crate::formats::attempt_folder;
use crate::model::Profile;
use crate::model::format::Segments;
use crate::model::warning::AssemblingWarning;
use crate::prelude::*;

/// Those of an experiment's files that are of attempts which made no segment.
pub(super) fn not_counted(
    files: &[File],
    indices: &[usize],
    warnings: &mut Vec<AssemblingWarning>,
) -> BTreeSet<usize> {
    let mut left_out = other_reports(files, indices, warnings);
    for index in earlier_submissions(files, indices) {
        let file = files[index].document.origin.source.clone();
        warnings.push(AssemblingWarning::TaskResubmitted { file });
        left_out.insert(index);
    }
    left_out
}

pub(super) fn is_failed_attempt(file: &File) -> bool {
    file.table(Segments::Attempt).is_some_and(has_failed)
}

fn has_failed(job: &Profile) -> bool {
    job.facts.exit_status.is_some_and(|status| status != 0)
}

/// The files of every submission of a task but its last.
fn earlier_submissions(files: &[File], indices: &[usize]) -> Vec<usize> {
    let mut submissions = Vec::new();
    let mut last = BTreeMap::new();
    for &index in indices {
        let document = &files[index].document;
        if (!document.is_empty() || stands_for_folder(document))
            && let Some(attempt) = attempt_folder(&document.origin.path)
        {
            let task = (
                files[index].folder.as_ref().map(|folder| &folder.job),
                attempt.task,
            );
            submissions.push((index, task, attempt.number));
            let greatest = last.entry(task).or_insert(attempt.number);
            *greatest = attempt.number.max(*greatest);
        }
    }
    submissions
        .retain(|&(index, task, number)| last[&task] > number && !files[index].document.is_empty());
    submissions.into_iter().map(|(index, ..)| index).collect()
}

/// The reports of jobs that stand for no segment: all of a folder's but the last that ran the model and succeeded.
fn other_reports(
    files: &[File],
    indices: &[usize],
    warnings: &mut Vec<AssemblingWarning>,
) -> BTreeSet<usize> {
    let mut by_folder: BTreeMap<_, Vec<(usize, &Profile)>> = BTreeMap::new();
    let mut with_output = BTreeSet::new();
    for &index in indices {
        let file = &files[index];
        let folder = file.folder.as_ref().map(|folder| &folder.job);
        if let Some(job) = file.table(Segments::Attempt) {
            let reports = by_folder.entry((folder, file.recorded)).or_default();
            reports.push((index, job));
        } else if !file.document.is_empty() {
            with_output.insert(folder);
        }
    }
    let mut reports = by_folder.values().flatten();
    let any_succeeded = reports.any(|(_, job)| !has_failed(job) && !job.has_not_ended());
    let mut left_out = BTreeSet::new();
    for ((folder, _), jobs) in by_folder {
        // A job that left no output, and failed or has not ended, is an attempt and not a part of the experiment.
        let counted = best_attempt(&jobs).filter(|(_, job)| {
            let is_attempt = has_failed(job) || job.has_not_ended();
            !is_attempt || with_output.contains(&folder) || !any_succeeded && with_output.is_empty()
        });
        for (index, job) in jobs {
            if counted.is_some_and(|(counted, _)| counted == index) {
                continue;
            }
            left_out.insert(index);
            let (file, format) = (files[index].document.origin.source.clone(), job.format);
            let id = &job.facts.identity.job;
            if has_failed(job) {
                warnings.push(AssemblingWarning::JobFailed {
                    file,
                    format,
                    was_retried: counted.is_some(),
                });
            } else if job.has_not_ended() && counted.is_none() {
                let number = folder.and_then(|folder| folder.number());
                warnings.push(AssemblingWarning::JobNotEnded {
                    file,
                    format,
                    number,
                });
            } else if job.facts.seconds.is_some()
                && counted.is_some_and(|(_, counted)| counted.facts.identity.job != *id)
            {
                warnings.push(AssemblingWarning::JobRepeated { file, format });
            }
        }
    }
    left_out
}

/// The latest job that ran the model and succeeded; else the latest that tried to run it; else the latest.
fn best_attempt<'a>(jobs: &[(usize, &'a Profile)]) -> Option<(usize, &'a Profile)> {
    let outcome = |job: &Profile| {
        let ran_model = job.facts.seconds.is_some();
        (ran_model && !has_failed(job), ran_model || has_failed(job))
    };
    let started = |job: &Profile| job.facts.identity.started.unwrap_or(0.0);
    jobs.iter().copied().max_by(|(_, a), (_, b)| {
        outcome(a)
            .cmp(&outcome(b))
            .then(started(a).total_cmp(&started(b)))
    })
}
