//! Whether two tables can be of one job.

use crate::model::Profile;
use crate::model::format::{Covers, RunTime};
use crate::prelude::*;

/// Timers that span one job agree to within this factor.
pub(crate) const SAME_RUN_RATIO: f64 = 1.05;
/// Among several jobs, times show which tables are of one only if they differ by no more than this part, and these seconds.
const CLOSE_IN_ONE_FOLDER: (f64, f64) = (0.01, 5.0);
/// Tables in folders side by side are more likely to be of different jobs, so theirs must be closer still.
const CLOSE_IN_TWO_FOLDERS: (f64, f64) = (0.001, 0.5);
/// No timer of a job spans less of it than this part, less [`SLOW_START_SECONDS`].
const LEAST_PART: f64 = 0.5;
const SLOW_START_SECONDS: f64 = 60.0;
/// The ranks of a job start together and print their tables together, to within this.
const TOGETHER_SECONDS: f64 = 60.0;

/// Whether a table times a run, or could if a region were named. Only those can tell two runs apart.
pub(super) fn is_evidence(table: &Profile) -> bool {
    match table.format.spec().run_time {
        _ if table.facts.is_aside || table.is_allocation() => false,
        // The steps of a workflow that do not run the model have reports of the same format.
        RunTime::Timer(_) if table.format.is_of_workflow() => {
            table.facts.seconds.is_some()
                || table.facts.exit_status.is_some_and(|status| status != 0)
        }
        RunTime::Timer(_) | RunTime::NeedsRegion => true,
        RunTime::None => false,
    }
}

pub(super) fn covers(table: &Profile) -> Option<Covers> {
    Some(table.format.timer()?.covers)
}

/// Whether nothing in two tables says that they are of different jobs.
pub(super) fn can_be_one_job(a: &Profile, b: &Profile, in_one_folder: bool) -> bool {
    if a.format == b.format {
        return are_parts(a, b);
    }
    if is_far_longer(a, b) || is_far_longer(b, a) {
        return false;
    }
    let are_apart = spans_job(a) && spans_job(b) && !(in_one_folder && differ_by_start_up(a, b));
    times_agree(a, b) || !are_apart && ranks_fit(a, b) && ranks_fit(b, a)
}

/// Whether a table's timer runs from about the start of its job to about the end.
pub(super) fn spans_job(table: &Profile) -> bool {
    matches!(covers(table), Some(Covers::Job | Covers::Component))
}

/// Whether two times differ by no more than one job's timers do, when one misses its launch and its shutdown.
fn differ_by_start_up(a: &Profile, b: &Profile) -> bool {
    let times = a.whole_seconds().zip(b.whole_seconds());
    times.is_none_or(|(a, b)| a.max(b) <= a.min(b) * SAME_RUN_RATIO + 2.0 * SLOW_START_SECONDS)
}

/// False if a table is of all of a job's ranks, and the other has more, or is of all and has fewer.
pub(super) fn ranks_fit(table: &Profile, other: &Profile) -> bool {
    match table.facts.ranks.zip(other.facts.ranks) {
        Some((all, ranks)) if covers(table) == Some(Covers::Job) => {
            ranks == all || ranks < all && covers(other) != Some(Covers::Job)
        }
        _ => true,
    }
}

/// Whether two tables of one kind can be of different ranks or components of one job.
fn are_parts(a: &Profile, b: &Profile) -> bool {
    if a.facts.rank.is_some() && b.facts.rank.is_some() {
        let is_same_rank = a.facts.rank == b.facts.rank && a.label == b.label;
        return !is_same_rank && were_printed_together(a, b);
    }
    match covers(a) {
        Some(Covers::Component) => {
            (a.facts.rank != b.facts.rank || !is_same_program(a, b)) && times_agree(a, b)
        }
        Some(_) => false,
        None => a.label != b.label,
    }
}

/// True too if either gives no time.
pub(super) fn times_agree(a: &Profile, b: &Profile) -> bool {
    let times = a.whole_seconds().zip(b.whole_seconds());
    times.is_none_or(|(a, b)| lengths_agree(a, b))
}

/// Whether two times can be those of timers that span one job.
pub(crate) fn lengths_agree(a: f64, b: f64) -> bool {
    a.max(b) <= a.min(b) * SAME_RUN_RATIO
}

/// Whether the times of timers of different kinds are so close as to show that they are of one job.
pub(super) fn are_close(a: f64, b: f64, in_one_folder: bool) -> bool {
    let (part, seconds) = if in_one_folder {
        CLOSE_IN_ONE_FOLDER
    } else {
        CLOSE_IN_TWO_FOLDERS
    };
    (a - b).abs() <= a.min(b) * part + seconds
}

/// Whether most of the regions of the longer table are in the other.
pub(super) fn is_same_program(a: &Profile, b: &Profile) -> bool {
    let [a, b] = [a, b].map(|table| {
        let names = table.regions.iter().map(|region| &region.name);
        names.collect::<BTreeSet<_>>()
    });
    a.intersection(&b).count() * 2 > a.len().max(b.len())
}

/// Whether the time stamps of two ranks' tables, if they have any, are those of one job.
pub(super) fn were_printed_together(a: &Profile, b: &Profile) -> bool {
    let together = |a: Option<f64>, b: Option<f64>| Some((a? - b?).abs() <= TOGETHER_SECONDS);
    together(a.facts.identity.ended, b.facts.identity.ended).unwrap_or(true)
        || together(a.started(), b.started()).unwrap_or(false)
}

fn is_far_longer(table: &Profile, other: &Profile) -> bool {
    covers(other) != Some(Covers::Part)
        && other
            .whole_seconds()
            .is_some_and(|seconds| outlasts(table, seconds))
}

/// Whether one of two times is far more than a job of the other's length can hold.
pub(super) fn are_far_apart(a: f64, b: f64) -> bool {
    is_far_beyond(a, b) || is_far_beyond(b, a)
}

fn is_far_beyond(seconds: f64, job_seconds: f64) -> bool {
    job_seconds < seconds * LEAST_PART - SLOW_START_SECONDS
}

/// Whether a table times far more than a job of this length can hold.
pub(super) fn outlasts(table: &Profile, job_seconds: f64) -> bool {
    covers(table) != Some(Covers::Workflow)
        && table
            .whole_seconds()
            .is_some_and(|own| is_far_beyond(own, job_seconds))
}
