//! The jobs that are known by a recording, or by an id that a file states.

use super::Job;
use crate::assemble::places::File;
use crate::model::Identity;
use crate::model::format::Segments;
use crate::prelude::*;

/// Returns those jobs, each with the files that have its id in their paths, and the other files.
pub(in crate::assemble) fn jobs_by_id<'a>(
    files: &'a [File],
    indices: &[usize],
) -> (Vec<Job<'a>>, Vec<usize>) {
    let mut jobs: Vec<Job<'a>> = Vec::new();
    let mut add = |position: Option<usize>, index: usize| {
        let job = Job::of(files, index);
        match position {
            Some(position) => jobs[position].take(job),
            None => jobs.push(job),
        }
        position.unwrap_or(jobs.len() - 1)
    };
    let (recorded, loose): (Vec<usize>, Vec<usize>) = indices
        .iter()
        .partition(|&&index| files[index].recorded.is_some());

    let mut by_recording = BTreeMap::new();
    let mut by_identity = BTreeMap::new();
    for index in recorded {
        let file = &files[index];
        let position = add(by_recording.get(&file.recorded).copied(), index);
        by_recording.insert(file.recorded, position);
        by_identity.extend(identity(file).map(|identity| (identity, position)));
    }
    let mut others = Vec::new();
    for index in loose {
        match identity(&files[index]) {
            Some(identity) => {
                let position = add(by_identity.get(&identity).copied(), index);
                by_identity.insert(identity, position);
            }
            None => others.push(index),
        }
    }

    let by_id: BTreeMap<_, _> = by_identity
        .into_iter()
        .map(|((id, ..), position)| (id, position))
        .collect();
    let mut rest = Vec::new();
    for index in others {
        match files[index].job_id.as_deref().and_then(|id| by_id.get(id)) {
            Some(&position) => {
                add(Some(position), index);
            }
            None => rest.push(index),
        }
    }
    (jobs, rest)
}

/// The id, the case and the machine of a file that stands for a job.
fn identity(file: &File) -> Option<(&str, Option<&str>, Option<&str>)> {
    let Identity {
        job, case, machine, ..
    } = &file.table(Segments::OnePerFile)?.facts.identity;
    Some((job.as_deref()?, case.as_deref(), machine.as_deref()))
}
