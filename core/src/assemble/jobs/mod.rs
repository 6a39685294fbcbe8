//! Sorts files into jobs.
//!
//! A recording or a job's id ties files together for certain. The other files of a folder are of one job if they all
//! can be. If not, each folder below it is tried alone, and then tables of different kinds are paired by their times.

mod by_id;
mod by_time;
mod job;

pub(super) use self::by_id::jobs_by_id;
pub(super) use self::job::Job;
use super::places::File;
use crate::prelude::*;

/// Folders are tried apart to this depth, which keeps the stack small.
const DEEPEST: usize = 64;

/// Returns the jobs that these files are of, and those files that say nothing of any job.
pub(super) fn sort<'a>(files: &'a [File], indices: &[usize]) -> (Vec<Job<'a>>, Vec<usize>) {
    let (mut jobs, rest) = jobs_by_id(files, indices);
    let mut silent = Vec::new();
    let mut of_ranks = Vec::new();
    for index in rest {
        let job = Job::of(files, index);
        if job.is_silent() {
            silent.push(index);
        } else if job.is_of_ranks() {
            of_ranks.push(job);
        } else {
            jobs.push(job);
        }
    }
    jobs.extend(by_time::sets_of_ranks(files, of_ranks));
    (within_folder(jobs, 0, 0), silent)
}

/// `start` is the length of the folder's path, with which every job's directory begins.
fn within_folder(jobs: Vec<Job<'_>>, start: usize, depth: usize) -> Vec<Job<'_>> {
    if let Some(only) = as_one(&jobs) {
        return vec![only];
    }
    let mut found = Vec::new();
    let mut below: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for job in jobs {
        match job.directory[start..].split_once('/') {
            Some((name, _)) if depth < DEEPEST => below.entry(name).or_default().push(job),
            _ => found.push(job),
        }
    }
    let is_only_folder = found.is_empty() && below.len() == 1;
    for (name, jobs) in below {
        found.extend(within_folder(jobs, start + name.len() + 1, depth + 1));
    }
    if is_only_folder {
        found
    } else {
        by_time::pair(found)
    }
}

/// All of them as one job, if they can be.
pub(super) fn as_one<'a>(jobs: &[Job<'a>]) -> Option<Job<'a>> {
    let (first, others) = jobs.split_first()?;
    let mut all = first.clone();
    for job in others {
        if !all.can_take(job) {
            return None;
        }
        all.take(job.clone());
    }
    Some(all)
}
