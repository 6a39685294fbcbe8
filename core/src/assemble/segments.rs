//! Sorts the files in an experiment's folders into its segments.

use core::ops::RangeInclusive;

use super::jobs::{Job, jobs_by_id};
use super::partition::{Draft, Position};
use super::places::File;
use super::{retries, rivals};
use crate::formats::JobFolder;
use crate::model::Document;
use crate::model::format::Segments;
use crate::model::warning::AssemblingWarning;
use crate::prelude::*;

/// Whether a document stands for a job's folder in which nothing could be read.
pub(super) fn stands_for_folder(document: &Document) -> bool {
    document.is_empty() && document.origin.path.ends_with('/')
}

/// Whether a document stands for the folder of a job that is queued or running.
fn has_not_ended(document: &Document) -> bool {
    stands_for_folder(document) && !document.cut_short
}

/// Whether the files are all in one job's folder and yet of several jobs, so that the folder tells nothing.
pub(super) fn are_only_rivals(files: &[File], indices: &[usize]) -> bool {
    let folders = indices.iter().filter_map(|&at| files[at].folder.as_ref());
    let folders: BTreeSet<_> = folders.map(|folder| &folder.job).collect();
    if folders.len() > 1 {
        return false;
    }
    let retried = retries::not_counted(files, indices, &mut Vec::new());
    let counted = indices.iter().filter(|index| !retried.contains(index));
    rivals::others(files, &Vec::from_iter(counted.copied())).leave_no_time
}

pub(super) fn of_experiment(files: &mut [File], indices: &[usize]) -> Draft {
    let mut draft = Draft::default();
    let left_out = retries::not_counted(files, indices, &mut draft.warnings);
    let mut by_folder: BTreeMap<JobFolder, Vec<usize>> = BTreeMap::new();
    for &index in indices {
        if let Some(folder) = &files[index].folder {
            by_folder.entry(folder.job.clone()).or_default().push(index);
        }
    }
    let mut position = 0;
    // Each number that is not missing, and the one from which the user skipped to it.
    let mut accounted_for = Vec::new();
    for (folder, all) in by_folder {
        let is_counted =
            |index: &usize| !files[*index].document.is_empty() && !left_out.contains(index);
        let mut counted: Vec<_> = all.iter().copied().filter(is_counted).collect();
        if all.iter().any(|&at| has_not_ended(&files[at].document)) {
            counted.clear();
        }
        leave_out_rivals(files, &folder, &mut counted, &mut draft.warnings);
        let number = folder.number().unwrap_or(position);
        for &index in &all {
            let file = &mut files[index];
            // Another copy of the experiment has what this one lacks.
            if stands_for_folder(&file.document) && folder.number().is_some() && !counted.is_empty()
            {
                continue;
            }
            file.document.cut_short |= counted.is_empty() && retries::is_failed_attempt(file);
            let (segment, number) = (None, Some(number));
            draft.files.insert(index, Position { segment, number });
        }
        let is_missed = all.iter().any(|&index| files[index].document.cut_short);
        if is_missed || !counted.is_empty() {
            let skipped_from = all
                .iter()
                .find_map(|&index| files[index].document.origin.chosen_after);
            accounted_for.extend(folder.number().map(|number| (number, skipped_from)));
        }
        if counted.is_empty() {
            position += u32::from(is_missed);
            continue;
        }
        for own in jobs_in_folder(files, &counted) {
            let number = folder.number().unwrap_or(position);
            draft.add_segment(Some(folder.name().to_owned()), number, &own);
            position += 1;
        }
    }
    draft.gaps = gaps(&accounted_for);
    draft
}

/// Keeps only what is of the job that made a segment. If that cannot be told, the segment is lost.
fn leave_out_rivals(
    files: &mut [File],
    folder: &JobFolder,
    counted: &mut Vec<usize>,
    warnings: &mut Vec<AssemblingWarning>,
) {
    let others = rivals::others(files, counted);
    if others.files.is_empty() {
        return;
    }
    let source = |&index: &usize| files[index].document.origin.source.clone();
    let sources: BTreeSet<_> = others.files.iter().map(source).collect();
    warnings.push(AssemblingWarning::OtherJobsInFolder {
        folder: folder.name().to_owned(),
        files: sources.into_iter().collect(),
        is_lost: others.leave_no_time,
    });
    counted.retain(|index| !others.leave_no_time && !others.files.contains(index));
    for index in others.files {
        files[index].document.cut_short |= others.leave_no_time;
    }
}

/// The files of each job in one folder. Where there are several jobs, a file that fits none is left out.
fn jobs_in_folder(files: &[File], indices: &[usize]) -> Vec<Vec<usize>> {
    let (mut jobs, _) = jobs_by_id(files, indices);
    let job_file = |job: &Job<'_>| job.table(Segments::OnePerFile).is_some();
    let recorded = jobs.iter().filter(|job| job.recorded.is_some()).count();
    if recorded <= 1 && jobs.iter().filter(|job| job_file(job)).count() <= 1 {
        return vec![indices.to_vec()];
    }
    jobs.sort_by_key(|job| {
        let started = job
            .table(Segments::OnePerFile)
            .and_then(|table| table.started());
        (job.recorded, started.map(|started| started as i64))
    });
    jobs.into_iter().map(|job| job.files).collect()
}

/// The numbers that a rising list leaves out, but for those that the user skipped.
fn gaps(numbers: &[(u32, Option<u32>)]) -> Vec<RangeInclusive<u32>> {
    let mut gaps = Vec::new();
    for (&(before, _), &(after, skipped_from)) in numbers.iter().zip(numbers.iter().skip(1)) {
        let was_skipped = skipped_from.is_some_and(|from| from <= before);
        if after - before > 1 && !was_skipped {
            gaps.push(before + 1..=after - 1);
        }
    }
    gaps
}
