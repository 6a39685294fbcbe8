//! Where a folder holds several jobs, finds by their times which files are of one.

use core::cmp::Reverse;

use super::Job;
use crate::assemble::evidence::are_close;
use crate::assemble::places::File;
use crate::assemble::ranks::shape_of_name;
use crate::prelude::*;

/// A table is tried with this many jobs that are longer, and as many that are shorter.
const NEAREST: usize = 4;

/// Joins the files of single ranks that lie in one folder and were printed together.
pub(super) fn sets_of_ranks<'a>(files: &[File], jobs: Vec<Job<'a>>) -> Vec<Job<'a>> {
    let mut by_folder: BTreeMap<_, Vec<Job<'a>>> = BTreeMap::new();
    for job in jobs {
        let format = job.leading_table().map(|table| table.format);
        by_folder
            .entry((job.directory, format))
            .or_default()
            .push(job);
    }
    let mut sets = Vec::new();
    for mut jobs in by_folder.into_values() {
        if let Some(all) = super::as_one(&jobs) {
            sets.push(all);
            continue;
        }
        let ended = |job: &Job<'_>| job.leading_table()?.facts.identity.ended;
        // Without time stamps, only the shapes of their names tell the files of two runs apart.
        let shape = |job: &Job<'_>| {
            let name = files[job.files[0]].document.origin.file_name();
            ended(job).is_none().then(|| shape_of_name(name))
        };
        let rank = |job: &Job<'_>| job.leading_table()?.facts.rank;
        jobs.sort_by_cached_key(|job| {
            (shape(job), ended(job).map(|ended| ended as i64), rank(job))
        });
        let mut own: Vec<Job<'a>> = Vec::new();
        for job in jobs {
            let fits = |set: &&mut Job<'_>| shape(set) == shape(&job) && set.can_take(&job);
            // Runs that ended within a second of each other are sorted among one another.
            let first = own.len().saturating_sub(NEAREST);
            let gap =
                |set: &Job<'_>| (set.seconds().unwrap_or(0.0) - job.seconds().unwrap_or(0.0)).abs();
            let fitting = own[first..].iter_mut().filter(fits);
            match fitting.min_by(|a, b| gap(a).total_cmp(&gap(b))) {
                Some(set) => set.take(job),
                None => own.push(job),
            }
        }
        sets.extend(own);
    }
    sets
}

/// Gives each job to one with a better timer and nearly the same time, the closest pairs first.
pub(super) fn pair(jobs: Vec<Job<'_>>) -> Vec<Job<'_>> {
    let mut by_timer: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for job in jobs {
        let timer = job.leading_table().and_then(|table| table.format.timer());
        let quality = (job.recorded.is_some(), timer.map(|timer| timer.priority));
        by_timer.entry(Reverse(quality)).or_default().push(job);
    }
    let mut kept: Vec<Job<'_>> = Vec::new();
    for of_kind in by_timer.into_values() {
        let pairs = close_pairs(&kept, &of_kind);
        let mut waiting: Vec<_> = of_kind.into_iter().map(Some).collect();
        for (_, holder, index) in pairs {
            let holder = &mut kept[holder];
            let fits = |job: &mut Job<'_>| holder.can_take(job) && holder.has_ranks_of(job);
            if let Some(job) = waiting[index].take_if(fits) {
                holder.take(job);
            }
        }
        kept.extend(waiting.into_iter().flatten());
    }
    kept
}

/// How far apart they are, and the indices of a holder and of a job.
fn close_pairs(holders: &[Job<'_>], jobs: &[Job<'_>]) -> Vec<(f64, usize, usize)> {
    let mut times = Vec::new();
    for (index, holder) in holders.iter().enumerate() {
        times.extend(holder.seconds().map(|seconds| (seconds, index)));
    }
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut pairs = Vec::new();
    for (index, job) in jobs.iter().enumerate() {
        let Some(seconds) = job.seconds() else {
            continue;
        };
        let first_longer = times.partition_point(|&(time, _)| time < seconds);
        let nearest = times[first_longer.saturating_sub(NEAREST)..].iter();
        for &(time, holder) in nearest.take(NEAREST * 2) {
            if are_close(time, seconds, job.is_in_one_folder_with(&holders[holder])) {
                pairs.push(((time - seconds).abs(), holder, index));
            }
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs
}
