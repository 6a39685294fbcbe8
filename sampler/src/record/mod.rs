//! Runs a job and records it.
//!
//! The main thread looks after the job and does nothing else. A second thread waits for its turn to sample the node,
//! which under a launcher comes only when the rank that had it ends; see [`post`]. The last rank to leave a node turns
//! its journal into a bundle.

mod bundle;
mod child;
mod journal;
mod launcher;
mod logs;
mod output;
mod post;
mod ranks;
mod sampling;
mod schedule;
mod stacks;
mod tree;
mod turn;
mod wrapped;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use sampler_core::Run;
use sampler_core::recording::{Entry, Exit, Start};

use self::child::{Child, Signals};
use self::journal::Journal;
use self::launcher::Launcher;
use self::logs::Logs;
use self::output::Output;
use self::post::{Event, Member, Plan, Post};
use self::stacks::Stacks;
use self::turn::Turn;
use crate::sensors::{Used, is_network_folder, visible_gpus};
use crate::{Error, Job, Outcome, clock};

/// How long a job waits for the first reading. The driver of a GPU may need most of it.
const START_PATIENCE: Duration = Duration::from_secs(8);
/// How long a failed rank waits for its status to reach the journal, before the launcher ends all the others.
const FAILURE_PATIENCE: Duration = Duration::from_millis(250);
/// Ranks of one node start within this many microseconds of one another.
const STRAGGLING: u64 = 60 * clock::SECOND;

pub(crate) fn run(job: &Job) -> Result<Outcome, Error> {
    let program = job.command.first().ok_or_else(|| Error::Invalid("there is no command to record".into()))?;
    let signals = Signals::take_over();
    let launcher = Launcher::from_environment();
    let output = Output::new(&job.output)?;
    let rank = launcher.launch.rank;
    let is_first_rank = rank.is_none_or(|rank| rank == 0);

    let mut post = Post::enter(&launcher, output.path())?;
    let (plan, is_founder) = match post.plan() {
        Some(plan) => (plan, false),
        None => (found(job, Path::new(program), &launcher, &output, &post).inspect_err(|_| post.remove())?, true),
    };
    let stacks = job.stacks.then(Stacks::attach).transpose().unwrap_or_else(|problem| {
        if is_first_rank {
            warn(job, &post, format!("no stacks are recorded, since {problem}"));
        }
        None
    });
    if let Some(warning) = wrapped::warning(&job.command, &job.output).filter(|_| launcher.launch.ranks.is_none()) {
        (job.on_warning)(&warning);
        post.announce(&Event::Warning(wrapped::STORED_WARNING.into()));
    }
    let helpers = stacks.as_ref().map(Stacks::processes).unwrap_or_default();
    let logs = is_first_rank.then(|| Logs::before_job(&job.logs));
    let joined = post.announce(&Event::Joined(Member::this_process(rank, visible_gpus(), helpers.clone()), logs));
    post.admit_others();

    let post = Arc::new(post);
    let turn = Turn::await_in_background(job, &post, &plan).inspect_err(|_| abandon(&post, &plan, is_founder))?;
    post.await_sampler(joined, START_PATIENCE);
    let child = Child::spawn(&job.command, &post.marks_path(), &signals, helpers);
    let child = match child {
        Ok(child) => Ok(child),
        Err(error) if launcher.is_one_of_several() => Err(error),
        Err(error) => {
            turn.end(false);
            abandon(&post, &plan, is_founder);
            return Err(error);
        }
    };
    if is_founder {
        output::set_aside_earlier(&plan, job.on_warning);
    }
    if is_first_rank && output.is_folder() {
        output::set_aside_other_jobs(output.path(), &launcher.launch);
    }

    let (mut exit, used, failure) = match child {
        Ok(child) => {
            let (exit, used) = child.supervise(&signals);
            (exit, used, None)
        }
        Err(error) => {
            let mut exit = Exit::default();
            exit.status = error.command_status().map(i32::from);
            (exit, Used::default(), Some(error))
        }
    };
    exit.rank = rank;
    exit.sampler_cpu_us = Used::by(libc::RUSAGE_SELF).cpu_us;
    let status = exit.status.unwrap_or_default() as u8;
    let ended = post.announce(&Event::Ended(exit, used));
    turn.wake();
    if let Some(stacks) = stacks
        && let Err(problem) = stacks.finish(&post.stacks_path(rank.unwrap_or(0)))
    {
        warn(job, &post, format!("no stacks were recorded, since {problem}"));
    }
    if status != 0 && launcher.is_one_of_several() {
        post.await_sampler(ended, FAILURE_PATIENCE);
    }

    let is_last = post.leave();
    let (saved, run) = match turn.end(is_last) {
        Some(journal) => finalise(job, journal, &post, &plan, &launcher),
        None if is_last => {
            (job.on_warning)("the sampler did not finish; its journal holds what was recorded");
            (Some(plan.journal.clone()), None)
        }
        None => (Some(plan.bundle.clone()), None),
    };
    let has_company = launcher.is_one_of_several() || !is_last || post.members() > 1;
    let rank = rank.filter(|_| has_company).map(|rank| (rank, launcher.launch.ranks));
    failure.map_or(Ok(Outcome { status, rank, saved, run: run.filter(|_| rank.is_none()) }), Err)
}

fn warn(job: &Job, post: &Post, warning: String) {
    (job.on_warning)(&warning);
    post.announce(&Event::Warning(warning));
}

/// Begins the node's journal, which also proves that the output can be written.
fn found(job: &Job, program: &Path, launcher: &Launcher, output: &Output, post: &Post) -> Result<Plan, Error> {
    let mut start = Start::default();
    let random = || RandomState::new().hash_one((std::process::id(), clock::monotonic()));
    start.id = format!("{:016x}{:016x}", random(), random());
    start.name = job.name.clone().unwrap_or_else(|| wrapped::program_name(&job.command, program));
    start.host.clone_from(&launcher.host);
    (start.unix_us, start.monotonic_us, start.boot) =
        (clock::unix(SystemTime::now()), clock::monotonic(), clock::boot());
    start.launch = launcher.launch.clone();
    start.network_folder = is_network_folder(Path::new("."));
    start.settings = job.settings.clone();
    let (bundle, journal) = output.claim(&start, job.on_warning)?;
    let plan = Plan { id: start.id, name: start.name, zero: start.monotonic_us, bundle, journal };
    post.set_plan(&plan).inspect_err(|_| drop(std::fs::remove_file(&plan.journal)))?;
    Ok(plan)
}

/// Leaves nothing behind of a job that never started.
fn abandon(post: &Post, plan: &Plan, is_founder: bool) {
    if post.leave() && is_founder {
        let _ = std::fs::remove_file(&plan.journal);
        post.remove();
    }
}

/// Turns the node's journal into its bundle. Returns where the recording is, and what it holds.
fn finalise(
    job: &Job,
    mut journal: Journal,
    post: &Post,
    plan: &Plan,
    launcher: &Launcher,
) -> (Option<PathBuf>, Option<Run>) {
    let mut logs = post.logs().map(|logs| logs.collect(&plan.id)).unwrap_or_default();
    logs.add_stacks(post.stacks(), &plan.id);
    for warning in std::mem::take(&mut logs.warnings) {
        (job.on_warning)(&warning);
        journal.add(&Entry::Warning(warning));
    }
    journal.add(&Entry::Finished {});
    let saved = match bundle::write(plan, &journal, &logs, job.on_warning) {
        Ok(()) => {
            // A very short job can end on this node before its other ranks have even begun.
            let awaits_others =
                launcher.expects_more_than(post.members()) && clock::monotonic() - plan.zero < STRAGGLING;
            if !(awaits_others && post.park(journal.text()).is_ok()) {
                post.remove();
            }
            let _ = std::fs::remove_file(&plan.journal);
            Some(plan.bundle.clone())
        }
        Err(error) => {
            post.remove();
            (job.on_warning)(&format!("cannot write {}: {error}", plan.bundle.display()));
            journal.rescue(plan)
        }
    };
    (saved, bundle::run(plan, &journal, logs))
}
