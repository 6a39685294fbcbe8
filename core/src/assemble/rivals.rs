//! Tables in one segment's folder that cannot be of one job, as an earlier attempt leaves behind.

use super::evidence::{are_far_apart, is_evidence, lengths_agree, spans_job};
use super::jobs::{self, Job};
use super::places::File;
use crate::formats::attempt_folder;

use crate::model::format::Segments;
use crate::prelude::*;

/// The files of a folder that are not shown to be of the job that made its segment.
#[derive(Default)]
pub(super) struct Others {
    pub files: BTreeSet<usize>,
    /// Some of these are of that job, and no other file times it.
    pub leave_no_time: bool,
}

impl Others {
    /// Adds the tables that are far longer or shorter than the job's report or recording, if another of `all` bears that
    /// out. Where there is neither, nothing tells which of two such is the job's.
    fn add_misfits(&mut self, files: &[File], indices: &[usize], all: &[usize]) {
        let is_record =
            |file: &&File| file.table(Segments::Attempt).is_some() || file.recorded.is_some();
        let of_job = best_time(indices.iter().map(|&index| &files[index]).filter(is_record));
        let mut timed = Vec::new();
        for &index in indices.iter().filter(|&&index| !is_tied(&files[index])) {
            timed.extend(best_time([&files[index]].into_iter()).map(|seconds| (index, seconds)));
        }
        let longest = timed
            .iter()
            .map(|&(_, seconds)| seconds)
            .fold(0.0, f64::max);
        let misfits = timed
            .iter()
            .filter(|&&(_, own)| are_far_apart(own, of_job.unwrap_or(longest)));
        if let Some(seconds) = of_job {
            let logs = all
                .iter()
                .map(|&index| &files[index])
                .filter(|file| file.table(Segments::Attempt).is_none());
            let mut times = logs
                .flat_map(File::tables)
                .filter_map(|table| table.whole_seconds());
            if times.any(|own| !are_far_apart(own, seconds)) {
                self.files.extend(misfits.map(|&(index, _)| index));
            }
        } else if misfits.count() > 0 {
            self.files.extend(timed.iter().map(|&(index, _)| index));
            self.leave_no_time = true;
        }
    }
}

/// Whether a recording or an id says which job it is of.
fn is_tied(file: &File) -> bool {
    file.recorded.is_some() || file.job_id.is_some() || file.table(Segments::OnePerFile).is_some()
}

/// Among tables of one kind from several jobs, only the one with the time of the folder's best other timer counts.
pub(super) fn others(files: &[File], counted: &[usize]) -> Others {
    let mut by_task: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for &index in counted {
        let attempt = attempt_folder(&files[index].document.origin.path);
        let task = attempt.map(|attempt| attempt.task);
        by_task.entry(task).or_default().push(index);
    }
    let mut others = Others::default();
    for indices in by_task.values() {
        let contests = contests(files, indices);
        let contested = contests.iter().flatten().flat_map(|job| &job.files);
        let contested: BTreeSet<_> = contested.collect();
        let uncontested = indices.iter().filter(|index| !contested.contains(index));
        let mut uncontested: Vec<_> = uncontested.copied().collect();
        others.add_misfits(files, &uncontested, indices);
        uncontested.retain(|index| !others.files.contains(index));
        let seconds = best_time(uncontested.iter().map(|&index| &files[index]));
        for rivals in &contests {
            let winner = seconds.and_then(|seconds| only_one_with_time(rivals, seconds));
            for (position, job) in rivals.iter().enumerate() {
                if Some(position) != winner {
                    others.files.extend(&job.files);
                }
            }
            others.leave_no_time |= seconds.is_none() && rivals.iter().any(times_whole_job);
        }
    }
    others
}

/// For each kind of table that several jobs left, those jobs.
fn contests<'a>(files: &'a [File], indices: &[usize]) -> Vec<Vec<Job<'a>>> {
    let mut by_format: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
    for &index in indices {
        let file = &files[index];
        if is_tied(file) {
            continue;
        }
        for table in file.tables().iter().filter(|table| is_evidence(table)) {
            by_format.entry(table.format).or_default().insert(index);
        }
    }
    let mut contests = Vec::new();
    for indices in by_format.into_values() {
        let (jobs, _) = jobs::sort(files, &Vec::from_iter(indices));
        if jobs.len() > 1 {
            contests.push(jobs);
        }
    }
    contests
}

/// The length of the job that these files are of: by its recording, else by the best timer that spans it.
fn best_time<'a>(files: impl Iterator<Item = &'a File> + Clone) -> Option<f64> {
    let recorded = files.clone().find_map(File::recorded_seconds);
    let tables = files
        .flat_map(File::tables)
        .filter(|table| spans_job(table));
    let timed = tables.filter_map(|table| Some((table.format.timer()?, table.whole_seconds()?)));
    let best = timed.max_by_key(|(timer, _)| timer.priority);
    recorded.or(best.map(|(_, seconds)| seconds))
}

fn only_one_with_time(rivals: &[Job<'_>], seconds: f64) -> Option<usize> {
    let fits = |&position: &usize| {
        let own = rivals[position].seconds();
        own.is_some_and(|own| lengths_agree(own, seconds))
    };
    let mut fitting = (0..rivals.len()).filter(fits);
    fitting.next().filter(|_| fitting.next().is_none())
}

fn times_whole_job(job: &Job<'_>) -> bool {
    job.leading_table().is_some_and(spans_job)
}
