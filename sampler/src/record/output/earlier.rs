//! Tells the files of earlier jobs, which are moved aside, from those of jobs that run together with this one.

use std::time::SystemTime;

use sampler_core::model::recording::{Launch, Start};

use super::existing::Existing;
use super::names::Names;
use crate::clock::{self, SECOND};
use crate::header::has_journal_name;
use crate::record::processes;

/// Every node may look for running jobs at once, so none reads all the journals.
const MOST_JOURNALS_READ: usize = 32;

/// When this recorder was started, in microseconds since 1970. A recording that ended later ran together with it.
pub(super) fn recorder_started() -> u64 {
    clock::unix(SystemTime::now()).saturating_sub(process_age().unwrap_or(0))
}

/// At least how long ago this process was forked.
///
/// None if it has waited for a child: it was then a shell that ran other commands first, perhaps other recorders.
fn process_age() -> Option<u64> {
    let stat = processes::stat(std::process::id())?;
    // The page faults of the children that it has waited for.
    if stat.cminflt > 0 {
        return None;
    }
    let forked_by = (stat.starttime + 1) * SECOND / rustix::param::clock_ticks_per_second();
    (clock::monotonic() + clock::suspended()).checked_sub(forked_by)
}

fn is_same_job(a: &Launch, b: &Launch) -> bool {
    a.identity().is_some() && a.identity() == b.identity()
}

/// Whether `other` is of another node or rank of the same job, of its workers before they were restarted, or of an
/// earlier repeat.
pub(super) fn is_other_part_of_job(other: &Start, own: &Start) -> bool {
    if let (Some(other), Some(own)) = (&other.repeat, &own.repeat) {
        other.series == own.series
    } else if !is_same_job(&other.launch, &own.launch) {
        false
    } else if other.host != own.host {
        true
    } else if own.launch.local_step.is_some() {
        other.launch.local_step == own.launch.local_step
    } else {
        other.launch.rank != own.launch.rank
    }
}

/// The recordings under the names that this one could take, if all other jobs had ended before it was `started`.
///
/// If one had not, several were started together, and any of the files may be of one that has already ended. Then none
/// is returned. The first of those jobs saw the files that are really earlier, and moves them.
pub(super) fn replaced_by(own: &Start, names: &Names, started: u64) -> Vec<Existing> {
    // Under a launcher the first rank sees to the other nodes' files, and in a folder they may be separate runs.
    let takes_all_hosts = own.launch.identity().is_none() && !names.is_folder();
    let (mut paths, mut others): (Vec<_>, Vec<_>) = names
        .existing()
        .into_iter()
        .partition(|path| takes_all_hosts || names.is_for_host(path, &own.host));
    // A live journal ends the search, so that of many nodes few read every bundle.
    paths.sort_by_key(|path| !has_journal_name(path));
    let mut earlier = Vec::new();
    for path in paths {
        // A file that has just gone, or a journal with no header yet, shows that another recorder is at work. Under a
        // launcher that is most likely one of the same job.
        let file = match Existing::at(&path) {
            Some(file) if file.start.is_some() || !file.is_live => file,
            _ if own.launch.identity().is_some() => continue,
            _ => return Vec::new(),
        };
        let Some(other) = &file.start else {
            continue;
        };
        let is_in_the_way =
            names.is_for_host(&path, &own.host) || names.is_for_host(&path, &other.host);
        if !is_in_the_way || is_other_part_of_job(other, own) {
            continue;
        }
        if file.is_live || file.was_written_since(started) {
            return Vec::new();
        }
        earlier.push(file);
    }
    if own.launch.identity().is_some() && !earlier.is_empty() {
        others.retain(|path| has_journal_name(path));
        others.truncate(MOST_JOURNALS_READ);
        let journals: Vec<_> = others
            .iter()
            .filter_map(|path| Existing::at(path))
            .collect();
        let running = RunningJobs::among(&journals, &own.launch);
        earlier.retain(|file| !running.overlap(file));
    }
    earlier
}

/// Other jobs that are still being recorded to the same output.
pub(super) struct RunningJobs(Vec<Start>);

impl RunningJobs {
    pub(super) fn among(files: &[Existing], own: &Launch) -> Self {
        let live = files.iter().filter(|file| file.is_live);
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
