//! Tells the files of earlier jobs, which are moved aside, from those of jobs that run together with this one.

use std::path::Path;
use std::time::SystemTime;

use sampler_core::model::recording::{Launch, Start};

use super::existing::Existing;
use super::names::Names;
use crate::clock::{self, SECOND};
use crate::header::has_journal_name;

/// When this recorder was started, in microseconds since 1970. A recording that ended later ran together with it.
pub(super) fn recorder_started() -> u64 {
    clock::unix(SystemTime::now()).saturating_sub(process_age().unwrap_or(0))
}

/// At least how long ago this process was forked, from the fields that proc_pid_stat(5) numbers 11 and 22.
///
/// None if it has waited for a child: it was then a shell that ran other commands first, perhaps other recorders.
fn process_age() -> Option<u64> {
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    let from_third: Vec<_> = stat.rsplit_once(')')?.1.split_whitespace().collect();
    let field = |number: usize| from_third.get(number - 3)?.parse::<u64>().ok();
    let (faults_of_children, forked_in_tick) = (field(11)?, field(22)?);
    if faults_of_children > 0 {
        return None;
    }
    let forked_by = (forked_in_tick + 1) * SECOND / rustix::param::clock_ticks_per_second();
    (clock::monotonic() + clock::suspended()).checked_sub(forked_by)
}

pub(super) fn is_same_job(a: &Launch, b: &Launch) -> bool {
    a.identity().is_some() && a.identity() == b.identity()
}

/// For a recorder with no id from a launcher: the recordings under the names that it could take, if all of them had
/// ended before it was started.
///
/// If one had not, several recorders were started together, and any of the files may be of one that has already ended.
/// Then none is returned. The first of those recorders saw the files that are really earlier, and moves them.
pub(super) fn unless_in_use(names: &Names, host: &str, started: u64) -> Vec<Existing> {
    let mut paths = names.existing();
    if names.is_folder() {
        paths.retain(|path| names.is_for_host(path, host));
    }
    // A live journal ends the search, so that of many nodes few read every bundle.
    paths.sort_by_key(|path| !has_journal_name(path));
    let mut earlier = Vec::new();
    for path in paths {
        // A file that has gone since the listing shows that another recorder is at work.
        let Some(file) = Existing::at(&path) else {
            return Vec::new();
        };
        let its_host = match &file.start {
            Some(start) if !names.is_folder() => &start.host,
            _ => host,
        };
        let is_relevant = match file.start {
            Some(_) => names.is_for_host(&path, its_host),
            None => file.is_live,
        };
        if !is_relevant {
            continue;
        }
        if file.is_live || file.was_written_since(started) {
            return Vec::new();
        }
        earlier.push(file);
    }
    earlier
}

/// This node's further recordings of an earlier launch with the same ids, whose workers were restarted.
pub(super) fn attempts_of_other_launches(
    names: &Names,
    own: &Start,
    claimed: &Path,
) -> Vec<Existing> {
    if own.launch.local_step.is_none() {
        return Vec::new();
    }
    let mut paths = names.existing();
    paths.retain(|path| path != claimed && names.is_for_host(path, &own.host));
    let is_earlier = |other: &Start| {
        other.host == own.host
            && is_same_job(&other.launch, &own.launch)
            && other.launch.local_step != own.launch.local_step
    };
    let files = paths.iter().filter_map(|path| Existing::at(path));
    files
        .filter(|file| !file.is_live && file.start.as_ref().is_some_and(is_earlier))
        .collect()
}

/// Other jobs that are still being recorded to the same output.
pub(super) struct RunningJobs(Vec<Start>);

impl RunningJobs {
    pub(super) fn among<'a>(files: impl IntoIterator<Item = &'a Existing>, own: &Launch) -> Self {
        let live = files.into_iter().filter(|file| file.is_live);
        let others = live
            .filter_map(|file| file.start.clone())
            .filter(|other| other.launch.identity() != own.identity());
        Self(others.collect())
    }

    /// Whether a launcher started any of them.
    pub(super) fn include_a_launch(&self) -> bool {
        self.0.iter().any(|job| job.launch.identity().is_some())
    }

    /// Whether `file` is of one of their nodes, or of a job that ran together with one of them.
    pub(super) fn overlap(&self, file: &Existing) -> bool {
        let Some(start) = &file.start else {
            return false;
        };
        self.0.iter().any(|job| {
            is_same_job(&job.launch, &start.launch) || file.was_written_since(job.unix_us)
        })
    }
}
